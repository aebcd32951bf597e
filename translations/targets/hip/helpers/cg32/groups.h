//: thread_group
#include <hip/hip_cooperative_groups.h>
// Any group, once its kind is known only at run time.
class thread_group {
 public:
  enum class scope { warp, block, grid };
  __device__ thread_group(scope reach, unsigned long long rank, unsigned long long count)
      : reach_(reach), rank_(rank), count_(count) {}
  __device__ unsigned long long thread_rank() const { return rank_; }
  __device__ unsigned long long num_threads() const { return count_; }
  __device__ unsigned long long size() const { return count_; }
  __device__ void sync() const {
    if (reach_ == scope::warp) warp32::sync();
    if (reach_ == scope::block) __syncthreads();
    if (reach_ == scope::grid) cooperative_groups::this_grid().sync();
  }

 private:
  scope reach_;
  unsigned long long rank_, count_;
};

//: sync
template <typename Group>
__device__ inline void sync(const Group &group) { group.sync(); }

//: thread_rank
template <typename Group>
__device__ inline auto thread_rank(const Group &group) -> decltype(group.thread_rank()) { return group.thread_rank(); }

//: group_size
template <typename Group>
__device__ inline auto group_size(const Group &group) -> decltype(group.size()) { return group.size(); }

//: thread_block this_thread_block
struct thread_block : thread_group {
  __device__ thread_block() : thread_group(scope::block, thread_rank(), size()) {}
  __device__ static unsigned thread_rank() { return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x; }
  __device__ static unsigned num_threads() { return blockDim.x * blockDim.y * blockDim.z; }
  __device__ static unsigned size() { return num_threads(); }
  __device__ static dim3 group_index() { return dim3(blockIdx.x, blockIdx.y, blockIdx.z); }
  __device__ static dim3 thread_index() { return dim3(threadIdx.x, threadIdx.y, threadIdx.z); }
  __device__ static dim3 dim_threads() { return dim3(blockDim.x, blockDim.y, blockDim.z); }
  __device__ static dim3 group_dim() { return dim_threads(); }
  __device__ static void sync() { __syncthreads(); }
  // With no split barrier on the chip, all the waiting is done in the second half.
  struct arrival_token {};
  __device__ static arrival_token barrier_arrive() { return {}; }
  __device__ static void barrier_wait(arrival_token &&) { sync(); }
};

__device__ inline thread_block this_thread_block() { return {}; }

//: block_tile_memory
// Wide tiles bring their own shared memory here, so this holds nothing.
template <unsigned MaxBlockSize = 1024, unsigned = 0>
struct block_tile_memory {};

template <unsigned A, unsigned B>
__device__ inline thread_block this_thread_block(block_tile_memory<A, B> &) { return {}; }

