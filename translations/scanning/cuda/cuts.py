"""Choosing the declarations that become units, and where exactly each is cut."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping

from translations.scanning.cuda.declarations import Form
from translations.scanning.cuda.directives import Directive
from translations.scanning.cuda.lexing import IDENTIFIER, TOKEN, with_plain_newlines
from translations.scanning.cuda.macros import Expansion, Macro
from translations.scanning.cuda.outline import Declaration, Outline
from translations.scanning.cuda.source import Source
from translations.scanning.cutting import Cut
from translations.scanning.units import UnitKind

_LICENCE = re.compile(r"copyright|SPDX-|licen[sc]ed? (?:under|agreement)|all rights reserved|[@\\]file\b", re.I)
_COMMENT = re.compile(r"//(?:[^\r\n\\]++|\\\r?\n|\\)*+|/\*.*?\*/", re.DOTALL)
_TRAILING_COMMENT = re.compile(r"(?:[ \t]*+(?://[^\r\n]*+(?<!\\)|/\*[^\r\n]*?\*/))++(?=[ \t]*+(?:[\r\n]|\Z))")
_DEEPEST = 16  # of the conditions that go into a key


def find_cuts(source: Source, outline: Outline, macros: Mapping[str, Macro]) -> list[Cut]:
    """In file order, and disjoint."""
    own_macros = {line.macro: line for line in source.directives if line.macro and _spells_out_device_code(line.macro)}
    made: dict[Macro, list[str]] = defaultdict(list)
    bare = []
    for declaration in outline.declarations:
        kernels = declaration.kernels
        makers = [macro for macro in declaration.made_by if macro in own_macros and "__global__" in macro.body]
        if kernels and makers:
            made[makers[0]] += kernels  # the code to review is in the #define
        elif kernels or _is_helper(source, declaration, macros):
            bare.append(_declaration_cut(source, declaration, kernels))
    bare += [_macro_cut(source, macro, line, made[macro]) for macro, line in own_macros.items()]
    return list(_widened(source, _disjoint(bare)))


def _spells_out_device_code(macro: Macro) -> bool:
    return "{" in macro.body and ("__global__" in macro.body or "__device__" in macro.body)


def _is_helper(source: Source, declaration: Declaration, macros: Mapping[str, Macro]) -> bool:
    """A device function, or a class with one. Members make little sense apart, so the class is one helper."""
    if declaration.made_by or not declaration.meanings:
        return False
    meaning = declaration.meanings[0]
    if meaning.form is Form.FUNCTION:
        return meaning.on_device
    inside = source.code[declaration.body + 1 : declaration.end]
    if meaning.form is not Form.TYPE or "{" not in inside or not meaning.names:
        return False
    if "__device__" in inside:
        return "<<<" not in inside or inside.count("__device__") > inside.count("] __device__")
    return "__device__" in Expansion(list(macros.keys() & IDENTIFIER.findall(inside)), macros).tokens


def _declaration_cut(source: Source, declaration: Declaration, kernels: list[str]) -> Cut:
    meaning = declaration.meanings[0]
    name = kernels[0] if kernels else "::".join((*meaning.qualifier[-1:], meaning.names[0]))
    head = " ".join(TOKEN.findall(source.code, declaration.start, declaration.body))
    return Cut(
        declaration.start,
        declaration.end,
        UnitKind.KERNEL if kernels else UnitKind.HELPER,
        name,
        "".join(f"{namespace}::" for namespace in declaration.namespaces),
        head + _conditions(source, declaration.start),
        tuple(dict.fromkeys(kernels)),
    )


def _macro_cut(source: Source, macro: Macro, line: Directive, kernels: list[str]) -> Cut:
    kind = UnitKind.KERNEL if kernels else UnitKind.HELPER
    return Cut(
        line.start, line.end, kind, macro.name, "", _conditions(source, line.start), tuple(dict.fromkeys(kernels))
    )


def _conditions(source: Source, offset: int) -> str:
    conditions: list[str] = []
    branch = source.branch_at(offset)
    while branch is not None and len(conditions) < _DEEPEST:
        lines = (branch.group.directives[0], branch.directive)
        conditions.append("".join(f"#{line.name}{''.join(line.argument.split())}" for line in lines))
        branch = branch.group.parent
    return "".join(conditions)


def _disjoint(cuts: list[Cut]) -> list[Cut]:
    """A #define inside another unit stays there, and that unit answers for its kernels."""
    kept: list[Cut] = []
    for cut in sorted(cuts, key=lambda cut: cut.start):
        if not kept or cut.start >= kept[-1].end:
            kept.append(cut)
        elif cut.kernels:
            kept[-1] = kept[-1]._replace(kind=UnitKind.KERNEL, kernels=kept[-1].kernels + cut.kernels)
    return kept


def _widened(source: Source, cuts: list[Cut]) -> Iterator[Cut]:
    text = with_plain_newlines(source.text)
    floor = 0
    for index, cut in enumerate(cuts):
        ceiling = cuts[index + 1].start if index + 1 < len(cuts) else len(text)
        start, end = _with_whole_conditionals(source, cut, floor, ceiling)
        if comment := _TRAILING_COMMENT.match(text, end, ceiling):
            end = comment.end()
        yield cut._replace(start=_with_leading_comment(source, text, start, floor), end=end)
        floor = end


def _with_whole_conditionals(source: Source, cut: Cut, floor: int, ceiling: int) -> tuple[int, int]:
    """A declaration that starts or ends inside an #if takes all of it, unless other code is in the way."""
    start, end = cut.start, cut.end
    for line in source.directives_in(cut.start, cut.end):
        if line.group is None:
            continue
        if floor <= line.group.start < start and not source.code[line.group.start : start].strip():
            start = line.group.start
        if end < line.group.end <= ceiling:
            end = line.group.end
    return start, end


def _with_leading_comment(source: Source, text: str, start: int, floor: int) -> int:
    """Where the unit starts once it has its indentation, and the comments that stand directly above it."""
    gap = floor + len(source.code[floor:start].rstrip())
    for line in source.directives_in(floor, start)[-1:]:
        gap = max(gap, line.end)
    best = _indentation(text, start, gap)
    for comment in reversed(list(_COMMENT.finditer(text, gap, start))):
        if text.count("\n", comment.end(), start) > 1 or _LICENCE.search(comment.group()):
            # What follows a licence's first line is still the licence.
            attached = text.count("\n", comment.end(), start) <= 1 and comment.group().startswith("//")
            return _indentation(text, _first_code(source, start), gap) if attached else best
        start = comment.start()
        if (indented := _indentation(text, start, gap)) == 0 or text[indented - 1] == "\n":
            best = indented
    return best


def _first_code(source: Source, start: int) -> int:
    while comment := _COMMENT.match(source.text, start):
        start = comment.end()
        while source.text[start].isspace():
            start += 1
    return start


def _indentation(text: str, start: int, floor: int) -> int:
    indented = start
    while indented > floor and text[indented - 1] in " \t":
        indented -= 1
    return indented if indented == 0 or text[indented - 1] == "\n" else start
