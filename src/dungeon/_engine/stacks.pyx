"""A stack of grids in one call, shared among threads.

Small grids are solved many at a time, one in each lane of a vector. Large grids, and any
that the lanes leave unsolved, are solved one by one as a single call would solve them.
"""

from libc.stdint cimport INT64_MAX, INT64_MIN, uint8_t
from libc.string cimport memset

from dungeon._engine cimport grids, jobs, kernel, limits, scheduler
from dungeon._engine.early_exit cimport least_need
from dungeon._engine.grids cimport Area, Doors
from dungeon._engine.jobs cimport BAD_INPUT, DONE, OUT_OF_MEMORY, TOO_WIDE, Mark
from dungeon._engine.limits cimport Bounds, Limits
from dungeon._engine.route cimport Trail, find_route
from dungeon._engine.scheduler cimport MOST_CELLS_PER_TASK, Tasks
from dungeon._engine.tiler cimport fill_table


cdef enum:
    CELLS_PER_TASK = MOST_CELLS_PER_TASK // 4
    CELLS_PER_GRID = 8  # Each grid takes as long as if it had so many cells more.
    # Above this, a grid fills the lanes better by itself than with others.
    MOST_CELLS_IN_LANES = 100 * 100
    FEWEST_GRIDS_IN_LANES = 8
    LIMITS_PER_READ = 1024


cdef struct LaneLimits:  # Those of some grids, as given and as the kernel takes them.
    int64_t given[LIMITS][LIMITS_PER_READ]
    int64_t[LIMITS_PER_READ] low, high, origin


cdef Outcome solve_stack(Job* job, Stack* stack) noexcept nogil:
    cdef double cells = grids.size_of(stack.first)
    stack.has_unsolved = False
    stack.has_lanes = (
        has_vectors()
        and stack.count >= FEWEST_GRIDS_IN_LANES
        and cells <= MOST_CELLS_IN_LANES
    )
    if stack.has_lanes and not plan_lanes(job, stack, &stack.lanes):
        return OUT_OF_MEMORY

    cdef Py_ssize_t threads = 1
    stack.per_task = 1
    if cells <= MOST_CELLS_PER_TASK:  # A larger grid is itself shared out.
        threads = scheduler.worthwhile_threads(job, cells * stack.count)
        stack.per_task = max(<Py_ssize_t>(CELLS_PER_TASK / (cells + CELLS_PER_GRID)), 1)
    if stack.per_task > DG_LARGEST_GROUP:  # Whole groups leave no lane empty.
        stack.per_task -= stack.per_task % DG_LARGEST_GROUP
    cdef Py_ssize_t count = (stack.count - 1) // stack.per_task + 1
    cdef Tasks tasks = Tasks(solve_some, stack, count, 1, False)
    return scheduler.run_tasks(job, &tasks, threads)


cdef Outcome solve_some(
    Job* job, void* context, Py_ssize_t task, Py_ssize_t _
) noexcept nogil:
    cdef Stack* stack = <Stack*>context
    cdef Py_ssize_t k, start = task * stack.per_task
    cdef Py_ssize_t stop = min(start + stack.per_task, stack.count)
    cdef Outcome outcome
    if stack.has_lanes:
        outcome = solve_in_lanes(job, stack, start, stop)
        if outcome != TOO_WIDE:
            return outcome
    for k in range(start, stop):
        if stack.has_lanes and not is_unsolved(stack, k):
            continue
        outcome = solve_layer(job, stack, k)
        if outcome in (BAD_INPUT, TOO_WIDE):
            entries_of(stack, k)[0] = ~stack.no_route
            stack.has_unsolved = True
            outcome = jobs.count_work(job, 64)
        if outcome != DONE:
            return outcome
    return DONE


