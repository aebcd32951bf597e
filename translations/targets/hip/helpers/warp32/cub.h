//: shuffle_up
// CUB's ShuffleUp. hipCUB's ignores `first`, the lowest lane that may be read.
template <int Width, typename T>
__device__ inline T shuffle_up(CROSSWARP_MAYBE_UNSET T value, int delta, int first, unsigned mask) {
  const int source = lane() - delta % size, lowest = (lane() & -Width) | (first & (Width - 1));
  return read_lane(value, source >= lowest ? source : lane(), mask);
}

//: shuffle_down
// CUB's ShuffleDown. hipCUB's ignores `last`, the highest lane that may be read.
template <int Width, typename T>
__device__ inline T shuffle_down(CROSSWARP_MAYBE_UNSET T value, int delta, int last, unsigned mask) {
  const unsigned source = lane() + delta % size, highest = (lane() & -Width) | (last & (Width - 1));
  return read_lane(value, source <= highest ? source : lane(), mask);
}

//: group_mask
// The lanes of one group of `Width` within the warp.
template <int Width, int = 0>
__host__ __device__ inline unsigned group_mask(unsigned index) {
  const unsigned lanes = ~0u >> (size - Width);
  return Width < size && (Width & (Width - 1)) == 0 ? lanes << index * Width : lanes;
}

//: match_bits
// The lanes whose labels agree with this one's in their low bits.
template <int Bits, int = size>
__device__ inline unsigned match_bits(unsigned label) { return match_any(~0u, label & (~0u >> (32 - Bits))); }

//: striped_index
// Where a thread's item lies when each warp takes `count` stripes of 32.
__device__ inline int striped_index(int thread, int item, int count) {
  return (thread / size * count + item) * size + thread % size;
}

//: load_striped
template <typename Input, typename T, int Count>
__device__ inline void load_striped(int thread, Input input, T (&items)[Count], int valid = __INT_MAX__) {
  for (int i = 0; i < Count; ++i) {
    if (striped_index(thread, i, Count) < valid) items[i] = input[striped_index(thread, i, Count)];
  }
}

template <typename Input, typename T, int Count, typename Default>
__device__ inline void load_striped(int thread, Input input, T (&items)[Count], int valid, Default beyond) {
  for (T &item : items) item = beyond;
  warp32::load_striped(thread, input, items, valid);
}

//: store_striped
template <typename Output, typename T, int Count>
__device__ inline void store_striped(int thread, Output output, T (&items)[Count], int valid = __INT_MAX__) {
  for (int i = 0; i < Count; ++i) {
    if (striped_index(thread, i, Count) < valid) output[striped_index(thread, i, Count)] = items[i];
  }
}

//: striped_exchange
// hipCUB's BlockExchange, with stripes of 32 threads rather than of a wave.
template <typename Exchange>
struct striped_exchange : Exchange {
  using Exchange::Exchange;

  template <typename In, typename Out, int Count>
  __device__ void WarpStripedToBlocked(In (&input)[Count], Out (&output)[Count]) {
    int ranks[Count];
    for (int i = 0; i < Count; ++i) ranks[i] = warp_id() * size * Count + i * width() + lane();
    this->ScatterToBlocked(input, output, ranks);
  }
  template <typename In, typename Out, int Count>
  __device__ void BlockedToWarpStriped(In (&input)[Count], Out (&output)[Count]) {
    int ranks[Count];
    for (int i = 0; i < Count; ++i) {
      const int place = lane() * Count + i;
      ranks[i] = (warp_id() * size + place % width()) * Count + place / width();
    }
    this->ScatterToBlocked(input, output, ranks);
  }
  template <typename T, int Count> __device__ void WarpStripedToBlocked(T (&items)[Count]) { WarpStripedToBlocked(items, items); }
  template <typename T, int Count> __device__ void BlockedToWarpStriped(T (&items)[Count]) { BlockedToWarpStriped(items, items); }

 private:
  __device__ static int width() {
    const int threads = blockDim.x * blockDim.y * blockDim.z;
    return threads < size ? threads : size;
  }
};
