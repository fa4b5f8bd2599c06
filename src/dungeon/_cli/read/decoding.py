"""The bytes of a file as text, with "\\n" at the end of each line.

A byte that is no UTF-8, as in Excel's plain "CSV", stays as U+DC00 plus its value.
"""

import json
import os
from typing import BinaryIO

from ..console import Progress
from ..errors import Refusal

MOST_BYTES = 1 << 30
_CHUNK_BYTES = 1 << 20


def read_text(start: bytes, stream: BinaryIO, progress: Progress) -> str:
    """The text of `stream`, from which `start` has already been read."""
    data = bytearray(start)
    size = os.fstat(stream.fileno()).st_size
    while max(size, len(data)) <= MOST_BYTES and (chunk := stream.read(_CHUNK_BYTES)):
        data += chunk
        progress.report("{:,} MiB loaded", len(data) >> 20)
    if max(size, len(data)) > MOST_BYTES:
        raise Refusal("text over 1 GiB is not read; save the grid as .npy")
    text = data.decode(json.detect_encoding(data), "surrogateescape")
    del data
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if "\0" in text:
        problem = "a NUL byte, so this is no text; save the grid as CSV or .npy"
        raise Refusal.at(text, problem, text.find("\0"))
    # Joined files keep their byte-order marks, and DOS tools end a file with Ctrl-Z.
    return text.replace("\n\ufeff", "\n").removesuffix("\x1a")
