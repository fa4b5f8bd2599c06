// Reads rows for the engine. Compiled for the baseline processor.
#include "read.h"

namespace {

template <class Int>
struct ReadRow {
  template <class Value, bool swapped>
  static void run(const char* first, ptrdiff_t stride, ptrdiff_t count, Int* out) {
    for (ptrdiff_t j = 0; j < count; j++) {
      out[j] = read_value<Int, Value, swapped>(first + j * stride);
    }
  }
};

}  // namespace

void dg_read_words(const dg_plane* plane, ptrdiff_t row, ptrdiff_t column, ptrdiff_t count,
                   int64_t* out) {
  const auto read = for_values_of<ReadRow<int64_t>>(*plane);
  read(address_in(*plane, row, column), plane->column_stride, count, out);
}

void dg_read_wides(const dg_plane* plane, ptrdiff_t row, ptrdiff_t column, ptrdiff_t count,
                   dg_wide* out) {
  const auto read = for_values_of<ReadRow<dg_wide>>(*plane);
  read(address_in(*plane, row, column), plane->column_stride, count, out);
}
