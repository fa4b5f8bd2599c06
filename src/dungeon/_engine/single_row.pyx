"""The single-row DP: the `scalar` backend, and what the vector kernel leaves to it.

That is tiny and thin grids, and rows whose needs pass 64 bits. The DP is `sweep_rows` and
`step`, over `before` in needs.pxd. The rest, read from the end up, only picks a loop: the
width of the needs, then the type of the gains, then the rules.
"""

from libc.stdint cimport int8_t, int16_t, int32_t, int64_t, uint8_t, uint64_t
from libc.string cimport memcpy

from dungeon._engine.grid cimport (
    Area,
    address_in,
    copy_as,
    doors_in,
    extent_of,
    has_route,
    is_native,
    no_route,
    plane_at,
)
from dungeon._engine.job cimport (
    BAD_INPUT,
    DONE,
    OUT_OF_MEMORY,
    TOO_WIDE,
    Mark,
    count_work,
    take,
)
from dungeon._engine.kernel cimport *
from dungeon._engine.needs cimport (
    DG_SMALL_GAIN,
    Bounds,
    Gain,
    Need,
    before,
    from_wide,
    is_less,
    lesser,
    to_wide,
)


cdef extern from "inline.h":
    pass


cdef enum:
    # What a sweep has to heed. It is passed as a constant, so the compiler makes a loop
    # for each set of these, with no test left in it for the others.
    LOW = 1
    HIGH = 2
    WALLS = 4
    MOVES = 8
    DOORS = 16
    TABLE = 32
    CHOICES = 64
    LINE = 128  # There is only one column.
    EDGE = 256  # The cell has a border to its right.
    CLOSED = 512  # The cell has nothing to its right.

    CELLS_PER_COPY = 1024


cdef struct Slab:
    # Some rows of a tile, from `top` on. The planes begin there; the gains are of one
    # type, and the walls are bytes. A plane that is absent reads as 0.
    const dg_tile* tile
    Py_ssize_t top, height, width
    dg_plane[4] planes
    dg_plane edge  # The moves out of the last column.
    Py_ssize_t rows_with_down
    Bounds bounds
    dg_table table
    bint has_wide_table, prefers_right
    dg_doors entrances, exits  # Those not yet passed.
    Py_ssize_t door_row  # The next that has any.
    uint8_t* choices  # of the row in hand
    uint64_t choice_bits, wall_bits, gain_bits  # The last two are checked at the end.


cdef dg_wide ZERO = dg_widen(0)


cdef inline void sweep_rows(
    const Gain[:, :] cells, Need[::1] row, Need* column, Slab* slab, int rules
) noexcept nogil:
    """Turn `row` from the needs below the cells into those of their top row.

    Likewise `column`, unless it is NULL, from the needs right of them into their left one.
    """
    cdef Py_ssize_t i, last = 0 if rules & LINE else cells.shape[1] - 1
    cdef int doorless = rules & ~DOORS
    # The last column's need stays in a register, so a row need not wait for a store.
    cdef Need last_need = row[last]
    for i in range(cells.shape[0] - 1, -1, -1):
        if rules & DOORS and i == slab.door_row:
            last_need = sweep_row(cells, row, last_need, column, slab, i, last, rules)
            find_door_row(slab)
        else:
            last_need = sweep_row(cells, row, last_need, column, slab, i, last, doorless)
    row[last] = last_need


cdef inline Need sweep_row(
    const Gain[:, :] cells, Need[::1] row, Need last_need, Need* column, Slab* slab,
    Py_ssize_t i, Py_ssize_t last, int rules,
) noexcept nogil:
    cdef Py_ssize_t j
    cdef Need need
    if rules & CHOICES:
        place_choices(slab, i)
    if column == NULL:
        need = step(cells[i, last], last_need, last_need, slab, i, last, rules | CLOSED)
    else:
        need = step(cells[i, last], last_need, column[i], slab, i, last, rules | EDGE)
    last_need = need
    for j in range(last - 1, -1, -1):
        row[j] = need = step(cells[i, j], row[j], need, slab, i, j, rules)
    if column != NULL:
        column[i] = need
    return last_need


