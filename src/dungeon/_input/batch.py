"""Open the arguments of a call on many grids."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import count, repeat
from typing import Any

from .agreement import check_agreement
from .buffers import Masked, is_numpy, number_code
from .columns import compact, is_one_row, is_stack, layer, open_column, stream
from .doors import check_inside, open_doors
from .errors import Chunked, GridError
from .masks import is_covered
from .moves import STEPS, check_broadcast, moves_shape
from .objects import Contents, is_array, is_dask, open_object
from .options import open_rules
from .planes import check_same_shape

_END = object()
_NAMES = {name: name for name in ("grids", "walls", *STEPS)}
DEFAULTS = {"grids": _END, "walls": None, "right": 0, "down": 0}
_DEFAULT_STREAMS: dict[str, Iterator[Any]] = {
    name: repeat(value) for name, value in DEFAULTS.items()
}


class Batch:
    """Many grids, with the options that they share.

    `columns` holds the grids, and those of walls, right and down that were given. `stacks`
    holds all four as buffers and integers, if they all are: then a solver need not look at
    the grids one by one.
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
        given = {
            name: each if each.shared_name else layer(each.data, index)
            for name, each in self.columns.items()
        }
        return tuple((DEFAULTS | given).values())

    def items(self) -> Iterator[tuple[Any, ...]]:
        """The grid, walls, right and down at each index."""
        streams, own = _DEFAULT_STREAMS.copy(), {}
        for name, each in self.columns.items():
            streams[name] = stream(each, name)
            if not each.shared_name:
                own[name] = each.data
        if len(own) == 1 or (self.is_held and len(set(map(len, own.values()))) == 1):
            return zip(*streams.values())  # noqa: B905  # The shared ones never end.
        return _matched(streams, list(own))


def _matched(
    streams: dict[str, Iterator[Any]], own: list[str]
) -> Iterator[tuple[Any, ...]]:
    """`zip`, but the streams in `own` must end with the grids."""
    for index in count():
        item = {name: next(each, _END) for name, each in streams.items()}
        has_ended = item["grids"] is _END
        for name in own:
            if (item[name] is _END) != has_ended:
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
    given, columns = {"grids": grids, "walls": walls, "right": right, "down": down}, {}
    for name, value in given.items():
        if value is not DEFAULTS[name]:
            columns[name] = each = open_object(value, name)
            if not take_dask and is_dask(each.data):
                raise Chunked
    if len(columns) > 1:
        check_agreement(columns, _NAMES)
    for name, each in columns.items():
        columns[name] = each = open_column(given[name], each, name, first_index)
        if not each.shared_name and not isinstance(each.data, (list, tuple)):
            batch.is_held &= is_array(each.data)
    batch.columns = columns

    batch.entrances = open_doors(entrances, "entrances")
    batch.exits = open_doors(exits, "exits")
    cells = columns["grids"].data
    if is_stack(cells):
        _check_shapes(cells.shape, columns)
        if 0 not in cells.shape:
            check_inside(batch.entrances, "entrances", cells.shape[1:], "grids[0]")
            check_inside(batch.exits, "exits", cells.shape[1:], "grids[0]")
            batch.stacks = _plain_stacks(cells, columns)
    return batch


def _check_shapes(shape: tuple[int, ...], columns: dict[str, Contents]) -> None:
    for name, each in columns.items():
        data = each.data
        if name != "grids" and is_array(data) and data.ndim == _axes(each):
            if name == "walls":
                check_same_shape(data.shape, shape[-data.ndim :], name)
            else:
                check_broadcast(data.shape, moves_shape(name, shape[-data.ndim :]), name)


def _axes(column: Contents) -> int:
    return 2 if column.shared_name else 3


def _plain_stacks(cells: Any, columns: dict[str, Contents]) -> tuple[Any, ...] | None:
    stacks = DEFAULTS.copy()
    for name, each in columns.items():
        data = each.data
        if each.shared_name and (data is None or type(data) is int):
            stacks[name] = data
            continue
        if name == "grids" and type(data) is Masked and "walls" in columns:
            walls = columns["walls"].data
            if is_numpy(walls) and number_code(walls) and is_covered(data.missing, walls):
                data = data.data
        if name in STEPS and is_one_row(data) and not is_dask(data) and len(data):
            check_broadcast((len(data),), moves_shape(name, cells.shape[1:]), name)
            data = compact([data], name)
        code = None if type(data) is Masked else number_code(data)
        if code is None or data.ndim != _axes(each):
            return None
        if name in STEPS and 0 in moves_shape(name, cells.shape):
            continue
        if code == "?" and name != "walls":
            return None
        stacks[name] = data
    return tuple(stacks.values())
