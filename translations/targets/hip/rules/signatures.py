"""Adapts the calls whose HIP counterpart takes other arguments. `tables/signatures.tsv` lists them."""

import re
from collections import defaultdict
from functools import cache
from typing import NamedTuple

from translations.targets.hip.execution_spaces import typed_arguments
from translations.targets.hip.names import rows
from translations.targets.hip.ownership import role_at
from translations.targets.hip.passage import Rewrite
from translations.targets.hip.source import Token

_IS_POINTER = re.compile(r"(?:\(|\w+_cast\s*<)\s*(?:const\s+)?void\b")


class _Adaptation(NamedTuple):
    action: str
    arity: int  # of the calls that it applies to
    text: str


@cache
def _adaptations() -> dict[str, list[_Adaptation]]:
    found = defaultdict(list)
    for name, action, count, text in rows("signatures.tsv"):
        found[name].append(_Adaptation(action, int(count), text))
    return dict(found)


def apply(rewrite: Rewrite) -> None:
    source = rewrite.source
    for name in rewrite.uses(_adaptations().keys()):
        arguments = source.arguments(name)
        if not arguments or role_at(source, name) or any("__VA_ARGS__" in argument.text for argument in arguments):
            continue
        opener = source.after(name)
        arguments = typed_arguments(source, opener.end, source.closers[opener.start])
        for action, count, text in _adaptations()[name.text]:
            if len(arguments) != count:
                continue
            if action == "cast-kernel":
                _cast_kernel(rewrite, name, arguments[int(text)])
            elif action == "append" or (action == "append-in-c" and rewrite.surroundings.path.endswith(".c")):
                rewrite.insert(arguments[-1].end, f", {text}", "default-argument", name.text, text)
            elif action == "cast-output":
                if not _IS_POINTER.match(arguments[0].text) and not rewrite.surroundings.path.endswith(".c"):
                    rewrite.insert(arguments[0].start, f"({text})(", "typed-pointer", name.text)
                    rewrite.insert(arguments[0].end, ")")
            elif action == "wrap":
                if rewrite.replace(name.start, name.end, text, "composed-call", name.text):
                    rewrite.insert(source.closers[opener.start], ")")
            elif action == "rename":
                rewrite.replace(name.start, name.end, text, "other-overload", name.text, text)


def _cast_kernel(rewrite: Rewrite, name: Token, kernel: Token) -> None:
    if not _IS_POINTER.match(kernel.text) and not rewrite.surroundings.path.endswith(".c"):
        rewrite.insert(kernel.start, "reinterpret_cast<const void *>(", "kernel-pointer", name.text)
        rewrite.insert(kernel.end, ")")
