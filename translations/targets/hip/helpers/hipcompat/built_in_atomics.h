// The atomic functions that nvcc has built in.

//: ATOMIC_RELAXED
constexpr int ATOMIC_RELAXED = __ATOMIC_RELAXED;

//: ATOMIC_CONSUME
constexpr int ATOMIC_CONSUME = __ATOMIC_CONSUME;

//: ATOMIC_ACQUIRE
constexpr int ATOMIC_ACQUIRE = __ATOMIC_ACQUIRE;

//: ATOMIC_RELEASE
constexpr int ATOMIC_RELEASE = __ATOMIC_RELEASE;

//: ATOMIC_ACQ_REL
constexpr int ATOMIC_ACQ_REL = __ATOMIC_ACQ_REL;

//: ATOMIC_SEQ_CST
constexpr int ATOMIC_SEQ_CST = __ATOMIC_SEQ_CST;

//: THREAD_SCOPE_THREAD
__device__ constexpr int THREAD_SCOPE_THREAD = __HIP_MEMORY_SCOPE_SINGLETHREAD;

//: THREAD_SCOPE_BLOCK
__device__ constexpr int THREAD_SCOPE_BLOCK = __HIP_MEMORY_SCOPE_WORKGROUP;

//: THREAD_SCOPE_DEVICE
__device__ constexpr int THREAD_SCOPE_DEVICE = __HIP_MEMORY_SCOPE_AGENT;

//: THREAD_SCOPE_SYSTEM
__device__ constexpr int THREAD_SCOPE_SYSTEM = __HIP_MEMORY_SCOPE_SYSTEM;

//: nv_atomic_fetch_add
template <typename T>
__device__ inline T nv_atomic_fetch_add(T *address, Like<T> value, int order, int scope = THREAD_SCOPE_SYSTEM) {
    return __hip_atomic_fetch_add(address, value, order, scope);
}

//: nv_atomic_add
template <typename T>
__device__ inline void nv_atomic_add(T *address, Like<T> value, int order, int scope = THREAD_SCOPE_SYSTEM) {
    nv_atomic_fetch_add(address, value, order, scope);
}

//: nv_atomic_fetch_sub
template <typename T>
__device__ inline T nv_atomic_fetch_sub(T *address, Like<T> value, int order, int scope = THREAD_SCOPE_SYSTEM) {
    return __hip_atomic_fetch_add(address, -value, order, scope);
}

//: nv_atomic_sub
template <typename T>
__device__ inline void nv_atomic_sub(T *address, Like<T> value, int order, int scope = THREAD_SCOPE_SYSTEM) {
    nv_atomic_fetch_sub(address, value, order, scope);
}

//: nv_atomic_fetch_and
template <typename T>
__device__ inline T nv_atomic_fetch_and(T *address, Like<T> value, int order, int scope = THREAD_SCOPE_SYSTEM) {
    return __hip_atomic_fetch_and(address, value, order, scope);
}

//: nv_atomic_and
template <typename T>
__device__ inline void nv_atomic_and(T *address, Like<T> value, int order, int scope = THREAD_SCOPE_SYSTEM) {
    nv_atomic_fetch_and(address, value, order, scope);
}

//: nv_atomic_fetch_or
template <typename T>
__device__ inline T nv_atomic_fetch_or(T *address, Like<T> value, int order, int scope = THREAD_SCOPE_SYSTEM) {
    return __hip_atomic_fetch_or(address, value, order, scope);
}

//: nv_atomic_or
template <typename T>
__device__ inline void nv_atomic_or(T *address, Like<T> value, int order, int scope = THREAD_SCOPE_SYSTEM) {
    nv_atomic_fetch_or(address, value, order, scope);
}

//: nv_atomic_fetch_xor
template <typename T>
__device__ inline T nv_atomic_fetch_xor(T *address, Like<T> value, int order, int scope = THREAD_SCOPE_SYSTEM) {
    return __hip_atomic_fetch_xor(address, value, order, scope);
}

