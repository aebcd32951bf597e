//: read_lane
// The value that a lane of this warp holds, moved one word at a time. That lane must be making the call too.
// Only on NVIDIA's chips do lanes arrive apart, and wait for those of `mask`; with none, for those that are there.
template <typename T>
__device__ inline T read_lane(CROSSWARP_MAYBE_UNSET T value, unsigned source, unsigned mask = 0) {
  int words[(sizeof(T) + 3) / 4] = {};
  __builtin_memcpy(words, &value, sizeof(T));
#ifdef __HIP_PLATFORM_NVIDIA__
  for (int &word : words) word = __shfl_sync(mask ? mask : __activemask(), word, source);
#else
  (void)mask;
  for (int &word : words) word = __builtin_amdgcn_ds_bpermute(4 * ((__lane_id() & 32) | source), word);
#endif
  __builtin_memcpy(static_cast<void *>(&value), words, sizeof(T));
  return value;
}

//: promoted
#include <type_traits>
// CUDA's shuffles take small integers as int.
template <typename T>
using promoted = typename std::conditional<std::is_integral<T>::value && (sizeof(T) < sizeof(int)), int, T>::type;

//: shfl
template <typename T>
__device__ inline promoted<T> shfl(unsigned mask, CROSSWARP_MAYBE_UNSET T value, int source, int width = size) {
  return read_lane(value, (lane() & -width) | (source & (width - 1) & 31), mask);
}

//: shfl_up
// A lane with none that far below it keeps its own value.
template <typename T>
__device__ inline promoted<T> shfl_up(unsigned mask, CROSSWARP_MAYBE_UNSET T value, unsigned delta, int width = size) {
  delta %= size;
  return read_lane(value, (lane() & (width - 1)) >= delta ? lane() - delta : lane(), mask);
}

//: shfl_down
// A lane with none that far above it keeps its own value.
template <typename T>
__device__ inline promoted<T> shfl_down(unsigned mask, CROSSWARP_MAYBE_UNSET T value, unsigned delta, int width = size) {
  const unsigned source = lane() + delta % size;
  return read_lane(value, source <= ((lane() | (width - 1)) & 31) ? source : lane(), mask);
}

//: shfl_xor
// A lane whose partner is in a later group of `width` keeps its own value.
template <typename T>
__device__ inline promoted<T> shfl_xor(unsigned mask, CROSSWARP_MAYBE_UNSET T value, int flip, int width = size) {
  const unsigned source = lane() ^ (flip & 31);
  return read_lane(value, source <= (lane() | (width - 1)) ? source : lane(), mask);
}

//: active_shfl
template <typename T>
__device__ inline promoted<T> active_shfl(CROSSWARP_MAYBE_UNSET T value, int source, int width = size) {
  return warp32::shfl(0, value, source, width);
}

//: active_shfl_up
template <typename T>
__device__ inline promoted<T> active_shfl_up(CROSSWARP_MAYBE_UNSET T value, unsigned delta, int width = size) {
  return warp32::shfl_up(0, value, delta, width);
}

//: active_shfl_down
template <typename T>
__device__ inline promoted<T> active_shfl_down(CROSSWARP_MAYBE_UNSET T value, unsigned delta, int width = size) {
  return warp32::shfl_down(0, value, delta, width);
}

//: active_shfl_xor
template <typename T>
__device__ inline promoted<T> active_shfl_xor(CROSSWARP_MAYBE_UNSET T value, int flip, int width = size) {
  return warp32::shfl_xor(0, value, flip, width);
}

//: lanes_like
// The lanes of the mask that hold the same bits as its lowest one, so a NaN matches itself and -0 does not match 0.
template <typename T>
__device__ inline unsigned lanes_like(unsigned mask, T value) {
  static_assert(sizeof(T) <= sizeof(unsigned long long), "CUDA matches values of up to 64 bits");
  const T first = read_lane(value, __ffs(mask) - 1, mask);
  unsigned long long mine = 0, theirs = 0;
  __builtin_memcpy(&mine, &value, sizeof(T));
  __builtin_memcpy(&theirs, &first, sizeof(T));
  return ballot(mask, mine == theirs);
}

//: match_any
// The lanes that hold this lane's value. It takes one round for each distinct value.
template <typename T>
__device__ inline unsigned match_any(unsigned mask, T value) {
#ifdef __HIP_PLATFORM_NVIDIA__
  unsigned long long bits = 0;
  __builtin_memcpy(&bits, &value, sizeof(T));
  return __match_any_sync(mask, bits);
#else
  unsigned peers = 0;
  for (unsigned left = mask & activemask(); left != 0;) {
    const unsigned alike = lanes_like(left, value);
    if (alike & lanemask_eq()) peers = alike;
    left &= ~alike;
  }
  return peers;
#endif
}

//: match_all
// The lanes of the mask if they hold one value, and 0 otherwise.
template <typename T>
__device__ inline unsigned match_all(unsigned mask, T value, int *is_uniform) {
  mask = ballot(mask, true);
  *is_uniform = lanes_like(mask, value) == mask;
  return *is_uniform ? mask : 0;
}

//: fold
// Combines the values of the mask's lanes, and gives each of them the result.
template <typename T, typename Op>
__device__ inline T fold(unsigned mask, T value, Op op) {
  mask = ballot(mask, true);
  if (mask == ~0u) {
    for (unsigned flip = size / 2; flip > 0; flip /= 2) value = op(value, read_lane(value, lane() ^ flip, mask));
    return value;
  }
  T total = read_lane(value, __ffs(mask) - 1, mask);
  for (unsigned left = mask; left &= left - 1;) total = op(total, read_lane(value, __ffs(left) - 1, mask));
  return total;
}

//: reduce_add
template <typename T>
__device__ inline promoted<T> reduce_add(unsigned mask, T value) {
  return fold<unsigned>(mask, value, [](unsigned a, unsigned b) { return a + b; });
}

//: reduce_min
template <typename T>
__device__ inline promoted<T> reduce_min(unsigned mask, T value) {
  return fold(mask, value, [](T a, T b) { return b < a ? b : a; });
}

//: reduce_max
template <typename T>
__device__ inline promoted<T> reduce_max(unsigned mask, T value) {
  return fold(mask, value, [](T a, T b) { return a < b ? b : a; });
}

//: reduce_and
__device__ inline unsigned reduce_and(unsigned mask, unsigned value) {
  return fold(mask, value, [](unsigned a, unsigned b) { return a & b; });
}

//: reduce_or
__device__ inline unsigned reduce_or(unsigned mask, unsigned value) {
  return fold(mask, value, [](unsigned a, unsigned b) { return a | b; });
}

//: reduce_xor
__device__ inline unsigned reduce_xor(unsigned mask, unsigned value) {
  return fold(mask, value, [](unsigned a, unsigned b) { return a ^ b; });
}
