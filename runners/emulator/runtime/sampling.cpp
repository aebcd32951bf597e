#include "sampling.h"

#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "tracking.h"

namespace cw {
namespace {

constexpr u64 kMaxSampledBlocks = 32;
constexpr u64 kTicksOfAHugeBlock = 200'000'000;      // one of these is enough for a sample
constexpr u64 kMaxEntangledTicks = 200'000'000;      // for blocks that had to run because others wait for them
constexpr u64 kMaxTicksOnceSampled = 1'000'000'000;  // inputs may be nonsense by then, and loops endless
// A sampled run is ended once it has shown no new kernel for this long.
constexpr u64 kIdleLaunches = 200'000;
constexpr u64 kIdleSeconds = 10;

u64 idle_seconds, idle_launches, own_kernels;  // guarded by launch_mutex

bool is_awaited() { return own_kernels < settings().awaited_kernels; }

[[noreturn]] void cut_short() {
    progress().cut_short = true;
    _exit(0);
}

void *watch_for_idleness(void *) {
    for (;;) {
        timespec second{1, 0};
        syscall(SYS_nanosleep, &second, nullptr);  // the program's own clock is not the real one
        Holding no_launch(launch_mutex);
        if (++idle_seconds > kIdleSeconds && !is_awaited()) cut_short();
    }
}

void become_sampled() {
    if (__atomic_exchange_n(&progress().sampled, true, __ATOMIC_RELAXED)) return;
    pthread_t watcher;
    pthread_create(&watcher, nullptr, watch_for_idleness, nullptr);
}

class Budget {
public:
    // Whether the launch may start another block. One that clearly cannot finish is not left to use the budget up.
    bool allows(u64 started) {
        u64 ticks = __atomic_load_n(&execution.ticks, __ATOMIC_RELAXED);
        bool telling = started >= kMaxSampledBlocks || ticks > left_ / 16;
        bool hopeless = telling && started && ticks / started > left_ / execution.blocks * 4.0;
        if (ticks > left_ || hopeless) become_sampled();
        return !__atomic_load_n(&sampled_, __ATOMIC_RELAXED);
    }

private:
    const u64 &sampled_ = progress().sampled;
    u64 left_ = settings().tick_budget - min(settings().tick_budget, progress().ticks);
};

// The blocks that are running would wait for ever for those that are skipped.
bool skip_the_rest(bool starved) {
    if (starved) execution.stop();
    return false;
}

class AscendingQueue : public BlockQueue {
public:
    bool next(bool starved, u64 *block) override {
        *block = __atomic_fetch_add(&next_, 1, __ATOMIC_RELAXED);
        if (*block >= execution.blocks) return false;
        return !budgeted_ || budget_.allows(*block) || skip_the_rest(starved);
    }

private:
    Budget budget_;
    bool budgeted_ = settings().tick_budget != ~0ul;
    alignas(64) u64 next_ = 0;
};

class OrderedQueue : public BlockQueue {
public:
    explicit OrderedQueue(Order order) : sequence_(execution.blocks, order) {}

    bool next(bool starved, u64 *block) override {
        if (!sequence_.left()) return false;
        return budget_.allows(started()) ? sequence_.next(starved, block) : skip_the_rest(starved);
    }

protected:
    u64 started() const { return execution.blocks - sequence_.left(); }

    Sequence sequence_;
    Budget budget_;
};

// The recorded blocks run before all others, so that they depend on nothing but the recorded memory.
class RecordingQueue : public OrderedQueue {
public:
    RecordingQueue(const Allowance &allowance, u64 ordinal, LatestLaunch *latest)
        : OrderedQueue(settings().order), allowance_(allowance), recording_{ordinal, &blocks_, nullptr, latest} {
        blocks_.clear();
        tracker.start_recording(allowance.most_bytes / kPageBytes, allowance.whole_buffer_bytes);
    }

