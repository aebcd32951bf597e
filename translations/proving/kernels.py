"""Proves one kernel: on the launches that its programs make, and on a harness where they make none."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace
from math import prod
from typing import Any

from runners.devices.base import BuildFailed, DeviceCode, KernelEntry
from runners.emulator.modules import module_id
from runners.judge.kernels import NOTHING_DONE, Case, InstanceTrial, Port
from runners.judge.names import bare_name, counterpart, instance_name, neutral
from runners.judge.outcomes import Outcome, combined, unproven
from runners.launch_changes import LaunchChange
from runners.launches import Launch
from runners.programs import Program, Run
from runners.verdicts import Verdict, worst
from translations.harness.filling import with_room
from translations.harness.generation import Subject as HarnessSubject
from translations.harness.generation import generate
from translations.harness.settings import HarnessSettings
from translations.programs.layout import short_name
from translations.proving.declarations import declared_original, scalars
from translations.proving.memo import digest
from translations.proving.proofs import Proof, listed, not_run, summed_up
from translations.proving.rig import Compilable, Rig, side_by_side
from translations.proving.stepping import Tried, in_step_if_needed
from translations.scanning.units import LaunchSite, Unit

MOST_PROGRAMS = 3
MOST_INSTANCES = 12
# The two vendors' generators keep different state, and draw different numbers.
OPAQUE_TYPES = ("curandState",)
GUESSED_SIZES = (
    "With larger buffers the results agree. A harness's buffers hold only what nvcc's code reads, and nvcc drops loads "
    "whose values go unused."
)
_READ_PAST_END = re.compile(r"\) read \d+ bytes? at offset \d+ of a buffer")


@dataclass(frozen=True)
class Subject:
    unit: Unit
    is_instance: Callable[[KernelEntry], bool]
    original: Compilable  # builds the kernel where no program does
    port: Compilable | DeviceCode  # its port, where the port's version of a program's file does not build one
    launch_sites: Sequence[LaunchSite] = ()
    harness: HarnessSettings = field(default_factory=HarnessSettings)
    demand_hidden: bool = False  # the text is a model's or a person's
    launch_change: LaunchChange | None = None
    original_code: DeviceCode | None = None  # where there is no source to build it from
    trial: Callable[..., InstanceTrial] = InstanceTrial  # for a target that asks more, and says so in its port's key


@dataclass
class _Instance:
    """One template instance or overload, as one build of the original has it."""

    code: DeviceCode
    kernel: KernelEntry
    port_sources: list[Compilable | DeviceCode]  # best first
    cases: list[Case] = field(default_factory=list)
    coverage: list[str] = field(default_factory=list)
    partial: bool = False
    unrecorded: str = ""  # why launches that were made cannot be replayed
    recordings: list[str] = field(default_factory=list)  # stands for the cases in a cache key


@dataclass(frozen=True)
class _Result:
    kernel: KernelEntry
    chips: dict[str, Outcome]
    coverage: str
    partial: bool
    harness: list[dict[str, Any]] = field(default_factory=list)
    by_chance: bool = False

    @property
    def verdict(self) -> Verdict:
        return worst(outcome.verdict for outcome in self.chips.values())


def prove_kernel(rig: Rig, subject: Subject) -> Proof:
    return in_step_if_needed(rig, lambda each: _try_kernel(each, subject))


def _try_kernel(rig: Rig, subject: Subject) -> Tried:
    try:
        instances = _instances(rig, subject)
    except BuildFailed as failure:
        return Tried(not_run(f"Builds, but the emulator cannot run the original. {failure}"))
    if not instances:
        return Tried(not_run("Builds, but no instance of it was found to run."))
    instances.sort(key=lambda instance: not instance.cases)
    results = [_prove(rig, subject, instance) for instance in instances[:MOST_INSTANCES]]
    left_out = [instance_name(instance.kernel) for instance in instances[MOST_INSTANCES:]]

    # A template instance that nothing launches, and that no harness fits, makes the evidence partial and no worse.
    settled = {bare_name(result.kernel) for result in results if result.verdict is not Verdict.COMPILES}
    counted = [
        result
        for result, instance in zip(results, instances, strict=False)
        if instance.cases or result.verdict is not Verdict.COMPILES or bare_name(result.kernel) not in settled
    ]
    chips = {chip: combined(_named(result, chip, len(results) > 1) for result in counted) for chip in rig.chips}
    by_name = defaultdict(list)
    for result in counted:
        by_name[bare_name(result.kernel)].append(result.verdict)
    proof = Proof(
        *summed_up(chips, "Computes what the original does"),
        chips=chips,
        coverage=(*(result.coverage for result in results), *([f"Not run: {listed(left_out)}."] if left_out else [])),
        partial=bool(left_out) or len(counted) < len(results) or any(result.partial for result in results),
        kernels={name: worst(verdicts) for name, verdicts in by_name.items()},
        harness=next((result.harness for result in results if result.harness), []),
    )
    return Tried(proof, any(result.by_chance for result in counted))


def _named(result: _Result, chip: str, among_several: bool) -> Outcome:
    outcome = result.chips[chip]
    if among_several and outcome.reason:
        return replace(outcome, reason=f"In {instance_name(result.kernel)}. {outcome.reason}")
    return outcome


def _instances(rig: Rig, subject: Subject) -> list[_Instance]:
    found: list[_Instance] = []
    for program in rig.programs_with(subject.unit.path)[:MOST_PROGRAMS]:
        try:
            found += _instances_in(rig, subject, program)
        except BuildFailed:
            continue  # the program's own verdict says why
    if not found:
        code = subject.original_code or rig.device.build_kernels(subject.original.units, subject.original.files)
        found = [
            _Instance(code, kernel, [subject.port]) for kernel in code.contents.kernels if subject.is_instance(kernel)
        ]
    # Each file that includes a template has its own copy of an instance, and one harness serves them all.
    launched = {neutral(each.kernel.demangled) for each in found if each.cases}
    idle = {name: each for each in found if (name := neutral(each.kernel.demangled)) not in launched}
    return [*(each for each in found if each.cases), *idle.values()]


def _instances_in(rig: Rig, subject: Subject, program: Program) -> Iterator[_Instance]:
    executable = rig.executable(program)
    for kernel in filter(subject.is_instance, executable.code.contents.kernels):
        instance = _Instance(executable.code, kernel, [*_port_sources(rig, program, kernel), subject.port])
        for arguments in program.runs:
            _add_recorded(instance, rig.run(executable, arguments), " ".join((program.name, *arguments)))
            instance.recordings.append(digest((executable.key, program.folder, arguments, rig.original.identity)))
        yield instance


def _port_sources(rig: Rig, program: Program, kernel: KernelEntry) -> list[Compilable]:
    """The port's version of the file that instantiated the kernel."""
    ported = rig.port_programs.get(program.name)
    path = next(unit.path for unit in program.units if module_id(unit.path) == kernel.module)
    units = [unit for unit in ported.units if unit.language == "gpu"] if ported else []
    own = [unit for unit in units if unit.path == path] or [
        unit for unit in units if short_name(unit.path) == short_name(path)
    ]
    if own and any("-rdc" in unit.flags for unit in own):
        return [rig.port.compilable(units)]
    return [rig.port.compilable([unit]) for unit in own]


