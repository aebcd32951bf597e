"""Loads, stores, atomics and asynchronous copies."""

from runners.emulator.ptx.context import Context, allow_only
from runners.emulator.ptx.datatypes import TYPES
from runners.emulator.ptx.syntax import Address, Instruction, Operand, Register, Unsupported, Variable, items_of
from runners.emulator.ptx.table import constant_name
from runners.launches import Element

# The check in memory.h for each space, and the type of its addresses.
_SPACES = {
    "global": ("in_global", "u64"),
    "const": ("in_global", "u64"),
    "shared": ("in_shared", "u32"),
    "local": ("in_local", "u64"),
    "param": ("in_generic", "u64"),
    "param::entry": ("in_generic", "u64"),
    "param::func": ("in_generic", "u64"),
    "": ("in_generic", "u64"),
}
SPACES = frozenset(_SPACES)
VECTORS = frozenset({"v2", "v4", "v8"})
SCOPES = frozenset({"cta", "cluster", "gpu", "sys"})
ORDERS = frozenset({"relaxed", "acquire", "release", "acq_rel"})
HINTS = frozenset(
    {"weak", "nc", "ca", "cg", "cs", "lu", "cv", "wb", "wt", "L1::no_allocate"}
    | {f"L2::{hint}" for hint in ("64B", "128B", "256B", "cache_hint")}
    | {f"L{level}::evict_{when}" for level in (1, 2) for when in ("normal", "unchanged", "first", "last")}
)
_ATOMICS = frozenset({"add", "min", "max", "and", "or", "xor", "inc", "dec", "exch", "cas"})


def access(element: Element, *flags: str) -> str:
    return " | ".join((*flags, constant_name(element.name.lower())))


def space_of(instruction: Instruction) -> str:
    return next((word for word in instruction.opcode.modifiers if word in SPACES), "")


def checked(address: Operand, space: str, size: int, how: str, context: Context, extra: int = 0) -> str:
    """A `char *` to `size` bytes, `extra` past the address."""
    if not isinstance(address, Address):
        raise Unsupported("without an address")
    base, offset = address.base, address.offset + extra
    if isinstance(base, Variable):
        if base in context.frame and 0 <= offset <= base.size - size:
            return f"{context.frame[base]} + {offset}"
        space = base.space
    check, address_type = _SPACES[space]
    return f"{check}(self, {context.values.read(Address(base, offset), address_type)}, {size}, {how})"


def load(instruction: Instruction, context: Context) -> str:
    results, address = instruction.operands[:2]
    type_name, items = _shape(instruction, results)
    elements = [context.elements.loaded(item, type_name) for item in items]
    start, places = _places(instruction, address, elements, "kRead", context)
    writes = (context.values.write(item, type_name, place) for item, place in zip(items, places, strict=True))
    fence = " cw_fence();" if "acquire" in instruction.opcode.modifiers else ""
    return f"{start} {' '.join(writes)}{fence}"


def store(instruction: Instruction, context: Context) -> str:
    address, sources = instruction.operands[:2]
    type_name, items = _shape(instruction, sources)
    elements = [context.elements.stored(item, type_name) for item in items]
    start, places = _places(instruction, address, elements, "kWrite", context)
    writes = (f"{place} = {context.values.read(item, type_name)};" for item, place in zip(items, places, strict=True))
    fence = "cw_fence(); " if "release" in instruction.opcode.modifiers else ""
    return f"{fence}{start} {' '.join(writes)}"


def _shape(instruction: Instruction, operand: Operand) -> tuple[str, tuple[Operand, ...]]:
    [type_name] = instruction.opcode.types
    return type_name, items_of(operand) if VECTORS.intersection(instruction.opcode.modifiers) else (operand,)


