"""Packs rows of Python objects into planes.

A row may change at any moment, by another thread or by an element's `__index__`. So it
is read in place only while no Python code can run, and measured again after.
"""

cimport cython
from cpython.number cimport PyNumber_Index
from cpython.object cimport Py_SIZE
from cpython.sequence cimport PySequence_Fast_ITEMS
from libc.math cimport fabs
from libc.stdint cimport INT32_MAX, INT32_MIN, int32_t, int64_t

from dungeon._engine cimport jobs
from dungeon._engine.grids cimport is_wall, mark_readable, plane_at
from dungeon._engine.jobs cimport BAD_INPUT, DONE, OUT_OF_MEMORY, TOO_WIDE, Mark
from dungeon._engine.kernel cimport *
from dungeon._objects cimport buffers, numbers

from dungeon._input import Rows, Unreadable, as_cell, as_wall
from dungeon._input.buffers import Masked


cdef enum:
    VALUES_PER_READ = 128


cdef struct Run:  # Part of a row, and where it goes.
    Py_ssize_t width, start, count
    int plane
    const dg_plane* walls  # NULL, or a plane that has those over this run in its `row`
    Py_ssize_t row
    char* out
    dg_type kind
    int scale
    bint takes_only_plain


cdef Outcome fetch(
    Job* job, void* source, Area area, const dg_plane* walls, dg_plane* out
) noexcept nogil:
    with gil:
        try:
            return pack(job, <Source*>source, area, walls, out)
        except BaseException as error:
            return jobs.interrupt(job, error)


cdef Outcome pack(
    Job* job, Source* source, Area area, const dg_plane* walls, dg_plane* out
) except? INTERRUPTED:
    if source.height == 1:
        area.top = 0
        area.height = 1
    if source.width == 1:
        area.left = 0
        area.width = 1
    cdef Mark mark = job.mark
    cdef Run run = Run(
        source.width, area.left, area.width, source.plane, walls, 0, NULL, DG_INT32,
        source.scale, source.takes_only_plain,
    )
    cdef Outcome outcome = pack_runs(job, source, area, &run, out)
    while outcome == TOO_WIDE:
        job.mark = mark
        run.kind = DG_INT64 if run.kind == DG_INT32 else DG_WIDE
        outcome = pack_runs(job, source, area, &run, out)
    if source.plane > DG_CELLS:  # A single row or column of moves serves for all.
        if source.height == 1:
            out.row_stride = 0
        if source.width == 1:
            out.column_stride = 0
    return outcome


cdef inline Outcome pack_runs(
    Job* job, Source* source, Area area, Run* run, dg_plane* out
) except? INTERRUPTED:
    cdef Py_ssize_t i, size = dg_bytes_of(run.kind)
    cdef char* memory = <char*>jobs.take(job, area.height * area.width, size)
    cdef Outcome outcome
    if memory == NULL:
        return OUT_OF_MEMORY
    out[0] = plane_at(memory, run.kind, area.width * size, size)
    mark_readable(out, size, 1, area.height, area.width)
    for i in range(area.height):
        run.row = i
        run.out = memory + i * area.width * size
        row = row_at(<object>source.rows, area.top + i)
        if buffers.is_list_or_tuple(row):
            outcome = read_items(row, run)
        else:
            outcome = read_other_row(source, area.top + i, row, run[0])
        if outcome != DONE:
            return outcome
    return DONE


cdef object row_at(rows, Py_ssize_t index):
    """`rows[index]`, or None if it is gone."""
    with cython.critical_section(rows):
        return <object>PySequence_Fast_ITEMS(rows)[index] if index < Py_SIZE(rows) else None


cdef inline Outcome read_items(row, const Run* run) except? INTERRUPTED:
    cdef PyObject** items
    cdef Py_ssize_t j = 0, count = run.count
    cdef int32_t* out = <int32_t*>run.out
    cdef Outcome outcome
    while True:
        with cython.critical_section(row):
            if Py_SIZE(row) != run.width:
                return BAD_INPUT
            items = PySequence_Fast_ITEMS(row) + run.start
            if run.kind == DG_INT64 and not run.scale:
                while j < count and numbers.read_large_int(items[j], <int64_t*>run.out + j):
                    j += 1
            elif run.kind == DG_INT32 and not run.scale:
                while j < count and numbers.read_small_int(items[j], out + j):
                    j += 1
                if run.plane == DG_WALLS:
                    while j < count and type(<object>items[j]) is bool:
                        out[j] = <object>items[j] is True
                        j += 1
            if j == count:
                return DONE
            value = <object>items[j]
        # An object under a wall is not asked for its value, which would run its own code.
        if type(value) is not int and type(value) is not float and is_covered(run, j):
            outcome = put(run, j, dg_widen(0))
        elif run.takes_only_plain and not is_plain_value(value):
            outcome = put(run, j, DG_BAD_VALUE)
        else:
            outcome = put(run, j, read_value(value, run.plane == DG_WALLS, run.scale))
        if outcome != DONE:
            return outcome
        j += 1


cdef inline bint is_plain_value(value) noexcept:
    return type(value) in (int, float, bool) or numbers.has_type_named(value, "numpy.")


