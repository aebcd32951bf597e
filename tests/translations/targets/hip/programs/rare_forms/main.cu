// Video instructions with a second extreme, and levels of detail in a texture that has only one.
// expected.txt is what an H100 prints.
#include <cstdio>

__global__ void extremes(unsigned *sums) {
    const unsigned edges[] = {0, 1, 77, 0x7fffffff, 0x80000000, 0x80000001, 0xffffff9c, 0xffffffff};
    unsigned a = edges[threadIdx.x % 8], b = edges[threadIdx.x / 8 % 8], c = edges[threadIdx.x / 64], result, sum = 0;
    asm("vmin.s32.s32.s32.min %0, %1, %2, %3;" : "=r"(result) : "r"(a), "r"(b), "r"(c));
    sum = sum * 31 + result;
    asm("vmax.s32.s32.s32.min %0, %1, %2, %3;" : "=r"(result) : "r"(a), "r"(b), "r"(c));
    sum = sum * 31 + result;
    asm("vmin.u32.u32.u32.max %0, %1, %2, %3;" : "=r"(result) : "r"(a), "r"(b), "r"(c));
    sum = sum * 31 + result;
    asm("vabsdiff.s32.s32.s32.max %0, %1, %2, %3;" : "=r"(result) : "r"(a), "r"(b), "r"(c));
    sum = sum * 31 + result;
    asm("vabsdiff.u32.u32.u32.min %0, %1, %2, %3;" : "=r"(result) : "r"(a), "r"(b), "r"(c));
    sums[threadIdx.x] = sum * 31 + result;
}

__global__ void levels(cudaTextureObject_t texture, float *out) {
    out[threadIdx.x] = tex2DLod<float>(texture, 0.3f + threadIdx.x * 0.4f, 1.25f, threadIdx.x * 0.5f - 1);
}

int main() {
    unsigned *sums, total = 0;
    cudaMallocManaged(&sums, 512 * sizeof *sums);
    extremes<<<1, 512>>>(sums);
    cudaDeviceSynchronize();
    for (int i = 0; i < 512; ++i) total = total * 1000003 + sums[i];
    printf("%08x\n", total);

    float texels[16], *out;
    for (int i = 0; i < 16; ++i) texels[i] = i * i;
    cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaResourceDesc resource = {};
    resource.resType = cudaResourceTypeArray;
    cudaMallocArray(&resource.res.array.array, &format, 4, 4);
    cudaMemcpy2DToArray(resource.res.array.array, 0, 0, texels, 16, 16, 4, cudaMemcpyHostToDevice);
    cudaTextureDesc sampling = {};
    sampling.addressMode[0] = sampling.addressMode[1] = cudaAddressModeClamp;
    sampling.filterMode = cudaFilterModeLinear;
    cudaTextureObject_t texture;
    cudaCreateTextureObject(&texture, &resource, &sampling, nullptr);
    cudaMallocManaged(&out, 8 * sizeof *out);
    levels<<<1, 8>>>(texture, out);
    cudaDeviceSynchronize();
    for (int i = 0; i < 8; ++i) printf("%.4f\n", out[i]);
}
