"""Finds where a file first relies on the runtime header, which nvcc includes unasked."""

from collections.abc import Set
from functools import cache

from translations.targets.hip.directives import Include
from translations.targets.hip.names import column, names
from translations.targets.hip.source import Source, words_of

RUNTIME_HEADER = "hip/hip_runtime.h"
DEVICE_KEYWORDS = frozenset({"__global__", "__device__", "__constant__", "__shared__"})
_RUNTIME_LIBRARIES = ("runtime", "types", "guards")
# hipCUB's smaller headers are empty unless the runtime has named the platform.
_LEANING_FOLDERS = ("cub/warp/", "cub/block/", "cub/device/", "cub/thread/", "cub/iterator/", "cub/grid/", "cub/util_")


def runtime_includes(source: Source, own_headers: Set[str]) -> list[Include]:
    """The includes, outside any `#if`, that are or will become the runtime header."""
    return [
        include
        for include in source.directives.includes
        if include.directive.branch < 0
        and names().headers.get(include.header, include.header) == RUNTIME_HEADER
        and not (include.quoted and include.header in own_headers)
    ]


def is_used_before(source: Source, end: int, leaning_headers: Set[str] = frozenset()) -> bool:
    """Whether a runtime name, or the include of a header that expects the runtime, comes before an offset."""
    words = source.words if end == len(source.code) else words_of(source.code[:end])
    return not _runtime_names().isdisjoint(words) or any(
        include.start < end and (include.base_name in leaning_headers or include.header.startswith(_LEANING_FOLDERS))
        for include in source.directives.includes
    )


@cache
def _runtime_names() -> frozenset[str]:
    """In both spellings, so that a port is seen as its original was."""
    tables = names()
    cuda = {name for name, library in tables.libraries.items() if library in _RUNTIME_LIBRARIES}
    return column("builtins.txt") | cuda | {tables.renames[name] for name in cuda}


def has_device_code(source: Source) -> bool:
    """Whether only a GPU compiler can read the file, whatever macros are set."""
    directives = source.directives
    return any(
        not directives.is_conditional(token.start) and not directives.at(token.start)
        for token in source.find(DEVICE_KEYWORDS)
    )
