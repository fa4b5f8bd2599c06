"""Opens a call, asks the engine one question, and builds the result."""

from cpython.pystate cimport PyThreadState
from libc.stdint cimport INT64_MAX, INT64_MIN, int64_t

from dungeon._engine.early_exit cimport least_need
from dungeon._engine.check cimport find_bad_area, prepare
from dungeon._engine.grid cimport Area, Grid, all_of, has_route, size_of
from dungeon._engine.job cimport (
    BAD_INPUT,
    DONE,
    TOO_WIDE,
    Mark,
    Outcome,
    end_job,
    raise_failure,
    start_job,
    take_or_raise,
)
from dungeon._engine.kernel cimport *
from dungeon._engine.route cimport Trail, find_route, read_gains
from dungeon._engine.sweep cimport Sweep, plan, sweep
from dungeon._engine.threads cimport CELLS_PER_THREAD
from dungeon._objects.buffers cimport is_ndarray
from dungeon._objects.opener cimport arguments_in, clear_call, close_call, open_call
from dungeon._objects.results cimport (
    health_of,
    list_of,
    new_array,
    require_memory,
    route_along,
    table_of_wides,
)

from dungeon import _machine, _results
from dungeon._input import explain


cdef extern from "Python.h":
    PyThreadState* PyEval_SaveThread()
    void PyEval_RestoreThread(PyThreadState* state)


cdef enum:
    # Less work than this is done before another thread could use the GIL.
    FEWEST_CELLS_WITHOUT_GIL = 1 << 16


cdef double LIST_BYTES_PER_VALUE = _results.LIST_BYTES_PER_VALUE
cdef double ROUTE_BYTES_PER_CELL = _results.ROUTE_BYTES_PER_CELL


cdef object ask_plain(Question question, const Arguments* given):
    cdef Job job
    cdef Call call
    start_job(&job, from_python=True)
    clear_call(&call)
    call.as_array = question == whole_table and is_ndarray(<object>given.cells)
    try:
        return question(&job, &call) if open_call(&job, &call, given) else NotImplemented
    finally:
        close_call(&call)
        end_job(&job)


cdef object ask_level(Question question, level, fallback):
    cdef Job job
    cdef Call call
    cdef tuple item = level.as_arguments()
    cdef Arguments given = arguments_in(item)
    cdef Area area
    call.as_array = level.as_array
    start_job(&job, from_python=True)
    clear_call(&call)
    try:
        if not open_call(&job, &call, &given):
            raise explain(level)
        answer = question(&job, &call)
        if answer is NotImplemented and call.outcome == BAD_INPUT:
            state = begin_work(&job, &call, size_of(&call.grid))
            outcome = find_bad_area(&job, &call.grid, &area)
            end_work(&job, state)
            raise_failure(&job, outcome)
            raise explain(level, area.top, area.left)
    finally:
        close_call(&call)
        end_job(&job)
    return fallback(level) if answer is NotImplemented else answer


cdef void* begin_work(Job* job, const Call* call, double cells) except? NULL:
    job.threads = 1
    if cells < FEWEST_CELLS_WITHOUT_GIL:
        return NULL
    if cells >= 2 * CELLS_PER_THREAD:
        job.threads = _machine.usable_cores() if call.threads == -1 else call.threads
    if call.grid.fetch != NULL and job.threads == 1:
        return NULL  # Packing lists would take the GIL back for each tile.
    job.holds_gil = False
    return PyEval_SaveThread()


cdef void end_work(Job* job, void* state) noexcept:
    if state != NULL:
        PyEval_RestoreThread(<PyThreadState*>state)
        job.holds_gil = True


cdef object no_answer(Job* job, Call* call, Outcome outcome):
    raise_failure(job, outcome)
    call.outcome = outcome
    return NotImplemented


cdef object best_health(Job* job, Call* call):
    cdef dg_wide need
    cdef void* state = begin_work(job, call, size_of(&call.grid))
    cdef Outcome outcome = least_need(job, &call.grid, call.is_forwards, &need)
    end_work(job, state)
    return health_of(call, need) if outcome == DONE else no_answer(job, call, outcome)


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
        return no_answer(job, call, outcome)
    return route_along(job, call, &trail) or no_answer(job, call, TOO_WIDE)


cdef object whole_table(Job* job, Call* call):
    cdef Py_ssize_t i, height = call.grid.whole.height, width = call.grid.whole.width
    cdef int64_t no_route = INT64_MIN if call.is_forwards else INT64_MAX
    cdef int64_t* entries
    cdef dg_wide* needs
    cdef dg_table table
    cdef bint as_array = call.as_array
    if as_array:
        array = new_array(height, width, &entries)
    else:
        require_memory(LIST_BYTES_PER_VALUE * size_of(&call.grid))
        entries = <int64_t*>take_or_raise(job, height, width * sizeof(int64_t))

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
        needs = <dg_wide*>take_or_raise(job, height, width * sizeof(dg_wide))
        table = dg_table(<int64_t*>needs, 2 * width, 2, 0, 0, False)
        outcome = fill_table(job, call, table, True)
    if outcome == DONE:
        rows = table_of_wides(job, call, needs, entries if as_array else NULL)
        return array if as_array else rows
    return no_answer(job, call, outcome)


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
