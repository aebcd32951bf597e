"""Rewrites inline PTX as C++. It runs after the rules that may change an operand, and takes their edits in."""

import re
from collections.abc import Collection
from contextlib import suppress

from translations.targets.hip.passage import Rewrite
from translations.targets.hip.ptx import carries
from translations.targets.hip.ptx.body import HELPERS
from translations.targets.hip.ptx.context import Function, function_at
from translations.targets.hip.ptx.macro_choices import choices_of
from translations.targets.hip.ptx.macro_forms import forms_of
from translations.targets.hip.ptx.statements import Statement, statements
from translations.targets.hip.ptx.syntax import Unsupported, parse
from translations.targets.hip.ptx.translation import (
    Translation,
    carry_name,
    first_opcode,
    translate,
    translate_together,
)
from translations.targets.hip.ptx.writing import first_line, replacement, replacement_by_branch

_ADDRESS_FUNCTIONS = {"__cvta_generic_to_shared": "shared_address", "__cvta_shared_to_generic": "shared_pointer"}
_NVIDIA_REGISTERS = frozenset("hrlfd")
_MOST_NAMED = 4


def convert_addresses(rewrite: Rewrite) -> None:
    """These make the addresses that `ld.shared` and its like take."""
    for token in rewrite.uses(_ADDRESS_FUNCTIONS.keys()):
        rewrite.replace(token.start, token.end, HELPERS + _ADDRESS_FUNCTIONS[token.text], "shared-address", token.text)


def apply(rewrite: Rewrite) -> None:
    source = rewrite.source
    done: dict[Statement, Translation] = {}
    left: list[Statement] = []
    for statement in statements(source):
        if _is_barrier(statement):
            _port_barrier(rewrite, statement)
        elif _write_out_forms(rewrite, statement) or _write_out_choices(rewrite, statement):
            continue
        elif first_opcode(statement, on_host=rewrite.on_host(statement.keyword.start)):
            try:
                done[statement] = translate(source, statement, rewrite.edited)
            except Unsupported:
                left.append(statement)
    left = _share_registers(rewrite, done, left)
    if not done:
        return
    names_left = {name for statement in left for name in re.findall(r"%?[$\w]+", statement.template)}
    left += [statement for statement, translation in done.items() if translation.open_registers & names_left]

    uses = {s.keyword.start: carries.Use(t.needs_carry, t.leaves_carry, True) for s, t in done.items() if t.uses_carry}
    for statement in left:
        if use := carries.written_use(statement, is_translated=False):
            uses[statement.keyword.start] = use
    # Any function may then set the flag for any other, so none can keep its own.
    roams = "roaming-carry" in rewrite.surroundings.features and all(use.is_translated for use in uses.values())
    chains = carries.follow(source, {} if roams else uses)
    chained = set().union(*chains.functions.values())
    flag = f"bool {carry_name(source)} = false;" if uses else ""
    for opener in chains.functions:
        rewrite.replace(*first_line(source, opener, flag), "ptx-carry-flag", carry_name(source))

    for statement, translation in done.items():
        if statement not in left and statement.keyword.start not in chains.broken:
            if not translation.lines and not translation.opcodes and _remove(rewrite, statement):
                continue
            own_flag = [flag] * (translation.uses_carry and statement.keyword.start not in chained)
            code = "ptx-hardware-register" if translation.caveats else "ptx-rewritten"
            lines = translation.lines or [f"(void)0 /* {_listed(translation.opcodes)} is not needed */;"]
            if roams and translation.uses_carry:
                name = re.compile(rf"\b{carry_name(source)}\b")
                code, own_flag = "ptx-thread-carry", []
                lines = [name.sub(f"{HELPERS}thread_carry()", line) for line in lines]
            edit = replacement(source, statement, own_flag + lines)
            rewrite.supersede(*edit, code, _listed(translation.opcodes), " ".join(translation.caveats))


