"""Open the arguments of a call on many grids."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import count, repeat
from typing import TypeAlias

from .agreement import Argument, check_agreement
from .buffers import NumPyArray, is_numpy, number_code
from .chunks import is_dask
from .doors import Doors, check_inside, open_doors, without_repeats
from .errors import GridError
from .frames import index_of, is_reader
from .grids import check_same_shape
from .level import Level
from .limits import Limits, open_limit, open_limits
from .masks import without_covered_mask
from .moves import STEPS, check_broadcast, is_scalar, moves_shape
from .nested import Mixed, grids_in_column
from .objects import Axis, Contents, is_array
from .opening import open_level, open_objects, single_limits
from .options import (
    LIMITS,
    NO_START,
    Options,
    open_decimals,
    open_scale,
    open_threads,
)
from .per_grid import (
    as_shared,
    compact,
    is_one_plane,
    is_stack,
    layer,
    open_per_grid,
    stream,
    values_for_each,
)
from .rows import iterate
from .stack import Amounts, Stack
from .starts import Values, without_missing_routes
from .values import MANY_LIMITS

# A grid and then its `Options`, as one flat tuple, which is quick to make and to read.
Item: TypeAlias = tuple[object, ...]

_END = object()


@dataclass(eq=False)
class Batch:
    """Many grids and their options."""

    planes: dict[str, Contents]  # "grids", and any of "walls", "right" and "down".
    options: Options  # The other options that all grids share, in plain forms.
    own_limits: dict[str, Values]  # The limits that have a value for each grid.
    shared_limits: dict[str, int]  # The other limits that were given, in whole units.
    scale: int
    threads: int
    entrances: Doors
    exits: Doors
    shape: tuple[int, ...]  # That of a stack of grids, or else (0,).
    is_forwards: bool
    as_array: bool  # Whether the answers are an array.
    has_one_table: bool  # Whether the tables are one array, and the routes `Routes`.
    is_chunked: bool  # Whether any plane came as a Dask array.
    is_held: bool  # Whether all grids exist at once. An iterator may refill one buffer.
    first_index: int  # What messages call the first grid.
    is_for_plays: bool  # If so, one grid may serve all, and no plane is read in full.

    def level(self, index: int, item: Item) -> Level:
        """Open one grid as a single call would, but with its number in any message."""
        if self.own_limits:
            self.limits(index, item)
        # An item has the bare data of shared planes. Messages need their names and units.
        shared = {name: each for name, each in self.planes.items() if each.shared_name}
        grid = shared.pop("grids", item[0])
        options = Options._make(item[1:])._replace(**shared)
        level = open_level(grid, options, self.first_index + index, not self.is_for_plays)
        level.as_array |= self.has_one_table
        return level

    def limits(self, index: int, item: Item) -> Limits:
        def name_of(limit: str) -> str:
            is_own = limit in self.own_limits
            return f"{limit}[{self.first_index + index}]" if is_own else limit

        return open_limits(Options._make(item[1:]), name_of)

    def lengths(self) -> dict[str, int | None]:
        """Those of the arguments that have one for each grid; None for an iterator."""
        planes = {n: each.data for n, each in self.planes.items() if not each.shared_name}
        return {name: _length(data) for name, data in (planes | self.own_limits).items()}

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
        if self.is_held or len(own) + len(self.own_limits) <= 1:
            return zip(*streams.values())  # noqa: B905  # The shared ones never end.
        return self._matched(streams, [*own, *self.own_limits])

    def _matched(
        self, streams: dict[str, Iterator[object]], own: list[str]
    ) -> Iterator[Item]:
        """`zip`, but the streams in `own` must all end with the first of them."""
        for index in count():
            item = {name: next(each, _END) for name, each in streams.items()}
            has_ended = item[own[0]] is _END
            for name in own:
                if (item[name] is _END) == has_ended:
                    continue
                if name in self.own_limits:
                    grids = index if has_ended else f"{index + 1} or more"
                    raise _length_error(name, len(self.own_limits[name]), grids)
                raise GridError(
                    f"{own[0] if has_ended else name}[{index}] is missing; {name} "
                    f"must hold one {'mask' if name == 'walls' else 'plane'} per grid",
                    index=None if has_ended else index,
                )
            if has_ended:
                return
            yield tuple(item.values())

    def as_stack(self) -> Stack | None:
        """All grids at once, if each plane is one array or one number."""
        planes = {name: each.data for name, each in self.planes.items()}
        cells = planes["grids"]
        if not is_stack(cells) or 0 in cells.shape:
            return None
        for name, each in self.planes.items():
            if not (_has_its_axes(each) or (each.shared_name and is_scalar(each.data))):
                return None
            if name in STEPS and 0 in moves_shape(name, cells.shape):
                del planes[name]  # The grids have no such moves.
        planes["grids"] = without_covered_mask(cells, planes.get("walls"))
        return self._stack(planes)

    def are_planes_arrays(self) -> bool:
        """Whether each plane is one 3-D array of numbers, unless all grids share it."""
        return all(
            each.shared_name or (is_stack(each.data) and number_code(each.data))
            for each in self.planes.values()
        )

    def as_stack_of_plays(self, first: Level) -> Stack:
        """All plays at once. Shared planes are as the first level has opened them."""
        planes = {}
        for key, plane in first.planes.items():
            held = self.planes["grids" if key == "cells" else key]
            planes[key] = plane.holder() if held.shared_name else held.data
        planes["cells"] = without_covered_mask(planes["cells"], planes.get("walls"))
        return self._stack(planes)

    def stacks(self) -> Iterator[tuple["NumPyArray | range", Stack]]:
        """A stack for each shape, with the numbers of its grids; or nothing at all."""
        if whole := self.as_stack():
            yield range(self.shape[0]), whole
        planes = {name: each.data for name, each in self.planes.items()}
        grids, walls = planes["grids"], planes.get("walls")
        own = {name for name, each in self.planes.items() if not each.shared_name}
        if type(grids) is not Mixed or not own <= {"grids", "walls"}:
            return
        if "walls" in own and not (type(walls) is Mixed and walls.has_shapes_of(grids)):
            return
        # A column may have hundreds of shapes, so all that they share is worked out once.
        shared = self._stack(planes)
        columns = {
            name: each for name, each in shared.planes.items() if type(each) is Mixed
        }
        for members, shape in grids.by_shape():
            planes, limits = shared.planes.copy(), shared.limits.copy()
            for name, column in columns.items():
                planes[name] = column.as_stack(*shape)
            for name, values in self.own_limits.items():
                some = values[members] if is_numpy(values) else [values[k] for k in members]
                limits[name] = Amounts(some, self.scale)
            layers = grids.starts[members]
            yield members, shared._replace(planes=planes, limits=limits, layers=layers)

    def _stack(self, planes: Mapping[str, object]) -> Stack:
        limits = {name: Amounts(self.shared_limits.get(name)) for name in LIMITS}
        limits |= {
            name: Amounts(each, self.scale) for name, each in self.own_limits.items()
        }
        return Stack(
            {"cells" if name == "grids" else name: each for name, each in planes.items()},
            self.scale,
            limits,
            self.is_forwards,
            self.entrances,
            self.exits,
            self.threads,
        )

    def odd_grids(self) -> list[int]:
        """The numbers of the grids that `stacks` leaves out."""
        grids = self.planes["grids"].data
        return grids.odd.tolist() if type(grids) is Mixed else []

    def items_at(self, indices: list[int]) -> Iterator[tuple[int, Item]]:
        """Some of the numbers that `stacks` or `odd_grids` gave, with their arguments."""
        if type(self.planes["grids"].data) is not Mixed:
            yield from ((index, self.item(index)) for index in indices)
            return
        streams = {
            name: repeat(each.data) if each.shared_name else each.data.originals(indices)
            for name, each in self.planes.items()
        }
        for index in indices:
            given = {name: next(each) for name, each in streams.items()}
            given |= {name: values[index] for name, values in self.own_limits.items()}
            yield index, (given.pop("grids"), *self.options._replace(**given))


def open_batch(
    grids: object,
    options: Options,
    first_index: int = 0,
    requires_start: bool = True,
    is_for_plays: bool = False,
    beside: Iterable[Argument] = (),
) -> Batch:
    """Check all that the grids share. What is each grid's own is checked in its turn.

    `beside` holds any other arguments whose labels must agree with these.
    """
    labelled_limits = {
        name: held
        for name in LIMITS
        if (held := values_for_each(getattr(options, name), name))
    }
    own_limits = {name: held.data for name, held in labelled_limits.items()}
    decimals = open_decimals(options.decimals)
    scale = open_scale(decimals)
    shared_limits = _open_shared_limits(options, own_limits, scale)
    if "start" in own_limits:
        floors = own_limits.get("floor", [options.floor])
        starts = own_limits["start"]
        own_limits["start"] = without_missing_routes(starts, floors, requires_start)
    threads = open_threads(options.threads)

    given = {"grids": grids, **options.planes()}
    given = {name: _without_wrapper(value, name) for name, value in given.items()}
    is_column = given["grids"] is not grids
    planes, is_chunked = open_objects(given, {name: name for name in given})
    arguments = []
    for name, held in planes.items():
        if name == "grids" and is_for_plays and is_one_plane(held.data, may_be_empty=False):
            held = as_shared(held, held.data, name)
        else:
            held = open_per_grid(given[name], held, name, first_index, scale)
        if held.shared_name and not is_for_plays:
            held = held.holding(compact(held.data, name, 0 if name == "walls" else scale))
        planes[name] = held
        arguments.append(Argument(name, held, 2 if held.shared_name else 3))
    for name, limit in labelled_limits.items():
        arguments.append(Argument(name, limit, 3, is_limit=True))
    check_agreement([*arguments, *beside, *single_limits(options)])

    cells = planes["grids"].data
    for name, values in own_limits.items():
        if not planes["grids"].shared_name and _length(cells) not in (None, len(values)):
            raise _length_error(name, len(values), _length(cells))
    lengths = {_length(each.data) for each in planes.values() if not each.shared_name}

    entrances = without_repeats(open_doors(options.entrances, "entrances"))
    exits = without_repeats(open_doors(options.exits, "exits"))
    if is_stack(cells):
        _check_shapes(cells.shape, planes)
        if 0 not in cells.shape:
            check_inside(entrances, "entrances", cells.shape[1:], "grids[0]")
            check_inside(exits, "exits", cells.shape[1:], "grids[0]")

    # These options are passed to single calls, which scale their own limits. So with
    # decimals they keep the limits as the caller gave them, and not in whole units.
    limits = {x: getattr(options, x) for x in shared_limits} if scale else shared_limits
    shared = Options(
        threads=threads, entrances=entrances, exits=exits, decimals=decimals, **limits
    )
    as_array = hasattr(grids, "__array__") or is_dask(grids)
    return Batch(
        planes=planes,
        options=shared,
        own_limits=own_limits,
        shared_limits=shared_limits,
        scale=scale,
        threads=threads,
        entrances=entrances,
        exits=exits,
        shape=cells.shape if is_stack(cells) else (0,),
        is_forwards=options.start is not NO_START,
        as_array=as_array,
        has_one_table=as_array and is_stack(cells) and not is_column,
        is_chunked=is_chunked,
        is_held=len(lengths) == 1 and None not in lengths,
        first_index=first_index,
        is_for_plays=is_for_plays,
    )


def _without_wrapper(value: object, name: str) -> object:
    """The grids in a column or in a reader of Arrow batches. Anything else stays."""
    if is_reader(value):  # A single call would join its batches. Here each is a grid.
        return (each for each in iterate(value, name, "an iterable of grids"))
    if (grids := grids_in_column(value)) is not None:
        return Contents(grids, axes=(Axis(None, index_of(value)),))
    return value


def _open_shared_limits(
    options: Options, own: Collection[str], scale: int
) -> dict[str, int]:
    """The limits that are one number for all grids, in whole units."""
    if not own:  # Otherwise the limits are compared with each other grid by grid.
        open_limits(options)
    absent = {"floor": NO_START, "cap": None, "start": NO_START, "finish": None}
    return {
        name: open_limit(options, name, scale)
        for name in LIMITS
        if name not in own and getattr(options, name) is not absent[name]
    }


def _length(data: object) -> int | None:
    return len(data) if isinstance(data, list | tuple | Mixed) or is_array(data) else None


def _length_error(name: str, length: int, grids: object) -> ValueError:
    advice = f"; {MANY_LIMITS}" if grids == 1 else ""
    return ValueError(
        f"{name} has length {length}; "
        f"it must be one integer, or one for each of the {grids} grids{advice}"
    )


def _check_shapes(shape: tuple[int, ...], planes: dict[str, Contents]) -> None:
    for name, each in planes.items():
        if name != "grids" and _has_its_axes(each):
            own = each.data.shape
            full = shape[-each.data.ndim :]
            if name == "walls":
                check_same_shape(own, full, name)
            else:
                check_broadcast(own, moves_shape(name, full), name)


def _has_its_axes(plane: Contents) -> bool:
    """Whether it is an array: one grid if all share it, and otherwise a stack."""
    return is_array(plane.data) and plane.data.ndim == (2 if plane.shared_name else 3)
