"""The two ways into the engine: a twin's plain arguments, and what `_input` has opened."""

from cpython.number cimport PyNumber_Index
from cpython.object cimport Py_SIZE
from cpython.ref cimport Py_XDECREF
from cpython.tuple cimport PyTuple_GET_ITEM

from dungeon._engine cimport grids, jobs, limits
from dungeon._engine.doors cimport place_door, read_pairs, side_of
from dungeon._engine.grids cimport Area, Doors
from dungeon._engine.jobs cimport DONE, Outcome
from dungeon._engine.limits cimport Bounds, Limits
from dungeon._objects cimport buffers, planes
from dungeon._objects.numbers cimport (
    as_int,
    as_wide,
    hold,
    is_numpy_integer,
    read_small_int,
)
from dungeon._objects.rows cimport read_amount, row_at

from dungeon import _input

FIRST_CELL = _input.Options().entrances
LAST_CELL = _input.Options().exits
NO_START = _input.NO_START
cdef tuple SIDES = _input.doors.SIDES
SCALES[:] = [10**decimals for decimals in range(10)]


cdef enum:
    MOST_THREADS = 1 << 20


cdef void start_call(Job* job, Call* call) noexcept:
    jobs.start_job(job, from_python=True)
    grids.start_grid(&call.grid)
    planes.start_planes(&call.planes)
    call.huge_origin = NULL


cdef void end_call(Job* job, Call* call) noexcept:
    Py_XDECREF(call.huge_origin)
    planes.release_planes(&call.planes)
    jobs.end_job(job)


# The first way in: plain arguments, as the caller gave them.


cdef bint open_plain(Job* job, Call* call, const Arguments* given) except -1:
    cdef Bounds bounds
    if not open_plain_grid(job, call, given) or not read_plain_limits(call, given, &bounds):
        return False
    limits.set_bounds(&call.grid, &bounds, call.is_forwards)
    call.origin = dg_narrow(bounds.origin)
    if not -DG_LIMIT < call.origin < DG_LIMIT:
        call.huge_origin = hold(as_int(bounds.origin))
    return planes.pack_rows(job, &call.planes, &call.grid)


cdef bint open_plain_grid(Job* job, Call* call, const Arguments* given) except -1:
    cdef int64_t threads = 0, decimals = 0
    if not read_integer(given.threads, &threads) or (threads < 1 and threads != -1):
        return False
    call.threads = min(threads, MOST_THREADS)
    if <object>given.decimals is not None:
        if not read_integer(given.decimals, &decimals) or not 0 <= decimals <= 9:
            return False
        call.planes.scale = SCALES[decimals]
    call.is_forwards = <object>given.start is not NO_START
    call.cells = given.cells
    call.walls = given.walls
    return planes.open_planes(
        &call.planes,
        &call.grid,
        <object>given.cells,
        <object>given.walls,
        <object>given.right,
        <object>given.down,
    ) and open_both_doors(job, &call.grid, <object>given.entrances, <object>given.exits)


cdef bint read_plain_limits(
    const Call* call, const Arguments* given, Bounds* bounds
) except -1:
    cdef int32_t scale = call.planes.scale
    cdef Limits found
    found.cap = limits.no_cap()
    found.start = dg_widen(0)
    found.finish = limits.no_finish()
    found.is_forwards = call.is_forwards
    if not read_amount(<object>given.floor, scale, &found.floor):
        return False
    if call.is_forwards and not read_amount(<object>given.start, scale, &found.start):
        return False
    if <object>given.cap is not None:
        if not read_amount(<object>given.cap, scale, &found.cap):
            return False
    if <object>given.finish is not None:
        if not read_amount(<object>given.finish, scale, &found.finish):
            return False
    return limits.find_bounds(&found, bounds)


cdef inline bint read_integer(PyObject* value, int64_t* number) except -1:
    """Whether it is plainly an integer. `number` receives it, cut to DG_LIMIT."""
    cdef int32_t small
    if read_small_int(value, &small):
        number[0] = small
    elif type(<object>value) is int or is_numpy_integer(<object>value):
        number[0] = dg_narrow(as_wide(PyNumber_Index(<object>value)))
    else:
        return False
    return True


# The second way in: what `_input` has checked and scaled.


cdef bint open_level(Job* job, Call* call, level) except -1:
    call.threads = min(level.threads, MOST_THREADS)
    call.is_forwards = level.is_forwards
    call.as_array = level.as_array
    holders = {name: plane.holder() for name, plane in level.planes.items()}
    if not open_holders(call, holders, level.scale):
        return False
    if not open_both_doors(job, &call.grid, level.entrances, level.exits):
        return False
    take_bounds(call, level.limits.bounds())
    return planes.pack_rows(job, &call.planes, &call.grid)


