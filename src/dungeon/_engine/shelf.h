// What jobs.pyx needs of the compiler, to keep memory on a shelf between calls.
#pragma once

#ifdef __SANITIZE_ADDRESS__  // A reused segment may be larger than was asked, and hide an
                             // overrun.
#define DG_MOST_BYTES_ON_A_SHELF 0
#else
#define DG_MOST_BYTES_ON_A_SHELF (1 << 18)
#endif

// Atomically puts a pointer in a slot, and returns the one that was there.
#ifdef _MSC_VER
#include <intrin.h>
#define dg_exchange(slot, pointer) _InterlockedExchangePointer((void* volatile*)(slot), pointer)
#else
#define dg_exchange(slot, pointer) \
  __atomic_exchange_n((void**)(slot), pointer, __ATOMIC_ACQ_REL)
#endif
