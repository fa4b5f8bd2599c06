"""From the arguments of a call to a grid for the engine, with nothing converted."""

from cpython.number cimport PyNumber_Index
from cpython.object cimport Py_SIZE
from cpython.ref cimport Py_INCREF, Py_XDECREF
from cpython.tuple cimport PyTuple_GET_ITEM
from libc.math cimport fabs

from dungeon._engine cimport grids, jobs
from dungeon._engine.doors cimport place_door, read_pairs, side_of
from dungeon._engine.grids cimport Area, Doors
from dungeon._engine.jobs cimport DONE, OUT_OF_MEMORY, Outcome
from dungeon._engine.kernel cimport *
from dungeon._objects cimport buffers
from dungeon._objects.numbers cimport as_wide, is_numpy_integer, read_small_int
from dungeon._objects.rows cimport fetch, pack, row_at

from dungeon import _input

cdef object Layer = _input.Layer, Rows = _input.Rows  # Quicker to reach than globals.
FIRST_CELL, LAST_CELL = _input.Options().entrances, _input.Options().exits
NO_START = _input.NO_START
cdef tuple SIDES = _input.doors.SIDES


cdef enum:
    MOST_CELLS_PACKED_AT_ONCE = 1 << 14
    MOST_THREADS = 1 << 20


cdef void start_call(Job* job, Call* call) noexcept:
    cdef int p
    jobs.start_job(job, from_python=True)
    call.name = call.own_item = NULL
    for p in range(DG_PLANES):
        buffers.forget_view(&call.views[p])
        call.sources[p].rows = call.sources[p].reader = NULL


cdef void end_call(Job* job, Call* call) noexcept:
    cdef int p
    Py_XDECREF(call.own_item)
    for p in range(DG_PLANES):
        buffers.release_view(&call.views[p])
        Py_XDECREF(call.sources[p].rows)
        Py_XDECREF(call.sources[p].reader)
    jobs.end_job(job)


cdef inline PyObject* hold(value) noexcept:
    Py_INCREF(value)
    return <PyObject*>value


cdef bint open_call(Job* job, Call* call, const Arguments* given) except -1:
    return (
        open_grid(job, call, given, False)
        and open_limits(call, call.given)
        and pack_rows(job, call, MOST_CELLS_PACKED_AT_ONCE)
    )


cdef bint open_unread(Job* job, Call* call, const Arguments* given) except -1:
    return open_grid(job, call, given, False) and pack_rows(job, call, 0)


cdef bint open_stack(Job* job, Call* call, const Arguments* given) except -1:
    cdef const Py_ssize_t* layers = call.layers
    cdef int p
    is_buffer = buffers.is_plain_buffer(<object>given.cells)
    if not is_buffer or not open_grid(job, call, given, True):
        return False
    for p in range(DG_PLANES):
        if call.sources[p].rows != NULL:
            return False
        if call.views[p].ndim == 3 and layers[p] != layers[DG_CELLS]:
            if layers[p] != 1 or p == DG_WALLS:
                return False
    return call.views[DG_CELLS].ndim == 3


cdef bint open_part(Job* job, Call* call, part, dict planes) except -1:
    cdef dg_grid* whole = &call.grid.whole
    call.threads, call.is_forwards, call.small_origin = 1, False, 0
    whole.goes_on_right = "right" in part.lead_out
    whole.goes_on_down = "down" in part.lead_out
    whole.low = grids.no_bound(-1) if part.low is None else as_bound(part.low)
    whole.high = grids.no_bound(1) if part.high is None else as_bound(part.high)
    call.scale, walls = part.scale, planes.get("walls")
    right, down = [in_units(planes.get(move, 0), call.scale) for move in ("right", "down")]
    area = range(part.height), range(part.width)
    return (
        open_planes(call, planes["cells"], walls, right, down, False)
        and read_doors(job, whole, part.entrances.within(*area), &call.grid.entrances)
        and read_doors(job, whole, part.exits.within(*area), &call.grid.exits)
        and pack_rows(job, call, MOST_CELLS_PACKED_AT_ONCE)
    )


