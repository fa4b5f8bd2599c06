"""A plane that is held as Python rows, and what counts as a row."""

from collections.abc import Iterator, Mapping, Sequence, Set
from itertools import islice

from .agreement import is_same_unit
from .buffers import Foreign, Shaped, is_instance, is_numpy, number_code, values_of
from .chunks import is_dask
from .errors import GridError, Unreadable, quote
from .objects import Contents, contents_of, is_array
from .planes import Plane

_NOT_A_ROW = "a grid must be 2-D, so each row must be a sequence of cells"
_ITEMS_BETWEEN_SIGNALS = 1 << 14
NEVER_A_ROW = str, Mapping, Set, type  # Though they may have a length, or items.


class Rows(Plane):
    """A list or tuple of rows. Each is checked when it is read, since it may change."""

    def __init__(self, rows: Sequence[object], width: int, unit: object = None) -> None:
        self.rows = rows
        self.unit = unit
        self.shape = self.height, self.width = len(rows), width
        self._opened: dict[int, Foreign] = {}

    def read(self, i: int, start: int, stop: int) -> list[object]:
        values = self.piece(i, start, stop)
        return values if isinstance(values, list) else values_of(values)

    def piece(self, i: int, start: int, stop: int) -> list[object] | Shaped:
        """Part of a row, as a list or as a 1-D array of numbers, perhaps `Masked`."""
        try:
            row: Foreign = self.rows[i]
        except IndexError:
            raise Unreadable from None
        if type(row) is not list and type(row) is not tuple:
            row = self._opened[i] if i in self._opened else self._open(row)
            if stop - start < self.width:  # To open it for every piece could be quadratic.
                self._opened[i] = row
        elif len(row) != self.width:
            raise Unreadable
        values = row[start:stop]
        if len(values) != stop - start:
            raise Unreadable
        return list(values) if type(values) is tuple else values

    def _open(self, row: object) -> object:
        data = self._contents_of(row).data
        if len(data) != self.width:
            raise Unreadable
        if number_code(data) not in (None, "?"):
            return data
        return list(islice(data, self.width)) if _is_read_in_order(data) else _Values(data)

    def _contents_of(self, row: object) -> Contents:
        contents = open_row(row)
        if not is_same_unit(contents.unit, self.unit):
            raise Unreadable(f"every row must be in {self.unit}")
        return contents

    def check_row(self, i: int) -> None:
        try:
            row = self.rows[i if self.height > 1 else 0]
        except IndexError:
            return
        try:
            length = len(self._contents_of(row).data)
        except Unreadable as problem:
            raise self.error_at(i, None, f"is {quote(row)}; {problem}") from None
        if length != self.width:
            raise self.error_at(
                i, None, f"has length {length}; every row must have length {self.width}"
            )


class _Values:
    """Gives slices of any other row as lists."""

    def __init__(self, row: Sequence[object]) -> None:
        self._row = row

    def __getitem__(self, span: slice) -> list[object]:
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


def open_row(row: object) -> Contents:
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
            return contents.holding(contents_of(contents.data.compute()).data)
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


def open_rows(data: object, name: str) -> Rows:
    rest: Iterator[object] | None = None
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
    return Rows(data if rest is None else [first, *hold(rest)], width, row.unit)


def iterate(value: Foreign, name: str, expected: str) -> Iterator[object]:
    """An iterator over `value`, if it is an ordered collection of any kind."""
    if not isinstance(value, str | Mapping | Set | memoryview):
        try:
            items: Iterator[object] = iter(value)
        except TypeError:
            pass
        else:
            return items
    raise TypeError(f"{name} must be {expected}, not {type(value).__name__}")


def hold(items: Iterator[object]) -> list[object]:
    """A list of all the items. Unlike `list`, it stops at Ctrl-C if they never end."""
    held: list[object] = []
    while some := list(islice(items, _ITEMS_BETWEEN_SIGNALS)):
        held += some
    return held
