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

  // The lanes that hold no row.
  template <class Lane>
  int skipped() const {
    return vectors<Lane>() * lanes<Lane> - int(height);
  }

  // `rows` and `columns` are what the plane has, counted from the corner of the tile.
  template <class Lane>
  DG_INLINE Runs runs_of(const dg_plane& plane, ptrdiff_t rows, ptrdiff_t columns) const {
    const ptrdiff_t real_columns = std::min(width, columns - left);
    const ptrdiff_t count = real_columns ? std::min(height, rows - top) : 0;
    const char* first = count ? address_in(plane, top, left) : nullptr;
    return {first, plane.row_stride, count, real_columns, vectors<Lane>(), skipped<Lane>()};
  }

  // The first block, and the end of the last, in which every lane has a cell.
  ptrdiff_t full_start() const { return (height - 1 + block_length - 1) & -block_length; }
  ptrdiff_t full_stop() const { return width & -block_length; }
};

template <class Lane, int vectors>
struct RowNumbers {
  Lane in_slot[vectors * lanes<Lane>] = {};
  constexpr RowNumbers() {
    for (int r = 0; r < vectors * lanes<Lane>; r++) in_slot[slot<Lane>(r, vectors)] = Lane(r);
  }
};

// What a block of steps notes for a route or for doors.
template <class Lane>
struct Notes {
  Block<Lane>*
      exits;  // null, or the need of ending at each cell; it receives the need after the cell
  uint8_t* choices;  // a bit for each slot, for each step
  bool prefers_right;
};

// Takes a strip from one diagonal to the next.
template <class Lane, class AnyStep, int vectors>
struct Diagonals {
  using L = Lanes<Lane>;
  // Common types get a loop that reads and steps in one. Each adds to the size of the code.
  template <class Value, int direction>
  static constexpr bool is_worth_own_code =
      std::is_signed_v<Value>&& std::is_integral_v<Value> &&
      (!AnyStep::has_moves || (sizeof(Value) >= 4 && sizeof(Lane) == 4 && !AnyStep::has_walls));

  Vector front[vectors];  // the needs on the last diagonal
  AnyStep step;
  Feed<Lane>* feeds;  // one for each plane
  // Diagonal `origin + k` reads the need under the last row from `below[k]`, and writes
  // that of the first row to `top[k]`.
  ptrdiff_t origin;
  const Lane* below;
  Lane* top;

  DG_INLINE void copy(const Diagonals& other) {
    DG_UNROLL for (int v = 0; v < vectors; v++) front[v] = other.front[v];
    step.copy(other.step);
    feeds = other.feeds, origin = other.origin, below = other.below, top = other.top;
  }

  DG_INLINE void begin_block(ptrdiff_t start) {
    if constexpr (AnyStep::has_walls) feeds[DG_WALLS].read(start);
    if constexpr (AnyStep::has_moves) {
      if (feeds[DG_RIGHT].is_present()) feeds[DG_RIGHT].read(start);
      if (feeds[DG_DOWN].is_present()) feeds[DG_DOWN].read(start);
    }
  }

  // For a diagonal with a cell in every lane.
  DG_INLINE void operator()(ptrdiff_t d, const Vector* cells) {
    const Vector wrapped = L::shift_in(front[0], below + (d - origin));
    DG_UNROLL for (int v = 0; v < vectors; v++) {
      Vector down = v + 1 < vectors ? front[v + 1] : wrapped, right = front[v];
      const Vector blocked =
          look<AnyStep::has_walls>(down, right, L::splat(0), d & (block_length - 1), v);
      const Vector after = step.template better_move<AnyStep::has_walls>(down, right, blocked);
      const Vector gain = step.template cut<AnyStep::has_walls>(cells[v], blocked);
      front[v] = step.template before<AnyStep::has_walls>(after, gain, blocked);
    }
    top[d - origin] = L::first(front[0]);
  }

  // Blocks in which every lane has a cell. It works on a copy, since an object whose address
  // is passed on cannot stay in registers.
  DG_INLINE void sweep_full(Feed<Lane>& cells, ptrdiff_t start, ptrdiff_t stop) {
    Diagonals lent;
    lent.copy(*this);
    cells.visit(start, stop, lent);
    copy(lent);
  }

