"""Puts together the one header that a port gains, from the helpers that it uses.

Each folder of `helpers/` is a namespace, but for `macros/`, which is the global one. In its files a line `//: a b`
starts a helper that defines the names `a` and `b`. A helper brings along every other that its code names.
Device code is hidden from a plain C++ compiler, unless that line ends in `(plain)`.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from pathlib import Path

from translations.targets.hip.lexer import blank
from translations.targets.hip.names import pairs

HEADER_NAME = "crosswarp.h"
GLOBAL_FOLDER = "macros"
GROUPS = "cg32"  # reached through aliases and using-directives, so its helpers are looked for by their bare names
PREAMBLE = "// Gives this project's code the meaning in HIP that it had in CUDA. Written by Crosswarp."

_START = re.compile(r"^//: (.*)\n", re.MULTILINE)
_INCLUDE = re.compile(r"^#include <.*>\n", re.MULTILINE)
_NAME = re.compile(r"\b(\w+::)?(\w+)")
_ANY_GROUP = f"{GROUPS}::thread_group"
_GROUPS_NAME = re.compile(rf"\b{GROUPS}\b")
# Not a member of an object or of another library, nor a kernel or variable of the project's.
_MAYBE_GROUP_MEMBER = re.compile(
    r"\b(?<!\.)(?<!->)(?<!void )(?<!std::)(?<!thrust::)(?:(?<=::)|(?!\w+\s*[,)]))([a-z_]+)\b(?!\s*(?:<<<|[.=\[]))"
)
_MAYBE_WIDE_TILE = re.compile(
    r"\b(?:tiled_partition|thread_block_tile)\s*<(?!\s*(?:(?:[1248]|16|32)u?|warp32::size|k?warp_?size)\s*[,>])",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class _Helper:
    namespace: str
    names: tuple[str, ...]
    code: str
    includes: tuple[str, ...]
    needs_device: bool


def used_helpers(text: str) -> set[str]:
    """Such as "warp32::ballot"."""
    named = set(_use().findall(blank(text))) if _use().search(text) else set()
    used = named & _helpers().keys()
    for name in (name for name in named if name.startswith("warp32::")):
        if name not in used or ("##" in text and re.search(rf"{name}\s*##", text)):
            used |= _pasted_from(name)
    return used | {_ANY_GROUP} if GROUPS in text and _GROUPS_NAME.search(blank(text)) else used


def _pasted_from(start: str) -> set[str]:
    """The helpers that a macro may reach from `warp32::shfl_##way`, or from `warp32::parameter`."""
    helpers = {f"warp32::{helper}" for name, helper in pairs("warp_intrinsics.tsv").items() if name.endswith("_sync")}
    return {helper for helper in helpers if helper.startswith(start)} or helpers


def _used_groups(text: str) -> set[str]:
    code = blank(text)
    used = {f"{GROUPS}::{name}" for name in _MAYBE_GROUP_MEMBER.findall(code)}
    return used | {f"{GROUPS}::wide_tile"} if _MAYBE_WIDE_TILE.search(code) else used


def header_text(texts: Iterable[str]) -> str:
    """Empty if none of the texts includes it or uses a helper."""
    used, is_included = set[str](), False
    texts = list(texts)
    for text in texts:
        used |= used_helpers(text)
        is_included |= f'{HEADER_NAME}"' in text
    if _ANY_GROUP in used:
        used.update(*map(_used_groups, texts))
    needs_device: dict[_Helper, bool] = {}

    def visit(helper: _Helper, visiting: tuple[_Helper, ...]) -> bool:
        if helper not in needs_device and helper not in visiting:
            below = [visit(other, (*visiting, helper)) for other in _needed_by(helper)]
            needs_device[helper] = any(below) or helper.needs_device
        return needs_device.get(helper, False)

    for name, helper in _helpers().items():
        if name in used:
            visit(helper, ())
    if not needs_device and not is_included:
        return ""
    includes = dict.fromkeys(
        ["#include <hip/hip_runtime.h>\n", *(line for each in needs_device for line in each.includes)]
    )
    parts = [f"{PREAMBLE}\n#pragma once", "".join(includes).rstrip()]
    parts += _in_namespaces(each for each, is_device in needs_device.items() if not is_device)
    # A header that includes this one may also be read by a plain C++ compiler.
    if device := list(_in_namespaces(each for each, is_device in needs_device.items() if is_device)):
        parts += ["#ifdef __HIPCC__", *device, "#endif  // __HIPCC__"]
    return "\n\n".join(parts) + "\n"


def _in_namespaces(helpers: Iterable[_Helper]) -> Iterator[str]:
    for namespace, group in groupby(helpers, key=lambda helper: helper.namespace):
        code = "\n\n".join(helper.code for helper in group)
        yield f"namespace {namespace} {{\n\n{code}\n\n}}  // namespace {namespace}" if namespace else code


@cache
def _needed_by(helper: _Helper) -> list[_Helper]:
    """A member, as in `tile.size()`, is no use of the helper of that name. Nor is HIP's own `::rsqrtf`."""
    code = re.sub(r"(?:\.|->|(?<![\w>])::)\s*\w+", " ", blank(helper.code))
    own = f"{helper.namespace}::" if helper.namespace else ""
    names = (each for scope, name in _NAME.findall(code) for each in ([scope + name] if scope else [own + name, name]))
    return list(dict.fromkeys(other for name in names if (other := _helpers().get(name, helper)) != helper))


@cache
def _helpers() -> dict[str, _Helper]:
    helpers: dict[str, _Helper] = {}
    for file in sorted(Path(__file__).with_name("helpers").glob("*/*.h")):
        namespace = "" if file.parent.name == GLOBAL_FOLDER else file.parent.name
        _, *parts = _START.split(file.read_text())
        for head, code in zip(parts[::2], parts[1::2], strict=True):
            names, is_plain, _ = head.partition("(plain)")
            body, includes = _INCLUDE.sub("", code).strip(), tuple(_INCLUDE.findall(code))
            helper = _Helper(namespace, tuple(names.split()), body, includes, "__device__" in body and not is_plain)
            helpers |= {f"{namespace}::{name}" if namespace else name: helper for name in helper.names}
    return helpers


@cache
def _use() -> re.Pattern[str]:
    starts = {f"{helper.namespace}::\\w+" if helper.namespace else name for name, helper in _helpers().items()}
    return re.compile(rf"\b(?:{'|'.join(sorted(starts))})\b")
