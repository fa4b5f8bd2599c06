"""The one walk along given moves. Only the cells on them are read.

It takes a stretch of moves at a time, in three short loops that have no branch to
mispredict: read the moves, gather the gains along them, and add those up.
"""

from libc.stdint cimport int8_t, int16_t, int32_t, uint64_t, uintptr_t
from libc.string cimport memcpy

from dungeon._engine cimport grids
from dungeon._engine.jobs cimport BAD_INPUT, DONE, TOO_WIDE, count_work
from dungeon._engine.route cimport read_gain


cdef extern from "Python.h":
    const bint PY_LITTLE_ENDIAN


cdef extern from "prefetch.h" nogil:
    void DG_PREFETCH(uintptr_t address, bint is_far)


ctypedef fused Code:
    uint8_t
    int32_t

ctypedef fused Value:
    int8_t
    int16_t
    int32_t
    int64_t

cdef enum:
    # Gains must be below 2**52, and sums below 2**61 after each stretch, so that no sum
    # within one can overflow.
    GAIN_BITS = 52
    SUM_BITS = 61
    FAR = 1 << 30  # As the high half of a limit.


cdef void start_walk(
    Walk* walk,
    const Grid* grid,
    const Bounds* bounds,
    const Moves* moves,
    Py_ssize_t row,
    Py_ssize_t column,
) noexcept nogil:
    walk.grid = grid
    walk.bounds = bounds
    walk.moves = moves[0]
    walk.row, walk.column = row, column
    walk.made = walk.length = walk.layers_ahead = 0
    walk.has_ended = moves.data == NULL or not grids.holds(grids.all_of(grid), row, column)
    walk.bad_move = 0 if walk.has_ended else -1
    walk.total = walk.least_total = walk.from_full = walk.least_from_full = walk.health = 0
    walk.is_alive = not grids.is_negative(bounds.high)  # The start may be below the floor.


cdef Outcome advance(Job* job, Walk* walk, bint keeps_healths) noexcept nogil:
    cdef int64_t[2 * STRETCH + 2] gains
    cdef Py_ssize_t descents, count = read_moves(walk, &descents)
    cdef Outcome outcome = DONE
    if grids.has_plane(walk.grid, DG_WALLS):
        outcome = stop_at_a_wall(job, walk, &count)
    if outcome != DONE or count < 0:
        return outcome
    # The cells before a bad move are read too, since a bad one among them is an error.
    outcome = read_along(job, walk, DG_CELLS, count + 1, gains)
    cdef bint has_moves = grids.has_moves(walk.grid)
    if outcome == DONE and has_moves:
        outcome = put_moves_between(job, walk, count, gains)
    if outcome != DONE or walk.bad_move >= 0:
        return outcome

    # A later stretch begins on the cell where the last one ended, which has been counted.
    cdef Py_ssize_t first = walk.made > 0, stop = (2 * count if has_moves else count) + 1
    add_up(walk, gains + first, stop - first)
    cdef int64_t uncapped = walk.least_total
    cdef int64_t capped = walk.least_from_full - dg_narrow(walk.bounds.low)
    if walk.is_alive:
        if keeps_healths or min(uncapped, capped) < -dg_narrow(walk.bounds.high):
            replay(walk, gains, first, stop, has_moves)
        else:
            walk.health = min(walk.total, walk.from_full - dg_narrow(walk.bounds.low))
            walk.length += count + 1 - first
    walk.row += descents
    walk.column += count - descents
    walk.made += count
    if not is_below(walk.total, SUM_BITS) or not is_below(walk.from_full, SUM_BITS):
        return TOO_WIDE
    return count_work(job, 16 * (count + 8))


cdef inline bint is_below(int64_t value, int bits) noexcept nogil:
    return -(<int64_t>1 << bits) < value < <int64_t>1 << bits


cdef inline void stop_at(Walk* walk, Py_ssize_t k) noexcept nogil:
    """Move `k` of this stretch is bad."""
    walk.bad_move = walk.made + k
    walk.has_ended = True


