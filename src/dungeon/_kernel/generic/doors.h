// Finds the listed doors that lie on a block of diagonals, in constant time for each.
// It builds on strip.h.

class StripDoors {
 public:
  // `room` has 32 bits for each diagonal.
  DG_INLINE StripDoors(dg_doors all, const dg_tile& tile, const Strip& strip, uint32_t* room) {
    if (all.count) find(all, tile.top + strip.top, tile.left + strip.left, strip, room);
  }

  DG_INLINE bool lie_on(ptrdiff_t start, ptrdiff_t stop) const {
    uint32_t any = 0;
    for (ptrdiff_t d = start; rows && d < stop; d++) any |= rows[d];
    return any;
  }

  // Where the blocks before `stop` that hold no door begin, but not before `start`.
  DG_INLINE ptrdiff_t clear_from(ptrdiff_t start, ptrdiff_t stop) const {
    if (!rows) return start;
    while (stop > start && !lie_on(stop - block_length, stop)) stop -= block_length;
    return stop;
  }

  // Calls `visit` with the step and the row of each door of the steps, last first.
  template <class Visitor>
  DG_INLINE void each(const Steps& steps, Visitor visit) const {
    for (ptrdiff_t k = steps.to - 1; k >= steps.from; k--) {
      for (uint32_t left = rows[steps.start + k]; left; left &= left - 1)
        visit(k, lowest_bit(left));
    }
  }

  // The last door of a row that has not yet been taken.
  DG_INLINE dg_door& take(int r) { return *--ends[r]; }

 private:
  DG_NOINLINE void find(dg_doors doors, ptrdiff_t top, ptrdiff_t left, const Strip& strip,
                        uint32_t* room) {
    static_assert(breadth<int32_t> <= 32);
    doors.count = dg_find_door(doors, top + strip.height, 0);
    for (ptrdiff_t last_row = -1;; doors.count--) {
      dg_skip_doors(&doors, left, strip.width);
      dg_door* const end = doors.at + doors.count;
      const ptrdiff_t r = doors.count ? end[-1].row - top : -1;
      if (r < 0) return;
      if (!rows) std::fill_n(rows = room, strip.diagonals(), 0);
      if (r != last_row) ends[last_row = r] = end;
      rows[r + end[-1].column - left] |= uint32_t{1} << r;
    }
  }

  uint32_t* rows = nullptr;  // For each diagonal, a bit for each row that has a door on it.
  dg_door* ends[breadth<int32_t>];
};
