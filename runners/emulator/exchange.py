"""Talks to the native runtime: tells a program's what to do, and has the replayer run launches."""

import signal
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from runners.devices.base import Job
from runners.emulator.exchange_journal import Journal, read_journal
from runners.emulator.exchange_wire import Malformed, Reader, Writer
from runners.emulator.native import replayer
from runners.launches import PAGE_BYTES, Fault, FaultKind, Order, Pages, Race, Replay, Rounding, Swaps
from runners.programs import RunRequest
from runners.sandbox import Ending, Limits, Outcome, layout, run_sandboxed
from runners.sandbox.limits import MB
from runners.toolchain import Toolchain

__all__ = ["JOURNAL", "Journal", "read_journal", "replay", "run_environment"]

JOURNAL = ".crosswarp-journal"

# One sandbox's results are all in memory at once, so it takes only so many jobs.
BATCH_JOBS, BATCH_BYTES = 256, 256 * MB
REPLAY_LIMITS = Limits(disk_bytes=2048 * MB)
# Ticks end a hang long before these do. They are for the emulator's own faults.
SPARE_SECONDS, SLOWEST_TICKS_PER_SECOND, LONGEST_SECONDS = 20, 20_000_000, 3600


def run_environment(device_name: str, request: RunRequest) -> dict[str, str]:
    """The variables that runtime/settings.cpp reads."""
    conditions = request.conditions
    settings = {
        "DEVICE": device_name,
        "JOURNAL": f"{layout.WORK}/{JOURNAL}",
        "ORDER": list(Order).index(conditions.order),
        "ROUNDING": list(Rounding).index(conditions.rounding),
        "POISON": conditions.poison,
        "MAX_TICKS": conditions.max_ticks,
        "RECORD": int(request.record),
        "TICK_BUDGET": request.tick_budget,
        "WHOLE_LAUNCHES": request.whole_launches,
        "AWAITED_KERNELS": request.awaited_kernels,
        "SHARED_BYTES": request.shared_bytes,
    }
    return {f"CROSSWARP_{name}": str(value) for name, value in settings.items() if value is not None}


def replay(
    toolchain: Toolchain, device_name: str, binary: bytes, module_ids: Sequence[str], jobs: Sequence[Job]
) -> list[Replay]:
    """Runs each job on the kernels of `binary`, a device.so. The arrays of the results are read-only."""
    if not jobs:
        return []
    with tempfile.TemporaryDirectory(prefix="crosswarp-") as name:
        folder = Path(name)
        (folder / "device.so").write_bytes(binary)
        inputs = {"/replayer": replayer(toolchain), "/replay": folder}

        def run(batch: Sequence[Job]) -> list[Replay]:
            with (folder / "jobs").open("wb") as file:
                file.writelines(_encode(module_ids, batch).parts)
            names = [f"result-{number}" for number in range(len(batch))]
            command = ["/replayer", device_name, "/replay/device.so", "/replay/jobs"]
            limits = replace(REPLAY_LIMITS, seconds=SPARE_SECONDS + 4 * sum(map(_seconds, batch)))
            outcome = run_sandboxed(toolchain, command, inputs=inputs, collect=names, limits=limits)
            if outcome.ending is not Ending.EXITED and len(batch) > 1:
                half = len(batch) // 2
                return run(batch[:half]) + run(batch[half:])
            return [_result(job, number, outcome, limits) for number, job in enumerate(batch)]

        return [result for batch in _batches(jobs) for result in run(batch)]


def _batches(jobs: Sequence[Job]) -> Iterator[Sequence[Job]]:
    start = size = 0
    for end, job in enumerate(jobs, 1):
        size += job.launch.memory.data.nbytes
        if size >= BATCH_BYTES or end - start == BATCH_JOBS or end == len(jobs):
            yield jobs[start:end]
            start, size = end, 0


def _seconds(job: Job) -> int:
    return min(SPARE_SECONDS + job.conditions.max_ticks // SLOWEST_TICKS_PER_SECOND, LONGEST_SECONDS)


def _encode(module_ids: Sequence[str], jobs: Sequence[Job]) -> Writer:
    file = Writer()
    file.words(len(module_ids))
    for module_id in module_ids:
        file.text(module_id)
    memories = {id(job.launch.memory): job.launch.memory for job in jobs}
    file.words(len(memories))
    for memory in memories.values():
        file.pages(memory)
    file.words(len(jobs))
    for job in jobs:
        conditions, body = job.conditions, Writer()
        body.words(conditions.max_ticks, list(Order).index(conditions.order), list(Rounding).index(conditions.rounding))
        body.words(conditions.poison, list(memories).index(id(job.launch.memory)))
        body.launch(replace(job.launch, blocks=()) if job.launch.problem else job.launch)  # its memory is missing
        file.words(_seconds(job))
        file.blob(b"".join(body.parts))
    return file


def _result(job: Job, number: int, outcome: Outcome, limits: Limits) -> Replay:
    if job.launch.problem:
        return _failed(job, FaultKind.UNSUPPORTED, f"The launch cannot be replayed because {job.launch.problem}.")
    try:
        return _decode(job, Reader(outcome.files.get(f"result-{number}", b"")))
    except Malformed:
        return _failed(job, *_why_no_result(number, outcome, limits))


def _decode(job: Job, result: Reader) -> Replay:
    fault, ticks = result.fault(), result.word()
    divides_by_zero, shifts_too_far, printed = result.flag(), result.flag(), result.blob()
    races = tuple(Race(message, same_wave) for same_wave in (False, True) if (message := result.text()))
    rows = result.array().tolist()
    swaps = frozenset(map(Swaps, rows[::3], rows[1::3], rows[2::3]))
    memory = result.pages()
    marks = result.rows(len(memory.addresses))
    fault = fault and replace(fault, kernel=job.launch.kernel)
    return Replay(fault, memory, marks, printed, ticks, races, divides_by_zero, shifts_too_far, swaps)


def _why_no_result(number: int, outcome: Outcome, limits: Limits) -> tuple[FaultKind, str]:
    if outcome.ending is not Ending.EXITED:
        return FaultKind.UNSUPPORTED, f"The replay was stopped because {limits.describe(outcome.ending)}."
    endings = outcome.stdout.decode(errors="replace").splitlines()
    if any(f"{number} {limit.value}" in endings for limit in (signal.SIGXCPU, signal.SIGKILL)):
        return FaultKind.UNSUPPORTED, "The replay was stopped because it took too long."
    if any(ending.startswith(f"{number} ") for ending in endings):
        return FaultKind.CRASH, "The kernel crashed the emulator, as by writing far outside a local array."
    reason = outcome.stderr.decode(errors="replace").strip()[:500] or f"it ended with status {outcome.status}"
    return FaultKind.UNSUPPORTED, f"The replayer gave no result: {reason}"


def _failed(job: Job, kind: FaultKind, message: str) -> Replay:
    nothing = np.zeros((0, PAGE_BYTES), np.uint8)
    return Replay(Fault(kind, message, job.launch.kernel), Pages(np.zeros(0, np.uint64), nothing), nothing)
