// Conversions that honour their rounding suffix and saturate, as CUDA's do.

//: to_integer
// Rounds, and saturates at the integer type's limits. NaN gives 0, or only the top bit if either side has 64 bits.
#include <math.h>
#include <limits>
template <typename Integer, typename Real>
__host__ __device__ inline Integer to_integer(Rounding mode, Real x) {
    constexpr Integer low = std::numeric_limits<Integer>::lowest(), high = ~low;
    if (x != x) return Integer(sizeof(Integer) == 8 || sizeof(Real) == 8 ? 1ull << (8 * sizeof(Integer) - 1) : 0);
    x = to_whole(mode, x);
    return x <= Real(low) ? low : x >= Real(high) ? high : Integer(x);
}

//: to_whole
#include <math.h>
template <typename Real>
__host__ __device__ inline Real to_whole(Rounding mode, Real x) {
    if (mode == Rounding::nearest) return rint(x);
    return mode == Rounding::down ? floor(x) : mode == Rounding::up ? ceil(x) : trunc(x);
}

//: to_precision
// Rounds to a narrower format, given its stored fraction bits and largest exponent. A float holds the result exactly.
__host__ __device__ inline float to_precision(Rounding mode, double x, int fraction_bits, int top_exponent) {
    if (x == 0 || !__builtin_isfinite(x)) return float(x);
    int exponent = ilogb(x), last_place = (exponent > -top_exponent ? exponent : 1 - top_exponent) - fraction_bits;
    double rounded = ldexp(to_whole(mode, ldexp(x, -last_place)), last_place);
    double largest = ldexp(2 - ldexp(1.0, -fraction_bits), top_exponent);
    if (fabs(rounded) <= largest) return float(rounded);
    bool overflows = mode == Rounding::nearest || mode == (x > 0 ? Rounding::up : Rounding::down);
    return float(copysign(overflows ? double(INFINITY) : largest, x));
}

//: to_sticky_double
// Keeps in the last bit whether any bits were lost, so that a second, coarser rounding comes out right.
template <typename Integer>
__host__ __device__ inline double to_sticky_double(Integer x) {
    return fabs(double(x)) < 9e15 || x % 2048 == 0 ? double(x) : double((x & ~Integer(2047)) | 2048);
}

//: to_half
#include <hip/hip_fp16.h>
__host__ __device__ inline __half to_half(Rounding mode, double x) {
    return __float2half(to_precision(mode, x, 10, 15));
}

//: to_bfloat16
#include <hip/hip_bf16.h>
__host__ __device__ inline __hip_bfloat16 to_bfloat16(Rounding mode, double x) {
    return __float2bfloat16(to_precision(mode, x, 7, 127));
}

//: half2short_rn
#include <hip/hip_fp16.h>
__host__ __device__ inline short half2short_rn(__half x) {
    return to_integer<short>(Rounding::nearest, __half2float(x));
}

//: half2short_rd
#include <hip/hip_fp16.h>
__host__ __device__ inline short half2short_rd(__half x) { return to_integer<short>(Rounding::down, __half2float(x)); }

//: half2short_ru
#include <hip/hip_fp16.h>
__host__ __device__ inline short half2short_ru(__half x) { return to_integer<short>(Rounding::up, __half2float(x)); }

//: half2short_rz
#include <hip/hip_fp16.h>
__host__ __device__ inline short half2short_rz(__half x) { return to_integer<short>(Rounding::zero, __half2float(x)); }

//: half2ushort_rn
#include <hip/hip_fp16.h>
__host__ __device__ inline unsigned short half2ushort_rn(__half x) {
    return to_integer<unsigned short>(Rounding::nearest, __half2float(x));
}

//: half2ushort_rd
#include <hip/hip_fp16.h>
__host__ __device__ inline unsigned short half2ushort_rd(__half x) {
    return to_integer<unsigned short>(Rounding::down, __half2float(x));
}

//: half2ushort_ru
#include <hip/hip_fp16.h>
__host__ __device__ inline unsigned short half2ushort_ru(__half x) {
    return to_integer<unsigned short>(Rounding::up, __half2float(x));
}

