"""Lays C++ statements out in the place of an asm statement."""

import re
from collections.abc import Sequence

from translations.targets.hip.layout import Edit
from translations.targets.hip.ptx.statements import Statement
from translations.targets.hip.source import Source, Token

_INDENT = re.compile(r"[ \t]*")
_FIRST_INDENT = re.compile(r"\{[ \t]*\r?\n([ \t]+)\S")
_SEMICOLON = re.compile(r"[ \t]*;")
_ZEROED = re.compile(r"(\w+ (\w+)) = (?:0|false);")


def replacement(source: Source, statement: Statement, lines: Sequence[str]) -> Edit:
    """Always one statement, so that it can be the body of an `if` or a macro."""
    start, end = statement.keyword.start, statement.end
    lines = _declared_late(lines)
    comments = [f"/* {comment.replace('*/', '* /').replace('/*', '/ *')} */" for comment in statement.comments]
    if len(lines) == 1 and not lines[0].startswith("if ") and not _ZEROED.fullmatch(lines[0]):
        return Edit(start, end, " ".join([lines[0].removesuffix(";"), *comments]))
    indent, newline = _indent(source, start), _newline(source, start)
    inner = "".join(f"{newline}{indent}{_step(source)}{line}" for line in (*comments, *lines))
    block = f"{{{inner}{newline}{indent}}}"
    if semicolon := _SEMICOLON.match(source.text, end):
        return Edit(start, semicolon.end(), block)
    return Edit(start, end, f"do {block} while (0)")


def replacement_by_branch(
    source: Source, statement: Statement, branches: Sequence[tuple[str, Sequence[str]]]
) -> Edit | None:
    """Each branch is a directive and its lines. None if the statement has no semicolon of its own."""
    edits = [replacement(source, statement, lines) for _, lines in branches]
    if len(set(edits)) == 1:
        return edits[0]
    if not (semicolon := _SEMICOLON.match(source.text, statement.end)):
        return None
    start, end, newline = statement.keyword.start, semicolon.end(), source.newline
    indent, line_start = _indent(source, start), source.line_start(start)
    text = "".join(
        f"{directive.rstrip()}{newline}{indent}{edit.text}{source.text[edit.end : end]}{newline}"
        for (directive, _), edit in zip(branches, edits, strict=True)
    )
    text += "#endif" + (newline + indent) * bool(source.text[end : source.line_end(end)].strip())
    return Edit(start, end, newline + text) if source.text[line_start:start].strip() else Edit(line_start, end, text)


def first_line(source: Source, opener: int, line: str) -> Edit:
    """Puts a line at the top of a block."""
    following = source.after(Token("{", opener, opener + 1))
    if "\n" not in source.text[opener : following.start]:
        return Edit(opener + 1, opener + 1, f" {line}")
    indent = _indent(source, following.start) or _step(source)
    return Edit(opener + 1, opener + 1, f"{_newline(source, opener)}{indent}{line}")


def _declared_late(lines: Sequence[str]) -> list[str]:
    """Joins `int a = 0;` with `a = b;` where that is the first use."""
    result = list(lines)
    for index, line in enumerate(lines):
        if declared := _ZEROED.fullmatch(line):
            name = re.compile(rf"\b{declared[2]}\b")
            use = next((later for later in range(index + 1, len(lines)) if name.search(result[later])), None)
            if use and result[use].startswith(f"{declared[2]} = ") and len(name.findall(result[use])) == 1:
                result[index], result[use] = "", declared[1] + result[use].removeprefix(declared[2])
    return [line for line in result if line]


def _indent(source: Source, offset: int) -> str:
    match = _INDENT.match(source.text, source.line_start(offset))
    return match[0] if match else ""


def _step(source: Source) -> str:
    match = _FIRST_INDENT.search(source.text)
    return match[1] if match and len(match[1]) <= 4 else "    "


def _newline(source: Source, offset: int) -> str:
    return f" \\{source.newline}" if source.directives.at(offset) else source.newline
