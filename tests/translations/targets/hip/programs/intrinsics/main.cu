// Calls each intrinsic on edge and random values, and prints a digest of the bits of each line's results.
#include <cuComplex.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>
#include <cuda_pipeline.h>
#include <nvtx3/nvToolsExtCudaRt.h>
#include <cuda/functional>
#include <cuda/std/array>
#include <cuda/std/bit>
#include <cuda/std/cmath>
#include <cuda/std/tuple>
#include <cuda/std/utility>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <initializer_list>

using u64 = unsigned long long;
constexpr int kEdges = 16, kThreads = 1024, kLines = 630;
constexpr int kTop = __LINE__;  // results are filed by line from here, since a port adds lines above

struct alignas(16) Operands {
    unsigned words[3], floats[3];
    u64 wide, doubles[3];
    unsigned halves[3], bfloats[3];
};

template <typename To, typename From> __host__ __device__ To as(From from) {
    To to;
    memcpy((void *)&to, &from, sizeof to);
    return to;
}

// Which NaN comes out is not promised.
template <typename T> __device__ u64 bits(T x) { return x; }
__device__ u64 bits(float x) { return x != x ? 1 : as<unsigned>(x); }
__device__ u64 bits(double x) { return x != x ? 1 : as<u64>(x); }
__device__ u64 bits(__half x) { return bits(__half2float(x)); }
__device__ u64 bits(__nv_bfloat16 x) { return bits(__bfloat162float(x)); }
__device__ u64 bits(__half2 x) { return bits(x.x) << 32 | bits(x.y); }
__device__ u64 bits(__nv_bfloat162 x) { return bits(x.x) << 32 | bits(x.y); }
template <typename T, typename... Rest> __device__ u64 bits(T x, const Rest &...rest) { return bits(x) * 31 + bits(rest...); }

#define ROW ((__LINE__ - kTop) * kThreads)
#define PUT(...) out[ROW + threadIdx.x] = bits(__VA_ARGS__)
#define MINE in[threadIdx.x]

