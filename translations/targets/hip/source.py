"""A text as the rules see it: words, the tokens around them, brackets and preprocessor lines."""

import re
from collections.abc import Set
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple

from translations.targets.hip.brackets import Closers, Nesting
from translations.targets.hip.directives import Directives
from translations.targets.hip.lexer import FILLER, blank
from translations.targets.hip.names import CUDA_LIKE

# Beyond ASCII, only identifiers are left once comments and literals are blanked.
_LETTER = r"[\w$\x80-\U0010ffff]"
WORD = re.compile(rf"{_LETTER}+")
_TOKEN = re.compile(rf"\s*({_LETTER}+|{FILLER}+|::|->|##|&&|==|\S)")
_BORDERS = frozenset(character for character in ["", *map(chr, range(128))] if not WORD.match(character))
_BORDERS_TO_SPACES = bytes(32 if chr(byte) in _BORDERS else byte for byte in range(256))
_PAIRS = frozenset({"::", "->", "##", "&&", "=="})
_ARGUMENT_BREAK = re.compile(r"[({\[,]")
_CUDA_LIKE_WORD = re.compile(rf" ((?:{CUDA_LIKE.pattern})[^ ]*)")
_FEW_NAMES = 64  # up to here, one search for each name beats one visit to each word


class Token(NamedTuple):
    """A token or a run of them. Its text is empty beyond either end of the source."""

    text: str
    start: int
    end: int

    @property
    def is_word(self) -> bool:
        return self.text[:1] not in _BORDERS


class Source:
    def __init__(self, text: str) -> None:
        self.text = text
        self.code = blank(text)
        self.words = words_of(self.code)
        self.closers = Closers(self.code)

    def find(self, names: Set[str]) -> list[Token]:
        """Every use in code of any of the names, in order."""
        # A dictionary's keys would go through all the words, however few they are themselves.
        present = self.words.intersection(names) if len(names) < len(self.words) else names & self.words
        if not present:
            return []
        if len(present) > _FEW_NAMES:
            return [Token(word[0], *word.span()) for word in WORD.finditer(self.code) if word[0] in present]
        code, found = self.code, []
        for name in present:
            start = code.find(name)
            while start >= 0:
                end = start + len(name)
                if code[start - 1 : start] in _BORDERS and code[end : end + 1] in _BORDERS:
                    found.append(Token(name, start, end))
                start = code.find(name, end)
        return sorted(found, key=attrgetter("start"))

    def after(self, token: Token) -> Token:
        if match := _TOKEN.match(self.code, token.end):
            return Token(match[1], *match.span(1))
        return Token("", len(self.code), len(self.code))

    def before(self, token: Token) -> Token:
        code = self.code
        end = token.start
        while end and code[end - 1].isspace():
            end -= 1
        start = end
        while start and code[start - 1] not in _BORDERS:
            start -= 1
        if start == end:
            start = end - 2 if code[max(end - 2, 0) : end] in _PAIRS else max(end - 1, 0)
        return Token(code[start:end], start, end)

    def qualifier(self, token: Token) -> str | None:
        """`a` in `a::name`, "" in `::name`, and None for a bare name."""
        colons = self.before(token)
        if colons.text != "::":
            return None
        scope = self.before(colons)
        if scope.text == ">":
            return scope.text if scope.end == colons.start else ""
        # In `return ::name` and `void ::name`, the word is no scope.
        spaced_like_a_scope = scope.end == colons.start or colons.end < token.start
        return scope.text if scope.is_word and spaced_like_a_scope else ""

    def is_member(self, token: Token) -> bool:
        """Whether the name is looked up in an object, a class or a namespace."""
        previous = self.before(token).text
        return previous in (".", "->") or (previous == "::" and bool(self.qualifier(token)))

    def arguments(self, name: Token) -> list[Token] | None:
        """The arguments of a call, split at commas as a macro's are. None if the name is not called."""
        opener = self.after(name)
        close = self.closers.get(opener.start) if opener.text == "(" else None
        if close is None:
            return None
        found = []
        start = position = opener.end
        while match := _ARGUMENT_BREAK.search(self.code, position, close):
            position = self.closers.get(match.start(), match.start()) + 1
            if match[0] == ",":
                found.append(self.span(start, match.start()))
                start = position
        last = self.span(start, close)
        return [*found, last] if found or last.text else []

    def span(self, start: int, end: int) -> Token:
        """The code between two offsets, less the space and comments at its ends."""
        code = self.code[start:end]
        start += len(code) - len(code.lstrip())
        return Token(code.strip(), start, start + len(code.strip()))

    def enclosing(self, offset: int) -> int | None:
        """Where the innermost bracket around an offset opens."""
        return self._brackets.around(offset)

    def enclosing_block(self, offset: int) -> int | None:
        """Where the innermost brace around an offset opens."""
        return self._braces.around(offset)

    @cached_property
    def _brackets(self) -> Nesting:
        return Nesting(self.code, self.closers, "({[")

    @cached_property
    def _braces(self) -> Nesting:
        return Nesting(self.code, self.closers, "{")

    @cached_property
    def cuda_like(self) -> frozenset[str]:
        return frozenset(_CUDA_LIKE_WORD.findall(" " + " ".join(self.words)))

    @cached_property
    def directives(self) -> Directives:
        return Directives(self.text, self.code)

    @cached_property
    def newline(self) -> str:
        end = self.text.find("\n")
        return "\r\n" if end > 0 and self.text[end - 1] == "\r" else "\n"

    def line_start(self, offset: int) -> int:
        start = self.text.rfind("\n", 0, offset) + 1
        return 1 if start == 0 and self.text.startswith("\ufeff") else start

    def line_end(self, offset: int) -> int:
        """The offset just past the line's newline."""
        return self.text.find("\n", offset) + 1 or len(self.text)


def words_of(code: str) -> frozenset[str]:
    """Several times faster than a regex would be, and every rule starts from it."""
    spaced = code.encode(errors="replace").translate(_BORDERS_TO_SPACES)
    return frozenset(spaced.decode().split())
