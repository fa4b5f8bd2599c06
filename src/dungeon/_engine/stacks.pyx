"""A stack of grids in one call, shared among threads."""

from libc.stdint cimport INT64_MIN, uint8_t
from libc.string cimport memset

from dungeon._engine cimport grids, jobs, kernel, scheduler
from dungeon._engine.early_exit cimport least_need
from dungeon._engine.grids cimport Area, Doors
from dungeon._engine.jobs cimport BAD_INPUT, DONE, OUT_OF_MEMORY, TOO_WIDE, Mark
from dungeon._engine.scheduler cimport MOST_CELLS_PER_TASK, Tasks
from dungeon._engine.tiler cimport fill_table


cdef enum:
    CELLS_PER_TASK = MOST_CELLS_PER_TASK // 4
    # Above this, a grid fills the lanes better by itself than with others.
    MOST_CELLS_IN_LANES = 100 * 100
    FEWEST_GRIDS_IN_LANES = 8
    LIMITS_PER_READ = 1024


cdef struct Limits:  # Those of some grids, as given and as the kernel takes them.
    int64_t given[LIMITS][LIMITS_PER_READ]
    int64_t[LIMITS_PER_READ] low, high, origin


cdef Outcome solve_stack(Job* job, Stack* stack) noexcept nogil:
    cdef double cells = grids.size_of(stack.first)
    cdef Py_ssize_t threads = 1, each = 1
    stack.lanes.doors, stack.has_unsolved = NULL, False
    if kernel.chosen.solve_stack != NULL and stack.count >= FEWEST_GRIDS_IN_LANES:
        if cells <= MOST_CELLS_IN_LANES and not plan_lanes(job, stack, &stack.lanes):
            return OUT_OF_MEMORY
    if cells <= MOST_CELLS_PER_TASK:  # A larger grid is itself shared out.
        threads = scheduler.worthwhile_threads(job, cells * stack.count)
        each = max(<Py_ssize_t>(CELLS_PER_TASK / (cells + 8)), 1)
    stack.per_task = each - each % DG_LARGEST_GROUP or each
    cdef Py_ssize_t count = (stack.count - 1) // stack.per_task + 1
    cdef Tasks tasks = Tasks(solve_some, stack, count, 1, False)
    cdef Outcome outcome = scheduler.run_tasks(job, &tasks, threads)
    return BAD_INPUT if outcome == DONE and stack.has_unsolved else outcome


cdef Outcome solve_some(
    Job* job, void* context, Py_ssize_t task, Py_ssize_t _
) noexcept nogil:
    cdef Stack* stack = <Stack*>context
    cdef Py_ssize_t k, start = task * stack.per_task
    cdef Py_ssize_t stop = min(start + stack.per_task, stack.count)
    cdef bint has_lanes = stack.lanes.doors != NULL
    cdef Outcome outcome = solve_in_lanes(job, stack, start, stop) if has_lanes else DONE
    if has_lanes and outcome != TOO_WIDE:
        return outcome
    for k in range(start, stop):
        if has_lanes and entries_of(stack, k)[0] != ~stack.no_route:
            continue
        outcome = BAD_INPUT if stack.finding == DG_ROUTES else solve_layer(job, stack, k)
        if outcome in (BAD_INPUT, TOO_WIDE):
            entries_of(stack, k)[0], stack.has_unsolved = ~stack.no_route, True
            outcome = jobs.count_work(job, 64)
        if outcome != DONE:
            return outcome
    return DONE


cdef Outcome solve_layer(Job* job, const Stack* stack, Py_ssize_t k) noexcept nogil:
    cdef Grid grid = stack.first[0]
    cdef dg_wide[LIMITS] limits
    cdef int n
    for n in range(LIMITS):
        read_wides(&stack.limits[n], 0, k, 1, &limits[n])
        if limits[n].high == DG_INVALID:
            return BAD_INPUT
    cdef bint turns = stack.is_forwards
    cdef dg_wide floor = limits[FLOOR], finish = limits[FINISH], origin = limits[START]
    if not turns:
        origin = finish if dg_less(floor, finish) else floor
    cdef dg_wide need
    out = grids.table_in(entries_of(stack, k), grid.whole.width, dg_narrow(origin), turns)
    if not -DG_LIMIT < out.offset < DG_LIMIT:
        return TOO_WIDE
    if not grids.set_bounds(&grid, floor, limits[CAP], origin, finish, turns):
        return BAD_INPUT
    grids.move_to_layer(&grid.whole, stack.layers[k] if stack.layers != NULL else k)
    if stack.finding == DG_TABLES:
        return fill_table(job, &grid, out, turns)
    cdef Outcome outcome = least_need(job, &grid, turns, &need)
    if outcome != DONE or not grids.has_route(need):
        out.data[0] = out.no_route
    elif -DG_LIMIT < dg_narrow(need) < DG_LIMIT:
        out.data[0] = out.offset + dg_narrow(need) * (-1 if turns else 1)
    else:
        return TOO_WIDE
    return outcome


