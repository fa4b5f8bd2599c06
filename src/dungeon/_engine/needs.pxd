# Arithmetic on needs of one word or of two, so that the single-row DP is written once.
#
# In one word, no step tests for overflow. Borders begin within half the limit, and gains
# must be so small that all the steps across a tile cannot use up the other half.

from libc.stdint cimport int8_t, int16_t, int32_t, int64_t, uint64_t

from dungeon._engine.grid cimport has_route, is_within_limits, no_route
from dungeon._engine.job cimport BAD_INPUT, TOO_WIDE, Outcome
from dungeon._engine.kernel cimport *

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
    /* No route, in one word. Small gains move it, but never below the limit. */
    #define DG_FAR (DG_LIMIT + DG_LIMIT / 2)
    /* A route crosses a tile in under 4 * DG_WIDEST_TILE gains. */
    #define DG_SMALL_GAIN (DG_LIMIT / 16 / DG_WIDEST_TILE)
    """
    const int64_t DG_FAR, DG_SMALL_GAIN
    bint likely(bint) nogil
    bint unlikely(bint) nogil


cdef struct Bounds:
    dg_wide wide_low, wide_high
    int64_t low, high
    uint64_t gain_bits  # These two sum up the steps so far.
    Outcome outcome


cdef inline int64_t bounded(
    int64_t need, const Bounds* bounds, bint has_low, bint has_high
) noexcept nogil:
    need = max(need, bounds.low) if has_low else need
    return DG_FAR if has_high and need > bounds.high else need


cdef inline Need before(
    Need after, Gain gain, Bounds* bounds, bint has_low, bint has_high
) noexcept nogil:
    """What is needed before a gain, if `after` is needed after it."""
    cdef dg_wide wide
    if Need is int64_t and Gain is not dg_wide:
        if Gain is int64_t:
            bounds.gain_bits |= <uint64_t>gain + DG_SMALL_GAIN
        return bounded(<uint64_t>after - <uint64_t>gain, bounds, has_low, has_high)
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
        return after  # Never reached: wide gains are swept with wide needs.


cdef inline bint were_small(const Bounds* bounds) noexcept nogil:
    return bounds.gain_bits < <uint64_t>(2 * DG_SMALL_GAIN)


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
        return dg_words(DG_NO_ROUTE if need >= DG_LIMIT else need >> 63, need)
    else:
        return need


cdef inline bint from_wide(dg_wide wide, Need* need) noexcept nogil:
    """Returns whether it fits."""
    if Need is int64_t:
        need[0] = wide.low if has_route(wide) else DG_FAR
        return not has_route(wide) or (
            dg_fits_word(wide) and wide.low + DG_LIMIT // 2 < <uint64_t>DG_LIMIT
        )
    else:
        need[0] = wide
        return True
