// Brings the cells of a plane to a visitor, whatever their type and layout.
#pragma once

#include "chunk.h"
#include "transpose.h"

namespace {

// Copies the real cells of the runs, and zeros for all the others.
template <class Int, size_t rows>
DG_INLINE void copy_runs(const dg_plane& plane, Reader<Int> read, const Runs& runs,
                         Int (&out)[rows][chunk_length]) {
  const ptrdiff_t step = plane.column_stride;
  if (!runs.fill_chunk(rows)) std::memset(out, 0, sizeof out);
  if (runs.are_all_real()) {
    const ptrdiff_t stride = plane.row_stride - runs.lag * step;
    return read(address_in(plane, runs.top, runs.start), stride, step, runs.rows, runs.length,
                out[0]);
  }
  for (ptrdiff_t r = 0; r < runs.rows; r++) {
    const auto [column, count, offset] = runs.real(r);
    if (count > 0)
      read(address_in(plane, runs.top + r, column), 0, step, 1, count, out[r] + offset);
  }
}

// Reads the cells of a tile in place where it can, and otherwise through a copy. Any
// walls are left in the scratch space beside them.
template <class Lane>
class Loader {
 public:
  Scratch<Lane>& scratch;

  // `lag` is that of the runs to be visited.
  Loader(const dg_tile& tile, ptrdiff_t lag, Scratch<Lane>& room)
      : scratch(room), plane(tile.cells), walls(tile.walls) {
    if constexpr (sizeof(Lane) == 2) {
      read_cells = reader_of<Lane, int8_t>(plane);
    } else {
      read_cells = reader_for<Lane>(plane);
    }
    if (walls.data) read_walls = reader_for<int8_t>(walls);
    // Telling which misfits lie under a wall takes the copy.
    walls_in_place = walls.type <= DG_UINT8 && walls.column_stride == 1 &&
                     !crowds_cache(walls, lag) && !may_misfit();
    if (!plane.swapped && std::abs(plane.column_stride) == size_in_place(plane.type) &&
        !crowds_cache(plane, lag)) {
      step = plane.column_stride;
    }
  }

  // Fetch as many rows as there are runs, from row `top`, during the coming visits.
  void look_ahead(ptrdiff_t top, ptrdiff_t columns) {
    cells_ahead = {plane, top, breadth<Lane>, columns};
    walls_ahead = {walls, top, breadth<Lane>, columns, sizeof(Lane)};
  }

  // Whether real runs may be longer than a chunk.
  bool takes_long_runs() const { return step != 0 && !walls.data; }

  // Returns whether the walls are valid, and every cell that they leave open fits.
  template <class Visitor>
  bool visit(const Runs& runs, Visitor& visitor) {
    if (walls.data && !store_walls(runs)) return false;
    if (step != 0 && may_read_whole_blocks(runs)) {
      return step > 0 ? visit_in_place<1>(runs, visitor) : visit_in_place<-1>(runs, visitor);
    }
    copy_runs(plane, read_cells, runs, scratch.runs);
    if (may_misfit() && has_open_misfit()) return false;
    return visit_adjacent<Lane, Lane, 1>(reinterpret_cast<const char*>(scratch.runs),
                                         sizeof scratch.runs[0], runs.length, visitor,
                                         cells_ahead);
  }

 private:
  // The size of the types that these lanes read in place, and 0 for the others.
  static ptrdiff_t size_in_place(dg_type type) {
    if (type == DG_INT64) return 8;
    if (sizeof(Lane) == 8) return 0;
    return type == DG_INT32 ? 4 : type == DG_INT16 ? 2 : type == DG_INT8;
  }

  // Lines a multiple of 4096 bytes apart share a set of the cache, and 16 runs in one set
  // evict each other half read. It takes 32 runs if they alternate between two sets.
  static bool crowds_cache(const dg_plane& of, ptrdiff_t lag) {
    if (std::abs(of.row_stride) <= cache_line) return false;
    const size_t between_runs = size_t(of.row_stride - lag * of.column_stride);
    for (int runs = 16; runs <= std::min(breadth<Lane>, 32); runs *= 2) {
      const size_t period = size_t(65536 / runs), slack = size_t(cache_line / runs);
      if ((between_runs + slack) % period <= 2 * slack) return true;
    }
    return false;
  }

  template <int direction, class Visitor>
  bool visit_in_place(const Runs& runs, Visitor& visitor) {
    const char* first = address_in(plane, runs.top, runs.start);
    const ptrdiff_t stride = plane.row_stride - runs.lag * step;
    using Widest = std::conditional_t<sizeof(Lane) == 2, int8_t, int64_t>;
    auto* visit_cells = visit_adjacent<Lane, Widest, direction, Visitor>;
    if constexpr (sizeof(Lane) == 4) {
      if (plane.type == DG_INT8) visit_cells = visit_adjacent<Lane, int8_t, direction>;
      if (plane.type == DG_INT16) visit_cells = visit_adjacent<Lane, int16_t, direction>;
      if (plane.type == DG_INT32) visit_cells = visit_adjacent<Lane, int32_t, direction>;
    }
    return visit_cells(first, stride, runs.length, visitor, cells_ahead);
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
    const char* first = address_in(plane, runs.top, runs.start);
    const ptrdiff_t across = last_run * (plane.row_stride - runs.lag * step);
    const ptrdiff_t begin = std::min(across, none) + (step > 0 ? 0 : size - bytes);
    const ptrdiff_t end = std::max(across, none) + (step > 0 ? bytes : size);
    return begin >= plane.readable_begin - first && end <= plane.readable_end - first;
  }

  bool store_walls(const Runs& runs) {
    const char* first = reinterpret_cast<const char*>(scratch.marks);
    ptrdiff_t stride = chunk_length;
    if (walls_in_place && runs.fill_chunk(breadth<Lane>)) {
      first = address_in(walls, runs.top, runs.start), stride = walls.row_stride - runs.lag;
    } else {
      copy_runs(walls, read_walls, runs, scratch.marks);
    }
    StoreWalls visitor = {each_byte(0), &scratch.walls};
    const ptrdiff_t words = (runs.length - 1) / ptrdiff_t{sizeof(Lane)} + 1;
    visit_adjacent<Lane, Lane, 1>(first, stride, words, visitor, walls_ahead);
    return !any_bit(and_not(visitor.bits, each_byte(1)));
  }

  // Whether the type has values that the lanes do not.
  bool may_misfit() const { return plane.type > (sizeof(Lane) == 8 ? DG_INT64 : DG_INT32); }

  bool has_open_misfit() const {
    const Lane* cells = reinterpret_cast<const Lane*>(scratch.runs);
    Lane lowest = 0;
    for (int k = 0; k < breadth<Lane> * chunk_length; k++) lowest = std::min(lowest, cells[k]);
    if (lowest != unfit<Lane> || !walls.data) return lowest == unfit<Lane>;
    const int8_t* marks = reinterpret_cast<const int8_t*>(scratch.marks);
    lowest = 0;
    for (int k = 0; k < breadth<Lane> * chunk_length; k++)
      lowest = std::min(lowest, Lane(cells[k] & (marks[k] - 1)));
    return lowest == unfit<Lane>;
  }

  const dg_plane &plane, &walls;
  Lookahead cells_ahead, walls_ahead;
  Reader<Lane> read_cells;
  Reader<int8_t> read_walls = nullptr;
  bool walls_in_place;
  ptrdiff_t step = 0;  // the column stride, if the plane is read in place
};

}  // namespace
