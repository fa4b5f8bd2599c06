# cython: language_level=3, freethreading_compatible=True
"""Another extension, which calls the C entry. test_c_entry.py builds it."""

from libc.stdint cimport int64_t

from dungeon cimport Status, min_health

NAMES = {
    Status.OK: "ok",
    Status.OVERFLOW: "overflow",
    Status.NO_MEMORY: "no memory",
    Status.BAD_ARGUMENT: "bad argument",
}


def solve(size_t address, int cell_bytes, shape, strides):
    cdef Py_ssize_t rows = shape[0], columns = shape[1]
    cdef Py_ssize_t down = strides[0], across = strides[1]
    cdef int64_t answer = -1
    cdef Status status
    with nogil:
        status = min_health(
            <const void*>address, cell_bytes, rows, columns, down, across, &answer
        )
    return NAMES[status], answer
