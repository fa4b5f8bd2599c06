"""The single-row DP: the `scalar` backend, and what the vector kernel leaves to it.

That is tiny and thin grids, and rows whose needs pass 64 bits. Start at `sweep_rows`.
"""

from libc.stdint cimport int8_t, int16_t, int32_t, int64_t, uint8_t, uintptr_t
from libc.string cimport memcpy

from dungeon._engine.grid cimport (
    Area,
    address_in,
    doors_in,
    extent_of,
    has_route,
    no_route,
    plane_at,
    transpose_plane,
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
from dungeon._engine.kernel cimport (
    DG_BOOL,
    DG_CELLS,
    DG_DOWN,
    DG_INT8,
    DG_INT16,
    DG_INT32,
    DG_INT64,
    DG_PLANES,
    DG_RIGHT,
    DG_SINGLE_ROW,
    DG_TALLEST_STRIP,
    DG_UINT8,
    DG_WALLS,
    DG_WIDE,
    dg_count,
    dg_doors,
    dg_plane,
    dg_row_bits,
    dg_type,
    dg_wide,
    dg_widen,
    read_wides,
    read_words,
)
from dungeon._engine.needs cimport (
    Bounds,
    Gain,
    Need,
    before,
    bounds_of,
    from_wide,
    is_less,
    lesser,
    to_wide,
)


cdef enum:
    CELLS_PER_COPY = 256


cdef struct Slab:
    # Some rows of a tile, from `top` on. The planes begin there; the gains are of one
    # type, and the walls are bytes.
    const dg_tile* tile
    Py_ssize_t top, height
    dg_plane[4] planes
    bint has_wide_table


cdef inline Outcome sweep_rows(
    const Gain[:, :] cells, Need[::1] row, Bounds bounds
) noexcept nogil:
    """Turn `row` from the needs below the cells into those of their top row."""
    cdef Py_ssize_t i, j, last = cells.shape[1] - 1
    # The last column's need stays in a register, so a row need not wait for a store.
    cdef Need need, last_need = row[last]
    for i in range(cells.shape[0] - 1, -1, -1):
        need = last_need = before(last_need, cells[i, last], &bounds)
        for j in range(last - 1, -1, -1):
            row[j] = need = before(lesser(row[j], need), cells[i, j], &bounds)
    row[last] = last_need
    return bounds.outcome


cdef inline Outcome sweep_ruled_rows(
    const Gain[:, :] cells, Need[::1] row, Need* column, const Slab* slab
) noexcept nogil:
    """The same with walls, gains on moves, listed doors, a table, or choices to note.

    `column`, unless NULL, turns from the needs right of the cells into their left column's.
    """
    cdef const dg_tile* tile = slab.tile
    cdef Bounds bounds = bounds_of(&tile.grid)
    cdef bint is_usual = not (
        adds_moves(&slab.planes[0]) or tile.exits.count or tile.choices.bits
    )
    cdef Py_ssize_t i, j
    cdef dg_doors entrances
    cdef Need need, closed
    from_wide(no_route(), &closed)

    for i in range(cells.shape[0] - 1, -1, -1):
        need = closed if column == NULL else column[i]
        if not is_usual:
            need = sweep_unusual_row(&cells[i, 0], &row[0], need, slab, i, &bounds)
        elif slab.planes[DG_WALLS].data == NULL:
            for j in range(cells.shape[1] - 1, -1, -1):
                row[j] = need = before(lesser(row[j], need), cells[i, j], &bounds)
        else:
            for j in range(cells.shape[1] - 1, -1, -1):
                if meets_wall(&slab.planes[DG_WALLS], i, j, &bounds):
                    row[j] = need = closed
                else:
                    row[j] = need = before(lesser(row[j], need), cells[i, j], &bounds)

        if column != NULL:
            column[i] = need
        entrances = doors_in_row(tile.entrances, slab, i)
        for j in range(entrances.count):
            entrances.at[j].need = to_wide(row[entrances.at[j].column - tile.left])
        if tile.table.data != NULL and not write_table_row(&row[0], slab, i):
            return TOO_WIDE
    return bounds.outcome


cdef inline bint adds_moves(const dg_plane* planes) noexcept nogil:
    return planes[DG_RIGHT].data != NULL or planes[DG_DOWN].data != NULL


cdef inline bint meets_wall(
    const dg_plane* walls, Py_ssize_t i, Py_ssize_t j, Bounds* bounds
) noexcept nogil:
    cdef uint8_t wall = address_in(walls, i, j)[0]
    if wall > 1 and walls.type != DG_BOOL:
        bounds.outcome = BAD_INPUT
    return wall != 0


cdef inline Need sweep_unusual_row(
    const Gain* cells, Need* row, Need need, const Slab* slab, Py_ssize_t i, Bounds* bounds
) noexcept nogil:
    """One row with gains on moves, listed exits or choices. `need` lies to its right."""
    cdef const dg_tile* tile = slab.tile
    cdef const dg_plane* walls = &slab.planes[DG_WALLS]
    cdef Py_ssize_t j, step = slab.planes[DG_CELLS].column_stride
    cdef bint moves_add = adds_moves(&slab.planes[0])
    cdef bint has_walls = walls.data != NULL, prefers_right = tile.choices.prefers_right
    cdef dg_doors exits = doors_in_row(tile.exits, slab, i)
    cdef uint8_t* choices = place_choices(slab, i)
    cdef unsigned int bits = 0
    cdef Need down, closed, goal
    cdef bint is_open, is_worse
    cdef const Gain* cell
    from_wide(no_route(), &closed)
    from_wide(dg_widen(0), &goal)

    for j in range(tile.grid.width - 1, -1, -1):
        down, is_open = row[j], not (has_walls and meets_wall(walls, i, j, bounds))
        if moves_add and is_open:
            down = before_move(down, cells, slab, DG_DOWN, i, j, bounds)
            need = before_move(need, cells, slab, DG_RIGHT, i, j, bounds)
        if choices != NULL:
            is_worse = is_less(down, need) if prefers_right else is_less(need, down)
            choices[j >> 3] = bits = 2 * bits + (not is_worse)
        need = lesser(down, need)
        if exits.count and exits.at[exits.count - 1].column == tile.left + j:
            exits.count, need = exits.count - 1, lesser(need, goal)
            exits.at[exits.count].need = to_wide(need)
        if is_open:
            cell = <const Gain*>(<const char*>cells + j * step)
            row[j] = need = before(need, cell[0], bounds)
        else:
            row[j] = need = closed
    return need


cdef inline Need before_move(
    Need after, const Gain* like, const Slab* slab, int p, Py_ssize_t i, Py_ssize_t j,
    Bounds* bounds,
) noexcept nogil:
    extent = extent_of(&slab.tile.grid, p)
    if slab.planes[p].data == NULL or slab.top + i >= extent.height or j >= extent.width:
        return after
    if slab.planes[DG_WALLS].data != NULL and not has_route(to_wide(after)):
        return after
    return before(after, (<const Gain*>address_in(&slab.planes[p], i, j))[0], bounds)


cdef inline dg_doors doors_in_row(
    dg_doors doors, const Slab* slab, Py_ssize_t i
) noexcept nogil:
    cdef const dg_tile* tile = slab.tile
    return doors_in(doors, Area(tile.top + slab.top + i, tile.left, 1, tile.grid.width))


cdef inline uint8_t* place_choices(const Slab* slab, Py_ssize_t i) noexcept nogil:
    if slab.tile.choices.bits == NULL:
        return NULL
    cdef Py_ssize_t first = (slab.top + i + DG_TALLEST_STRIP) * slab.tile.choices.pitch
    slab.tile.choices.rows[slab.top + i] = dg_row_bits(8 * first, 1)
    return slab.tile.choices.bits + first


cdef bint write_table_row(const Need* row, const Slab* slab, Py_ssize_t i) noexcept nogil:
    """Returns whether the needs fit."""
    table = slab.tile.table
    cdef int64_t* out = table.data + (slab.top + i) * table.row_step
    cdef int64_t need, sign = -1 if table.is_negated else 1
    cdef Py_ssize_t j
    for j in range(slab.tile.grid.width):
        if Need is int64_t:
            need = row[j]
        elif slab.has_wide_table:
            memcpy(out + j * table.column_step, row + j, sizeof(dg_wide))
            continue
        elif not from_wide(row[j], &need):
            return False
        out[j * table.column_step] = (
            table.offset + sign * need if has_route(to_wide(need)) else table.no_route
        )
    return True


cdef inline Outcome view_and_sweep(
    const Slab* slab, const Gain* first, Need* needs, Need* column,
    const Gain[:, :] cells=None, Need[::1] row=None,
) noexcept nogil:
    # The views are filled in by hand, since acquiring one takes the GIL and 300 ns.
    cdef const dg_tile* tile = slab.tile
    cells._data, row._data = <char*>first, <char*>needs
    cells.shape[0], cells.shape[1] = slab.height, tile.grid.width
    cells.strides[0] = slab.planes[DG_CELLS].row_stride
    cells.strides[1] = slab.planes[DG_CELLS].column_stride
    row.shape[0], row.strides[0] = tile.grid.width, sizeof(Need)
    if (
        column or slab.planes[DG_WALLS].data or adds_moves(&slab.planes[0])
        or tile.table.data or tile.choices.bits or tile.entrances.count or tile.exits.count
    ):
        return sweep_ruled_rows(cells, row, column, slab)
    return sweep_rows(cells, row, bounds_of(&tile.grid))


cdef inline Outcome sweep_typed(const Slab* slab, Need* row, Need* column) noexcept nogil:
    cdef const char* first = slab.planes[DG_CELLS].data
    cdef dg_type kind = slab.planes[DG_CELLS].type
    if kind == DG_INT64:
        return view_and_sweep(slab, <const int64_t*>first, row, column)
    if Need is dg_wide:
        return view_and_sweep(slab, <const dg_wide*>first, row, column)
    else:
        if kind == DG_INT32:
            return view_and_sweep(slab, <const int32_t*>first, row, column)
        if kind == DG_INT16:
            return view_and_sweep(slab, <const int16_t*>first, row, column)
        return view_and_sweep(slab, <const int8_t*>first, row, column)


cdef inline bint can_view(const dg_plane* cells, bint is_wide) noexcept nogil:
    cdef bint is_small = cells.type in (DG_INT8, DG_INT16, DG_INT32)
    if cells.type != DG_INT64 and (is_wide or not is_small):
        return False
    cdef uintptr_t bits = <uintptr_t>cells.data | cells.row_stride | cells.column_stride
    return not cells.swapped and bits & ((1 << (cells.type - DG_INT8) // 2) - 1) == 0


cdef bint copy_plane(Job* job, Slab* slab, int p, dg_type kind) noexcept nogil:
    """Replace a plane by a copy as int64, as wide values or, for walls, as bytes."""
    cdef dg_plane plane = slab.planes[p]
    extent = extent_of(&slab.tile.grid, p)
    cdef Py_ssize_t runs = min(slab.height, extent.height - slab.top), length = extent.width
    cdef Py_ssize_t k, size = sizeof(dg_wide) if kind == DG_WIDE else sizeof(int64_t)
    cdef char* out = <char*>take(job, runs * length, size)
    if out == NULL:
        return False
    cdef int64_t* words = <int64_t*>out
    cdef Py_ssize_t step = 1 if kind == DG_UINT8 else size
    slab.planes[p] = plane_at(out, kind, length * step, step)
    if plane.row_stride == length * plane.column_stride:
        runs, length = 1, runs * length
    elif runs > length:  # Copy by columns, since fewer and longer runs are faster.
        slab.planes[p] = plane_at(out, kind, step, runs * step)
        transpose_plane(&plane)
        runs, length = length, runs
    for k in range(runs):
        if kind == DG_WIDE:
            read_wides(&plane, k, 0, length, <dg_wide*>out + k * length)
        else:
            read_words(&plane, k, 0, length, words + k * length)
    if kind == DG_UINT8:
        for k in range(runs * length):
            out[k] = words[k] if 0 <= words[k] <= 1 else 2
    return True


cdef inline Outcome sweep_in(
    Job* job, Slab* slab, Py_ssize_t top, Py_ssize_t bottom, Need* row, Need* column
) noexcept nogil:
    """Sweep with needs of one width. Planes that cannot be viewed are copied in parts."""
    cdef const dg_plane* planes = &slab.tile.grid.planes[0]
    cdef bint is_wide = Need is dg_wide
    cdef bint copies_gains = adds_moves(planes) or not can_view(&planes[DG_CELLS], is_wide)
    cdef bint copies_walls = planes[DG_WALLS].data and planes[DG_WALLS].type > DG_UINT8
    cdef Py_ssize_t most_rows = bottom - top
    cdef Outcome outcome = DONE
    cdef Mark mark = job.mark
    cdef dg_type kind
    cdef int p
    if (copies_gains or copies_walls) and most_rows * slab.tile.grid.width > CELLS_PER_COPY:
        most_rows = max(CELLS_PER_COPY // slab.tile.grid.width, 1)
    while bottom > top and outcome == DONE:
        slab.top = max(top, bottom - most_rows)
        slab.height, bottom = bottom - slab.top, slab.top
        for p in range(DG_PLANES):
            slab.planes[p].data = NULL
            if planes[p].data == NULL or slab.top >= extent_of(&slab.tile.grid, p).height:
                continue
            slab.planes[p] = planes[p]
            slab.planes[p].data = address_in(&planes[p], slab.top, 0)
            kind = DG_UINT8 if p == DG_WALLS else DG_WIDE if is_wide else DG_INT64
            if copies_walls if p == DG_WALLS else copies_gains:
                if not copy_plane(job, slab, p, kind):
                    return OUT_OF_MEMORY
        outcome = sweep_typed(slab, row, column + slab.top - top if column else NULL)
        job.mark = mark
        if outcome == DONE and (copies_gains or is_wide):  # These can be far slower.
            outcome = count_work(job, 8 * slab.height * slab.tile.grid.width)
    return outcome


cdef inline void close_but_last(Need* row, Py_ssize_t width) noexcept nogil:
    cdef Py_ssize_t k
    for k in range(width):
        from_wide(no_route(), row + k)
    from_wide(dg_widen(0), row + width - 1)


cdef inline Outcome sweep_in_words(
    Job* job, Slab* slab, Py_ssize_t top, Py_ssize_t bottom
) noexcept nogil:
    """It works on a copy of the borders, which are left alone if it fails."""
    cdef const dg_tile* tile = slab.tile
    cdef Py_ssize_t k, width = tile.grid.width
    cdef Py_ssize_t height = 0 if tile.column == NULL else bottom - top
    cdef int64_t* row = <int64_t*>take(job, width + height, sizeof(int64_t))
    if row == NULL:
        return OUT_OF_MEMORY
    cdef Outcome outcome
    cdef int64_t* column = row + width if height else NULL
    if tile.row == NULL:
        close_but_last(row, width)
        outcome = sweep_in(job, slab, top, bottom, row, column)
        tile.first[0] = to_wide(row[0])
        return outcome
    for k in range(width):
        if not from_wide(tile.row[k], row + k):
            return TOO_WIDE
    for k in range(height):
        if not from_wide(tile.column[top + k], column + k):
            return TOO_WIDE
    outcome = sweep_in(job, slab, top, bottom, row, column)
    if outcome == DONE:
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
    cdef dg_wide* column = NULL if tile.column == NULL else tile.column + top
    slab.tile, slab.has_wide_table = tile, has_wide_table
    dg_count(tile.tally, DG_SINGLE_ROW, (bottom - top) * tile.grid.width)
    if not has_wide_table:
        outcome = sweep_in_words(job, &slab, top, bottom)
        job.mark = mark
    if outcome != TOO_WIDE:
        return outcome
    if tile.row != NULL:
        return sweep_in(job, &slab, top, bottom, tile.row, column)
    cdef dg_wide* row = <dg_wide*>take(job, tile.grid.width, sizeof(dg_wide))
    if row == NULL:
        return OUT_OF_MEMORY
    close_but_last(row, tile.grid.width)
    outcome = sweep_in(job, &slab, top, bottom, row, column)
    tile.first[0] = row[0]
    return outcome
