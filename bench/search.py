"""A seeded search for cliffs: random jobs, beside Numba and at ten times their size."""

import random
from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np

import dungeon
from loops import numba_for
from measure import (
    PLENTY,
    Array,
    Row,
    cells,
    duration,
    effort,
    on_new_grids,
    times,
    verdict,
)

CALLS = "min_health", "final_health", "health_table", "reach_table", "best_route", "richest"
TYPES = "int8", "int16", "int32", "int32", "int64", "int64", "uint8", "float32", "float64"
SHORT_SIDES = 1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 16, 24, 33, 50, 100
LAYOUTS = "C", "C", "C", "Fortran", "reversed", "a window"
# The targets, as multiples of Numba's speed.
LEAST_SPEED = 0.8
MEDIAN_SPEED = 1.6


class Job(NamedTuple):
    call: str
    dtype: str
    layout: str
    is_wide: bool
    short: int
    cells: int
    rules: tuple[str, ...]

    def shape(self, scale: int = 1) -> tuple[int, int]:
        long = self.cells * scale // self.short
        return (self.short, long) if self.is_wide else (long, self.short)

    def __str__(self) -> str:
        size = "x".join(map(str, self.shape()))
        return ", ".join([f"`{self.call}`", size, self.dtype, self.layout, *self.rules])


def draw(rng: random.Random) -> Job:
    rules = [name for name in ("walls", "cap") if rng.random() < 0.25]
    rules += rng.choice([[], [], ["steps"], ["planes"]])
    rules += rng.choice([[], [], [], ["top to bottom"], ["left to right"], ["1% exits"]])
    size = rng.choice([10_000, 30_000, 100_000])
    picks = [
        rng.choice(each) for each in (CALLS, TYPES, LAYOUTS, (True, False), SHORT_SIDES)
    ]
    return Job(*picks, size, tuple(rules))


def laid_out(array: Array, layout: str) -> Array:
    if layout == "a window":
        return np.pad(array, 3)[3:-3, 3:-3]
    if layout == "Fortran":
        return np.asfortranarray(array)
    return array[::-1, ::-1] if layout == "reversed" else array


def options_of(job: Job, shape: tuple[int, int]) -> dict[str, Any]:
    rng, (height, width) = np.random.default_rng(3), shape
    rules, options = set(job.rules), dict[str, Any]()
    if job.call in ("final_health", "reach_table", "richest"):
        options["start"] = 100 * PLENTY
    if "walls" in rules:  # The top row and the right column stay open.
        walls = rng.random(shape) < 0.05
        walls[0] = walls[:, -1] = False
        options["walls"] = laid_out(walls, job.layout)
    if "cap" in rules:
        options["cap"] = 200 * PLENTY
    if "steps" in rules:
        options |= {"right": -1, "down": -2}
    if "planes" in rules:
        gains = cells(shape, job.dtype.removeprefix("u"))
        options["right"] = laid_out(gains[:, 1:].copy(), job.layout)
        options["down"] = laid_out(gains[1:].copy(), job.layout)
    for name in rules & {"top to bottom", "left to right"}:
        options["entrances"], _, options["exits"] = name.split()
    if "1% exits" in rules:
        options["exits"] = np.argwhere(rng.random(shape) < 0.01)
        options["exits"][-1] = height - 1, width - 1
    options.pop(
        {"health_table": "entrances", "reach_table": "exits"}.get(job.call, ""), None
    )
    return options


def seconds_of(job: Job, scale: int) -> list[float]:
    """Ours and Numba's."""
    shape, name = job.shape(scale), job.call.replace("richest", "best_route")
    options = options_of(job, shape)
    count = max(2, 200_000 // (job.cells * scale))
    grids = [laid_out(each, job.layout) for each in cells((count, *shape), job.dtype)]
    ours = partial(getattr(dungeon, name), **options)
    return on_new_grids(grids, ours, numba_for(name, grids[0], **options))


def measured(job: Job) -> tuple[float, Row]:
    """The speed over Numba, at whichever of the two sizes that is lower."""
    (ours, numba), (larger, numba_larger) = seconds_of(job, 1), seconds_of(job, 10)
    speed = min(numba / ours, numba_larger / larger)
    # Both pay for the cache and for fresh pages, so Numba's growth shows how much is ours.
    growths = f"{times(larger / ours)}; Numba {times(numba_larger / numba)}"
    fields = str(job), duration(ours), times(speed), growths, verdict(speed, LEAST_SPEED)
    return speed, Row(fields, 1 / speed)


def search() -> Iterator[Row]:
    yield Row(("job", "dungeon", "over Numba", "for ten times the cells", "target"))
    rng = random.Random(effort.seed)
    found = sorted(measured(draw(rng)) for _ in range(effort.jobs))
    yield from (row for _, row in found)
    median = float(np.median([speed for speed, _ in found]))
    fields = f"the median of {len(found)}", "", times(median), ""
    yield Row((*fields, verdict(median, MEDIAN_SPEED)), 1 / median)
