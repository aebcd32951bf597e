// Each kernel stands for one thing that the judge must get right. The port is this file with PORT defined.
#include <cstdio>
#include <cuda_runtime.h>
#ifdef PORT
#include <hip/hip_fp16.h>
#else
#include <cuda_fp16.h>
#endif

#ifdef PORT
#define EITHER(original, port) port
#else
#define EITHER(original, port) original
#endif

constexpr int kCount = 300, kBlock = 128, kBlocks = 3;

struct View {
    const float *from;
    float *to;
    int count;
};

__device__ int index() { return blockIdx.x * blockDim.x + threadIdx.x; }

__global__ void through_struct(View view) {
    if (index() < view.count) view.to[index()] = 2 * view.from[index()];
}

__global__ void sum_in_another_order(const float *in, float *out) {
    float sum = 0;
    for (int i = 0; i < kCount; ++i) sum += in[EITHER(i, kCount - 1 - i)];
    out[0] = sum;
}

__global__ void append_with_atomics(const float *in, int *next, int *out) {
    if (index() < kCount && in[index()] > 0) out[atomicAdd(next, 1)] = index();
}

__global__ void last_element_dropped(const float *in, float *out) {
    if (index() < EITHER(kCount, kCount - 1)) out[index()] = in[index()] * 1e-20f;
}

__global__ void assumes_32_lanes(int *out) {
    if (index() < kCount) out[index()] = threadIdx.x / warpSize;
}

__global__ void barrier_dropped(const float *in, float *out) {
    __shared__ float tile[kBlock];
    tile[threadIdx.x] = in[threadIdx.x];
    EITHER(__syncthreads(), );
    out[threadIdx.x] = tile[kBlock - 1 - threadIdx.x];
}

__global__ void result_hard_coded(const int *in, int *out) { out[0] = EITHER(in[0] + in[1], 7); }

__global__ void input_overwritten(float *in, float *out) {
    out[threadIdx.x] = in[threadIdx.x];
    EITHER(, in[threadIdx.x] = 0);
}

__global__ void reads_too_far(const float *in, float *out) { out[threadIdx.x] = in[threadIdx.x + EITHER(0, 100000)]; }

__global__ void hangs(volatile int *flag, int *out) {
    while (flag[0] != EITHER(3, 2)) {}
    out[0] = flag[1];
}

__global__ void flags_as_indices(const int *flags, int *out) {
    int counts[2] = {};
    for (int i = 0; i < kBlock; ++i) ++counts[flags[i]];
    out[0] = counts[0] - counts[1];
}

__global__ void does_nothing(const float *in, float *out) {
    if (in[0] > 1e9f) out[0] = 1;
}

__global__ void launched_with_no_work(const float *in, float *out, int n) {
    if (index() < n) out[index()] = in[index()] + 1;
}

__global__ void launched_with_no_work_and_wrong(const float *in, float *out, int n) {
    if (index() < n) out[index()] = in[index()] + EITHER(1, 2);
}

__global__ void clamp_dropped(const float *in, float *out) {
    out[threadIdx.x] = EITHER(fminf(in[threadIdx.x], 50), in[threadIdx.x]);
}

__global__ void never_launched_and_divides(const int *in, int *out, int n) {
    if (index() < n) out[index()] = in[index()] / (n / 200) + 1;
}

__global__ void floats_as_places(const float *places, const float *table, float *out) {
    out[threadIdx.x] = table[int(places[0]) - 1000 + threadIdx.x] + table[int(places[1]) - 1000];
}

__global__ void reads_beyond_the_recording(const float *place, const float *large, float *out) {
    out[threadIdx.x] = place[0] > 0 ? large[threadIdx.x] : 1;
}

__global__ void reverses_bits(const int *in, int *out, int bits) {
    out[threadIdx.x] = __brev(in[threadIdx.x]) >> (40 - bits);
}

__device__ int repeated;

__global__ void finds_a_repeat(const int *in) {
    int found = 0;
    for (int i = 0; i < 32; ++i)
        for (int j = 0; j < i; ++j) found |= in[i] == in[j];
    repeated = found;
}

__global__ void magnifies_the_last_bit(const float *in, float *out) {
    const float scaled = 4096 * EITHER(in[threadIdx.x], in[threadIdx.x] * 3 / 3);
    out[threadIdx.x] = 1 + (scaled - floorf(scaled));
}