cdef inline Need step(
    Gain cell, Need below, Need beside, Slab* slab, Py_ssize_t i, Py_ssize_t j, int rules
) noexcept nogil:
    """The need of one cell, from those below and beside it."""
    cdef uint8_t wall = address_in(&slab.planes[DG_WALLS], i, j)[0] if rules & WALLS else 0
    cdef const dg_plane* right = &slab.edge if rules & EDGE else &slab.planes[DG_RIGHT]
    cdef const char* down
    cdef dg_door* door
    cdef bint is_worse
    cdef Need need
    if rules & CLOSED:
        from_wide(no_route(), &beside)
    if rules & MOVES and not wall:
        down = address_in(&slab.planes[DG_DOWN], i, j)
        down = down if i < slab.rows_with_down else <const char*>&ZERO
        below = before_move(below, <const Gain*>down, slab, rules)
        if not rules & CLOSED:
            beside = before_move(beside, <const Gain*>address_in(right, i, j), slab, rules)
    if rules & CHOICES:
        is_worse = is_less(below, beside) if slab.prefers_right else is_less(beside, below)
        # Each bit enters at the bottom, so a byte is right once j is a multiple of 8.
        slab.choices[j >> 3] = slab.choice_bits = 2 * slab.choice_bits + (not is_worse)

    beside = below if rules & CLOSED else lesser(below, beside)
    door = pass_door(&slab.exits, slab, i, j) if rules & DOORS else NULL
    if door != NULL:
        from_wide(dg_widen(0), &need)
        beside = lesser(beside, need)
        door.need = to_wide(beside)
    if wall:
        slab.wall_bits |= wall
        from_wide(no_route(), &need)
    else:
        need = before_gain(beside, cell, slab, rules)

    door = pass_door(&slab.entrances, slab, i, j) if rules & DOORS else NULL
    if door != NULL:
        door.need = to_wide(need)
    if rules & TABLE:
        write_entry(need, slab, i, j)
    return need


cdef inline Need before_gain(Need after, Gain gain, Slab* slab, int rules) noexcept nogil:
    if Need is int64_t and Gain is int64_t:
        # A small gain, plus this, is below twice it. So an OR shows if all were small.
        slab.gain_bits |= <uint64_t>gain + DG_SMALL_GAIN
    return before(after, gain, &slab.bounds, rules & LOW, rules & HIGH)


cdef inline Need before_move(
    Need after, const Gain* gain, Slab* slab, int rules
) noexcept nogil:
    # Among walls, a move to a cell with no route is not read. Only these types can be bad.
    if Gain is int64_t or Gain is dg_wide:
        if rules & WALLS and slab.tile.grid.planes[DG_WALLS].data != NULL:
            if not has_route(to_wide(after)):
                return after
    return before_gain(after, gain[0], slab, rules)


cdef inline dg_door* pass_door(
    dg_doors* doors, const Slab* slab, Py_ssize_t i, Py_ssize_t j
) noexcept nogil:
    """The door at a cell, or NULL. Cells come last first, so it can only be the last."""
    cdef const dg_tile* tile = slab.tile
    if doors.count == 0:
        return NULL
    cdef dg_door* door = doors.at + doors.count - 1
    if (door.row - tile.top - slab.top - i) | (door.column - tile.left - j):
        return NULL
    doors.count -= 1
    dg_skip_doors(doors, tile.left, slab.width)
    return door


cdef inline void find_door_row(Slab* slab) noexcept nogil:
    slab.door_row = -1
    if slab.exits.count:
        slab.door_row = slab.exits.at[slab.exits.count - 1].row
    if slab.entrances.count:
        slab.door_row = max(slab.door_row, slab.entrances.at[slab.entrances.count - 1].row)
    slab.door_row -= slab.tile.top + slab.top


