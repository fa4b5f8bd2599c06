"""The bytes of a file as text, with "\\n" at the end of each line.

A byte that is no UTF-8, as in Excel's plain "CSV", stays as U+DC00 plus its value.
"""

import json
import os
import stat
from typing import BinaryIO

from ..console import Progress
from ..errors import Refusal

# Such bytes as are letters in Windows-1252, for a character class.
STRAY_LETTERS = (
    "\udc83\udc8a\udc8c\udc8e\udc9a\udc9c\udc9e\udc9f\udcaa\udcb5\udcba\udcc0-\udcff"
)
LETTER = rf"(?:[^\W\d]|[{STRAY_LETTERS}])"

MOST_BYTES = 1 << 30
_CHUNK_BYTES = 1 << 20

_OTHER_FILES = {
    b"PK\3\4": "a zip file, such as .xlsx or .npz; save the grid as CSV or .npy",
    b"\xd0\xcf\x11\xe0": "an .xls workbook; save the grid as CSV",
    b"\x1f\x8b": "a gzip file; decompress it first",
}


def read_text(start: bytes, stream: BinaryIO, progress: Progress) -> str:
    """The text of `stream`, from which `start` has already been read."""
    for signature, description in _OTHER_FILES.items():
        if start.startswith(signature):
            raise Refusal(f"this is {description}")
    data = _read_within_limit(start, stream, progress)
    text = data.decode(json.detect_encoding(data), "surrogateescape")
    del data
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if "\0" in text:
        raise Refusal.at("a NUL byte; this is neither text nor .npy", text, text.find("\0"))
    # Joined files keep their byte-order marks, and DOS tools end a file with Ctrl-Z.
    text = text.replace("\n\ufeff", "\n").removesuffix("\x1a")
    return text.replace("\udca0", "\N{NO-BREAK SPACE}")


def file_size(stream: BinaryIO) -> int:
    """0 for a pipe, which on Windows claims to have a size and to be seekable."""
    status = os.fstat(stream.fileno())
    return status.st_size if stat.S_ISREG(status.st_mode) else 0


def _read_within_limit(start: bytes, stream: BinaryIO, progress: Progress) -> bytearray:
    data = bytearray(start)
    size = file_size(stream)
    while max(size, len(data)) <= MOST_BYTES:
        chunk = stream.read(_CHUNK_BYTES)
        data += chunk
        if len(chunk) < _CHUNK_BYTES and len(data) <= MOST_BYTES:
            return data
        progress.receiving(len(data))
    raise Refusal("text over 1 GiB is not read; save the grid as .npy")
