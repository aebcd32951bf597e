"""Guesses what an argument is or points to, from a cast or from how the file declares its variable."""

import re
from functools import lru_cache

from translations.targets.hip.source import Source, Token

UNKNOWN = "unknown"  # a member, an alias or a template parameter

_KINDS = {
    "half": r"(?:__)?(?:nv_)?half2?",
    "bfloat16": r"(?:__)?(?:nv|hip)_bfloat162?",
    "short": r"u?short|u?int16_t",
    "int64": r"long|int64_t",
    "int": r"u?int|unsigned|u?int32_t|u?char|u?int8_t|size_t|uint64_t",
    "real": r"float|double",
    "float2": r"float2",
    "float4": r"float4",
    "ushort4": r"ushort4",
    "vector": r"(?:u?(?:char|short|int|long|longlong)|float|double)[1-4]",
}
_KIND = re.compile("|".join(rf"(?P<{kind}>{pattern})" for kind, pattern in _KINDS.items()))
_CAST = re.compile(r"(?:\(|\w+_cast\s*<)([\w\s:]+)\*[\s\w]*[)>]")
_CONVERSION = re.compile(r"\(([\w\s:]+)\)\s*[\w(]|static_cast\s*<([\w\s:]+)>|(\w+)\s*\(")
_VARIABLE = re.compile(r"[\s&*(]*(\w+)")
_SUBSCRIPT = re.compile(r"\[[^\[\]]*\]")
_NO_TYPES = frozenset({"return", "else", "const", "volatile", "__restrict__", "__restrict"})


def element_types(source: Source, argument: Token) -> frozenset[str]:
    """Keys of `_KINDS`, or UNKNOWN. Scopes are ignored, so a name that is declared several ways gives several."""
    if cast := _CAST.match(argument.text):
        return frozenset({_kind(cast[1].split())})
    conversion = _CONVERSION.match(argument.text)
    if conversion and (kind := _kind(re.findall(r"\w+", conversion[conversion.lastindex or 0]))) != UNKNOWN:
        return frozenset({kind})
    variable = _VARIABLE.match(argument.text)
    members = re.findall(r"(?:\.|->)\s*(\w*)", _SUBSCRIPT.sub("", argument.text))
    if not variable or members:
        is_own = members and members[-1].isidentifier() and members[-1] not in ("x", "y", "z", "w")
        return frozenset({UNKNOWN, *(_declared(source, members[-1]) if is_own else ())})
    return _declared(source, variable[1])


@lru_cache(maxsize=64)
def _declared(source: Source, name: str) -> frozenset[str]:
    kinds = set()
    for token in source.find({name}):
        words, previous = list[str](), source.before(token)
        while previous.text in ("*", "&") or previous.is_word:
            if previous.is_word and previous.text not in _NO_TYPES:
                words.append(previous.text)
            previous = source.before(previous)
        if words:
            kinds.add(_kind(words))
    return frozenset(kinds or {UNKNOWN})


def _kind(words: list[str]) -> str:
    kinds = {match.lastgroup for word in words if (match := _KIND.fullmatch(word))}
    if "int64" in kinds and "unsigned" in words:
        return "int"
    return next((kind for kind in _KINDS if kind in kinds), UNKNOWN)
