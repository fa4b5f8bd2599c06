"""NumPy's .npy files, mapped into memory. Nothing is ever unpickled."""

import io
import mmap
import os
import warnings
from collections.abc import Iterator
from math import prod
from typing import Any, BinaryIO

from ..errors import Refusal, require_extra
from .decoding import file_size
from .grid import Grid
from .numbers import MOST_DIGITS

MAGIC = b"\x93NUMPY"
_LONGEST_HEADER = 1 << 16


class Stack:
    """The grids of a 3-D array, made one at a time since there may be millions."""

    def __init__(self, array: Any) -> None:
        self._array = array

    def __len__(self) -> int:
        return len(self._array)

    def __iter__(self) -> Iterator[Grid]:
        _, height, width = self._array.shape
        return (Grid(layer, None, height, width) for layer in self._array)


def read(start: bytes, stream: BinaryIO) -> Stack:
    """The array in `stream`, from which `start` has already been read."""
    if start != MAGIC:
        raise Refusal("this is not a .npy file")
    require_extra("numpy", "numpy", "reading .npy")
    import numpy

    is_whole_file = file_size(stream) and stream.tell() == len(start)
    data = _map(stream) if is_whole_file else start + stream.read()
    header = io.BytesIO(data[:_LONGEST_HEADER])
    shape, is_fortran, dtype = _read_header(header)
    if dtype.kind not in "iuf":
        raise Refusal(f"this array holds {dtype}; cells must be integers or whole floats")
    if len(shape) not in (2, 3) or min(shape) < 1:
        raise Refusal(f"this array has shape {shape}; it must be 2-D or 3-D, and not empty")
    promised, held = prod(shape) * dtype.itemsize, len(data) - header.tell()
    if promised != held:
        raise Refusal(
            f"the header promises {promised:,} bytes, but the file holds {held:,}"
        )
    array = numpy.frombuffer(data, dtype, offset=header.tell())
    if dtype.itemsize > 8:
        _check_digits(array)
    array = array.reshape(shape, order="F" if is_fortran else "C")
    return Stack(array if array.ndim == 3 else array[None])


def _map(stream: BinaryIO) -> mmap.mmap:
    # Windows takes descriptor 0 to mean anonymous memory, and rewinds what it maps.
    with open(os.dup(stream.fileno()), "rb", buffering=0) as copy:
        data = mmap.mmap(copy.fileno(), 0, access=mmap.ACCESS_READ)
    stream.seek(0, os.SEEK_END)
    return data


def _check_digits(values: Any) -> None:
    """A long double can pass the limit on digits. The library judges all else."""
    import numpy

    for extreme in (values.min(), values.max()):
        if numpy.isfinite(extreme) and abs(int(extreme)) >= 10**MOST_DIGITS:
            raise Refusal(f"a cell has over {MOST_DIGITS:,} digits, which is the limit")


def _read_header(header: BinaryIO) -> tuple[tuple[int, ...], bool, Any]:
    from numpy.lib import format as npy

    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            major, _ = npy.read_magic(header)
            readers = {1: npy.read_array_header_1_0, 2: npy.read_array_header_2_0}
            # Version 3 differs from 2 only in how the names of fields are encoded.
            return readers[2 if major == 3 else major](header)
    except Exception:  # The header is Python source, and fails in as many ways.
        raise Refusal("the header of this .npy file is damaged") from None
