// Brings the cells of a plane to a visitor, whatever their type and layout.
#pragma once

#include "read.h"
#include "transpose.h"

namespace {

// The longest runs that can be copied or stored.
constexpr int chunk_length = 64;
constexpr int cache_line = 64;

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

template <class Lane>
struct Scratch {
  Chunk cells, walls;
  Lane runs[breadth<Lane>][chunk_length];
};

template <class Room>
Room& room_in(void* workspace) {
  static_assert(sizeof(Room) + cache_line <= DG_WORKSPACE_BYTES);
  const uintptr_t padding = (0 - reinterpret_cast<uintptr_t>(workspace)) % cache_line;
  return *reinterpret_cast<Room*>(static_cast<char*>(workspace) + padding);
}

// Reads a plane in place where it can, and otherwise through a copy of the real cells.
template <class Lane>
class Loader {
 public:
  Loader(const dg_plane& source, Scratch<Lane>& room)
      : plane(source), scratch(room), read(reader_for<Lane>(source)) {
    const ptrdiff_t size = size_in_place(plane.type);
    if (!plane.swapped && std::abs(plane.column_stride) == size) step = plane.column_stride;
  }

  // Whether real runs of any length are read in place.
  bool is_adjacent() const { return step != 0; }

  // Returns whether every cell fits. A copy overlooks those that `walls` cover.
  template <class Visitor>
  bool visit(const Runs& runs, Visitor& visitor, const Loader* walls = nullptr) const {
    if (is_adjacent() && may_read_whole_blocks(runs)) {
      return step > 0 ? visit_in_place<1>(runs, visitor) : visit_in_place<-1>(runs, visitor);
    }
    return copy(runs, walls) &&
           visit_adjacent<Lane, Lane, 1>(reinterpret_cast<const char*>(scratch.runs),
                                         sizeof scratch.runs[0], runs.length, visitor);
  }

  bool store(const Runs& runs, Chunk& chunk, const Loader* walls = nullptr) const {
    StoreIn visitor = {&chunk};
    return visit(runs, visitor, walls);
  }

 private:
  // The size of the types that these lanes read in place, and 0 for the others.
  static ptrdiff_t size_in_place(dg_type type) {
    if (type == DG_INT64) return 8;
    if (sizeof(Lane) == 8) return 0;
    return type == DG_INT32 ? 4 : type == DG_INT16 ? 2 : type == DG_INT8 || type == DG_BOOL;
  }

  template <int direction, class Visitor>
  bool visit_in_place(const Runs& runs, Visitor& visitor) const {
    const char* first = address(runs.top, runs.start);
    const ptrdiff_t stride = plane.row_stride - runs.lag * step, n = runs.length;
    if constexpr (sizeof(Lane) == 2) {
      return visit_adjacent<Lane, int8_t, direction>(first, stride, n, visitor);
    } else {
      if constexpr (sizeof(Lane) == 4) {
        switch (step * direction) {
          case 1: return visit_adjacent<Lane, int8_t, direction>(first, stride, n, visitor);
          case 2: return visit_adjacent<Lane, int16_t, direction>(first, stride, n, visitor);
          case 4: return visit_adjacent<Lane, int32_t, direction>(first, stride, n, visitor);
        }
      }
      return visit_adjacent<Lane, int64_t, direction>(first, stride, n, visitor);
    }
  }

  bool may_read_whole_blocks(const Runs& runs) const {
    constexpr ptrdiff_t last_run = breadth<Lane> - 1, none = 0;
    const ptrdiff_t size = std::abs(step);
    const ptrdiff_t bytes = (runs.length * size + block_bytes - 1) & -block_bytes;
    if (runs.rows > last_run && runs.start >= last_run * runs.lag &&
        bytes <= (runs.columns - runs.start) * size) {
      return true;
    }
    if (!plane.readable_begin) return false;
    const char* first = address(runs.top, runs.start);
    const ptrdiff_t across = last_run * (plane.row_stride - runs.lag * step);
    const ptrdiff_t begin = std::min(across, none) + (step > 0 ? 0 : size - bytes);
    const ptrdiff_t end = std::max(across, none) + (step > 0 ? bytes : size);
    return begin >= plane.readable_begin - first && end <= plane.readable_end - first;
  }

  bool copy(const Runs& runs, const Loader* walls) const {
    for (ptrdiff_t r = 0; r < runs.rows; r++) {
      const auto [column, count, offset] = runs.real(r);
      if (count <= 0) continue;
      Lane* cells = scratch.runs[r] + offset;
      if (read(address(runs.top + r, column), plane.column_stride, count, cells)) continue;
      if (!walls || !walls->cover_misfits(runs.top + r, column, count, cells)) return false;
    }
    return true;
  }

  bool cover_misfits(ptrdiff_t row, ptrdiff_t column, ptrdiff_t count, const Lane* cells) const {
    Lane walls[chunk_length], exposed = 0;
    read(address(row, column), plane.column_stride, count, walls);
    for (ptrdiff_t i = 0; i < count; i++) {
      exposed |= Lane((cells[i] == unfit<Lane>) & (walls[i] == 0));
    }
    return !exposed;
  }

  const char* address(ptrdiff_t row, ptrdiff_t column) const {
    return plane.data + row * plane.row_stride + column * plane.column_stride;
  }

  const dg_plane& plane;
  Scratch<Lane>& scratch;
  Reader<Lane> read;
  ptrdiff_t step = 0;  // the column stride, if the plane can be read in place
};

// The cells of a tile, with the walls stored beside them if there are any.
template <class Lane>
struct Feed {
  Loader<Lane> cells, walls;
  Scratch<Lane>& scratch;
  bool has_walls;

  Feed(const dg_tile& tile, Scratch<Lane>& room)
      : cells(tile.cells, room),
        walls(tile.walls.data ? tile.walls : tile.cells, room),
        scratch(room),
        has_walls(tile.walls.data != nullptr) {}

  template <class Visitor>
  bool visit(const Runs& runs, Visitor& visitor) const {
    if (has_walls && !walls.store(runs, scratch.walls)) return false;
    return cells.visit(runs, visitor, has_walls ? &walls : nullptr);
  }
};

}  // namespace
