"""Opens a call, asks the engine one question, and builds the result."""

from cpython.object cimport PyObject
from cpython.pystate cimport PyThreadState
from libc.stdint cimport INT64_MAX, INT64_MIN, int64_t

from dungeon._engine.early_exit cimport least_need
from dungeon._engine.check cimport find_bad_area
from dungeon._engine.grid cimport Area, has_route, size_of, table_in
from dungeon._engine.job cimport (
    BAD_INPUT,
    DONE,
    INTERRUPTED,
    TOO_WIDE,
    Outcome,
    count_work,
    end_job,
    raise_failure,
    start_job,
    take_or_raise,
)
from dungeon._engine.kernel cimport *
from dungeon._engine.route cimport Trail, find_route, read_gains
from dungeon._engine.sweep cimport fill_table
from dungeon._engine.threads cimport CELLS_PER_THREAD
from dungeon._objects.buffers cimport is_ndarray
from dungeon._objects.opener cimport arguments_in, clear_call, close_call, open_call
from dungeon._objects.results cimport (
    health_of,
    lists_of,
    require_memory,
    room_for_entries,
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


cdef double ROUTE_BYTES_PER_CELL = _results.ROUTE_BYTES_PER_CELL


cdef object ask_plain(Question question, const Arguments* given, bint as_array):
    cdef Job job
    cdef Call call
    start_job(&job, from_python=True)
    clear_call(&call)
    if question == whole_table:
        call.as_array = as_array or is_ndarray(<object>given.cells)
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
    name = level.planes["cells"].name
    start_job(&job, from_python=True)
    clear_call(&call)
    call.as_array, call.name = level.as_array, <PyObject*>name
    try:
        if not open_call(&job, &call, &given):
            raise explain(level)
        answer = question(&job, &call)
        if answer is NotImplemented and call.outcome == BAD_INPUT:
            state = begin_work(&job, &call, size_of(&call.grid))
            outcome = find_bad_area(&job, &call.grid, True, &area)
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
    cdef Py_ssize_t height = call.grid.whole.height, width = call.grid.whole.width
    cdef int64_t* entries
    shape = height, width
    array = room_for_entries(job, shape, size_of(&call.grid), call.as_array, &entries)
    cdef dg_table table = table_in(entries, width, call.small_origin, call.is_forwards)
    cdef Outcome outcome = TOO_WIDE
    if -DG_LIMIT < call.small_origin < DG_LIMIT:
        outcome = sweep_into(job, call, table, False)
    elif INT64_MIN <= <object>call.origin <= INT64_MAX:  # Adding it may overflow.
        table.offset = 0
        outcome = sweep_into(job, call, table, False)
        if outcome == DONE:
            outcome = add_origin(job, table, height * width, <object>call.origin)
    if outcome == DONE:
        return array if call.as_array else lists_of(job, entries, shape, table.no_route)

    if outcome == TOO_WIDE and (call.name != NULL or not call.as_array):
        require_memory((8 + sizeof(dg_wide)) * size_of(&call.grid))
        table.data = <int64_t*>take_or_raise(job, height, width * sizeof(dg_wide))
        table.row_step, table.column_step = 2 * width, 2
        outcome = sweep_into(job, call, table, True)
    if outcome != DONE:
        return no_answer(job, call, outcome)
    rows = table_of_wides(job, call, <dg_wide*>table.data, entries)
    return array if call.as_array else rows


cdef Outcome sweep_into(Job* job, Call* call, dg_table table, bint is_wide) except *:
    cdef void* state = begin_work(job, call, size_of(&call.grid))
    cdef Outcome outcome = fill_table(job, &call.grid, table, is_wide, call.is_forwards)
    end_work(job, state)
    return outcome


cdef Outcome add_origin(
    Job* job, dg_table table, Py_ssize_t count, int64_t origin
) noexcept:
    """TOO_WIDE if an entry does not fit, or would pass for no route."""
    cdef int64_t least = (INT64_MIN + table.is_negated) - min(origin, 0)
    cdef int64_t most = (INT64_MAX - (not table.is_negated)) - max(origin, 0)
    cdef Py_ssize_t k
    for k in range(count):
        if table.data[k] != table.no_route:
            if not least <= table.data[k] <= most:
                return TOO_WIDE
            table.data[k] += origin
        if k % 4096 == 0 and count_work(job, 4096) != DONE:
            return INTERRUPTED
    return DONE
