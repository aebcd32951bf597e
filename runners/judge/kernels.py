"""Judges one kernel: each launch is replayed on the original and on the port."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from runners.devices.base import Device, DeviceCode, Job, KernelEntry
from runners.judge.elements import Declared
from runners.judge.hidden import hidden_references
from runners.judge.names import counterpart, instance_name, renamed
from runners.judge.nudging import HiddenReference
from runners.judge.outcomes import Outcome, agrees, combined, unproven
from runners.judge.reference import ORDERS, Original, Reference, references
from runners.judge.wide import wide_reference
from runners.launch_changes import LaunchChange
from runners.launches import Launch
from runners.verdicts import Verdict

NOTHING_DONE = unproven("A kernel that does nothing would pass too: the original changes nothing, or gives only NaN.")


@dataclass(frozen=True)
class Case:
    launch: Launch
    title: str  # such as "launch 3 of 10"


@dataclass(frozen=True)
class Port:
    device: Device
    code: DeviceCode
    launch_change: LaunchChange | None = None

    def configured(self, launch: Launch) -> Launch:
        return self.launch_change.applied(launch) if self.launch_change else launch


class InstanceTrial:
    """One template instance or overload, and the cases that it is tried on.

    The hidden inputs are seeded by `port_key`, a hash of the port's code. So a check repeats exactly, yet nobody can
    write a port for the inputs that it will meet.
    """

    def __init__(
        self, original: Original, kernel: KernelEntry, scalars: Sequence[Declared], cases: Sequence[Case], port_key: str
    ) -> None:
        self.kernel = kernel
        self._original = original
        self._scalars = scalars
        self._seed = int.from_bytes(hashlib.sha256(port_key.encode()).digest()[:8])
        made = references(original, [case.launch for case in cases])
        self._known = [(case.title, reference) for case, reference in zip(cases, made, strict=True)]

    @cached_property
    def usable(self) -> list[tuple[str, Reference]]:
        return [(title, reference) for title, reference in self._known if not reference.fault]

    @property
    def skipped(self) -> list[str]:
        return [
            f"{_capital(title)} was left out. {reference.fault}" for title, reference in self._known if reference.fault
        ]

    @cached_property
    def hidden(self) -> list[tuple[str, Reference]]:
        best_first = sorted(self.usable, key=lambda case: not (case[1].is_telling and case[1].is_stable))
        found: list[tuple[str, Reference]] = []
        for title, known in best_first:
            if near := hidden_references(self._original, known, self._scalars, self._seed):
                loose = (HiddenReference(self._original, each.launch, each.replays) for each in near)
                found = [(f"a hidden input made from {title}", each) for each in loose]
                break
        for title, known in best_first[:1]:
            if known.is_telling and (wide := wide_reference(self._original, known, self._seed)):
                found.append((f"a hidden input of a wide range, made from {title}", wide))
        return found

    @property
    def is_telling(self) -> bool:
        return any(reference.is_telling for _, reference in (*self.usable, *self.hidden))

    @property
    def is_left_to_chance(self) -> bool:
        return any(reference.is_left_to_chance for _, reference in self.usable)

    def judge(self, port: Port, *, demand_hidden: bool) -> Outcome:
        if not self.usable:
            return unproven(self._known[0][1].fault)
        name = instance_name(self.kernel)
        kernel = counterpart(self.kernel, port.code)
        if kernel is None:
            return unproven(f"The port has no instance {name} to run.")
        if kernel.parameter_sizes != self.kernel.parameter_sizes:
            return unproven(f"The port of {name} takes arguments of other sizes, so the original's do not fit it.")
        is_sampled = any(reference.launch.blocks is not None for _, reference in self.usable)
        if is_sampled and port.launch_change and port.launch_change.moves_threads:
            return unproven(
                "Only a sample of its blocks can be run, and with another grid or block they are not the same."
            )
        return combined(self._outcomes(port, kernel, demand_hidden))

    def _outcomes(self, port: Port, kernel: KernelEntry, demand_hidden: bool) -> Iterator[Outcome]:
        yield from self._replayed(port, kernel, self.usable)
        yield from self._replayed(port, kernel, self.hidden)
        if not self.is_telling:
            yield NOTHING_DONE
        elif not self.hidden and any(reference.reads_input for _, reference in self.usable):
            reason = "No hidden input was found that the original accepts and that changes its output."
            yield unproven(reason) if demand_hidden else agrees(reason)

    def _replayed(self, port: Port, kernel: KernelEntry, cases: Sequence[tuple[str, Reference]]) -> Iterator[Outcome]:
        jobs = [
            Job(port.configured(renamed(job.launch, self._original.code, port.code, kernel)), job.conditions)
            for _, reference in cases
            for job in reference.port_jobs()
        ]
        replays = port.device.replay(port.code, jobs) if jobs else []
        for number, (title, reference) in enumerate(cases):
            outcome = reference.judge(replays[number * len(ORDERS) : (number + 1) * len(ORDERS)])
            yield (
                outcome
                if outcome.verdict is Verdict.MATCHES
                else replace(outcome, reason=f"On {title}: {outcome.reason}")
            )


def _capital(text: str) -> str:
    return text[:1].upper() + text[1:]
