// The recurrence on one vector of independent cells.
#pragma once

#include "../read.h"
#include "window.h"

namespace {

// No step tests for overflow. Each folds its needs and gains into a running maximum and
// minimum, and `is_exact` looks at those once, when a whole strip has been swept.
template <class Lane, Rules rules>
struct Step {
  using L = Lanes<Lane>;
  static constexpr bool is_plain = rules == Rules::plain;
  static constexpr bool has_walls = rules == Rules::walled || rules == Rules::all;
  static constexpr bool has_moves = rules >= Rules::moving;
  static constexpr int first_plane = has_walls ? DG_WALLS : DG_CELLS;
  static constexpr int last_plane = has_moves ? DG_DOWN : DG_CELLS;

  Vector low, most_need, least_need, least_gain, wall_bits;

  DG_INLINE void start(const Window<Lane>& window) {
    low = L::splat(window.lowest);
    most_need = least_gain = wall_bits = L::splat(0);
    least_need = L::splat(-1);
  }

  // Only what these rules use, so that the rest takes no registers.
  DG_INLINE void copy(const Step& other) {
    most_need = other.most_need;
    if constexpr (!is_plain) {
      low = other.low, least_need = other.least_need, least_gain = other.least_gain;
    }
    if constexpr (has_walls) wall_bits = other.wall_bits;
  }

  static DG_INLINE Vector lesser(Vector a, Vector b) { return L::min_unsigned(a, b); }

  // Turns walls of 1 into a mask of -1, and notes any other value, which is bad input.
  DG_INLINE Vector blocked_by(Vector walls) {
    wall_bits = bit_or(wall_bits, walls);
    return L::sub(L::splat(0), walls);
  }

  // The need before a gain, given the need after it. Where `blocked` is -1 there is no
  // route, whatever the gain.
  template <bool some_blocked>
  DG_INLINE Vector before(Vector after, Vector gain, Vector blocked) {
    if constexpr (is_plain) {
      // max(0, after - gain), in a form that is exact as an unsigned number.
      const Vector need = L::sub(L::max(after, gain), gain);
      most_need = bit_or(most_need, need);
      return need;
    } else {
      constexpr Lane most = Window<Lane>::greatest_gain;
      if constexpr (some_blocked) gain = bit_or(gain, blocked);
      least_gain = L::min(least_gain, gain);
      // A gain this large carries any need out of the window, as a larger one would, but
      // it cannot wrap round.
      gain = L::max(L::min(gain, L::splat(most)), L::splat(-most));
      // Where there is no route, the lower bound gets the sign bit. The unsigned maximum
      // then keeps that bit, so no gain can bring the route back.
      const Vector sign = L::splat(unfit<Lane>);
      const Vector bound = some_blocked ? bit_or(low, blocked) : low;
      const Vector need =
          L::max_unsigned(L::sub(after, gain), bit_or(bit_and(after, sign), bound));
      most_need = L::max(most_need, need);
      least_need = L::min_unsigned(least_need, need);
      return need;
    }
  }

  // The same, in the lanes that have a cell. The others keep what they `held`.
  template <bool may_hold_no_route, class Mask>
  DG_INLINE Vector before_if(Mask is_busy, Vector after, Vector gain, Vector blocked,
                             Vector held) {
    if constexpr (is_plain) {
      const Vector need = L::where(is_busy, L::sub(L::max(after, gain), gain), held);
      most_need =
          bit_or(most_need, may_hold_no_route ? L::where(is_busy, need, L::splat(0)) : need);
      return need;
    } else {
      return L::where(is_busy, before<true>(after, gain, blocked), held);
    }
  }

  // The plain step knows no sign bit, so a closed border becomes the highest need. That
  // never beats a real one, though it may tie.
  static DG_INLINE Vector without_no_route(Vector needs) {
    return is_plain ? bit_and(needs, L::splat(Window<Lane>::plain_span)) : needs;
  }

  // A move into a wall may hold anything, so one to a cell with no route is not read.
  template <bool some_blocked>
  DG_INLINE Vector before_move(Vector after, Vector gain, Vector blocked) {
    return before<some_blocked>(after, gain,
                                has_walls ? bit_or(blocked, L::signs(after)) : blocked);
  }

  DG_INLINE bool is_exact(const Window<Lane>& window, const dg_grid& grid) const {
    const Vector highest = L::splat(window.highest);
    if constexpr (is_plain) {
      return !any_bit(and_not(most_need, highest));
    } else {
      uint32_t failed = L::bits(L::greater(most_need, highest));
      if (!window.ends_at_low) failed |= L::bits(L::equal(least_need, low));
      if (sizeof(Lane) == 4 || has_fractions(grid)) {
        failed |= L::bits(L::equal(least_gain, L::splat(unfit<Lane>)));
      }
      return !failed && !(has_walls && any_bit(and_not(wall_bits, L::splat(1))));
    }
  }

  static bool has_fractions(const dg_grid& grid) {
    for (const dg_plane& plane : grid.planes) {
      if (plane.data && plane.type >= DG_FLOAT16) return true;
    }
    return false;
  }
};

// The function `Operation::run<rules>`, for rules that are known only at run time.
template <class Operation>
DG_INLINE auto under(Rules rules) {
  switch (rules) {
    case Rules::plain: return Operation::template run<Rules::plain>;
    case Rules::bounded: return Operation::template run<Rules::bounded>;
    case Rules::walled: return Operation::template run<Rules::walled>;
    case Rules::moving:
      return Operation::template run < Operation::takes_moves ? Rules::moving
                                                              : Rules::bounded > ;
    default:
      return Operation::template run < Operation::takes_moves ? Rules::all : Rules::walled > ;
  }
}

}  // namespace