cdef inline bint open_grid(
    Job* job, Call* call, const Arguments* given, bint is_stack
) except -1:
    """No Python code runs while the planes are opened, so none can change."""
    cdef Grid* grid = &call.grid
    cdef int64_t threads = 0
    grid.whole.goes_on_right = grid.whole.goes_on_down = False
    call.given, call.is_forwards = given, <object>given.start is not NO_START
    if not read_option(given.threads, &threads) or threads < 1 and threads != -1:
        return False
    call.threads, call.scale = min(threads, MOST_THREADS), 0
    if <object>given.decimals is not None and not open_decimals(call, given):
        return False
    given = call.given
    return (
        open_planes(
            call,
            <object>given.cells,
            <object>given.walls,
            <object>given.right,
            <object>given.down,
            is_stack,
        )
        and open_doors(job, &grid.whole, <object>given.entrances, &grid.entrances)
        and open_doors(job, &grid.whole, <object>given.exits, &grid.exits)
    )


cdef bint open_decimals(Call* call, const Arguments* given) except -1:
    cdef int64_t decimals = 0
    cdef PyObject*** numbers = [
        &call.own.right, &call.own.down, &call.own.floor,
        &call.own.cap, &call.own.start, &call.own.finish,
    ]
    if not read_option(given.decimals, &decimals) or not 0 <= decimals <= 9:
        return False
    call.own, call.given, call.scale = given[0], &call.own, scale_of(decimals)
    held = [in_units(<object>numbers[n][0], call.scale) for n in range(6)]
    call.own_item = hold(held)
    for n in range(6):
        numbers[n][0] = <PyObject*>held[n]
    return True


cdef object in_units(value, int32_t scale):
    cdef int32_t small
    if not scale or value is None or value is NO_START:
        return value
    if read_small_int(<PyObject*>value, &small):
        return <int64_t>small * scale
    if is_numpy_integer(value) and value >= DG_LIMIT:
        return NotImplemented  # It may be NO_ROUTE, which `_input` judges.
    if type(value) is int or is_numpy_integer(value):
        return PyNumber_Index(value) * scale
    if type(value) is float and fabs(<double>value * scale) < DG_LIMIT:
        return <int64_t>dg_round_scaled(<double>value, scale)
    if _input.values.is_a_float(value) and _input.options.is_no_route(value):
        return NotImplemented
    try:
        return _input.as_cell(value, scale) if hasattr(value, "as_integer_ratio") else value
    except _input.Unreadable:
        return value


cdef bint read_option(PyObject* value, int64_t* number) except -1:
    """Whether it is plainly an integer. `number` receives it, cut to DG_LIMIT."""
    cdef int32_t small
    if read_small_int(value, &small):
        number[0] = small
    elif type(<object>value) is int or is_numpy_integer(<object>value):
        number[0] = dg_narrow(as_wide(PyNumber_Index(<object>value)))
    else:
        return False
    return True


cdef dg_wide as_bound(integer) except *:
    cdef dg_wide wide = as_wide(integer)
    cdef int sign = 1 if wide.high > 0 else -1
    return wide if grids.is_within_limits(wide) else grids.no_bound(sign)


cdef inline bint read_limit(Call* call, PyObject* value, dg_wide* above_origin) except -1:
    cdef int64_t number = 0
    if not read_option(value, &number):
        return False
    if -DG_LIMIT < number < DG_LIMIT and -DG_LIMIT < call.small_origin < DG_LIMIT:
        above_origin[0] = dg_widen(number - call.small_origin)
    else:  # Both may be huge, and yet lie close together.
        origin = PyNumber_Index(<object>call.origin)
        above_origin[0] = as_wide(PyNumber_Index(<object>value) - origin)
    return True


cdef bint open_limits(Call* call, const Arguments* given) except -1:
    """False too if the limits may be bad. `_input` words the error."""
    cdef dg_wide floor, cap = grids.no_limit(1), finish = grids.no_limit(-1)
    call.origin = given.start if call.is_forwards else given.floor
    if not read_option(call.origin, &call.small_origin):
        return False
    if <object>given.finish is not None:
        if not read_limit(call, given.finish, &finish):
            return False
        if not call.is_forwards and not grids.is_negative(finish):
            call.origin = given.finish
            read_option(call.origin, &call.small_origin)
    if call.small_origin >= DG_LIMIT and type(<object>call.origin) is not int:
        return False  # It may be NO_ROUTE, out of an array of needs.
    return (
        read_limit(call, given.floor, &floor)
        and (<object>given.cap is None or read_limit(call, given.cap, &cap))
        and grids.set_bounds(&call.grid, floor, cap, dg_widen(0), finish, call.is_forwards)
        # Far below a huge finish, the cap is cut, so only `_input` can compare it with the
        # floor. It has done so if the call has come through it.
        and (dg_less(grids.no_bound(-1), cap) or not may_decline(call))
    )


