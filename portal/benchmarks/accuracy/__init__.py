"""How many of a folder's projects get a port that builds, and one that matches."""

import argparse
import sys
from dataclasses import replace
from pathlib import Path

from portal.benchmarks import Figures
from portal.benchmarks._peer import peer_command
from portal.benchmarks.accuracy.arguments import read_arguments
from portal.benchmarks.accuracy.results import Attempt, Results
from portal.benchmarks.accuracy.scores import OURS, PEER, figures, table
from portal.benchmarks.accuracy.trial import Trial, attempt_within
from portal.commands._model import add_plan_options, plan_of
from portal.commands._terminal import printable, say
from portal.commands._toolchain import usable_toolchain
from translations.errors import BadInput
from translations.programs.folders import find_projects
from translations.workflows.endpoints import endpoint_from_environment
from translations.workflows.tasks import Plan

SUMMARY = "port each project in a folder, judge it, and count the ports that build and that match"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="FOLDER", type=Path, help="holds a folder for each project")
    parser.add_argument("--peer", metavar="PATH", type=Path, help="another translator, run as PATH -inplace FILE...")
    parser.add_argument("--only", metavar="GLOB", action="append", help="projects to take, by name; may be repeated")
    parser.add_argument("--arguments", metavar="FILE", type=Path, help="a TOML table of runs, by project")
    parser.add_argument("--build-only", action="store_true", help="compile both sides, and run nothing")
    parser.add_argument("--seconds", type=float, default=600, help="the limit for each port (default: 600)")
    parser.add_argument("--results", metavar="FILE", type=Path, help="keeps each result as it comes, to resume from")
    parser.add_argument("--retry", action="store_true", help="with --results, try our ports that fell short again")
    parser.add_argument("--model", action="store_true", help="also try the rules and then CROSSWARP_MODEL")
    add_plan_options(parser)


def measure(arguments: argparse.Namespace) -> Figures:
    if not 0 < arguments.seconds <= 1e6:
        raise BadInput("--seconds must be more than 0 and at most a million.")
    names = find_projects(arguments.folder, arguments.only or ["*"])
    peers = {OURS: [], **({PEER: peer_command(arguments.peer)} if arguments.peer else {})}
    plans = _model_plan(arguments)
    peers |= {name: [] for name in plans}
    runs = read_arguments(arguments.arguments) if arguments.arguments else {}
    results = Results(arguments.results)
    usable_toolchain()
    attempts: dict[str, list[Attempt]] = {translator: [] for translator in peers}
    for number, name in enumerate(names, start=1):
        for translator, peer in peers.items():
            attempt = results.get(name, translator, judged=not arguments.build_only)
            if translator != OURS and (
                not (ours := attempts[OURS][-1]).original_builds or (translator in plans and ours.matches)
            ):
                attempt = replace(ours, translator=translator)
            elif attempt is None or (arguments.retry and translator == OURS and attempt.falls_short):
                # No port can match an original that does not run, so a peer's is then only built.
                is_judged = not arguments.build_only and (translator == OURS or ours.original_runs)
                trial = Trial(arguments.folder.resolve(), name, translator, peer, is_judged, plans.get(translator))
                trial = replace(trial, runs=runs.get(name, ()))
                attempt = replace(attempt_within(arguments.seconds, trial), judged=not arguments.build_only)
                if not (is_judged or arguments.build_only or attempt.reason):
                    attempt = replace(attempt, reason="The original does not run.")
                results.add(attempt)
                say(f"[{number}/{len(names)}] {name}, {translator}, {attempt.seconds:.0f} s: {attempt}")
            attempts[translator].append(attempt)
    if arguments.json:
        return figures(attempts, judged=not arguments.build_only)
    sys.stdout.writelines(f"{printable(line)}\n" for line in table(attempts, judged=not arguments.build_only))
    return {}


def _model_plan(arguments: argparse.Namespace) -> dict[str, Plan]:
    """Its name tells one model's or one ablation's results from another's in the results file."""
    plan = plan_of(arguments)
    if not arguments.model:
        return {}
    endpoint = endpoint_from_environment()
    if endpoint is None or arguments.build_only:
        raise BadInput("--model needs CROSSWARP_MODEL_URL and CROSSWARP_MODEL, and does not go with --build-only.")
    changes = [f"no-{stage}" for stage in plan.without]
    changes += [f"{n}-{name}" for name in ("drafts", "repairs") if (n := getattr(plan, name)) != getattr(Plan(), name)]
    return {"+".join([f"model:{endpoint.model}", *changes]): plan}
