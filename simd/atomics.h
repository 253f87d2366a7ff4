// <stdatomic.h>, or for MSVC and clang-cl the part of it that the library uses. Microsoft's own header needs
// an experimental flag, and hides clang's.
#ifndef ABUT_SIMD_ATOMICS_H
#define ABUT_SIMD_ATOMICS_H

#include "compiler.h"

#if !defined(_MSC_VER)
#include <stdatomic.h>
#else
#include <intrin.h>
#include <stdbool.h>

// Unlike C11's, these are atomic only through the calls below.
typedef bool atomic_bool;
typedef unsigned char atomic_uchar;
typedef unsigned atomic_uint;

typedef enum memory_order {
    memory_order_relaxed,
    memory_order_acquire,
    memory_order_release,
    memory_order_seq_cst
} memory_order;

// x86 itself keeps the order that acquiring and releasing need, so there only the compiler is held back.
INLINE void fence_unless_relaxed(memory_order order)
{
    if (order == memory_order_relaxed)
        return;
#if defined(__clang__)
    __atomic_thread_fence(__ATOMIC_ACQ_REL);
#elif defined(ABUT_X86)
    _ReadWriteBarrier();
#else
    __dmb(0xb); // the inner shareable domain, which has all cores
#endif
}

// Every _Interlocked call is a full barrier.
INLINE unsigned exchange_8(volatile void *at, unsigned value)
{
    return (unsigned char)_InterlockedExchange8((volatile char *)at, (char)value);
}

INLINE unsigned exchange_32(volatile void *at, unsigned value)
{
    return (unsigned)_InterlockedExchange((volatile long *)at, (long)value);
}

INLINE unsigned load_8(const volatile void *at, memory_order order)
{
    const unsigned value = (unsigned char)__iso_volatile_load8((const volatile char *)at);
    fence_unless_relaxed(order);
    return value;
}

INLINE unsigned load_32(const volatile void *at, memory_order order)
{
    const unsigned value = (unsigned)__iso_volatile_load32((const volatile int *)at);
    fence_unless_relaxed(order);
    return value;
}

INLINE void store_8(volatile void *at, unsigned value, memory_order order)
{
    fence_unless_relaxed(order);
    if (order == memory_order_seq_cst)
        (void)exchange_8(at, value);
    else
        __iso_volatile_store8((volatile char *)at, (char)value);
}

INLINE void store_32(volatile void *at, unsigned value, memory_order order)
{
    fence_unless_relaxed(order);
    if (order == memory_order_seq_cst)
        (void)exchange_32(at, value);
    else
        __iso_volatile_store32((volatile int *)at, (int)value);
}

INLINE unsigned atomic_fetch_add(atomic_uint *at, unsigned value)
{
    return (unsigned)_InterlockedExchangeAdd((volatile long *)at, (long)value);
}

INLINE unsigned atomic_fetch_or(atomic_uint *at, unsigned value)
{
    return (unsigned)_InterlockedOr((volatile long *)at, (long)value);
}

INLINE bool atomic_compare_exchange_strong(atomic_uint *at, unsigned *expected, unsigned value)
{
    const unsigned hoped = *expected;
    *expected = (unsigned)_InterlockedCompareExchange((volatile long *)at, (long)value, (long)hoped);
    return *expected == hoped;
}

#define OF_ITS_WIDTH(name, at) \
    _Generic(*(at), bool : name##_8, unsigned char : name##_8, unsigned : name##_32)

#define atomic_init(at, value) ((void)(*(at) = (value)))
#define atomic_load_explicit(at, order) OF_ITS_WIDTH(load, at)(at, order)
#define atomic_load(at) atomic_load_explicit(at, memory_order_seq_cst)
#define atomic_store_explicit(at, value, order) OF_ITS_WIDTH(store, at)(at, value, order)
#define atomic_store(at, value) atomic_store_explicit(at, value, memory_order_seq_cst)
#define atomic_exchange(at, value) OF_ITS_WIDTH(exchange, at)(at, value)
#define atomic_exchange_explicit(at, value, order) atomic_exchange(at, value)
#define atomic_fetch_add_explicit(at, value, order) atomic_fetch_add(at, value)
#define atomic_fetch_or_explicit(at, value, order) atomic_fetch_or(at, value)
#define atomic_compare_exchange_strong_explicit(at, expected, value, success, failure) \
    atomic_compare_exchange_strong(at, expected, value)
#define atomic_compare_exchange_weak_explicit atomic_compare_exchange_strong_explicit
#endif

#endif