def _write_out_forms(rewrite: Rewrite, statement: Statement) -> bool:
    """Gives each form a macro of its own, which the statement's macro picks with `##`."""
    try:
        forms = forms_of(rewrite.source, statement)
    except Unsupported:
        return False
    opcodes, caveats = _opcodes_and_caveats(forms.translations)
    if rewrite.on_host(statement.keyword.start) and not any("." in opcode for opcode in opcodes):
        return False
    texts = (rewrite.edited(operand.start, operand.end) for operand in forms.operands)
    call = f"{forms.selector}({', '.join(f'({text})' if ',' in text else text for text in texts)})"
    if not rewrite.supersede(statement.keyword.start, statement.end, call, "ptx-macro-forms", _listed(opcodes)):
        return False
    start = rewrite.source.line_start(forms.macro.start)
    rewrite.insert(start, forms.definitions, "ptx-hardware-register" if caveats else "", _listed(opcodes), caveats)
    for argument in forms.respelled:
        rewrite.replace(argument.start, argument.end, argument.text)
    return True


def _write_out_choices(rewrite: Rewrite, statement: Statement) -> bool:
    """Repeats the `#if` that chose the statement's strings."""
    source = rewrite.source
    try:
        choices = choices_of(source, statement)
        done = {branch: translate(source, each, rewrite.edited) for branch, each in choices.items()}
    except Unsupported:
        return False
    is_ptx = all(first_opcode(each, on_host=rewrite.on_host(each.keyword.start)) for each in choices.values())
    if not is_ptx or any(each.uses_carry or each.open_registers for each in done.values()):
        return False
    # From past the `#`, which leaves out the lines that were put above it.
    lines = [(f"#{rewrite.edited(at.start + 1, at.end)}", each.lines or ["(void)0;"]) for at, each in done.items()]
    opcodes, caveats = _opcodes_and_caveats(done.values())
    code = "ptx-hardware-register" if caveats else "ptx-rewritten"
    edit = replacement_by_branch(source, statement, lines)
    return edit is not None and rewrite.supersede(*edit, code, _listed(opcodes), caveats)


def _opcodes_and_caveats(translations: Collection[Translation]) -> tuple[list[str], str]:
    opcodes = dict.fromkeys(opcode for each in translations for opcode in each.opcodes)
    caveats = dict.fromkeys(caveat for each in translations for caveat in each.caveats)
    return list(opcodes), " ".join(caveats)


def _share_registers(rewrite: Rewrite, done: dict[Statement, Translation], left: list[Statement]) -> list[Statement]:
    """Tries again with all the statements of a function at once. Adds to `done`, and returns those still left."""
    source = rewrite.source
    groups: dict[Function, list[Statement]] = {}
    for statement in sorted([*done, *left] if left else [], key=lambda each: each.end):
        if function := function_at(source, statement.keyword.start):
            groups.setdefault(function, []).append(statement)
    for function, group in groups.items():
        if any(statement not in done for statement in group):
            with suppress(Unsupported):
                translations, declarations = translate_together(source, group, rewrite.edited)
                done.update(zip(group, translations, strict=True))
                for line in declarations:
                    rewrite.replace(*first_line(source, function.opener, line), "ptx-shared-register", line.split()[1])
    return [statement for statement in left if statement not in done]


def _remove(rewrite: Rewrite, statement: Statement) -> bool:
    """Drops a lone declaration or brace, unless it is the body of an `if` or a macro."""
    source, keyword = rewrite.source, statement.keyword
    last = source.after(keyword._replace(end=statement.end))
    is_free = source.before(keyword).text in (";", "{", "}") and not source.directives.at(keyword.start)
    return is_free and last.text == ";" and rewrite.remove(keyword.start, last.end, "ptx-rewritten", _listed([]))


def _listed(opcodes: list[str]) -> str:
    return (", ".join(opcodes[:_MOST_NAMED]) or "a declaration or brace") + " and more" * (len(opcodes) > _MOST_NAMED)


def _is_barrier(statement: Statement) -> bool:
    try:
        return statement.is_literal and not parse(statement.template)
    except Unsupported:
        return False


def _port_barrier(rewrite: Rewrite, statement: Statement) -> None:
    """To AMD's compiler "r" is a scalar register, which holds one value for the whole wave."""
    source, start = rewrite.source, statement.keyword.start
    is_device_macro = source.directives.at(start) and not source.words.isdisjoint({"__device__", "__global__"})
    if rewrite.on_host(start) and not is_device_macro:
        return
    if statement.template.strip():
        rewrite.replace(statement.literals.start, statement.literals.end, '""', "ptx-barrier", "asm")
    for operand in statement.operands or ():
        if operand.letter in _NVIDIA_REGISTERS:
            text = f'"{operand.constraint.text[:-1]}v"'
            rewrite.replace(operand.constraint.start, operand.constraint.end, text, "ptx-barrier", "asm")