cdef bint open_part(Job* job, Call* call, part) except -1:
    cdef dg_grid* whole = &call.grid.whole
    call.threads = 1
    call.is_forwards = False  # The part has been turned already, if its level is.
    whole.goes_on_right = "right" in part.lead_out
    whole.goes_on_down = "down" in part.lead_out
    holders = {name: plane.holder() for name, plane in part.planes.items()}
    area = range(part.height), range(part.width)
    if not (
        open_holders(call, holders, part.scale)
        and read_doors(job, whole, part.entrances.within(*area), &call.grid.entrances)
        and read_doors(job, whole, part.exits.within(*area), &call.grid.exits)
    ):
        return False
    take_bounds(call, part.bounds)
    return planes.pack_rows(job, &call.planes, &call.grid)


cdef bint open_stack(Job* job, Call* call, stack) except -1:
    call.threads = min(stack.threads, MOST_THREADS)
    call.is_forwards = stack.is_forwards
    call.planes.is_stack = True
    return (
        open_holders(call, stack.planes, stack.scale)
        and open_both_doors(job, &call.grid, stack.entrances, stack.exits)
    )


cdef bint open_holders(Call* call, dict holders, int32_t scale) except -1:
    cells, walls = holders["cells"], holders.get("walls")
    right, down = holders.get("right", 0), holders.get("down", 0)
    call.cells = <PyObject*>cells
    call.walls = <PyObject*>walls
    call.planes.scale = scale
    return planes.open_planes(&call.planes, &call.grid, cells, walls, right, down)


cdef void take_bounds(Call* call, given) except *:
    """From an `_input.Bounds`, whose origin may be of any size."""
    cdef Bounds bounds
    cdef dg_wide lowest = grids.no_bound(-1), highest = grids.no_bound(1)
    bounds.origin = as_wide(given.origin)
    bounds.low = lowest if given.low is None else as_wide(given.low)
    bounds.high = highest if given.high is None else as_wide(given.high)
    bounds.most_need = highest if given.most_need is None else as_wide(given.most_need)
    limits.set_bounds(&call.grid, &bounds, call.is_forwards)
    call.origin = dg_narrow(bounds.origin)
    if not -DG_LIMIT < call.origin < DG_LIMIT:
        call.huge_origin = hold(given.origin)


# Doors, for both ways in.


cdef inline bint open_both_doors(Job* job, Grid* grid, entrances, exits) except -1:
    return (
        open_doors(job, &grid.whole, entrances, &grid.entrances)
        and open_doors(job, &grid.whole, exits, &grid.exits)
    )


cdef inline bint open_doors(Job* job, const dg_grid* grid, value, Doors* doors) except -1:
    if value is FIRST_CELL:
        doors[0] = grids.door_at(0, 0)
    elif value is LAST_CELL:
        doors[0] = grids.door_at(grid.height - 1, grid.width - 1)
    else:
        return open_other_doors(job, grid, value, doors)
    return True


cdef bint open_other_doors(Job* job, const dg_grid* grid, value, Doors* doors) except -1:
    """A side, one cell, or some cells."""
    cdef dg_door door
    if type(value) is str:
        if value not in SIDES:
            return False
        doors[0] = side_of(grid, SIDES.index(value))
        return True
    if not buffers.is_list_or_tuple(value) and buffers.is_ndarray(value):
        if value.shape == (2,) and value.dtype.kind in "iu":
            value = value.tolist()
    if not read_door(grid, value, &door):
        if type(value) is set:  # It has no order, so it can hold cells but cannot be one.
            value = list(value)
        if not read_doors(job, grid, value, doors) or doors.listed.count == 0:
            return False
        if doors.listed.count > 1:
            return True
        door = doors.listed.at[0]
    doors[0] = grids.door_at(door.row, door.column)
    return True


cdef bint read_door(const dg_grid* grid, value, dg_door* door) except -1:
    cdef int64_t row = 0, column = 0
    if type(value) is list and Py_SIZE(value) == 2:
        value = tuple(value)
    return (
        type(value) is tuple
        and Py_SIZE(value) == 2
        and read_integer(PyTuple_GET_ITEM(value, 0), &row)
        and read_integer(PyTuple_GET_ITEM(value, 1), &column)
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
