"""Works out which toolkit names a project's macros put together with `##`."""

import re
from collections.abc import Iterator, Sequence, Set
from typing import NamedTuple

from translations.targets.hip.names import names
from translations.targets.hip.source import WORD, Source, Token

_PREFIX = r"(?:make_cu|cu|CU|nvrtc|NVRTC|__nv_)\w*"
_CHAIN = re.compile(rf"(?<![\w#])({_PREFIX})((?:\s*##\s*\w+)+)")
# A prefix that another macro pastes: `CONCAT(cuda, name)`, or `#define PREFIX cuda`.
BARE_PREFIXES = frozenset({"cuda", "cublas", "curand", "cufft", "cusparse"})
_HANDED_ON = re.compile(r"\w+(?:\s+|(?:\([^()]*\))?.*\b[A-Z_][A-Z_0-9]*\s*\(\s*)\Z")
_HEAD = re.compile(r"(\w*)(?:\(([^()]*)\))?")
_SWAPS = (("make_cu", "make_hip"), ("cuda", "hip"), ("cu", "hip"), ("CUDA", "HIP"), ("CU", "HIP"))
_OTHER_SWAPS = (("nvrtc", "hiprtc"), ("NVRTC", "HIPRTC"), ("__nv_", "__hip_"))
# Calls that other rules would adapt if they saw the name.
_ADAPTERS = {
    "cudaDeviceGetAttribute": "warp32::get_attribute(__VA_ARGS__)",
    "cudaFuncSetAttribute": "hipFuncSetAttribute((const void *)__VA_ARGS__)",
}


class Paste(NamedTuple):
    macro: str
    prefix: Token
    rest: list[str | None]  # None for a parameter


def pastes(source: Source) -> Iterator[Paste]:
    for match in _CHAIN.finditer(source.code) if "##" in source.code else ():
        prefix, directive = source.span(*match.span(1)), source.directives.at(match.start())
        if directive and source.before(prefix).text != "##" and (head := _HEAD.match(directive.rest)):
            parameters = [*WORD.findall(head[2] or ""), "__VA_ARGS__"]
            if prefix.text not in parameters:
                yield Paste(head[1], prefix, [None if word in parameters else word for word in WORD.findall(match[2])])
    for prefix in source.find(BARE_PREFIXES):
        directive = source.directives.at(prefix.start)
        if directive and directive.keyword == "define" and (head := _HEAD.match(directive.rest)):
            is_argument = source.after(prefix).text == "," or not source.code[prefix.end : directive.end].strip()
            if is_argument and _HANDED_ON.match(
                source.code[directive.start : prefix.start].partition("define")[2].lstrip()
            ):
                yield Paste(head[1], prefix, [None])


def swapped(name: str) -> str:
    return next(new + name.removeprefix(old) for old, new in _SWAPS + _OTHER_SWAPS if name.startswith(old))


def aliases(paste: Paste, sources: Sequence[Source]) -> dict[str, str] | None:
    """What the swapped prefix gets wrong, to the right name. None if swapping it cannot be made right."""
    tables = names()
    pieces = f"(?:{'|'.join(map(re.escape, sorted(macro_arguments(paste.macro, sources))))}|)"
    pattern = re.compile(paste.prefix.text + "".join(pieces if part is None else part for part in paste.rest))
    reached = set(filter(pattern.fullmatch, tables.toolkit))
    if not reached or not reached <= tables.renames.keys():
        return None
    own = {word for source in sources for word in source.cuda_like if pattern.fullmatch(word)} - {paste.prefix.text}
    right = {swapped(name): tables.renames.get(name, name) for name in sorted(reached | own)}
    wrong = {made: name for made, name in right.items() if made != name}
    if not wrong.keys().isdisjoint(tables.renames.values()):
        return None
    return wrong | {f"{swapped(name)}(...)": _ADAPTERS[name] for name in sorted(reached & _ADAPTERS.keys())}


def macro_arguments(macro: str, sources: Sequence[Source]) -> Set[str]:
    """Every word that may reach the macro, directly or through other macros."""
    definitions = [
        (words[0], words[1:])
        for source in sources
        for directive in source.directives.all
        if directive.keyword == "define" and (words := WORD.findall(directive.rest))
    ]
    callers = {macro}
    while more := {name for name, words in definitions if not callers.isdisjoint(words)} - callers:
        callers |= more
    found = {
        argument.text
        for source in sources
        for call in source.find(callers)
        for argument in source.arguments(call) or ()
        if WORD.fullmatch(argument.text)
    }
    return found | {words[0] for name, words in definitions if name in found and len(words) == 1}
