"""Time the command on text files, as whole processes, against NumPy or json with Numba."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from measure import HEADER, Row, verdict

SIDE = 2000
GROWTH = 10
# Linear, with room for noise.
MOST_GROWTH = 12
RUNS = 5

# A child's peak memory starts from its parent's, so a small process starts each run.
LAUNCHER = """
import resource, subprocess, sys, time

start = time.perf_counter()
answer = int(subprocess.check_output(sys.argv[1:]))
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
print(time.perf_counter() - start, peak * (1 if sys.platform == "darwin" else 1024), answer)
"""

PEER = """
import json
import sys
import numba
import numpy

@numba.njit(cache=True)
def min_health(grid):
    height, width = grid.shape
    need = numpy.full(width + 1, 2**62)
    need[width - 1] = 1
    for i in range(height - 1, -1, -1):
        for j in range(width - 1, -1, -1):
            need[j] = max(1, min(need[j], need[j + 1]) - grid[i, j])
    return need[0]

path = sys.argv[1]
if path.endswith("csv"):
    grid = numpy.loadtxt(path, dtype=numpy.int64, delimiter=",")
else:
    with open(path) as file:
        grid = numpy.array(json.load(file), dtype=numpy.int64)
print(min_health(grid))
"""


class Run(NamedTuple):
    seconds: float
    megabytes: float
    answer: int


def write_grid(path: Path, height: int) -> None:
    grid = np.random.default_rng(0).integers(-1000, 1001, (height, SIDE), np.int16)
    grid[0, 0] = -(10**4)  # So that the answer is not the floor.
    rows = (",".join(map(str, row.tolist())) for row in grid)
    path.write_text("\n".join(rows) if path.suffix == ".csv" else f"[[{'],['.join(rows)}]]")


def run(*arguments: object) -> Run:
    command = [sys.executable, "-c", LAUNCHER, sys.executable, *map(str, arguments)]
    seconds, peak, answer = subprocess.check_output(command).split()
    return Run(float(seconds), int(peak) / 1e6, int(answer))


def race(path: Path, height: int, peer: Path, runs: int) -> tuple[Run, Run]:
    """The fastest run of each, taken in turns so that both meet the same noise."""
    write_grid(path, height)
    pairs = [(run("-m", "dungeon", path), run(peer, path)) for _ in range(runs)]
    if len({each.answer for pair in pairs for each in pair}) != 1:
        raise SystemExit(f"the answers differ: {pairs}")
    return min(ours for ours, _ in pairs), min(theirs for _, theirs in pairs)


def measure(form: str, reader: str, folder: Path) -> Iterator[Row]:
    path, peer = folder / f"grid.{form.lower()}", folder / "peer.py"
    # The first run fills Numba's cache, and so is never the fastest.
    ours, theirs = race(path, SIDE, peer, RUNS)
    yield (
        f"{SIDE}x{SIDE} {form} file, start to finish",
        f"{ours.seconds:.2f} s",
        f"`{reader}` + Numba: {theirs.seconds:.2f} s",
        f"{theirs.seconds / ours.seconds:.1f}x the speed",
        verdict("no slower", ours.seconds <= theirs.seconds),
    )
    large, large_peer = race(path, GROWTH * SIDE, peer, 2)
    for name, field, form_of_value in (
        ("time", "seconds", "{:.2f} s"),
        ("peak memory", "megabytes", "{:.0f} MB"),
    ):
        growth = getattr(large, field) / getattr(ours, field)
        yield (
            f"{GROWTH * SIDE}x{SIDE} {form} file, {name}",
            form_of_value.format(getattr(large, field)),
            form_of_value.format(getattr(large_peer, field)),
            f"{growth:.1f}x for {GROWTH}x the cells",
            verdict("linear", growth <= MOST_GROWTH),
        )


def text_files() -> Iterator[Row]:
    yield HEADER
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "peer.py").write_text(PEER)
        yield from measure("CSV", "numpy.loadtxt", folder)
        yield from measure("JSON", "json.load", folder)
