"""Ports a Makefile. Its own variables keep their names, so `make NVCC=...` goes on working."""

import re
from collections.abc import Iterator

from translations.targets.hip.builds import toolkit
from translations.targets.hip.builds.document import Document, Edit, Note
from translations.targets.hip.builds.flags import DEFAULT_CHIPS, PLATFORM_MACRO, flag_uses
from translations.targets.hip.builds.libraries import link_flag_edits
from translations.targets.hip.builds.make_commands import ARCHITECTURES, ROOT, command_edits, compiler_commands
from translations.targets.hip.builds.make_syntax import REFERENCE, Makefile, parse, references

_NAMED_FOR_NVCC = re.compile(r"(?i)nvcc|cuda|^nv|^cu_?flags|gencode|gpu")
_FOR_EACH = re.compile(r"\$\((?:foreach\s+\w+|(?:addprefix|patsubst)\s[^,]*)\s*,")
_CHIPS_NOTE = Note("build-architectures", "HIP_ARCH", "names the chips to build for, as in make HIP_ARCH=gfx90a.")


def port_makefile(document: Document) -> None:
    original = parse(document.text)
    document.apply(_flag_edits(original))
    _port_names(document)
    if document.text == original.text and not re.search(r"\$[({]NVCC[)}]", original.code):
        return  # it is a port already, or builds nothing for a GPU
    document.apply(_path_edits(parse(document.text)))
    document.apply(command_edits(parse(document.text)))
    _define_architectures(document, original)
    _define(document, "ROCM_PATH", toolkit.ROCM, toolkit.FOLDER_NOTE)


def _flag_edits(makefile: Makefile) -> Iterator[Edit]:
    code = makefile.code
    commands = [command.statement for command in compiler_commands(makefile) if command.is_gpu]
    read_by_nvcc = makefile.reached(" ".join(map(makefile.body, commands)))
    for statement in makefile.statements:
        if statement.kind == "rule" or "-" not in makefile.body(statement):
            continue
        span = statement.body, statement.end
        for_nvcc = statement in commands or statement.name in read_by_nvcc or _NAMED_FOR_NVCC.search(statement.name)
        loops = list(_loop_edits(makefile, *span))
        yield from loops
        yield from link_flag_edits(code, *span)
        has_chips = any(ARCHITECTURES in loop.text for loop in loops)
        for use in flag_uses(code, *span, for_nvcc=bool(for_nvcc)):
            if use.is_architecture:
                note = Note("build-architectures", use.written, "gave way to the chips in HIP_ARCH.")
                yield Edit(use.start, use.end, "" if has_chips else ARCHITECTURES, note)
                has_chips = "$(if" not in makefile.body(statement)
            elif use.flag.to is not None:
                yield use.edit()


def _loop_edits(makefile: Makefile, start: int, end: int) -> Iterator[Edit]:
    """Functions that make a flag for each item of a list."""
    for head in _FOR_EACH.finditer(makefile.code, start, end):
        call = re.compile(REFERENCE).match(makefile.code, head.start(), end)
        if call is None:
            continue
        rest = makefile.code[head.end() : call.end() - 1]
        if re.fullmatch(r"\$\(addprefix\s+(-Xcompiler|--compiler-options)[ =]*,", head[0]):
            why = "was dropped. One compiler builds host and device code, so it takes host flags directly."
            yield Edit(*call.span(), rest.strip(), Note("build-option", "-Xcompiler", why))
        elif re.search(r"-gencode|--generate-code|-arch[= ]+sm_", call[0]):
            assignment = re.search(r"\$\(eval\s+(\w+\s*[+:]?=)", rest)
            text = f"{assignment[1]} {ARCHITECTURES}" if assignment else ARCHITECTURES
            if assignment and makefile.code[start : head.start()].strip():
                text = f"$(eval {text})"
            note = Note("build-architectures", "The loop over architectures", "gave way to the chips in HIP_ARCH.")
            yield Edit(*call.span(), text, note)


def _port_names(document: Document) -> None:
    makefile = parse(document.text)
    edits = []
    for statement in makefile.statements:
        span = statement.start, statement.end
        if statement.kind != "rule":
            found = toolkit.NVCC.finditer(makefile.code, statement.body, statement.end)
            edits += [Edit(*match.span(), "hipcc", toolkit.COMPILER_NOTE) for match in found]
        sets_root = bool(toolkit.FOLDER_VARIABLE.fullmatch(statement.name)) or statement.name == "ROCM_PATH"
        root = toolkit.ROCM if sets_root else ROOT
        edits += [
            Edit(*match.span(), root, toolkit.FOLDER_NOTE) for match in toolkit.FOLDER.finditer(makefile.code, *span)
        ]
        for match in toolkit.FOLDER_VARIABLE.finditer(makefile.code, *span):
            if sets_root and match.start() > statement.body:  # it would now refer to itself
                if makefile.code[match.start() - 2 : match.end() + 1] in (f"$({match[0]})", f"${{{match[0]}}}"):
                    edits.append(Edit(match.start() - 2, match.end() + 1, toolkit.ROCM))
            else:
                edits.append(Edit(*match.span(), "ROCM_PATH", toolkit.FOLDER_NOTE))
        if sets_root and toolkit.FOLDER.fullmatch(makefile.body(statement).strip('"')):
            operator = re.compile(r"(?<![?+:]):*=").search(makefile.code, statement.start, statement.body)
            edits += [Edit(*operator.span(), "?=")] if operator else []
    document.apply(edits)


