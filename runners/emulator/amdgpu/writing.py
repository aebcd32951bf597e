"""The x86-64 module that is being written, and a run of instructions within it."""

import hashlib
import itertools
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from runners.emulator.amdgpu.ir import Module
from runners.emulator.amdgpu.parsing import unescape
from runners.emulator.amdgpu.reach import Reach
from runners.emulator.amdgpu.shared import SharedMemory
from runners.emulator.amdgpu.syntax import Unsupported, Value, bits, is_vector

LARGE_MODULE = 10_000  # instructions, above which access checks are not inlined
SELF = Value("ptr", "%cw.self")
Signatures = Mapping[str, tuple[str, list[str]]]  # what each function of the support code returns and takes


@dataclass
class Output:
    id: str
    source: Module
    support: Signatures
    reach: Reach
    shared: SharedMemory
    in_step: bool = False
    definitions: list[str] = field(default_factory=list)
    declarations: dict[str, str] = field(default_factory=dict)
    numbers: Iterator[int] = field(default_factory=itertools.count)
    sites: Iterator[int] = field(default_factory=lambda: itertools.count(1))

    @cached_property
    def is_large(self) -> bool:
        """Such as Thrust's dozens of unrolled kernels, which take longer to compile than to run."""
        return sum(len(function.instructions) for function in self.source.functions.values()) > LARGE_MODULE

    def name(self, prefix: str, original: str) -> str:
        """No C name has a dot, so these never meet the host's symbols."""
        return f'@"cw.{prefix}.{self.source.spelling(original)}"'

    def function_address(self, name: str) -> int:
        """What a pointer to it holds: the hash that the PTX front end uses, so a recording of the original fits."""
        function = self.source.functions.get(name)
        owner = self.id if function and not function.exported else ""
        return int(f"f{hashlib.sha256(f'{owner}:{self.source.spelling(name)}'.encode()).hexdigest()[:10]}0", 16)

    def constant(self, kind: str, initial: str) -> str:
        name = f"@cw.constant.{next(self.numbers)}"
        self.definitions.append(f"{name} = private constant {kind} {initial}, align 16")
        return name

    def string(self, escaped: str) -> Value:
        """The text is put aside, like every string of the source, until the module is whole."""
        self.source.strings.append(escaped + r"\00")
        size = len(unescape(escaped)) + 1
        return Value("ptr", self.constant(f"[{size} x i8]", f'c"s{len(self.source.strings) - 1}"'))


class Code:
    def __init__(self, output: Output) -> None:
        self.output = output
        self.lines: list[str] = []

    def emit(self, kind: str, expression: str) -> Value:
        if kind == "void":
            self.lines.append(expression)
            return Value(kind, "")
        name = f"%cw.{next(self.output.numbers)}"
        self.lines.append(f"{name} = {expression}")
        return Value(kind, name)

    def cast(self, opcode: str, value: Value, kind: str) -> Value:
        return self.emit(kind, f"{opcode} {value} to {kind}")

    def select(self, condition: Value, chosen: Value, otherwise: Value) -> Value:
        return self.emit(chosen.type, f"select {condition}, {chosen}, {otherwise}")

    def call(self, returns: str, name: str, *arguments: Value) -> Value:
        """Of an intrinsic or of the runtime."""
        self.output.declarations[name] = f"declare {returns} @{name}({', '.join(each.type for each in arguments)})"
        return self.emit(returns, f"call {returns} @{name}({', '.join(map(str, arguments))})")

    def support(self, name: str, *arguments: Value | int) -> Value:
        """Calls a function in support/, which takes the running thread first."""
        returns, parameters = self.output.support[name]
        if len(parameters) != len(arguments) + 1:
            raise Unsupported(f"{name} with {len(arguments)} arguments")
        passed = [
            Value(kind, str(argument)) if isinstance(argument, int) else self.reinterpret(argument, kind)
            for argument, kind in zip(arguments, parameters[1:], strict=True)
        ]
        result = self.call(returns, name, SELF, *passed)
        if self.output.is_large and name.startswith("access_") and name != "access_within":
            self.lines[-1] += " noinline"
        return result

    def reinterpret(self, value: Value, kind: str) -> Value:
        """The same bits, cut short or with zeros added."""
        if value.type == kind or kind == "void":
            return value
        have, want = bits(value.type), bits(kind)
        if "ptr" in value.type + kind and (is_vector(kind) or is_vector(value.type)):
            raise Unsupported("a vector of pointers")
        if value.type.startswith("ptr") and kind.startswith("ptr") and have == want:
            return Value(kind, value.text)  # these become one type
        value = self.cast("ptrtoint" if value.type.startswith("ptr") else "bitcast", value, f"i{have}")
        if have != want:
            value = self.cast("zext" if have < want else "trunc", value, f"i{want}")
        return self.cast("inttoptr" if kind.startswith("ptr") else "bitcast", value, kind)

    def unsupported(self, what: str) -> None:
        escaped = "".join(each if each.isprintable() and each not in '"\\' else " " for each in what)
        self.call("void", "cw_unsupported", self.output.string(escaped))

    def meet(self) -> None:
        self.support("wave_meet", next(self.output.sites))
