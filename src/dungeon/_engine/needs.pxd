# Arithmetic on needs of one word or of two, so that the single-row DP is written once.

from libc.stdint cimport int8_t, int16_t, int32_t, int64_t, uint64_t

from dungeon._engine.grid cimport has_route, is_within_limits, no_route
from dungeon._engine.job cimport BAD_INPUT, DONE, TOO_WIDE, Outcome
from dungeon._engine.kernel cimport (
    DG_INVALID,
    DG_LIMIT,
    DG_NO_ROUTE,
    dg_fits_word,
    dg_grid,
    dg_less,
    dg_lesser,
    dg_minus,
    dg_narrow,
    dg_wide,
    dg_widen,
    dg_words,
)

ctypedef fused Need:
    int64_t
    dg_wide

ctypedef fused Gain:
    int8_t
    int16_t
    int32_t
    int64_t
    dg_wide


cdef extern from *:
    """
    /* No route, in one word. It stays above the limit when a gain is taken from it. */
    #define DG_FAR (DG_LIMIT + DG_LIMIT / 2)
    """
    const int64_t DG_FAR
    bint likely(bint) nogil


cdef struct Bounds:
    dg_wide wide_low, wide_high
    int64_t low
    # In one word, a need is exact and has a route if it is at most `span` above `least`.
    uint64_t least, span
    bint has_high
    Outcome outcome


cdef inline Bounds bounds_of(const dg_grid* grid) noexcept nogil:
    cdef int64_t low = dg_narrow(grid.low), high = dg_narrow(grid.high)
    cdef uint64_t least = max(low, 1 - DG_LIMIT), most = min(high, DG_LIMIT - 1)
    return Bounds(grid.low, grid.high, low, least, most - least, high < DG_LIMIT, DONE)


cdef inline Need before(Need after, Gain gain, Bounds* bounds) noexcept nogil:
    """The need before a gain. If it is not exact, the outcome in `bounds` says why."""
    cdef int64_t word
    cdef dg_wide wide
    if Need is int64_t and Gain is not dg_wide:
        if Gain is int64_t:
            if not likely(<uint64_t>gain + DG_LIMIT // 4 < DG_LIMIT // 2):
                bounds.outcome = TOO_WIDE
                return DG_FAR
        word = max(<int64_t>(<uint64_t>after - <uint64_t>gain), bounds.low)
        if likely(<uint64_t>word - bounds.least <= bounds.span):
            return word
        if after != DG_FAR and not (word > bounds.low and bounds.has_high):
            bounds.outcome = TOO_WIDE
        return DG_FAR
    elif Need is dg_wide:
        if Gain is dg_wide:
            wide = gain
            if wide.high == DG_INVALID:
                bounds.outcome = BAD_INPUT
                return no_route()
        else:
            wide = dg_widen(gain)
        if not likely(has_route(after)):
            return after
        wide = dg_minus(after, wide)
        if not dg_less(bounds.wide_low, wide):
            if not is_within_limits(bounds.wide_low):
                bounds.outcome = TOO_WIDE
            return bounds.wide_low
        if likely(not dg_less(bounds.wide_high, wide)):
            return wide
        if not is_within_limits(bounds.wide_high):
            bounds.outcome = TOO_WIDE
        return no_route()
    else:
        bounds.outcome = TOO_WIDE
        return after


cdef inline Need lesser(Need a, Need b) noexcept nogil:
    if Need is int64_t:
        return min(a, b)
    else:
        return dg_lesser(a, b)


cdef inline bint is_less(Need a, Need b) noexcept nogil:
    if Need is int64_t:
        return a < b
    else:
        return dg_less(a, b)


cdef inline dg_wide to_wide(Need need) noexcept nogil:
    if Need is int64_t:
        return dg_words(DG_NO_ROUTE if need == DG_FAR else need >> 63, need)
    else:
        return need


cdef inline bint from_wide(dg_wide wide, Need* need) noexcept nogil:
    """Returns whether it fits."""
    if Need is int64_t:
        if not has_route(wide):
            need[0] = DG_FAR
            return True
        need[0] = wide.low
        return dg_fits_word(wide) and -DG_LIMIT < need[0] < DG_LIMIT
    else:
        need[0] = wide
        return True
