// A chunk: the runs of cells that are swept next, and the room where they can wait.
#pragma once

#include "ahead.h"
#include "read.h"
#include "step.h"

namespace {

// Run r is in row `top + r`, from column `start - r * lag`. Only the first `rows` runs,
// and columns 0 to `columns`, hold real cells.
struct Runs {
  ptrdiff_t top, rows, columns;
  ptrdiff_t start, lag, length;

  // The real cells of run r: their first column, their count, and their place in the run.
  struct Real {
    ptrdiff_t column, count, offset;
  };
  DG_INLINE Real real(ptrdiff_t r) const {
    const ptrdiff_t first = start - r * lag, column = std::max<ptrdiff_t>(first, 0);
    return {column, std::min(first + length, columns) - column, column - first};
  }
  bool are_all_real() const { return start >= (rows - 1) * lag && start + length <= columns; }
  bool fill_chunk(ptrdiff_t count) const {
    return rows == count && length == chunk_length && are_all_real();
  }
};

// Vectors that wait in memory for their turn.
struct Chunk {
  Vector at[chunk_length][depth];
};

struct StoreIn {
  static constexpr bool takes_whole_blocks = true;
  Chunk* chunk;

  DG_INLINE void copy(const StoreIn& other) { chunk = other.chunk; }

  DG_INLINE void operator()(ptrdiff_t k, const Vector* cells) {
    DG_UNROLL for (int v = 0; v < depth; v++) chunk->at[k][v] = cells[v];
  }
};

DG_INLINE Vector each_byte(uint8_t byte) {
  return Lanes<int32_t>::splat(int32_t(0x01010101u * byte));
}

// Moves each byte's 0 or 1 to its top bit, and gathers any other bits.
struct StoreWalls {
  static constexpr bool takes_whole_blocks = true;
  Vector bits;
  Chunk* chunk;

  DG_INLINE void copy(const StoreWalls& other) { bits = other.bits, chunk = other.chunk; }

  DG_INLINE void operator()(ptrdiff_t k, const Vector* bytes) {
    DG_UNROLL for (int v = 0; v < depth; v++) {
      bits = bit_or(bits, bytes[v]);
      chunk->at[k][v] =
          bit_xor(Lanes<int32_t>::sub(each_byte(0x80), bytes[v]), each_byte(0x80));
    }
  }
};

template <class Lane>
struct Scratch {
  Chunk cells, walls;
  Lane runs[breadth<Lane>][chunk_length];
  int8_t marks[breadth<Lane>][chunk_length];

  // Walls are transposed while still bytes, several to a lane. Loading them askew puts
  // the wanted byte under the sign bit.
  DG_INLINE Vector wall(size_t k, int v) const {
    const size_t at =
        offsetof(Scratch, walls) + (k / sizeof(Lane) * depth + size_t(v)) * sizeof(Vector);
    return load(reinterpret_cast<const char*>(this) + at + k % sizeof(Lane) -
                (sizeof(Lane) - 1));
  }
};

template <class Room>
Room& room_in(void* workspace) {
  static_assert(sizeof(Room) + cache_line <= DG_WORKSPACE_BYTES);
  const uintptr_t padding = (0 - reinterpret_cast<uintptr_t>(workspace)) % cache_line;
  return *reinterpret_cast<Room*>(static_cast<char*>(workspace) + padding);
}

}  // namespace
