"""Random calls, shapes, layouts, values and options, on every backend, against the oracle.

For a long run: `python tests/helpers/fuzz.py FIRST_SEED COUNT [BACKEND ...]`.
"""

import random
import re
import reprlib
import sys
from functools import partial
from math import prod

import numpy as np
import pytest

import dungeon
from dungeon import NO_ROUTE, _backend
from layouts import DTYPES, LAYOUTS, whole_range
from oracles import Level
from support import LIMITS, check_container, fields

CALLS = {
    "min_health": 6,
    "final_health": 3,
    "best_route": 6,
    "health_table": 3,
    "reach_table": 3,
    "min_health_batch": 2,
    "final_health_batch": 1.5,
    "health_table_batch": 0.7,
    "reach_table_batch": 0.7,
    "play": 1,
}
KINDS = [*DTYPES, "i1", "i1", "i2", "i4", "i4", "i8", "i8", "O"]
RANGES = {kind: whole_range(kind) for kind in DTYPES} | {"O": (-(2**200), 2**200)}
NEAR_LIMITS = {
    kind: [value for value in LIMITS if low <= value <= high]
    for kind, (low, high) in RANGES.items()
}
# What people write for "never go here", and for "a full refill".
SENTINELS = {kind: [low, low, high] for kind, (low, high) in RANGES.items()}
SENTINELS["i8"] += [-(10**18)]
SENTINELS["f4"] += [-(2**63), -(2**100), 2**127]
SENTINELS["f8"] += [int(-1e30), 2**63, int(-1e300), int(1e300)]
SENTINELS["O"] += [-(2**63), -(10**30), 2**110, -(2**118)]
SIDES = "top", "bottom", "left", "right"