__global__ void packed(const Operands *in, u64 *out) {
    unsigned i = MINE.words[0], j = MINE.words[1], k = MINE.words[2];
    bool high = false, low = false;
    PUT(__dp4a(i, j, k), __dp4a(int(i), int(j), int(k)));
    PUT(__dp4a(as<char4>(i), as<char4>(j), int(k)), __dp4a(as<uchar4>(i), as<uchar4>(j), k));
    PUT(__dp2a_lo(i, j, k), __dp2a_lo(int(i), int(j), int(k)));
    PUT(__dp2a_lo(as<short2>(i), as<char4>(j), int(k)), __dp2a_lo(as<ushort2>(i), as<uchar4>(j), k));
    PUT(__dp2a_hi(i, j, k), __dp2a_hi(int(i), int(j), int(k)));
    PUT(__dp2a_hi(as<short2>(i), as<char4>(j), int(k)), __dp2a_hi(as<ushort2>(i), as<uchar4>(j), k));
    PUT(__vabs2(i));
    PUT(__vabsss2(i));
    PUT(__vneg2(i));
    PUT(__vnegss2(i));
    PUT(__vadd2(i, j));
    PUT(__vsub2(i, j));
    PUT(__vavgs2(i, j));
    PUT(__vavgu2(i, j));
    PUT(__vhaddu2(i, j));
    PUT(__vaddss2(i, j));
    PUT(__vsubss2(i, j));
    PUT(__vabsdiffs2(i, j));
    PUT(__vmaxs2(i, j));
    PUT(__vmins2(i, j));
    PUT(__vaddus2(i, j));
    PUT(__vsubus2(i, j));
    PUT(__vabsdiffu2(i, j));
    PUT(__vmaxu2(i, j));
    PUT(__vminu2(i, j));
    PUT(__vcmpeq2(i, j));
    PUT(__vseteq2(i, j));
    PUT(__vcmpne2(i, j));
    PUT(__vsetne2(i, j));
    PUT(__vcmpges2(i, j));
    PUT(__vsetges2(i, j));
    PUT(__vcmpgeu2(i, j));
    PUT(__vsetgeu2(i, j));
    PUT(__vcmpgts2(i, j));
    PUT(__vsetgts2(i, j));
    PUT(__vcmpgtu2(i, j));
    PUT(__vsetgtu2(i, j));
    PUT(__vcmples2(i, j));
    PUT(__vsetles2(i, j));
    PUT(__vcmpleu2(i, j));
    PUT(__vsetleu2(i, j));
    PUT(__vcmplts2(i, j));
    PUT(__vsetlts2(i, j));
    PUT(__vcmpltu2(i, j));
    PUT(__vsetltu2(i, j));
    PUT(__vsads2(i, j));
    PUT(__vsadu2(i, j));
    PUT(__vabs4(i));
    PUT(__vabsss4(i));
    PUT(__vneg4(i));
    PUT(__vnegss4(i));
    PUT(__vadd4(i, j));
    PUT(__vsub4(i, j));
    PUT(__vavgs4(i, j));
    PUT(__vavgu4(i, j));
    PUT(__vhaddu4(i, j));
    PUT(__vaddss4(i, j));
    PUT(__vsubss4(i, j));
    PUT(__vabsdiffs4(i, j));
    PUT(__vmaxs4(i, j));
    PUT(__vmins4(i, j));
    PUT(__vaddus4(i, j));
    PUT(__vsubus4(i, j));
    PUT(__vabsdiffu4(i, j));
    PUT(__vmaxu4(i, j));
    PUT(__vminu4(i, j));
    PUT(__vcmpeq4(i, j));
    PUT(__vseteq4(i, j));
    PUT(__vcmpne4(i, j));
    PUT(__vsetne4(i, j));
    PUT(__vcmpges4(i, j));
    PUT(__vsetges4(i, j));
    PUT(__vcmpgeu4(i, j));
    PUT(__vsetgeu4(i, j));
    PUT(__vcmpgts4(i, j));
    PUT(__vsetgts4(i, j));
    PUT(__vcmpgtu4(i, j));
    PUT(__vsetgtu4(i, j));
    PUT(__vcmples4(i, j));
    PUT(__vsetles4(i, j));
    PUT(__vcmpleu4(i, j));
    PUT(__vsetleu4(i, j));
    PUT(__vcmplts4(i, j));
    PUT(__vsetlts4(i, j));
    PUT(__vcmpltu4(i, j));
    PUT(__vsetltu4(i, j));
    PUT(__vsads4(i, j));
    PUT(__vsadu4(i, j));
    PUT(__vimax3_s32(i, j, k));
    PUT(__viaddmax_s32(i, j, k));
    PUT(__vimax3_s32_relu(i, j, k));
    PUT(__viaddmax_s32_relu(i, j, k));
    PUT(__vimax_s32_relu(i, j));
    { auto best = __vibmax_s32(int(i), int(j), &high); PUT(best, high, low); }
    PUT(__vimax3_u32(i, j, k));
    PUT(__viaddmax_u32(i, j, k));
    { auto best = __vibmax_u32(i, j, &high); PUT(best, high, low); }
    PUT(__vimax3_s16x2(i, j, k));
    PUT(__viaddmax_s16x2(i, j, k));
    PUT(__vimax3_s16x2_relu(i, j, k));
    PUT(__viaddmax_s16x2_relu(i, j, k));
    PUT(__vimax_s16x2_relu(i, j));
    { auto best = __vibmax_s16x2(i, j, &high, &low); PUT(best, high, low); }
    PUT(__vimax3_u16x2(i, j, k));
    PUT(__viaddmax_u16x2(i, j, k));
    { auto best = __vibmax_u16x2(i, j, &high, &low); PUT(best, high, low); }
    PUT(__vimin3_s32(i, j, k));
    PUT(__viaddmin_s32(i, j, k));
    PUT(__vimin3_s32_relu(i, j, k));
    PUT(__viaddmin_s32_relu(i, j, k));
    PUT(__vimin_s32_relu(i, j));
    { auto best = __vibmin_s32(int(i), int(j), &high); PUT(best, high, low); }
    PUT(__vimin3_u32(i, j, k));
    PUT(__viaddmin_u32(i, j, k));
    { auto best = __vibmin_u32(i, j, &high); PUT(best, high, low); }
    PUT(__vimin3_s16x2(i, j, k));
    PUT(__viaddmin_s16x2(i, j, k));
    PUT(__vimin3_s16x2_relu(i, j, k));
    PUT(__viaddmin_s16x2_relu(i, j, k));
    PUT(__vimin_s16x2_relu(i, j));
    { auto best = __vibmin_s16x2(i, j, &high, &low); PUT(best, high, low); }
    PUT(__vimin3_u16x2(i, j, k));
    PUT(__viaddmin_u16x2(i, j, k));
    { auto best = __vibmin_u16x2(i, j, &high, &low); PUT(best, high, low); }
    PUT(__rhadd(i, j));
    PUT(__uhadd(i, j));
    PUT(__urhadd(i, j));
}

__global__ void integers(const Operands *in, u64 *out) {
    unsigned i = MINE.words[0], j = MINE.words[1], k = MINE.words[2];
    int m = i, n = j;
    PUT(__hadd(m, n));
    PUT(__fns(i, j % 32, int(k % 9) - 4));
    PUT(float(16 - __popc(i)), float(32 - __popcll(MINE.wide)));
    PUT(__ffs(i) - 1 < 0, __ffsll((unsigned long)MINE.wide) - 9);
    PUT(__umul24(i, j), __mul24(m, n), __mulhi(m, n), __clz(m));
    PUT(__sad(m, n, k), __usad(i, j, k));
    PUT(__byte_perm(i, j, k & 0x7777));
    PUT(__funnelshift_l(i, j, k), __funnelshift_lc(i, j, k % 40), __funnelshift_r(i, j, k), __funnelshift_rc(i, j, k % 40));
}