cdef inline bint open_planes(
    Call* call, cells, walls, right, down, bint is_stack
) except -1:
    cdef dg_grid* whole = &call.grid.whole
    cdef Area shape
    call.grid.fetch, call.grid.top, call.grid.left = NULL, 0, 0
    call.grid.is_turned = call.grid.is_transposed = False
    if not open_plane(call, DG_CELLS, cells, is_stack, &shape):
        return False
    whole.height, whole.width = shape.height, shape.width
    whole.planes[DG_WALLS].data = NULL
    if walls is not None and walls is not False and not (
        open_plane(call, DG_WALLS, walls, is_stack, &shape)
        and shape.height == whole.height
        and shape.width == whole.width
    ):
        return False
    return (
        open_moves(call, DG_RIGHT, right, is_stack)
        and open_moves(call, DG_DOWN, down, is_stack)
    )


cdef inline bint open_moves(Call* call, int p, value, bint is_stack) except -1:
    cdef dg_plane* plane = &call.grid.whole.planes[p]
    cdef dg_wide* gain = &call.constants[p]
    cdef Area shape, extent = grids.extent_of(&call.grid.whole, p)
    cdef bint has_moves = extent.height and extent.width
    cdef int64_t number = 0
    plane.data = NULL
    if read_option(<PyObject*>value, &number):
        if has_moves and number != 0:
            gain[0] = as_wide(PyNumber_Index(value))
            grids.set_constant(plane, gain)
        return True
    if not has_moves:  # Only `_input` can tell whether any other plane would have fitted.
        return buffers.is_ndarray(value) and value.shape == (extent.height, extent.width)
    if not is_stack and buffers.is_list_or_tuple(value):
        value = [value] if type(row_at(value, 0)) in (int, float) else value
    if not open_plane(call, p, value, is_stack, &shape):
        return False
    if shape.height == 1:
        plane.row_stride = 0
    if shape.width == 1:
        plane.column_stride = 0
    return shape.height in (1, extent.height) and shape.width in (1, extent.width)


cdef bint open_plane(Call* call, int p, value, bint is_stack, Area* shape) except -1:
    cdef dg_plane* plane = &call.grid.whole.planes[p]
    cdef Py_buffer* view = &call.views[p]
    cdef Source* source = &call.sources[p]
    cdef Py_ssize_t layer = -1
    source.scale = 0 if p == DG_WALLS else call.scale
    if buffers.is_list_or_tuple(value):
        return open_rows(call, p, value, shape)
    if type(value) is Rows:
        source.rows, source.reader, source.plane = hold(value.rows), hold(value), p
        source.height, source.width = value.shape
        source.has_unit, plane.data = value.unit is not None, NULL
        shape.height, shape.width = source.height, source.width
        return source.height > 0 and source.width > 0
    if not buffers.is_plain_buffer(value):
        if type(value) is not Layer:
            return False
        value, layer = value.stack, value.index
    if not buffers.open_buffer(value, view, plane):
        # pandas holds a grid that it read from Parquet as an array of arrays.
        is_of_objects = view.ndim and view.format[0] == b"O" and buffers.is_ndarray(value)
        is_of_rows = is_of_objects and (
            view.ndim == 1 or view.ndim == 2 and value.size <= MOST_CELLS_PACKED_AT_ONCE
        )
        return is_of_rows and open_rows(call, p, value.tolist(), shape)
    cdef bint is_flat = view.ndim == 1 and p >= DG_RIGHT and not is_stack and layer < 0
    cdef bint is_layered = view.ndim == 3 and (is_stack or layer >= 0)
    if not (is_flat or is_layered or view.ndim == 2 and layer < 0):
        return False
    if layer >= view.shape[0]:
        return False
    call.layers[p] = view.shape[0]
    plane.data += max(layer, 0) * plane.layer_stride
    shape.height = 1 if is_flat else view.shape[view.ndim - 2]
    shape.width, plane.scale = view.shape[view.ndim - 1], source.scale
    grids.refuse_bools(plane, p)
    return True