cdef inline void place_choices(Slab* slab, Py_ssize_t i) noexcept nogil:
    cdef Py_ssize_t first = (slab.top + i + DG_TALLEST_STRIP) * slab.tile.choices.pitch
    slab.tile.choices.rows[slab.top + i] = dg_row_bits(8 * first, 1)
    slab.choices = slab.tile.choices.bits + first


cdef inline void write_entry(
    Need need, Slab* slab, Py_ssize_t i, Py_ssize_t j
) noexcept nogil:
    cdef const dg_table* table = &slab.table
    cdef int64_t* row = table.data + (slab.top + i) * table.row_step
    cdef int64_t word
    if Need is int64_t:
        word = need
    elif slab.has_wide_table:
        memcpy(row + j * table.column_step, &need, sizeof(dg_wide))
        return
    else:
        word = dg_narrow(need)
        if has_route(need) and not -DG_LIMIT < word < DG_LIMIT:
            slab.bounds.outcome = TOO_WIDE
    cdef int64_t entry = table.offset + <uint64_t>word * (-1 if table.is_negated else 1)
    row[j * table.column_step] = entry if word < DG_LIMIT else table.no_route


cdef inline void sweep_and_note(
    const Gain[:, :] cells, Need[::1] row, Need* column, Slab* slab, int rules
) noexcept nogil:
    if slab.table.data != NULL:
        sweep_rows(cells, row, column, slab, rules | TABLE)
    elif slab.tile.choices.bits != NULL:
        sweep_rows(cells, row, column, slab, rules | CHOICES)
    else:
        sweep_rows(cells, row, column, slab, rules)


cdef inline Outcome view_and_sweep(
    const Slab* given, const Gain* first, Need* needs, Need* column, int rules,
    const Gain[:, :] cells=None, Need[::1] row=None,
) noexcept nogil:
    cdef Slab slab = given[0]  # A copy can stay in registers.
    # The views are never passed, but filled in by hand: to acquire one takes the GIL.
    cells._data, row._data = <char*>first, <char*>needs
    cells.shape[0], cells.shape[1] = slab.height, slab.width
    cells.strides[0] = slab.planes[DG_CELLS].row_stride
    cells.strides[1] = slab.planes[DG_CELLS].column_stride
    row.shape[0], row.strides[0] = slab.width, sizeof(Need)
    if Need is int64_t and slab.width == 1:
        sweep_and_note(cells, row, column, &slab, rules | LINE)
    else:
        sweep_and_note(cells, row, column, &slab, rules)
    if slab.wall_bits > 1 and slab.planes[DG_WALLS].type != DG_BOOL:
        return BAD_INPUT
    return TOO_WIDE if slab.gain_bits >= 2 * DG_SMALL_GAIN else slab.bounds.outcome


cdef Outcome sweep_under(
    int rules, const Slab* slab, const Gain* first, Need* row, Need* column
) noexcept nogil:
    """Pick the leanest loop that heeds all of the rules."""
    cdef int bounded = LOW | HIGH, walled = bounded | WALLS
    if is_within(rules, LOW):
        return view_and_sweep(slab, first, row, column, LOW)
    if Need is int64_t:
        if rules == HIGH:
            return view_and_sweep(slab, first, row, column, HIGH)
        if is_within(rules, walled):
            return view_and_sweep(slab, first, row, column, walled)
    if Need is int64_t and (Gain is int32_t or Gain is int64_t):
        if rules == LOW | MOVES:
            return view_and_sweep(slab, first, row, column, LOW | MOVES)
        if rules == HIGH | MOVES:
            return view_and_sweep(slab, first, row, column, HIGH | MOVES)
        if is_within(rules, bounded | MOVES):
            return view_and_sweep(slab, first, row, column, bounded | MOVES)
        if is_within(rules, LOW | DOORS):
            return view_and_sweep(slab, first, row, column, LOW | DOORS)
        if is_within(rules, walled | DOORS):
            return view_and_sweep(slab, first, row, column, walled | DOORS)
    if Gain is int8_t or Gain is int16_t:
        return TOO_WIDE  # Never reached: `gain_type` widens these for the other rules.
    else:
        return view_and_sweep(slab, first, row, column, walled | MOVES | DOORS)


