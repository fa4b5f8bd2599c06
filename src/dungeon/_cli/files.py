"""Opens a file, and picks the reader by its content."""

import sys
from contextlib import nullcontext

from . import contest, npy
from .decoding import read_text
from .errors import Refusal, quoted
from .grid import Grid
from .literals import looks_like_literal, read_literals
from .progress import Progress
from .tables import read_table

FORMATS = ("auto", "json", "table", "contest", "npy")
STANDARD_INPUT = "-"


def read_grids(
    path: str, form: str, header: bool | None, progress: Progress
) -> list[Grid] | npy.Stack:
    """Every grid in a file. A fault anywhere in its text refuses the whole file."""
    if path == STANDARD_INPUT and sys.stdin is None:
        raise Refusal("standard input is closed")
    try:
        with (
            nullcontext(sys.stdin.buffer) if path == STANDARD_INPUT else open(path, "rb")
        ) as stream:
            start = stream.read(len(npy.MAGIC))
            if form == "npy" or (form == "auto" and start == npy.MAGIC):
                return npy.read_npy(start, stream)
            text = read_text(start, stream, progress)
    except OSError as error:
        raise Refusal(error.strerror or str(error)) from None
    return grids_in_text(text, form, header, progress)


def grids_in_text(
    text: str, form: str, header: bool | None, progress: Progress
) -> list[Grid]:
    if form == "json" or (form == "auto" and looks_like_literal(text)):
        grids = read_literals(text, progress)
    elif form == "contest":
        grids = contest.read_contest(text, progress)
    elif form == "table":
        grids = read_table(text, header, progress)
    else:
        grids = _contest_or_table(text, header, progress)
    if not grids:
        raise Refusal("found no grid")
    return grids


def _contest_or_table(text: str, header: bool | None, progress: Progress) -> list[Grid]:
    widths = contest.opening_widths(text)
    if widths is None or widths == (1, 1):
        return read_table(text, header, progress)
    if widths != (2, 2):  # No table has rows of two lengths.
        return contest.read_contest(text, progress)
    try:
        grids = contest.read_contest(text, progress)
    except Refusal:
        return read_table(text, header, progress)
    if any(grid.width != 2 for grid in grids):
        return grids
    if header is not None:
        return read_table(text, header, progress)
    line = contest.first_line(text)
    raise Refusal(
        f"{quoted(line.text)} may be a size line or a row; "
        "pass --format contest or --format table",
        line.number,
        1,
    )
