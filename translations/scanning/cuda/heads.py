"""Reading the start of a declaration from its tokens. This works where the parser gives up."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from translations.scanning.cuda.lexing import after_angles, after_group, is_identifier, split_arguments

TYPE_KEYS = frozenset({"struct", "class", "union", "enum"})
ATTRIBUTES = frozenset(
    {"__attribute__", "__attribute", "__declspec", "alignas", "_Alignas", "__align__", "__builtin_align__", "_Pragma"}
    | {"__pragma", "__launch_bounds__", "__cluster_dims__", "__maxnreg__", "__block_size__"}
)
BUILT_IN = frozenset(
    {"void", "bool", "char", "short", "int", "long", "float", "double", "signed", "unsigned", "auto", "const"}
    | {"volatile", "static", "inline", "extern", "constexpr", "typedef", "typename", "final", "noexcept", "decltype"}
    | {"sizeof", "typeof", "__typeof__", "requires", "throw", "static_assert", "if", "for", "while", "switch", "return"}
    | {"__global__", "__device__", "__host__", "__constant__", "__shared__", "__managed__", "__forceinline__"}
    | {"__restrict__", "__restrict", "__inline__", "__noinline__", "template", "using", "namespace"}
    | TYPE_KEYS
)
# How projects name an attribute macro, for when its definition is out of sight.
_ATTRIBUTE_HINTS = ("BOUND", "ATTR", "ALIGN", "DEPRECATED")
LIKE_AN_ATTRIBUTE = re.compile(rf"[A-Z_]*(?:{'|'.join(_ATTRIBUTE_HINTS)})[A-Z_\d]*")


class FunctionHead(NamedTuple):
    name: str
    qualifier: tuple[str, ...]  # the classes or namespaces written before the name
    specifiers: list[str]  # all that comes before the name


@dataclass(frozen=True, slots=True)
class TemplateParameter:
    name: str
    has_default: bool
    is_pack: bool


def template_parameters(head: list[str]) -> list[TemplateParameter]:
    if head[:2] != ["template", "<"]:
        return []
    found = []
    for tokens in split_arguments(head[2 : after_angles(head, 1) - 1]):
        declared = tokens[: tokens.index("=")] if "=" in tokens else tokens
        found.append(TemplateParameter(declared[-1] if declared else "", "=" in tokens, "..." in declared))
    return found


def parameters(head: list[str], name: str) -> tuple[tuple[str, ...], ...]:
    """The parameter list that follows `name`."""
    if name not in head or "(" not in head[head.index(name) :]:
        return ()
    opening = head.index("(", head.index(name))
    listed = split_arguments(head[opening + 1 : after_group(head, opening) - 1])
    return () if listed == (("void",),) else listed


def without_attributes(tokens: list[str]) -> list[str]:
    text = " ".join(tokens)
    if ATTRIBUTES.isdisjoint(tokens) and not any(hint in text for hint in ("[ [", *_ATTRIBUTE_HINTS)):
        return tokens
    kept = []
    index = 0
    while index < len(tokens):
        token = tokens[index]
        following = tokens[index + 1] if index + 1 < len(tokens) else ""
        if following == "(" and (token in ATTRIBUTES or LIKE_AN_ATTRIBUTE.fullmatch(token)):
            end = after_group(tokens, index + 1)
            if token in ATTRIBUTES or (end < len(tokens) and is_identifier(tokens[end])):
                kept += [f"__{space}__" for space in ("global", "device") if space in tokens[index:end]]
                index = end
                continue
        if token == "[" and following == "[":
            index = after_group(tokens, index)
            continue
        kept.append(token)
        index += 1
    return kept


def function_head(tokens: list[str]) -> FunctionHead | None:
    """The function that `tokens`, free of attributes, start to declare."""
    names: list[str] = []  # the qualified name that was read last
    name_start = index = 0
    while index < len(tokens):
        token = tokens[index]
        if token == "operator":
            qualifier = tuple(names) if index and tokens[index - 1] == "::" else ()
            return FunctionHead(_operator_name(tokens, index), qualifier, tokens[:index])
        if token == "<":
            index = after_angles(tokens, index)
        elif token == "(":
            end = after_group(tokens, index)
            is_pointer = tokens[index + 1 : index + 2] in (["*"], ["&"])
            is_wrapped_name = end == index + 3 and tokens[end : end + 1] == ["("] and is_identifier(tokens[index + 1])
            if is_wrapped_name and tokens[index - 1] == ">":  # the name before it is the return type's
                names = []
            if names and not is_pointer and not _is_decoration(names[-1], tokens[end : end + 1]):
                return FunctionHead(names[-1], tuple(names[:-1]), tokens[:name_start])
            if is_pointer and "(" in tokens[index + 1 : end]:
                end = index + 1  # a function that returns a function pointer
            elif is_wrapped_name:
                return FunctionHead(tokens[index + 1], (), tokens[:index])
            names, index = [], end
        elif token in ("=", "{", "[", ";") or (token == ":" and not TYPE_KEYS.isdisjoint(tokens[:index])):
            return None
        else:
            if token in BUILT_IN or not (is_identifier(token) or token in ("::", "~")):
                names = []
            elif token not in ("::", "~"):
                joined = "::" in tokens[max(index - 2, 0) : index] and tokens[index - 1] in ("::", "~")
                if not joined:
                    names, name_start = [], index
                names.append("~" + token if index and tokens[index - 1] == "~" else token)
            index += 1
    return None


def _is_decoration(name: str, following: list[str]) -> bool:
    """Whether `NAME(...)` is an unknown macro in front of the real name."""
    trailing = ("const", "noexcept", "throw", "requires", "try", "override", "volatile")
    return name.isupper() and bool(following) and is_identifier(following[0]) and following[0] not in trailing


def _operator_name(tokens: list[str], index: int) -> str:
    symbol = tokens[index + 1 : index + 2]
    for token in tokens[index + 2 : index + 8]:
        if token == "(":
            break
        symbol.append(token)
    return "operator" + "".join(f" {token}" if is_identifier(token) else token for token in symbol)


def after_template_prefix(tokens: list[str]) -> int:
    index = 0
    while tokens[index : index + 2] == ["template", "<"]:
        index = after_angles(tokens, index + 1)
    return index


def declared_names(tokens: list[str]) -> list[str]:
    """The variables or type aliases of a declaration: each name that ends a declarator."""
    names = []
    last = ""
    index = 0
    initialising = False
    while index < len(tokens):
        token = tokens[index]
        if token == "(" and not initialising and "*" in tokens[index + 1 : index + 3]:
            inside = tokens[index : after_group(tokens, index)]
            last = next((name for name in reversed(inside) if is_identifier(name) and name not in BUILT_IN), last)
            initialising = True
        if token in ("(", "[", "{"):
            index = after_group(tokens, index)
            last = "" if token == "{" and not TYPE_KEYS.isdisjoint(tokens[:8]) and not initialising else last
            continue
        if token == "<" and not initialising:
            index = after_angles(tokens, index)
            continue
        if token in (",", ";"):
            names.append(last)
            last, initialising = "", False
        elif token == "=":
            initialising = True
        elif not initialising and is_identifier(token) and token not in BUILT_IN:
            last = token
        index += 1
    return [name for name in (*names, last) if name]
