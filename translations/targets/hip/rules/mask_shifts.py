"""Keeps the lane masks that are made by a shift which can reach 32. NVIDIA's chips shift all bits out; AMD's none."""

import re

from translations.targets.hip.execution_spaces import device_function
from translations.targets.hip.lane_names import warp_intrinsics
from translations.targets.hip.passage import Rewrite
from translations.targets.hip.source import Source, Token

_SHIFT = re.compile(r"(?:<<|>>)(?<![<>]{3})\s*(?=[\w(])")
_NAME = re.compile(r"[\w.]+(?!\s*[\w.(\[:*/%+-])")
_SUM = re.compile(r"[\w.]+\s*[-+]\s*[\w.]+(?=\s*[);,&|^:])")
_ALL_LANES = re.compile(r"(?i)0xf{8}u?|uint(?:32)?_max")
_ONE = re.compile(r"1[uU]?")
_LESS_ONE = re.compile(r"\s*\)\s*-\s*1[uU]?\b")
_FROM_THE_TOP = re.compile(r"(?i:32u?|k?warp_?size)\s*-\s*[A-Za-z_(].*", re.DOTALL)
_NEXT_LANE = re.compile(r"(?i)\w*lane\w*(?:\(\))?\s*\+\s*1u?")
_BELOW_32 = re.compile(r"(?i)\d+u?|\w*lane(?:_?id\w*)?(?:\(\))?|lid|.*(?:&\s*(?:31|0x1f)|%\s*(?:32|k?warp_?size))u?")


def apply(rewrite: Rewrite) -> None:
    source = rewrite.source
    with_warps = {device_function(source, call.start) for call in warp_intrinsics(source)}
    for shift in _SHIFT.finditer(source.code) if "__device__" in source.words or with_warps else ():
        count, operator = _count(source, shift.end()), source.span(shift.start(), shift.start() + 2)
        if count and _may_reach_32(source, operator, count):
            function = device_function(source, count.start)
            is_all_lanes = _ALL_LANES.fullmatch(source.before(operator).text)
            if function and (function in with_warps or "mask" in function[0].lower() or is_all_lanes):
                is_bracketed = count.text[0] == "("
                start = "hipcompat::clamped" + "(" * (not is_bracketed)
                if rewrite.insert(count.start, start, "mask-shift", " ".join(count.text.split())) and not is_bracketed:
                    rewrite.insert(count.end, ")")


def _count(source: Source, start: int) -> Token | None:
    """Only a name, a sum of two or a bracket that is the whole right operand."""
    if source.code[start] == "(":
        count = source.span(start, source.closers.get(start, start) + 1)
        return count if source.after(count).text in (")", ";", ",", "&", "|", "^", ":") else None
    name = _NAME.match(source.code, start) or _SUM.match(source.code, start)
    return source.span(*name.span()) if name else None


def _may_reach_32(source: Source, shift: Token, count: Token) -> bool:
    text = count.text[1:-1].strip() if count.text[0] == "(" else count.text
    if _FROM_THE_TOP.fullmatch(text):
        # A rotation is right either way, and the compiler knows its shape.
        statement = source.code[source.code.rfind(";", 0, shift.start) + 1 : source.code.find(";", count.end)]
        other = "<<" if shift.text == ">>" else ">>"
        is_rotated = re.search(rf"(?<!\w){re.escape(source.before(shift).text)}\s*{other}", statement)
        return not (is_rotated and "|" in statement)
    is_low_mask = _ONE.fullmatch(source.before(shift).text) and _LESS_ONE.match(source.code, count.end)
    return bool(_NEXT_LANE.fullmatch(text) or (is_low_mask and not _BELOW_32.fullmatch(text)))