cdef inline Py_ssize_t read_moves(Walk* walk, Py_ssize_t* descents) noexcept nogil:
    """Fill `downs` with the next good moves, and return how many there are."""
    cdef int32_t[STRETCH] codes
    cdef const Moves* moves = &walk.moves
    cdef const char* first = moves.data + walk.made * moves.stride
    cdef Py_ssize_t count = min(moves.length - walk.made, STRETCH)
    walk.has_ended = walk.made + count == moves.length
    if moves.kind == DG_UINT8 and not moves.are_numbers:
        return decode(walk, <const uint8_t*>first, count, descents)
    cdef dg_plane plane = grids.plane_at(first, moves.kind, 0, moves.stride)
    plane.swapped = moves.is_swapped
    read_values(&plane, 0, 0, 1, count, DG_INT32, codes)
    return decode(walk, <const int32_t*>codes, count, descents)


cdef inline Py_ssize_t decode(
    Walk* walk, const Code* codes, Py_ssize_t count, Py_ssize_t* descents
) noexcept nogil:
    # Setting bit 32 of a capital letter makes it the small one.
    cdef bint are_numbers = walk.moves.are_numbers
    cdef Code case = 0 if are_numbers else 32
    cdef Code right = 0 if are_numbers else ord("r"), down = 1 if are_numbers else ord("d")
    cdef uint8_t* downs = walk.downs
    cdef uint8_t downwards = 0, rightwards = 0
    cdef Code code
    cdef Py_ssize_t k
    for k in range(count):
        code = codes[k] | case
        downs[k] = code == down
        downwards += code == down
        rightwards += code == right
    downs[count] = 0
    descents[0] = downwards
    cdef Py_ssize_t rows_left = walk.grid.whole.height - 1 - walk.row
    cdef Py_ssize_t columns_left = walk.grid.whole.width - 1 - walk.column
    if downwards + rightwards == count:
        if downwards <= rows_left and rightwards <= columns_left:
            return count

    # Some move is bad, or ends them. This finds the first.
    descents[0] = 0
    for k in range(count):
        code = codes[k] | case
        if are_numbers and <int32_t>code == -1:
            walk.has_ended = True
            return k
        if code != down and code != right:
            break
        if descents[0] + downs[k] > rows_left:
            break
        if k + 1 - descents[0] - downs[k] > columns_left:
            break
        descents[0] += downs[k]
    stop_at(walk, k)
    return k


cdef Outcome stop_at_a_wall(Job* job, Walk* walk, Py_ssize_t* count) noexcept nogil:
    """Cut `count` to the moves before the first wall. It is -1 if the entrance is one."""
    cdef int64_t[STRETCH + 1] walls
    cdef const dg_plane* plane = &walk.grid.whole.planes[DG_WALLS]
    cdef bint are_bools = plane.data != NULL and plane.type == DG_BOOL
    cdef Py_ssize_t k
    cdef Outcome outcome = read_along(job, walk, DG_WALLS, count[0] + 1, walls)
    if outcome != DONE:
        return outcome
    for k in range(count[0] + 1):
        if walls[k] != 0:
            stop_at(walk, max(k - 1, 0))
            count[0] = k - 1
            return DONE if walls[k] == 1 or are_bools else BAD_INPUT
    return DONE


cdef Outcome put_moves_between(
    Job* job, const Walk* walk, Py_ssize_t count, int64_t* gains
) noexcept nogil:
    """Spread out the gains of the cells, and put that of each move between two of them."""
    cdef int64_t[2][STRETCH + 1] of_moves  # right, and down
    cdef Py_ssize_t k, used
    cdef Outcome outcome
    cdef int is_down
    for is_down in range(2):
        # Past its last move of a kind, a walk may be on the edge that this plane lacks.
        used = count
        while used > 0 and walk.downs[used - 1] != is_down:
            used -= 1
        outcome = read_along(job, walk, DG_RIGHT + is_down, used, of_moves[is_down])
        if outcome != DONE:
            return outcome
    for k in range(count - 1, -1, -1):
        gains[2 * k + 2] = gains[k + 1]
        gains[2 * k + 1] = of_moves[walk.downs[k]][k]
    return DONE


