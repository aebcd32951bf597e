"""The lines of a file that are worth a person's look. Most parser errors are not: they come from macros."""

import re
from collections.abc import Iterator, Mapping

from translations.scanning.cuda import syntax
from translations.scanning.cuda.declarations import Form
from translations.scanning.cuda.lexing import IDENTIFIER, unclosed_comment
from translations.scanning.cuda.macros import Macro
from translations.scanning.cuda.outline import Declaration, Outline
from translations.scanning.cuda.plain_code import in_doubt
from translations.scanning.cuda.source import Source, suffix

# Macros from out of sight, compiler extensions and template syntax are where the grammar errs on valid code.
_BEYOND_THE_GRAMMAR = re.compile(
    r"\b[A-Z][A-Z\d_]{2,}\s*+[(\w]|\b(?:__(?!(?:global|device|host|shared|syncthreads)(?:__)?\b)\w+|_[A-Z]\w+"
    r"|asm|template|typename|operator|decltype|va_arg|typeid|new|delete|noexcept)\b|\.\.\.|->\*|\.\*|::\*|@\w+@"
    r"|<<<[^;>]*\{"
)
_MOST = 20


def parse_errors(source: Source, outline: Outline, macros: Mapping[str, Macro]) -> tuple[int, ...]:
    if suffix(source.path) in ("inc", "def"):
        return ()  # fragments, such as the rows of a table
    unpaired = [offset for offset in (*source.preprocessed.faults, *outline.faults) if not source.is_dead(offset)]
    lines = {source.line_at(offset) for offset in unpaired}
    if (comment := unclosed_comment(source.text)) is not None:
        lines.add(source.line_at(comment))
    explained = {outline.declaration_at(offset) for offset in unpaired}
    for declaration in outline.declarations:
        if len(lines) >= _MOST:
            break
        if declaration not in explained:
            lines.update(_syntax_error(source, declaration, macros))
    return tuple(sorted(lines)[:_MOST])


def _syntax_error(source: Source, declaration: Declaration, macros: Mapping[str, Macro]) -> Iterator[int]:
    if declaration.made_by or not declaration.meanings or source.is_dead(declaration.start):
        return
    if any(line.group or line.header for line in source.directives_in(declaration.start, declaration.end)):
        return
    if declaration.meanings[0].form in (Form.FUNCTION, Form.PROTOTYPE):
        head, body = source.code[declaration.start : declaration.body], source.code[declaration.body : declaration.end]
        if not (rest := in_doubt(head, body)) or syntax.first_error(rest) is None:
            return
    code = source.code[declaration.start : declaration.end]
    row = syntax.first_error(code)
    if row is None:
        return
    nearby = "\n".join(code.split("\n")[max(row - 1, 0) : row + 2])
    if not _BEYOND_THE_GRAMMAR.search(nearby) and macros.keys().isdisjoint(IDENTIFIER.findall(nearby)):
        yield min(source.line_at(declaration.start) + row, source.line_at(declaration.end - 1))
