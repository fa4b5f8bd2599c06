"""Parts of a grid: the path that `play` reads, and a Dask chunk between its borders."""

from cpython.unicode cimport PyUnicode_DecodeASCII

from dungeon._engine cimport grids, jobs
from dungeon._engine.check cimport check_moves
from dungeon._engine.doors cimport orient
from dungeon._engine.grids cimport Grid
from dungeon._engine.jobs cimport DONE, Job, Outcome
from dungeon._engine.kernel cimport *
from dungeon._engine.route cimport Trail, cross_part, read_gain, read_gains
from dungeon._engine.tiler cimport Sweep, plan, sweep
from dungeon._objects cimport opener
from dungeon._objects.calls cimport begin_work, end_work
from dungeon._objects.numbers cimport as_int, as_wide
from dungeon._objects.opener cimport Arguments, Call
from dungeon._objects.planes cimport pack_rows
from dungeon._objects.results cimport count_objects

from dungeon import _fallback, _results
from dungeon._input import Unreadable


def read_path(tuple item, moves, entrance, /):
    cdef Job job
    cdef Call call
    cdef dg_door at
    cdef Arguments given = opener.arguments_in(item)
    cdef const dg_grid* whole = &call.grid.whole
    cdef bint goes_down
    opener.start_call(&job, &call)
    try:
        if type(moves) is not str or not opener.open_plain_grid(&job, &call, &given):
            return None
        pack_rows(&job, &call.planes, &call.grid, 0)
        if not opener.read_door(whole, entrance, &at):
            return None
        path = [(at.row, at.column)]
        gains = [gain_at(&job, &call.grid, DG_CELLS, at)]
        for move in <str>moves:
            goes_down = move in "Dd"
            left = whole.height - at.row if goes_down else whole.width - at.column
            if left == 1 or move not in "RrDd":
                return None
            gains.append(gain_at(&job, &call.grid, DG_DOWN if goes_down else DG_RIGHT, at))
            at.row, at.column = at.row + goes_down, at.column + 1 - goes_down
            path.append((at.row, at.column))
            gains.append(gain_at(&job, &call.grid, DG_CELLS, at))
        return tuple(path), gains
    except Unreadable:
        return None
    finally:
        opener.end_call(&job, &call)


cdef object gain_at(Job* job, const Grid* grid, int p, dg_door at):
    """Raises `Unreadable` for a wall, and for a value that is bad or too wide."""
    cdef dg_wide gain = dg_widen(0)
    if p == DG_CELLS and gain_at(job, grid, DG_WALLS, at):
        raise Unreadable
    if grids.has_plane(grid, p):
        count_objects(job, 2)
        require(job, read_gain(job, grid, p, at.row, at.column, &gain))
    return exactly(gain)


def sweep_part(part, below, beside, /):
    return solve_part(_fallback.sweep_part, part, below, beside, ())


def trace_part(part, below, beside, first, /):
    return solve_part(_fallback.trace_part, part, below, beside, (first,))


cdef object solve_part(fallback, part, below, beside, tuple first):
    """The fallback takes a part that is too wide, and raises for one that is bad."""
    cdef Job job
    cdef Call call
    cdef Py_ssize_t k
    cdef dg_wide* row
    opener.start_call(&job, &call)
    try:
        is_open = opener.open_part(&job, &call, part)
        if not is_open or (len(beside), len(below)) != (part.height, part.width):
            raise Unreadable
        row = <dg_wide*>jobs.take_or_raise(&job, len(below) + len(beside), sizeof(dg_wide))
        for k, need in enumerate([*below, *beside]):
            row[k] = grids.no_route() if need is None else as_wide(need)
            if need is not None and not grids.is_in_range(row[k]):
                raise Unreadable
        if first:
            return crossed(&job, &call, first[0], row, row + len(below))
        return swept(&job, &call, row, row + len(below))
    except Unreadable:
        return fallback(part, below, beside, *first)
    finally:
        opener.end_call(&job, &call)


cdef void require(Job* job, Outcome outcome) except *:
    jobs.raise_failure(job, outcome)
    if outcome != DONE:
        raise Unreadable


cdef object exactly(dg_wide gain):
    if not grids.is_in_range(gain):
        raise Unreadable
    return as_int(gain)


cdef inline object as_need(dg_wide need):
    return as_int(need) if grids.has_route(need) else None


cdef object swept(Job* job, Call* call, dg_wide* row, dg_wide* column):
    cdef Grid grid
    cdef Sweep whole
    cdef Py_ssize_t k, i, j
    cdef void* state = begin_work(job, call, grids.size_of(&call.grid))
    cdef Outcome outcome = check_moves(job, &call.grid)
    if outcome == DONE:
        outcome = orient(job, &call.grid, False, False, &grid)
    if outcome == DONE:
        plan(&whole, &grid, grids.all_of(&grid))
        whole.row, whole.column = row, column
        if grid.is_transposed:
            whole.row, whole.column = column, row
        outcome = sweep(job, &whole)
    end_work(job, state)
    require(job, outcome)

    needs = []
    for k in range(call.grid.entrances.listed.count):
        i, j = call.grid.entrances.listed.at[k].row, call.grid.entrances.listed.at[k].column
        if grid.is_transposed:
            i, j = j, i
        door = grid.entrances.listed.at + dg_find_door(grid.entrances.listed, i, j)
        needs.append(as_need(door.need))
    top = [as_need(row[k]) for k in range(call.grid.whole.width)]
    left = [as_need(column[k]) for k in range(call.grid.whole.height)]
    return top, left, needs


cdef object crossed(Job* job, Call* call, first, dg_wide* row, dg_wide* column):
    cdef Trail trail
    cdef Py_ssize_t k, i, j
    trail.row, trail.column = i, j = first
    if not (0 <= i < call.grid.whole.height and 0 <= j < call.grid.whole.width):
        raise Unreadable
    cdef void* state = begin_work(job, call, grids.size_of(&call.grid))
    cdef Outcome outcome = cross_part(job, &call.grid, row, column, &trail)
    end_work(job, state)
    require(job, outcome)
    if not grids.has_route(trail.need):
        return None

    require(job, read_gains(job, &call.grid, &trail))
    gains = [exactly(trail.gains[k]) for k in range(2 * trail.length + trail.has_ended)]
    moves = PyUnicode_DecodeASCII(trail.moves, trail.length, NULL)
    return _results.Trail(moves, gains, trail.has_ended)