//: half2ushort_rz
#include <hip/hip_fp16.h>
__host__ __device__ inline unsigned short half2ushort_rz(__half x) {
    return to_integer<unsigned short>(Rounding::zero, __half2float(x));
}

//: half2int_rn
#include <hip/hip_fp16.h>
__host__ __device__ inline int half2int_rn(__half x) { return to_integer<int>(Rounding::nearest, __half2float(x)); }

//: half2int_rd
#include <hip/hip_fp16.h>
__host__ __device__ inline int half2int_rd(__half x) { return to_integer<int>(Rounding::down, __half2float(x)); }

//: half2int_ru
#include <hip/hip_fp16.h>
__host__ __device__ inline int half2int_ru(__half x) { return to_integer<int>(Rounding::up, __half2float(x)); }

//: half2int_rz
#include <hip/hip_fp16.h>
__host__ __device__ inline int half2int_rz(__half x) { return to_integer<int>(Rounding::zero, __half2float(x)); }

//: half2uint_rn
#include <hip/hip_fp16.h>
__host__ __device__ inline unsigned half2uint_rn(__half x) {
    return to_integer<unsigned>(Rounding::nearest, __half2float(x));
}

//: half2uint_rd
#include <hip/hip_fp16.h>
__host__ __device__ inline unsigned half2uint_rd(__half x) {
    return to_integer<unsigned>(Rounding::down, __half2float(x));
}

//: half2uint_ru
#include <hip/hip_fp16.h>
__host__ __device__ inline unsigned half2uint_ru(__half x) {
    return to_integer<unsigned>(Rounding::up, __half2float(x));
}

//: half2uint_rz
#include <hip/hip_fp16.h>
__host__ __device__ inline unsigned half2uint_rz(__half x) {
    return to_integer<unsigned>(Rounding::zero, __half2float(x));
}

//: half2ll_rn
#include <hip/hip_fp16.h>
__host__ __device__ inline long long half2ll_rn(__half x) {
    return to_integer<long long>(Rounding::nearest, __half2float(x));
}

//: half2ll_rd
#include <hip/hip_fp16.h>
__host__ __device__ inline long long half2ll_rd(__half x) {
    return to_integer<long long>(Rounding::down, __half2float(x));
}

//: half2ll_ru
#include <hip/hip_fp16.h>
__host__ __device__ inline long long half2ll_ru(__half x) {
    return to_integer<long long>(Rounding::up, __half2float(x));
}

//: half2ll_rz
#include <hip/hip_fp16.h>
__host__ __device__ inline long long half2ll_rz(__half x) {
    return to_integer<long long>(Rounding::zero, __half2float(x));
}

//: half2ull_rn
#include <hip/hip_fp16.h>
__host__ __device__ inline unsigned long long half2ull_rn(__half x) {
    return to_integer<unsigned long long>(Rounding::nearest, __half2float(x));
}

//: half2ull_rd
#include <hip/hip_fp16.h>
__host__ __device__ inline unsigned long long half2ull_rd(__half x) {
    return to_integer<unsigned long long>(Rounding::down, __half2float(x));
}

//: half2ull_ru
#include <hip/hip_fp16.h>
__host__ __device__ inline unsigned long long half2ull_ru(__half x) {
    return to_integer<unsigned long long>(Rounding::up, __half2float(x));
}

//: half2ull_rz
#include <hip/hip_fp16.h>
__host__ __device__ inline unsigned long long half2ull_rz(__half x) {
    return to_integer<unsigned long long>(Rounding::zero, __half2float(x));
}

//: half2char_rz
#include <hip/hip_fp16.h>
__host__ __device__ inline signed char half2char_rz(__half x) {
    return to_integer<signed char>(Rounding::zero, __half2float(x));
}

//: half2uchar_rz
#include <hip/hip_fp16.h>
__host__ __device__ inline unsigned char half2uchar_rz(__half x) {
    return to_integer<unsigned char>(Rounding::zero, __half2float(x));
}

//: short2half_rn
__host__ __device__ inline __half short2half_rn(short x) { return to_half(Rounding::nearest, x); }

//: short2half_rd
__host__ __device__ inline __half short2half_rd(short x) { return to_half(Rounding::down, x); }

