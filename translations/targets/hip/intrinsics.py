"""The intrinsics that become helpers, and which of their uses need it. `tables/intrinsics.toml` lists them."""

import re
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from translations.targets.hip.directives import CONDITIONS as TESTS
from translations.targets.hip.element_types import element_types
from translations.targets.hip.names import intrinsic_groups
from translations.targets.hip.ownership import role_at
from translations.targets.hip.passage import Passage
from translations.targets.hip.ptx.context import function_at
from translations.targets.hip.source import Token

_REACH = 300  # characters of a statement that are read on either side of a call
_STATEMENT_END = re.compile(r"[;{}]")
_NEEDS_A_SIGN = re.compile(r"(?<!-)-(?![->])|\b(?:min|max|abs|auto)\b")
_STORED_AT_ONCE = re.compile(r"\s*(?:const\s+)?(?:int|unsigned|unsigned int)\s+\w+\s*=\s*@\s*(?:-\s*\d+\s*)?")
_EXTREME = re.compile(
    r"\b(?:NAN|nanf?|INFINITY|HUGE_VALF?|FLT_MAX|CUDART_(?:INF|NAN)_F|infinity|quiet_NaN)\b"
    r"|(?<![\w.])(?:[\d.]+[eE]\+?(?:9|[1-9]\d)|\d{10,}\.)|2uint_r.\s*\(\s*-\s*[\d.]"
)


class Intrinsic(NamedTuple):
    helper: str
    when: str
    note: str
    left: str
    detail: str


@cache
def intrinsics() -> dict[str, Intrinsic]:
    return {
        name: Intrinsic(_helper(name), group.get("when", "always"), group["note"], group["left"], group["detail"])
        for name, group in intrinsic_groups().items()
    }


def _helper(name: str) -> str:
    if name.startswith("CUDART_"):
        return f"hipcompat::{name.removeprefix('CUDART_').lower()}()"
    if name.startswith("cuda"):
        return f"hipcompat::{name[4].lower()}{name[5:]}"
    if name.startswith("cuC"):
        return f"hipcompat::{name.removeprefix('cu')}"
    if name.startswith("__nv_atomic_"):  # libcu++'s functions have the bare names
        return f"hipcompat::{name.lstrip('_')}"
    return f"hipcompat::{name.removeprefix('__nv_').removeprefix('__NV_').lstrip('_')}"


def needing_helpers(passage: Passage) -> list[Token]:
    """The uses of intrinsics that would not build in HIP, or would mean something else."""
    table = intrinsics()
    return [
        token
        for token in passage.uses(table.keys())
        if is_plain_use(passage, token) and CONDITIONS[table[token.text].when](passage, token)
    ]


def is_plain_use(passage: Passage, token: Token) -> bool:
    """Not so where a project backfills the name for an old toolkit, or asks whether it is a macro."""
    source = passage.source
    directive = source.directives.at(token.start)
    if directive and (directive.keyword in TESTS or directive.keyword == "undef"):
        return False
    return "##" not in (source.before(token).text, source.after(token).text) and not role_at(source, token)


def _sign_matters(passage: Passage, token: Token) -> bool:
    source = passage.source
    close = source.closers.get(source.after(token).start)
    if close is None:
        return True
    before = _STATEMENT_END.split(source.code[max(token.start - _REACH, 0) : token.start])[-1]
    after = _STATEMENT_END.split(source.code[close + 1 : close + _REACH])[0]
    statement = f"{before}@{after}"
    return bool(_NEEDS_A_SIGN.search(statement)) and not _STORED_AT_ONCE.fullmatch(statement)


def _on_host(passage: Passage, token: Token) -> bool:
    return passage.on_host(token.start) and not passage.source.directives.at(token.start)


def _integers_or_host(passage: Passage, token: Token) -> bool:
    if passage.surroundings.features.isdisjoint({"half", "bfloat16"}) or _on_host(passage, token):
        return True
    arguments = passage.source.arguments(token) or ()
    kinds = {kind for argument in arguments for kind in element_types(passage.source, argument)}
    return "int" in kinds


def _near_an_extreme(passage: Passage, token: Token) -> bool:
    """AMD's instruction saturates too, so only a constant that the compiler can fold goes wrong."""
    source = passage.source
    # Finding the function pairs all of a file's brackets, so first try the stretch between two braces in the margin.
    code = source.code
    start = code.rfind("\n}", 0, token.start)
    around = code[start + 2 if start >= 0 else 0 : code.find("\n}", token.start) + 2]
    if 0 < around.count("{") == around.count("}") and not _EXTREME.search(around):
        return False
    function = function_at(source, token.start)
    end = source.closers.get(function.opener) if function else None
    return bool(function and end and _EXTREME.search(source.code, function.opener, end))


CONDITIONS: dict[str, Callable[[Passage, Token], bool]] = {
    "always": lambda passage, token: True,
    "bfloat16": lambda passage, token: "bfloat16" in passage.surroundings.features,
    "c++": lambda passage, token: not passage.surroundings.path.endswith(".c"),
    "extreme-constant": _near_an_extreme,
    "host": _on_host,
    "integers-or-host": _integers_or_host,
    "sign-matters": _sign_matters,
}
