// What translated device code may ask of the runtime. It includes no system header, since every module compiles it.
#pragma once

#include "module.h"

namespace cw {

struct Dim {
    u32 x, y, z;
};

// The running GPU thread. A thread stays on one CPU thread, so this pointer can be fetched once for each function.
struct Thread {
    Dim thread, block, block_dim, grid_dim;
    u32 lane, wave;  // the wave's number within the block
    char *shared;    // the block's shared memory; a shared-space address is an offset from here
    u32 shared_bytes, dynamic_shared_offset;
    char *stack_low, *stack_high;
    long ticks_left;
    const u64 *limits;  // see check_global
    u32 shared_fast_bytes;  // shared_bytes, or 0 while races are being looked for
    u64 rubbish;            // what a register holds until it is written: the run's poison in each byte
};

// What an access does, and what the instructions around it take the value for. The judge compares by this type.
enum Access : u32 {
    kUnknown = 0, kInteger = 1, kHalf = 2, kBfloat16 = 3, kFloat = 4, kDouble = 5, kTypeMask = 7,
    kRead = 8, kWrite = 16,
    kAtomic = 32,    // with kRead, kWrite or both
    kVolatile = 64,
};

// Device memory lies at the same addresses in every run, so that pointers inside recorded data stay valid.
constexpr u64 kArenaStart = 1ul << 44, kArenaBytes = 1ul << 43, kGranuleBits = 20;

struct Exchange {
    u64 lanes;          // those that took part
    const u64 *values;  // by lane; valid for those lanes until this lane next calls the runtime
};

enum BarrierResult : u32 { kCount, kAll, kAny };

}  // namespace cw

extern "C" {

cw::Thread *cw_thread();

// The slow paths of the checks below. They record the access, and end the launch if it is out of bounds.
void cw_access(cw::u64 address, cw::u64 size, cw::u32 access);
void cw_access_shared(cw::u32 offset, cw::u64 size, cw::u32 access);
void cw_out_of_ticks();

// The lanes in `mask` that have not exited meet, wherever in the code each is, and see each other's values.
// This is NVIDIA's *.sync.
cw::Exchange cw_exchange_masked(cw::u64 mask, cw::u64 value);

// The lanes that hardware would run together at `site` meet. Once no lane of a wave can run on, those waiting at the
// lowest site go first. So sites must be numbered in an order in which a branch's arms come before their join and a
// loop's body before its exits, and a loop that holds a site needs one at its latch too. Volatile accesses are
// preceded by one, which gives the lock-step that warp-synchronous code relies on.
cw::Exchange cw_exchange_converged(cw::u32 site, cw::u64 value);
// Around a call that was not inlined and may reach a site: lanes in deeper calls go first.
void cw_enter_call();
void cw_leave_call();
// Orders the memory accesses of these lanes, for race detection: __syncwarp, or a wave barrier, after its exchange.
void cw_lanes_synchronised(cw::u64 lanes);

// Barrier `id` of the block. `threads` is how many take part, or 0 for all that have not exited.
cw::u32 cw_barrier(cw::u32 id, cw::u32 threads, bool predicate, cw::BarrierResult result);
void cw_barrier_arrive(cw::u32 id, cw::u32 threads);
void cw_grid_barrier();      // in a cooperative launch: all threads of the grid
cw::u64 cw_grid_workspace();  // in a cooperative launch: zeroed device memory for the vendor's own grid barrier
void cw_fence();
void cw_sleep();  // lets other threads run
cw::u64 cw_clock();
[[noreturn]] void cw_exit();

void cw_print(const char *text, cw::u64 length);
// printf with each argument in turn from `next`, which is told the size in bytes. Strings are device addresses.
int cw_printf(const char *format, cw::u64 (*next)(void *state, cw::u32 size), void *state);
[[noreturn]] void cw_assert_failed(const char *expression, const char *file, cw::u32 line, const char *function);
[[noreturn]] void cw_trap();
[[gnu::cold]] void cw_shifted_too_far();  // PTX clamps the count, but C++ promises nothing
// Comes just before an atomic exchange of up to 8 bytes, or with `compares` a compare-and-swap, at a checked place.
void cw_swapping(const void *place, cw::u32 size, cw::u32 compares, cw::u64 expected, cw::u64 wanted);
[[gnu::cold]] void cw_divided_by_zero();  // an integer. No chip stops for that, but each gives its own result.
[[noreturn]] void cw_unsupported(const char *what);

// A texture or surface object is the device address of its description, so a recording holds it like any other memory.
// Each texel channel comes back as 32 bits: a float or an integer, as the texture's read mode says.
void cw_texture_sample(cw::u64 texture, cw::u32 dimensions, const float coordinates[3], int layer, cw::u32 texel[4]);
void cw_texture_fetch(cw::u64 texture, const int coordinates[3], cw::u32 texel[4]);
// The checked address of `size` bytes of a surface, where x counts bytes; 0 if the place is outside it.
cw::u64 cw_surface_address(cw::u64 surface, const int coordinates[3], cw::u32 size, cw::u32 access);
void cw_surface_clamp(cw::u64 surface, int coordinates[3], cw::u32 size);  // to the nearest place inside

cw::u64 cw_malloc(cw::u64 size);
void cw_free(cw::u64 address);

}  // extern "C"

namespace cw {

// `limits` holds, for each granule of the arena, where the allocation in it ends. While accesses are being recorded
// it is all zeros, so that each takes the slow path.
[[gnu::always_inline]] inline void check_global(const Thread *self, u64 address, u64 size, u32 access) {
    u64 offset = address - kArenaStart;
    if (__builtin_expect(offset >= kArenaBytes || address + size > self->limits[offset >> kGranuleBits], 0))
        cw_access(address, size, access);
}

[[gnu::always_inline]] inline void check_shared(const Thread *self, u32 offset, u64 size, u32 access) {
    if (__builtin_expect(offset + size > self->shared_fast_bytes, 0)) cw_access_shared(offset, size, access);
}

// An address in any space. The slow path also knows shared memory, the kernel's arguments and the module's constants.
[[gnu::always_inline]] inline void check_generic(const Thread *self, u64 address, u64 size, u32 access) {
    if (address >= u64(self->stack_low) && address + size <= u64(self->stack_high)) return;
    check_global(self, address, size, access);
}

// On each backward branch. Ticks measure work the same way in every run, and let a spinning thread give way.
[[gnu::always_inline]] inline void tick(Thread *self, long instructions) {
    if (__builtin_expect((self->ticks_left -= instructions) < 0, 0)) cw_out_of_ticks();
}

}  // namespace cw
