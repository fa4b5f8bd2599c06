"""Open the arguments of a call on many grids."""

from collections.abc import Collection, Iterator
from itertools import count, repeat
from typing import TypeAlias

from .agreement import Argument, check_agreement
from .buffers import Masked, NumPyArray, is_numpy, number_code
from .chunks import is_dask
from .doors import check_inside, open_doors, without_repeats
from .errors import GridError
from .frames import index_of, is_reader
from .grids import check_same_shape
from .level import Level
from .masks import is_covered
from .moves import STEPS, check_broadcast, is_scalar, moves_shape
from .nested import Mixed, grids_in_column
from .objects import Axis, Contents, is_array
from .opening import open_level, open_objects, single_limits
from .options import (
    LIMITS,
    NO_START,
    Options,
    open_decimals,
    open_limits,
    open_scale,
    open_threads,
)
from .per_grid import is_stack, layer, open_per_grid, stream, values_for_each
from .rows import iterate
from .starts import Values, without_missing_routes
from .values import MANY_LIMITS, as_integer

# A grid and then its `Options`, as one flat tuple, which is quick to make and to read.
Item: TypeAlias = tuple[object, ...]

_END = object()


class Batch:
    """Many grids and their options."""

    planes: dict[str, Contents]  # "grids", and any of "walls", "right" and "down".
    options: Options  # The others, opened.
    own_limits: dict[str, Values]  # Those with a value for each grid.
    shape: tuple[int, ...]  # That of a stack of grids, or else (0,).
    is_forwards: bool
    as_array: bool  # Whether the answers are an array.
    has_one_table: bool  # Whether the tables are, and the routes.
    is_chunked: bool  # Whether any plane came as a Dask array.
    is_held: bool  # Whether all grids exist at once. An iterator may refill one buffer.
    first_index: int  # What messages call the first grid.

    def level(self, index: int, item: Item) -> Level:
        # With their names and units, for the messages.
        shared = {name: each for name, each in self.planes.items() if each.shared_name}
        options = Options._make(item[1:])._replace(**shared)
        index += self.first_index
        if self.own_limits:
            open_limits(
                options, lambda name: name + f"[{index}]" * (name in self.own_limits)
            )
        level = open_level(item[0], options, index)
        level.as_array |= self.has_one_table
        return level

    def item(self, index: int) -> Item:
        """The arguments for one grid of a stack."""
        given = {
            name: each.data if each.shared_name else layer(each.data, index)
            for name, each in self.planes.items()
        }
        for name, values in self.own_limits.items():
            given[name] = values[index]
        return given.pop("grids"), *self.options._replace(**given)

    def items(self) -> Iterator[Item]:
        """The arguments for each grid."""
        streams: dict[str, Iterator[object]] = {"grids": iter(())}
        streams |= zip(Options._fields, map(repeat, self.options), strict=True)
        for name, each in self.planes.items():
            streams[name] = stream(each, name)
        for name, values in self.own_limits.items():
            streams[name] = map(values.__getitem__, range(len(values)))
        own = [name for name, each in self.planes.items() if not each.shared_name]
        if self.is_held or len(own) + len(self.own_limits) == 1:
            return zip(*streams.values())  # noqa: B905  # The shared ones never end.
        return self._matched(streams, [*own, *self.own_limits])

    def _matched(
        self, streams: dict[str, Iterator[object]], own: list[str]
    ) -> Iterator[Item]:
        """`zip`, but the streams in `own` must end with the grids."""
        for index in count():
            item = {name: next(each, _END) for name, each in streams.items()}
            has_ended = item["grids"] is _END
            for name in own:
                if (item[name] is _END) == has_ended:
                    continue
                if name in self.own_limits:
                    grids = index if has_ended else f"{index + 1} or more"
                    raise _length_error(name, len(self.own_limits[name]), grids)
                raise GridError(
                    f"{'grids' if has_ended else name}[{index}] is missing; {name} "
                    f"must hold one {'mask' if name == 'walls' else 'plane'} per grid",
                    index=None if has_ended else index,
                )
            if has_ended:
                return
            yield tuple(item.values())

    def as_stack(self) -> Item | None:
        """The arguments for all grids at once. The core declines any that is not plain."""
        given = {name: each.data for name, each in self.planes.items()} | self.own_limits
        cells, walls = given.pop("grids"), given.get("walls")
        if not is_stack(cells) or 0 in cells.shape:
            return None
        for name, each in self.planes.items():
            if not (_has_its_axes(each) or (each.shared_name and is_scalar(each.data))):
                return None
            if name in STEPS and 0 in moves_shape(name, cells.shape):
                del given[name]
        if type(cells) is Masked and is_numpy(walls) and number_code(walls):
            cells = cells.data if is_covered(cells.missing, walls) else cells
        return cells, *self.options._replace(**given)

    def stacks_by_shape(self) -> Iterator[tuple[NumPyArray, Item, NumPyArray]]:
        """For each shape in a column: the numbers, arguments and layers of its grids."""
        given = {name: each.data for name, each in self.planes.items()}
        grids, walls = given["grids"], given.get("walls")
        own = {name for name, each in self.planes.items() if not each.shared_name}
        if type(grids) is not Mixed or not own <= {"grids", "walls"}:
            return
        if "walls" in own and not (type(walls) is Mixed and walls.has_shapes_of(grids)):
            return
        for members, height, width in grids.by_shape():
            for name in own:
                given[name] = self.planes[name].data.as_stack(height, width)
            for name, values in self.own_limits.items():
                given[name] = (
                    values[members] if is_numpy(values) else [values[k] for k in members]
                )
            options = map(given.get, Options._fields, self.options)
            yield members, (given["grids"], *options), grids.starts[members]

    def odd_items(self) -> Iterator[tuple[int, Item]]:
        """The number and the arguments of each grid that `stacks_by_shape` leaves out."""
        odd = self.planes["grids"].data.odd
        streams = {
            name: repeat(each.data) if each.shared_name else each.data.originals(odd)
            for name, each in self.planes.items()
        }
        for index in odd.tolist():
            given = {name: next(each) for name, each in streams.items()}
            given |= {name: values[index] for name, values in self.own_limits.items()}
            yield index, (given.pop("grids"), *self.options._replace(**given))


