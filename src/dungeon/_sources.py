"""The two ways a grid or its walls can be held: in a buffer, or as rows."""

from __future__ import annotations

from collections.abc import Mapping, Set
from itertools import islice

from ._arrays import array_values, as_array, is_masked, is_numpy, number_view, view_values
from ._errors import Unreadable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

NOT_A_ROW = "a grid must be 2-D, so each row must be a sequence of cells"


class Buffer:
    """A 2-D buffer of numbers, or one layer of a 3-D one, read in place."""

    __slots__ = ("array", "height", "layer", "view", "width")

    def __init__(self, array: Any, view: memoryview, layer: int = 0) -> None:
        self.array = array
        self.view = view
        self.layer = layer
        self.height: int = array.shape[-2]
        self.width: int = array.shape[-1]

    def read(self, row: int, start: int, stop: int) -> list[Any]:
        if is_numpy(self.array):
            return array_values(self.array[row, start:stop])
        # A memoryview can be sliced along its first axis only.
        outer, skip = (row, 0) if self.view.ndim == 2 else (self.layer, row * self.width)
        return view_values(self.view[outer : outer + 1], skip + start, skip + stop)


class Rows:
    """A sequence of rows. Each is checked when it is read, since it may change."""

    __slots__ = ("height", "rows", "width")

    def __init__(self, rows: Any, width: int) -> None:
        self.rows = rows
        self.height = len(rows)
        self.width = width

    def read(self, row: int, start: int, stop: int) -> list[Any]:
        try:
            cells = self.rows[row]
        except IndexError:
            raise Unreadable from None
        piece = cut_row(cells, self.width, start, stop)
        return piece if isinstance(piece, list) else view_values(piece, 0, stop - start)


Source = Buffer | Rows


def open_row(row: Any) -> Any:
    """`row` as a sequence that is indexed by position, or as a 1-D array."""
    if type(row) is list or type(row) is tuple:
        return row
    if isinstance(row, str | Mapping | Set | type):
        raise Unreadable(NOT_A_ROW)
    array = as_array(row)
    if array is not None:
        if array.ndim != 1:
            raise Unreadable(NOT_A_ROW)
        if is_numpy(array) or number_view(array) is not None:
            return array
    if isinstance(row, memoryview) or not (
        hasattr(row, "__len__") and hasattr(row, "__getitem__")
    ):
        raise Unreadable(NOT_A_ROW)
    return row


def cut_row(row: Any, width: int, start: int, stop: int) -> list[Any] | memoryview:
    """Cells `start` to `stop` of a row that must be `width` long."""
    row = open_row(row)
    if len(row) != width:
        raise Unreadable
    if isinstance(row, memoryview):
        return row[start:stop]
    if is_numpy(row):
        piece = row[start:stop]
        view = None if is_masked(piece) else number_view(piece)
        return array_values(piece) if view is None else view
    if isinstance(row, list | tuple | range):
        cells = list(row[start:stop])
    elif stop - start == 1:  # A route asks for single cells, from far along a row.
        cells = [row[start]]
    else:
        cells = list(islice(row, start, stop))
    if len(cells) != stop - start:
        raise Unreadable
    return cells
