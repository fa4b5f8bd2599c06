"""What counts as a grid or an option, and every message about one."""

from .batch import Batch, Item, open_batch
from .doors import Cell
from .errors import GridError, Unreadable, quote
from .faults import explain
from .level import Level, Part
from .limits import Bounds, Limits
from .opening import open_level, open_without_doors
from .options import NO_ROUTE, NO_START, UNREACHED, Options
from .planes import Constant, Layer
from .rows import Rows
from .stack import Amounts, Stack
from .values import as_cell, as_wall
