// Arithmetic and comparisons for half and bfloat16 alike. `H` is either, and `Pair` holds two of one.

//: widened
#include <hip/hip_bf16.h>
#include <hip/hip_fp16.h>
__host__ __device__ inline float widened(__half x) { return __half2float(x); }
__host__ __device__ inline float widened(__hip_bfloat16 x) { return __bfloat162float(x); }

//: narrowed_like
#include <hip/hip_bf16.h>
#include <hip/hip_fp16.h>
__host__ __device__ inline __half narrowed_like(__half, float x) { return __float2half(x); }
__host__ __device__ inline __hip_bfloat16 narrowed_like(__hip_bfloat16, float x) { return __float2bfloat16(x); }

//: Like
// A parameter of this type takes no part in deducing T, so its argument may be converted.
#include <type_traits>
template <typename T>
using Like = typename std::remove_cv<T>::type;

//: pair_of_truths
// 1.0 for true and 0.0 for false.
template <typename Pair>
__host__ __device__ inline Pair pair_of_truths(Pair like, bool x, bool y) {
    return Pair(narrowed_like(like.x, x), narrowed_like(like.y, y));
}

//: hadd_rn
// Never fused into a multiply-add.
template <typename H>
__host__ __device__ inline H hadd_rn(H a, Like<H> b) {
#pragma clang fp contract(off)
    return narrowed_like(a, widened(a) + widened(b));
}

//: hadd2_rn
template <typename Pair>
__host__ __device__ inline Pair hadd2_rn(Pair a, Like<Pair> b) { return Pair(hadd_rn(a.x, b.x), hadd_rn(a.y, b.y)); }

//: hadd_sat
template <typename H>
__host__ __device__ inline H hadd_sat(H a, Like<H> b) { return narrowed_like(a, saturatef(widened(a) + widened(b))); }

//: hadd2_sat
template <typename Pair>
__host__ __device__ inline Pair hadd2_sat(Pair a, Like<Pair> b) { return Pair(hadd_sat(a.x, b.x), hadd_sat(a.y, b.y)); }

//: hsub_rn
// Never fused into a multiply-add.
template <typename H>
__host__ __device__ inline H hsub_rn(H a, Like<H> b) {
#pragma clang fp contract(off)
    return narrowed_like(a, widened(a) - widened(b));
}

//: hsub2_rn
template <typename Pair>
__host__ __device__ inline Pair hsub2_rn(Pair a, Like<Pair> b) { return Pair(hsub_rn(a.x, b.x), hsub_rn(a.y, b.y)); }

//: hsub_sat
template <typename H>
__host__ __device__ inline H hsub_sat(H a, Like<H> b) { return narrowed_like(a, saturatef(widened(a) - widened(b))); }

//: hsub2_sat
template <typename Pair>
__host__ __device__ inline Pair hsub2_sat(Pair a, Like<Pair> b) { return Pair(hsub_sat(a.x, b.x), hsub_sat(a.y, b.y)); }

//: hmul_rn
// Never fused into a multiply-add.
template <typename H>
__host__ __device__ inline H hmul_rn(H a, Like<H> b) {
#pragma clang fp contract(off)
    return narrowed_like(a, widened(a) * widened(b));
}

//: hmul2_rn
template <typename Pair>
__host__ __device__ inline Pair hmul2_rn(Pair a, Like<Pair> b) { return Pair(hmul_rn(a.x, b.x), hmul_rn(a.y, b.y)); }

//: hmul_sat
template <typename H>
__host__ __device__ inline H hmul_sat(H a, Like<H> b) { return narrowed_like(a, saturatef(widened(a) * widened(b))); }

//: hmul2_sat
template <typename Pair>
__host__ __device__ inline Pair hmul2_sat(Pair a, Like<Pair> b) { return Pair(hmul_sat(a.x, b.x), hmul_sat(a.y, b.y)); }

//: hfma
// Rounds once. HIP's bfloat16 form rounds to float first, which matters if that lands exactly between two values.
#include <hip/hip_bf16.h>
#include <hip/hip_fp16.h>
__device__ inline __half hfma(__half a, __half b, __half c) { return __hfma(a, b, c); }
__device__ inline __hip_bfloat16 hfma(__hip_bfloat16 a, __hip_bfloat16 b, __hip_bfloat16 c) {
    float x = widened(a), y = widened(b), z = widened(c), sum = fmaf(x, y, z);
    if ((__float_as_uint(sum) & 0xffff) == 0x8000) {
        double product = double(x) * y, wide = product + z, error = wide - sum + sum_error<double>(product, z, wide);
        sum = rerounded(error > 0 ? Rounding::up : Rounding::down, sum, error);
    }
    return __float2bfloat16(sum);
}