//: short2half_ru
__host__ __device__ inline __half short2half_ru(short x) { return to_half(Rounding::up, x); }

//: short2half_rz
__host__ __device__ inline __half short2half_rz(short x) { return to_half(Rounding::zero, x); }

//: ushort2half_rn
__host__ __device__ inline __half ushort2half_rn(unsigned short x) { return to_half(Rounding::nearest, x); }

//: ushort2half_rd
__host__ __device__ inline __half ushort2half_rd(unsigned short x) { return to_half(Rounding::down, x); }

//: ushort2half_ru
__host__ __device__ inline __half ushort2half_ru(unsigned short x) { return to_half(Rounding::up, x); }

//: ushort2half_rz
__host__ __device__ inline __half ushort2half_rz(unsigned short x) { return to_half(Rounding::zero, x); }

//: int2half_rn
__host__ __device__ inline __half int2half_rn(int x) { return to_half(Rounding::nearest, x); }

//: int2half_rd
__host__ __device__ inline __half int2half_rd(int x) { return to_half(Rounding::down, x); }

//: int2half_ru
__host__ __device__ inline __half int2half_ru(int x) { return to_half(Rounding::up, x); }

//: int2half_rz
__host__ __device__ inline __half int2half_rz(int x) { return to_half(Rounding::zero, x); }

//: uint2half_rn
__host__ __device__ inline __half uint2half_rn(unsigned x) { return to_half(Rounding::nearest, x); }

//: uint2half_rd
__host__ __device__ inline __half uint2half_rd(unsigned x) { return to_half(Rounding::down, x); }

//: uint2half_ru
__host__ __device__ inline __half uint2half_ru(unsigned x) { return to_half(Rounding::up, x); }

//: uint2half_rz
__host__ __device__ inline __half uint2half_rz(unsigned x) { return to_half(Rounding::zero, x); }

//: ll2half_rn
__host__ __device__ inline __half ll2half_rn(long long x) { return to_half(Rounding::nearest, to_sticky_double(x)); }

//: ll2half_rd
__host__ __device__ inline __half ll2half_rd(long long x) { return to_half(Rounding::down, to_sticky_double(x)); }

//: ll2half_ru
__host__ __device__ inline __half ll2half_ru(long long x) { return to_half(Rounding::up, to_sticky_double(x)); }

//: ll2half_rz
__host__ __device__ inline __half ll2half_rz(long long x) { return to_half(Rounding::zero, to_sticky_double(x)); }

//: ull2half_rn
__host__ __device__ inline __half ull2half_rn(unsigned long long x) {
    return to_half(Rounding::nearest, to_sticky_double(x));
}

//: ull2half_rd
__host__ __device__ inline __half ull2half_rd(unsigned long long x) {
    return to_half(Rounding::down, to_sticky_double(x));
}

//: ull2half_ru
__host__ __device__ inline __half ull2half_ru(unsigned long long x) {
    return to_half(Rounding::up, to_sticky_double(x));
}

//: ull2half_rz
__host__ __device__ inline __half ull2half_rz(unsigned long long x) {
    return to_half(Rounding::zero, to_sticky_double(x));
}

//: float2half_rd
__host__ __device__ inline __half float2half_rd(float x) { return to_half(Rounding::down, x); }

//: float2half_ru
__host__ __device__ inline __half float2half_ru(float x) { return to_half(Rounding::up, x); }

//: float2half_rz
__host__ __device__ inline __half float2half_rz(float x) { return to_half(Rounding::zero, x); }

//: double2half
__host__ __device__ inline __half double2half(double x) { return to_half(Rounding::nearest, x); }

//: bfloat162short_rn
#include <hip/hip_bf16.h>
__host__ __device__ inline short bfloat162short_rn(__hip_bfloat16 x) {
    return to_integer<short>(Rounding::nearest, __bfloat162float(x));
}

//: bfloat162short_rd
#include <hip/hip_bf16.h>
__host__ __device__ inline short bfloat162short_rd(__hip_bfloat16 x) {
    return to_integer<short>(Rounding::down, __bfloat162float(x));
}

