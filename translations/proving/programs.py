"""Proves a whole program, by running the original and the port from start to end."""

import re
from functools import cache, partial

from runners.devices.base import BuildFailed, Executable, KernelEntry
from runners.judge.outcomes import Outcome, agrees, combined, unproven
from runners.judge.programs import PORT_RUN, OriginalRun, judge_run
from runners.judge.reference import Reference, references
from runners.launches import Conditions
from runners.programs import Program, Run, RunRequest
from runners.toolchain import AMD_SHARED_BYTES
from runners.verdicts import Verdict
from translations.programs.sources import sources_of
from translations.proving.declarations import declared_original
from translations.proving.proofs import Proof, not_run, summed_up
from translations.proving.rig import RUN_SECONDS, TICK_BUDGET, Rig, side_by_side
from translations.proving.stepping import Tried, in_step_if_needed

# The port may do this many times the original's work before it is taken to hang.
PORT_WORK_FACTOR = 10
NOT_COMPARED = "not compared."  # in the coverage of a run in which the original failed
OTHER_LIMIT = (
    "The program acts on how much shared memory a block may have. The port does what the original does when that is "
    f"AMD's {AMD_SHARED_BYTES >> 10} KB."
)
_SHARED_LIMIT = re.compile(rb"[sS]haredMem(?:ory)?Per(?:Block|Multiprocessor)")


def prove_program(rig: Rig, program: Program) -> Proof:
    return in_step_if_needed(rig, lambda each: _try_program(each, program))


def _try_program(rig: Rig, program: Program) -> Tried:
    ported = rig.port_programs.get(program.name)
    if ported is None:
        return Tried(Proof(Verdict.FAILS, f"The port has no program that answers to {program.name}."))
    sources = sources_of(rig.port.project, ported.units)

    def build(chip: str | None) -> Executable | BuildFailed:
        try:
            return rig.chips[chip].build_program(ported, sources) if chip else rig.executable(program)
        except BuildFailed as failure:
            return failure

    original, *ports = side_by_side(build, [None, *rig.chips])
    if isinstance(original, BuildFailed):
        if original.unsupported:
            return Tried(not_run(f"The emulator cannot build the original. {original}"))
        return Tried(Proof(Verdict.UNCHECKED, f"The original does not build as a program here. {original}"))
    built = dict(zip(rig.chips, ports, strict=True))
    keys = [(chip, port.key if isinstance(port, Executable) else str(port)) for chip, port in built.items()]
    parts = (original.key, program, ported.folder, keys, rig.original.identity, rig.port.identity)
    return rig.proofs.get(parts, partial(_prove, rig, program, original, built))


def original_runs(rig: Rig, program: Program) -> bool:
    """Whether it gets through any of its runs, whole or sampled."""
    try:
        return any(not _original_run(rig, rig.executable(program), arguments).problem for arguments in program.runs)
    except BuildFailed:
        return False


def _prove(rig: Rig, program: Program, executable: Executable, ports: dict[str, Executable | BuildFailed]) -> Tried:
    runs = {arguments: _original_run(rig, executable, arguments) for arguments in program.runs}
    usable = {arguments: run for arguments, run in runs.items() if not run.problem}
    asks_for_limit = any(map(_SHARED_LIMIT.search, sources_of(rig.original.project, program.units).values()))

    def judge(chip: str) -> Outcome:
        port = ports[chip]
        if isinstance(port, BuildFailed):
            return (
                unproven(f"The emulator cannot build the port. {port}")
                if port.unsupported
                else Outcome(Verdict.FAILS, str(port))
            )
        if not usable:
            return unproven(next(iter(runs.values())).problem)
        return combined(judge_one(chip, port, arguments) for arguments in usable)

    def judge_one(chip: str, port: Executable, arguments: tuple[str, ...]) -> Outcome:
        outcome = _judge_run(rig, chip, port, arguments, usable[arguments])
        if outcome.verdict is not Verdict.MATCHES and asks_for_limit:
            told = _original_run(rig, executable, arguments, AMD_SHARED_BYTES)
            if not told.problem and (again := _judge_run(rig, chip, port, arguments, told)).verdict is Verdict.MATCHES:
                return agrees(*again.allowances, OTHER_LIMIT)
        return outcome

    chips = dict(zip(ports, side_by_side(judge, ports), strict=True))
    sampled = any(run.run.sampled for run in usable.values())
    agreement = (
        "Sets up and launches what the original does" if sampled else "The whole program does what the original does"
    )
    proof = Proof(
        *summed_up(chips, agreement),
        chips=chips,
        coverage=tuple(f"“{' '.join((program.name, *arguments))}”: {_covered(run)}" for arguments, run in runs.items()),
        partial=sampled or len(usable) < len(runs),
    )
    # Replays cost time, so a plain match does without them.
    is_doubted = proof.verdict is not Verdict.MATCHES or rig.is_in_step
    launches = (each for run in runs.values() for each in run.references() if not each.fault)
    return Tried(proof, is_doubted and any(each.is_left_to_chance for each in launches))


def _judge_run(rig: Rig, chip: str, port: Executable, arguments: tuple[str, ...], original: OriginalRun) -> Outcome:
    budget = PORT_WORK_FACTOR * original.run.ticks + TICK_BUDGET // PORT_WORK_FACTOR
    request = RunRequest(
        arguments,
        PORT_RUN,
        record=True,
        tick_budget=budget,
        seconds=2 * RUN_SECONDS,
        whole_launches=original.whole_launches,
        awaited_kernels=original.own_kernels,
    )
    return judge_run(original, rig.chips[chip].run(port, rig.port.project.tree, request), port.code)


def _original_run(
    rig: Rig, executable: Executable, arguments: tuple[str, ...], shared_bytes: int | None = None
) -> OriginalRun:
    run = rig.run(executable, arguments, shared_bytes=shared_bytes)

    def text_of(kernel: KernelEntry) -> str:
        file = rig.original.project.file(kernel.path) if kernel.path else None
        units = file.units[1:] if file else ()
        return next((unit.text for unit in units if 0 <= kernel.line - unit.line <= unit.text.count("\n")), "")

    @cache
    def recorded() -> list[Reference]:
        original = declared_original(rig.device, executable.code, text_of)
        return references(original, [launch for launch in run.launches if not launch.problem])

    def rerun(conditions: Conditions) -> Run:
        return rig.run(executable, arguments, conditions, original.whole_launches, shared_bytes)

    original = OriginalRun(executable.code, run, rerun, recorded)
    return original


def _covered(original: OriginalRun) -> str:
    run = original.run
    if original.problem:
        return f"{NOT_COMPARED} {original.problem}"
    if run.sampled:
        data = "the data that it first sends"
        if original.whole_launches:
            data = f"what it copies until launch {original.whole_launches + 1:,}"
        return f"too large to run whole. Compared: {data}, its launches and the sizes of its copies."
    launches = sum(tally.launches for tally in run.tallies)
    blas = f" Distinct BLAS calls: {len(run.library_calls):,}." if run.library_calls else ""
    return f"run whole. Launches: {launches:,}.{blas} Copies: {len(run.copies):,}. Files written: {len(run.files):,}."
