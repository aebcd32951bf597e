"""Tells the project's own names from the toolkit's, where the two are spelled alike.

`cudaError_t cudaError;` and `struct cuComplex {...}` are both common. A declaration hides the toolkit's name as far as
its C++ scope reaches, and no further.
"""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Mapping, Set
from enum import StrEnum
from typing import NamedTuple

from translations.targets.hip.names import intrinsic_groups, names
from translations.targets.hip.source import Source, Token

_TAGS = frozenset({"struct", "class", "union", "enum"})
_QUALIFIERS = frozenset({"const", "volatile", "__restrict__", "__restrict", "restrict"})
_NOT_TYPES = frozenset(
    """return else case do goto new delete throw sizeof typename typedef using namespace static extern inline constexpr
    friend virtual explicit mutable register thread_local public private protected operator template co_return and or
    not __device__ __host__ __shared__ __constant__ __managed__ __forceinline__ __inline__""".split()  # noqa: SIM905
)
_BEFORE_DECLARATOR = frozenset("*&>{},")
_AFTER_DECLARATOR = frozenset(";=,)([{")
_STATEMENT_START = frozenset({"", ";", "{", "}", ":", "::", ">"})
_SCOPE_HEAD = re.compile(r"\b(struct|class|union|enum|namespace|extern)\b([^;{}()=]*)\Z")
_CLASS_HEAD = re.compile(r"\b(?:struct|class|union)\b[^;{}()]*(?:\(\s*\d+\s*\)[^;{}()]*)?\Z")
_BODY = re.compile(r"\s*(?:(?:const|noexcept|override|final)\s*)*(?::[^;{}]*)?\{")
_METHOD_HEAD = re.compile(r"(\w+)(?:<[^<>;{}]*>)?::~?\w+\s*\(")
_STATUS_TYPE = re.compile(r"(?:cuda|hip)Error(?:_t)?|CUresult|(?:cu|hip)[a-z]+(?:Status|Result)(?:_t)?")
_REACH = 300  # characters looked back over for the head of a block


class Role(StrEnum):
    MACRO = "macro"
    TYPE = "type"
    FUNCTION = "function"
    VARIABLE = "variable"


class Declaration(NamedTuple):
    name: str
    role: Role
    start: int  # the scope, within the declaring file
    end: int
    owner: str | None  # the class or namespace, "" at file scope, and None for a local


def role_at(source: Source, token: Token) -> Role | None:
    """What the name is being declared as, or None where it is only used."""
    previous = source.before(token)
    if not previous.is_word and previous.text not in _BEFORE_DECLARATOR:
        return None
    following = source.after(token)
    directive = source.directives.at(token.start)
    if previous.text == "define" and directive:
        return Role.MACRO
    if source.directives.at(previous.start) != directive or (directive and directive.keyword != "define"):
        return None
    if directive and source.before(previous).text == "define":
        return None
    if previous.text in _TAGS:
        return Role.TYPE if following.text in ("{", ":", "final") else None
    if previous.text == "using":
        return Role.TYPE if following.text == "=" else None
    if previous.text in ("{", ","):
        if following.text not in (",", ";", "=", "}", "["):
            return None
        listed = _head(source, source.enclosing(token.start))[0] == "enum" or _continues_declaration(source, previous)
        return Role.VARIABLE if listed else None
    if following.text not in _AFTER_DECLARATOR or not _ends_type(source, previous, following):
        return None
    if re.search(r"\btypedef\b[^;]*\Z", source.code[max(token.start - _REACH, 0) : token.start]):
        return Role.TYPE
    if previous.text == "}":
        return Role.TYPE
    return Role.FUNCTION if following.text == "(" else Role.VARIABLE


def opens_class(source: Source, opener: int) -> bool:
    return source.code[opener] == "{" and bool(_CLASS_HEAD.search(source.code, max(opener - _REACH, 0), opener))


def _ends_type(source: Source, last: Token, following: Token) -> bool:
    if last.text == "}":
        return following.text == ";"
    indirect = False
    while last.text in ("*", "&") or last.text in _QUALIFIERS:
        indirect = indirect or last.text in ("*", "&")
        last = source.before(last)
    if last.text == ">":  # the end of template arguments, or of a comparison
        return following.text in ";=" and bool(
            re.search(r"\w\s*<[^;(){}]*\Z", source.code[max(last.start - 80, 0) : last.start])
        )
    if not last.is_word or last.text in _NOT_TYPES or last.text[0].isdigit():
        return False
    if not indirect:
        # A macro with no semicolon can stand before a call; it is usually in capitals, on a line of its own.
        return following.text != "(" or not (last.text.isupper() and "\n" in source.code[last.end : following.start])
    # `a * b` is a product unless `a` opens a statement, or is spelled like a type.
    opener = source.before(last)
    if opener.text in ("(", ","):
        return following.text != "(" and bool(
            re.fullmatch(r"void|char|int|float|double|\w+_t|cu\w+|CU\w+|hip\w+", last.text)
        )
    return opener.text in _STATEMENT_START or (opener.is_word and opener.text not in ("return", "case", "else"))


def _continues_declaration(source: Source, comma: Token) -> bool:
    """Whether a comma is the one in `cudaEvent_t start, stop;`."""
    opener = source.enclosing(comma.start)
    if comma.text != "," or (opener is not None and source.code[opener] != "{"):
        return False
    statement = re.split(r"[;{}]", source.code[max(comma.start - _REACH, 0) : comma.start])[-1]
    return bool(re.fullmatch(r"\s*\w+[\s*]+\w[\w\s*,\[\]=.]*", statement)) and "return" not in statement


