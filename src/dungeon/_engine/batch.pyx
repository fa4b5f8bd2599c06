"""Many grids in one call, shared among threads."""

from dungeon._engine cimport kernel
from dungeon._engine.early_exit cimport least_need
from dungeon._engine.grid cimport (
    has_moves,
    has_route,
    is_column_major,
    is_corner_to_corner,
    move_to_layer,
    size_of,
    transpose,
)
from dungeon._engine.job cimport BAD_INPUT, DONE, TOO_WIDE, Mark, count_work, take
from dungeon._engine.kernel cimport *
from dungeon._engine.threads cimport (
    MOST_CELLS_PER_TASK,
    Tasks,
    run_tasks,
    worthwhile_threads,
)


cdef enum:
    CELLS_PER_TASK = MOST_CELLS_PER_TASK // 4
    # Above this, a grid fills the lanes better by itself than with others.
    MOST_CELLS_IN_LANES = 100 * 100
    FEWEST_GRIDS_IN_LANES = 8
    GROUP = 32  # A multiple of the grids that any kernel takes at once.


cdef struct Batch:
    const Grid* first  # of a stack, or NULL
    const Grid** grids
    Py_ssize_t count, per_task
    int64_t floor
    int64_t* answers
    bint has_invalid  # Threads only ever set it.


cdef Outcome solve_layers(
    Job* job, const Grid* first, Py_ssize_t count, int64_t floor, int64_t* answers
) noexcept nogil:
    cdef Batch batch = Batch(first, NULL, count, 1, floor, answers, False)
    return share_out(job, &batch, size_of(first))


cdef Outcome solve_each(
    Job* job, const Grid** grids, Py_ssize_t count, int64_t floor, int64_t* answers
) noexcept nogil:
    cdef Batch batch = Batch(NULL, grids, count, 1, floor, answers, False)
    cdef double cells = 0
    cdef Py_ssize_t k
    for k in range(count):
        cells += size_of(grids[k])
    return share_out(job, &batch, cells / count) if count else DONE


cdef Outcome share_out(Job* job, Batch* batch, double cells_per_grid) noexcept nogil:
    cdef Py_ssize_t threads = 1
    # A larger grid is itself shared among the threads.
    if cells_per_grid <= MOST_CELLS_PER_TASK:
        threads = worthwhile_threads(job, cells_per_grid * batch.count)
        batch.per_task = max(<Py_ssize_t>(CELLS_PER_TASK / (cells_per_grid + 8)), 1)
        batch.per_task -= batch.per_task % GROUP if batch.per_task > GROUP else 0
    cdef Py_ssize_t count = (batch.count - 1) // batch.per_task + 1
    cdef Tasks tasks = Tasks(solve_some, batch, count, 1, False)
    cdef Outcome outcome = run_tasks(job, &tasks, threads)
    return BAD_INPUT if outcome == DONE and batch.has_invalid else outcome


cdef Outcome solve_some(
    Job* job, void* context, Py_ssize_t task, Py_ssize_t _
) noexcept nogil:
    cdef Batch* batch = <Batch*>context
    cdef Py_ssize_t k, start = task * batch.per_task
    cdef Py_ssize_t end = min(start + batch.per_task, batch.count), stop = end
    cdef Outcome outcome = DONE
    cdef Grid layer
    while start < end and outcome == DONE:
        if batch.first != NULL:
            k = solve_in_lanes(job, batch, start, end)
            outcome = count_work(job, k * <Py_ssize_t>size_of(batch.first))
            start, stop = start + k, min(start + k + GROUP, end)
        while start < stop and outcome == DONE:
            if batch.first != NULL:
                layer = batch.first[0]
                move_to_layer(&layer.whole, start)
                outcome = solve_one(job, batch, &layer, start)
            else:
                outcome = solve_one(job, batch, batch.grids[start], start)
            start += 1
    return outcome


cdef Py_ssize_t solve_in_lanes(
    Job* job, Batch* batch, Py_ssize_t start, Py_ssize_t end
) noexcept nogil:
    """Returns how many grids the kernel solved, before a group that it could not."""
    cdef dg_grid grid = batch.first.whole
    cdef dg_table answers = dg_table(
        batch.answers + start, 0, 1, batch.floor, DG_NO_ROUTE, False
    )
    if is_column_major(&grid.planes[DG_CELLS]):
        transpose(&grid)
    if (
        kernel.chosen == NULL
        or end - start < FEWEST_GRIDS_IN_LANES
        or grid.width > DG_LONGEST_STACK_ROW
        or size_of(batch.first) > MOST_CELLS_IN_LANES
        or has_moves(batch.first)
        or not is_corner_to_corner(batch.first)
    ):
        return 0
    move_to_layer(&grid, start)
    cdef Mark mark = job.mark
    cdef void* room = take(job, dg_room_bytes(0), 1)
    cdef Py_ssize_t solved = 0
    if room != NULL:
        solved = kernel.chosen.solve_stack(&grid, end - start, &answers, kernel.tally, room)
    job.mark = mark
    return solved


cdef Outcome solve_one(
    Job* job, Batch* batch, const Grid* grid, Py_ssize_t index
) noexcept nogil:
    cdef dg_wide need
    cdef Outcome outcome = least_need(job, grid, False, &need)
    if outcome == DONE and not has_route(need):
        batch.answers[index] = DG_NO_ROUTE
    elif outcome == DONE and dg_narrow(need) < DG_LIMIT:
        batch.answers[index] = batch.floor + dg_narrow(need)
    elif outcome in (DONE, BAD_INPUT, TOO_WIDE):
        batch.answers[index], batch.has_invalid = DG_INVALID, True
    else:
        return outcome
    return DONE
