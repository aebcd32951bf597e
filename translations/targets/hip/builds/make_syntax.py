"""Reads a Makefile without running it: its statements, and roughly what its variables hold."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple

from translations.targets.hip.builds.document import blanked

_BRACKETED = r"\((?:[^()\n]|\((?:[^()\n]|\((?:[^()\n]|\([^()\n]*+\))*+\))*+\))*+\)"
REFERENCE = rf"\$(?:{_BRACKETED}|\{{[^{{}}\n]*\}}|[@<^+?*])"
_REFERENCE = re.compile(REFERENCE)
WORD = re.compile(rf"(?:{REFERENCE}|\"[^\"]*\"|\S)+")
_LINE = re.compile(r"(?:[^\\\n]++|\\\r?\n|\\)+")
_PROSE = re.compile(
    rf"(?<![\\$])#.*|\$(?=\((?:info|warning|error)\s){_BRACKETED}|(?P<keep>\$(?=\(shell\s){_BRACKETED})"
    r"""|\b(?:echo|printf)\s(?:"[^"]*"|'[^']*'|[^;&|)>])*"""
)
_MAY_BE_PROSE = re.compile("#|info|warning|error|echo|printf")  # much the quicker search
_ASSIGNMENT = re.compile(
    r"\s*(?:[^=#:]+:\s*)??(?:(?:export|override)\s+)*(?P<name>[\w.-]+)\s*(?P<operator>[:?+!]*=)[ \t]*"
)
_CONDITION = re.compile(r"\s*(ifn?eq|ifn?def|define|else|endif|endef)\b")
_RULE = re.compile(rf"(?P<targets>(?:{REFERENCE}|[^:=])++)::?(?:[^:=;]*%[^:=;]*:)?(?P<inputs>[^;|]*)")
_COMMAND = re.compile(rf"(?:{REFERENCE}|\"[^\"]*\"|'[^']*'|[^;&|])+")
_LONGEST = 20_000


class Statement(NamedTuple):
    kind: str  # assignment, command, rule or other
    start: int
    body: int  # where the value of an assignment starts
    end: int
    depth: int  # of conditions
    name: str = ""  # of the variable
    targets: str = ""  # for a command, those of its rule
    inputs: str = ""


class Makefile:
    def __init__(self, text: str) -> None:
        self.text = text
        self.statements: list[Statement] = []
        pieces, position = [], 0
        depth, targets, inputs = 0, "", ""
        for line in _LINE.finditer(text, int(text.startswith("\ufeff"))):
            code = _code_of(line[0])
            pieces += [text[position : line.start()], code]
            position, start, end = line.end(), line.start(), line.start() + len(code.rstrip())
            if not code.strip():
                continue
            if code.startswith("\t") and targets:
                spans = ((start + each.start(), start + each.end()) for each in _COMMAND.finditer(code.rstrip()))
                self.statements += (Statement("command", a, a, b, depth, "", targets, inputs) for a, b in spans)
            elif condition := _CONDITION.match(code):
                self.statements.append(Statement("other", start, start, end, depth))
                depth += condition[1].startswith(("if", "def")) - condition[1].startswith("end")
            elif assignment := _ASSIGNMENT.match(code):
                body = min(start + assignment.end(), end)
                self.statements.append(Statement("assignment", start, body, end, depth, assignment["name"]))
                targets = ""
            elif rule := _RULE.match(code):
                targets, inputs = rule["targets"], rule["inputs"]
                if suffixes := re.fullmatch(r"(\.\w+)(\.\w+)\s*", targets):
                    targets, inputs = f"%{suffixes[2]}", f"%{suffixes[1]}"
                self.statements.append(Statement("rule", start, start, start + rule.end(), depth))
                if code[rule.end() : rule.end() + 1] == ";":
                    body = start + rule.end() + 1
                    self.statements.append(Statement("command", body, body, end, depth, "", targets, inputs))
            else:
                self.statements.append(Statement("other", start, start, end, depth))
        # Of the text's length, with comments, messages and line continuations blanked.
        self.code = "".join(pieces) + text[position:]
        self._expanded: dict[str, str] = {}

    def of_kind(self, kind: str) -> list[Statement]:
        return [statement for statement in self.statements if statement.kind == kind]

    def body(self, statement: Statement) -> str:
        return self.code[statement.body : statement.end]

    @cached_property
    def values(self) -> dict[str, list[str]]:
        values = defaultdict(list)
        for statement in self.of_kind("assignment"):
            values[statement.name].append(self.body(statement))
        return dict(values)

    def reached(self, text: str) -> set[str]:
        """The variables that the text reads, directly or not."""
        found, waiting = set[str](), [text]
        while waiting:
            new = set(references(waiting.pop())) - found
            found |= new
            waiting += (value for name in new for value in self.values.get(name, ()))
        return found

    def expand(self, text: str, command: Statement | None = None, depth: int = 0) -> str:
        """All that the text may hold, under any condition. A variable that is set elsewhere stays as it is."""

        def value(match: re.Match[str]) -> str:
            if len(match[0]) > 2:
                return self._reference(match[0], command, depth + 1) if depth < 24 else match[0]
            if command is None:
                return match[0]
            if match[0] in ("$@", "$*"):
                return self.expand(command.targets) if match[0] == "$@" else "%"
            inputs = self.expand(command.inputs).split()
            return " ".join(inputs[:1] if match[0] == "$<" else inputs)

        return (_REFERENCE.sub(value, text) if "$" in text else text)[:_LONGEST]

    def _reference(self, written: str, command: Statement | None, depth: int) -> str:
        inner = written[2:-1]
        if inner in self.values:
            if inner not in self._expanded:
                self._expanded[inner] = ""  # for a variable that adds to itself
                self._expanded[inner] = self.expand(" ".join(self.values[inner]), None, depth).strip()
            return self._expanded[inner]
        if suffixes := re.fullmatch(r"([\w.-]+):[^=]*=(.*)", inner):
            return f"%{suffixes[2]}"
        function, _, rest = inner.partition(" ")
        arguments = re.findall(rf"(?:{REFERENCE}|[^,])+", rest) or [""]
        if function in ("patsubst", "subst", "addsuffix", "filter"):
            return f"%{arguments[min(function.endswith('subst'), len(arguments) - 1)].strip()}"
        if function in ("addprefix", "filter-out", "foreach"):
            return self.expand(" ".join(arguments[function == "filter-out" :]), command, depth)
        return self.expand(rest, command, depth) if rest else written


def _code_of(line: str) -> str:
    if "\n" in line:
        line = re.sub(r"\\\r?\n", lambda gap: " " * len(gap[0]), line)
    return blanked(line, _PROSE) if _MAY_BE_PROSE.search(line) else line


@lru_cache(maxsize=2)
def parse(text: str) -> Makefile:
    """Most passes change nothing, and the next can then have the same reading."""
    return Makefile(text)


def references(text: str) -> Iterator[str]:
    return (a or b for a, b in re.findall(r"\$[({]([\w.-]+)[:)}]|\bifn?def\s+([\w.-]+)", text))
