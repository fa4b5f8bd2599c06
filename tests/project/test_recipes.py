"""Each recipe of the manual against an oracle, on every kind of input that it claims."""

import doctest
import random
import re
from itertools import combinations, product

import pytest

np = pytest.importorskip("numpy")

import dungeon
from oracles import BruteLevel, Level, brute_min_health, least_start, path_of, verdict
from support import ROOT, fields, random_grid, random_moves, random_walls

ROUNDS = 25


@pytest.fixture(scope="module")
def recipes():
    """The functions that the page defines."""
    page = (ROOT / "docs/recipes.md").read_text("utf-8")
    source = "\n".join(re.findall(r"```pycon\n(.*?)```", page, re.S))
    names = {"np": np, "dungeon": dungeon}
    for example in doctest.DocTestParser().get_examples(source):
        if example.source.startswith("def "):
            exec(example.source, names)
    return names


class Form:
    """Gives the oracle's whole numbers to a recipe as lists, as int8, or as tenths."""

    def __init__(self, name):
        self.name = name
        self.rng = random.Random(name)

    def grid(self, longest=4):
        """Its cells reach the ends of int8, where a careless sum wraps round."""
        shape = self.rng.randint(1, longest), self.rng.randint(1, longest)
        return random_grid(self.rng, *shape, -128, 127), shape

    def number(self, value):
        return value / 10 if self.name == "decimals" and value is not None else value

    def plane(self, rows):
        if self.name == "lists":
            return rows
        return np.array(rows, "i1") if self.name == "int8" else np.array(rows) / 10

    def options(self, rules):
        options = {"floor": 1} | rules
        for name in {*options} - {"walls", "exits"}:
            is_plane = isinstance(options[name], list)
            options[name] = (self.plane if is_plane else self.number)(options[name])
        return options | ({"decimals": 1} if self.name == "decimals" else {})


@pytest.fixture(params=["lists", "int8", "decimals"])
def form(request, backend):
    return Form(request.param)


@pytest.fixture(params=["lists", "int8"])
def whole(request, backend):
    return Form(request.param)


def every_route(height, width):
    for downs in combinations(range(height + width - 2), height - 1):
        yield "".join("RD"[step in downs] for step in range(height + width - 2))


def test_every_recipe_is_tested_here(recipes):
    defined = {name for name, each in recipes.items() if type(each) is type(every_route)}
    assert len(defined) == 10
    assert {name for name in defined if f"test_{name}" not in globals()} == set()


def test_best_order(recipes, form):
    for _ in range(ROUNDS):
        (first, *_), _ = form.grid()
        (second, *_), _ = form.grid()
        zeros = [[0] * (len(first) + 1)] * (len(second) + 1)
        least = brute_min_health(zeros, floor=0, right=first, down=[[x] for x in second])
        options = {"decimals": 1} if form.name == "decimals" else {}
        order = recipes["best_order"](form.plane(first), form.plane(second), **options)
        assert order.start_health == form.number(least)


def test_shares_that_survive(recipes, form):
    for _ in range(ROUNDS):
        base, shape = form.grid()
        scenarios = [random_grid(form.rng, *shape, -128, 127) for _ in range(8)]
        rules = {"cap": 900, "finish": 20, "down": -3}
        level = Level(base, **rules)
        plan = level.safest_route(level.health_table())[1]
        needs = [brute_min_health(each, **rules) for each in scenarios]
        finished = [verdict(Level(each, **rules), plan, 90)[1] for each in scenarios]
        shares = recipes["shares_that_survive"](
            form.plane(base), form.plane(scenarios), form.number(90), **form.options(rules)
        )
        assert shares == (sum(need <= 90 for need in needs) / 8, sum(finished) / 8)


def test_start_for_each_cap(recipes, form):
    for _ in range(ROUNDS):
        (grid, _), caps = form.grid(), [40, 150, 300]
        needs = [form.number(brute_min_health(grid, cap=cap)) for cap in caps]
        blank = np.inf if form.name == "decimals" else dungeon.NO_ROUTE
        given = form.plane(grid), [*map(form.number, caps)]
        found = recipes["start_for_each_cap"](*given, **form.options({}))
        assert found == [blank if need is None else need for need in needs]


