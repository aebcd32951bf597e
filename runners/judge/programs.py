"""Judges a whole program, host code included: its copies, output, files and exit status."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

from runners.devices.base import DeviceCode
from runners.judge.copies import (
    Shape,
    Witnesses,
    compare_bytes,
    compare_copies,
    describe,
    in_the_originals_order,
    shapes,
)
from runners.judge.elements import Declared
from runners.judge.hidden import ARENA
from runners.judge.library_calls import compare_library_calls, refused_call
from runners.judge.names import counterpart, instance_name
from runners.judge.outcomes import Outcome, agrees, combined, differs, unproven
from runners.judge.reference import ORDERS, ROUNDINGS, Reference
from runners.judge.text import compare_text
from runners.launches import Conditions, FaultKind, Launch
from runners.programs import Run

# The original's first run has zeros in fresh memory, as GPUs mostly do. The port's has poison, as the reruns do.
FIRST_RUN = Conditions(poison=0)
PORT_RUN = ORDERS[0]
RERUN = replace(ORDERS[1], poison=PORT_RUN.poison)  # the other poison, read as a double, passes for zero


@dataclass(frozen=True)
class OriginalRun:
    code: DeviceCode
    run: Run
    rerun: Callable[[Conditions], Run]
    references: Callable[[], Sequence[Reference]]  # of its recorded launches

    @cached_property
    def reordered(self) -> list[Run]:
        return self._usable([self.rerun(RERUN)])

    @cached_property
    def rounded(self) -> list[Run]:
        return self._usable([self.rerun(Conditions(rounding=each.rounding, poison=0)) for each in ROUNDINGS])

    @property
    def whole_launches(self) -> int | None:
        """Of a sampled run: how many a port must run whole to reach the last copy whose data is real.

        Both sides' host code then sees nonsense from the same point on. Libraries each launch as they please.
        """
        if not self.run.sampled:
            return None
        last = max((copy.after_launches for copy in self.run.copies), default=0)
        return 0 if _uses_libraries(self.run, self.code) else last

    @property
    def own_kernels(self) -> int:
        """How many it launches, libraries' aside."""
        return _own_kernels(self.run, self.code)

    def _usable(self, reruns: Sequence[Run]) -> list[Run]:
        whole = (run for run in reruns if self.run.sampled or not (run.stopped or run.sampled))
        return [run for run in whole if all(fault.survived for fault in run.faults)]

    @property
    def witnesses(self) -> Witnesses:
        return Witnesses(
            lambda: [run.copies for run in self.reordered],
            lambda: [run.copies for run in self.rounded],
            self.references,
        )

    @property
    def problem(self) -> str:
        """Why no port can be judged against this run. Two runs that fail alike prove nothing."""
        run = self.run
        for fault in run.faults:
            if fault.kind is FaultKind.UNSUPPORTED:
                return f"The emulator cannot run the original. {fault.message}"
        if refused := refused_call(run):
            return refused
        if run.sampled:
            return ""
        if fatal := [fault for fault in run.faults if not fault.survived]:
            return f"The original itself faults. {fatal[0].message}"
        if run.stopped:
            return f"The original did not finish: {run.stopped}."
        if run.status != 0:
            return f"The original exits with status {run.status}{_last_words(run)}"
        if not (run.tallies or run.library_calls) and any(kernel.path for kernel in self.code.contents.kernels):
            return f"The original launches no kernel with these arguments{_last_words(run)}"
        if not (run.copies or run.stdout or run.stderr or run.files):
            return "The original copies, prints and writes nothing, so there is nothing to compare."
        return ""


def judge_run(original: OriginalRun, port: Run, port_code: DeviceCode) -> Outcome:
    for fault in port.faults:
        if fault.kind is FaultKind.UNSUPPORTED:
            return unproven(f"The emulator cannot run the port. {fault.message}")
    if original.run.sampled:
        return combined(_sampled_outcomes(original, port, port_code))
    return combined(_outcomes(original, port, port_code))


def _outcomes(original: OriginalRun, port: Run, port_code: DeviceCode) -> Iterator[Outcome]:
    run = original.run
    if faults := [fault for fault in port.faults if not (fault.survived and run.faults)]:
        # Poison in memory that was never written can send a faithful port astray, and its original with it.
        yield differs(faults[0].message) if original.reordered else _needs_zeros()
        return
    if port.stopped or port.sampled:
        why = port.stopped or "it did many times the original's work"
        yield differs(f"The port did not finish: {why}.") if original.reordered else _needs_zeros()
        return
    yield from _new_errors(run, port)
    with_libraries = _uses_libraries(run, original.code) or _uses_libraries(port, port_code)
    copies = in_the_originals_order(run.copies, port.copies)
    yield from compare_copies(run.copies, copies, original.witnesses, with_libraries=with_libraries)
    yield compare_library_calls(run, port)

    def reruns() -> list[Run]:
        return original.reordered + original.rounded

    yield compare_text("The output", run.stdout, port.stdout, lambda: [each.stdout for each in reruns()])
    if not run.faults:  # which the emulator reports there
        yield compare_text("The error output", run.stderr, port.stderr, lambda: [each.stderr for each in reruns()])
    yield from map(partial(_compare_file, original, port), sorted({*run.files, *port.files}))
    if port.status != run.status:
        found = f"The port exits with status {port.status}, and the original with {run.status}."
        yield unproven(found) if any(each.status != run.status for each in reruns()) else differs(found)


