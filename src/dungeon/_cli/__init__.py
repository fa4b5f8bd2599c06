"""The `dungeon` command, built on the public API alone.

command       the run from start to finish, and the exit status
arguments     the flags
files         opens a file and picks its reader: literals, tables, contest or npy
decoding      bytes to text
lines         text to rows of fields, for tables and contests
labels        which lines and columns of a table are not cells
numbers       fields to exact integers
grid          what every reader returns
answers       asks the library
output        answers as text or JSON; picture and plot draw them
progress      the status line
errors        the one-line failure
"""

from .command import main

__all__ = ["main"]
