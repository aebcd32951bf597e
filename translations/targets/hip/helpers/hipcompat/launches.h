// cudaLaunchKernelEx and what goes with it, which ROCm 6 lacks.

//: launchAttribute
struct launchAttribute {
    int id;
    union {
        hipAccessPolicyWindow accessPolicyWindow;
        int cooperative, priority, programmaticStreamSerializationAllowed;
        unsigned sharedMemCarveout;
    } val;
};

//: launchAttributeIgnore launchAttributeProgrammaticStreamSerialization launchAttributePreferredSharedMemoryCarveout
constexpr int launchAttributeIgnore = 0;
constexpr int launchAttributeProgrammaticStreamSerialization = 6;
constexpr int launchAttributePreferredSharedMemoryCarveout = 14;

//: launchConfig_t
struct launchConfig_t {
    dim3 gridDim, blockDim;
    size_t dynamicSmemBytes;
    hipStream_t stream;
    launchAttribute *attrs;
    unsigned numAttrs;
};

//: launchKernelExC
// The other attributes only bear on speed.
inline hipError_t launchKernelExC(const launchConfig_t *config, const void *kernel, void **arguments) {
    const launchConfig_t &c = *config;
    for (unsigned i = 0; i < c.numAttrs; i++)
        if (c.attrs[i].id == hipLaunchAttributeCooperative && c.attrs[i].val.cooperative)
            return hipLaunchCooperativeKernel(kernel, c.gridDim, c.blockDim, arguments, c.dynamicSmemBytes, c.stream);
    return hipLaunchKernel(kernel, c.gridDim, c.blockDim, arguments, c.dynamicSmemBytes, c.stream);
}

//: launchKernelEx
template <typename... Parameters, typename... Arguments>
inline hipError_t launchKernelEx(const launchConfig_t *config, void (*kernel)(Parameters...), Arguments &&...arguments) {
    return [&](Parameters... converted) {
        void *addresses[] = {(void *)&converted..., nullptr};
        return launchKernelExC(config, reinterpret_cast<const void *>(kernel), addresses);
    }(static_cast<Arguments &&>(arguments)...);
}

//: gridDependencySynchronize triggerProgrammaticLaunchCompletion
// A kernel starts only once the one before it in the stream has ended, so there is nothing to wait for.
__device__ inline void gridDependencySynchronize() {}
__device__ inline void triggerProgrammaticLaunchCompletion() {}

//: sharedmemCarveoutDefault sharedmemCarveoutMaxL1 sharedmemCarveoutMaxShared
constexpr int sharedmemCarveoutDefault = -1, sharedmemCarveoutMaxL1 = 0, sharedmemCarveoutMaxShared = 100;