class Case:
    """One call, drawn from a seed. `rules` holds for the oracle what `options` gives."""

    def __init__(self, seed, shape=None):
        self.rng = rng = random.Random(seed)
        [self.call] = rng.choices(list(CALLS), CALLS.values())
        self.question = self.call.removesuffix("_batch")
        self.is_batch = self.question != self.call
        self.shape = (2,) * self.is_batch + shape if shape else self.random_shape()
        self.bits = rng.choice([0, 1, 3, 3, 7, 7, 7, 10, 15, 24, 27, 31, 40, 57, 64])
        self.bad_place = None
        self.rules, self.options = {}, {}

        walls = self.draw_walls()
        cells, self.grid = self.random_plane("grids" if self.is_batch else "grid", walls)
        if rng.random() < 0.4:
            self.draw_moves("right", walls[..., 1:] | walls[..., :-1])
            self.draw_moves("down", walls[..., 1:, :] | walls[..., :-1, :])
        for name, call_without in ("entrances", "health_table"), ("exits", "reach_table"):
            if rng.random() < 0.3 and self.question not in (call_without, "play"):
                self.rules[name] = self.options[name] = self.random_doors()
        self.levels = [
            Level(grid, **{name: self.rule_of(index, name) for name in self.rules})
            for index, grid in enumerate((cells if self.is_batch else cells[None]).tolist())
        ]
        self.arguments = [self.grid]
        self.draw_limits()
        if self.question in ("final_health", "reach_table"):
            self.arguments.append(self.start)
        expected = list(map(self.ask_oracle, self.levels))
        self.expected = expected if self.is_batch else expected[0]

    def chance(self, share):
        return self.rng.random() < share

    def integers(self, low, high, shape):
        count = prod(shape)
        bits = np.frombuffer(self.rng.randbytes(8 * count), np.uint64).reshape(shape)
        if high - low < 2**63:
            return ((bits >> np.uint64(1)).view("i8") % (high - low + 1) + low).astype("O")
        return bits.astype("O") % (high - low + 1) + low

    def random_mask(self, shape, share):
        bits = np.frombuffer(self.rng.randbytes(prod(shape)), np.uint8)
        return bits.reshape(shape) < 256 * share

    def random_shape(self):
        side, luck = self.rng.randint, self.rng.random()
        if self.is_batch:
            if luck < 0.01:  # Around the longest rows that are loaded whole.
                return side(15, 20), side(1, 2), side(120, 135)
            longest = 12 if luck < 0.05 else 4
            return side(1, self.rng.choice([3, 20, 40])), side(1, longest), side(1, longest)
        if luck < 0.00005:  # Several blocks of a list.
            return side(100, 300), side(250, 550)
        if luck < 0.001:  # Around where the early exit begins.
            return side(90, 140), side(90, 140)
        if luck < 0.005:  # Long enough for segments.
            return (side(1, 5), side(250, 600))[:: self.rng.choice([1, -1])]
        if luck < 0.015:
            return (side(1, 10), side(30, 200))[:: self.rng.choice([1, -1])]
        if luck < 0.025:
            return side(8, 70), side(8, 70)
        # Vectors begin at 128 cells.
        least, most = self.rng.choice([(1, 3), (1, 5), (1, 8), (9, 14), (5, 20), (1, 34)])
        return side(least, most), side(least, most)

    def random_values(self, kind, shape):
        """Integers of one size, and a few at the limits of the type or of a lane."""
        rng, (low, high) = self.rng, RANGES[kind]
        size = 2 ** (self.bits if self.chance(0.85) else rng.randint(0, 40))
        most = size // rng.choice([1, 1, 1, 2, 10])
        values = self.integers(max(low, -size), min(high, most), shape)
        if values.size and self.chance(0.25):
            for _ in range(rng.choice([1, 1, 3])):
                values.flat[rng.randrange(values.size)] = rng.choice(NEAR_LIMITS[kind])
        if self.chance(0.08):
            where = self.random_mask(shape, rng.choice([0.02, 0.2]))
            values[where] = rng.choice(SENTINELS[kind])
        return values

    def laid_out(self, array):
        luck = self.rng.random()
        if luck < 0.35 or not array.size:
            return array
        if array.dtype == "O" or luck < 0.47:
            return array.tolist()
        if luck < 0.5:
            return tuple(array)
        if luck < 0.53:
            return memoryview(array)
        return self.rng.choice(list(LAYOUTS.values()))(array)

    def random_plane(self, name, ignored):
        """Values in the shape of `ignored`, and the same as an argument."""
        kind, shape = self.rng.choice(KINDS), ignored.shape
        if self.chance(0.03):
            small = self.random_values(kind, [self.rng.choice([1, n]) for n in shape])
            return np.broadcast_to(small, shape), np.broadcast_to(small.astype(kind), shape)
        values = self.random_values(kind, shape)
        array = values.astype(kind)
        if array.dtype.kind in "fO" and array.size:
            if self.chance(0.5):
                array[ignored] = self.rng.choice([np.nan, np.inf, 0.5])
            place = tuple(map(self.rng.randrange, shape))
            may_spoil = not (ignored[place] or self.bad_place or self.call == "play")
            if may_spoil and self.chance(0.04):
                array[place] = self.rng.choice([np.nan, -np.inf, 1.5])
                self.bad_place = name + "".join(f"[{index}]" for index in place)
        return values, self.laid_out(array)

    def draw_walls(self):
        share = self.rng.choice([0, 0, 0, 0, 0.01, 0.03, 0.12])
        if not share:
            return np.zeros(self.shape, bool)
        walls = self.random_mask(self.shape[-2:] if self.chance(0.3) else self.shape, share)
        if self.chance(0.9):
            walls[..., 0, 0] = walls[..., -1, -1] = False
        kind = "?" if self.chance(0.6) else self.rng.choice(KINDS)
        self.rules["walls"], self.options["walls"] = (
            walls,
            self.laid_out(walls.astype(kind)),
        )
        return np.broadcast_to(walls, self.shape)

    def draw_moves(self, name, ignored):
        luck, kind = self.rng.random(), self.rng.choice(KINDS)
        if luck < 0.55:
            self.rules[name], self.options[name] = self.random_plane(name, ignored)
        elif luck < 0.7:
            self.rules[name] = self.options[name] = self.random_values(kind, (1,))[0]
        elif luck < 0.95:  # A row, a column, or one plane for a whole batch.
            shape = ignored.shape[-2:] if self.chance(0.7) else ignored.shape
            values = self.random_values(kind, [self.rng.choice([1, n]) for n in shape])
            self.rules[name], self.options[name] = (
                values,
                self.laid_out(values.astype(kind)),
            )
            if len(values) == 1 and not self.is_batch and self.chance(0.5):
                self.options[name] = values.astype(kind)[0]

    def rule_of(self, index, name):
        rule = self.rules[name]
        if not isinstance(rule, np.ndarray) or name in ("entrances", "exits"):
            return rule
        return (rule[index % len(rule)] if rule.ndim == 3 else rule).tolist()

    def random_doors(self):
        rng, (height, width) = self.rng, self.shape[-2:]
        if self.chance(0.3):
            return rng.choice(SIDES)
        cells = [
            (rng.randrange(-height, height), rng.randrange(-width, width))
            for _ in range(rng.choice([1, 1, 2, 3, 6, height + width]))
        ]
        return rng.choice([cells[0], cells, cells, np.array(cells)])

    def draw_limits(self):
        """In a batch, any of them may be one for each grid."""
        names = "floor", "cap", "start", "finish"
        own = [name for name in names if self.is_batch and self.chance(0.25)]
        shared = self.random_limits(self.levels[0])
        for level in self.levels:
            floor, cap, start, finish = self.random_limits(level) if own else shared
            level.floor, level.cap, level.start, level.finish = shared
            if "finish" in own:
                level.finish = finish
            if "floor" in own:
                level.floor = floor if level.cap is None else min(floor, level.cap)
            if "cap" in own:
                level.cap = None if cap is None else max(cap, level.floor, level.start)
            if "start" in own:
                level.start = start if level.cap is None else min(start, level.cap)
        limits = dict(zip(names, shared, strict=True))
        for name in own:
            limits[name] = values = [getattr(level, name) for level in self.levels]
            if None not in values and max(map(abs, values)) < NO_ROUTE and self.chance(0.7):
                limits[name] = np.array(values[::-1], "i8")[::-1]
        for level in self.levels:
            if "start" in own and level.start == NO_ROUTE:  # It marks a grid with no route.
                level.start = level.floor - 1
        self.start = limits.pop("start")
        self.options |= limits
        if self.question in ("reach_table", "play"):
            del self.options["finish"]

    def random_limits(self, first):
        """A floor, a cap and a start, which are often just enough or just too little."""
        rng = self.rng
        enough = rng.randint(0, 2**self.bits * rng.choice([1, 3, sum(self.shape)]))
        if self.chance(0.15):
            enough = (first.min_health(first.health_table()) or 1) - 1
        headroom = rng.choice([max(0, enough - 1), enough, 2 * enough + 1])
        floor = rng.choice([1, 1, 1, 1, 0, rng.randint(-99, 99), rng.choice(LIMITS)])
        if self.chance(0.03):  # So that the cap, not the floor, lies at a limit.
            floor = rng.choice(LIMITS) - headroom
        if self.chance(0.05):
            headroom = abs(rng.choice(LIMITS))
        cap = rng.choice([None, None, floor + headroom])
        start = floor + rng.choice([enough - 1, enough, headroom, 4 * enough])
        if self.chance(0.15):
            start = rng.choice([0, floor + abs(rng.choice(LIMITS))])
        finish = None
        if self.chance(0.3) and self.question not in ("reach_table", "play"):
            finish = floor + rng.choice(
                [-1, 1, 2, rng.randint(0, enough), headroom, headroom + 1]
            )
            finish = rng.choice(LIMITS) if self.chance(0.1) else finish
        return floor, cap, start if cap is None else min(start, cap), finish

    def ask_oracle(self, level):
        if self.call == "play":
            return self.draw_play(level)
        if self.question in ("final_health", "reach_table"):
            reach = level.reach_table(level.start)
            return reach if self.question == "reach_table" else level.final_health(reach)
        if self.call == "best_route" and self.chance(0.5):
            self.options["start"] = self.start
            return level.richest_route(level.reach_table(self.start), self.start)
        needs = level.health_table()
        if self.call == "best_route":
            return level.safest_route(needs)
        return needs if self.question == "health_table" else level.min_health(needs)

    def draw_play(self, level):
        entrance = i, j = tuple(self.rng.randrange(side) // 2 for side in self.shape)
        moves = ""
        while i < level.height and j < level.width and not level.walls[i][j]:
            moves += self.rng.choice("RD")
            i, j = i + (moves[-1] == "D"), j + (moves[-1] == "R")
        self.arguments += moves[:-1], self.start
        self.options["entrance"] = entrance
        return level.play(moves[:-1], self.start, entrance) if moves else ValueError

    def check(self):
        call = partial(getattr(dungeon, self.call), *self.arguments, **self.options)
        as_array = isinstance(self.grid, np.ndarray)
        if self.call.endswith("table_batch") and type(self.grid) is tuple:  # of arrays
            call, as_array = lambda listed=call: np.array(listed()), True
        if self.bad_place:
            # In a batch, an earlier grid's answer may be too large for the array.
            with pytest.raises((dungeon.GridError, OverflowError)) as caught:
                call()
            if caught.type is not OverflowError or not self.is_batch:
                assert caught.match("^" + re.escape(self.bad_place) + " is ")
        elif self.expected is ValueError:
            with pytest.raises(ValueError, match="wall"):
                call()
        elif self.is_batch or self.call.endswith("table"):
            is_forwards = len(self.arguments) == 2
            blank = dungeon.UNREACHED if is_forwards else dungeon.NO_ROUTE
            check_container(call, self.expected, as_array, blank)
        else:
            found = fields(call()) if self.call in ("best_route", "play") else call()
            assert found == self.expected, f"got {found}"

    def __str__(self):
        def brief(value):
            if isinstance(value, np.ndarray):
                return f"<{value.dtype.str} {value.shape} strides {value.strides}>"
            return str(value) if isinstance(value, int) else reprlib.repr(value)

        options = [f"{name}={brief(value)}" for name, value in self.options.items()]
        arguments = ", ".join([*map(brief, self.arguments), *options])
        expected = self.bad_place or brief(self.expected)
        return f"{self.call}({arguments}) on shape {self.shape}, expecting {expected}"


def run(seeds, backends, shape=None):
    before, step = dungeon.backend(), 1 if shape else 50  # To switch backends is slow.
    try:
        for at in range(0, len(seeds), step):
            cases = {seed: Case(seed, shape) for seed in seeds[at : at + step]}
            for name in backends:
                _backend.use(name)
                for seed, case in cases.items():
                    try:
                        case.check()
                    except (Exception, pytest.fail.Exception) as error:
                        raise AssertionError(
                            f"seed {seed} fails on {name}: {case}"
                        ) from error
    finally:
        _backend.use(before)


if __name__ == "__main__":
    first, count, *names = sys.argv[1:]
    if not names:
        from dungeon._core import supported_backends

        names = [*supported_backends(), "python"]
    run(range(int(first), int(first) + int(count)), names)
    print(f"{int(count):,} cases agree on {', '.join(names)}")
