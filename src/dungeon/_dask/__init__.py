"""Dask arrays. Each chunk is solved where it lies, by the backend of its worker."""

from .batch import health_in_batch, health_of_each
from .wavefront import health, route

__all__ = ["health", "health_in_batch", "health_of_each", "route"]
