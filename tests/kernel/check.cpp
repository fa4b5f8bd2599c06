// Checks one vector kernel against a scalar loop, with no Python, so that it can run
// under an emulator. KERNEL names the kernel; the argument is the number of cases.
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <random>
#include <vector>

#include "platform.h"

namespace {

using Needs = std::vector<int64_t>;

std::mt19937_64 bits(1);
int64_t between(int64_t low, int64_t high) {
  return int64_t(uint64_t(low) + bits() % (uint64_t(high) - uint64_t(low) + 1));
}
bool one_in(int n) { return bits() % unsigned(n) == 0; }

struct Type {
  dg_type type;
  int size, value_bits;
};
constexpr Type cell_types[] = {{DG_INT8, 1, 7},   {DG_INT16, 2, 15},   {DG_INT32, 4, 31},
                               {DG_INT64, 8, 62}, {DG_FLOAT32, 4, 23}, {DG_FLOAT64, 8, 52}};
constexpr Type wall_type = {DG_BOOL, 1, 1};

// Values in memory of exactly their size, with a random step between columns.
struct Stored {
  Needs values;
  std::unique_ptr<char[]> memory;
  dg_plane plane = {};

  void store(Type type, ptrdiff_t height, ptrdiff_t width) {
    const ptrdiff_t step = type.size * (one_in(4) ? -1 : one_in(6) ? 2 : 1);
    const ptrdiff_t count = ptrdiff_t(values.size());
    const ptrdiff_t bytes = (count - 1) * std::abs(step) + type.size;
    memory.reset(new char[size_t(bytes)]());
    char* first = memory.get() + (step < 0 ? bytes - type.size : 0);
    for (ptrdiff_t k = 0; k < count; k++) {
      const float single = float(values[k]);
      const double twice = double(values[k]);
      const void* from = &values[k];
      if (type.type == DG_FLOAT32) from = &single;
      if (type.type == DG_FLOAT64) from = &twice;
      std::memcpy(first + k * step, from, size_t(type.size));
    }
    plane = {first, width * step, step, height * width * step, type.type, false, {}, {}};
    if (one_in(2)) plane.readable_begin = memory.get(), plane.readable_end = &memory[0] + bytes;
  }
};

struct Case {
  Stored cells, walls;
  dg_tile tile = {};
  int64_t scale;

  Case(ptrdiff_t layers, ptrdiff_t height, ptrdiff_t width) {
    const Type type = cell_types[bits() % 6];
    scale = int64_t{1} << std::min<int64_t>(type.value_bits, between(2, one_in(4) ? 62 : 30));
    const int64_t most = scale / between(1, 4) - 1;
    const bool has_walls = one_in(3);
    for (ptrdiff_t k = 0; k < layers * height * width; k++) {
      cells.values.push_back(between(-scale, most));
      walls.values.push_back(has_walls && one_in(20));
    }
    cells.store(type, height, width);
    if (has_walls) walls.store(wall_type, height, width);
    const int64_t low = between(-5, 5);
    const int64_t high = one_in(3) ? low + between(0, scale) : DG_NO_ROUTE;
    tile = {cells.plane, walls.plane, height, width, low, high, nullptr, width, 1, 1};
  }

  // Returns whether every need fits int64.
  bool sweep(ptrdiff_t layer, Needs& row, Needs& column, Needs& table) const {
    for (ptrdiff_t i = tile.height - 1; i >= 0; i--) {
      for (ptrdiff_t j = tile.width - 1; j >= 0; j--) {
        const ptrdiff_t k = i * tile.width + j, at = layer * tile.height * tile.width + k;
        int64_t need = std::min(row[j], column[i]);
        if (need == DG_NO_ROUTE || walls.values[at]) {
          need = DG_NO_ROUTE;
        } else if (__builtin_sub_overflow(need, cells.values[at], &need)) {
          if (tile.high == DG_NO_ROUTE) return false;
          need = DG_NO_ROUTE;
        } else {
          need = need > tile.high ? DG_NO_ROUTE : std::max(need, tile.low);
        }
        table[k] = row[j] = column[i] = need;
      }
    }
    return true;
  }

  Needs border(ptrdiff_t length) const {
    Needs needs(size_t(length), DG_NO_ROUTE);
    const int64_t highest = std::min(tile.high, tile.low + scale);
    const int openings = one_in(2) ? 1 : 9;
    for (int64_t& need : needs) {
      if (one_in(openings)) need = between(tile.low, highest);
    }
    return needs;
  }

  // A kernel that declined everything would never be wrong, so it may decline only this.
  bool is_huge() const { return scale > int64_t{1} << 50; }
};

char workspace[DG_WORKSPACE_BYTES];

bool check_tile() {
  const ptrdiff_t height = between(1, one_in(3) ? 140 : 40);
  const ptrdiff_t width = one_in(200) ? +DG_WIDEST_TILE : between(1, one_in(3) ? 400 : 70);
  Case test(1, height, width);
  Needs row = test.border(width), column = test.border(height), table(size_t(height * width));
  Needs top = row, left = column, needs = table;
  if (one_in(3)) test.tile.table = needs.data();
  const ptrdiff_t spacing = test.tile.table_spacing = one_in(2) ? 1 : between(2, 150);
  if (!KERNEL.sweep(&test.tile, top.data(), left.data(), workspace)) {
    return test.is_huge() && top == row && left == column;
  }
  if (!test.sweep(0, row, column, table) || top != row || left != column) return false;
  for (ptrdiff_t k = 0; test.tile.table && k < height * width; k++) {
    const ptrdiff_t j = k % width;
    if (needs[k] != (j * spacing < width ? table[k - j + j * spacing] : 0)) return false;
  }
  return true;
}

bool check_group() {
  const ptrdiff_t height = between(1, 9), width = between(1, one_in(9) ? 128 : 9);
  const ptrdiff_t count = KERNEL.group_size * between(1, 3);
  const Case test(count, height, width);
  Needs needs(size_t(count), 0), table(size_t(height * width));
  const ptrdiff_t done = KERNEL.solve_groups(&test.tile, count, needs.data(), workspace);
  for (ptrdiff_t layer = 0; layer < done; layer++) {
    Needs row(size_t(width), DG_NO_ROUTE), column(size_t(height), DG_NO_ROUTE);
    row.back() = test.tile.low;
    if (!test.sweep(layer, row, column, table) || needs[layer] != row[0]) return false;
  }
  return done == count || test.is_huge();
}

}  // namespace

int main(int, char** arguments) {
  const int count = std::atoi(arguments[1]);
  for (int number = 0; number < count; number++) {
    if (!(number % 4 ? check_tile() : check_group())) {
      std::printf("%s: case %d fails\n", KERNEL.name, number);
      return 1;
    }
  }
  std::printf("%s: %d cases agree with the scalar loop\n", KERNEL.name, count);
}
