"""Opens a file, and picks the reader by its content."""

import re
import sys
from collections.abc import Collection
from contextlib import nullcontext

from ..console import Progress
from ..errors import Ambiguous, Refusal
from . import area, contest, esri, literal, npy, table
from .decoding import read_text
from .grid import Grid
from .source import Source

STANDARD_INPUT = "-"

_READERS = {
    "json": literal.read,
    "table": table.read,
    "tables": table.read_several,
    "contest": contest.read,
    "esri": esri.read,
}
FORMATS = ("auto", *_READERS, "npy")

_OTHER_FILES = {
    b"PK\3\4": "a zip file, such as .xlsx or .npz; save the grid as CSV or .npy",
    b"\xd0\xcf\x11\xe0": "an .xls workbook; save the grid as CSV",
    b"PAR1\x15": "a Parquet file; save the grid as CSV or .npy",
    b"ARROW1\0": "an Arrow or Feather file; save the grid as CSV or .npy",
    b"\x1f\x8b": "a gzip file; decompress it first",
}
# These would pass for a table under a title, but their rows are not the grid's.
_OTHER_FORMATS = {
    "a Matrix Market file": r"\s*%+MatrixMarket",
    "a sparse matrix from Octave": r"(?:#.*\n){0,9}# type: sparse",
    "a Netpbm image": r"P[2356]\s(?:#.*\n)*\d+ \d+\s(?:1|15|255|65535)\n.",
}


def read_grids(
    path: str,
    form: str,
    flags: Collection[str],
    decimals: int | None,
    progress: Progress,
    cells: area.Area | None = None,
) -> tuple[list[Grid] | npy.Stack, list[str]]:
    """Every grid in a file, and notes on them. Any fault in its text refuses it whole."""
    if (is_piped := path == STANDARD_INPUT) and sys.stdin is None:
        raise Refusal("standard input is closed")
    try:
        with nullcontext(sys.stdin.buffer) if is_piped else open(path, "rb") as stream:
            start = stream.read(len(npy.MAGIC))
            if form == "npy" or (form == "auto" and start == npy.MAGIC):
                if cells:
                    raise Refusal("--cells is for a table, but this is a .npy file")
                return npy.read(start, stream), []
            for signature in filter(start.startswith, _OTHER_FILES):
                raise Refusal(f"this is {_OTHER_FILES[signature]}")
            source = Source(read_text(start, stream, progress), flags, decimals, progress)
    except OSError as error:
        raise Refusal(error.strerror or str(error)) from None
    except UnicodeDecodeError as error:
        raise Refusal(f"this {error.encoding} is damaged at byte {error.start}") from None
    if cells and form == "auto" and (literal.recognises(source) or esri.recognises(source)):
        raise Refusal("--cells is for a table; if this is one, pass --format table too")
    if cells:
        return area.read(source, cells), []
    if not (grids := _READERS.get(form, _read_any)(source)):
        raise Refusal("found no grid")
    return grids, list(source.notes.values())


def _read_any(source: Source) -> list[Grid]:
    """A format with sure signs comes first, then a table, then what may pass for one."""
    for name, signature in _OTHER_FORMATS.items():
        if re.match(signature, source.text, re.IGNORECASE):
            raise Refusal(f"this is {name}; save the grid as CSV or .npy")
    for form, reader in ("json", literal), ("esri", esri), ("contest", contest):
        if reader.recognises(source):
            return _READERS[form](source)
    try:
        grids = table.read(source)
    except Refusal as refusal:
        if not isinstance(refusal, Ambiguous) and literal.resembles(source):
            return literal.read(source)
        if isinstance(refusal, Ambiguous) or not contest.could_begin(source):
            raise
        try:
            return contest.read(source, must_be_tidy=True)
        except Refusal as error:
            advice = Refusal(f"{refusal}; if it is a contest, pass --format contest")
            raise error if isinstance(error, Ambiguous) else advice from None
    if grids and contest.could_begin(source):
        contest.check_table(source, grids[0])
    return literal.read(source) if not grids and literal.resembles(source) else grids