//: bfloat162short_ru
#include <hip/hip_bf16.h>
__host__ __device__ inline short bfloat162short_ru(__hip_bfloat16 x) {
    return to_integer<short>(Rounding::up, __bfloat162float(x));
}

//: bfloat162short_rz
#include <hip/hip_bf16.h>
__host__ __device__ inline short bfloat162short_rz(__hip_bfloat16 x) {
    return to_integer<short>(Rounding::zero, __bfloat162float(x));
}

//: bfloat162ushort_rn
#include <hip/hip_bf16.h>
__host__ __device__ inline unsigned short bfloat162ushort_rn(__hip_bfloat16 x) {
    return to_integer<unsigned short>(Rounding::nearest, __bfloat162float(x));
}

//: bfloat162ushort_rd
#include <hip/hip_bf16.h>
__host__ __device__ inline unsigned short bfloat162ushort_rd(__hip_bfloat16 x) {
    return to_integer<unsigned short>(Rounding::down, __bfloat162float(x));
}

//: bfloat162ushort_ru
#include <hip/hip_bf16.h>
__host__ __device__ inline unsigned short bfloat162ushort_ru(__hip_bfloat16 x) {
    return to_integer<unsigned short>(Rounding::up, __bfloat162float(x));
}

//: bfloat162ushort_rz
#include <hip/hip_bf16.h>
__host__ __device__ inline unsigned short bfloat162ushort_rz(__hip_bfloat16 x) {
    return to_integer<unsigned short>(Rounding::zero, __bfloat162float(x));
}

//: bfloat162int_rn
#include <hip/hip_bf16.h>
__host__ __device__ inline int bfloat162int_rn(__hip_bfloat16 x) {
    return to_integer<int>(Rounding::nearest, __bfloat162float(x));
}

//: bfloat162int_rd
#include <hip/hip_bf16.h>
__host__ __device__ inline int bfloat162int_rd(__hip_bfloat16 x) {
    return to_integer<int>(Rounding::down, __bfloat162float(x));
}

//: bfloat162int_ru
#include <hip/hip_bf16.h>
__host__ __device__ inline int bfloat162int_ru(__hip_bfloat16 x) {
    return to_integer<int>(Rounding::up, __bfloat162float(x));
}

//: bfloat162int_rz
#include <hip/hip_bf16.h>
__host__ __device__ inline int bfloat162int_rz(__hip_bfloat16 x) {
    return to_integer<int>(Rounding::zero, __bfloat162float(x));
}

//: bfloat162uint_rn
#include <hip/hip_bf16.h>
__host__ __device__ inline unsigned bfloat162uint_rn(__hip_bfloat16 x) {
    return to_integer<unsigned>(Rounding::nearest, __bfloat162float(x));
}

//: bfloat162uint_rd
#include <hip/hip_bf16.h>
__host__ __device__ inline unsigned bfloat162uint_rd(__hip_bfloat16 x) {
    return to_integer<unsigned>(Rounding::down, __bfloat162float(x));
}

//: bfloat162uint_ru
#include <hip/hip_bf16.h>
__host__ __device__ inline unsigned bfloat162uint_ru(__hip_bfloat16 x) {
    return to_integer<unsigned>(Rounding::up, __bfloat162float(x));
}

//: bfloat162uint_rz
#include <hip/hip_bf16.h>
__host__ __device__ inline unsigned bfloat162uint_rz(__hip_bfloat16 x) {
    return to_integer<unsigned>(Rounding::zero, __bfloat162float(x));
}

//: bfloat162ll_rn
#include <hip/hip_bf16.h>
__host__ __device__ inline long long bfloat162ll_rn(__hip_bfloat16 x) {
    return to_integer<long long>(Rounding::nearest, __bfloat162float(x));
}

//: bfloat162ll_rd
#include <hip/hip_bf16.h>
__host__ __device__ inline long long bfloat162ll_rd(__hip_bfloat16 x) {
    return to_integer<long long>(Rounding::down, __bfloat162float(x));
}

//: bfloat162ll_ru
#include <hip/hip_bf16.h>
__host__ __device__ inline long long bfloat162ll_ru(__hip_bfloat16 x) {
    return to_integer<long long>(Rounding::up, __bfloat162float(x));
}

