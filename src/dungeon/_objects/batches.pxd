from dungeon._objects.opener cimport Arguments


# The answers or tables of a plain stack, and otherwise NotImplemented. A grid may be bad,
# or have a result too large for int64. It then gets what `alone(index, result)` returns,
# where the result is NotImplemented if there is none. With no `alone`, the call declines.
cdef object ask_stack(const Arguments* given, bint is_table, bint as_array, alone)
