"""Reads the diagnostics of clang, gcc and nvcc's own stages, and puts each on a line of the project."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from runners.builds import Diagnostic, Sources
from runners.compilers.staging import project_path, tidy

MAX_OF_EACH_SEVERITY = 200
MAX_ON_ONE_LINE = 3
MAX_NOTES = 3
MAX_LINE = 2000  # template errors can run to megabytes

_SEVERITY = r"(?:fatal |catastrophic |internal )?(?P<severity>error|warning|note|remark|fatal)"
_HEADLINES = (
    re.compile(rf"(?P<path>\S.*?):(?P<line>\d+)(?::\d+)?: {_SEVERITY}: (?P<message>.*)"),  # clang, gcc
    re.compile(rf"(?P<path>\S.*?)\((?P<line>\d+)\): {_SEVERITY}(?: #[\w-]+)?: (?P<message>.*)", re.IGNORECASE),  # nvcc
    re.compile(rf"{_SEVERITY}: (?P<path>.*?):(?P<line>\d+):\d+: (?P<message>.*)"),  # clang's back end
    re.compile(rf"(?:[\w+.-]+:? +(?:\S+, line \d+; )?)?{_SEVERITY} *: (?P<message>.*)"),  # drivers, ptxas, the linker
)
_INCLUDED_FROM = re.compile(r"(?:In file included| +) from (?P<path>.*?):(?P<line>\d+)(?::\d+)?[:,]$")
_INSTANTIATED_AT = re.compile(r" at line (?P<line>\d+)(?: of (?P<path>.*?))?\s*$")
_MISSING_HEADER = re.compile(r"'(.+)' file not found|(.+): No such file or directory|cannot open source file \"(.+)\"")
_SUMMARY = re.compile(r"command failed with exit code|too many errors emitted|Ptx assembly aborted")

Place = tuple[str, int]


@dataclass
class _Entry:
    severity: str
    message: str
    place: Place
    included_from: list[Place]  # innermost first
    reached_from: list[Place] = field(default_factory=list)  # the instantiations and calls that led here
    notes: list["_Entry"] = field(default_factory=list)


def read_diagnostics(output: str, sources: Sources) -> tuple[Diagnostic, ...]:
    """Each error and warning once, followed by its first notes, which sit on the same line as it does."""
    groups: dict[str, dict[Diagnostic, list[Diagnostic]]] = {"error": {}, "warning": {}}
    crowding: Counter[tuple[str, Place]] = Counter()
    previous: Place = ("", 0)
    for entry in _entries(output):
        kept = groups.get(entry.severity)
        if kept is None or len(kept) >= MAX_OF_EACH_SEVERITY or _SUMMARY.search(entry.message):
            continue
        in_project = bool(project_path(entry.place[0], sources))
        if entry.severity == "warning" and not in_project:
            continue
        # clang prints a chain of instantiations once, however many errors lie at its end.
        path, line = previous = _blame(entry, sources) or (previous if entry.place[0].startswith("/") else ("", 0))
        crowding[entry.severity, previous] += 1
        if crowding[entry.severity, previous] > MAX_ON_ONE_LINE:
            continue
        message = entry.message if in_project else _with_place(entry)
        telling = [note for note in entry.notes if not _is_library_step(note, sources)][:MAX_NOTES]
        first = Diagnostic(entry.severity, tidy(message, sources), path, line, *_macro_place(entry, sources))
        kept.setdefault(
            first, [replace(first, severity="note", message=tidy(_with_place(n), sources)) for n in telling]
        )
    return tuple(each for kept in groups.values() for first, notes in kept.items() for each in (first, *notes))


def first_error(diagnostics: tuple[Diagnostic, ...], output: str, sources: Sources) -> str:
    """With its file and line. If none was read, the end of the compiler's output."""
    errors = (f"{d.path or sources.entry}:{d.line}: {d.message}" for d in diagnostics if d.severity == "error")
    return next(errors, tidy(output.strip()[-500:], sources))


def missing_header(diagnostics: tuple[Diagnostic, ...]) -> str:
    for diagnostic in diagnostics:
        if diagnostic.severity == "error" and (match := _MISSING_HEADER.match(diagnostic.message)):
            return next(filter(None, match.groups()))
    return ""


def _blame(entry: _Entry, sources: Sources) -> Place | None:
    """An error inside a library's header belongs to the project line that used the library, or else included it."""
    for printed, line in (entry.place, *entry.reached_from, *entry.included_from):
        if path := project_path(printed, sources):
            return path, line
    return None


def _macro_place(entry: _Entry, sources: Sources) -> Place:
    for note in entry.notes:
        if not note.message.startswith("expanded from"):
            break
        if path := project_path(note.place[0], sources):
            return path, note.place[1]
    return "", 0


def _is_library_step(note: _Entry, sources: Sources) -> bool:
    return note.message.startswith(("in instantiation", "instantiated", "expanded from")) and not project_path(
        note.place[0], sources
    )


def _with_place(entry: _Entry) -> str:
    path, line = entry.place
    return f"{entry.message} ({path}:{line})" if path.strip("<>") == path != "" else entry.message


def _entries(output: str) -> Iterator[_Entry]:
    entry = None
    includes: list[Place] = []
    chains: dict[str, list[Place]] = {}  # compilers print how a header was reached only when that has changed
    for whole_line in output.split("\n"):
        text = whole_line[:MAX_LINE]
        if match := _INCLUDED_FROM.match(text):
            # clang lists the outermost file first; gcc lists it last, on indented lines.
            includes.insert(len(includes) if text.startswith(" ") else 0, (match["path"], int(match["line"])))
        elif found := _headline(text):
            if includes:
                chains[found.place[0]], includes = includes, []
            found.included_from = chains.get(found.place[0], [])
            if found.severity != "note":
                if entry:
                    yield entry
                entry = found
            elif entry:
                entry.notes.append(found)
                entry.reached_from.append(found.place)
        elif entry and (match := _INSTANTIATED_AT.search(whole_line[-MAX_LINE:])):
            # nvcc leaves the file out when it is that of the error.
            entry.reached_from.append((match["path"] or entry.place[0], int(match["line"])))
    if entry:
        yield entry


def _headline(text: str) -> _Entry | None:
    for pattern in _HEADLINES:
        if match := pattern.match(text):
            fields = match.groupdict()
            severity = fields["severity"].lower().replace("fatal", "error")
            return _Entry(severity, fields["message"], (fields.get("path", ""), int(fields.get("line", 0))), [])
    return None