cdef Outcome solve_layer(Job* job, const Stack* stack, Py_ssize_t k) noexcept nogil:
    """Solve one grid by itself."""
    cdef Bounds bounds
    if not read_bounds(stack, k, &bounds):
        return BAD_INPUT
    cdef bint turns = stack.is_forwards
    cdef Grid grid = stack.first[0]
    limits.set_bounds(&grid, &bounds, turns)
    grids.move_to_layer(&grid.whole, stack.layers[k] if stack.layers != NULL else k)

    cdef int64_t origin = dg_narrow(bounds.origin)
    cdef int64_t* entries = entries_of(stack, k)
    if stack.finding == DG_TABLES:
        if not -DG_LIMIT < origin < DG_LIMIT:
            return TOO_WIDE
        table = grids.table_in(entries, grid.whole.width, origin, turns)
        return fill_table(job, &grid, table, turns)

    cdef dg_wide need
    cdef Outcome outcome
    if stack.finding == DG_ROUTES:
        outcome = write_route(job, stack, &grid, k, &need)
    else:
        outcome = least_need(job, &grid, turns, &need)
    if outcome != DONE or not grids.has_route(need):
        entries[0] = stack.no_route
        return outcome
    cdef dg_wide health = limits.health_for(need, bounds.origin, turns)
    if stack.finding == DG_ROUTES and turns:  # The entry of a route is its start.
        health = bounds.origin
    entries[0] = health.low
    return DONE if dg_fits_64(health) and INT64_MIN < entries[0] < INT64_MAX else TOO_WIDE


cdef bint read_bounds(const Stack* stack, Py_ssize_t k, Bounds* bounds) noexcept nogil:
    cdef dg_wide[LIMITS] units
    cdef int n
    for n in range(LIMITS):
        read_wides(&stack.limits[n], 0, k, 1, &units[n])
        if units[n].high == DG_INVALID:
            return False
    cdef Limits own = Limits(
        units[FLOOR], units[CAP], units[START], units[FINISH], stack.is_forwards
    )
    if not limits.find_bounds(&own, bounds):
        return False
    # A start or a finish from a list or an array may be the mark NO_ROUTE. So a grid with a
    # huge one is left unsolved, and `_input` decides what the number means.
    cdef bint is_own = stack.are_own[START if stack.is_forwards else FINISH]
    return not is_own or dg_narrow(bounds.origin) < DG_LIMIT


cdef Outcome write_route(
    Job* job, const Stack* stack, const Grid* grid, Py_ssize_t k, dg_wide* need
) noexcept nogil:
    """Find the route of one grid, and write its entrance and its moves."""
    cdef Py_ssize_t step, longest = grid.whole.height + grid.whole.width - 2
    cdef int8_t* moves = stack.moves + k * longest
    cdef Mark mark = job.mark
    cdef Trail trail
    cdef Outcome outcome = find_route(job, grid, stack.is_forwards, &trail)
    need[0] = trail.need
    erase_route(stack, k)
    if outcome == DONE and grids.has_route(trail.need):
        stack.entrances[2 * k] = trail.row
        stack.entrances[2 * k + 1] = trail.column
        for step in range(trail.length):
            moves[step] = trail.moves[step] == b"D"
    job.mark = mark
    return outcome


cdef inline void erase_route(const Stack* stack, Py_ssize_t k) noexcept nogil:
    cdef Py_ssize_t longest = stack.first.whole.height + stack.first.whole.width - 2
    stack.entrances[2 * k] = stack.entrances[2 * k + 1] = -1
    memset(stack.moves + k * longest, -1, longest)


