// Work that a library such as cuBLAS does for the program, with no kernel of the program's own.
#include <fenv.h>

#include "sampling.h"

namespace cw {
namespace {

constexpr u64 kTicksOfACall = 4000;
constexpr u64 kMaxDescriptions = 1024;
constexpr const char *kMoreCalls = "...";  // MORE_CALLS in runners/programs.py
constexpr int kRoundingModes[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD};

Vector<u64> described;  // digests; guarded by launch_mutex

// The journal gets each description once.
bool note_if_new(const char *description) {
    if (described.size() > kMaxDescriptions) return false;
    u64 digest = 0;
    for (const char *letter = description; *letter; ++letter) digest = mix(digest + *letter);
    for (u64 known : described)
        if (known == digest) return false;
    described.push(digest);
    Writer entry;
    entry.text(described.size() > kMaxDescriptions ? kMoreCalls : description);
    add_entry(EntryKind::kLibraryCall, entry);
    free(entry.bytes.begin());
    return true;
}

}  // namespace

bool run_library_call(const char *description, u64 ticks, bool (*work)(const void *), const void *data) {
    Holding holding(launch_mutex);
    end_sampled_run_if_idle(note_if_new(description), true);
    ++progress().launches;
    if (!fits_in_budget(kTicksOfACall + ticks)) return true;
    progress().ticks += kTicksOfACall + ticks;

    fenv_t hosts;
    fegetenv(&hosts);
    fesetenv(FE_DFL_ENV);
    fesetround(kRoundingModes[u32(settings().rounding)]);
    bool done = work(data);
    fesetenv(&hosts);
    return done;
}

}  // namespace cw
