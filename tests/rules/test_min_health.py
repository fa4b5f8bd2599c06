"""`min_health` on lists, and proof that these tests catch the usual wrong solvers."""

import json
import random
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dungeon import Solution, min_health
from oracles import brute_min_health, searched_min_health
from support import CLASSIC, LIMITS, NINE, ROOT, grids, random_grid

PUBLISHED = ROOT.parent / "shared" / "cases" / "published.jsonl"
HUGE = 2**40


@pytest.mark.parametrize(
    ("grid", "expected"),
    [
        (CLASSIC, 7),
        (NINE, 9),
        ([[0]], 1),
        ([[-900] * 3], 2701),
        ([[-(2**31)] * 2], 4294967297),
        ([[-(2**63)]], 2**63 + 1),
        ([[-(2**63) + 2]], 2**63 - 1),
        ([[-(10**6), 0]], 1000001),
        ([[-4, -1], [-2, -6], [3, -5]], 9),
        ([[0, -2, 9], [0, -1, 0], [-9, -9, -6]], 3),
        ([[0, HUGE, -HUGE], [-5, -2 * HUGE, 0], [0, 0, 0]], 1),
        ([[0, HUGE, -2 * HUGE], [-5, -2 * HUGE, 0], [0, 0, 0]], 6),
        ([[10**400, -(10**400) - 4]], 5),
    ],
)
def test_known_answers(backend, grid, expected):
    assert min_health(grid) == expected
    assert Solution().calculateMinimumHP(dungeon=grid) == expected


@pytest.mark.skipif(not PUBLISHED.exists(), reason="the published cases are not here")
def test_published_answers(backend):
    cases = [json.loads(line) for line in PUBLISHED.read_text("utf-8").splitlines()]
    assert cases
    for case in cases:
        assert min_health(case["grid"]) == case["answer"], case["source"]


@given(grids(st.integers(-20, 20) | st.sampled_from(LIMITS), longest=4))
def test_any_small_grid_against_every_route(backend, grid):
    assert min_health(grid) == brute_min_health(grid)


@given(grids(st.integers(-50, 50), longest=12), st.integers(1, 2**70))
def test_transposing_and_scaling(backend, grid, factor):
    answer = min_health(grid)
    assert answer == searched_min_health(grid)
    assert min_health(list(zip(*grid, strict=True))) == answer
    scaled = [[cell * factor for cell in row] for row in grid]
    assert min_health(scaled) == (answer - 1) * factor + 1


def check_mixed_grids(solve):
    rng = random.Random(1)
    for height, width, gain in product(range(1, 6), range(1, 6), range(10)):
        grid = random_grid(rng, height, width, -9, gain)
        assert solve(grid) == brute_min_health(grid)
        # A late loss rewards the route that arrives with the most, not the safest one.
        grid = random_grid(rng, height, width, -9, 9)
        grid[-1][-1] = -3 * gain
        assert solve(grid) == brute_min_health(grid)
    for gain in range(10):
        grid = random_grid(rng, 20, 21, -9, gain)
        assert solve(grid) == searched_min_health(grid)


def check_large_gains_pay_for_large_losses(solve):
    """The pair sits in each part of a grid that is large enough for the lanes."""
    for size, (i, j) in product(LIMITS, [(0, 0), (9, 8), (17, 17)]):
        if size > 0:
            grid = [[-max(2**101, 4 * size)] * 19 for _ in range(18)]
            for row in grid[: i + 1]:
                row[0] = 0
            for row in grid[i:]:
                row[-1] = 0
            grid[i] = [0] * 19
            grid[i][j : j + 2] = size, -size - 3
            assert solve(grid) == 4
            if size < 2**62:  # The same, with nothing that is beyond the lanes anyway.
                assert solve([[max(cell, -size - 9) for cell in row] for row in grid]) == 4


CHECKS = [check_mixed_grids, check_large_gains_pay_for_large_losses]


@pytest.mark.parametrize("check", CHECKS)
def test_checks_pass(backend, check):
    check(min_health)


def forward_greedy(grid):
    """Keeps, at each cell, the way in that has needed the least so far."""
    best = {(0, -1): (1, 0)}
    for i, row in enumerate(grid):
        for j, cell in enumerate(row):
            ways = [best[place] for place in ((i - 1, j), (i, j - 1)) if place in best]
            best[i, j] = min(
                (max(need, 1 + lost - cell), lost - cell) for need, lost in ways
            )
    return best[i, j][0]


def saturating(bits):
    def solve(grid):
        highest = 2 ** (bits - 1) - 1
        row = [highest] * (len(grid[0]) - 1) + [1, highest]
        for cells in reversed(grid):
            for j in reversed(range(len(cells))):
                row[j] = min(highest, max(1, min(row[j], row[j + 1]) - cells[j]))
        return row[0]

    return solve


@pytest.mark.parametrize(
    ("check", "wrong"),
    [
        (check_mixed_grids, forward_greedy),
        *((check_large_gains_pay_for_large_losses, saturating(n)) for n in (16, 32, 64)),
    ],
)
def test_checks_fail_wrong_solvers(check, wrong):
    assert wrong(CLASSIC) == 7
    with pytest.raises(AssertionError):
        check(wrong)