//: hfma2
__device__ inline __half2 hfma2(__half2 a, __half2 b, __half2 c) { return __hfma2(a, b, c); }
__device__ inline __hip_bfloat162 hfma2(__hip_bfloat162 a, __hip_bfloat162 b, __hip_bfloat162 c) {
    return {hfma(a.x, b.x, c.x), hfma(a.y, b.y, c.y)};
}

//: hfma_sat
template <typename H>
__device__ inline H hfma_sat(H a, Like<H> b, Like<H> c) {
    return narrowed_like(a, saturatef(widened(hfma(a, b, c))));
}

//: hfma2_sat
template <typename Pair>
__device__ inline Pair hfma2_sat(Pair a, Like<Pair> b, Like<Pair> c) {
    return Pair(hfma_sat(a.x, b.x, c.x), hfma_sat(a.y, b.y, c.y));
}

//: hfma_relu
template <typename H>
__device__ inline H hfma_relu(H a, Like<H> b, Like<H> c) {
    float sum = widened(hfma(a, b, c));
    return narrowed_like(a, sum <= 0 ? 0 : sum);
}

//: hfma2_relu
template <typename Pair>
__device__ inline Pair hfma2_relu(Pair a, Like<Pair> b, Like<Pair> c) {
    return Pair(hfma_relu(a.x, b.x, c.x), hfma_relu(a.y, b.y, c.y));
}

//: hcmadd
// a * b + c, where each pair is a complex number.
#include <hip/hip_bf16.h>
#include <hip/hip_fp16.h>
template <typename Pair>
__device__ inline Pair hcmadd(Pair a, Like<Pair> b, Like<Pair> c) {
    return Pair(hfma(__hneg(a.y), b.y, hfma(a.x, b.x, c.x)), hfma(a.y, b.x, hfma(a.x, b.y, c.y)));
}

//: hmax2
template <typename Pair>
__host__ __device__ inline Pair hmax2(Pair a, Like<Pair> b) {
    return Pair(narrowed_like(a.x, fmaxf(widened(a.x), widened(b.x))),
                narrowed_like(a.y, fmaxf(widened(a.y), widened(b.y)))); }

//: hmax_nan
template <typename H>
__host__ __device__ inline H hmax_nan(H a, Like<H> b) {
    float x = widened(a), y = widened(b);
    return narrowed_like(a, x != x || y != y ? NAN : fmaxf(x, y));
}

//: hmax2_nan
template <typename Pair>
__host__ __device__ inline Pair hmax2_nan(Pair a, Like<Pair> b) { return Pair(hmax_nan(a.x, b.x), hmax_nan(a.y, b.y)); }

//: hmin2
template <typename Pair>
__host__ __device__ inline Pair hmin2(Pair a, Like<Pair> b) {
    return Pair(narrowed_like(a.x, fminf(widened(a.x), widened(b.x))),
                narrowed_like(a.y, fminf(widened(a.y), widened(b.y)))); }

//: hmin_nan
template <typename H>
__host__ __device__ inline H hmin_nan(H a, Like<H> b) {
    float x = widened(a), y = widened(b);
    return narrowed_like(a, x != x || y != y ? NAN : fminf(x, y));
}

//: hmin2_nan
template <typename Pair>
__host__ __device__ inline Pair hmin2_nan(Pair a, Like<Pair> b) { return Pair(hmin_nan(a.x, b.x), hmin_nan(a.y, b.y)); }

//: htanh
template <typename H>
__host__ __device__ inline H htanh(H a) { return narrowed_like(a, tanhf(widened(a))); }

//: h2tanh
template <typename Pair>
__host__ __device__ inline Pair h2tanh(Pair a) { return Pair(htanh(a.x), htanh(a.y)); }

//: htanh_approx
template <typename H>
__host__ __device__ inline H htanh_approx(H a) { return narrowed_like(a, tanhf(widened(a))); }

//: h2tanh_approx
template <typename Pair>
__host__ __device__ inline Pair h2tanh_approx(Pair a) { return Pair(htanh_approx(a.x), htanh_approx(a.y)); }

//: hisinf
template <typename H>
__host__ __device__ inline int hisinf(H a) { return widened(a) == INFINITY ? 1 : widened(a) == -INFINITY ? -1 : 0; }

//: hisnan2
template <typename Pair>
__host__ __device__ inline Pair hisnan2(Pair a) {
    return pair_of_truths(a, __builtin_isnan(widened(a.x)), __builtin_isnan(widened(a.y)));
}

//: heq
template <typename H>
__host__ __device__ inline bool heq(H a, Like<H> b) { return widened(a) == widened(b); }

