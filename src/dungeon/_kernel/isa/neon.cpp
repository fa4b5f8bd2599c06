// The NEON layer. generic/kernel.inc says what each operation must do.
#include "../platform.h"

#ifdef DG_ARM64
#include <arm_neon.h>

namespace {

using Vector = int32x4_t;
constexpr int depth = 4;

DG_INLINE Vector load(const void* from) {
  return vreinterpretq_s32_s8(vld1q_s8(static_cast<const int8_t*>(from)));
}
DG_INLINE void store(void* to, Vector v) {
  vst1q_s8(static_cast<int8_t*>(to), vreinterpretq_s8_s32(v));
}
DG_INLINE Vector load_pieces(const char* at, const ptrdiff_t* offsets, int) {
  return load(at + offsets[0]);
}

DG_INLINE uint32x4_t as_unsigned(Vector v) { return vreinterpretq_u32_s32(v); }

DG_INLINE Vector bit_or(Vector a, Vector b) { return vorrq_s32(a, b); }
DG_INLINE Vector bit_and(Vector a, Vector b) { return vandq_s32(a, b); }
DG_INLINE Vector bit_xor(Vector a, Vector b) { return veorq_s32(a, b); }
DG_INLINE Vector and_not(Vector a, Vector b) { return vbicq_s32(a, b); }
DG_INLINE bool any_bit(Vector v) { return vmaxvq_u32(as_unsigned(v)) != 0; }

DG_INLINE Vector load_half(const char* at, const ptrdiff_t* offsets, int n, int half) {
  return load_pieces(at + 16 * half, offsets, n);
}
DG_INLINE Vector evens(Vector a, Vector b) { return vuzp1q_s32(a, b); }
DG_INLINE Vector odds(Vector a, Vector b) { return vuzp2q_s32(a, b); }
DG_INLINE Vector packed(Vector a, Vector b) {
  return vreinterpretq_s32_s16(vqmovn_high_s32(vqmovn_s32(a), b));
}
DG_INLINE Vector widened(const int32_t* at) {
  return vreinterpretq_s32_s64(vmovl_s32(vld1_s32(at)));
}
DG_INLINE Vector widened(const int16_t* at) {
  return vreinterpretq_s32_s64(vmovl_s32(vget_low_s32(vmovl_s16(vld1_s16(at)))));
}
DG_INLINE Vector whole_floats(Vector v) {
  const float32x4_t floats = vreinterpretq_f32_s32(v);
  const Vector cut = vcvtq_s32_f32(floats);
  const uint32x4_t fits = vcaltq_f32(floats, vdupq_n_f32(0x1p31f));
  const uint32x4_t is_whole = vandq_u32(fits, vceqq_f32(vcvtq_f32_s32(cut), floats));
  return vbslq_s32(is_whole, cut, vdupq_n_s32(INT32_MIN));
}
DG_INLINE int32x2_t two_doubles(const char* at, int scale) {
  const float64x2_t v = vmulq_n_f64(vreinterpretq_f64_s32(load(at)), scale ? scale : 1);
  const float64x2_t rounded = vrndnq_f64(v);
  uint64x2_t is_good = vcaltq_f64(rounded, vdupq_n_f64(0x1p31));
  if (!scale) is_good = vandq_u64(is_good, vceqq_f64(rounded, v));
  return vmovn_s64(vbslq_s64(is_good, vcvtq_s64_f64(rounded), vdupq_n_s64(INT32_MIN)));
}
DG_INLINE Vector load_doubles(const char* at, const ptrdiff_t* offsets, int, int scale) {
  return vcombine_s32(two_doubles(at + *offsets, scale),
                      two_doubles(at + *offsets + 16, scale));
}

template <class Lane>
struct Lanes;

template <>
struct Lanes<int16_t> {
  static DG_INLINE int16x8_t in(Vector v) { return vreinterpretq_s16_s32(v); }
  static DG_INLINE uint16x8_t raw(Vector v) { return vreinterpretq_u16_s32(v); }
  static DG_INLINE Vector out(int16x8_t v) { return vreinterpretq_s32_s16(v); }
  static DG_INLINE Vector out_raw(uint16x8_t v) { return vreinterpretq_s32_u16(v); }

  static DG_INLINE Vector splat(int16_t x) { return out(vdupq_n_s16(x)); }
  static DG_INLINE Vector add(Vector a, Vector b) { return out_raw(vaddq_u16(raw(a), raw(b))); }
  static DG_INLINE Vector sub(Vector a, Vector b) { return out_raw(vsubq_u16(raw(a), raw(b))); }
  static DG_INLINE Vector sub_saturated(Vector a, Vector b) {
    return out(vqsubq_s16(in(a), in(b)));
  }
  static DG_INLINE Vector min(Vector a, Vector b) { return out(vminq_s16(in(a), in(b))); }
  static DG_INLINE Vector max(Vector a, Vector b) { return out(vmaxq_s16(in(a), in(b))); }
  static DG_INLINE Vector min_unsigned(Vector a, Vector b) {
    return out_raw(vminq_u16(raw(a), raw(b)));
  }
  static DG_INLINE Vector max_unsigned(Vector a, Vector b) {
    return out_raw(vmaxq_u16(raw(a), raw(b)));
  }
  static DG_INLINE uint16x8_t equal(Vector a, Vector b) { return vceqq_s16(in(a), in(b)); }
  static DG_INLINE Vector signs(Vector v) { return out(vshrq_n_s16(in(v), 15)); }
  static DG_INLINE uint16x8_t greater(Vector a, Vector b) { return vcgtq_s16(in(a), in(b)); }
  static DG_INLINE Vector where(uint16x8_t mask, Vector a, Vector b) {
    return out(vbslq_s16(mask, in(a), in(b)));
  }
  static DG_INLINE Vector zip_low(Vector a, Vector b) { return out(vzip1q_s16(in(a), in(b))); }
  static DG_INLINE Vector zip_high(Vector a, Vector b) { return out(vzip2q_s16(in(a), in(b))); }
  static DG_INLINE Vector shift_in(Vector v, const int16_t* next) {
    return out(vextq_s16(in(v), vld1q_dup_s16(next), 1));
  }
  static DG_INLINE Vector signed_field(Vector v, int offset, int) {
    return out(vshrq_n_s16(offset ? in(v) : vshlq_n_s16(in(v), 8), 8));
  }
};

template <>
struct Lanes<int32_t> {
  static DG_INLINE uint32x4_t in(Vector v) { return as_unsigned(v); }
  static DG_INLINE Vector out(uint32x4_t v) { return vreinterpretq_s32_u32(v); }