def _head(source: Source, opener: int | None) -> tuple[str, str]:
    """The keyword and name before a block: ("struct", "Pool"), or ("", "") for a block of statements."""
    if opener is None or source.code[opener] != "{":
        return "", ""
    head = re.sub(r"\btemplate\s*<[^;{}]*>\s*(?=struct|class)", "", source.code[max(opener - _REACH, 0) : opener])
    match = _SCOPE_HEAD.search(head)
    if not match:
        return "", ""
    words = re.findall(r"\w+", re.split(r"(?<!:):(?!:)|<|\bfinal\b", match[2])[0])
    scoped_enum = match[1] == "enum" and words[:1] in (["class"], ["struct"])
    return match[1], words[-1] if words and (match[1] != "enum" or scoped_enum) else ""


def declarations(source: Source, candidates: Set[str]) -> list[Declaration]:
    """The declarations that hide one of the toolkit's names."""
    found = []
    for token in source.find(candidates):
        if role := role_at(source, token):
            declaration = _scoped(source, token, role)
            is_intrinsic = token.text.startswith("__") or token.text in intrinsic_groups()
            is_backfill = is_intrinsic and source.directives.is_conditional(token.start)
            if not is_backfill and (declaration.owner != "" or not _stands_in(source, token, role)):
                found.append(declaration)
    return found


def _scoped(source: Source, token: Token, role: Role) -> Declaration:
    opener = None if role == Role.MACRO else source.enclosing(token.start)
    while opener is not None:
        end = source.closers[opener]
        keyword, owner = _head(source, opener)
        if not keyword:
            if source.code[opener] == "(" and (body := _BODY.match(source.code, end + 1)):
                end = source.closers.get(body.end() - 1, end)
            return Declaration(token.text, role, token.start, end, None)
        if owner or keyword in ("struct", "class", "union"):
            return Declaration(token.text, role, opener, end, owner or None)
        opener = source.enclosing(opener)  # extern "C", unnamed namespaces and plain enums open no scope
    return Declaration(token.text, role, 0, len(source.code), "")


def _stands_in(source: Source, token: Token, role: Role) -> bool:
    """Whether a file-scope declaration backfills, wraps or overloads the toolkit's name, and so must follow it."""
    if token.text not in names().renames:
        return False
    if source.directives.is_conditional(token.start):
        return True
    if role == Role.MACRO:
        directive = source.directives.at(token.start)
        return not token.text.isupper() or (directive is not None and names().renames[token.text] in directive.rest)
    if role == Role.FUNCTION:
        return names().libraries[token.text] == "runtime" or bool(_STATUS_TYPE.fullmatch(source.before(token).text))
    return False


class Ownership:
    def __init__(self, source: Source, candidates: Set[str], inherited: Mapping[str, Iterable[Iterable[str]]]) -> None:
        """`inherited` maps a name to the (role, owner) of each declaration in the headers that the file includes."""
        self._source = source
        found = declarations(source, candidates)
        for name, entries in inherited.items():
            found += [Declaration(name, Role(r), 0, 0 if owner else len(source.code), owner) for r, owner in entries]
        self._roles: dict[str, set[Role]] = defaultdict(set)
        spans = defaultdict(list)
        for declaration in found:
            self._roles[declaration.name].add(declaration.role)
            spans[declaration.name].append((declaration.start, declaration.end))
        members = {(declaration.name, declaration.owner) for declaration in found if declaration.owner}
        if members:
            blocks = _blocks_by_owner(source)
            for name, owner in members:
                spans[name] += blocks.get(owner, [])
        self._spans = {name: _merged(own) for name, own in spans.items()}
        self._global = {declaration.name for declaration in found if declaration.owner == ""}

    def is_own(self, token: Token) -> bool:
        source = self._source
        if source.is_member(token):
            return True
        if token.text not in self._spans:
            return False
        if source.qualifier(token) == "":
            return token.text in self._global
        spans = self._spans[token.text]
        index = bisect_right(spans, token.start, key=lambda span: span[0]) - 1
        if index < 0 or token.start >= spans[index][1]:
            return False
        return not (self._roles[token.text] == {Role.VARIABLE} and self._names_a_type(token))

    def _names_a_type(self, token: Token) -> bool:
        """A variable may be named after its type, as in `curandState *curandState`."""
        following = self._source.after(token)
        while following.text in ("*", "&"):
            following = self._source.after(following)
            if following.text in (")", ">", token.text):
                return True
        return self._source.before(token).text in _TAGS or self._source.after(token).is_word


def _blocks_by_owner(source: Source) -> dict[str, list[tuple[int, int]]]:
    """Where members can be named bare outside their declaring block: method bodies, and namespaces opened again."""
    blocks = defaultdict(list)
    for match in _METHOD_HEAD.finditer(source.code):
        close = source.closers.get(match.end() - 1)
        if close and (body := _BODY.match(source.code, close + 1)):
            blocks[match[1]].append((close, source.closers.get(body.end() - 1, close)))
    for match in re.finditer(r"\bnamespace\s+(?:\w+::)*(\w+)\s*\{", source.code):
        blocks[match[1]].append((match.end(), source.closers.get(match.end() - 1, match.end())))
    return blocks


def _merged(spans: list[tuple[int, int]]) -> list[tuple[int, int]]:
    merged: list[tuple[int, int]] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return merged
