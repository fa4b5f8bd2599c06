"""Builds other Cython modules, and calls the C entry from them.

They are compiled against the .pxd files of the last release, as a user's wheel was.
The manual's example is compiled against today's.
"""

import random
import re
import shutil
import subprocess
import sys
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

import pytest

np = pytest.importorskip("numpy")
pytest.importorskip("Cython")

from layouts import DTYPES, LAYOUTS
from oracles import Level, simple_table
from support import (
    NINE,
    ROOT,
    child_environment,
    random_doors,
    random_grid,
    random_moves,
    random_walls,
)

pytestmark = [
    pytest.mark.native,
    pytest.mark.skipif(not find_spec("dungeon._core"), reason="not built"),
]


def build(folder, name):
    command = [sys.executable, "-m", "Cython.Build.Cythonize", "-i", "-M", f"{name}.pyx"]
    environment = child_environment(CFLAGS="-O0", LD_PRELOAD="")
    subprocess.run(command, cwd=folder, env=environment, check=True)
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(folder)
        return import_module(name)


def build_for_last_release(folder, name):
    shutil.copytree(ROOT / "tests/embedding" / "last_release", folder, dirs_exist_ok=True)
    shutil.copy(ROOT / "tests/embedding" / f"{name}.pyx", folder)
    module = build(folder, name)
    sources = (folder / f"{name}.c.dep").read_text().split()
    assert str(Path("dungeon", "_core.pxd")) in sources, "the copy was not used"
    return module


@pytest.fixture(scope="session")
def caller(tmp_path_factory):
    return build_for_last_release(tmp_path_factory.mktemp("caller"), "caller")


@pytest.fixture
def solve(caller, compiled):
    call = caller.solve
    return lambda grid: call(grid.ctypes.data, grid.itemsize, grid.shape, grid.strides)


@pytest.mark.parametrize("dtype", ["i1", "i2", "i4", "i8"])
def test_widths_and_layouts(solve, dtype):
    for shape in (1, 1), (3, 50), (70, 45):
        grid = random_grid(random.Random(13), *shape, -100, 10)
        expected = "ok", simple_table(grid)[0][0]
        for name, layout in LAYOUTS.items():
            if name != "swapped":
                assert solve(layout(np.array(grid, dtype))) == expected


def test_overflow_reaches_the_caller(solve):
    assert solve(np.array([[2 - 2**63]])) == ("ok", 2**63 - 1)
    assert solve(np.array([[1 - 2**63]])) == ("overflow", -1)
    assert solve(np.full((40, 40), -(2**58))) == ("overflow", -1)


def test_bad_arguments(caller):
    solve, grid = caller.solve, np.array(NINE, "i8")
    for address, size, shape in [
        (0, 8, (2, 3)),
        (grid.ctypes.data, 3, (2, 3)),
        (grid.ctypes.data, 8, (0, 3)),
        (grid.ctypes.data, 8, (2, -1)),
    ]:
        assert solve(address, size, shape, grid.strides) == ("bad argument", -1)
    assert solve(grid.ctypes.data, 8, (2**62, 2**62), (0, 0)) == ("no memory", -1)


@pytest.fixture(scope="session")
def ask(tmp_path_factory):
    return build_for_last_release(tmp_path_factory.mktemp("querier"), "querier").ask


@pytest.mark.parametrize("layout", [name for name in LAYOUTS if name != "swapped"])
def test_every_rule_through_a_query(ask, compiled, layout):
    rng, lay = random.Random(layout), LAYOUTS[layout]
    for dtype in DTYPES[:-1] * 3:
        shape, signed = (rng.randint(2, 20), rng.randint(2, 20)), dtype.replace("u", "i")
        grid = random_grid(rng, *shape, -3 * (dtype == signed), 3)
        moves, doors = random_moves(rng, *shape, -2, 1), random_doors(rng, *shape, 3)
        rules = {
            "walls": random_walls(rng, *shape, 0.05),
            **rng.choice([moves, {"right": -1, "down": 2**40}]),
            "floor": rng.randint(-2, 2),
            "cap": rng.randint(9, 60),
            "finish": rng.randint(0, 12),
            "entrances": rng.choice(["top", "left", doors[0], doors[:2]]),
            "exits": rng.choice(["bottom", "right", doors[2], doors]),
        }
        rules = dict(rng.sample(sorted(rules.items()), rng.randint(0, 8)))
        given = {
            name: lay(np.array(rule, signed)) if isinstance(rule, list) else rule
            for name, rule in rules.items()
        }
        level, cells = Level(grid, **rules), lay(np.array(grid, dtype))
        assert ask(cells, **given) == level.min_health(level.health_table())
        assert ask(cells, 9, **given) == level.final_health(level.reach_table(9))


def test_a_bad_query(ask, compiled):
    grid = np.array(NINE, "f8")
    for bad in [
        {"extra_size": 8},
        {"cap": 0},
        {"cap": 5, "start": 6},
        {"exits": (2, 0)},
        {"exits": (0, -4)},
        {"exits": "middle"},
        {"entrances": np.array([[0, 0], [-(2**63), 0]])},
        {"entrances": np.array([[0.5, 0]])},
        {"entrances": np.zeros((1, 2), bool)},
        {"entrances": np.zeros((1, 2))[:0]},
        {"walls": np.zeros((2, 3), complex)},
    ]:
        assert ask(grid, **bad) == "bad argument", bad
    assert ask(grid[:0]) == "bad argument"
    assert ask(grid / 2) == ask(grid > 0) == ask(grid, walls=grid) == "bad value"
    assert ask(grid, right=grid[:, 1:] * np.nan, cap=1) == "bad value"
    assert ask(grid * 1e300) == ask(grid, floor=2**63 - 8) == "overflow"
    assert ask(-grid, 2**63 - 1) == "overflow"
    assert ask(grid, floor=2**63 - 9) == 2**63 - 1
    assert ask(grid, floor=-(2**63), cap=2**63 - 1) == 8 - 2**63


def test_the_example_in_the_manual(tmp_path):
    manual = (ROOT / "docs" / "embedding.md").read_text("utf-8")
    source = re.search(r"```cython\n(.*?)```", manual, re.S)[1]
    (tmp_path / "from_manual.pyx").write_text(source)
    assert build(tmp_path, "from_manual").least_charge(np.array(NINE, "i4"), 20) == 12
