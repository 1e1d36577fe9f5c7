"""Random input. It knows only roughly where the docks and the menus are, and never quits."""

from collections.abc import Callable
from random import Random

from errands import Errands
from layout import DOCK_EMS, EM
from window import SCREEN, SIZE, Window, enter, xdotool

KEYS = """space p period bracketleft bracketright bracketright r ctrl+z ctrl+z ctrl+y n n Delete F1
    c f f Tab Tab Tab shift+Tab Home g t l v o b x k F5 F11 F12 Escape Return BackSpace ctrl+a"""
VALUES = """0|1|2|3|-1|0.5|0.01|0.999|7|24|90|120|360|500|1e3|1e-9|1e30|1e-300|1e308|-1e308|nan|inf|
    |auto|1 au|-2 au|1e5 km|1 m|1 Mpc|1 Msun|1e9 Msun|1 Mjup|1 kg|30 km/s|3e8 m/s|1 s|1 d|1 yr
    |1 Gyr|30 d/s|1e17x|45 deg|2 to 3 au|1990-05-17|13 July 1985|3/4/1985|now|Mars|Sun|a|##|%s%n
    |, "x"|29.97"""
FILES = """a|b|a.json|folder|folder/c|missing/d|..|/|/usr/e|~|~/f||.|g.csv|table.csv|broken.json
    |two-body|cluster"""
# In pixels, at the usual size of text.
DOCK, MENU_BAR, ROW = DOCK_EMS * EM, 26, 20
# The File menu is left of this, and its Quit below this.
FILE_MENU = (55, 160)


def choices(text: str) -> list[str]:
    return [choice.strip() for choice in text.split("|")]


