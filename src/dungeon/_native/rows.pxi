# Reads rows of Python objects as int64.
#
# A row may change at any moment, by another thread or by an element's `__index__`. So
# it is read in place only while no Python code can run, and measured again after.

cimport cython
from cpython.buffer cimport PyBuffer_Release
from cpython.exc cimport PyErr_Clear
from cpython.long cimport PyLong_AsLongLongAndOverflow
from cpython.number cimport PyNumber_Index
from cpython.object cimport Py_SIZE, Py_TYPE, PyObject
from cpython.ref cimport Py_DECREF
from cpython.sequence cimport PySequence_Fast_ITEMS
from libc.math cimport fabs
from libc.stdint cimport int64_t
from libc.string cimport strlen, strncmp

from ._errors import Unreadable
from ._sources import cut_row
from ._values import as_cell, as_wall


cdef extern from "Python.h":
    """
    static inline int read_small_int(PyObject* value, int64_t* out) {
        if (!PyLong_CheckExact(value)) return 0;
    #if PY_VERSION_HEX >= 0x030C0000
        if (!PyUnstable_Long_IsCompact((PyLongObject*)value)) return 0;
        *out = PyUnstable_Long_CompactValue((PyLongObject*)value);
    #else
        const Py_ssize_t sign = Py_SIZE(value);
        if ((size_t)(sign + 1) > 2) return 0;
    #if PY_VERSION_HEX < 0x030B0000
        if (sign == 0) { *out = 0; return 1; }  /* Zero has no digit to read. */
    #endif
        *out = sign * (int64_t)((PyLongObject*)value)->ob_digit[0];
    #endif
        return 1;
    }
    """
    bint read_small_int(PyObject* value, int64_t* out)
    PyObject* PySequence_GetItem(object sequence, Py_ssize_t index)
    PyObject* Py_True
    PyObject* Py_False


cdef inline bint is_list_or_tuple(object value) noexcept:
    return type(value) is list or type(value) is tuple


cdef inline int64_t as_int64(object integer) noexcept:
    cdef int overflow
    cdef int64_t value = PyLong_AsLongLongAndOverflow(integer, &overflow)
    return DG_UNFIT if overflow else value


cdef inline bint is_numpy_scalar(object value, const char* beginning) noexcept:
    return strncmp(Py_TYPE(value).tp_name, beginning, strlen(beginning)) == 0


cdef int64_t read_value(object value, bint is_wall) except? -1:
    """A cell or a wall, or DG_UNFIT."""
    cdef double number
    if type(value) is int:
        return as_int64(value)
    if type(value) is float or is_numpy_scalar(value, "numpy.float64"):
        number = value
        if fabs(number) < 2.0**63 and <double><int64_t>number == number:
            return <int64_t>number
        return DG_UNFIT
    if is_numpy_scalar(value, "numpy.int") or is_numpy_scalar(value, "numpy.uint"):
        return as_int64(PyNumber_Index(value))
    if is_wall and is_numpy_scalar(value, "numpy.bool"):
        return 1 if value else 0
    try:
        return as_int64(as_wall(value) if is_wall else as_cell(value))
    except Unreadable:
        return DG_UNFIT


cdef struct Run:  # Part of a row that must be `width` long.
    Py_ssize_t width, start, count
    bint is_walls
    const int64_t* walls  # Those over this run, or NULL.
    bint has_misfit  # Whether any run so far held DG_UNFIT.


cdef inline bint read_items(object row, Run* run, int64_t* out) except -1:
    cdef PyObject** items
    cdef Py_ssize_t j = 0, count = run.count
    cdef bint is_walls = run.is_walls
    while True:
        with cython.critical_section(row):
            if Py_SIZE(row) != run.width:
                return False
            items = PySequence_Fast_ITEMS(row) + run.start
            while j < count and read_small_int(items[j], out + j):
                j += 1
            while is_walls and j < count and (items[j] == Py_False or items[j] == Py_True):
                out[j] = items[j] == Py_True
                j += 1
            if j == count:
                return True
            value = <object>items[j]
        out[j] = 0 if run.walls != NULL and run.walls[j] else read_value(value, is_walls)
        run.has_misfit |= out[j] == DG_UNFIT
        j += 1


cdef bint read_buffer_row(object row, Run* run, int64_t* out) except -1:
    cdef Py_buffer view = unopened_view()
    cdef dg_plane plane
    try:
        if not open_plane(row, run.is_walls, &view, &plane):
            return False
        if view.ndim != 1 or view.shape[0] != run.width:
            return False
        read_plane_row(&plane, 0, run, out)
        return True
    finally:
        PyBuffer_Release(&view)


cdef void read_plane_row(
    const dg_plane* plane, Py_ssize_t row, Run* run, int64_t* out
) noexcept:
    cdef Py_ssize_t j
    dg_read_row(plane, row, run.start, run.count, out)
    for j in range(run.count):
        if plane.type == DG_BOOL:
            out[j] = out[j] != 0
        if run.walls != NULL and run.walls[j]:
            out[j] = 0
        run.has_misfit |= out[j] == DG_UNFIT


cdef inline object row_at(object rows, Py_ssize_t index):
    """`rows[index]`, or None if it is gone."""
    row = PySequence_GetItem(rows, index)
    if row == NULL:
        PyErr_Clear()
        return None
    value = <object>row
    Py_DECREF(value)
    return value


cdef bint read_row(object rows, Py_ssize_t index, Run* run, int64_t* out) except -1:
    """Read a run of `rows[index]`, and return whether that row has the right shape."""
    cdef Run whole
    row = row_at(rows, index)
    if is_list_or_tuple(row):
        return read_items(row, run, out)
    if is_ordinary_buffer(row) and read_buffer_row(row, run, out):
        return True
    try:
        piece = cut_row(row, run.width, run.start, run.start + run.count)
    except Unreadable:
        return False
    whole = Run(run.count, 0, run.count, run.is_walls, run.walls, False)
    if not (read_items if type(piece) is list else read_buffer_row)(piece, &whole, out):
        return False
    run.has_misfit |= whole.has_misfit
    return True


cdef bint pack(
    object rows, const dg_plane* plane, Py_ssize_t top, Py_ssize_t height, Run* run,
    int64_t* out, dg_plane* packed,
) except -1:
    """Copy runs of `rows` to `out`, or those of `plane` if `rows` is None."""
    cdef Py_ssize_t i, size = sizeof(int64_t)
    for i in range(height):
        if rows is None:
            read_plane_row(plane, top + i, run, out + i * run.count)
        elif not read_row(rows, top + i, run, out + i * run.count):
            return False
        if run.walls != NULL:
            run.walls += run.count
    packed[0] = plane_at(out, DG_INT64, run.count * size, size)
    mark_readable_if_dense(packed, size, 1, height, run.count)
    return True


cdef bint pack_block(
    object cell_rows, object wall_rows, const dg_tile* grid, Py_ssize_t top,
    Py_ssize_t left, int64_t* room, dg_tile* block,
) except -1:
    """Point `block` at a copy of its cells and walls, which start at `top`, `left`."""
    cdef int64_t* walls = room + block.height * block.width
    cdef Run run = Run(grid.width, left, block.width, True, NULL, False)
    if wall_rows is not None or grid.walls.data != NULL:
        if not pack(wall_rows, &grid.walls, top, block.height, &run, walls, &block.walls):
            return False
        run.walls = walls
    run.is_walls = False
    if not pack(cell_rows, &grid.cells, top, block.height, &run, room, &block.cells):
        return False
    return not run.has_misfit  # The kernel would take DG_UNFIT for a real cell.
