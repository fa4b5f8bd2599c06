"""Open the arguments of a call on many grids."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import count, repeat
from math import prod
from typing import Any

from .buffers import Masked, is_numpy, number_code
from .errors import Chunked, GridError, Unreadable
from .moves import EXPECTED, STEPS, as_gain, check_broadcast, is_scalar, moves_shape
from .objects import Contents, check_agreement, contents_of, is_array, is_dask, open_object
from .opening import is_no_walls
from .options import check_inside, open_doors, open_rules
from .planes import (
    Layer,
    Rows,
    array_plane,
    check_same_shape,
    hold,
    is_row,
    iterate,
    open_row,
    open_rows,
    read,
)
from .values import as_cell, as_wall

_MOST_CELLS_CHECKED = 1 << 14
_CELLS_PER_BLOCK = 1 << 18
_END = object()
_NAMES = {name: name for name in ("grids", "walls", *STEPS)}
_NOT_GIVEN = {
    name: Contents(default, shared_name=name)
    for name, default in (("walls", None), ("right", 0), ("down", 0))
}


class Batch:
    """Many grids, with the options that they share.

    `columns` holds the grids, walls, right and down. `stacks` holds them as buffers and
    integers, if they all are: then a solver need not look at the grids one by one.
    """

    floor: int
    cap: int | None
    threads: int
    entrances: Any
    exits: Any
    as_array: bool
    is_held: bool
    first_index: int  # What messages call the first grid.
    columns: dict[str, Contents]
    stacks: tuple[Any, ...] | None

    def item(self, index: int) -> tuple[Any, ...]:
        """The grid, walls, right and down at one index of `stacks`."""
        return tuple(
            _described(each) if each.shared_name else _layer(each.data, index)
            for each in self.columns.values()
        )

    def items(self) -> Iterator[tuple[Any, ...]]:
        """The grid, walls, right and down at each index."""
        streams = {name: _stream(each, name) for name, each in self.columns.items()}
        own = [each.data for each in self.columns.values() if not each.shared_name]
        if len(own) == 1 or (self.is_held and len(set(map(len, own))) == 1):
            return zip(*streams.values(), strict=False)
        return self._matched(streams)

    def _matched(self, streams: dict[str, Iterator[Any]]) -> Iterator[tuple[Any, ...]]:
        for index in count():
            item = {name: next(stream, _END) for name, stream in streams.items()}
            has_ended = item["grids"] is _END
            for name, value in item.items():
                if not self.columns[name].shared_name and (value is _END) != has_ended:
                    raise GridError(
                        f"{'grids' if has_ended else name}[{index}] is missing; {name} "
                        f"must hold one {'mask' if name == 'walls' else 'plane'} per grid"
                    )
            if has_ended:
                return
            yield tuple(item.values())


def open_batch(
    grids: object,
    walls: object,
    floor: object,
    cap: object,
    threads: object,
    entrances: object,
    exits: object,
    right: object,
    down: object,
    take_dask: bool = False,
    first_index: int = 0,
) -> Batch:
    batch = Batch()
    batch.first_index = first_index
    batch.floor, batch.cap, batch.threads = open_rules(floor, cap, threads)
    batch.as_array = hasattr(grids, "__array__")
    batch.stacks, batch.is_held = None, True
    batch.columns = columns = {"grids": Contents(None), **_NOT_GIVEN}
    given = {"grids": grids, "walls": walls, "right": right, "down": down}
    for name in _NOT_GIVEN:
        if given[name] is columns[name].data:
            del given[name]
    held = {name: open_object(value, name) for name, value in given.items()}
    if not take_dask and any(is_dask(each.data) for each in held.values()):
        raise Chunked
    check_agreement(held, _NAMES)
    for name, each in held.items():
        columns[name] = each = _open_column(given[name], each, name, first_index)
        if not each.shared_name and not isinstance(each.data, list | tuple):
            batch.is_held &= is_array(each.data)

    entrances, exits = open_doors(entrances, "entrances"), open_doors(exits, "exits")
    batch.entrances, batch.exits = _one_or_all(entrances), _one_or_all(exits)
    cells = columns["grids"].data
    if is_stack(cells):
        _check_shapes(cells.shape, columns)
        if 0 not in cells.shape:
            check_inside(entrances, "entrances", cells.shape[1:], "grids[0]")
            check_inside(exits, "exits", cells.shape[1:], "grids[0]")
            batch.stacks = _plain_stacks(columns)
    return batch


def _one_or_all(doors: Any) -> Any:
    """A single door as a bare cell, which a solver opens fastest."""
    return doors[0] if type(doors) is list and len(doors) == 1 else doors


def is_stack(data: Any) -> bool:
    return is_array(data) and data.ndim == 3


def _open_column(given: object, held: Contents, name: str, first: int) -> Contents:
    """One of the four arguments: shared by all grids, a stack, or something to iterate."""
    data, is_move = held.data, name in STEPS

    def shared(value: Any, index: str = "") -> Contents:
        return Contents(value, held.unit, held.dims, name + index)

    if name == "walls" and is_no_walls(data):
        return shared(None)
    if is_move and is_scalar(data):
        return shared(as_gain(given, held, name))
    if is_move and _is_one_row(data):
        return shared(data)
    if name != "grids" and _is_one_plane(data, is_move):
        return shared(_compact(data, name))
    if is_move and isinstance(data, list | tuple) and len(data) == 1:
        held = open_object(data[0], f"{name}[0]")
        data = held.data
        if not is_array(data) and not is_row(data):
            data = hold([], iterate(data, name, EXPECTED))
        return shared(data, f"[{first}]")
    if is_move and is_stack(data) and len(data) == 1:
        return shared(_compact(_layer(data, 0), name), f"[{first}]")
    if not is_array(data) or data.ndim == 3:
        return held
    if data.shape == (0,):
        return Contents([])
    if data.ndim == 0 or number_code(data) or is_dask(data):
        raise GridError(f"{name} has shape {data.shape}; a batch must be 3-D")
    return held


def _is_one_row(data: Any) -> bool:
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


def _compact(data: Any, name: str) -> Any:
    """A shared plane as a buffer of integers, if it is worth it and all values are good."""
    from array import array

    if is_dask(data) or _cannot_be_bad(data, name):
        return data
    is_shaped = type(data) is Layer or (is_array(data) and data.ndim == 2)
    plane = array_plane(data) if is_shaped else open_rows(data, name)
    height, width = plane.shape
    if not height * width or (
        type(plane) is not Rows and height * width > _MOST_CELLS_CHECKED
    ):
        return data
    if type(plane) is Rows and plane.unit is not None:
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


def _cannot_be_bad(data: Any, name: str) -> bool:
    code = None if type(data) is Masked else number_code(data)
    return code is not None and code in ("?" if name == "walls" else "bBhHiIlLqQnN")


def _check_shapes(shape: tuple[int, ...], columns: dict[str, Contents]) -> None:
    for name in "walls", *STEPS:
        data = columns[name].data
        if is_array(data) and data.ndim == (2 if columns[name].shared_name else 3):
            if name == "walls":
                check_same_shape(data.shape, shape[-data.ndim :], name)
            else:
                check_broadcast(data.shape, moves_shape(name, shape[-data.ndim :]), name)


def _plain_stacks(columns: dict[str, Contents]) -> tuple[Any, ...] | None:
    cells, walls, *moves = (each.data for each in columns.values())
    if type(cells) is Masked and is_numpy(walls) and _is_covered(cells.missing, walls):
        cells = cells.data
    if not _is_plain(cells, 3) or number_code(cells) == "?":
        return None
    if walls is not None and not _is_plain(walls, 2 if columns["walls"].shared_name else 3):
        return None
    for at, (move, data) in enumerate(zip(STEPS, moves, strict=True)):
        if type(data) is int:
            continue
        if _is_one_row(data) and not is_dask(data) and len(data):
            check_broadcast((len(data),), moves_shape(move, cells.shape[1:]), move)
            moves[at] = data = _compact([data], move)
        if not _is_plain(data, 2 if columns[move].shared_name else 3):
            return None
        if 0 in moves_shape(move, cells.shape):
            moves[at] = 0
        elif number_code(data) == "?":
            return None
    return cells, walls, *moves


def _is_plain(data: Any, axes: int) -> bool:
    return type(data) is not Masked and bool(number_code(data)) and data.ndim == axes


def _is_covered(missing: Any, walls: Any) -> bool:
    if not number_code(walls):
        return False
    step = max(1, _CELLS_PER_BLOCK // prod(missing.shape[1:]))
    for start in range(0, len(missing), step):
        block = slice(start, start + step)
        if (missing[block] & ((walls[block] if walls.ndim == 3 else walls) == 0)).any():
            return False
    return True


def _layer(stack: Any, index: int) -> Any:
    return Layer(stack, index) if type(stack) is memoryview else stack[index]


def _described(column: Contents) -> Any:
    return column.data if column.data is None or type(column.data) is int else column


def _stream(column: Contents, name: str) -> Iterator[Any]:
    """Each grid's item. It is bare, and so fastest, unless it has something to tell."""
    data, is_bare = column.data, column.unit is None and not column.dims
    if column.shared_name:
        is_plain = data is None or type(data) is int or _cannot_be_bad(data, name)
        return repeat(data if is_bare and is_plain else _described(column))
    if is_stack(data) and not is_numpy(data):
        items: Iterator[Any] = map(_layer, repeat(data), range(len(data)))
    else:
        items = iterate(data, name, "a 3-D array or an iterable of grids")
    return items if is_bare or not is_stack(data) else map(column.holding, items)
