"""How the window is laid out, as far as the commands in its log tell."""

import re

# In pixels at the usual size of text, and in ems.
EM, DOCK_EMS = 15, 18


class Layout:
    def __init__(self) -> None:
        self.text_size = 1.0
        self.hidden = False
        self.open: dict[str, str | None] = {"Left": "Scenes", "Right": "Simulation"}
        self.widths = {"Left": float(DOCK_EMS), "Right": float(DOCK_EMS)}
        # Whether a dialog may have opened, until whoever answers it clears this.
        self.asking = False
        self.panels_opened: set[str] = set()

    def note(self, command: str) -> None:
        if command == "TogglePanels":
            self.hidden = not self.hidden
        elif command == "ToggleHelp":
            shown = self.open["Right"] == "Help" and not self.hidden
            self.hidden, self.open["Right"] = False, None if shown else "Help"
        elif found := re.match(r'ShowPanel\((\w+), (?:Some\("(.*)")?', command):
            self.hidden, self.open[found[1]] = False, found[2]
            self.panels_opened.update(filter(None, [found[2]]))
        elif found := re.match(r"ResizeDock\((\w+), (.*)\)", command):
            self.widths[found[1]] = min(max(float(found[2]), 16.5), 40)
        elif found := re.match(r"SetTextSize\((.*)\)", command):
            self.text_size = float(found[1])
        elif re.match(r"Document\((Ask\(Some|Guard|Save\))", command):
            self.asking = True

    def scaled(self, pixels: float) -> int:
        return round(pixels * self.text_size)
