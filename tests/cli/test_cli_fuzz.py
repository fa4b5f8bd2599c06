"""Seeded fuzzing of the readers: round trips, and damaged files."""

import io
import json
import os
import random
from decimal import Decimal
from itertools import product
from unittest import mock

import pytest

import dungeon
from cli_support import run
from dungeon._cli.console import Progress
from dungeon._cli.errors import Refusal
from dungeon._cli.read import choose

pytestmark = pytest.mark.native

ROUNDS = int(os.environ.get("DUNGEON_FUZZ_FILES", 150))
DAMAGE = [
    *(bytes([byte]) for byte in b"[]{}(),;:|\"'#/*\\=+-._eExX019 \t\r\n\0\xff"),
    *(b"", b"[[", b"]]", b"/*", b"1e9999", b"null", b".0", b"e+01", b"9" * 18),
    *(b"\n\n", b"0 0", "\N{OLD KEY}".encode(), "\N{MINUS SIGN}\xa0\x85".encode()),
]


def random_grid(generator):
    height, width = generator.randint(1, 5), generator.randint(1, 5)
    bound = generator.choice([3, 100, 10**6, 2**63, 2**64, 10**40])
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
            lambda cell: f"{cell:.18e}" if abs(cell) < 2**53 else str(cell),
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


def as_typed_literal(rows, generator):
    if generator.random() < 0.3:
        ending = generator.choice([";", "; ", ";\n", "\n"])
        return (
            f"A = [{''.join(generator.choice(' ,').join(row) + ending for row in rows)}];"
        )
    outer, inner = generator.choice(
        [
            ("int[][] d = new int[][]{%s};", "new int[] {%s}"),
            ("d := [][]int{%s}", "[]int{%s}"),
            ("let d = vec![%s];", "vec![%s]"),
            ("listOf(%s)", "longArrayOf(%s)"),
        ]
    )
    return outer % generator.choice([",", ",\n"]).join(
        inner % ", ".join(row) for row in rows
    )


def as_table(rows, generator):
    separator = generator.choice([",", ";", "\t", " ", ", ", "|"])
    names = [f"c{column}" for column in range(len(rows[0]))]
    layout = generator.choice(["bare", "header", "frame"])
    if layout == "header":
        rows = [names, *rows]
    elif layout == "frame":
        rows = [['""', *names], *([str(index), *row] for index, row in enumerate(rows))]
    if separator != " " and generator.random() < 0.3:
        left, right = ([""] * generator.randint(0, 2) for _ in range(2))
        rows = [[*left, *row, *right] for row in rows]
    if generator.random() < 0.2:
        rows = [['"{}"'.format(field.strip('"')) for field in row] for row in rows]
    newline = generator.choice(["\n", "\n\n", "\n# 1 2\n"])
    title = generator.choice(["", "", "A level that has a long title\n"])
    return title + newline.join(map(separator.join, rows))


def as_markdown(rows, generator):
    names = [f"c{column}" for column in range(len(rows[0]))]
    rule = [generator.choice(["-", "---", ":-:"]) for _ in names]
    return "".join(f"| {' | '.join(row)} |\n" for row in [names, rule, *rows])


def wrapped(rows, generator):
    if generator.random() < 0.5:
        return "\n".join(map(" ".join, rows))
    return "".join(cell + generator.choice("   \n") for row in rows for cell in row)


def as_contest(rows, generator):
    size = generator.choice(["%d %d\n", "%d %d\n", "%d\n%d\n"]) % (len(rows), len(rows[0]))
    count, end = generator.choice(["", "1\n"]), generator.choice(["", "\n0 0"])
    return count + size + wrapped(rows, generator) + end


def as_esri(rows, generator):
    nodata = generator.choice(["-9999999", "nan", "-3.4e+48"])
    rows = [[nodata if cell in "Xx" else cell for cell in row] for row in rows]
    header = f"ncols {len(rows[0])}\nnrows {len(rows)}\ncellsize 1\nNODATA_value {nodata}\n"
    return header + wrapped(rows, generator)


WRITERS = {
    as_literal: "json",
    as_typed_literal: "json",
    as_table: "table",
    as_markdown: "table",
    as_contest: "contest",
    as_esri: "esri",
}
FORMS = ["json", "table", "tables", "contest", "esri"]


def read(text, form):
    """The cells of each grid and "", or None and the refusal."""
    try:
        with mock.patch.object(choose, "read_text", return_value=text):
            grids, _ = choose.read_grids(os.devnull, form, (), None, Progress())
    except Refusal as refusal:
        return None, str(refusal)
    return [grid.rows() for grid in grids], ""


