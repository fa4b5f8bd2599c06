# Describes the moves of many plays to the engine, where the caller holds them.

from dungeon._engine.walk cimport Moves


# A str; or None, for null moves.
cdef void describe_text(text, Moves* out) except *
# Fills in `count` moves from a piece of an `_input.GivenMoves`. They are valid for as long
# as the object that it returns is held. No walk can take more than `longest` moves.
cdef object describe_piece(piece, Py_ssize_t count, Py_ssize_t longest, Moves* out)
