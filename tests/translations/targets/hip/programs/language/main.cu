// One kernel for each construct that keeps its spelling in HIP and changes its meaning, or does not compile there.
#include <cinttypes>
#include <cstdio>
#include <cstdlib>
#include <cuda/atomic>
#include "plane.h"

#pragma nv_diag_suppress 177
#define JOIN(a, b) a##b
#define RT(name) cuda##name
#define API(name) JOIN(cuda, name)
#define CALL(name, ...) (RT(name)(__VA_ARGS__) == RT(Success) || puts(#name))
#define IS_RECENT (__CUDA_ARCH__ >= 800)
#define OLDEST 700

template <int A, int B> struct Tile { static constexpr int threads = A * B; };
struct Scale { int by; };

__host__ __device__ int guarded() {
    int bits = 0;
#ifdef __CUDA_ARCH__
    bits |= 1 | __CUDA_ARCH__ << 16;
#endif
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 600
    bits |= 2;
#elif !defined(__CUDA_ARCH__) || (__CUDA_ARCH__ >= 1000)
    bits |= 4;
#endif
#if IS_RECENT && __CUDA_ARCH__ >= OLDEST
    bits |= 8;
#endif
#if __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ >= 1102 && defined(OLDEST) && defined __NVCC__
    bits |= 16;
#endif
#if CUDART_VERSION >= 11000
    bits |= 32;
#endif
#if CUDA_VERSION >= 11000
    bits |= 64;
#endif
    return bits;
}

__global__ void __launch_bounds__(Tile<4, 8>::threads, 4, 1) guards(int *out) { out[threadIdx.x] = guarded(); }

__global__ void __maxnreg__(32) hints(int *out, const __grid_constant__ Scale scale) {
    register int value = threadIdx.x * scale.by;
#pragma unroll
    if (value > 4) value = -value;
    out[threadIdx.x] = value;
}

// HIP has one too, which compares signs.
__device__ static float atomicMax(float *address, float value) {
    float old = *address;
    if (fabsf(value) > fabsf(old)) *address = value;
    return old;
}

__device__ unsigned flattened(uint3 index, uint3 size) { return index.x + size.x * (index.y + 1); }

__global__ void other_overloads(int *out) {
    __shared__ float largest[8];
    __shared__ int total;
    largest[threadIdx.x] = 1;
    atomicMax(&largest[threadIdx.x], -float(threadIdx.x));
    cuda::atomic_ref<int, cuda::thread_scope_block> sum(total);
    if (threadIdx.x == 0) { sum = 5, sum.notify_all(), sum.wait(4); }
    __syncthreads();
    sum.fetch_sub(threadIdx.x, cuda::memory_order_relaxed), sum++;
    __syncthreads();
    dim3 size = make_uint3(1, 2, 3);
    auto [low, high] = make_int2(sum.load(cuda::std::memory_order_acquire), size.z);
    out[threadIdx.x] = largest[threadIdx.x] + 10 * flattened(threadIdx, blockDim) + 1000 * low * high + __nv_bswap32(7 << 24);
}

#define DEFINE_UPDATE(T, op) __device__ void operator op##=(T &a, T b) { a.x = a.x op b.y; }
DEFINE_UPDATE(short2, +)

__global__ void mixed_min_max(int *out) {
    int i = threadIdx.x - 4;
    out[threadIdx.x] = min(i, 7u) + 16 * (max(threadIdx.x - 1, 0) > 99) + int(64 * clamped(i * 0.75f, 1.5));
}

__global__ void operators(int *out) {
    Complex z = make_float2(threadIdx.x, 3), w = z * z;
    w *= z;
    w *= 2;
    w += -(z + 1);
    int3 normal = make_int3(1, threadIdx.x, 3) / make_int3(4, 5, 6);
    using intervals::operator-;
    int2 span = make_int2(1, 9) - make_int2(2, threadIdx.x);
    short2 pair = make_short2(1, 20);
    pair += pair;
    out[threadIdx.x] = pair.x + w.x + 7 * w.y + (z == make_float2(2, 0)) + normal.x + 3 * span.x;
}

__global__ void initialisers(int *out) {
    int4 zero = {0}, first{5}, pair = {1, 2}, named = {.x = 3, .z = 4};
    int2 flat[2] = {1, 2, 3}, cleared[3] = {0}, nested[2] = {{6}, {7, 8}};
    out[threadIdx.x] = zero.w + first.x + 2 * first.y + pair.z + named.y + 3 * named.z + flat[threadIdx.x % 2].y +
                       cleared[2].x + 5 * nested[threadIdx.x % 2].y;
}

int main() {
    RT(DeviceProp) properties;
    int *host, *out;
    CALL(GetDeviceProperties, &properties, 0);
    CALL(HostAlloc, (void **)&host, 8 * sizeof(int), RT(HostAllocMapped));
    cudaHostGetDevicePointer(&out, host, 0);
    auto show = [&](const char *name) {
        API(DeviceSynchronize)();
        printf("%s", name);
        for (int i = 0; i < 8; ++i) printf(" %d", host[i]);
        puts("");
    };
    guards<<<1, 8>>>(out), show("guards");
    hints<<<1, 8>>>(out, {3}), show("hints");
    other_overloads<<<1, 8>>>(out), show("other_overloads");
    mixed_min_max<<<1, 8>>>(out), show("mixed_min_max");
    operators<<<1, 8>>>(out), show("operators");
    initialisers<<<1, 8>>>(out), show("initialisers");

    printf("host %d %d %"PRId64"\n", guarded(), CUDART_VERSION, int64_t(min(6000000000LL, 5000000000LL)));
    printf("%g %g %u %g %g %g\n", max(0.5f, 2.75f), min(NAN, 1.5f), min(-1, 7u), clamped(9, 1.5), abs(-2.5f), 1.0 * umin(-1, 3));
    for (double x : {0.001, 0.3, 0.5, 0.97}) {
        float sine, cosine;
        sincospif(7 * x, &sine, &cosine);
        printf("%.5g %.9g %.9g %.5g %.5g", rsqrtf(x), rcbrt(x), cospi(-5 * x) + 2, sine, cosine + 2);
        printf(" %.9g %.9g %.9g %.9g %.9g\n", erfinv(-x), erfcinv(x * 1e-9), erfcx(300 * x), normcdf(x), normcdfinv(x) + 9);
    }
    int wide = 8;
    double share = 2.5;
    dim3 grid{wide / 8}, block = {wide, 1};
    float mixed[] = {wide, share};
    printf("%u %u %g\n", grid.x, block.x, mixed[0] + mixed[1]);
    srand(1);
    int3 drawn = make_int3(rand() % 99, 5, rand() % 77);
    printf("%d %d\n", drawn.x, drawn.z);
    return API(FreeHost)(host);
}
