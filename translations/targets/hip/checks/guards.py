"""Tests of macros that only NVIDIA's compiler and headers define, or only AMD's compiler."""

import re

from translations.targets.hip.directives import Directive
from translations.targets.hip.guards import clang_tests, guard_code, guard_uses
from translations.targets.hip.passage import Passage
from translations.targets.hip.runtime_use import DEVICE_KEYWORDS
from translations.targets.hip.source import Source

_MORE_THAN_PRAGMAS = re.compile(r"^(?![ \t]*#[ \t]*(?:pragma|if|el|endif)).*\S", re.MULTILINE)


def check(passage: Passage) -> None:
    source = passage.source
    for token in guard_uses(passage):
        passage.report(guard_code(token.text), token)
    for token, test in clang_tests(source):
        if not DEVICE_KEYWORDS.isdisjoint(source.words) and _chooses_code(source, test):
            passage.report("compiler-guard", token)


def _chooses_code(source: Source, test: Directive) -> bool:
    ends = (each.start for each in source.directives.all if each.keyword == "endif" and each.branch == test.branch)
    end = next((start for start in ends if start > test.start), len(source.code))
    return bool(_MORE_THAN_PRAGMAS.search(source.code, test.end, end))
