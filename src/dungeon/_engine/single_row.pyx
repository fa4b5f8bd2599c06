"""The single-row DP: the `scalar` backend, and what the vector kernel leaves to it.

That is tiny and thin grids, and rows whose needs pass 64 bits. The DP is `sweep_rows` and
`step`, over `before` in needs.pxd. The rest, read from the end up, only picks a loop: the
size of the needs, then the type of the gains, then the rules.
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
    Bounds,
    Gain,
    Need,
    before,
    bounded,
    from_wide,
    is_less,
    lesser,
    likely,
    to_wide,
    unlikely,
    were_small,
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
    EDGE = 128  # The cell has a border to its right.
    CLOSED = 256  # The cell has nothing to its right.

    CELLS_PER_COPY = 1024


cdef struct Cursor:  # Walks a plane backwards, in bytes.
    char* at
    Py_ssize_t back, up  # to the value before; and from there, to the end of the row above


cdef struct Doorway:  # The doors of a slab that are not yet passed.
    dg_doors entrances, exits
    Area area  # in the coordinates of the doors
    Py_ssize_t next_cell  # The row-major index of the last of them, or -1.
    Bounds bounds


cdef struct Slab:
    # Some rows of a tile, from `top` on. The gains are of one type, and the walls are
    # bytes. A plane that is absent reads as 0.
    const dg_tile* tile
    Py_ssize_t top, height, width
    dg_plane cells
    Cursor walls, right, down, entries
    Bounds bounds
    dg_table table
    int64_t sign  # of a need in the table
    bint has_wide_table, prefers_right, goes_on_right
    Doorway* doors
    Py_ssize_t cells_to_door
    uint8_t* choices  # of the row in hand
    Py_ssize_t pitch
    uint64_t choice_bits, wall_bits


cdef dg_wide ZERO = dg_widen(0)


cdef inline void sweep_rows(
    const Gain[:, :] cells, Need[::1] row, Need* column, Slab* slab, int rules
) noexcept nogil:
    """Turn `row` from the needs below the cells into those of their top row.

    Likewise `column`, unless it is NULL, from the needs right of them into their left one.
    """
    cdef Py_ssize_t i, j, last = cells.shape[1] - 1
    # The last column's need stays in a register, so a row need not wait for a store.
    cdef Need need, end = row[last]
    for i in range(cells.shape[0] - 1, -1, -1):
        if column == NULL:
            need = end = step(cells[i, last], end, end, slab, last, rules | CLOSED)
        else:
            need = end = step(cells[i, last], end, column[i], slab, last, rules | EDGE)
        for j in range(last - 1, -1, -1):
            row[j] = need = step(cells[i, j], row[j], need, slab, j, rules)
        if column != NULL:
            column[i] = need
        end_row(slab, rules)
    row[last] = end


cdef inline Need step(
    Gain cell, Need below, Need beside, Slab* slab, Py_ssize_t j, int rules
) noexcept nogil:
    """The need of one cell, from those below and beside it."""
    cdef uint8_t wall = next_of(&slab.walls, True)[0] if rules & WALLS else 0
    cdef const Gain* right = <Gain*>next_of(&slab.right, rules & MOVES)
    cdef const Gain* down = <Gain*>next_of(&slab.down, rules & MOVES)
    cdef bint is_worse
    cdef Need need
    if rules & CLOSED:
        from_wide(no_route(), &beside)
    if rules & MOVES and likely(not wall):
        below = before_move(below, down[0], slab, rules)
        if not rules & CLOSED and (not rules & EDGE or slab.goes_on_right):
            beside = before_move(beside, right[0], slab, rules)
    if rules & CHOICES:
        is_worse = is_less(below, beside) if slab.prefers_right else is_less(beside, below)
        # Each bit enters at the bottom, so a byte is right once j is a multiple of 8.
        slab.choices[j >> 3] = slab.choice_bits = 2 * slab.choice_bits + (not is_worse)

    need = below if rules & CLOSED else lesser(below, beside)
    if Need is int64_t:
        if rules & MOVES:
            need = bounded(need, &slab.bounds, rules & LOW, rules & HIGH)
    if rules & DOORS:
        slab.cells_to_door -= 1
        if unlikely(slab.cells_to_door == 0):
            slab.cells_to_door = slab.doors.next_cell
            need = pass_doors(slab.doors, need, cell, wall)
            slab.cells_to_door -= slab.doors.next_cell
    if unlikely(wall):
        slab.wall_bits |= wall
        from_wide(no_route(), &need)
    else:
        need = before(need, cell, &slab.bounds, rules & LOW, rules & HIGH)
    if rules & TABLE:
        write_entry(need, <int64_t*>next_of(&slab.entries, True), slab)
    return need


cdef inline Need before_move(Need after, Gain gain, Slab* slab, int rules) noexcept nogil:
    """In one word, only the better move is bounded, unless a tie at the floor matters."""
    if Need is dg_wide:
        # A move into a wall may hold anything, so one to a cell with no route is not read.
        if slab.tile.grid.planes[DG_WALLS].data != NULL and not has_route(after):
            return after
    return before(after, gain, &slab.bounds, rules & LOW and rules & CHOICES, False)


cdef inline char* next_of(Cursor* cursor, bint is_used) noexcept nogil:
    if is_used:
        cursor.at -= cursor.back
    return cursor.at


cdef inline void end_row(Slab* slab, int rules) noexcept nogil:
    if rules & WALLS:
        slab.walls.at -= slab.walls.up
    if rules & MOVES:
        slab.right.at -= slab.right.up
        slab.down.at -= slab.down.up
    if rules & TABLE:
        slab.entries.at -= slab.entries.up
    if rules & CHOICES:
        slab.choices -= slab.pitch


cdef Need pass_doors(Doorway* doors, Need after, Gain cell, bint is_wall) noexcept nogil:
    """Note the needs at a cell that has a door. Returns what is needed after the cell."""
    cdef Need need
    if last_cell(&doors.exits, doors.area) == doors.next_cell:
        from_wide(ZERO, &need)
        after = lesser(after, need)
        take_last(&doors.exits, doors.area).need = to_wide(after)
    if last_cell(&doors.entrances, doors.area) == doors.next_cell:
        need = before(after, cell, &doors.bounds, True, True)
        take_last(&doors.entrances, doors.area).need = (
            no_route() if is_wall else to_wide(need)
        )
    find_next_door(doors)
    return after


cdef inline Py_ssize_t last_cell(const dg_doors* doors, Area area) noexcept nogil:
    if doors.count == 0:
        return -1
    cdef const dg_door* door = doors.at + doors.count - 1
    return (door.row - area.top) * area.width + door.column - area.left


cdef inline dg_door* take_last(dg_doors* doors, Area area) noexcept nogil:
    doors.count -= 1
    cdef dg_door* door = doors.at + doors.count
    dg_skip_doors(doors, area.left, area.width)
    return door


cdef inline void find_next_door(Doorway* doors) noexcept nogil:
    cdef Area area = doors.area
    doors.next_cell = max(last_cell(&doors.exits, area), last_cell(&doors.entrances, area))


cdef inline void write_entry(Need need, int64_t* out, Slab* slab) noexcept nogil:
    cdef int64_t word
    if Need is int64_t:
        word = need
    elif slab.has_wide_table:
        memcpy(out, &need, sizeof(dg_wide))
        return
    else:
        word = dg_narrow(need)
        if has_route(need) and not -DG_LIMIT < word < DG_LIMIT:
            slab.bounds.outcome = TOO_WIDE
    cdef int64_t entry = slab.table.offset + <uint64_t>word * slab.sign
    out[0] = entry if word < DG_LIMIT else slab.table.no_route


cdef inline void sweep_for_findings(
    const Gain[:, :] cells, Need[::1] row, Need* column, Slab* slab, int rules
) noexcept nogil:
    if slab.table.data != NULL:
        sweep_rows(cells, row, column, slab, rules | TABLE)
    elif slab.choices != NULL:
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
    cells.strides[0], cells.strides[1] = slab.cells.row_stride, slab.cells.column_stride
    row.shape[0], row.strides[0] = slab.width, sizeof(Need)
    # With a constant width there is no inner loop, to enter which takes as long as a cell.
    if Need is int64_t and slab.width == 1 and column == NULL:
        cells.shape[1] = 1
        sweep_for_findings(cells, row, <Need*>NULL, &slab, rules)
    elif Need is int64_t and slab.width == 2 and column == NULL:
        cells.shape[1] = 2
        sweep_for_findings(cells, row, <Need*>NULL, &slab, rules)
    else:
        sweep_for_findings(cells, row, column, &slab, rules)
    if slab.wall_bits > 1 and slab.tile.grid.planes[DG_WALLS].type != DG_BOOL:
        return BAD_INPUT
    return slab.bounds.outcome if were_small(&slab.bounds) else TOO_WIDE


cdef inline Outcome sweep_between(
    const Slab* slab, const Gain* first, Need* row, Need* column, int rules
) noexcept nogil:
    if Need is int64_t and slab.bounds.high >= DG_LIMIT:
        return view_and_sweep(slab, first, row, column, rules | LOW)
    if Need is int64_t and slab.bounds.low <= -DG_LIMIT:
        return view_and_sweep(slab, first, row, column, rules | HIGH)
    return view_and_sweep(slab, first, row, column, rules | LOW | HIGH)


cdef Outcome sweep_under(
    int rules, const Slab* slab, const Gain* first, Need* row, Need* column
) noexcept nogil:
    """Pick the leanest loop that heeds all of the rules."""
    if rules == 0 or Gain is int8_t or Gain is int16_t:
        return sweep_between(slab, first, row, column, 0)
    elif Need is int64_t and rules == WALLS:
        return sweep_between(slab, first, row, column, WALLS)
    elif Need is int64_t and rules == MOVES:
        return sweep_between(slab, first, row, column, MOVES)
    elif Need is int64_t and rules == DOORS:
        return sweep_between(slab, first, row, column, DOORS)
    elif Need is int64_t and rules == WALLS | MOVES:
        return sweep_between(slab, first, row, column, WALLS | MOVES)
    else:
        return sweep_between(slab, first, row, column, WALLS | MOVES | DOORS)


cdef inline Outcome sweep_typed(
    int rules, dg_type kind, const Slab* slab, Need* row, Need* column
) noexcept nogil:
    cdef const char* first = slab.cells.data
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


cdef inline int rules_of(const dg_tile* tile) noexcept nogil:
    return (
        WALLS * (tile.grid.planes[DG_WALLS].data != NULL)
        | MOVES * dg_has_moves(&tile.grid)
        | DOORS * (tile.entrances.count + tile.exits.count > 0)
    )


cdef inline dg_type gain_type(
    const dg_plane* planes, int rules, bint is_wide
) noexcept nogil:
    """One signed type that holds the cells and the moves."""
    cdef dg_type widest = planes[DG_CELLS].type
    cdef int p
    if widest in (DG_INT8, DG_INT16) and not (is_wide or rules):
        return widest if is_native(&planes[DG_CELLS], widest) else DG_INT32
    for p in range(DG_RIGHT, DG_PLANES):
        widest = max(widest, planes[p].type) if planes[p].data != NULL else widest
    if not is_wide:
        return DG_INT32 if widest <= DG_INT32 else DG_INT64
    if widest < DG_INT64 or is_native(&planes[DG_CELLS], DG_INT64) and not rules & MOVES:
        return DG_INT64
    return DG_WIDE


cdef inline bint view_plane(
    Job* job, const Slab* slab, int p, dg_type kind, dg_plane* out
) noexcept nogil:
    """The slab's rows of a plane, in place if they have that type, and else in a copy."""
    cdef const dg_plane* plane = &slab.tile.grid.planes[p]
    cdef Area extent = extent_of(&slab.tile.grid, p)
    if plane.data == NULL or slab.top == extent.height or extent.width == 0:
        out[0] = plane_at(&ZERO, DG_BOOL, 0, 0)
        return True
    out[0] = plane_at(
        address_in(plane, slab.top, 0), plane.type, plane.row_stride, plane.column_stride
    )
    out.swapped = plane.swapped
    if plane.type == DG_BOOL or is_native(plane, kind):
        return True
    return copy_as(job, out, slab.height, extent.width, kind)


