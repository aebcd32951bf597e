#pragma once

#include <cuda_runtime.h>
#include <hip/runtime_names.h>

#define HIP_INCLUDE_HIP_HIP_RUNTIME_API_H
#define HIP_INCLUDE_HIP_DRIVER_TYPES_H
#define HIP_INCLUDE_HIP_HIP_VECTOR_TYPES_H
#define HIP_VERSION_MAJOR 6
#define HIP_VERSION_MINOR 2
#define HIP_VERSION_PATCH 0
#define HIP_VERSION (HIP_VERSION_MAJOR * 10000000 + HIP_VERSION_MINOR * 100000)
#define HIP_SYMBOL(name) name

typedef int hipDevice_t;

// From cuda_profiler_api.h, which not every installation has.
#ifdef __cplusplus
extern "C" {
#endif
cudaError_t cudaProfilerStart(void);
cudaError_t cudaProfilerStop(void);
#ifdef __cplusplus
}

template <class T> cudaError_t hipHostMalloc(T **start, size_t size, unsigned flags = cudaHostAllocDefault) {
    return cudaHostAlloc((void **)start, size, flags);
}

// A function, since a port may wrap it in a macro of the same name.
inline cudaError_t hipFuncSetAttribute(const void *kernel, cudaFuncAttribute attribute, int value) {
    return cudaFuncSetAttribute(kernel, attribute, value);
}
#else
#define hipHostMalloc cudaHostAlloc
#define hipFuncSetAttribute cudaFuncSetAttribute
#endif
