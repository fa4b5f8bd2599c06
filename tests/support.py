"""Grids to test on, and the checks that several files share."""

import os
import subprocess
import sys
from pathlib import Path
from textwrap import dedent

from hypothesis import strategies as st

import dungeon
from oracles import forward_final_health, moves_through, path_of, replay, simple_table

ROOT = Path(__file__).resolve().parents[1]
CLASSIC = [[-2, -3, 3], [-5, -10, 1], [10, 30, -5]]
NINE = [[-1, -7, 4], [-3, 2, -6]]  # Its answer is 9.

# Around the ends of every type of cell and every width of lane.
LIMITS = sorted(
    sign * 2**bits + nudge
    for bits in (7, 8, 15, 16, 29, 30, 31, 32, 53, 61, 62, 63, 64, 100)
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


def check_route(route, grid, table, **rules):
    if table[0][0] is None:
        assert route is None
        return
    assert (route.start_health, route.moves) == (table[0][0], moves_through(table))
    assert route.path == path_of(route.moves)
    assert route.health == replay(grid, route.path, route.start_health, **rules)
    assert replay(grid, route.path, route.start_health - 1, **rules) is None
    assert route.tightest == route.health.index(min(route.health))


def check_every_call(grid, given=None, given_walls=None, threads=1, **rules):
    """Check the calls on `given`, which holds the same cells as the list `grid`."""
    given = grid if given is None else given
    options = {**rules, "threads": threads}
    if given_walls is not None:
        options["walls"] = given_walls
    table = simple_table(grid, **rules)
    least = table[0][0]

    answer = dungeon.min_health(given, **options)
    assert answer == least
    assert type(answer) is type(least)
    check_route(dungeon.best_route(given, **options), grid, table, **rules)

    cap = rules.get("cap")
    base = rules.get("floor", 1) if least is None else least
    for start in base - 1, base, 2 * abs(base) + 50:
        start = start if cap is None else min(start, cap)
        expected = forward_final_health(grid, start, **rules)
        assert (expected is None) == (least is None or start < least)
        assert dungeon.final_health(given, start, **options) == expected

    if hasattr(given, "__dask_graph__") or hasattr(given_walls, "__dask_graph__"):
        return
    needs = [need for row in table for need in row if need is not None]
    fits = all(-(2**63) <= need < dungeon.NO_ROUTE for need in needs)
    try:
        result = dungeon.health_table(given, **options)
    except OverflowError:
        assert hasattr(given, "__array__")
        assert not fits
    else:
        assert (listed(result) if hasattr(given, "__array__") else result) == table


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
