// Reads rectangles of any type, byte order and layout. Compiled for the baseline processor.
#include "read.h"

namespace {

// The whole units that a value counts for. An integer is multiplied exactly, in two halves.
template <class Value>
DG_NOINLINE dg_wide units_of(Value value, int64_t scale) {
  if constexpr (std::is_integral_v<Value>) {
    const dg_wide wide = as_wide(value);
    const int64_t upper = (wide.high * (int64_t{1} << 32) + int64_t(wide.low >> 32)) * scale;
    return dg_minus(dg_halves(upper >> 32, uint64_t(upper) << 32),
                    dg_widen(uint32_t(wide.low) * -scale));
  } else if constexpr (std::is_same_v<Value, dg_wide>) {
    return value;
  } else {
    return float_as_wide(dg_round_scaled(double(value), double(scale)));
  }
}

template <class Int>
struct Read {
  using Function = bool (*)(const char*, const dg_plane&, ptrdiff_t, ptrdiff_t, void*);

  template <class Value, bool swapped>
  static DG_INLINE void run_of(const char* first, ptrdiff_t step, ptrdiff_t count,
                               Int* __restrict out) {
    for (ptrdiff_t j = 0; j < count; j++) {
      const Value value = value_at<Value, swapped>(first + j * step);
      if constexpr (sizeof(Int) == 1) {
        out[j] = Int(std::min<uint64_t>(convert<int64_t>(value), 2));
      } else {
        out[j] = convert<Int>(value);
      }
    }
  }

  // Takes values as small whole numbers of `Float`, which is vectorised. Returns whether they
  // all were. If it `rounds`, they are scaled first, and a fraction is no fault.
  template <class Value, class Float, bool rounds>
  static DG_INLINE bool are_small(const char* first, ptrdiff_t step, ptrdiff_t count,
                                  Float scale, Int* __restrict out) {
    using Bits = std::conditional_t<sizeof(Float) == 4, uint32_t, uint64_t>;
    // Adding this rounds to an integer, and leaves it in the low bits.
    constexpr Float shift = sizeof(Float) == 4 ? 0x1.8p23 : 0x1.8p52;
    constexpr Bits half = Bits{1} << (sizeof(Float) == 4 ? 22 : 30);
    Bits fractions = 0, sizes = 0;
    const auto take = [&](ptrdiff_t j, const char* at) {
      const Float value = Float(load_as<Value>(at)) * (rounds ? scale : 1);
      const Float sum = value + shift, rest = rounds ? 0 : (sum - shift) - value;
      const Bits whole = load_as<Bits>(&sum) - load_as<Bits>(&shift);
      fractions |= load_as<Bits>(&rest), sizes |= whole + half;
      out[j] = Int(std::make_signed_t<Bits>(whole));
    };
    const ptrdiff_t dense = step == sizeof(Value) ? count : 0;  // A known step loads vectors.
    for (ptrdiff_t j = 0; j < dense; j++) take(j, first + j * sizeof(Value));
    for (ptrdiff_t j = dense; j < count; j++) take(j, first + j * step);
    return Bits(fractions << 1) == 0 && sizes < 2 * half;
  }

  // Returns whether all were found to be small.
  template <class Value, bool swapped>
  static bool run(const char* first, const dg_plane& plane, ptrdiff_t height, ptrdiff_t width,
                  void* to) {
    constexpr ptrdiff_t size = sizeof(Value);
    const ptrdiff_t step = plane.column_stride;
    bool were_small = true;
    for (ptrdiff_t i = 0; i < height; i++) {
      const char* row = first + i * plane.row_stride;
      Int* out = static_cast<Int*>(to) + i * width;
      if constexpr (std::is_arithmetic_v<Value> && size <= 8 && !swapped &&
                    FLT_EVAL_METHOD == 0 && (sizeof(Int) == 4 || sizeof(Int) == 8)) {
        if (plane.scale) {
          if (are_small<Value, double, true>(row, step, width, plane.scale, out)) continue;
        } else if constexpr (std::is_floating_point_v<Value>) {
          if (are_small<Value, Value, false>(row, step, width, 1, out)) continue;
        }
      }
      were_small = false;
      if (sizeof(Int) > 1 && plane.scale) {
        DG_UNROLL_BY(1) for (ptrdiff_t j = 0; j < width; j++) {
          out[j] =
              convert<Int>(units_of(value_at<Value, swapped>(row + j * step), plane.scale));
        }
      } else if (sizeof(Value) < sizeof(Int) && step == size) {  // A known step is vectorised.
        run_of<Value, swapped>(row, size, width, out);
      } else if (std::is_integral_v<Value> && sizeof(Int) == 4 && !swapped && width == 16) {
        run_of<Value, swapped>(row, step, 16, out);  // A block of a strip, which is unrolled.
      } else {
        run_of<Value, swapped>(row, step, width, out);
      }
    }
    return were_small;
  }