def _path_edits(makefile: Makefile) -> Iterator[Edit]:
    def is_toolkit(text: str) -> bool:
        return "ROCM_PATH" in makefile.reached(text) or any(
            re.search(r"(?i)^(cuda|nvcc)_?(install|toolkit|inc|dir|root|home|path|top|base|prefix)", name)
            or any(re.search(r"(?:which|command -v)\s+hipcc", value) for value in makefile.values.get(name, ()))
            for name in makefile.reached(text)
        )

    for match in re.finditer(rf"(\$[({{][\w.-]+[)}}]\"?)({toolkit.LIBRARY_FOLDER}|/targets/[\w-]+)", makefile.code):
        if match[2] != "/lib" and is_toolkit(match[1]):
            yield Edit(*match.span(), match[1] + "/lib" * ("/lib" in match[2]))
    if PLATFORM_MACRO in makefile.code:
        return
    hosts = [makefile.body(each.statement) for each in compiler_commands(makefile) if not each.is_gpu]
    gpus = [makefile.body(each.statement) for each in compiler_commands(makefile) if each.is_gpu]
    # make's built-in rules read the last three.
    hipcc_only = makefile.reached(" ".join(gpus)) - makefile.reached(
        " ".join(hosts) + "$(CFLAGS)$(CXXFLAGS)$(CPPFLAGS)"
    )
    for statement in makefile.statements:
        body = makefile.body(statement)
        found = (each for each in re.finditer(r"(?<![\w-])(?:-I|-isystem) ?(\S+)", body) if is_toolkit(each[1]))
        if statement.name not in hipcc_only and body not in gpus and (first := next(found, None)):
            offset = statement.body + first.start()
            yield Edit(offset, offset, f"-D{PLATFORM_MACRO} ", Note("build-host", f"-D{PLATFORM_MACRO}"))


def _define_architectures(document: Document, original: Makefile) -> None:
    """The variables that only chose NVIDIA's chips go, and HIP_ARCH takes the place of the first if it can."""
    makefile = parse(document.text)
    if ARCHITECTURES not in makefile.code or "HIP_ARCH" in makefile.values:
        return
    unread = set(references(original.code)) - set(references(makefile.code))
    chips = re.compile(r"(?:(?:arch=|code=|sm_|compute_)*\d{2,3}[af]?[\s,]*)+|native|all(-major)?")
    dead = [
        statement
        for statement in makefile.of_kind("assignment")
        if statement.name in unread
        and re.search(r"(?i)arch|sm|comput|cc|cap|gpu|gen", statement.name)
        and chips.fullmatch(makefile.body(statement))
    ]
    edits = [
        Edit(each.start, each.end, "", Note("build-architectures", each.name, "gave way to the chips in HIP_ARCH."))
        for each in dead
    ]
    if dead and dead[0].depth == 0 and dead[0].start < makefile.code.index(ARCHITECTURES):
        name = "HIP_ARCH".ljust(makefile.code.index("=", dead[0].start) - dead[0].start - 2)
        edits[0] = Edit(dead[0].start, dead[0].end, f"{name} ?= {','.join(DEFAULT_CHIPS)}", _CHIPS_NOTE)
    document.apply(edits)
    _define(document, "HIP_ARCH", ",".join(DEFAULT_CHIPS), _CHIPS_NOTE)


def _define(document: Document, name: str, value: str, note: Note) -> None:
    """Ahead of the first statement, unless the file sets the variable before it reads it."""
    if name not in document.text:
        return
    makefile = parse(document.text)
    use = re.search(rf"\$[({{]{name}[)}}]", makefile.code)
    is_tested = re.search(rf"\bifn?def\s+{name}\b|\bifn?eq.*\b{name}\b", makefile.code) and name in makefile.values
    if use and not is_tested and not any(s.name == name and s.start < use.start() for s in makefile.statements):
        first = makefile.statements[0]
        start = document.line_start(first.start)
        while start and (above := document.line_start(start - 1)) > 1 and document.text[above] == "#":
            start = above  # a comment stays with its statement; the one that heads the file stays on top
        if start < first.start and document.text[document.line_start(max(start - 1, 0))] == "#":
            start = document.line_start(first.start)
        gap = [""] * (first.kind != "assignment" or start < first.start)
        document.apply([document.lines_before(start, [f"{name} ?= {value}", *gap], note)])
