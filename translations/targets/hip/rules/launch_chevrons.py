"""Mends the launches that nvcc accepts and clang does not: `k << <grid, block >> > (...)` and `k<<<{2, 2}, 1>>>`."""

import re

from translations.targets.hip.execution_spaces import typed_arguments
from translations.targets.hip.passage import Rewrite

_OPENING = re.compile(r"<[ \t]*<[ \t]*<")
_CLOSING = re.compile(r">[ \t]*>[ \t]*>(?=\s*\()|[;{]")


def apply(rewrite: Rewrite) -> None:
    source = rewrite.source
    position = 0
    while opening := _OPENING.search(source.code, position):
        position = opening.end()
        if source.before(source.span(*opening.span())).text == "operator":  # operator<< <T>
            continue
        closing = _CLOSING.search(source.code, position)
        while closing and closing[0] == "{" and closing.start() in source.closers:  # dim3{x, y}
            closing = _CLOSING.search(source.code, source.closers[closing.start()])
        if not closing:
            return
        position = closing.end()
        for match, tight in ((opening, "<<<"), (closing, ">>>")):
            # A comment or a line splice between the chevrons is not ours to drop.
            if closing[0][0] == ">" and match[0] != tight and source.text[match.start() : match.end()] == match[0]:
                rewrite.replace(*match.span(), tight, "launch-chevrons")
        if closing[0][0] == ">" and "{" in source.code[opening.end() : closing.start()]:
            _name_braces(rewrite, opening.end(), closing.start())


def _name_braces(rewrite: Rewrite, start: int, end: int) -> None:
    for size in typed_arguments(rewrite.source, start, end)[:2]:
        if size.text.startswith("{") and rewrite.replace(size.start, size.start + 1, "dim3(", "launch-braces"):
            rewrite.replace(size.end - 1, size.end, ")")