__global__ void floats(const Operands *in, u64 *out) {
    float x = as<float>(MINE.floats[0]), y = as<float>(MINE.floats[1]), z = as<float>(MINE.floats[2]);
    PUT(__fadd_rd(x, y));
    PUT(__fadd_ru(x, y));
    PUT(__fadd_rz(x, y));
    PUT(__fsub_rd(x, y));
    PUT(__fsub_ru(x, y));
    PUT(__fsub_rz(x, y));
    PUT(__fmul_rd(x, y));
    PUT(__fmul_ru(x, y));
    PUT(__fmul_rz(x, y));
    PUT(__fdiv_rd(x, y));
    PUT(__fdiv_ru(x, y));
    PUT(__fdiv_rz(x, y));
    PUT(__frcp_rd(x));
    PUT(__frcp_ru(x));
    PUT(__frcp_rz(x));
    PUT(__fsqrt_rd(x));
    PUT(__fsqrt_ru(x));
    PUT(__fsqrt_rz(x));
    PUT(__fmaf_rd(x, y, z));
    PUT(__fmaf_ru(x, y, z));
    PUT(__fmaf_rz(x, y, z));
    PUT(__fmaf_ieee_rd(x, y, z), __fmaf_ieee_rn(x, y, z), __fmaf_ieee_ru(x, y, z), __fmaf_ieee_rz(x, y, z));
    PUT(__fadd_rn(x, y));
    PUT(__fsub_rn(x, y));
    PUT(__fmul_rn(x, y));
    PUT(__fsqrt_rn(x));
    PUT(__frsqrt_rn(x));
    PUT(__fadd_rn(__fmul_rn(y, z), x), __fmaf_rd(x, y, -__fmul_rn(x, y)));
    PUT(__saturatef(x));
    PUT(cuCabsf({x, y}));
    // Powers of two, since either compiler may fuse the products.
    const cuComplex quotient = cuCdivf({1 + fabsf(x), 1 + fabsf(y)}, {0x1p80f, -0x1p80f});
    PUT(quotient.x, quotient.y);
    PUT(__float2int_rn(x), __float2uint_rd(x));
}

__global__ void doubles(const Operands *in, u64 *out) {
    double p = as<double>(MINE.doubles[0]), q = as<double>(MINE.doubles[1]), r = as<double>(MINE.doubles[2]);
    PUT(__dadd_rd(p, q));
    PUT(__dadd_ru(p, q));
    PUT(__dadd_rz(p, q));
    PUT(__dsub_rd(p, q));
    PUT(__dsub_ru(p, q));
    PUT(__dsub_rz(p, q));
    PUT(__dmul_rd(p, q));
    PUT(__dmul_ru(p, q));
    PUT(__dmul_rz(p, q));
    PUT(__ddiv_rd(p, q));
    PUT(__ddiv_ru(p, q));
    PUT(__ddiv_rz(p, q));
    PUT(cuCabs({p, q}));
    const cuDoubleComplex quotient = cuCdiv({1 + fabs(p), 1 + fabs(q)}, {0x1p800, -0x1p800});
    PUT(quotient.x, quotient.y);
    PUT(__drcp_rd(p));
    PUT(__drcp_ru(p));
    PUT(__drcp_rz(p));
    PUT(__dsqrt_rd(p));
    PUT(__dsqrt_ru(p));
    PUT(__dsqrt_rz(p));
    PUT(__fma_rd(p, q, r));
    PUT(__fma_ru(p, q, r));
    PUT(__fma_rz(p, q, r));
    PUT(__dadd_rn(p, q));
    PUT(__dsub_rn(p, q));
    PUT(__dmul_rn(p, q));
    PUT(__dadd_rn(__dmul_rn(q, r), p), __fma_rd(p, q, -__dmul_rn(p, q)));
}

