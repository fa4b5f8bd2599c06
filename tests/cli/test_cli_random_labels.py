"""Random tables with keys, headers and summaries get the right answer, or a question.

The generator knows where the cells are. If they show that they are cells, the first range
that a question offers must be theirs.
"""

import json
import os
import random
import re
from itertools import pairwise

import pytest

import oracles
from cli_support import run

ROUNDS = int(os.environ.get("DUNGEON_FUZZ_FILES", 200))
WORDS = ["gold", "heat", "fire", "water", "wind", "rain", "iron", "salt", "wood"]
ROOMS = ["hall", "crypt", "moat", "vault", "tower", "yard", "well", "gate", "cellar"]
SERIES = [
    "abcdefghi",
    [f"q{j}" for j in range(1, 10)],
    ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep"],
    [f"Week {j}" for j in range(1, 10)],
    [f"2031-03-0{j}" for j in range(1, 10)],
]
ROW_NAMES = [
    ROOMS,
    [f"room{number}" for number in (12, 7, 30, 4, 9, 18, 2, 41, 5)],
    [f"2031-01-0{i}" for i in range(1, 10)],
]
# The name of a key and the range of its values. Only a listed name may hide losses.
KEYS = [
    ("room_id", 100, 999),
    ("Year", 1990, 2040),
    ("hour", 0, 23),
    ("Depth (m)", -90, 0),
    ("lat", -60, 60),
    ("start date", 20240101, 20241231),
    ("batch", 0, 99),
    ("station", 1000, 9999),
]
SUMMARIES = {
    "Total": sum,
    "Total (kWh)": sum,
    "Net": sum,
    "Mean damage": lambda cells: sum(cells) // len(cells),
    "Max": max,
    "Closing balance": lambda cells: sum(cells) + 100,
}


def random_cells(generator, fewest_rows, fewest_columns=2):
    height, width = generator.randint(fewest_rows, 9), generator.randint(fewest_columns, 9)
    return [[generator.randint(-40, 20) for _ in range(width)] for _ in range(height)]


def as_text(rows, generator, quotes=True):
    separator = generator.choice([",", ";", "\t", " ", "  "])
    title = generator.choice(["", "", "Plan\n", "The plan for the north wing\n\n"])
    if separator == " " and quotes:
        rows = [[f'"{x}"' if " " in str(x) else x for x in row] for row in rows]
    return title + "".join(separator.join(map(str, row)) + "\n" for row in rows)


def labelled(cells, generator):
    """The rows of a table with a header, and any keys, summaries and names of rows."""
    is_numbered = generator.random() < 0.2
    names = generator.choice([WORDS, *SERIES])
    if is_numbered:
        names = sorted(generator.sample(range(2000, 2040), 9))
    rows = [list(names[: len(cells[0])]), *map(list, cells)]
    has_names = is_numbered or generator.random() < 0.5
    row_names = ["room", *generator.choice(ROW_NAMES[: 1 if is_numbered else 3])]
    row_names = row_names[: len(rows)]
    if generator.random() < 0.3:
        name, summarise = generator.choice(list(SUMMARIES.items()))
        if has_names and len(cells) > 1 and " " not in name and row_names[1] in ROOMS:
            rows.append([summarise(column) for column in zip(*cells, strict=True)])
            row_names.append(name)
        elif not is_numbered:
            rows = [[*row, summarise(row) if i else name] for i, row in enumerate(rows)]
    for name, low, high in generator.sample(
        KEYS, 0 if is_numbered else generator.randint(0, 3)
    ):
        values = [generator.randint(low, high) for _ in rows[1:]]
        order = generator.choice([list, sorted, lambda each: sorted(each)[::-1]])
        pairs = zip([name, *order(values)], rows, strict=True)
        is_left = generator.random() < 0.6
        rows = [[key, *row] if is_left else [*row, key] for key, row in pairs]
    if has_names:
        rows = [[name, *row] for name, row in zip(row_names, rows, strict=True)]
    return rows


def show_that_they_are_cells(cells):
    def shows(column):
        steps = {b - a for a, b in pairwise(column)}
        return min(column) < 0 and (len(column) < 3 or len(steps) > 1)

    return shows([row[0] for row in cells]) and shows([row[-1] for row in cells])


def table_of(content, *flags):
    """The table of needs, or else the message."""
    status, out, err = run(content, "--json", "--table", *flags)
    assert "unexpected" not in err, content
    return json.loads(out)["table"] if status == 0 else err


def test_the_answer_is_right_or_else_the_range_that_is_offered(backend):
    generator, answered = random.Random(1), 0
    for _ in range(ROUNDS):
        cells = random_cells(generator, fewest_rows=1)
        content, right = (
            as_text(labelled(cells, generator), generator),
            oracles.simple_table(cells),
        )
        if not isinstance(outcome := table_of(content), str):
            assert outcome == right, content
            answered += 1
        elif show_that_they_are_cells(cells):
            offered = re.findall(r"--cells ([A-Z]+\d+:\w*)", outcome)
            assert offered, content + outcome
            assert table_of(content, "--cells", offered[0]) == right, content + outcome
    assert 0.1 * ROUNDS < answered < 0.5 * ROUNDS


def test_names_with_spaces_never_get_a_wrong_answer(backend):
    """Where spaces separate too, no reader can tell which words belong to which column."""
    generator = random.Random(3)
    for _ in range(ROUNDS):
        cells = random_cells(generator, fewest_rows=1)
        content = as_text(labelled(cells, generator), generator, quotes=False)
        outcome = table_of(content := re.sub(r"room(\d)", r"Room \1", content))
        assert isinstance(outcome, str) or outcome == oracles.simple_table(cells), content


@pytest.mark.parametrize(("headers", "most"), [(SERIES, 0.002), ([WORDS, None], 0.02)])
def test_few_tables_with_only_words_as_labels_are_questioned(headers, most):
    generator, count, questioned = random.Random(2), max(ROUNDS, 1000), 0
    for _ in range(count):
        cells, names = random_cells(generator, 4, 3), generator.choice(headers)
        rows = [list(names[: len(cells[0])]), *cells] if names else cells
        if not names or generator.random() < 0.5:
            row_names = ["room"] * bool(names) + ROOMS
            rows = [[name, *row] for name, row in zip(row_names, rows, strict=False)]
        outcome = table_of(content := as_text(rows, generator))
        questioned += isinstance(outcome, str)
        assert isinstance(outcome, str) or outcome == oracles.simple_table(cells), content
    assert questioned <= most * count
