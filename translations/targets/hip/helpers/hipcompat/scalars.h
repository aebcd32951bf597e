// Small intrinsics that HIP lacks, or gives another result or result type.

//: saturatef
// Clamps to [0, 1]. NaN gives 0.
__host__ __device__ inline float saturatef(float x) { return x > 0 ? (x < 1 ? x : 1) : 0; }

//: hadd
// The average of two integers, rounded down and free of overflow; or the sum of two halves.
__host__ __device__ inline int hadd(int a, int b) { return int(((long long)a + b) >> 1); }
template <typename H, typename = typename std::enable_if<std::is_class<H>::value>::type>
__host__ __device__ inline H hadd(H a, Like<H> b) { return H(float(a) + float(b)); }

//: rhadd
__device__ inline int rhadd(int a, int b) { return int(((long long)a + b + 1) >> 1); }

//: uhadd
__device__ inline unsigned uhadd(unsigned a, unsigned b) { return (a & b) + ((a ^ b) >> 1); }

//: urhadd
__device__ inline unsigned urhadd(unsigned a, unsigned b) { return (a | b) - ((a ^ b) >> 1); }

//: sad
// |a - b| + c, also where the difference does not fit an int.
__device__ inline unsigned sad(int a, int b, unsigned c) { return (a > b ? unsigned(a) - b : unsigned(b) - a) + c; }

//: umul24
// Unsigned, as in CUDA.
__device__ inline unsigned umul24(unsigned a, unsigned b) { return __umul24(a, b); }

//: ffs
// Signed, as in CUDA.
__device__ inline int ffs(int x) { return __ffs(x); }

//: ffsll
// Signed, as in CUDA.
__device__ inline int ffsll(long long x) { return __ffsll(x); }

//: popc
// Signed, as in CUDA.
__device__ inline int popc(unsigned x) { return __popc(x); }

//: popcll
// Signed, as in CUDA.
__device__ inline int popcll(unsigned long long x) { return __popcll(x); }

//: fns
// The place of the set bit that is number `offset` from `base`, counting down if negative. All ones if there is none.
__device__ inline unsigned fns(unsigned mask, unsigned base, int offset) {
    if (offset == 0) return base < 32 && (mask >> base & 1) ? base : ~0u;
    int step = offset > 0 ? 1 : -1;
    for (unsigned place = base; place < 32; place += step)
        if ((mask >> place & 1) && (offset -= step) == 0) return place;
    return ~0u;
}

//: nanosleep
// One s_sleep 2 lasts about 128 cycles. CUDA also stops at a millisecond.
__device__ inline void nanosleep(unsigned nanoseconds) {
    for (unsigned slept = 0; slept < nanoseconds && slept < 1000000; slept += 64) __builtin_amdgcn_s_sleep(2);
}

//: bswap16 bswap32 bswap64
__host__ __device__ inline unsigned short bswap16(unsigned short x) { return x << 8 | x >> 8; }
__host__ __device__ inline unsigned bswap32(unsigned x) { return unsigned(bswap16(x)) << 16 | bswap16(x >> 16); }
__host__ __device__ inline unsigned long long bswap64(unsigned long long x) {
    return (unsigned long long)bswap32(x) << 32 | bswap32(x >> 32);
}

//: cvta_generic_to_global cvta_global_to_generic
// A global address is the pointer itself.
__device__ inline size_t cvta_generic_to_global(const void *pointer) { return reinterpret_cast<size_t>(pointer); }
__device__ inline void *cvta_global_to_generic(size_t address) { return reinterpret_cast<void *>(address); }
