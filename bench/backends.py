"""The backend that is chosen is the fastest."""

import os
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from functools import lru_cache, partial
from multiprocessing import get_context
from unittest.mock import patch

import dungeon
from jobs import JOBS, Job
from measure import (
    HEADER,
    Row,
    effort,
    seconds,
    turn,
    within,
)

COMMON_JOBS = (
    *("`min_health`", "int8", "int64", "float64", "with walls and a cap"),
    *("`final_health`", "`health_table`", "`best_route`"),
)


@lru_cache(1)
def _job(name: str, side: int) -> Job:
    return JOBS[name](side)


def _one_turn(name: str, side: int) -> float:
    job = _job(name, side)
    call = partial(job.ours, job.grids[0])
    return turn(call, seconds(call))


def _start_worker(backend: str) -> ProcessPoolExecutor | None:
    """A process that has imported the backend, if this CPU can run it."""
    with patch.dict(os.environ, DUNGEON_BACKEND=backend):
        probe = [sys.executable, "-c", "import dungeon"]
        if subprocess.run(probe, capture_output=True).returncode:
            return None
        worker = ProcessPoolExecutor(1, get_context("spawn"))
        assert worker.submit(dungeon.backend).result() == backend
    return worker


def backends() -> Iterator[Row]:
    yield HEADER
    chosen = dungeon.backend()
    with ExitStack() as stack:
        workers = {
            backend: stack.enter_context(worker)
            for backend in {chosen, "avx512", "avx2", "neon", "scalar"}
            if (worker := _start_worker(backend))
        }
        for name in COMMON_JOBS if len(workers) > 1 else ():
            for side in (side for side in effort.sides if side <= 1000):
                best = dict.fromkeys(workers, float("inf"))
                for backend in [*workers] * effort.rounds:
                    time = workers[backend].submit(_one_turn, name, side).result()
                    best[backend] = min(best[backend], time)
                ours, other = best.pop(chosen), min(best, key=best.__getitem__)
                yield within(f"{name}, {side}x{side}", ours, other, best[other], 1.1)
