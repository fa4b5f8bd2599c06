"""Runs each test that asks for `backend` on every backend that this machine has.

With DUNGEON_BACKEND set, only that one runs. Otherwise a missing extension is an error.
"""

import gc
import os
import threading

import pytest
from hypothesis import HealthCheck, settings

import dungeon
import oracles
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

COMPILED = [
    pytest.param(name, marks=pytest.mark.native) for name in BACKENDS if name != "python"
]


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Leaves a slow test to `make long` on some backends. The best one always runs it."""
    left_to_long = {"slow": BACKENDS[1:-1], "slow_in_python": BACKENDS[1:][-1:]}
    for item in items:
        params = item.callspec.params if hasattr(item, "callspec") else {}
        name = params.get("backend", params.get("compiled"))
        for marker, backends in left_to_long.items():
            if name in backends and item.get_closest_marker(marker):
                item.add_marker("long")


def use(name):
    _backend.use(name)
    assert dungeon.backend() == name
    yield name
    _backend.use(DEFAULT)


@pytest.fixture(params=COMPILED + [name for name in BACKENDS if name == "python"])
def backend(request):
    yield from use(request.param)


@pytest.fixture(params=COMPILED)
def compiled(request):
    """For grids too large for the fallback."""
    yield from use(request.param)


@pytest.fixture
def np():
    return pytest.importorskip("numpy")


@pytest.fixture
def started_threads(monkeypatch):
    """The threads that are started during the test."""
    started, start = [], threading.Thread.start

    def start_and_note(thread):
        started.append(thread)
        start(thread)

    monkeypatch.setattr(threading.Thread, "start", start_and_note)
    return started


@pytest.fixture(scope="module", autouse=True)
def _forget_answers():
    yield
    oracles.ANSWERS.clear()


@pytest.fixture(scope="module", autouse=True)
def _freeze_old_objects():
    """Otherwise each collection of garbage would walk all that was ever imported."""
    gc.collect()
    gc.freeze()
