"""Ports a CMake file to CMake's HIP language. This module changes words; `cmake_structure` adds and drops commands."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from translations.targets.hip.builds import cmake_sources, cmake_structure, toolkit
from translations.targets.hip.builds.cmake_syntax import Command, parse
from translations.targets.hip.builds.document import Document, Edit, Note
from translations.targets.hip.builds.flags import flag_uses
from translations.targets.hip.builds.libraries import libraries, link_flag_edits, table
from translations.targets.hip.guards import guards

_NAME = re.compile(r"\$\{(CUDA\w+|CMAKE_CUDA_\w+)\}|(?<![\w-])(?:CUDA::\w+|CMAKE_CUDA_\w+|CUDA\w+|cuda_std_\d+)")
_LANGUAGE_TEST = re.compile(r"(?:(?:COMPILE|LINK)_LANGUAGE:(?:\w+,)*)(CUDA)\b|_LANG_AND_ID:(CUDA(?:,NVIDIA)?)\b")
_VERSION = re.compile(r"(?:\$\{)?((?:CMAKE_CUDA_COMPILER|CUDAToolkit|CUDA)_VERSION(_MAJOR|_MINOR|_STRING)?)\}?")
_COMPARISON = re.compile(r"(?:VERSION_|STR)?(?:LESS|GREATER|EQUAL)(?:_EQUAL)?|MATCHES")
_PROSE = ("message", "option")


@cache
def _table() -> dict[str, Any]:
    return table("cmake.toml")


def port_cmake(document: Document) -> None:
    original = document.text
    document.apply(_flag_edits(*parse(document.text)))
    document.apply(cmake_structure.language_edits(document))
    document.apply(cmake_structure.setting_edits(document, _table()["dropped"].split()))
    document.apply(_version_edits(parse(document.text)[1]))
    document.apply(_name_edits(*parse(document.text)))
    if document.text != original:
        document.apply(cmake_structure.emptied_arguments(document))
        document.apply(cmake_structure.emptied_commands(document))
        document.apply(cmake_structure.emptied_branches(document))
        document.apply(cmake_structure.emptied_conditions(document))
        document.apply(cmake_structure.package_edits(document))
    document.apply(cmake_sources.source_edits(document))


def _flag_edits(code: str, commands: list[Command]) -> Iterator[Edit]:
    chip_variables = {
        each.first for each in commands if each.name == "foreach" and "CUDA_ARCHITECTURES" in " ".join(each.words)
    }
    for command in commands:
        text = code[command.start : command.end]
        if command.name in _PROSE or "-" not in text:
            continue
        is_string = bool(re.search(r"CMAKE_\w+_FLAGS|COMPILE_FLAGS|LINK_FLAGS", text)) or command.name == "string"
        yield from link_flag_edits(code, command.start, command.end)
        for use in flag_uses(code, command.start, command.end - 1, for_nvcc=bool(re.search("(?i)cuda|nvcc", text))):
            if use.is_architecture:
                chip = next((name for name in sorted(chip_variables) if f"${{{name}}}" in use.value), None)
                note = Note("build-architectures", use.written, "gave way to the chips in CMAKE_HIP_ARCHITECTURES.")
                yield Edit(use.start, use.end, f"--offload-arch=${{{chip}}}" if chip else "", note)
            elif use.flag.to is not None:
                argument = next((each for each in command.arguments if each.end() > use.start), None)
                written = argument[0] if argument else ""
                in_quotes = written.startswith('"')
                if is_string and not in_quotes and len(use.words) > 1 and written == use.written:
                    yield use.edit()._replace(text=f'"{" ".join(use.words)}"')
                elif "$<" in written and not is_string and "SHELL:" not in written:
                    yield use.edit(";")
                else:
                    is_list = in_quotes and not is_string and " " not in written.replace(use.written, "")
                    yield use.edit(";" if is_list and "SHELL:" not in written else " ")


def _version_edits(commands: list[Command]) -> Iterator[Edit]:
    """An unset version is less than any other, so a test for a toolkit that is too old would stop the build."""
    own = {each.first for each in commands if each.name in ("set", "option")}
    major, minor = (guards()[f"__CUDACC_VER_{part}__"].value for part in ("MAJOR", "MINOR"))
    for command in (each for each in commands if each.name in ("if", "elseif")):
        words = ["", *command.words, ""]
        for before, word, after, argument in zip(words, words[1:], words[2:], command.arguments, strict=False):
            match = _VERSION.fullmatch(word)
            if match and match[1] not in own and any(map(_COMPARISON.fullmatch, (before, after))):
                value = {"_MAJOR": major, "_MINOR": minor}.get(match[2], f"{major}.{minor}")
                note = Note("build-version", match[1], f"became {value}.")
                yield Edit(*argument.span(), f"{value} #[[was CUDA's version]]", note)


def _name_edits(code: str, commands: list[Command]) -> Iterator[Edit]:
    own = {each.first for each in commands if each.name in ("set", "option", "add_library", "add_executable")}
    own |= {each.first for each in commands if each.name in ("find_library", "find_path", "cuda_add_library")}
    for command in commands:
        span = command.start, command.end
        for match in _NAME.finditer(code, *span):
            is_property = "propert" in command.name and not match[1]
            if edit := _renamed(match, own, is_property=is_property):
                yield edit
        for match in _LANGUAGE_TEST.finditer(code, *span):
            yield Edit(*match.span(1), "HIP") if match[1] else Edit(*match.span(2), "HIP,Clang")
        if command.name in _PROSE:
            continue
        for match in re.compile(rf"{toolkit.FOLDER.pattern}(/lib64)?").finditer(code, *span):
            note = Note("build-tools", match[0], "became ROCm's folder.")
            yield Edit(*match.span(), toolkit.ROCM + "/lib" * bool(match[1]), note)
        for before, word, argument in zip(["", *command.words], command.words, command.arguments, strict=False):
            if word == "CUDA" and before in ("LANGUAGE", "LINKER_LANGUAGE"):
                yield Edit(*argument.span(), "HIP")
            elif command.name.endswith("link_libraries") and word not in own and (before or command.name[0] == "l"):
                library = libraries().get(word)
                if library and library.to is not None and word != "toolkit":
                    yield Edit(*argument.span(), library.target, library.note(word, library.target))


def _renamed(match: re.Match[str], own: set[str], *, is_property: bool) -> Edit | None:
    name, span = match[1] or match[0], match.span(1 if match[1] else 0)
    old_style = re.fullmatch(r"CUDA_(\w+)_LIBRAR(?:Y|IES)", name) if match[1] and name not in own else None
    if name.startswith("CUDA::") or old_style:
        wanted = old_style[1] if old_style else name.removeprefix("CUDA::")
        library = libraries().get(wanted) or libraries().get(wanted.lower())
        if library and library.to is not None:
            return Edit(*match.span(), library.target, library.note(name, library.target))
    elif match[1] and name in _table()["values"] and name not in own:
        new = _table()["values"][name]
        return Edit(*match.span(), new, Note("build-tools", name, f"became {new}."))
    elif name in _table()["names"]:
        return Edit(*span, _table()["names"][name])
    elif name.startswith("cuda_std_"):
        return Edit(*span, name.replace("cuda", "hip").replace("_03", "_98"))
    elif re.fullmatch(rf"CMAKE_CUDA_(?:{_table()['language']})", f"CMAKE_{name}" if is_property else name):
        return Edit(*span, name.replace("CUDA", "HIP", 1))
    return None
