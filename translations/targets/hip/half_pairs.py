"""Finds code that may compare two half2 or two bfloat162 with an operator, to which ROCm gives another answer."""

import re

from translations.targets.hip.source import Source

PAIR_COMPARISONS = "pair_comparisons"

_TYPES = frozenset({"half2", "__half2", "__nv_half2", "nv_half2", "__nv_bfloat162", "nv_bfloat162"})
_DECLARATOR = re.compile(r"\s*(?:const\b\s*)?(\*|&?)\s*(?:__restrict__\s+)?(\w+)")
_NEXT_DECLARATOR = re.compile(r"\s*,\s*(\*?)\s*(\w+)\s*(?=[=,;\[])|[^,;{})]")
_COMPARED = re.compile(r"(\s*\[[^\]]*\])?\s*(?:!=|<(?!<)|>(?!>))")


def may_compare_pairs(source: Source) -> bool:
    """Only a variable that the file declares as a pair counts, and only on the left."""
    if _TYPES.isdisjoint(source.words) or "operator" in source.words:
        return False
    variables = {each for token in source.find(_TYPES) for each in _declared(source, token.end)}
    return any(
        (compared := _COMPARED.match(source.code, use.end)) and (compared[1] or pointer != "*")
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
