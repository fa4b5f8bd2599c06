"""Opens a call, asks the engine one question, and builds the result."""

from cpython.object cimport PyObject
from cpython.pystate cimport PyThreadState
from libc.stdint cimport INT64_MAX, INT64_MIN, int64_t
from libc.string cimport strchr

from dungeon._engine cimport grids, jobs, kernel
from dungeon._engine.check cimport find_bad_area
from dungeon._engine.early_exit cimport exits_early, least_need
from dungeon._engine.grids cimport Area, Grid
from dungeon._engine.jobs cimport BAD_INPUT, DONE, INTERRUPTED, TOO_WIDE, Outcome
from dungeon._engine.kernel cimport *
from dungeon._engine.route cimport Trail, find_route, read_gains
from dungeon._engine.scheduler cimport CELLS_PER_THREAD
from dungeon._engine.single_row cimport FEWEST_CELLS_WITHOUT_GIL, least_need_of
from dungeon._engine.tiler cimport fill_table
from dungeon._objects cimport opener, results
from dungeon._objects.buffers cimport is_ndarray

from dungeon import _machine, _results
from dungeon._input import explain


cdef extern from "Python.h":
    PyThreadState* PyEval_SaveThread()
    void PyEval_RestoreThread(PyThreadState* state)


cdef enum:
    # On fewer, it would show that the views of the single row take time to acquire.
    FEWEST_CELLS_FOR_VIEWS = 1 << 12


cdef double ROUTE_BYTES_PER_CELL = _results.ROUTE_BYTES_PER_CELL


cdef object ask(dg_finding finding, Job* job, Call* call):
    if finding == DG_ANSWERS:
        return best_health(job, call)
    return whole_table(job, call) if finding == DG_TABLES else whole_route(job, call)


cdef object ask_plain(dg_finding finding, const Arguments* given, bint as_array):
    cdef Job job
    cdef Call call
    opener.start_call(&job, &call)
    if finding == DG_TABLES:
        call.as_array = as_array or is_ndarray(<object>given.cells)
    try:
        is_open = opener.open_call(&job, &call, given)
        return ask(finding, &job, &call) if is_open else NotImplemented
    finally:
        opener.end_call(&job, &call)


cdef object ask_level(dg_finding finding, level, fallback):
    cdef Job job
    cdef Call call
    cdef tuple item = level.as_arguments()
    cdef Arguments given = opener.arguments_in(item)
    cdef Area area
    name = level.planes["cells"].name
    opener.start_call(&job, &call)
    call.as_array, call.name = level.as_array, <PyObject*>name
    try:
        if not opener.open_call(&job, &call, &given):
            raise explain(level)
        answer = ask(finding, &job, &call)
        if answer is NotImplemented and call.outcome == BAD_INPUT:
            state = begin_work(&job, &call, grids.size_of(&call.grid))
            outcome = find_bad_area(&job, &call.grid, True, &area)
            end_work(&job, state)
            jobs.raise_failure(&job, outcome)
            raise explain(level, area.top, area.left)
    finally:
        opener.end_call(&job, &call)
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
    jobs.raise_failure(job, outcome)
    call.outcome = outcome
    return NotImplemented


cdef object best_health(Job* job, Call* call):
    cdef dg_wide need
    if grids.size_of(&call.grid) >= FEWEST_CELLS_FOR_VIEWS and suits_single_row(call):
        answer = ask_single_row(job, call)
        if answer is not NotImplemented:
            return answer
    cdef void* state = begin_work(job, call, grids.size_of(&call.grid))
    cdef Outcome outcome = least_need(job, &call.grid, call.is_forwards, &need)
    end_work(job, state)
    return no_answer(job, call, outcome) if outcome else results.health_of(call, need)


cdef bint suits_single_row(const Call* call) noexcept:
    """Whether vectors cannot help, and single_row.pyx has all that the call needs."""
    cdef const Grid* grid = &call.grid
    cdef Py_ssize_t height = grid.whole.height, width = grid.whole.width
    if call.is_forwards or grids.has_moves(grid) or not grids.is_corner_to_corner(grid):
        return False
    if call.scale or not is_viewable(call, DG_CELLS, b"bhilq"):
        return False
    if <object>call.given.walls is not None and not is_viewable(call, DG_WALLS, b"?"):
        return False
    if grids.reads_better_transposed(grid):
        height, width = width, height
    if width <= 2:  # The kernel holds such a row in registers.
        return False
    if dg_is_thin(&grid.whole, height, width):
        return True
    # The kernel cuts a wider grid into tiles, so that only its height takes memory.
    is_scalar = kernel.chosen.solve_stack == NULL
    return is_scalar and call.threads == 1 and width <= max(height, DG_WIDEST_TILE)


