from dungeon._engine.jobs cimport Job
from dungeon._engine.stacks cimport Stack
from dungeon._objects.opener cimport Call


cdef struct StackCall:
    Job job
    Call call
    Stack stack
    Py_buffer[4] views  # Those of the limits that are arrays.


# Begin with `start_stack_call`, and end with `end_stack_call` whatever happens.
cdef void start_stack_call(StackCall* work) noexcept
cdef void end_stack_call(StackCall* work) noexcept
# Reads the limits of an `_input.Stack`, once the engine's stack has its count.
cdef bint open_limits(StackCall* work, stack) except -1