    bool next(bool starved, u64 *block) override {
        if (starved && tracker.active() && started() > 1 && sequence_.left() && execution.ticks > kMaxEntangledTicks)
            tracker.give_up("its blocks wait for one another, and there are too many to record");
        if (tracker.active() && choose(starved, block)) return blocks_.push(*block), true;
        if (starved && tracker.active()) return false;
        // Blocks of a cooperative launch are all handed out before any runs.
        if (!execution.request.cooperative) finish();
        return OrderedQueue::next(starved, block);
    }

    u64 finish() {
        if (finished_) return ticks_;
        finished_ = true;
        ticks_ = execution.ticks;
        tracker.stop();
        recording_.problem = execution.fault ? "it faulted when it was recorded" : tracker.problem();
        write_recording(recording_);
        return ticks_;
    }

private:
    bool choose(bool starved, u64 *block) {
        if (starved || !started() || execution.request.cooperative) return sequence_.next(starved, block);
        if (!sequence_.left()) return false;
        if (!planned_) planned_ = true, whole_ = looks_small();
        if (whole_ && within(2 * allowance_.whole_ticks, allowance_.whole_bytes * 5 / 4))
            return sequence_.next(false, block);
        whole_ = false;
        if (sequence_.take(*block = 0)) return true;
        if (execution.ticks / started() > kTicksOfAHugeBlock) return false;
        if (tracker.page_count() * kPageBytes > allowance_.most_bytes / 2) return false;  // another might not fit
        if (sequence_.take(*block = execution.blocks - 1)) return true;
        while (++draws_ < kMaxSampledBlocks - 1 && within(allowance_.sample_ticks, allowance_.sample_bytes))
            if (sequence_.take(*block = draws_ == 1 ? 1 : mix(draws_) % execution.blocks)) return true;
        return false;
    }

    bool within(u64 ticks, u64 bytes) const {
        return execution.ticks <= ticks && tracker.page_count() * kPageBytes <= bytes;
    }

    // Judged by the blocks that have run.
    bool looks_small() const {
        u64 buffer_bytes = 0, share = execution.blocks / started();
        for (const Region *region : tracker.touched_regions()) buffer_bytes += region->size;
        return execution.ticks <= allowance_.whole_ticks / share &&
               (buffer_bytes <= allowance_.whole_bytes || tracker.bytes_accessed() <= allowance_.whole_bytes / share);
    }

    static inline Vector<u64> blocks_;
    Allowance allowance_;
    Recording recording_;
    bool planned_ = false, whole_ = false, finished_ = false;
    u64 draws_ = 0, ticks_ = 0;
};

}  // namespace

void run_unrecorded(Order order) {
    if (progress().sampled) return;
    if (order != Order::kForward) {
        OrderedQueue queue(order);
        return run_execution(queue);
    }
    const Settings &chosen = settings();
    execution.parallel = chosen.cores > 1 && !chosen.record && execution.blocks > 1 && !execution.request.cooperative;
    AscendingQueue queue;
    run_execution(queue);
}

u64 run_recorded(const Allowance &allowance, u64 ordinal, LatestLaunch *latest) {
    if (progress().sampled) execution.max_ticks = min(execution.max_ticks, kMaxTicksOnceSampled);
    RecordingQueue queue(allowance, ordinal, latest);
    run_execution(queue);
    return queue.finish();
}

bool fits_in_budget(u64 ticks) {
    if (ticks > settings().tick_budget - min(settings().tick_budget, progress().ticks)) become_sampled();
    return !progress().sampled;
}

void end_sampled_run_if_idle(bool new_kernel, bool library) {
    if (progress().ticks > settings().tick_budget || progress().launches >= settings().whole_launches) become_sampled();
    if (new_kernel) idle_seconds = idle_launches = 0;
    own_kernels += new_kernel && !library;
    if (!progress().sampled || ++idle_launches < kIdleLaunches || is_awaited()) return;
    fflush(stdout);
    cut_short();
}

}  // namespace cw
