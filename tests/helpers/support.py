"""Grids to test on, and the checks that several files share."""

import os
import subprocess
import sys
import threading
from array import array
from collections import Counter
from functools import partial
from itertools import chain
from pathlib import Path
from textwrap import dedent

import pytest
from hypothesis import strategies as st

import dungeon
from oracles import Level, remembered

ROOT = Path(__file__).resolve().parents[2]
IS_SANITIZED = "asan" in os.environ.get("LD_PRELOAD", "")
CLASSIC = [[-2, -3, 3], [-5, -10, 1], [10, 30, -5]]
NINE = [[-1, -7, 4], [-3, 2, -6]]  # Its answer is 9.

# Around the ends of every type of cell and every width of lane.
LIMITS = sorted(
    sign * 2**bits + nudge
    for bits in (7, 8, 15, 16, 29, 30, 31, 32, 53, 61, 62, 63, 64, 100, 120, 127)
    for sign in (-1, 1)
    for nudge in (-2, -1, 0, 1)
)


def random_grid(rng, height, width, low=-1000, high=100):
    return [[rng.randint(low, high) for _ in range(width)] for _ in range(height)]


def random_walls(rng, height, width, share=0.1):
    """Walls that spare the corners, so that there is often a route."""
    walls = [[rng.random() < share for _ in range(width)] for _ in range(height)]
    walls[0][0] = walls[-1][-1] = False
    return walls


def random_moves(rng, height, width, low=-9, high=4):
    """The options `right` and `down`. One with no move in it is an integer."""
    return {
        "right": random_grid(rng, height, width - 1, low, high) if width > 1 else low,
        "down": random_grid(rng, height - 1, width, low, high) if height > 1 else low,
    }


def random_doors(rng, height, width, count):
    return [(rng.randrange(-height, height), rng.randrange(width)) for _ in range(count)]


def rectangles(cells, height, width):
    row = st.lists(cells, min_size=width, max_size=width)
    return st.lists(row, min_size=height, max_size=height)


@st.composite
def grids(draw, cells, longest=5):
    side = st.integers(1, longest)
    return draw(rectangles(cells, draw(side), draw(side)))


def listed(result):
    """An array result as a list result would be."""
    if hasattr(result, "tolist"):
        return listed(result.tolist())
    if isinstance(result, list):
        return [listed(item) for item in result]
    return None if result == dungeon.NO_ROUTE else result


def fields(result):
    """A `Route` or a `Play` as the oracles give it."""
    if isinstance(result, dungeon.Play):
        return result.survived, result.path, result.health, result.need
    if result is None:
        return None
    assert type(result) is dungeon.Route
    return result.start_health, result.moves, result.path, result.health, result.tightest


def check_route(route, grid, table, **rules):
    assert fields(route) == Level(grid, **rules).safest_route(table)


def check_container(call, rows, as_array, blank):
    """`call()` gives `rows`, as lists or as an array in which None is `blank`."""
    if not as_array:
        result = call()
        assert type(result) is list
        assert result == rows
        return
    shape, values = (len(rows),), rows
    while values and isinstance(values[0], list):
        shape, values = (*shape, len(values[0])), list(chain.from_iterable(values))
    held = set(values) - {None}
    if blank in held or (held and not -(2**63) <= min(held) <= max(held) < 2**63):
        with pytest.raises(OverflowError):
            call()
        return
    result = call()
    assert result.dtype == "i8"
    assert result.shape == shape
    assert result.ravel().tolist() == [blank if each is None else each for each in values]


@remembered
def expectations(grid, oracle, **rules):
    level = oracle(grid, **rules)
    needs = level.health_table()
    least = level.min_health(needs)
    base = level.floor if least is None else least
    forwards = []
    for start in base - 1, base, 2 * abs(base) + 50:
        start = start if level.cap is None else min(start, level.cap)
        reach = level.reach_table(start)
        left = level.final_health(reach)
        assert (left is None) == (least is None or start < least)
        forwards.append((start, reach, left, level.richest_route(reach, start)))
    return needs, least, level.safest_route(needs), forwards