__global__ void conversions(const Operands *in, u64 *out) {
    unsigned i = MINE.words[0];
    u64 w = MINE.wide;
    float x = as<float>(MINE.floats[0]);
    double p = as<double>(MINE.doubles[0]);
    __half g = as<__half2>(MINE.halves[0]).x;
    __nv_bfloat16 b = as<__nv_bfloat162>(MINE.bfloats[0]).x;
    PUT(__half2short_rn(g));
    PUT(__half2short_rd(g));
    PUT(__half2short_ru(g));
    PUT(__half2short_rz(g));
    PUT(__half2ushort_rn(g));
    PUT(__half2ushort_rd(g));
    PUT(__half2ushort_ru(g));
    PUT(__half2ushort_rz(g));
    PUT(__half2int_rn(g));
    PUT(__half2int_rd(g));
    PUT(__half2int_ru(g));
    PUT(__half2int_rz(g));
    PUT(__half2uint_rn(g));
    PUT(__half2uint_rd(g));
    PUT(__half2uint_ru(g));
    PUT(__half2uint_rz(g));
    PUT(__half2ll_rn(g));
    PUT(__half2ll_rd(g));
    PUT(__half2ll_ru(g));
    PUT(__half2ll_rz(g));
    PUT(__half2ull_rn(g));
    PUT(__half2ull_rd(g));
    PUT(__half2ull_ru(g));
    PUT(__half2ull_rz(g));
    PUT(__short2half_rd(short(i)));
    PUT(__short2half_ru(short(i)));
    PUT(__short2half_rz(short(i)));
    PUT(__ushort2half_rd((unsigned short)i));
    PUT(__ushort2half_ru((unsigned short)i));
    PUT(__ushort2half_rz((unsigned short)i));
    PUT(__int2half_rd(int(i)));
    PUT(__int2half_ru(int(i)));
    PUT(__int2half_rz(int(i)));
    PUT(__uint2half_rd(i));
    PUT(__uint2half_ru(i));
    PUT(__uint2half_rz(i));
    PUT(__ll2half_rd((long long)w));
    PUT(__ll2half_ru((long long)w));
    PUT(__ll2half_rz((long long)w));
    PUT(__ull2half_rd(w));
    PUT(__ull2half_ru(w));
    PUT(__ull2half_rz(w));
    PUT(__double2bfloat16(p));
    PUT(__half2char_rz(g));
    PUT(__half2uchar_rz(g));
    PUT(__bfloat162short_rn(b));
    PUT(__bfloat162short_rd(b));
    PUT(__bfloat162short_ru(b));
    PUT(__bfloat162short_rz(b));
    PUT(__bfloat162ushort_rn(b));
    PUT(__bfloat162ushort_rd(b));
    PUT(__bfloat162ushort_ru(b));
    PUT(__bfloat162ushort_rz(b));
    PUT(__bfloat162int_rn(b));
    PUT(__bfloat162int_rd(b));
    PUT(__bfloat162int_ru(b));
    PUT(__bfloat162int_rz(b));
    PUT(__bfloat162uint_rn(b));
    PUT(__bfloat162uint_rd(b));
    PUT(__bfloat162uint_ru(b));
    PUT(__bfloat162uint_rz(b));
    PUT(__bfloat162ll_rn(b));
    PUT(__bfloat162ll_rd(b));
    PUT(__bfloat162ll_ru(b));
    PUT(__bfloat162ll_rz(b));
    PUT(__bfloat162ull_rn(b));
    PUT(__bfloat162ull_rd(b));
    PUT(__bfloat162ull_ru(b));
    PUT(__bfloat162ull_rz(b));
    PUT(__bfloat162char_rz(b));
    PUT(__bfloat162uchar_rz(b));
    PUT(__short2bfloat16_rn(short(i)));
    PUT(__short2bfloat16_rd(short(i)));
    PUT(__short2bfloat16_ru(short(i)));
    PUT(__short2bfloat16_rz(short(i)));
    PUT(__ushort2bfloat16_rn((unsigned short)i));
    PUT(__ushort2bfloat16_rd((unsigned short)i));
    PUT(__ushort2bfloat16_ru((unsigned short)i));
    PUT(__ushort2bfloat16_rz((unsigned short)i));
    PUT(__int2bfloat16_rn(int(i)));
    PUT(__int2bfloat16_rd(int(i)));
    PUT(__int2bfloat16_ru(int(i)));
    PUT(__int2bfloat16_rz(int(i)));
    PUT(__uint2bfloat16_rn(i));
    PUT(__uint2bfloat16_rd(i));
    PUT(__uint2bfloat16_ru(i));
    PUT(__uint2bfloat16_rz(i));
    PUT(__ll2bfloat16_rn((long long)w));
    PUT(__ll2bfloat16_rd((long long)w));
    PUT(__ll2bfloat16_ru((long long)w));
    PUT(__ll2bfloat16_rz((long long)w));
    PUT(__ull2bfloat16_rn(w));
    PUT(__ull2bfloat16_rd(w));
    PUT(__ull2bfloat16_ru(w));
    PUT(__ull2bfloat16_rz(w));
    PUT(__float2bfloat16_rd(x));
    PUT(__float2bfloat16_ru(x));
    PUT(__float2bfloat16_rz(x));
    PUT(__double2half(p));
    PUT(__float2ll_rn(x));
    PUT(__float2ll_rd(x));
    PUT(__float2ll_ru(x));
    PUT(__float2ll_rz(x));
    PUT(__float2ull_rn(x));
    PUT(__float2ull_rd(x));
    PUT(__float2ull_ru(x));
    PUT(__float2ull_rz(x));
    PUT(__double2int_rn(p), __double2int_rd(p), __double2int_ru(p), __double2int_rz(p));
    PUT(__double2uint_rn(p), __double2uint_rd(p), __double2uint_ru(p), __double2uint_rz(p));
    PUT(__double2ll_rn(p));
    PUT(__double2ll_rd(p));
    PUT(__double2ll_ru(p));
    PUT(__double2ll_rz(p));
    PUT(__double2ull_rn(p));
    PUT(__double2ull_rd(p));
    PUT(__double2ull_ru(p));
    PUT(__double2ull_rz(p));
    PUT(__short2half_rn(short(i)));
    PUT(__ushort2half_rn((unsigned short)i));
    PUT(__int2half_rn(int(i)));
    PUT(__uint2half_rn(i));
    PUT(__ll2half_rn((long long)w));
    PUT(__ull2half_rn(w));
    PUT(__float2half_rd(x));
    PUT(__float2half_ru(x));
    PUT(__float2half_rz(x));
    PUT(__half_as_short(g));
    PUT(__short_as_half(short(i)));
    PUT(__half_as_ushort(g));
    PUT(__ushort_as_half((unsigned short)i));
    PUT(__bfloat16_as_short(b));
    PUT(__short_as_bfloat16(short(i)));
    PUT(__bfloat16_as_ushort(b));
    PUT(__ushort_as_bfloat16((unsigned short)i));
    PUT(CUDART_INF_FP16);
    PUT(CUDART_NAN_FP16);
    PUT(CUDART_MIN_DENORM_FP16);
    PUT(CUDART_MAX_NORMAL_FP16);
    PUT(CUDART_NEG_ZERO_FP16);
    PUT(CUDART_ZERO_FP16);
    PUT(CUDART_ONE_FP16);
    PUT(CUDART_INF_BF16);
    PUT(CUDART_NAN_BF16);
    PUT(CUDART_MIN_DENORM_BF16);
    PUT(CUDART_MAX_NORMAL_BF16);
    PUT(CUDART_NEG_ZERO_BF16);
    PUT(CUDART_ZERO_BF16);
    PUT(CUDART_ONE_BF16);
    PUT(__low2bfloat16(as<__nv_bfloat162>(i)), __low2bfloat162(as<__nv_bfloat162>(i)), make_bfloat162(b, -b));
}

