"""Time the command on text files, as whole processes, against NumPy or json with Numba."""

import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from measure import HEADER, Row, faster, within

SIDE = 2000
GROWTH = 10
RUNS = 5
SMALL_GRIDS = 100_000

# A child's peak memory starts from its parent's, so a small process starts each run.
LAUNCHER = """
import os, resource, subprocess, sys, time, zlib

for name in "PYTHONUNBUFFERED", "PYTHONDONTWRITEBYTECODE":
    os.environ.pop(name, None)
start = time.perf_counter()
output = subprocess.check_output(sys.argv[1:])
seconds = time.perf_counter() - start
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
print(seconds, peak * (1 if sys.platform == "darwin" else 1024), zlib.crc32(output))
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

LOOP = """
import json
import sys
import dungeon

with open(sys.argv[1]) as file:
    for line in file:
        print(dungeon.min_health(json.loads(line){member}))
"""


class Run(NamedTuple):
    seconds: float
    megabytes: float
    checksum: int


def write_grid(path: Path, height: int, width: int = SIDE) -> Path:
    grid = np.random.default_rng(0).integers(-1000, 1001, (height, width), np.int16)
    grid[0, 0] = -(10**4)  # So that the answer is not the floor.
    separator = " " if path.suffix == ".txt" else ","
    rows = (separator.join(map(str, row.tolist())) for row in grid)
    path.write_text(
        f"[[{'],['.join(rows)}]]" if path.suffix == ".json" else "\n".join(rows)
    )
    return path


def run(*arguments: object) -> Run:
    command = [sys.executable, "-c", LAUNCHER, sys.executable, *map(str, arguments)]
    seconds, peak, checksum = subprocess.check_output(command).split()
    return Run(float(seconds), int(peak) / 1e6, int(checksum))


def in_turns(ours: list[object], theirs: list[object], runs: int) -> tuple[Run, Run]:
    """The fastest run of each, taken in turns so that both meet the same noise."""
    pairs = [(run(*ours), run(*theirs)) for _ in range(runs)]
    return min(first for first, _ in pairs), min(second for _, second in pairs)


def race(path: Path, peer: str, runs: int = RUNS) -> tuple[Run, Run]:
    script = path.with_name("peer.py")
    script.write_text(peer)
    # The first run fills Numba's cache, and so is never the fastest.
    ours, theirs = in_turns(["-m", "dungeon", path], [script, path], runs)
    if ours.checksum != theirs.checksum:
        raise SystemExit(f"the answers for {path.name} differ")
    return ours, theirs


def large_grids(form: str, reader: str, folder: Path) -> Iterator[Row]:
    path, peer = folder / f"grid.{form.lower()}", f"`{reader}` + Numba"
    small, theirs = race(write_grid(path, SIDE), PEER)
    yield faster(f"{SIDE}x{SIDE} {form} file", small.seconds, peer, theirs.seconds)
    large, theirs = race(write_grid(path, GROWTH * SIDE), PEER, 3)
    work = f"the command, {GROWTH * SIDE}x{SIDE} {form}"
    yield faster(work, large.seconds, peer, theirs.seconds)
    growth = large.megabytes / small.megabytes
    fields = (
        f"{work}, peak memory",
        f"{large.megabytes:.0f} MB",
        f"{peer}: {theirs.megabytes:.0f} MB",
        f"{growth:.1f}x for {GROWTH}x the cells",
    )
    yield Row((*fields, ""), large.megabytes / theirs.megabytes)


def one_long_row(form: str, suffix: str, folder: Path) -> Iterator[Row]:
    row, square = in_turns(
        ["-m", "dungeon", write_grid(folder / f"row{suffix}", 1, SIDE * SIDE)],
        ["-m", "dungeon", write_grid(folder / f"square{suffix}", SIDE)],
        RUNS,
    )
    work, peer = f"1x{SIDE * SIDE} {form} file", f"{SIDE}x{SIDE}"
    yield within(work, row.seconds, peer, square.seconds)
    ratio = row.megabytes / square.megabytes
    fields = (
        f"{work}, peak memory",
        f"{row.megabytes:.0f} MB",
        f"{peer}: {square.megabytes:.0f} MB",
        f"{ratio:.2f}x the memory",
    )
    yield Row((*fields, ""), ratio)


def json_lines(folder: Path) -> Iterator[Row]:
    grids = np.random.default_rng(0).integers(-1000, 101, (SMALL_GRIDS, 3, 3)).tolist()
    records = [{"id": index, "grid": grid} for index, grid in enumerate(grids)]
    path = folder / "grids.jsonl"
    for name, values, member in ("grids", grids, ""), ("objects", records, '["grid"]'):
        path.write_text("".join(f"{json.dumps(value)}\n" for value in values))
        ours, theirs = race(path, LOOP.format(member=member))
        work = f"the command, {SMALL_GRIDS:,} 3x3 {name} in JSON Lines"
        yield within(work, ours.seconds, "`json.loads` + `min_health`", theirs.seconds)


def text_files() -> Iterator[Row]:
    """Each figure is of a whole process, from start to finish."""
    yield HEADER
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        yield from large_grids("CSV", "numpy.loadtxt", folder)
        yield from large_grids("JSON", "json.load", folder)
        for form, suffix in ("CSV", ".csv"), ("space-separated", ".txt"), ("JSON", ".json"):
            yield from one_long_row(form, suffix, folder)
        yield from json_lines(folder)
