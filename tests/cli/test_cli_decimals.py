"""--decimals: text is read exactly, and health is printed with that many decimals."""

import io
import json
import random
from decimal import Decimal

import pytest

from cli_support import answers, refusal, run
from oracles import Level

PLAN = "-1.5,0.25\n-0.1,-2\n"
CENTS = "--decimals", 2


@pytest.mark.parametrize("decimals", [0, 2, 3, 9])
def test_every_format_against_whole_units(backend, decimals):
    rng = random.Random(decimals)
    for _ in range(10):
        grid = [
            [Decimal(rng.randint(-90000, 30000) * 5) / 10000 for _ in range(4)]
            for _ in range(3)
        ]
        level = Level([[round(x * 10**decimals) for x in row] for row in grid], floor=0)
        need = Decimal(level.min_health(level.health_table())).scaleb(-decimals)
        rows = [" ".join(f"{x:.4f}" for x in row) for row in grid]
        spaced = "\n".join(rows)
        for text in [
            spaced,
            spaced.replace(" ", ","),
            "a;b;c;d\n" + spaced.replace(" ", ";").replace(".", ","),
            f"[[{'], ['.join(rows).replace(' ', ', ').replace(',,', ',')}]]",
            f"3 4\n{spaced}",
            f"ncols 4\nnrows 3\ncellsize 1\n{spaced}",
        ]:
            assert answers(text, "--decimals", decimals, "--floor", 0) == [
                f"{need:.{decimals}f}"
            ]


def test_text_never_passes_through_a_float(backend):
    assert answers("[[-2.675, -1.115]]", *CENTS, "--floor", 0) == ["3.80"]
    assert answers("[[0]]", *CENTS, "--floor", "2.6750") == ["2.68"]
    assert answers("[[-1e-9]]", "--decimals", 9, "--floor", 0) == ["0.000000001"]


def test_a_mark_before_three_digits(backend):
    for text in "-1.250;-1.000", "-1,250;-1,000", "-1.250\t-1.000":
        assert "is ambiguous" in refusal(text, *CENTS)
        assert answers(text, "--decimals", 3) == ["3.250"]
    assert answers("-1.250;-0,5", "--decimals", 3) == ["1251.500"]
    assert "is ambiguous" in refusal("-1.250;-1,000", "--decimals", 3)
    assert "is ambiguous" in refusal('"-1,250",-12\n-3,-500', "--decimals", 3)
    assert answers("[[0]]", "--decimals", 3, "--floor", "1.250") == ["1.250"]
    assert "is ambiguous" in refusal("[[0]]", *CENTS, "--floor", "1.250")


def test_what_has_two_readings_is_still_refused(backend):
    assert "commas may be inside numbers" in refusal("-7,5\n-3,25\n", *CENTS)
    assert answers("-7,5\n-3,25\n", *CENTS, "--format", "table") == ["8.00"]
    assert "--index" in refusal("0,-1.5,2.5\n1,-3.5,1.5\n2,4.5,-1.5\n", *CENTS)
    assert "expected a size" in refusal("1.5 1\n-1\n", *CENTS, "--format", "contest")


def test_routes_tables_json_and_pictures(backend):
    assert answers(PLAN, *CENTS, "--route", "--table") == [
        *("4.25", "moves: RD", "health: 4.25 -> 2.75 3.00 1.00"),
        *("tightest: health 1.00 at row 1, column 1", "4.25 2.75", "3.10 3.00"),
    ]
    [line] = answers(PLAN, *CENTS, "--json", "--start", "4.7", "--play", "DR", "--route")
    found = json.loads(line)
    assert (found["min_health"], found["final_health"]) == (4.25, 1.45)
    assert (found["play"]["health"], found["play"]["need"]) == ([3.2, 3.1, 1.1], 4.6)
    assert found["route"]["path"] == [[0, 0], [1, 0], [1, 1]]
    drawing = "\n".join(answers(PLAN, *CENTS, "--show", "--start", "4.3", "--finish", "1"))
    for part in "[-1.50]", "(-0.10)", "*-2.00*", "health 1.00, where 1.00 is wanted":
        assert part in drawing
    long = answers(" ".join(["-0.01", "0.005"] * 300), *CENTS, "--show")
    assert any(
        line.startswith("health along the route, from a start of 4.00") for line in long
    )


@pytest.mark.slow
def test_a_plot_and_an_array(backend, np, tmp_path):
    pytest.importorskip("matplotlib")
    saved, picture = io.BytesIO(), tmp_path / "plan.svg"
    np.save(saved, np.array([[-1.5, 0.25], [-0.1, -2]], "f4"))
    for content in PLAN, saved.getvalue():
        assert answers(content, *CENTS, "--plot", picture, "--cap", 9, "--start", 5) == [
            "1.75"
        ]
        assert "the least starting health is 4.25" in picture.read_text("utf-8")
        assert "<!-- -0.10 -->" in picture.read_text("utf-8")


def test_a_total_that_was_summed_as_floats(backend):
    table = "a,b,Total\n-0.1,-0.2,{}\n-1.1,-2.2,-3.3000000000000003\n"
    assert run(table.format(-0.1 - 0.2), *CENTS)[:2] == (0, "3.50\n")
    assert "is not the sum" in refusal(table.format(-0.32), *CENTS)


def test_errors(backend):
    assert "line 1, column 1: '-1.5' is a fraction; pass --decimals" in refusal(PLAN)
    assert "--floor: '0.5' is a fraction; pass --decimals" in refusal(
        "[[1]]", "--floor", 0.5
    )
    assert "--decimals" in refusal(PLAN, "--decimals", 10)
    assert "--cap is 0.50; it must be at least" in refusal(PLAN, *CENTS, "--cap", "0.5")
    assert "fewer decimals" in refusal("[[-1e13]]", *CENTS)
    assert "4,000 digits" in refusal("[[1e-99999999]]", *CENTS)
