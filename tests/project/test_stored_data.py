"""Pickles and `--json` objects of earlier releases. Add samples, but change none."""

import json
import pickle
import subprocess
import sys

import pytest

from dungeon import NO_ROUTE as NO_NEED
from dungeon import GridError, Play, Plays, Route, Routes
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
PICKLED_ROUTES = (
    b"\x80\x04\x95^\x01\x00\x00\x00\x00\x00\x00\x8c\x07dungeon\x94\x8c\x06Routes\x94\x93"
    b"\x94)\x81\x94}\x94(\x8c\x0cstart_health\x94\x8c\x16numpy._core.multiarray\x94\x8c"
    b"\x0c_reconstruct\x94\x93\x94\x8c\x05numpy\x94\x8c\x07ndarray\x94\x93\x94K\x00\x85"
    b"\x94C\x01b\x94\x87\x94R\x94(K\x01K\x02\x85\x94h\t\x8c\x05dtype\x94\x93\x94\x8c\x02i8"
    b"\x94\x89\x88\x87\x94R\x94(K\x03\x8c\x01<\x94NNNJ\xff\xff\xff\xffJ\xff\xff\xff\xffK"
    b"\x00t\x94b\x89C\x10\x04\x00\x00\x00\x00\x00\x00\x00\xff\xff\xff\xff\xff\xff\xff\x7f"
    b"\x94t\x94b\x8c\x08entrance\x94h\x08h\x0bK\x00\x85\x94h\r\x87\x94R\x94(K\x01K\x02K"
    b"\x02\x86\x94h\x15\x89C \x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00"
    b"\x00\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\x94t\x94b\x8c"
    b"\x05moves\x94h\x08h\x0bK\x00\x85\x94h\r\x87\x94R\x94(K\x01K\x02K\x01\x86\x94h\x12"
    b"\x8c\x02i1\x94\x89\x88\x87\x94R\x94(K\x03\x8c\x01|\x94NNNJ\xff\xff\xff\xffJ\xff\xff"
    b"\xff\xffK\x00t\x94b\x89C\x02\x00\xff\x94t\x94bub."
)
PICKLED_BATCH_ERROR = (
    b"\x80\x04\x95\\\x00\x00\x00\x00\x00\x00\x00\x8c\x07dungeon\x94\x8c\tGridError\x94\x93"
    b"\x94\x8c.grids[1][0][0] is None; cells must be integers\x94\x85\x94R\x94}\x94\x8c"
    b"\x05index\x94K\x01sb."
)
PICKLED_PLAYS = (
    b"\x80\x04\x95\x84\x00\x00\x00\x00\x00\x00\x00\x8c\x07dungeon\x94\x8c\x05Plays\x94"
    b"\x93\x94)\x81\x94}\x94(\x8c\x08survived\x94]\x94(\x88\x89e\x8c\x08finished\x94]"
    b"\x94(\x88\x89e\x8c\x06length\x94]\x94(K\x05K\x00e\x8c\x06health\x94]\x94(K\x01Ne"
    b"\x8c\x04need\x94]\x94(K\x07Ne\x8c\x08bad_move\x94]\x94(J\xff\xff\xff\xffK\x00eub."
)
PICKLED_ARRAYS_OF_PLAYS = (
    b"\x80\x04\x95\xdd\x01\x00\x00\x00\x00\x00\x00\x8c\x07dungeon\x94\x8c\x05Plays\x94"
    b"\x93\x94)\x81\x94}\x94(\x8c\x08survived\x94\x8c\x16numpy._core.multiarray\x94\x8c"
    b"\x0c_reconstruct\x94\x93\x94\x8c\x05numpy\x94\x8c\x07ndarray\x94\x93\x94K\x00\x85"
    b"\x94C\x01b\x94\x87\x94R\x94(K\x01K\x02\x85\x94h\t\x8c\x05dtype\x94\x93\x94\x8c\x02"
    b"b1\x94\x89\x88\x87\x94R\x94(K\x03\x8c\x01|\x94NNNJ\xff\xff\xff\xffJ\xff\xff\xff"
    b"\xffK\x00t\x94b\x89C\x02\x01\x00\x94t\x94b\x8c\x08finished\x94h\x08h\x0bK\x00\x85"
    b"\x94h\r\x87\x94R\x94(K\x01K\x02\x85\x94h\x15\x89C\x02\x01\x00\x94t\x94b\x8c\x06len"
    b"gth\x94h\x08h\x0bK\x00\x85\x94h\r\x87\x94R\x94(K\x01K\x02\x85\x94h\x12\x8c\x02i8"
    b"\x94\x89\x88\x87\x94R\x94(K\x03\x8c\x01<\x94NNNJ\xff\xff\xff\xffJ\xff\xff\xff\xffK"
    b"\x00t\x94b\x89C\x10\x05\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00"
    b"\x00\x94t\x94b\x8c\x06health\x94h\x08h\x0bK\x00\x85\x94h\r\x87\x94R\x94(K\x01K\x02"
    b"\x85\x94h(\x89C\x10\x01\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00"
    b"\x80\x94t\x94b\x8c\x04need\x94h\x08h\x0bK\x00\x85\x94h\r\x87\x94R\x94(K\x01K\x02"
    b"\x85\x94h(\x89C\x10\x07\x00\x00\x00\x00\x00\x00\x00\xff\xff\xff\xff\xff\xff\xff"
    b"\x7f\x94t\x94b\x8c\x08bad_move\x94h\x08h\x0bK\x00\x85\x94h\r\x87\x94R\x94(K\x01K"
    b"\x02\x85\x94h(\x89C\x10\xff\xff\xff\xff\xff\xff\xff\xff\x00\x00\x00\x00\x00\x00"
    b"\x00\x00\x94t\x94bub."
)