def _places(
    instruction: Instruction, address: Operand, elements: list[Element], direction: str, context: Context
) -> tuple[str, list[str]]:
    """Statements that check the access and set `place`, and the lvalue of each element."""
    allow_only(instruction, SPACES, VECTORS, SCOPES, ORDERS, HINTS, {"volatile", "mmio"})
    modifiers, data = instruction.opcode.modifiers, TYPES[instruction.opcode.types[0]]
    flags = [direction]
    if "volatile" in modifiers:
        flags.append("kVolatile")
    if ORDERS.intersection(modifiers):
        flags.append("kAtomic")
    space = space_of(instruction)
    steps = _meeting(instruction, context)
    if len(set(elements)) == 1:
        steps.append(
            f"place = {checked(address, space, data.size * len(elements), access(elements[0], *flags), context)};"
        )
    else:
        for index, element in reversed(list(enumerate(elements))):
            steps.append(
                f"place = {checked(address, space, data.size, access(element, *flags), context, index * data.size)};"
            )
    macro = "VOLATILE_AT" if len(flags) > 1 else "AT"
    places = [f"{macro}({data.cpp}, place + {index * data.size})" for index in range(len(elements))]
    if len(flags) > 1 and len(elements) > 1 and data.size * len(elements) in (2, 4, 8, 16):
        return _indivisible(steps, direction, data.size * len(elements)), places
    return " ".join(steps), places


def _meeting(instruction: Instruction, context: Context) -> list[str]:
    return [f"cw_exchange_converged({context.sites[instruction]}, 0);"] if instruction in context.sites else []


def _indivisible(steps: list[str], direction: str, size: int) -> str:
    """CUB's scans publish a flag and a value in one vector, so another core must see all of it or none."""
    return " ".join((*steps, f"Indivisible<{size}, {direction}> whole(place); place = whole.bytes;"))


def atomic(instruction: Instruction, context: Context) -> str:
    allow_only(instruction, SPACES, VECTORS, SCOPES, ORDERS, HINTS, _ATOMICS, {"noftz"})
    modifiers, values = instruction.opcode.modifiers, context.values
    [operation] = _ATOMICS.intersection(modifiers)
    address, *sources = instruction.operands[instruction.has_result :]
    type_name, items = _shape(instruction, sources[operation == "cas"])
    data = TYPES[type_name]
    # Floats are often swapped in, or compared, as integers.
    by_value = operation in ("cas", "exch", "min", "max")
    element = context.elements.stored(items[0], type_name) if by_value else data.element
    how = access(element, "kAtomic", "kRead", "kWrite")
    steps = _meeting(instruction, context)
    steps.append(f"place = {checked(address, space_of(instruction), data.size * len(items), how, context)};")
    for index, item in enumerate(items):
        place, value = f"place + {index * data.size}", values.read(item, type_name)
        if operation == "cas":
            call = f"compare_and_swap(self, {place}, {values.read(sources[0], type_name)}, {value})"
        elif data.half:
            call = f"atomic_pair<{constant_name(operation)}, {data.half}>(self, {place}, {value})"
        else:
            call = f"atomic<{constant_name(operation)}>(self, {place}, {value})"
        steps.append(f"auto old{index} = {call};")
    if instruction.has_result:
        results = _shape(instruction, instruction.operands[0])[1]
        steps.extend(values.write(result, type_name, f"old{index}") for index, result in enumerate(results))
    if {"release", "acq_rel"}.intersection(modifiers):
        steps.insert(0, "cw_fence();")
    if {"acquire", "acq_rel"}.intersection(modifiers):
        steps.append("cw_fence();")
    return " ".join(steps)


def copy(instruction: Instruction, context: Context) -> str:
    modifiers = instruction.opcode.modifiers
    if modifiers in (("async", "commit_group"), ("async", "wait_group"), ("async", "wait_all")):
        return ""
    allow_only(instruction, HINTS, {"async", "shared", "global"})
    operands = instruction.operands[: -1 if "L2::cache_hint" in modifiers else None]
    target, source, size = (
        context.values.read(*pair) for pair in zip(operands[:3], ("u32", "u64", "u32"), strict=True)
    )
    match operands[3:]:
        case []:
            source_size = size
        case [Register(type="pred") as ignored]:
            source_size = f"{ignored.name} ? 0 : {size}"
        case [given, *_]:
            source_size = context.values.read(given, "u32")
    return f"copy_to_shared(self, {target}, {source}, {size}, {source_size});"


def prefetch(instruction: Instruction, context: Context) -> str:
    allow_only(instruction, SPACES, HINTS, {"L1", "L2"})
    return ""
