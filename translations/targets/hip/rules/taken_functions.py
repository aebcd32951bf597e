"""Lets the project's `atomicMax(float *, float)` and its like stand beside HIP's, and be the one that is called."""

import re

from translations.targets.hip.names import names, pairs
from translations.targets.hip.ownership import Role, opens_class, role_at
from translations.targets.hip.passage import Rewrite
from translations.targets.hip.source import Source, Token
from translations.targets.hip.vector_operators import PREFERRED, first_specifier

_POINTEE = re.compile(r"(?:std::)?([\w\s]+?)(?:\s+int)?\s*\*")
# A name that is no built-in type may be an alias of one.
_BUILT_IN = re.compile(
    r"(?:(?:unsigned|signed|volatile|char|short|int|long|float|double|u?int\d+_t|\w*half2?|\w*bfloat162?|\w+[234]) ?)+"
)


def apply(rewrite: Rewrite) -> None:
    source, table = rewrite.source, pairs("taken.tsv")
    for name in source.find(table.keys()):
        if role_at(source, name) != Role.FUNCTION or source.directives.is_tested(name.start, "__HIP"):
            continue
        first = first_specifier(source, name)
        is_template = source.before(first).text == ">"
        if (
            not is_template
            and PREFERRED not in source.code[first.start : name.start]
            and _clashes(source, name, table[name.text])
        ):
            rewrite.replace(
                first.start,
                first.end,
                f"{PREFERRED} {names().renames.get(first.text, first.text)}",
                "function-preferred",
                name.text,
            )


def _clashes(source: Source, name: Token, types: str) -> bool:
    parameters = source.arguments(name) or []
    if (opener := source.enclosing(name.start)) is not None and opens_class(source, opener):
        return False
    if types == "-":
        return [each.text for each in parameters] in ([], ["void"])
    match = _POINTEE.match(parameters[0].text) if parameters else None
    pointee = " ".join(match[1].split()) if match else "int"
    return bool(re.fullmatch(types, pointee)) or not _BUILT_IN.fullmatch(pointee)