//: heq2_mask
template <typename Pair>
__host__ __device__ inline unsigned heq2_mask(Pair a, Like<Pair> b) {
    return (heq(a.x, b.x) ? 0xffffu : 0) | (heq(a.y, b.y) ? 0xffff0000u : 0);
}

//: hne
template <typename H>
__host__ __device__ inline bool hne(H a, Like<H> b) { return widened(a) < widened(b) || widened(a) > widened(b); }

//: hne2_mask
template <typename Pair>
__host__ __device__ inline unsigned hne2_mask(Pair a, Like<Pair> b) {
    return (hne(a.x, b.x) ? 0xffffu : 0) | (hne(a.y, b.y) ? 0xffff0000u : 0);
}

//: hne2
template <typename Pair>
__host__ __device__ inline Pair hne2(Pair a, Like<Pair> b) { return pair_of_truths(a, hne(a.x, b.x), hne(a.y, b.y)); }

//: hbne2
template <typename Pair>
__host__ __device__ inline bool hbne2(Pair a, Like<Pair> b) { return hne(a.x, b.x) && hne(a.y, b.y); }

//: hle
template <typename H>
__host__ __device__ inline bool hle(H a, Like<H> b) { return widened(a) <= widened(b); }

//: hle2_mask
template <typename Pair>
__host__ __device__ inline unsigned hle2_mask(Pair a, Like<Pair> b) {
    return (hle(a.x, b.x) ? 0xffffu : 0) | (hle(a.y, b.y) ? 0xffff0000u : 0);
}

//: hge
template <typename H>
__host__ __device__ inline bool hge(H a, Like<H> b) { return widened(a) >= widened(b); }

//: hge2_mask
template <typename Pair>
__host__ __device__ inline unsigned hge2_mask(Pair a, Like<Pair> b) {
    return (hge(a.x, b.x) ? 0xffffu : 0) | (hge(a.y, b.y) ? 0xffff0000u : 0);
}

//: hlt
template <typename H>
__host__ __device__ inline bool hlt(H a, Like<H> b) { return widened(a) < widened(b); }

//: hlt2_mask
template <typename Pair>
__host__ __device__ inline unsigned hlt2_mask(Pair a, Like<Pair> b) {
    return (hlt(a.x, b.x) ? 0xffffu : 0) | (hlt(a.y, b.y) ? 0xffff0000u : 0);
}

//: hgt
template <typename H>
__host__ __device__ inline bool hgt(H a, Like<H> b) { return widened(a) > widened(b); }

//: hgt2_mask
template <typename Pair>
__host__ __device__ inline unsigned hgt2_mask(Pair a, Like<Pair> b) {
    return (hgt(a.x, b.x) ? 0xffffu : 0) | (hgt(a.y, b.y) ? 0xffff0000u : 0);
}

//: hgt2
template <typename Pair>
__host__ __device__ inline Pair hgt2(Pair a, Like<Pair> b) { return pair_of_truths(a, hgt(a.x, b.x), hgt(a.y, b.y)); }

//: hequ
template <typename H>
__host__ __device__ inline bool hequ(H a, Like<H> b) { return !(widened(a) < widened(b) || widened(a) > widened(b)); }

//: hequ2_mask
template <typename Pair>
__host__ __device__ inline unsigned hequ2_mask(Pair a, Like<Pair> b) {
    return (hequ(a.x, b.x) ? 0xffffu : 0) | (hequ(a.y, b.y) ? 0xffff0000u : 0);
}

//: hequ2
template <typename Pair>
__host__ __device__ inline Pair hequ2(Pair a, Like<Pair> b) {
    return pair_of_truths(a, hequ(a.x, b.x), hequ(a.y, b.y));
}

//: hbequ2
template <typename Pair>
__host__ __device__ inline bool hbequ2(Pair a, Like<Pair> b) { return hequ(a.x, b.x) && hequ(a.y, b.y); }

//: hneu
template <typename H>
__host__ __device__ inline bool hneu(H a, Like<H> b) { return widened(a) != widened(b); }

//: hneu2_mask
template <typename Pair>
__host__ __device__ inline unsigned hneu2_mask(Pair a, Like<Pair> b) {
    return (hneu(a.x, b.x) ? 0xffffu : 0) | (hneu(a.y, b.y) ? 0xffff0000u : 0);
}

//: hneu2
template <typename Pair>
__host__ __device__ inline Pair hneu2(Pair a, Like<Pair> b) {
    return pair_of_truths(a, hneu(a.x, b.x), hneu(a.y, b.y));
}

//: hbneu2
template <typename Pair>
__host__ __device__ inline bool hbneu2(Pair a, Like<Pair> b) { return hneu(a.x, b.x) && hneu(a.y, b.y); }

