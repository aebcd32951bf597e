//: globaltimer
// Nanoseconds, if the wall clock runs at 100 MHz. hipDeviceAttributeWallClockRate gives a chip's rate.
__device__ inline uint64_t globaltimer() { return uint64_t(wall_clock64()) * 10; }

//: Origin
// The lane that a shuffle reads. Out of range, that is the lane itself.
struct Origin {
    int lane;
    bool in_range;
};

//: bounded_origin
// PTX's bounds hold a segment mask in bits 8 to 12, and the segment's last lane (first, going up) in bits 0 to 4.
__device__ inline Origin bounded_origin(int wanted, unsigned bounds, bool up = false) {
    const int self = warp32::lane(), segment = bounds >> 8 & 31, limit = (self & segment) | (bounds & 31 & ~segment);
    const bool in_range = up ? wanted >= limit : wanted <= limit;
    return {in_range ? wanted : self, in_range};
}

//: origin_up
// For shfl.up.
__device__ inline Origin origin_up(unsigned step, unsigned bounds) {
    return bounded_origin(int(warp32::lane()) - int(step & 31), bounds, true);
}

//: origin_down
// For shfl.down.
__device__ inline Origin origin_down(unsigned step, unsigned bounds) {
    return bounded_origin(warp32::lane() + (step & 31), bounds);
}

//: origin_bfly
// For shfl.bfly.
__device__ inline Origin origin_bfly(unsigned step, unsigned bounds) {
    return bounded_origin(warp32::lane() ^ (step & 31), bounds);
}

//: origin_idx
// For shfl.idx.
__device__ inline Origin origin_idx(unsigned index, unsigned bounds) {
    const unsigned segment = bounds >> 8 & 31;
    return bounded_origin((warp32::lane() & segment) | (index & 31 & ~segment), bounds);
}

//: thread_carry
// PTX's carry flag, for chains that pass from one function to another. It takes 1 KB of shared memory.
__device__ inline bool &thread_carry() {
    __shared__ bool flags[1024];
    return flags[threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z)];
}
