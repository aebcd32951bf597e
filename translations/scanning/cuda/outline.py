"""Finding where a file's top-level declarations start and end.

This follows brackets instead of a syntax tree, since macros and #if branches defeat the parser on about one real
file in eight, and one bad line must not hide the kernels after it.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Mapping
from dataclasses import dataclass, field
from operator import attrgetter

from translations.scanning.cuda import heads, syntax
from translations.scanning.cuda.declarations import Form, Meaning, read_declaration
from translations.scanning.cuda.directives import Preprocessed
from translations.scanning.cuda.lexing import IDENTIFIER, TOKEN
from translations.scanning.cuda.macros import Expansion, Macro, define

_VISIBLE = re.compile(r"[^\s\\]")
_STOP = re.compile(r"[{};]")
_SCOPE = re.compile(r'(?:inline\s++)?namespace\b([^;{}=]{0,300}+)\{|extern\s*+"[^"]*+"\s*+\{')
_SCOPE_AT_END = re.compile(r'\b(?:(?:inline\s++)?namespace\b[\w\s:]*+|extern\s*+"[^"]*+"\s*+)\Z')
_WORD = re.compile(r"([A-Za-z_]\w*+)(\s*+\()?")
_NEW_LINE_OF_CODE = re.compile(r"[ \t\r]*+\n\s*+(?:\w|\Z)")
_NEW_DECLARATION = re.compile(r"[ \t\r]*+\n(?:[ \t\r]*+\n|\s*+(?:template|namespace|using|typedef)\b)")
_SEMICOLON = re.compile(r"[ \t]*+;")
_MACRO_CALL = re.compile(r"\b[A-Z][A-Z\d_]*+\s*+\(")
_LONGEST_HEAD = 4000  # tokens
_DEEPEST_NAMESPACE = 32


@dataclass(slots=True, eq=False)
class Scope:
    """A namespace or an `extern "C"` block."""

    parent: "Scope | None"
    name: str
    opening: tuple[int, int]
    closing: tuple[int, int] | None = None


@dataclass(slots=True, eq=False)
class Declaration:
    start: int
    end: int
    body: int  # the offset of its first brace, or its end
    scope: Scope | None
    meanings: tuple[Meaning, ...]  # several where a macro makes several things
    made_by: tuple[Macro, ...] = ()  # the macros that spell it out, outermost first
    is_bracket: bool = False  # a macro that opens or closes a namespace

    @property
    def kernels(self) -> list[str]:
        return [meaning.names[0] for meaning in self.meanings if meaning.is_kernel and meaning.form is Form.FUNCTION]

    @property
    def namespaces(self) -> tuple[str, ...]:
        """The named ones around it, outermost first."""
        names: list[str] = []
        scope = self.scope
        for _ in range(_DEEPEST_NAMESPACE):
            if scope is None:
                break
            names[:0] = filter(None, scope.name.split("::"))
            scope = scope.parent
        return tuple(names)


@dataclass(slots=True)
class Outline:
    declarations: list[Declaration] = field(default_factory=list)
    faults: list[int] = field(default_factory=list)  # offsets of brackets that pair with nothing
    scopes: list[Scope] = field(default_factory=list)

    def declarations_in(self, start: int, end: int) -> list[Declaration]:
        """Those that overlap the offsets."""
        first = bisect_right(self.declarations, start, key=attrgetter("end"))
        return self.declarations[first : bisect_left(self.declarations, end, key=attrgetter("start"))]

    def declaration_at(self, offset: int) -> Declaration | None:
        return next(iter(self.declarations_in(offset, offset + 1)), None)

    def scope_at(self, offset: int) -> Scope | None:
        index = bisect_right(self.scopes, offset, key=lambda scope: scope.opening[0])
        scope = self.scopes[index - 1] if index else None
        while scope is not None and scope.closing is not None and scope.closing[0] < offset:
            scope = scope.parent
        return scope


def outline(source: Preprocessed, inherited: Mapping[str, Macro]) -> Outline:
    """`inherited` holds the macros of the files that this one includes."""
    return _Walker(source, inherited).walk()


class _Walker:
    def __init__(self, source: Preprocessed, inherited: Mapping[str, Macro]) -> None:
        self.code = source.code
        self.found = Outline()
        self.macros = dict(inherited)
        self.pending = [(line.start, line.macro) for line in reversed(source.directives) if line.macro]
        self.scope: Scope | None = None
        self.unclosed: set[int] = set()  # brackets that are known to have no partner, so that none is sought twice
        every_macro = (*inherited.values(), *(macro for _, macro in self.pending))
        self.kernel_words = {"__global__"} | {
            m.name for m in every_macro if "__global__" in m.body and "{" not in m.body
        }
        # Kernels do not nest, so a block that is still open at the next one has lost its closing brace.
        kernel_head = "(?:" + "|".join(map(re.escape, sorted(self.kernel_words))) + r")\b[^;{}]*+(\{)?"
        matches = re.finditer(kernel_head, self.code)
        starts = [m.start() for m in matches if m[1] and not self.code[m.start() - 1 : m.start()].isidentifier()]
        self.kernel_starts = [*starts, len(self.code)]

    def walk(self) -> Outline:
        position = 0
        while visible := _VISIBLE.search(self.code, position):
            self._define_until(visible.start())
            position = self._step(visible.start())
        while self.scope:
            self.found.faults.append(self.scope.opening[0])
            self.scope = self.scope.parent
        return self.found

    def _define_until(self, position: int) -> None:
        while self.pending and self.pending[-1][0] < position:
            define(self.macros, [self.pending.pop()[1]])

    def _step(self, start: int) -> int:
        if self.code[start] == ";":
            return start + 1
        if self.code[start] == "}":
            if self.scope is None:
                self.found.faults.append(start)
            else:
                self.scope.closing = (start, start + 1)
                self.scope = self.scope.parent
            return start + 1
        if opening := _SCOPE.match(self.code, start):
            name = "::".join(IDENTIFIER.findall((opening[1] or "").partition("__attribute__")[0]))
            self.scope = Scope(self.scope, name, opening.span())
            self.found.scopes.append(self.scope)
            return opening.end()
        declaration = self._macro_statement(start) or self._declaration(start)
        self.found.declarations.append(declaration)
        return declaration.end

    def _macro_statement(self, start: int) -> Declaration | None:
        """A macro that stands for whole declarations, and so needs no semicolon."""
        word = _WORD.match(self.code, start)
        if word is None:
            return None
        name = word[1]
        if name not in self.macros and (not name.isupper() or heads.LIKE_AN_ATTRIBUTE.fullmatch(name)):
            return None
        end = self._after_parentheses(word.end() - 1) if word[2] else word.end()
        if end is None:
            return None
        if name not in self.macros:
            alone = (_NEW_LINE_OF_CODE if word[2] else _NEW_DECLARATION).match(self.code, end)
            return Declaration(start, end, end, self.scope, ()) if alone else None
        expansion = Expansion(TOKEN.findall(self.code, start, end), self.macros)
        tokens = expansion.tokens
        is_bracket = tokens.count("{") != tokens.count("}")
        if tokens and "{" not in tokens and ";" not in tokens and not is_bracket:
            return None
        if not tokens and not word[2] and not _NEW_DECLARATION.match(self.code, end):
            return None
        if tokens.count("{") > tokens.count("}") and "namespace" not in tokens and "(" in tokens:
            is_bracket = False  # it opens a function, whose statements follow
        semicolon = _SEMICOLON.match(self.code, end)
        end = semicolon.end() if semicolon else end
        made = outline(Preprocessed(" ".join([*tokens, ";"]), [], []), {}).declarations
        meanings = tuple(meaning for declaration in made for meaning in declaration.meanings)
        return Declaration(start, end, end, self.scope, meanings, tuple(expansion.used), is_bracket)

    def _declaration(self, start: int) -> Declaration:
        code = self.code
        tokens: list[str] = []
        position, body, depth = start, None, 0
        while stop := _STOP.search(code, position):
            at = stop.start()
            piece = TOKEN.findall(code, position, at)
            depth += piece.count("(") - piece.count(")")
            if stop.group() == ";" and depth > 0 and not tokens and (end := self._after_macro_call(position, at)):
                tokens += [*piece, *")" * depth]  # the semicolon is in an argument, as in STRINGIFY(a; b)
                position, depth = end, 0
                continue
            if stop.group() != "{":
                tokens += piece
                position = at + 1 if stop.group() == ";" else position + len(code[position:at].rstrip())
                break
            is_kernel = not self.kernel_words.isdisjoint(piece)
            if is_kernel and tokens and (body is not None or tokens[0] != "template" or "(" in tokens):
                self.found.faults.append(position)  # the declaration before this kernel never ended
                break
            may_be_scope = body is None and ("namespace" in piece or "extern" in piece)
            if may_be_scope and (scope := _SCOPE_AT_END.search(code, max(position, start + 1, at - 300), at)):
                end = start + len(code[start : scope.start()].rstrip())
                return Declaration(start, end, end, self.scope, ())
            position = self._after_block(at)
            tokens += [*piece, "{", *(TOKEN.findall(code, at + 1, position - 1) if "enum" in piece else ()), "}"]
            is_body = is_kernel and depth <= 0 if self._continues(position) else is_kernel or depth <= 0
            if body is None and is_body:
                body = at
                meaning = self._read(tokens)
                if meaning.form is Form.FUNCTION:
                    return Declaration(start, position, body, self.scope, (meaning,))
        else:
            tokens += TOKEN.findall(code, position)
            position = len(code.rstrip())
        meaning = self._read([*tokens, ";"])
        if meaning.form is Form.FUNCTION and body is None:
            meaning = meaning._replace(form=Form.PROTOTYPE)  # the braces were in a default argument
        elif body is None and meaning.form in (Form.TYPE, Form.VARIABLE) and self.macros.keys().isdisjoint(tokens):
            # Declarators nest in ways that only the parser follows, as in `float (*const table[2])(float)`.
            meaning = meaning._replace(names=tuple(syntax.declared_names(code[start:position]) or meaning.names))
        return Declaration(start, position, position if body is None else body, self.scope, (meaning,))

    def _continues(self, position: int) -> bool:
        """Whether the block that ends here was an initialiser, as in `Grid::Grid() : rows{1}, columns{2} {}`."""
        following = _VISIBLE.search(self.code, position)
        return following is not None and following.group() in ",{>)"

    def _after_macro_call(self, start: int, end: int) -> int | None:
        call = _MACRO_CALL.search(self.code, start, end)
        after = self._after_parentheses(call.end() - 1) if call else None
        return after if after and after > end else None

    def _after_parentheses(self, opening: int) -> int | None:
        return self._after_partner(opening, "()", self._next_kernel(opening))

    def _next_kernel(self, offset: int) -> int:
        return self.kernel_starts[bisect_right(self.kernel_starts, offset)]

    def _after_partner(self, opening: int, pair: str, limit: int) -> int | None:
        if opening in self.unclosed:
            return None
        opener, closer = pair[0], pair[1]
        depth, position = 1, opening + 1
        while depth and (close := self.code.find(closer, position, limit)) >= 0:
            depth += self.code.count(opener, position, close) - 1
            position = close + 1
        if depth == 0:
            return position
        still_open = []
        for bracket in re.compile(f"[{pair}]").finditer(self.code, opening, limit):
            if bracket.group() == opener:
                still_open.append(bracket.start())
            else:
                still_open.pop()
        self.unclosed.update(still_open)
        return None

    def _after_block(self, opening: int) -> int:
        limit = self._next_kernel(opening)
        if end := self._after_partner(opening, "{}", limit):
            return end
        self.found.faults.append(opening)
        flush_left = self.code.find("\n}", opening, limit)
        if flush_left >= 0:
            return flush_left + 2
        return max(self.code.rfind(stop, opening, limit) for stop in "{};") + 1

    def _read(self, tokens: list[str]) -> Meaning:
        if len(tokens) > _LONGEST_HEAD and "enum" not in tokens[:4]:
            tokens = tokens[:_LONGEST_HEAD] + tokens[-3:]
        if self.macros.keys().isdisjoint(tokens):
            return read_declaration(tokens)
        expanded = read_declaration(Expansion(tokens, self.macros).tokens)
        # A name can be a macro in one #if branch and declared in another.
        if expanded.form is Form.FUNCTION or expanded.is_kernel:
            return expanded
        written = read_declaration(tokens)
        if written.form is Form.FUNCTION and (written.on_device or written.is_kernel or not expanded.names):
            return written
        return expanded if expanded.names else written
