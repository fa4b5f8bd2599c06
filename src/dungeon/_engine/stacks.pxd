# A stack in one call. Each grid gets its answer, table or starting health as int64 entries.
# Left unsolved are a grid with bad input or a result near the ends of int64, and a route
# that the lanes cannot find. Its first entry is then the complement of `no_route`, which no
# result is, and the outcome is BAD_INPUT.

from libc.stdint cimport int8_t, int64_t

from dungeon._engine.grids cimport Grid
from dungeon._engine.jobs cimport Job, Outcome
from dungeon._engine.kernel cimport *


cdef enum:
    FLOOR
    CAP
    START
    FINISH
    LIMITS


cdef struct Stack:  # Grids that lie in layers of the same planes, as in `dg_stack`.
    const Grid* first
    Py_ssize_t count
    const int64_t* layers
    dg_plane[4] limits  # Each is a row with a value for each grid, or broadcast.
    bint is_forwards
    dg_finding finding
    int64_t no_route
    int64_t* entries
    int64_t* entrances
    int8_t* moves
    # `solve_stack` sets the rest.
    Py_ssize_t per_task
    dg_stack lanes  # With no doors, the grids are solved one by one.
    bint has_unsolved  # Threads only ever set it.


cdef Outcome solve_stack(Job* job, Stack* stack) noexcept nogil


cdef inline int64_t* entries_of(const Stack* stack, Py_ssize_t k) noexcept nogil:
    cdef const dg_grid* whole = &stack.first.whole
    cdef bint is_table = stack.finding == DG_TABLES
    return stack.entries + k * (whole.height * whole.width if is_table else 1)
