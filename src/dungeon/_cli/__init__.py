"""The `dungeon` command, built on the public API alone.

command       the run from start to finish, and the exit status
arguments     the flags
read/         files to grids
doors         entrances and exits
answers       asks the library
amounts       numbers that print with their decimals
show/         answers as text, JSON or pictures
console       standard error: messages, and the status line
errors        the one-line failure
"""

from .command import main

__all__ = ["main"]
