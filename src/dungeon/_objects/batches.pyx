"""The two ways to answer a batch: a stack whole, or anything else in a loop."""

from cpython.exc cimport PyErr_CheckSignals
from cpython.number cimport PyNumber_Index
from cpython.object cimport PyObject
from libc.stdint cimport int8_t, int64_t

from dungeon._engine cimport jobs, scheduler, stacks
from dungeon._engine.grids cimport blank_entry, move_to_layer, no_limit, plane_at, size_of
from dungeon._engine.jobs cimport DONE, Job, Mark, Outcome
from dungeon._engine.kernel cimport *
from dungeon._engine.scheduler cimport CELLS_PER_THREAD, Tasks
from dungeon._engine.single_row cimport FEWEST_CELLS_WITHOUT_GIL
from dungeon._engine.stacks cimport CAP, FINISH, LIMITS, START, Stack
from dungeon._objects cimport buffers, calls, opener
from dungeon._objects.numbers cimport as_wide
from dungeon._objects.opener cimport Arguments, Call
from dungeon._objects.results cimport count_objects, lists_of, room_for_entries
from dungeon._objects.rows cimport row_at

from itertools import islice

from dungeon._machine import usable_cores
from dungeon._results import new_routes


cdef enum:
    # Threads answer up to this many grids or cells ahead, whose results are held meanwhile.
    MOST_GRIDS_AHEAD = 1 << 14
    MOST_CELLS_AHEAD = 1 << 24


def answer_stack(tuple item, dg_finding finding, bint as_array, settle, layers=None, /):
    cdef Arguments given = opener.arguments_in(item)
    cdef Job job
    cdef Call call
    cdef Stack stack
    cdef Py_buffer[LIMITS] views
    cdef PyObject* limits[LIMITS]
    if finding == DG_ROUTES and not as_array:
        return NotImplemented
    opener.start_call(&job, &call)
    for n in range(LIMITS):
        buffers.forget_view(&views[n])
    try:
        if not opener.open_stack(&job, &call, &given):
            return NotImplemented
        stack.first, stack.count, stack.layers = &call.grid, call.layers[DG_CELLS], NULL
        if layers is not None:
            stack.count, stack.layers = len(layers), <int64_t*>buffers.data_of(layers)
        stack.is_forwards, stack.finding = call.is_forwards, finding
        stack.no_route = blank_entry(call.is_forwards and finding != DG_ROUTES)
        limits = [call.given.floor, call.given.cap, call.given.start, call.given.finish]
        for n in range(LIMITS):
            value = <object>limits[n] if n != START or call.is_forwards else 0
            if not open_limit(&job, &stack, n, value, &views[n], call.scale):
                return NotImplemented
        return results_of(&job, &call, &stack, as_array, settle)
    finally:
        for n in range(LIMITS):
            buffers.release_view(&views[n])
        opener.end_call(&job, &call)


cdef bint open_limit(
    Job* job, Stack* stack, int n, value, Py_buffer* view, int scale
) except -1:
    """A limit: one integer, or a list or an array with one for each grid."""
    cdef dg_plane* plane = &stack.limits[n]
    if buffers.is_plain_buffer(value):
        is_row = buffers.open_buffer(value, view, plane) and view.ndim == 1
        plane.scale = scale
        return is_row and view.shape[0] == stack.count and plane.type != DG_BOOL
    cdef bint is_listed = buffers.is_list_or_tuple(value)
    cdef Py_ssize_t k, count = stack.count if is_listed else 1
    cdef int64_t number = 0
    if is_listed and len(value) != count:
        return False
    cdef dg_wide* values = <dg_wide*>jobs.take_or_raise(job, count, sizeof(dg_wide))
    plane[0] = plane_at(values, DG_WIDE, 0, sizeof(dg_wide) * is_listed)
    for k in range(count):
        each = opener.in_units(row_at(value, k), scale) if is_listed else value
        if each is None and n in (CAP, FINISH):
            values[k] = no_limit(1 if n == CAP else -1)
        elif opener.read_option(<PyObject*>each, &number):
            values[k] = as_wide(PyNumber_Index(each))
        elif is_listed:
            values[k] = DG_BAD_VALUE  # Its grid is asked alone.
        else:
            return False
        count_objects(job, 1)
    return True


