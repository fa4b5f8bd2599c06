"""Runs each test that asks for `backend` on every backend that this machine has.

With DUNGEON_BACKEND set, only that one runs. Otherwise a missing extension is an error.
"""

import os

import pytest
from hypothesis import HealthCheck, settings

import dungeon
from dungeon import _backend

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=150,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

DEFAULT = dungeon.backend()
if os.environ.get("DUNGEON_BACKEND"):
    BACKENDS = [DEFAULT]
else:
    from dungeon._core import supported_backends

    BACKENDS = [*supported_backends(), "python"]


def use(name):
    _backend.use(name)
    assert dungeon.backend() == name
    yield name
    _backend.use(DEFAULT)


@pytest.fixture(params=BACKENDS)
def backend(request):
    yield from use(request.param)


@pytest.fixture(params=[name for name in BACKENDS if name != "python"])
def compiled(request):
    """For grids too large for the fallback."""
    yield from use(request.param)


@pytest.fixture
def np():
    return pytest.importorskip("numpy")


@pytest.fixture
def small_pieces(monkeypatch):
    """Makes small grids take the ways of huge ones: bands, mosaics and threads."""
    monkeypatch.setattr("dungeon._solve.BAND_LENGTH", 37)
    monkeypatch.setattr("dungeon._solve.THINNEST_FOR_THREADS", 1)
    monkeypatch.setattr("dungeon._sweep.PYTHON_TILE_CELLS", 200)
    monkeypatch.setattr("dungeon._threads.CELLS_PER_THREAD", 10)
    monkeypatch.setattr("dungeon._trace.TABLE_SHAPE", (3, 5))
    monkeypatch.setattr("dungeon._trace._MOST_TILES", (3, 2))
    monkeypatch.setattr("dungeon._batch._GRIDS_PER_TASK", 40)
