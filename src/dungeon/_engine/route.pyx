"""The one route finder.

A sweep notes one bit for each cell, which move is better, and a walk follows the bits.
An area too large for that is halved, and the needs between the halves are a checkpoint.
"""

from libc.string cimport memcpy

from dungeon._engine cimport grids, tiler
from dungeon._engine.check cimport check_moves
from dungeon._engine.doors cimport orient
from dungeon._engine.grids cimport Area
from dungeon._engine.jobs cimport BAD_INPUT, DONE, OUT_OF_MEMORY, Mark, count_work, take
from dungeon._engine.kernel cimport *
from dungeon._engine.tiler cimport Sweep


cdef enum:
    MOST_CHOICES = 1 << 25
    # The gains along a route take 256 bits for each move, so its choices may take as many.
    CHOICES_PER_MOVE = 256


cdef struct Walker:  # Its places and moves are those of the oriented grid.
    const Grid* grid
    Py_ssize_t row, column
    Trail* trail


cdef Outcome find_route(
    Job* job, const Grid* grid, bint turns, Trail* trail
) noexcept nogil:
    cdef Grid room, oriented
    cdef Outcome outcome = tiler.crop_to_trip(job, grid, NULL, &room, &grid)
    trail.need = grids.no_route()
    if outcome == DONE and grid != NULL:
        outcome = orient(job, grid, turns, must_list_side(grid), &oriented)
        if outcome == DONE:
            outcome = start_trail(job, grid, trail)
    if outcome != DONE or grid == NULL:
        return outcome
    cdef Walker walker = Walker(&oriented, 0, 0, trail)
    cdef Sweep whole
    tiler.plan(&whole, &oriented, grids.all_of(&oriented))
    whole.notes_choices = has_room_for_choices(whole.area)

    # Halving from the first cell sweeps every cell anyway, and finds that cell's need.
    if whole.notes_choices or not grids.is_only(&oriented.entrances, 0, 0):
        outcome = tiler.sweep(job, &whole)
        trail.need = whole.best.need
        if outcome != DONE or not grids.has_route(trail.need):
            return outcome
        walker.row, walker.column = whole.best.row, whole.best.column
    cdef Area first = grids.as_given(&oriented, walker.row, walker.column)
    if whole.notes_choices:
        walk(&walker, &whole)
    else:
        row = <dg_wide*>take(job, whole.area.width + whole.area.height, sizeof(dg_wide))
        if row == NULL:
            return OUT_OF_MEMORY
        tiler.fill_outer_borders(&oriented, whole.area, row, row + whole.area.width)
        outcome = trace(job, &walker, whole.area, row, row + whole.area.width)
    if outcome != DONE or not grids.has_route(trail.need):
        return outcome

    # An exit on the edge was swept as a need of 0 just outside the grid, and the walk has
    # stepped out to it. That last move is taken back.
    if not trail.has_ended and oriented.exits.area.height:
        trail.length -= 1
        walker.row -= trail.moves[trail.length] == b"D"
        walker.column -= trail.moves[trail.length] == b"R"
        trail.has_ended = grids.holds(oriented.exits.area, walker.row, walker.column)
    if not trail.has_ended:
        return BAD_INPUT  # The grid has changed since it was swept.
    if dg_less(grid.most_need, trail.need):
        trail.need = grids.no_route()
    if turns:
        first = grids.as_given(&oriented, walker.row, walker.column)
    trail.row, trail.column = grid.top + first.top, grid.left + first.left
    restore_moves(&oriented, trail)
    return DONE


cdef Outcome cross_part(
    Job* job, const Grid* part, dg_wide* row, dg_wide* column, Trail* trail
) noexcept nogil:
    cdef Grid oriented
    cdef Outcome outcome = check_moves(job, part)
    if outcome == DONE:
        outcome = orient(job, part, False, True, &oriented)
    if outcome == DONE:
        outcome = start_trail(job, part, trail)
    if outcome != DONE:
        return outcome
    cdef Walker walker = Walker(&oriented, trail.row, trail.column, trail)
    if oriented.is_transposed:
        walker.row, walker.column = trail.column, trail.row
        row, column = column, row
    outcome = trace(job, &walker, grids.all_of(&oriented), row, column)
    restore_moves(&oriented, trail)
    return outcome