cdef inline bint is_viewable(const Call* call, int p, const char* codes) noexcept:
    cdef const Py_buffer* view = &call.views[p]
    if view.ndim != 2 or view.format == NULL or not strchr(codes, view.format[0]):
        return False
    cdef const dg_plane* plane = &call.grid.whole.planes[p]
    cdef size_t places = <size_t>plane.data | plane.row_stride | plane.column_stride
    return places % view.itemsize == 0


cdef object ask_single_row(Job* job, Call* call):
    cdef const dg_grid* whole = &call.grid.whole
    cdef dg_wide need
    cdef Outcome outcome
    if exits_early(job, &call.grid, &need, &outcome):
        return no_answer(job, call, outcome) if outcome else results.health_of(call, need)
    least = least_need_of(
        <object>call.given.cells,
        <object>call.given.walls,
        call.views[DG_CELLS].itemsize,
        grids.reads_better_transposed(&call.grid),
        dg_narrow(whole.low),
        dg_narrow(whole.high),
    )
    if least is NotImplemented:
        return least
    dg_count(kernel.tally, DG_SINGLE_ROW, whole.height * whole.width)
    return None if least is None else results.health_of(call, dg_widen(least))


cdef object whole_route(Job* job, Call* call):
    cdef Trail trail
    cdef double longest = <double>call.grid.whole.height + call.grid.whole.width
    results.require_memory(ROUTE_BYTES_PER_CELL * longest)
    cdef void* state = begin_work(job, call, grids.size_of(&call.grid))
    cdef Outcome outcome = find_route(job, &call.grid, call.is_forwards, &trail)
    end_work(job, state)
    if outcome == DONE and not grids.has_route(trail.need):
        return None
    if outcome == DONE:
        outcome = read_gains(job, &call.grid, &trail)
    if outcome != DONE:
        return no_answer(job, call, outcome)
    return results.route_along(job, call, &trail) or no_answer(job, call, TOO_WIDE)


cdef object whole_table(Job* job, Call* call):
    cdef Py_ssize_t height = call.grid.whole.height, width = call.grid.whole.width
    cdef double cells = grids.size_of(&call.grid)
    cdef int64_t* entries
    shape, as_array = (height, width), call.as_array
    array = results.room_for_entries(job, shape, cells, as_array, &entries)
    table = grids.table_in(entries, width, call.small_origin, call.is_forwards)
    cdef Outcome outcome = TOO_WIDE
    if -DG_LIMIT < call.small_origin < DG_LIMIT:
        outcome = sweep_into(job, call, table)
    elif INT64_MIN <= <object>call.origin <= INT64_MAX:  # Adding it may overflow.
        table.offset = 0
        outcome = sweep_into(job, call, table)
        if outcome == DONE:
            outcome = add_origin(job, table, height * width, <object>call.origin)
    if outcome == DONE:
        return array if as_array else results.lists_of(job, entries, shape, table.no_route)

    if outcome == TOO_WIDE and not (opener.may_decline(call) and as_array):
        results.require_memory((8 + sizeof(dg_wide)) * cells)
        table.data = <int64_t*>jobs.take_or_raise(job, height, width * sizeof(dg_wide))
        table.row_step, table.column_step, table.is_wide = 2 * width, 2, True
        outcome = sweep_into(job, call, table)
    if outcome != DONE:
        return no_answer(job, call, outcome)
    rows = results.table_of_wides(job, call, <dg_wide*>table.data, entries)
    return array if as_array else rows


cdef Outcome sweep_into(Job* job, Call* call, dg_table table) except *:
    cdef void* state = begin_work(job, call, grids.size_of(&call.grid))
    cdef Outcome outcome = fill_table(job, &call.grid, table, call.is_forwards)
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
        if k % 4096 == 0 and jobs.count_work(job, 4096) != DONE:
            return INTERRUPTED
    return DONE
