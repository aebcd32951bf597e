"""An asm statement whose macro's arguments spell part of its PTX, taken once for each form that the file uses."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from translations.targets.hip.lexer import FILLER
from translations.targets.hip.ptx.context import Macro, macro_at
from translations.targets.hip.ptx.macro_parts import definitions, quotes, strings_of
from translations.targets.hip.ptx.statements import Statement, joined, sections, statements
from translations.targets.hip.ptx.syntax import Unsupported
from translations.targets.hip.ptx.translation import Translation, translate
from translations.targets.hip.ptx.writing import replacement
from translations.targets.hip.source import WORD, Source, Token

_OPERAND = re.compile(rf"[\s,]*([\s\w#{FILLER}]+)\(")
_SUBSTITUTED = re.compile(rf"(?P<paste>\s*##\s*)|#\s*(?P<quoted>\w+)|(?P<word>\w+)|(?P<literal>{FILLER}+)")
_STRING = re.compile(r'\s*(?:(?P<literal>"(?:[^"\\]|\\.)*")|(?P<macro>\w+)(?:\s*\((?P<of>[^()"]*)\))?)')


class Forms(NamedTuple):
    macro: Macro
    definitions: str  # a macro for each form
    selector: str  # pastes the name of one together
    operands: list[Token]
    respelled: list[Token]  # arguments that `##` cannot take as they are, each with its new text
    translations: list[Translation]


def forms_of(source: Source, statement: Statement) -> Forms:
    macro = macro_at(source, statement.keyword.start)
    if not macro or statement.is_literal:
        raise Unsupported("It has one form.")
    opener = source.code.index("(", statement.keyword.end)
    lists = [_operands(source, *each) for each in sections(source, opener + 1, statement.end - 1)[1:3]]
    spelling = [statement.literals, *(constraint for each in lists for constraint, _ in each)]
    operands = [expression for each in lists for _, expression in each]
    spelled = [word for part in spelling for word in WORD.findall(part.text)]
    head, calls = _calls(source, macro)
    chosen = [name for name in head if name in spelled]
    if not chosen or not calls or any("#" in operand.text for operand in operands):
        raise Unsupported("No argument chooses its form.")

    texts = [operand.text for operand in operands]
    are_names = all(map(str.isidentifier, texts)) and len(set(texts)) == len(texts)
    names = texts if are_names else [f"operand{index}" for index in range(len(texts))]
    earlier = re.findall(r"\b_*asm_*\b", source.code[macro.start : statement.keyword.start])
    prefix = f"{macro.name}_PTX{len(earlier) or ''}"
    written: dict[str, str] = {}
    respelled: list[Token] = []
    translated: dict[str, tuple[str, Translation]] = {}
    for call in calls:
        values = {name: source.text[call[name].start : call[name].end] for name in chosen}
        outer = macro_at(source, call[chosen[0]].start)
        if outer and any(outer.parameters.intersection(WORD.findall(call[name].text)) for name in chosen):
            raise Unsupported("Another macro passes the argument on.")
        keys = {name: "_".join(re.findall(r"\w+", value)) for name, value in values.items()}
        for name in (name for name in chosen if keys[name] != values[name]):
            uses = WORD.findall(source.code, macro.start, macro.end).count(name)
            if uses != spelled.count(name) + 1 or len(definitions(source, macro.name)) > 1:
                raise Unsupported("Other code needs the argument as it is.")
            respelled.append(call[name]._replace(text=keys[name]))
        form, unused = "_".join([prefix, *keys.values()]), iter(names)
        bound = [", ".join(f"{_string(source, c, values)}({next(unused)})" for c, _ in each) for each in lists]
        asm = " : ".join([_string(source, statement.literals, values), *bound])
        text = f"#define {form}({', '.join(names)}) asm({asm})"
        if written.setdefault(form, text) != text or form in source.words:
            raise Unsupported("Two forms would have one name.")
        if form not in translated:
            translated[form] = _translated(text + source.newline)
    defined = "".join(text for text, _ in translated.values())
    selector = f"{prefix}_##" + "##_##".join(chosen)
    return Forms(macro, defined, selector, operands, respelled, [each for _, each in translated.values()])


def _operands(source: Source, position: int, end: int) -> list[tuple[Token, Token]]:
    """Each one's constraint and expression."""
    found = []
    while source.code[position:end].strip():
        match = _OPERAND.match(source.code, position, end)
        if not match or (close := source.closers.get(match.end() - 1, end)) >= end:
            raise Unsupported("Its operands cannot be read.")
        found.append((source.span(*match.span(1)), source.span(match.end(), close)))
        position = close + 1
    return found


def _calls(source: Source, macro: Macro) -> tuple[list[str], list[dict[str, Token]]]:
    """The macro's parameters, and the arguments of each use."""
    head: list[str] = []
    uses: list[list[Token]] = []
    for name in source.find({macro.name}):
        if macro.start < name.start < macro.end:
            head = head or [each.text for each in source.arguments(name) or ()]
        elif source.before(name).text not in ("define", "undef", "ifdef", "ifndef"):
            uses.append(source.arguments(name) or [])
    if any(len(use) != len(head) for use in uses):
        raise Unsupported("Its uses cannot be read.")
    return head, [dict(zip(head, use, strict=True)) for use in uses]


def _string(source: Source, part: Token, values: Mapping[str, str]) -> str:
    """The one literal that the preprocessor makes of a template or a constraint."""

    def substitute(match: re.Match[str]) -> str:
        if match["literal"]:
            return source.text[part.start + match.start() : part.start + match.end()]
        if match["quoted"] in values:
            return _quoted(source, values[match["quoted"]])
        return "" if match["paste"] else values.get(match[0], match[0])

    text, position, result = _SUBSTITUTED.sub(substitute, part.text), 0, ""
    while match := _STRING.match(text, position):
        position = match.end()
        if match["literal"]:
            result += joined(match["literal"])
        elif match["of"] is not None and quotes(source, match["macro"]):
            result += joined(_quoted(source, match["of"].strip()))
        elif match["of"] is None and len(strings := strings_of(source, match["macro"])) == 1:
            result += joined(strings.pop())
        else:
            raise Unsupported("A macro that is not a string supplies part of it.")
    if text[position:].strip():
        raise Unsupported("Its text cannot be read.")
    return '"' + result.replace('"', r"\"").replace("\n", r"\n") + '"'


def _quoted(source: Source, text: str) -> str:
    """A macro may stand for other text by the time that it is quoted."""
    if '"' in text or any(definitions(source, word) for word in WORD.findall(text)):
        raise Unsupported("An argument is not known.")
    return f'"{text}"'


def _translated(definition: str) -> tuple[str, Translation]:
    source = Source(definition)
    statement = next(statements(source))
    translation = translate(source, statement, lambda start, end: definition[start:end])
    if translation.uses_carry or translation.open_registers:
        raise Unsupported("It shares state with other statements.")
    edit = replacement(source, statement, translation.lines or ["(void)0;"])
    return definition[: edit.start] + edit.text + definition[edit.end :], translation