  template <class Value>
  static DG_INLINE Function in_byte_order(const dg_plane& plane) {
    return plane.swapped ? &run<Value, sizeof(Value) != 1> : &run<Value, false>;
  }

  static Function for_values_of(const dg_plane& plane) {
    switch (plane.type) {
      case DG_BOOL:
      case DG_UINT8: return in_byte_order<uint8_t>(plane);
      case DG_INT8: return in_byte_order<int8_t>(plane);
      case DG_INT16: return in_byte_order<int16_t>(plane);
      case DG_UINT16: return in_byte_order<uint16_t>(plane);
      case DG_INT32: return in_byte_order<int32_t>(plane);
      case DG_UINT32: return in_byte_order<uint32_t>(plane);
      case DG_INT64: return in_byte_order<int64_t>(plane);
      case DG_UINT64: return in_byte_order<uint64_t>(plane);
      case DG_FLOAT16: return in_byte_order<Float16>(plane);
      case DG_FLOAT32: return in_byte_order<float>(plane);
      case DG_FLOAT64: return in_byte_order<double>(plane);
      case DG_LONG_DOUBLE: return in_byte_order<long double>(plane);
      default: return &run<dg_wide, false>;
    }
  }
};

}  // namespace

int dg_read(const dg_plane* plane, ptrdiff_t top, ptrdiff_t left, ptrdiff_t height,
            ptrdiff_t width, dg_type type, void* out) {
  const auto read = type == DG_INT64   ? Read<int64_t>::for_values_of(*plane)
                    : type == DG_INT32 ? Read<int32_t>::for_values_of(*plane)
                    : type == DG_WIDE  ? Read<dg_wide>::for_values_of(*plane)
                                       : Read<uint8_t>::for_values_of(*plane);
  // Rows that follow one another are one run, which is long enough to vectorise.
  if (plane->row_stride == width * plane->column_stride) {
    width *= height;
    height = 1;
  }
  return read(address_in(*plane, top, left), *plane, height, width, out);
}

dg_plane dg_copy(dg_plane plane, ptrdiff_t height, ptrdiff_t width, dg_type type, void* out) {
  height = plane.row_stride ? height : 1;
  width = plane.column_stride ? width : 1;
  // It is read in long runs that go up through memory, which can be vectorised.
  const bool turns = plane.row_stride < 0 || plane.column_stride < 0;
  plane.data = address_in(plane, turns * (height - 1), turns * (width - 1));
  if (turns) {
    plane.row_stride *= -1;
    plane.column_stride *= -1;
  }
  const bool transposes =
      height > 1 && plane.row_stride != width * plane.column_stride &&
      (plane.row_stride < plane.column_stride || width < std::min<ptrdiff_t>(height, 32));
  if (transposes) std::swap(plane.row_stride, plane.column_stride);
  const bool are_small = dg_read(&plane, 0, 0, transposes ? width : height,
                                 transposes ? height : width, type, out);

  const ptrdiff_t count = height * width, size = ptrdiff_t(dg_bytes_of(type));
  const char* const begin = static_cast<char*>(out);
  if (type == DG_INT32 && !are_small && (plane.type > DG_INT32 || plane.scale)) {
    const auto* const values = static_cast<int32_t*>(out);
    if (std::count(values, values + count, unfit<int32_t>)) return {};
  }
  const ptrdiff_t step = turns ? -size : size;
  return {begin + turns * (count - 1) * size,
          (transposes ? step : width * step) * (height > 1),
          (transposes ? height * step : step) * (width > 1),
          0,
          type,
          false,
          begin,
          begin + count * size,
          0};
}
