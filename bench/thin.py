"""Long thin grids, such as a year of hours by a few modes, beside Numba."""

from collections.abc import Iterator
from functools import partial
from itertools import product

import dungeon
from measure import HEADER, Row, cells, faster, race, within
from search import Job, seconds_of

SHORT_SIDES = 1, 2, 4, 7
LONG_SIDES = 8760, 100_000
# The targets, as multiples of Numba's speed.
PLAIN_ON_ROWS = 1.7
PLAIN_ON_COLUMNS = 2.5
OTHER_JOBS = 1.1

WORK = {
    "`min_health`": ("min_health", ()),
    "with a cap": ("min_health", ("cap",)),
    "with walls": ("min_health", ("walls",)),
    "`final_health`": ("final_health", ()),
    "`health_table`": ("health_table", ()),
    "`reach_table`": ("reach_table", ()),
}


def worst_case(work: str, is_wide: bool) -> Row:
    """The type and the shape on which Numba comes nearest."""
    call, rules = WORK[work]
    # A single column is a single row, and lies in memory as one.
    short_sides = SHORT_SIDES if is_wide else SHORT_SIDES[1:]
    timings = [
        seconds_of(Job(call, dtype, "C", is_wide, short, short * long, rules), 1)
        for dtype, short, long in product(("int32", "int64"), short_sides, LONG_SIDES)
    ]
    ours, numba = min(timings, key=lambda seconds: seconds[1] / seconds[0])
    target = OTHER_JOBS
    if work == "`min_health`":
        target = PLAIN_ON_ROWS if is_wide else PLAIN_ON_COLUMNS
    lines = "rows" if is_wide else "columns"
    return faster(f"{work}, at worst on long {lines}", ours, "Numba", numba, target)


def defeated() -> Row:
    """Needs beyond 64 bits defeat both widths of lane, and scalar code starts again."""
    grid = cells((8760, 3), "int64") << 52

    def on(backend: str) -> int | None:
        before = dungeon.backend()
        dungeon._backend.use(backend)
        answers = [dungeon.min_health(grid) for _ in range(50)]
        dungeon._backend.use(before)
        return answers[0]

    ours, scalar = race(partial(on, dungeon.backend()), partial(on, "scalar"), agreeing=2)
    return within(
        "3 long columns that defeat the lanes", ours / 50, "`scalar`", scalar / 50
    )


def long_route() -> Row:
    """A route's cost for each cell should not grow with the length."""
    find = partial(dungeon.best_route, entrances="left", exits="right")
    long, short = cells((12, 6_000_000), "int8"), cells((12, 2_000_000), "int8")
    ours, theirs = race(partial(find, long), partial(find, short))
    return within("a route along 12x6,000,000", ours, "three of a third", 3 * theirs)


def thin() -> Iterator[Row]:
    yield HEADER
    for work, is_wide in product(WORK, (True, False)):
        yield worst_case(work, is_wide)
    yield defeated()
    yield long_route()
