"""Room for results that are as large as their input: arrays or lists."""

from __future__ import annotations

import os
from math import prod

from ._errors import quote
from ._tile import NO_ROUTE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ._tile import Needs

LIST_BYTES_PER_VALUE = 40  # A reference and an integer object.
_SURE_TO_FIT = 1 << 24
_CONTAINER_LIMIT = "/sys/fs/cgroup/memory.max"


def require_memory(size: int) -> None:
    """Fail now if `size` bytes cannot fit, rather than be killed while filling them."""
    if size > _SURE_TO_FIT and not _fits_memory(size):
        raise MemoryError(f"the result needs {size:,} bytes, more than this machine has")


def _fits_memory(size: int) -> bool:
    try:
        with open(_CONTAINER_LIMIT, "rb") as file:
            if size > int(file.read()):
                return False
    except (OSError, ValueError):  # There is no container, or its limit is "max".
        pass
    if hasattr(os, "sysconf"):
        return size <= os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    try:  # Windows refuses an allocation that it cannot back.
        return len(bytes(size)) == size
    except (MemoryError, OverflowError):
        return False


def new_array(*shape: int) -> Any:
    import numpy

    require_memory(8 * prod(shape))
    return numpy.empty(shape, numpy.int64)


def fits_array(need: int | None) -> bool:
    return need is None or -NO_ROUTE - 1 <= need < NO_ROUTE


def misfit_error(place: str, need: int | None) -> OverflowError:
    return OverflowError(
        f"{place} needs {quote(need)}, which an int64 array cannot hold below "
        "NO_ROUTE; pass lists to get Python integers"
    )


class Table:
    """The need of every cell, which the sweep of each tile fills in."""

    __slots__ = ("misfits", "needs")

    def __init__(self, height: int, width: int, as_array: bool) -> None:
        self.needs: Any
        # Tiles finish in no fixed order, so the first misfit is known only at the end.
        self.misfits: list[tuple[int, int, int | None]] = []
        if as_array:
            self.needs = new_array(height, width)
        else:
            require_memory(LIST_BYTES_PER_VALUE * height * width)
            self.needs = [[None] * width for _ in range(height)]

    def store(self, row: int, start: int, needs: Needs) -> None:
        if not isinstance(self.needs, list):
            for column, need in enumerate(needs, start):
                if not fits_array(need):
                    self.misfits.append((row, column, need))
                    return
            needs = [NO_ROUTE if need is None else need for need in needs]
        self.needs[row][start : start + len(needs)] = needs

    def finish(self) -> Any:
        if self.misfits:
            row, column, need = min(self.misfits)
            raise misfit_error(f"grid[{row}][{column}]", need)
        return self.needs