def open_batch(
    grids: object, options: Options, first_index: int = 0, requires_start: bool = True
) -> Batch:
    batch = Batch()
    batch.first_index, batch.is_forwards = first_index, options.start is not NO_START
    own = {n: held for n in LIMITS if (held := values_for_each(getattr(options, n), n))}
    batch.own_limits = {name: held.data for name, held in own.items()}
    scale = open_scale(options.decimals)
    limits = _shared_limits(options, batch.own_limits, scale)
    if "start" in own:
        floors = own["floor"].data if "floor" in own else [options.floor]
        starts = without_missing_routes(own["start"].data, floors, requires_start)
        batch.own_limits["start"] = starts
    threads = open_threads(options.threads)

    given = {"grids": grids, **options.planes()}
    names = {name: name for name in given}
    for name, value in given.items():
        if is_reader(value):  # A single call would join its batches. Here each is a grid.
            given[name] = (each for each in iterate(value, name, "an iterable of grids"))
        elif (unpacked := grids_in_column(value)) is not None:
            given[name] = Contents(unpacked, axes=(Axis(None, index_of(value)),))
    is_column = given["grids"] is not grids
    planes, batch.is_chunked = open_objects(given, names)
    for name, each in planes.items():
        planes[name] = open_per_grid(given[name], each, name, first_index, scale)
    check_agreement(
        [
            Argument(name, each, 2 if each.shared_name else 3)
            for name, each in planes.items()
        ]
        + [Argument(name, each, 3, is_limit=True) for name, each in own.items()]
        + single_limits(options)
    )
    batch.planes, cells = planes, planes["grids"].data
    batch.as_array = hasattr(grids, "__array__") or is_dask(grids)
    batch.has_one_table = batch.as_array and is_stack(cells) and not is_column
    lengths = {
        name: _length(each.data) for name, each in planes.items() if not each.shared_name
    }
    batch.is_held = None not in lengths.values() and len(set(lengths.values())) == 1
    for name, values in batch.own_limits.items():
        if lengths["grids"] not in (None, len(values)):
            raise _length_error(name, len(values), lengths["grids"])

    entrances = without_repeats(open_doors(options.entrances, "entrances"))
    exits = without_repeats(open_doors(options.exits, "exits"))
    batch.options = Options(threads=threads, entrances=entrances, exits=exits, **limits)
    batch.shape = cells.shape if is_stack(cells) else (0,)
    if is_stack(cells):
        _check_shapes(cells.shape, planes)
        if 0 not in cells.shape:
            check_inside(entrances, "entrances", cells.shape[1:], "grids[0]")
            check_inside(exits, "exits", cells.shape[1:], "grids[0]")
    return batch


def _shared_limits(options: Options, own: Collection[str], scale: int) -> dict[str, object]:
    """Those that are one for all. Beside any others, they are compared grid by grid."""
    if not own:
        open_limits(options)
    limits = {name: getattr(options, name) for name in LIMITS if name not in own}
    for name, value in limits.items():
        if value is not Options._field_defaults[name]:
            units = as_integer(value, name, scale)
            limits[name] = value if scale else units
    return limits | {"decimals": open_decimals(options.decimals)}


def _length(data: object) -> int | None:
    return len(data) if isinstance(data, list | tuple | Mixed) or is_array(data) else None


def _length_error(name: str, length: int, grids: object) -> ValueError:
    return ValueError(
        f"{name} has length {length}; "
        f"it must be one integer, or one for each of the {grids} grids"
        + f"; {MANY_LIMITS}"
        * (grids == 1)
    )


def _check_shapes(shape: tuple[int, ...], planes: dict[str, Contents]) -> None:
    for name, each in planes.items():
        if name != "grids" and _has_its_axes(each):
            own, full = each.data.shape, shape[-each.data.ndim :]
            if name == "walls":
                check_same_shape(own, full, name)
            else:
                check_broadcast(own, moves_shape(name, full), name)


def _has_its_axes(plane: Contents) -> bool:
    """Whether it is an array: one grid if all share it, and otherwise a stack."""
    return is_array(plane.data) and plane.data.ndim == (2 if plane.shared_name else 3)
