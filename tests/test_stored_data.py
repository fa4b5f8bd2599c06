"""Pickles and `--json` objects of earlier releases. Add samples, but change none."""

import json
import pickle
import subprocess
import sys

import pytest

from dungeon import GridError, Play, Route
from support import CLASSIC, child_environment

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
PICKLED_PLAY = (
    b"\x80\x04\x95U\x00\x00\x00\x00\x00\x00\x00\x8c\x07dungeon\x94\x8c\x04Play"
    b"\x94\x93\x94)\x81\x94}\x94(\x8c\x08survived\x94\x89\x8c\x04path"
    b"\x94K\x00K\x00\x86\x94K\x01K\x00\x86\x94\x86\x94\x8c\x06health\x94K\x05K"
    b"\x00\x86\x94\x8c\x04need\x94K\x08ub."
)


def test_pickles_open():
    assert pickle.loads(PICKLED_ROUTE) == Route(4, "R", ((0, 0), (0, 1)), (1, 6), 0)
    assert pickle.loads(PICKLED_PLAY) == Play(False, ((0, 0), (1, 0)), (5, 0), 8)
    error = pickle.loads(PICKLED_ERROR)
    assert (type(error), error.index) == (GridError, None)
    assert str(error) == "grid[0][0] is None; cells must be integers"


@pytest.mark.parametrize("kind", [Route, Play, GridError])
def test_a_new_pickle_names_no_private_module(kind):
    assert pickle.dumps(kind, 0).startswith(b"cdungeon\n")


WHOLE_OBJECT = (
    '{"shape": [3, 3], "min_health": 7, "final_health": 7, "route": {"start_health": 7, '
    '"moves": "RRDD", "path": [[0, 0], [0, 1], [0, 2], [1, 2], [2, 2]], '
    '"health": [5, 2, 5, 6, 1], "tightest": 4}, '
    '"table": [[7, 5, 2], [6, 11, 5], [1, 1, 6]]}\n'
)
PLAYED = (
    '{"shape": [3, 3], "min_health": 7, "final_health": 1, "play": {"survived": false, '
    '"path": [[0, 0], [1, 0]], "health": [5, 0], "need": 8}}\n'
)
NO_ROUTE = '{"shape": [3, 3], "min_health": null, "route": null}\n'


@pytest.mark.parametrize(
    ("flags", "stored"),
    [
        ("--start 8 --cap 12 --route --table", WHOLE_OBJECT),
        ("--start 7 --play DDRR", PLAYED),
        ("--cap 6 --route", NO_ROUTE),
    ],
)
def test_a_json_object_means_what_it_did(flags, stored):
    result = subprocess.run(
        [sys.executable, "-m", "dungeon", "--json", *flags.split()],
        input=json.dumps(CLASSIC),
        env=child_environment(),
        capture_output=True,
        text=True,
    )
    assert json.loads(result.stdout).items() >= json.loads(stored).items()
