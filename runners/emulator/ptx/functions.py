"""Translates one kernel or device function. Registers become variables, and branches become gotos."""

from collections import defaultdict
from collections.abc import Iterator

from runners.emulator.ptx.calls import parameter_types
from runners.emulator.ptx.context import Context
from runners.emulator.ptx.contraction import contract
from runners.emulator.ptx.control_flow import branch_targets, number_sites
from runners.emulator.ptx.datatypes import TYPES
from runners.emulator.ptx.elements import Elements
from runners.emulator.ptx.instructions import translate, unsupported
from runners.emulator.ptx.linking import Linker, laid_out
from runners.emulator.ptx.syntax import Function, Instruction, Label, Name, Operand, Unsupported, Variable
from runners.emulator.ptx.table import find_form
from runners.emulator.ptx.values import Values

# Poison differs between runs, so a result that rests on an uninitialised variable is seen to mean nothing.
_UNWRITTEN = {"bool": "false", "f32": "AS(f32, u32(self->rubbish))", "f64": "AS(f64, self->rubbish)"}


def signature(function: Function, linker: Linker) -> str:
    name = linker.code_name(function)
    if function.is_kernel:
        return f"static void {name}(const char *arguments)"
    names = ["self", "layout", "result", *(f"argument{index}" for index in range(len(function.parameters)))]
    parameters = ", ".join(map(str.__add__, parameter_types(len(function.parameters)), names))
    # A weak declaration is null if no module defines it, so only a call that runs is an error.
    weak = function.linkage == "weak" or not function.defined
    linkage = 'extern "C" [[gnu::weak]]' if weak else 'extern "C"' if function.linkage else "static"
    return f"{linkage} void {name}({parameters})"


def definition(function: Function, linker: Linker) -> str:
    lines = [unsupported(function.problem)] if function.problem else _FunctionWriter(function, linker).lines()
    return "\n".join((f"{signature(function, linker)} {{", *lines, "}"))


class _FunctionWriter:
    def __init__(self, function: Function, linker: Linker) -> None:
        contract(function)
        self.function, self.linker = function, linker
        self.shared = linker.shared_layout(function).offsets if function.is_kernel else {}
        self.own = [variable for variable in function.variables if variable.space in ("local", "param")]
        self.positions = {statement: index for index, statement in enumerate(function.body)}
        sites = number_sites(function.body, lambda each: linker.meets_lanes(each) or linker.call_meets_lanes(each))
        self.context = Context(linker, Values(self._address_of), Elements(function), sites, self._frame())

    def lines(self) -> Iterator[str]:
        yield from self._prologue()
        nan_visible = _nan_visible(self.function)
        for statement in self.function.body:
            if isinstance(statement, Label):
                site = self.context.sites.get(statement)
                yield f"{statement.name}: {f'cw_exchange_converged({site}, 0)' if site else ''};"
                continue
            code = self._jump(statement) or translate(statement, self.context, nan_visible)
            try:
                guard = f"if ({self.context.values.read(statement.guard, 'pred')}) " if statement.guard else ""
            except Unsupported:
                guard, code = "", unsupported(f"the guard of the PTX instruction {statement.opcode.text}")
            yield f"{guard}{{ {code} }}"

    def _frame(self) -> dict[Variable, str]:
        function = self.function
        frame = {variable: f"variable{index}" for index, variable in enumerate(self.own)}
        if function.is_kernel:
            offsets = laid_out(function.parameters).offsets
            return frame | {each: f"const_cast<char *>(arguments) + {offset}" for each, offset in offsets.items()}
        if function.result:
            frame[function.result] = "result"
        return frame | {each: f"argument{index}" for index, each in enumerate(function.parameters)}

    def _prologue(self) -> Iterator[str]:
        function, linker = self.function, self.linker
        if function.is_kernel:
            offsets = ", ".join(str(self.shared.get(variable, 0)) for variable in linker.shared_of_functions)
            yield "Thread *self = cw_thread();"
            yield f"static const u32 offsets[] = {{{offsets or 0}}};"
            yield "static const SharedLayout layout[] = {{module_id, offsets}};"
        elif function in linker.reached(function):
            yield "check_stack(self);"
        yield "char *place; bool carry = false;"
        by_storage = defaultdict(list)
        for register in function.registers:
            by_storage[TYPES[register.type].storage].append(register.name)
        for storage, registers in by_storage.items():
            first = _UNWRITTEN.get(storage, f"{storage}(self->rubbish)")
            yield f"{storage} {', '.join(f'{register} = {first}' for register in registers)};"
        for variable in self.own:  # zeroed, so that a run never depends on what the CPU's stack held
            yield f"alignas({variable.alignment}) char {self.context.frame[variable]}[{max(variable.size, 1)}] = {{}};"
        yield f"tick(self, {len(function.body)});"

    def _address_of(self, target: Variable | Name) -> str:
        if isinstance(target, Variable) and target in self.context.frame:
            return f"escaped({self.context.frame[target]})"
        if isinstance(target, Name) or target.space != "shared":
            return self.linker.address_of(target)
        if target.external and target.size:
            raise Unsupported("with a __shared__ variable of another translation unit")
        if target.external:
            return "self->dynamic_shared_offset"
        if self.function.is_kernel:
            return str(self.shared[target])
        return f"shared_offset(layout, module_id, {self.linker.shared_of_functions.index(target)})"

    def _jump(self, instruction: Instruction) -> str:
        if instruction.opcode.name == "ret":
            return "return;"
        targets = branch_targets(instruction)
        if not targets or any(target not in self.positions for target in targets):
            return ""
        gotos = [self._goto(instruction, target) for target in targets]
        if instruction.opcode.name == "bra":
            return gotos[0]
        cases = " ".join(f"case {index}: {goto}" for index, goto in enumerate(gotos))
        return f"switch ({self.context.values.read(instruction.operands[0], 'u32')}) {{ {cases} default: cw_trap(); }}"

    def _goto(self, branch: Instruction, target: Label) -> str:
        length = self.positions[branch] - self.positions[target]
        return f"tick(self, {length}); goto {target.name};" if length > 0 else f"goto {target.name};"


def _nan_visible(function: Function) -> set[Operand]:
    """The registers that something other than f32 arithmetic or comparison reads."""
    visible: set[Operand] = set()
    for instruction in function.instructions:
        form = find_form(instruction)
        if not (form and (form.makes_nan or form.row.name == "setp") and set(instruction.opcode.types) == {"f32"}):
            visible.update(instruction.read())
    return visible
