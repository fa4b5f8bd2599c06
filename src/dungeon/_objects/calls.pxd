from dungeon._engine.jobs cimport Job
from dungeon._engine.kernel cimport *
from dungeon._objects.opener cimport Arguments, Call


# The result for plain, good input, in whole units; and otherwise NotImplemented. A table is
# an array if the grid is one, or if `as_array`.
cdef object ask_plain(dg_finding finding, const Arguments* given, bint as_array)
# The result for an `_input.Level`, or its error. If it is too wide, `fallback` answers.
cdef object ask_level(dg_finding finding, level, fallback)

# These enclose the engine's work on so many cells. If it is long, the GIL is released.
cdef void* begin_work(Job* job, const Call* call, double cells) except? NULL
cdef void end_work(Job* job, void* state) noexcept
