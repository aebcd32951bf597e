"""The commands that a CMake file gains and loses on its way to the HIP language."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from translations.targets.hip.builds import toolkit
from translations.targets.hip.builds.cmake_syntax import Command, parse
from translations.targets.hip.builds.document import Document, Edit, Note
from translations.targets.hip.builds.flags import DEFAULT_CHIPS, PLATFORM_MACRO
from translations.targets.hip.builds.libraries import libraries

OLDEST_CMAKE = (3, 21)  # the first with the HIP language
_CHIPS = f'set(CMAKE_HIP_ARCHITECTURES "{";".join(DEFAULT_CHIPS)}" CACHE STRING "AMD GPUs to build for")'
_CHIPS_NOTE = Note("build-architectures", "CMAKE_HIP_ARCHITECTURES", "names the chips to build for; -D overrides it.")
_SEARCH_PATH = f"list(APPEND CMAKE_PREFIX_PATH $ENV{{ROCM_PATH}} {toolkit.ROCM})"
_RDC_NOTE = Note("build-rdc", "Separable compilation", "is now -fgpu-rdc, both to compile and to link.")
_RDC_OPTIONS = (
    ("compile", "$<$<COMPILE_LANGUAGE:HIP>:-fgpu-rdc>"),
    # CMake adds --hip-link itself only to targets that have HIP sources of their own.
    ("link", '"$<$<LINK_LANGUAGE:HIP>:-fgpu-rdc;--hip-link>"'),
)
_SCOPES = ("PRIVATE", "PUBLIC", "INTERFACE")


def language_edits(document: Document) -> Iterator[Edit]:
    """Enables HIP where CUDA was, for the default chips, and finds HIP's package in place of the toolkit."""
    code, commands = parse(document.text)
    enabling: list[Command] = []
    for command in commands:
        if command.name in ("project", "enable_language", "check_language"):
            for argument in command.arguments[command.name == "project" :]:
                if argument[0].strip('"') == "CUDA":
                    enabling.append(command)
                    yield Edit(*argument.span(), "HIP", Note("build-tools", "The CUDA language", "became HIP."))
        elif command.name == "find_package" and command.first in ("CUDA", "CUDAToolkit"):
            kept = "".join(f" {word}" for word in command.words if word in ("REQUIRED", "QUIET"))
            note = Note("build-tools", f"find_package({command.first})", "became find_package(hip).")
            if command.first == "CUDA" and re.search(r"(?i)\b(cuda_add_|add_subdirectory)", code):
                enabling.append(command)
                yield from _in_place_of_find_cuda(document, command, is_required="REQUIRED" in kept)
            yield document.lines_before(command.start, [_SEARCH_PATH], note)
            yield Edit(command.arguments[0].start(), command.end - 1, f"hip{kept}", note)
        elif command.name in ("cuda_add_executable", "cuda_add_library", "cuda_include_directories"):
            plain = command.name.removeprefix("cuda_")
            note = Note("build-tools", command.name, f"became {plain}.")
            yield Edit(command.start, command.start + len(command.name), plain, note)
            if "_add_" in command.name and ("CUDA_NVCC_FLAGS" in code or not enabling):
                option = "$<$<COMPILE_LANGUAGE:HIP>:SHELL:${hipcc_flags}>"
                lines = [
                    'string(REPLACE ";" " " hipcc_flags "${HIP_HIPCC_FLAGS}")',
                    f'target_compile_options({command.first} PRIVATE "{option}")',
                ]
                note = Note("build-option", "CUDA_NVCC_FLAGS", "became HIP_HIPCC_FLAGS, which each target is given.")
                yield document.lines_after(command.start, command.end, lines, note)
        elif command.name in ("cuda_add_cublas_to_target", "cuda_add_cufft_to_target"):
            library = libraries()[command.name.split("_")[2]]
            text = f"target_link_libraries({command.first} {library.target})"
            yield Edit(command.start, command.end, text, library.note(command.name, library.target))
        elif command.name == "cuda_select_nvcc_arch_flags":
            yield Edit(command.start, command.end, "", _CHIPS_NOTE)

    # Enabling the language settles the chips, so the default has to come first.
    choices = [
        each
        for each in commands
        if (each.name == "set" and each.first == "CMAKE_CUDA_ARCHITECTURES")
        or (each.name == "list" and each.words[:2] == ["APPEND", "CMAKE_CUDA_ARCHITECTURES"])
    ]
    early = next((each for each in choices if not enabling or each.start < enabling[0].start), None)
    yield from (Edit(each.start, each.end, _CHIPS if each is early else "", _CHIPS_NOTE) for each in choices)
    if enabling and not early:
        yield document.lines_before(enabling[0].start, [_CHIPS], _CHIPS_NOTE)
    if enabling:
        yield from _newer_cmake(commands)


