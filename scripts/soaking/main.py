"""Visits each scene with random input, and weighs the program in an empty one after each."""

import argparse
import itertools
import json
import os
import shutil
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from growth import Usage, grown
from hands import Hands
from window import SIZE, Fault, Window

PRESETS = sorted((Path(__file__).parents[2] / "configs").glob("*.json"))
MOVES_IN_A_SCENE = 25
VISITS = itertools.count()
# The session makes these itself, and no input stands for them.
INNER = "simulation::Command::Load simulation::Command::RunFor simulation::Command::Follow"
TABLE = "name,mass,x,y,vx,vy\nStar,2e30,0,0,0,0\nPlanet,6e24,1.5e11,0,0,3e4\n"


def furnish(home: Path) -> None:
    """Files to open, and the recent files and the unsaved work of earlier runs."""
    autosave, settings = home / ".local/share/universe-sim/autosave", home / ".config/universe-sim"
    for folder in autosave, settings, home / "folder":
        folder.mkdir(parents=True)
    for preset in PRESETS:
        shutil.copy(preset, home)
        shutil.copy(preset, autosave)
    recent = [str(home / preset.name) for preset in PRESETS[:10]]
    (settings / "recent.json").write_text(json.dumps({"format": 1, "value": recent}))
    (home / "table.csv").write_text(TABLE)
    (home / "broken.json").write_text('{ "bodies": [')


def visit(window: Window, preset: Path | None) -> None:
    """Opens a fresh copy or an empty scene, under a title of its own. That needs the simulation
    to answer too."""
    title = f"Visit {next(VISITS)}."
    scene = json.loads(preset.read_text()) if preset else {"bodies": []}
    (window.home / "next.json").write_text(json.dumps(scene | {"title": title}))
    window.open("next.json", title)


def soak(window: Window, minutes: float, seed: int) -> list[Usage]:
    """Returns the usage after each scene."""
    hands = Hands(window, seed)
    presets = hands.random.sample(PRESETS, len(PRESETS))
    # The first large scene opens a device for gravity, which stays.
    presets.sort(key=lambda preset: preset.stem != "cluster")
    plain = next(preset for preset in PRESETS if preset.stem == "two-body")
    usage: list[Usage] = []
    hands.errands.check_aim(lambda: visit(window, plain))
    began = time.monotonic()
    while time.monotonic() - began < 60 * minutes:
        preset = presets[len(usage) % len(presets)]
        visit(window, preset)
        for _ in range(MOVES_IN_A_SCENE):
            hands.act()
        window.resize(SIZE)
        hands.errands.end_recording()
        # The first load lets go of the scene, and the second of its last snapshots.
        for _ in range(2):
            visit(window, None)
        window.catch_up()
        usage.append(window.usage())
        seconds, commands = time.monotonic() - began, window.commands.total()
        print(f"{seconds:5.0f} s {commands:6} commands  {usage[-1]}  {preset.stem}", flush=True)
    window.quit()
    return usage


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/soak", usage="%(prog)s [MINUTES [SEED]]")
    parser.add_argument("program", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("tools", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("minutes", type=float, nargs="?", default=30, help="default: 30")
    parser.add_argument("seed", type=int, nargs="?", default=1, help="default: 1")
    given = parser.parse_args()
    os.sched_setaffinity(0, [max(os.sched_getaffinity(0))])
    os.nice(2)
    scratch = Path(tempfile.mkdtemp(prefix="universe-soak-"))
    furnish(scratch / "home")
    try:
        with ExitStack() as stack:
            window = Window(stack, given.program, given.tools, scratch)
            try:
                usage = soak(window, given.minutes, given.seed)
            finally:
                shutil.copy(scratch / "Xvfb_screen0", scratch / "screen.xwd")
        print("panels opened:", ", ".join(sorted(window.layout.panels_opened)))
        missed = [name for name in window.never_sent.split(", ") if name not in INNER.split()]
        print("commands never sent:", ", ".join(missed) or "none")
        if names := grown(usage):
            raise Fault(f"its {' and '.join(names)} grew")
    except Fault as fault:
        print(f"failed: {fault}; its log and last screen are in {scratch}", file=sys.stderr)
        return 1
    shutil.rmtree(scratch)
    print(f"passed, with seed {given.seed}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
