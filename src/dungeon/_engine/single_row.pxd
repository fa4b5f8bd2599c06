from dungeon._engine.job cimport Job, Outcome
from dungeon._engine.kernel cimport *


# Sweeps rows `top` to `bottom` of a tile, in 64 bits or else in 128. A wide table gets
# the needs themselves, each in two of its entries.
cdef Outcome sweep_single_row(
    Job* job, const dg_tile* tile, Py_ssize_t top, Py_ssize_t bottom, bint has_wide_table
) noexcept nogil