def _in_place_of_find_cuda(document: Document, command: Command, *, is_required: bool) -> Iterator[Edit]:
    lines = ["enable_language(HIP)", "link_libraries(hip::host)"]
    if not is_required:
        lines = ["if(hip_FOUND)", *(f"  {line}" for line in lines), "endif()"]
    note = Note("build-tools", "FindCUDA", "gave way to the HIP language. As before, targets get the runtime unasked.")
    yield document.lines_after(command.start, command.end, lines, note)


def _newer_cmake(commands: Sequence[Command]) -> Iterator[Edit]:
    for command in commands:
        if command.name == "cmake_minimum_required" and len(command.words) > 1:
            versions = [tuple(map(int, re.findall(r"\d{1,9}", each))) for each in command.words[1].split("...")]
            if () < versions[0] < OLDEST_CMAKE:
                kept = [OLDEST_CMAKE, *(each for each in versions[1:] if each > OLDEST_CMAKE)]
                text = "...".join(".".join(map(str, each)) for each in kept)
                note = Note("build-tools", "The oldest CMake", "is now 3.21, the first with the HIP language.")
                yield Edit(*command.arguments[1].span(), text, note)


def setting_edits(document: Document, dropped: Sequence[str]) -> Iterator[Edit]:
    """Variables and target properties that HIP has no namesake for."""
    for command in parse(document.text)[1]:
        words, name = command.words, command.first.removeprefix("CMAKE_")
        if command.name == "set" and name == "CUDA_SEPARABLE_COMPILATION":
            lines = [f"add_{step}_options({option})" for step, option in _RDC_OPTIONS]
            yield Edit(command.start, command.end, "", _RDC_NOTE)
            if _is_on(words[1:]):
                yield document.lines_after(command.start, command.end, lines, _RDC_NOTE)
        elif command.name == "set" and (name in dropped or command.first == "CMAKE_CUDA_COMPILER"):
            yield Edit(command.start, command.end, "", _dropped(command.first))
        elif command.name == "set_target_properties" and "PROPERTIES" in words:
            at = words.index("PROPERTIES")
            pairs = [(index, index + 1) for index in range(at + 1, len(words) - 1, 2)]
            yield from _property_edits(document, command, words[:at], pairs, dropped)
        elif command.name == "set_property" and command.first == "TARGET" and "PROPERTY" in words[:-2]:
            at = words.index("PROPERTY")
            targets = [word for word in words[1:at] if word != "APPEND"]
            yield from _property_edits(document, command, targets, [(at + 1, len(words) - 1)], dropped)


def _property_edits(
    document: Document, command: Command, targets: list[str], spans: list[tuple[int, int]], dropped: Sequence[str]
) -> Iterator[Edit]:
    gone = []
    for first, last in spans:
        name, start, end = command.words[first], command.arguments[first].start(), command.arguments[last].end()
        if name == "CUDA_ARCHITECTURES":
            yield Edit(command.arguments[first + 1].start(), end, '"${CMAKE_HIP_ARCHITECTURES}"', _CHIPS_NOTE)
        elif name in dropped:
            gone.append(Edit(start, end, "", _dropped(name)))
        elif name == "CUDA_SEPARABLE_COMPILATION":
            gone.append(Edit(start, end, "", _RDC_NOTE))
            # A static library's device code is linked by the program, so its link option is public.
            lines = [
                f"target_{step}_options({target} {scope} {option})"
                for target in targets
                for (step, option), scope in zip(_RDC_OPTIONS, _SCOPES, strict=False)
            ]
            if _is_on(command.words[first + 1 :]):
                yield document.lines_after(command.start, command.end, lines, _RDC_NOTE)
    yield from [Edit(command.start, command.end, "", gone[0].note)] if gone and len(gone) == len(spans) else gone