template <typename Pair> __device__ void narrow_arithmetic(const unsigned *words, u64 *out) {
    Pair a2 = as<Pair>(words[0]), b2 = as<Pair>(words[1]), c2 = as<Pair>(words[2]);
    auto a = a2.x, b = b2.x, c = c2.x;
    PUT(__heq(a, b));
    PUT(__hle(a, b));
    PUT(__hge(a, b));
    PUT(__hlt(a, b));
    PUT(__hgt(a, b));
    PUT(__hequ(a, b));
    PUT(__hneu(a, b));
    PUT(__hleu(a, b));
    PUT(__hgeu(a, b));
    PUT(__hltu(a, b));
    PUT(__hgtu(a, b));
    PUT(__hsub(a, b));
    PUT(__hmul(a, b));
    PUT(__hdiv(a, b));
    PUT(__hadd_rn(a, b));
    PUT(__hadd2_rn(a2, b2));
    PUT(__hsub_rn(a, b));
    PUT(__hsub2_rn(a2, b2));
    PUT(__hmul_rn(a, b));
    PUT(__hmul2_rn(a2, b2));
    PUT(__hfma_relu(a, b, c));
    PUT(__hfma2_relu(a2, b2, c2));
    PUT(__hfma(a, b, c), __hfma2(a2, b2, c2));
    PUT(__hcmadd(a2, b2, c2));
    PUT(__hmax2(a2, b2));
    PUT(__hmax2_nan(a2, b2));
    PUT(__hmin2(a2, b2));
    PUT(__hmin2_nan(a2, b2));
    PUT(__heq2_mask(a2, b2));
    PUT(__hne2_mask(a2, b2));
    PUT(__hle2_mask(a2, b2));
    PUT(__hge2_mask(a2, b2));
    PUT(__hlt2_mask(a2, b2));
    PUT(__hgt2_mask(a2, b2));
    PUT(__hequ2_mask(a2, b2));
    PUT(__hneu2_mask(a2, b2));
    PUT(__hleu2_mask(a2, b2));
    PUT(__hgeu2_mask(a2, b2));
    PUT(__hltu2_mask(a2, b2));
    PUT(__hgtu2_mask(a2, b2));
    PUT(__hmax_nan(a, b));
    PUT(__hmin_nan(a, b));
    PUT(__hequ2(a2, b2));
    PUT(__hneu2(a2, b2));
    PUT(__hleu2(a2, b2));
    PUT(__hgeu2(a2, b2));
    PUT(__hltu2(a2, b2));
    PUT(__hgtu2(a2, b2));
    PUT(__hisnan2(a2));
    PUT(__hgt2(a2, b2));
    PUT(__hne2(a2, b2));
    PUT(__hbne2(a2, b2));
    PUT(__hne(a, b));
    PUT(__hbequ2(a2, b2));
    PUT(__hbneu2(a2, b2));
    PUT(__hbleu2(a2, b2));
    PUT(__hbgeu2(a2, b2));
    PUT(__hbltu2(a2, b2));
    PUT(__hbgtu2(a2, b2));
    PUT(__hisinf(a));
    PUT(__hadd_sat(a, b));
    PUT(__hadd2_sat(a2, b2));
    PUT(__hsub_sat(a, b));
    PUT(__hsub2_sat(a2, b2));
    PUT(__hmul_sat(a, b));
    PUT(__hmul2_sat(a2, b2));
    PUT(__hfma_sat(a, b, c));
    PUT(__hfma2_sat(a2, b2, c2));
}

__global__ void halves(const Operands *in, u64 *out) { narrow_arithmetic<__half2>(MINE.halves, out); }
__global__ void bfloats(const Operands *in, u64 *out) { narrow_arithmetic<__nv_bfloat162>(MINE.bfloats, out); }

__global__ void tangents(const Operands *in, u64 *out) {
    __half2 pair = __floats2half2_rn(threadIdx.x % 7 - 3.0f, 0.5f);
    auto coarse = [](__half x) { return int(__half2float(x) * 16); };
    PUT(coarse(htanh(pair.x)), coarse(h2tanh(pair).x), coarse(htanh_approx(pair.y)), coarse(h2tanh_approx(pair).y));
}

