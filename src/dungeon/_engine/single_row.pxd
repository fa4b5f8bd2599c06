from libc.stdint cimport int64_t


cdef enum:
    # Less work than this is done before another thread could use the GIL.
    FEWEST_CELLS_WITHOUT_GIL = 1 << 16


# The need of the first cell of a buffer of signed integers, or None if it has no route.
# `walls` is a buffer of bools, or None. It is NotImplemented if 64 bits may not be exact.
cdef object least_need_of(
    cells, walls, int cell_bytes, bint transposes, int64_t floor, int64_t cap
)
