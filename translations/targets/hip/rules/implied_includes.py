"""Includes what the code only ever got by way of a CUDA header, and HIP's header does not bring."""

from translations.targets.hip.host_math import standard_calls_on_floats
from translations.targets.hip.passage import Rewrite
from translations.targets.hip.rules.runtime_include import top_of_file

# Without <math.h>, host code finds only the device's overloads of these outside std.
_CLASSIFIERS = frozenset({"isfinite", "isinf", "isnan", "signbit"})


def apply(rewrite: Rewrite) -> None:
    source = rewrite.source
    for carrier, header in rewrite.surroundings.carried:
        for include in source.directives.includes:
            if include.header == carrier:
                _add(rewrite, source.code.rfind("\n", 0, include.start) + 1 or source.line_start(0), header)

    path = rewrite.surroundings.path.lower()
    if path.endswith((".c", ".cc", ".cpp", ".cxx")):
        return
    if any(include.header == "math.h" for include in source.directives.includes):
        return
    calls = [
        call for call in source.find(_CLASSIFIERS) if source.after(call).text == "(" and not source.is_member(call)
    ]
    if path.endswith((".cu", ".cuh")):
        calls += standard_calls_on_floats(source)
    if any(rewrite.on_host(call.start) for call in calls) and (top := top_of_file(rewrite)) is not None:
        _add(rewrite, top, "math.h")


def _add(rewrite: Rewrite, offset: int, header: str) -> None:
    rewrite.insert(offset, f"#include <{header}>{rewrite.source.newline}", "implied-include", header)
