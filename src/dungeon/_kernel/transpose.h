// Turns runs of cells, which lie along memory, into vectors, which lie across the runs.
//
// There are `breadth` runs. Cell k of them all makes `depth` vectors, in which run r has
// lane `r / depth` of vector `r % depth`. A visitor is called with each k and those
// vectors, from the last k to the first. Loops work on a local visitor, which stays in
// registers only if its `copy` goes member by member.
#pragma once

#include "ahead.h"
#include "step.h"

namespace {

constexpr int block_bytes = 16;

// Where run r lives, when the vectors are stored one after another.
template <class Lane>
constexpr int slot(ptrdiff_t run) {
  return int(size_t(run) % depth * lanes<Lane> + size_t(run) / depth);
}

// out[i] receives lane i of the block at each of `lanes` addresses.
template <class Lane>
DG_INLINE void transpose(const char* first, ptrdiff_t stride, Vector* out) {
  constexpr int side = block_bytes / sizeof(Lane), rounds = side == 8 ? 3 : side / 2;
  DG_UNROLL for (int i = 0; i < side; i++) {
    out[i] = load_blocks(first + i * stride, side * stride);
  }
  DG_UNROLL for (int round = 0; round < rounds; round++) {
    Vector zipped[side];
    DG_UNROLL for (int i = 0; i < side / 2; i++) {
      zipped[2 * i] = Lanes<Lane>::zip_low(out[i], out[i + side / 2]);
      zipped[2 * i + 1] = Lanes<Lane>::zip_high(out[i], out[i + side / 2]);
    }
    DG_UNROLL for (int i = 0; i < side; i++) out[i] = zipped[i];
  }
}

// Cell i of a transposed block, widened or narrowed to the lane.
template <class Lane, class Cell>
DG_INLINE Vector cell_of(const Vector* words, int i, Vector& lost_bits) {
  using L = Lanes<Lane>;
  if constexpr (sizeof(Cell) < sizeof(Lane)) {
    constexpr int per_word = sizeof(Lane) / sizeof(Cell), bits = 8 * sizeof(Cell);
    return L::signed_field(words[i / per_word], i % per_word * bits, bits);
  } else if constexpr (sizeof(Cell) > sizeof(Lane)) {
    const Vector low = words[2 * i], high = words[2 * i + 1];
    lost_bits = bit_or(lost_bits, bit_xor(high, L::signed_field(low, 31, 1)));
    return low;
  } else {
    return words[i];
  }
}

// Visits runs of adjacent signed cells, and returns whether they all fit the lanes.
// It reads whole blocks. `direction` is -1 where the runs go backwards through memory.
template <class Lane, class Cell, int direction, class Visitor>
DG_NOINLINE bool visit_adjacent(const char* first, ptrdiff_t run_stride, ptrdiff_t length,
                                Visitor& visitor, Lookahead& ahead) {
  constexpr int size = sizeof(Cell), per_block = block_bytes / size;
  Visitor visit;
  visit.copy(visitor);
  Vector lost_bits = Lanes<Lane>::splat(0);
  if (direction < 0) first -= block_bytes - size;
  for (ptrdiff_t k = (length - 1) & -per_block; k >= 0; k -= per_block) {
    ahead.advance(per_block);
    Vector words[depth][block_bytes / sizeof(Lane)];
    DG_UNROLL for (int v = 0; v < depth; v++) {
      transpose<Lane>(first + direction * k * size + v * run_stride, depth * run_stride,
                      words[v]);
    }
    DG_UNROLL for (int i = per_block - 1; i >= 0; i--) {
      if (!Visitor::takes_whole_blocks && k + i >= length) continue;
      Vector cells[depth];
      DG_UNROLL for (int v = 0; v < depth; v++) {
        const int in_block = direction > 0 ? i : per_block - 1 - i;
        cells[v] = cell_of<Lane, Cell>(words[v], in_block, lost_bits);
      }
      visit(k + i, cells);
    }
  }
  visitor.copy(visit);
  return sizeof(Cell) <= sizeof(Lane) || !any_bit(lost_bits);
}

}  // namespace
