"""A plane holds a value for each cell or move: in a buffer, a layer of one, or rows."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence, Set
from itertools import islice
from typing import Any

from .agreement import is_same_unit
from .buffers import Masked, is_instance, is_numpy, number_code, values_of, view_values
from .errors import GridError, Unreadable, quote
from .objects import Contents, contents_of, is_array, is_dask

_NOT_A_ROW = "a grid must be 2-D, so each row must be a sequence of cells"
_ITEMS_BETWEEN_SIGNALS = 1 << 14
NEVER_A_ROW = str, Mapping, Set, type  # Though they may have a length, or items.


class Layer:
    """One grid of a 3-D buffer. A memoryview cannot be indexed down to one."""

    __slots__ = ("index", "shape", "stack")

    def __init__(self, stack: Any, index: int) -> None:
        self.stack, self.index, self.shape = stack, index, stack.shape[1:]


class Rows:
    """A list or tuple of rows. Each is checked when it is read, since it may change."""

    __slots__ = ("_opened", "height", "rows", "shape", "unit", "width")

    def __init__(self, rows: Any, width: int, unit: Any = None) -> None:
        self.rows, self.unit = rows, unit
        self.shape = self.height, self.width = len(rows), width
        self._opened: dict[int, Any] = {}

    def piece(self, i: int, start: int, stop: int) -> tuple[Any, Any]:
        """Part of a row, as a list or a 1-D buffer of numbers, and its mask or None."""
        try:
            row = self.rows[i]
        except IndexError:
            raise Unreadable from None
        if type(row) is not list and type(row) is not tuple:
            row = self._opened[i] if i in self._opened else self._open(row)
            if stop - start < self.width:  # To open it for every piece could be quadratic.
                self._opened[i] = row
        elif len(row) != self.width:
            raise Unreadable
        if type(row) is Masked:
            return row.data[start:stop], row.missing[start:stop]
        values = row[start:stop]
        if len(values) != stop - start:
            raise Unreadable
        return list(values) if type(values) is tuple else values, None

    def _open(self, row: object) -> Any:
        data = self._data_of(row)
        if len(data) != self.width:
            raise Unreadable
        if number_code(data) not in (None, "?"):
            return data
        return list(islice(data, self.width)) if _is_read_in_order(data) else _Values(data)

    def _data_of(self, row: object) -> Any:
        contents = open_row(row)
        if not is_same_unit(contents.unit, self.unit):
            raise Unreadable(f"every row must be in {self.unit}")
        return contents.data

    def fault(self, i: int, name: str) -> str | None:
        """What is wrong with row `i` as a whole, if anything. `name` is that of the row."""
        try:
            row = self.rows[i]
        except IndexError:
            return None
        try:
            length = len(self._data_of(row))
        except Unreadable as problem:
            return f"{name} is {quote(row)}; {problem}"
        if length == self.width:
            return None
        return f"{name} has length {length}; every row must have length {self.width}"


class _Values:
    """Gives slices of any other row as lists."""

    def __init__(self, row: Any) -> None:
        self._row = row

    def __getitem__(self, span: slice) -> list[Any]:
        if isinstance(self._row, list | tuple | range):
            return list(self._row[span])
        if is_array(self._row):
            return values_of(self._row[span])
        try:
            return [self._row[j] for j in range(span.start, span.stop)]
        except LookupError:
            raise Unreadable from None


def _is_read_in_order(row: object) -> bool:
    """Whether a row has its own way to iterate, and may be slow to index, as a deque is."""
    if isinstance(row, list | tuple | range) or is_array(row):
        return False
    return getattr(type(row), "__iter__", Sequence.__iter__) is not Sequence.__iter__


def open_row(row: Any) -> Contents:
    """A row, whose data is a sequence that is indexed by position, or a 1-D array."""
    if type(row) is list or type(row) is tuple:
        return Contents(row)
    if not is_numpy(row) and isinstance(row, NEVER_A_ROW):
        raise Unreadable(_NOT_A_ROW)
    contents = contents_of(row)
    data = contents.data
    if is_array(data):
        if data.ndim != 1:
            raise Unreadable(_NOT_A_ROW)
        if is_dask(data):
            return contents.holding(contents_of(data.compute()).data)
        return contents
    is_sequence = hasattr(data, "__len__") and hasattr(data, "__getitem__")
    if not is_sequence or type(data) is memoryview or is_instance(data, "numpy", "generic"):
        raise Unreadable(_NOT_A_ROW)
    return contents


def is_row(value: object) -> bool:
    try:
        open_row(value)
    except Unreadable:
        return False
    return True


def read(plane: Any, i: int, start: int, stop: int) -> list[Any]:
    """The values of part of a row of any plane, as they are."""
    if type(plane) is Rows:
        values, missing = plane.piece(i, start, stop)
        if type(values) is list:
            return values
        return values_of(values if missing is None else Masked(values, missing))
    # A memoryview can be sliced along its first axis only.
    if type(plane) is memoryview:
        return view_values(plane[i : i + 1], start, stop)
    if type(plane) is not Layer:
        return values_of(plane[i, start:stop])
    if type(plane.stack) is not memoryview:
        return values_of(plane.stack[plane.index, i, start:stop])
    skip = i * plane.shape[1]
    return view_values(
        plane.stack[plane.index : plane.index + 1], skip + start, skip + stop
    )


def iterate(value: Any, name: str, expected: str) -> Iterator[Any]:
    """An iterator over `value`, if it is an ordered collection of any kind."""
    if not isinstance(value, str | Mapping | Set | memoryview):
        try:
            items: Iterator[Any] = iter(value)
        except TypeError:
            pass
        else:
            return items
    raise TypeError(f"{name} must be {expected}, not {type(value).__name__}")


def hold(first: list[Any], rest: Iterator[Any]) -> list[Any]:
    """A list of all the items. Unlike `list`, it hears Ctrl-C if they never end."""
    while items := list(islice(rest, _ITEMS_BETWEEN_SIGNALS)):
        first += items
    return first


def open_plane(data: Any, name: str) -> Any:
    """The plane for the data of a grid or its walls."""
    if type(data) is Layer or (is_array(data) and not is_array_of_rows(data)):
        check_shape(data.shape, name)
        return array_plane(data)
    plane = open_rows(data, name)
    check_shape(plane.shape, name)
    return plane


def is_array_of_rows(data: Any) -> bool:
    return is_numpy(data) and data.ndim == 1 and not number_code(data)


def array_plane(data: Any) -> Any:
    """The plane for a 2-D array, which need not hold numbers."""
    if is_numpy(data) and not number_code(data):
        return Rows(hold([], iter(data)), data.shape[1])
    return data


def open_rows(data: Any, name: str) -> Rows:
    rest = None
    if type(data) is not list and type(data) is not tuple:
        rest = iterate(data, name, "a 2-D array or an iterable of rows")
        data = list(islice(rest, 1))
    if not data:
        return Rows(data, 0)
    first = data[0]
    try:
        row = open_row(first)
    except Unreadable as problem:
        raise GridError(f"{name}[0] is {quote(first)}; {problem}") from problem.__cause__
    width = len(row.data)
    return Rows(data if rest is None else hold(data, rest), width, row.unit)


def check_shape(shape: tuple[int, ...], name: str) -> None:
    if len(shape) != 2:
        raise GridError(f"{name} has shape {shape}; a grid must be 2-D")
    if 0 in shape:
        raise GridError(f"{name} is empty; a grid needs at least one row and one column")


def check_same_shape(walls: tuple[int, ...], grid: tuple[int, ...], name: str) -> None:
    if walls != grid:
        raise GridError(f"{name} has shape {walls}; it must match the grid's {grid}")
