//: maximum
#include <type_traits>
template <typename T = void>
struct maximum {
  __host__ __device__ constexpr T operator()(const T &a, const T &b) const { return a < b ? b : a; }
};

template <>
struct maximum<void> {
  template <typename A, typename B>
  __host__ __device__ constexpr std::common_type_t<A, B> operator()(const A &a, const B &b) const { return a < b ? b : a; }
};

//: minimum
#include <type_traits>
template <typename T = void>
struct minimum {
  __host__ __device__ constexpr T operator()(const T &a, const T &b) const { return a < b ? a : b; }
};

template <>
struct minimum<void> {
  template <typename A, typename B>
  __host__ __device__ constexpr std::common_type_t<A, B> operator()(const A &a, const B &b) const { return a < b ? a : b; }
};

//: identity
// The standard library has this only from C++20.
struct identity {
  template <typename T>
  __host__ __device__ constexpr T &&operator()(T &&value) const { return static_cast<T &&>(value); }
};

//: ceil_div
template <typename A, typename B>
__host__ __device__ constexpr auto ceil_div(A a, B b) { return a / b + (a % b != 0); }

//: aligned_size_t
template <size_t Alignment>
struct aligned_size_t {
  size_t value;
  __host__ __device__ explicit constexpr aligned_size_t(size_t bytes) : value(bytes) {}
  __host__ __device__ constexpr operator size_t() const { return value; }
};

//: proclaim_return_type
// Only nvcc needs to be told what a device lambda returns.
template <typename Result, typename F>
__host__ __device__ constexpr F proclaim_return_type(F function) { return function; }

//: swap
// Before C++20, device code cannot call the standard library's.
template <typename T>
__host__ __device__ constexpr void swap(T &a, T &b) {
  T held = static_cast<T &&>(a);
  a = static_cast<T &&>(b);
  b = static_cast<T &&>(held);
}

//: bit_cast
template <typename To, typename From>
__host__ __device__ constexpr To bit_cast(const From &from) { return __builtin_bit_cast(To, from); }

//: popcount
template <typename T>
__host__ __device__ constexpr int popcount(T x) { return __builtin_popcountll(x); }

//: countl_zero
template <typename T>
__host__ __device__ constexpr int countl_zero(T x) { return 8 * sizeof(T) - (x ? 64 - __builtin_clzll(x) : 0); }

//: countr_zero
template <typename T>
__host__ __device__ constexpr int countr_zero(T x) { return x ? __builtin_ctzll(x) : 8 * sizeof(T); }
