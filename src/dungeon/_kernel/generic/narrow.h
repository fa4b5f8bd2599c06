// Sweeps a strip of int8 cells in 16-bit lanes, which doubles the cells in a step.
//
// A step moves a need by at most 128. So if the needs going into a stretch of steps lie
// close together, then none in it can leave a 16-bit window around them. The window is
// placed again for each stretch, and between stretches the needs are held in 32 bits.
//
// It builds on sweeper.h.

// Lane INT16_MIN is the bottom of the window, so saturating there raises a need to `low`.
struct NarrowStep : Step<int16_t, Rules::plain> {
  template <bool some_blocked>
  static DG_INLINE Vector better_move(Vector a, Vector b, Vector) {
    return L::min(a, b);
  }

  template <bool some_blocked>
  static DG_INLINE Vector before(Vector after, Vector gain, Vector) {
    return L::sub_saturated(after, gain);
  }

  template <bool may_hold_no_route, class Mask>
  static DG_INLINE Vector before_if(Mask is_busy, Vector after, Vector gain, Vector,
                                    Vector held) {
    return L::where(is_busy, L::sub_saturated(after, gain), held);
  }
};

constexpr int narrow_height = breadth<int16_t>;
constexpr int stretch_length = 128;
constexpr int32_t narrow_drift = 128 * stretch_length;

// The least and greatest of some 32-bit lanes, leaving out -1, which is no route.
struct Spread {
  uint32_t lowest = UINT32_MAX;
  int32_t highest = 0;

  DG_INLINE void include(const int32_t* needs, ptrdiff_t count) {
    for (ptrdiff_t i = 0; i < count; i++) {
      lowest = uint32_t(needs[i]) < lowest ? uint32_t(needs[i]) : lowest;
      highest = needs[i] > highest ? needs[i] : highest;
    }
  }
};

// A closed border becomes the highest need of the window. No cell takes it as its best way on,
// because under plain rules every cell has a real route.
DG_INLINE void to_16_bits(const int32_t* needs, ptrdiff_t count, int32_t base, int16_t* out) {
  for (ptrdiff_t i = 0; i < count; i++) {
    const uint32_t above_base = uint32_t(needs[i]) - uint32_t(base);
    out[i] = int16_t((above_base < UINT16_MAX ? above_base : UINT16_MAX) ^ 0x8000);
  }
}

DG_INLINE void to_32_bits(const int16_t* needs, ptrdiff_t count, int32_t base, int32_t* out) {
  for (ptrdiff_t i = 0; i < count; i++) out[i] = needs[i] + (base - INT16_MIN);
}

bool suits_narrow_lanes(const dg_tile& tile) {
  const dg_plane& cells = tile.grid.planes[DG_CELLS];
  return range_of(cells) == DG_INT8 && std::abs(cells.column_stride) == 1 && !tile.table.data &&
         !tile.choices.bits && !tile.entrances.count && tile.grid.width >= stretch_length;
}

