"""Opens a file, picks the reader by its content, and reports what is in doubt."""

import re
import sys
from collections.abc import Callable, Collection
from contextlib import nullcontext
from typing import NamedTuple

from ..console import Progress
from ..errors import Ambiguous, Refusal
from . import contest, esri, literal, npy, table, tables
from .decoding import read_text
from .grid import Grid
from .lookalikes import HASH_IS_NO_WALL
from .source import Source

STANDARD_INPUT = "-"

_READERS: dict[str, Callable[[Source], list[Grid]]] = {
    "json": literal.read,
    "table": table.read,
    "tables": tables.read,
    "contest": contest.read,
    "esri": esri.read,
}
FORMATS = ("auto", *_READERS, "npy")

# These would pass for a table under a title, but their rows are not the grid's.
_OTHER_FORMATS = {
    "a Matrix Market file": r"\s*%+MatrixMarket",
    "a sparse matrix from Octave": r"(?:#.*\n){0,9}# type: sparse",
    "a Netpbm image": r"P[2356]\s(?:#.*\n)*\d+ \d+\s(?:1|15|255|65535)\n.",
}


class Reading(NamedTuple):
    """`warning` is empty for a clean file."""

    grids: list[Grid] | npy.Stack
    warning: str


def read_grids(path: str, form: str, flags: Collection[str], progress: Progress) -> Reading:
    """Every grid in a file. A fault anywhere in its text refuses the whole file.

    `flags` are those that were given, such as "--header" or "--cap".
    """
    if path == STANDARD_INPUT and sys.stdin is None:
        raise Refusal("standard input is closed")
    try:
        with (
            nullcontext(sys.stdin.buffer) if path == STANDARD_INPUT else open(path, "rb")
        ) as stream:
            start = stream.read(len(npy.MAGIC))
            if form == "npy" or (form == "auto" and start == npy.MAGIC):
                return Reading(npy.read(start, stream), "")
            text = read_text(start, stream, progress)
    except OSError as error:
        raise Refusal(error.strerror or str(error)) from None
    except UnicodeDecodeError as error:
        raise Refusal(f"this {error.encoding} is damaged at byte {error.start}") from None
    return grids_in_text(text, form, flags, progress)


def grids_in_text(
    text: str, form: str, flags: Collection[str], progress: Progress
) -> Reading:
    header = True if "--header" in flags else False if "--no-header" in flags else None
    source = Source(text, header, progress)
    try:
        grids = _read_any(source) if form == "auto" else _READERS[form](source)
        if not grids:
            raise Refusal("found no grid")
    except Refusal as refusal:
        if lines := [line for width, line in source.hashes.items() if width != 1]:
            raise Refusal(f"{refusal}; on line {min(lines)}, {HASH_IS_NO_WALL}") from None
        raise
    given = {*flags, f"--format {form}"}
    warnings = [
        f"line {doubt.line}: {doubt.text}"
        for doubt in sorted(source.doubts.values())
        if given.isdisjoint(doubt.settled_by)
    ]
    return Reading(grids, ". Also, ".join(warnings))


def _read_any(source: Source) -> list[Grid]:
    """A format with sure signs comes first, then a table, then what may pass for one."""
    for name, signature in _OTHER_FORMATS.items():
        if re.match(signature, source.text, re.IGNORECASE):
            raise Refusal(f"this is {name}; save the grid as CSV or .npy")
    for reader in (literal, esri, contest):
        if reader.recognises(source):
            grids: list[Grid] = reader.read(source)
            return grids
    try:
        grids = table.read(source)
    except Ambiguous:
        raise
    except Refusal as refusal:
        if grids := _read_no_table(source):
            return grids
        if contest.read_if_any(source, must_be_tidy=False):
            advice = "if this is a contest, pass --format contest"
            raise Refusal(f"{refusal}; {advice}") from None
        raise
    if not grids:
        return _read_no_table(source)
    contest.doubt_table(source, grids[0])
    return grids


def _read_no_table(source: Source) -> list[Grid]:
    source.doubts.clear()
    if literal.resembles(source):
        return literal.read(source)
    return contest.read_if_any(source, must_be_tidy=True)
