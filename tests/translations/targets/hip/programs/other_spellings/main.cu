// Ways of writing things that nvcc takes, and that HIP refuses or reads otherwise.
#include <cuComplex.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cstdio>

#define ROUNDED(op, mode, a, b) __f##op##_##mode(a, b)
#define ASK(name, to) cudaDeviceGetAttribute(&to, cudaDevAttr##name, 0)
#define CALL(name, ...) cuda##name(__VA_ARGS__)

struct Plan {
    int warpSize;
};
template <class Holder> int width(const Holder *holder) { return holder->warpSize; }

__global__ void compare_pairs(unsigned *out) {
    const int t = threadIdx.x;
    const half2 a = __floats2half2_rn(t % 3, t / 3), b = __floats2half2_rn(1, 2);
    const nv_bfloat162 c = __floats2bfloat162_rn(t % 3, t / 3), d = __floats2bfloat162_rn(1, 2);
    const bool answers[] = {a == b, a != b, a < b, a <= b, a > b, a >= b, c == d, c != d, c < d, c <= d, c > d, c >= d};
    out[t] = 0;
    for (bool answer : answers) out[t] = 2 * out[t] + answer;
}

__global__ void half_bits(unsigned *out) {
    __shared__ __half odd[3];
    __half2_raw raw = __floats2half2_rn(threadIdx.x, 2);
    raw.y += 0x400;
    odd[threadIdx.x] = __high2half(raw);
    __syncthreads();
    atomicAdd(&odd[2], __float2half(1));
    __syncthreads();
    out[threadIdx.x] = raw.x | __half_as_ushort(odd[threadIdx.x]) << 16;
}

__device__ void increment(unsigned &limb) { asm volatile("add.cc.u32 %0, %0, 1;" : "+r"(limb)); }

__global__ void pasted_and_carried(unsigned *out) {
    out[0] = __float_as_uint(ROUNDED(div, rd, 1.0f, 3.0f + threadIdx.x));
    out[1] = __float_as_uint(ROUNDED(div, ru, 1.0f, 3.0f + threadIdx.x));
    unsigned low = threadIdx.x, full = ~threadIdx.x;
    asm volatile("add.cc.u32 %0, %0, 1;" : "+r"(low));
    asm volatile("addc.u32 %0, %1, 0;" : "=r"(out[2]) : "r"(low));
    increment(full);
    asm volatile("addc.u32 %0, %1, 0;" : "=r"(out[3]) : "r"(full));
}

__global__ void clamped_reads(cudaSurfaceObject_t surface, unsigned *out) {
    const int x = 3 * threadIdx.x, y = 3 * threadIdx.y;
    out[threadIdx.x + 3 * threadIdx.y] = surf2Dread<unsigned>(surface, 4 * (x - 2), y - 2, cudaBoundaryModeClamp);
}

#ifdef PLAIN_STORES
#define STORE "st.global"
#else
#define STORE "st.global.L1::no_allocate"
#endif

__global__ void elected(unsigned *out) {
    const unsigned masks[] = {~0u, 0xffff0000, 0x00f00f20, 0x80000000}, mask = masks[threadIdx.x / 32];
    if (!(mask >> threadIdx.x % 32 & 1)) return;
    unsigned lane, won;
    asm volatile("{ .reg .pred p; elect.sync %0|p, %2; selp.u32 %1, 1, 0, p; }" : "=r"(lane), "=r"(won) : "r"(mask));
    if (won) asm volatile(STORE ".u32 [%0], %1;" ::"l"(out + threadIdx.x / 32), "r"(threadIdx.x << 8 | lane));
}

struct Slot {
    unsigned short owner, spare;
};

__device__ unsigned low_bits(int count) { return 0xffffffffu >> (32 - count); }

__global__ void far_ends(unsigned *out, float large, int count) {
    const cuComplex z = make_cuComplex(3 * large, 4 * large);
    out[0] = __float_as_uint(cuCabsf(z)), out[1] = __float_as_uint(cuCdivf(z, cuConjf(z)).y) >> 4;
    out[2] = cuCabs(make_cuDoubleComplex(3e-200 * count + 3e-200, 4e-200)) * 1.1e200;
    out[3] = sizeof(rsqrt(large)) << 4 | sizeof(pow(large, 2)), out[4] = pow(large, 2) / 9e49;
    const int lane = 31 + count;
    out[5] = low_bits(count), out[6] = __activemask() << lane + 1, out[7] = 0;
    const half none = __float2half(nanf("") + count), one = __float2half(1);
    out[8] = (none >= one) << 12 | (one <= none) << 8 | (one >= one) << 4 | (one <= one);
    Slot *slot = (Slot *)&out[7];
    atomicCAS(&slot->owner, 0, 9);
}

void show(const unsigned *values, int count) {
    cudaDeviceSynchronize();
    for (int i = 0; i < count; ++i) printf("%x%c", values[i], i + 1 < count ? ' ' : '\n');
}

int main() {
    unsigned *out;
    cudaMallocManaged(&out, 12 * sizeof *out);
    compare_pairs<<<{1, 1}, {12}>>>(out);
    show(out, 12);
    void *arguments[] = {&out};
    cudaLaunchKernel(half_bits, 1, 3, arguments);
    show(out, 3);
    elected<<<1, 128>>>(out);
    show(out, 4);
    CALL(FuncSetAttribute, far_ends, cudaFuncAttributeMaxDynamicSharedMemorySize, 1024);
    far_ends<<<1, 1>>>(out, 1e25f, 0);
    show(out, 9);

    cudaGraph_t graph;
    cudaGraphNode_t fill, kernel;
    cudaGraphExec_t ready;
    cudaMemsetParams filling = {out, 0, 7, 4, 6, 1};
    cudaKernelNodeParams launch = {(void *)pasted_and_carried, dim3(1), dim3(1), 0, arguments, nullptr};
    cudaGraphCreate(&graph, 0);
    cudaGraphAddMemsetNode(&fill, graph, nullptr, 0, &filling);
    cudaGraphAddKernelNode(&kernel, graph, &fill, 1, &launch);
    cudaGraphInstantiate(&ready, graph);
    cudaGraphLaunch(ready, 0);
    show(out, 6);

    const unsigned texels[] = {1, 2, 3, 4, 5, 6, 7, 8, 9};
    cudaChannelFormatDesc format = cudaCreateChannelDesc<unsigned>();
    cudaResourceDesc resource = {};
    cudaSurfaceObject_t surface;
    resource.resType = cudaResourceTypeArray;
    cudaMallocArray(&resource.res.array.array, &format, 3, 3, cudaArraySurfaceLoadStore);
    cudaMemcpy2DToArray(resource.res.array.array, 0, 0, texels, 12, 12, 3, cudaMemcpyHostToDevice);
    cudaCreateSurfaceObject(&surface, &resource);
    clamped_reads<<<1, {3, 3}>>>(surface, out);
    show(out, 9);

    int asked;
    cudaDeviceProp properties;
    const Plan plan = {16};
    ASK(WarpSize, asked);
    cudaGetDeviceProperties(&properties, 0);
    printf("%d %d %d\n", asked, width(&properties), width(&plan));
    CALL(DeviceGetAttribute, &asked, cudaDevAttrWarpSize, 0);
    const float near_one = 1.1f;
    printf("%d %zu\n", asked, sizeof(sqrt(near_one)));
}
