"""Holds the C++ kernel, and the choice of its instruction set."""


cdef extern from "kernel.h" nogil:
    const dg_kernel* dg_supported_kernel(int rank)
    const dg_kernel dg_scalar
    bint dg_read(
        const dg_plane*, ptrdiff_t, ptrdiff_t, ptrdiff_t, ptrdiff_t, dg_type, void*
    )


supported, read_values = dg_supported_kernel, dg_read
chosen = &dg_scalar  # The C entry works under the python backend too.


def keep_tally_at(size_t address):
    """For tests: where to count the cells that each way of sweeping takes; or 0."""
    global tally
    tally = <int64_t*>address
