"""Translates a whole module, and adds the tables that runtime/module.h describes."""

import re
from collections.abc import Sequence

from runners.emulator.amdgpu.constants import Constants
from runners.emulator.amdgpu.convergence import Convergence
from runners.emulator.amdgpu.functions import RESOLVE, FunctionWriter, argument_places
from runners.emulator.amdgpu.ir import Function, Module, Variable
from runners.emulator.amdgpu.reach import Reach
from runners.emulator.amdgpu.shared import SharedMemory
from runners.emulator.amdgpu.syntax import Value
from runners.emulator.amdgpu.variables import MANAGED, holds_addresses, pieces, stays_in_image, symbol_flags, symbols
from runners.emulator.amdgpu.writing import SELF, Code, Output, Signatures

_ATTRIBUTES = 'attributes #0 = { nounwind null_pointer_is_valid "target-cpu"="x86-64-v3" "probe-stack"="inline-asm" }'
# Address space 271 is x86's own for pointers of 32 bits, so layouts, casts and wrap-around stay the GPU's.
_POINTER_OR_STRING = re.compile(r'@"[^"]*"|\bc"s(\d+)"|(?<![-\w.$%@])ptr(\d+)\b')


def translate(module: Module, support: Signatures, module_id: str, lanes: int, *, in_step: bool = False) -> str:
    """IR for x86-64, to be linked with the support code."""
    reach = Reach(module)
    output = Output(module_id, module, support, reach, SharedMemory(module, reach), in_step)
    convergence = Convergence(output)
    stack_bytes = {}
    for name, function in module.functions.items():
        writer = FunctionWriter(output, convergence, function)
        output.definitions.append(writer.write())
        stack_bytes[name] = writer.stack_bytes
        if function.exported:
            _export(output, function)
    for variable in filter(stays_in_image, module.variables.values()):
        value = f"{variable.type} {_zero_padded(variable.initial)}, align {variable.alignment}"
        output.definitions.append(f"{output.name('image', variable.name)} = private constant {value}")
    _write_resolver(output)
    _write_module(output, stack_bytes)

    def restore(match: re.Match[str]) -> str:
        if match[2]:
            return "ptr addrspace(271)" if match[2] in ("3", "5") else "ptr"
        return f'c"{module.strings[int(match[1])]}"' if match[1] else match[0]

    lines = [
        'target triple = "x86_64-unknown-linux-gnu"',
        *(f"{name} = type {definition}" for name, definition in module.types.items()),
        f"@amd_lanes = weak_odr hidden constant i32 {lanes}",  # llvm-link would drop a linkonce one as unused
        "declare ptr @cw_thread()",
        *output.declarations.values(),
        *output.definitions,
        _ATTRIBUTES,
    ]
    return _POINTER_OR_STRING.sub(restore, "\n".join(lines))


def symbol_name(module: Module, variable: Variable) -> str:
    return module.spelling(variable.name).removesuffix(MANAGED)


def _zero_padded(initial: str) -> str:
    return re.sub(r"\b(?:undef|poison)\b", "zeroinitializer", initial)


def _export(output: Output, function: Function) -> None:
    """For other modules, under -fgpu-rdc. Their kernels have left no room for this module's shared memory."""
    name = output.name("exported", function.name)
    if not output.shared.reached_by(function):
        output.definitions.append(f"{name} = weak hidden alias void (), ptr {output.name('function', function.name)}")
        return
    code = Code(output)
    code.unsupported(f"a call from another file to {output.source.spelling(function.name)}, which has shared memory")
    output.definitions.append("\n".join([f"define weak hidden void {name}() #0 {{", *code.lines, "unreachable", "}"]))


def _write_resolver(output: Output) -> None:
    """From what a function pointer holds to the function."""
    targets = list(enumerate(output.reach.pointed_to))
    cases = " ".join(f"i64 {output.function_address(name)}, label %f{n}" for n, name in targets)
    code = Code(output)
    code.unsupported("a call through a pointer to no function of this file")
    lines = [
        f"define internal ptr {RESOLVE}(ptr %pointer) #0 {{",
        "%address = ptrtoint ptr %pointer to i64",
        f"switch i64 %address, label %unknown [ {cases} ]",
        *(f"f{n}: ret ptr {output.name('function', name)}" for n, name in targets),
        *("unknown:", *code.lines, "unreachable", "}"),
    ]
    output.definitions.append("\n".join(lines))


def _write_module(output: Output, stack_bytes: dict[str, int]) -> None:
    kernels = [_kernel(output, each, stack_bytes) for each in output.source.functions.values() if each.is_kernel]
    variables = symbols(output.source)
    fields = [
        output.string(output.id),
        *_table(output, kernels),
        *_table(output, [_symbol(output, variable) for variable in variables]),
        _write_relocation(output, [variable for variable in variables if holds_addresses(variable.initial)]),
    ]
    description = output.constant(*_struct(fields))
    output.definitions.append(f"define ptr @cw_module_{output.id}() #0 {{ ret ptr {description} }}")


def _kernel(output: Output, kernel: Function, stack_bytes: dict[str, int]) -> Value:
    places = argument_places(output.source.layout, kernel)
    stack = sum(stack_bytes[function.name] for function in output.reach.functions(kernel.name))
    return _struct(
        [
            output.string(output.source.spelling(kernel.name)),
            Value("ptr", output.name("function", kernel.name)),
            *_table(output, [_struct([_u32(offset), _u32(size)]) for offset, size in places]),
            *map(_u32, (output.shared.static_bytes(kernel.name), kernel.max_threads, stack)),
        ]
    )


def _symbol(output: Output, variable: Variable) -> Value:
    address = output.name("address", variable.name)
    output.definitions.append(f"{address} = internal global ptr null")
    initial = _zero_padded(variable.initial)
    is_set_later = initial in ("", "zeroinitializer") or holds_addresses(initial)
    return _struct(
        [
            output.string(symbol_name(output.source, variable)),
            Value("i64", str(output.source.layout.size(variable.type))),
            Value("ptr", "null" if is_set_later else output.constant(variable.type, initial)),
            Value("ptr", address),
            _u32(symbol_flags(variable)),
        ]
    )


def _write_relocation(output: Output, variables: list[Variable]) -> Value:
    if not variables:
        return Value("ptr", "null")
    code = Code(output)
    constants = Constants(code, "")
    for variable in variables:
        start = constants.expand(variable.name)
        for offset, piece in pieces(output.source.layout, Value(variable.type, _zero_padded(variable.initial))):
            place = code.emit("ptr", f"getelementptr i8, ptr {start}, i64 {offset}")
            code.emit("void", f"store {piece.type} {constants.expand(piece.text)}, {place}, align 1")
    header = ["define internal void @cw.relocate() #0 {", f"{SELF.text} = bitcast ptr null to ptr"]
    output.definitions.append("\n".join([*header, *code.lines, "ret void", "}"]))
    return Value("ptr", "@cw.relocate")


def _u32(number: int) -> Value:
    return Value("i32", str(int(number)))


def _struct(fields: Sequence[Value]) -> Value:
    return Value(f"{{ {', '.join(field.type for field in fields)} }}", f"{{ {', '.join(map(str, fields))} }}")


def _table(output: Output, rows: Sequence[Value]) -> tuple[Value, Value]:
    """Its address and length."""
    name = output.constant(f"[{len(rows)} x {rows[0].type}]", f"[{', '.join(map(str, rows))}]") if rows else "null"
    return Value("ptr", name), _u32(len(rows))
