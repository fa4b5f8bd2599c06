// Sweeps a strip of int8 cells in 16-bit lanes, which doubles the cells in a step.
//
// A step moves a need by at most 128. So if the needs going into a chunk lie close
// together, then none in it can leave a 16-bit window around them. The window is placed
// again for each chunk, and between chunks the needs are held in 32 bits.
#pragma once

#include "strip.h"

namespace {

// Lane INT16_MIN is the bottom of the window, so saturating there raises a need to `low`.
struct NarrowStep {
  using L = Lanes<int16_t>;
  static constexpr bool reads_walls = false;

  DG_INLINE void copy(const NarrowStep&) {}

  template <bool some_idle>
  DG_INLINE Vector next(Vector down, Vector right, Vector cell, Vector, Vector) {
    return L::sub(L::min(down, right), cell);
  }
};

constexpr int narrow_height = breadth<int16_t>;
constexpr int narrow_chunk_length = 128;
constexpr int32_t narrow_drift = 128 * narrow_chunk_length;

struct NarrowRoom {
  Scratch<int16_t> scratch;
  int32_t top_row[DG_WIDEST_TILE + narrow_height];
};

// The range of some 32-bit lanes. Both ends pass over -1, which is no route.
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

// No route becomes the top of the window. It never wins, as every cell has a route.
DG_INLINE void narrow(const int32_t* needs, ptrdiff_t count, int32_t base, int16_t* out) {
  for (ptrdiff_t i = 0; i < count; i++) {
    const uint32_t above_base = uint32_t(needs[i]) - uint32_t(base);
    out[i] = int16_t((above_base < UINT16_MAX ? above_base : UINT16_MAX) ^ 0x8000);
  }
}

DG_INLINE void widen(const int16_t* needs, ptrdiff_t count, int32_t base, int32_t* out) {
  for (ptrdiff_t i = 0; i < count; i++) out[i] = needs[i] + (base - INT16_MIN);
}

bool suits_narrow_lanes(const dg_tile& tile) {
  return tile.cells.type == DG_INT8 && std::abs(tile.cells.column_stride) == 1 && !tile.table;
}

// Takes and gives 32-bit lanes, under plain rules. Returns 0 if it is done. Otherwise the
// borders are unchanged, and it returns the diagonal where the needs lie too far apart.
ptrdiff_t sweep_narrow_strip(const dg_tile& tile, const Strip& strip, int32_t* row,
                             int32_t* column, NarrowRoom& room) {
  static_assert(narrow_height <= chunk_length, "every row must start in the first chunk");
  Loader<int16_t> loader(tile, 1, room.scratch);
  loader.look_ahead(strip.top - narrow_height, strip.width);
  Diagonals<int16_t, NarrowStep> diagonals;
  int16_t narrow_front[narrow_height], narrow_row[2 * narrow_height + narrow_chunk_length] = {};
  diagonals.border = narrow_row + narrow_height - 1;
  int32_t front[narrow_height];
  for (int r = 0; r < narrow_height; r++) front[slot<int16_t>(r)] = column[r];
  const ptrdiff_t longest = loader.takes_long_runs() ? narrow_chunk_length : chunk_length;

  for (ptrdiff_t stop = strip.diagonals(); stop > 0;) {
    const Runs runs = strip.next_runs(stop, longest);
    stop = runs.start;
    const auto [first_below, count_below, offset] = runs.real(narrow_height - 1);
    Spread spread;
    spread.include(front, narrow_height);
    spread.include(row + first_below, count_below);
    const int32_t base = std::max(int32_t(spread.lowest) - narrow_drift, 0);
    if (spread.highest - base >= UINT16_MAX - narrow_drift || base > INT32_MAX - UINT16_MAX) {
      return std::max<ptrdiff_t>(runs.start, 1);
    }

    narrow(front, narrow_height, base, narrow_front);
    narrow(row + first_below, count_below, base, narrow_row + offset);
    std::memcpy(diagonals.front, narrow_front, sizeof narrow_front);
    sweep_runs(diagonals, loader, runs, false);
    std::memcpy(narrow_front, diagonals.front, sizeof narrow_front);
    widen(narrow_front, narrow_height, base, front);
    widen(diagonals.border, runs.length, base, room.top_row + runs.start);
  }

  std::memcpy(row, room.top_row, size_t(strip.width) * sizeof *row);
  for (int r = 0; r < narrow_height; r++) column[r] = front[slot<int16_t>(r)];
  return 0;
}

}  // namespace
