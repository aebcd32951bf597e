"""What the functions of a module reach, and where its variables and functions are."""

import hashlib
from dataclasses import dataclass, field
from functools import cached_property

from runners.emulator.ptx.syntax import (
    Function,
    Instruction,
    Module,
    Name,
    Operand,
    Register,
    Unsupported,
    Variable,
    leaves,
)

BUILTINS = {"vprintf": 2, "__assertfail": 5, "malloc": 1, "free": 1}  # with how many parameters; see calls.h
RECURSION_BYTES = 64 * 1024
_ACCESSES = ("ld", "st", "atom", "red")
_UNSHARED = frozenset({"local", "param", "param::entry", "param::func", "const"})  # no other lane writes there


@dataclass
class Uses:
    callees: list[Function] = field(default_factory=list)
    shared: list[Variable] = field(default_factory=list)
    calls_pointers: bool = False
    has_site: bool = False


@dataclass(frozen=True, slots=True)
class Layout:
    offsets: dict[Variable, int]
    size: int


def laid_out(variables: list[Variable]) -> Layout:
    offsets, size = {}, 0
    for variable in variables:
        offsets[variable] = size + -size % variable.alignment
        size = offsets[variable] + variable.size
    return Layout(offsets, size)


def callee_of(instruction: Instruction) -> Operand | None:
    if instruction.opcode.name != "call":
        return None
    return next((operand for operand in instruction.operands if isinstance(operand, Name | Register)), None)


class Linker:
    def __init__(self, module: Module, module_id: str, *, in_step: bool = False) -> None:
        self.module, self.module_id, self._in_step = module, module_id, in_step
        self.functions = list(dict.fromkeys(module.functions.values()))
        declared = [*module.variables.values(), *(each for function in self.functions for each in function.variables)]
        self.symbols = {
            variable: index
            for index, variable in enumerate(each for each in declared if each.space in ("global", "const"))
        }
        targets = (relocation.target for variable in self.symbols for relocation in variable.relocations)
        self.pointed_to = dict.fromkeys(module.functions[name] for name in targets if name in module.functions)
        self.uses = {function: self._uses(function) for function in self.functions}
        self._reached: dict[Function, list[Function]] = {}

    def _uses(self, function: Function) -> Uses:
        uses = Uses()
        for instruction in function.instructions:
            callee = callee_of(instruction)
            uses.calls_pointers |= isinstance(callee, Register)
            uses.has_site |= self.meets_lanes(instruction)
            for leaf in (leaf for each in instruction.operands if type(each) is not Register for leaf in leaves(each)):
                if isinstance(leaf, Variable) and leaf.space == "shared":
                    uses.shared.append(leaf)
                elif isinstance(leaf, Name) and (named := self.module.functions.get(leaf.text)):
                    if leaf is callee:
                        uses.callees.append(named)
                    else:
                        self.pointed_to[named] = None
        return uses

    def reached(self, function: Function) -> list[Function]:
        """Those that it may call, directly or not. It is among them only if it may recur."""
        if function not in self._reached:
            found: dict[Function, None] = {}
            pending = [function]
            while pending:
                uses = self.uses[pending.pop()]
                for callee in (*uses.callees, *(self.pointed_to if uses.calls_pointers else ())):
                    if callee not in found and not callee.is_kernel:
                        found[callee] = None
                        pending.append(callee)
            self._reached[function] = list(found)
        return self._reached[function]

    def is_builtin(self, function: Function) -> bool:
        return not function.defined and BUILTINS.get(function.name) == len(function.parameters)

    def is_foreign(self, function: Function) -> bool:
        return not function.defined and not self.is_builtin(function)

    def meets_lanes(self, instruction: Instruction) -> bool:
        opcode = instruction.opcode
        is_access = "volatile" in opcode.modifiers or (self._in_step and opcode.name in _ACCESSES)
        return opcode.name == "activemask" or (is_access and _UNSHARED.isdisjoint(opcode.modifiers))

    def call_meets_lanes(self, instruction: Instruction) -> bool:
        callee = callee_of(instruction)
        if isinstance(callee, Name) and (function := self.module.functions.get(callee.text)):
            starts = [function]
        else:
            starts = list(self.pointed_to) if callee else []
        reached = (each for start in starts for each in (start, *self.reached(start)))
        return any(self.uses[each].has_site or self.is_foreign(each) for each in reached)

    def shared_layout(self, kernel: Function) -> Layout:
        """Dynamic shared memory follows the rest, so its alignment pads the size."""
        used = dict.fromkeys(each for user in (kernel, *self.reached(kernel)) for each in self.uses[user].shared)
        layout = laid_out([variable for variable in used if not variable.external])
        alignment = max((each.alignment for each in used if each.external and each.alignment > 16), default=1)
        return Layout(layout.offsets, layout.size + -layout.size % alignment)

    @cached_property
    def shared_of_functions(self) -> list[Variable]:
        """The variables whose place depends on which kernel is running."""
        users = (function for function in self.functions if not function.is_kernel)
        return list(dict.fromkeys(each for user in users for each in self.uses[user].shared if not each.external))

    def stack_bytes(self, kernel: Function) -> int:
        """Enough for all that it reaches to be active at once, with every register spilt."""
        reached = self.reached(kernel)
        frames = (
            8 * len(function.registers)
            + sum(each.size + each.alignment for each in function.variables if each.space in ("local", "param"))
            for function in (kernel, *reached)
        )
        unbounded = any(self.is_foreign(function) or function in self.reached(function) for function in reached)
        return sum(frames) + (RECURSION_BYTES if unbounded else 0)

    def code_name(self, function: Function) -> str:
        if self.is_builtin(function):
            return f"builtin_{function.name}"
        return "cw_ptx_" + function.name.replace("%", "$$")

    def address_of(self, target: Variable | Name) -> str:
        """Of a function, or of a variable in device memory."""
        if isinstance(target, Variable):
            if target not in self.symbols:
                raise Unsupported(f"with the address of {target.name}")
            return f"addresses[{self.symbols[target]}]"
        function = self.module.functions.get(target.text)
        if function is None:
            raise Unsupported(f"with {target.text}")
        if function.is_kernel:
            raise Unsupported("with the address of a kernel (dynamic parallelism)")
        owner = "" if function.linkage else self.module_id
        return f"0xf{hashlib.sha256(f'{owner}:{function.name}'.encode()).hexdigest()[:10]}0ul"
