# Many grids in one call. Each gets its answer, or its table, as int64 entries. A grid with
# bad input or a result near the ends of int64 is left unsolved: its first entry is then
# the complement of `no_route`, which no result is, and the outcome is BAD_INPUT.

from libc.stdint cimport int64_t

from dungeon._engine.grid cimport Grid
from dungeon._engine.job cimport Job, Outcome
from dungeon._engine.kernel cimport *


cdef enum:
    FLOOR
    CAP
    START
    FINISH
    LIMITS


cdef struct Stack:  # Grids that lie a layer apart, in the planes of the first.
    const Grid* first
    Py_ssize_t count
    dg_plane[4] limits  # Each is a row with a value for each grid, or broadcast.
    bint is_forwards, is_table
    int64_t* entries


cdef struct Request:  # One grid, with its bounds set and all of its planes in memory.
    const Grid* grid
    dg_table out
    bint is_table


cdef Outcome solve_stack(Job* job, const Stack* stack) noexcept nogil
cdef Outcome solve_each(
    Job* job, const Request* requests, Py_ssize_t count, double cells
) noexcept nogil


cdef inline int64_t* entries_of(const Stack* stack, Py_ssize_t k) noexcept nogil:
    cdef const dg_grid* whole = &stack.first.whole
    return stack.entries + k * (whole.height * whole.width if stack.is_table else 1)