def _add_recorded(instance: _Instance, run: Run, command: str) -> None:
    key = (instance.kernel.module, instance.kernel.name)
    total = sum(tally.launches for tally in run.tallies if (tally.module, tally.kernel) == key)
    launches = [each for each in run.launches if (each.module, each.kernel) == key and not each.problem]
    if not launches:
        instance.partial |= total > 0
        problems = (each.problem for each in run.launches if (each.module, each.kernel) == key)
        instance.unrecorded = next(problems, instance.unrecorded)
        return
    instance.cases += [Case(launch, f"launch {launch.ordinal + 1:,} of {total:,}") for launch in launches]
    numbers = listed([f"{launch.ordinal + 1:,}" for launch in launches])
    which = f"launch{'es' * (len(launches) > 1)} {numbers} of {total:,}"
    if len(launches) == total:
        which = "its one launch" if total == 1 else "both launches" if total == 2 else f"all {total} launches"
    instance.coverage.append(f"{which} in “{command}”, {_blocks(launches)}")
    instance.partial |= len(launches) < total or any(launch.blocks is not None for launch in launches)


def _blocks(launches: Sequence[Launch]) -> str:
    total = sum(prod(launch.grid) for launch in launches)
    ran = sum(prod(launch.grid) if launch.blocks is None else len(launch.blocks) for launch in launches)
    has_ends = all(each.blocks is None or {0, prod(each.grid) - 1} <= set(each.blocks) for each in launches)
    return "every block" if ran == total else f"{ran:,} of {total:,} blocks{' with the first and the last' * has_ends}"