cdef inline Cursor cursor_over(const dg_plane* plane, const Slab* slab) noexcept nogil:
    cdef char* end = <char*>address_in(plane, slab.height - 1, slab.width)
    cdef Py_ssize_t back = plane.column_stride
    return Cursor(end, back, plane.row_stride - slab.width * back)


cdef inline bint open_rules(Job* job, Slab* slab, dg_type kind) noexcept nogil:
    """Find the slab's walls, moves and doors. Returns False if there is no memory."""
    cdef const dg_tile* tile = slab.tile
    cdef Area area = Area(tile.top + slab.top, tile.left, slab.height, slab.width)
    cdef Doorway* doors = slab.doors
    cdef dg_plane walls, right, down
    if not (
        view_plane(job, slab, DG_WALLS, DG_UINT8, &walls)
        and view_plane(job, slab, DG_RIGHT, kind, &right)
        and view_plane(job, slab, DG_DOWN, kind, &down)
    ):
        return False
    slab.walls = cursor_over(&walls, slab)
    slab.right, slab.down = cursor_over(&right, slab), cursor_over(&down, slab)
    slab.goes_on_right = tile.grid.goes_on_right
    doors.entrances = doors_in(tile.entrances, area)
    doors.exits, doors.area, doors.bounds = doors_in(tile.exits, area), area, slab.bounds
    find_next_door(doors)
    slab.cells_to_door = area.height * area.width - doors.next_cell
    return True