//: bfloat162ll_rz
#include <hip/hip_bf16.h>
__host__ __device__ inline long long bfloat162ll_rz(__hip_bfloat16 x) {
    return to_integer<long long>(Rounding::zero, __bfloat162float(x));
}

//: bfloat162ull_rn
#include <hip/hip_bf16.h>
__host__ __device__ inline unsigned long long bfloat162ull_rn(__hip_bfloat16 x) {
    return to_integer<unsigned long long>(Rounding::nearest, __bfloat162float(x));
}

//: bfloat162ull_rd
#include <hip/hip_bf16.h>
__host__ __device__ inline unsigned long long bfloat162ull_rd(__hip_bfloat16 x) {
    return to_integer<unsigned long long>(Rounding::down, __bfloat162float(x));
}

//: bfloat162ull_ru
#include <hip/hip_bf16.h>
__host__ __device__ inline unsigned long long bfloat162ull_ru(__hip_bfloat16 x) {
    return to_integer<unsigned long long>(Rounding::up, __bfloat162float(x));
}

//: bfloat162ull_rz
#include <hip/hip_bf16.h>
__host__ __device__ inline unsigned long long bfloat162ull_rz(__hip_bfloat16 x) {
    return to_integer<unsigned long long>(Rounding::zero, __bfloat162float(x));
}

//: bfloat162char_rz
#include <hip/hip_bf16.h>
__host__ __device__ inline signed char bfloat162char_rz(__hip_bfloat16 x) {
    return to_integer<signed char>(Rounding::zero, __bfloat162float(x));
}

//: bfloat162uchar_rz
#include <hip/hip_bf16.h>
__host__ __device__ inline unsigned char bfloat162uchar_rz(__hip_bfloat16 x) {
    return to_integer<unsigned char>(Rounding::zero, __bfloat162float(x));
}

//: short2bfloat16_rn
__host__ __device__ inline __hip_bfloat16 short2bfloat16_rn(short x) { return to_bfloat16(Rounding::nearest, x); }

//: short2bfloat16_rd
__host__ __device__ inline __hip_bfloat16 short2bfloat16_rd(short x) { return to_bfloat16(Rounding::down, x); }

//: short2bfloat16_ru
__host__ __device__ inline __hip_bfloat16 short2bfloat16_ru(short x) { return to_bfloat16(Rounding::up, x); }

//: short2bfloat16_rz
__host__ __device__ inline __hip_bfloat16 short2bfloat16_rz(short x) { return to_bfloat16(Rounding::zero, x); }

//: ushort2bfloat16_rn
__host__ __device__ inline __hip_bfloat16 ushort2bfloat16_rn(unsigned short x) {
    return to_bfloat16(Rounding::nearest, x);
}

//: ushort2bfloat16_rd
__host__ __device__ inline __hip_bfloat16 ushort2bfloat16_rd(unsigned short x) {
    return to_bfloat16(Rounding::down, x);
}

//: ushort2bfloat16_ru
__host__ __device__ inline __hip_bfloat16 ushort2bfloat16_ru(unsigned short x) { return to_bfloat16(Rounding::up, x); }

//: ushort2bfloat16_rz
__host__ __device__ inline __hip_bfloat16 ushort2bfloat16_rz(unsigned short x) {
    return to_bfloat16(Rounding::zero, x);
}

//: int2bfloat16_rn
__host__ __device__ inline __hip_bfloat16 int2bfloat16_rn(int x) { return to_bfloat16(Rounding::nearest, x); }

//: int2bfloat16_rd
__host__ __device__ inline __hip_bfloat16 int2bfloat16_rd(int x) { return to_bfloat16(Rounding::down, x); }

//: int2bfloat16_ru
__host__ __device__ inline __hip_bfloat16 int2bfloat16_ru(int x) { return to_bfloat16(Rounding::up, x); }

//: int2bfloat16_rz
__host__ __device__ inline __hip_bfloat16 int2bfloat16_rz(int x) { return to_bfloat16(Rounding::zero, x); }

//: uint2bfloat16_rn
__host__ __device__ inline __hip_bfloat16 uint2bfloat16_rn(unsigned x) { return to_bfloat16(Rounding::nearest, x); }

