// A program's launches: which are recorded, and what the journal is told about each kernel.
#include <stdio.h>

#include "sampling.h"

namespace cw {
namespace {

constexpr u64 kTicksOfALaunch = 4000;  // so that the budget bounds a run of countless empty ones too
constexpr u64 kMaxHeldOutput = kMegabyte;

constexpr u64 kSmallBuffer = 64 * 1024;
constexpr Allowance kGenerous{20'000'000, 8 * kMegabyte, 5'000'000, 2 * kMegabyte, 80 * kMegabyte, kSmallBuffer};
constexpr Allowance kModest{4'000'000, 2 * kMegabyte, 1'000'000, kMegabyte / 2, 16 * kMegabyte, kSmallBuffer};
constexpr Allowance kFrugal{100'000, kMegabyte / 4, 0, 0, 8 * kMegabyte, 0};
constexpr Allowance kLastResort{100'000, kMegabyte / 16, 0, 0, kMegabyte / 4, 0};

constexpr u64 kRecordedBytes = 128 * kMegabyte;
constexpr u32 kMaxKeptShapes = 3;
constexpr u64 kKeptOrdinals[] = {1, 30};
// Any launch may turn out to be the last, so each is recorded: first in full, later in part, as this work adds up.
constexpr u64 kGenerousLaunches = 16, kGenerousTicks = 30'000'000, kModestLaunches = 500, kModestTicks = 100'000'000;
constexpr u64 kTicksForLatestOnceSampled = 300'000'000;

constexpr const char *kLibraryPrefixes[] = {"_ZN3cub", "_ZN6thrust", "_ZN7rocprim", "_ZN6hipcub"};

struct Tally {
    u64 launches, configurations;
};

struct KernelHistory {
    const Kernel *kernel;
    bool library;
    Tally *tally;
    u64 kept_shapes[kMaxKeptShapes];
    u32 kept_shape_count;
    LatestLaunch latest;
    u64 latest_ticks;
    u32 reported_faults;  // a bit for each kind; that of kNone stands for a survived one
};

Vector<KernelHistory *> histories;
u64 latest_ticks_once_sampled;
Vector<char> held_output;

[[gnu::destructor]] void write_held_output() {
    if (held_output.size()) fwrite(held_output.begin(), 1, held_output.size(), stdout);
    held_output.clear();
}

KernelHistory &history_of(const LaunchRequest &request) {
    for (KernelHistory *history : histories)
        if (history->kernel == request.kernel) return *history;
    KernelHistory &history = *zeroed<KernelHistory>();
    histories.push(&history);
    history.kernel = request.kernel;
    for (const char *prefix : kLibraryPrefixes)
        history.library |= !strncmp(request.kernel->name, prefix, strlen(prefix));
    Writer entry;
    entry.word(0), entry.word(0);
    entry.text(request.module->id);
    entry.text(request.kernel->name);
    history.tally = add_entry(EntryKind::kTally, entry)->payload<Tally>();
    free(entry.bytes.begin());
    return history;
}

u64 shape_of(const LaunchRequest &request) {
    Dim grid = request.grid, block = request.block;
    const u32 parts[] = {grid.x, grid.y, grid.z, block.x, block.y, block.z, request.dynamic_shared_bytes};
    u64 digest = 0;
    for (u32 part : parts) digest = mix(digest + part + 1);
    return digest;
}

bool is_worth_keeping(KernelHistory &history, u64 ordinal, u64 shape) {
    if (ordinal && recorded_bytes() > kRecordedBytes / 2) return false;
    bool known = false;
    for (u32 index = 0; index < history.kept_shape_count; ++index) known |= history.kept_shapes[index] == shape;
    if (!known && history.kept_shape_count < kMaxKeptShapes)
        return history.kept_shapes[history.kept_shape_count++] = shape, true;
    for (u64 kept : kKeptOrdinals)
        if (ordinal == kept) return true;
    return false;
}

const Allowance &allowance_for(const KernelHistory &history, u64 ordinal, bool kept) {
    if (recorded_bytes() > kRecordedBytes) return kLastResort;
    if (recorded_bytes() > kRecordedBytes * 3 / 4) return kFrugal;
    bool roomy = recorded_bytes() < kRecordedBytes / 2;
    if (!ordinal) return roomy ? kGenerous : kModest;
    if (roomy && ordinal < kGenerousLaunches && history.latest_ticks < kGenerousTicks) return kGenerous;
    return kept || (ordinal < kModestLaunches && history.latest_ticks < kModestTicks) ? kModest : kFrugal;
}

void run(KernelHistory &history, u64 ordinal, u64 shape) {
    // The libraries' scans rely on blocks starting in ascending order.
    if (history.library || !settings().record)
        return run_unrecorded(history.library ? Order::kForward : settings().order);
    bool sampled = progress().sampled;
    if (sampled && ordinal && latest_ticks_once_sampled > kTicksForLatestOnceSampled) return;
    bool kept = is_worth_keeping(history, ordinal, shape);
    u64 ticks = run_recorded(allowance_for(history, ordinal, kept), ordinal, kept ? nullptr : &history.latest);
    if (kept) history.latest.discard();
    if (ordinal) history.latest_ticks += ticks;
    if (ordinal && sampled) latest_ticks_once_sampled += ticks;
}

void report(KernelHistory &history, const Fault &fault) {
    u32 flag = 1u << (fault.survived ? 0 : u32(fault.kind));
    if (!fault || history.reported_faults & flag) return;
    history.reported_faults |= flag;
    note_fault(fault, history.kernel->name);
    if (fault.kind == FaultKind::kAssert || !settings().journal) fprintf(stderr, "%s\n", fault.message);
}

LaunchStatus status_of(const Fault &fault) {
    switch (fault.kind) {
        case FaultKind::kNone: return LaunchStatus::kDone;
        case FaultKind::kOutOfBounds: return LaunchStatus::kBadAddress;
        case FaultKind::kAssert: return LaunchStatus::kAssert;
        default: return LaunchStatus::kFailed;
    }
}

}  // namespace

void flush_printed() {
    Holding holding(launch_mutex);
    write_held_output();
}

LaunchStatus launch(const LaunchRequest &request) {
    load(request.module);
    Holding holding(launch_mutex);
    KernelHistory &history = history_of(request);
    if (LaunchStatus status = prepare_execution(request); status != LaunchStatus::kDone)
        return report(history, execution.fault), status;

    end_sampled_run_if_idle(!history.tally->launches, history.library);
    u64 shape = shape_of(request), ordinal = history.tally->launches++;
    history.tally->configurations = mix(history.tally->configurations) + shape;
    ++progress().launches;
    bool inputs_are_real = !progress().sampled;
    run(history, ordinal, shape);
    progress().ticks += kTicksOfALaunch + execution.ticks;

    const Vector<char> &printed = take_printed();
    held_output.append(printed.begin(), printed.size());
    if (held_output.size() > kMaxHeldOutput) write_held_output();
    // After skipped work a kernel may be given nonsense, so what it does wrong says nothing about the program.
    if (!inputs_are_real && execution.fault.kind != FaultKind::kUnsupported) return LaunchStatus::kDone;
    report(history, execution.survived_fault);
    report(history, execution.fault);
    return status_of(execution.fault);
}

}  // namespace cw
