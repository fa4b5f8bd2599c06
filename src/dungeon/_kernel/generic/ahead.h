// Prefetching.
//
// The hardware prefetches a few streams of reads, but not one for each lane. So while
// one strip is swept, the next is fetched at the same pace, in the order of its addresses.
//
// It builds on kernel.h alone.

constexpr int cache_line = 64;

class Lookahead {
 public:
  Lookahead() = default;

  // Over `rows` rows of a plane from (`top`, `left`), of which each step reads one column.
  Lookahead(const dg_plane& plane, ptrdiff_t top, ptrdiff_t left, ptrdiff_t rows,
            ptrdiff_t columns) {
    const ptrdiff_t down = plane.row_stride, across = plane.column_stride;
    if (std::abs(across) > cache_line / 4) return;
    const ptrdiff_t first_row = down < 0 ? top + rows - 1 : top;
    const ptrdiff_t first_column = across < 0 ? left + columns - 1 : left;
    row = next = uintptr_t(plane.data) + uintptr_t(first_row * down + first_column * across);
    row_stride = uintptr_t(std::abs(down));
    row_bytes = uintptr_t(columns * std::abs(across));
    pace = uintptr_t(rows * std::abs(across));
    is_far = uintptr_t(rows) * row_bytes > 8192;
    if (row_bytes == row_stride) row_bytes = UINTPTR_MAX;
  }

  // Over the strip above row `top`, unless the grid is small enough to be in the cache. After
  // the top of a low tile of full width, the next strip is the lowest of the tile to the left.
  static DG_INLINE Lookahead above(const dg_plane& plane, const dg_grid& grid, ptrdiff_t top,
                                   ptrdiff_t rows) {
    const ptrdiff_t bytes = grid.height * grid.width * std::abs(plane.column_stride);
    const bool is_piece = std::max(grid.height, grid.width) == DG_WIDEST_TILE;
    if ((bytes < 1 << 21 && !is_piece) || plane.row_stride == 0) return {};
    if (top > 0 || bytes >= 1 << 22) return {plane, top - rows, 0, rows, grid.width};
    rows = std::min(rows, grid.height);
    return {plane, grid.height - rows, -grid.width, rows, grid.width};
  }

  // Over the grids of a stack that lie close together, ahead of the group from grid `first`. A
  // small group takes less time than memory does, so then it runs two groups ahead.
  // It goes at half pace, since each cell advances it twice: at its load and at its step.
  static Lookahead over_stack(const dg_plane& plane, ptrdiff_t first, ptrdiff_t group) {
    const ptrdiff_t bytes = plane.layer_stride, size = std::abs(plane.column_stride);
    // The plane may begin at any grid of the stack, and at any corner of it.
    const char* begin = plane.data - (plane.data - plane.readable_begin) % bytes;
    const dg_plane grids = {begin, bytes, size, 0, DG_BOOL, false, {}, {}, 0};
    const ptrdiff_t groups = group * bytes <= 1 << 16 ? 2 : 1;
    return {grids, first + groups * group, 0, group / 2, bytes / size};
  }

  DG_INLINE void advance(ptrdiff_t steps) {
    if (!pace) return;
    const uintptr_t bytes = uintptr_t(steps) * pace;
    if (is_far) {
      for (uintptr_t at = 0; at < bytes; at += cache_line) DG_PREFETCH(next + at, true);
    } else {
      for (uintptr_t at = 0; at < bytes; at += cache_line) DG_PREFETCH(next + at, false);
    }
    next += bytes;
    if (next - row >= row_bytes) next = row += row_stride;
  }

 private:
  uintptr_t next = 0, row = 0, row_stride = 0, row_bytes = UINTPTR_MAX, pace = 0;
  bool is_far = true;
};
