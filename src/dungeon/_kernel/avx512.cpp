// The AVX-512 layer. kernel.inc says what each operation must do.
#include "platform.h"

#ifdef DG_X86_64
// GCC 12 warns of the deliberately undefined vectors in its own header (bug 105593).
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wuninitialized"
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#include <immintrin.h>
#pragma GCC diagnostic pop
#else
#include <immintrin.h>
#endif

DG_TARGET_BEGIN("avx2,avx512f,avx512dq,avx512bw,avx512vl")
namespace {

using Vector = __m512i;
constexpr int depth = 2;

DG_INLINE __m128i load_block(const char* from) {
  return _mm_loadu_si128(reinterpret_cast<const __m128i*>(from));
}
DG_INLINE Vector load_blocks(const char* first, ptrdiff_t stride) {
  Vector v = _mm512_castsi128_si512(load_block(first));
  v = _mm512_inserti32x4(v, load_block(first + stride), 1);
  v = _mm512_inserti32x4(v, load_block(first + 2 * stride), 2);
  return _mm512_inserti32x4(v, load_block(first + 3 * stride), 3);
}
DG_INLINE Vector load(const void* from) { return _mm512_loadu_si512(from); }
DG_INLINE void store(void* to, Vector v) { _mm512_storeu_si512(to, v); }

DG_INLINE Vector bit_or(Vector a, Vector b) { return _mm512_or_si512(a, b); }
DG_INLINE Vector bit_and(Vector a, Vector b) { return _mm512_and_si512(a, b); }
DG_INLINE Vector bit_xor(Vector a, Vector b) { return _mm512_xor_si512(a, b); }
DG_INLINE Vector and_not(Vector a, Vector b) { return _mm512_andnot_si512(b, a); }

// Each bit from `a` where `mask` has it. A mask register would add to the step's latency.
DG_INLINE Vector choose(Vector mask, Vector a, Vector b) {
  return _mm512_ternarylogic_epi32(mask, a, b, 0xca);
}

template <class Lane>
struct Lanes;

template <>
struct Lanes<int16_t> {
  static DG_INLINE Vector splat(int16_t x) { return _mm512_set1_epi16(x); }
  static DG_INLINE int16_t first(Vector v) {
    return int16_t(_mm_extract_epi16(_mm512_castsi512_si128(v), 0));
  }
  static DG_INLINE Vector sub(Vector a, Vector b) { return _mm512_subs_epi16(a, b); }
  static DG_INLINE Vector min(Vector a, Vector b) { return _mm512_min_epi16(a, b); }
  static DG_INLINE Vector if_negative(Vector test, Vector a, Vector b) {
    return choose(_mm512_srai_epi16(test, 15), a, b);
  }
  static DG_INLINE Vector zip_low(Vector a, Vector b) { return _mm512_unpacklo_epi16(a, b); }
  static DG_INLINE Vector zip_high(Vector a, Vector b) { return _mm512_unpackhi_epi16(a, b); }
  static DG_INLINE Vector shift_in(Vector v, const void* next) {
    return _mm512_alignr_epi8(_mm512_alignr_epi32(load(next), v, 4), v, 2);
  }
  static DG_INLINE Vector signed_field(Vector v, int offset, int) {
    return _mm512_maddubs_epi16(splat(int16_t(1 << offset)), v);
  }
};

template <>
struct Lanes<int32_t> {
  static DG_INLINE Vector splat(int32_t x) { return _mm512_set1_epi32(x); }
  static DG_INLINE int32_t first(Vector v) {
    return _mm_cvtsi128_si32(_mm512_castsi512_si128(v));
  }
  static DG_INLINE Vector sub(Vector a, Vector b) { return _mm512_sub_epi32(a, b); }
  static DG_INLINE Vector max(Vector a, Vector b) { return _mm512_max_epi32(a, b); }
  static DG_INLINE Vector min_unsigned(Vector a, Vector b) { return _mm512_min_epu32(a, b); }
  static DG_INLINE Vector if_negative(Vector test, Vector a, Vector b) {
    return choose(_mm512_srai_epi32(test, 31), a, b);
  }
  static DG_INLINE Vector zip_low(Vector a, Vector b) { return _mm512_unpacklo_epi32(a, b); }
  static DG_INLINE Vector zip_high(Vector a, Vector b) { return _mm512_unpackhi_epi32(a, b); }
  static DG_INLINE Vector shift_in(Vector v, const void* next) {
    return _mm512_alignr_epi32(load(next), v, 1);
  }
  static DG_INLINE Vector signed_field(Vector v, int offset, int bits) {
    const Vector at_top = _mm512_slli_epi32(v, uint8_t(32 - offset - bits));
    return _mm512_srai_epi32(at_top, uint8_t(32 - bits));
  }
};

template <>
struct Lanes<int64_t> {
  static DG_INLINE Vector splat(int64_t x) { return _mm512_set1_epi64(x); }
  static DG_INLINE int64_t first(Vector v) {
    return _mm_cvtsi128_si64(_mm512_castsi512_si128(v));
  }
  static DG_INLINE Vector sub(Vector a, Vector b) { return _mm512_sub_epi64(a, b); }
  static DG_INLINE Vector max(Vector a, Vector b) { return _mm512_max_epi64(a, b); }
  static DG_INLINE Vector min_unsigned(Vector a, Vector b) { return _mm512_min_epu64(a, b); }
  static DG_INLINE Vector if_negative(Vector test, Vector a, Vector b) {
    return choose(_mm512_srai_epi64(test, 63), a, b);
  }
  static DG_INLINE Vector zip_low(Vector a, Vector b) { return _mm512_unpacklo_epi64(a, b); }
  static DG_INLINE Vector zip_high(Vector a, Vector b) { return _mm512_unpackhi_epi64(a, b); }
  static DG_INLINE Vector shift_in(Vector v, const void* next) {
    return _mm512_alignr_epi64(load(next), v, 1);
  }
};

}  // namespace

#include "kernel.inc"
DG_TARGET_END

const dg_kernel dg_avx512 = {"avx512", sweep, solve_groups, group_size};
#endif
