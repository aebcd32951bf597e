// Atomics that HIP lacks. Overloads are templates, so that one of the project's own or of a later ROCm is preferred.

//: IfOneOf
#include <type_traits>
template <typename T, typename A, typename B = A>
using IfOneOf = typename std::enable_if<std::is_same<T, A>::value || std::is_same<T, B>::value, T>::type;

//: update_atomically
// Replaces a 16- or 32-bit value with `f` of it. Returns the old value.
#include <type_traits>
template <typename T, typename F>
__device__ inline T update_atomically(T *address, F f) {
    using Bits = typename std::conditional<sizeof(T) == 2, unsigned short, unsigned>::type;
    Bits *place = reinterpret_cast<Bits *>(address);
    Bits seen = __hip_atomic_load(place, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT), bits;
    T old;
    do {
        __builtin_memcpy(static_cast<void *>(&old), &seen, sizeof old);
        T updated = f(old);
        __builtin_memcpy(&bits, static_cast<void *>(&updated), sizeof updated);
    } while (!__hip_atomic_compare_exchange_strong(place, &seen, bits, __ATOMIC_RELAXED, __ATOMIC_RELAXED,
                                                   __HIP_MEMORY_SCOPE_AGENT));
    return old;
}

//: atomicAdd
// For half, bfloat16, their pairs, float2 and float4. As in CUDA, each element is atomic, but not a whole vector.
#include <hip/hip_bf16.h>
#include <hip/hip_fp16.h>
using ::atomicAdd;
template <typename T>
__device__ inline IfOneOf<T, __half, __hip_bfloat16> atomicAdd(T *address, Like<T> value) {
    return update_atomically(address, [=](T old) { return __hadd(old, value); });
}
template <typename T>
__device__ inline IfOneOf<T, __half2, __hip_bfloat162> atomicAdd(T *address, Like<T> value) {
    return update_atomically(address, [=](T old) { return __hadd2(old, value); });
}
template <typename T>
__device__ inline IfOneOf<T, float2, float4> atomicAdd(T *address, Like<T> value) {
    float *sums = reinterpret_cast<float *>(address), *parts = reinterpret_cast<float *>(&value);
    for (unsigned i = 0; i < sizeof(T) / sizeof(float); i++) parts[i] = ::atomicAdd(sums + i, parts[i]);
    return value;
}

//: atomicCAS
using ::atomicCAS;
template <typename T>
__device__ inline IfOneOf<T, unsigned short> atomicCAS(T *address, Like<T> expected, Like<T> value) {
    return update_atomically(address, [=](T old) { return old == expected ? value : old; });
}

