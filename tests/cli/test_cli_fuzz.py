"""Seeded fuzzing of the readers: round trips, and damaged files."""

import io
import json
import random
from decimal import Decimal

import pytest

from cli_support import run
from dungeon._cli.errors import Refusal
from dungeon._cli.files import grids_in_text
from dungeon._cli.progress import Progress

DAMAGE = [
    *(bytes([byte]) for byte in b"[]{}(),;:|\"'#/*\\=+-._eExX019 \t\r\n\0\xff"),
    *(b"", b"[[", b"]]", b"/*", b"1e9999", b"null", "\N{MINUS SIGN}\xa0\x85".encode()),
]


def random_grid(generator):
    height, width = generator.randint(1, 5), generator.randint(1, 5)
    bound = generator.choice([3, 100, 10**6, 2**64, 10**40])
    wall_share = generator.choice([0, 0, 0.2])
    return [
        [
            None if generator.random() < wall_share else generator.randint(-bound, bound)
            for _ in range(width)
        ]
        for _ in range(height)
    ]


def spelled(grid, generator):
    """The cells as text, in one of the ways of writing an integer."""
    spell = generator.choice(
        [
            str,
            str,
            "{:+}".format,
            "{}.0".format,
            "{}.00".format,
            lambda cell: f"{Decimal(cell):.45e}",
            lambda cell: f"{cell * 100}e-2",
            lambda cell: str(cell).replace("-", "\N{MINUS SIGN}"),
        ]
    )
    wall = generator.choice("Xx")
    return [[wall if cell is None else spell(cell) for cell in row] for row in grid]


def as_literal(rows, generator):
    opener, closer = generator.choice(["[]", "{}", "()"])
    comma = generator.choice([",", ", ", ",\n  ", ", /* 1, */ ", ", # [\n"])
    end = generator.choice(["", ","]) + closer
    text = opener + comma.join(opener + comma.join(row) + end for row in rows) + end
    return generator.choice(["%s", "grid = %s;", '{"n": [1], "grid": %s}', "[%s]"]) % text


def as_table(rows, generator):
    separator = generator.choice([",", ";", "\t", " ", ", ", "|"])
    names = [f"c{column}" for column in range(len(rows[0]))]
    layout = generator.choice(["bare", "header", "frame"])
    if layout == "header":
        rows = [names, *rows]
    elif layout == "frame":
        rows = [['""', *names], *([str(index), *row] for index, row in enumerate(rows))]
    if generator.random() < 0.2:
        rows = [['"{}"'.format(field.strip('"')) for field in row] for row in rows]
    newline = generator.choice(["\n", "\n\n", "\n# 1 2\n"])
    title = generator.choice(["", "", "A level that has a long title\n"])
    return title + newline.join(map(separator.join, rows))


def as_contest(rows, generator):
    lines = [f"{len(rows)} {len(rows[0])}", *map(" ".join, rows)]
    return generator.choice(["", "1\n"]) + "\n".join(lines)


WRITERS = {"json": as_literal, "table": as_table, "contest": as_contest}


def read(text, form):
    [grid] = grids_in_text(text, form, None, Progress())
    return [[grid.cell(i, j) for j in range(grid.width)] for i in range(grid.height)]


@pytest.mark.parametrize("form", WRITERS)
def test_a_saved_grid_is_read_back_or_called_ambiguous(form):
    generator = random.Random(form)
    messages = []
    for _ in range(1500):
        grid = random_grid(generator)
        text = WRITERS[form](spelled(grid, generator), generator)
        try:
            assert read(text, "auto") == grid, text
        except Refusal as error:
            messages.append(f"{error} in {text!r}")
            if form == "contest":
                assert read(text, form) == grid, text
    assert [message for message in messages if "; pass --" not in message] == []
    assert len(messages) < (200 if form == "contest" else 30)


def damaged(content, generator):
    for _ in range(generator.randint(1, 3)):
        start = generator.randrange(len(content) + 1)
        stop = start + generator.choice([0, 0, 1, 1, 2, 10])
        content = content[:start] + generator.choice(DAMAGE) + content[stop:]
    return content


def check_ends_cleanly(content, *flags):
    status, out, err = run(content, "--json", *flags)
    if status == 2:
        assert len(err.splitlines()) == 1, content
    else:
        least = [json.loads(line)["min_health"] for line in out.splitlines()]
        assert least, content
        assert (status, err) == (int(None in least), ""), content


@pytest.mark.parametrize("form", WRITERS)
def test_damaged_text_never_gives_a_traceback(form):
    generator = random.Random(form)
    flags = [[], [], [], ["--header"], ["--no-header"], *(["--format", f] for f in WRITERS)]
    for _ in range(500):
        text = WRITERS[form](spelled(random_grid(generator), generator), generator)
        content = text.encode(generator.choice(["utf-8"] * 9 + ["utf-16"]))
        check_ends_cleanly(damaged(content, generator), *generator.choice(flags))


def test_a_damaged_array_never_gives_a_traceback():
    numpy = pytest.importorskip("numpy")
    generator = random.Random(0)
    file = io.BytesIO()
    numpy.save(file, numpy.arange(6.0).reshape(2, 3))
    for _ in range(300):
        content = bytearray(file.getvalue())
        content[generator.randrange(6, 72)] = generator.choice(b"\0\1\2 ,-019(){'<>fiuOUVb")
        check_ends_cleanly(bytes(content))
