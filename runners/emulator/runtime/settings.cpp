#include "settings.h"

#include <sched.h>
#include <stdio.h>
#include <unistd.h>

namespace cw {
namespace {

constexpr u32 kMaxCores = 64;

constexpr Chip amd_chip(const char *device, u32 lanes) {
    // A dispatch packet counts the threads of each dimension in 32 bits.
    return {device, lanes, 1024, {1024, 1024, 1024}, {0x7fffffff, 65536, 65536}, 0xffffffff, 65536, 65536, false};
}

constexpr Chip kChips[] = {
    {"emu-sm90", 32, 1024, {1024, 1024, 64}, {0x7fffffff, 65535, 65535}, ~0ul, 48 * 1024, 227 * 1024, true},
    amd_chip("emu-gfx1100", 32),
    amd_chip("emu-gfx942", 64),
    amd_chip("emu-gfx90a", 64),
};

Settings the_settings;
Chip the_chip;

u64 number(const char *variable, u64 otherwise) {
    const char *text = getenv(variable);
    return text ? strtoul(text, nullptr, 10) : otherwise;
}

const Chip *chip_named(const char *device) {
    for (const Chip &chip : kChips)
        if (!strcmp(chip.device, device)) return &chip;
    fprintf(stderr, "The emulator has no device named %s.\n", device);
    _exit(2);
}

void read_environment() {
    cpu_set_t allowed;
    u64 cores = sched_getaffinity(0, sizeof allowed, &allowed) ? 1 : CPU_COUNT(&allowed);
    const char *device = getenv("CROSSWARP_DEVICE");
    the_chip = *(device ? chip_named(device) : kChips);
    if (u64 bytes = number("CROSSWARP_SHARED_BYTES", 0)) the_chip.shared_bytes = the_chip.opt_in_shared_bytes = bytes;
    the_settings = {
        .chip = &the_chip,
        .order = Order(number("CROSSWARP_ORDER", 0)),
        .rounding = Rounding(number("CROSSWARP_ROUNDING", 0)),
        .poison = u8(number("CROSSWARP_POISON", 0)),
        .max_ticks = number("CROSSWARP_MAX_TICKS", 2'000'000'000),
        .record = number("CROSSWARP_RECORD", 0) != 0,
        .tick_budget = number("CROSSWARP_TICK_BUDGET", ~0ul),
        .whole_launches = number("CROSSWARP_WHOLE_LAUNCHES", ~0ul),
        .awaited_kernels = number("CROSSWARP_AWAITED_KERNELS", 0),
        .journal = getenv("CROSSWARP_JOURNAL"),
        .cores = u32(min<u64>(cores, kMaxCores)),
    };
}

}  // namespace

Settings &settings() {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_environment);
    return the_settings;
}

const Chip &chip() { return *settings().chip; }

}  // namespace cw
