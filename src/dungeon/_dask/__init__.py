"""The solver for Dask arrays. Each chunk is solved by the worker that has it."""

from typing import NoReturn

from .._input import Level
from .batch import min_health_batch
from .wavefront import health, route

__all__ = ["health", "min_health_batch", "route", "table"]


def table(level: Level) -> NoReturn:
    call = "health_table" if level.start is None else "reach_table"
    raise TypeError(
        f"{call} does not take a Dask array, because the table is as large as "
        "the grid and would be gathered in one process; call .compute() first"
    )
