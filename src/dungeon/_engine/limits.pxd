# The floor, the cap, the start and the finish: their rules, stated once for compiled code.
# `_input/limits.py` states the same rules for Python, and explains them.

from libc.stdint cimport int64_t

from dungeon._engine.grids cimport Doors, Grid, is_negative, is_in_range, no_bound
from dungeon._engine.kernel cimport *


cdef struct Limits:  # In whole units.
    dg_wide floor
    dg_wide cap  # or `no_cap()`
    dg_wide start  # It counts only if the call runs forwards.
    dg_wide finish  # or `no_finish()`
    bint is_forwards


cdef struct Bounds:  # The limits, counted so that leaving by an exit needs 0.
    dg_wide origin  # The health that a need of 0 stands for.
    dg_wide low  # A lower need is raised to this.
    dg_wide high  # A higher need is no route. If it is negative, nothing survives.
    dg_wide most_need  # An entrance that needs more than this misses the finish.


cdef inline dg_wide no_cap() noexcept nogil:
    return dg_halves(DG_WIDE_GAIN, 0)


cdef inline dg_wide no_finish() noexcept nogil:
    return dg_halves(-DG_WIDE_GAIN, 0)


# A stack finds the bounds of each grid, and in 128 bits that would slow it by a quarter.
ctypedef fused Number:
    int64_t
    dg_wide


cdef inline Number minus(Number a, Number b) noexcept nogil:
    if Number is int64_t:
        return a - b
    else:
        return dg_minus(a, b)


cdef inline bint less(Number a, Number b) noexcept nogil:
    if Number is int64_t:
        return a < b
    else:
        return dg_less(a, b)


cdef inline bint apply_rules(
    Number floor, Number cap, Number start, Number finish, bint is_forwards,
    Number* origin, Number* low, Number* high,
) noexcept nogil:
    """Find the origin and the two bounds. Returns whether the limits agree."""
    if is_forwards:
        origin[0] = start
        low[0] = minus(start, cap)
        high[0] = minus(start, floor)
        return not less(cap, floor) and not less(cap, start)
    origin[0] = finish if less(floor, finish) else floor
    low[0] = minus(floor, origin[0])
    high[0] = minus(cap, origin[0])
    return not less(cap, floor)


cdef inline bint find_bounds(const Limits* limits, Bounds* bounds) noexcept nogil:
    """False if the limits disagree, or if they are too large to be compared here."""
    cdef dg_wide floor = limits.floor, cap = limits.cap
    cdef dg_wide start = limits.start, finish = limits.finish
    if not apply_rules(
        floor, cap, start, finish, limits.is_forwards,
        &bounds.origin, &bounds.low, &bounds.high,
    ):
        return False
    bounds.most_need = dg_minus(start, finish) if limits.is_forwards else no_bound(1)
    # A number beyond 2**124 was cut as it was read. That does no harm to a very high cap or
    # a very low floor, which count as no bound. For any other limit that is this large, the
    # exact value matters, so Python must work out the bounds.
    return (
        is_in_range(bounds.origin)
        and dg_less(floor, no_bound(1))
        and dg_less(no_bound(-1), cap)
    )


cdef inline void set_bounds(
    Grid* grid, const Bounds* bounds, bint is_forwards
) noexcept nogil:
    """Give a grid its bounds, after its doors have been set.

    If nothing can survive, this removes the doors from which the sweep would begin.
    """
    cdef Doors* goals = &grid.entrances if is_forwards else &grid.exits
    grid.whole.low = bounds.low if is_in_range(bounds.low) else no_bound(-1)
    grid.whole.high = bounds.high if is_in_range(bounds.high) else no_bound(1)
    grid.most_need = bounds.most_need
    if is_negative(bounds.high):  # No route survives, but bad cells must still be found.
        grid.whole.low = grid.whole.high = dg_widen(0)
        goals.area.height = goals.area.width = goals.listed.count = 0


cdef inline dg_wide health_for(
    dg_wide need, dg_wide origin, bint is_forwards
) noexcept nogil:
    """The health that a need stands for."""
    return dg_minus(origin, need) if is_forwards else dg_plus(origin, need)
