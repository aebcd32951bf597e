"""Runs the rules over a file, then the checks over what they wrote."""

import posixpath
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from runners.toolchain import ARCHITECTURES, DEFAULT_ARCHITECTURES
from translations.scanning.units import ScannedFile, UnitKind
from translations.targets.base import Draft, Finding, FindingKind, Library, Survey
from translations.targets.hip.builds import inspect_build_file, port_build_file
from translations.targets.hip.checks import CHECKS
from translations.targets.hip.helper_header import HEADER_NAME, header_text
from translations.targets.hip.layout import Layout, Shifts
from translations.targets.hip.libraries import counterpart
from translations.targets.hip.passage import Passage, Remark, Rewrite
from translations.targets.hip.plain_renames import is_rename
from translations.targets.hip.registry import finding_kinds
from translations.targets.hip.rules import RULES
from translations.targets.hip.survey import Surroundings, take_survey

if TYPE_CHECKING:
    from translations.scanning.project import Project


class HipTarget:
    name = "hip"
    label = "HIP"
    source_label = "CUDA"
    summary = "CUDA source to HIP source, for AMD GPUs: the whole project, with its build files."
    rules_version = "5"
    architectures: tuple[str, ...] = ARCHITECTURES
    default_architectures: tuple[str, ...] = DEFAULT_ARCHITECTURES
    source_lexer = port_lexer = ""

    def finding_kinds(self) -> Mapping[str, FindingKind]:
        return finding_kinds()

    def survey(self, project: "Project") -> Survey:
        return take_survey(project)

    def libraries(self, survey: Survey) -> list[Library]:
        return [Library(name, counterpart(name), files) for name, files in sorted(survey.get("libraries", {}).items())]

    def propose(self, file: ScannedFile, survey: Survey) -> list[Draft]:
        if posixpath.basename(file.path) == HEADER_NAME:  # the project is a port already
            return [Draft(unit.key, unit.text, ()) for unit in file.units]
        if file.units[0].kind == UnitKind.BUILD:
            return [Draft(unit.key, *port_build_file(file.path, unit.text)) for unit in file.units]
        surroundings = Surroundings.of(survey, file.path)
        kinds, markers = [unit.kind for unit in file.units], [unit.marker for unit in file.units]

        original = Layout([unit.text for unit in file.units], markers)
        rewrite = Rewrite(original, surroundings, _on_host(original, kinds))
        for rule in RULES:
            rule(rewrite)
        changes = rewrite.changes()
        edits = [change.edit for change in changes]
        texts = original.apply(edits)
        ported, shifts = Layout(texts, markers), Shifts(edits)

        findings: list[list[Finding]] = [[] for _ in texts]
        for index, (edit, note) in enumerate(changes):
            if note:
                is_new_line = edit.start == edit.end and edit.text.endswith("\n")
                unit, offset = original.locate(edit.start, prefer_host=edit.start == edit.end)
                source_line = None if is_new_line else original.line(unit, offset)
                port_line = ported.line(*ported.locate(shifts.start_of(index))) if edit.text else None
                findings[unit].append(_finding(note, source_line, port_line))
        for remark in _check(Passage(ported, surroundings, _on_host(ported, kinds)) if edits else rewrite):
            unit, offset = ported.locate(remark.offset)
            source_line = original.line(*original.locate(shifts.back(remark.offset)))
            findings[unit].append(_finding(remark, source_line, ported.line(unit, offset)))
        return [
            Draft(unit.key, text, _tidy(found)) for unit, text, found in zip(file.units, texts, findings, strict=True)
        ]

    def new_files(self, texts: Iterable[str]) -> dict[str, str]:
        header = header_text(texts)
        return {HEADER_NAME: header} if header else {}

    def inspect(self, kind: UnitKind, text: str, survey: Survey) -> tuple[Finding, ...]:
        if kind == UnitKind.BUILD:
            return inspect_build_file(text)
        layout = Layout([text], [""])
        remarks = _check(Passage(layout, Surroundings.of(survey), _on_host(layout, [kind])))
        return _tidy([_finding(remark, None, layout.line(0, remark.offset)) for remark in remarks])

    def is_rename(self, source_line: str, port_line: str) -> bool:
        return is_rename(source_line, port_line)


def _on_host(layout: Layout, kinds: Sequence[UnitKind]) -> Callable[[int], bool]:
    return lambda offset: kinds[layout.unit_at(offset)] == UnitKind.HOST


def _check(passage: Passage) -> list[Remark]:
    for check in CHECKS:
        check(passage)
    # Checks run from the most specific to the most general, and one word gets one finding.
    return list({remark.offset: remark for remark in reversed(passage.remarks)}.values())


def _finding(remark: Remark, source_line: int | None, port_line: int | None) -> Finding:
    return finding_kinds()[remark.code].finding(remark.name, remark.detail, source_line, port_line)


def _tidy(findings: list[Finding]) -> tuple[Finding, ...]:
    return tuple(
        sorted(set(findings), key=lambda f: (f.port_line or f.source_line, f.code, f.message, f.source_line or 0))
    )


TARGET = HipTarget()