//: uint2bfloat16_rd
__host__ __device__ inline __hip_bfloat16 uint2bfloat16_rd(unsigned x) { return to_bfloat16(Rounding::down, x); }

//: uint2bfloat16_ru
__host__ __device__ inline __hip_bfloat16 uint2bfloat16_ru(unsigned x) { return to_bfloat16(Rounding::up, x); }

//: uint2bfloat16_rz
__host__ __device__ inline __hip_bfloat16 uint2bfloat16_rz(unsigned x) { return to_bfloat16(Rounding::zero, x); }

//: ll2bfloat16_rn
__host__ __device__ inline __hip_bfloat16 ll2bfloat16_rn(long long x) {
    return to_bfloat16(Rounding::nearest, to_sticky_double(x));
}

//: ll2bfloat16_rd
__host__ __device__ inline __hip_bfloat16 ll2bfloat16_rd(long long x) {
    return to_bfloat16(Rounding::down, to_sticky_double(x));
}

//: ll2bfloat16_ru
__host__ __device__ inline __hip_bfloat16 ll2bfloat16_ru(long long x) {
    return to_bfloat16(Rounding::up, to_sticky_double(x));
}

//: ll2bfloat16_rz
__host__ __device__ inline __hip_bfloat16 ll2bfloat16_rz(long long x) {
    return to_bfloat16(Rounding::zero, to_sticky_double(x));
}

//: ull2bfloat16_rn
__host__ __device__ inline __hip_bfloat16 ull2bfloat16_rn(unsigned long long x) {
    return to_bfloat16(Rounding::nearest, to_sticky_double(x));
}

//: ull2bfloat16_rd
__host__ __device__ inline __hip_bfloat16 ull2bfloat16_rd(unsigned long long x) {
    return to_bfloat16(Rounding::down, to_sticky_double(x));
}

//: ull2bfloat16_ru
__host__ __device__ inline __hip_bfloat16 ull2bfloat16_ru(unsigned long long x) {
    return to_bfloat16(Rounding::up, to_sticky_double(x));
}

//: ull2bfloat16_rz
__host__ __device__ inline __hip_bfloat16 ull2bfloat16_rz(unsigned long long x) {
    return to_bfloat16(Rounding::zero, to_sticky_double(x));
}

//: float2bfloat16_rd
__host__ __device__ inline __hip_bfloat16 float2bfloat16_rd(float x) { return to_bfloat16(Rounding::down, x); }

//: float2bfloat16_ru
__host__ __device__ inline __hip_bfloat16 float2bfloat16_ru(float x) { return to_bfloat16(Rounding::up, x); }

//: float2bfloat16_rz
__host__ __device__ inline __hip_bfloat16 float2bfloat16_rz(float x) { return to_bfloat16(Rounding::zero, x); }

//: double2bfloat16
__host__ __device__ inline __hip_bfloat16 double2bfloat16(double x) { return to_bfloat16(Rounding::nearest, x); }

//: float2ll_rn
__host__ __device__ inline long long float2ll_rn(float x) { return to_integer<long long>(Rounding::nearest, x); }

//: float2ll_rd
__host__ __device__ inline long long float2ll_rd(float x) { return to_integer<long long>(Rounding::down, x); }

//: float2ll_ru
__host__ __device__ inline long long float2ll_ru(float x) { return to_integer<long long>(Rounding::up, x); }

//: float2ll_rz
__host__ __device__ inline long long float2ll_rz(float x) { return to_integer<long long>(Rounding::zero, x); }

//: float2ull_rn
__host__ __device__ inline unsigned long long float2ull_rn(float x) {
    return to_integer<unsigned long long>(Rounding::nearest, x);
}

//: float2ull_rd
__host__ __device__ inline unsigned long long float2ull_rd(float x) {
    return to_integer<unsigned long long>(Rounding::down, x);
}

//: float2ull_ru
__host__ __device__ inline unsigned long long float2ull_ru(float x) {
    return to_integer<unsigned long long>(Rounding::up, x);
}

//: float2ull_rz
__host__ __device__ inline unsigned long long float2ull_rz(float x) {
    return to_integer<unsigned long long>(Rounding::zero, x);
}

