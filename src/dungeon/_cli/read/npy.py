"""NumPy's .npy files, mapped into memory. Nothing is ever unpickled."""

import io
import mmap
import os
import stat
import warnings
from collections.abc import Iterator
from math import prod
from tokenize import TokenError
from typing import Any, BinaryIO

from ..errors import Refusal, require_extra
from .grid import Grid
from .numbers import MOST_DIGITS, TOO_LONG

MAGIC = b"\x93NUMPY"
_LONGEST_HEADER = 1 << 16


class Stack:
    """The grids of a 3-D array, made one at a time since there may be millions."""

    def __init__(self, array: Any) -> None:
        self._array = array

    def __len__(self) -> int:
        return len(self._array)

    def __iter__(self) -> Iterator[Grid]:
        return (Grid(layer, None, *layer.shape) for layer in self._array)


def read(start: bytes, stream: BinaryIO) -> Stack:
    """The array in `stream`, from which `start` has already been read."""
    if start != MAGIC:
        raise Refusal("this is not a .npy file")
    require_extra("numpy", "numpy", "reading .npy")
    import numpy
    from numpy.lib.format import read_array_header_1_0, read_array_header_2_0

    # On Windows, a pipe claims to have a size and to be seekable.
    is_file = stat.S_ISREG(os.fstat(stream.fileno()).st_mode)
    is_whole = is_file and stream.tell() == len(start)
    data = _map(stream) if is_whole else start + stream.read()
    header = io.BytesIO(data[len(MAGIC) : _LONGEST_HEADER])
    # Version 3 differs from 2 only in how the names of fields are encoded.
    reader = read_array_header_1_0 if header.read(2) == b"\1\0" else read_array_header_2_0
    try:  # The header is Python source, and fails in as many ways.
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            shape, is_fortran, dtype = reader(header)
    except (ValueError, TypeError, LookupError, SyntaxError, TokenError, RecursionError):
        raise Refusal("the header of this .npy file is damaged") from None
    if dtype.kind not in "iuf":
        raise Refusal(f"this array holds {dtype}; cells must be integers or floats")
    if len(shape) not in (2, 3) or min(shape) < 1:
        raise Refusal(f"this array has shape {shape}; it must be 2-D or 3-D, and not empty")
    size = prod(shape) * dtype.itemsize
    held = len(data) - len(MAGIC) - header.tell()
    if size != held:
        raise Refusal(f"the header promises {size:,} bytes, but the file holds {held:,}")
    array = numpy.frombuffer(data, dtype, offset=len(data) - size)
    array = array.reshape(shape, order="F" if is_fortran else "C")
    for cell in (array.min(), array.max()) if dtype.itemsize > 8 else ():  # Long doubles.
        if numpy.isfinite(cell) and abs(int(cell)) >= 10**MOST_DIGITS:
            raise Refusal(f"a cell {TOO_LONG}")
    return Stack(array if array.ndim == 3 else array[None])


def _map(stream: BinaryIO) -> mmap.mmap:
    # Windows takes descriptor 0 to mean anonymous memory, and rewinds what it maps.
    with open(os.dup(stream.fileno()), "rb", buffering=0) as copy:
        data = mmap.mmap(copy.fileno(), 0, access=mmap.ACCESS_READ)
    stream.seek(0, os.SEEK_END)
    return data
