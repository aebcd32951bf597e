"""Brings CUDA's overloads of `min`, `max`, `rsqrtf` and the like into each file that nvcc gave them to.

One using-declaration leaves the choice to the compiler, which knows the types, so no call has to change.
"""

from translations.targets.hip.half_comparisons import HALF_ORDER, PAIR_COMPARISONS
from translations.targets.hip.host_halves import HALF_OPERATORS
from translations.targets.hip.passage import Rewrite
from translations.targets.hip.rules.helper_include import include_helpers
from translations.targets.hip.rules.runtime_include import was_read_by_nvcc

# Each to its note.
_OPERATORS = {HALF_OPERATORS: "host-halves", PAIR_COMPARISONS: "pair-comparisons", HALF_ORDER: "half-order"}


def apply(rewrite: Rewrite) -> None:
    source = rewrite.source
    needed = rewrite.surroundings.language.get("math", {})
    missing = [name for name in needed if f"hipmath::{name};" not in source.code]
    if missing and was_read_by_nvcc(rewrite):
        offset = include_helpers(rewrite, min(needed[name] for name in missing))
        for name in missing if offset is not None else ():
            using, code = ("using namespace", _OPERATORS[name]) if name in _OPERATORS else ("using", "cuda-overloads")
            rewrite.insert(offset or 0, f"{using} hipmath::{name};{source.newline}", code, name)