//: double2ll_rn
__host__ __device__ inline long long double2ll_rn(double x) { return to_integer<long long>(Rounding::nearest, x); }

//: double2ll_rd
__host__ __device__ inline long long double2ll_rd(double x) { return to_integer<long long>(Rounding::down, x); }

//: double2ll_ru
__host__ __device__ inline long long double2ll_ru(double x) { return to_integer<long long>(Rounding::up, x); }

//: double2ll_rz
__host__ __device__ inline long long double2ll_rz(double x) { return to_integer<long long>(Rounding::zero, x); }

//: double2ull_rn
__host__ __device__ inline unsigned long long double2ull_rn(double x) {
    return to_integer<unsigned long long>(Rounding::nearest, x);
}

//: double2ull_rd
__host__ __device__ inline unsigned long long double2ull_rd(double x) {
    return to_integer<unsigned long long>(Rounding::down, x);
}

//: double2ull_ru
__host__ __device__ inline unsigned long long double2ull_ru(double x) {
    return to_integer<unsigned long long>(Rounding::up, x);
}

//: double2ull_rz
__host__ __device__ inline unsigned long long double2ull_rz(double x) {
    return to_integer<unsigned long long>(Rounding::zero, x);
}

//: half_as_short
#include <hip/hip_fp16.h>
__host__ __device__ inline short half_as_short(__half x) { return __half_raw(x).x; }

//: short_as_half
#include <hip/hip_fp16.h>
__host__ __device__ inline __half short_as_half(short bits) {
    __half_raw raw;
    raw.x = bits;
    return raw;
}

//: half_as_ushort
#include <hip/hip_fp16.h>
__host__ __device__ inline unsigned short half_as_ushort(__half x) { return __half_raw(x).x; }

//: ushort_as_half
#include <hip/hip_fp16.h>
__host__ __device__ inline __half ushort_as_half(unsigned short bits) {
    __half_raw raw;
    raw.x = bits;
    return raw;
}

//: bfloat16_as_short
#include <hip/hip_bf16.h>
__host__ __device__ inline short bfloat16_as_short(__hip_bfloat16 x) { return __hip_bfloat16_raw(x).x; }

//: short_as_bfloat16
#include <hip/hip_bf16.h>
__host__ __device__ inline __hip_bfloat16 short_as_bfloat16(short bits) {
    __hip_bfloat16_raw raw;
    raw.x = bits;
    return raw;
}

//: bfloat16_as_ushort
#include <hip/hip_bf16.h>
__host__ __device__ inline unsigned short bfloat16_as_ushort(__hip_bfloat16 x) { return __hip_bfloat16_raw(x).x; }

//: ushort_as_bfloat16
#include <hip/hip_bf16.h>
__host__ __device__ inline __hip_bfloat16 ushort_as_bfloat16(unsigned short bits) {
    __hip_bfloat16_raw raw;
    raw.x = bits;
    return raw;
}

//: low2bfloat16
#include <hip/hip_bf16.h>
__host__ __device__ inline __hip_bfloat16 low2bfloat16(__hip_bfloat162 pair) { return pair.x; }

//: low2bfloat162
#include <hip/hip_bf16.h>
__host__ __device__ inline __hip_bfloat162 low2bfloat162(__hip_bfloat162 pair) { return {pair.x, pair.x}; }

//: make_bfloat162
#include <hip/hip_bf16.h>
__host__ __device__ inline __hip_bfloat162 make_bfloat162(__hip_bfloat16 x, __hip_bfloat16 y) { return {x, y}; }

//: inf_fp16
__host__ __device__ inline __half inf_fp16() { return ushort_as_half(0x7c00); }

//: nan_fp16
__host__ __device__ inline __half nan_fp16() { return ushort_as_half(0x7fff); }

//: min_denorm_fp16
__host__ __device__ inline __half min_denorm_fp16() { return ushort_as_half(0x0001); }

//: max_normal_fp16
__host__ __device__ inline __half max_normal_fp16() { return ushort_as_half(0x7bff); }

//: neg_zero_fp16
__host__ __device__ inline __half neg_zero_fp16() { return ushort_as_half(0x8000); }

