"""A plane holds a value for each cell or move. `rows.py` has one more kind."""

from __future__ import annotations

from .buffers import Shaped, is_view, number_code, values_of, view_values
from .errors import GridError


class Plane:
    shape: tuple[int, ...]
    code: str | None = None  # The `struct` code of its values, if all have the same.
    name = ""  # What messages call it.
    is_flat = False  # Whether it was given with one axis.
    grid_index: int | None = None  # Its grid's place in a batch, unless all share it.

    def read(self, i: int, start: int, stop: int) -> list[object]:
        """The values of part of a row, as they are."""
        raise NotImplementedError

    def check_row(self, i: int) -> None:
        """Raise a `GridError` if a row is wrong as a whole."""

    def holder(self) -> object:
        """The array that holds its values, if there is one; or else the plane itself."""
        return self

    def turned(self) -> Plane:
        """The same values, turned by 180 degrees."""
        return _Turned(self)

    def error_at(self, i: int, j: int | None, problem: str) -> GridError:
        """The error for a row or a value, which it names by the plane's own indices."""
        height, width = self.shape
        row = "" if self.is_flat else f"[{i if height > 1 else 0}]"
        column = "" if j is None else f"[{j if width > 1 else 0}]"
        return GridError(f"{self.name}{row}{column} {problem}", index=self.grid_index)


class Buffer(Plane):
    """A 2-D NumPy array, `Masked` or memoryview of numbers.

    Or it is a Dask array, which is not read here: each chunk becomes a plane on a worker.
    """

    def __init__(self, values: Shaped) -> None:
        self.values = values
        self.shape = values.shape
        self.code = number_code(values)

    def read(self, i: int, start: int, stop: int) -> list[object]:
        if is_view(self.values):  # It can be sliced along its first axis only.
            return view_values(self.values[i : i + 1], start, stop)
        return values_of(self.values[i, start:stop])

    def holder(self) -> object:
        return self.values


class Layer(Plane):
    """One grid of a 3-D memoryview, which cannot be indexed down to one."""

    def __init__(self, stack: Shaped, index: int) -> None:
        self.stack = stack
        self.index = index
        self.shape = stack.shape[1:]
        self.code = number_code(stack)

    def read(self, i: int, start: int, stop: int) -> list[object]:
        grid = self.stack[self.index : self.index + 1]
        skip = i * self.shape[1]
        return view_values(grid, skip + start, skip + stop)


class Constant(Plane):
    """One gain for every move. Unlike other planes, it holds whole units already."""

    shape = (1, 1)
    code = "q"

    def __init__(self, units: int) -> None:
        self.units = units

    def read(self, i: int, start: int, stop: int) -> list[object]:
        return [self.units]

    def turned(self) -> Plane:
        return self


class _Turned(Plane):
    """Another plane, turned by 180 degrees."""

    def __init__(self, plane: Plane) -> None:
        self.plane = plane
        self.shape = plane.shape

    def read(self, i: int, start: int, stop: int) -> list[object]:
        height, width = self.shape
        return self.plane.read(height - 1 - i, width - stop, width - start)[::-1]
