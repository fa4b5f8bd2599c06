// Sweeps a strip of rows by anti-diagonals, whose cells do not depend on each other.
//
// Diagonal d holds cell (r, d - r) of each row r, and they are swept from the highest d
// down. The last row is always in the last lane, so a short strip leaves the first idle.
#pragma once

#include "feed.h"
#include "step.h"

namespace {

struct Strip {
  ptrdiff_t top, height, left, width;

  ptrdiff_t diagonals() const { return height + width - 1; }

  template <class Lane>
  int vectors() const {
    return height <= lanes<Lane> ? 1 : depth;
  }

  // `rows` and `columns` are what the plane has, counted from the corner of the tile.
  template <class Lane>
  DG_INLINE Runs runs_of(const dg_plane& plane, ptrdiff_t rows, ptrdiff_t columns) const {
    const ptrdiff_t real_columns = std::min(width, columns - left);
    const ptrdiff_t count = real_columns ? std::min(height, rows - top) : 0;
    const int skipped = vectors<Lane>() * lanes<Lane> - int(height);
    const char* first = count ? address_in(plane, top, left) : nullptr;
    return {first, plane.row_stride, count, real_columns, 1, vectors<Lane>(), skipped};
  }

  // Whether every lane has a cell on each of these diagonals.
  template <class Lane>
  DG_INLINE bool fills(const Steps& steps) const {
    return height == breadth<Lane> && steps.from == 0 && steps.start >= height - 1 &&
           steps.start + block_length <= width;
  }
};

template <class Lane, int vectors>
struct RowNumbers {
  Lane in_slot[vectors * lanes<Lane>] = {};
  constexpr RowNumbers() {
    for (int r = 0; r < vectors * lanes<Lane>; r++) in_slot[slot<Lane>(r, vectors)] = Lane(r);
  }
};

// What a block of steps reads and writes, besides the borders.
template <class Lane>
struct Blocks {
  const Block<Lane>* planes[DG_PLANES];
  // The rest are null unless they are wanted.
  Block<Lane>* needs;
  Block<Lane>* exits;  // the need to leave by an exit, which becomes the need after the cell
  uint8_t* choices;    // a bit for each slot, for each step
  bool prefers_right;
};

// Takes a strip from one diagonal to the next.
template <class Lane, class AnyStep, int vectors>
struct Diagonals {
  using L = Lanes<Lane>;

  Vector front[vectors];  // the needs on the last diagonal
  AnyStep step;

  // Step k reads the need under the last row from `below[k]`, and writes the first row's
  // to `top[k]`. The lean form takes a whole block in which every lane is busy.
  template <bool is_lean>
  DG_INLINE void sweep(const Strip& strip, const Steps& steps, const Blocks<Lane> blocks,
                       const Lane* below, Lane* top) {
    // A lane is busy while its column is under the width. With this bias, a signed
    // comparison tests both ends.
    constexpr Lane bias = unfit<Lane>;
    const Vector past_end = L::splat(Lane(bias + strip.width));
    Vector columns[vectors];
    DG_UNROLL for (int v = 0; v < vectors; v++) {
      static constexpr RowNumbers<Lane, vectors> numbers;
      const Vector skipped = L::splat(Lane(vectors * lanes<Lane> - strip.height));
      const Vector row = L::sub(load(numbers.in_slot + v * lanes<Lane>), skipped);
      const Vector column = L::sub(L::splat(Lane(steps.start + steps.to)), row);
      columns[v] = bit_xor(L::where(L::greater(L::splat(0), row), L::splat(-1), column),
                           L::splat(bias));
    }

    const ptrdiff_t from = is_lean ? 0 : steps.from, to = is_lean ? block_length : steps.to;
    DG_UNROLL_BY(2) for (ptrdiff_t k = to - 1; k >= from; k--) {
      const Vector wrapped = L::shift_in(front[0], below + k);
      DG_UNROLL for (int v = 0; v < vectors; v++) {
        const Vector down = v + 1 < vectors ? front[v + 1] : wrapped;
        if constexpr (is_lean) {
          front[v] = need_of<true>(down, L::splat(0), blocks, k, v);
        } else {
          columns[v] = L::add(columns[v], L::splat(-1));
          const auto is_busy = L::greater(past_end, columns[v]);
          const Vector idle = L::where(is_busy, L::splat(0), L::splat(-1));
          front[v] = L::where(is_busy, need_of<false>(down, idle, blocks, k, v), front[v]);
          if (blocks.needs) blocks.needs->set(k, v, front[v]);
        }
      }
      top[k] = L::first(front[0]);
    }
  }

  template <bool is_lean>
  DG_INLINE Vector need_of(Vector down, Vector blocked, const Blocks<Lane>& blocks, ptrdiff_t k,
                           int v) {
    Vector right = front[v];
    if constexpr (AnyStep::has_walls) {
      blocked = bit_or(blocked, step.blocked_by(blocks.planes[DG_WALLS]->get(k, v)));
    }
    if constexpr (AnyStep::has_moves) {
      down = step.before_move(down, blocks.planes[DG_DOWN]->get(k, v), blocked);
      right = step.before_move(right, blocks.planes[DG_RIGHT]->get(k, v), blocked);
    }
    Vector after = step.lesser(down, right);
    if constexpr (!is_lean && sizeof(Lane) > 2) {
      if (blocks.choices) note(L::equal(after, blocks.prefers_right ? right : down), blocks, k, v);
      if (!AnyStep::is_plain && blocks.exits) {
        after = step.lesser(after, blocks.exits->get(k, v));
        blocks.exits->set(k, v, after);
      }
    }
    const Vector cell = blocks.planes[DG_CELLS]->get(k, v);
    return step.template before<(!is_lean || AnyStep::has_walls)>(after, cell, blocked);
  }

  template <class Mask>
  static DG_INLINE void note(Mask mask, const Blocks<Lane>& blocks, ptrdiff_t k, int v) {
    const uint32_t bits = L::bits(mask), place = uint32_t(v * lanes<Lane>);
    uint8_t* to = blocks.choices + k * (breadth<Lane> / 8) + place / 8;
    if constexpr (lanes<Lane> >= 8) {
      std::memcpy(to, &bits, lanes<Lane> / 8);
    } else {
      *to = uint8_t(place % 8 ? *to | bits << place % 8 : bits);
    }
  }
};

}  // namespace