@pytest.mark.slow
@pytest.mark.parametrize("write", WRITERS)
def test_a_saved_grid_is_read_back_or_questioned(write):
    generator = random.Random(write.__name__)
    count, doubted = max(2 * ROUNDS, 1000), 0  # Fewer would not tell the share.
    for _ in range(count):
        grid = random_grid(generator)
        text = write(spelled(grid, generator), generator)
        cells, message = read(text, "auto")
        is_all_ones = all(cell == 1 for row in grid for cell in row)  # Read as a table.
        if cells != [grid] and not is_all_ones:
            doubted += 1
            assert "pass --" in message or "may be" in message, text
    assert doubted < count * (0.2 if write is as_contest else 0.02)


def test_saved_tables_are_read_back():
    generator = random.Random(0)
    for _ in range(ROUNDS):
        grids = [random_grid(generator) for _ in range(3)]
        texts = (as_markdown(spelled(grid, generator), generator) for grid in grids)
        assert read(generator.choice(["\n", "# next\n"]).join(texts), "tables")[0] == grids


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
        assert "unexpected" not in err, content
    else:
        least = [json.loads(line)["min_health"] for line in out.splitlines()]
        assert least, content
        assert status == int(None in least), content
        assert not err or (err.count("\n"), "note: " in err) == (1, True), content


def damaged_files(write, count, encodings=("utf-8",)):
    generator = random.Random(write.__name__)
    for _ in range(count):
        text = write(spelled(random_grid(generator), generator), generator)
        yield damaged(text.encode(generator.choice(encodings)), generator), generator


@pytest.mark.parametrize("write", WRITERS)
def test_damaged_text_never_gives_a_traceback(write):
    flags = [[], [], [], ["--header"], ["--no-header"], *(["--format", f] for f in FORMS)]
    for content, generator in damaged_files(write, ROUNDS // 3, ["utf-8"] * 9 + ["utf-16"]):
        check_ends_cleanly(content, *generator.choice(flags))


@pytest.fixture
def scan():
    if dungeon.backend() == "python":
        pytest.skip("the fallback reads in Python")
    from dungeon._cli.read import scan

    return scan


def read_both_ways(text, form):
    native = read(text, form)
    with mock.patch("dungeon.backend", return_value="python"):
        assert read(text, form) == native, text
    return native


@pytest.mark.parametrize("write", WRITERS)
def test_the_native_scan_changes_nothing(write, scan):
    for content, generator in damaged_files(write, 2 * ROUNDS):
        form = generator.choice(["auto", WRITERS[write]])
        read_both_ways(content.decode(errors="replace").replace("\r", "\n"), form)


@pytest.mark.parametrize("layout", ["%s", "0;0\n0;%s", "[[0,%s]]", "\N{OLD KEY}\n0\n%s\n"])
@pytest.mark.slow
def test_the_native_scan_at_its_limits(layout, scan):
    wholes = [
        0,
        1,
        10**17,
        10**18 - 1,
        10**18,
        2**62,
        2**63 // 10,
        2**63 // 10 + 1,
        2**63 - 1,
        2**63,
        10**19 - 1,
        2**64 + 5,
    ]
    tails = [
        "",
        ".",
        ".0",
        ".000",
        ".7e+01",
        ".8e+01",
        ".55e+01",
        ".0e+18",
        ".0e+99",
        ".0e+",
    ]
    tails.append(".000e+00")
    for sign, whole, tail in product(["", "-", "+", "0"], wholes, tails):
        read_both_ways(layout % f"{sign}{whole}{tail}", "auto")


@pytest.mark.parametrize("width", [1, 1023, 1024, 1025])
def test_the_native_scan_gives_back_a_row_that_it_cannot_finish(width, scan):
    grid = [[None if (i + j) % 7 == 0 else -j for j in range(width)] for i in range(9)]
    rows = [["X" if cell is None else str(cell) for cell in row] for row in grid]
    rows[4][-1], grid[4][-1] = "5e0", 5
    assert read("\n".join(map(",".join, rows)), "auto") == ([grid], "")


@pytest.mark.parametrize("text", ["-1,X\n3.0,1.5e+01,\n", "1 3\n-1 +2  3", '{"a":[[1]]}'])
def test_plain_text_is_read_natively(text, scan, monkeypatch):
    monkeypatch.delattr("dungeon._cli.read.grid.Cells.extend")
    assert read(text, "auto")[0]


def test_a_damaged_array_never_gives_a_traceback():
    numpy = pytest.importorskip("numpy")
    generator = random.Random(0)
    file = io.BytesIO()
    numpy.save(file, numpy.arange(6.0).reshape(2, 3))
    for _ in range(300):
        content = bytearray(file.getvalue())
        content[generator.randrange(6, 72)] = generator.choice(b"\0\1\2 ,-019(){'<>fiuOUVb")
        check_ends_cleanly(bytes(content))
