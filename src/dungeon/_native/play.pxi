# Plays a route out into the fields of a `Route`. Python takes a sweep's time over it.

from libc.stdint cimport int64_t


cdef extern from "Python.h":
    void PyObject_GC_UnTrack(void* value)


cdef object play(object floor, bytes moves, list cells, object cap):
    cdef dg_tile rules = blank_tile(0, 0, 0, 0)
    cdef int64_t cell, total = 0, deepest = 0
    if not read_rules(floor, cap, &rules) or len(cells) != len(moves) + 1:
        return None
    for value in cells:
        cell = as_int64(value)
        if not is_moderate(total, cell):
            return None
        total += cell
        deepest = min(deepest, total)
    if not is_moderate(rules.low, deepest):
        return None

    cdef int64_t health = rules.low - deepest, lowest = DG_NO_ROUTE
    cdef Py_ssize_t step, tightest = 0, i = 0, j = 0
    cdef const char* letters = moves
    cdef object row = 0, column = 0
    cdef list path = [], levels = []
    cdef Job job = start_job(NULL, watches_signals=False)
    for step in range(len(cells)):
        health = min(health + as_int64(cells[step]), rules.high)
        if health < lowest:
            lowest, tightest = health, step
        levels.append(health)
        place = row, column
        PyObject_GC_UnTrack(<void*>place)  # Two integers cannot be part of a cycle.
        path.append(place)
        if letters[step] == b"D":
            i += 1
            row = i
        else:
            j += 1
            column = j
        if step % CELLS_PER_CLOCK_READING == 0:
            let_others_run(&job)
    return rules.low - deepest, tuple(path), tuple(levels), tightest
