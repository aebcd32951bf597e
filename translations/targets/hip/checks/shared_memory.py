"""Kernels that ask for more shared memory than AMD's chips give a block."""

from collections import Counter

from runners.toolchain import AMD_SHARED_BYTES
from translations.targets.hip.execution_spaces import device_function
from translations.targets.hip.passage import Passage
from translations.targets.hip.shared_memory import Constants, opt_ins, static_size


def check(passage: Passage) -> None:
    source, constants = passage.source, Constants([passage.source])
    dynamic: dict[str, int] = dict(passage.surroundings.language.get("shared_bytes", {}))
    for token, kernel, known_here in opt_ins(source, constants):
        size = dynamic.get(kernel) if known_here is None else known_here
        if size is None:
            passage.report("shared-memory-opt-in", token)
        elif size > AMD_SHARED_BYTES:
            passage.report("shared-memory-limit", token, f"{size:,}")

    sizes = {
        keyword: 0 if source.directives.is_conditional(keyword.start) else static_size(source, keyword, constants)
        for keyword in source.find({"__shared__"})
    }
    if sum(sizes.values()) + sum(dynamic.values()) <= AMD_SHARED_BYTES:
        return
    totals: Counter[int] = Counter()
    for keyword, static in sizes.items():
        if function := device_function(source, keyword.start):
            name, brace = function
            before = totals[brace.start]
            totals[brace.start] += dynamic.pop(name, 0) + static
            if before <= AMD_SHARED_BYTES < totals[brace.start]:
                passage.report("shared-memory-limit", keyword, f"{totals[brace.start]:,}")
