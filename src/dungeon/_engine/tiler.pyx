"""The one tiler. It cuts an area into tiles, and has the kernel sweep each."""

from libc.stdint cimport uint8_t

from dungeon._engine cimport grids, kernel, scheduler
from dungeon._engine.check cimport check_moves, may_be_bad
from dungeon._engine.doors cimport orient, trip_of
from dungeon._engine.jobs cimport DONE, INTERRUPTED, OUT_OF_MEMORY, Mark, count_work, take
from dungeon._engine.kernel cimport *
from dungeon._engine.scheduler cimport MOST_CELLS_PER_TASK, Tasks


cdef enum:
    # A small grid from corner to corner is swept with no borders, which saves the time of
    # making them. It then has nowhere to keep partial work, so if it needs wider lanes, it
    # starts again.
    MOST_CELLS_WITHOUT_BORDERS = 1 << 16
    # A thinner area has too few tiles side by side to share out.
    THINNEST_FOR_THREADS = 128
    # Python objects are converted a tile at a time, which fits the cache.
    PACKED_HEIGHT = 32
    PACKED_WIDTH = 512


cdef struct Tiling:
    Sweep* sweep
    dg_wide* row
    dg_wide* column
    # On one thread, tiles are taken in bands across the short side: columns of tiles if
    # the grid is wide. Every band reuses one piece of the long border, so only the short
    # side takes memory.
    bint reuses_row, reuses_column


cdef Outcome sweep(Job* job, Sweep* sweep) noexcept nogil:
    cdef Area area = sweep.area
    cdef Py_ssize_t threads = 1
    if min(area.height, area.width) >= THINNEST_FOR_THREADS:
        threads = scheduler.worthwhile_threads(job, <double>area.height * area.width)
    cut(sweep, threads)
    if sweep.notes_choices and not take_choices(job, sweep):
        return OUT_OF_MEMORY

    cdef Mark mark = job.mark
    cdef Tiling tiling = Tiling(sweep, sweep.row, sweep.column, False, False)
    if sweep.row == NULL and not take_borders(job, &tiling, threads):
        return OUT_OF_MEMORY
    cdef Tasks tasks = Tasks(
        sweep_tile, &tiling, sweep.tiles_down, sweep.tiles_across, True
    )
    if tiling.reuses_row:
        tasks.bands, tasks.steps = tasks.steps, tasks.bands
    sweep.best = dg_door(0, 0, grids.no_route())
    cdef Outcome outcome = scheduler.run_tasks(job, &tasks, threads)
    job.mark = mark

    cdef dg_doors listed = sweep.grid.entrances.listed
    cdef Py_ssize_t k
    if sweep.row == NULL:
        for k in range(listed.count):
            consider(sweep, listed.at[k])
    return outcome


cdef Outcome sweep_small(
    Job* job, const Grid* grid, bint turns, dg_wide* need
) noexcept nogil:
    cdef dg_tile tile
    cdef Outcome outcome = check_moves(job, grid)
    if outcome != DONE:
        return outcome
    grids.view_planes(&grid.whole, turns, grids.reads_better_transposed(grid), &tile.grid)
    tile.row = tile.column = NULL
    tile.first = need
    tile.tally = kernel.tally
    tile.top, tile.left = 0, 0
    tile.entrances.count = tile.exits.count = tile.choices.prefers_right = 0
    tile.table.data = NULL
    tile.choices.bits = NULL
    tile.exits_right = False
    tile.best_left = NULL
    outcome = ask_kernel(job, &tile)
    if count_work(job, tile.grid.height * tile.grid.width) != DONE:
        return INTERRUPTED
    return outcome


