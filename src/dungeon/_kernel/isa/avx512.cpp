// The AVX-512 layer. generic/kernel.inc says what each operation must do.
#include "../platform.h"

#ifdef DG_X86_64
// GCC 12 warns of the deliberately undefined vectors in its own header (bug 105593).
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic ignored "-Wuninitialized"
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
#include <immintrin.h>

DG_TARGET_BEGIN("avx2,avx512f,avx512dq,avx512bw,avx512vl")
namespace {

using Vector = __m512i;
constexpr int depth = 2;

DG_INLINE Vector load(const void* from) { return _mm512_loadu_si512(from); }
DG_INLINE void store(void* to, Vector v) { _mm512_storeu_si512(to, v); }

DG_INLINE __m128i load_piece(const void* from) {
  return _mm_loadu_si128(static_cast<const __m128i*>(from));
}
DG_INLINE __m256i load_pair(const char* first, const char* second) {
  return _mm256_inserti128_si256(_mm256_castsi128_si256(load_piece(first)), load_piece(second),
                                 1);
}
DG_INLINE Vector join(__m256i low, __m256i high) {
  return _mm512_inserti64x4(_mm512_castsi256_si512(low), high, 1);
}
DG_INLINE Vector load_pieces(const char* at, const ptrdiff_t* offsets, int n) {
  return join(load_pair(at + offsets[0], at + offsets[n]),
              load_pair(at + offsets[2 * n], at + offsets[3 * n]));
}

DG_INLINE Vector bit_or(Vector a, Vector b) { return _mm512_or_si512(a, b); }
DG_INLINE Vector bit_and(Vector a, Vector b) { return _mm512_and_si512(a, b); }
DG_INLINE Vector bit_xor(Vector a, Vector b) { return _mm512_xor_si512(a, b); }
DG_INLINE Vector and_not(Vector a, Vector b) { return _mm512_andnot_si512(b, a); }
DG_INLINE bool any_bit(Vector v) { return _mm512_test_epi32_mask(v, v) != 0; }

DG_INLINE Vector load_half(const char* at, const ptrdiff_t* offsets, int n, int half) {
  const auto* first = reinterpret_cast<const __m256i*>(at + offsets[2 * half * n]);
  const auto* second = reinterpret_cast<const __m256i*>(at + offsets[(2 * half + 1) * n]);
  return join(_mm256_loadu_si256(first), _mm256_loadu_si256(second));
}
DG_INLINE Vector evens(Vector a, Vector b) {
  const Vector order =
      _mm512_set_epi32(30, 28, 26, 24, 22, 20, 18, 16, 14, 12, 10, 8, 6, 4, 2, 0);
  return _mm512_permutex2var_epi32(a, order, b);
}
DG_INLINE Vector odds(Vector a, Vector b) {
  const Vector order =
      _mm512_set_epi32(31, 29, 27, 25, 23, 21, 19, 17, 15, 13, 11, 9, 7, 5, 3, 1);
  return _mm512_permutex2var_epi32(a, order, b);
}
DG_INLINE Vector packed(Vector a, Vector b) { return _mm512_packs_epi32(a, b); }
DG_INLINE Vector packed_halves(Vector a, Vector b) {
  return _mm512_permutexvar_epi64(_mm512_setr_epi64(0, 2, 4, 6, 1, 3, 5, 7), packed(a, b));
}
DG_INLINE Vector widened(const int32_t* at) {
  return _mm512_cvtepi32_epi64(_mm256_loadu_si256(reinterpret_cast<const __m256i*>(at)));
}
DG_INLINE Vector widened(const int16_t* at) { return _mm512_cvtepi16_epi64(load_piece(at)); }
DG_INLINE Vector whole_floats(Vector v) {
  const __m512 floats = _mm512_castsi512_ps(v);
  const Vector cut = _mm512_cvttps_epi32(floats);
  const __mmask16 is_whole = _mm512_cmp_ps_mask(_mm512_cvtepi32_ps(cut), floats, _CMP_EQ_OQ);
  return _mm512_mask_mov_epi32(_mm512_set1_epi32(INT32_MIN), is_whole, cut);
}
// The conversion rounds to even, and makes INT32_MIN of a NaN or of what does not fit.
DG_INLINE __m256i eight_doubles(Vector bits, int scale) {
  const __m512d v = _mm512_castsi512_pd(bits), cut = _mm512_roundscale_pd(v, _MM_FROUND_TRUNC);
  if (scale) return _mm512_cvtpd_epi32(_mm512_mul_pd(v, _mm512_set1_pd(scale)));
  const __mmask8 is_whole = _mm512_cmp_pd_mask(cut, v, _CMP_EQ_OQ);
  return _mm256_mask_mov_epi32(_mm256_set1_epi32(INT32_MIN), is_whole, _mm512_cvtpd_epi32(v));
}
DG_INLINE __m256i eight_floats(__m256i bits, int scale) {
  const __m512d v = _mm512_cvtps_pd(_mm256_castsi256_ps(bits));
  return _mm512_cvtpd_epi32(_mm512_mul_pd(v, _mm512_set1_pd(scale)));
}
DG_INLINE Vector scaled_floats(Vector v, int scale) {
  return join(eight_floats(_mm512_castsi512_si256(v), scale),
              eight_floats(_mm512_extracti64x4_epi64(v, 1), scale));
}
DG_INLINE Vector load_doubles(const char* at, const ptrdiff_t* offsets, int n, int scale) {
  return join(eight_doubles(load_half(at, offsets, n, 0), scale),
              eight_doubles(load_half(at, offsets, n, 1), scale));
}

// The operations that differ only in the width that their names hold.
#define DG_IN_ANY_WIDTH(size, Mask)                                                      \
  static DG_INLINE Vector splat(int##size##_t x) { return _mm512_set1_epi##size(x); }    \
  static DG_INLINE Vector add(Vector a, Vector b) { return _mm512_add_epi##size(a, b); } \
  static DG_INLINE Vector sub(Vector a, Vector b) { return _mm512_sub_epi##size(a, b); } \
  static DG_INLINE Vector min(Vector a, Vector b) { return _mm512_min_epi##size(a, b); } \
  static DG_INLINE Vector max(Vector a, Vector b) { return _mm512_max_epi##size(a, b); } \
  static DG_INLINE Vector min_unsigned(Vector a, Vector b) {                             \
    return _mm512_min_epu##size(a, b);                                                   \
  }                                                                                      \
  static DG_INLINE Vector max_unsigned(Vector a, Vector b) {                             \
    return _mm512_max_epu##size(a, b);                                                   \
  }                                                                                      \
  static DG_INLINE Vector zip_low(Vector a, Vector b) {                                  \
    return _mm512_unpacklo_epi##size(a, b);                                              \
  }                                                                                      \
  static DG_INLINE Vector zip_high(Vector a, Vector b) {                                 \
    return _mm512_unpackhi_epi##size(a, b);                                              \
  }                                                                                      \
  static DG_INLINE Vector signs(Vector v) { return _mm512_srai_epi##size(v, size - 1); } \
  static DG_INLINE Mask greater(Vector a, Vector b) {                                    \
    return _mm512_cmpgt_epi##size##_mask(a, b);                                          \
  }                                                                                      \
  static DG_INLINE Mask equal(Vector a, Vector b) {                                      \
    return _mm512_cmpeq_epi##size##_mask(a, b);                                          \
  }                                                                                      \
  static DG_INLINE Vector where(Mask mask, Vector a, Vector b) {                         \
    return _mm512_mask_mov_epi##size(b, mask, a);                                        \
  }                                                                                      \
  static DG_INLINE uint32_t bits(Mask mask) { return mask; }

template <>
struct Lanes<int16_t> {
  DG_IN_ANY_WIDTH(16, __mmask32)
  static DG_INLINE Vector sub_saturated(Vector a, Vector b) { return _mm512_subs_epi16(a, b); }
  static DG_INLINE Vector shift_in(Vector v, const int16_t* next) {
    return _mm512_alignr_epi8(_mm512_alignr_epi32(load(next), v, 4), v, 2);
  }
  static DG_INLINE Vector signed_field(Vector v, int offset, int) {
    return _mm512_maddubs_epi16(splat(int16_t(1 << offset)), v);
  }
};

template <>
struct Lanes<int32_t> {
  DG_IN_ANY_WIDTH(32, __mmask16)
  static DG_INLINE Vector shift_in(Vector v, const int32_t* next) {
    return _mm512_alignr_epi32(splat(*next), v, 1);
  }
  static DG_INLINE Vector signed_field(Vector v, int offset, int size) {
    const int above = 32 - offset - size;
    return _mm512_srai_epi32(above ? _mm512_slli_epi32(v, uint8_t(above)) : v,
                             uint8_t(32 - size));
  }
};

template <>
struct Lanes<int64_t> {
  DG_IN_ANY_WIDTH(64, __mmask8)
  static DG_INLINE Vector shift_in(Vector v, const int64_t* next) {
    return _mm512_alignr_epi64(splat(*next), v, 1);
  }
  static DG_INLINE Vector signed_field(Vector v, int offset, int) {
    return _mm512_srai_epi64(offset ? v : _mm512_slli_epi64(v, 32), 32);
  }
};

}  // namespace

#include "../generic/kernel.inc"
DG_TARGET_END

const dg_kernel dg_avx512 = {"avx512", sweep, solve_stack};
#endif
