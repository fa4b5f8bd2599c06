"""--entrance, --exit, --richest and --play, against every route played forwards."""

import json
import random
import re
from itertools import product

import pytest

from cli_support import CLASSIC, answers, refusal, run

FLOOR, CAP = 1, 9


def cells_of(places, height, width):
    sides = {
        "top": (0, 0),
        "bottom": (0, height - 1),
        "left": (1, 0),
        "right": (1, width - 1),
    }
    cells = set()
    for where in places:
        if where in sides:
            axis, index = sides[where]
            cells |= {
                at for at in product(range(height), range(width)) if at[axis] == index
            }
        else:
            i, j = map(int, where.split(","))
            cells.add((i % height, j % width))
    return cells


def survivors(grid, path, health, exits):
    """Each way on from the end of `path` that reaches an exit, and the health it leaves."""
    i, j = path[-1]
    if i == len(grid) or j == len(grid[0]) or grid[i][j] == "X":
        return
    health = min(health + grid[i][j], CAP)
    if health >= FLOOR:
        if (i, j) in exits:
            yield path, health
        yield from survivors(grid, [*path, (i + 1, j)], health, exits)
        yield from survivors(grid, [*path, (i, j + 1)], health, exits)


def test_doors_the_richest_route_and_dimming(backend, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    rng = random.Random(0)
    for _ in range(80):
        height, width, start = rng.randint(1, 4), rng.randint(1, 4), rng.randint(1, CAP)
        grid = [rng.choices(["X", *range(-6, 5)], k=width) for _ in range(height)]
        cells = product(range(-height, height), range(-width, width))
        choices = ["top", "bottom", "left", "right", *(f"{i},{j}" for i, j in cells)]
        ins, outs = (
            rng.choices(choices[: rng.choice([4, 99])], k=rng.randint(0, 2)) for _ in "io"
        )
        flags = ["--cap", CAP, "--start", start, "--richest"]
        for flag, places in ("--entrance", ins), ("--exit", outs):
            flags += [word for where in places for word in (flag, where)]
        entrances = cells_of(ins or ["0,0"], height, width)
        exits = cells_of(outs or ["-1,-1"], height, width)
        routes = {
            health: [
                way for door in entrances for way in survivors(grid, [door], health, exits)
            ]
            for health in range(FLOOR, CAP + 1)
        }
        most = max((health for _, health in routes[start]), default=None)

        status, out, _ = run(str(grid), *flags, "--json", "--route", "--table")
        answer = json.loads(out)
        assert (status, answer["final_health"]) == (most is None, most)
        assert answer["min_health"] == min(filter(routes.get, routes), default=None)
        needs = filter(None, (answer["table"][i][j] for i, j in entrances))
        assert answer["min_health"] == min(needs, default=None)
        if most is not None:
            assert (list(map(tuple, answer["route"]["path"])), most) in routes[start]

        crossed = {cell for path, _ in routes[start] for cell in path}
        for i, line in enumerate(
            run(str(grid), *flags, "--show").out.splitlines()[3:][:height]
        ):
            marks = re.findall(r"(>?)([ (*[])(?:-?\d|X)[]* )](>?)", line[2:] + "  ")
            assert marks == [
                (
                    ">" * (bool(ins) and (i, j) in entrances),
                    "("
                    if (i, j) not in crossed and grid[i][j] != "X"
                    else mark.replace("(", ""),
                    ">" * (bool(outs) and (i, j) in exits),
                )
                for j, (_, mark, _) in zip(range(width), marks, strict=True)
            ]


def test_only_richest_changes_the_route(backend):
    assert answers(CLASSIC, "--start", 8, "--route")[:2] == ["36", "moves: RRDD"]
    assert answers(CLASSIC, "--start", 8, "--route", "--richest") == [
        "36",
        "moves: DDRR",
        "health: 8 -> 6 1 11 41 36",
        "tightest: health 1 at row 1, column 0",
    ]


@pytest.mark.parametrize(
    ("flags", "status", "out"),
    [
        ("--start 7 --play RRDD", 0, "1"),
        ("--start 7 --play RR", 0, "5"),
        ("--start 7 --play=", 0, "5"),
        ("--start 8 --play DDRR --cap 20", 0, "15"),
        ("--start 7 --play DDRR --floor 0", 0, "35"),
        ("--start 7 --play D --floor 0", 0, "0"),
        ("--start 1 --play RR --entrance -1,0", 0, "36"),
        ("--start 7 --play DDRR", 1, "dies at row 1, column 0, with health 0"),
        ("--start 0 --play R --route", 1, "dies at the start, which is below the floor"),
    ],
)
def test_play(flags, status, out, backend):
    assert run(CLASSIC, *flags.split()) == (status, f"{out}\n", "")


def test_a_played_route_ends_where_it_dies():
    status, out, _ = run(CLASSIC, "--start", 7, "--play", "DDRR", "--json", "--route")
    steps = {"path": [[0, 0], [1, 0]], "health": [5, 0]}
    assert status == 1
    assert json.loads(out) == {
        "shape": [3, 3],
        "min_health": 7,
        "final_health": 1,
        "route": {"start_health": 7, "moves": "D", **steps, "tightest": 1},
        "play": {"survived": False, **steps, "need": 8},
    }


def test_a_wall_on_the_way_is_no_death():
    assert "moves[0] is 'R', which enters the wall" in refusal(
        "0,X", "--start", 5, "--play", "R"
    )


def test_the_grid_that_a_door_misses_is_named():
    status, out, err = run("[[0, 0]] [[0]]", "--exit", "0,1")
    assert (status, out) == (2, "1\n")
    assert "grid 2: --exit 0,1 is outside the 1 x 1 grid" in err


def test_finish(backend, monkeypatch, tmp_path):
    monkeypatch.setenv("COLUMNS", "80")
    assert answers(CLASSIC, "--finish", 2, "--route")[:2] == ["8", "moves: DDRR"]
    assert answers(CLASSIC, "--finish", 3, "--table")[-1].split() == ["1", "1", "8"]
    assert run(CLASSIC, "--finish", 37, "--start", 8) == (1, "no route\n", "")
    assert run(CLASSIC, "--finish", 21, "--cap", 20) == (1, "no route\n", "")
    picture = run(CLASSIC, "--finish", 30, "--start", 8, "--show").out
    assert "(-3)" in picture  # The route by the top row survives, but leaves only 2.
    assert "finish: health 36, where 30 is wanted" in picture
    assert "--finish" in refusal(CLASSIC, "--finish", 2, "--start", 8, "--play", "R")
    assert "--finish" in run('{"grid": [[1]], "finish": 5}').err
    pytest.importorskip("matplotlib")
    assert run(CLASSIC, "--finish", 30, "--plot", tmp_path / "level.svg").out == "8\n"
    assert "finish" in (tmp_path / "level.svg").read_text("utf-8")