cdef inline Outcome read_along(
    Job* job, const Walk* walk, int p, Py_ssize_t count, int64_t* out
) noexcept nogil:
    """A plane's values, in whole units, at the first `count` cells of this stretch."""
    cdef const dg_plane* plane = &walk.grid.whole.planes[p]
    if plane.data == NULL or plane.type > DG_FLOAT64:
        return read_one_by_one(job, walk, p, count, out)
    cdef size_t size = dg_bytes_of(plane.type)
    cdef bint are_small
    if size == 1:
        are_small = gather(walk, plane, <int8_t*>NULL, count, out)
    elif size == 2:
        are_small = gather(walk, plane, <int16_t*>NULL, count, out)
    elif size == 4:
        are_small = gather(walk, plane, <int32_t*>NULL, count, out)
    else:
        are_small = gather(walk, plane, <int64_t*>NULL, count, out)

    if plane.swapped or plane.scale or plane.type not in (
        DG_BOOL, DG_INT8, DG_INT16, DG_INT32, DG_INT64
    ):
        convert(plane, size, count, out)
    elif are_small:
        return DONE
    return check_small(out, count, walk.downs, p)


cdef inline bint gather(
    const Walk* walk, const dg_plane* plane, Value* _, Py_ssize_t count, int64_t* out
) noexcept nogil:
    """Read the values as signed integers of their size, which the unused pointer names.

    Returns whether they are all small.
    """
    cdef Py_ssize_t[2] strides = [plane.column_stride, plane.row_stride]
    cdef Py_ssize_t k, offset = 0
    cdef const char* first = grids.address_in(plane, walk.row, walk.column)
    cdef const uint8_t* downs = &walk.downs[0]
    cdef Py_ssize_t ahead = walk.layers_ahead * plane.layer_stride
    cdef uint64_t bits = 0
    cdef Value value
    for k in range(count):
        if ahead != 0:
            DG_PREFETCH(<uintptr_t>(first + offset) + ahead, True)
        memcpy(&value, first + offset, sizeof(value))
        out[k] = value
        if Value is int64_t:
            bits |= lifted(value)
        offset += strides[downs[k]]
    return bits >> (GAIN_BITS + 1) == 0


cdef inline uint64_t lifted(int64_t value) noexcept nogil:
    """Only a small value comes out below 2**53, so one OR of these can test many."""
    return <uint64_t>value + (<uint64_t>1 << GAIN_BITS)


cdef void convert(
    const dg_plane* plane, size_t size, Py_ssize_t count, int64_t* values
) noexcept nogil:
    """Each value was gathered as if it were a signed integer. Read it as it is meant."""
    cdef int64_t[STRETCH + 1] raw
    cdef dg_plane gathered = plane[0]
    memcpy(raw, values, count * sizeof(int64_t))
    gathered.data = <const char*>raw + (0 if PY_LITTLE_ENDIAN else 8 - size)
    gathered.column_stride = sizeof(int64_t)
    read_int64s(&gathered, 0, 0, count, values)


cdef inline Outcome check_small(
    int64_t* values, Py_ssize_t count, const uint8_t* downs, int p
) noexcept nogil:
    """A bad value is not small either."""
    cdef uint64_t bits = 0
    cdef Py_ssize_t k
    if p >= DG_RIGHT:  # The moves that were not taken may hold anything.
        for k in range(count):
            values[k] = values[k] if downs[k] == (p == DG_DOWN) else 0
    for k in range(count):
        bits |= lifted(values[k])
    return DONE if bits >> (GAIN_BITS + 1) == 0 else TOO_WIDE


cdef Outcome read_one_by_one(
    Job* job, const Walk* walk, int p, Py_ssize_t count, int64_t* out
) noexcept nogil:
    """For Python rows, for values of over 8 bytes, and for a plane that is absent."""
    cdef Py_ssize_t k, i = walk.row, j = walk.column
    cdef dg_wide value
    cdef bint is_taken
    cdef Outcome outcome
    for k in range(count):
        out[k] = 0
        is_taken = p < DG_RIGHT or walk.downs[k] == (p == DG_DOWN)
        if is_taken and grids.has_plane(walk.grid, p):
            outcome = read_gain(job, walk.grid, p, i, j, &value)
            if outcome != DONE:
                return outcome
            out[k] = dg_narrow(value)
        i += walk.downs[k]
        j += 1 - walk.downs[k]
    return check_small(out, count, walk.downs, p)