cdef bint plan_lanes(Job* job, const Stack* stack, dg_stack* lanes) noexcept nogil:
    """What all tasks have in common. Returns False if there is no memory."""
    cdef const Grid* given = stack.first
    cdef Py_ssize_t cells = given.whole.height * given.whole.width
    cdef uint8_t* doors = <uint8_t*>jobs.take(job, cells, 1)
    cdef Grid grid
    if doors == NULL:
        return False
    cdef const dg_plane* values = &given.whole.planes[DG_CELLS]
    # Column-major grids are read faster transposed. That would swap the moves right and
    # down, and so change which route wins a tie, so it is not done for routes.
    cdef bint transposes = grids.is_column_major(values) and stack.finding != DG_ROUTES
    grids.view(given, stack.is_forwards, transposes, &grid)
    memset(doors, 0, cells)
    mark_doors(given, &grid, grid.entrances, DG_IS_ENTRANCE, doors)
    mark_doors(given, &grid, grid.exits, DG_IS_EXIT, doors)
    lanes.grid = grid.whole
    lanes.doors = doors
    lanes.tally = kernel.tally
    lanes.out = grids.table_in(stack.entries, given.whole.width, 0, stack.is_forwards)
    lanes.out.layer_step = 1
    lanes.out.no_route = stack.no_route
    lanes.finding = stack.finding
    if stack.finding == DG_TABLES:
        lanes.out = grids.table_at(&grid, lanes.out, grids.all_of(&grid))
        lanes.out.layer_step = cells
    lanes.are_shared = are_limits_shared(stack)
    return True


cdef void mark_doors(
    const Grid* given, const Grid* grid, Doors doors, uint8_t flag, uint8_t* flags
) noexcept nogil:
    """Set a flag on each door's cell, and DG_HEADS_DOORS on the first cell of its row."""
    cdef Py_ssize_t i, j, width = grid.whole.width
    cdef Area area = doors.area
    for i in range(area.top, area.top + area.height):
        flags[i * width] |= DG_HEADS_DOORS
        for j in range(area.left, area.left + area.width):
            flags[i * width + j] |= flag
    for i in range(doors.listed.count):
        area = Area(doors.listed.at[i].row, doors.listed.at[i].column, 1, 1)
        grids.move_area(given, grid, &area)
        flags[area.top * width + area.left] |= flag
        flags[area.top * width] |= DG_HEADS_DOORS


cdef Outcome solve_in_lanes(
    Job* job, const Stack* stack, Py_ssize_t start, Py_ssize_t stop
) noexcept nogil:
    """TOO_WIDE if it has left any grids unsolved."""
    cdef dg_stack lanes = stack.lanes
    cdef Py_ssize_t cells = (stop - start) * lanes.grid.height * lanes.grid.width
    cdef Mark mark = job.mark
    cdef void* room = jobs.take(job, dg_stack_room_bytes(&lanes), 1)
    cdef LaneLimits* own = <LaneLimits*>jobs.take(job, 1, sizeof(LaneLimits))
    if room == NULL or own == NULL:
        return OUT_OF_MEMORY
    lanes.low = own.low
    lanes.high = own.high
    lanes.offset = own.origin

    cdef bint are_all_solved = True, do_limits_fit
    while start < stop:
        lanes.count = stop - start
        if not lanes.are_shared:
            lanes.count = min(lanes.count, LIMITS_PER_READ)
        aim_lanes(&lanes, stack, start)
        count = 1 if lanes.are_shared else lanes.count
        do_limits_fit = read_limits(stack, start, count, own)
        are_all_solved &= kernel.chosen.solve_stack(&lanes, room)
        if not do_limits_fit:
            are_all_solved = False
            mark_unfit_limits(&lanes, own)
        if stack.is_forwards and stack.finding != DG_TABLES:
            drop_unfinished(&lanes, stack, start, own)
        start += lanes.count
    job.mark = mark
    cdef Outcome outcome = jobs.count_work(job, cells)
    return TOO_WIDE if outcome == DONE and not are_all_solved else outcome


