//: waves_per_eu
// CUDA's second launch bound counts blocks on a multiprocessor. HIP's counts 64-lane waves on each of its 4 SIMDs.
constexpr int waves_per_eu(int threads, int blocks) {
    return threads * blocks <= 256 ? 1 : threads * blocks >= 2048 ? 8 : (threads * blocks + 255) / 256;
}

//: if_converts
#include <type_traits>
// Enables an overload for the numbers that have to be converted to reach a parameter of type To.
template <class From, class To>
using if_converts = typename std::enable_if<
    (std::is_arithmetic<From>::value || std::is_enum<From>::value) && !std::is_same<From, To>::value, int>::type;

//: as_uint3
// CUDA's uint3, the type of threadIdx and blockIdx, converts to dim3.
struct ThreadIndex : uint3 {
    __host__ __device__ ThreadIndex(uint3 v) : uint3(v) {}
    __host__ __device__ operator dim3() const { return dim3(x, y, z); }
};
__host__ __device__ inline ThreadIndex as_uint3(uint3 index) { return index; }
__host__ __device__ inline ThreadIndex as_uint3(dim3 index) { return make_uint3(index.x, index.y, index.z); }

//: as_dim3
// CUDA's dim3, the type of blockDim and gridDim, converts to uint3.
struct ThreadCount : dim3 {
    __host__ __device__ ThreadCount(dim3 v) : dim3(v) {}
    __host__ __device__ operator uint3() const { return make_uint3(x, y, z); }
};
__host__ __device__ inline ThreadCount as_dim3(dim3 count) { return count; }

//: fields
// A vector as a plain struct, which a structured binding can take apart.
template <class T, int rank> struct Fields { T x; };
template <class T> struct Fields<T, 2> { T x, y; };
template <class T> struct Fields<T, 3> { T x, y, z; };
template <class T> struct Fields<T, 4> { T x, y, z, w; };
template <class Vector> __host__ __device__ inline auto fields(const Vector &vector) {
    Fields<decltype(vector.x), sizeof(vector) / sizeof(vector.x)> result;
    __builtin_memcpy(&result, &vector, sizeof result);
    return result;
}

//: clamped (plain)
// A shift count that acts as on NVIDIA's chips, where a shift by the whole width leaves none of the bits.
struct clamped {
    unsigned count;
    __host__ __device__ constexpr explicit clamped(unsigned bits) : count(bits) {}
    template <class T> friend __host__ __device__ constexpr auto operator<<(T value, clamped by) -> decltype(+value) {
        return by.count < 8 * sizeof(+value) ? value << by.count : 0;
    }
    template <class T> friend __host__ __device__ constexpr auto operator>>(T value, clamped by) -> decltype(+value) {
        return by.count < 8 * sizeof(+value) ? value >> by.count : value >> (8 * sizeof(+value) - 1) >> 1;
    }
};