def _is_on(words: Sequence[str]) -> bool:
    return bool(words) and words[0].upper() not in ("OFF", "FALSE", "NO", "N", "0", "")


def _dropped(name: str) -> Note:
    return Note("build-option", name, "was dropped. The HIP language finds ROCm's clang, and needs no such setting.")


def emptied_arguments(document: Document) -> Iterator[Edit]:
    for command in parse(document.text)[1]:
        if command.name.endswith("compile_options"):
            for argument, word in zip(command.arguments, command.words, strict=True):
                if re.fullmatch(r"(\$<\$<[^<>]*>:\s*(SHELL:)?\s*>|SHELL:)?", word):
                    yield Edit(*argument.span(), "")


def emptied_commands(document: Document) -> Iterator[Edit]:
    """Those that dropped flags left with nothing to do."""
    for command in parse(document.text)[1]:
        match [command.name, *(word.strip() for word in command.words)]:
            case ["target_compile_options", _, scope] if scope in _SCOPES:
                yield Edit(command.start, command.end, "")
            case ["add_compile_options"] | ["list", "APPEND", _] | ["string", "APPEND", _, ""]:
                yield Edit(command.start, command.end, "")
            case ["set", name, value] if value == f"${{{name}}}" and "HIP" in name:
                yield Edit(command.start, command.end, "")


def emptied_conditions(document: Document) -> Iterator[Edit]:
    code, commands = parse(document.text)
    for opening, closing in pairwise(commands):
        is_about_chips = "CMAKE_HIP_ARCHITECTURES" in code[opening.start : opening.end]
        is_about_version = "was CUDA's version" in document.text[opening.start : opening.end]
        if (opening.name, closing.name) == ("if", "endif") and (is_about_chips or is_about_version):
            yield Edit(opening.start, closing.end, "")


def emptied_branches(document: Document) -> Iterator[Edit]:
    for opening, closing in pairwise(parse(document.text)[1]):
        if (opening.name, closing.name) == ("else", "endif") and not document.text[opening.end : closing.start].strip():
            yield Edit(opening.start, opening.end, "")


def package_edits(document: Document) -> Iterator[Edit]:
    """Each of ROCm's libraries is a package of its own, and host files need to be told the platform."""
    code, commands = parse(document.text)
    packages = {library.target: library.package for library in libraries().values() if library.package}
    found = {command.first for command in commands if command.name == "find_package"}
    has_path, has_macro = _SEARCH_PATH in code, PLATFORM_MACRO in code
    for command in commands:
        if command.name in ("if", "elseif", "message"):
            continue
        text = code[command.start : command.end]
        wanted = dict.fromkeys(packages[name] for name in re.findall(r"\w+::\w+", text) if name in packages)
        if missing := [package for package in wanted if package not in found]:
            lines = [_SEARCH_PATH] * (not has_path) + [f"find_package({package} REQUIRED)" for package in missing]
            note = Note(
                "build-link", ", ".join(missing), "is found here, as each ROCm library is a package of its own."
            )
            yield document.lines_before(command.start, lines, note)
            if command.depth == 0:
                found, has_path = found | set(missing), True
        uses_headers = re.search(rf"hip_INCLUDE_DIRS|(ROCM_ROOT\}}|{toolkit.ROCM})/include", text)
        if uses_headers and command.name.endswith("include_directories") and not has_macro:
            has_macro = command.depth == 0
            line = f"add_compile_definitions({PLATFORM_MACRO})"
            if command.name.startswith("target_"):
                scope = next((word for word in command.words if word in _SCOPES), "PRIVATE")
                line, has_macro = f"target_compile_definitions({command.first} {scope} {PLATFORM_MACRO})", False
            yield document.lines_after(command.start, command.end, [line], Note("build-host", PLATFORM_MACRO))