cdef inline bint has_room_for_choices(Area area) noexcept nogil:
    """A thin area always has. Halving it would not shrink the part that a route crosses."""
    cdef double moves = <double>area.height + area.width
    return <double>area.height * area.width <= max(MOST_CHOICES, CHOICES_PER_MOVE * moves)


cdef bint must_list_side(const Grid* grid) noexcept nogil:
    """A tall thin grid needs no list, as the kernel takes those exits on a tie."""
    cdef Py_ssize_t height = grid.whole.height, width = grid.whole.width
    if grids.reads_better_transposed(grid):
        return True
    return height <= width or not dg_is_thin(&grid.whole, height, width)


cdef Outcome start_trail(Job* job, const Grid* grid, Trail* trail) noexcept nogil:
    trail.moves = <char*>take(job, grid.whole.height + grid.whole.width, 1)
    trail.length = 0
    trail.has_ended = False
    return DONE if trail.moves else OUT_OF_MEMORY


cdef void restore_moves(const Grid* oriented, Trail* trail) noexcept nogil:
    """Undo the turning and the transposing of the grid."""
    cdef char* moves = trail.moves
    cdef Py_ssize_t k, last = trail.length - 1
    if oriented.is_turned:
        for k in range(trail.length // 2):
            moves[k], moves[last - k] = moves[last - k], moves[k]
    if oriented.is_transposed:
        for k in range(trail.length):
            moves[k] = b"D" if moves[k] == b"R" else b"R"


cdef Outcome trace(
    Job* job, Walker* walker, Area area, dg_wide* row, dg_wide* column
) noexcept nogil:
    """Walk out of an area, unless the route ends first. It overwrites the borders."""
    cdef Trail* trail = walker.trail
    cdef Py_ssize_t above = walker.row - area.top, before = walker.column - area.left
    if trail.has_ended or above >= area.height or before >= area.width:
        return DONE
    area = Area(walker.row, walker.column, area.height - above, area.width - before)
    row, column = row + before, column + above

    cdef Mark mark = job.mark
    cdef Outcome outcome
    cdef Sweep part
    if not has_room_for_choices(area):
        outcome = trace_halves(job, walker, area, row, column)
    else:
        tiler.plan(&part, walker.grid, area)
        part.row, part.column = row, column
        part.notes_choices = True
        outcome = tiler.sweep(job, &part)
        if trail.length == 0:
            trail.need = row[0]
        if outcome == DONE and grids.has_route(row[0]):
            walk(walker, &part)
        elif outcome == DONE and trail.length:
            outcome = BAD_INPUT  # The grid has changed since it was swept.
    job.mark = mark
    return outcome


cdef Outcome trace_halves(
    Job* job, Walker* walker, Area area, dg_wide* row, dg_wide* column
) noexcept nogil:
    cdef Area near = area, far = area
    cdef Sweep part
    # Long rows are read faster, so the width is halved only if it is far the greater.
    cdef bint splits_rows = 4 * area.height >= area.width
    if splits_rows:
        near.height = area.height // 2
        far.top = area.top + near.height
        far.height = area.height - near.height
    else:
        near.width = area.width // 2
        far.left = area.left + near.width
        far.width = area.width - near.width
    cdef dg_wide* far_row = row + (far.left - area.left)
    cdef dg_wide* far_column = column + (far.top - area.top)

    tiler.plan(&part, walker.grid, far)
    part.row = <dg_wide*>take(job, far.width + far.height, sizeof(dg_wide))
    if part.row == NULL:
        return OUT_OF_MEMORY
    part.column = part.row + far.width
    memcpy(part.row, far_row, far.width * sizeof(dg_wide))
    memcpy(part.column, far_column, far.height * sizeof(dg_wide))
    cdef Outcome outcome = tiler.sweep(job, &part)
    if outcome == DONE and splits_rows:
        outcome = trace(job, walker, near, part.row, column)
    elif outcome == DONE:
        outcome = trace(job, walker, near, row, part.column)
    if outcome == DONE and walker.row >= far.top and walker.column >= far.left:
        outcome = trace(job, walker, far, far_row, far_column)
    return outcome


cdef inline bint ends_at(dg_doors exits, Py_ssize_t i, Py_ssize_t j) noexcept nogil:
    """Whether this is an exit where ending needs no more than going on."""
    cdef Py_ssize_t k = dg_find_door(exits, i, j)
    if k == exits.count or exits.at[k].row != i or exits.at[k].column != j:
        return False
    return not grids.is_negative(exits.at[k].need)


cdef void walk(Walker* walker, const Sweep* swept) noexcept nogil:
    """Follow the choices of a sweep, from tile to tile."""
    cdef Trail* trail = walker.trail
    cdef dg_doors exits = walker.grid.exits.listed
    cdef Py_ssize_t i = walker.row, j = walker.column, bit, up, back
    cdef Py_ssize_t bottom = swept.area.top + swept.area.height
    cdef Py_ssize_t right = swept.area.left + swept.area.width
    cdef char* move = trail.moves + trail.length
    cdef bint goes_down
    # If no need is below 0, the route ends at the first exit that it meets.
    cdef Area ends = walker.grid.exits.area
    if grids.is_negative(walker.grid.whole.low):
        ends.height = 0
    while i < bottom and j < right and not trail.has_ended:
        up = (bottom - 1 - i) // swept.tile_height
        back = (right - 1 - j) // swept.tile_width
        tile = tiler.tile_area(swept, up, back)
        choices = tiler.tile_choices(swept, up, back)
        while i < tile.top + tile.height and j < tile.left + tile.width:
            if grids.holds(ends, i, j) or exits.count and ends_at(exits, i, j):
                trail.has_ended = True
                break
            bits = choices.rows[i - tile.top]
            bit = bits.first + (j - tile.left) * bits.step
            goes_down = (choices.bits[bit >> 3] >> (bit & 7) & 1) != choices.prefers_right
            move[0] = b"D" if goes_down else b"R"
            move += 1
            i, j = i + goes_down, j + 1 - goes_down
    walker.row, walker.column = i, j
    trail.length = move - trail.moves


cdef Outcome read_gains(Job* job, const Grid* grid, Trail* trail) noexcept nogil:
    cdef Py_ssize_t k, i = trail.row, j = trail.column
    cdef bint goes_down
    cdef int p
    cdef Outcome outcome = DONE
    trail.gains = <dg_wide*>take(job, 2 * trail.length + 1, sizeof(dg_wide))
    if trail.gains == NULL:
        return OUT_OF_MEMORY
    for k in range(trail.length + trail.has_ended):
        outcome = read_gain(job, grid, DG_CELLS, i, j, trail.gains + 2 * k)
        if outcome != DONE or k == trail.length:
            break
        goes_down, trail.gains[2 * k + 1] = trail.moves[k] == b"D", dg_widen(0)
        p = DG_DOWN if goes_down else DG_RIGHT
        extent = grids.extent_of(&grid.whole, p)
        if grids.has_plane(grid, p) and i < extent.height and j < extent.width:
            outcome = read_gain(job, grid, p, i, j, trail.gains + 2 * k + 1)
        if outcome == DONE:
            outcome = count_work(job, 64)
        if outcome != DONE:
            break
        i, j = i + goes_down, j + 1 - goes_down
    return outcome


cdef Outcome read_gain(
    Job* job, const Grid* grid, int p, Py_ssize_t i, Py_ssize_t j, dg_wide* gain
) noexcept nogil:
    cdef const dg_plane* plane = &grid.whole.planes[p]
    cdef Outcome outcome = DONE
    cdef dg_plane fetched
    cdef Mark mark
    if plane.data == NULL:
        mark = job.mark
        outcome = grid.fetch(job, grid.sources[p], Area(i, j, 1, 1), NULL, &fetched)
        if outcome == DONE:
            read_wides(&fetched, 0, 0, 1, gain)
        job.mark = mark
    elif plane.type <= DG_INT64 and not (plane.swapped or plane.scale):
        gain[0] = dg_widen(grids.int64_at(plane, i, j))
    else:
        read_wides(plane, i, j, 1, gain)
    return BAD_INPUT if outcome == DONE and gain.high == DG_INVALID else outcome