def _prove(rig: Rig, subject: Subject, instance: _Instance) -> _Result:
    if any(name in instance.kernel.demangled for name in OPAQUE_TYPES):
        reason = unproven("It takes cuRAND's state, which means nothing to hipRAND.")
        return _Result(
            instance.kernel, dict.fromkeys(rig.chips, reason), f"{instance_name(instance.kernel)}: not run.", True
        )
    ports = dict(zip(rig.chips, side_by_side(lambda chip: _port(rig, chip, instance), rig.chips), strict=True))
    port_keys = [(chip, port.code.key if isinstance(port, Port) else port) for chip, port in ports.items()]

    def compute() -> _Result:
        recorded = _judge(rig, subject, instance, ports, digest(port_keys)) if instance.cases else None
        if recorded and recorded.verdict is not Verdict.COMPILES:
            return recorded
        harnessed = _with_harness(rig, subject, instance, ports, digest(port_keys))
        if recorded is None or harnessed.verdict is Verdict.DIFFERS:
            return harnessed
        # Launches that do nothing are as good as none. Any other doubt that they raise stands.
        if harnessed.verdict is Verdict.MATCHES and all(each == NOTHING_DONE for each in recorded.chips.values()):
            coverage = f"{harnessed.coverage} The program's own launches agree too, but change nothing."
            return replace(harnessed, coverage=coverage, partial=harnessed.partial or recorded.partial)
        return recorded

    hints = (subject.unit.text, subject.launch_sites, subject.harness, subject.demand_hidden, subject.launch_change)
    return rig.proofs.get((instance.code.key, instance.kernel, instance.recordings, port_keys, hints), compute)


def _port(rig: Rig, chip: str, instance: _Instance) -> Port | Outcome:
    why = unproven(f"The port has no instance {instance_name(instance.kernel)} to run.")
    for sources in instance.port_sources:
        try:
            device = rig.chips[chip]
            code = sources if isinstance(sources, DeviceCode) else device.build_kernels(sources.units, sources.files)
        except BuildFailed as failure:
            why = unproven(f"The emulator cannot build the port. {failure}") if failure.unsupported else why
            continue
        if counterpart(instance.kernel, code):
            return Port(rig.chips[chip], code)
    return why


def _with_harness(
    rig: Rig, subject: Subject, instance: _Instance, ports: dict[str, Port | Outcome], key: str
) -> _Result:
    described = HarnessSubject(
        subject.unit.text, subject.launch_sites, subject.original.units[0], subject.original.files, rig.original.project
    )
    harness = generate(rig.device, instance.code, instance.kernel, described, subject.harness)
    plan = [asdict(each) for each in harness.plan]
    if not harness.launches:
        why = f"No launch was recorded, since {instance.unrecorded}" if instance.unrecorded else "Nothing launches it"
        chips = dict.fromkeys(rig.chips, unproven(f"{why}, and no harness fits it. {harness.problem}"))
        unrun = f"{instance_name(instance.kernel)}: not run. {harness.problem}"
        return _Result(instance.kernel, chips, unrun, True, plan, harness.by_chance)
    titled = zip(harness.launches, harness.descriptions, strict=True)
    cases = [Case(launch, f"the generated harness with {description}") for launch, description in titled]
    coverage = [f"a generated harness ({'; '.join(harness.descriptions)})"]
    result = _judge(rig, subject, replace(instance, cases=cases, coverage=coverage), ports, key)
    if any(map(_reads_too_far, result.chips.values())):
        roomy = [replace(case, launch=with_room(case.launch)) for case in cases]
        again = _judge(rig, subject, replace(instance, cases=roomy, coverage=coverage), ports, key)
        harmless = [
            chip
            for chip, outcome in result.chips.items()
            if _reads_too_far(outcome) and again.chips[chip].verdict is Verdict.MATCHES
        ]
        doubts = {chip: unproven(f"{result.chips[chip].reason} {GUESSED_SIZES}") for chip in harmless}
        result = replace(result, chips=result.chips | doubts)
    return replace(result, harness=plan)


def _reads_too_far(outcome: Outcome) -> bool:
    return outcome.verdict is Verdict.DIFFERS and bool(_READ_PAST_END.search(outcome.reason))


def _judge(rig: Rig, subject: Subject, instance: _Instance, ports: dict[str, Port | Outcome], key: str) -> _Result:
    original = declared_original(rig.device, instance.code, lambda _: subject.unit.text)
    trial = subject.trial(original, instance.kernel, scalars(instance.kernel, subject.unit.text), instance.cases, key)
    hidden = len(trial.hidden)

    def judge(port: Port | Outcome) -> Outcome:
        if not isinstance(port, Port):
            return port
        return trial.judge(replace(port, launch_change=subject.launch_change), demand_hidden=subject.demand_hidden)

    chips = dict(zip(ports, side_by_side(judge, ports.values()), strict=True))
    covered = [*instance.coverage, *([f"{hidden} hidden input{'s' * (hidden > 1)}"] if hidden else [])]
    coverage = " ".join([f"{instance_name(instance.kernel)}: {'; '.join(covered)}.", *trial.skipped])
    return _Result(
        instance.kernel, chips, coverage, instance.partial or bool(trial.skipped), [], trial.is_left_to_chance
    )
