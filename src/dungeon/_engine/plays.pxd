# Many plays on the layers of a stack, shared among threads.

from libc.stdint cimport int64_t, uint8_t

from dungeon._engine.jobs cimport Job, Outcome
from dungeon._engine.kernel cimport *
from dungeon._engine.stacks cimport Stack
from dungeon._engine.walk cimport Moves


cdef enum:
    # The `bad_move` of a play that is left to Python: it has bad input, or a health that
    # is huge. Moves of this length are left so too.
    UNSOLVED = -2
    CELLS_PER_MOVE = 16  # A move takes about as long as a sweep of so many cells.


cdef struct Plays:
    const Stack* stack  # The grids and their limits. Planes with no layers serve all.
    const Moves* moves  # One for each play.
    dg_door entrance
    const int64_t* entrances  # A row and a column for each play; or NULL for `entrance`.
    Py_ssize_t per_task  # Set by `play_all`.
    # The members of `dungeon.Plays`.
    uint8_t* survived
    uint8_t* finished
    int64_t* length
    int64_t* health
    int64_t* need
    int64_t* bad_move


# `work` is about how many cells' worth it is, and no play makes over `longest` moves.
# The grid's listed exits must be sorted.
cdef Outcome play_all(
    Job* job, Plays* plays, double work, Py_ssize_t longest
) noexcept nogil
