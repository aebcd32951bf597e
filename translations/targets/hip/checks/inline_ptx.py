"""Inline assembly that is still PTX. Host assembly, AMD's own and empty compiler barriers are fine as they are."""

import re

from translations.targets.hip.passage import Passage
from translations.targets.hip.ptx.statements import Statement, statements
from translations.targets.hip.ptx.syntax import Unsupported
from translations.targets.hip.ptx.tables import alternative
from translations.targets.hip.ptx.translation import first_opcode, translate

_OPCODES = re.compile(r"(?<![\w.%$])[a-z]\w*(?:\.[\w:]+)*")
_BY_HAND = "Use plain C++, a HIP intrinsic or a __builtin_amdgcn_ function."
_CARRY = "Its carry flag passes to or from code that was not rewritten. Put the whole chain in one function."
_REGISTERS = "Other statements use its registers. Join them into one statement, or use C++ variables."


def check(passage: Passage) -> None:
    for statement in statements(passage.source):
        keyword = statement.keyword
        on_host = passage.on_host(keyword.start)
        if opcode := first_opcode(statement, on_host=on_host):
            code, name, detail = _diagnosis(passage, statement, opcode)
            passage.report(code, keyword._replace(text=name), detail)
        elif not statement.is_literal and _may_be_ptx(passage, statement, on_host=on_host):
            passage.report("inline-ptx", keyword, f"Macros put the statement together. {_BY_HAND}")


def _may_be_ptx(passage: Passage, statement: Statement, *, on_host: bool) -> bool:
    """A macro counts as host code wherever it is used, but only PTX has to end in a semicolon."""
    source = passage.source
    if not on_host:
        return bool(re.search(r"\w\w", statement.literals.text))
    is_macro = source.directives.at(statement.keyword.start) is not None
    has_device_code = not source.words.isdisjoint({"__device__", "__global__"})
    return is_macro and has_device_code and statement.template.rstrip().endswith(";")


def _diagnosis(passage: Passage, statement: Statement, opcode: str) -> tuple[str, str, str]:
    """The finding's code, the instruction at fault, and advice."""
    for name in _OPCODES.findall(statement.template):
        if (found := alternative(name)) and found.code == "matrix-cores":
            return found.code, name, found.advice
    try:
        translation = translate(passage.source, statement, lambda start, end: passage.source.text[start:end])
    except Unsupported as error:
        name = error.name or opcode
        found = alternative(name)
        return "inline-ptx", name, found.advice if found else f"{error.reason} {_BY_HAND}".strip()
    if translation.needs_carry or translation.leaves_carry:
        return "inline-ptx", opcode, _CARRY
    return "inline-ptx", opcode, _REGISTERS if translation.open_registers else _BY_HAND
