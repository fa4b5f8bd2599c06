// The kernel, written once. Each instruction set's file defines the layer below, then
// includes this.
//
//   Vector                       a register, made of 16-byte pieces
//   depth                        how many vectors a step interleaves, to hide latency
//   load, store                  at any alignment
//   load_pieces(at, offsets, n)  piece k comes from at + offsets[k * n]
//   bit_or, bit_and, bit_xor     and and_not(a, b), which is a & ~b
//   any_bit(v)
//   load_half(at, offsets, n, h)  Each of those places has 32 bytes to read, which fill two
//                                vectors. This gives the first or the second, as h is 0 or 1.
//   evens(a, b), odds(a, b)      From those two vectors, piece k gets the even or the odd
//                                32-bit lanes of place k.
//   packed(a, b)                 Each piece gets that of `a` and then that of `b`, saturated
//                                from int32 to int16.
//   packed_halves(a, b)          From the two vectors of `load_half`, piece k gets all of place
//                                k, saturated likewise.
//   widened(at)                  int16 or int32, as a vector of int64. It may read 16 bytes.
//   whole_floats(v)              float32 as int32: exact, or INT32_MIN
//   scaled_floats(v, scale)      the same, but multiplied as float64 and rounded first
//   load_doubles(at, offsets, n, scale)  Piece k gets the four float64 of place k likewise.
//                                Unless the scale is 0, they are multiplied and rounded first.
//
// and, in Lanes<int16_t>, Lanes<int32_t> and Lanes<int64_t>:
//
//   splat                        an integer to every lane
//   add, sub                     they wrap; 16 bits have sub_saturated too
//   min, max                     signed; also min_unsigned and max_unsigned
//   greater, equal               signed, giving a mask
//   where(mask, a, b)            a in the lanes of the mask, and b elsewhere
//   bits(mask)                   a bit for each lane; not in 16 bits
//   signs(v)                     -1 in the negative lanes, else 0
//   zip_low, zip_high            interleave the low or high halves of each piece
//   shift_in(v, next)            move each lane down by one; `next` enters at the top
//   signed_field(v, offset, bits)  some bits of each lane, sign-extended: half of it,
//                                or in 32 bits a quarter too

#include "../read.h"

// The headers are pasted in here, rather than including each other, because all their code
// must lie inside this namespace. Each begins by naming those that it builds on.
namespace {
#include "block.h"
#include "window.h"
#include "step.h"
#include "transpose.h"
#include "runs.h"
#include "ahead.h"
#include "feed.h"
#include "strip.h"
#include "table.h"
#include "doors.h"
#include "sweeper.h"
#include "narrow.h"
#include "band.h"
#include "segments.h"
#include "tile.h"
#include "stack.h"
}  // namespace
