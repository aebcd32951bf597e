"""Texture and surface objects."""

from runners.emulator.ptx.context import Context, allow_only
from runners.emulator.ptx.datatypes import TYPES
from runners.emulator.ptx.memory import HINTS, VECTORS, access
from runners.emulator.ptx.syntax import Address, Group, Instruction, Operand, Unsupported, items_of
from runners.emulator.ptx.table import constant_name

_DIMENSIONS = {"1d": 1, "2d": 2, "3d": 3, "a1d": 1, "a2d": 2}
_BOUNDARIES = frozenset({"trap", "zero", "clamp"})


def texture(instruction: Instruction, context: Context) -> str:
    allow_only(instruction, set(_DIMENSIONS), {"v4", "level"})
    # With no mipmaps, every level is the first.
    results, address = instruction.operands[: -1 if "level" in instruction.opcode.modifiers else None]
    channel_type, coordinate_type = instruction.opcode.types
    handle, layer, coordinates = _place(instruction, address, coordinate_type, context)
    if TYPES[channel_type].size != 4 or not isinstance(results, Group) or results.kind != "{":
        raise Unsupported
    if coordinate_type == "f32":
        call = f"sample_texture({handle}, {len(coordinates)}, {layer or 0}, {', '.join(coordinates)})"
    elif layer:
        raise Unsupported
    else:
        call = f"fetch_texture({handle}, {', '.join(coordinates)})"
    writes = (context.values.write(item, "b32", f"texel.channels[{index}]") for index, item in enumerate(results.items))
    return f"Texel texel = {call}; {' '.join(writes)}"


def surface(instruction: Instruction, context: Context) -> str:
    allow_only(instruction, {"b", "1d", "2d", "3d", "a2d"}, VECTORS, HINTS, _BOUNDARIES)
    loads = instruction.has_result
    data, address = instruction.operands if loads else reversed(instruction.operands)
    [type_name] = instruction.opcode.types
    [boundary] = _BOUNDARIES.intersection(instruction.opcode.modifiers)
    handle, layer, coordinates = _place(instruction, address, "s32", context)
    items, size, values = items_of(data), TYPES[type_name].size, context.values
    if loads:
        how = access(context.elements.loaded(data, type_name), "kRead")
    else:
        how = access(context.elements.stored(data, type_name), "kWrite")
    arguments = (handle, constant_name(boundary), str(size * len(items)), how, *coordinates, *filter(None, [layer]))
    steps = [f"place = in_surface({', '.join(arguments)});"]
    for index, item in enumerate(items):
        element = f"AT({TYPES[type_name].cpp}, place + {index * size})"
        if loads:
            steps.append(values.write(item, type_name, f"place ? {element} : 0"))
        else:
            steps.append(f"if (place) {element} = {values.read(item, type_name)};")
    return " ".join(steps)


def _place(instruction: Instruction, address: Operand, type_name: str, context: Context) -> tuple[str, str, list[str]]:
    """The object, the layer if it has layers, and the coordinates."""
    if not isinstance(address, Address):
        raise Unsupported
    [geometry] = set(_DIMENSIONS).intersection(instruction.opcode.modifiers)
    given, read = list(address.coordinates), context.values.read
    layer = read(given.pop(0), "s32") if geometry.startswith("a") else ""
    return read(address.base, "u64"), layer, [read(each, type_name) for each in given[: _DIMENSIONS[geometry]]]
