"""Holds the C++ kernel, and the choice of its instruction set."""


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


def keep_tally_at(size_t address):
    """For tests: where to count the cells that each way of sweeping takes; or 0."""
    global tally
    tally = <int64_t*>address
