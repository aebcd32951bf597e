// Chooses the blocks of a program's launch that run, and those that are recorded.
#pragma once

#include "recorder.h"

namespace cw {

// How much of one launch may be recorded.
struct Allowance {
    u64 whole_ticks, whole_bytes;    // a launch within these is recorded whole
    u64 sample_ticks, sample_bytes;  // of any other, the first block, the last, and more while these last
    u64 most_bytes;                  // beyond which the recording is given up
    u64 whole_buffer_bytes;          // a buffer up to this size is kept whole if any of it is touched
};

// Each runs the launch that `execution` holds, as far as the run's budget of ticks lets it.
void run_unrecorded(Order order);
u64 run_recorded(const Allowance &allowance, u64 ordinal, LatestLaunch *latest);  // gives the ticks that were recorded

bool fits_in_budget(u64 ticks);  // the run becomes a sampled one if not
void end_sampled_run_if_idle(bool new_kernel, bool library);

}  // namespace cw
