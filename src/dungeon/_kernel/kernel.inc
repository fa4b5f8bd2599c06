// The kernel, written once. Each instruction set's file defines the layer below, then
// includes this.
//
//   Vector                       a register, made of 16-byte blocks
//   depth                        how many vectors a step interleaves, to hide latency
//   load, store                  at any alignment
//   load_blocks(first, stride)   block k comes from first + k * stride
//   bit_or, bit_and, bit_xor     and and_not(a, b), which is a & ~b
//
// and, in Lanes<int16_t>, Lanes<int32_t> and Lanes<int64_t>:
//
//   splat, first                 an integer to every lane, and from lane 0
//   sub                          saturates in 16 bits, and wraps otherwise
//   min                          signed; 16 bits only
//   max, min_unsigned            32 and 64 bits only
//   if_negative(test, a, b)      a where the test's sign bit is set, and b elsewhere
//   zip_low, zip_high            interleave the low or high halves of each block
//   shift_in(v, next)            move each lane down by one; the top one reads `next`
//   signed_field(v, offset, bits)  some bits of each lane, sign-extended; not in 64 bits

#include "stack.h"
#include "tile.h"
