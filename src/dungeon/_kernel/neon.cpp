// The NEON layer. kernel.inc says what each operation must do.
#include "platform.h"

#ifdef DG_ARM64
#include <arm_neon.h>

namespace {

using Vector = int32x4_t;
constexpr int depth = 4;

DG_INLINE Vector load(const void* from) {
  return vreinterpretq_s32_s8(vld1q_s8(static_cast<const int8_t*>(from)));
}
DG_INLINE Vector load_blocks(const char* first, ptrdiff_t) { return load(first); }
DG_INLINE void store(void* to, Vector v) {
  vst1q_s8(static_cast<int8_t*>(to), vreinterpretq_s8_s32(v));
}

DG_INLINE Vector bit_or(Vector a, Vector b) { return vorrq_s32(a, b); }
DG_INLINE Vector bit_and(Vector a, Vector b) { return vandq_s32(a, b); }
DG_INLINE Vector bit_xor(Vector a, Vector b) { return veorq_s32(a, b); }
DG_INLINE Vector and_not(Vector a, Vector b) { return vbicq_s32(a, b); }

template <class Lane>
struct Lanes;

template <>
struct Lanes<int16_t> {
  static DG_INLINE int16x8_t in(Vector v) { return vreinterpretq_s16_s32(v); }
  static DG_INLINE Vector out(int16x8_t v) { return vreinterpretq_s32_s16(v); }

  static DG_INLINE Vector splat(int16_t x) { return out(vdupq_n_s16(x)); }
  static DG_INLINE int16_t first(Vector v) { return vgetq_lane_s16(in(v), 0); }
  static DG_INLINE Vector sub(Vector a, Vector b) { return out(vqsubq_s16(in(a), in(b))); }
  static DG_INLINE Vector min(Vector a, Vector b) { return out(vminq_s16(in(a), in(b))); }
  static DG_INLINE Vector if_negative(Vector test, Vector a, Vector b) {
    return out(vbslq_s16(vcltzq_s16(in(test)), in(a), in(b)));
  }
  static DG_INLINE Vector zip_low(Vector a, Vector b) { return out(vzip1q_s16(in(a), in(b))); }
  static DG_INLINE Vector zip_high(Vector a, Vector b) { return out(vzip2q_s16(in(a), in(b))); }
  static DG_INLINE Vector shift_in(Vector v, const void* next) {
    return out(vextq_s16(in(v), in(load(next)), 1));
  }
  static DG_INLINE Vector signed_field(Vector v, int offset, int) {
    return out(vshrq_n_s16(offset ? in(v) : vshlq_n_s16(in(v), 8), 8));
  }
};

template <>
struct Lanes<int32_t> {
  static DG_INLINE uint32x4_t bits(Vector v) { return vreinterpretq_u32_s32(v); }

  static DG_INLINE Vector splat(int32_t x) { return vdupq_n_s32(x); }
  static DG_INLINE int32_t first(Vector v) { return vgetq_lane_s32(v, 0); }
  static DG_INLINE Vector sub(Vector a, Vector b) {
    return vreinterpretq_s32_u32(vsubq_u32(bits(a), bits(b)));
  }
  static DG_INLINE Vector max(Vector a, Vector b) { return vmaxq_s32(a, b); }
  static DG_INLINE Vector min_unsigned(Vector a, Vector b) {
    return vreinterpretq_s32_u32(vminq_u32(bits(a), bits(b)));
  }
  static DG_INLINE Vector if_negative(Vector test, Vector a, Vector b) {
    return vbslq_s32(vcltzq_s32(test), a, b);
  }
  static DG_INLINE Vector zip_low(Vector a, Vector b) { return vzip1q_s32(a, b); }
  static DG_INLINE Vector zip_high(Vector a, Vector b) { return vzip2q_s32(a, b); }
  static DG_INLINE Vector shift_in(Vector v, const void* p) { return vextq_s32(v, load(p), 1); }
  // A shift by a negative count goes right.
  static DG_INLINE Vector signed_field(Vector v, int offset, int size) {
    return vshlq_s32(vshlq_s32(v, splat(32 - offset - size)), splat(size - 32));
  }
};

template <>
struct Lanes<int64_t> {
  static DG_INLINE int64x2_t in(Vector v) { return vreinterpretq_s64_s32(v); }
  static DG_INLINE uint64x2_t bits(Vector v) { return vreinterpretq_u64_s32(v); }
  static DG_INLINE Vector out(int64x2_t v) { return vreinterpretq_s32_s64(v); }

  static DG_INLINE Vector splat(int64_t x) { return out(vdupq_n_s64(x)); }
  static DG_INLINE int64_t first(Vector v) { return vgetq_lane_s64(in(v), 0); }
  static DG_INLINE Vector sub(Vector a, Vector b) {
    return vreinterpretq_s32_u64(vsubq_u64(bits(a), bits(b)));
  }
  static DG_INLINE Vector max(Vector a, Vector b) {
    return out(vbslq_s64(vcgtq_s64(in(a), in(b)), in(a), in(b)));
  }
  static DG_INLINE Vector min_unsigned(Vector a, Vector b) {
    return out(vbslq_s64(vcgtq_u64(bits(a), bits(b)), in(b), in(a)));
  }
  static DG_INLINE Vector if_negative(Vector test, Vector a, Vector b) {
    return out(vbslq_s64(vcltzq_s64(in(test)), in(a), in(b)));
  }
  static DG_INLINE Vector zip_low(Vector a, Vector b) { return out(vzip1q_s64(in(a), in(b))); }
  static DG_INLINE Vector zip_high(Vector a, Vector b) { return out(vzip2q_s64(in(a), in(b))); }
  static DG_INLINE Vector shift_in(Vector v, const void* p) { return vextq_s32(v, load(p), 2); }
};

}  // namespace

#include "kernel.inc"

const dg_kernel dg_neon = {"neon", sweep, solve_groups, group_size};
#endif
