// Each kernel uses one family of warp operations, in blocks whose second wave is cut short.
#include <cstdio>
#include <cstring>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#define FULL 0xffffffffu
#define BUTTERFLY(shuffle, v) for (int o = warpSize / 2; o; o /= 2) v += shuffle(FULL, v, o)
#define SHUFFLE(way, v, n) __shfl_##way##_sync(FULL, v, n)
#define VOTE(kind, p) __##kind##_sync(FULL, p)
#define START const unsigned t = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x, lane = t % warpSize, v = in[t]; out += t * kSlots

constexpr int kThreads = 96, kSlots = 32;

__global__ void widths(const unsigned *in, unsigned *out) {
  START;
  for (int width = 1; width <= warpSize; width *= 2) {
    *out++ = __shfl_sync(FULL, v, int(v % 200) - 100, width);
    *out++ = __shfl_up_sync(FULL, v, v % 40, width);
    *out++ = __shfl_down_sync(FULL, v, v % 40, width);
    *out++ = __shfl_xor_sync(FULL, v, v % 70, width);
  }
  unsigned sum = v;
  BUTTERFLY(__shfl_xor_sync, sum);
  *out = sum;
}

__global__ void types(const unsigned *in, unsigned *out) {
  START;
  *out++ = __shfl_down_sync(FULL, v * 0x100000003ull, 3) >> 20;
  *out++ = __double2hiint(__shfl_up_sync(FULL, double(v), 5));
  *out++ = __float_as_uint(__shfl_sync(FULL, float(v % 999), 31));
  *out++ = __half_as_ushort(__shfl_xor_sync(FULL, __float2half(v % 99), 16));
  *out++ = __high2float(__shfl_xor_sync(FULL, __floats2half2_rn(v % 9, v % 77), 1));
  *out++ = __bfloat162float(__shfl_sync(FULL, __float2bfloat16(v % 50), 7));
  *out++ = *(const unsigned *)__shfl_sync(FULL, (unsigned long long)(in + t), 2);
  auto widened = __shfl_down_sync(FULL, (signed char)v, 1);
  *out++ = widened *= 1000;
  *out++ = __shfl_sync(FULL, v % 2 == 0, lane + 1);
}

__global__ void votes(const unsigned *in, unsigned *out) {
  START;
  *out++ = __ballot_sync(FULL, v & 1);
  *out++ = __any_sync(FULL, t == 40) + 2 * __all_sync(FULL, t != 3) + 4 * __uni_sync(FULL, t > 70);
  *out++ = __activemask();
  const unsigned live = v % 3 + 30;
  *out++ = (FULL >> (32 - lane)) + 3 * (v << (lane + 1)) + 5 * ((1u << live) - 1) + (int(v) >> (warpSize - lane));
  *out++ = VOTE(ballot, SHUFFLE(down, v, 20) & 2);
  *out++ = __match_any_sync(FULL, v % 5);
  *out++ = __match_any_sync(FULL, (unsigned long long)(v % 3) << 40);
  *out++ = __match_any_sync(FULL, __uint_as_float(v % 3 == 0 ? 0x7fc00000 : v << 31));
  int same;
  *out++ = __match_all_sync(FULL, t / 40, &same);
  *out++ = same;
}

__device__ unsigned broadcast(unsigned mask, unsigned value, int leader) { return __shfl_sync(mask, value, leader); }

__global__ void partialMasks(const unsigned *in, unsigned *out) {
  START;
  const unsigned peers = __match_any_sync(FULL, v % 3);
  *out++ = __reduce_add_sync(FULL, v);
  *out++ = __reduce_min_sync(FULL, int(v));
  *out++ = __reduce_add_sync(peers, v);
  *out++ = __reduce_max_sync(peers, int(v));
  *out++ = __reduce_min_sync(peers, v);
  *out++ = __reduce_and_sync(peers, v | 0xff0f) ^ __reduce_or_sync(peers, v & 0x1111) ^ __reduce_xor_sync(peers, v);
  const unsigned chosen = __ballot_sync(FULL, v & 4);
  if (v & 4) {
    *out++ = __shfl_sync(chosen, v, __ffs(chosen) - 1);
    *out++ = __ballot_sync(chosen, v & 8) + __all_sync(chosen, v & 4);
    const int first = __ffs(chosen) - 1, last = 31 - __clz(chosen);
    unsigned direct, wrapped;  // only one lane sets each
    if (lane == first) direct = atomicAdd(out++, 1) + v;
    *out++ = __shfl_sync(chosen, direct, first) + lane;
    if (lane == last) wrapped = atomicAdd(out++, 1) + v;
    *out++ = broadcast(chosen, wrapped, last) + lane;
  }
}

__global__ void divergentWarps(const unsigned *in, unsigned *out) {
  START;
  unsigned x = v;
  for (unsigned round = 0; round < 1 + t / warpSize * 3; ++round) x += __shfl_up_sync(FULL, x, 1) + __ballot_sync(FULL, x & 2);
  if (t / 32 == 1) x ^= __reduce_add_sync(FULL, x);
  else x ^= __shfl_sync(FULL, x, 9);
  while (__any_sync(FULL, x > 1000)) x /= 3 + t / 32 * 5;
  *out = x;
}

__global__ void sharedMemory(const unsigned *in, unsigned *out) {
  START;
  __shared__ unsigned cells[kThreads], sums[kThreads * 2];
  cells[t] = v;
  __syncwarp();
  const unsigned next = cells[t ^ 5];
  __syncwarp(FULL);
  cells[t] = next + lane;
  __syncwarp();
  *out++ = cells[t ^ 9];
  volatile unsigned *mine = sums + t / warpSize * 2 * warpSize + lane;
  mine[0] = v, mine[warpSize] = 0;
  __syncthreads();
  for (int step = warpSize / 2; step; step /= 2) {
    if (lane < step) mine[0] += mine[step];
  }
  if (lane == 0) *out = mine[0];
}

int main() {
  cudaDeviceProp properties;
  cudaGetDeviceProperties(&properties, 0);
  int asked;
  cudaDeviceGetAttribute(&asked, cudaDevAttrWarpSize, 0);
  unsigned *in, *out, seed = 1;
  cudaMallocManaged(&in, kThreads * sizeof *in);
  cudaMallocManaged(&out, kThreads * kSlots * sizeof *out);
  for (int i = 0; i < kThreads; ++i) seed = seed * 1664525 + 1013904223, in[i] = seed ^ seed >> 15;
  memset(out, 0, kThreads * kSlots * sizeof *out);
  widths<<<1, 3 * asked>>>(in, out);
  types<<<1, 3 * properties.warpSize>>>(in, out);
  votes<<<1, dim3(8, 6, 2)>>>(in, out);
  partialMasks<<<1, kThreads>>>(in, out);
  divergentWarps<<<1, kThreads>>>(in, out);
  sharedMemory<<<1, kThreads>>>(in, out);
  cudaDeviceSynchronize();
  printf("%d %d %u\n", asked, properties.warpSize, out[40 * kSlots]);
}
