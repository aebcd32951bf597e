"""A table that gives some projects other runs than their build files do, so that the folder can stay as it is."""

import json
import shlex
import tomllib
from pathlib import Path

from runners.toolchain import Toolchain
from translations.errors import BadInput
from translations.programs.discovery import SETTINGS_FILE, find_programs
from translations.scanning.project import Project
from translations.sources.intake import opened

Runs = tuple[tuple[str, ...], ...]


def read_arguments(path: Path) -> dict[str, Runs]:
    try:
        table = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {error.strerror}.") from error
    except ValueError as error:
        raise BadInput(f"{path} is not valid TOML: {error}.") from error
    return {name: _runs(lines, f"{path}: {name}") for name, lines in table.items()}


def _runs(lines: object, where: str) -> Runs:
    if not (isinstance(lines, list) and lines and all(isinstance(line, str) for line in lines)):
        raise BadInput(f'{where} must hold a string for each run, such as ["100 2", "--small"].')
    try:
        return tuple(tuple(shlex.split(line)) for line in lines)
    except ValueError as error:
        raise BadInput(f"{where} has a run that cannot be split into words: {error}.") from error


def set_runs(copy: Path, runs: Runs, toolchain: Toolchain) -> None:
    """For every program in the copy of a project."""
    if (copy / SETTINGS_FILE).exists():
        raise BadInput(f"It has a {SETTINGS_FILE} of its own, and so cannot take its runs from --arguments.")
    with opened(copy) as intake:
        programs = find_programs(Project(intake.tree), toolchain).programs
    tables = (f"[programs.{json.dumps(each.name)}]\nruns = {json.dumps(runs)}\n" for each in programs)
    (copy / SETTINGS_FILE).write_text("".join(tables), encoding="utf-8")