def need_on_arrival(level, reserve, moves):
    gains, path = level.gains(moves, (0, 0)), path_of(moves)

    def survives(start):
        levels = level.replay(gains, start)
        arrivals = zip(levels[1::2], path[1:], strict=False)
        keeps = all(health >= level.floor + reserve[i][j] for health, (i, j) in arrivals)
        return keeps and (level.left_after(gains, start) or 0) >= level.goal

    return least_start(survives, 1, level.cap or 9999)


def test_need_with_reserves(recipes, form):
    for _ in range(ROUNDS):
        grid, shape = form.grid()
        reserve = random_grid(form.rng, *shape, 0, 127)
        cap = form.rng.choice([None, 300])
        rules = {"cap": cap, "finish": 9, "walls": random_walls(form.rng, *shape)}
        rules |= random_moves(form.rng, *shape, -9, 0 if cap else 9)
        level = BruteLevel(grid, **rules)
        routes = [moves for moves, end in level.walks(0, 0) if end in level.exits]
        needs = {need_on_arrival(level, reserve, moves) for moves in routes} - {None}
        given = form.plane(grid), form.plane(reserve)
        found = recipes["need_with_reserves"](*given, **form.options(rules))
        assert found == form.number(min(needs, default=None))


def test_share_of_routes(recipes, form):
    for _ in range(4):
        grid, shape = form.grid()
        rules = {"walls": random_walls(form.rng, *shape), "cap": 200}
        finished = [verdict(Level(grid, **rules), x, 120)[1] for x in every_route(*shape)]
        given = form.plane(grid), form.number(120), 1500
        share = recipes["share_of_routes"](*given, **form.options(rules))
        assert share == pytest.approx(np.mean(finished), abs=0.05)


def with_added(grid, place, gain):
    changed = [list(row) for row in grid]
    changed[place[0]][place[1]] += gain
    return changed


def test_what_if(recipes, whole):
    for _ in range(ROUNDS):
        (grid, _), potion = whole.grid(), whole.rng.choice([0, 3, 140])
        for place, need in np.ndenumerate(recipes["what_if"](whole.plane(grid), potion)):
            level = Level(with_added(grid, place, potion))
            assert need == level.min_health(level.health_table())


def test_hint(recipes, form):
    for _ in range(ROUNDS):
        grid, shape = form.grid()
        i, j = here = [form.rng.randrange(side) for side in shape]
        rules = {"cap": 200, "right": -2}
        level = BruteLevel(with_added(grid, here, -grid[i][j]), entrances=here, **rules)
        expected = level.richest_route(level.reach_table(99), 99)
        given = form.plane(grid), here, form.number(99)
        found = fields(recipes["hint"](*given, **form.options(rules)))
        assert (found and found[1:3]) == (expected and expected[1:3])


def test_tuned(recipes, whole):
    for _ in range(8):
        (grid, _), target = whole.grid(3), whole.rng.choice([1, 7, 200])
        assert brute_min_health(recipes["tuned"](whole.plane(grid), target)) == target
    with pytest.raises(ValueError, match="from 1 up"):
        recipes["tuned"](grid, 0)


def test_grades(recipes, form):
    for _ in range(ROUNDS):
        grid, shape = form.grid(3)
        answers = [*every_route(*shape), "R", "DDD", "x"]
        least = brute_min_health(grid, right=-1)
        found = recipes["grades"](form.plane(grid), answers, **form.options({"right": -1}))
        for moves, grade in zip(answers, found, strict=True):
            survived, finished, *_, bad_move = verdict(Level(grid, right=-1), moves, least)
            word = "is" if finished else "stops" if survived else "dies"
            assert grade.split()[0] == ("move" if bad_move >= 0 else word)


def test_spare_health(recipes, whole):
    """It is the largest trap after a cell that some route through that cell survives."""
    for _ in range(ROUNDS):
        grid, shape = whole.grid(3)
        rules = {"walls": random_walls(whole.rng, *shape), "cap": 250}
        level = BruteLevel(grid, **rules)
        routes = [moves for moves, end in level.walks(0, 0) if end in level.exits]
        found = recipes["spare_health"](whole.plane(grid), 150, **rules)
        for cell in product(*map(range, shape)):
            spare = -1
            for moves in (each for each in routes if cell in path_of(each)):
                gains, after = level.gains(moves, (0, 0)), 2 * sum(cell) + 1
                held, need = (
                    level.left_after(gains[:after], 150),
                    level.need_of(gains[after:]),
                )
                if held is not None and need is not None:
                    spare = max(spare, held - need)
            assert found[cell] == spare