//: nv_atomic_xor
template <typename T>
__device__ inline void nv_atomic_xor(T *address, Like<T> value, int order, int scope = THREAD_SCOPE_SYSTEM) {
    nv_atomic_fetch_xor(address, value, order, scope);
}

//: nv_atomic_fetch_min
template <typename T>
__device__ inline T nv_atomic_fetch_min(T *address, Like<T> value, int order, int scope = THREAD_SCOPE_SYSTEM) {
    return __hip_atomic_fetch_min(address, value, order, scope);
}

//: nv_atomic_min
template <typename T>
__device__ inline void nv_atomic_min(T *address, Like<T> value, int order, int scope = THREAD_SCOPE_SYSTEM) {
    nv_atomic_fetch_min(address, value, order, scope);
}

//: nv_atomic_fetch_max
template <typename T>
__device__ inline T nv_atomic_fetch_max(T *address, Like<T> value, int order, int scope = THREAD_SCOPE_SYSTEM) {
    return __hip_atomic_fetch_max(address, value, order, scope);
}

//: nv_atomic_max
template <typename T>
__device__ inline void nv_atomic_max(T *address, Like<T> value, int order, int scope = THREAD_SCOPE_SYSTEM) {
    nv_atomic_fetch_max(address, value, order, scope);
}

//: nv_atomic_load_n
template <typename T>
__device__ inline T nv_atomic_load_n(T *address, int order, int scope = THREAD_SCOPE_SYSTEM) {
    return __hip_atomic_load(address, order, scope);
}

//: nv_atomic_load
template <typename T>
__device__ inline void nv_atomic_load(T *address, Like<T> *result, int order, int scope = THREAD_SCOPE_SYSTEM) {
    *result = nv_atomic_load_n(address, order, scope);
}

//: nv_atomic_store_n
template <typename T>
__device__ inline void nv_atomic_store_n(T *address, Like<T> value, int order, int scope = THREAD_SCOPE_SYSTEM) {
    __hip_atomic_store(address, value, order, scope);
}

//: nv_atomic_store
template <typename T>
__device__ inline void nv_atomic_store(T *address, Like<T> *value, int order, int scope = THREAD_SCOPE_SYSTEM) {
    nv_atomic_store_n(address, *value, order, scope);
}

//: nv_atomic_exchange_n
template <typename T>
__device__ inline T nv_atomic_exchange_n(T *address, Like<T> value, int order, int scope = THREAD_SCOPE_SYSTEM) {
    return __hip_atomic_exchange(address, value, order, scope);
}

//: nv_atomic_exchange
template <typename T>
__device__ inline void nv_atomic_exchange(T *address, T *value, T *result, int order, int scope = THREAD_SCOPE_SYSTEM) {
    *result = nv_atomic_exchange_n(address, *value, order, scope);
}

//: nv_atomic_compare_exchange_n
template <typename T>
__device__ inline bool nv_atomic_compare_exchange_n(T *address, T *expected, Like<T> value, bool,
                                                    int success, int failure, int scope = THREAD_SCOPE_SYSTEM) {
    return __hip_atomic_compare_exchange_strong(address, expected, value, success, failure, scope);
}

//: nv_atomic_compare_exchange
template <typename T>
__device__ inline bool nv_atomic_compare_exchange(T *address, T *expected, T *value, bool weak,
                                                  int success, int failure, int scope = THREAD_SCOPE_SYSTEM) {
    return nv_atomic_compare_exchange_n(address, expected, *value, weak, success, failure, scope);
}

//: nv_atomic_thread_fence
__device__ inline void nv_atomic_thread_fence(int order, int scope = THREAD_SCOPE_SYSTEM) {
    if (order == ATOMIC_RELAXED) return;
    if (scope == THREAD_SCOPE_SYSTEM) __threadfence_system();
    else if (scope == THREAD_SCOPE_DEVICE) __threadfence();
    else __threadfence_block();
}
