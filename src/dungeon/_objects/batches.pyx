"""Answers a batch: a stack whole, or anything else in a loop of single calls."""

from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport int8_t, int32_t, int64_t

from dungeon._engine cimport jobs, limits, scheduler, stacks
from dungeon._engine.grids cimport blank_entry, plane_at, size_of
from dungeon._engine.jobs cimport DONE, Job, Outcome
from dungeon._engine.kernel cimport *
from dungeon._engine.scheduler cimport CELLS_PER_THREAD, Tasks
from dungeon._engine.single_row cimport FEWEST_CELLS_WITHOUT_GIL
from dungeon._engine.stacks cimport CAP, FINISH, LIMITS, START, Stack
from dungeon._objects cimport buffers, calls, opener
from dungeon._objects.opener cimport Arguments
from dungeon._objects.results cimport count_objects, lists_of, room_for_entries
from dungeon._objects.rows cimport read_amount, row_at

from array import array
from itertools import islice

from dungeon._input import options
from dungeon._machine import usable_cores
from dungeon._results import new_routes
from dungeon._solver import Solved


cdef enum:
    # Threads answer up to this many grids or cells ahead, whose results are held meanwhile.
    MOST_GRIDS_AHEAD = 1 << 14
    MOST_CELLS_AHEAD = 1 << 24


def answer_plain_stack(tuple item, dg_finding finding, /):
    """If any grid is left unsolved, this declines, and all results are dropped.

    The caller then opens the batch, since only `_input` can judge that grid.
    """
    cdef Arguments given = opener.arguments_in(item)
    cdef StackCall work
    cdef bint as_array = buffers.is_ndarray(<object>given.cells)
    cdef int n
    if not buffers.is_plain_buffer(<object>given.cells):
        return NotImplemented
    if finding == DG_ROUTES and not as_array:
        return NotImplemented
    start_stack_call(&work)
    work.call.planes.is_stack = True
    try:
        if not opener.open_plain_grid(&work.job, &work.call, &given):
            return NotImplemented
        if not plan_stack(&work, finding, None):
            return NotImplemented
        values = (
            <object>given.floor,
            <object>given.cap,
            <object>given.start,
            <object>given.finish,
        )
        for n in range(LIMITS):
            if not open_limit(&work, n, values[n], work.call.planes.scale):
                return NotImplemented
        results = solve(&work, as_array)
        return NotImplemented if work.stack.has_unsolved else results
    finally:
        end_stack_call(&work)


def answer_stack(stack, dg_finding finding, bint as_array, /):
    cdef StackCall work
    start_stack_call(&work)
    try:
        if not opener.open_stack(&work.job, &work.call, stack):
            return None
        if not plan_stack(&work, finding, stack.layers):
            return None
        if not open_limits(&work, stack):
            return None
        results = solve(&work, as_array)
        return Solved(results, unsolved_in(&work))
    finally:
        end_stack_call(&work)


cdef void start_stack_call(StackCall* work) noexcept:
    cdef int n
    opener.start_call(&work.job, &work.call)
    for n in range(LIMITS):
        buffers.forget_view(&work.views[n])


cdef void end_stack_call(StackCall* work) noexcept:
    cdef int n
    for n in range(LIMITS):
        buffers.release_view(&work.views[n])
    opener.end_call(&work.job, &work.call)


cdef bint plan_stack(StackCall* work, dg_finding finding, layers) except -1:
    """False unless every plane is a buffer, with one layer for each grid or one for all."""
    cdef const Py_buffer* views = work.call.planes.views
    cdef const Py_ssize_t* counts = work.call.planes.layers
    cdef Stack* stack = &work.stack
    cdef int p
    if views[DG_CELLS].ndim != 3:
        return False
    for p in range(DG_PLANES):
        if work.call.planes.sources[p].rows != NULL:
            return False
        if views[p].ndim == 3 and counts[p] != counts[DG_CELLS]:
            if counts[p] != 1 or p == DG_WALLS:  # Only moves broadcast.
                return False
    stack.first = &work.call.grid
    stack.count = counts[DG_CELLS] if layers is None else len(layers)
    stack.layers = NULL if layers is None else <int64_t*>buffers.data_of(layers)
    stack.is_forwards = work.call.is_forwards
    stack.finding = finding
    stack.no_route = blank_entry(stack.is_forwards and finding != DG_ROUTES)
    return True


cdef bint open_limits(StackCall* work, stack) except -1:
    for n, name in enumerate(options.LIMITS):
        values, scale = stack.limits[name]
        if not open_limit(work, n, values, scale):
            return False
    return True


cdef bint open_limit(StackCall* work, int n, value, int32_t scale) except -1:
    """A limit is one number for all grids, or a list or an array with one for each."""
    cdef dg_plane* plane = &work.stack.limits[n]
    cdef Py_buffer* view = &work.views[n]
    cdef Py_ssize_t k, count = work.stack.count
    cdef dg_wide* units
    if n == START and not work.stack.is_forwards:
        value = 0
    work.stack.are_own[n] = True

    if buffers.is_list_or_tuple(value):
        if len(value) != count:
            return False
        units = <dg_wide*>jobs.take_or_raise(&work.job, count, sizeof(dg_wide))
        plane[0] = plane_at(units, DG_WIDE, 0, sizeof(dg_wide))
        for k in range(count):
            if not read_limit(n, row_at(value, k), scale, &units[k]):
                units[k] = DG_BAD_VALUE  # That grid is left unsolved.
            count_objects(&work.job, 1)
        return True

    if buffers.is_plain_buffer(value):
        if not buffers.open_buffer(value, view, plane) or view.ndim != 1:
            return False
        plane.scale = scale
        return view.shape[0] == count and plane.type != DG_BOOL

    work.stack.are_own[n] = False
    units = <dg_wide*>jobs.take_or_raise(&work.job, 1, sizeof(dg_wide))
    plane[0] = plane_at(units, DG_WIDE, 0, 0)
    return read_limit(n, value, scale, units)


