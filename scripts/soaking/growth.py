"""What the program holds between scenes, and whether that grows."""

import statistics
from typing import NamedTuple


class Usage(NamedTuple):
    # Its own, as it counts them: kilobytes, and the blocks that those are in.
    heap: int
    blocks: int
    # Megabytes, with the driver's, the layer's and ImGui's.
    resident: int
    threads: int
    files: int

    def __str__(self) -> str:
        return "{:5} kB in {:4} blocks  {:3} MB resident  {} threads  {} files".format(*self)


# What may be added from early to late.
ALLOWED = Usage(heap=256, blocks=100, resident=40, threads=1, files=1)


def grown(usage: list[Usage]) -> list[str]:
    """The second quarter against the last. In the first, the driver is still making its code."""
    quarter = len(usage) // 4
    if quarter < 2:
        print("too few scenes to judge growth; give it more minutes")
        return []
    names = []
    for name, allowed, column in zip(Usage._fields, ALLOWED, zip(*usage, strict=True), strict=True):
        early = statistics.median(column[quarter : 2 * quarter])
        late = statistics.median(column[-quarter:])
        print(f"{name}: {early:.0f} early, {late:.0f} late, {allowed} more allowed")
        if late > early + allowed:
            names.append(name)
    return names