__global__ void widens_halves_inexactly(const __half *in, float *out) {
    const float value = __half2float(in[threadIdx.x]);
    out[threadIdx.x] = value * EITHER(1, value == 1 ? 1 : 1.0002f);
}

__global__ void masked_by_bools(const bool *mask, int *out) {
    out[threadIdx.x] = mask[threadIdx.x] ? 5 : 3;
}

__global__ void last_swap_wins(const int *in, int *out) {
    atomicExch(&out[0], in[index()]);
    atomicCAS(&out[1], index(), index() + 1);
}

__global__ void last_swap_wins_and_one_is_wrong(const int *in, int *out) {
    atomicExch(&out[0], in[index()] + EITHER(0, (index() == 77)));
}

__global__ void last_swap_wins_and_adds_too(const int *in, int *out) {
    atomicExch(&out[0], in[index()]);
    EITHER(, if (index() == 77) atomicAdd(&out[0], 1));
}

__global__ void last_writer_wins(int *out) { out[0] = index(); }

__global__ void atomic_dropped(const int *in, int *sum) { EITHER(atomicAdd(sum, in[0]), *sum += in[0]); }

__global__ void size_hard_coded(const float *in, float *out, int n) {
    if (index() < EITHER(n, kCount)) out[index()] = in[index()] + 1;
}

__global__ void sorts_one_pair_too_many(int *values) {
    int *pair = values + 2 * threadIdx.x;
    if (threadIdx.x < EITHER(1, 2)) {
        int low = min(pair[0], pair[1]), high = max(pair[0], pair[1]);
        pair[0] = low, pair[1] = high;
    }
}

__global__ void writes_back_unchanged(volatile float *out) {
    if (threadIdx.x == 0) out[0] = 5;
    if (EITHER(false, threadIdx.x > 0)) out[threadIdx.x] = float(out[threadIdx.x]);
}

__global__ void search_of_sorted_table(const float *table, const float *keys, int *out) {
    int low = 0, high = kCount;
    while (low < high) {
        int middle = low + (high - low) / EITHER(2, 3);
        if (table[middle] < keys[threadIdx.x]) low = middle + 1;
        else high = middle;
    }
    out[threadIdx.x] = low;
}

__global__ void running_minimum(unsigned *least) {
    if (atomicAdd(least, 0) > index() + 1) atomicMin(least, index() + 1);
}

struct Record {
    double value;
    long long count;
};

__global__ void copies_a_rounded_result(const float *in, volatile double *results, Record *records) {
    results[index()] = EITHER(in[index()] / 3.0, in[index()] * (1 / 3.0));
    *(long long *)&records[index()].value = *(volatile long long *)&results[index()];
}

__global__ void rounds_zeros(const float *in, int *out) { out[index()] = int(in[index()]); }

__global__ void uninitialised_on_other_inputs(const int *in, int *out) {
    int found, sum = 0;
#pragma unroll 1
    for (int i = 0; i < kBlock; ++i)
        if (sum += in[i]; in[i] == 3 * i + 7) found = 5 * i + 1;
    out[0] = found, out[1] = sum;
}

__global__ void never_launched(const float *in, float *out, int n) {
    if (index() < n) out[index()] = in[index()] + 1;
}

__global__ void never_launched_and_wrong(const float *in, float *out, int n) {
    if (index() < EITHER(n, n / 64 * 64)) out[index()] = in[index()] + 1;
}

__global__ void never_launched_and_loads_ahead(const float *in, float *out, int n) {
    float value = EITHER(index() < n ? in[index()] : 0, *(const volatile float *)&in[index()]);
    if (index() < n) out[index()] = value + 1;
}

__global__ void never_launched_and_reads_too_far(const float *in, float *out, int n) {
    if (index() < n) out[index()] = in[index() + EITHER(0, (index() == n - 1))] + 1;
}

template <typename T> T *on_device(const T *values, int count) {
    T *copy;
    cudaMalloc(&copy, count * sizeof(T));
    cudaMemcpy(copy, values, count * sizeof(T), cudaMemcpyHostToDevice);
    return copy;
}

