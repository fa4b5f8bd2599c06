"""What a program written for 1.0.0 relies on. Add to this file, but change nothing in it.

test_c_entry.py does the same for a module compiled against that release.
"""

import dataclasses
import inspect
import json
import pickle
import subprocess
import sys

import pytest

import dungeon
from dungeon import GridError, Route
from support import CLASSIC, child_environment

OPTIONS = {"walls": None, "floor": 1, "cap": None, "threads": 1}
POSITIONAL = {
    "min_health": ["grid"],
    "best_route": ["grid"],
    "health_table": ["grid"],
    "final_health": ["grid", "start"],
    "min_health_batch": ["grids"],
}


def test_names():
    names = {*POSITIONAL, "Solution", "backend", "Route", "GridError", "NO_ROUTE"}
    assert names | {"__version__"} <= set(dungeon.__all__) <= set(dir(dungeon))
    assert dungeon.NO_ROUTE == 2**63 - 1
    assert dungeon.backend() in ("avx512", "avx2", "neon", "scalar", "python")


@pytest.mark.parametrize("name", POSITIONAL)
def test_signatures(name):
    parameters = inspect.signature(getattr(dungeon, name)).parameters.values()
    required = [each for each in parameters if each.default is each.empty]
    assert [(each.name, each.kind) for each in required] == [
        (each, inspect.Parameter.POSITIONAL_OR_KEYWORD) for each in POSITIONAL[name]
    ]
    keywords = {p.name: p.default for p in parameters if p.kind is p.KEYWORD_ONLY}
    assert len(required) + len(keywords) == len(parameters)
    assert {option: keywords[option] for option in OPTIONS} == OPTIONS


def test_every_argument_by_name(backend):
    assert dungeon.min_health(grid=CLASSIC, **OPTIONS) == 7
    assert dungeon.final_health(grid=CLASSIC, start=8, **OPTIONS) == 36
    assert dungeon.min_health_batch(grids=[CLASSIC], **OPTIONS) == [7]
    assert dungeon.Solution().calculateMinimumHP(dungeon=CLASSIC) == 7


def results(grid, grids):
    route = dungeon.best_route(grid)
    return [
        dungeon.min_health(grid),
        dungeon.min_health(grid, cap=6),
        dungeon.final_health(grid, 8),
        dungeon.final_health(grid, 6),
        (type(route), dataclasses.asdict(route)),
        dungeon.best_route(grid, cap=6),
        dungeon.health_table(grid, cap=10),
        dungeon.min_health_batch(grids),
        dungeon.min_health_batch(grids, cap=6),
    ]


FIELDS = {
    "start_health": 7,
    "moves": "RRDD",
    "path": ((0, 0), (0, 1), (0, 2), (1, 2), (2, 2)),
    "health": (5, 2, 5, 6, 1),
    "tightest": 4,
}
RESULTS = [7, None, 36, None, (Route, FIELDS), None]


def test_result_types_for_lists(backend):
    containers = [[[7, 5, 2], [6, None, 5], [1, 1, 6]], [7], [None]]
    # Unlike ==, repr tells 7 from 7.0.
    assert repr(results(CLASSIC, [CLASSIC])) == repr(RESULTS + containers)


@pytest.mark.parametrize("dtype", ["i1", "i8", "f8"])
def test_result_types_for_arrays(backend, np, dtype):
    found = results(np.array(CLASSIC, dtype), np.array([CLASSIC], dtype))
    assert repr(found[:6]) == repr(RESULTS)
    containers = [[[7, 5, 2], [6, 2**63 - 1, 5], [1, 1, 6]], [7], [2**63 - 1]]
    for array, expected in zip(found[6:], containers, strict=True):
        assert (type(array), array.dtype, array.tolist()) == (np.ndarray, "i8", expected)
        assert array.flags.writeable
        assert array.flags.c_contiguous


def test_a_buffer_that_is_no_array_gives_lists(backend):
    assert dungeon.health_table(memoryview(b"\xff\xfe").cast("b", (1, 2))) == [[4, 3]]


@pytest.mark.parametrize(
    ("grid", "options", "error"),
    [
        ([[0.5]], {}, GridError),
        ([[1], [1, 2]], {}, GridError),
        ([], {}, GridError),
        ([[1]], {"walls": [[2]]}, GridError),
        (7, {}, TypeError),
        ([[1]], {"floor": "1"}, TypeError),
        ([[1]], {"unknown": 1}, TypeError),
        ([[1]], {"floor": 0.5}, ValueError),
        ([[1]], {"cap": 0}, ValueError),
        ([[1]], {"threads": 0}, ValueError),
    ],
)
def test_error_classes(backend, grid, options, error):
    with pytest.raises(error) as caught:
        dungeon.min_health(grid, **options)
    assert type(caught.value) is error
    assert GridError.__bases__ == (ValueError,)


