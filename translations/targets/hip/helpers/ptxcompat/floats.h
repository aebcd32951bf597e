//: add_rn
// A sum that is never fused with its neighbours.
template <class T> __device__ inline T add_rn(T a, T b) {
#pragma clang fp contract(off)
    return a + b;
}

//: sub_rn
// A difference that is never fused with its neighbours.
template <class T> __device__ inline T sub_rn(T a, T b) {
#pragma clang fp contract(off)
    return a - b;
}

//: mul_rn
// A product that is never fused with its neighbours.
template <class T> __device__ inline T mul_rn(T a, T b) {
#pragma clang fp contract(off)
    return a * b;
}

//: ftz
// Flushes a subnormal number to zero.
__device__ inline float ftz(float x) { return fabsf(x) < 0x1p-126f ? copysignf(0.0f, x) : x; }

//: sat
// Clamps to [0, 1]. NaN gives 0.
template <class T> __device__ inline T sat(T x) { return x > 0 ? (x < 1 ? x : T(1)) : T(0); }

//: relu
// Clamps negative numbers to 0. NaN stays.
template <class T> __device__ inline T relu(T x) { return x <= 0 ? T(0) : x; }

//: Rounding rz rd ru
// Towards zero, down and up.
enum Rounding { rz, rd, ru };

//: correction
// What to add to the bits of the nearest float to get the one that another rounding gives.
__device__ inline int correction(double nearest, double exact, Rounding rounding) {
    const bool outwards = rounding == (exact < 0 ? rd : ru);
    return outwards ? fabs(nearest) < fabs(exact) : -(fabs(nearest) > fabs(exact));
}

//: round_f32
// Narrows to float in a given direction.
__device__ inline float round_f32(double x, Rounding rounding) {
    return __uint_as_float(__float_as_uint(float(x)) + correction(float(x), x, rounding));
}

//: narrow_to_odd
// Sets the last bit if anything is lost, so that a second rounding gives what a single one would.
__device__ inline float narrow_to_odd(double x) {
    const float truncated = round_f32(x, rz);
    return __uint_as_float(__float_as_uint(truncated) | (truncated != x));
}

//: fma_to_odd
// a * b + c for bfloat16 values, with the last bit set if anything is lost.
__device__ inline double fma_to_odd(double a, double b, double c) {
#pragma clang fp contract(off)
    const double product = a * b, sum = product + c;
    const double lost = fabs(product) > fabs(c) ? product - sum + c : c - sum + product;
    if (!__builtin_islessgreater(lost, 0.0)) return sum;
    return __longlong_as_double((__double_as_longlong(sum) - ((lost < 0) != (sum < 0))) | 1);
}

//: from_f16
// The value of a half's bits.
__device__ inline float from_f16(uint16_t bits) {
#ifdef __HIP_PLATFORM_NVIDIA__
    float value;
    asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));
    return value;
#else
    return __builtin_bit_cast(_Float16, bits);
#endif
}

//: from_bf16
// The value of a bfloat16's bits.
__device__ inline float from_bf16(uint16_t bits) { return __uint_as_float(unsigned(bits) << 16); }

//: to_f16
// The bits of the nearest half.
template <class T> __device__ inline uint16_t to_f16(T x) {
#ifdef __HIP_PLATFORM_NVIDIA__
    uint16_t bits;
    asm("cvt.rn.f16.f64 %0, %1;" : "=h"(bits) : "d"(double(x)));
    return bits;
#else
    return __builtin_bit_cast(uint16_t, _Float16(x));
#endif
}

//: to_bf16
// The bits of the nearest bfloat16.
template <class T> __device__ inline uint16_t to_bf16(T x) {
    const unsigned bits = __float_as_uint(sizeof(T) == 8 ? narrow_to_odd(x) : float(x));
    return x != x ? 0x7fff : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
}

//: round_f16
// The bits of a half, rounded in a given direction.
__device__ inline uint16_t round_f16(double x, Rounding rounding) {
    const uint16_t nearest = to_f16(float(x));
    return nearest + correction(from_f16(nearest), x, rounding);
}

//: round_bf16
// The bits of a bfloat16, rounded in a given direction.
__device__ inline uint16_t round_bf16(double x, Rounding rounding) {
    const uint16_t nearest = to_bf16(float(x));
    return nearest + correction(from_bf16(nearest), x, rounding);
}

//: finite_f16
// Turns an infinite half into the largest finite one.
__device__ inline uint16_t finite_f16(uint16_t bits) { return bits - ((bits & 0x7fff) == 0x7c00); }

//: finite_bf16
// Turns an infinite bfloat16 into the largest finite one.
__device__ inline uint16_t finite_bf16(uint16_t bits) { return bits - ((bits & 0x7fff) == 0x7f80); }

//: to_tf32
// The bits of a float rounded to ten bits of fraction, with ties away from zero.
__device__ inline unsigned to_tf32(float x) {
    return (__float_as_uint(x) + (__builtin_isfinite(x) ? 0x1000 : 0)) & ~0x1fffu;
}

//: to_integer
#include <limits>
// Converts a whole number, and saturates. NaN gives 0, or only the top bit if either side has 64 bits.
template <class T, class F> __device__ inline T to_integer(F x) {
    constexpr T lowest = std::numeric_limits<T>::min(), highest = std::numeric_limits<T>::max();
    if (x != x) return sizeof(T) == 8 || sizeof(F) == 8 ? T(1ull << (8 * sizeof(T) - 1)) : T(0);
    return x <= F(lowest) ? lowest : x >= F(highest) ? highest : T(x);
}

//: from_integer
// Converts an integer to float or double in a given direction.
template <class F, class T> __device__ inline F from_integer(T value, Rounding rounding) {
    const uint64_t magnitude = value < 0 ? -uint64_t(value) : uint64_t(value);
    const int dropped = larger(64 - int(__clzll(magnitude)) - (sizeof(F) == 4 ? 24 : 53), 0);
    uint64_t kept = magnitude >> dropped;
    if (kept << dropped != magnitude && rounding == (value < 0 ? rd : ru)) ++kept;
    const F result = F(kept) * F(1ull << dropped);
    return value < 0 ? -result : result;
}

//: map_f16x2
// Applies `f` to the lower halves of the words, and to the upper ones.
template <class F, class... Words> __device__ inline unsigned map_f16x2(F f, Words... words) {
    return pack16(to_f16(f(from_f16(words)...)), to_f16(f(from_f16(words >> 16)...)));
}

//: add_f16x2
__device__ inline unsigned add_f16x2(unsigned a, unsigned b) {
    return map_f16x2([](float x, float y) { return add_rn(x, y); }, a, b);
}

//: sub_f16x2
__device__ inline unsigned sub_f16x2(unsigned a, unsigned b) {
    return map_f16x2([](float x, float y) { return sub_rn(x, y); }, a, b);
}

//: mul_f16x2
__device__ inline unsigned mul_f16x2(unsigned a, unsigned b) {
    return map_f16x2([](float x, float y) { return mul_rn(x, y); }, a, b);
}

//: fma_f16x2
__device__ inline unsigned fma_f16x2(unsigned a, unsigned b, unsigned c) {
    return map_f16x2([](float x, float y, float z) { return float(__builtin_fmaf16(x, y, z)); }, a, b, c);
}
