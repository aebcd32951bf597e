// Checked addresses, loads, stores and atomics.
#pragma once

#include "floats.h"
#include "integers.h"

// In a large module, a call for each check compiles faster than a branch.
#ifdef CW_LARGE_MODULE
#define CW_CHECK CW_OUTLINE
#else
#define CW_CHECK CW_INLINE
#endif

namespace cw::ptx {

CW_INLINE bool is_shared(const Thread *self, u64 address) { return address - u64(self->shared) < self->shared_bytes; }
CW_INLINE bool is_local(const Thread *self, u64 address) {
    return address >= u64(self->stack_low) && address < u64(self->stack_high);
}

CW_CHECK char *in_global(const Thread *self, u64 address, u32 size, u32 access) {
    check_global(self, address, size, access);
    return reinterpret_cast<char *>(address);
}

CW_CHECK char *in_shared(const Thread *self, u32 offset, u32 size, u32 access) {
    check_shared(self, offset, size, access);
    return self->shared + offset;
}

CW_CHECK char *in_generic(const Thread *self, u64 address, u32 size, u32 access) {
    if (is_shared(self, address)) check_shared(self, address - u64(self->shared), size, access);
    else if (!is_local(self, address) || address + size > u64(self->stack_high))
        check_global(self, address, size, access);
    return reinterpret_cast<char *>(address);
}

CW_CHECK char *in_local(const Thread *self, u64 address, u32 size, u32 access) {
    if (__builtin_expect(address < u64(self->stack_low) || address > u64(self->stack_high) - size, 0))
        cw_access(address, size, access);
    return reinterpret_cast<char *>(address);
}

template <class T> struct [[gnu::packed]] Unaligned {
    T value;
};
#define AT(Type, place) reinterpret_cast<Unaligned<Type> *>(place)->value
#define VOLATILE_AT(Type, place) reinterpret_cast<volatile Unaligned<Type> *>(place)->value

// A copy of a vector that is read or written in one piece. With AVX, that holds for 16 aligned bytes too.
template <u32 kBytes, Access kDirection> struct Indivisible {
    using Whole = u8 __attribute__((vector_size(kBytes), aligned(1)));
    volatile Whole *place;
    char bytes[kBytes];

    CW_INLINE explicit Indivisible(char *start) : place(reinterpret_cast<volatile Whole *>(start)) {
        if (kDirection == kRead) *reinterpret_cast<Whole *>(bytes) = *place;
    }
    CW_INLINE ~Indivisible() {
        if (kDirection == kWrite) *place = *reinterpret_cast<Whole *>(bytes);
    }
};

// Replaces the value at `place` with `change` of it, and returns the old one. Only this CPU thread sees shared memory.
template <class T, class Change> CW_INLINE T update(const Thread *self, char *place, Change change) {
    Bits<T> old = AT(Bits<T>, place);
    if (is_shared(self, u64(place))) {
        AT(Bits<T>, place) = bits(change(from_bits<T>(old)));
        return from_bits<T>(old);
    }
    if (u64(place) % sizeof(T)) cw_trap();
    auto *word = reinterpret_cast<Bits<T> *>(place);
    while (!__atomic_compare_exchange_n(word, &old, bits(change(from_bits<T>(old))), true, __ATOMIC_SEQ_CST,
                                        __ATOMIC_SEQ_CST)) {}
    return from_bits<T>(old);
}

// Global memory has adders of its own, which flush f32 and pass an f64 NaN on as it is.
template <Operation kOperation, class T> CW_INLINE T atomic_result(T old, T operand, bool in_shared_memory) {
    if constexpr (kIsInteger<T>) return combine<kOperation>(old, operand);
    else if constexpr (kOperation != kAdd) return extreme<0, kOperation == kMax>(old, operand);
    else if constexpr (__is_same(T, f32)) return canonical(in_shared_memory ? old + operand : add<kFtz>(old, operand));
    else if (sizeof(T) == 8 && !in_shared_memory && is_nan(old) != is_nan(operand)) return is_nan(old) ? old : operand;
    else return add<0>(old, operand);
}

template <Operation kOperation, class T> CW_OUTLINE T atomic(const Thread *self, char *place, T operand) {
    bool in_shared_memory = is_shared(self, u64(place));
    if constexpr (kOperation == kExch && sizeof(T) <= 8) cw_swapping(place, sizeof(T), false, 0, bits(operand));
    return update<T>(self, place, [=](T old) { return atomic_result<kOperation>(old, operand, in_shared_memory); });
}

template <Operation kOperation, class T> CW_OUTLINE u32 atomic_pair(const Thread *self, char *place, u32 operand) {
    return update<u32>(self, place, [=](u32 old) {
        return pack(atomic_result<kOperation>(low<T>(old), low<T>(operand), false),
                    atomic_result<kOperation>(high<T>(old), high<T>(operand), false));
    });
}

template <class T> CW_OUTLINE T compare_and_swap(const Thread *self, char *place, T expected, T wanted) {
    if constexpr (sizeof(T) <= 8) cw_swapping(place, sizeof(T), true, bits(expected), bits(wanted));
    return update<T>(self, place, [=](T old) { return old == expected ? wanted : old; });
}

// cp.async completes at once, which is one of the orders that the hardware allows.
CW_OUTLINE void copy_to_shared(const Thread *self, u32 offset, u64 source, u32 size, u32 source_size) {
    if (source_size > size) source_size = size;
    const char *from = source_size ? in_global(self, source, source_size, kRead) : nullptr;
    char *to = in_shared(self, offset, size, kWrite);
    for (u32 index = 0; index < size; index++) to[index] = index < source_size ? from[index] : 0;
}

}  // namespace cw::ptx
