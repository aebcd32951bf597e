"""The video instructions: scalar (vadd), and on two halves (vadd2) or four bytes (vadd4)."""

import re

from runners.emulator.ptx.context import Context, allow_only
from runners.emulator.ptx.syntax import Decorated, Instruction, Operand, Unsupported
from runners.emulator.ptx.table import constant_name

_COMMON = ("add", "sub", "absdiff", "min", "max", "set")
SCALAR = tuple(f"v{name}" for name in (*_COMMON, "shl", "shr"))
SIMD = tuple(f"v{name}{lanes}" for name in (*_COMMON, "avrg") for lanes in (2, 4))
_COMPARISONS = frozenset({"eq", "ne", "lt", "le", "gt", "ge"})
_EXTREMES = frozenset({"min", "max"})
_NEVER_OVERFLOW = ("vmin", "vmax", "vabsdiff")


def scalar(instruction: Instruction, context: Context) -> str:
    """Where the H100 departs from PTX's definition, as with min or max after a sum, a form is unsupported."""
    allow_only(instruction, _COMPARISONS, _EXTREMES, {"add", "sat", "clamp", "wrap"})
    modifiers, types, values = instruction.opcode.modifiers, instruction.opcode.types, context.values
    (result, merge), *sources = map(_selected, instruction.operands)
    a, b = (
        _part(values.read(operand, name), selector)
        for (operand, selector), name in zip(sources, types[-2:], strict=False)
    )
    shifts = instruction.opcode.name in ("vshl", "vshr")
    if "sat" in modifiers and (shifts or merge or types[0] != "s32"):
        raise Unsupported
    if shifts:
        b = f"s64(at_most({b}, 32))" if "clamp" in modifiers else f"({b} & 31)"
    width, position = _field(merge)
    value = _operation(instruction, a, b, width)
    if "add" in modifiers:
        value = f"{value} + {values.read(sources[2][0], 'u32')}"
    for second in _EXTREMES.intersection(modifiers):
        if instruction.opcode.name not in _NEVER_OVERFLOW or len(set(types)) > 1 or len(modifiers) > 1:
            raise Unsupported
        value = f"combine<{constant_name(second)}>({value}, {_part(values.read(sources[2][0], types[0]), '')})"
    if merge:
        value = f"insert_field<u32>({value}, {values.read(sources[2][0], 'u32')}, {position * width}, {width})"
    return values.write(result, "u32", value)


def simd(instruction: Instruction, context: Context) -> str:
    allow_only(instruction, _COMPARISONS, {"sat", "add"})
    opcode, values = instruction.opcode, context.values
    lanes = int(opcode.name[-1])
    width = 32 // lanes
    (result, mask), (first, a_selector), (second, b_selector), (third, _) = map(_selected, instruction.operands)
    words = f"{values.read(first, 'u32')}, {values.read(second, 'u32')}"
    a_lanes = [int(digit) for digit in reversed(a_selector[1:])] or range(lanes)
    b_lanes = [int(digit) for digit in reversed(b_selector[1:])] or range(lanes, 2 * lanes)
    total = values.read(third, "u32")
    for lane in [int(digit) for digit in mask[1:]] or range(lanes):
        a = f"video_lane<{width}, {opcode.types[-2]}>({words}, {a_lanes[lane]})"
        b = f"video_lane<{width}, {opcode.types[-1]}>({words}, {b_lanes[lane]})"
        value = _operation(instruction, a, b, width)
        if "add" in opcode.modifiers:
            total = f"{total} + {value}"
        else:
            total = f"insert_field<u32>({value}, {total}, {lane * width}, {width})"
    return values.write(result, "u32", total)


def _operation(instruction: Instruction, a: str, b: str, width: int) -> str:
    opcode = instruction.opcode
    name = opcode.name[1:].rstrip("24")
    if name == "set":
        [comparison] = _COMPARISONS.intersection(opcode.modifiers)
        return f"holds<{constant_name(comparison)}>({a}, {b})"
    value = f"combine<{constant_name(name)}>({a}, {b})"
    return f"saturated<{opcode.types[0]}>({value}, {width})" if "sat" in opcode.modifiers else value


def _selected(operand: Operand) -> tuple[Operand, str]:
    if not isinstance(operand, Decorated):
        return operand, ""
    if operand.prefix or not re.fullmatch(r"[bh][0-7]+", operand.selector):
        raise Unsupported("with such an operand")
    return operand.register, operand.selector


def _field(selector: str) -> tuple[int, int]:
    """Its width in bits, and its number."""
    return ({"b": 8, "h": 16}[selector[0]], int(selector[1:])) if selector else (32, 0)


def _part(word: str, selector: str) -> str:
    width, position = _field(selector)
    return f"part<{width}>({word}, {position})"
