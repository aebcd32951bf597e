// Kernels whose lanes pass data with no __syncwarp. The port is this file with PORT defined.
#include <cstdio>
#include <cuda_runtime.h>

#ifdef PORT
#define EITHER(original, port) port
#else
#define EITHER(original, port) original
#endif

constexpr int kThreads = 128;

struct Triple {
    int a, b, c;
};

__global__ void scan_without_syncwarp(const int *in, int *out) {
    __shared__ int sums[kThreads];
    int own = threadIdx.x;
    sums[own] = in[own];
    for (int distance = 1; distance < 32; distance *= 2)
        if (own % 32 >= distance) sums[own] += sums[own - distance];
    out[own] = sums[own | 31];
}

#ifndef ONLY_SCAN
__global__ void shift_structs(Triple *items) {
    if (threadIdx.x % 32 < 31) items[threadIdx.x] = items[threadIdx.x + 1];
}

__global__ void through_global_memory(const int *in, int *scratch, int *out) {
    scratch[threadIdx.x] = 3 * in[threadIdx.x];
    out[threadIdx.x] = scratch[threadIdx.x ^ 1];
}

__global__ void never_launched(const int *in, int *out) {
    __shared__ int passed[1024];
    passed[threadIdx.x] = in[threadIdx.x];
    out[threadIdx.x] = passed[threadIdx.x ^ 1];
}

__global__ void wrong_neighbour(const int *in, int *scratch, int *out) {
    scratch[threadIdx.x] = 3 * in[threadIdx.x];
    out[threadIdx.x] = scratch[threadIdx.x ^ EITHER(1, 2)];
}

__global__ void races_across_warps(const int *in, int *scratch, int *out) {
    scratch[threadIdx.x] = 3 * in[threadIdx.x];
    out[threadIdx.x] = scratch[threadIdx.x ^ 64];
}

__global__ void syncwarp_dropped(const int *in, int *scratch, int *out) {
    scratch[threadIdx.x] = 3 * in[threadIdx.x];
    EITHER(__syncwarp(), );
    out[threadIdx.x] = scratch[threadIdx.x ^ 1];
}
#endif

int *counting() {
    int values[3 * kThreads], *on_device;
    for (int i = 0; i < 3 * kThreads; ++i) values[i] = i;
    cudaMalloc(&on_device, sizeof values);
    cudaMemcpy(on_device, values, sizeof values, cudaMemcpyHostToDevice);
    return on_device;
}

int main() {
    int *in = counting(), *out = counting(), total;
    scan_without_syncwarp<<<1, kThreads>>>(in, out);
    cudaMemcpy(&total, out, sizeof total, cudaMemcpyDeviceToHost);
    printf("%d\n", total);
#ifndef ONLY_SCAN
    shift_structs<<<1, kThreads>>>((Triple *)counting());
    through_global_memory<<<1, kThreads>>>(in, counting(), out);
    wrong_neighbour<<<1, kThreads>>>(in, counting(), out);
    races_across_warps<<<1, kThreads>>>(in, counting(), out);
    syncwarp_dropped<<<1, kThreads>>>(in, counting(), out);
#endif
}
