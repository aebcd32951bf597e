"""A file's preprocessor lines, and the code that is left without them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from translations.scanning.cuda.lexing import mask
from translations.scanning.cuda.macros import Macro, parse_macro

_DIRECTIVE = re.compile(r"[ \t\f\v]*+#[ \t]*+(\w*+)((?:[^\r\n\\]++|\\[ \t]*+\r?\n|\\)*+)")
_HEADER = re.compile(r'\s*+(?:/\*.*?\*/\s*+)?(?:"([^"\r\n]++)"|<([^>\r\n]++)>)')
_BRACKET = re.compile(r"[(){}]")


@dataclass(slots=True, eq=False)
class Branch:
    """One arm of an #if. It covers the text from its own directive to the next one of its group."""

    group: "Conditional"
    directive: "Directive"
    dead: bool  # under `#if 0`


@dataclass(slots=True, eq=False)
class Conditional:
    """An #if with its #elif, #else and #endif lines."""

    parent: Branch | None
    directives: list["Directive"] = field(default_factory=list)
    is_guard: bool = False

    @property
    def start(self) -> int:
        return self.directives[0].start

    @property
    def end(self) -> int:
        return self.directives[-1].end


@dataclass(slots=True, eq=False)
class Directive:
    start: int  # of its first line
    end: int  # before its last line's ending
    name: str
    argument: str  # masked
    branch: Branch | None = None  # that the text after it lies in
    group: Conditional | None = None  # that it opens, continues or closes
    macro: Macro | None = None
    header: str = ""  # that it includes, with forward slashes
    angled: bool = False

    @property
    def dead(self) -> bool:
        return self.branch is not None and self.branch.dead


@dataclass(frozen=True, slots=True)
class Preprocessed:
    code: str  # masked, without directives, and with brackets that pair up across #if branches
    directives: list[Directive]
    faults: list[int]  # offsets of conditional lines that pair with nothing


def preprocess(text: str) -> Preprocessed:
    masked = mask(text)
    directives = []
    parts = []
    position = 0
    for match in _directive_lines(masked):
        directives.append(_directive(match, text))
        parts += [masked[position : match.start()], " " * (match.end() - match.start())]
        position = match.end()
    parts.append(masked[position:])
    code = "".join(parts)
    faults = _link_conditionals(directives)
    return Preprocessed(_replace(code, sorted(_surplus_brackets(code, directives))), directives, faults)


def _directive_lines(masked: str) -> Iterator[re.Match[str]]:
    """Going from one `#` to the next is much quicker than trying every line."""
    position = 0
    while (found := masked.find("#", position)) >= 0:
        if match := _DIRECTIVE.match(masked, masked.rfind("\n", 0, found) + 1):
            yield match
        position = masked.find("\n", match.end() if match else found) + 1 or len(masked)


def _directive(match: re.Match[str], text: str) -> Directive:
    directive = Directive(match.start(), match.end(), match[1], match[2])
    if directive.name == "define":
        directive.macro = parse_macro(directive.argument)
    elif directive.name in ("include", "include_next") and (header := _HEADER.match(text, *match.span(2))):
        directive.header = re.sub(r"[\\/]+", "/", header[1] or header[2]).strip()
        directive.angled = header[1] is None
    return directive


def _link_conditionals(directives: list[Directive]) -> list[int]:
    faults = []
    branch: Branch | None = None
    for index, directive in enumerate(directives):
        if directive.name in ("if", "ifdef", "ifndef"):
            directive.group = Conditional(branch, is_guard=index < 2 and _is_guard(directives[index : index + 2]))
        elif directive.name in ("elif", "elifdef", "elifndef", "else", "endif"):
            if branch is None:
                faults.append(directive.start)
            else:
                directive.group = branch.group
        if group := directive.group:
            group.directives.append(directive)
            dead = directive.argument.strip() == "0" or (group.parent is not None and group.parent.dead)
            branch = group.parent if directive.name == "endif" else Branch(group, directive, dead)
        directive.branch = branch
    while branch is not None:
        faults.append(branch.group.start)
        branch = branch.group.parent
    return faults


def _is_guard(pair: list[Directive]) -> bool:
    macro = pair[-1].macro
    if macro is None or macro.body not in ("", "1"):
        return False
    return pair[0].name + re.sub(r"[\s()]", "", pair[0].argument) in (f"ifndef{macro.name}", f"if!defined{macro.name}")


def _surplus_brackets(code: str, directives: list[Directive]) -> Iterator[int]:
    """Where several branches open or close the same block, only the first live one may count."""
    unpaired: list[list[list[int]]] = []  # for each open group, for each of its branches so far
    rivalled: list[bool] = []  # whether that group, or one around it, has a branch that does not count
    position = 0
    for directive in directives:
        group = directive.group
        if group is None:
            continue
        if rivalled and rivalled[-1]:
            _pair_up(code, unpaired[-1][-1], (m.start() for m in _BRACKET.finditer(code, position, directive.start)))
        position = directive.end
        if directive is group.directives[0]:
            unpaired.append([[]])
            rivalled.append(len(group.directives) > 2 or directive.dead or any(rivalled[-1:]))
        elif directive.name != "endif":
            unpaired[-1].append([])
        else:
            rivalled.pop()
            counted = False
            for opener, offsets in zip(group.directives, unpaired.pop(), strict=False):
                if counted or opener.dead:
                    yield from offsets
                    continue
                counted = True
                if unpaired:
                    _pair_up(code, unpaired[-1][-1], iter(offsets))


def _pair_up(code: str, unpaired: list[int], offsets: Iterator[int]) -> None:
    for offset in offsets:
        if unpaired and code[unpaired[-1]] + code[offset] in ("()", "{}"):
            unpaired.pop()
        else:
            unpaired.append(offset)


def _replace(code: str, brackets: list[int]) -> str:
    parts = []
    position = 0
    for offset in brackets:
        parts += [code[position:offset], ";" if code[offset] in "{}" else " "]
        position = offset + 1
    parts.append(code[position:])
    return "".join(parts)
