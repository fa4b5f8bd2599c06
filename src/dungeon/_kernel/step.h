// The recurrence on one vector of independent cells.
//
// A lane holds `need - base`, which is never negative for a real need. So the sign bit
// marks no route, and an unsigned minimum prefers any real need to it.
#pragma once

#include "platform.h"

namespace {

template <class Lane>
constexpr int lanes = sizeof(Vector) / sizeof(Lane);
// How many rows of a strip, or grids of a stack, advance in one step.
template <class Lane>
constexpr int breadth = depth* lanes<Lane>;

DG_INLINE bool any_bit(Vector v) {
  uint64_t words[lanes<uint64_t>], all = 0;
  store(words, v);
  for (uint64_t word : words) all |= word;
  return all != 0;
}

// The range of needs that lanes of one width can stand for.
template <class Lane>
struct Window {
  static constexpr uint64_t span = sizeof(Lane) == 4 ? INT32_MAX : INT64_MAX / 2;

  int64_t base;
  Lane limit;  // the highest lane that is a real need
  // Whether each end is the tile's own bound. Reaching any other end is an overflow.
  bool ends_at_low, ends_at_high;

  // Starts at `low` if that leaves room above `typical`, and is centred otherwise.
  Window(int64_t low, int64_t high, int64_t typical) {
    const int64_t top = high == DG_NO_ROUTE ? high - 1 : high;
    base = low;
    if (distance(low, typical) > span / 2) {
      const int64_t ceiling = typical + int64_t(std::min(span / 2, distance(typical, top)));
      base = ceiling - int64_t(std::min(span, distance(low, ceiling)));
    }
    limit = Lane(std::min(span, distance(base, top)));
    ends_at_low = base == low && low != DG_UNFIT;
    ends_at_high = base + limit == high;
  }

  // Whether a real need can only be raised to `low`, or overflow.
  bool is_plain() const { return ends_at_low && !ends_at_high && uint64_t(limit) == span; }

  bool to_lanes(const int64_t* needs, ptrdiff_t count, Lane* out) const {
    const int64_t lowest = base, highest = base + limit;
    int64_t outside = 0;
    for (ptrdiff_t i = 0; i < count; i++) {
      const int64_t need = needs[i], no_route = -int64_t(need == DG_NO_ROUTE);
      outside |= (-int64_t(need < lowest) | -int64_t(need > highest)) & ~no_route;
      out[i] = Lane(distance(lowest, need) | uint64_t(no_route));
    }
    return !outside;
  }

  template <bool all_have_routes = false>
  void to_needs(const Lane* from, ptrdiff_t count, int64_t* out, ptrdiff_t step = 1) const {
    const uint64_t offset = uint64_t(base);
    for (ptrdiff_t i = 0; i < count; i++) {
      const int64_t lane = from[i];
      out[i * step] =
          !all_have_routes && lane < 0 ? DG_NO_ROUTE : int64_t(offset + uint64_t(lane));
    }
  }

  static uint64_t distance(int64_t from, int64_t to) { return uint64_t(to) - uint64_t(from); }
};

enum class Rules {
  plain,    // every cell has a route
  bounded,  // a cell may have no route, and either end of the window may be reached
  walled,   // the same, with walls
};

template <class Lane, Rules rules>
struct Step {
  using L = Lanes<Lane>;
  static constexpr bool reads_walls = rules == Rules::walled;

  Vector limit, too_high, lowest;

  DG_INLINE void start(const Window<Lane>& window) {
    limit = L::splat(window.limit);
    too_high = L::splat(0);
    lowest = L::splat(-1);
  }

  DG_INLINE void copy(const Step& other) {
    too_high = other.too_high;
    if constexpr (rules != Rules::plain) limit = other.limit, lowest = other.lowest;
  }

  // Only the sign bits of `wall` and `idle` count. An idle lane holds no cell, so its
  // result is to be discarded.
  template <bool some_idle>
  DG_INLINE Vector next(Vector down, Vector right, Vector cell, Vector wall, Vector idle) {
    const Vector ahead = L::min_unsigned(down, right);
    // max(0, ahead - cell), in a form that is exact as an unsigned number.
    const Vector need = L::sub(L::max(ahead, cell), cell);
    if constexpr (rules == Rules::plain) {
      too_high = bit_or(too_high, some_idle ? L::if_negative(idle, L::splat(0), need) : need);
      return need;
    } else {
      Vector blocked = some_idle ? bit_or(ahead, idle) : ahead;
      if constexpr (reads_walls) blocked = bit_or(blocked, wall);
      const Vector no_route = bit_or(blocked, L::sub(limit, need));
      const Vector result = L::if_negative(no_route, L::splat(-1), need);
      too_high = bit_or(too_high, and_not(result, blocked));
      lowest = L::min_unsigned(lowest, result);
      return result;
    }
  }

  // Whether every result so far is right.
  DG_INLINE bool is_exact(const Window<Lane>& window) const {
    if constexpr (rules == Rules::plain) {
      return !any_bit(and_not(too_high, L::splat(Lane(window.span))));
    } else {
      const Vector sign = L::splat(std::numeric_limits<Lane>::min());
      const Vector was_zero = and_not(L::sub(lowest, L::splat(1)), lowest);
      return (window.ends_at_high || !any_bit(bit_and(too_high, sign))) &&
             (window.ends_at_low || !any_bit(bit_and(was_zero, sign)));
    }
  }
};

}  // namespace