//: grid_group this_grid
struct grid_group : thread_group {
  __device__ grid_group() : thread_group(scope::grid, thread_rank(), size()) {}
  __device__ static unsigned long long block_rank() { return (1ull * blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x; }
  __device__ static unsigned long long num_blocks() { return 1ull * gridDim.x * gridDim.y * gridDim.z; }
  __device__ static unsigned long long thread_rank() { return block_rank() * thread_block::size() + thread_block::thread_rank(); }
  __device__ static unsigned long long num_threads() { return num_blocks() * thread_block::size(); }
  __device__ static unsigned long long size() { return num_threads(); }
  __device__ static dim3 block_index() { return thread_block::group_index(); }
  __device__ static dim3 dim_blocks() { return dim3(gridDim.x, gridDim.y, gridDim.z); }
  __device__ static dim3 group_dim() { return dim_blocks(); }
  __device__ static dim3 dim_threads() { return dim3(gridDim.x * blockDim.x, gridDim.y * blockDim.y, gridDim.z * blockDim.z); }
  __device__ static dim3 thread_index() {
    return dim3(blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y, blockIdx.z * blockDim.z + threadIdx.z);
  }
  __device__ static bool is_valid() { return cooperative_groups::this_grid().is_valid(); }
  __device__ static void sync() { cooperative_groups::this_grid().sync(); }
  struct arrival_token {};
  __device__ static arrival_token barrier_arrive() { return {}; }
  __device__ static void barrier_wait(arrival_token &&) { sync(); }
};

__device__ inline grid_group this_grid() { return {}; }

//: tile_lanes
// What a tile of up to one warp can do.
template <unsigned Size, bool IsWide = (Size > 32)>
struct tile_lanes : thread_group {
  static_assert(!IsWide, "A tile of more than 32 threads needs a specialisation of this class");
  __device__ tile_lanes() : thread_group(scope::warp, thread_rank(), Size) {}
  template <typename Parent> __device__ static void prepare(const Parent &) {}
  __device__ static unsigned thread_rank() { return warp32::lane() % Size; }
  __device__ static void sync() { warp32::sync(); }
  template <typename T> __device__ static T shfl(CROSSWARP_MAYBE_UNSET T value, int rank) {
    return warp32::shfl(mask(), value, rank, Size);
  }
  template <typename T> __device__ static T shfl_up(CROSSWARP_MAYBE_UNSET T value, unsigned delta) {
    return warp32::shfl_up(mask(), value, delta, Size);
  }
  template <typename T> __device__ static T shfl_down(CROSSWARP_MAYBE_UNSET T value, unsigned delta) {
    return warp32::shfl_down(mask(), value, delta, Size);
  }
  template <typename T> __device__ static T shfl_xor(CROSSWARP_MAYBE_UNSET T value, unsigned flip) {
    return warp32::shfl_xor(mask(), value, flip, Size);
  }
  __device__ static unsigned ballot(int predicate) { return warp32::ballot(mask(), predicate) >> first_lane(); }
  __device__ static int any(int predicate) { return ballot(predicate) != 0; }
  __device__ static int all(int predicate) { return ballot(!predicate) == 0; }
  template <typename T> __device__ static unsigned match_any(T value) { return warp32::match_any(mask(), value) >> first_lane(); }
  template <typename T> __device__ static unsigned match_all(T value, int &is_uniform) {
    return warp32::match_all(mask(), value, &is_uniform) >> first_lane();
  }
  __device__ static unsigned first_lane() { return warp32::lane() - thread_rank(); }
  __device__ static unsigned mask() { return ~0u >> (32 - Size) << first_lane(); }
};

//: thread_block_tile
template <unsigned Size, typename Parent = void>
class thread_block_tile : public tile_lanes<Size> {
 public:
  __device__ thread_block_tile(unsigned index, unsigned count) : index_(index), count_(count) {}
  template <typename Other>
  __device__ thread_block_tile(const thread_block_tile<Size, Other> &tile) : index_(tile.meta_group_rank()), count_(tile.meta_group_size()) {}
  __host__ __device__ static constexpr unsigned num_threads() { return Size; }
  __host__ __device__ static constexpr unsigned size() { return Size; }
  __device__ unsigned meta_group_rank() const { return index_; }
  __device__ unsigned meta_group_size() const { return count_; }

 private:
  unsigned index_, count_;
};

//: tiled_partition
template <unsigned Size, typename Parent>
__device__ inline thread_block_tile<Size, Parent> tiled_partition(const Parent &parent) {
  tile_lanes<Size>::prepare(parent);
  return thread_block_tile<Size, Parent>(parent.thread_rank() / Size, (parent.size() + Size - 1) / Size);
}

__device__ inline thread_group tiled_partition(const thread_group &parent, unsigned width) {
  const unsigned rank = parent.thread_rank() % width, left = parent.size() - (parent.thread_rank() - rank);
  return thread_group(thread_group::scope::warp, rank, left < width ? left : width);
}

//: this_thread
__device__ inline thread_block_tile<1> this_thread() { return thread_block_tile<1>(0, 1); }

//: wide_tile
// A tile of several warps. The chip has one barrier for each block, so these waves meet at a counter in shared memory.
template <unsigned Size>
struct tile_lanes<Size, true> {
  template <typename Parent>
  __device__ static void prepare(const Parent &parent) {
    parent.sync();
    if (thread_rank() == 0) arrivals() = 0;
    parent.sync();
  }
  __device__ static unsigned thread_rank() { return thread_block::thread_rank() % Size; }
  __device__ static void sync() {
    if (thread_block::size() == Size) return __syncthreads();
    __threadfence_block();
    warp32::sync();
    if (__lane_id() == 0) {
      const unsigned waves = Size / warpSize, goal = (atomicAdd(&arrivals(), 1) / waves + 1) * waves;
      while (__atomic_load_n(&arrivals(), __ATOMIC_RELAXED) < goal) __builtin_amdgcn_s_sleep(1);
    }
    warp32::sync();
    __threadfence_block();
  }
  // Each warp's chosen lane posts a value. Lane i of every warp gets that of the tile's warp i, wrapping round.
  template <typename T>
  __device__ static T exchange(T value, unsigned poster) {
    __shared__ unsigned char posts[32][sizeof(T)];
    const unsigned warps = Size / 32, first = warp32::warp_id() / warps * warps;
    if (warp32::lane() == poster) __builtin_memcpy(posts[warp32::warp_id()], &value, sizeof(T));
    sync();
    __builtin_memcpy(static_cast<void *>(&value), posts[first + warp32::lane() % warps], sizeof(T));
    sync();
    return value;
  }
  template <typename T> __device__ static T shfl(CROSSWARP_MAYBE_UNSET T value, unsigned rank) {
    return warp32::read_lane(exchange(value, rank % 32), rank / 32);
  }
  __device__ static int any(int predicate) { return warp32::any(~0u, exchange(warp32::any(~0u, predicate), 0)); }
  __device__ static int all(int predicate) { return !any(!predicate); }

