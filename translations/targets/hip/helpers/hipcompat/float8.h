// NVIDIA's 8-bit floats, in software. Those of gfx942 (FNUZ) have another range and bit pattern, and gfx1100 has none.

//: fp8_storage_t fp8x2_storage_t fp8x4_storage_t
using fp8_storage_t = unsigned char;
using fp8x2_storage_t = unsigned short;
using fp8x4_storage_t = unsigned;

//: saturation_t NOSAT SATFINITE
enum saturation_t { NOSAT, SATFINITE };

//: fp8_interpretation_t E4M3 E5M2
enum fp8_interpretation_t { E4M3, E5M2 };

//: to_fp8
// Rounds to nearest even. The code after the largest number's is NaN in E4M3, and infinity in E5M2.
#include <math.h>
template <typename Real>
__host__ __device__ inline fp8_storage_t to_fp8(Real x, saturation_t saturate, fp8_interpretation_t kind) {
    if (x != x) return 0x7F;
    const int fraction_bits = kind == E4M3 ? 3 : 2, lowest = kind == E4M3 ? -6 : -14;
    const int largest = kind == E4M3 ? 0x7E : 0x7B;
    Real size = fmin(fabs(x), Real(1e6));
    int exponent = size < ldexp(Real(1), lowest) ? lowest : ilogb(size);
    int code = ((exponent - lowest) << fraction_bits) + int(rint(ldexp(size, fraction_bits - exponent)));
    if (code > largest) code = largest + (saturate == NOSAT);
    return fp8_storage_t(code | (copysign(Real(1), x) < 0) << 7);
}

//: from_fp8
#include <math.h>
__host__ __device__ inline float from_fp8(fp8_storage_t bits, fp8_interpretation_t kind) {
    const int fraction_bits = kind == E4M3 ? 3 : 2, lowest = kind == E4M3 ? -6 : -14, code = bits & 0x7F;
    if (code > (kind == E4M3 ? 0x7E : 0x7C)) return NAN;
    int steps = code >> fraction_bits ? (code >> fraction_bits) - 1 : 0;
    float size = ldexpf(float(code - (steps << fraction_bits)), lowest + steps - fraction_bits);
    if (kind == E5M2 && code == 0x7C) size = INFINITY;
    return bits & 0x80 ? -size : size;
}

//: to_fp8x2
template <typename Real>
__host__ __device__ inline fp8x2_storage_t to_fp8x2(Real x, Real y, saturation_t saturate, fp8_interpretation_t kind) {
    return fp8x2_storage_t(to_fp8(x, saturate, kind) | to_fp8(y, saturate, kind) << 8);
}

//: cvt_float_to_fp8
__host__ __device__ inline fp8_storage_t cvt_float_to_fp8(float x, saturation_t saturate, fp8_interpretation_t kind) {
    return to_fp8(x, saturate, kind);
}

//: cvt_float2_to_fp8x2
__host__ __device__ inline fp8x2_storage_t cvt_float2_to_fp8x2(
    float2 x, saturation_t saturate, fp8_interpretation_t kind) {
    return to_fp8x2(x.x, x.y, saturate, kind);
}

//: cvt_double_to_fp8
__host__ __device__ inline fp8_storage_t cvt_double_to_fp8(double x, saturation_t saturate, fp8_interpretation_t kind) {
    return to_fp8(x, saturate, kind);
}

//: cvt_double2_to_fp8x2
__host__ __device__ inline fp8x2_storage_t cvt_double2_to_fp8x2(
    double2 x, saturation_t saturate, fp8_interpretation_t kind) {
    return to_fp8x2(x.x, x.y, saturate, kind);
}

//: cvt_halfraw_to_fp8
__host__ __device__ inline fp8_storage_t cvt_halfraw_to_fp8(
    __half x, saturation_t saturate, fp8_interpretation_t kind) {
    return to_fp8(widened(x), saturate, kind);
}

//: cvt_halfraw2_to_fp8x2
__host__ __device__ inline fp8x2_storage_t cvt_halfraw2_to_fp8x2(
    __half2 x, saturation_t saturate, fp8_interpretation_t kind) {
    return to_fp8x2(widened(x.x), widened(x.y), saturate, kind);
}

//: cvt_bfloat16raw_to_fp8
__host__ __device__ inline fp8_storage_t cvt_bfloat16raw_to_fp8(
    __hip_bfloat16 x, saturation_t saturate, fp8_interpretation_t kind) {
    return to_fp8(widened(x), saturate, kind);
}

//: cvt_bfloat16raw2_to_fp8x2
__host__ __device__ inline fp8x2_storage_t cvt_bfloat16raw2_to_fp8x2(
    __hip_bfloat162 x, saturation_t saturate, fp8_interpretation_t kind) {
    return to_fp8x2(widened(x.x), widened(x.y), saturate, kind);
}

//: cvt_fp8_to_halfraw
#include <hip/hip_fp16.h>
__host__ __device__ inline __half_raw cvt_fp8_to_halfraw(fp8_storage_t x, fp8_interpretation_t kind) {
    return __float2half(from_fp8(x, kind));
}