cdef Outcome crop_to_trip(
    Job* job, const Grid* given, const dg_table* table, Grid* room, const Grid** cropped
) noexcept nogil:
    cropped[0] = given
    cdef Outcome outcome = check_moves(job, given)
    if outcome != DONE or grids.is_corner_to_corner(given):
        return outcome
    cdef Area trip = trip_of(given)
    cdef Py_ssize_t height = given.whole.height, width = given.whole.width
    cdef Py_ssize_t bottom = trip.top + trip.height, right = trip.left + trip.width
    # These lie above the trip, left of it, right of it and below it. Each overlaps the
    # trip by a cell, so that the moves between them are read too.
    cdef Area[4] around
    around[0] = Area(0, 0, trip.top + (trip.top > 0), width)
    around[1] = Area(trip.top, 0, trip.height, trip.left + (trip.left > 0))
    around[2] = Area(trip.top, right - 1, trip.height, width - right + (right < width))
    around[3] = Area(bottom - 1, 0, height - bottom + (bottom < height), width)
    if trip.height == 0:
        around[3] = grids.all_of(given)
    # They have no route, and are swept only to fill a table or to find a bad value.
    cdef bint is_read = table != NULL
    cdef dg_wide need
    cdef int k
    for k in range(DG_PLANES):
        is_read |= may_be_bad(given, k)
    for k in range(4):
        if is_read and around[k].height and around[k].width and outcome == DONE:
            grids.crop(given, around[k], room)
            room.entrances = room.exits = grids.doors_on(Area(0, 0, 0, 0))
            outcome = sweep_whole(job, room, False, table, &need)
    cropped[0] = room if trip.height else NULL
    grids.crop(given, trip, room)
    return outcome


cdef Outcome fill_table(
    Job* job, const Grid* grid, dg_table table, bint turns
) noexcept nogil:
    cdef Grid room
    cdef dg_wide need
    cdef Outcome outcome = crop_to_trip(job, grid, &table, &room, &grid)
    if outcome != DONE or grid == NULL:
        return outcome
    return sweep_whole(job, grid, turns, &table, &need)


cdef Outcome sweep_whole(
    Job* job, const Grid* grid, bint turns, const dg_table* table, dg_wide* need
) noexcept nogil:
    cdef Grid oriented
    cdef Sweep whole
    cdef Mark mark = job.mark
    cdef Outcome outcome = orient(job, grid, turns, False, &oriented)
    plan(&whole, &oriented, grids.all_of(&oriented))
    if table != NULL:
        whole.table = table[0]
        whole.table.data += grid.top * table.row_step + grid.left * table.column_step
    if outcome == DONE:
        outcome = sweep(job, &whole)
        need[0] = whole.best.need
    job.mark = mark
    return outcome


cdef inline Py_ssize_t pieces(Py_ssize_t length, Py_ssize_t piece) noexcept nogil:
    return 1 if length <= piece else (length - 1) // piece + 1


cdef inline Py_ssize_t whole_strips(Py_ssize_t length) noexcept nogil:
    return pieces(length, DG_TALLEST_STRIP) * DG_TALLEST_STRIP


cdef inline void cut(Sweep* sweep, Py_ssize_t threads) noexcept nogil:
    """Long runs of memory are faster, so rows are cut as little as they can be."""
    cdef Area area = sweep.area
    cdef Py_ssize_t height = min(area.height, DG_WIDEST_TILE)
    cdef Py_ssize_t width = min(area.width, DG_WIDEST_TILE), most = MOST_CELLS_PER_TASK
    if sweep.grid.fetch != NULL:
        width = min(width, PACKED_WIDTH)
        most = PACKED_HEIGHT * PACKED_WIDTH
    if threads > 1:
        height = min(height, whole_strips(pieces(area.height, 8 * threads)))
        width = min(width, whole_strips(pieces(area.width, 2 * threads)))
    if height * width > most:  # It is rounded down to whole strips.
        height = most // width // PACKED_HEIGHT * PACKED_HEIGHT
        height -= height % DG_TALLEST_STRIP if height > DG_TALLEST_STRIP else 0
    sweep.tile_height = height
    sweep.tiles_down = pieces(area.height, height)
    sweep.tile_width = width
    sweep.tiles_across = pieces(area.width, width)


