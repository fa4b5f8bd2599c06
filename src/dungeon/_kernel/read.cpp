// Reads rows for the engine. Compiled for the baseline processor.
#include "read.h"

namespace {

template <class Int>
struct Read {
  using Function = void (*)(const char*, const dg_plane&, ptrdiff_t, ptrdiff_t, void*);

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

  // Takes floats as small whole numbers, which is vectorised. Returns whether they all were.
  template <class Float>
  static DG_INLINE bool are_small(const char* first, ptrdiff_t count, Int* __restrict out) {
    using Bits = std::conditional_t<sizeof(Float) == 4, uint32_t, uint64_t>;
    // Adding this rounds to an integer, and leaves it in the low bits.
    constexpr Float shift = sizeof(Float) == 4 ? 0x1.8p23 : 0x1.8p52;
    constexpr Bits half = Bits{1} << (sizeof(Float) == 4 ? 22 : 30);
    Bits fractions = 0, sizes = 0;
    for (ptrdiff_t j = 0; j < count; j++) {
      const Float value = load_as<Float>(first + j * sizeof(Float)), sum = value + shift;
      const Float rest = (sum - shift) - value;
      const Bits whole = load_as<Bits>(&sum) - load_as<Bits>(&shift);
      fractions |= load_as<Bits>(&rest), sizes |= whole + half;
      out[j] = Int(std::make_signed_t<Bits>(whole));
    }
    return Bits(fractions << 1) == 0 && sizes < 2 * half;
  }

  template <class Value, bool swapped>
  static void run(const char* first, const dg_plane& plane, ptrdiff_t height, ptrdiff_t width,
                  void* to) {
    constexpr ptrdiff_t size = sizeof(Value);
    const ptrdiff_t step = plane.column_stride;
    for (ptrdiff_t i = 0; i < height; i++) {
      const char* row = first + i * plane.row_stride;
      Int* out = static_cast<Int*>(to) + i * width;
      if constexpr (std::is_floating_point_v<Value> && size <= 8 && !swapped &&
                    (sizeof(Int) == 4 || sizeof(Int) == 8) && FLT_EVAL_METHOD == 0) {
        if (step == size && are_small<Value>(row, width, out)) continue;
      }
      // With a known step, it is vectorised.
      if (sizeof(Value) < sizeof(Int) && step == size) {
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
  // Rows that follow one another are one run, which is long enough to vectorise.
  if (plane->row_stride == width * plane->column_stride) width *= height, height = 1;
  read(address_in(*plane, top, left), *plane, height, width, out);
}