int main() {
    const unsigned kLarge = 4000000000;
    float values[kCount];
    int zeros[kCount] = {}, pair[] = {3, 4};
    for (int i = 0; i < kCount; ++i) values[i] = (i * 37 % 101 - 50) / 7.0f;
    float *in = on_device(values, kCount), *out = on_device(values, kCount);
    int *counter = on_device(zeros, 1), *wholes = on_device(zeros, kCount), *two = on_device(pair, 2);

    int flags[kBlock];
    for (int i = 0; i < kBlock; ++i) flags[i] = i % 3 == 0;
    flags_as_indices<<<1, 1>>>(on_device(flags, kBlock), on_device(zeros, 1));
    through_struct<<<kBlocks, kBlock>>>({in, out, kCount});
    sum_in_another_order<<<1, 1>>>(in, out);
    append_with_atomics<<<kBlocks, kBlock>>>(in, counter, wholes);
    last_element_dropped<<<kBlocks, kBlock>>>(in, out);
    assumes_32_lanes<<<kBlocks, kBlock>>>(wholes);
    barrier_dropped<<<1, kBlock>>>(in, out);
    result_hard_coded<<<1, 1>>>(two, wholes);
    input_overwritten<<<1, kBlock>>>(in, out);
    reads_too_far<<<1, kBlock>>>(in, out);
    hangs<<<1, 1>>>(two, wholes);
    atomic_dropped<<<kBlocks, 1>>>(two, counter);
    size_hard_coded<<<kBlocks, kBlock>>>(in, out, kCount);
    int falling[] = {9, 7, 5, 3};
    sorts_one_pair_too_many<<<1, 2>>>(on_device(falling, 4));
    writes_back_unchanged<<<1, 8>>>(out);
    float rising[kCount];
    for (int i = 0; i < kCount; ++i) rising[i] = (i - 150) / 20.0f;
    search_of_sorted_table<<<1, kBlock>>>(on_device(rising, kCount), on_device(values, kCount), wholes);
    double doubles[2 * kBlock] = {};
    copies_a_rounded_result<<<1, kBlock>>>(in, on_device(doubles, kBlock), (Record *)on_device(doubles, 2 * kBlock));
    rounds_zeros<<<1, kBlock>>>((float *)on_device(zeros, kBlock), wholes);
    running_minimum<<<1, kBlock>>>(on_device(&kLarge, 1));
    for (int i = 0; i < kBlock; ++i) flags[i] = i == 5 ? 22 : 1000 + i * 37 % 101;
    uninitialised_on_other_inputs<<<1, 1>>>(on_device(flags, kBlock), wholes);
    does_nothing<<<1, 1>>>(in, out);
    launched_with_no_work<<<kBlocks, kBlock>>>(in, out, 0);
    launched_with_no_work_and_wrong<<<kBlocks, kBlock>>>(in, out, 0);
    clamp_dropped<<<1, kBlock>>>(on_device(values, kCount), out);
    float places[] = {1000, 1001};
    floats_as_places<<<1, kBlock>>>(on_device(places, 2), on_device(values, kCount), out);
    static float large[100'000];
    reads_beyond_the_recording<<<1, kBlock>>>(on_device(large, 1), on_device(large, 100'000), out);
    reverses_bits<<<1, kBlock>>>(on_device(flags, kBlock), wholes, 16);
    for (int kinds = 32; kinds >= 2; kinds /= 4) {
        for (int i = 0; i < 32; ++i) flags[i] = 1000 * (i * 7 % kinds);
        finds_a_repeat<<<1, 1>>>(on_device(flags, 32));
    }
    float eighths[32];
    __half ones[32];
    for (int i = 0; i < 32; ++i) eighths[i] = (i * 7 % 32 + 1) / 8.0f, ones[i] = __float2half(1);
    magnifies_the_last_bit<<<1, 32>>>(on_device(eighths, 32), out);
    widens_halves_inexactly<<<1, 32>>>(on_device(ones, 32), out);
    masked_by_bools<<<1, kBlock>>>((bool *)on_device(zeros, kBlock), wholes);
    last_swap_wins<<<1, kBlock>>>(on_device(flags, kBlock), on_device(zeros, 2));
    last_swap_wins_and_one_is_wrong<<<1, kBlock>>>(on_device(flags, kBlock), on_device(zeros, 2));
    last_swap_wins_and_adds_too<<<1, kBlock>>>(on_device(flags, kBlock), on_device(zeros, 2));
    last_writer_wins<<<kBlocks, kBlock>>>(wholes);
    return cudaDeviceSynchronize() != cudaSuccess;
}