cdef inline bint take_borders(Job* job, Tiling* tiling, Py_ssize_t threads) noexcept nogil:
    cdef const Sweep* sweep = tiling.sweep
    cdef const Grid* grid = sweep.grid
    cdef Py_ssize_t height = sweep.area.height, width = sweep.area.width
    if sweep.tiles_down == sweep.tiles_across == 1 and grids.is_corner_to_corner(grid):
        if height * width <= MOST_CELLS_WITHOUT_BORDERS:
            return True
    if threads == 1:
        tiling.reuses_row = width > height
        tiling.reuses_column = width <= height
    cdef Py_ssize_t length = sweep.tile_width if tiling.reuses_row else width
    tiling.row = <dg_wide*>take(job, length, sizeof(dg_wide))
    # A thin grid needs no column of needs, since the kernel handles doors on its sides.
    if sweep.tiles_across == 1 and (
        dg_is_thin(&grid.whole, height, width)
        or not (runs_down(grid.entrances.area) or runs_down(grid.exits.area))
    ):
        return tiling.row != NULL
    length = sweep.tile_height if tiling.reuses_column else height
    tiling.column = <dg_wide*>take(job, length, sizeof(dg_wide))
    return tiling.row != NULL and tiling.column != NULL


cdef inline bint runs_down(Area doors) noexcept nogil:
    """Whether the doors are the left side or the right one, rather than part of a row."""
    return doors.height > 1


cdef inline Py_ssize_t choice_bytes(const Sweep* sweep) noexcept nogil:
    return (sweep.tile_height + DG_TALLEST_STRIP) * sweep.choices.pitch


cdef bint take_choices(Job* job, Sweep* sweep) noexcept nogil:
    cdef dg_choices* choices = &sweep.choices
    cdef Py_ssize_t tiles = sweep.tiles_down * sweep.tiles_across
    choices.pitch = dg_choices_pitch(sweep.tile_width)
    choices.prefers_right = sweep.grid.is_transposed
    choices.bits = <uint8_t*>take(job, tiles, choice_bytes(sweep))
    choices.rows = <dg_row_bits*>take(job, tiles * sweep.tile_height, sizeof(dg_row_bits))
    return choices.bits != NULL and choices.rows != NULL


cdef dg_choices tile_choices(
    const Sweep* sweep, Py_ssize_t up, Py_ssize_t back
) noexcept nogil:
    cdef dg_choices choices = sweep.choices
    cdef Py_ssize_t number = up * sweep.tiles_across + back
    choices.bits += number * choice_bytes(sweep)
    choices.rows += number * sweep.tile_height
    return choices


cdef Area tile_area(const Sweep* sweep, Py_ssize_t up, Py_ssize_t back) noexcept nogil:
    """The tile that lies `up` tiles above the last one, and `back` tiles left of it."""
    cdef Py_ssize_t bottom = sweep.area.height - up * sweep.tile_height
    cdef Py_ssize_t right = sweep.area.width - back * sweep.tile_width
    cdef Py_ssize_t height = min(bottom, sweep.tile_height)
    cdef Py_ssize_t width = min(right, sweep.tile_width)
    bottom, right = sweep.area.top + bottom, sweep.area.left + right
    return Area(bottom - height, right - width, height, width)


cdef Outcome sweep_tile(
    Job* job, void* context, Py_ssize_t band, Py_ssize_t step
) noexcept nogil:
    cdef const Tiling* tiling = <Tiling*>context
    cdef Sweep* sweep = tiling.sweep
    cdef const Grid* grid = sweep.grid
    cdef Py_ssize_t up = step if tiling.reuses_row else band
    cdef Py_ssize_t back = band if tiling.reuses_row else step
    cdef Area area = tile_area(sweep, up, back)
    cdef Mark mark = job.mark
    cdef dg_tile tile
    cdef Outcome outcome = grids.load(job, grid, &area, &tile.grid)
    if outcome != DONE:
        return outcome

    tile.top, tile.left = area.top, area.left
    tile.tally = kernel.tally
    tile.row, tile.column = tiling.row, tiling.column
    tile.first = &sweep.best.need
    if not tiling.reuses_row and tile.row != NULL:
        tile.row += area.left - sweep.area.left
    if not tiling.reuses_column and tile.column != NULL:
        tile.column += area.top - sweep.area.top
    tile.entrances = grids.doors_in(grid.entrances.listed, area)
    tile.exits = grids.doors_in(grid.exits.listed, area)
    tile.table.data = NULL
    tile.choices.bits = NULL
    tile.choices.prefers_right = False
    if sweep.table.data != NULL:
        tile.table = grids.table_at(grid, sweep.table, area)
    if sweep.notes_choices:
        tile.choices = tile_choices(sweep, up, back)

    cdef bint has_own_borders = sweep.row == NULL and tile.row != NULL
    cdef bint has_own_sides = has_own_borders and tile.column == NULL
    cdef dg_door best_left = dg_door(0, 0, grids.no_route())
    if has_own_borders:
        fill_outer_borders(
            grid, area, NULL if up else tile.row, NULL if back else tile.column
        )
    tile.exits_right = has_own_sides and runs_down(grid.exits.area)
    tile.best_left = NULL
    tile.ties_go_down = grid.is_turned
    if has_own_sides and runs_down(grid.entrances.area):
        tile.best_left = &best_left
    outcome = ask_kernel(job, &tile)
    job.mark = mark
    if outcome != DONE:
        return outcome
    if tile.best_left != NULL:
        consider(sweep, best_left)
    elif has_own_borders:
        read_entrances(sweep, &tile, area)
    return count_work(job, area.height * area.width * (1 if grid.fetch == NULL else 16))


