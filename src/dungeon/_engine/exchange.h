// Atomically puts a pointer in a slot, and returns the one that was there.
#ifndef DUNGEON_EXCHANGE_H
#define DUNGEON_EXCHANGE_H

#ifdef _MSC_VER
#include <intrin.h>
#define dg_exchange(slot, pointer) _InterlockedExchangePointer((void* volatile*)(slot), pointer)
#else
#define dg_exchange(slot, pointer) \
  __atomic_exchange_n((void**)(slot), pointer, __ATOMIC_ACQ_REL)
#endif

#endif