cdef object results_of(Job* job, Call* call, Stack* stack, bint as_array, settle):
    cdef Py_ssize_t k, height = call.grid.whole.height, width = call.grid.whole.width
    cdef double cells = stack.count * size_of(&call.grid), count = cells
    cdef tuple shape = (stack.count, height, width)
    if stack.finding == DG_ANSWERS:
        shape, count = shape[:1], stack.count
    if stack.finding == DG_ROUTES:
        results = new_routes(*shape)
        stack.entries = <int64_t*>buffers.data_of(results.start_health)
        stack.entrances = <int64_t*>buffers.data_of(results.entrance)
        stack.moves = <int8_t*>buffers.data_of(results.moves)
    else:
        results = room_for_entries(job, shape, count, as_array, &stack.entries)
    state = calls.begin_work(job, call, cells)
    cdef Outcome outcome = stacks.solve_stack(job, stack)
    calls.end_work(job, state)
    jobs.raise_failure(job, outcome)
    if outcome != DONE and settle is None:
        return NotImplemented
    if not as_array:
        results = lists_of(job, stack.entries, shape, stack.no_route)
    for k in range(0 if outcome == DONE else stack.count):
        if stacks.entries_of(stack, k)[0] == ~stack.no_route:
            settle(results, k, ask_layer(job, call[0], call.given[0], stack, k, as_array))
        count_objects(job, 1)
    return results


cdef object ask_layer(
    Job* job, Call call, Arguments given, const Stack* stack, Py_ssize_t k, bint as_array
):
    """One grid of a stack as a single call, whose result may be of any size."""
    cdef Mark mark = job.mark
    cdef PyObject*** limits = [&given.floor, &given.cap, &given.start, &given.finish]
    cdef int n
    values = []
    for n in range(LIMITS):
        each = <object>limits[n][0]
        is_own = buffers.is_list_or_tuple(each) or buffers.is_plain_buffer(each)
        values.append(opener.in_units(each[k], call.scale) if is_own else each)
        limits[n][0] = <PyObject*>values[n]
    call.as_array, call.given, answer = as_array, &given, NotImplemented
    move_to_layer(&call.grid.whole, k)
    if opener.open_limits(&call, &given):
        answer = calls.ask(stack.finding, job, &call)
    job.mark = mark
    return answer


def answer_items(batch, dg_finding finding, alone, keep, /):
    """A loop of single calls. What a twin would decline goes to `alone(index, item)`."""
    cdef bint as_array = batch.has_one_table
    cdef Arguments given
    cdef Job job
    jobs.start_job(&job, from_python=True)
    ahead = batch.items() if batch.options.threads != 1 and batch.is_held else None
    cdef list ready = []
    for index, item in enumerate(batch.items()):
        if ahead is not None and not ready:
            ready = answer_on_threads(&job, batch, ahead, finding)[::-1]
        answer = ready.pop() if ready else NotImplemented
        if answer is NotImplemented:
            given = opener.arguments_in(item)
            answer = calls.ask_plain(finding, &given, as_array)
        keep(alone(index, item) if answer is NotImplemented else answer)
        count_objects(&job, 4)


cdef list answer_on_threads(Job* job, batch, items, dg_finding finding):
    """The next grids, if their calls release the GIL and start no threads themselves."""
    cdef double work = 0
    chosen, answers = [], []
    for item in islice(items, MOST_GRIDS_AHEAD):
        cells = item[0].size if buffers.is_ndarray(item[0]) else 0
        is_middling = FEWEST_CELLS_WITHOUT_GIL <= cells < 2 * CELLS_PER_THREAD
        if is_middling and not any([is_of_objects(plane) for plane in item[:4]]):
            chosen.append((answers, len(answers), item, finding, batch.has_one_table))
            work += cells
        answers.append(NotImplemented)
        if work >= MOST_CELLS_AHEAD:
            break
    threads = usable_cores() if batch.options.threads == -1 else batch.options.threads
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
