"""Keeps a warp at 32 lanes: its size on the device and the host, and the intrinsics that work across it."""

import re

from translations.targets.hip.execution_spaces import typed_arguments
from translations.targets.hip.lane_names import (
    LaneFact,
    builtin_warp_sizes,
    pasted_warp_intrinsics,
    unsure_warp_size_fields,
    warp_intrinsics,
    warp_size_askers,
    warp_size_fields,
)
from translations.targets.hip.names import pairs
from translations.targets.hip.ownership import role_at
from translations.targets.hip.passage import Rewrite
from translations.targets.hip.ptx.context import function_at
from translations.targets.hip.source import Source, Token
from translations.targets.hip.unit_notes import NotedOnce

_QUERIES = frozenset({"cudaDeviceGetAttribute", "cuDeviceGetAttribute"})
_MAYBE_UNSET = "CROSSWARP_MAYBE_UNSET"
_BROADCASTS = {"__shfl": 0, "__shfl_sync": 1}  # to the position of the value
_SIZE_MACRO = re.compile(r"\bdefine\s+size\s")
_HAS_EFFECT = re.compile(r"[\w>]\s*\(|\+\+|--")


def apply(rewrite: Rewrite) -> None:
    source, surroundings = rewrite.source, rewrite.surroundings
    is_c = surroundings.path.endswith(".c")
    helpers = pairs("warp_intrinsics.tsv")
    size = "32" if is_c or ("warpSize" in source.words and _SIZE_MACRO.search(source.code)) else "warp32::size"
    uses = [(token, f"warp32::{helpers[token.text]}") for token in warp_intrinsics(source)]
    uses += [(token, size) for token in builtin_warp_sizes(source, surroundings.inherited)]
    in_kernels, on_host = NotedOnce(rewrite, "warp-of-32"), NotedOnce(rewrite, "reported-warp-size")
    for token, helper in [] if is_c else sorted(uses, key=lambda use: use[0].start):
        in_kernels.replace(token.start, token.end, helper, token.text)
    for start, end in [] if is_c else pasted_warp_intrinsics(source):
        if in_kernels.replace(start.start, start.end, f"warp32::{start.text[2:]}", source.code[start.start : end.end]):
            rewrite.replace(end.start, end.end, "")
    for parameter in [] if is_c else sorted(_broadcast_parameters(rewrite)):
        rewrite.insert(parameter.start, f"{_MAYBE_UNSET} ", "maybe-unset", parameter.text)

    for holder, field in warp_size_fields(source, surroundings.lane_facts):
        if not _HAS_EFFECT.search(holder.text):
            on_host.replace(holder.start, field.end, size, field.text)
        elif on_host.replace(holder.end, field.end, f", {size})", field.text):
            rewrite.insert(holder.start, "((void)")
    for holder, field in [] if is_c else unsure_warp_size_fields(source, surroundings.lane_facts):
        if on_host.replace(holder.end, field.end, ")", field.text):
            rewrite.insert(holder.start, "warp32::size_in(" + "*" * (source.before(field).text == "->"))
    for query in [] if is_c else _warp_size_queries(rewrite):
        on_host.replace(query.start, query.end, "warp32::get_attribute", query.text)


def _broadcast_parameters(rewrite: Rewrite) -> set[Token]:
    """The `v` of `int broadcast(int v, int leader) { return __shfl(v, leader); }`, which only the leader need set."""
    source, found = rewrite.source, set[Token]()
    waiting = list(_BROADCASTS.items())
    while waiting:
        name, position = waiting.pop()
        for call in source.find({name}):
            values = (source.arguments(call) or [])[position:]
            wrapper = _returning_function(source, call) if values else None
            for index, parameter in enumerate(wrapper[1] if wrapper else ()):
                by_value = re.fullmatch(rf"[\w\s:*]+\b{re.escape(values[0].text)}", parameter.text)
                if wrapper and by_value and parameter not in found:
                    found.add(parameter)
                    waiting.append((wrapper[0], index))  # which may have a wrapper of its own
    return {parameter for parameter in found if _MAYBE_UNSET not in parameter.text}


def _returning_function(source: Source, call: Token) -> tuple[str, list[Token]] | None:
    """The name and parameters of the function that returns a call's result."""
    function = function_at(source, call.start) if source.before(call).text == "return" else None
    last = source.before(Token("{", function.opener, function.opener + 1)) if function else None
    if not last or last.text != ")" or (opener := source.enclosing(last.start)) is None:
        return None
    return source.before(Token("(", opener, opener + 1)).text, typed_arguments(source, opener + 1, last.start)


def _warp_size_queries(rewrite: Rewrite) -> list[Token]:
    source = rewrite.source
    if LaneFact.ASKS_SIZE_INDIRECTLY in rewrite.surroundings.lane_facts:
        return [query for query in rewrite.uses(_QUERIES) if not role_at(source, query)]
    return [call for call in warp_size_askers(source) if call.text in _QUERIES and not source.is_member(call)]
