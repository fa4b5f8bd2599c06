"""Holds the C++ kernel, and the choice of its instruction set."""

from libc.string cimport memset


cdef extern from "kernel.h" nogil:
    const dg_kernel* dg_supported_kernel(int rank)
    void dg_read_words(const dg_plane*, ptrdiff_t, ptrdiff_t, ptrdiff_t, int64_t*)
    void dg_read_wides(const dg_plane*, ptrdiff_t, ptrdiff_t, ptrdiff_t, dg_wide*)


cdef const dg_kernel* supported(int rank) noexcept nogil:
    return dg_supported_kernel(rank)


cdef void read_words(
    const dg_plane* plane, ptrdiff_t row, ptrdiff_t column, ptrdiff_t count, int64_t* out
) noexcept nogil:
    dg_read_words(plane, row, column, count, out)


cdef void read_wides(
    const dg_plane* plane, ptrdiff_t row, ptrdiff_t column, ptrdiff_t count, dg_wide* out
) noexcept nogil:
    dg_read_wides(plane, row, column, count, out)


def cells_swept(call):
    """For tests: how many cells each way of sweeping takes in a call on one thread."""
    global tally
    cdef int64_t[DG_WAYS] counts
    memset(counts, 0, sizeof(counts))
    tally = counts
    try:
        call()
    finally:
        tally = NULL
    ways = "strips 16", "strips 32", "strips 64", "stacks 32", "stacks 64", "single row"
    return {way: cells for way, cells in zip(ways, counts) if cells}
