// The range of needs that lanes of one width stand for.
//
// A lane holds `need - base`, which is never negative for a real need. So the sign bit
// marks no route, and an unsigned minimum prefers any real need to it.
//
// It builds on block.h.

enum class Rules {
  plain,         // Every cell has a route, and only `low` can be reached.
  plain_moving,  // as plain, with gains on the moves
  bounded,       // A cell may have no route, and either end of the window may be reached.
  walled,        // as bounded, with walls
  moving,        // as bounded, with gains on the moves
  all,           // walls, and gains on the moves
};

constexpr bool is_plain(Rules rules) { return rules < Rules::bounded; }
constexpr bool has_walls(Rules rules) { return rules == Rules::walled || rules == Rules::all; }
constexpr bool has_moves(Rules rules) {
  return rules == Rules::plain_moving || rules >= Rules::moving;
}

DG_INLINE Rules rules_for(const dg_grid& grid, bool may_be_plain) {
  const bool moves = dg_has_moves(&grid);
  if (grid.planes[DG_WALLS].data) return moves ? Rules::all : Rules::walled;
  if (may_be_plain) return moves ? Rules::plain_moving : Rules::plain;
  return moves ? Rules::moving : Rules::bounded;
}

template <class Lane>
struct Window {
  static constexpr Lane top_lane = std::numeric_limits<Lane>::max();
  static constexpr Lane plain_span = top_lane / (sizeof(Lane) / 2);
  // Under any other rules, gains are clamped to this, which exceeds the window's span.
  static constexpr Lane greatest_gain = top_lane / 4 + 1;

  int64_t base;
  Lane lowest, highest;  // the lanes that are real needs
  // To reach an end that is not the grid's own bound is an overflow.
  bool ends_at_low;

  // Whether plain rules can hold a need, with room to spare and no `high` in the way.
  static DG_INLINE bool suits_plain(int64_t low, int64_t high, int64_t need) {
    return low > -DG_LIMIT && low + plain_span < high && need <= low + plain_span / 2;
  }

  // `typical` is some need to be held, around which the window is put.
  DG_INLINE Window(Rules rules, int64_t low, int64_t high, int64_t typical) {
    const bool has_low = low > -DG_LIMIT, has_high = high < DG_LIMIT;
    if (is_plain(rules)) {
      base = low;
      lowest = 0;
      highest = plain_span;
      ends_at_low = true;
      return;
    }
    constexpr int64_t span = greatest_gain - 1;
    const int64_t ceiling = std::min(high, DG_LIMIT - 1);
    const int64_t bottom = std::max(low, std::min(typical + span / 2, ceiling) - span);
    const int64_t top = std::min(bottom + span, ceiling);
    const bool ends_at_high = has_high & (top == high);
    ends_at_low = has_low & (bottom == low);
    // A real `high` is put at the highest lane, so that passing it sets the sign bit, which
    // is no route. Any other top lies far lower, so that passing it shows as an overflow.
    lowest = ends_at_high ? Lane(top_lane - (top - bottom)) : greatest_gain;
    highest = Lane(lowest + (top - bottom));
    base = int64_t(uint64_t(bottom) - uint64_t(lowest));
  }

  // The lane that shows an overflow at the bottom, or else 0, which no need reaches.
  DG_INLINE Lane too_low() const { return ends_at_low ? 0 : lowest; }

  // The lane for a need of 0, which is that of an exit.
  bool holds_goal() const { return base <= -lowest && base >= -highest; }
  Lane goal() const { return Lane(-base); }

  // Returns whether they are all in the window.
  DG_INLINE bool to_lanes(const dg_wide* needs, ptrdiff_t count, Lane* out) const {
    const uint64_t offset = uint64_t(base), least = uint64_t(lowest);
    const uint64_t span = uint64_t(highest) - least;
    uint64_t outside = 0;
    for (ptrdiff_t i = 0; i < count; i++) {
      const uint64_t lane = needs[i].low - offset;
      const uint64_t no_route = 0 - uint64_t(needs[i].high == DG_NO_ROUTE);
      // It is not 0 if the need takes more than 64 bits.
      const uint64_t lost = uint64_t(needs[i].high ^ int64_t(needs[i].low) >> 63);
      outside |= (lost | uint64_t(lane - least > span)) & ~no_route;
      out[i] = Lane(lane | no_route);
    }
    return !outside;
  }

  DG_INLINE dg_wide to_need(Lane lane) const {
    const int64_t need = int64_t(uint64_t(base) + uint64_t(lane));
    return dg_halves(lane < 0 ? DG_NO_ROUTE : need >> 63, lane < 0 ? 0 : uint64_t(need));
  }

  DG_INLINE void to_needs(const Lane* from, ptrdiff_t count, dg_wide* out) const {
    for (ptrdiff_t i = 0; i < count; i++) out[i] = to_need(from[i]);
  }
};
