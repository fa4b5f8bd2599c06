"""Importing: the choice of backend, the fallback, and the public names."""

import inspect
import os
import platform
import sys
import sysconfig
from importlib.util import find_spec
from pathlib import Path

import pytest

import dungeon
from support import output_of, run_python

HIDE_EXTENSION = "import sys; sys.modules['dungeon._core'] = None; "
SOLVE = "import dungeon; print(dungeon.backend(), dungeon.min_health([[-3, 5]]))"

needs_extension = pytest.mark.skipif(not find_spec("dungeon._core"), reason="not built")


def test_the_public_names():
    public = {
        *("min_health", "best_route", "health_table", "final_health", "min_health_batch"),
        *("Solution", "backend", "Route", "GridError", "NO_ROUTE"),
        *("reach_table", "UNREACHED", "play", "Play"),
        *("final_health_batch", "health_table_batch", "reach_table_batch"),
        *("best_route_batch", "Routes", "play_batch", "Plays"),
        *("min_cap", "min_cap_batch", "plot"),
    }
    assert set(dungeon.__all__) == public | {"__version__"}
    assert {name for name in vars(dungeon) if name[0] != "_"} == public
    assert all(hasattr(dungeon, name) for name in dungeon.__all__)
    assert (Path(dungeon.__file__).parent / "py.typed").exists()


def test_a_backend_can_be_forced(backend):
    assert output_of(SOLVE, "-W", "error", DUNGEON_BACKEND=backend) == f"{backend} 4"


@needs_extension
def test_the_best_backend_is_chosen():
    """Against what the system says of the CPU. Wheels pass this with a vector backend."""
    chosen = output_of(SOLVE, "-W", "error", DUNGEON_BACKEND="").split()[0]
    machine, cpuinfo = platform.machine().lower(), Path("/proc/cpuinfo")
    if machine in ("arm64", "aarch64"):
        assert chosen == "neon"
    elif machine not in ("x86_64", "amd64"):
        assert chosen == "scalar"
    elif cpuinfo.exists():
        flags = set(cpuinfo.read_text().split())
        has_avx512 = {"avx512f", "avx512dq", "avx512bw", "avx512vl"} <= flags
        assert chosen == (
            "avx512" if has_avx512 else "avx2" if "avx2" in flags else "scalar"
        )
    elif "CIBUILDWHEEL" in os.environ:
        assert chosen in ("avx2", "avx512")


def test_an_unknown_backend():
    result = run_python(SOLVE, DUNGEON_BACKEND="sse")
    assert "ImportError: DUNGEON_BACKEND is 'sse'; it must be one of" in result.stderr


@needs_extension
def test_a_backend_that_this_cpu_cannot_run():
    from dungeon._core import supported_backends

    for name in {"avx512", "avx2", "neon"} - set(supported_backends()):
        result = run_python(SOLVE, DUNGEON_BACKEND=name)
        assert result.returncode == 1
        assert f"{name!r}, which this machine cannot run" in result.stderr


def test_the_fallback_warns_once_and_says_why():
    result = run_python(f"{HIDE_EXTENSION}{SOLVE}; {SOLVE}", "-Walways", DUNGEON_BACKEND="")
    assert result.stdout.splitlines() == ["python 4"] * 2
    assert result.stderr.count("RuntimeWarning") == 1
    assert "slow pure-Python fallback, because the compiled extension" in result.stderr
    assert "pip install --force-reinstall --no-cache-dir" in result.stderr


def test_a_missing_extension_when_a_backend_is_forced():
    code = HIDE_EXTENSION + SOLVE
    assert output_of(code, "-W", "error", DUNGEON_BACKEND="python") == "python 4"
    assert "did not load" in run_python(code, DUNGEON_BACKEND="scalar").stderr


def test_importing_is_light(backend):
    modules = output_of("import sys, dungeon; print(*sys.modules)", "-S").split()
    assert "dungeon" in modules
    assert not {"numpy", "matplotlib", "dask", "argparse", "dungeon._cli"} & set(modules)


@pytest.mark.skipif(not sysconfig.get_config_var("Py_GIL_DISABLED"), reason="has a GIL")
def test_the_gil_stays_off(backend):
    code = "import sys, dungeon; print(sys._is_gil_enabled())"
    assert output_of(code, "-W", "error") == "False"


