"""Holds the C++ kernel, and the choice of its instruction set."""

from libc.string cimport memset


cdef extern from "kernel.h" nogil:
    const dg_kernel* dg_supported_kernel(int rank)
    const dg_kernel dg_scalar
    bint dg_read(
        const dg_plane*, ptrdiff_t, ptrdiff_t, ptrdiff_t, ptrdiff_t, dg_type, void*
    )


supported = dg_supported_kernel
chosen = &dg_scalar  # The C entry works under the python backend too.


cdef bint read_values(
    const dg_plane* plane, ptrdiff_t top, ptrdiff_t left, ptrdiff_t height, ptrdiff_t width,
    dg_type kind, void* out,
) noexcept nogil:
    return dg_read(plane, top, left, height, width, kind, out)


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
    ways = "strips 16", "strips 32", "strips 64"
    ways += "stacks 16", "stacks 32", "stacks 64", "scalar", "single row"
    return {way: cells for way, cells in zip(ways, counts) if cells}