cdef inline bint open_rows(Call* call, int p, rows, Area* shape) except -1:
    cdef Py_buffer view
    cdef dg_plane row
    first = row_at(rows, 0)
    shape.height = Py_SIZE(rows)
    shape.width = Py_SIZE(first) if buffers.is_list_or_tuple(first) else 0
    if shape.width == 0 and buffers.is_plain_buffer(first):
        if buffers.open_buffer(first, &view, &row) and view.ndim == 1:
            shape.width = view.shape[0]
        buffers.release_view(&view)
    cdef int32_t scale = call.sources[p].scale
    call.sources[p] = Source(hold(rows), NULL, shape.height, shape.width, p, False, scale)
    call.grid.whole.planes[p].data = NULL
    return shape.width > 0


cdef inline bint pack_rows(Job* job, Call* call, double most) except -1:
    """Pack planes of rows now if they are small, and otherwise as they are swept."""
    cdef Grid* grid = &call.grid
    cdef dg_plane* planes = grid.whole.planes
    cdef const dg_plane* walls
    cdef Source* source
    cdef Outcome outcome
    cdef int p
    for p in range(DG_PLANES):
        source, grid.sources[p] = &call.sources[p], NULL
        if source.rows == NULL:
            continue
        if <double>source.height * source.width > most:
            grid.fetch, grid.sources[p] = fetch, source
            if source.reader == NULL:  # Threads would race to make it.
                source.reader = hold(Rows(<object>source.rows, source.width))
            continue
        walls = &planes[DG_WALLS] if p == DG_CELLS and planes[DG_WALLS].data else NULL
        outcome = pack(
            job, source, Area(0, 0, source.height, source.width), walls, &planes[p]
        )
        if outcome == OUT_OF_MEMORY:
            raise MemoryError
        if outcome != DONE:
            return False
    return True


cdef inline bint open_doors(Job* job, const dg_grid* grid, value, Doors* doors) except -1:
    cdef dg_door door
    door.row, door.column = grid.height - 1, grid.width - 1
    if value is FIRST_CELL:
        door.row = door.column = 0
    elif not buffers.is_list_or_tuple(value) and buffers.is_ndarray(value):
        is_one = value.shape == (2,) and value.dtype.kind in "iu"
        value = value.tolist() if is_one else value
    if value is FIRST_CELL or value is LAST_CELL or read_door(grid, value, &door):
        doors[0] = grids.door_at(door.row, door.column)
        return True
    if type(value) is str:
        if value in SIDES:
            doors[0] = side_of(grid, SIDES.index(value))
        return value in SIDES
    if not read_doors(job, grid, list(value) if type(value) is set else value, doors):
        return False
    if doors.listed.count == 1:
        doors[0] = grids.door_at(doors.listed.at[0].row, doors.listed.at[0].column)
        return True
    return doors.listed.count > 0


cdef bint read_door(const dg_grid* grid, value, dg_door* door) except -1:
    cdef int64_t row = 0, column = 0
    if type(value) is list and Py_SIZE(value) == 2:
        value = tuple(value)
    return (
        type(value) is tuple
        and Py_SIZE(value) == 2
        and read_option(PyTuple_GET_ITEM(value, 0), &row)
        and read_option(PyTuple_GET_ITEM(value, 1), &column)
        and place_door(grid, row, column, door)
    )


cdef bint read_doors(Job* job, const dg_grid* grid, value, Doors* doors) except -1:
    cdef Py_buffer view
    cdef dg_plane pairs
    cdef Py_ssize_t k, count = Py_SIZE(value) if buffers.is_list_or_tuple(value) else -1
    cdef Outcome outcome
    if count >= 0:
        at = <dg_door*>jobs.take_or_raise(job, count, sizeof(dg_door))
        doors[0] = Doors(Area(0, 0, 0, 0), dg_doors(at, count))
        for k in range(count):
            if not read_door(grid, row_at(value, k), at + k):
                return False
            jobs.raise_failure(job, jobs.count_work(job, 64))
        return True
    if not buffers.is_plain_buffer(value):
        return False
    try:
        if not buffers.open_buffer(value, &view, &pairs):
            return False
        if view.ndim != 2 or view.shape[1] != 2 or pairs.type > DG_UINT64:
            return False
        outcome = read_pairs(job, grid, &pairs, view.shape[0], doors)
        jobs.raise_failure(job, outcome)
        return outcome == DONE
    finally:
        buffers.release_view(&view)
