"""Finds code that may compare 16-bit floats with an operator to which ROCm gives another answer."""

import re
from collections.abc import Set

from translations.targets.hip.source import Source

PAIR_COMPARISONS, HALF_ORDER = "pair_comparisons", "half_order"

_PAIRS = frozenset({"half2", "__half2", "__nv_half2", "nv_half2", "__nv_bfloat162", "nv_bfloat162"})
_HALVES = frozenset({"half", "__half", "__nv_half", "nv_half"})
_DECLARATOR = re.compile(r"\s*(?:const\b\s*)?(\*|&?)\s*(?:__restrict__\s+)?(\w+)")
_NEXT_DECLARATOR = re.compile(r"\s*,\s*(\*?)\s*(\w+)\s*(?=[=,;\[])|[^,;{})]")
_ANY_BUT_EQUAL = re.compile(r"(\s*\[[^\]]*\])?\s*(?:!=|<(?!<)|>(?!>))")
_OR_EQUAL = re.compile(r"(\s*\[[^\]]*\])?\s*[<>]=")


def needed_comparisons(source: Source) -> list[str]:
    """The namespaces of helpers that put them right."""
    kinds = {PAIR_COMPARISONS: (_PAIRS, _ANY_BUT_EQUAL), HALF_ORDER: (_HALVES, _OR_EQUAL)}
    return [name for name, kind in kinds.items() if _may_compare(source, *kind)]


def _may_compare(source: Source, types: Set[str], comparison: re.Pattern[str]) -> bool:
    """Only a variable that the file declares with such a type counts, and only on the left."""
    if types.isdisjoint(source.words) or "operator" in source.words:
        return False
    variables = {each for token in source.find(types) for each in _declared(source, token.end)}
    return any(
        (compared := comparison.match(source.code, use.end)) and (compared[1] or pointer != "*")
        for pointer, name in variables
        for use in source.find({name})
    )


def _declared(source: Source, position: int) -> list[tuple[str, str]]:
    """Each name after a type, with its `*` if it has one."""
    found = []
    match = _DECLARATOR.match(source.code, position)
    while match:
        if match[2]:
            found.append((match[1], match[2]))
        last = match.end() - 1
        match = _NEXT_DECLARATOR.match(source.code, source.closers.get(last, last) + 1)
    return found
