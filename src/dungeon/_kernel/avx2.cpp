// The AVX2 layer. kernel.inc says what each operation must do.
#include "platform.h"

#ifdef DG_X86_64
#include <immintrin.h>

DG_TARGET_BEGIN("avx2")
namespace {

using Vector = __m256i;
constexpr int depth = 2;

DG_INLINE __m128i load_block(const char* from) {
  return _mm_loadu_si128(reinterpret_cast<const __m128i*>(from));
}
DG_INLINE Vector load_blocks(const char* first, ptrdiff_t stride) {
  const Vector low = _mm256_castsi128_si256(load_block(first));
  return _mm256_inserti128_si256(low, load_block(first + stride), 1);
}
DG_INLINE Vector load(const void* from) {
  return _mm256_loadu_si256(static_cast<const Vector*>(from));
}
DG_INLINE void store(void* to, Vector v) { _mm256_storeu_si256(static_cast<Vector*>(to), v); }

DG_INLINE Vector bit_or(Vector a, Vector b) { return _mm256_or_si256(a, b); }
DG_INLINE Vector bit_and(Vector a, Vector b) { return _mm256_and_si256(a, b); }
DG_INLINE Vector bit_xor(Vector a, Vector b) { return _mm256_xor_si256(a, b); }
DG_INLINE Vector and_not(Vector a, Vector b) { return _mm256_andnot_si256(b, a); }

template <class Lane>
struct Lanes;

template <int bytes>
DG_INLINE Vector shift_bytes_in(Vector v, const void* next) {
  return _mm256_alignr_epi8(_mm256_permute2x128_si256(v, load(next), 0x21), v, bytes);
}

template <>
struct Lanes<int16_t> {
  static DG_INLINE Vector splat(int16_t x) { return _mm256_set1_epi16(x); }
  static DG_INLINE int16_t first(Vector v) { return int16_t(_mm256_extract_epi16(v, 0)); }
  static DG_INLINE Vector sub(Vector a, Vector b) { return _mm256_subs_epi16(a, b); }
  static DG_INLINE Vector min(Vector a, Vector b) { return _mm256_min_epi16(a, b); }
  static DG_INLINE Vector if_negative(Vector test, Vector a, Vector b) {
    return _mm256_blendv_epi8(b, a, _mm256_srai_epi16(test, 15));
  }
  static DG_INLINE Vector zip_low(Vector a, Vector b) { return _mm256_unpacklo_epi16(a, b); }
  static DG_INLINE Vector zip_high(Vector a, Vector b) { return _mm256_unpackhi_epi16(a, b); }
  static DG_INLINE Vector shift_in(Vector v, const void* p) { return shift_bytes_in<2>(v, p); }
  // A multiply by 1 and 0 leaves the shift units free for the transposition.
  static DG_INLINE Vector signed_field(Vector v, int offset, int) {
    return _mm256_maddubs_epi16(splat(int16_t(1 << offset)), v);
  }
};

template <>
struct Lanes<int32_t> {
  static DG_INLINE Vector splat(int32_t x) { return _mm256_set1_epi32(x); }
  static DG_INLINE int32_t first(Vector v) {
    return _mm_cvtsi128_si32(_mm256_castsi256_si128(v));
  }
  static DG_INLINE Vector sub(Vector a, Vector b) { return _mm256_sub_epi32(a, b); }
  static DG_INLINE Vector max(Vector a, Vector b) { return _mm256_max_epi32(a, b); }
  static DG_INLINE Vector min_unsigned(Vector a, Vector b) { return _mm256_min_epu32(a, b); }
  static DG_INLINE Vector if_negative(Vector test, Vector a, Vector b) {
    return _mm256_castps_si256(_mm256_blendv_ps(_mm256_castsi256_ps(b), _mm256_castsi256_ps(a),
                                                _mm256_castsi256_ps(test)));
  }
  static DG_INLINE Vector zip_low(Vector a, Vector b) { return _mm256_unpacklo_epi32(a, b); }
  static DG_INLINE Vector zip_high(Vector a, Vector b) { return _mm256_unpackhi_epi32(a, b); }
  static DG_INLINE Vector shift_in(Vector v, const void* p) { return shift_bytes_in<4>(v, p); }
  static DG_INLINE Vector signed_field(Vector v, int offset, int bits) {
    return _mm256_srai_epi32(_mm256_slli_epi32(v, 32 - offset - bits), 32 - bits);
  }
};

template <>
struct Lanes<int64_t> {
  static DG_INLINE Vector splat(int64_t x) { return _mm256_set1_epi64x(x); }
  static DG_INLINE int64_t first(Vector v) {
    return _mm_cvtsi128_si64(_mm256_castsi256_si128(v));
  }
  static DG_INLINE Vector sub(Vector a, Vector b) { return _mm256_sub_epi64(a, b); }
  static DG_INLINE Vector max(Vector a, Vector b) {
    return if_negative(_mm256_cmpgt_epi64(a, b), a, b);
  }
  static DG_INLINE Vector min_unsigned(Vector a, Vector b) {
    // Where the signs differ, unsigned order is the reverse of signed order.
    return if_negative(bit_xor(_mm256_cmpgt_epi64(a, b), bit_xor(a, b)), b, a);
  }
  static DG_INLINE Vector if_negative(Vector test, Vector a, Vector b) {
    return _mm256_castpd_si256(_mm256_blendv_pd(_mm256_castsi256_pd(b), _mm256_castsi256_pd(a),
                                                _mm256_castsi256_pd(test)));
  }
  static DG_INLINE Vector zip_low(Vector a, Vector b) { return _mm256_unpacklo_epi64(a, b); }
  static DG_INLINE Vector zip_high(Vector a, Vector b) { return _mm256_unpackhi_epi64(a, b); }
  static DG_INLINE Vector shift_in(Vector v, const void* p) { return shift_bytes_in<8>(v, p); }
};

}  // namespace

#include "kernel.inc"
DG_TARGET_END

const dg_kernel dg_avx2 = {"avx2", sweep, solve_groups, group_size};
#endif