def without(options, *names):
    return {name: value for name, value in options.items() if name not in names}


def check_every_call(
    grid, given=None, given_walls=None, threads=1, *, forms=None, oracle=Level, **rules
):
    """Check the calls on `given`, which holds the same cells as the list `grid`.

    `rules` are the options as plain lists. `forms` holds any that are passed otherwise.
    """
    given = grid if given is None else given
    options = {**rules, **(forms or {}), "threads": threads}
    if given_walls is not None:
        options["walls"] = given_walls
    needs, least, safest, forwards = expectations(grid, oracle, **rules)

    answer = dungeon.min_health(given, **options)
    assert (type(answer), answer) == (type(least), least)
    assert fields(dungeon.best_route(given, **options)) == safest
    for start, _, left, richest in forwards:
        assert dungeon.final_health(given, start, **options) == left
        assert fields(dungeon.best_route(given, start=start, **options)) == richest

    if any(hasattr(each, "__dask_graph__") for each in (given, *options.values())):
        return
    as_array = hasattr(given, "__array__")
    table = partial(dungeon.health_table, given, **without(options, "entrances"))
    check_container(table, needs, as_array, dungeon.NO_ROUTE)
    for start, reach, _, _ in forwards[1:]:
        table = partial(
            dungeon.reach_table, given, start, **without(options, "exits", "finish")
        )
        check_container(table, reach, as_array, dungeon.UNREACHED)
    planes = without(options, "entrances", "exits", "finish", "threads")
    for start, moves, path, health, _ in filter(None, [safest, forwards[-1][-1]]):
        played = dungeon.play(given, moves, start, entrance=path[0], **planes)
        assert fields(played)[:3] == (True, path, health)
        assert played.need <= start
        assert least <= played.need or "finish" in rules


def smallest_stack():
    """The 32 KB that the manual promises, unless no thread here can have so little."""
    for kilobytes in range(32, 257, 16):
        try:
            threading.stack_size(threading.stack_size(1024 * kilobytes))
        except ValueError:
            continue
        return 1024 * kilobytes
    pytest.skip("threads cannot have small stacks")


def child_environment(**extra):
    """An environment in which a child imports the same package, from any folder."""
    home = str(Path(dungeon.__file__).resolve().parents[1])
    return {**os.environ, "PYTHONPATH": home, "DUNGEON_BACKEND": dungeon.backend(), **extra}


def run_python(code, *flags, **environment):
    """Run `code` in a new interpreter, on the current backend."""
    return subprocess.run(
        [sys.executable, *flags, "-c", dedent(code)],
        env=child_environment(**environment),
        capture_output=True,
        text=True,
        timeout=300,
    )


def output_of(code, *flags, **environment):
    result = run_python(code, *flags, **environment)
    assert result.returncode == 0, result.stderr
    return result.stdout.strip()


def cells_swept(call):
    """How many cells each way of sweeping takes in a call on one thread."""
    from dungeon._engine.kernel import keep_tally_at

    ways = [f"{kind} {bits}" for kind in ("strips", "stacks") for bits in (16, 32, 64)]
    ways += "segments", "scalar", "single row"
    counts = array("q", [0] * len(ways))
    keep_tally_at(counts.buffer_info()[0])
    try:
        call()
    finally:
        keep_tally_at(0)
    return {way: cells for way, cells in zip(ways, counts, strict=True) if cells}


def entered(call, *arguments, **options):
    """The result of a call, and how often it enters a function of each module."""
    counts = Counter()

    def note(frame, event, _):
        if event == "call":
            counts[frame.f_globals.get("__name__")] += 1

    sys.setprofile(note)
    try:
        return call(*arguments, **options), counts
    except dungeon.GridError as error:
        return error, counts
    finally:
        sys.setprofile(None)


def natively(call, *arguments, most=1000, **options):
    result, counts = entered(call, *arguments, **options)
    assert "dungeon._fallback" not in counts
    assert counts.total() <= most, counts
    return result
