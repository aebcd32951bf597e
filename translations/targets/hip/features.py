"""What a project uses anywhere, where that decides how each of its files is ported."""

import tomllib
from collections.abc import Set
from functools import cache

from translations.targets.hip.names import TABLES, names
from translations.targets.hip.ptx.carries import crosses_functions
from translations.targets.hip.source import Source

_BECAUSE = "hardware-textures:"


@cache
def texture_names(group: str) -> frozenset[str]:
    """One list of `tables/textures.toml`."""
    return frozenset(tomllib.loads((TABLES / "textures.toml").read_text(encoding="utf-8"))[group].split())


@cache
def _telltales() -> dict[str, str]:
    renames, hardware_only = names().renames, texture_names("hardware_only")
    ported_already = {renames[name] for name in hardware_only | texture_names("host") if name in renames}
    words = {
        "half": {"__half", "__half2", "half2", "__nv_half", "nv_half", "__float2half", "__half2float"},
        "bfloat16": {f"{prefix}_bfloat16{pair}" for prefix in ("__nv", "nv", "__hip") for pair in ("", "2")},
        "uint3": {"uint3"},
        "arrays": {"cudaMallocArray", "cudaMalloc3DArray"},
        "hardware-textures": hardware_only | ported_already,
    }
    return {word: feature for feature, group in words.items() for word in group}


def features_of(path: str, source: Source) -> set[str]:
    found = {_telltales()[word] for word in _telltales().keys() & source.words}
    found |= {_BECAUSE + word for word in texture_names("hardware_only") & source.words}
    headers = {include.base_name for include in source.directives.includes}
    if not headers.isdisjoint({"cuda_fp16.h", "cuda_fp8.h", "hip_fp16.h"}):
        found.add("half")
    if not headers.isdisjoint({"cuda_bf16.h", "hip_bf16.h"}):
        found.add("bfloat16")
    if path.endswith(".c") and not texture_names("host").isdisjoint(source.words):
        found.add("hardware-textures")  # C cannot call the helpers
    if crosses_functions(source):
        found.add("roaming-carry")
    return found


def why_hardware_textures(features: Set[str]) -> str:
    """A sentence for the reviewer, who may be able to do without the one call."""
    names = sorted(feature.removeprefix(_BECAUSE) for feature in features if feature.startswith(_BECAUSE))
    return f"The project was not moved to software textures because it uses {', '.join(names[:3])}." if names else ""
