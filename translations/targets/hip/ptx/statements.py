"""Finds the asm statements that AMD's compiler would see, and takes each apart into its template and operands."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from translations.targets.hip.lexer import FILLER
from translations.targets.hip.ptx.context import is_nvidia_only
from translations.targets.hip.ptx.macro_parts import strings_of, template_parts
from translations.targets.hip.source import Source, Token

_KEYWORDS = frozenset({"asm", "__asm__", "__asm"})
_MODIFIERS = ("volatile", "__volatile__", "__volatile", "inline", "goto")
_BREAK = re.compile(r"[(\[{:]")
_PIECE = re.compile(
    r'R"(?P<tag>[^\s()\\]*)\((?P<raw>.*?)\)(?P=tag)"|"(?P<plain>(?:[^"\\]|\\.)*)"'
    r"|//(?P<line>[^\r\n]*)|/\*(?P<block>.*?)\*/",
    re.DOTALL,
)
_ESCAPE = re.compile(r"\\(\r?\n|.)", re.DOTALL)
_ESCAPED = {"n": "\n", "t": " ", "r": " ", "\n": "", "\r\n": ""}
_LITERALS = re.compile(rf"(?:\s|R?{FILLER})*")
_OPERAND = re.compile(rf"\s*({FILLER}+|\w+)\s*\(")
_BEFORE_VALUE = re.compile(r"[,+]\s*\Z")
_AFTER_VALUE = re.compile(r"\s*[,;\]]")
_SEPARATOR = re.compile(r"\s*,?\s*")


class Operand(NamedTuple):
    constraint: Token  # its text is without the quotes
    expression: Token

    @property
    def letter(self) -> str:
        return self.constraint.text.lstrip("=+&")

    @property
    def is_output(self) -> bool:
        return self.constraint.text.startswith(("=", "+"))


class Statement(NamedTuple):
    keyword: Token
    end: int  # just past the closing parenthesis
    literals: Token  # where the template is written
    template: str
    is_literal: bool  # false if macros or `#if` put the statement together
    operands: tuple[Operand, ...] | None  # None if they cannot be read
    comments: tuple[str, ...]


def statements(source: Source) -> Iterator[Statement]:
    for keyword in source.find(_KEYWORDS):
        opener = source.after(keyword)
        while opener.text in _MODIFIERS:
            opener = source.after(opener)
        if opener.text != "(" or opener.start not in source.closers or is_nvidia_only(source, keyword.start):
            continue
        close = source.closers[opener.start]
        literals, *lists = sections(source, opener.end, close)
        template = joined(source.text[slice(*literals)])
        is_literal = bool(_LITERALS.fullmatch(source.code, *literals)) and "#" not in source.code[opener.end : close]
        remarks = (piece["line"] or piece["block"] for piece in _PIECE.finditer(source.text, opener.end, close))
        comments = tuple(" ".join(remark.replace("\\", " ").split()) for remark in remarks if remark)
        operands = _operands(source, lists[:2], template)
        statement = Statement(keyword, close + 1, source.span(*literals), template, is_literal, operands, comments)
        has_directive = not is_literal and "#" in source.code[literals[1] : close]
        yield statement if is_literal or has_directive else expanded(source, statement, {})


def joined(literals: str) -> str:
    return "".join(piece["raw"] or _unescaped(piece["plain"] or "") for piece in _PIECE.finditer(literals))


def expanded(source: Source, statement: Statement, chosen: Mapping[str, str]) -> Statement:
    """With the macros of its template worked out, if all can be. A quoted number becomes an "n" operand."""
    parts = template_parts(source, statement.literals.start, statement.literals.end, chosen)
    if parts is None or statement.operands is None:
        return statement
    template, operands, ends = "", statement.operands, []
    for part in parts:
        if isinstance(part, str):
            template += joined(part)
        elif _BEFORE_VALUE.search(template):
            template += f"%{len(operands)}"
            operands += (Operand(part._replace(text="n"), part),)
            ends.append(len(template))
        else:
            return statement
    if not all(_AFTER_VALUE.match(template, end) for end in ends):
        return statement
    return statement._replace(template=template, is_literal=True, operands=operands)


def sections(source: Source, start: int, end: int) -> list[tuple[int, int]]:
    found, position = [], start
    while match := _BREAK.search(source.code, position, end):
        position = source.closers.get(match.start(), match.start()) + 1
        if match[0] == ":":
            found.append((start, match.start()))
            start = position
    return [*found, (start, end)]


def _operands(source: Source, lists: list[tuple[int, int]], template: str) -> tuple[Operand, ...] | None:
    found: list[Operand] = []
    for position, end in lists:
        while source.code[position:end].strip():
            match = _OPERAND.match(source.code, position, end)
            if not match or (close := source.closers.get(match.end() - 1, end)) >= end:
                return None
            text = source.text[match.start(1) + 1 : match.end(1) - 1]
            if match[1][0] != FILLER and not (text := _constraint_of(source, match[1], len(found), template)):
                return None
            found.append(Operand(Token(text, *match.span(1)), source.span(match.end(), close)))
            separator = _SEPARATOR.match(source.code, close + 1, end)  # nvcc does not insist on the comma
            position = separator.end() if separator else end
    return tuple(found)


def _constraint_of(source: Source, macro: str, index: int, template: str) -> str:
    """Such a macro usually picks "l" or "r" by the size of a pointer."""
    choices = {joined(text) for text in strings_of(source, macro)}
    is_address = re.search(rf"\[\s*%{index}\b", template) and ".shared" not in template
    if len(choices) == 1:
        return choices.pop()
    return "l" if is_address and choices <= {"l", "r"} else ""


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda match: _ESCAPED.get(match[1], match[1]), text)
