#include "job.h"

#include <stdio.h>
#include <sys/uio.h>
#include <unistd.h>

#include "../races.h"
#include "../swaps.h"
#include "../symbols.h"

namespace cw {
namespace {

constexpr u64 kExtraPages = 64 * kMegabyte / kPageBytes;  // that a job may touch, beyond twice those that it is given

class ListedQueue : public BlockQueue {
public:
    ListedQueue(const u64 *blocks, u64 count) : blocks_(blocks), sequence_(count, settings().order) {}

    bool next(bool starved, u64 *block) override {
        if (!sequence_.next(starved, block)) return false;
        if (blocks_) *block = blocks_[*block];
        return true;
    }

private:
    const u64 *blocks_;  // null for all
    Sequence sequence_;
};

[[gnu::format(printf, 1, 2)]] bool cannot_replay(const char *why, ...) {
    __builtin_va_list arguments;
    __builtin_va_start(arguments, why);
    execution.fault.kind = FaultKind::kUnsupported;
    vsnprintf(execution.fault.message, sizeof execution.fault.message, why, arguments);
    __builtin_va_end(arguments);
    return false;
}

bool find_kernel(Reader &job, const Vector<const Module *> &modules, LaunchRequest &request) {
    Blob id = job.blob(), name = job.blob();
    for (const Module *module : modules)
        for (const Kernel *kernel = module->kernels; kernel < module->kernels + module->kernel_count; ++kernel)
            if (id.is(module->id) && name.is(kernel->name))
                return request.module = module, request.kernel = kernel, true;
    return cannot_replay("The code has no kernel named %.*s.", int(name.size), name.data);
}

bool pack_arguments(Reader &job, LaunchRequest &request) {
    const Kernel &kernel = *request.kernel;
    if (u64 count = job.word(); count != kernel.parameter_count)
        return cannot_replay("The launch has %lu arguments, and the kernel takes %u.", count, kernel.parameter_count);
    u64 size = 1;
    for (u32 index = 0; index < kernel.parameter_count; ++index)
        size = max<u64>(size, kernel.parameters[index].offset + kernel.parameters[index].size);
    char *packed = zeroed<char>(size);
    for (u32 index = 0; index < kernel.parameter_count; ++index) {
        Blob argument = job.blob();
        Parameter parameter = kernel.parameters[index];
        if (argument.size != parameter.size)
            return cannot_replay("Argument %u of the launch has %lu bytes, and the kernel takes %u.", index + 1,
                                 argument.size, parameter.size);
        memcpy(packed + parameter.offset, argument.data, argument.size);
    }
    request.arguments = packed;
    return true;
}

template <class Visit> void for_each_variable(const Vector<const Module *> &modules, Visit visit) {
    for (const Module *module : modules)
        for (const Symbol *symbol = module->symbols; symbol < module->symbols + module->symbol_count; ++symbol)
            if (!(symbol->flags & kExternalSymbol)) visit(module, symbol);
}

bool place_buffer(Reader &job, const Vector<const Module *> &modules, Vector<const Symbol *> &placed) {
    u64 address = job.word(), size = job.word();
    Blob name = job.blob(), id = job.blob();
    bool pristine = job.word(), is_variable = false;
    Region *region = nullptr;
    for_each_variable(modules, [&](const Module *module, const Symbol *symbol) {
        if (is_variable || !name.is(symbol->name) || (id.size && !id.is(module->id)) || placed.contains(symbol)) return;
        is_variable = true;
        placed.push(symbol);
        if ((region = place_symbol(module, symbol, address))) region->preset = pristine;
    });
    if (!is_variable) region = place_region(address, size, Memory::kDevice);
    if (!region)
        return cannot_replay("The buffer at %#lx does not start a megabyte of device memory, or overlaps another.",
                             address);
    if (size >= kMegabyte && size <= 16 * kMegabyte)
        madvise(reinterpret_cast<void *>(address), round_up(size, 2 * kMegabyte), MADV_HUGEPAGE);
    return true;
}

bool place_buffers(Reader &job, const Vector<const Module *> &modules) {
    Vector<const Symbol *> placed;
    for (u64 count = job.word(); count--;)
        if (!place_buffer(job, modules, placed)) return false;
    u64 address = kUnrecordedSymbolsStart;
    for_each_variable(modules, [&](const Module *module, const Symbol *symbol) {
        if (placed.contains(symbol)) return;
        if (Region *region = place_symbol(module, symbol, address))
            region->hidden = true;
        else
            cannot_replay("There is no room for the variable %s.", symbol->name);
        address += footprint(symbol->size);
    });
    if (execution.fault) return false;
    link_modules(modules);
    return true;
}

void run(Reader job, const Vector<const Module *> &modules, const Vector<GivenPages> &memories) {
    Settings &chosen = settings();
    chosen.max_ticks = job.word();
    chosen.order = Order(job.word());
    chosen.rounding = Rounding(job.word());
    chosen.poison = job.word();
    GivenPages given = memories[job.word()];

    LaunchRequest request{};
    if (!find_kernel(job, modules, request)) return;
    request.grid = job.dim();
    request.block = job.dim();
    request.dynamic_shared_bytes = job.word();
    request.allowed_dynamic_shared_bytes = job.word();
    request.cooperative = job.word();
    if (!pack_arguments(job, request)) return;
    bool whole = job.word();
    Blob blocks = job.blob();
    if (!place_buffers(job, modules) || prepare_execution(request) != LaunchStatus::kDone) return;

    u64 count = whole ? execution.blocks : blocks.size / sizeof(u64);
    for (u64 index = 0; !whole && index < count; ++index)
        if (blocks.words()[index] >= execution.blocks)
            return void(cannot_replay("A chosen block lies outside the grid."));
    execution.replaying = true;
    tracker.start_replay(2 * given.count + kExtraPages, given);
    ListedQueue queue(whole ? nullptr : blocks.words(), count);
    run_execution(queue);
}

// False if the disk is full.
bool write_all(int file, const Vector<iovec> &parts) {
    constexpr u64 kPartsPerCall = 1024;
    for (u64 first = 0; first < parts.size(); first += kPartsPerCall) {
        u64 count = min(kPartsPerCall, parts.size() - first);
        long expected = 0;
        for (u64 index = first; index < first + count; ++index) expected += parts[index].iov_len;
        if (writev(file, &parts[first], count) != expected) return false;
    }
    return true;
}

void write_result(int file) {
    const Fault &fault = execution.fault ? execution.fault : execution.survived_fault;
    const Vector<char> &printed = take_printed();
    const Vector<Page *> &pages = tracker.sorted_pages();
    Writer head;
    head.word(u64(fault.kind));
    head.word(fault.survived);
    head.text(fault.message);
    head.word(execution.ticks);
    head.word(execution.divided_by_zero);
    head.word(execution.shifted_too_far);
    head.blob(printed.begin(), printed.size());
    for (const Race &race : races_found) head.text(race.message);
    write_swaps(head);
    head.word(pages.size() * sizeof(u64));
    for (const Page *page : pages) head.word(page->address);

    u64 bytes = pages.size() * kPageBytes;
    Vector<iovec> parts;
    parts.push({head.bytes.begin(), head.bytes.size()});
    parts.push({&bytes, sizeof bytes});
    for (const Page *page : pages) parts.push({reinterpret_cast<void *>(page->address), kPageBytes});
    parts.push({&bytes, sizeof bytes});
    for (const Page *page : pages) {
        u8 *marks = page->bytes;
        for (u64 index = 0; index < kPageBytes; ++index) marks[index] &= ~kPlainlyWritten;
        parts.push({marks, kPageBytes});
    }
    if (!write_all(file, parts)) perror("The result could not be written");
}

}  // namespace

void replay_job(Reader job, const Vector<const Module *> &modules, const Vector<GivenPages> &memories,
                int result_file) {
    run(job, modules, memories);
    write_result(result_file);
}

}  // namespace cw
