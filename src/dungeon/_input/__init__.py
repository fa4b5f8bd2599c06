"""What counts as a grid or an option, and every message about one."""

from .batch import Batch, Item, open_batch
from .doors import Cell
from .errors import GridError, Unreadable, quote
from .faults import explain
from .level import Level, Part
from .opening import open_level, open_planes
from .options import NO_ROUTE, NO_START, UNREACHED, Options
from .planes import Layer
from .rows import Rows
from .values import as_cell, as_wall