def test_pickled_plays_open():
    members = [True, False], [True, False], [5, 0], [1, None], [7, None], [-1, 0]
    assert tuple(vars(pickle.loads(PICKLED_PLAYS)).values()) == members
    pytest.importorskip("numpy")
    plays = pickle.loads(PICKLED_ARRAYS_OF_PLAYS)
    assert type(plays) is Plays
    members = *members[:3], [1, -(2**63)], [7, NO_NEED], members[5]
    assert tuple(each.tolist() for each in vars(plays).values()) == members


def test_pickled_routes_open():
    pytest.importorskip("numpy")
    routes = pickle.loads(PICKLED_ROUTES)
    assert type(routes) is Routes
    assert routes.start_health.tolist() == [4, NO_NEED]
    assert (routes.entrance.tolist(), routes.moves.tolist()) == (
        [[0, 0], [-1, -1]],
        [[0], [-1]],
    )


def test_a_pickled_error_keeps_its_index():
    error = pickle.loads(PICKLED_BATCH_ERROR)
    assert (type(error), error.index) == (GridError, 1)
    assert str(error).startswith("grids[1][0][0] is None")


def test_pickles_open():
    assert pickle.loads(PICKLED_ROUTE) == Route(4, "R", ((0, 0), (0, 1)), (1, 6), 0)
    assert pickle.loads(PICKLED_PLAY) == Play(False, ((0, 0), (1, 0)), (5, 0), 8)
    error = pickle.loads(PICKLED_ERROR)
    assert (type(error), error.index) == (GridError, None)
    assert str(error) == "grid[0][0] is None; cells must be integers"


@pytest.mark.parametrize("kind", [Route, Routes, Play, Plays, GridError])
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


NAMED_OBJECT = '{"file": "-", "shape": [3, 3], "min_health": 7}\n'


def test_a_json_object_with_its_file_means_what_it_did(tmp_path):
    (tmp_path / "other.csv").write_text("1")
    result = subprocess.run(
        [sys.executable, "-m", "dungeon", "--json", "-", tmp_path / "other.csv"],
        input=json.dumps(CLASSIC),
        env=child_environment(),
        capture_output=True,
        text=True,
    )
    first = json.loads(result.stdout.splitlines()[0])
    assert first.items() >= json.loads(NAMED_OBJECT).items()
