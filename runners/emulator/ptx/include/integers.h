// Integer arithmetic. Modules are compiled with -fwrapv, so signed overflow wraps here as it does on the GPU.
#pragma once

#include "types.h"

namespace cw::ptx {

template <class T> constexpr T kLargest = kIsSigned<T> ? T(kSignBit<T> - 1) : T(-1);
template <class T> constexpr T kSmallest = kIsSigned<T> ? T(kSignBit<T>) : T(0);

template <class T, class From> CW_INLINE T clamped(From value) {
    return s128(value) < s128(kSmallest<T>) ? kSmallest<T> : s128(value) > s128(kLargest<T>) ? kLargest<T> : T(value);
}

template <class T> CW_INLINE T not_negative(T value) { return value < 0 ? 0 : value; }

template <class T> CW_INLINE T multiply_high(T a, T b) {
    if constexpr (sizeof(T) == 8) return T(u128(a) * u128(b) >> 64);
    else return T(u64(a) * u64(b) >> kWidth<T>);
}

template <class T> CW_INLINE s64 multiply24(T a, T b) { return s64(T(a << 8) >> 8) * s64(T(b << 8) >> 8); }

// PTX leaves division by zero to the machine. These are the H100's results.
template <class T> CW_INLINE bool can_shift(u32 count) { return count < 8 * sizeof(T) || (cw_shifted_too_far(), false); }

template <class T> CW_INLINE T quotient(T a, T b) {
    if (b == 0) return cw_divided_by_zero(), T(-1);
    return kIsSigned<T> && b == T(-1) ? T(-a) : T(a / b);
}

template <class T> CW_INLINE T modulus(T a, T b) {
    if (b == 0) return cw_divided_by_zero(), T(-1);
    return kIsSigned<T> && b == T(-1) ? T(0) : T(a % b);
}

// Part `index` of a word, extended as T's signedness says.
template <u32 kBits, class T> CW_INLINE s64 part(T word, u32 index) {
    return T(word << (32 - kBits * (index + 1))) >> (32 - kBits);
}

template <class A, class B> inline u32 dot4(A a, B b) {
    u32 sum = 0;
    for (u32 index = 0; index < 4; index++) sum += part<8>(a, index) * part<8>(b, index);
    return sum;
}

template <class A, class B> inline u32 dot2(A a, B b, u32 first) {
    return part<16>(a, 0) * part<8>(b, first) + part<16>(a, 1) * part<8>(b, first + 1);
}

template <bool kSetsCarry, class T> CW_INLINE T add_carry(T a, T b, bool carry_in, bool &carry) {
    u128 sum = u128(bits(a)) + bits(b) + carry_in;
    if (kSetsCarry) carry = sum >> kWidth<T>;
    return T(sum);
}

template <Operation kOperation, class T> CW_INLINE T combine(T a, T b) {
    if constexpr (kOperation == kAdd) return a + b;
    else if constexpr (kOperation == kSub) return a - b;
    else if constexpr (kOperation == kMin) return a < b ? a : b;
    else if constexpr (kOperation == kMax) return a < b ? b : a;
    else if constexpr (kOperation == kAnd) return a & b;
    else if constexpr (kOperation == kOr) return a | b;
    else if constexpr (kOperation == kXor) return a ^ b;
    else if constexpr (kOperation == kInc) return a >= b ? 0 : a + 1;
    else if constexpr (kOperation == kDec) return a == 0 || a > b ? b : a - 1;
    else if constexpr (kOperation == kExch) return b;
    else if constexpr (kOperation == kAbsdiff) return a < b ? b - a : a - b;
    else if constexpr (kOperation == kAvrg) return (a + b + (a + b >= 0)) >> 1;
    else if constexpr (kOperation == kShl) return a << b;
    else if constexpr (kOperation == kShr) return a >> b;
    else return a;
}

}  // namespace cw::ptx
