"""What a program written for 1.1.0 relies on. Add to it, but change nothing in it."""

import dataclasses
import inspect
import json
import pickle
import subprocess
import sys

import pytest

import dungeon
from dungeon import Play
from support import CLASSIC, child_environment

RULES = {"walls": None, "floor": 1, "cap": None, "right": 0, "down": 0}
ENTRANCES, EXITS = {"threads": 1, "entrances": (0, 0)}, {"threads": 1, "exits": (-1, -1)}
SIGNATURES = {
    "min_health": ({"grid": CLASSIC}, RULES | ENTRANCES | EXITS),
    "best_route": ({"grid": CLASSIC}, RULES | ENTRANCES | EXITS | {"start": None}),
    "health_table": ({"grid": CLASSIC}, RULES | EXITS),
    "final_health": ({"grid": CLASSIC, "start": 8}, RULES | ENTRANCES | EXITS),
    "reach_table": ({"grid": CLASSIC, "start": 8}, RULES | ENTRANCES),
    "min_health_batch": ({"grids": [CLASSIC]}, RULES | ENTRANCES | EXITS),
    "play": ({"grid": CLASSIC, "moves": "RD", "start": 8}, RULES | {"entrance": (0, 0)}),
}


def test_names():
    assert {*SIGNATURES, "Play", "UNREACHED"} <= set(dungeon.__all__) <= set(dir(dungeon))
    assert dungeon.UNREACHED == -(2**63)


@pytest.mark.parametrize("name", SIGNATURES)
def test_signatures(backend, name):
    call, (required, options) = getattr(dungeon, name), SIGNATURES[name]
    parameters = inspect.signature(call).parameters.values()
    assert [(p.name, p.kind) for p in parameters if p.kind is not p.KEYWORD_ONLY] == [
        (each, inspect.Parameter.POSITIONAL_OR_KEYWORD) for each in required
    ]
    keywords = {p.name: p.default for p in parameters if p.kind is p.KEYWORD_ONLY}
    assert {option: keywords[option] for option in options} == options
    assert call(**required, **options) == call(*required.values())
    assert pickle.loads(pickle.dumps(call)) is call


def test_result_types(backend, np):
    rows = [[5, 2, 5], [None, None, 6], [None, None, 1]]
    assert repr(dungeon.reach_table(CLASSIC, 7)) == repr(rows)
    table = dungeon.reach_table(np.array(CLASSIC, "i1"), 7)
    assert (type(table), table.dtype) == (np.ndarray, "i8")
    assert table.tolist() == [[each or -(2**63) for each in row] for row in rows]


FIELDS = {"survived": False, "path": ((0, 0), (1, 0)), "health": (5, 0), "need": 8}
PICKLED_PLAY = (
    b"\x80\x04\x95U\x00\x00\x00\x00\x00\x00\x00\x8c\x07dungeon\x94\x8c\x04Play"
    b"\x94\x93\x94)\x81\x94}\x94(\x8c\x08survived\x94\x89\x8c\x04path"
    b"\x94K\x00K\x00\x86\x94K\x01K\x00\x86\x94\x86\x94\x8c\x06health\x94K\x05K"
    b"\x00\x86\x94\x8c\x04need\x94K\x08ub."
)


def test_a_play_is_an_ordered_dataclass():
    played = Play(*FIELDS.values())
    assert played == Play(**FIELDS) < dataclasses.replace(played, need=9)
    assert Play.__match_args__ == tuple(FIELDS)


def test_a_play_is_pickled_as_that_release_did():
    assert pickle.loads(PICKLED_PLAY) == Play(**FIELDS)
    assert pickle.dumps(dungeon.play(CLASSIC, "DDRR", 7), 4) == PICKLED_PLAY


ESRI = "ncols 2\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 1\nNODATA_value 9\n-3 {}\n"
PLAYED = (
    '{"shape": [3, 3], "min_health": 7, "final_health": 1, "play": {"survived": false, '
    '"path": [[0, 0], [1, 0]], "health": [5, 0], "need": 8}}\n'
)
RICHEST = (
    "36\nmoves: DDRR\nhealth: 8 -> 6 1 11 41 36\ntightest: health 1 at row 1, column 0\n"
)


@pytest.mark.parametrize(
    ("content", "flags", "status", "output"),
    [
        (CLASSIC, "--entrance top --exit bottom", 0, "2\n"),
        (CLASSIC, "--entrance left --exit right", 0, "1\n"),
        (CLASSIC, "--exit 1,2 --exit -1,0", 0, "6\n"),
        (CLASSIC, "--entrance 1,0 --exit 0,2", 1, "no route\n"),
        (CLASSIC, "--start 8 --richest --route", 0, RICHEST),
        (CLASSIC, "--start 7 --play RRDD", 0, "1\n"),
        (CLASSIC, "--start 7 --play DDRR", 1, "dies at row 1, column 0, with health 0\n"),
        (CLASSIC, "--start 7 --play DDRR --json", 1, PLAYED),
        ("-3 5\n\n-9 1\n", "--format tables", 0, "4\n10\n"),
        (ESRI.format(5), "--format esri", 0, "4\n"),
        (ESRI.format(9), "", 1, "no route\n"),
        (CLASSIC, "--richest", 2, ""),
        (CLASSIC, "--start 7 --play RRR", 2, ""),
    ],
)
def test_the_command(content, flags, status, output):
    result = subprocess.run(
        [sys.executable, "-m", "dungeon", *flags.split()],
        input=content if isinstance(content, str) else json.dumps(content),
        env=child_environment(),
        capture_output=True,
        text=True,
    )
    assert (result.returncode, result.stdout) == (status, output)
    assert bool(result.stderr) == (status == 2)