template <typename One, typename Two, typename Four> __device__ u64 through_float8(const Operands &o, float f) {
    One byte, sum(f);
    byte.__x = threadIdx.x;
    __half2 h = as<__half2>(o.halves[0]);
    __nv_bfloat162 b = as<__nv_bfloat162>(o.bfloats[0]);
    Two two(make_float2(f, -f / 3));
    Four four(make_float4(f, 1, f * f, -7));
    return bits(sum.__x, One(f == f ? f / 3.0 : 0).__x, One(h.x).__x, One(b.x).__x, One(int(o.words[0]) >> 22).__x, float(byte),
                double(byte), __half(byte), __nv_bfloat16(byte), bool(byte), int(byte), (unsigned char)byte, two.__x,
                Two(h).__x, Two(b).__x, float2(two).y, __half2(two), four.__x, Four(h, h).__x, Four(b, b).__x, float4(four).z);
}

template <typename To, typename From> __device__ To cast(From from) { return static_cast<To>(from); }

__global__ void float8s(const Operands *in, u64 *out) {
    float f = threadIdx.x % 4 ? ldexpf(MINE.words[0] % 129 - 64.0f, threadIdx.x % 37 - 24) : as<float>(MINE.floats[0]);
    PUT(through_float8<__nv_fp8_e4m3, __nv_fp8x2_e4m3, __nv_fp8x4_e4m3>(MINE, f));
    PUT(through_float8<__nv_fp8_e5m2, __nv_fp8x2_e5m2, __nv_fp8x4_e5m2>(MINE, f));
    __nv_saturation_t s = threadIdx.x / 8 % 2 ? __NV_SATFINITE : __NV_NOSAT;
    __nv_fp8_interpretation_t k = threadIdx.x / 16 % 2 ? __NV_E4M3 : __NV_E5M2;
    double d = f == f ? f : 1;
    __half2 h = __floats2half2_rn(d, 3);
    __nv_bfloat162 b(__float2bfloat16(d), __float2bfloat16(3));
    PUT(__nv_cvt_float_to_fp8(f, s, k), __nv_cvt_float2_to_fp8x2(make_float2(2, f), s, k));
    PUT(__nv_cvt_double_to_fp8(d, s, k), __nv_cvt_double2_to_fp8x2(make_double2(2, d), s, k));
    PUT(__nv_cvt_halfraw_to_fp8(h.x, s, k), __nv_cvt_halfraw2_to_fp8x2(h, s, k));
    PUT(__nv_cvt_bfloat16raw_to_fp8(b.x, s, k), __nv_cvt_bfloat16raw2_to_fp8x2(b, s, k));
    PUT(__half(__nv_cvt_fp8_to_halfraw(__nv_fp8_storage_t(threadIdx.x), k)), sizeof(__nv_fp8x4_storage_t));
    __nv_bfloat16 narrow = b.x;
    PUT(cast<__nv_bfloat16, __half>(h.x), static_cast<__half>(narrow), cast<float, __half>(h.x));
    PUT(__half2_raw(h).y, __half2(__nv_half2_raw{0x3c00, __half2_raw(h).x}));
    PUT(__half2(__nv_cvt_fp8x2_to_halfraw2(__nv_fp8x2_storage_t(MINE.words[0]), k)));
}

__global__ void memory(const Operands *in, u64 *out) {
    __shared__ uint4 staged[kThreads];
    const unsigned *words = MINE.words;
    __pipeline_memcpy_async(&staged[threadIdx.x], words, 16, 4);
    __pipeline_commit();
    __pipeline_wait_prior(0);
    __nanosleep(100);
    PUT(staged[threadIdx.x].x, staged[threadIdx.x].z, staged[threadIdx.x].w);
    PUT(__isShared(staged), __isGlobal(staged), __isGlobal(words), __isLocal(words));
    PUT(__ldca(words), __ldcg((const char *)words), __ldcv((const short *)words), __ldlu(&MINE.wide));
    PUT(__ldcs((const int4 *)words).w, __ldcg((const float4 *)words).z, __ldcs((const __nv_bfloat16 *)words));
    PUT(__ldg((const __nv_bfloat162 *)words), __ldg((const ushort4 *)words).w, __ldg(words));
    __stcs(&out[ROW + threadIdx.x], words[0]);
    __stcg(&out[ROW + threadIdx.x], words[1]);
    __stwb(&out[ROW + threadIdx.x], words[2]);
    __stwt((uint2 *)&out[ROW + threadIdx.x], make_uint2(words[1], 5));
}

__global__ void atomics(const Operands *in, u64 *out) {
    int t = threadIdx.x;
    atomicAdd((__half *)&out[ROW] + t % 7, __float2half(t % 3));
    atomicAdd((__half2 *)&out[ROW] + t % 7, __floats2half2_rn(1, t % 3));
    atomicAdd((__nv_bfloat16 *)&out[ROW] + t % 13, __float2bfloat16(t % 3));
    atomicAdd((__nv_bfloat162 *)&out[ROW] + t % 13, __floats2bfloat162_rn(1, t % 3));
    atomicAdd((float4 *)&out[ROW] + t % 3, make_float4(1, 2, t, 4));
    atomicAdd_block((int *)&out[ROW], t);
    atomicCAS((unsigned short *)&out[ROW] + t, (unsigned short)(t % 3), (unsigned short)t);
    atomicXor((long long *)&out[ROW], (long long)MINE.wide);
    atomicInc_system((unsigned *)&out[ROW], 99);
    atomicDec_system((unsigned *)&out[ROW], 99);
}

