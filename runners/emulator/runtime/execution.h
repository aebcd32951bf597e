// One launch while it runs. Launches take turns, so there is never more than one.
#pragma once

#include "queue.h"

namespace cw {

constexpr u32 kMaxThreads = 1024, kMaxWaves = kMaxThreads / 32, kMaxLanes = 64;
constexpr u32 kMaxResidentThreads = 32768, kMaxResidentBlocks = 1024;

// In the order of the Python enumeration, after kNone.
enum class FaultKind : u8 {
    kNone, kOutOfBounds, kDeadlock, kOutOfTicks, kAssert, kTrap, kLaunchRefused, kCrash, kUnsupported
};

struct Fault {
    FaultKind kind;
    bool survived;
    char message[1024];

    explicit operator bool() const { return kind != FaultKind::kNone; }
};

struct Execution {
    LaunchRequest request;
    u32 threads;  // in a block
    u64 blocks;
    u32 argument_bytes, shared_bytes, dynamic_shared_offset;

    BlockQueue *queue;
    bool parallel;          // the queue may be shared between cores
    bool replaying;         // races are looked for, and max_ticks bounds the whole launch and not one block
    u64 max_ticks;

    u64 ticks;              // of the blocks that have finished
    u32 grid_barriers;      // that have been passed
    bool stopped;           // by a fault, or because the rest is not wanted
    Fault fault;            // the first that ended it
    Fault survived_fault;   // the first stray access that was let through
    bool divided_by_zero, shifted_too_far;  // only a replay reports these

    bool is_stopped() const { return __atomic_load_n(&stopped, __ATOMIC_RELAXED); }
    void stop() { __atomic_store_n(&stopped, true, __ATOMIC_RELAXED); }
};

extern Mutex launch_mutex;
extern Execution execution;

// Sets `execution` up. If the chip would refuse the launch, its fault says why.
LaunchStatus prepare_execution(const LaunchRequest &request);
void run_execution(BlockQueue &queue);

// A fault of the launch as a whole. `what` continues "Kernel NAME ".
[[gnu::format(printf, 2, 3)]] void fail_launch(FaultKind kind, const char *what, ...);
// These continue "In kernel NAME, thread T of block B ". `fail` and `report_survived` speak of the running thread.
[[gnu::format(printf, 4, 5)]] void fail_thread(FaultKind kind, Dim block, Dim thread, const char *what, ...);
[[noreturn, gnu::format(printf, 2, 3)]] void fail(FaultKind kind, const char *what, ...);
[[gnu::format(printf, 1, 2)]] void report_survived(const char *what, ...);

const char *kernel_name();  // as the source spells it, without template arguments
void catch_crashes();       // on the calling CPU thread
bool is_module_constant(u64 address, u64 size);

// What the launch printed, by block. It is valid until the next launch.
const Vector<char> &take_printed();

}  // namespace cw