//: zero_fp16
__host__ __device__ inline __half zero_fp16() { return ushort_as_half(0x0000); }

//: one_fp16
__host__ __device__ inline __half one_fp16() { return ushort_as_half(0x3c00); }

//: inf_bf16
__host__ __device__ inline __hip_bfloat16 inf_bf16() { return ushort_as_bfloat16(0x7f80); }

//: nan_bf16
__host__ __device__ inline __hip_bfloat16 nan_bf16() { return ushort_as_bfloat16(0x7fff); }

//: min_denorm_bf16
__host__ __device__ inline __hip_bfloat16 min_denorm_bf16() { return ushort_as_bfloat16(0x0001); }

//: max_normal_bf16
__host__ __device__ inline __hip_bfloat16 max_normal_bf16() { return ushort_as_bfloat16(0x7f7f); }

//: neg_zero_bf16
__host__ __device__ inline __hip_bfloat16 neg_zero_bf16() { return ushort_as_bfloat16(0x8000); }

//: zero_bf16
__host__ __device__ inline __hip_bfloat16 zero_bf16() { return ushort_as_bfloat16(0x0000); }

//: one_bf16
__host__ __device__ inline __hip_bfloat16 one_bf16() { return ushort_as_bfloat16(0x3f80); }

//: convert
// A static_cast that also goes between half and bfloat16.
#include <type_traits>
template <typename To, typename From>
__host__ __device__ constexpr To convert(const From &x) { return static_cast<To>(x); }
template <typename To, typename std::enable_if<std::is_same<To, __half>::value, int>::type = 0>
__host__ __device__ inline To convert(const __hip_bfloat16 &x) { return __float2half(widened(x)); }
template <typename To, typename std::enable_if<std::is_same<To, __hip_bfloat16>::value, int>::type = 0>
__host__ __device__ inline To convert(const __half &x) { return __float2bfloat16(widened(x)); }

//: double2int_rn
__host__ __device__ inline int double2int_rn(double x) { return to_integer<int>(Rounding::nearest, x); }

//: double2int_rd
__host__ __device__ inline int double2int_rd(double x) { return to_integer<int>(Rounding::down, x); }

//: double2int_ru
__host__ __device__ inline int double2int_ru(double x) { return to_integer<int>(Rounding::up, x); }

//: double2int_rz
__host__ __device__ inline int double2int_rz(double x) { return to_integer<int>(Rounding::zero, x); }

//: double2uint_rn
__host__ __device__ inline unsigned double2uint_rn(double x) { return to_integer<unsigned>(Rounding::nearest, x); }

//: double2uint_rd
__host__ __device__ inline unsigned double2uint_rd(double x) { return to_integer<unsigned>(Rounding::down, x); }

//: double2uint_ru
__host__ __device__ inline unsigned double2uint_ru(double x) { return to_integer<unsigned>(Rounding::up, x); }

//: double2uint_rz
__host__ __device__ inline unsigned double2uint_rz(double x) { return to_integer<unsigned>(Rounding::zero, x); }

//: float2int_rn
__host__ __device__ inline int float2int_rn(float x) { return to_integer<int>(Rounding::nearest, x); }

//: float2int_rd
__host__ __device__ inline int float2int_rd(float x) { return to_integer<int>(Rounding::down, x); }

//: float2int_ru
__host__ __device__ inline int float2int_ru(float x) { return to_integer<int>(Rounding::up, x); }

//: float2int_rz
__host__ __device__ inline int float2int_rz(float x) { return to_integer<int>(Rounding::zero, x); }

//: float2uint_rn
__host__ __device__ inline unsigned float2uint_rn(float x) { return to_integer<unsigned>(Rounding::nearest, x); }

//: float2uint_rd
__host__ __device__ inline unsigned float2uint_rd(float x) { return to_integer<unsigned>(Rounding::down, x); }

//: float2uint_ru
__host__ __device__ inline unsigned float2uint_ru(float x) { return to_integer<unsigned>(Rounding::up, x); }

//: float2uint_rz
__host__ __device__ inline unsigned float2uint_rz(float x) { return to_integer<unsigned>(Rounding::zero, x); }
