"""Files to grids. Each text format has `read(source) -> list[Grid]`.

choose        opens a file, and picks its reader
literal, table, contest, esri, npy
              the formats
layout        which lines and columns of a table hold names
labels        which of its numbers are cells, and which may be keys or summaries
questions     how to ask about those
doubts        refuses a table that may as well be something else
frame         the labels of a frame in JSON
area          the cells that --cells names
names         which fields are names, and which are meant as numbers
lines, rows   text to lines and fields; lines to cells
numbers, scan fields to exact numbers; the same for plain integers, natively
source, grid  what a reader is given; what it returns
decoding      bytes to text
"""

from .choose import FORMATS, STANDARD_INPUT, read_grids
from .grid import Grid

__all__ = ["FORMATS", "STANDARD_INPUT", "Grid", "read_grids"]
