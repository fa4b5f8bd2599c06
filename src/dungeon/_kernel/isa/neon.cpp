// The NEON layer. generic/kernel.inc says what each operation must do.
#include "../platform.h"

#ifdef DG_ARM64
#include <arm_neon.h>

namespace {

using Vector = uint8x16_t;
constexpr int depth = 4;

DG_INLINE Vector load(const void* from) { return vld1q_u8(static_cast<const uint8_t*>(from)); }
DG_INLINE void store(void* to, Vector v) { vst1q_u8(static_cast<uint8_t*>(to), v); }
DG_INLINE Vector load_pieces(const char* at, const ptrdiff_t* offsets, int) {
  return load(at + offsets[0]);
}

DG_INLINE Vector bit_or(Vector a, Vector b) { return vorrq_u8(a, b); }
DG_INLINE Vector bit_and(Vector a, Vector b) { return vandq_u8(a, b); }
DG_INLINE Vector bit_xor(Vector a, Vector b) { return veorq_u8(a, b); }
DG_INLINE Vector and_not(Vector a, Vector b) { return vbicq_u8(a, b); }
DG_INLINE bool any_bit(Vector v) { return vmaxvq_u32(vreinterpretq_u32_u8(v)) != 0; }

// The operations that differ only in the width that their names hold. `in` and `out` take a
// vector as signed lanes and back, and `raw` and `out_raw` as unsigned ones.
#define DG_IN_ANY_WIDTH(size, Signed, Unsigned)                                             \
  static DG_INLINE Signed in(Vector v) { return vreinterpretq_s##size##_u8(v); }            \
  static DG_INLINE Unsigned raw(Vector v) { return vreinterpretq_u##size##_u8(v); }         \
  static DG_INLINE Vector out(Signed v) { return vreinterpretq_u8_s##size(v); }             \
  static DG_INLINE Vector out_raw(Unsigned v) { return vreinterpretq_u8_u##size(v); }       \
  static DG_INLINE Vector splat(int##size##_t x) { return out(vdupq_n_s##size(x)); }        \
  static DG_INLINE Vector add(Vector a, Vector b) {                                         \
    return out_raw(vaddq_u##size(raw(a), raw(b)));                                          \
  }                                                                                         \
  static DG_INLINE Vector sub(Vector a, Vector b) {                                         \
    return out_raw(vsubq_u##size(raw(a), raw(b)));                                          \
  }                                                                                         \
  static DG_INLINE Vector greater(Vector a, Vector b) {                                     \
    return out_raw(vcgtq_s##size(in(a), in(b)));                                            \
  }                                                                                         \
  static DG_INLINE Vector equal(Vector a, Vector b) {                                       \
    return out_raw(vceqq_s##size(in(a), in(b)));                                            \
  }                                                                                         \
  static DG_INLINE Vector zip_low(Vector a, Vector b) {                                     \
    return out(vzip1q_s##size(in(a), in(b)));                                               \
  }                                                                                         \
  static DG_INLINE Vector zip_high(Vector a, Vector b) {                                    \
    return out(vzip2q_s##size(in(a), in(b)));                                               \
  }                                                                                         \
  static DG_INLINE Vector where(Vector mask, Vector a, Vector b) {                          \
    return vbslq_u8(mask, a, b);                                                            \
  }                                                                                         \
  static DG_INLINE Vector signs(Vector v) { return out(vshrq_n_s##size(in(v), size - 1)); } \
  static DG_INLINE Vector shift_in(Vector v, const int##size##_t* next) {                   \
    return vextq_u8(v, splat(*next), size / 8);                                             \
  }                                                                                         \
  /* A shift by a negative count goes right. */                                             \
  static DG_INLINE Vector signed_field(Vector v, int offset, int length) {                  \
    const auto highest = vshlq_s##size(in(v), in(splat(size - offset - length)));           \
    return out(vshlq_s##size(highest, in(splat(length - size))));                           \
  }

// And those that lanes of 64 bits lack.
#define DG_IN_NARROW_WIDTH(size)                                                               \
  static DG_INLINE Vector min(Vector a, Vector b) { return out(vminq_s##size(in(a), in(b))); } \
  static DG_INLINE Vector max(Vector a, Vector b) { return out(vmaxq_s##size(in(a), in(b))); } \
  static DG_INLINE Vector min_unsigned(Vector a, Vector b) {                                   \
    return out_raw(vminq_u##size(raw(a), raw(b)));                                             \
  }                                                                                            \
  static DG_INLINE Vector max_unsigned(Vector a, Vector b) {                                   \
    return out_raw(vmaxq_u##size(raw(a), raw(b)));                                             \
  }

template <>
struct Lanes<int16_t> {
  DG_IN_ANY_WIDTH(16, int16x8_t, uint16x8_t)
  DG_IN_NARROW_WIDTH(16)
  static DG_INLINE Vector sub_saturated(Vector a, Vector b) {
    return out(vqsubq_s16(in(a), in(b)));
  }
};

template <>
struct Lanes<int32_t> {
  DG_IN_ANY_WIDTH(32, int32x4_t, uint32x4_t)
  DG_IN_NARROW_WIDTH(32)
  static DG_INLINE uint32_t bits(Vector mask) {
    static constexpr uint32_t weights[] = {1, 2, 4, 8};
    return vaddvq_u32(vandq_u32(raw(mask), vld1q_u32(weights)));
  }
};

template <>
struct Lanes<int64_t> {
  DG_IN_ANY_WIDTH(64, int64x2_t, uint64x2_t)
  static DG_INLINE Vector above(Vector a, Vector b) {
    return out_raw(vcgtq_u64(raw(a), raw(b)));
  }
  static DG_INLINE Vector min(Vector a, Vector b) { return where(greater(a, b), b, a); }
  static DG_INLINE Vector max(Vector a, Vector b) { return where(greater(a, b), a, b); }
  static DG_INLINE Vector min_unsigned(Vector a, Vector b) { return where(above(a, b), b, a); }
  static DG_INLINE Vector max_unsigned(Vector a, Vector b) { return where(above(a, b), a, b); }
  static DG_INLINE uint32_t bits(Vector mask) {
    return (vgetq_lane_u8(mask, 0) & 1) | (vgetq_lane_u8(mask, 8) & 2);
  }
};

using Ints = Lanes<int32_t>;

DG_INLINE Vector load_half(const char* at, const ptrdiff_t* offsets, int n, int half) {
  return load_pieces(at + 16 * half, offsets, n);
}
DG_INLINE Vector evens(Vector a, Vector b) {
  return Ints::out(vuzp1q_s32(Ints::in(a), Ints::in(b)));
}
DG_INLINE Vector odds(Vector a, Vector b) {
  return Ints::out(vuzp2q_s32(Ints::in(a), Ints::in(b)));
}
DG_INLINE Vector packed(Vector a, Vector b) {
  return vreinterpretq_u8_s16(vqmovn_high_s32(vqmovn_s32(Ints::in(a)), Ints::in(b)));
}
DG_INLINE Vector packed_halves(Vector a, Vector b) { return packed(a, b); }
DG_INLINE Vector widened(const int32_t* at) {
  return vreinterpretq_u8_s64(vmovl_s32(vld1_s32(at)));
}
DG_INLINE Vector widened(const int16_t* at) {
  return vreinterpretq_u8_s64(vmovl_s32(vget_low_s32(vmovl_s16(vld1_s16(at)))));
}
DG_INLINE Vector whole_floats(Vector v) {
  const float32x4_t floats = vreinterpretq_f32_u8(v);
  const int32x4_t cut = vcvtq_s32_f32(floats);
  const uint32x4_t fits = vcaltq_f32(floats, vdupq_n_f32(0x1p31f));
  const uint32x4_t is_whole = vandq_u32(fits, vceqq_f32(vcvtq_f32_s32(cut), floats));
  return Ints::out(vbslq_s32(is_whole, cut, vdupq_n_s32(INT32_MIN)));
}
DG_INLINE int32x2_t two_doubles(float64x2_t given, int scale) {
  const float64x2_t v = vmulq_n_f64(given, scale ? scale : 1);
  const float64x2_t rounded = vrndnq_f64(v);
  uint64x2_t is_good = vcaltq_f64(rounded, vdupq_n_f64(0x1p31));
  if (!scale) is_good = vandq_u64(is_good, vceqq_f64(rounded, v));
  return vmovn_s64(vbslq_s64(is_good, vcvtq_s64_f64(rounded), vdupq_n_s64(INT32_MIN)));
}
DG_INLINE Vector scaled_floats(Vector v, int scale) {
  const float32x4_t floats = vreinterpretq_f32_u8(v);
  return Ints::out(vcombine_s32(two_doubles(vcvt_f64_f32(vget_low_f32(floats)), scale),
                                two_doubles(vcvt_high_f64_f32(floats), scale)));
}
DG_INLINE Vector load_doubles(const char* at, const ptrdiff_t* offsets, int, int scale) {
  at += offsets[0];
  return Ints::out(vcombine_s32(two_doubles(vreinterpretq_f64_u8(load(at)), scale),
                                two_doubles(vreinterpretq_f64_u8(load(at + 16)), scale)));
}

}  // namespace

#include "../generic/kernel.inc"

const dg_kernel dg_neon = {"neon", sweep, solve_stack};
#endif
