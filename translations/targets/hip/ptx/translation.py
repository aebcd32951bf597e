"""Translates one asm statement, whole or not at all."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from translations.targets.hip.ptx import arithmetic, comparisons, memory, moves
from translations.targets.hip.ptx.body import Body, SharedRegisters
from translations.targets.hip.ptx.context import declared_type, function_at, macro_at
from translations.targets.hip.ptx.operands import Bindings, Expression
from translations.targets.hip.ptx.statements import Statement
from translations.targets.hip.ptx.syntax import Declaration, Instruction, Item, Unsupported, parse
from translations.targets.hip.ptx.tables import alternative, rows
from translations.targets.hip.source import WORD, Source

# Instructions whose operands are not plain values. All others are rows of `instructions.txt`.
_TRANSLATORS: dict[str, Callable[[Instruction, Body], None]] = {
    "mov": moves.move,
    "shfl": moves.shuffle,
    "elect": moves.elect,
    "setp": comparisons.compare,
    "set": comparisons.compare,
    "ld": memory.load,
    "ldu": memory.load,
    "st": memory.store,
    "atom": memory.atomic,
    "red": memory.atomic,
    "cp": memory.copy,
    "prefetch": memory.prefetch,
    "prefetchu": memory.prefetch,
}
# Arm and RISC-V have dotted opcodes too, as `add.w` and `fence.i`.
_OPCODE = re.compile(
    r"(?<![\w.%$])(?:[a-z][a-z0-9]+(?:\.[lr])?(?:\.[a-zA-Z]\w+(?:::\w+)*)+|(?:trap|exit|brkpt|bra)\b(?=.*;))"
)
_DEFINITE = re.compile(r"\.(?:reg|shared|local|global|const|pragma)\b|\A\s*[{}]\s*\Z")
_BROKEN_LINE = re.compile(r"\s*\\?\r?\n\s*")


class Translation(NamedTuple):
    lines: list[str]
    opcodes: list[str]
    caveats: list[str]
    needs_carry: bool  # from an earlier statement
    uses_carry: bool
    leaves_carry: bool
    open_registers: frozenset[str]  # declared outside braces, so that later statements may use them


def first_opcode(statement: Statement, *, on_host: bool) -> str | None:
    """None unless the statement is PTX, as against the host's assembly or AMD's."""
    for match in _OPCODE.finditer(statement.template):
        name = match[0].partition(".")[0]
        is_known = name in _TRANSLATORS or name in rows() or alternative(match[0])
        is_neon = name.startswith("v") and match[0].count(".") == 1
        if not on_host or (is_known and not is_neon):
            return match[0]
    sign = None if on_host else _DEFINITE.search(statement.template)
    return sign[0].strip() if sign else None


def carry_name(source: Source) -> str:
    return Body(source.words, "").fresh("carry_flag")


def translate(
    source: Source, statement: Statement, text_of: Callable[[int, int], str], shared: SharedRegisters | None = None
) -> Translation:
    """`text_of` gives the C++ between two offsets."""
    if not statement.is_literal or statement.operands is None:
        raise Unsupported("Macros put the statement together. Write out each form that is used.")
    items = parse(statement.template)
    instructions = [item for item in items if isinstance(item, Instruction)]
    macro, function = macro_at(source, statement.keyword.start), function_at(source, statement.keyword.start)
    expressions = []
    for operand in statement.operands:
        token, text = operand.expression, text_of(operand.expression.start, operand.expression.end)
        is_argument = macro is not None and not macro.parameters.isdisjoint(WORD.findall(token.text))
        is_name = token.text.isidentifier() and not macro and operand.letter in ("h", "r", "l")
        type_ = declared_type(source, function, token) if function and is_name else None
        expressions.append(
            Expression(operand, text if "//" in text else _BROKEN_LINE.sub(" ", text), type_, is_argument)
        )

    body = Body(source.words, carry_name(source), shared)
    bindings = Bindings(expressions, instructions, body)
    open_registers = _walk(items, body, in_kernel=function is not None and function.is_kernel)
    chain = [each for each in instructions if "cc" in each.modifiers or _reads_carry(each)]
    return Translation(
        lines=bindings.finish(),
        opcodes=list(dict.fromkeys(each.opcode for each in instructions)),
        caveats=list(dict.fromkeys(body.caveats)),
        needs_carry=bool(chain) and (_reads_carry(chain[0]) or bool(chain[0].guard)),
        uses_carry=bool(chain),
        leaves_carry=bool(chain) and "cc" in chain[-1].modifiers,
        open_registers=open_registers,
    )


def translate_together(
    source: Source, group: Sequence[Statement], text_of: Callable[[int, int], str]
) -> tuple[list[Translation], list[str]]:
    """For the statements of one function, if they share registers or braces. Also gives the registers' declarations."""
    uses = re.sub(r"\.reg[^;]*;", " ", " ".join(statement.template for statement in group)).replace("%%", "%")
    shared = SharedRegisters(set(re.findall(r"[%$\w]+", uses)))
    translations = [translate(source, statement, text_of, shared) for statement in group]
    if len(shared.scopes) > 1:
        raise Unsupported("It opens a block that another function closes.")
    return translations, list(shared.declarations.values())


def _reads_carry(instruction: Instruction) -> bool:
    return instruction.name in ("addc", "subc", "madc")


def _walk(items: list[Item], body: Body, *, in_kernel: bool) -> frozenset[str]:
    texts = (text for item in items if isinstance(item, Instruction) for text in (item.guard, *item.operands))
    used = set(re.findall(r"[%$\w]+", " ".join(texts)))
    open_registers: set[str] = set()
    for item in items:
        if isinstance(item, Instruction):
            try:
                _instruction(item, body, in_kernel=in_kernel)
            except Unsupported as error:
                raise Unsupported(error.reason, item.opcode) from None
        elif isinstance(item, Declaration):
            body.declare(item, used)
            open_registers.update(item.names if len(body.scopes) == 1 and not body.shared else ())
        elif item == "{":
            body.scopes.append({})
        elif len(body.scopes) > 1:
            body.scopes.pop()
        else:
            raise Unsupported("It closes a block that another statement opened.")
    if len(body.scopes) > 1 and not body.shared:
        raise Unsupported("It opens a block that another statement closes.")
    return frozenset(open_registers)


def _instruction(instruction: Instruction, body: Body, *, in_kernel: bool) -> None:
    first = len(body.lines)
    if instruction.opcode == "exit" and in_kernel:
        body.lines.append("return;")
    elif instruction.name == "match" and "all" in instruction.modifiers:
        moves.match_all(instruction, body)
    else:
        _TRANSLATORS.get(instruction.name, arithmetic.translate)(instruction, body)
    if instruction.guard and (lines := body.lines[first:]):
        guarded = lines[0] if len(lines) == 1 else f"{{ {' '.join(lines)} }}"
        body.lines[first:] = [f"if ({body.read(instruction.guard, 'pred')}) {guarded}"]
