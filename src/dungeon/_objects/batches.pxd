from dungeon._objects.opener cimport Arguments


# The answers or tables of a plain stack, and otherwise NotImplemented. For a grid that
# int64 entries will not do for, `alone(index, result or NotImplemented)` has the last word.
# If `alone` is None, the whole call then declines.
cdef object ask_stack(const Arguments* given, bint is_table, bint as_array, alone)
