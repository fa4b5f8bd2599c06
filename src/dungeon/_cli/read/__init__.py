"""Files to grids. Each text format has `read(source) -> list[Grid]`.

choose        opens a file, picks its reader, and reports what is in doubt
literal, table, tables, contest, esri, npy
              the formats
labels        which lines and columns of a table are not cells
lookalikes    what else a table that was read may have been
totals        rows and columns that sum the others
lines         text to lines and fields
rows          lines to cells
numbers       fields to exact integers
scan          the same for plain integers, natively
source        what a reader is given; grid is what it returns
decoding      bytes to text
"""

from .choose import FORMATS, STANDARD_INPUT, read_grids
from .grid import Grid

__all__ = ["FORMATS", "STANDARD_INPUT", "Grid", "read_grids"]
