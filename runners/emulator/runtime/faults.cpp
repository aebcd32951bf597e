// Puts what went wrong in a kernel into words, and ends the launch.
#include <ctype.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>

#include "block.h"

namespace cw {
namespace {

constexpr int kCrashSignals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP};
constexpr u64 kSignalStackBytes = 128 * 1024;

Mutex fault_mutex;
struct sigaction earlier_actions[NSIG];
constinit thread_local const char *place;  // a sentence, from an interpreter that knows its instruction

// The first fault stands.
void describe(Fault &fault, FaultKind kind, const Dim *block, const Dim *thread, const char *what, va_list arguments) {
    Holding holding(fault_mutex);
    if (fault) return;
    char *text = fault.message;
    int room = sizeof fault.message - 1;
    int length = block ? snprintf(text, room, "In kernel %s, thread (%u, %u, %u) of block (%u, %u, %u) ", kernel_name(),
                                  thread->x, thread->y, thread->z, block->x, block->y, block->z)
                       : snprintf(text, room, "Kernel %s ", kernel_name());
    vsnprintf(text + length, room - length, what, arguments);
    strcat(text, ".");
    if (length = strlen(text); running && place) snprintf(text + length, room + 1 - length, " %s", place);
    fault.kind = kind;
}

void on_crash(int signal, siginfo_t *details, void *) {
    if (!running) {
        // The host code's own crash goes where it would have gone.
        sigaction(signal, &earlier_actions[signal], nullptr);
        if (details->si_code <= 0 || signal == SIGTRAP) raise(signal);
        return;
    }
    u64 address = u64(details->si_addr);
    if (signal == SIGFPE) fail(FaultKind::kCrash, "crashed in an integer division");
    if (signal == SIGILL || signal == SIGTRAP) fail(FaultKind::kCrash, "reached code that should never run");
    if (u64(running->stack_low) - address <= Stacks::kGuardBytes) fail(FaultKind::kCrash, "overflowed its stack");
    fail(FaultKind::kCrash, "crashed on a bad address, as by an index outside a local array or a bad function pointer");
}

void install_handlers() {
    struct sigaction action = {};
    action.sa_sigaction = on_crash;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER;  // it never returns, so nothing would unblock the signal
    for (int signal : kCrashSignals) sigaction(signal, &action, &earlier_actions[signal]);
}

}  // namespace

const char *kernel_name() {
    static char name[256];
    const char *mangled = execution.request.kernel->name;
    snprintf(name, sizeof name, "%s", mangled);
    if (strncmp(mangled, "_Z", 2)) return name;
    bool nested = mangled[2] == 'N';
    const char *next = mangled + 2 + nested;
    do {
        next += *next == 'L';
        if (!isdigit(*next)) break;
        char *start;
        u64 length = strtoul(next, &start, 10);
        length = strnlen(start, length);
        snprintf(name, sizeof name, "%.*s", int(length), start);
        next = start + length;
    } while (nested);
    return name;
}

void catch_crashes() {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    static thread_local bool has_signal_stack;
    if (has_signal_stack) return;
    has_signal_stack = true;
    stack_t stack = {.ss_sp = map_lazily(kSignalStackBytes), .ss_size = kSignalStackBytes};
    sigaltstack(&stack, nullptr);
    pthread_once(&once, install_handlers);
}

void fail_launch(FaultKind kind, const char *what, ...) {
    va_list arguments;
    va_start(arguments, what);
    describe(execution.fault, kind, nullptr, nullptr, what, arguments);
    va_end(arguments);
    execution.stop();
}

void fail_thread(FaultKind kind, Dim block, Dim thread, const char *what, ...) {
    va_list arguments;
    va_start(arguments, what);
    describe(execution.fault, kind, &block, &thread, what, arguments);
    va_end(arguments);
    execution.stop();
}

void fail(FaultKind kind, const char *what, ...) {
    va_list arguments;
    va_start(arguments, what);
    describe(execution.fault, kind, &running->block, &running->thread, what, arguments);
    va_end(arguments);
    execution.stop();
    abandon_turn();
}

void report_survived(const char *what, ...) {
    va_list arguments;
    va_start(arguments, what);
    describe(execution.survived_fault, FaultKind::kOutOfBounds, &running->block, &running->thread, what, arguments);
    va_end(arguments);
    execution.survived_fault.survived = true;
}

}  // namespace cw

void cw_trap() { cw::fail(cw::FaultKind::kTrap, "ran a trap instruction"); }

void cw_divided_by_zero() { __atomic_store_n(&cw::execution.divided_by_zero, true, __ATOMIC_RELAXED); }
extern "C" void cw_shifted_too_far() { __atomic_store_n(&cw::execution.shifted_too_far, true, __ATOMIC_RELAXED); }

// These two are for runners/rdna3 alone.
extern "C" void cw_fault_place(const char *sentence) { cw::place = sentence; }
extern "C" [[noreturn]] void cw_fault(const char *what) { cw::fail(cw::FaultKind::kCrash, "%s", what); }

void cw_unsupported(const char *what) {
    cw::fail(cw::FaultKind::kUnsupported, "used something that the emulator does not support: %s", what);
}