cdef bint plan_lanes(Job* job, const Stack* stack, dg_stack* lanes) noexcept nogil:
    """What all tasks have in common. Returns False if there is no memory."""
    cdef const Grid* given = stack.first
    cdef Py_ssize_t n, cells = given.whole.height * given.whole.width
    cdef uint8_t* doors = <uint8_t*>jobs.take(job, cells, 1)
    cdef Grid grid
    if doors == NULL:
        return False
    cdef const dg_plane* values = &given.whole.planes[DG_CELLS]
    # Ties between routes are settled in the order of the rows as they were given.
    cdef bint transposes = grids.is_column_major(values) and stack.finding != DG_ROUTES
    grids.view(given, stack.is_forwards, transposes, &grid)
    memset(doors, 0, cells)
    mark_doors(given, &grid, grid.entrances, DG_IS_ENTRANCE, doors)
    mark_doors(given, &grid, grid.exits, DG_IS_EXIT, doors)
    lanes.grid, lanes.doors, lanes.tally = grid.whole, doors, kernel.tally
    lanes.out = grids.table_in(stack.entries, given.whole.width, 0, stack.is_forwards)
    lanes.out.layer_step, lanes.out.no_route = 1, stack.no_route
    lanes.finding = stack.finding
    if stack.finding == DG_TABLES:
        lanes.out = grids.table_at(&grid, lanes.out, grids.all_of(&grid))
        lanes.out.layer_step = cells
    lanes.are_shared = True
    for n in range(LIMITS):
        lanes.are_shared &= stack.limits[n].column_stride == 0
    return True


cdef void mark_doors(
    const Grid* given, const Grid* grid, Doors doors, uint8_t flag, uint8_t* flags
) noexcept nogil:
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
    cdef Py_ssize_t k, cells = (stop - start) * lanes.grid.height * lanes.grid.width
    cdef Mark mark = job.mark
    cdef void* room = jobs.take(job, dg_stack_room_bytes(&lanes), 1)
    cdef Limits* limits = <Limits*>jobs.take(job, 1, sizeof(Limits))
    cdef bint is_solved = True, is_ordinary
    if room == NULL or limits == NULL:
        return OUT_OF_MEMORY
    lanes.low, lanes.high, lanes.offset = limits.low, limits.high, limits.origin
    while start < stop:
        lanes.count = min(stop - start, stop if lanes.are_shared else LIMITS_PER_READ)
        lanes.grid = stack.lanes.grid
        lanes.layers = stack.layers + start if stack.layers != NULL else NULL
        grids.move_to_layer(&lanes.grid, 0 if stack.layers != NULL else start)
        lanes.out.data = stack.lanes.out.data + start * lanes.out.layer_step
        lanes.unsolved = entries_of(stack, start)
        if stack.finding == DG_ROUTES:
            lanes.entrances = stack.entrances + 2 * start
            lanes.moves = stack.moves + start * (lanes.grid.height + lanes.grid.width - 2)
        k = 1 if lanes.are_shared else lanes.count
        is_ordinary = read_limits(stack, start, k, limits)
        is_solved &= kernel.chosen.solve_stack(&lanes, room) & is_ordinary
        for k in range(0 if is_ordinary else lanes.count):
            if limits.origin[0 if lanes.are_shared else k] == DG_INVALID:
                lanes.unsolved[k * lanes.out.layer_step] = ~lanes.out.no_route
        if stack.is_forwards and lanes.finding != DG_TABLES:
            drop_unfinished(&lanes, stack, limits)
        start += lanes.count
    job.mark = mark
    cdef Outcome outcome = jobs.count_work(job, cells)
    return TOO_WIDE if outcome == DONE and not is_solved else outcome


cdef inline void drop_unfinished(
    const dg_stack* lanes, const Stack* stack, const Limits* limits
) noexcept nogil:
    """To leave less than the finish is no route. The entry of a route becomes its start."""
    cdef int64_t* left = lanes.unsolved
    cdef const int64_t* finishes = limits.given[FINISH]
    cdef Py_ssize_t k, mask = -1 if stack.limits[FINISH].column_stride else 0
    cdef Py_ssize_t longest = lanes.grid.height + lanes.grid.width - 2
    if stack.finding == DG_ANSWERS:
        for k in range(lanes.count if mask or finishes[0] > INT64_MIN + 1 else 0):
            left[k] = left[k] if left[k] >= finishes[k & mask] else INT64_MIN
        return
    for k in range(lanes.count):
        if left[k] in (stack.no_route, ~stack.no_route):
            continue
        if left[k] >= finishes[k & mask]:
            left[k] = limits.origin[0 if lanes.are_shared else k]
        else:
            left[k] = stack.no_route
            lanes.entrances[2 * k] = lanes.entrances[2 * k + 1] = -1
            memset(lanes.moves + k * longest, -1, longest)


cdef bint read_limits(
    const Stack* stack, Py_ssize_t first, Py_ssize_t count, Limits* out
) noexcept nogil:
    """`set_bounds` in 64 bits, for many grids. Returns whether all are ordinary.

    One whose limits are bad, or whose origin is huge, gets an origin of DG_INVALID.
    """
    cdef int64_t floor, cap, origin, finish, far = DG_LIMIT + DG_LIMIT // 2
    cdef bint are_ordinary = True, turns = stack.is_forwards
    cdef Py_ssize_t k
    cdef Py_ssize_t[LIMITS] masks  # One that all share is read once.
    for k in range(LIMITS):
        masks[k] = -1 if stack.limits[k].column_stride else 0
        read_int64s(&stack.limits[k], 0, first, count if masks[k] else 1, out.given[k])
    for k in range(count):
        floor, cap = out.given[FLOOR][k & masks[FLOOR]], out.given[CAP][k & masks[CAP]]
        finish = out.given[FINISH][k & masks[FINISH]]
        origin = out.given[START][k & masks[START]] if turns else max(floor, finish)
        out.origin[k] = origin
        if not (
            DG_INVALID < floor <= min(cap, far)
            and -DG_LIMIT // 4 < origin <= min(cap if turns else far, DG_LIMIT // 4)
            and DG_INVALID < finish
            and -far < cap
        ):
            floor = cap = origin = 0
            out.origin[k], are_ordinary = DG_INVALID, False
        floor, cap = max(floor, -far), min(cap, far)
        out.low[k] = max(origin - cap if turns else floor - origin, -DG_LIMIT)
        out.high[k] = min(origin - floor if turns else cap - origin, DG_LIMIT)
    return are_ordinary
