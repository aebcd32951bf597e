"""What one top-level declaration is, and which names it brings in."""

import re
from enum import Enum, auto
from typing import NamedTuple

from translations.scanning.cuda import heads
from translations.scanning.cuda.lexing import after_group, is_identifier, split_at_commas

# How projects name execution-space macros, for when the definition is out of sight.
_LIKE_GLOBAL = re.compile(r"(?:[A-Z\d]*_)*(?:GLOBAL|KERNEL)(?:_[A-Z\d]*)*")
_LIKE_DEVICE = re.compile(r"(?:[A-Z\d]*_)*(?:(?:HOST)?DEVICE|HOSTDEV|HD|CUDA_CALLABLE)(?:_[A-Z\d]*)*")
_SEEN_FROM_DEVICE = frozenset(
    {"const", "constexpr", "__device__", "__constant__", "__shared__", "__managed__", "texture", "surface"}
)


class Form(Enum):
    FUNCTION = auto()
    PROTOTYPE = auto()  # also forward and extern declarations
    TYPE = auto()
    VARIABLE = auto()
    INSTANTIATION = auto()
    USING = auto()  # using-directives, using-declarations and namespace aliases
    OTHER = auto()


class Meaning(NamedTuple):
    form: Form
    names: tuple[str, ...] = ()
    qualifier: tuple[str, ...] = ()  # written before the name, as in `Grid::at`
    is_kernel: bool = False
    on_device: bool = False
    is_template: bool = False
    is_specialisation: bool = False
    host_only: bool = False  # a function or variable that device code cannot use

    @property
    def defined_names(self) -> tuple[str, ...]:
        defines = self.form in (Form.FUNCTION, Form.TYPE, Form.VARIABLE)
        if not defines or self.is_specialisation or self.qualifier:
            return ()
        return tuple(name for name in self.names if is_identifier(name))


def read_declaration(all_tokens: list[str]) -> Meaning:
    """The meaning of a declaration's tokens, after macro expansion. Bodies other than an enum's may be empty."""
    tokens = heads.without_attributes(all_tokens)
    start = heads.after_template_prefix(tokens)
    is_template, is_specialisation = start > 3, start == 3
    rest = tokens[start:]
    if rest[:1] in (["using"], ["namespace"]) and "__global__" not in rest:
        return _using(rest)
    function = None if "typedef" in rest else heads.function_head(rest)
    if "__global__" in tokens and "{" in tokens:
        # Whatever stands before a kernel, be it a broken line or a comparison in its template parameters, is no matter.
        function = heads.function_head(tokens[tokens.index("__global__") :]) or function
        rest = rest if "{" in rest else tokens
    if not start and "template" in rest[:2] and "<" not in rest[:3]:
        return Meaning(Form.INSTANTIATION, (function.name,) if function else _tag(rest)[0])
    if function is None:
        return _data(rest, Meaning(Form.OTHER, is_template=is_template, is_specialisation=is_specialisation))
    specifiers = function.specifiers
    is_kernel = "__global__" in tokens or ("void" in specifiers and any(map(_LIKE_GLOBAL.fullmatch, specifiers)))
    on_device = "__device__" in tokens or any(map(_LIKE_DEVICE.fullmatch, specifiers[:-1]))
    return Meaning(
        Form.FUNCTION if "{" in rest else Form.PROTOTYPE,
        (function.name,),
        function.qualifier,
        is_kernel=is_kernel,
        on_device=on_device,
        is_template=is_template,
        is_specialisation=is_specialisation,
        # `const int size(4);` reads like a prototype.
        host_only=not (is_kernel or on_device or "constexpr" in specifiers or _is_shared(specifiers, rest)),
    )


def _is_shared(specifiers: list[str], tokens: list[str]) -> bool:
    return "{" not in tokens and "*" not in specifiers and not _SEEN_FROM_DEVICE.isdisjoint(specifiers)


def _using(tokens: list[str]) -> Meaning:
    if tokens[2:3] == ["="]:
        return Meaning(Form.TYPE if tokens[0] == "using" else Form.USING, (tokens[1],))
    named = [token for token in tokens[1:] if is_identifier(token)]
    return Meaning(Form.USING, () if "namespace" in named else tuple(named[-1:]))


def _data(tokens: list[str], kind: Meaning) -> Meaning:
    tag, specialises = _tag(tokens)
    names = heads.declared_names(tokens)
    before_body = tokens[: tokens.index("{")] if "{" in tokens else tokens
    if "{" in tokens and "=" not in before_body and not heads.TYPE_KEYS.isdisjoint(before_body):
        everything = (*tag, *names, *(_enumerators(tokens) if "enum" in before_body else ()))
        kind = kind._replace(is_specialisation=kind.is_specialisation or specialises)
        return kind._replace(form=Form.TYPE, names=tuple(dict.fromkeys(everything)))
    if "typedef" in tokens:
        return Meaning(Form.TYPE, tuple(names))
    if not names or len(tokens) < 3:
        return Meaning(Form.OTHER)
    if tuple(names) == tag or ("extern" in tokens and "=" not in tokens and "__shared__" not in tokens):
        return Meaning(Form.PROTOTYPE, tuple(names))
    at = tokens.index(names[0])
    qualifier = tuple(filter(is_identifier, tokens[:at]))[-2:] if tokens[at - 1] == "::" else ()
    host_only = _SEEN_FROM_DEVICE.isdisjoint(tokens) and not any(token.isupper() for token in tokens[:at])
    return kind._replace(form=Form.VARIABLE, names=tuple(names), qualifier=qualifier, host_only=host_only)


def _tag(tokens: list[str]) -> tuple[tuple[str, ...], bool]:
    """The name after `struct` or its like, and whether template arguments follow it."""
    start = next((index for index, token in enumerate(tokens) if token in heads.TYPE_KEYS), len(tokens))
    found: tuple[str, ...] = ()
    for token in tokens[start:]:
        if token == "<":
            return found, True
        if not is_identifier(token) and token != "::":
            break
        if is_identifier(token) and token not in heads.BUILT_IN and (not found or "{" in tokens):
            found = (token,)
    return found, False


def _enumerators(tokens: list[str]) -> list[str]:
    opening = tokens.index("{")
    if "class" in tokens[:opening] or "struct" in tokens[:opening]:
        return []
    items = split_at_commas(tokens[opening + 1 : after_group(tokens, opening) - 1])
    return [item[0] for item in items if item and is_identifier(item[0])]
