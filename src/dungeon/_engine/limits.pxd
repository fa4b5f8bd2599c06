# The floor, the cap, the start and the finish: their rules, stated once for compiled code.
# `_input/limits.py` states the same rules for Python, and explains them.

from dungeon._engine.grids cimport Doors, Grid, is_negative, is_within_limits, no_bound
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


cdef inline bint find_bounds(const Limits* limits, Bounds* bounds) noexcept nogil:
    """False if the limits disagree, or if they are too large to be compared here."""
    cdef dg_wide floor = limits.floor, cap = limits.cap, finish = limits.finish
    if limits.is_forwards:
        bounds.origin = limits.start
        bounds.low = dg_minus(limits.start, cap)
        bounds.high = dg_minus(limits.start, floor)
        bounds.most_need = dg_minus(limits.start, finish)
    else:
        bounds.origin = finish if dg_less(floor, finish) else floor
        bounds.low = dg_minus(floor, bounds.origin)
        bounds.high = dg_minus(cap, bounds.origin)
        bounds.most_need = no_bound(1)
    if dg_less(cap, floor) or (limits.is_forwards and dg_less(cap, limits.start)):
        return False
    # A number beyond 128 bits was cut as it was read. That does no harm to a very high cap
    # or a very low floor, since no route can reach those.
    return (
        is_within_limits(bounds.origin)
        and dg_less(floor, no_bound(1))
        and dg_less(no_bound(-1), cap)
    )


cdef inline void set_bounds(
    Grid* grid, const Bounds* bounds, bint is_forwards
) noexcept nogil:
    """The grid must have its doors already."""
    cdef Doors* goals = &grid.entrances if is_forwards else &grid.exits
    grid.whole.low = bounds.low if is_within_limits(bounds.low) else no_bound(-1)
    grid.whole.high = bounds.high if is_within_limits(bounds.high) else no_bound(1)
    grid.most_need = bounds.most_need
    if is_negative(bounds.high):  # No route survives, but bad cells must still be found.
        grid.whole.low = grid.whole.high = dg_widen(0)
        goals.area.height = goals.area.width = goals.listed.count = 0


cdef inline dg_wide health_for(
    dg_wide need, dg_wide origin, bint is_forwards
) noexcept nogil:
    """The health that a need stands for."""
    return dg_minus(origin, need) if is_forwards else dg_plus(origin, need)