#define RELAXED __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_DEVICE

__global__ void built_in_atomics(const Operands *in, u64 *out) {
    int &own = *(int *)&out[ROW + threadIdx.x];
    int i = MINE.words[0], j = MINE.words[1], k = MINE.words[2];
    __nv_atomic_store_n(&own, i, __NV_ATOMIC_RELEASE, __NV_THREAD_SCOPE_BLOCK);
    __nv_atomic_add(&own, j, RELAXED), PUT(__nv_atomic_fetch_add(&own, k, RELAXED));
    __nv_atomic_sub(&own, j, RELAXED), PUT(__nv_atomic_fetch_sub(&own, k, RELAXED));
    __nv_atomic_and(&own, j, RELAXED), PUT(__nv_atomic_fetch_and(&own, k, RELAXED));
    __nv_atomic_or(&own, j, RELAXED), PUT(__nv_atomic_fetch_or(&own, k, RELAXED));
    __nv_atomic_xor(&own, j, RELAXED), PUT(__nv_atomic_fetch_xor(&own, k, RELAXED));
    __nv_atomic_min(&own, j, RELAXED), PUT(__nv_atomic_fetch_min(&own, k, RELAXED));
    __nv_atomic_max(&own, j, RELAXED), PUT(__nv_atomic_fetch_max(&own, k, RELAXED));
    __nv_atomic_exchange(&own, &j, &k, __NV_ATOMIC_ACQ_REL, __NV_THREAD_SCOPE_SYSTEM), PUT(k);
    PUT(__nv_atomic_exchange_n(&own, i, RELAXED));
    __nv_atomic_thread_fence(__NV_ATOMIC_SEQ_CST, __NV_THREAD_SCOPE_DEVICE);
    PUT(__nv_atomic_compare_exchange(&own, &j, &k, false, __NV_ATOMIC_ACQUIRE, RELAXED));
    PUT(__nv_atomic_compare_exchange_n(&own, &j, 5, false, __NV_ATOMIC_ACQUIRE, RELAXED));
    __nv_atomic_load(&own, &i, __NV_ATOMIC_CONSUME, __NV_THREAD_SCOPE_THREAD), PUT(i, j);
    __nv_atomic_store(&own, &k, RELAXED), PUT(__nv_atomic_load_n(&own, __NV_ATOMIC_ACQUIRE));
    __nv_atomic_add((float *)&out[ROW], 1.5f, RELAXED);
}

__global__ void library(const Operands *in, u64 *out) {
    cuda::std::array<unsigned, 2> pair{MINE.words[0], MINE.words[1]};
    cuda::std::swap(pair[0], pair[1]);
    cuda::std::tuple<unsigned, float> both = cuda::std::make_tuple(pair[0], cuda::std::bit_cast<float>(MINE.floats[0]));
    float x = cuda::std::get<1>(both), n = pair[1] % 9;
    PUT(cuda::std::popcount(pair[0]), cuda::std::countl_zero(uint8_t(pair[0])), cuda::std::countr_zero(MINE.wide));
    PUT(cuda::std::min(pair[0], pair[1]), cuda::std::max(pair[0], pair[1]));
    PUT(cuda::std::abs(x), cuda::std::fabs(x), cuda::std::sqrt(x), cuda::std::floor(x), cuda::std::ceil(x));
    PUT(cuda::std::isnan(x), cuda::std::isinf(x), cuda::std::isfinite(x), cuda::std::fma(x, x, n));
    PUT(cuda::std::fmin(x, n + 1), cuda::std::fmax(x, n + 1), int(cuda::std::exp(n)), int(cuda::std::pow(1.7f, n)));
    PUT(int(9 * (cuda::std::log(n + 1) + cuda::std::sin(n) + cuda::std::cos(n) + cuda::std::tanh(n) + 0.01f)));
    PUT(__nv_bswap16(pair[0]), __nv_bswap32(pair[0]), __nv_bswap64(MINE.wide));
    PUT(__cvta_global_to_generic(__cvta_generic_to_global(in)) == in);
    PUT(__float2int_rn(3e9f), __float2int_rd(-INFINITY), __float2int_ru(x), __float2int_rz(NAN));
    PUT(__float2uint_rn(-4.0f), __float2uint_rd(5e9f), __float2uint_ru(x), __float2uint_rz(NAN));
    PUT(cuda::proclaim_return_type<float>([=] { return n; })());
}

__global__ void dependent(u64 *out, double step) {
    cudaGridDependencySynchronize();
    asm volatile("griddepcontrol.wait;");
    atomicAdd(out, u64(step * blockIdx.x));
    cudaTriggerProgrammaticLaunchCompletion();
    asm volatile("griddepcontrol.launch_dependents;");
}

