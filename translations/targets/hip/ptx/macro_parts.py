"""The parts of an asm statement that macros supply, where this file leaves no doubt about them."""

import re
from collections.abc import Mapping

from translations.targets.hip.lexer import FILLER
from translations.targets.hip.ptx.context import macro_at
from translations.targets.hip.source import Source, Token

_PART = re.compile(rf"\s*(?:(?P<literal>R?{FILLER}+)|#\s*(?P<quoted>\w+)|(?P<macro>\w+)(?:\s*\(\s*(?P<of>\w+)\s*\))?)")
_STRINGS = re.compile(rf"[\s{FILLER}]+")
_QUOTING = re.compile(r"\(\s*(\w+)\s*\)\s*(?:#\s*\1|(\w+)\s*\(\s*\1\s*\))")
_NUMBER = re.compile(r"-?(?:0[xX][\da-fA-F]+|\d+)")


def template_parts(source: Source, start: int, end: int, chosen: Mapping[str, str]) -> list[str | Token] | None:
    """Each is the text of string literals, or a number that `#` quotes. None if there is anything else.

    `chosen` settles macros that have several definitions.
    """
    parts: list[str | Token] = []
    while match := _PART.match(source.code, start, end):
        start = match.end()
        if match["literal"]:
            parts.append(source.text[match.start("literal") : start])
        elif match["quoted"] or (match["of"] and quotes(source, match["macro"])):
            value = source.span(*match.span("quoted" if match["quoted"] else "of"))
            if not _is_number(source, value):
                return None
            parts.append(value)
        elif not match["of"] and match["macro"] in chosen:
            parts.append(chosen[match["macro"]])
        elif not match["of"] and len(texts := strings_of(source, match["macro"])) == 1:
            parts += texts
        else:
            return None
    return None if source.code[start:end].strip() else parts


def strings_of(source: Source, macro: str) -> set[str]:
    """The literals that the macro may stand for. Empty if it may be anything else."""
    bodies = definitions(source, macro)
    if not all(_STRINGS.fullmatch(body.text) for body in bodies):
        return set()
    return {source.text[body.start : body.end] for body in bodies}


def definitions(source: Source, macro: str) -> list[Token]:
    names = [token for token in source.find({macro}) if source.before(token).text == "define"]
    return [source.span(name.end, line.end) for name in names if (line := source.directives.at(name.start))]


def quotes(source: Source, macro: str, depth: int = 2) -> bool:
    """Whether it is the usual `STR(x)`, in one step or two."""
    matches = [_QUOTING.fullmatch(body.text) for body in definitions(source, macro)]
    return bool(matches) and all(m and (not m[2] or (depth > 1 and quotes(source, m[2], depth - 1))) for m in matches)


def _is_number(source: Source, word: Token) -> bool:
    """Quoted text could also name a register, so every value that this file gives it must be a number."""
    macro = macro_at(source, word.start)
    if macro and word.text in macro.parameters:
        calls = [source.arguments(name) or [] for name in source.find({macro.name})]
        head = next((call for call in calls if call and macro.start < call[0].start < macro.end), [])
        places = [index for index, parameter in enumerate(head) if parameter.text == word.text]
        values = [call[index] for call in calls if call is not head for index in places if index < len(call)]
    else:
        values = definitions(source, word.text)
    return bool(values) and all(_NUMBER.fullmatch(value.text) for value in values)