cdef inline void open_findings(Slab* slab) noexcept nogil:
    """Find where the slab's table or its choices go."""
    cdef const dg_table* table = &slab.tile.table
    cdef const dg_choices* choices = &slab.tile.choices
    cdef Py_ssize_t i, first = 0
    cdef dg_plane entries
    if table.data != NULL:
        entries = plane_at(
            table.data + slab.top * table.row_step,
            DG_INT64,
            table.row_step * sizeof(int64_t),
            table.column_step * sizeof(int64_t),
        )
        slab.table, slab.entries = table[0], cursor_over(&entries, slab)
        slab.sign = -1 if table.is_negated else 1
    elif choices.bits != NULL:
        slab.pitch, slab.prefers_right = choices.pitch, choices.prefers_right
        for i in range(slab.top, slab.top + slab.height):
            first = (i + DG_TALLEST_STRIP) * slab.pitch
            choices.rows[i] = dg_row_bits(8 * first, 1)
        slab.choices = choices.bits + first


cdef inline Outcome sweep_in(
    Job* job, Slab* slab, Py_ssize_t top, Py_ssize_t bottom, Need* row, Need* column
) noexcept nogil:
    """Sweep with needs of one width, in slabs that are small enough to copy."""
    cdef int rules = rules_of(slab.tile)
    cdef dg_type kind = gain_type(slab.tile.grid.planes, rules, Need is dg_wide)
    cdef Outcome outcome = DONE
    cdef Mark mark = job.mark
    while bottom > top and outcome == DONE:
        slab.height = bottom - top
        if slab.height * slab.width > CELLS_PER_COPY:
            slab.height = min(slab.height, max(CELLS_PER_COPY // slab.width, 1))
        if rules & MOVES and bottom > extent_of(&slab.tile.grid, DG_DOWN).height:
            slab.height = 1  # No move leads down from this row.
        slab.top = bottom = bottom - slab.height
        if not view_plane(job, slab, DG_CELLS, kind, &slab.cells):
            return OUT_OF_MEMORY
        if rules and not open_rules(job, slab, kind):
            return OUT_OF_MEMORY
        open_findings(slab)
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
    cdef Doorway doors
    cdef Mark mark = job.mark
    cdef Outcome outcome = TOO_WIDE
    cdef dg_wide low = tile.grid.low, high = tile.grid.high
    slab.bounds = Bounds(low, high, dg_narrow(low), dg_narrow(high), 0, DONE)
    slab.doors = &doors
    slab.tile, slab.width, slab.has_wide_table = tile, tile.grid.width, has_wide_table
    slab.table.data, slab.choices, slab.choice_bits, slab.wall_bits = NULL, NULL, 0, 0
    dg_count(tile.tally, DG_SINGLE_ROW, (bottom - top) * slab.width)
    if not has_wide_table:
        outcome = sweep_copy(job, &slab, top, bottom, <int64_t*>NULL)
        job.mark = mark
    if outcome == TOO_WIDE:
        outcome = sweep_copy(job, &slab, top, bottom, <dg_wide*>NULL)
        job.mark = mark
    return outcome
