"""Runs the engine on an opened call, and acts on how it ends."""

from cpython.pystate cimport PyThreadState
from libc.stdint cimport INT64_MAX, INT64_MIN, int64_t

from dungeon._engine.bounds cimport least_need
from dungeon._engine.check cimport find_bad_area, prepare
from dungeon._engine.grid cimport Area, Grid, all_of, has_route, size_of
from dungeon._engine.job cimport (
    DONE,
    TOO_WIDE,
    Mark,
    Outcome,
    raise_failure,
    take,
)
from dungeon._engine.kernel cimport DG_LIMIT, dg_table, dg_wide
from dungeon._engine.route cimport Trail, find_route, read_gains
from dungeon._engine.sweep cimport Sweep, plan, sweep
from dungeon._engine.threads cimport CELLS_PER_THREAD
from dungeon._objects.buffers cimport is_list_or_tuple, is_ndarray
from dungeon._objects.opener cimport level_of
from dungeon._objects.results cimport (
    health_of,
    list_of,
    new_array,
    require_memory,
    route_along,
    table_of_wides,
)

from dungeon import _fallback, _machine, _results
from dungeon._input import explain


cdef extern from "Python.h":
    PyThreadState* PyEval_SaveThread()
    void PyEval_RestoreThread(PyThreadState* state)


cdef enum:
    # Less work than this is done before another thread could use the GIL.
    FEWEST_CELLS_WITHOUT_GIL = 1 << 16


cdef double LIST_BYTES_PER_VALUE = _results.LIST_BYTES_PER_VALUE
cdef double ROUTE_BYTES_PER_CELL = _results.ROUTE_BYTES_PER_CELL


cdef void* begin_work(Job* job, const Call* call, double cells) except? NULL:
    job.threads = 1
    if cells < FEWEST_CELLS_WITHOUT_GIL:
        return NULL
    if cells >= 2 * CELLS_PER_THREAD:
        job.threads = _machine.usable_cores() if call.threads == -1 else call.threads
    if call.grid.fetch != NULL and job.threads == 1:
        return NULL  # It would be taken back for each tile.
    job.holds_gil = False
    return PyEval_SaveThread()


cdef void end_work(Job* job, void* state) noexcept:
    if state != NULL:
        PyEval_RestoreThread(<PyThreadState*>state)
        job.holds_gil = True


cdef int raise_unless_too_wide(Job* job, Call* call, Outcome outcome) except -1:
    cdef Area area
    raise_failure(job, outcome)
    if outcome == TOO_WIDE:
        return 0
    cdef void* state = begin_work(job, call, size_of(&call.grid))
    outcome = find_bad_area(job, &call.grid, &area)
    end_work(job, state)
    raise_failure(job, outcome)
    raise explain(level_of(call), area.top, area.left)


cdef object best_health(Job* job, Call* call):
    cdef dg_wide need
    cdef void* state = begin_work(job, call, size_of(&call.grid))
    cdef Outcome outcome = least_need(job, &call.grid, call.is_forwards, &need)
    end_work(job, state)
    if outcome == DONE:
        return health_of(call, need)
    raise_unless_too_wide(job, call, outcome)
    if call.is_forwards:
        return _fallback.most_health(level_of(call))
    return _fallback.least_health(level_of(call))


cdef object whole_route(Job* job, Call* call):
    cdef Trail trail
    cdef double longest = <double>call.grid.whole.height + call.grid.whole.width
    require_memory(ROUTE_BYTES_PER_CELL * longest)
    cdef void* state = begin_work(job, call, size_of(&call.grid))
    cdef Outcome outcome = find_route(job, &call.grid, call.is_forwards, &trail)
    end_work(job, state)
    if outcome == DONE and not has_route(trail.need):
        return None
    if outcome == DONE:
        outcome = read_gains(job, &call.grid, &trail)
    if outcome != DONE:
        raise_unless_too_wide(job, call, outcome)
    route = route_along(job, call, &trail) if outcome == DONE else None
    return _fallback.route_of(level_of(call)) if route is None else route


cdef object whole_table(Job* job, Call* call):
    cdef Py_ssize_t i, height = call.grid.whole.height, width = call.grid.whole.width
    cdef int64_t no_route = INT64_MIN if call.is_forwards else INT64_MAX
    cdef int64_t* entries
    cdef dg_wide* needs
    cdef dg_table table
    given = <object>call.arguments.cells
    cdef bint as_array = not is_list_or_tuple(given) and (
        is_ndarray(given) or hasattr(given, "__array__")
    )
    if as_array:
        array = new_array(height, width, &entries)
    else:
        require_memory(LIST_BYTES_PER_VALUE * size_of(&call.grid))
        entries = <int64_t*>take_table(job, call, sizeof(int64_t))

    cdef Outcome outcome = TOO_WIDE
    if -DG_LIMIT < call.small_origin < DG_LIMIT:
        table = dg_table(entries, width, 1, call.small_origin, no_route, call.is_forwards)
        outcome = fill_table(job, call, table, False)
    if outcome == DONE and as_array:
        return array
    if outcome == DONE:
        return [list_of(job, entries + i * width, width, no_route) for i in range(height)]

    if outcome == TOO_WIDE:
        require_memory((8 + sizeof(dg_wide)) * size_of(&call.grid))
        needs = <dg_wide*>take_table(job, call, sizeof(dg_wide))
        table = dg_table(<int64_t*>needs, 2 * width, 2, 0, 0, False)
        outcome = fill_table(job, call, table, True)
    if outcome == DONE:
        rows = table_of_wides(job, call, needs, entries if as_array else NULL)
        return array if as_array else rows
    raise_unless_too_wide(job, call, outcome)
    return _fallback.table_of(level_of(call), as_array)


cdef void* take_table(Job* job, const Call* call, size_t entry_bytes) except NULL:
    cdef void* table = take(
        job, call.grid.whole.height, call.grid.whole.width * entry_bytes
    )
    if table == NULL:
        raise MemoryError
    return table


cdef Outcome fill_table(Job* job, Call* call, dg_table table, bint is_wide) except *:
    cdef Grid oriented
    cdef Sweep whole
    cdef Mark mark = job.mark
    cdef void* state = begin_work(job, call, size_of(&call.grid))
    cdef Outcome outcome = prepare(job, &call.grid, call.is_forwards, False, &oriented)
    if outcome == DONE:
        plan(&whole, &oriented, all_of(&oriented))
        whole.table, whole.has_wide_table = table, is_wide
        outcome = sweep(job, &whole)
    end_work(job, state)
    job.mark = mark
    return outcome
