// The recurrence on one vector of independent cells.
// It builds on block.h and window.h.

// No step tests for overflow. Each folds its needs and gains into a running maximum and
// minimum, and `is_exact` looks at those once, when a whole strip has been swept.
template <class Lane, Rules rules>
struct Step {
  using L = Lanes<Lane>;
  static constexpr bool is_plain = ::is_plain(rules), has_walls = ::has_walls(rules);
  static constexpr bool has_moves = ::has_moves(rules);
  static constexpr int first_plane = has_walls ? DG_WALLS : DG_CELLS;
  static constexpr int last_plane = has_moves ? DG_DOWN : DG_CELLS;

  Vector low, most_need, least_need, least_gain, wall_bits;

  DG_INLINE void start(Vector lowest) {
    low = lowest;
    most_need = least_gain = wall_bits = L::splat(0);
    least_need = L::splat(-1);
  }

  // Copies only the members that these rules use, so that the others take no registers.
  DG_INLINE void copy(const Step& other) {
    most_need = other.most_need;
    if constexpr (!is_plain) low = other.low, least_need = other.least_need;
    if constexpr (!is_plain || has_moves) least_gain = other.least_gain;
    if constexpr (has_walls) wall_bits = other.wall_bits;
  }

  static DG_INLINE Vector lesser(Vector a, Vector b) { return L::min_unsigned(a, b); }

  // Turns walls of 1 into a mask of -1, and notes any other value, which is bad input.
  DG_INLINE Vector blocked_by(Vector walls) {
    wall_bits = bit_or(wall_bits, walls);
    return L::sub(L::splat(0), walls);
  }

  // A gain of the greatest size carries any need out of the window, as a larger one would,
  // but it cannot wrap round. Values of half a lane or less need no cutting.
  template <bool some_blocked>
  DG_INLINE Vector cut(Vector gain, Vector blocked) {
    if constexpr (is_plain) return gain;
    constexpr Lane most = Window<Lane>::greatest_gain;
    if constexpr (some_blocked) gain = bit_or(gain, blocked);
    least_gain = L::min(least_gain, gain);
    return L::max(L::min(gain, L::splat(most)), L::splat(-most));
  }

  // A move into a wall may hold anything, so it is not read where `beyond` is negative.
  template <bool some_blocked>
  DG_INLINE Vector cut_move(Vector gain, Vector beyond, Vector blocked) {
    // An unfit gain acts as a huge loss. The plain step would miss that of the worse move.
    if constexpr (is_plain) least_gain = L::min(least_gain, gain);
    return cut<some_blocked>(gain, has_walls ? bit_or(blocked, L::signs(beyond)) : blocked);
  }

  // The need before a gain that has been cut, given the need after it. Where `blocked` is -1
  // there is no route, whatever the gain.
  template <bool some_blocked>
  DG_INLINE Vector before(Vector after, Vector gain, Vector blocked) {
    if constexpr (is_plain) {
      return noted(before_move(after, gain));
    } else {
      // No real need is below `low`, so the signed minimum is `low` unless there is no route,
      // when it has the sign bit. The unsigned maximum keeps that, so no gain brings it back.
      const Vector bound = some_blocked ? bit_or(low, blocked) : low;
      return noted(L::max_unsigned(L::sub(after, gain), L::min(after, bound)));
    }
  }

  // The same for a move, but only `better_move` finishes it, since the worse is dropped.
  static DG_INLINE Vector before_move(Vector after, Vector gain) {
    // max(0, after - gain), in a form that is exact as an unsigned number.
    if constexpr (is_plain) return L::sub(L::max(after, gain), gain);
    return bit_or(L::sub(after, gain), bit_and(after, L::splat(unfit<Lane>)));
  }

  template <bool some_blocked>
  DG_INLINE Vector raised(Vector need, Vector blocked) const {
    if constexpr (is_plain || !has_moves) return need;
    return L::max_unsigned(need, some_blocked ? bit_or(low, blocked) : low);
  }

  template <bool some_blocked>
  DG_INLINE Vector better_move(Vector down, Vector right, Vector blocked) {
    const Vector need = raised<some_blocked>(lesser(down, right), blocked);
    // The plain step of a lane with no cell has no meaning, so it must not count.
    return has_moves ? noted(is_plain && some_blocked ? and_not(need, blocked) : need) : need;
  }

  DG_INLINE Vector noted(Vector need) {
    most_need = is_plain ? bit_or(most_need, need) : L::max(most_need, need);
    if constexpr (!is_plain) least_need = L::min_unsigned(least_need, need);
    return need;
  }

  // Does `before` in the lanes that have a cell. The others keep what they `held`.
  template <bool may_hold_no_route, class Mask>
  DG_INLINE Vector before_if(Mask is_busy, Vector after, Vector gain, Vector blocked,
                             Vector held) {
    if constexpr (is_plain) {
      const Vector need = L::where(is_busy, before_move(after, gain), held);
      const bool skips_idle = may_hold_no_route || has_moves;
      most_need = bit_or(most_need, skips_idle ? L::where(is_busy, need, L::splat(0)) : need);
      return need;
    } else {
      return L::where(is_busy, before<true>(after, gain, blocked), held);
    }
  }

  // The plain step knows no sign bit, so a closed border becomes the highest need. That
  // never beats a real one, though it may tie. A costly move can pass that, so with moves it
  // becomes a need beyond the window, which shows as an overflow if it wins.
  static DG_INLINE Vector without_no_route(Vector needs) {
    constexpr Lane closed = has_moves ? Window<Lane>::top_lane : Window<Lane>::plain_span;
    return is_plain ? bit_and(needs, L::splat(closed)) : needs;
  }

  // The arguments are those of the window, which may differ from lane to lane.
  DG_INLINE bool is_exact(Vector highest, Vector too_low, const dg_grid& grid) const {
    // An unfit gain was too large for the lane, or no integer.
    if constexpr (!is_plain || has_moves) {
      const bool is_unfit = is_any<Lane>(L::equal(least_gain, L::splat(unfit<Lane>)));
      if (is_unfit && (sizeof(Lane) < 8 || has_fractions(grid))) return false;
    }
    if constexpr (is_plain) {  // `most_need` is an OR here, and `highest` is all low bits.
      return !any_bit(and_not(most_need, highest));
    } else {
      if (is_any<Lane>(L::greater(most_need, highest))) return false;
      if (is_any<Lane>(L::equal(least_need, too_low))) return false;
      return !(has_walls && any_bit(and_not(wall_bits, L::splat(1))));
    }
  }

  static bool has_fractions(const dg_grid& grid) {
    const auto is_float = [](const dg_plane& of) { return of.data && of.type >= DG_FLOAT16; };
    return std::any_of(grid.planes, grid.planes + DG_PLANES, is_float);
  }
};

// The function `Operation::run<rules>`, for rules that are known only at run time.
template <class Operation>
DG_INLINE typename Operation::Function under(Rules rules) {
  switch (rules) {
    case Rules::plain: return &Operation::template run<Rules::plain>;
    case Rules::plain_moving: return &Operation::template run<Rules::plain_moving>;
    case Rules::bounded: return &Operation::template run<Rules::bounded>;
    case Rules::walled: return &Operation::template run<Rules::walled>;
    case Rules::moving: return &Operation::template run<Rules::moving>;
    default: return &Operation::template run<Rules::all>;
  }
}
