"""The bytes of a file as text, with "\\n" at the end of each line."""

import codecs
import os
from typing import BinaryIO

from .errors import Refusal
from .progress import Progress

MOST_BYTES = 1 << 30
_CHUNK_BYTES = 1 << 22

# UTF-32 comes first, because its little-endian mark begins with that of UTF-16.
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8-sig",
}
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


def _read_within_limit(start: bytes, stream: BinaryIO, progress: Progress) -> bytearray:
    data = bytearray(start)
    size = _known_size(stream)
    while max(size, len(data)) <= MOST_BYTES:
        chunk = stream.read(_CHUNK_BYTES)
        data += chunk
        if len(chunk) < _CHUNK_BYTES and len(data) <= MOST_BYTES:
            return data
        progress.receiving(len(data))
    raise Refusal("text over 1 GiB is not read; save the grid as .npy")


def _known_size(stream: BinaryIO) -> int:
    """A pipe does not tell its size, and gives 0."""
    return os.fstat(stream.fileno()).st_size


def _decode(data: bytearray) -> str:
    # A damaged character is replaced, and is then refused in any cell that holds it.
    for mark, encoding in _BYTE_ORDER_MARKS.items():
        if data.startswith(mark):
            return data.decode(encoding, "replace")
    if len(data) % 2 == 0 and 0 in data[:2]:
        return data.decode("utf-16-be" if data[0] == 0 else "utf-16-le", "replace")
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError:
        return data.decode("cp1252", "replace")  # What Excel's plain "CSV" is saved in.