//: atomicAnd
using ::atomicAnd;
template <typename T>
__device__ inline IfOneOf<T, long long> atomicAnd(T *address, Like<T> value) {
    return __hip_atomic_fetch_and(address, value, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
}

//: atomicOr
using ::atomicOr;
template <typename T>
__device__ inline IfOneOf<T, long long> atomicOr(T *address, Like<T> value) {
    return __hip_atomic_fetch_or(address, value, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
}

//: atomicXor
using ::atomicXor;
template <typename T>
__device__ inline IfOneOf<T, long long> atomicXor(T *address, Like<T> value) {
    return __hip_atomic_fetch_xor(address, value, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
}

//: atomicInc_system
__device__ inline unsigned atomicInc_system(unsigned *address, unsigned limit) {
    return __builtin_amdgcn_atomic_inc32(address, limit, __ATOMIC_RELAXED, "");
}

//: atomicDec_system
__device__ inline unsigned atomicDec_system(unsigned *address, unsigned limit) {
    return __builtin_amdgcn_atomic_dec32(address, limit, __ATOMIC_RELAXED, "");
}

//: thread_scope thread_scope_system thread_scope_device thread_scope_block thread_scope_thread
enum thread_scope { thread_scope_system, thread_scope_device, thread_scope_block, thread_scope_thread };

//: atomic_thread_fence
#include <atomic>
__device__ inline void atomic_thread_fence(std::memory_order order, thread_scope scope = thread_scope_system) {
    if (order == std::memory_order_relaxed) return;
    if (scope == thread_scope_system) __threadfence_system();
    else if (scope == thread_scope_device) __threadfence();
    else __threadfence_block();
}

//: AtomicOperations
#include <atomic>
// What libcu++'s atomic and atomic_ref share.
template <class Self, class T, thread_scope scope>
class AtomicOperations {
    using Order = std::memory_order;
    static constexpr Order strict = std::memory_order_seq_cst;
    static constexpr int reach = scope == thread_scope_system   ? __HIP_MEMORY_SCOPE_SYSTEM
                                 : scope == thread_scope_device ? __HIP_MEMORY_SCOPE_AGENT
                                                                : __HIP_MEMORY_SCOPE_WORKGROUP;
    __host__ __device__ T *place() const { return static_cast<const Self *>(this)->address(); }

public:
    using value_type = T;
    __host__ __device__ T load(Order order = strict) const { return __hip_atomic_load(place(), int(order), reach); }
    __host__ __device__ void store(T value, Order order = strict) const {
        __hip_atomic_store(place(), value, int(order), reach);
    }
    __host__ __device__ T exchange(T value, Order order = strict) const {
        return __hip_atomic_exchange(place(), value, int(order), reach);
    }
    __host__ __device__ bool compare_exchange_strong(T &expected, T value, Order success, Order failure) const {
        return __hip_atomic_compare_exchange_strong(place(), &expected, value, int(success), int(failure), reach);
    }
    __host__ __device__ bool compare_exchange_strong(T &expected, T value, Order order = strict) const {
        const Order unreleased = order == std::memory_order_acq_rel   ? std::memory_order_acquire
                                 : order == std::memory_order_release ? std::memory_order_relaxed
                                                                      : order;
        return compare_exchange_strong(expected, value, order, unreleased);
    }
    template <class... Orders>
    __host__ __device__ bool compare_exchange_weak(T &expected, T value, Orders... orders) const {
        return compare_exchange_strong(expected, value, orders...);
    }
    __host__ __device__ T fetch_add(T value, Order order = strict) const {
        return __hip_atomic_fetch_add(place(), value, int(order), reach);
    }
    __host__ __device__ T fetch_and(T value, Order order = strict) const {
        return __hip_atomic_fetch_and(place(), value, int(order), reach);
    }
    __host__ __device__ T fetch_or(T value, Order order = strict) const {
        return __hip_atomic_fetch_or(place(), value, int(order), reach);
    }
    __host__ __device__ T fetch_xor(T value, Order order = strict) const {
        return __hip_atomic_fetch_xor(place(), value, int(order), reach);
    }
    __host__ __device__ T fetch_min(T value, Order order = strict) const {
        return __hip_atomic_fetch_min(place(), value, int(order), reach);
    }
    __host__ __device__ T fetch_max(T value, Order order = strict) const {
        return __hip_atomic_fetch_max(place(), value, int(order), reach);
    }
    __host__ __device__ T fetch_sub(T value, Order order = strict) const { return fetch_add(T(0) - value, order); }
    // Waiting polls, so there is nobody to wake.
    __host__ __device__ void wait(T old, Order order = strict) const {
        while (load(order) == old) {}
    }
    __host__ __device__ void notify_one() const {}
    __host__ __device__ void notify_all() const {}
    __host__ __device__ operator T() const { return load(); }
    __host__ __device__ T operator=(T value) const { return store(value), value; }
    __host__ __device__ T operator+=(T value) const { return fetch_add(value) + value; }
    __host__ __device__ T operator-=(T value) const { return fetch_sub(value) - value; }
    __host__ __device__ T operator&=(T value) const { return fetch_and(value) & value; }
    __host__ __device__ T operator|=(T value) const { return fetch_or(value) | value; }
    __host__ __device__ T operator^=(T value) const { return fetch_xor(value) ^ value; }
    __host__ __device__ T operator++() const { return *this += 1; }
    __host__ __device__ T operator--() const { return *this -= 1; }
    __host__ __device__ T operator++(int) const { return fetch_add(1); }
    __host__ __device__ T operator--(int) const { return fetch_sub(1); }
};

//: atomic_ref
template <class T, thread_scope scope = thread_scope_system>
class atomic_ref : public AtomicOperations<atomic_ref<T, scope>, T, scope> {
    T *target;

public:
    __host__ __device__ explicit atomic_ref(T &value) : target(&value) {}
    atomic_ref(const atomic_ref &) = default;
    atomic_ref &operator=(const atomic_ref &) = delete;
    using AtomicOperations<atomic_ref, T, scope>::operator=;
    __host__ __device__ T *address() const { return target; }
};

//: atomic
template <class T, thread_scope scope = thread_scope_system>
class atomic : public AtomicOperations<atomic<T, scope>, T, scope> {
    mutable T held;

public:
    atomic() = default;
    __host__ __device__ constexpr atomic(T value) : held(value) {}
    atomic(const atomic &) = delete;
    atomic &operator=(const atomic &) = delete;
    using AtomicOperations<atomic, T, scope>::operator=;
    __host__ __device__ T *address() const { return &held; }
};