cdef inline bint is_within(int rules, int heeded) noexcept nogil:
    return not rules & ~heeded


cdef inline Outcome sweep_typed(
    int rules, dg_type kind, const Slab* slab, Need* row, Need* column
) noexcept nogil:
    cdef const char* first = slab.planes[DG_CELLS].data
    if kind == DG_INT64:
        return sweep_under(rules, slab, <const int64_t*>first, row, column)
    if Need is dg_wide:
        return sweep_under(rules, slab, <const dg_wide*>first, row, column)
    else:
        if kind == DG_INT32:
            return sweep_under(rules, slab, <const int32_t*>first, row, column)
        if kind == DG_INT16:
            return sweep_under(rules, slab, <const int16_t*>first, row, column)
        return sweep_under(rules, slab, <const int8_t*>first, row, column)


cdef inline int rules_of(const dg_tile* tile, const Bounds* bounds) noexcept nogil:
    cdef const dg_plane* planes = &tile.grid.planes[0]
    return (
        LOW * (bounds.low > -DG_LIMIT)
        | HIGH * (bounds.high < DG_LIMIT)
        | WALLS * (planes[DG_WALLS].data != NULL)
        | MOVES * (planes[DG_RIGHT].data != NULL or planes[DG_DOWN].data != NULL)
        | DOORS * (tile.entrances.count + tile.exits.count > 0)
    )


cdef inline dg_type gain_type(
    const dg_plane* planes, int rules, bint is_wide
) noexcept nogil:
    """One signed type that holds the cells and the moves."""
    cdef dg_type widest = planes[DG_CELLS].type
    cdef int p
    if widest in (DG_INT8, DG_INT16) and not (is_wide or rules & (MOVES | DOORS)):
        return widest if is_native(&planes[DG_CELLS], widest) else DG_INT32
    for p in range(DG_RIGHT, DG_PLANES):
        widest = max(widest, planes[p].type) if planes[p].data != NULL else widest
    if not is_wide:
        return DG_INT32 if widest <= DG_INT32 else DG_INT64
    if widest < DG_INT64 or is_native(&planes[DG_CELLS], DG_INT64) and not rules & MOVES:
        return DG_INT64
    return DG_WIDE


cdef inline bint view_plane(Job* job, Slab* slab, int p, dg_type kind) noexcept nogil:
    """The slab's rows of a plane, in place if they have that type, and else in a copy."""
    cdef const dg_plane* plane = &slab.tile.grid.planes[p]
    cdef Area extent = extent_of(&slab.tile.grid, p)
    cdef Py_ssize_t height = min(slab.height, extent.height - slab.top)
    if plane.data == NULL or height == 0 or extent.width == 0:
        slab.planes[p] = plane_at(&ZERO, DG_BOOL, 0, 0)
        return True
    slab.planes[p] = plane[0]
    slab.planes[p].data = address_in(plane, slab.top, 0)
    if plane.type == DG_BOOL or is_native(plane, kind):
        return True
    return copy_as(job, &slab.planes[p], height, extent.width, kind)


