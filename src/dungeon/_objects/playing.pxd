from dungeon._objects.opener cimport Arguments


# The `Play` of good moves through plain input, in whole units; or else NotImplemented.
cdef object ask_play(const Arguments* given, moves, entrance)
