"""The program's window on a display of its own, in a sandbox with one folder to write in."""

import os
import re
import shutil
import signal
import subprocess
import time
from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path

from growth import Usage
from layout import Layout

SCREEN = (1000, 700)
# The least at which both docks are open.
SIZE = (800, 560)
# Seconds without an answer that count as a hang, on a machine that may be busy.
PATIENCE = 120
# All that it can see of the machine.
SYSTEM = "/usr /bin /lib /lib64 /etc/alternatives /etc/ld.so.cache /sys/devices/system/cpu"


class Fault(Exception):
    """What the soak is there to find."""


class Window:
    """It logs each command that it applies, which tells what was reached and that it answers."""

    def __init__(self, stack: ExitStack, program: Path, tools: Path, scratch: Path):
        self.home = scratch / "home"
        self.commands: Counter[str] = Counter()
        self.layout = Layout()
        self.never_sent = ""
        # Parts of commands, each until it has come.
        self.awaited: set[str] = set()
        # Bytes and blocks, when the last scene was loaded.
        self.heap = (0, 0)

        def start(words: list[str], log: str) -> subprocess.Popen[bytes]:
            errors = stack.enter_context((scratch / log).open("wb"))
            process = subprocess.Popen(words, stdout=subprocess.PIPE, stderr=errors)
            stack.enter_context(process)
            stack.callback(process.terminate)
            return process

        screen = f"-screen 0 {SCREEN[0]}x{SCREEN[1]}x24 -fbdir".split()
        server = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset"]
        numbers = start([*server, *screen, str(scratch)], "xvfb.log").stdout
        number = numbers.readline().decode().strip() if numbers else ""
        if not number:
            raise Fault("Xvfb did not start")
        os.environ["DISPLAY"] = f":{number}"

        # A copy, which a new build cannot replace under it.
        copy = shutil.copy(program, scratch / "universe-sim")
        words = ["bwrap", "--unshare-net", "--unshare-pid", "--die-with-parent"]
        for path in [*SYSTEM.split(), tools, copy, f"/tmp/.X11-unix/X{number}"]:
            words += ["--ro-bind-try", str(path), str(path)]
        words += ["--dev", "/dev", "--proc", "/proc", "--chdir", str(self.home)]
        words += ["--bind", str(self.home), str(self.home), "--remount-ro", "/"]
        words += ["--clearenv"]
        kept = ["DISPLAY", "VK_LAYER_PATH", "LD_LIBRARY_PATH"]
        for key, value in {
            **{key: os.environ[key] for key in kept},
            "HOME": str(self.home),
            "TMPDIR": str(self.home),
            "XDG_RUNTIME_DIR": str(self.home),
            "PATH": "/usr/bin",
            "RUST_BACKTRACE": "1",
            "RUST_LOG": "universe=warn,commands=debug,heap=debug",
            "WINIT_X11_SCALE_FACTOR": "1",
        }.items():
            words += ["--setenv", key, value]
        flags = f"--validate --threads 2 --width {SIZE[0]} --height {SIZE[1]}"
        self.process = start([*words, str(copy), *flags.split()], "window.log")
        self.log = stack.enter_context((scratch / "window.log").open("rb"))

        search = "search --onlyvisible --name universe-sim"
        self.wait("a window", lambda: bool(xdotool(search)))
        self.id = xdotool(search)
        xdotool(f"windowfocus --sync {self.id}")
        # The sandbox has a first process of its own.
        self.pid = children(children(self.process.pid)[0])[0]

    def read_log(self) -> None:
        """Counts the new commands, and fails on anything else."""
        lines = self.log.readlines()
        if lines and not lines[-1].endswith(b"\n"):
            self.log.seek(-len(lines.pop()), os.SEEK_CUR)
        for line in (line.decode(errors="replace").strip() for line in lines):
            if missed := re.match(r"\[DEBUG\] never sent: ?(.*)", line):
                self.never_sent = missed[1]
            elif heap := re.match(r"\[DEBUG\] heap: (\d+) bytes in (\d+) blocks", line):
                self.heap = int(heap[1]), int(heap[2])
            elif command := re.match(r"\[DEBUG\] (\w+)", line):
                self.commands[command[1]] += 1
                self.awaited = {part for part in self.awaited if part not in line}
                self.layout.note(line.removeprefix("[DEBUG] "))
            else:
                raise Fault(f"the program said: {line}")

    def wait(self, what: str, is_met: Callable[[], bool], ask: Callable[[], object] = list) -> None:
        """Calls `ask`, again now and then, until the answer has come."""
        began = due = time.monotonic()
        while True:
            status = self.process.poll()
            self.read_log()
            if is_met():
                return
            now = time.monotonic()
            if status is not None:
                raise Fault(f"the program ended, with status {status}")
            if now - began > PATIENCE:
                raise Fault(f"waited {PATIENCE} s for {what}")
            if now >= due:
                ask()
                due = now + 2 + (now - began)
            time.sleep(0.02)

    def catch_up(self) -> None:
        """Closes any menu, field or dialog, and waits until all input so far has been read."""
        wanted = self.commands["ToggleCameraMode"] + 2
        self.wait(
            "the window to answer a key",
            lambda: self.commands["ToggleCameraMode"] >= wanted,
            lambda: xdotool("key Escape Escape c c"),
        )

    def open(self, name: str, title: str) -> None:
        """Opens a file in the home folder, dropping any edits. F9 only lets frames pass."""

        def ask() -> None:
            self.catch_up()
            xdotool("key ctrl+o F9 F9")
            enter(f"~/{name}")
            xdotool("key F9 ctrl+d")

        shown = f"getwindowname {self.id}"
        self.wait(f"{name} to open", lambda: title in xdotool(shown), ask)

    def resize(self, size: tuple[int, int]) -> None:
        xdotool(f"windowsize {self.id} {size[0]} {size[1]}")

    def signal_encoder(self, number: signal.Signals) -> None:
        for encoder in children(self.pid):
            with suppress(ProcessLookupError):
                os.kill(encoder, number)

    def is_recording(self) -> bool:
        threads = ["ps", "-T", "-o", "comm=", "-p", str(self.pid)]
        return b"film writer" in subprocess.run(threads, capture_output=True, check=False).stdout

    def hold_encoder(self) -> bool:
        """Returns whether there was one at work. It starts with the film's first frame."""
        self.wait("a first frame", lambda: bool(children(self.pid)) or not self.is_recording())
        self.signal_encoder(signal.SIGSTOP)
        time.sleep(0.3)
        return bool(children(self.pid, "--runstates", "T"))

    def usage(self) -> Usage:
        status = Path(f"/proc/{self.pid}/status").read_text()
        fields = dict(re.findall(r"(\w+):\s+(\d+)", status))
        files = len(os.listdir(f"/proc/{self.pid}/fd"))
        heap, blocks = self.heap
        if not blocks:
            raise Fault("the program does not weigh its heap")
        resident, threads = int(fields["RssAnon"]), int(fields["Threads"])
        return Usage(heap // 1024, blocks, resident // 1024, threads, files)

    def quit(self) -> None:
        """The layer checks the teardown too, and any message makes the status 1."""
        self.catch_up()
        self.wait(
            "the program to quit",
            lambda: self.process.poll() is not None,
            lambda: xdotool("key ctrl+q"),
        )
        self.read_log()
        if self.process.returncode != 0:
            raise Fault(f"the program quit with status {self.process.returncode}")


def children(pid: int, *only: str) -> list[int]:
    found = subprocess.run(["pgrep", "-P", str(pid), *only], capture_output=True, check=False)
    return [int(word) for word in found.stdout.split()]


def xdotool(words: str, *rest: str) -> str:
    command = ["xdotool", *words.split(), *rest]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    return done.stdout.strip()


def enter(text: str) -> None:
    xdotool("type --delay 1 --", text)
    xdotool("key Return")