  static DG_INLINE Vector splat(int32_t x) { return vdupq_n_s32(x); }
  static DG_INLINE Vector add(Vector a, Vector b) { return out(vaddq_u32(in(a), in(b))); }
  static DG_INLINE Vector sub(Vector a, Vector b) { return out(vsubq_u32(in(a), in(b))); }
  static DG_INLINE Vector min(Vector a, Vector b) { return vminq_s32(a, b); }
  static DG_INLINE Vector max(Vector a, Vector b) { return vmaxq_s32(a, b); }
  static DG_INLINE Vector min_unsigned(Vector a, Vector b) {
    return out(vminq_u32(in(a), in(b)));
  }
  static DG_INLINE Vector max_unsigned(Vector a, Vector b) {
    return out(vmaxq_u32(in(a), in(b)));
  }
  static DG_INLINE uint32x4_t greater(Vector a, Vector b) { return vcgtq_s32(a, b); }
  static DG_INLINE uint32x4_t equal(Vector a, Vector b) { return vceqq_s32(a, b); }
  static DG_INLINE Vector where(uint32x4_t mask, Vector a, Vector b) {
    return vbslq_s32(mask, a, b);
  }
  static DG_INLINE uint32_t bits(uint32x4_t mask) {
    static constexpr uint32_t weights[] = {1, 2, 4, 8};
    return vaddvq_u32(vandq_u32(mask, vld1q_u32(weights)));
  }
  static DG_INLINE Vector signs(Vector v) { return vshrq_n_s32(v, 31); }
  static DG_INLINE Vector zip_low(Vector a, Vector b) { return vzip1q_s32(a, b); }
  static DG_INLINE Vector zip_high(Vector a, Vector b) { return vzip2q_s32(a, b); }
  static DG_INLINE Vector shift_in(Vector v, const int32_t* next) {
    return vextq_s32(v, splat(*next), 1);
  }
  // A shift by a negative count goes right.
  static DG_INLINE Vector signed_field(Vector v, int offset, int size) {
    return vshlq_s32(vshlq_s32(v, splat(32 - offset - size)), splat(size - 32));
  }
};

template <>
struct Lanes<int64_t> {
  static DG_INLINE int64x2_t in(Vector v) { return vreinterpretq_s64_s32(v); }
  static DG_INLINE uint64x2_t raw(Vector v) { return vreinterpretq_u64_s32(v); }
  static DG_INLINE Vector out(int64x2_t v) { return vreinterpretq_s32_s64(v); }

  static DG_INLINE Vector splat(int64_t x) { return out(vdupq_n_s64(x)); }
  static DG_INLINE Vector add(Vector a, Vector b) {
    return vreinterpretq_s32_u64(vaddq_u64(raw(a), raw(b)));
  }
  static DG_INLINE Vector sub(Vector a, Vector b) {
    return vreinterpretq_s32_u64(vsubq_u64(raw(a), raw(b)));
  }
  static DG_INLINE Vector min(Vector a, Vector b) { return where(greater(a, b), b, a); }
  static DG_INLINE Vector max(Vector a, Vector b) { return where(greater(a, b), a, b); }
  static DG_INLINE Vector min_unsigned(Vector a, Vector b) {
    return where(vcgtq_u64(raw(a), raw(b)), b, a);
  }
  static DG_INLINE Vector max_unsigned(Vector a, Vector b) {
    return where(vcgtq_u64(raw(a), raw(b)), a, b);
  }
  static DG_INLINE uint64x2_t greater(Vector a, Vector b) { return vcgtq_s64(in(a), in(b)); }
  static DG_INLINE uint64x2_t equal(Vector a, Vector b) { return vceqq_s64(in(a), in(b)); }
  static DG_INLINE Vector where(uint64x2_t mask, Vector a, Vector b) {
    return out(vbslq_s64(mask, in(a), in(b)));
  }
  static DG_INLINE uint32_t bits(uint64x2_t mask) {
    return uint32_t((vgetq_lane_u64(mask, 0) & 1) | (vgetq_lane_u64(mask, 1) & 2));
  }
  static DG_INLINE Vector signs(Vector v) { return out(vshrq_n_s64(in(v), 63)); }
  static DG_INLINE Vector zip_low(Vector a, Vector b) { return out(vzip1q_s64(in(a), in(b))); }
  static DG_INLINE Vector zip_high(Vector a, Vector b) { return out(vzip2q_s64(in(a), in(b))); }
  static DG_INLINE Vector shift_in(Vector v, const int64_t* next) {
    return vextq_s32(v, splat(*next), 2);
  }
  static DG_INLINE Vector signed_field(Vector v, int offset, int) {
    return out(vshrq_n_s64(offset ? in(v) : vshlq_n_s64(in(v), 32), 32));
  }
};

}  // namespace

#include "../generic/kernel.inc"

const dg_kernel dg_neon = {"neon", sweep, solve_stack};
#endif
