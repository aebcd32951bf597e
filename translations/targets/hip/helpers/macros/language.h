//: CROSSWARP_CUDA_ARCH
// What __CUDA_ARCH__ was for the GPU whose code paths this port keeps (sm_90). It is 0 in the host pass.
#ifdef __HIP_DEVICE_COMPILE__
#define CROSSWARP_CUDA_ARCH 900
#else
#define CROSSWARP_CUDA_ARCH 0
#endif

//: CROSSWARP_PREFERRED
// Marks an overload that is chosen over one of HIP's that fits equally well.
#ifdef __clang__
#define CROSSWARP_PREFERRED __attribute__((enable_if(true, "")))
#else
#define CROSSWARP_PREFERRED
#endif

//: CROSSWARP_MAYBE_UNSET
// Marks a value that only some lanes have set. clang would otherwise assume that all took the branch that sets it.
#if defined(__clang__) && defined(__HIP__)
#define CROSSWARP_MAYBE_UNSET __attribute__((maybe_undef))
#else
#define CROSSWARP_MAYBE_UNSET
#endif
