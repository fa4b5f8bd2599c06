# The one walk along given moves, which `play` and `play_batch` share.

from libc.stdint cimport int64_t, uint8_t

from dungeon._engine.grids cimport Grid
from dungeon._engine.jobs cimport Job, Outcome
from dungeon._engine.kernel cimport *
from dungeon._engine.limits cimport Bounds


cdef enum:
    STRETCH = 128  # The most moves that are taken at once.


cdef struct Moves:  # Those of one play, where the caller holds them.
    const char* data  # NULL for null moves, of which the first is bad.
    Py_ssize_t length, stride
    dg_type kind  # The type of each letter's code, or of each number.
    bint is_swapped
    bint are_numbers  # If so, 0 is right, 1 is down, and -1 ends them.


cdef struct Walk:  # Every health in it is counted from the start.
    const Grid* grid
    const Bounds* bounds
    Moves moves
    Py_ssize_t row, column  # The cell that it has reached.
    Py_ssize_t made  # How many moves that took.
    Py_ssize_t bad_move  # The index of the first, or -1.
    bint has_ended
    # If not 0, the grid so many layers on will get the same moves, and is prefetched.
    Py_ssize_t layers_ahead
    # The gains so far, added up; and the lowest that this sum has been.
    int64_t total, least_total
    # How far health would now be from the cap, had it started there; and the lowest so far.
    int64_t from_full, least_from_full
    # The play itself, which stops at a death while the walk goes on.
    bint is_alive
    int64_t health
    Py_ssize_t length  # How many cells it has entered.
    # The latest stretch: which of its moves go down, and the health after each new cell.
    uint8_t[STRETCH + 1] downs
    int64_t[STRETCH + 1] healths


cdef struct Verdict:  # The members of `Plays`. A health that is missing is `no_route()`.
    bint survived, finished
    Py_ssize_t length, bad_move
    dg_wide health, need


cdef void start_walk(
    Walk* walk,
    const Grid* grid,
    const Bounds* bounds,
    const Moves* moves,
    Py_ssize_t row,
    Py_ssize_t column,
) noexcept nogil
# Takes the next stretch. BAD_INPUT and TOO_WIDE mean that Python must play these moves.
# Unless it `keeps_healths`, it fills `healths` only if the play dies in this stretch.
cdef Outcome advance(Job* job, Walk* walk, bint keeps_healths) noexcept nogil
# Judges a walk that has ended. The grid's listed exits must be sorted.
cdef Outcome judge(const Walk* walk, Verdict* verdict) noexcept nogil
