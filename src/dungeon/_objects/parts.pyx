"""Sweeps or traces one chunk of a Dask array, between its borders."""

from cpython.unicode cimport PyUnicode_DecodeASCII

from dungeon._engine cimport grids, jobs
from dungeon._engine.check cimport check_moves
from dungeon._engine.doors cimport orient
from dungeon._engine.grids cimport Grid
from dungeon._engine.jobs cimport DONE, Job, Outcome
from dungeon._engine.kernel cimport *
from dungeon._engine.route cimport Trail, cross_part, read_gains
from dungeon._engine.tiler cimport Sweep, plan, sweep
from dungeon._objects cimport opener
from dungeon._objects.calls cimport begin_work, end_work
from dungeon._objects.numbers cimport as_int, as_wide
from dungeon._objects.opener cimport Call

from dungeon import _fallback, _results
from dungeon._input import Unreadable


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
