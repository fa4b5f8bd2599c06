// The AVX-512 kernel over SIMDe's portable intrinsics, for a CPU that has only AVX2.
#include "platform.h"

#undef DG_TARGET_BEGIN
#undef DG_TARGET_END
#define DG_TARGET_BEGIN(features)
#define DG_TARGET_END
// Inlined and unrolled, the portable intrinsics take minutes to compile.
#undef DG_INLINE
#undef DG_UNROLL_BY
#define DG_INLINE inline
#define DG_UNROLL_BY(count)

#define SIMDE_ENABLE_NATIVE_ALIASES
#include <simde/x86/avx512.h>

// SIMDe 0.7 lacks these conversions, two comparisons, srai and the alignr family.
#define _mm512_cvtepi32_epi64(v) __m512i(__builtin_convertvector(__v8si(v), __v8di))
#define _mm512_cvtepi32_ps(v) __m512(__builtin_convertvector(__v16si(v), __v16sf))
#define _mm512_cvtepi64_pd(v) __m512d(__builtin_convertvector(__v8di(v), __v8df))
#define _mm512_cvttps_epi32(v) __m512i(__builtin_convertvector(__v16sf(v), __v16si))
#define _mm512_cvttpd_epi64(v) __m512i(__builtin_convertvector(__v8df(v), __v8di))
#define _mm512_cvtps_pd(v) __m512d(__builtin_convertvector(__v8sf(v), __v8df))
// This one rounds to even, which a cast does not, so each half goes through AVX.
static __m256i round_to_int32(__m512d v) {
  __m256d halves[2];
  std::memcpy(halves, &v, sizeof halves);
  return _mm256_setr_m128i(_mm256_cvtpd_epi32(halves[0]), _mm256_cvtpd_epi32(halves[1]));
}
#define _mm512_cvtpd_epi32(v) round_to_int32(v)
#undef _mm512_cmpgt_epi16_mask
#define _mm512_cmpgt_epi16_mask(a, b) _mm512_movepi16_mask(__m512i(__v32hi(a) > __v32hi(b)))
#undef _mm512_cmpeq_epi16_mask
#define _mm512_cmpeq_epi16_mask(a, b) _mm512_movepi16_mask(__m512i(__v32hi(a) == __v32hi(b)))
#undef _mm512_cvtepi16_epi64
#define _mm512_cvtepi16_epi64(v) __m512i(__builtin_convertvector(__v8hi(v), __v8di))
#undef _mm512_srai_epi16
#define _mm512_srai_epi16(v, count) __m512i(__v32hi(v) >> int(count))
#undef _mm512_srai_epi32
#undef _mm512_srai_epi64
#define _mm512_srai_epi32(v, count) __m512i(__v16si(v) >> int(count))
#define _mm512_srai_epi64(v, count) __m512i(__v8di(v) >> int(count))
// 0.7.2 lacks these two as well.
#undef _mm512_unpacklo_epi32
#undef _mm512_unpacklo_epi64
#define _mm512_unpacklo_epi32(a, b)             \
  __m512i(                                      \
      __builtin_shuffle(__v16si(a), __v16si(b), \
                        __v16si{0, 16, 1, 17, 4, 20, 5, 21, 8, 24, 9, 25, 12, 28, 13, 29}))
#define _mm512_unpacklo_epi64(a, b) \
  __m512i(__builtin_shuffle(__v8di(a), __v8di(b), __v8di{0, 8, 2, 10, 4, 12, 6, 14}))

// Each piece of `high` is joined to that of `low`, and shifted.
template <int piece>
static __m512i join_and_shift(__m512i high, __m512i low, int bytes) {
  char highs[64], lows[64], joined[2 * piece];
  std::memcpy(highs, &high, 64);
  std::memcpy(lows, &low, 64);
  for (int at = 0; at < 64; at += piece) {
    std::memcpy(joined, lows + at, piece);
    std::memcpy(joined + piece, highs + at, piece);
    std::memcpy(lows + at, joined + bytes, piece);
  }
  std::memcpy(&low, lows, 64);
  return low;
}
#undef _mm512_alignr_epi8
#undef _mm512_alignr_epi32
#undef _mm512_alignr_epi64
#define _mm512_alignr_epi8(high, low, count) join_and_shift<16>(high, low, count)
#define _mm512_alignr_epi32(high, low, count) join_and_shift<64>(high, low, 4 * (count))
#define _mm512_alignr_epi64(high, low, count) join_and_shift<64>(high, low, 8 * (count))

#include "isa/avx512.cpp"
