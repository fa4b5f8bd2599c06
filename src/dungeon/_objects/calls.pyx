"""Opens a call, asks the engine one question, and builds the result."""

from cpython.pystate cimport PyThreadState
from libc.stdint cimport INT64_MAX, INT64_MIN, int64_t
from libc.stdlib cimport llabs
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
    # Acquiring typed memoryviews takes about a microsecond. On a smaller grid that would be
    # much of the call, so the kernel takes it in place of single_row.pyx.
    FEWEST_CELLS_FOR_VIEWS = 1 << 12


cdef double ROUTE_BYTES_PER_CELL = _results.ROUTE_BYTES_PER_CELL


cdef object ask_plain(dg_finding finding, const Arguments* given, bint as_array):
    cdef Job job
    cdef Call call
    cdef Outcome outcome
    opener.start_call(&job, &call)
    if finding == DG_TABLES:
        call.as_array = as_array or is_ndarray(<object>given.cells)
    try:
        if not opener.open_plain(&job, &call, given):
            return NotImplemented
        return ask(finding, &job, &call, None, &outcome)
    finally:
        opener.end_call(&job, &call)


cdef object ask_level(dg_finding finding, level, fallback):
    cdef Job job
    cdef Call call
    cdef Outcome outcome = DONE
    opener.start_call(&job, &call)
    try:
        if not opener.open_level(&job, &call, level):
            raise explain(level)
        answer = ask(finding, &job, &call, level.planes["cells"].name, &outcome)
        if outcome == BAD_INPUT:
            raise first_error(&job, &call, level)
    finally:
        opener.end_call(&job, &call)
    return fallback(level) if outcome == TOO_WIDE else answer


cdef object first_error(Job* job, Call* call, level):
    """The engine finds where the first bad value lies, and `_input` words the error."""
    cdef Area area
    cdef void* state = begin_work(job, call, grids.size_of(&call.grid))
    cdef Outcome outcome = find_bad_area(job, &call.grid, True, &area)
    end_work(job, state)
    jobs.raise_failure(job, outcome)
    return explain(level, area.top, area.left)


cdef inline object ask(dg_finding finding, Job* job, Call* call, name, Outcome* outcome):
    """The result; or NotImplemented, if the outcome is BAD_INPUT or TOO_WIDE.

    `name` is what an error calls the grid. A twin words no errors, and passes None.
    """
    if finding == DG_ANSWERS:
        result = best_health(job, call, outcome)
    elif finding == DG_TABLES:
        result = whole_table(job, call, name, outcome)
    else:
        result = whole_route(job, call, outcome)
    if outcome[0] == DONE:
        return result
    jobs.raise_failure(job, outcome[0])
    return NotImplemented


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


cdef object best_health(Job* job, Call* call, Outcome* outcome):
    cdef dg_wide need
    if grids.size_of(&call.grid) >= FEWEST_CELLS_FOR_VIEWS and suits_single_row(call):
        answer = ask_single_row(job, call, outcome)
        if answer is not NotImplemented:
            return answer
    cdef void* state = begin_work(job, call, grids.size_of(&call.grid))
    outcome[0] = least_need(job, &call.grid, call.is_forwards, &need)
    end_work(job, state)
    return results.health_of(call, need) if outcome[0] == DONE else None


cdef bint suits_single_row(const Call* call) noexcept:
    """Whether vectors cannot help, and single_row.pyx has all that the call needs."""
    cdef const Grid* grid = &call.grid
    cdef Py_ssize_t height = grid.whole.height, width = grid.whole.width
    cdef Py_ssize_t down = llabs(grid.whole.planes[DG_CELLS].row_stride)
    cdef Py_ssize_t across = llabs(grid.whole.planes[DG_CELLS].column_stride)
    if call.is_forwards or grids.has_moves(grid) or not grids.is_corner_to_corner(grid):
        return False
    if call.planes.scale or not is_viewable(call, DG_CELLS, b"bhilq"):
        return False
    if <object>call.walls is not None and not is_viewable(call, DG_WALLS, b"?"):
        return False
    if grids.reads_better_transposed(grid):
        height, width = width, height
        down, across = across, down
    cdef bint is_thin = dg_is_thin(&grid.whole, height, width)
    if kernel.has_vectors():
        # Vectors would have to gather such rows cell by cell. With one column or two they
        # still win, since the loop over a row is then too short to be worth starting.
        has_gaps = call.planes.views[DG_CELLS].itemsize < across < down
        return is_thin and has_gaps and width > 2
    # single_row.pyx runs on one thread and holds a whole row. So a very wide grid is left
    # to the tiler, which needs memory only for the short side.
    return is_thin or call.threads == 1 and width <= max(height, DG_WIDEST_TILE)