cdef inline Outcome ask_kernel(Job* job, const dg_tile* tile) noexcept nogil:
    cdef void* room = take(job, dg_room_bytes(&tile.grid), 1)
    return <Outcome>kernel.chosen.sweep(tile, room) if room != NULL else OUT_OF_MEMORY


cdef inline void fill_border(
    dg_wide* border, Py_ssize_t length, Py_ssize_t first_exit, Py_ssize_t exits
) noexcept nogil:
    cdef Py_ssize_t k
    for k in range(length):
        border[k] = dg_widen(0) if 0 <= k - first_exit < exits else grids.no_route()


cdef void fill_outer_borders(
    const Grid* grid, Area area, dg_wide* row, dg_wide* column
) noexcept nogil:
    """Fill either border of an area, unless it is NULL, with what lies outside the grid."""
    cdef Area exits = grid.exits.area
    cdef bint is_side = runs_down(exits)
    if row != NULL:
        fill_border(row, area.width, exits.left - area.left, 0 if is_side else exits.width)
    if column != NULL:
        fill_border(column, area.height, exits.top - area.top, exits.height * is_side)


cdef inline void read_entrances(
    Sweep* sweep, const dg_tile* tile, Area area
) noexcept nogil:
    """Look for the best entrance on a tile's top row or left column.

    This needs no lock, because the tiles along one side are swept one after another.
    """
    cdef Area doors = sweep.grid.entrances.area
    cdef Py_ssize_t k, top = area.top, left = area.left
    cdef Py_ssize_t bottom = min(doors.top + doors.height, top + area.height)
    cdef Py_ssize_t right = min(doors.left + doors.width, left + area.width)
    if not runs_down(doors):
        if top == 0 and max(doors.left, left) < right:
            k = least_of(sweep, tile.row, max(doors.left - left, 0), right - left)
            consider(sweep, dg_door(0, left + k, tile.row[k]))
    elif left == 0 and max(doors.top, top) < bottom:
        k = least_of(sweep, tile.column, max(doors.top - top, 0), bottom - top)
        consider(sweep, dg_door(top + k, 0, tile.column[k]))


cdef inline Py_ssize_t least_of(
    const Sweep* sweep, const dg_wide* needs, Py_ssize_t start, Py_ssize_t stop
) noexcept nogil:
    """Where the least need is; on a tie, the first in the given grid."""
    cdef Py_ssize_t step = -1 if sweep.grid.is_turned else 1
    cdef Py_ssize_t k = stop - 1 if sweep.grid.is_turned else start, best = k
    for _ in range(stop - start):
        if dg_less(needs[k], needs[best]):
            best = k
        k += step
    return best


cdef inline void consider(Sweep* sweep, dg_door door) noexcept nogil:
    """Keep the entrance with the least need, and on a tie the first in the given grid."""
    cdef Area place, best
    if dg_less(sweep.best.need, door.need) or not grids.has_route(door.need):
        return
    if not dg_less(door.need, sweep.best.need):
        place = grids.as_given(sweep.grid, door.row, door.column)
        best = grids.as_given(sweep.grid, sweep.best.row, sweep.best.column)
        if place.top > best.top or place.top == best.top and place.left > best.left:
            return
    sweep.best = door