def test_a_route_is_an_ordered_dataclass():
    route = Route(*FIELDS.values())
    assert route == Route(**FIELDS) < dataclasses.replace(route, start_health=8)
    assert Route.__match_args__ == tuple(FIELDS)


PICKLED_ROUTE = (
    b"\x80\x04\x95k\x00\x00\x00\x00\x00\x00\x00\x8c\x07dungeon\x94\x8c\x05Route\x94\x93"
    b"\x94)\x81\x94}\x94(\x8c\x0cstart_health\x94K\x04\x8c\x05moves\x94\x8c\x01R\x94\x8c"
    b"\x04path\x94K\x00K\x00\x86\x94K\x00K\x01\x86\x94\x86\x94\x8c\x06health\x94K\x01K"
    b"\x06\x86\x94\x8c\x08tightest\x94K\x00ub."
)
PICKLED_ERROR = (
    b"\x80\x04\x95J\x00\x00\x00\x00\x00\x00\x00\x8c\x07dungeon\x94\x8c\tGridError\x94\x93"
    b"\x94\x8c*grid[0][0] is None; cells must be integers\x94\x85\x94R\x94."
)
MESSAGE = "grid[0][0] is None; cells must be integers"


def test_pickles_of_that_release_open():
    assert pickle.loads(PICKLED_ROUTE) == Route(4, "R", ((0, 0), (0, 1)), (1, 6), 0)
    error = pickle.loads(PICKLED_ERROR)
    assert (type(error), str(error)) == (GridError, MESSAGE)


def test_pickles_are_still_written_as_that_release_reads_them(backend):
    assert pickle.dumps(dungeon.best_route([[-3, 5]]), 4) == PICKLED_ROUTE
    with pytest.raises(GridError) as caught:
        dungeon.min_health([[None]])
    assert caught.value.__reduce__() == (GridError, (MESSAGE,))
    assert GridError.__module__ == "dungeon"


@pytest.mark.parametrize("name", POSITIONAL)
def test_the_calls_can_be_pickled(name):
    call = getattr(dungeon, name)
    assert pickle.loads(pickle.dumps(call)) is call


ROUTE_LINES = "moves: RRDD\nhealth: 7 -> 5 2 5 6 1\ntightest: health 1 at row 2, column 2\n"
WHOLE_OBJECT = (
    '{"shape": [3, 3], "min_health": 7, "final_health": 7, "route": {"start_health": 7, '
    '"moves": "RRDD", "path": [[0, 0], [0, 1], [0, 2], [1, 2], [2, 2]], '
    '"health": [5, 2, 5, 6, 1], "tightest": 4}, '
    '"table": [[7, 5, 2], [6, 11, 5], [1, 1, 6]]}\n'
)


@pytest.mark.parametrize(
    ("content", "flags", "status", "output"),
    [
        (CLASSIC, "", 0, "7\n"),
        (CLASSIC, "- --floor 0 --threads -1 --format json", 0, "6\n"),
        (CLASSIC, "--start 8 --route", 0, "36\n" + ROUTE_LINES),
        (CLASSIC, "--start 6", 1, "no route\n"),
        (CLASSIC, "--cap 10 --table", 0, "7\n7 5 2\n6 X 5\n1 1 6\n"),
        ([CLASSIC, [[-3]]], "--cap 6", 1, "no route\n4\n"),
        (CLASSIC, "--json --start 8 --cap 12 --route --table", 0, WHOLE_OBJECT),
        (
            CLASSIC,
            "--json --cap 6 --route",
            1,
            '{"shape": [3, 3], "min_health": null, "route": null}\n',
        ),
        ([[0.5]], "", 2, ""),
        (CLASSIC, "--cap 0", 2, ""),
    ],
)
def test_the_command(content, flags, status, output):
    result = subprocess.run(
        [sys.executable, "-m", "dungeon", *flags.split()],
        input=json.dumps(content),
        env=child_environment(),
        capture_output=True,
        text=True,
    )
    assert (result.returncode, result.stdout) == (status, output)
    assert len(result.stderr.splitlines()) == (status == 2)