cdef inline bint is_viewable(const Call* call, int p, const char* codes) noexcept:
    cdef const Py_buffer* view = &call.planes.views[p]
    if view.ndim != 2 or view.format == NULL or not strchr(codes, view.format[0]):
        return False
    cdef const dg_plane* plane = &call.grid.whole.planes[p]
    cdef size_t places = <size_t>plane.data | plane.row_stride | plane.column_stride
    return places % view.itemsize == 0


cdef object ask_single_row(Job* job, Call* call, Outcome* outcome):
    cdef const dg_grid* whole = &call.grid.whole
    cdef dg_wide need
    if exits_early(job, &call.grid, &need, outcome):
        return results.health_of(call, need) if outcome[0] == DONE else None
    outcome[0] = DONE
    least = least_need_of(
        <object>call.cells,
        <object>call.walls,
        call.planes.views[DG_CELLS].itemsize,
        grids.reads_better_transposed(&call.grid),
        dg_narrow(whole.low),
        dg_narrow(whole.high),
    )
    if least is NotImplemented:
        return least
    dg_count(kernel.tally, DG_SINGLE_ROW, whole.height * whole.width)
    return None if least is None else results.health_of(call, dg_widen(least))


cdef object whole_route(Job* job, Call* call, Outcome* outcome):
    cdef Trail trail
    cdef double longest = <double>call.grid.whole.height + call.grid.whole.width
    results.require_memory(ROUTE_BYTES_PER_CELL * longest)
    cdef void* state = begin_work(job, call, grids.size_of(&call.grid))
    outcome[0] = find_route(job, &call.grid, call.is_forwards, &trail)
    end_work(job, state)
    if outcome[0] != DONE or not grids.has_route(trail.need):
        return None
    outcome[0] = read_gains(job, &call.grid, &trail)
    if outcome[0] != DONE:
        return None
    route = results.route_along(job, call, &trail)
    if route is None:
        outcome[0] = TOO_WIDE
    return route


cdef object whole_table(Job* job, Call* call, name, Outcome* outcome):
    cdef Py_ssize_t height = call.grid.whole.height, width = call.grid.whole.width
    cdef double cells = grids.size_of(&call.grid)
    cdef int64_t* entries
    shape = height, width
    array = results.room_for_entries(job, shape, cells, call.as_array, &entries)
    cdef dg_table table = grids.table_in(entries, width, call.origin, call.is_forwards)
    outcome[0] = sweep_in_64_bits(job, call, table)
    if outcome[0] == DONE:
        if call.as_array:
            return array
        return results.lists_of(job, entries, shape, table.no_route)
    # A health that does not fit an array is an error that names the grid. A twin has no
    # name for it, so it declines.
    if outcome[0] != TOO_WIDE or (call.as_array and name is None):
        return None

    # Some health is near the ends of int64 or beyond them, so each need takes two entries.
    results.require_memory((8 + sizeof(dg_wide)) * cells)
    table.data = <int64_t*>jobs.take_or_raise(job, height, width * sizeof(dg_wide))
    table.row_step = 2 * width
    table.column_step = 2
    table.is_wide = True
    outcome[0] = sweep_into(job, call, table)
    if outcome[0] != DONE:
        return None
    rows = results.table_of_wides(job, call, <dg_wide*>table.data, entries, name)
    return array if call.as_array else rows


cdef inline Outcome sweep_in_64_bits(Job* job, Call* call, dg_table table) except *:
    if call.huge_origin == NULL:
        return sweep_into(job, call, table)
    if not INT64_MIN <= <object>call.huge_origin <= INT64_MAX:
        return TOO_WIDE
    # The kernel would add such an origin without looking for an overflow.
    table.offset = 0
    cdef Outcome outcome = sweep_into(job, call, table)
    if outcome != DONE:
        return outcome
    cdef Py_ssize_t count = call.grid.whole.height * call.grid.whole.width
    return add_origin(job, table, count, <object>call.huge_origin)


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
