from dungeon._engine.job cimport Job
from dungeon._objects.opener cimport Call


# What is asked of an opened call. Each raises for bad input, and leaves a call that is
# too wide to the fallback.
ctypedef object (*Question)(Job* job, Call* call)

cdef object best_health(Job* job, Call* call)
cdef object whole_table(Job* job, Call* call)
cdef object whole_route(Job* job, Call* call)

# These enclose the engine's work on so many cells. If it is long, the GIL is released.
cdef void* begin_work(Job* job, const Call* call, double cells) except? NULL
cdef void end_work(Job* job, void* state) noexcept
