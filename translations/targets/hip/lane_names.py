"""Which uses of `warpSize`, the warp intrinsics and cooperative groups are the toolkit's."""

import re
from collections.abc import Collection, Iterator, Mapping
from enum import StrEnum

from translations.targets.hip.names import pairs
from translations.targets.hip.ownership import Ownership, opens_class, role_at
from translations.targets.hip.source import Source, Token

WARP_SIZE = frozenset({"warpSize"})

_ATTRIBUTES = frozenset({"cudaDevAttrWarpSize", "CU_DEVICE_ATTRIBUTE_WARP_SIZE", "hipDeviceAttributeWarpSize"})
_ATTRIBUTE_PREFIXES = frozenset({"cudaDevAttr", "CU_DEVICE_ATTRIBUTE_"})
_QUERIES = frozenset({"cudaDeviceGetAttribute", "cuDeviceGetAttribute", "hipDeviceGetAttribute", "get_attribute"})
_OPENS_CUB = re.compile(r"\busing\s+namespace\s+(?:::)?cub\s*;")
_DECLARED = re.compile(r"(?:\b(?!return\b)\w+\s+|\bint\s*[&*]\s*)warpSize\b|,\s*warpSize\s*[=;]")
_WRITTEN = re.compile(r"\s*(?:(?:[-+*/%&|^]|<<|>>)?=(?!=)|\+\+|--)")
_PROPERTIES = re.compile(
    r"(?:cudaDeviceProp|hipDeviceProp_t|auto(?=[\s*&]+\w*[Pp]rop))\b[\s*&>]*(?:const\b[\s*&]*)?(\w+)"
)
_DEDUCED = re.compile(r"\bauto\b[\s*&]*(?:const\b[\s*&]*)?(\w+)\s*[=:]([^;{]*)")
_TYPE_PARAMETER = re.compile(r"\b(?:typename|class)\s+(\w+)\s*[,>=]")
_DECLARATOR = re.compile(r"[\s*&]*(?:const\b[\s*&]*)?(\w+)")
_ELEMENT = re.compile(r"\[.*?\]|(?:\.|->)\s*(?:front|back|at|get|value)\s*\([^()]*\)|(?<=\w)\([^()]*\)")
_PASTED_SYNC = re.compile(r"(?<![\w#])(__\w*)((?:\s*##\s*\w+)+?)(\s*##\s*_sync)\b(?!\s*##)")
_BEYOND_HIP_NAMES = frozenset(
    """tiled_partition thread_block_tile coalesced_threads coalesced_group memcpy_async invoke_one
    block_tile_memory""".split()  # noqa: SIM905
)
_BEYOND_HIP_CALLS = frozenset(
    """this_thread num_threads dim_threads group_dim block_rank num_blocks dim_blocks block_index
    barrier_arrive""".split()  # noqa: SIM905
)


class LaneFact(StrEnum):
    """What one file does that bears on how the others are ported."""

    OUTGROWS_HIP_GROUPS = "outgrows-hip-groups"  # files pass groups to one another, so all must use the same
    ASKS_SIZE_INDIRECTLY = "asks-size-indirectly"  # through a wrapper or a table, so any query may be for it
    OPENS_CUB = "opens-cub"
    HAS_SIZE_MEMBER = "has-size-member"  # so `x.warpSize` may be the project's


def own_warp_size(source: Source) -> frozenset[str]:
    """`warpSize` if the text may declare it. It is a factor so often that `a * warpSize` alone does not count."""
    return WARP_SIZE if "warpSize" in source.words and _DECLARED.search(source.code) else frozenset()


def builtin_warp_sizes(source: Source, inherited: Mapping[str, list[list[str]]]) -> list[Token]:
    tokens = source.find(WARP_SIZE)
    if not tokens:
        return []
    ownership = Ownership(source, own_warp_size(source), {name: inherited.get(name, []) for name in WARP_SIZE})
    return [token for token in tokens if not ownership.is_own(token) and is_code(source, token)]


def warp_size_fields(source: Source, facts: Collection[str]) -> list[tuple[Token, Token]]:
    """Each read of the device properties' `warpSize`, as the object and the field."""
    reads = _field_reads(source)
    # Where the project has such a member too, the object must be seen to be the toolkit's.
    if reads and LaneFact.HAS_SIZE_MEMBER in facts:
        holders = _property_holders(source)
        return [(holder, field) for holder, field in reads if _is_properties(holder.text, holders)]
    return reads


def unsure_warp_size_fields(source: Source, facts: Collection[str]) -> list[tuple[Token, Token]]:
    """The reads whose object is a call's result or has a deduced type, and so may be the project's or the toolkit's."""
    if LaneFact.HAS_SIZE_MEMBER not in facts or not (reads := _field_reads(source)):
        return []
    types = source.find({"auto", *_TYPE_PARAMETER.findall(source.code)})
    deduced = {name[1] for kind in types if (name := _DECLARATOR.match(source.code, kind.end))}
    sure = warp_size_fields(source, facts)
    return [read for read in reads if read not in sure and (read[0].text in deduced or read[0].text.endswith(")"))]


