"""What counts as a grid or an option, and every message about one."""

from .batch import Batch, open_batch
from .errors import Chunked, GridError, Unreadable, quote
from .faults import explain
from .level import Level, Part, Planes
from .opening import open_level
from .options import NO_START
from .planes import Layer, Rows
from .values import as_cell, as_wall

__all__ = [
    "NO_START",
    "Batch",
    "Chunked",
    "GridError",
    "Layer",
    "Level",
    "Part",
    "Planes",
    "Rows",
    "Unreadable",
    "as_cell",
    "as_wall",
    "explain",
    "open_batch",
    "open_level",
    "quote",
]
