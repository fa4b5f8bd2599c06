from dungeon._engine.jobs cimport Job
from dungeon._objects.opener cimport Arguments, Call


cdef enum:
    # Less work than this is done before another thread could use the GIL.
    FEWEST_CELLS_WITHOUT_GIL = 1 << 16


# What is asked of an opened call. For bad input, or needs too wide for the engine, it
# gives NotImplemented, and the call's outcome says which.
ctypedef object (*Question)(Job* job, Call* call)

cdef object best_health(Job* job, Call* call)
cdef object whole_table(Job* job, Call* call)
cdef object whole_route(Job* job, Call* call)

# The answer for plain, good input, and otherwise NotImplemented. A table is an array if
# the grid is one, or if `as_array`.
cdef object ask_plain(Question question, const Arguments* given, bint as_array)
# The answer for an `_input.Level`, or its error. If it is too wide, `fallback` answers.
cdef object ask_level(Question question, level, fallback)

# These enclose the engine's work on so many cells. If it is long, the GIL is released.
cdef void* begin_work(Job* job, const Call* call, double cells) except? NULL
cdef void end_work(Job* job, void* state) noexcept
