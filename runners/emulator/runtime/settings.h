// What this process was asked to do. exchange.py's run_environment writes it; a replay sets it for each job.
#pragma once

#include "support.h"

namespace cw {

// In the order of the Python enumerations.
enum class Order : u8 { kForward, kReverse, kShuffled };
enum class Rounding : u8 { kNearest, kUp, kDown };

struct Settings {
    const Chip *chip;
    Order order;
    Rounding rounding;
    u8 poison;
    u64 max_ticks;
    bool record;
    u64 tick_budget;
    u64 whole_launches;  // later ones are only sampled, whatever is left of the budget
    u64 awaited_kernels;  // of the program's own, before which a sampled run is not ended as idle
    const char *journal;  // its path; null for none
    u32 cores;
};

Settings &settings();

}  // namespace cw
