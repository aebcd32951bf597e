"""Moves between registers, with packing and unpacking, and between lanes."""

from translations.targets.hip.ptx.body import HELPERS, Body
from translations.targets.hip.ptx.syntax import Instruction, Unsupported, elements
from translations.targets.hip.ptx.values import width

_SHUFFLES = {"idx": "shfl", "up": "shfl_up", "down": "shfl_down", "bfly": "shfl_xor"}


def move(instruction: Instruction, body: Body) -> None:
    if instruction.modifiers or len(instruction.types) != 1 or len(instruction.operands) != 2:
        raise Unsupported
    (type_,), (targets, sources) = instruction.types, map(elements, instruction.operands)
    count = len(targets) * len(sources)
    if count == 1:
        body.write(targets[0], type_, body.read(sources[0], type_, exact=False))
        return
    bits = width(type_) // count
    if count not in (2, 4) or bits < 8 or min(len(targets), len(sources)) > 1:
        raise Unsupported
    if len(targets) == 1:
        parts = [body.read(source, f"u{bits}", exact=False) for source in sources]
        while len(parts) > 1:
            parts = [f"{HELPERS}pack{bits}({low}, {high})" for low, high in zip(parts[::2], parts[1::2], strict=True)]
            bits *= 2
        body.write(targets[0], type_, parts[0])
    else:
        whole = body.temporary("whole", body.read(sources[0], type_, exact=False), type_)
        shifted = [f"{whole} >> {index * bits}" if index else whole for index in range(count)]
        body.write_all(targets, f"u{bits}", [f"uint{bits}_t({part})" for part in shifted])


def shuffle(instruction: Instruction, body: Body) -> None:
    modes, is_sync = instruction.modifiers - {"sync"}, "sync" in instruction.modifiers
    if len(modes) != 1 or (mode := min(modes)) not in _SHUFFLES or len(instruction.operands) != 4 + is_sync:
        raise Unsupported
    results, source, step, bounds = instruction.operands[:4]
    result, _, in_range = results.partition("|")
    mask = body.read(instruction.operands[4], "u32") if is_sync else "warp32::activemask()"
    type_ = "f32" if body.register(result).type == "f32" else "u32"
    value = body.read(source, type_)
    # CUDA's own functions pack their width into the bounds in this way.
    widths = {(32 - lanes) << 8 | (0 if mode == "up" else 31): lanes for lanes in (2, 4, 8, 16, 32)}
    lanes, distance = widths.get(body.integer(bounds) or 0), body.integer(step)
    if lanes and not in_range and body.integer(bounds) is not None:
        lane = f"{body.read(step, 'u32')} & 31" if distance is None else distance & 31
        last = f", {lanes}" * (lanes < 32)
        body.write(result, type_, f"warp32::{_SHUFFLES[mode]}({mask}, {value}, {lane}{last})")
        return
    arguments = ", ".join(body.read(each, "u32", exact=False) for each in (step, bounds))
    origin = body.temporary("origin", f"{HELPERS}origin_{mode}({arguments})")
    body.write(result, type_, f"warp32::shfl({mask}, {value}, {origin}.lane)")
    if in_range:
        body.write(in_range, "pred", f"{origin}.in_range")


def match_all(instruction: Instruction, body: Body) -> None:
    if instruction.modifiers != {"all", "sync"} or len(instruction.operands) != 3 or len(instruction.types) != 1:
        raise Unsupported
    results, value, members = instruction.operands
    result, _, agree = results.partition("|")
    flag = body.fresh("agree")
    body.lines.append(f"int {flag};")
    arguments = f"{body.read(members, 'u32')}, {body.read(value, instruction.types[0])}, &{flag}"
    body.write(result, "u32", f"warp32::match_all({arguments})")
    if agree:
        body.write(agree, "pred", f"{flag} != 0")


def elect(instruction: Instruction, body: Body) -> None:
    """PTX promises only the same leader for the same mask. An H200 takes the lowest lane."""
    if instruction.modifiers != {"sync"} or len(instruction.operands) != 2 or "|" not in instruction.operands[0]:
        raise Unsupported
    result, _, is_leader = instruction.operands[0].partition("|")
    leader = body.temporary("leader", f"unsigned(__builtin_ctz({body.read(instruction.operands[1], 'u32')}))", "u32")
    body.write(result, "u32", leader)
    body.write(is_leader, "pred", f"warp32::lane() == {leader}")