//: hleu
template <typename H>
__host__ __device__ inline bool hleu(H a, Like<H> b) { return !(widened(a) > widened(b)); }

//: hleu2_mask
template <typename Pair>
__host__ __device__ inline unsigned hleu2_mask(Pair a, Like<Pair> b) {
    return (hleu(a.x, b.x) ? 0xffffu : 0) | (hleu(a.y, b.y) ? 0xffff0000u : 0);
}

//: hleu2
template <typename Pair>
__host__ __device__ inline Pair hleu2(Pair a, Like<Pair> b) {
    return pair_of_truths(a, hleu(a.x, b.x), hleu(a.y, b.y));
}

//: hbleu2
template <typename Pair>
__host__ __device__ inline bool hbleu2(Pair a, Like<Pair> b) { return hleu(a.x, b.x) && hleu(a.y, b.y); }

//: hgeu
template <typename H>
__host__ __device__ inline bool hgeu(H a, Like<H> b) { return !(widened(a) < widened(b)); }

//: hgeu2_mask
template <typename Pair>
__host__ __device__ inline unsigned hgeu2_mask(Pair a, Like<Pair> b) {
    return (hgeu(a.x, b.x) ? 0xffffu : 0) | (hgeu(a.y, b.y) ? 0xffff0000u : 0);
}

//: hgeu2
template <typename Pair>
__host__ __device__ inline Pair hgeu2(Pair a, Like<Pair> b) {
    return pair_of_truths(a, hgeu(a.x, b.x), hgeu(a.y, b.y));
}

//: hbgeu2
template <typename Pair>
__host__ __device__ inline bool hbgeu2(Pair a, Like<Pair> b) { return hgeu(a.x, b.x) && hgeu(a.y, b.y); }

//: hltu
template <typename H>
__host__ __device__ inline bool hltu(H a, Like<H> b) { return !(widened(a) >= widened(b)); }

//: hltu2_mask
template <typename Pair>
__host__ __device__ inline unsigned hltu2_mask(Pair a, Like<Pair> b) {
    return (hltu(a.x, b.x) ? 0xffffu : 0) | (hltu(a.y, b.y) ? 0xffff0000u : 0);
}

//: hltu2
template <typename Pair>
__host__ __device__ inline Pair hltu2(Pair a, Like<Pair> b) {
    return pair_of_truths(a, hltu(a.x, b.x), hltu(a.y, b.y));
}

//: hbltu2
template <typename Pair>
__host__ __device__ inline bool hbltu2(Pair a, Like<Pair> b) { return hltu(a.x, b.x) && hltu(a.y, b.y); }

//: hgtu
template <typename H>
__host__ __device__ inline bool hgtu(H a, Like<H> b) { return !(widened(a) <= widened(b)); }

//: hgtu2_mask
template <typename Pair>
__host__ __device__ inline unsigned hgtu2_mask(Pair a, Like<Pair> b) {
    return (hgtu(a.x, b.x) ? 0xffffu : 0) | (hgtu(a.y, b.y) ? 0xffff0000u : 0);
}

//: hgtu2
template <typename Pair>
__host__ __device__ inline Pair hgtu2(Pair a, Like<Pair> b) {
    return pair_of_truths(a, hgtu(a.x, b.x), hgtu(a.y, b.y));
}

//: hbgtu2
template <typename Pair>
__host__ __device__ inline bool hbgtu2(Pair a, Like<Pair> b) { return hgtu(a.x, b.x) && hgtu(a.y, b.y); }

//: hsub
template <typename H>
__host__ __device__ inline H hsub(H a, Like<H> b) { return narrowed_like(a, widened(a) - widened(b)); }

//: hmul
template <typename H>
__host__ __device__ inline H hmul(H a, Like<H> b) { return narrowed_like(a, widened(a) * widened(b)); }

//: hdiv
template <typename H>
__host__ __device__ inline H hdiv(H a, Like<H> b) { return narrowed_like(a, widened(a) / widened(b)); }

//: half2_raw
// The bits of a half2, as two numbers.
#include <hip/hip_fp16.h>
struct alignas(4) half2_raw {
    unsigned short x, y;
    half2_raw() = default;
    __host__ __device__ constexpr half2_raw(unsigned short low, unsigned short high = 0) : x(low), y(high) {}
    __host__ __device__ half2_raw(const __half2 &pair) : x(__half_raw(pair.x).x), y(__half_raw(pair.y).x) {}
    __host__ __device__ operator __half2() const {
        __half_raw low, high;
        low.x = x, high.x = y;
        return __half2(__half(low), __half(high));
    }
};
