"""What each flag prints, and the exit status."""

import json
import re

import pytest

import dungeon
from cli_support import CLASSIC, answers, refusal, run


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("", "7"),
        ("-", "7"),
        ("--floor 0", "6"),
        ("--floor -5", "1"),
        ("--floor=-1e3", "-994"),
        ("--floor -9 --cap -3", "-3"),
        ("--cap 7", "7"),
        ("--start 8", "36"),
        ("--start 8 --cap 10", "5"),
        ("--floor -9 --start -3", "-9"),
        ("--threads 2", "7"),
        ("--threads -1", "7"),
    ],
)
def test_rules(flags, expected, backend):
    assert answers(CLASSIC, *flags.split()) == [expected]


@pytest.mark.parametrize("flags", ["--cap 6", "--start 6", "--cap 6 --route"])
def test_no_route_is_status_1(flags):
    assert run(CLASSIC, *flags.split()) == (1, "no route\n", "")


def test_grids_after_one_with_no_route_are_answered():
    assert run("[[X]] [[0]]") == (1, "no route\n1\n", "")


def test_an_answer_of_zero_is_an_answer():
    assert answers("[[0]]", "--floor", 0, "--start", 0) == ["0"]


def test_route():
    assert answers(CLASSIC, "--route") == [
        "7",
        "moves: RRDD",
        "health: 7 -> 5 2 5 6 1",
        "tightest: health 1 at row 2, column 2",
    ]


def test_table_marks_cells_with_no_route():
    assert answers("-10 X\n5 -6", "--table") == ["12", "12 X", " 2 7"]


def test_json_holds_only_what_was_asked_for():
    assert answers(CLASSIC, "--json") == ['{"shape": [3, 3], "min_health": 7}']


def test_json_in_full():
    result = run(f"{CLASSIC} [[0, X]]", "--json", "--route", "--table", "--start", 8)
    assert result.status == 1
    assert list(map(json.loads, result.out.splitlines())) == [
        {
            "shape": [3, 3],
            "min_health": 7,
            "final_health": 36,
            "route": {
                "start_health": 7,
                "moves": "RRDD",
                "path": [[0, 0], [0, 1], [0, 2], [1, 2], [2, 2]],
                "health": [5, 2, 5, 6, 1],
                "tightest": 4,
            },
            "table": [[7, 5, 2], [6, 11, 5], [1, 1, 6]],
        },
        {
            "shape": [1, 2],
            "min_health": None,
            "final_health": None,
            "route": None,
            "table": [[None, None]],
        },
    ]


def test_files_are_answered_in_order_whatever_their_names(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.csv").write_text("[[-1]]")
    (tmp_path / "-b.json").write_text("-2,0")
    flags = ["a.csv", "--floor", "0", "-", "--", "-b.json"]
    assert answers(CLASSIC, *flags) == ["1", "6", "2"]


def test_a_bad_file_ends_the_run(tmp_path):
    missing = tmp_path / "missing.csv"
    result = run(CLASSIC, "-", missing, missing)
    assert result == (2, "7\n", f"dungeon: {missing}: No such file or directory\n")
    assert str(tmp_path) in refusal("", tmp_path)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--flo 1", "unrecognized"),
        ("--floor", "--floor"),
        ("--floor 1.5", "fraction"),
        ("--cap 1.000", "ambiguous"),
        ("--start X", "not a number"),
        ("--cap 0", "--cap is 0"),
        ("--cap 5 --start 6", "--start is 6"),
        ("--threads 0", "--threads is 0"),
        ("--format xlsx", "invalid choice"),
        ("--header --no-header", "not allowed"),
        ("--index --no-index", "not allowed"),
        ("--json --show", "cannot be combined"),
        ("--entrance middle", "neither ROW,COLUMN nor one of top, bottom, left, right"),
        ("--exit 1", "neither ROW,COLUMN"),
        ("--exit 3,0", "--exit 3,0 is outside the 3 x 3 grid"),
        ("--entrance top --entrance 0,-4", "--entrance 0,-4 is outside"),
        ("--richest", "--richest needs --start"),
        ("--play RR", "--play needs --start"),
        ("--start 9 --play R --richest", "cannot be combined"),
        ("--start 9 --play R --entrance top", "one --entrance"),
        ("--start 9 --play R --entrance 0,0 --entrance 1,0", "one --entrance"),
        ("--start 9 --play RL", "--play: moves[1] is 'L'"),
        ("--start 1 --play RRR", "--play: moves[2] is 'R', which leaves the grid"),
        ("--plot route.pdf", ".png or .svg"),
    ],
)
def test_bad_usage(flags, cause):
    assert cause in refusal(CLASSIC, *flags.split())


def test_version_names_the_backend(backend):
    [line] = answers("", "--version")
    assert line == f"dungeon {dungeon.__version__} ({dungeon.backend()} backend)"


def test_help_lists_the_flags():
    flags = set(re.findall(r"--([a-z-]+)", "\n".join(answers("", "--help"))))
    assert flags == {
        *("help", "version", "floor", "cap", "start", "threads", "format"),
        *("route", "table", "show", "plot", "json", "header", "no-header"),
        *("index", "no-index", "decimals", "cells"),
        *("entrance", "exit", "richest", "play", "finish"),
    }


def test_running_out_of_memory_is_one_line(monkeypatch):
    def exhaust(*_, **__):
        raise MemoryError

    monkeypatch.setattr(dungeon, "health_table", exhaust)
    assert refusal(CLASSIC, "--table") == "dungeon: <stdin>: out of memory"


def test_a_failure_of_the_program_is_not_taken_for_no_route(monkeypatch):
    monkeypatch.setattr(dungeon, "health_table", None)
    assert "unexpected TypeError" in refusal(CLASSIC, "--table")


def test_wildcards_are_expanded_where_the_shell_does_not(tmp_path, monkeypatch):
    monkeypatch.setattr("dungeon._cli.arguments._SHELL_EXPANDS_WILDCARDS", False)
    monkeypatch.chdir(tmp_path)
    for name, cell in ("b.csv", "-2"), ("a.csv", "-1"), ("[a].csv", "-3"):
        (tmp_path / name).write_text(cell)
    assert answers("-9", "?.csv", "-", "[a]*") == ["2", "3", "10", "4"]
    assert "*.npy: " in refusal("", "*.npy")


def test_the_example_in_the_help():
    text = run("", "--help").out
    content, flags, printed = re.search(
        r"echo '(.*)' . dungeon (.*)\n +(.*)", text
    ).groups()
    assert answers(content, *flags.split()) == [printed]
    assert "counted from 0" in " ".join(text.split())


def test_a_json_object_names_its_file_among_several(tmp_path):
    paths = [tmp_path / "a.json", tmp_path / "b \u00e9.json"]
    paths[0].write_text("[[-1]] [[-2]]")
    paths[1].write_text("[[-3]]")
    objects = [json.loads(line) for line in answers("[[-4]]", "--json", *paths, "-")]
    files = [str(paths[0]), str(paths[0]), str(paths[1]), "-"]
    assert [(x["file"], x["min_health"]) for x in objects] == [
        *zip(files, range(2, 6), strict=True)
    ]
    assert "file" not in json.loads(answers("", "--json", paths[1])[0])