cdef inline Outcome sweep_in(
    Job* job, Slab* slab, Py_ssize_t top, Py_ssize_t bottom, Need* row, Need* column
) noexcept nogil:
    """Sweep with needs of one width, in slabs that are small enough to copy."""
    cdef const dg_tile* tile = slab.tile
    cdef const dg_plane* planes = &tile.grid.planes[0]
    cdef int p, rules = rules_of(tile, &slab.bounds)
    cdef dg_type kind = gain_type(planes, rules, Need is dg_wide)
    # The loop that is picked may heed more rules than there are.
    cdef bint may_read_moves = rules & (MOVES | DOORS) or Need is dg_wide
    cdef Outcome outcome = DONE
    cdef Mark mark = job.mark
    cdef Area area
    while bottom > top and outcome == DONE:
        slab.height = bottom - top
        if slab.height * slab.width > CELLS_PER_COPY:
            slab.height = min(slab.height, max(CELLS_PER_COPY // slab.width, 1))
        slab.top = bottom = bottom - slab.height
        for p in range(DG_PLANES if may_read_moves else DG_RIGHT):
            if not view_plane(job, slab, p, DG_UINT8 if p == DG_WALLS else kind):
                return OUT_OF_MEMORY
        slab.rows_with_down = extent_of(&tile.grid, DG_DOWN).height - slab.top
        slab.edge = plane_at(&ZERO, DG_BOOL, 0, 0)
        if tile.grid.goes_on_right and rules & MOVES:
            slab.edge = slab.planes[DG_RIGHT]
        if rules & DOORS:
            area = Area(tile.top + slab.top, tile.left, slab.height, slab.width)
            slab.entrances = doors_in(tile.entrances, area)
            slab.exits = doors_in(tile.exits, area)
        find_door_row(slab)
        outcome = sweep_typed(
            rules, kind, slab, row, column + slab.top - top if column else NULL
        )
        job.mark = mark
        if outcome == DONE:  # This can be far slower than the vectors.
            outcome = count_work(job, 4 * slab.height * slab.width)
    return outcome


cdef inline Outcome sweep_copy(
    Job* job, Slab* slab, Py_ssize_t top, Py_ssize_t bottom, Need* row
) noexcept nogil:
    """Sweep on a copy of the borders, so that they are unchanged if that fails."""
    cdef const dg_tile* tile = slab.tile
    cdef Py_ssize_t k, width = slab.width, height = bottom - top if tile.column else 0
    cdef bint fits = True
    row = <Need*>take(job, width + height, sizeof(Need))
    if row == NULL:
        return OUT_OF_MEMORY
    cdef Need* column = row + width if height else NULL
    for k in range(width):
        fits &= from_wide(tile.row[k] if tile.row else no_route(), row + k)
    if tile.row == NULL:
        from_wide(ZERO, row + width - 1)
    for k in range(height):
        fits &= from_wide(tile.column[top + k], column + k)
    if not fits:
        return TOO_WIDE
    cdef Outcome outcome = sweep_in(job, slab, top, bottom, row, column)
    if outcome == DONE and tile.row == NULL:
        tile.first[0] = to_wide(row[0])
    elif outcome == DONE:
        for k in range(width):
            tile.row[k] = to_wide(row[k])
        for k in range(height):
            tile.column[top + k] = to_wide(column[k])
    return outcome


cdef Outcome sweep_single_row(
    Job* job, const dg_tile* tile, Py_ssize_t top, Py_ssize_t bottom, bint has_wide_table
) noexcept nogil:
    cdef Slab slab
    cdef Mark mark = job.mark
    cdef Outcome outcome = TOO_WIDE
    cdef dg_wide low = tile.grid.low, high = tile.grid.high
    slab.bounds = Bounds(low, high, dg_narrow(low), dg_narrow(high), DONE)
    slab.tile, slab.width, slab.table = tile, tile.grid.width, tile.table
    slab.has_wide_table, slab.prefers_right = has_wide_table, tile.choices.prefers_right
    slab.entrances.count = slab.exits.count = 0
    slab.choice_bits = slab.wall_bits = slab.gain_bits = 0
    dg_count(tile.tally, DG_SINGLE_ROW, (bottom - top) * slab.width)
    if not has_wide_table:
        outcome = sweep_copy(job, &slab, top, bottom, <int64_t*>NULL)
        job.mark = mark
    if outcome == TOO_WIDE:
        outcome = sweep_copy(job, &slab, top, bottom, <dg_wide*>NULL)
        job.mark = mark
    return outcome