cdef inline void add_up(Walk* walk, int64_t* gains, Py_ssize_t count) noexcept nogil:
    """These four sums give the health from any start, and so the need too.

    Health is the start plus the total, unless it has met the cap. From there on it is what
    it would be had it started full. So it is always the lesser of the two.
    """
    cdef int64_t between, total = walk.total, least_total = walk.least_total
    cdef int64_t from_full = walk.from_full, least_from_full = walk.least_from_full
    cdef bint has_cap = grids.is_in_range(walk.bounds.low)
    cdef Py_ssize_t k
    # Each minimum must wait for the one before, so two gains are taken for each. A gain of
    # 0 fills up an odd count.
    gains[count] = 0
    for k in range(0, count, 2):
        between = total + gains[k]
        total = between + gains[k + 1]
        least_total = min(least_total, min(between, total))
    if has_cap:
        for k in range(count):
            from_full = min(from_full + gains[k], 0)
            least_from_full = min(least_from_full, from_full)
    walk.total = total
    walk.least_total = least_total
    walk.from_full = from_full
    walk.least_from_full = least_from_full


cdef void replay(
    Walk* walk, const int64_t* gains, Py_ssize_t first, Py_ssize_t stop, bint has_moves
) noexcept nogil:
    """Play the stretch gain by gain, as far as any death."""
    cdef int64_t floor = -dg_narrow(walk.bounds.high), cap = -dg_narrow(walk.bounds.low)
    cdef int64_t health = walk.health
    cdef Py_ssize_t k, cell = 0
    for k in range(first, stop):
        health = min(health + gains[k], cap)
        cell = (k + has_moves) >> has_moves  # A move counts for the cell that it enters.
        walk.healths[cell - first] = health
        if health < floor:
            walk.is_alive = False
            break
    walk.health = health
    walk.length += cell + 1 - first


cdef Outcome judge(const Walk* walk, Verdict* verdict) noexcept nogil:
    cdef const Bounds* bounds = walk.bounds
    verdict.bad_move = walk.bad_move
    verdict.survived = verdict.finished = False
    verdict.length = 0
    verdict.health = verdict.need = grids.no_route()
    if walk.bad_move >= 0:
        return DONE

    # Like the health, these limits are counted from the start.
    cdef dg_wide floor = dg_negated(bounds.high), cap = dg_negated(bounds.low)
    cdef dg_wide finish = dg_negated(bounds.most_need)
    cdef dg_wide health = dg_widen(walk.health)
    verdict.survived = walk.is_alive
    verdict.finished = walk.is_alive and not dg_less(health, finish) and is_on_an_exit(walk)
    verdict.length = walk.length
    if walk.length > 0:
        verdict.health = dg_plus(bounds.origin, health)

    # A huge limit may have been cut as it was read, and the need must be exact.
    if not -FAR < floor.high < FAR or finish.high >= FAR:
        return TOO_WIDE
    if dg_less(dg_plus(cap, dg_widen(walk.least_from_full)), floor):
        return DONE  # Not even a full start survives.
    if dg_less(dg_plus(cap, dg_widen(walk.from_full)), finish):
        return DONE
    cdef dg_wide to_survive = dg_minus(floor, dg_widen(walk.least_total))
    cdef dg_wide to_finish = dg_minus(finish, dg_widen(walk.total))
    cdef dg_wide need = to_finish if dg_less(to_survive, to_finish) else to_survive
    verdict.need = dg_plus(bounds.origin, need)
    return DONE


cdef inline bint is_on_an_exit(const Walk* walk) noexcept nogil:
    cdef dg_doors listed = walk.grid.exits.listed
    cdef Py_ssize_t k = dg_find_door(listed, walk.row, walk.column)
    if k < listed.count:
        return listed.at[k].row == walk.row and listed.at[k].column == walk.column
    return grids.holds(walk.grid.exits.area, walk.row, walk.column)