// Takes and gives 32-bit lanes, under plain rules. Returns 0 if it is done. Otherwise
// `column` is unchanged, and it returns the diagonal where the needs lie too far apart.
DG_NOINLINE ptrdiff_t sweep_narrow_strip(const dg_grid& grid, const Strip& strip,
                                         const int32_t* below, int32_t* top, int32_t* column,
                                         RunCopies& copies) {
  const dg_plane& plane = grid.planes[DG_CELLS];
  Feed<int16_t> cells(plane, copies);
  cells.aim(strip.runs_of<int16_t>(plane, grid.height, grid.width));
  cells.ahead = Lookahead::above(plane, grid, strip.top, narrow_height);
  int32_t front[narrow_height];
  for (int r = 0; r < narrow_height; r++) front[slot<int16_t>(r, depth)] = column[r];
  int16_t narrow_below[2 * narrow_height + stretch_length] = {};
  int16_t narrow_top[stretch_length], narrow_front[narrow_height];

  for (ptrdiff_t stop = strip.diagonals(); stop > 0;) {
    // The first stretch is long enough for every row to start in it.
    const ptrdiff_t start = std::max<ptrdiff_t>(stop - stretch_length + 15, 0) & -block_length;
    const ptrdiff_t lag = narrow_height - 1, begin = std::max<ptrdiff_t>(start - lag, 0);
    const ptrdiff_t count = stop - lag - begin;
    Spread spread;
    spread.include(front, narrow_height);
    spread.include(below + begin, count);
    const int32_t base = std::max(int32_t(spread.lowest) - narrow_drift, 0);
    if (spread.highest - base >= UINT16_MAX - narrow_drift || base > INT32_MAX - UINT16_MAX) {
      return std::max<ptrdiff_t>(start, 1);
    }

    to_16_bits(front, narrow_height, base, narrow_front);
    to_16_bits(below + begin, count, base, narrow_below + begin - (start - lag));
    Diagonals<int16_t, NarrowStep, depth> diagonals = {};
    diagonals.below = narrow_below;
    diagonals.top = narrow_top;
    diagonals.origin = start;
    DG_UNROLL for (int v = 0; v < depth; v++) {
      diagonals.front[v] = load(narrow_front + v * lanes<int16_t>);
    }
    for (ptrdiff_t next = stop; next > start;) {
      if (next <= strip.full_stop() && next > strip.full_start()) {
        const ptrdiff_t first = std::max(start, strip.full_start());
        diagonals.sweep_full(cells, first, next);
        next = first;
      } else {
        const Steps steps = Steps::before(next);
        diagonals.sweep_block<true, false>(strip, steps, cells, nullptr, {});
        next = steps.start + steps.from;
      }
    }
    DG_UNROLL for (int v = 0; v < depth; v++) {
      store(narrow_front + v * lanes<int16_t>, diagonals.front[v]);
    }
    to_32_bits(narrow_front, narrow_height, base, front);
    to_32_bits(narrow_top, stop - start, base, top + start);
    stop = start;
  }
  for (int r = 0; r < narrow_height; r++) column[r] = front[slot<int16_t>(r, depth)];
  return 0;
}

// Sweeps a strip of that height as two in 32-bit lanes.
bool sweep_halves(Sweeper<int32_t>& sweeper, const Strip& strip, const int32_t* below,
                  int32_t* top, int32_t* column) {
  constexpr ptrdiff_t half = breadth<int32_t>;
  return sweeper.sweep({strip.top + half, half, strip.left, strip.width}, below, top,
                       column + half) &&
         sweeper.sweep({strip.top, half, strip.left, strip.width}, top, top, column);
}

// As `Sweeper::sweep`, in 16-bit lanes where it can be. Needs climb steeply toward a closed
// border, so it is mostly the right end of a strip that takes 32 bits.
bool sweep_mixed(Sweeper<int32_t>& sweeper, Strip strip, const int32_t* below, int32_t* top,
                 int32_t* column) {
  constexpr ptrdiff_t steep_columns = 256;
  const auto find_steep = [&] {
    const dg_tile& tile = sweeper.tile;
    const ptrdiff_t steep =
        sweep_narrow_strip(tile.grid, strip, below, top, column, sweeper.copies);
    if (!steep) dg_count(tile.tally, DG_STRIPS_16, strip.height * strip.width);
    return steep;
  };
  const ptrdiff_t steep = find_steep();
  if (!steep) return true;
  const ptrdiff_t cut = std::max<ptrdiff_t>(steep - steep_columns, 0);
  const Strip right_end = {strip.top, strip.height, cut, strip.width - cut};
  if (!sweep_halves(sweeper, right_end, below, top, column)) return false;
  if (!cut) return true;
  int32_t finished[narrow_height];  // Idle lanes write past the end of a strip.
  std::memcpy(finished, top + cut, sizeof finished);
  strip.width = cut;
  if (find_steep() && !sweep_halves(sweeper, strip, below, top, column)) return false;
  std::memcpy(top + cut, finished, sizeof finished);
  return true;
}
