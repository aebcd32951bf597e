"""Finds the instructions at which the lanes of a wave must meet."""

from runners.emulator.amdgpu.control import blocks_of, loops_of
from runners.emulator.amdgpu.intrinsics import crosses_lanes, is_intrinsic
from runners.emulator.amdgpu.ir import Block, Call, Function, Instruction
from runners.emulator.amdgpu.memory import needs_lock_step
from runners.emulator.amdgpu.syntax import LOCAL
from runners.emulator.amdgpu.writing import Output


def is_barrier_fence(block: Block, index: int) -> bool:
    """One of the two around the barrier in __syncthreads, which adds nothing to it."""
    neighbours = block.instructions[max(index - 1, 0) : index + 2]
    return any("@llvm.amdgcn.s.barrier(" in each.operands for each in neighbours)


def polling_exits(function: Function) -> set[str]:
    """The blocks that follow a loop that may be waiting for another thread.

    A lane that leaves a loop waits for the rest of its wave. That is why a lock for which the lanes of one wave
    compete hangs an AMD GPU, though it works on NVIDIA's.
    """
    blocks = {block.label: block for block in function.blocks}
    exits = set()
    for loop in loops_of(function.order):
        inside = set(blocks_of(loop.body))
        instructions = [each for label in inside for each in blocks[label].instructions]
        if polled := {each.result for each in instructions if _polls(each)}:
            used = LOCAL.findall(" ".join(each.operands for each in instructions))
            if not polled.isdisjoint(used):
                exits |= {after for label in inside for after in blocks[label].successors} - inside
    return exits


def _polls(instruction: Instruction) -> bool:
    if instruction.opcode == "load":
        return instruction.operands.startswith("atomic ") or needs_lock_step(instruction)
    return instruction.opcode in ("cmpxchg", "atomicrmw")


class Convergence:
    def __init__(self, output: Output) -> None:
        self._output = output
        functions = output.source.functions
        self._meeting: set[str] = set()
        self.exits = {name: polling_exits(function) for name, function in functions.items()}
        direct = {name for name, each in functions.items() if any(self.in_block(name, block) for block in each.blocks)}
        self._meeting = {name for name in functions if any(f.name in direct for f in output.reach.functions(name))}

    def in_block(self, function: str, block: Block) -> bool:
        return block.label in self.exits[function] or any(
            not is_barrier_fence(block, index) if each.opcode == "fence" else self._at(each)
            for index, each in enumerate(block.instructions)
        )

    def in_callee(self, callee: str) -> bool:
        """A function that cannot be seen from here is taken to have a meeting."""
        return callee in self._meeting or callee not in self._output.source.functions

    def _at(self, instruction: Instruction) -> bool:
        if instruction.opcode != "call":
            return needs_lock_step(instruction, in_step=self._output.in_step)
        callee = Call.parse(instruction.operands).callee
        if self._output.in_step and callee.startswith("@llvm.mem"):
            return True
        if is_intrinsic(callee) and callee not in self._output.source.functions:
            return crosses_lanes(callee, self._output.support)
        return not callee.startswith("asm ") and self.in_callee(callee)
