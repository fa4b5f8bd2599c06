"""Many plays on the layers of a stack, shared among threads."""

from dungeon._engine cimport grids, scheduler
from dungeon._engine.grids cimport Grid
from dungeon._engine.jobs cimport BAD_INPUT, DONE, TOO_WIDE, count_work
from dungeon._engine.limits cimport Bounds
from dungeon._engine.scheduler cimport Tasks
from dungeon._engine.stacks cimport are_limits_shared, read_bounds
from dungeon._engine.walk cimport Verdict, Walk, advance, judge, start_walk


cdef enum:
    # A helper thread stops only between tasks, so Ctrl-C needs each of them to be short.
    MOVES_PER_TASK = 1 << 16
    MOST_MOVES_ON_A_HELPER = 1 << 22
    MOST_PLAYS_PER_TASK = 256
    PLAYS_AHEAD = 8  # So many short plays outlast a wait for memory.


cdef Outcome play_all(
    Job* job, Plays* plays, double work, Py_ssize_t longest
) noexcept nogil:
    cdef Py_ssize_t threads = 1
    if longest <= MOST_MOVES_ON_A_HELPER:
        threads = scheduler.worthwhile_threads(job, work)
    plays.per_task = min(MOVES_PER_TASK // (longest + 1) + 1, MOST_PLAYS_PER_TASK)
    cdef Py_ssize_t count = (plays.stack.count - 1) // plays.per_task + 1
    cdef Tasks tasks = Tasks(play_some, plays, count, 1, False)
    return scheduler.run_tasks(job, &tasks, threads)


cdef Outcome play_some(
    Job* job, void* context, Py_ssize_t task, Py_ssize_t _
) noexcept nogil:
    cdef const Plays* plays = <Plays*>context
    cdef const Stack* stack = plays.stack
    cdef Py_ssize_t k, first = task * plays.per_task
    cdef bint are_shared = are_limits_shared(stack), has_bounds = False
    cdef Grid grid = stack.first[0]
    cdef Bounds bounds
    cdef Outcome outcome
    grids.move_to_layer(&grid.whole, first)
    for k in range(first, min(first + plays.per_task, stack.count)):
        if k > first:
            grids.move_to_layer(&grid.whole, 1)
        if k == first or not are_shared:
            has_bounds = read_bounds(stack, k, &bounds)
        outcome = play_one(job, plays, &grid, &bounds, k) if has_bounds else BAD_INPUT
        if outcome in (BAD_INPUT, TOO_WIDE):
            plays.bad_move[k] = UNSOLVED
        elif outcome != DONE:
            return outcome
    return count_work(job, plays.per_task * CELLS_PER_MOVE)


cdef inline Outcome play_one(
    Job* job, const Plays* plays, const Grid* grid, const Bounds* bounds, Py_ssize_t k
) noexcept nogil:
    if plays.moves[k].length == UNSOLVED:
        return BAD_INPUT
    cdef Py_ssize_t row = plays.entrance.row, column = plays.entrance.column
    if plays.entrances != NULL:
        row, column = plays.entrances[2 * k], plays.entrances[2 * k + 1]
    cdef Walk walk
    cdef Verdict verdict
    cdef Outcome outcome = DONE
    start_walk(&walk, grid, bounds, &plays.moves[k], row, column)
    cdef Py_ssize_t later = min(k + PLAYS_AHEAD, plays.stack.count - 1)
    if plays.moves[later].data == plays.moves[k].data:
        walk.layers_ahead = later - k
    while outcome == DONE and not walk.has_ended:
        outcome = advance(job, &walk, False)
    if outcome == DONE:
        outcome = judge(&walk, &verdict)
    if outcome != DONE:
        return outcome
    plays.survived[k] = verdict.survived
    plays.finished[k] = verdict.finished
    plays.length[k] = verdict.length
    plays.bad_move[k] = verdict.bad_move
    if put(verdict.health, True, &plays.health[k]):
        if put(verdict.need, False, &plays.need[k]):
            return DONE
    return TOO_WIDE


cdef inline bint put(dg_wide health, bint is_forwards, int64_t* entry) noexcept nogil:
    """Write a health, or the blank if there is none. Returns whether it fits."""
    cdef int64_t blank = grids.blank_entry(is_forwards)
    if not grids.has_route(health):
        entry[0] = blank
        return True
    entry[0] = health.low
    return dg_fits_64(health) and entry[0] != blank
