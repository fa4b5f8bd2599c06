# A stack in one call. Each grid gets its answer, table or starting health as int64 entries.

from libc.stdint cimport int8_t, int64_t

from dungeon._engine.grids cimport Grid
from dungeon._engine.jobs cimport Job, Outcome
from dungeon._engine.kernel cimport *
from dungeon._engine.limits cimport Bounds


cdef enum:  # In the order of `LIMITS` in `_input/options.py`.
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
    bint[4] are_own  # Whether each came as a list or an array.
    bint is_forwards
    dg_finding finding
    int64_t no_route  # The entry for a grid or a cell that has none.
    int64_t* entries
    int64_t* entrances  # These two are for routes, as in `Routes`.
    int8_t* moves
    # `solve_stack` sets the rest.
    Py_ssize_t per_task
    bint has_lanes  # If not, the grids are solved one by one.
    dg_stack lanes
    bint has_unsolved  # Threads only ever set it, so it needs no lock.


# A grid that has bad input, or a result at the ends of int64 or beyond, is left unsolved.
cdef Outcome solve_stack(Job* job, Stack* stack) noexcept nogil
# The bounds of one grid. False if its limits are bad, or too large for the engine.
cdef bint read_bounds(const Stack* stack, Py_ssize_t k, Bounds* bounds) noexcept nogil


cdef inline bint are_limits_shared(const Stack* stack) noexcept nogil:
    cdef int n
    for n in range(LIMITS):
        if stack.limits[n].column_stride != 0:
            return False
    return True


cdef inline int64_t* entries_of(const Stack* stack, Py_ssize_t k) noexcept nogil:
    cdef const dg_grid* whole = &stack.first.whole
    cdef bint is_table = stack.finding == DG_TABLES
    return stack.entries + k * (whole.height * whole.width if is_table else 1)


cdef inline bint is_unsolved(const Stack* stack, Py_ssize_t k) noexcept nogil:
    """An unsolved grid has `~no_route` as its first entry.

    That is INT64_MIN if `no_route` is INT64_MAX, and the other way round. The engine never
    writes either value as a health.
    """
    return entries_of(stack, k)[0] == ~stack.no_route