 private:
  __device__ static unsigned &arrivals() {
    __shared__ unsigned counters[1024 / Size];
    return counters[thread_block::thread_rank() / Size];
  }
};

//: coalesced_group coalesced_threads
// Some lanes of one warp, ranked from the lowest.
class coalesced_group : public thread_group {
 public:
  using is_coalesced = void;
  __device__ explicit coalesced_group(unsigned lanes, unsigned index = 0, unsigned count = 1)
      : thread_group(scope::warp, __popc(lanes & warp32::lanemask_lt()), __popc(lanes)), lanes_(lanes), index_(index), count_(count) {}
  __device__ unsigned thread_rank() const { return thread_group::thread_rank(); }
  __device__ unsigned num_threads() const { return __popc(lanes_); }
  __device__ unsigned size() const { return num_threads(); }
  __device__ unsigned meta_group_rank() const { return index_; }
  __device__ unsigned meta_group_size() const { return count_; }
  __device__ void sync() const { warp32::sync(); }
  // By reference, since only one lane need have set the value, and clang misplaces the mark for that on a member.
  template <typename T> __device__ T shfl(const T &value, int rank) const {
    return warp32::read_lane(value, lane_of(rank));
  }
  template <typename T> __device__ T shfl_up(const T &value, unsigned delta) const {
    return shfl(value, delta <= thread_rank() ? thread_rank() - delta : thread_rank());
  }
  template <typename T> __device__ T shfl_down(const T &value, unsigned delta) const {
    return shfl(value, delta < size() - thread_rank() ? thread_rank() + delta : thread_rank());
  }
  __device__ unsigned ballot(int predicate) const { return by_rank(warp32::ballot(lanes_, predicate)); }
  __device__ int any(int predicate) const { return warp32::any(lanes_, predicate); }
  __device__ int all(int predicate) const { return warp32::all(lanes_, predicate); }
  template <typename T> __device__ unsigned match_any(T value) const { return by_rank(warp32::match_any(lanes_, value)); }
  template <typename T> __device__ unsigned match_all(T value, int &is_uniform) const {
    return by_rank(warp32::match_all(lanes_, value, &is_uniform));
  }
  __device__ unsigned mask() const { return lanes_; }

 private:
  __device__ unsigned lane_of(unsigned rank) const {
    unsigned lane = 0;
    for (unsigned step = 16; step > 0; step /= 2) {
      if (__popc(lanes_ & ((1u << (lane + step)) - 1)) <= rank) lane += step;
    }
    return lane;
  }
  __device__ unsigned by_rank(unsigned bits) const {
    unsigned packed = 0;
    for (; bits != 0; bits &= bits - 1) packed |= 1u << __popc(lanes_ & ((bits & -bits) - 1));
    return packed;
  }
  unsigned lanes_, index_, count_;
};

__device__ inline coalesced_group coalesced_threads() { return coalesced_group(warp32::activemask()); }

__device__ inline coalesced_group tiled_partition(const coalesced_group &parent, unsigned width) {
  if (parent.size() <= width) return parent;
  const unsigned index = parent.thread_rank() / width;
  return coalesced_group(warp32::match_any(parent.mask(), index), index, (parent.size() + width - 1) / width);
}

//: binary_partition
template <typename Group>
__device__ inline coalesced_group binary_partition(const Group &parent, bool side) {
  const unsigned lanes = parent.mask(), chosen = warp32::ballot(lanes, side);
  if (chosen == 0 || chosen == lanes) return coalesced_group(lanes);
  return coalesced_group(side ? chosen : lanes & ~chosen, side, 2);
}

//: labeled_partition
// The parts are numbered in the order of their lowest lanes.
template <typename Group, typename Label>
__device__ inline coalesced_group labeled_partition(const Group &parent, Label label) {
  const unsigned peers = warp32::match_any(parent.mask(), label), leader = peers & -peers;
  const unsigned leaders = warp32::ballot(parent.mask(), leader == warp32::lanemask_eq());
  return coalesced_group(peers, __popc(leaders & (leader - 1)), __popc(leaders));
}

template <typename Group>
__device__ inline coalesced_group labeled_partition(const Group &parent, bool side) { return binary_partition(parent, side); }
