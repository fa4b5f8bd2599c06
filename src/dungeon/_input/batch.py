"""Open the arguments of a call on many grids."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import count, repeat
from typing import TypeAlias

from .agreement import check_agreement
from .buffers import Masked, is_numpy, number_code
from .chunks import is_dask
from .doors import check_inside, open_doors
from .errors import GridError
from .grids import check_same_shape
from .level import Level
from .masks import is_covered
from .moves import STEPS, check_broadcast, moves_shape
from .objects import Contents, is_array
from .opening import open_level, open_objects
from .options import Options, open_bounds, open_threads
from .per_grid import compact, is_one_row, is_stack, layer, open_per_grid, stream

# A grid and then its `Options`, as one flat tuple, which is quick to make and to read.
Item: TypeAlias = tuple[object, ...]

_END = object()


class Batch:
    """Many grids and their options."""

    planes: dict[str, Contents]  # "grids", and any of "walls", "right" and "down".
    options: Options  # The others, opened.
    as_array: bool
    is_chunked: bool  # Whether any plane came as a Dask array.
    is_held: bool  # Whether all grids exist at once. An iterator may refill one buffer.
    first_index: int  # What messages call the first grid.

    def level(self, index: int, item: Item) -> Level:
        return open_level(item[0], Options._make(item[1:]), self.first_index + index)

    def item(self, index: int) -> Item:
        """The arguments for one grid of a stack."""
        given = {
            name: each if each.shared_name else layer(each.data, index)
            for name, each in self.planes.items()
        }
        return given.pop("grids"), *self.options._replace(**given)

    def items(self) -> Iterator[Item]:
        """The arguments for each grid."""
        streams: dict[str, Iterator[object]] = {"grids": iter(())}
        streams |= zip(Options._fields, map(repeat, self.options), strict=True)
        own = {}
        for name, each in self.planes.items():
            streams[name] = stream(each, name)
            if not each.shared_name:
                own[name] = each.data
        if len(own) == 1 or (self.is_held and len(set(map(len, own.values()))) == 1):
            return zip(*streams.values())  # noqa: B905  # The shared ones never end.
        return _matched(streams, list(own))

    def as_stack(self) -> Item | None:
        """The arguments for all grids at once, if they are all buffers and integers."""
        cells, given = self.planes["grids"].data, {}
        if not is_stack(cells) or 0 in cells.shape:
            return None
        for name, each in self.planes.items():
            data = each.data
            if each.shared_name and (data is None or type(data) is int):
                given[name] = data
                continue
            if name == "grids" and type(data) is Masked and "walls" in self.planes:
                walls = self.planes["walls"].data
                if (
                    is_numpy(walls)
                    and number_code(walls)
                    and is_covered(data.missing, walls)
                ):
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
            given[name] = data
        return given.pop("grids"), *self.options._replace(**given)


def _matched(streams: dict[str, Iterator[object]], own: list[str]) -> Iterator[Item]:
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


def open_batch(grids: object, options: Options, first_index: int = 0) -> Batch:
    batch = Batch()
    floor, cap = open_bounds(options.floor, options.cap)
    threads = open_threads(options.threads)
    batch.first_index = first_index
    batch.as_array = hasattr(grids, "__array__") or is_dask(grids)

    given = {"grids": grids, **options.planes()}
    names = {name: name for name in given}
    planes, batch.is_chunked = open_objects(given, names)
    batch.planes, batch.is_held = planes, True
    check_agreement(planes, names)
    for name, each in planes.items():
        planes[name] = each = open_per_grid(given[name], each, name, first_index)
        if not each.shared_name and not isinstance(each.data, (list, tuple)):
            batch.is_held &= is_array(each.data)

    entrances = open_doors(options.entrances, "entrances")
    exits = open_doors(options.exits, "exits")
    batch.options = Options(
        floor=floor, cap=cap, threads=threads, entrances=entrances, exits=exits
    )
    cells = planes["grids"].data
    if is_stack(cells):
        _check_shapes(cells.shape, planes)
        if 0 not in cells.shape:
            check_inside(entrances, "entrances", cells.shape[1:], "grids[0]")
            check_inside(exits, "exits", cells.shape[1:], "grids[0]")
    return batch


def _check_shapes(shape: tuple[int, ...], planes: dict[str, Contents]) -> None:
    for name, each in planes.items():
        data = each.data
        if name != "grids" and is_array(data) and data.ndim == _axes(each):
            if name == "walls":
                check_same_shape(data.shape, shape[-data.ndim :], name)
            else:
                check_broadcast(data.shape, moves_shape(name, shape[-data.ndim :]), name)


def _axes(plane: Contents) -> int:
    return 2 if plane.shared_name else 3