void launch_with_attributes(u64 *out) {
    cudaLaunchAttribute attributes[3];
    attributes[0].id = cudaLaunchAttributeProgrammaticStreamSerialization;
    attributes[0].val.programmaticStreamSerializationAllowed = 1;
    attributes[1].id = cudaLaunchAttributePreferredSharedMemoryCarveout;
    attributes[1].val.sharedMemCarveout = cudaSharedmemCarveoutMaxShared;
    attributes[2].id = cudaLaunchAttributeIgnore;
    cudaLaunchConfig_t config = {0};
    config.gridDim = 3, config.blockDim = 96, config.attrs = attributes, config.numAttrs = 3;
    cudaMemset(out, 0, sizeof *out);
    int first = cudaLaunchKernelEx(&config, dependent, out, 2);
    attributes[0].id = cudaLaunchAttributeCooperative, attributes[0].val.cooperative = 1;
    double step = 7;
    void *arguments[] = {&out, &step};
    int second = cudaLaunchKernelExC(&config, (void *)dependent, arguments);
    u64 sum;
    cudaMemcpy(&sum, out, sizeof sum, cudaMemcpyDeviceToHost);
    printf("%d %d %llu %d %d\n", first, second, sum, cudaSharedmemCarveoutDefault, cudaSharedmemCarveoutMaxL1);
}

u64 next() {
    static u64 state = 1;
    state ^= state << 13, state ^= state >> 7, state ^= state << 17;
    return state;
}

// The first threads take every pair of edge values. The rest take any bits, or values near 1 or near the limits.
u64 real_bits(int thread, int operand, int fraction_bits, int exponent_bits) {
    u64 unit = 1ull << fraction_bits, sign = unit << exponent_bits, infinity = sign - unit, one = (sign / 2) - unit;
    u64 edges[kEdges / 2] = {0, 1, unit, one, one + unit + unit / 4, infinity - 1, infinity, infinity + unit / 2};
    int edge = operand == 0 ? thread % kEdges : operand == 1 ? thread / kEdges : next() % kEdges;
    if (thread < kEdges * kEdges) return edges[edge / 2] | edge % 2 * sign;
    u64 any = next() & (2 * sign - 1), rest = any & ~infinity;
    if (thread % 4 == 0) return any;
    if (thread % 4 == 1) return rest | (operand == 1 ? one - unit : thread & 4 ? next() % 2 * unit : infinity - unit);
    return rest | (one + (next() % 20 - 4) * unit);
}

int main() {
    static Operands operands[kThreads];
    const unsigned char bytes[] = {0, 1, 0x7f, 0x80, 0x81, 0xff};
    for (int t = 0; t < kThreads; t++) {
        Operands &o = operands[t];
        o.wide = (t % 8 ? next() : (1ull << 63) + (1ull << 55) * (t % 3) + t % 5) >> t % 64 / 8 * 8;
        for (int i = 0; i < 3; i++) {
            for (int b = 0; b < 4; b++) o.words[i] = o.words[i] << 8 | (t % 2 ? next() & 255 : bytes[next() % 6]);
            if (t % 16 > 12) o.words[i] = int(o.words[i]) >> 17;
            o.floats[i] = real_bits(t, i, 23, 8), o.doubles[i] = real_bits(t, i, 52, 11);
            o.halves[i] = real_bits(t, i, 10, 5) | real_bits(t ^ 3, i, 10, 5) << 16;
            o.bfloats[i] = real_bits(t, i, 7, 8) | real_bits(t ^ 3, i, 7, 8) << 16;
        }
    }
    static u64 results[kLines * kThreads];
    Operands *in;
    u64 *out;
    cudaMalloc(&in, sizeof operands);
    cudaMalloc(&out, sizeof results);
    cudaMemcpy(in, operands, sizeof operands, cudaMemcpyHostToDevice);
    for (auto kernel : {packed, integers, floats, doubles, conversions, halves, bfloats, tangents, float8s, memory, atomics,
                        built_in_atomics, library}) {
        cudaMemset(out, 0, sizeof results);
        kernel<<<1, kThreads>>>(in, out);
        cudaMemcpy(results, out, sizeof results, cudaMemcpyDeviceToHost);
        for (int line = 0; line < kLines; line++) {
            u64 digest = 0;
            for (int t = 0; t < kThreads; t++) digest = (digest ^ results[line * kThreads + t]) * 1099511628211 + (digest >> 29);
            if (digest) printf("kTop + %d: %016llx\n", line, digest);
        }
    }
    launch_with_attributes(out);
    __half down = __float2half_rd(2049.0f), up = __int2half_ru(2049);
    printf("host: %x %x %d\n", __half_as_ushort(down), __half_as_ushort(__hadd(up, __hsub(down, up))), __hlt(down, up));
    __half third = down / (up + up * __half(2));
    __half2 pair(third, up);
    third -= 1.0f, pair *= pair - __half2(up, down);
    printf("%x %x %d %d\n", __half_as_ushort(-third), __half_as_ushort(pair.y), third < up, third >= up);
    nvtxNameCudaStreamA(nullptr, "a"), nvtxNameCudaEventA(nullptr, "b"), nvtxNameCudaDeviceA(0, "c");
    nvtxNameOsThreadA(1, "d"), nvtxNameCategoryA(1, "e");
    return cudaGetLastError();
}