cdef inline void aim_lanes(
    dg_stack* lanes, const Stack* stack, Py_ssize_t first
) noexcept nogil:
    """Make the lanes read and write from grid number `first` on."""
    lanes.grid = stack.lanes.grid
    if stack.layers == NULL:
        lanes.layers = NULL
        grids.move_to_layer(&lanes.grid, first)
    else:
        lanes.layers = stack.layers + first
    lanes.out.data = stack.lanes.out.data + first * lanes.out.layer_step
    lanes.unsolved = entries_of(stack, first)
    if stack.finding == DG_ROUTES:
        lanes.entrances = stack.entrances + 2 * first
        lanes.moves = stack.moves + first * (lanes.grid.height + lanes.grid.width - 2)


cdef bint read_limits(
    const Stack* stack, Py_ssize_t first, Py_ssize_t count, LaneLimits* out
) noexcept nogil:
    """The bounds of many grids, in 64 bits. Returns whether the lanes can take them all.

    A grid whose limits are bad or huge gets an origin of DG_INVALID.
    """
    cdef Py_ssize_t k, n
    # A limit that all grids share is read once, and its mask turns every index into 0.
    cdef Py_ssize_t[LIMITS] masks
    for n in range(LIMITS):
        masks[n] = -1 if stack.limits[n].column_stride else 0
        read_int64s(&stack.limits[n], 0, first, count if masks[n] else 1, out.given[n])

    cdef int64_t floor, cap, start, finish, origin, low, high
    cdef int64_t near = DG_LIMIT // 4, far = DG_LIMIT + DG_LIMIT // 2
    cdef bint fits, do_all_fit = True, turns = stack.is_forwards
    for k in range(count):
        floor = out.given[FLOOR][k & masks[FLOOR]]
        cap = out.given[CAP][k & masks[CAP]]
        start = out.given[START][k & masks[START]]
        finish = out.given[FINISH][k & masks[FINISH]]
        # The origin must be near 0, and then a floor or a cap beyond `far` is no bound. So
        # cutting them changes nothing, and keeps the arithmetic within 64 bits.
        fits = DG_INVALID < floor < near and DG_INVALID < finish and -far < cap
        if turns:
            fits = fits and -near < start < near
        else:
            fits = fits and -near < max(floor, finish) < near
        if fits and limits.apply_rules[int64_t](
            max(floor, -far), min(cap, far), start, finish, turns, &origin, &low, &high
        ):
            out.origin[k] = origin
            out.low[k] = max(low, -DG_LIMIT)
            out.high[k] = min(high, DG_LIMIT)
        else:
            out.origin[k] = DG_INVALID
            out.low[k] = out.high[k] = 0
            do_all_fit = False
    return do_all_fit


cdef void mark_unfit_limits(const dg_stack* lanes, const LaneLimits* own) noexcept nogil:
    cdef Py_ssize_t k
    for k in range(lanes.count):
        if own.origin[0 if lanes.are_shared else k] == DG_INVALID:
            lanes.unsolved[k * lanes.out.layer_step] = ~lanes.out.no_route


cdef inline void drop_unfinished(
    const dg_stack* lanes, const Stack* stack, Py_ssize_t first, const LaneLimits* own
) noexcept nogil:
    """The lanes have written the health that is left. Less than the finish is no route."""
    cdef int64_t* entries = entries_of(stack, first)
    cdef const int64_t* finishes = own.given[FINISH]
    cdef Py_ssize_t k, mask = -1 if stack.limits[FINISH].column_stride else 0
    if stack.finding == DG_ANSWERS:
        # Read in 64 bits, `no_finish()` becomes INT64_MIN + 1, which drops nothing.
        if mask or finishes[0] > INT64_MIN + 1:
            for k in range(lanes.count):
                entries[k] = entries[k] if entries[k] >= finishes[k & mask] else INT64_MIN
        return
    for k in range(lanes.count):
        if entries[k] in (stack.no_route, ~stack.no_route):
            continue
        if entries[k] >= finishes[k & mask]:  # The entry of a route is its start.
            entries[k] = own.origin[0 if lanes.are_shared else k]
        else:
            entries[k] = stack.no_route
            erase_route(stack, first + k)