def test_the_types_that_a_caller_sees(tmp_path):
    api = pytest.importorskip("mypy.api")
    pytest.importorskip("numpy")
    program = """if True:
        from typing_extensions import assert_type
        import numpy as np
        from numpy.typing import NDArray
        from dungeon import *

        rows, array = [[1]], np.zeros((1, 1))
        assert_type(min_health(rows, floor=2, threads=2), int)
        assert_type(min_health(array), int)
        assert_type(min_health(rows, cap=5), int | None)
        assert_type(min_health(memoryview(b""), walls=rows), int | None)
        assert_type(best_route(rows), Route)
        assert_type(best_route(rows, cap=5), Route | None)
        assert_type(final_health(rows, 3), int | None)
        assert_type(health_table(rows), list[list[int]])
        assert_type(health_table(array, cap=5), NDArray[np.int64])
        assert_type(min_health_batch([rows], cap=5), list[int | None])
        assert_type(min_health_batch(array), NDArray[np.int64])
        assert_type(min_health(rows, right=-1, down=array), int)
        assert_type(min_health(rows, entrances="left", exits=[(0, 0)]), int | None)
        assert_type(best_route(rows, start=3), Route | None)
        assert_type(reach_table(rows, 3), list[list[int | None]])
        assert_type(reach_table(array, 3), NDArray[np.int64])
        assert_type(play(rows, "", 3), Play)
        assert_type(final_health(array, np.int64(3), cap=np.int8(9)), int | None)
        min_health(rows, entrances=np.argwhere(array), exits={(0, np.int64(0))})
        min_health(rows, entrances="topp")  # type: ignore[arg-type]
        final_health(rows, "1")  # type: ignore[call-overload]
        assert_type(play(rows, "", 3).need, int | None)
        assert_type(min_health(rows, floor=0.5, decimals=2), float)
        assert_type(min_health(rows, decimals=None), int)
        assert_type(final_health(rows, 1.5, cap=9, decimals=2), float | None)
        assert_type(best_route(rows, decimals=2).health, tuple[float, ...])
        assert_type(play(rows, "", 0.5, decimals=1).need, float | None)
        assert_type(health_table(array, decimals=2), NDArray[np.float64])
        assert_type(reach_table(rows, 3, decimals=2), list[list[float | None]])
        assert_type(min_health_batch(array, cap=[1.5], decimals=2), NDArray[np.float64])
        assert_type(best_route_batch(array), Routes)
        assert_type(play_batch(rows, ["R", None], [3, 4], cap=9, exits="top"), Plays)
        assert_type(play_batch(array, best_route_batch(array), 0.5, decimals=1), Plays)
        assert_type(min_cap(rows, 3, finish=2), int | None)
        assert_type(min_cap(rows, decimals=2), float | None)
        assert_type(min_cap_batch(array, [1, 2]), NDArray[np.int64])
        assert_type(min_cap_batch([rows], decimals=2), list[float | None])
        min_cap(rows, cap=3)  # type: ignore[call-overload]
    """
    options = ["--config-file=", f"--cache-dir={tmp_path}", "--warn-unused-ignores"]
    options += ["--python-executable", sys.executable]
    report, _, status = api.run([*options, "-c", program])
    assert status == 0, report


@pytest.mark.parametrize("checker", ["beartype.beartype", "pydantic.validate_call"])
def test_checkers_that_read_hints_at_run_time(backend, np, checker):
    module, name = checker.split(".")
    checked = getattr(pytest.importorskip(module), name)

    def check(call):  # pydantic takes no compiled function, whatever its hints.
        return checked(inspect.unwrap(call) if module == "pydantic" else call)

    grid, start = np.array([[-3, 5]]), np.int64(4)
    assert check(dungeon.min_health)([[-3, 5]], cap=None) == 4
    assert check(dungeon.final_health)(grid, start, exits="right") == 6
    assert check(dungeon.best_route)(grid).moves == "R"
    assert check(dungeon.reach_table)(grid, start).tolist() == [[1, 6]]
    assert check(dungeon.min_health_batch)([grid, grid], cap=[3, None]) == [None, 4]
    assert check(dungeon.play)(grid, "R", start).survived