//: cvt_fp8x2_to_halfraw2
#include <hip/hip_fp16.h>
__host__ __device__ inline half2_raw cvt_fp8x2_to_halfraw2(fp8x2_storage_t x, fp8_interpretation_t kind) {
    return __floats2half2_rn(from_fp8(x & 0xFF, kind), from_fp8(x >> 8, kind));
}

//: Float8
#include <type_traits>
template <fp8_interpretation_t Kind>
struct Float8 {
    fp8_storage_t __x;

    Float8() = default;
    __host__ __device__ explicit Float8(double x) : __x(to_fp8(x, SATFINITE, Kind)) {}
    __host__ __device__ explicit Float8(__half x) : Float8(widened(x)) {}
    __host__ __device__ explicit Float8(__hip_bfloat16 x) : Float8(widened(x)) {}
    template <typename Number, typename std::enable_if<std::is_arithmetic<Number>::value, int>::type = 0>
    __host__ __device__ explicit Float8(Number x) : __x(to_fp8(float(x), SATFINITE, Kind)) {}

    __host__ __device__ explicit operator float() const { return from_fp8(__x, Kind); }
    __host__ __device__ explicit operator double() const { return from_fp8(__x, Kind); }
    __host__ __device__ explicit operator __half() const { return __float2half(from_fp8(__x, Kind)); }
    __host__ __device__ explicit operator __hip_bfloat16() const { return __float2bfloat16(from_fp8(__x, Kind)); }
    __host__ __device__ explicit operator bool() const { return (__x & 0x7F) != 0; }
    template <typename Integer, typename std::enable_if<std::is_integral<Integer>::value, int>::type = 0>
    __host__ __device__ explicit operator Integer() const {
        return to_integer<Integer>(Rounding::zero, from_fp8(__x, Kind));
    }
};

//: Float8x2
template <fp8_interpretation_t Kind>
struct Float8x2 {
    fp8x2_storage_t __x;

    Float8x2() = default;
    __host__ __device__ explicit Float8x2(float2 v) : __x(to_fp8x2(v.x, v.y, SATFINITE, Kind)) {}
    __host__ __device__ explicit Float8x2(double2 v) : __x(to_fp8x2(v.x, v.y, SATFINITE, Kind)) {}
    __host__ __device__ explicit Float8x2(__half2 v) : Float8x2(make_float2(widened(v.x), widened(v.y))) {}
    __host__ __device__ explicit Float8x2(__hip_bfloat162 v) : Float8x2(make_float2(widened(v.x), widened(v.y))) {}

    __host__ __device__ explicit operator float2() const { return make_float2(part(0), part(1)); }
    __host__ __device__ explicit operator __half2() const { return __floats2half2_rn(part(0), part(1)); }

private:
    __host__ __device__ float part(int index) const { return from_fp8(__x >> 8 * index & 0xFF, Kind); }
};

//: Float8x4
template <fp8_interpretation_t Kind>
struct Float8x4 {
    fp8x4_storage_t __x;

    Float8x4() = default;
    __host__ __device__ explicit Float8x4(float4 v) : __x(joined(make_float2(v.x, v.y), make_float2(v.z, v.w))) {}
    __host__ __device__ explicit Float8x4(double4 v) : __x(joined(make_double2(v.x, v.y), make_double2(v.z, v.w))) {}
    __host__ __device__ explicit Float8x4(__half2 low, __half2 high) : __x(joined(low, high)) {}
    __host__ __device__ explicit Float8x4(__hip_bfloat162 low, __hip_bfloat162 high) : __x(joined(low, high)) {}

    __host__ __device__ explicit operator float4() const { return make_float4(part(0), part(1), part(2), part(3)); }

private:
    template <typename Pair>
    __host__ __device__ static fp8x4_storage_t joined(Pair low, Pair high) {
        return Float8x2<Kind>(low).__x | fp8x4_storage_t(Float8x2<Kind>(high).__x) << 16;
    }
    __host__ __device__ float part(int index) const { return from_fp8(__x >> 8 * index & 0xFF, Kind); }
};

//: fp8_e4m3
struct fp8_e4m3 : Float8<E4M3> {
    using Float8::Float8;
};

//: fp8_e5m2
struct fp8_e5m2 : Float8<E5M2> {
    using Float8::Float8;
};

//: fp8x2_e4m3
struct fp8x2_e4m3 : Float8x2<E4M3> {
    using Float8x2::Float8x2;
};

//: fp8x2_e5m2
struct fp8x2_e5m2 : Float8x2<E5M2> {
    using Float8x2::Float8x2;
};

//: fp8x4_e4m3
struct fp8x4_e4m3 : Float8x4<E4M3> {
    using Float8x4::Float8x4;
};

//: fp8x4_e5m2
struct fp8x4_e5m2 : Float8x4<E5M2> {
    using Float8x4::Float8x4;
};
