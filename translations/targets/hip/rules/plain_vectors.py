"""Keeps what worked because CUDA's vectors are plain structs, and `threadIdx` is one of them."""

import re

from translations.targets.hip.element_types import element_types
from translations.targets.hip.execution_spaces import device_function, typed_arguments
from translations.targets.hip.ownership import role_at
from translations.targets.hip.passage import Rewrite
from translations.targets.hip.source import Source, Token
from translations.targets.hip.vector_operators import VECTORS

_HELPERS = {"threadIdx": "as_uint3", "blockIdx": "as_uint3", "blockDim": "as_dim3", "gridDim": "as_dim3"}
_WHOLE = re.compile(r"(?:threadIdx|blockIdx|blockDim|gridDim)\b(?!\s*(?:\.|##))")
_NO_VALUE = frozenset({"as_uint3", "as_dim3", "decltype", "sizeof"})
_BINDING = re.compile(r"auto\s*(&\s*)?\[[\w\s,]+\]\s*=([^;{}]+);")
_INITIALISED = re.compile(r"\b(dim3|uint3)\s+\w+\s*=([^;{}]+);")
_LAUNCH = re.compile(r"<<<([^;]+?)>>>")
_NAME = re.compile(r"\*?\w+(?:\[[^\[\]]*\])*")
_VECTOR_KINDS = frozenset({"float2", "float4", "ushort4", "vector"})


def apply(rewrite: Rewrite) -> None:
    source = rewrite.source
    if "uint3" in rewrite.surroundings.features:
        _convert_indices(rewrite)
    if "uint3" in source.words or "make_uint3" in source.words:
        _convert_variables(rewrite)
    for match in _BINDING.finditer(source.code) if "auto" in source.words else ():
        value = source.span(*match.span(2))
        is_copy = not match[1] or source.before(source.span(*match.span())).text == "const"
        if is_copy and _is_vector(source, value):
            _wrap(rewrite, value, "fields", "A structured binding")


def _convert_indices(rewrite: Rewrite) -> None:
    source = rewrite.source
    tokens = [source.span(*match.span()) for match in _WHOLE.finditer(source.code)]
    tokens = [each for each in tokens if not source.before(each).is_word or source.before(each).end < each.start]
    own = {each.text for each in tokens if role_at(source, each) and not rewrite.on_host(each.start)}
    for token in tokens:
        previous = source.before(token)
        is_value = previous.text not in ("&", "##", "::") and source.before(previous).text not in _NO_VALUE
        if (
            is_value
            and token.text not in own
            and not source.is_member(token)
            and device_function(source, token.start) is not None
        ):
            text = f"hipcompat::{_HELPERS[token.text]}({token.text})"
            rewrite.replace(token.start, token.end, text, "plain-vector", f"{token.text} as a whole")


def _convert_variables(rewrite: Rewrite) -> None:
    """Where a `uint3` initialises a `dim3` or sizes a launch, or the other way round."""
    source = rewrite.source
    wanted = [(match[1], source.span(*match.span(2))) for match in _INITIALISED.finditer(source.code)]
    for launch in _LAUNCH.finditer(source.code):
        wanted += [("dim3", size) for size in typed_arguments(source, *launch.span(1))[:2]]
    for kind, value in wanted:
        other = "uint3" if kind == "dim3" else "dim3"
        uses = source.find({value.text}) if value.text.isidentifier() else []
        is_other = {source.before(use).text for use in uses if role_at(source, use)} == {other}
        if is_other or (value.text.startswith(f"make_{other}(") and value.text.endswith(")")):
            _wrap(rewrite, value, f"as_{other}", f"A {other} used as a {kind}")


def _wrap(rewrite: Rewrite, value: Token, helper: str, what: str) -> None:
    if rewrite.insert(value.start, f"hipcompat::{helper}(", "plain-vector", what):
        rewrite.insert(value.end, ")")


def _is_vector(source: Source, value: Token) -> bool:
    if value.text.startswith("make_"):
        return value.text.removeprefix("make_").partition("(")[0].strip() in VECTORS
    return bool(_NAME.fullmatch(value.text)) and element_types(source, value) <= _VECTOR_KINDS
