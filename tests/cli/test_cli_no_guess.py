"""Random tables, with one part respelt or damaged, get the right answer or a refusal."""

import json
import os
import random

import pytest

import oracles
from cli_support import run

ROUNDS = int(os.environ.get("DUNGEON_FUZZ_FILES", 150))
TITLES = ["Level", "Level 3", "The long way round, part 2", "Saved 2024-05-01", "Höhle"]
ROW_NAMES = [
    lambda i: ["hall", "cave", "hall", "vault", "pit", "well", "yard"][i],
    lambda i: f"room{i}",
    lambda i: f"2024-05-{i + 1:02}",
    lambda i: f"{i + 8:02}:00",
]
# Each keeps the value of a cell, so an answer must be that of the whole grid.
SPELLINGS = [
    lambda cell: f"({-cell})" if cell < 0 else f"{cell}_)",
    lambda cell: f"{-cell}-" if cell < 0 else f"{cell}+",
    lambda cell: f"{cell:+}".replace("-", "-$").replace("+", "$"),
    lambda cell: f"{cell}".replace("-", "\N{EM DASH}"),
    lambda cell: f"{cell}".replace("-", "\N{BLACK UP-POINTING TRIANGLE}"),
    lambda cell: f"{cell}".replace("-", "\N{MINUS SIGN}"),
    lambda cell: f"{cell:,}".replace(",", " "),
    "{} kWh".format,
    "{}kWh".format,
    "{}€".format,
    "'{}".format,
    "={}".format,
    "~{}".format,
    "{}*".format,
    "{}.0".format,
    "{:.6E}".format,
]
# Each loses it, so there is no right answer.
DAMAGE = ["nan", "-", "#N/A", "?", "###", "NULL", "1o", "-o4", "5-3", "1/2"]


def random_grid(generator, bounds=((-20, 12), (-9, 9), (-1000, 100), (-5000, 5000))):
    low, high = generator.choice(bounds)
    height, width = generator.randint(3, 7), generator.randint(3, 7)
    return [[generator.randint(low, high) for _ in range(width)] for _ in range(height)]


def as_file(rows, generator):
    """Rows of fields, with a random title, header, names and separator."""
    separator = generator.choice([",", ";", "\t", " ", "|", ", "])
    names = [f"c{j}" for j in range(len(rows[0]))]
    if name := generator.choice([None, None, str, *ROW_NAMES]):
        names = ["id" if name is str else "room", *names]
        rows = [[name(i), *row] for i, row in enumerate(rows)]
    has_header = name is str or generator.random() < 0.5
    rows = [names] * has_header + rows
    if separator == " ":
        rows = [[f'"{field}"' if " " in field else field for field in row] for row in rows]
    lines = list(map(separator.join, rows))
    if separator == "|" and has_header:
        lines.insert(1, "|".join("-" * len(names)))
    return "\n".join([*generator.sample(TITLES, generator.randint(0, 1)), *lines, ""])


def some_cells(grid, generator):
    """One cell, row or column, most often the first, which could pass for labels."""
    rows, columns = range(len(grid)), range(len(grid[0]))
    i, j = (generator.choice([0, generator.choice(each)]) for each in (rows, columns))
    return generator.choice([[(i, j)], [(i, j) for j in columns], [(i, j) for i in rows]])


def is_answered(content, grid):
    """False for a refusal. Anything but that or the right answer fails."""
    status, out, err = run(content, "--json", "--table")
    if status == 2:
        assert (out, "unexpected" in err) == ("", False), content
        return False
    assert grid is not None, content
    assert (status, err) == (0, ""), content
    assert json.loads(out)["table"] == oracles.simple_table(grid), content
    return True


def test_a_respelt_table_is_read_rightly_or_refused(backend):
    generator, answered = random.Random(1), 0
    for _ in range(ROUNDS):
        grid, spell = random_grid(generator), generator.choice(SPELLINGS)
        rows = [list(map(str, row)) for row in grid]
        for i, j in some_cells(grid, generator):
            rows[i][j] = spell(grid[i][j])
        answered += is_answered(as_file(rows, generator), grid)
    assert ROUNDS * 0.2 < answered < ROUNDS * 0.6


def test_a_damaged_table_is_refused(backend):
    generator = random.Random(2)
    for _ in range(ROUNDS):
        grid, damage = random_grid(generator), generator.choice(DAMAGE)
        rows = [list(map(str, row)) for row in grid]
        for i, j in some_cells(grid, generator):
            rows[i][j] = damage
        assert not is_answered(as_file(rows, generator), None)


@pytest.mark.parametrize("bounds", [(-3, 3), (0, 9), (-20, 12), (-1000, 100)], ids=str)
def test_few_plain_grids_are_questioned(bounds):
    generator, refused = random.Random(3), 0
    for _ in range(2 * ROUNDS):
        grid, separator = random_grid(generator, [bounds]), generator.choice(",;\t ")
        content = "\n".join(separator.join(map(str, row)) for row in grid)
        refused += not is_answered(content, grid)
    assert refused < 0.01 * 2 * ROUNDS
