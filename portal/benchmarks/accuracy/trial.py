"""Ports and judges one project in a process of its own, which a time limit can end."""

import posixpath
import shutil
import subprocess
import time
import tomllib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from portal.benchmarks.accuracy.arguments import Runs, set_runs
from portal.benchmarks.accuracy.results import Attempt
from portal.commands._terminal import say
from runners.compilers.builder import Builder
from runners.preparation import ready_toolchain
from runners.toolchain import DEFAULT_ARCHITECTURES, Toolchain
from runners.verdicts import Verdict, worst
from translations.checking.building import first_problem, translation_units
from translations.checking.counterparts import pair_programs
from translations.checking.foreign import ForeignPort
from translations.checking.porting import Port, check_all, propose_all, write_port
from translations.checking.report import Report, report
from translations.deadlines import last_within
from translations.errors import BadInput
from translations.programs.discovery import find_programs
from translations.programs.folders import stage
from translations.proving.programs import NOT_COMPARED, original_runs, prove_program
from translations.proving.rig import Rig, Tree
from translations.scanning.cuda.source import has_source_name
from translations.scanning.project import Project
from translations.sources.intake import Intake, opened
from translations.targets import hip, in_place_target
from translations.workflows.endpoints import endpoint_from_environment
from translations.workflows.offline import Improver
from translations.workflows.tasks import Plan

_EVERY_PORT = ("general", "builds")  # subjects of findings that say nothing of a project's kind


@dataclass(frozen=True)
class Trial:
    folder: Path
    name: str
    translator: str
    peer: list[str]  # empty for our own rules
    judged: bool
    plan: Plan | None = None  # for the environment's model, after the rules
    runs: Runs = ()  # in place of its build files'


def attempt_within(seconds: float, trial: Trial) -> Attempt:
    """As far as it got. A port that builds still counts as one if there was no time to judge it."""
    untried, started = Attempt(trial.name, trial.translator, trial.judged), time.monotonic()
    attempt, stopped = last_within(seconds, partial(_work, trial, untried), untried)
    return replace(attempt, reason=stopped or attempt.reason, seconds=round(time.monotonic() - started, 1))


def _work(trial: Trial, attempt: Attempt, scratch: Path) -> Iterator[Attempt]:
    try:
        for progress in _steps(trial, attempt, scratch, ready_toolchain()):
            yield (attempt := progress)
    except BadInput as error:
        yield replace(attempt, reason=str(error))


def _steps(trial: Trial, attempt: Attempt, scratch: Path, toolchain: Toolchain) -> Iterator[Attempt]:
    source, out, builder = scratch / "original", scratch / "port", Builder(toolchain)
    stage(trial.folder / trial.name, source, toolchain)
    if trial.runs:
        set_runs(source, trial.runs, toolchain)
    with opened(source) as original:
        ours = propose_all(original.tree, in_place_target())
        yield (attempt := replace(attempt, category=posixpath.dirname(trial.name) or _main_subject(ours)))
        if problem := first_problem(map(builder.original, translation_units(original, toolchain)), toolchain):
            yield replace(attempt, reason=f"The original does not build: {problem}")
            return
        yield (attempt := replace(attempt, original_builds=True))
        if trial.plan:
            ours = _with_model(ours, trial.plan, original, toolchain)
        if trial.peer:
            _run_peer(trial.peer, source, out)
        else:
            write_port(ours, original, out)
        with opened(out) as port:
            ports = (builder.port(sources, DEFAULT_ARCHITECTURES) for sources in translation_units(port, toolchain))
            problem = first_problem((build for builds in ports for build in builds.values()), toolchain)
            verdict, reason = (Verdict.FAILS, f"Does not build: {problem}") if problem else (Verdict.COMPILES, "")
            yield (attempt := replace(attempt, builds=not problem, verdict=verdict, reason=reason))
            if trial.judged and problem and not trial.peer:
                yield replace(attempt, original_runs=_original_runs(original, toolchain))
            elif trial.judged and ours.by_model:  # whose changes to launches only its own check knows of
                checked = check_all(ours, original.identity, DEFAULT_ARCHITECTURES, toolchain, lambda *_: None)
                yield _judged(attempt, report(ours, checked, ()))
            elif trial.judged and not problem and not _original_runs(original, toolchain):
                yield _linked(attempt, original, port, toolchain)
            elif trial.judged and not problem:
                foreign = ForeignPort(original, port, in_place_target())
                checked = foreign.check(DEFAULT_ARCHITECTURES, toolchain, lambda *_: None)
                yield _judged(attempt, report(foreign.port, checked, ()))


