"""Aimed input, for the commands that lie too many steps deep for chance to reach.

The places are in pixels, at the usual size of window and text. In a plain scene they are right, and
in any other a miss is one more random click.
"""

import itertools
import signal
from collections.abc import Callable
from random import Random

from window import Fault, Window, enter, xdotool

# Their rows in the View menu.
PANELS = {"Scenes": ("Left", 124), "Spawn": ("Left", 164), "Film": ("Left", 204)}
PANELS |= {"Inspector": ("Right", 264)}
DATES = ["1990-05-17", "13 July 1985", "now", "1600-01-01", "2600-06-01 23:59", "JD 2451545"]
# It takes seconds to reach.
FAR_DATE = "9999-12-31"
# With fewer on offer, their dialog would not fill the window.
LEAST_RECOVERIES = 12
UP, DOWN = 4, 5


def click(x: int, y: int) -> None:
    """F9 only lets frames pass."""
    xdotool(f"mousemove {x} {y} click 1 key F9")


def scroll(x: int, button: int) -> None:
    xdotool(f"mousemove {x} 300 key F9 click --repeat 60 --delay 1 {button} key F9")


class Errands:
    def __init__(self, window: Window, random: Random, values: list[str]):
        self.window, self.random, self.values = window, random, values
        # Each with a part of the commands that it is for, as the log has them.
        self.all: dict[Callable[[], None], list[str]] = {
            self.export: ["Ask(Some(Export(", "Document(Export("],
            self.keyframe: ["Film(Set("],
            self.record: ["Ask(Some(Recording", "Film(Stop"],
            self.populate: ["Populate("],
            self.discard: ["Discard("],
            self.date: ["GoToDate("],
            self.cancel: ["Simulation(Cancel"],
        }

    def check_aim(self, open_plain_scene: Callable[[], None]) -> None:
        """Fails if a panel has changed so that an errand no longer finds its way."""
        for errand, commands in self.all.items():
            self.window.awaited = set(commands)
            for _ in range(8):
                open_plain_scene()
                errand()
                self.window.catch_up()
                if not self.window.awaited:
                    break
            else:
                raise Fault(f"errands.py: {errand.__name__} never sent {self.window.awaited}")

    def run_one(self) -> None:
        self.random.choice(list(self.all))()

    def show(self, title: str) -> None:
        self.window.catch_up()
        side, row = PANELS[title]
        if self.window.layout.open[side] != title:
            click(235, 8)
            click(235, row)
        scroll(6 if side == "Left" else 540, UP)
        self.window.catch_up()

    def name_file(self, extension: str) -> None:
        """Its second Return agrees to replace one."""
        enter(f"~/{self.random.randrange(3)}.{extension}")
        xdotool("key F9 Return")

    def export(self) -> None:
        self.show("Inspector")
        xdotool("key Tab Tab")
        click(700, 143)
        # With no selection, the plots are at the top. A closest approach adds a few pixels.
        xdotool("mousemove 400 300 key F9 Escape sleep 0.5")
        click(648, 311)
        self.name_file("csv")

    def keyframe(self) -> None:
        self.show("Film")
        xdotool("key k w k")
        scroll(6, DOWN)
        click(170, self.random.choice([145, 173, 201, 229]))
        fitting = str(self.random.randint(3, 60))
        enter(fitting if self.random.random() < 0.7 else self.random.choice(self.values))

    def record(self) -> None:
        self.show("Film")
        scroll(6, DOWN)
        for row in 346, 374:
            click(170, row)
            enter(str(2 * self.random.randint(8, 200)))
        scroll(6, UP)
        click(150, 75)
        self.name_file("mp4")
        self.window.catch_up()
        self.window.catch_up()
        # While its encoder is held, the film cannot end, so quitting is sure to ask.
        if self.window.hold_encoder():
            xdotool("key ctrl+q F9")
            self.window.catch_up()
        self.window.signal_encoder(signal.SIGCONT)
        if self.random.random() < 0.7:
            self.end_recording()

    def end_recording(self) -> None:
        """By its button; by the death of its encoder now and then, or if the button was missed."""
        tries = itertools.count()

        def stop() -> None:
            if next(tries) or self.random.random() < 0.2:
                self.window.signal_encoder(signal.SIGKILL)
            self.show("Film")
            click(150, 75)

        self.window.wait("the recording to end", lambda: not self.window.is_recording(), stop)

    def populate(self) -> None:
        self.show("Spawn")
        click(140, 75)
        x, add = self.random.choice([(30, 324), (76, 324), (130, 268), (194, 288)])
        click(x, 108)
        click(30, add)

    def discard(self) -> None:
        if len(list(self.window.home.glob(".local/**/autosave/*.json"))) > LEAST_RECOVERIES:
            self.show("Scenes")
            click(90, 131)
            click(236, 73)

    def date(self, date: str = "") -> None:
        self.show("Scenes")
        click(100, 325)
        enter(date or self.random.choice(DATES))
        xdotool("key F9 ctrl+d sleep 0.5")

    def cancel(self) -> None:
        self.date(FAR_DATE)
        xdotool("key Escape")
