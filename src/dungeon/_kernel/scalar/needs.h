// Arithmetic on needs of 64 bits and of 128, so that the scalar loop is written once.

// No step tests for overflow. The borders of a tile begin within half of DG_LIMIT, and gains
// must be so small that all the steps across the tile cannot use up the other half.
template <bool has_low = true>
struct Needs64 {
  using Need = int64_t;
  // Small gains move this too, but never below DG_LIMIT, where the real needs end.
  static constexpr Need no_route = DG_LIMIT + DG_LIMIT / 2;
  // A route crosses a tile in under 4 * DG_WIDEST_TILE gains.
  static constexpr uint64_t small_gain = DG_LIMIT / 16 / DG_WIDEST_TILE;

  Need low, high;
  uint64_t gain_bits = 0;  // All gains so far were small if this is below twice `small_gain`.

  static DG_INLINE Need bound(dg_wide given) { return dg_narrow(given); }

  dg_outcome outcome() const { return gain_bits < 2 * small_gain ? DG_DONE : DG_TOO_WIDE; }

  static DG_INLINE bool is_bad(Need gain) { return gain == DG_INVALID; }
  static DG_INLINE bool less(Need a, Need b) { return a < b; }
  static DG_INLINE Need lesser(Need a, Need b) { return b < a ? b : a; }

  template <class Gain>
  DG_INLINE Need minus(Need after, Gain gain) {
    if constexpr (sizeof(Gain) == 8) gain_bits |= uint64_t(gain) + small_gain;
    return Need(uint64_t(after) - uint64_t(gain));
  }

  DG_INLINE Need raised(Need need) const { return has_low && need < low ? low : need; }

  // On a thin grid, nearly all cells have a route or nearly none, so this is well predicted.
  DG_INLINE Need bounded(Need need) const {
    if (DG_LIKELY(need <= high)) return raised(need);
    DG_KEEP_BRANCH;
    return no_route;
  }

  static DG_INLINE dg_wide to_wide(Need need) {
    return dg_halves(need >= DG_LIMIT ? DG_NO_ROUTE : need >> 63, uint64_t(need));
  }

  DG_INLINE Need from_wide(dg_wide need) {
    if (need.high == DG_NO_ROUTE) return no_route;
    if (!dg_fits_64(need) || need.low + DG_LIMIT / 2 >= uint64_t{DG_LIMIT}) gain_bits = ~0ull;
    return Need(need.low);
  }

  // As a table of 64 bits takes it, where DG_LIMIT or more is no route.
  DG_INLINE int64_t to_entry(Need need) { return need; }
};

// Every step is checked. A bound at DG_WIDE_LIMIT is none, so to reach it is an overflow.
struct Needs128 {
  using Need = dg_wide;
  static constexpr Need no_route = {0, DG_NO_ROUTE};

  Need low, high;
  dg_outcome failure = DG_DONE;

  static DG_INLINE Need bound(dg_wide given) { return given; }

  dg_outcome outcome() const { return failure; }

  static DG_INLINE bool is_bad(Need gain) { return gain.high == DG_INVALID; }
  static DG_INLINE bool less(Need a, Need b) { return dg_less(a, b); }
  static DG_INLINE Need lesser(Need a, Need b) { return dg_lesser(a, b); }

  DG_INLINE Need minus(Need after, int64_t gain) {
    return after.high == DG_NO_ROUTE ? after : dg_minus(after, dg_widen(gain));
  }

  DG_INLINE Need minus(Need after, dg_wide gain) {
    if (is_bad(gain)) return failure = DG_BAD_INPUT, no_route;
    return after.high == DG_NO_ROUTE ? after : dg_minus(after, gain);
  }

  DG_INLINE Need raised(Need need) const { return less(need, low) ? low : need; }

  DG_INLINE Need bounded(Need need) {
    if (need.high == DG_NO_ROUTE) return need;
    if (less(low, need) && !less(high, need)) return need;
    const bool is_low = !less(low, need);
    if (std::abs((is_low ? low : high).high) >= DG_WIDE_LIMIT) failure = DG_TOO_WIDE;
    return is_low ? low : no_route;
  }

  static DG_INLINE dg_wide to_wide(Need need) { return need; }
  static DG_INLINE Need from_wide(dg_wide need) { return need; }

  DG_INLINE int64_t to_entry(Need need) {
    const int64_t entry = dg_narrow(need);
    if (need.high != DG_NO_ROUTE && std::abs(entry) == DG_LIMIT) failure = DG_TOO_WIDE;
    return entry;
  }
};
