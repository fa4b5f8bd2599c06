"""No size and no choice of backend is a bad one."""

import os
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from functools import lru_cache
from multiprocessing import get_context
from unittest.mock import patch

import dungeon
from jobs import JOBS, Job
from measure import (
    HEADER,
    Row,
    effort,
    require_agreement,
    seconds,
    turn,
    within,
)

EVERY_SIDE = range(3, 301)
COMMON_JOBS = (
    *("`min_health`", "int8", "int64", "float64", "with walls and a cap"),
    *("`final_health`", "`health_table`", "`best_route`"),
)


def scan(name: str) -> Iterator[Row]:
    jobs = {side: JOBS[name](side) for side in EVERY_SIDE}
    for job in jobs.values():
        require_agreement(job.ours(), *(call() for call in job.numba))
    best = {call: seconds(call) for job in jobs.values() for call in (job.ours, *job.numba)}
    # Whole passes, so that a noisy moment cannot make a cliff.
    for _ in range(effort.rounds):
        best = {call: turn(call, so_far, length=0.0003) for call, so_far in best.items()}
    ours = {side: best[job.ours] for side, job in jobs.items()}
    numba = {side: min(map(best.get, job.numba)) for side, job in jobs.items()}

    worst = min(EVERY_SIDE, key=lambda side: numba[side] / ours[side])
    work = f"{name}, its worst side, {worst}"
    yield within(work, ours[worst], "Numba", numba[worst], 1.1)
    pairs = [
        (side, larger) for side in EVERY_SIDE for larger in EVERY_SIDE if larger > side
    ]
    side, larger = max(pairs, key=lambda pair: ours[pair[0]] / ours[pair[1]])
    work = f"{name}, its worst step, from side {side}"
    yield within(work, ours[side], f"side {larger}", ours[larger], 1.2)


def every_side() -> Iterator[Row]:
    yield HEADER
    for name in COMMON_JOBS:
        yield from scan(name)


@lru_cache(1)
def _job(name: str, side: int) -> Job:
    return JOBS[name](side)


def _one_turn(name: str, side: int) -> float:
    call = _job(name, side).ours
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
        for name in (*COMMON_JOBS, "a batch, per grid") if len(workers) > 1 else ():
            for side in (side for side in effort.sides if side <= 1000):
                best = dict.fromkeys(workers, float("inf"))
                for backend in [*workers] * effort.rounds:
                    time = workers[backend].submit(_one_turn, name, side).result()
                    best[backend] = min(best[backend], time)
                ours, other = best.pop(chosen), min(best, key=best.__getitem__)
                yield within(f"{name}, {side}x{side}", ours, other, best[other], 1.1)
