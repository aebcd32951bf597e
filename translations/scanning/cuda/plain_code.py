"""Knows plainly valid code by patterns, which read it several times sooner than the parser does.

What they do not know is left for the parser. They do not pair `else` with `if`, and know only a few keywords.
"""

import re
from functools import cache

_DEEPEST = 2  # brackets within brackets; each level doubles the pattern, and the time to compile it
_NAME = r"[A-Za-z_]\w*+"
_TYPE = (
    r"(?:(?:const|constexpr|static|volatile|__shared__)\s++)*+(?:(?:unsigned|long)\s++)*"
    rf"{_NAME}(?:::{_NAME})*+(?:<[\w:]++\**+>)?+"
)
_PARAMETER = rf"\s*+{_TYPE}[\s*&]++(?:(?:const|__restrict__)\s++)*+{_NAME}\s*+"
_HEAD = re.compile(
    rf"(?:template\s*+<(?:{_PARAMETER}(?:,(?!\s*+>)|(?=>)))++>\s*+)?+"
    r"(?:(?:__global__|__device__|__host__|__forceinline__|static|inline)\s++)*+"
    rf"{_TYPE}[\s*&]++{_NAME}(?:::{_NAME})*+\s*+\((?:{_PARAMETER}(?:,(?!\s*+\))|(?=\))))*+\)\s*+;?+"
)
_PREFIX = rf"[-+!~*&]|\({_TYPE}(?:[ *]*+(?<=\*)\)|\)(?=\s*+[\w(]))"
_STRAY_TYPE = r"(?:int|float|double|unsigned|auto|size_t)\b(?!\s*+[()])"
_OPERAND = rf'(?!{_STRAY_TYPE})\w++(?:(?<=_cast)<{_TYPE}[ *&]*+>|(?<=\d)\.\w*+)?+|" *+"|(?=\((?!\s*+\)))'
_OPERATOR = r"[,:]|(?:<<|>>|[-+*/%^<>=]|&&?|\|\|?)=?+|!=|\?(?=[^;:]*+:)"


def in_doubt(head: str, body: str) -> str:
    """A masked function or prototype less its plain statements, and so with other lines. Empty if all is plain."""
    rest = _statements().sub(";", body) if body else ""
    if rest.strip("{}; \t\r\n") or rest.count("{") != rest.count("}"):
        return ("void f()" if _HEAD.fullmatch(head) else head) + rest
    return "" if _HEAD.fullmatch(head) else head + ("{}" if body else "")


def _expression(depth: int) -> str:
    inner = _expression(depth - 1) if depth else "(?!)"
    postfix = rf"\(\s*+(?:{inner})?+\)|\[\s*+{inner}\]|(?:\.|->|::){_NAME}|\+\+|--"
    term = rf"(?:(?:{_PREFIX})\s*+)*+(?:{_OPERAND})\s*+(?:(?:{postfix})\s*+)*+"
    return rf"(?:{term}(?:(?=[;)\]])|(?:{_OPERATOR})\s*+(?![;)\]])))++(?=[;)\]])"


@cache
def _statements() -> re.Pattern[str]:
    expression = _expression(_DEEPEST)
    declaration = rf"{_TYPE}[\s*&]++(?={_NAME}\s*+[=;,(\[])"
    simple = rf"(?!while\b)(?:return\b\s*+|{declaration})?+(?:{expression})?+;"
    control = rf"else\b|(?:if\s*+\((?!\s*+\))|for\s*+\((?:\s*+{simple}){{2}})\s*+(?:{expression})?+\)"
    return re.compile(rf"(?<=[;{{}}])(?:\s*+(?:(?:{control})(?!\s*+\}})|(?!;){simple}))++")
