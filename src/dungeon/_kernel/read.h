// Reads single values of any type and byte order as integers.
#pragma once

#include "platform.h"

namespace {

DG_INLINE const char* address_in(const dg_plane& plane, ptrdiff_t row, ptrdiff_t column) {
  return plane.data + row * plane.row_stride + column * plane.column_stride;
}

// The type whose range a plane's values have. With a scale they may be as large as floats.
DG_INLINE dg_type range_of(const dg_plane& plane) {
  return plane.scale ? DG_FLOAT64 : plane.type;
}

template <class Value>
DG_INLINE Value load_as(const void* address) {
  Value value;
  std::memcpy(&value, address, sizeof value);
  return value;
}

// Stands for a value that is no integer, or that 16 or 32 bits cannot hold.
template <class Int>
constexpr Int unfit = std::numeric_limits<Int>::min();

struct Float16 {
  uint16_t bits;

  explicit operator double() const {
    const int exponent = bits >> 10 & 31, digits = (bits & 1023) | (exponent ? 1024 : 0);
    const double size =
        exponent == 31 ? NAN : double(int64_t{digits} << std::max(exponent, 1)) * 0x1p-25;
    return bits >> 15 ? -size : size;
  }
};

template <class Float>
DG_INLINE dg_wide float_as_wide(Float value) {
  constexpr Float two_to_64 = 0x1p64f;
  const Float size = std::fabs(value);
  dg_wide whole = dg_halves(DG_WIDE_GAIN, 0);
  if (size < two_to_64 / 2) {
    const int64_t cut = int64_t(value);
    return Float(cut) == value ? dg_widen(cut) : DG_BAD_VALUE;
  } else if (size < Float(DG_WIDE_GAIN) * two_to_64) {
    const int64_t high = int64_t(size / two_to_64);
    const Float rest = size - Float(high) * two_to_64;
    whole = dg_halves(high, uint64_t(rest));
    if (Float(whole.low) != rest) return DG_BAD_VALUE;
  } else if (!(size <= std::numeric_limits<Float>::max())) {
    return DG_BAD_VALUE;
  }
  return value < 0 ? dg_negated(whole) : whole;
}

template <class Value>
DG_INLINE dg_wide as_wide(Value value) {
  if constexpr (std::is_same_v<Value, dg_wide>) {
    return value;
  } else if constexpr (std::is_same_v<Value, Float16>) {
    return float_as_wide(double(value));
  } else if constexpr (std::is_floating_point_v<Value>) {
    return float_as_wide(value);
  } else if constexpr (std::is_signed_v<Value>) {
    return dg_widen(value);
  } else {
    return dg_halves(0, value);
  }
}

template <class Int, class Value>
DG_INLINE Int convert(Value value) {
  if constexpr (std::is_same_v<Int, dg_wide>) {
    return as_wide(value);
  } else if constexpr (std::is_integral_v<Value> && sizeof(Value) < sizeof(Int)) {
    return value;
  } else if constexpr (std::is_integral_v<Value> && std::is_signed_v<Value> &&
                       sizeof(Int) < 8) {
    return Int(value) == value ? Int(value) : unfit<Int>;
  } else {
    if constexpr (std::is_floating_point_v<Value>) {  // The usual case, in few steps.
      if (std::fabs(value) < Value(0x1p30) && Value(Int(value)) == value) return Int(value);
    }
    const dg_wide wide = as_wide(value);
    const Int low = Int(wide.low);
    if (dg_fits_64(wide) && low == int64_t(wide.low) && low != unfit<Int>) return low;
    if (sizeof(Int) < 8 || wide.high == DG_INVALID) return unfit<Int>;
    return wide.high < 0 ? unfit<Int> + 1 : std::numeric_limits<Int>::max();
  }
}

template <class Value, bool swapped>
DG_INLINE Value value_at(const char* address) {
  if constexpr (!swapped) return load_as<Value>(address);
  uint8_t bytes[sizeof(Value)];
  std::memcpy(bytes, address, sizeof bytes);
  std::reverse(bytes, bytes + sizeof bytes);
  return load_as<Value>(bytes);
}

}  // namespace