  // Steps in which some lanes may have no cell, as at both ends of a strip. It stores each
  // step's needs in `needs`, unless that is null.
  template <bool takes_notes>
  DG_INLINE void sweep_ragged(const Strip& strip, const Steps steps, Feed<Lane>& cells,
                              Block<Lane>* needs, const Notes<Lane> notes) {
    cells.read(steps.start);
    begin_block(steps.start);
    // A lane has a cell while its column lies from 0 to the width. With the sign bit
    // flipped, one signed comparison tests both ends.
    constexpr Lane bias = unfit<Lane>;
    const Vector past_end = L::splat(Lane(bias + strip.width));
    const auto prefers_right = L::greater(L::splat(notes.prefers_right), L::splat(0));
    Vector columns[vectors];
    DG_UNROLL for (int v = 0; v < vectors; v++) {
      static constexpr RowNumbers<Lane, vectors> numbers;
      const Vector skipped = L::splat(Lane(strip.skipped<Lane>()));
      const Vector row = L::sub(load(numbers.in_slot + v * lanes<Lane>), skipped);
      const Vector column = L::sub(L::splat(Lane(steps.start + steps.to)), row);
      columns[v] =
          bit_xor(L::where(L::greater(L::splat(0), row), L::splat(-1), column), L::splat(bias));
    }

    DG_UNROLL_BY(1) for (ptrdiff_t k = steps.to - 1; k >= steps.from; k--) {
      const Vector wrapped = L::shift_in(front[0], below + (steps.start - origin + k));
      DG_UNROLL for (int v = 0; v < vectors; v++) {
        columns[v] = L::add(columns[v], L::splat(-1));
        const auto is_busy = L::greater(past_end, columns[v]);
        Vector down = v + 1 < vectors ? front[v + 1] : wrapped, right = front[v];
        const Vector blocked =
            look<true>(down, right, L::where(is_busy, L::splat(0), L::splat(-1)), k, v);
        Vector after = step.template better_move<true>(down, right, blocked);
        if constexpr (takes_notes) {
          const Vector preferred = L::where(prefers_right, right, down);
          note(L::equal(after, step.template raised<false>(preferred, blocked)), notes.choices,
               k, v);
          if (!AnyStep::is_plain && notes.exits) {
            after = step.lesser(after, notes.exits->get(k, v));
            notes.exits->set(k, v, after);
          }
        }
        front[v] = step.template before_if<takes_notes>(is_busy, after, cells.block.get(k, v),
                                                        blocked, front[v]);
      }
      if (needs) {
        DG_UNROLL for (int v = 0; v < vectors; v++) needs->set(k, v, front[v]);
      }
      top[steps.start - origin + k] = L::first(front[0]);
    }
  }

  // Turns the neighbours' needs into those before the moves to them. Returns `blocked`,
  // with the walls added.
  template <bool some_blocked>
  DG_INLINE Vector look(Vector& down, Vector& right, Vector blocked, ptrdiff_t k, int v) {
    if constexpr (AnyStep::has_walls) {
      blocked = bit_or(blocked, step.blocked_by(feeds[DG_WALLS].block.get(k, v)));
    }
    if constexpr (AnyStep::has_moves) {
      const Vector to_down = feeds[DG_DOWN].block.get(k, v);
      const Vector to_right = feeds[DG_RIGHT].block.get(k, v);
      down =
          step.before_move(down, step.template cut_move<some_blocked>(to_down, down, blocked));
      right = step.before_move(right,
                               step.template cut_move<some_blocked>(to_right, right, blocked));
    }
    return blocked;
  }

  template <class Mask>
  static DG_INLINE void note(Mask mask, uint8_t* choices, ptrdiff_t k, int v) {
    const uint32_t bits = L::bits(mask), place = uint32_t(v * lanes<Lane>);
    uint8_t* to = choices + k * (breadth<Lane> / 8) + place / 8;
    if constexpr (lanes<Lane> >= 8) {
      std::memcpy(to, &bits, lanes<Lane> / 8);
    } else {
      *to = uint8_t(place % 8 ? *to | bits << place % 8 : bits);
    }
  }
};

}  // namespace
