"""An asm statement with strings that an `#if` elsewhere in the file chooses, taken once for each branch."""

from translations.targets.hip.directives import Directive
from translations.targets.hip.ptx.context import macro_at
from translations.targets.hip.ptx.macro_parts import definitions, strings_of
from translations.targets.hip.ptx.statements import Statement, expanded
from translations.targets.hip.ptx.syntax import Unsupported
from translations.targets.hip.source import WORD, Source


def choices_of(source: Source, statement: Statement) -> dict[Directive, Statement]:
    """By the `#if`, `#elif` or `#else` that opens the branch. They can be asked again where the statement is."""
    start = statement.keyword.start
    if statement.is_literal or macro_at(source, start) or "#" in source.code[start : statement.end]:
        raise Unsupported("An #if cannot go in its place.")
    macros = {word for word in WORD.findall(statement.literals.text) if len(strings_of(source, word)) > 1}
    strings: dict[int, dict[str, str]] = {}
    for macro in macros:
        for body in definitions(source, macro):
            line = source.directives.at(body.start)
            assert line
            chosen = strings.setdefault(line.branch, {})
            if macro in chosen or line.start > start:
                raise Unsupported("The macro is defined again.")
            chosen[macro] = source.text[body.start : body.end]
    branches = _group(source, min(strings, default=-1))
    if [each.start for each in branches] != sorted(strings) or not branches or branches[-1].keyword != "else":
        raise Unsupported("No one #if chooses its strings.")
    tested = {word for branch in branches for word in WORD.findall(branch.rest)}
    for line in source.directives.all:
        may_change = line.keyword in ("define", "undef") and not tested.isdisjoint(WORD.findall(line.rest)[:1])
        if may_change and branches[0].start < line.start < start:
            raise Unsupported("The #if may have another answer by now.")
    return {branch: expanded(source, statement, strings[branch.start]) for branch in branches}


def _group(source: Source, offset: int) -> list[Directive]:
    """An `#if` with its `#elif`s and `#else`."""
    first = source.directives.at(offset)
    if not first or not first.keyword.startswith("if"):
        return []
    group = [first]
    for line in source.directives.all:
        if line.start > first.start and line.branch == first.branch:
            if not line.keyword.startswith("el"):
                break
            group.append(line)
    return group
