"""The grids, walls or moves of a batch: one for each grid, or one that all share."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import repeat
from typing import Any

from .buffers import has_only_good_values, is_numpy, number_code
from .errors import GridError, Unreadable
from .moves import EXPECTED, STEPS, as_gain, is_scalar
from .objects import Contents, contents_of, is_array, is_dask, open_object
from .opening import is_no_walls
from .planes import (
    Layer,
    Rows,
    array_plane,
    hold,
    is_row,
    iterate,
    open_row,
    open_rows,
    read,
)
from .values import as_cell, as_wall

_MOST_CELLS_CHECKED = 1 << 14


def is_stack(data: Any) -> bool:
    return is_array(data) and data.ndim == 3


def open_column(given: object, held: Contents, name: str, first: int) -> Contents:
    """One of the four arguments: shared by all grids, a stack, or something to iterate."""
    data = held.data
    if name in STEPS:
        if shared := _shared_moves(given, held, name, first):
            return shared
    elif name == "walls":
        if is_no_walls(data):
            return _shared(held, None, name)
        if _is_one_plane(data, may_be_empty=False):
            return _shared(held, compact(data, name), name)
    if not is_array(data) or data.ndim == 3:
        return held
    if data.shape == (0,):
        return Contents([])
    if data.ndim == 0 or number_code(data) or is_dask(data):
        raise GridError(f"{name} has shape {data.shape}; a batch must be 3-D")
    return held


def _shared(held: Contents, data: Any, name: str) -> Contents:
    return Contents(data, held.unit, held.dims, name)


def _shared_moves(given: object, held: Contents, name: str, first: int) -> Contents | None:
    """Moves broadcast, so those with fewer than three axes, or a first of 1, serve all."""
    data = held.data
    if is_scalar(data):
        return _shared(held, as_gain(given, name), name)
    if is_one_row(data):
        return _shared(held, data, name)
    if _is_one_plane(data, may_be_empty=True):
        return _shared(held, compact(data, name), name)
    if is_stack(data) and len(data) == 1:
        return _shared(held, compact(layer(data, 0), name), f"{name}[{first}]")
    if isinstance(data, list | tuple) and len(data) == 1:
        held = open_object(data[0], f"{name}[0]")
        data = held.data
        if not is_array(data) and not is_row(data):
            data = hold([], iterate(data, name, EXPECTED))
        return _shared(held, data, f"{name}[{first}]")
    return None


def is_one_row(data: Any) -> bool:
    """Whether moves have one axis, which broadcasts as it does for a single grid."""
    if number_code(data) or is_dask(data):
        return bool(data.ndim == 1)
    return is_row(data) and all(map(_is_one_value, open_row(data).data))


def _is_one_value(item: object) -> bool:
    try:
        return is_scalar(contents_of(item).data)
    except Unreadable:  # An array of some kind, which is refused when its turn comes.
        return False


def _is_one_plane(data: Any, may_be_empty: bool) -> bool:
    """Whether `data` is 2-D. An iterator never counts, since a look would consume it."""
    if number_code(data) or is_dask(data):
        return bool(data.ndim == 2)
    if isinstance(data, str | memoryview):
        return False
    if not isinstance(data, Sequence) and not (is_numpy(data) and data.ndim in (1, 2)):
        return False
    for item in data:
        if not is_row(item):
            return False
        row = open_row(item).data
        if len(row):
            return bool(number_code(row)) or not is_row(next(iter(row)))
    return may_be_empty


def compact(data: Any, name: str) -> Any:
    """A shared plane as a buffer of integers, if it is worth it and all values are good."""
    from array import array

    if is_dask(data) or has_only_good_values(data, name):
        return data
    is_shaped = type(data) is Layer or (is_array(data) and data.ndim == 2)
    plane = array_plane(data) if is_shaped else open_rows(data, name)
    height, width = plane.shape
    size, is_rows = height * width, type(plane) is Rows
    if not size or (plane.unit is not None if is_rows else size > _MOST_CELLS_CHECKED):
        return data
    code, convert = ("b", as_wall) if name == "walls" else ("q", as_cell)
    values = array(code)
    try:
        for i in range(height):
            values.extend(map(convert, read(plane, i, 0, width)))
    except (Unreadable, OverflowError):
        return data
    if name != "walls" and min(values) >= -(2**31) and max(values) < 2**31:
        code, values = "i", array("i", values)
    view: Any = memoryview(values).cast("B")
    return view.cast("?" if name == "walls" else code, (height, width))


def layer(stack: Any, index: int) -> Any:
    return Layer(stack, index) if type(stack) is memoryview else stack[index]


def stream(column: Contents, name: str) -> Iterator[Any]:
    """Each grid's item. It is bare, and so fastest, unless it has something to tell."""
    data, is_bare = column.data, column.unit is None and not column.dims
    if column.shared_name:
        return repeat(data if is_bare and has_only_good_values(data, name) else column)
    if type(data) is list:
        return iter(data)
    if is_stack(data) and not is_numpy(data):
        items: Iterator[Any] = map(layer, repeat(data), range(len(data)))
    else:
        items = iterate(data, name, "a 3-D array or an iterable of grids")
    return items if is_bare or not is_stack(data) else map(column.holding, items)
