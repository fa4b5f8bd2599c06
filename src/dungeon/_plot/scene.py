"""What a picture shows: a sample of the cells, the route, the doors and the labels."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from .. import _backend
from .._decimals import from_units
from .._input import Cell, Level, Options, Unreadable, explain, open_level, quote
from .._input.doors import DoorIndex
from .._input.objects import Axis, open_object
from .._results import Play, Route
from .._survival import TOO_LARGE, off_every_route
from .words import Amount, brief

_MOST_SAMPLES = 600  # Along a side, which is about as many as there are pixels.
_CELLS_PER_READ = 8  # To read one cell by itself takes as long as to read so many in a row.


class Course(NamedTuple):
    """A `Route` or a `Play`, as it is drawn."""

    start: Amount | None  # A `Play` does not know its start.
    path: Sequence[Cell]
    health: Sequence[Amount]
    tightest: int
    is_fatal: bool = False


@dataclass(frozen=True)
class Scene:
    level: Level
    title: str
    course: Course | None
    axes: tuple[Axis, ...]  # Those of a frame or an xarray.
    rows: list[int]  # The rows and the columns that are sampled.
    columns: list[int]
    cells: list[list[int | None]]  # Their cells in whole units, with None for a wall.
    dimmed: set[Cell]
    entrances: list[Cell]  # Each list is empty if the call left it at its default.
    exits: list[Cell]

    def amount(self, units: int) -> Amount:
        return _amount(units, self.level)


def open_scene(grid: object, route: object, options: Options) -> Scene:
    if route is not None and not isinstance(route, Route | Play):
        raise TypeError(
            f"route must be a Route, a Play or None, not {type(route).__name__}"
        )
    held = open_object(grid, "grid")
    level = open_level(held, options)
    if level.is_chunked:
        raise TypeError("plot does not take a Dask array; call .compute() first")
    if isinstance(route, Play):
        outcome, course = _of_play(level, route)
    else:
        outcome, course = _of_route(level, route)
    for i, j in course.path if course else ():
        if not (0 <= i < level.height and 0 <= j < level.width):
            shape = level.height, level.width
            raise ValueError(f"route has {quote((i, j))}, outside a grid of shape {shape}")

    rows, columns = _sampled(level.height), _sampled(level.width)
    try:
        cells = [_cells_in(level, i, columns) for i in rows]
    except Unreadable:
        raise explain(level) from None
    dimmed = off_every_route(level, rows, columns) if level.is_forwards else set()
    if dimmed is None:
        warnings.warn(TOO_LARGE, RuntimeWarning, stacklevel=4)
        dimmed = set()
    for i, row in zip(rows, cells, strict=True):  # A wall has a colour of its own.
        dimmed -= {(i, j) for j, cell in zip(columns, row, strict=True) if cell is None}
    return Scene(
        level=level,
        title=f"{level.height} \N{MULTIPLICATION SIGN} {level.width} grid: {outcome}",
        course=course,
        axes=held.axes,
        rows=rows,
        columns=columns,
        cells=cells,
        dimmed=dimmed,
        entrances=_marked(level, options, "entrances"),
        exits=_marked(level, options, "exits"),
    )


def _amount(units: int, level: Level) -> Amount:
    """Beyond a float's exact range, the decimals no longer show."""
    if not level.scale:
        return units
    return units / level.scale if abs(units) < 2**200 else units // level.scale


def _of_route(level: Level, given: Route | None) -> tuple[str, Course | None]:
    """What the title says of a route that is given or else found, and its course."""
    route = given
    if route is None:
        found = _backend.solver.route(level)
        converted = from_units(found, level.scale, False, "grid") if level.scale else found
        if not isinstance(converted, Route):
            return "no route", None
        route = converted
    course = Course(route.start_health, route.path, route.health, route.tightest)
    start = brief(route.start_health, level.decimals)
    left = brief(route.health[-1], level.decimals)
    if given is None and level.is_forwards:
        return f"from {start}, the most health left is {left}", course
    if given is None or _needs_the_least(level, given):
        return f"the least starting health is {start}", course
    return f"from {start}, this route leaves {left}", course


def _needs_the_least(level: Level, route: Route) -> bool:
    least = _backend.solver.health(replace(level, limits=level.limits._replace(start=None)))
    return least is not None and _amount(least, level) == route.start_health


def _of_play(level: Level, play: Play) -> tuple[str, Course | None]:
    if not play.path:
        return "the start is below the floor", None
    units = level.limits.start
    start = None if units is None else _amount(units, level)
    lowest = play.health.index(min(play.health))
    course = Course(start, play.path, play.health, lowest, is_fatal=not play.survived)
    verdict = "are fatal"
    if play.survived:
        verdict = f"leave {brief(play.health[-1], level.decimals)}"
    if start is None:
        return f"these moves {verdict}", course
    return f"from {brief(start, level.decimals)}, these moves {verdict}", course


def _sampled(length: int) -> list[int]:
    count = min(length, _MOST_SAMPLES)
    return [(2 * index + 1) * length // (2 * count) for index in range(count)]


def _cells_in(level: Level, i: int, columns: list[int]) -> list[int | None]:
    if level.width > _CELLS_PER_READ * len(columns):
        return [level.cells_in(i, j, j + 1)[0] for j in columns]
    row = level.cells_in(i, 0, level.width)
    return [row[j] for j in columns]


def _marked(level: Level, options: Options, name: str) -> list[Cell]:
    given = getattr(options, name)
    if type(given) is tuple and given == Options._field_defaults[name]:
        return []
    doors = DoorIndex(getattr(level, name), level.height, level.width)
    return doors.within(range(level.height), range(level.width))
