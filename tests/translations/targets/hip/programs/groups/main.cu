// Each kernel uses one kind of cooperative group.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cstdio>
#include <cstring>

namespace coop = cooperative_groups;

constexpr int kThreads = 256, kSlots = 96;

#define START auto block = coop::this_thread_block(); const unsigned t = block.thread_rank(), v = in[t]; out += t * kSlots

struct Pair { int key; short place; };

template <typename Group>
__device__ void collectives(const Group &group, unsigned v, unsigned *&out) {
  const float x = __uint_as_float(0x3f000000 | v >> 8);
  *out++ = group.thread_rank() + 1000 * group.meta_group_rank() + 1000000 * group.meta_group_size();
  *out++ = group.shfl(v, group.size() - 1);
  *out++ = group.any(v % 37 == 0) + 2 * group.all(v % 37) + 4 * group.num_threads();
  *out++ = __float_as_uint(coop::reduce(group, x, coop::plus<float>()));
  *out++ = coop::reduce(group, int(v), coop::less<int>()) ^ coop::reduce(group, v, coop::bit_xor<unsigned>());
  *out++ = __float_as_uint(coop::inclusive_scan(group, x));
  const unsigned below = coop::exclusive_scan(group, v, coop::greater<unsigned>());
  *out++ = group.thread_rank() ? below : 0;
}

template <typename Group>
__device__ void withinWarp(const Group &group, unsigned v, unsigned *&out) {
  collectives(group, v, out);
  int same;
  *out++ = group.ballot(v & 16);
  *out++ = group.match_any(v % 3) + group.match_all(v / 0xf0000000, same);
  *out++ = group.shfl_up(v, 1) ^ 3 * group.shfl_down(v, 2);
  *out++ = coop::exclusive_scan(group, v);
  *out++ = coop::reduce(group, Pair{int(v), short(v % 99)}, [](Pair a, Pair b) { return a.key < b.key ? a : b; }).place;
}

__global__ void tiles(const unsigned *in, unsigned *out) {
  START;
  coop::thread_block_tile<32> warp = coop::tiled_partition<32>(block);
  withinWarp(warp, v, out);
  withinWarp(coop::tiled_partition<16>(block), v, out);
  withinWarp(coop::tiled_partition<4>(warp), v, out);
  withinWarp(coop::tiled_partition<1>(block), v, out);
  *out++ = warp.shfl_xor(v, 7) + block.dim_threads().y + coop::this_grid().num_blocks();
  *out++ = coop::invoke_one_broadcast(warp, [&] { return t / 32; });
}

__global__ void wideTiles(const unsigned *in, unsigned *out) {
  START;
  collectives(coop::tiled_partition<64>(block), v, out);
  collectives(coop::tiled_partition<128>(block), v, out);
}

__global__ void partitions(const unsigned *in, unsigned *out) {
  using namespace cooperative_groups;
  START;
  auto warp = tiled_partition<32>(block);
  withinWarp(binary_partition(warp, v & 1), v, out);
  withinWarp(labeled_partition(warp, v % 5), v, out);
  withinWarp(tiled_partition(binary_partition(warp, v & 2), 4), v, out);
}

__global__ void coalesced(const unsigned *in, unsigned *out) {
  START;
  if (v % 3) {
    const auto active = coop::coalesced_threads();
    unsigned base;  // only one lane sets it
    if (active.thread_rank() == 0) base = atomicAdd(out++, 1) + v;
    *out++ = active.shfl(base, 0) + active.thread_rank();
    withinWarp(active, v, out);
  }
}

__device__ unsigned total(coop::thread_group group, unsigned *cells, unsigned v) {
  const int rank = group.thread_rank();
  for (int step = group.size() / 2; step; step /= 2) {
    cells[rank] = v;
    group.sync();
    if (rank < step) v += cells[rank + step];
    coop::sync(group);
  }
  return v;
}

__global__ void anyGroup(const unsigned *in, unsigned *out) {
  START;
  __shared__ unsigned cells[kThreads];
  *out++ = total(block, cells, v);
  *out++ = total(coop::tiled_partition(block, 8), cells + t / 8 * 8, v);
  block.sync();
  coop::memcpy_async(block, cells, in, sizeof cells);
  coop::wait(block);
  *out++ = cells[kThreads - 1 - t];
  block.sync();
  coop::memcpy_async(block, (char *)cells, (const char *)in + 1, 301);
  coop::wait_prior<0>(block);
  *out++ = cells[t];
}

int main() {
  unsigned *in, *out, seed = 7;
  cudaMallocManaged(&in, kThreads * sizeof *in);
  cudaMallocManaged(&out, kThreads * kSlots * sizeof *out);
  for (int i = 0; i < kThreads; ++i) seed = seed * 1664525 + 1013904223, in[i] = seed ^ seed >> 15;
  memset(out, 0, kThreads * kSlots * sizeof *out);
  tiles<<<1, dim3(16, 6)>>>(in, out);
  wideTiles<<<1, kThreads>>>(in, out);
  partitions<<<1, 96>>>(in, out);
  coalesced<<<1, 80>>>(in, out);
  anyGroup<<<1, kThreads>>>(in, out);
  cudaDeviceSynchronize();
  printf("%u\n", out[0]);
}