cdef inline bint read_limit(int n, value, int32_t scale, dg_wide* units) except -1:
    if value is not None:
        return read_amount(value, scale, units)
    units[0] = limits.no_cap() if n == CAP else limits.no_finish()
    return n == CAP or n == FINISH


cdef object solve(StackCall* work, bint as_array):
    """Make room for the results, and have the engine fill it."""
    cdef Job* job = &work.job
    cdef Stack* stack = &work.stack
    cdef double cells = stack.count * size_of(stack.first)
    cdef tuple shape = (stack.count, stack.first.whole.height, stack.first.whole.width)
    if stack.finding == DG_ROUTES:
        results = new_routes(*shape)
        stack.entries = <int64_t*>buffers.data_of(results.start_health)
        stack.entrances = <int64_t*>buffers.data_of(results.entrance)
        stack.moves = <int8_t*>buffers.data_of(results.moves)
    elif stack.finding == DG_TABLES:
        results = room_for_entries(job, shape, cells, as_array, &stack.entries)
    else:
        shape = (stack.count,)
        results = room_for_entries(job, shape, stack.count, as_array, &stack.entries)

    cdef void* state = calls.begin_work(job, &work.call, cells)
    cdef Outcome outcome = stacks.solve_stack(job, stack)
    calls.end_work(job, state)
    jobs.raise_failure(job, outcome)
    return results if as_array else lists_of(job, stack.entries, shape, stack.no_route)


cdef object unsolved_in(StackCall* work):
    cdef Py_ssize_t k
    if not work.stack.has_unsolved:
        return ()
    unsolved = array("q")
    for k in range(work.stack.count):
        if stacks.is_unsolved(&work.stack, k):
            unsolved.append(k)
        count_objects(&work.job, 1)
    return unsolved


def answer_plain(tuple item, dg_finding finding, bint as_array, /):
    cdef Arguments given = opener.arguments_in(item)
    return calls.ask_plain(finding, &given, as_array)


def answer_items(batch, dg_finding finding, opened, keep, /):
    cdef bint as_array = batch.has_one_table
    cdef Arguments given
    cdef Job job
    jobs.start_job(&job, from_python=True)
    # Threads may work ahead on a second pass over the grids, unless that consumes them.
    ahead = batch.items() if batch.threads != 1 and batch.is_held else None
    cdef list ready = []
    for index, item in enumerate(batch.items()):
        if ahead is not None and not ready:
            ready = answer_on_threads(&job, batch, ahead, finding)[::-1]
        answer = ready.pop() if ready else NotImplemented
        if answer is NotImplemented:
            given = opener.arguments_in(item)
            answer = calls.ask_plain(finding, &given, as_array)
        keep(opened(index, item) if answer is NotImplemented else answer)
        count_objects(&job, 4)


cdef list answer_on_threads(Job* job, batch, items, dg_finding finding):
    """The next grids, if their calls release the GIL and start no threads themselves."""
    cdef double work = 0
    chosen = []
    answers = []
    for item in islice(items, MOST_GRIDS_AHEAD):
        cells = item[0].size if buffers.is_ndarray(item[0]) else 0
        is_middling = FEWEST_CELLS_WITHOUT_GIL <= cells < 2 * CELLS_PER_THREAD
        if is_middling and not any([is_of_objects(plane) for plane in item[:4]]):
            chosen.append((answers, len(answers), item, finding, batch.has_one_table))
            work += cells
        answers.append(NotImplemented)
        if work >= MOST_CELLS_AHEAD:
            break
    threads = usable_cores() if batch.threads == -1 else batch.threads
    job.threads = min(threads, len(chosen))
    cdef Tasks tasks = Tasks(answer_one, <void*>chosen, len(chosen), 1, False)
    with nogil:
        job.holds_gil = False
        outcome = scheduler.run_tasks(job, &tasks, scheduler.worthwhile_threads(job, work))
    job.holds_gil = True
    jobs.raise_failure(job, outcome)
    return answers


cdef bint is_of_objects(plane) except -1:
    return buffers.is_list_or_tuple(plane) or getattr(plane, "dtype", None) == "O"


cdef Outcome answer_one(Job* job, void* chosen, Py_ssize_t k, Py_ssize_t _) noexcept nogil:
    """A bad grid is declined here, and so gets its error in its turn."""
    cdef Arguments given
    with gil:
        try:
            answers, index, item, finding, as_array = (<list>chosen)[k]
            given = opener.arguments_in(item)
            answers[index] = calls.ask_plain(finding, &given, as_array)
            PyErr_CheckSignals()
        except BaseException as error:
            return jobs.interrupt(job, error)
    return DONE
