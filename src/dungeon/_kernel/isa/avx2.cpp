// The AVX2 layer. generic/kernel.inc says what each operation must do.
#include "../platform.h"

#ifdef DG_X86_64
#include <immintrin.h>

DG_TARGET_BEGIN("avx2")
namespace {

using Vector = __m256i;
constexpr int depth = 2;

DG_INLINE Vector load(const void* from) {
  return _mm256_loadu_si256(static_cast<const Vector*>(from));
}
DG_INLINE void store(void* to, Vector v) { _mm256_storeu_si256(static_cast<Vector*>(to), v); }

DG_INLINE __m128i load_piece(const void* from) {
  return _mm_loadu_si128(static_cast<const __m128i*>(from));
}
DG_INLINE Vector join(__m128i low, __m128i high) { return _mm256_setr_m128i(low, high); }
DG_INLINE Vector load_pieces(const char* at, const ptrdiff_t* offsets, int n) {
  return join(load_piece(at + offsets[0]), load_piece(at + offsets[n]));
}

DG_INLINE Vector bit_or(Vector a, Vector b) { return _mm256_or_si256(a, b); }
DG_INLINE Vector bit_and(Vector a, Vector b) { return _mm256_and_si256(a, b); }
DG_INLINE Vector bit_xor(Vector a, Vector b) { return _mm256_xor_si256(a, b); }
DG_INLINE Vector and_not(Vector a, Vector b) { return _mm256_andnot_si256(b, a); }
DG_INLINE bool any_bit(Vector v) { return !_mm256_testz_si256(v, v); }

DG_INLINE __m256 as_floats(Vector v) { return _mm256_castsi256_ps(v); }
DG_INLINE __m256d as_doubles(Vector v) { return _mm256_castsi256_pd(v); }

DG_INLINE Vector load_half(const char* at, const ptrdiff_t* offsets, int n, int half) {
  return load_pieces(at + 16 * half, offsets, n);
}
DG_INLINE Vector evens(Vector a, Vector b) {
  return _mm256_castps_si256(_mm256_shuffle_ps(as_floats(a), as_floats(b), 0x88));
}
DG_INLINE Vector odds(Vector a, Vector b) {
  return _mm256_castps_si256(_mm256_shuffle_ps(as_floats(a), as_floats(b), 0xdd));
}
DG_INLINE Vector packed(Vector a, Vector b) { return _mm256_packs_epi32(a, b); }
DG_INLINE Vector packed_halves(Vector a, Vector b) { return packed(a, b); }
DG_INLINE Vector widened(const int32_t* at) { return _mm256_cvtepi32_epi64(load_piece(at)); }
DG_INLINE Vector widened(const int16_t* at) { return _mm256_cvtepi16_epi64(load_piece(at)); }
DG_INLINE Vector whole_floats(Vector v) {
  const Vector cut = _mm256_cvttps_epi32(as_floats(v));
  const __m256 is_whole = _mm256_cmp_ps(_mm256_cvtepi32_ps(cut), as_floats(v), _CMP_EQ_OQ);
  const __m256 unfit = as_floats(_mm256_set1_epi32(INT32_MIN));
  return _mm256_castps_si256(_mm256_blendv_ps(unfit, as_floats(cut), is_whole));
}
// The conversion rounds to even, and makes INT32_MIN of a NaN or of what does not fit.
DG_INLINE __m128i four_doubles(const char* at, int scale) {
  const __m256d v = as_doubles(load(at)), cut = _mm256_round_pd(v, _MM_FROUND_TRUNC);
  if (scale) return _mm256_cvtpd_epi32(_mm256_mul_pd(v, _mm256_set1_pd(scale)));
  return _mm256_cvtpd_epi32(_mm256_or_pd(v, _mm256_cmp_pd(cut, v, _CMP_NEQ_UQ)));
}
DG_INLINE __m128i four_floats(__m128 floats, int scale) {
  return _mm256_cvtpd_epi32(_mm256_mul_pd(_mm256_cvtps_pd(floats), _mm256_set1_pd(scale)));
}
DG_INLINE Vector scaled_floats(Vector v, int scale) {
  return join(four_floats(_mm256_castps256_ps128(as_floats(v)), scale),
              four_floats(_mm256_extractf128_ps(as_floats(v), 1), scale));
}
DG_INLINE Vector load_doubles(const char* at, const ptrdiff_t* offsets, int n, int scale) {
  return join(four_doubles(at + offsets[0], scale), four_doubles(at + offsets[n], scale));
}

template <int bytes>
DG_INLINE Vector shift_bytes_in(Vector v, Vector next) {
  return _mm256_alignr_epi8(_mm256_permute2x128_si256(v, next, 0x21), v, bytes);
}

// The operations that differ only in the width that their names hold.
#define DG_IN_ANY_WIDTH(size)                                                                  \
  static DG_INLINE Vector add(Vector a, Vector b) { return _mm256_add_epi##size(a, b); }       \
  static DG_INLINE Vector sub(Vector a, Vector b) { return _mm256_sub_epi##size(a, b); }       \
  static DG_INLINE Vector greater(Vector a, Vector b) { return _mm256_cmpgt_epi##size(a, b); } \
  static DG_INLINE Vector equal(Vector a, Vector b) { return _mm256_cmpeq_epi##size(a, b); }   \
  static DG_INLINE Vector zip_low(Vector a, Vector b) {                                        \
    return _mm256_unpacklo_epi##size(a, b);                                                    \
  }                                                                                            \
  static DG_INLINE Vector zip_high(Vector a, Vector b) {                                       \
    return _mm256_unpackhi_epi##size(a, b);                                                    \
  }

// And those that lanes of 64 bits lack.
#define DG_IN_NARROW_WIDTH(size)                                                         \
  static DG_INLINE Vector splat(int##size##_t x) { return _mm256_set1_epi##size(x); }    \
  static DG_INLINE Vector min(Vector a, Vector b) { return _mm256_min_epi##size(a, b); } \
  static DG_INLINE Vector max(Vector a, Vector b) { return _mm256_max_epi##size(a, b); } \
  static DG_INLINE Vector min_unsigned(Vector a, Vector b) {                             \
    return _mm256_min_epu##size(a, b);                                                   \
  }                                                                                      \
  static DG_INLINE Vector max_unsigned(Vector a, Vector b) {                             \
    return _mm256_max_epu##size(a, b);                                                   \
  }                                                                                      \
  static DG_INLINE Vector signs(Vector v) { return _mm256_srai_epi##size(v, size - 1); } \
  static DG_INLINE Vector where(Vector mask, Vector a, Vector b) {                       \
    return _mm256_blendv_epi8(b, a, mask);                                               \
  }

template <>
struct Lanes<int16_t> {
  DG_IN_ANY_WIDTH(16)
  DG_IN_NARROW_WIDTH(16)
  static DG_INLINE Vector sub_saturated(Vector a, Vector b) { return _mm256_subs_epi16(a, b); }
  static DG_INLINE Vector shift_in(Vector v, const int16_t* next) {
    return shift_bytes_in<2>(v, load(next));
  }
  // A multiply by 1 and 0 leaves the shift units free for the transposition.
  static DG_INLINE Vector signed_field(Vector v, int offset, int) {
    return _mm256_maddubs_epi16(splat(int16_t(1 << offset)), v);
  }
};

template <>
struct Lanes<int32_t> {
  DG_IN_ANY_WIDTH(32)
  DG_IN_NARROW_WIDTH(32)
  static DG_INLINE uint32_t bits(Vector mask) { return _mm256_movemask_ps(as_floats(mask)); }
  static DG_INLINE Vector shift_in(Vector v, const int32_t* next) {
    return shift_bytes_in<4>(v, splat(*next));
  }
  static DG_INLINE Vector signed_field(Vector v, int offset, int size) {
    const int above = 32 - offset - size;
    return _mm256_srai_epi32(above ? _mm256_slli_epi32(v, above) : v, 32 - size);
  }
};

template <>
struct Lanes<int64_t> {
  DG_IN_ANY_WIDTH(64)
  static DG_INLINE Vector splat(int64_t x) { return _mm256_set1_epi64x(x); }
  static DG_INLINE Vector min(Vector a, Vector b) { return where(greater(a, b), b, a); }
  static DG_INLINE Vector max(Vector a, Vector b) { return where(greater(a, b), a, b); }
  static DG_INLINE Vector min_unsigned(Vector a, Vector b) { return where(above(a, b), b, a); }
  static DG_INLINE Vector max_unsigned(Vector a, Vector b) { return where(above(a, b), a, b); }
  // In the sign bit alone. Where the signs differ, unsigned order reverses signed order.
  static DG_INLINE Vector above(Vector a, Vector b) {
    return bit_xor(greater(a, b), bit_xor(a, b));
  }
  static DG_INLINE Vector where(Vector mask, Vector a, Vector b) {
    return _mm256_castpd_si256(
        _mm256_blendv_pd(as_doubles(b), as_doubles(a), as_doubles(mask)));
  }
  static DG_INLINE uint32_t bits(Vector mask) { return _mm256_movemask_pd(as_doubles(mask)); }
  static DG_INLINE Vector signs(Vector v) { return greater(splat(0), v); }
  static DG_INLINE Vector shift_in(Vector v, const int64_t* next) {
    return shift_bytes_in<8>(v, splat(*next));
  }
  static DG_INLINE Vector signed_field(Vector v, int offset, int) {
    const Vector low = offset ? _mm256_srli_epi64(v, 32) : v;
    return _mm256_mul_epi32(low, splat(1));
  }
};

}  // namespace

#include "../generic/kernel.inc"
DG_TARGET_END

const dg_kernel dg_avx2 = {"avx2", sweep, solve_stack};
#endif
