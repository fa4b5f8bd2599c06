"""A signal handler's own class of exception, or TimeoutError, gets through our code."""

import gc
import os
import signal
import sys
import threading
from collections import UserList
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import count

import pytest

need = pytest.importorskip
np = need("numpy")

import dungeon
from dungeon import GridError, health_table, min_health, min_health_batch
from dungeon._machine import usable_memory
from support import NINE

HOME = os.path.dirname(dungeon.__file__)


class Alarm(Exception):
    pass


def ring(kind, number, frame):
    raise kind("time is up")


@pytest.fixture
def install():
    """SIGINT is the one signal that every platform has."""
    before = signal.getsignal(signal.SIGINT)
    yield partial(signal.signal, signal.SIGINT)
    signal.signal(signal.SIGINT, before)


def interrupt_at(step, call, kind):
    """Send a signal at one line of the package. False if the call ends sooner."""
    steps, places = count(), []

    def trace(frame, event, _):
        if not frame.f_code.co_filename.startswith(HOME):
            return None
        if event == "line" and next(steps) == step:
            places.append(f"{frame.f_code.co_filename}:{frame.f_lineno}")
            signal.raise_signal(signal.SIGINT)
        return trace

    before = sys.gettrace()
    sys.settrace(trace)
    try:
        outcome = call()
    except Exception as error:
        outcome = error
    finally:
        sys.settrace(before)
    assert not places or type(outcome) is kind, places
    return bool(places)


def variable():
    return need("xarray").DataArray([[-1]], attrs={"nodata": "255"})


def capsule():
    export = staticmethod(need("pyarrow").array([None]).__arrow_c_array__)
    return type("Capsule", (), {"__arrow_c_array__": export})()


CALLS = {
    "Polars grids": lambda: partial(min_health_batch, need("polars").Series([NINE])),
    "a frame": lambda: partial(min_health, need("pyarrow").table({"a": [-1]})),
    "a capsule": lambda: partial(min_health_batch, [[[0]]], cap=capsule()),
    "attributes": lambda: partial(min_health, variable()),
    "rows and cells": lambda: partial(min_health, iter_of([UserList([Fraction(1)])])),
    "a bad cell": lambda: partial(min_health, [[[0.5]]]),
    "a table": lambda: partial(health_table, np.array([[Fraction(1)] * 2])),
    "a shared plane": lambda: partial(min_health_batch, [[[0]]], walls=[[0.0]]),
    "after a misfit": lambda: partial(min_health_batch, np.array([[[-(2**70)]], [[0]]])),
    "before a bad grid's turn": lambda: partial(
        min_health_batch, [[[None]], [[Fraction(1)]]], threads=2
    ),
    "the machine": lambda: usable_memory,
}


def iter_of(rows):
    return type("Rows", (), {"__iter__": lambda _: iter(rows)})()


@pytest.mark.filterwarnings("ignore::ResourceWarning")
@pytest.mark.parametrize("name", CALLS)
@pytest.mark.parametrize("stride", [7, pytest.param(1, marks=pytest.mark.long)])
@pytest.mark.parametrize("kind", [Alarm, TimeoutError])
@pytest.mark.slow
def test_a_signal_at_any_line(backend, install, name, stride, kind):
    call = CALLS[name]()
    with suppress(GridError, OverflowError):
        call()  # A first call may import.
    install(partial(ring, kind))
    steps = next(step for step in count(0, stride) if not interrupt_at(step, call, kind))
    assert steps > 10
    gc.collect()  # A signal just before a file is closed leaves it open.


class Slow:
    def __array__(self, dtype=None, copy=None):
        signal.raise_signal(signal.SIGINT)


@pytest.mark.parametrize("kind", [Alarm, TimeoutError])
def test_a_signal_while_an_object_converts_itself(backend, install, kind):
    install(partial(ring, kind))
    with pytest.raises(kind, match=r"^time is up$"):
        min_health(Slow())


def test_a_signal_while_a_thread_starts(compiled, install, monkeypatch):
    install(partial(ring, Alarm))
    monkeypatch.setattr(threading.Thread, "start", Slow.__array__)
    with pytest.raises(Alarm):
        min_health(np.broadcast_to(np.int8(-1), (4000, 4000)), threads=2)
