"""Random shapes, layouts, types, values and options, on every backend, against the oracle.

For a long run: `python tests/fuzz.py FIRST_SEED COUNT`.
"""

import random
import sys

import numpy as np

import dungeon
from dungeon import _backend
from layouts import DTYPES, LAYOUTS, whole_range
from oracles import forward_final_health, simple_table
from support import LIMITS, check_route, listed


def random_side(rng, longest):
    return rng.randint(1, rng.choice([3, 9, 20, longest]))


def random_cells(rng, dtype, count):
    """Cells of one size, with a few at the limits of the type or of a lane."""
    low, high = whole_range(dtype)
    size = 2 ** rng.choice([1, 3, 7, 7, 10, 15, 24, 27, 31, 40, 57, 64])
    least, most = max(low, -size), min(high, size // rng.choice([1, 1, 2, 10]))
    cells = [least + rng.getrandbits(70) % (most - least + 1) for _ in range(count)]
    limits = [value for value in LIMITS if low <= value <= high]
    for _ in range(rng.choice([0, 0, 1, 3])):
        cells[rng.randrange(count)] = rng.choice(limits)
    return cells


def laid_out(rng, values, dtype):
    """`values` in a random layout, or now and then as lists."""
    if rng.random() < 0.1:
        return values
    layout = np.copy if rng.random() < 0.3 else rng.choice(list(LAYOUTS.values()))
    return layout(np.array(values, dtype))


def random_case(rng):
    """A call's name, its arguments, and a check of what it returns."""
    call = rng.choice(["min_health"] * 3 + ["final_health", "best_route", "health_table"])
    call = "min_health_batch" if rng.random() < 0.1 else call
    count = rng.randint(1, 40) if call == "min_health_batch" else 1
    longest = 6 if count > 1 else 140 if rng.random() < 0.1 else 40
    shape = count, random_side(rng, longest), random_side(rng, longest)
    if count == 1 and rng.random() < 0.001:  # Large enough for long runs and kept lines.
        shape = 1, rng.randint(100, 300), rng.randint(250, 550)
    dtype = rng.choice([*DTYPES, "i1", "i2", "i4", "i8"])
    cells = random_cells(rng, dtype, shape[0] * shape[1] * shape[2])
    grids = np.array(cells, object).reshape(shape).tolist()
    share = rng.choice([0, 0, 0, 0.02, 0.1])
    masks = np.array([rng.random() < share for _ in cells]).reshape(shape).tolist()

    floor = rng.choice([1, 1, 1, 0, rng.randint(-99, 99), rng.choice(LIMITS)])
    deficit = simple_table(grids[0], floor=0)[0][0]
    near = max(0, deficit + rng.choice([-1, 0, 1, deficit, abs(rng.choice(cells))]))
    if rng.random() < 0.03:  # So that the cap, not the floor, lies at a limit.
        floor = rng.choice(LIMITS) - near
    rules = {"floor": floor, "cap": rng.choice([None, None, floor + near])}
    tables = [simple_table(*level, **rules) for level in zip(grids, masks, strict=True)]

    layer = slice(None) if call == "min_health_batch" else 0
    arguments = [laid_out(rng, grids[layer], dtype)]
    walls = laid_out(rng, masks[layer], rng.choice(["?", "?", *DTYPES])) if share else None
    rules["walls"] = masks[0]
    if call == "final_health":
        start = floor + rng.choice([deficit - 1, deficit, near, abs(rng.choice(LIMITS))])
        arguments.append(start if rules["cap"] is None else min(start, rules["cap"]))
        expected = forward_final_health(grids[0], arguments[1], **rules)
    elif call == "min_health_batch":
        expected = [table[0][0] for table in tables]
    else:
        expected = tables[0] if call == "health_table" else tables[0][0][0]

    def check(function):
        try:
            result = function(*arguments, **{**rules, "walls": walls})
        except OverflowError:
            assert isinstance(arguments[0], np.ndarray)
            needs = np.array(expected, object).ravel()
            assert any(not -(2**63) <= (need or 0) < dungeon.NO_ROUTE for need in needs)
            return
        if call == "best_route":
            check_route(result, grids[0], tables[0], **rules)
        else:
            assert (
                listed(result) if isinstance(result, np.ndarray) else result
            ) == expected

    return lambda: check(getattr(dungeon, call))


def run(seeds, backends):
    for seed in seeds:
        check = random_case(random.Random(seed))
        for name in backends:
            _backend.use(name)
            try:
                check()
            except Exception as error:
                raise AssertionError(f"seed {seed} fails on {name}") from error


if __name__ == "__main__":
    from dungeon._core import supported_backends

    first, count = map(int, sys.argv[1:])
    names = [*supported_backends(), "python"]
    run(range(first, first + count), names)
    print(f"{count:,} cases agree on {', '.join(names)}")
