# Each of these gives a grid `floor + need`, or DG_NO_ROUTE. A grid that has bad input, or
# an answer beyond DG_LIMIT, gets DG_INVALID, and the outcome is then BAD_INPUT.

from libc.stdint cimport int64_t

from dungeon._engine.grid cimport Grid
from dungeon._engine.job cimport Job, Outcome


# Grids that lie one layer after another, in the planes of the first.
cdef Outcome solve_layers(
    Job* job, const Grid* first, Py_ssize_t count, int64_t floor, int64_t* answers
) noexcept nogil

# Grids of any shapes, each with all of its planes in memory.
cdef Outcome solve_each(
    Job* job, const Grid** grids, Py_ssize_t count, int64_t floor, int64_t* answers
) noexcept nogil
