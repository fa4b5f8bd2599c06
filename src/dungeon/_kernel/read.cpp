// Reads rows for the engine. Compiled for the baseline processor.
#include "read.h"

namespace {

template <class Int>
struct Read {
  template <class Value, bool swapped>
  static DG_INLINE void run_of(const char* first, ptrdiff_t step, ptrdiff_t count, Int* out) {
    for (ptrdiff_t j = 0; j < count; j++) {
      if constexpr (sizeof(Int) == 1) {
        out[j] =
            Int(std::min<uint64_t>(read_value<int64_t, Value, swapped>(first + j * step), 2));
      } else {
        out[j] = read_value<Int, Value, swapped>(first + j * step);
      }
    }
  }

  template <class Value, bool swapped>
  static void run(const char* first, const dg_plane& plane, ptrdiff_t height, ptrdiff_t width,
                  void* to) {
    constexpr ptrdiff_t size = sizeof(Value);
    const ptrdiff_t step = plane.column_stride;
    for (ptrdiff_t i = 0; i < height; i++) {
      const char* row = first + i * plane.row_stride;
      Int* out = static_cast<Int*>(to) + i * width;
      if (sizeof(Value) < sizeof(Int) &&
          step == size) {  // With a known step, it is vectorised.
        run_of<Value, swapped>(row, size, width, out);
      } else {
        run_of<Value, swapped>(row, step, width, out);
      }
    }
  }
};

}  // namespace

void dg_read(const dg_plane* plane, ptrdiff_t top, ptrdiff_t left, ptrdiff_t height,
             ptrdiff_t width, dg_type type, void* out) {
  const auto read = type == DG_INT64   ? for_values_of<Read<int64_t>>(*plane)
                    : type == DG_INT32 ? for_values_of<Read<int32_t>>(*plane)
                    : type == DG_WIDE  ? for_values_of<Read<dg_wide>>(*plane)
                                       : for_values_of<Read<uint8_t>>(*plane);
  read(address_in(*plane, top, left), *plane, height, width, out);
}
