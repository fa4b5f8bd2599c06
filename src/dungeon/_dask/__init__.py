"""The solver for Dask arrays. Each chunk is solved by the worker that has it."""

from .batch import answer_all, refuse_batch
from .wavefront import health, route, table

__all__ = ["answer_all", "health", "refuse_batch", "route", "table"]
