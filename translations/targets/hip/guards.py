"""Finds the macros by which code asks about NVIDIA's compiler, chip or toolkit."""

from functools import cache
from typing import NamedTuple

from translations.targets.hip.directives import CONDITIONS, Directive
from translations.targets.hip.names import rows
from translations.targets.hip.passage import Passage
from translations.targets.hip.source import Source, Token

CLANG = "__clang__"


class Guard(NamedTuple):
    value: int
    hip: str


@cache
def guards() -> dict[str, Guard]:
    return {name: Guard(int(value), hip) for name, value, hip in rows("guards.tsv")}


def guard_code(name: str) -> str:
    return "arch-guard" if "ARCH" in name else "version-guard"


def guard_uses(passage: Passage) -> list[Token]:
    """Without the project's own macros, and the tests whose author has provided for HIP."""
    source, found = passage.source, []
    for token in source.find(guards().keys()):
        directive = source.directives.at(token.start)
        if token.text in passage.surroundings.defined or source.before(token).text in ("define", "undef", "##"):
            continue
        if not directive or directive.keyword not in CONDITIONS or not _knows_hip(source, directive):
            found.append(token)
    return found


def clang_tests(source: Source) -> list[tuple[Token, Directive]]:
    """The `#if` lines that ask for clang, which nvcc is not and hipcc is, where the author did not think of HIP."""
    uses = ((token, source.directives.at(token.start)) for token in source.find({CLANG}))
    return [
        (token, test) for token, test in uses if test and test.keyword in CONDITIONS and not _knows_hip(source, test)
    ]


def _knows_hip(source: Source, test: Directive) -> bool:
    """Whether any test of the same `#if` chain names HIP's macros."""
    if not any(word.startswith("__HIP") for word in source.words):
        return False
    chain: list[Directive] = []
    for directive in source.directives.all:
        if directive.branch == test.branch and directive.keyword in CONDITIONS:
            if directive.keyword.startswith("if"):
                if directive.start > test.start:
                    break
                chain = []
            chain.append(directive)
    return any("__HIP" in directive.rest for directive in chain)
