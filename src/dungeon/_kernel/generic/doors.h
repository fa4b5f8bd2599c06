// Finds the doors that lie on a block of diagonals.
#pragma once

#include "strip.h"

namespace {

class StripDoors {
 public:
  DG_INLINE StripDoors(dg_doors all, const dg_tile& tile, const Strip& of)
      : strip{tile.top + of.top, of.height, tile.left + of.left, of.width} {
    if (all.count) find(all);
  }

  DG_INLINE bool lie_on(const Steps& steps) const {
    return doors.count && is_marked[(steps.start + steps.from) / block_length];
  }

  // Where the blocks before `stop` that hold no door begin, but not before `start`.
  DG_INLINE ptrdiff_t clear_from(ptrdiff_t start, ptrdiff_t stop) const {
    if (!doors.count) return start;
    while (stop > start && !is_marked[stop / block_length - 1]) stop -= block_length;
    return stop;
  }

  // Calls `visit` with each door of the steps, its step, and its row in the strip.
  template <class Visitor>
  DG_INLINE void each(const Steps& steps, Visitor visit) const {
    for (ptrdiff_t row = doors.at[0].row; row <= doors.at[doors.count - 1].row; row++) {
      const ptrdiff_t r = row - strip.top, first = strip.left + steps.start - r;
      const ptrdiff_t end = std::min(first + steps.to, strip.left + strip.width);
      ptrdiff_t n = dg_find_door(doors, row, std::max(first + steps.from, strip.left));
      for (; n < doors.count && doors.at[n].row == row && doors.at[n].column < end; n++) {
        visit(doors.at[n], doors.at[n].column - first, r);
      }
    }
  }

 private:
  DG_NOINLINE void find(dg_doors all) {
    const ptrdiff_t begin = dg_find_door(all, strip.top, 0);
    doors = {all.at + begin, dg_find_door(all, strip.top + strip.height, 0) - begin};
    std::memset(is_marked, 0, size_t(strip.diagonals() / block_length + 1));
    for (ptrdiff_t n = 0; n < doors.count; n++) {
      const ptrdiff_t r = doors.at[n].row - strip.top, column = doors.at[n].column - strip.left;
      if (0 <= column && column < strip.width) is_marked[(r + column) / block_length] = true;
    }
  }

  Strip strip;
  dg_doors doors = {nullptr, 0};
  bool is_marked[(DG_WIDEST_TILE + DG_TALLEST_STRIP) / block_length + 1];
};

}  // namespace