def _field_reads(source: Source) -> list[tuple[Token, Token]]:
    fields = (token for token in source.find(WARP_SIZE) if source.before(token).text in (".", "->"))
    accesses = ((_object_of(source, source.before(field)), field) for field in fields)
    return [
        (holder, field)
        for holder, field in accesses
        if holder.text and not _WRITTEN.match(source.code, field.end) and not _is_address_taken(source, holder)
    ]


def _property_holders(source: Source) -> set[str]:
    holders = set(_PROPERTIES.findall(source.code))
    for name, value in _DEDUCED.findall(source.code):
        if _is_properties(value, holders):
            holders.add(name)
    return holders


def _is_properties(expression: str, holders: set[str]) -> bool:
    last = re.findall(r"\w+", _ELEMENT.sub("", expression))[-1:]
    return any(name in holders or name.endswith("DeviceProperties") for name in last)


def _has_size_member(source: Source) -> bool:
    for token in source.find(own_warp_size(source)):
        opener = source.enclosing(token.start)
        if source.before(token).text in (".", "->") or source.after(token).text not in (";", ",", "=", "{", ":", "("):
            continue
        # A macro may list a class's members.
        if source.directives.at(token.start) if opener is None else opens_class(source, opener):
            return True
    return False


def _object_of(source: Source, access: Token) -> Token:
    """The postfix expression before a `.` or `->`."""
    start, token = access.start, source.before(access)
    while True:
        if token.text in (")", "]") and (opener := source.enclosing(token.start)) is not None:
            start, token = opener, source.before(Token("", opener, opener))
            is_called = token.is_word and token.end == start and token.text not in ("return", "if", "while", "for")
            if source.code[opener] == "(" and not is_called:
                break
        elif token.is_word:
            start, link = token.start, source.before(token)
            if link.text not in (".", "->", "::"):
                break
            start, token = link.start, source.before(link)
        else:
            break
    return source.span(start, access.start)


def _is_address_taken(source: Source, holder: Token) -> bool:
    sign = source.before(holder)
    return sign.text == "&" and source.before(sign).text in ("(", ",", "=", "return")


def warp_intrinsics(source: Source) -> list[Token]:
    """A backfill or overload of the project's is left where it is, and the helper serves its callers too."""
    tokens = source.find(pairs("warp_intrinsics.tsv").keys())
    declared = {token for token in tokens if source.before(token).is_word and role_at(source, token)}
    macros = {
        token.text
        for token in declared
        if source.before(token).text == "define" and not source.directives.is_conditional(token.start)
    }
    return [
        token
        for token in tokens
        if token not in declared
        and not source.is_member(token)
        and is_code(source, token)
        and (token.text not in macros or _is_in_own_macro(source, token))
    ]


def pasted_warp_intrinsics(source: Source) -> Iterator[tuple[Token, Token]]:
    """The fixed start and end of each name like `__shfl_##way##_sync`. Between them, the helpers are spelled alike."""
    for match in _PASTED_SYNC.finditer(source.code) if "_sync" in source.words else ():
        start = source.span(*match.span(1))
        if source.before(start).text != "##" and any(n.startswith(start.text) for n in pairs("warp_intrinsics.tsv")):
            # `::` cannot be pasted to anything.
            first_paste = source.after(source.after(start)).start
            yield start._replace(end=first_paste) if start.text == "__" else start, Token("", *match.span(3))


def _is_in_own_macro(source: Source, token: Token) -> bool:
    directive = source.directives.at(token.start)
    return directive is not None and re.match(rf"{token.text}\b", directive.rest) is not None


def is_code(source: Source, token: Token) -> bool:
    """Whether a qualified name can stand here: not in `#if` or `#undef`, nor beside `##`."""
    directive = source.directives.at(token.start)
    if directive is None:
        return True
    return directive.keyword in ("define", "pragma") and "##" not in (
        source.before(token).text,
        source.after(token).text,
    )


def lane_facts(source: Source) -> Iterator[LaneFact]:
    if _outgrows_hip_groups(source):
        yield LaneFact.OUTGROWS_HIP_GROUPS
    is_pasted = any(source.after(prefix).text in ("##", ",") for prefix in source.find(_ATTRIBUTE_PREFIXES))
    if is_pasted or any(call.text not in _QUERIES for call in warp_size_askers(source)):
        yield LaneFact.ASKS_SIZE_INDIRECTLY
    if "cub" in source.words and _OPENS_CUB.search(source.code):
        yield LaneFact.OPENS_CUB
    if _has_size_member(source):
        yield LaneFact.HAS_SIZE_MEMBER


def warp_size_askers(source: Source) -> list[Token]:
    """For each mention of the warp size attribute, the token before the bracket that it stands in."""
    openers = [source.enclosing(attribute.start) or 0 for attribute in source.find(_ATTRIBUTES)]
    return [source.before(Token("", opener, opener)) for opener in openers]


def _outgrows_hip_groups(source: Source) -> bool:
    """Whether the text uses cooperative groups that ROCm 6.2 lacks in part, or sizes by the wave."""
    if not source.words.isdisjoint(_BEYOND_HIP_NAMES):
        return True
    calls = source.find(_BEYOND_HIP_CALLS)
    return any(source.after(call).text == "(" and source.is_member(call) for call in calls)
