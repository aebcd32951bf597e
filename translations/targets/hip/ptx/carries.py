"""Follows the carry flag from one asm statement to the next. It becomes a local of the function that they are in."""

import re
from collections.abc import Mapping, Set
from itertools import pairwise
from typing import NamedTuple

from translations.targets.hip.execution_spaces import device_function
from translations.targets.hip.ptx.context import Function, Macro, function_at, macro_at
from translations.targets.hip.ptx.statements import Statement, statements
from translations.targets.hip.source import Source

_READS = re.compile(r"\b(?:addc|subc|madc)\.")
_NO_FUNCTION = r"(?:_*asm_*|_*volatile_*|if|for|while|static_assert)\b"
_CALL = re.compile(rf"\b(?!{_NO_FUNCTION})(?:\w+(?:::|\.|->))*(\w+)\s*(?:<[^<>;()]*>\s*)?\(")


class Use(NamedTuple):
    needs: bool  # the flag as an earlier statement left it
    leaves: bool
    is_translated: bool


class Chains(NamedTuple):
    functions: dict[int, set[int]]  # where a function that must declare the flag opens, to its statements
    broken: set[int]  # statements that must stay, since their chain cannot be followed to both its ends


def written_use(statement: Statement, *, is_translated: bool) -> Use | None:
    """What the template's text alone tells."""
    reads, sets = _READS.search(statement.template), statement.template.find(".cc")
    return Use(bool(reads and not 0 <= sets < reads.start()), sets >= 0, is_translated) if reads or sets >= 0 else None


def crosses_functions(source: Source) -> bool:
    """Whether a statement reads a flag that another function sets, as when each instruction has its own wrapper."""
    if ".cc" not in source.text:
        return False
    found = {each.keyword.start: written_use(each, is_translated=True) for each in statements(source)}
    uses = {offset: use for offset, use in found.items() if use}
    return any(uses[offset].needs for offset in follow(source, uses).broken)


def follow(source: Source, uses: Mapping[int, Use]) -> Chains:
    """`uses` is by the offset of the statement. One in a macro counts wherever this file uses the macro."""
    places: dict[Function | None, list[tuple[int, ...]]] = {}
    for offset in uses:
        for path in _expansions(source, (offset,), frozenset()):
            places.setdefault(function_at(source, path[0]), []).append(path)
    chains, loose_ends = Chains({}, set()), set[int]()
    ends = [max(paths) for paths in places.values()]
    setters = {found[0] for end in ends if uses[end[-1]].leaves and (found := device_function(source, end[0]))}
    for function, paths in places.items():
        members = [path[-1] for path in sorted(paths)]
        if function is None:
            chains.broken.update(member for member in members if uses[member].needs or uses[member].leaves)
        elif not any(uses[member].needs for member in members):
            loose_ends.update(member for member in members if uses[member].leaves)
        elif (
            uses[members[0]].needs
            or not all(uses[member].is_translated for member in members)
            or any(uses[b[-1]].needs and _has_call(source, a[0], b[0], setters) for a, b in pairwise(sorted(paths)))
        ):
            chains.broken.update(members)
        else:
            chains.functions[function.opener] = set(members)
    if any(uses[member].needs for member in chains.broken):  # such as add_cc() and addc() as two functions
        chains.broken.update(loose_ends)
    # Macros tie functions together: a statement is rewritten for all of its users or for none.
    while stale := [opener for opener, members in chains.functions.items() if members & chains.broken]:
        for opener in stale:
            chains.broken.update(chains.functions.pop(opener))
    shared = set().union(*chains.functions.values())
    for function, paths in places.items():
        if function and (members_here := {path[-1] for path in paths} & shared):
            chains.functions.setdefault(function.opener, members_here)
    return chains


def _has_call(source: Source, start: int, end: int, setters: Set[str]) -> bool:
    """Whether a function may set the flag in between: one that is seen to, or any whose result is not used."""
    for call in _CALL.finditer(source.code, start + 1, end):
        after = source.closers.get(call.end() - 1, end) + 1
        is_statement = source.before(source.span(*call.span())).text in (";", "{", "}", ")", "else")
        if call[1] in setters or (is_statement and source.code[after:end].lstrip().startswith(";")):
            return True
    return False


def _expansions(source: Source, path: tuple[int, ...], within: frozenset[str]) -> list[tuple[int, ...]]:
    """Each way from a function down to the statement, as the offsets of the macros' uses."""
    macro: Macro | None = macro_at(source, path[0])
    if not macro or macro.name in within or function_at(source, path[0]):
        return [path]
    found = []
    for use in source.find({macro.name}):
        directive, user = source.directives.at(use.start), macro_at(source, use.start)
        if not directive or (directive.keyword == "define" and user and user.name != macro.name):
            found += _expansions(source, (use.start, *path), within | {macro.name})
    return found or [path]