def _sampled_outcomes(original: OriginalRun, port: Run, port_code: DeviceCode) -> Iterator[Outcome]:
    """Results mean nothing once blocks are skipped. What the host sets up, and the shape of what it does, still do."""
    run, whole = original.run, original.whole_launches or 0
    if port.late_copies and (skipped := port.late_copies[0].after_launches) <= whole and skipped:
        whole = skipped - 1
        yield agrees(f"The port does far more work, so data was compared only until launch {skipped:,}.")
    before = [[copy for copy in each.copies if copy.after_launches <= whole] for each in (run, port)]
    with_libraries = _uses_libraries(run, original.code) or _uses_libraries(port, port_code)
    if not (port.tallies or port.library_calls):
        why = port.faults[0].message if port.faults else f"It exits with status {port.status}{_last_words(port)}"
        yield (
            unproven(f"The port did not finish: {port.stopped}.")
            if port.stopped
            else differs(f"The port launches no kernel. {why}")
        )
        return
    yield from _new_errors(run, port)
    if whole and (not port.sampled or not all(fault.survived for fault in port.faults)):
        why = port.faults[0].message if port.faults else port.stopped or f"It exits with status {port.status}."
        yield unproven(f"The port does not get as far as the original, which is too large to run whole. {why}")
        return
    sent = in_the_originals_order(before[0], before[1])
    if sent != before[1]:
        yield unproven("The port uploads its inputs in another order, and the program is too large to run whole.")
    yield from compare_copies(before[0], sent, original.witnesses, with_libraries=with_libraries)
    yield compare_library_calls(run, port)

    kernels = {(kernel.module, kernel.name): kernel for kernel in original.code.contents.kernels}
    firsts = {(launch.module, launch.kernel): launch for launch in port.launches if launch.ordinal == 0}
    for launch in (each for each in run.launches if each.ordinal == 0):
        kernel = kernels[launch.module, launch.kernel]
        other = counterpart(kernel, port_code)
        ported = firsts.get((other.module, other.name)) if other else None
        if ported is None or _setup(ported) != _setup(launch):
            yield unproven(
                f"The port launches {instance_name(kernel)} differently or not at all, and the program is too large "
                "to run whole and see the effect."
            )
    if not with_libraries and (odd := _odd_shapes(run, port)):
        yield unproven(f"Only one side copies {describe(min(odd))}, and the program is too large to run whole.")
    yield agrees("The program is too large to run whole, so its results and output were not compared.")


def _odd_shapes(*runs: Run) -> set[Shape]:
    """The copies that only one side makes, as far as both got."""
    reached = min((run.cut_short_after for run in runs if run.cut_short_after is not None), default=math.inf)
    one, other = (
        shapes([copy for copy in (*run.copies, *run.late_copies) if copy.after_launches < reached]) for run in runs
    )
    return set(one) ^ set(other)


def _setup(launch: Launch) -> tuple[object, ...]:
    """Addresses may differ between the sides, and so may the padding of structs."""
    scalars = [each for each in launch.arguments if len(each) <= 8 and int.from_bytes(each, "little") not in ARENA]
    return launch.grid, launch.block, launch.shared_bytes, scalars


def _new_errors(run: Run, port: Run) -> Iterator[Outcome]:
    known = {call for call, _ in run.errors}
    for call, error in port.errors:
        if call not in known:
            yield differs(f"The port's {call} fails with {error}, and the original's does not.")


def _compare_file(original: OriginalRun, port: Run, path: str) -> Outcome:
    expected, got = original.run.files.get(path), port.files.get(path)
    if expected is None or got is None:
        return differs(f"Only the {'port' if expected is None else 'original'} writes {path}.")
    if expected == got:
        return agrees()

    def versions(runs: Sequence[Run]) -> list[bytes]:
        return [run.files[path] for run in runs if path in run.files]

    if b"\0" not in expected:
        return compare_text(path, expected, got, lambda: versions(original.reordered + original.rounded))
    if len(expected) != len(got):
        return differs(f"{path} has {len(got):,} bytes, and {len(expected):,} in the original.")
    return compare_bytes(
        Declared(path, size=1, signed=False),
        expected,
        got,
        reordered=[each for each in versions(original.reordered) if len(each) == len(got)],
        rounded=lambda: [each for each in versions(original.rounded) if len(each) == len(got)],
    )


def _uses_libraries(run: Run, code: DeviceCode) -> bool:
    return _own_kernels(run, code) < len(run.tallies)


def _own_kernels(run: Run, code: DeviceCode) -> int:
    own = {(kernel.module, kernel.name) for kernel in code.contents.kernels if kernel.path}
    return sum((tally.module, tally.kernel) in own for tally in run.tallies)


def _needs_zeros() -> Outcome:
    return unproven("The port does not finish when fresh memory holds poison, and neither does the original.")


def _last_words(run: Run) -> str:
    lines = (run.stderr.strip() or run.stdout.strip()).decode(errors="replace").replace("\0", " ").split("\n")
    return f", and says “{lines[-1][:200]}”." if lines[-1] else "."
