"""Plays given moves: one as a `Play`, one as a verdict, or a stack of them."""

from libc.stdint cimport int64_t, uint8_t

from dungeon._engine cimport grids, jobs
from dungeon._engine.doors cimport sort_doors
from dungeon._engine.jobs cimport DONE, Job, Outcome
from dungeon._engine.kernel cimport *
from dungeon._engine.limits cimport Bounds
from dungeon._engine.plays cimport CELLS_PER_MOVE, UNSOLVED, Plays, play_all
from dungeon._engine.walk cimport Moves, Verdict, Walk, advance, judge, start_walk
from dungeon._objects cimport batches, buffers, calls, opener, results
from dungeon._objects.batches cimport StackCall
from dungeon._objects.moves cimport describe_piece, describe_text
from dungeon._objects.numbers cimport as_int
from dungeon._objects.opener cimport Call
from dungeon._objects.planes cimport pack_rows_if_quicker


cdef struct PlayCall:
    Job job
    Call call
    Bounds bounds
    Walk walk
    Verdict verdict


cdef object ask_play(const Arguments* given, moves, entrance):
    cdef PlayCall work
    cdef Walk* walk = &work.walk
    cdef Py_ssize_t k, i, j, skipped, entered
    cdef Outcome outcome
    path = []
    healths = []
    opener.start_call(&work.job, &work.call)
    try:
        if not isinstance(moves, str) or not open_play(&work, given, moves, entrance):
            return NotImplemented
        while not walk.has_ended:
            i, j = walk.row, walk.column
            skipped = walk.made > 0  # The first cell of a later stretch is in the path.
            entered = walk.length
            outcome = advance(&work.job, walk, True)
            jobs.raise_failure(&work.job, outcome)
            if outcome != DONE:
                return NotImplemented
            for k in range(skipped, skipped + walk.length - entered):
                if k > 0:
                    i += walk.downs[k - 1]
                    j += 1 - walk.downs[k - 1]
                path.append(results.place_at(i, j))
                health = dg_plus(work.bounds.origin, dg_widen(walk.healths[k - skipped]))
                healths.append(as_int(health))
            results.count_objects(&work.job, 3 * (walk.length - entered))
        if judge(walk, &work.verdict) != DONE or walk.bad_move >= 0:
            return NotImplemented
        need = as_health(work.verdict.need)
        return results.new_play(walk.is_alive, tuple(path), tuple(healths), need)
    finally:
        opener.end_call(&work.job, &work.call)


def judge_plain(tuple item, str moves, entrance, /):
    cdef Arguments given = opener.arguments_in(item)
    cdef PlayCall work
    cdef const Verdict* verdict = &work.verdict
    cdef Outcome outcome = DONE
    opener.start_call(&work.job, &work.call)
    try:
        if not open_play(&work, &given, moves, entrance):
            return None
        while outcome == DONE and not work.walk.has_ended:
            outcome = advance(&work.job, &work.walk, False)
        jobs.raise_failure(&work.job, outcome)
        if outcome != DONE or judge(&work.walk, &work.verdict) != DONE:
            return None
        return (
            verdict.survived,
            verdict.finished,
            verdict.length,
            as_health(verdict.health),
            as_health(verdict.need),
            verdict.bad_move,
        )
    finally:
        opener.end_call(&work.job, &work.call)


cdef bint open_play(PlayCall* work, const Arguments* given, text, entrance) except -1:
    cdef Call* call = &work.call
    cdef dg_door door
    cdef Moves moves
    if not (
        opener.open_plain_grid(&work.job, call, given)
        and call.is_forwards
        and opener.read_plain_limits(call, given, &work.bounds)
        and opener.read_door(&call.grid.whole, entrance, &door)
    ):
        return False
    describe_text(text, &moves)
    prepare(&work.job, call, min(moves.length, longest_walk(call)) + 1)
    start_walk(&work.walk, &call.grid, &work.bounds, &moves, door.row, door.column)
    return True


cdef inline Py_ssize_t longest_walk(const Call* call) noexcept:
    return (call.grid.whole.height - 1) + (call.grid.whole.width - 1)


cdef inline void prepare(Job* job, Call* call, double reads) except *:
    """Make an opened grid ready for walks that read about so many cells in all."""
    pack_rows_if_quicker(job, &call.planes, &call.grid, reads)
    jobs.raise_failure(job, sort_doors(job, &call.grid.whole, &call.grid.exits.listed))


cdef inline object as_health(dg_wide health):
    return as_int(health) if grids.has_route(health) else None


def play_stack(stack, piece, entrances, members, /):
    cdef StackCall work
    cdef Plays plays
    cdef Py_ssize_t k, length, longest = 0, count = len(members[0])
    cdef double reads = 0
    cdef Moves* moves
    batches.start_stack_call(&work)
    try:
        if not opener.open_stack(&work.job, &work.call, stack):
            return None
        work.stack.first = &work.call.grid
        work.stack.count = count
        work.stack.is_forwards = True
        if not has_layers(&work.call, count) or not batches.open_limits(&work, stack):
            return None
        plays.stack = &work.stack
        plays.entrances = NULL
        if type(entrances) is not tuple:
            plays.entrances = <int64_t*>buffers.data_of(entrances)
        elif not opener.read_door(&work.call.grid.whole, entrances, &plays.entrance):
            return None
        point_at(members, &plays)

        moves = <Moves*>jobs.take_or_raise(&work.job, count, sizeof(Moves))
        held = describe_piece(piece, count, longest_walk(&work.call), moves)
        plays.moves = moves
        for k in range(count):
            length = min(max(moves[k].length, 0), longest_walk(&work.call))
            longest = max(longest, length)
            reads += length + 1
        prepare(&work.job, &work.call, reads)
        if work.call.grid.fetch != NULL:
            work.call.threads = 1  # Each value that is fetched takes the GIL.

        state = calls.begin_work(&work.job, &work.call, CELLS_PER_MOVE * reads)
        outcome = play_all(&work.job, &plays, CELLS_PER_MOVE * reads, longest)
        calls.end_work(&work.job, state)
        del held
        jobs.raise_failure(&work.job, outcome)
        return [k for k in range(count) if plays.bad_move[k] == UNSOLVED]
    finally:
        batches.end_stack_call(&work)


cdef bint has_layers(const Call* call, Py_ssize_t count) noexcept:
    """Whether each plane with three axes has a layer for each play."""
    cdef int p
    for p in range(DG_PLANES):
        if call.planes.views[p].ndim == 3 and call.planes.layers[p] != count:
            if call.grid.whole.planes[p].layer_stride != 0:
                return False
    return True


cdef void point_at(members, Plays* plays) except *:
    plays.survived = <uint8_t*>buffers.data_of(members[0])
    plays.finished = <uint8_t*>buffers.data_of(members[1])
    plays.length = <int64_t*>buffers.data_of(members[2])
    plays.health = <int64_t*>buffers.data_of(members[3])
    plays.need = <int64_t*>buffers.data_of(members[4])
    plays.bad_move = <int64_t*>buffers.data_of(members[5])