cdef dg_wide read_value(value, bint is_of_walls, int scale) except *:
    cdef double number
    cdef dg_wide wide
    cdef dg_plane one
    if type(value) is int:
        return numbers.as_wide(value * scale if scale else value)
    is_float = type(value) is float
    if is_float or numbers.has_type_named(value, "numpy.float") and value.itemsize <= 8:
        number = dg_round_scaled(<double>value, scale) if scale else <double>value
        if fabs(number) < INT32_MAX and <double><int32_t>number == number:
            return dg_widen(<int32_t>number)
        one = plane_at(&number, DG_FLOAT64, 0, 0)
        read_wides(&one, 0, 0, 1, &wide)
        return wide
    if numbers.is_numpy_integer(value):
        return read_value(PyNumber_Index(value), is_of_walls, scale)
    if is_of_walls and numbers.has_type_named(value, "numpy.bool"):
        return dg_widen(1 if value else 0)
    try:
        value = int(as_wall(value)) if is_of_walls else as_cell(value, scale)
    except Unreadable:
        return DG_BAD_VALUE
    return numbers.as_wide(value)


cdef bint read_other_amount(value, int32_t scale, dg_wide* units) except -1:
    if type(value) is not int and type(value) is not float:
        if buffers.is_list_or_tuple(value) or buffers.is_plain_buffer(value):
            return False
        if not numbers.is_numpy_integer(value) and not hasattr(value, "as_integer_ratio"):
            return False
    units[0] = read_value(value, False, scale)
    if units.high == DG_INVALID:
        return False
    # A huge number out of an array may be the mark NO_ROUTE, which `_input` judges.
    return type(value) is int or dg_narrow(units[0]) < DG_LIMIT


cdef inline bint is_covered(const Run* run, Py_ssize_t j) noexcept:
    return run.walls != NULL and is_wall(run.walls, run.row, j)


cdef inline Outcome put(const Run* run, Py_ssize_t j, dg_wide value) noexcept:
    """A bad move is kept as it is, since it is no error if it touches a wall."""
    cdef bint fits_64 = dg_fits_64(value)
    if not (fits_64 and <int32_t>value.low == <int64_t>value.low):
        if run.plane == DG_WALLS:
            return BAD_INPUT
        if is_covered(run, j):
            value = dg_widen(0)
        elif run.plane == DG_CELLS and value.high == DG_INVALID:
            return BAD_INPUT
        elif run.kind == DG_INT32 or run.kind == DG_INT64 and not fits_64:
            return TOO_WIDE
    if run.kind == DG_WIDE:
        (<dg_wide*>run.out)[j] = value
    elif run.kind == DG_INT64:
        (<int64_t*>run.out)[j] = value.low
    else:
        (<int32_t*>run.out)[j] = <int32_t>value.low
    return DONE


cdef Outcome read_other_row(
    Source* source, Py_ssize_t index, row, Run run
) except? INTERRUPTED:
    cdef Outcome outcome
    if buffers.is_plain_buffer(row) and not source.has_unit:
        outcome = read_buffer(row, None, &run)
        if outcome != BAD_INPUT:  # Otherwise it may be an array of objects.
            return outcome
    if source.takes_only_plain:
        return BAD_INPUT
    if source.reader == NULL:
        source.reader = numbers.hold(Rows(<object>source.rows, source.width))
    reader = <object>source.reader
    try:
        values = reader.piece(index, run.start, run.start + run.count)
    except Unreadable:
        return BAD_INPUT
    run.width = run.count
    run.start = 0
    if type(values) is list:
        return read_items(values, &run)
    if type(values) is Masked:
        return read_buffer(values.data, values.missing, &run)
    return read_buffer(values, None, &run)


cdef Outcome read_buffer(row, missing, const Run* run) except? INTERRUPTED:
    cdef Py_buffer view, mask_view
    cdef dg_plane plane, mask
    cdef bint is_open = open_row(row, run.width, &view, &plane)
    try:
        if not is_open or plane.type == DG_BOOL and run.plane != DG_WALLS:
            return BAD_INPUT
        plane.scale = run.scale
        if missing is None:
            return copy_values(&plane, NULL, run)
        outcome = BAD_INPUT
        if open_row(missing, run.width, &mask_view, &mask):
            outcome = copy_values(&plane, &mask, run)
        buffers.release_view(&mask_view)
        return outcome
    finally:
        buffers.release_view(&view)


cdef inline bint open_row(row, Py_ssize_t width, Py_buffer* view, dg_plane* out) except -1:
    return buffers.open_buffer(row, view, out) and view.ndim == 1 and view.shape[0] == width


cdef Outcome copy_values(
    const dg_plane* plane, const dg_plane* mask, const Run* run
) noexcept:
    cdef dg_wide[VALUES_PER_READ] values
    cdef Py_ssize_t j, start = 0, count
    cdef Outcome outcome
    cdef int32_t* small = <int32_t*>run.out
    if mask == NULL and plane.type != DG_BOOL and run.kind == DG_INT32:
        read_values(plane, 0, run.start, 1, run.count, DG_INT32, small)
        count = 0
        for j in range(run.count):
            count += small[j] == INT32_MIN  # It is bad, or too large.
        if count == 0:
            return DONE
    while start < run.count:
        count = min(run.count - start, VALUES_PER_READ)
        read_wides(plane, 0, run.start + start, count, values)
        for j in range(count):
            if mask != NULL and mask.data[(start + j) * mask.column_stride]:
                values[j] = DG_BAD_VALUE
            elif plane.type == DG_BOOL:
                values[j].low = values[j].low != 0
            outcome = put(run, start + j, values[j])
            if outcome != DONE:
                return outcome
        start += count
    return DONE