class Hands:
    def __init__(self, window: Window, seed: int):
        self.window, self.layout, self.random = window, window.layout, Random(seed)
        self.errands = Errands(window, self.random, choices(VALUES))

    def act(self) -> None:
        """One move, after which the window is left ready for the next."""
        moves: dict[Callable[[], None], int] = {
            self.panel: 40,
            self.keys: 14,
            self.scene: 14,
            self.menu: 25,
            self.errands.run_one: 7,
            self.timeline: 5,
            self.dialog: 5,
            self.fly: 2,
            self.resize: 2,
            self.dock_edge: 1,
            self.hide_panels: 1,
            self.text_size: 1,
        }
        self.random.choices(list(moves), list(moves.values()))[0]()
        self.answer_if_asked()
        self.window.catch_up()
        self.tidy()

    def tidy(self) -> None:
        """Brings back hidden panels, and the width at which there is room for both docks."""
        if self.layout.hidden:
            xdotool("key h")
            self.window.catch_up()
        for side, ems in list(self.layout.widths.items()):
            if abs(ems - DOCK_EMS) > 0.5:
                room = SIZE[0] / self.layout.scaled(EM) - 16
                self.drag_edge(side, min(ems, room), DOCK_EMS)

    def answer_if_asked(self) -> None:
        self.window.read_log()
        if self.layout.asking:
            self.answer()
        self.layout.asking = False

    def chance(self, share: float) -> bool:
        return self.random.random() < share

    def point(self, left: int, top: int, right: int, bottom: int) -> str:
        x, y = self.random.randint(left, right), self.random.randint(top, bottom)
        return f"mousemove {x} {y}"

    def anywhere(self) -> str:
        """But for the menu bar, which would open the File menu under later clicks."""
        return self.point(0, 2 * MENU_BAR, SIZE[0] - 1, SIZE[1] - 1)

    def drag(self, start: str, button: int, next_point: Callable[[], str]) -> None:
        way = [f"{next_point()} sleep 0.03" for _ in range(self.random.randint(1, 4))]
        xdotool(f"{start} mousedown {button} {' '.join(way)}")
        if self.chance(0.15):
            xdotool(f"key {self.random.choice(['Escape', 'Delete', 'r', 'space'])}")
        xdotool(f"mouseup {button}")

    def wheel(self) -> str:
        turns, button = self.random.randint(1, 12), self.random.choice([4, 5])
        return f"click --repeat {turns} --delay 1 {button}"

    def keys(self) -> None:
        xdotool("key", *self.random.choices(KEYS.split(), k=self.random.randint(1, 5)))

    def panel(self) -> None:
        side, width = self.random.choice(["Left", "Right"]), self.layout.scaled(DOCK)
        left = 0 if side == "Left" else SIZE[0] - width
        # Clear of the edge that resizes it, and of the scroll bar.
        left, right, tabs = left + 8, left + width - 20, self.layout.scaled(MENU_BAR + 12)

        bottom = self.random.choice([6 * ROW, SIZE[1] // 2, SIZE[1] - 2 * ROW])

        def within() -> str:
            return self.point(left, tabs + ROW, right, bottom)

        while not self.layout.open[side] or self.chance(0.5):
            xdotool(f"{self.point(left, tabs, right + 16, tabs)} click 1")
            self.window.catch_up()
            if self.chance(0.2):
                break
        # Most of two panels is there only with a selection, or with keyframes.
        if self.chance(0.4):
            xdotool(f"key Escape {'k w k' if side == 'Left' else 'Tab Tab'}")
        for _ in range(self.random.randint(4, 16)):
            if self.chance(0.15):
                xdotool(f"{within()} {self.wheel()}")
            elif self.chance(0.15):
                self.drag(within(), 1, within)
            elif self.chance(0.05):
                xdotool(f"{within()} keydown ctrl click 1 keyup ctrl")
            else:
                xdotool(f"{within()} click --repeat {1 + self.chance(0.1)} --delay 1 1")
            if self.chance(0.35):
                enter(self.random.choice(choices(VALUES)))
            elif self.chance(0.4):
                # Into the list that may have dropped down.
                xdotool(f"mousemove_relative 0 {self.random.randint(ROW, 6 * ROW)}")
                xdotool("click 1")
            self.answer_if_asked()

    def scene(self) -> None:
        def within() -> str:
            return self.point(DOCK, 2 * MENU_BAR, SIZE[0] - DOCK, SIZE[1] - 2 * ROW)

        middle = f"mousemove {SIZE[0] // 2} {SIZE[1] // 2}"
        if self.chance(0.3):
            place, count = self.random.choice([within(), middle]), 1 + self.chance(0.5)
            xdotool(f"{place} click --repeat {count} --delay 1 1")
        elif self.chance(0.3):
            xdotool(f"{within()} {self.wheel()}")
        else:
            held = self.random.choice(["ctrl", "ctrl", "shift", "F9"])
            xdotool(f"keydown {held}")
            end = self.random.choice([within, self.anywhere, lambda: middle])
            self.drag(within(), self.random.choice([1, 1, 1, 2, 3]), end)
            xdotool(f"keyup {held}")

    def menu(self) -> None:
        x = self.random.randint(10, 350)
        bottom = FILE_MENU[1] if x < FILE_MENU[0] else self.random.choice([8, 19]) * ROW
        x, top, bottom = (self.layout.scaled(length) for length in (x, MENU_BAR + 5, bottom))
        item = self.point(x + 10, top, x + 10, bottom)
        xdotool(f"key Escape mousemove {x} 8 click 1 {item} click 1")
        in_file = x < self.layout.scaled(FILE_MENU[0])
        if self.chance(0.5) and not in_file:
            # Into a menu within the menu.
            down = self.random.randint(0, 5 * ROW)
            xdotool(f"mousemove_relative {self.layout.scaled(230)} {down} click 1")
        if in_file:
            xdotool("key Escape")

    def text_size(self) -> None:
        """A size at which its menu still fits the window, and then the usual one."""
        for row in self.random.randint(0, 4), 2:
            self.window.catch_up()
            menu, entry, x, y = map(self.layout.scaled, [235, 311, 420, 311 + row * ROW])
            xdotool(f"mousemove {menu} 8 click 1 mousemove {menu} {entry} click 1")
            xdotool(f"mousemove {x} {entry} key F9 mousemove {x} {y} click 1")

    def timeline(self) -> None:
        def within() -> str:
            return self.point(0, SIZE[1] - ROW, SIZE[0] - 1, SIZE[1] - ROW)

        self.drag(within(), 1, within)

    def dialog(self) -> None:
        if self.chance(0.1):
            # Unsaved work to recover.
            xdotool("mousemove 25 8 click 1 key F9 mousemove 60 99 click 1 key F9")
        else:
            xdotool(f"key {self.random.choice(['ctrl+o', 'ctrl+s'])} F9")
        self.answer()

    def answer(self) -> None:
        """Whatever dialog may stand."""
        for _ in range(self.random.randint(1, 4)):
            if self.chance(0.5):
                enter(self.random.choice(choices(FILES)))
            elif self.chance(0.4):
                xdotool(f"key {self.random.choice(['Return', 'ctrl+s', 'ctrl+d'])}")
            else:
                xdotool(f"{self.point(140, 130, 290, self.random.choice([200, 450]))} click 1")

    def fly(self) -> None:
        held = [self.random.choice("wasdqe"), self.random.choice(["shift", "alt", "w"])]
        xdotool(f"keydown {' '.join(held)} sleep 0.2 keyup {' '.join(held)}")

    def resize(self) -> None:
        for _ in range(self.random.randint(1, 4)):
            width, height = (
                self.random.choice([1, 40, self.random.randint(1, most), most]) for most in SCREEN
            )
            self.window.resize((width, height))
            self.keys()
        self.window.catch_up()
        self.window.resize(SIZE)

    def dock_edge(self) -> None:
        side = self.random.choice(["Left", "Right"])
        self.drag_edge(side, DOCK_EMS, self.random.uniform(2, 40))

    def drag_edge(self, side: str, *ems: float) -> None:
        inward = [self.layout.scaled(width * EM) - 2 for width in ems]
        start, end = (x if side == "Left" else SIZE[0] - x for x in inward)
        y = SIZE[1] // 2
        xdotool(f"mousemove {start} {y} mousedown 1 sleep 0.1 mousemove {end} {y} key F9 mouseup 1")
        self.window.catch_up()

    def hide_panels(self) -> None:
        xdotool("key Escape Escape h")
        self.scene()
        self.keys()
