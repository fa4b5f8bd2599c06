"""The planes and limits of a batch: one for each grid, or one that all share."""

from collections.abc import Iterator, Sequence
from itertools import repeat
from typing import TypeGuard

from .buffers import Shaped, is_numpy, is_view, number_code, values_of
from .chunks import is_dask
from .errors import GridError, Unreadable
from .frames import nulls_in
from .grids import array_plane, is_no_walls
from .moves import EXPECTED, STEPS, is_scalar, open_constant
from .objects import Contents, contents_of, is_array, open_object
from .options import NO_START
from .planes import Layer, Plane
from .rows import Rows, hold, is_row, iterate, open_row, open_rows
from .values import BYTES, MANY_LIMITS, as_cell, as_wall


def is_stack(data: object) -> TypeGuard[Shaped]:
    return is_array(data) and data.ndim == 3


def open_per_grid(
    given: object, held: Contents, name: str, first: int, scale: int
) -> Contents:
    """One of the four arguments: shared by all grids, a stack, or something to iterate."""
    data = held.data
    if name in STEPS:
        if shared := _shared_moves(given, held, name, first, scale):
            return shared
    elif name == "walls":
        if is_no_walls(data):
            return as_shared(held, None, name)
        if is_one_plane(data, may_be_empty=False):
            return as_shared(held, data, name)
    if not is_array(data) or data.ndim == 3:
        return held
    if data.shape == (0,):
        return Contents([])
    if data.ndim == 0 or number_code(data) or is_dask(data):
        advice = f"; {MANY_LIMITS}" if name == "grids" and data.ndim == 2 else ""
        raise GridError(f"{name} has shape {data.shape}; a batch must be 3-D{advice}")
    return held


def values_for_each(limit: object, name: str) -> Contents | None:
    """A limit that has a value for each grid, as a list or an array; or else None."""
    if limit is None or limit is NO_START or isinstance(limit, (int, *BYTES)):
        return None
    held = open_object(limit, name)
    if held.is_quantity() or not is_row(held.data):  # It is checked as a single one.
        return None
    values = open_row(held.data).data
    if nulls := nulls_in(limit):
        # Nulls have made floats of the integers, but only where that is exact.
        found = values_of(values)
        whole = (int(x) if type(x) is float and x.is_integer() else x for x in found)
        values = [None if is_null else x for x, is_null in zip(whole, nulls, strict=True)]
    if type(values) is range:
        values = hold(iter(values))
    if isinstance(values, list | tuple) or (is_numpy(values) and number_code(values)):
        return held.holding(values)
    return held.holding(Rows([values], len(values)).read(0, 0, len(values)))


def as_shared(held: Contents, data: object, name: str) -> Contents:
    return Contents(data, held.unit, held.axes, held.shared_name or name)


def _shared_moves(
    given: object, held: Contents, name: str, first: int, scale: int
) -> Contents | None:
    """Moves broadcast, so those with fewer than three axes, or a first of 1, serve all."""
    data = held.data
    if is_scalar(data) or isinstance(given, BYTES):
        return as_shared(held, open_constant(given, name, scale), name)
    if _is_one_row(data):
        raise _one_axis_error(name)
    if is_one_plane(data, may_be_empty=True):
        return as_shared(held, data, name)
    if is_stack(data) and len(data) == 1:
        return as_shared(held, layer(data, 0), f"{name}[{first}]")
    if isinstance(data, list | tuple) and len(data) == 1:
        held = open_object(data[0], f"{name}[0]")
        data = held.data
        if not is_array(data) and not is_row(data):
            data = hold(iterate(data, name, EXPECTED))
        return as_shared(held, data, f"{name}[{first}]")
    return None


def _one_axis_error(name: str) -> GridError:
    columns = "(1, n - 1)" if name == "right" else "(1, n)"
    return GridError(
        f"{name} has one axis, which in a batch has two readings; give it the shape "
        f"(k, 1, 1) for a gain for each grid, or {columns} for one for each column"
    )


def _is_one_row(data: object) -> bool:
    """An empty list is not: it holds no planes, or is a plane of no rows."""
    if is_array(data) and (number_code(data) or is_dask(data)):
        return data.ndim == 1
    items = open_row(data).data if is_row(data) else ()
    return len(items) > 0 and all(map(_is_one_value, items))


def _is_one_value(item: object) -> bool:
    try:
        return is_scalar(contents_of(item).data)
    except Unreadable:  # An array of some kind, which is refused when its turn comes.
        return False


def is_one_plane(data: object, may_be_empty: bool) -> bool:
    """Whether `data` is 2-D. An iterator never counts, since a look would consume it."""
    if is_array(data) and (number_code(data) or is_dask(data)):
        return data.ndim == 2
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


def compact(data: object, name: str, scale: int) -> object:
    """Shared rows as a buffer, which a stack needs, if that holds all of them exactly."""
    from array import array

    if is_scalar(data) or is_dask(data) or number_code(data):
        return data
    if not isinstance(data, Plane) and not is_one_plane(data, may_be_empty=True):
        return data
    if is_array(data) and data.ndim == 2:
        plane = array_plane(data)
    else:
        plane = data if isinstance(data, Plane) else open_rows(data, name)
    height, width = plane.shape
    if not height * width or (isinstance(plane, Rows) and plane.unit is not None):
        return data
    values = array("q")
    try:
        for i in range(height):
            row = plane.read(i, 0, width)
            values.extend(as_wall(x) if name == "walls" else as_cell(x, scale) for x in row)
    except (Unreadable, OverflowError):
        return data
    most = max(-min(values), max(values))
    shape = height, width
    if name == "walls":
        return memoryview(array("B", values)).cast("?", shape)
    if not scale:
        if most < 2**31:
            return memoryview(array("i", values)).cast("B").cast("i", shape)
        return memoryview(values).cast("B").cast("q", shape)
    if most >= 2**50:  # As a float, it might be rounded to another count of units.
        return data
    amounts = array("d", (units / scale for units in values))
    return memoryview(amounts).cast("B").cast("d", shape)


def layer(stack: Shaped, index: int) -> object:
    return Layer(stack, index) if bool(is_view(stack)) else stack[index]


def stream(argument: Contents, name: str) -> Iterator[object]:
    """Each grid's value. It is bare, and so fastest, unless it has its own unit or axes."""
    data = argument.data
    is_bare = argument.unit is None and len(argument.axes) < 2
    if argument.shared_name:
        return repeat(data)
    if type(data) is list:
        return iter(data)
    if is_stack(data) and not is_numpy(data):
        items: Iterator[object] = map(layer, repeat(data), range(len(data)))
    else:
        items = iterate(data, name, "a 3-D array or an iterable of grids")
    if name in STEPS and isinstance(data, Iterator):  # Its axes show only as it is read.
        return map(_as_plane, items, repeat(name))
    return items if is_bare or not is_stack(data) else map(argument.holding, items)


def _as_plane(item: object, name: str) -> object:
    if _is_one_value(item):
        raise _one_axis_error(name)
    return item