def _with_model(port: Port, plan: Plan, original: Intake, toolchain: Toolchain) -> Port:
    endpoint, where = endpoint_from_environment(), (original.identity, DEFAULT_ARCHITECTURES, toolchain)
    assert endpoint
    return Improver(endpoint, plan, in_place_target(), *where, say).improved(
        port, check_all(port, *where, lambda *_: None)
    )


def _run_peer(peer: list[str], source: Path, out: Path) -> None:
    shutil.copytree(source, out)
    files = sorted(file for file in out.rglob("*") if file.is_file() and has_source_name(file.name))
    try:
        result = subprocess.run([*peer, "-inplace", *files], cwd=out, stdin=subprocess.DEVNULL, capture_output=True)
    except OSError as error:
        raise BadInput(f"The peer could not be started: {error.strerror}.") from error
    if result.returncode:
        raise BadInput(f"The peer ended with status {result.returncode}.")
    for file in files:
        file.with_name(f"{file.name}.prehip").unlink(missing_ok=True)


def _original_runs(original: Intake, toolchain: Toolchain) -> bool:
    """With no program, its kernels are taken to run: only a port to judge could show otherwise."""
    tree = Tree(Project(original.tree), original.identity)
    programs = find_programs(tree.project, toolchain).programs
    rig = Rig(tree, tree, programs, {}, (), toolchain)
    return all(original_runs(rig, program) for program in programs)


def _linked(attempt: Attempt, original: Intake, port: Intake, toolchain: Toolchain) -> Attempt:
    """No port can match an original that does not run, so its kernels are left alone. It must still link."""
    trees = [Tree(Project(intake.tree), intake.identity) for intake in (original, port)]
    programs, ported = (find_programs(tree.project, toolchain).programs for tree in trees)
    rig = Rig(trees[0], trees[1], programs, pair_programs(programs, ported), DEFAULT_ARCHITECTURES, toolchain)
    proofs = {program.name: prove_program(rig, program) for program in programs}
    verdict = worst(proof.verdict for proof in proofs.values())
    reason = next(f"{proof.reason} ({name})" for name, proof in proofs.items() if proof.verdict is verdict)
    return replace(attempt, builds=verdict is not Verdict.FAILS, verdict=verdict, reason=reason)


def _judged(attempt: Attempt, found: Report) -> Attempt:
    if found.programs:
        runs = all(any(NOT_COMPARED not in line for line in program.coverage) for program in found.programs)
    else:
        runs = any(kernel.verdict in (Verdict.MATCHES, Verdict.DIFFERS) for kernel in found.kernels)
    rows = [(row.name, row.verdict, row.reason) for row in found.kernels]
    rows += [(row.name, row.verdict, row.reason) for row in found.programs]
    rows += [(row.name, row.verdict, row.reason) for row in found.others]
    reasons = (f"{reason} ({name})" for name, verdict, reason in rows if verdict is found.verdict)
    reason = "" if found.verdict is Verdict.MATCHES else next(reasons, "")
    builds = found.verdict is not Verdict.FAILS  # it may compile and not link
    runs_alike = {row.verdict for row in found.programs} == {Verdict.MATCHES}
    runs_alike &= found.verdict not in (Verdict.FAILS, Verdict.DIFFERS)
    return replace(
        attempt, original_runs=runs, builds=builds, verdict=found.verdict, reason=reason, runs_alike=runs_alike
    )


def _main_subject(port: Port) -> str:
    """Each file of the findings' registry is a subject."""
    files = Path(hip.__file__).with_name("findings").glob("*.toml")
    subjects = {code: file.stem for file in files for code in tomllib.loads(file.read_text(encoding="utf-8"))}
    counts = Counter(subjects[finding.code] for draft in port.drafts.values() for finding in draft.findings)
    return next((subject for subject, _ in counts.most_common() if subject not in _EVERY_PORT), "renames only")
