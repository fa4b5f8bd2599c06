"""The bytes of a file as text, with "\\n" at the end of each line."""

import json
import os
import stat
from typing import BinaryIO

from ..console import Progress
from ..errors import Refusal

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
    text = _decode(_read_within_limit(start, stream, progress))
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if "\0" in text:
        raise Refusal.at("a NUL byte; this is neither text nor .npy", text, text.find("\0"))
    # Joined files keep their byte-order marks, and DOS tools end a file with Ctrl-Z.
    return text.replace("\n\ufeff", "\n").removesuffix("\x1a")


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


def _decode(data: bytearray) -> str:
    encoding = json.detect_encoding(data)
    try:
        return data.decode(encoding)
    except UnicodeDecodeError:
        # Excel saves plain "CSV" in Windows-1252. A damaged character is refused in a cell.
        return data.decode("cp1252" if encoding == "utf-8" else encoding, "replace")
