"""Builds what the calls return."""

from cpython.object cimport PyObject_GenericSetAttr
from cpython.ref cimport Py_INCREF
from cpython.tuple cimport PyTuple_New, PyTuple_SET_ITEM
from cpython.unicode cimport PyUnicode_DecodeASCII
from libc.stdint cimport INT64_MAX, INT64_MIN

from dungeon._engine cimport grids
from dungeon._engine.jobs cimport DONE, Outcome, count_work, raise_failure, take_or_raise
from dungeon._engine.kernel cimport *
from dungeon._objects.buffers cimport data_of
from dungeon._objects.numbers cimport as_int

from dungeon import _results


cdef extern from "Python.h":
    void PyObject_GC_UnTrack(void* value)


cdef enum:
    NEAR = 32  # Places in so many rows and columns are made once, and shared.
    CELLS_PER_OBJECT = 64  # Making a Python object takes as long as sweeping so many cells.


cdef object Route = _results.Route, Play = _results.Play, new_object = object.__new__
cdef double LIST_BYTES_PER_VALUE = _results.LIST_BYTES_PER_VALUE
cdef double BYTES_SURE_TO_FIT = _results.BYTES_SURE_TO_FIT
cdef tuple numpy_parts = None  # NumPy is imported only when an array is first returned.


cdef int require_memory(double size) except -1:
    if size > BYTES_SURE_TO_FIT:
        _results.require_memory(int(size))
    return 0


cdef int count_objects(Job* job, Py_ssize_t count) except -1:
    cdef Outcome outcome = count_work(job, count * CELLS_PER_OBJECT)
    return 0 if outcome == DONE else raise_failure(job, outcome)


cdef object room_for_entries(
    Job* job, tuple shape, double count, bint as_array, int64_t** data
):
    global numpy_parts
    require_memory(count * (8 if as_array else LIST_BYTES_PER_VALUE))
    if not as_array:
        data[0] = <int64_t*>take_or_raise(job, <size_t>count, sizeof(int64_t))
        return None
    if numpy_parts is None:
        import numpy

        if numpy_parts is None:
            numpy_parts = numpy.empty, numpy.dtype(numpy.int64)
    array = numpy_parts[0](shape, numpy_parts[1])
    data[0] = <int64_t*>data_of(array)
    return array


cdef inline object above_origin(const Call* call, dg_wide amount):
    """The floor, the finish or the start, plus an amount."""
    if call.huge_origin != NULL:
        return <object>call.huge_origin + as_int(amount)
    return as_int(dg_plus(dg_widen(call.origin), amount))


cdef object health_of(const Call* call, dg_wide need):
    if not grids.has_route(need):
        return None
    return above_origin(call, dg_negated(need) if call.is_forwards else need)


cdef list lists_of(Job* job, const int64_t* entries, tuple shape, int64_t blank):
    cdef Py_ssize_t k, count = shape[0], each = 1
    cdef list values = [None] * count
    inner = shape[1:]
    for length in inner:
        each *= <Py_ssize_t>length
    for k in range(count):
        if inner:
            values[k] = lists_of(job, entries + k * each, inner, blank)
        elif entries[k] != blank:
            values[k] = entries[k]
        count_objects(job, 1)
    return values


cdef list table_of_wides(
    Job* job, const Call* call, const dg_wide* needs, int64_t* out, name
):
    cdef Py_ssize_t i, j, width = call.grid.whole.width
    rows = []
    for i in range(call.grid.whole.height):
        row = []
        for j in range(width):
            health = health_of(call, needs[i * width + j])
            count_objects(job, 1)
            if not call.as_array:
                row.append(health)
                continue
            if health is None:
                health = grids.blank_entry(call.is_forwards)
            elif not INT64_MIN < health < INT64_MAX:
                health = _results.as_entry(health, call.is_forwards, name, i, j)
            out[i * width + j] = health
        rows.append(row)
    return rows


cdef inline void set_item(tuple items, Py_ssize_t index, value) noexcept:
    Py_INCREF(value)
    PyTuple_SET_ITEM(items, index, value)


cdef inline tuple new_tuple_of_numbers(Py_ssize_t length):
    """The garbage collector need not track it, since numbers cannot form a cycle."""
    cdef tuple items = PyTuple_New(length)
    PyObject_GC_UnTrack(<void*>items)
    return items


cdef inline tuple new_place(row, column):
    cdef tuple place = new_tuple_of_numbers(2)
    set_item(place, 0, row)
    set_item(place, 1, column)
    return place


# Routes share these, as Python shares small integers. To make them would be a third of the
# work for a small grid.
cdef tuple NEAR_PLACES = tuple([divmod(number, NEAR) for number in range(NEAR * NEAR)])


cdef tuple place_at(Py_ssize_t i, Py_ssize_t j):
    return <tuple>NEAR_PLACES[i * NEAR + j] if i < NEAR and j < NEAR else new_place(i, j)


cdef object new_play(bint survived, tuple path, tuple health, need):
    play = new_object(Play)
    PyObject_GenericSetAttr(play, "survived", survived)
    PyObject_GenericSetAttr(play, "path", path)
    PyObject_GenericSetAttr(play, "health", health)
    PyObject_GenericSetAttr(play, "need", need)
    return play


cdef object route_along(Job* job, const Call* call, const Trail* trail):
    cdef dg_wide health = trail.need, cap = call.grid.whole.high  # counted from the origin
    if call.is_forwards:
        health = dg_widen(0)
        cap = dg_negated(call.grid.whole.low)
    start = above_origin(call, health)
    cdef tuple path = new_tuple_of_numbers(trail.length + 1), place = None
    cdef tuple levels = new_tuple_of_numbers(trail.length + 1)
    cdef Py_ssize_t k, step, tightest = 0, i = trail.row, j = trail.column
    cdef dg_wide lowest = grids.no_route()
    cdef bint goes_down = False, moves_add = grids.has_moves(&call.grid)

    for step in range(trail.length + 1):
        # The move into the cell, if moves add anything, and then the cell.
        for k in range(2 * step - (moves_add and step > 0), 2 * step + 1):
            health = dg_lesser(dg_plus(health, trail.gains[k]), cap)
            if not grids.is_in_range(health):
                return None
            if dg_less(health, lowest):
                lowest = health
                tightest = step
        if step > 0:
            goes_down = trail.moves[step - 1] == b"D"
            i, j = i + goes_down, j + 1 - goes_down
        if step == 0 or (i < NEAR and j < NEAR):
            place = place_at(i, j)
        else:  # It shares one integer with the place before.
            place = new_place(i, place[1]) if goes_down else new_place(place[0], j)
        set_item(path, step, place)
        set_item(levels, step, above_origin(call, health))
        count_objects(job, 3)

    moves = PyUnicode_DecodeASCII(trail.moves, trail.length, NULL)
    # A frozen dataclass takes a microsecond to set its own fields.
    route = new_object(Route)
    PyObject_GenericSetAttr(route, "start_health", start)
    PyObject_GenericSetAttr(route, "moves", moves)
    PyObject_GenericSetAttr(route, "path", path)
    PyObject_GenericSetAttr(route, "health", levels)
    PyObject_GenericSetAttr(route, "tightest", tightest)
    return route
