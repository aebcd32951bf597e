"""Loads, stores and atomics. Each is checked, and says what type its value has."""

import re
from dataclasses import dataclass
from enum import IntFlag

from runners.emulator.amdgpu.elements import Elements, element_of
from runners.emulator.amdgpu.ir import Instruction
from runners.emulator.amdgpu.syntax import PRIVATE, SHARED, Unsupported, Value, is_vector, split_list, typed
from runners.emulator.amdgpu.writing import Code

ACCESSES = ("load", "store", "atomicrmw", "cmpxchg")
LARGEST_COPY_IN_STEP = 256
_SPACES = {"ptr": "generic", "ptr1": "global", "ptr4": "generic", SHARED: "shared", PRIVATE: "private"}
_QUALIFIERS = re.compile(r"(?:(?:atomic|volatile|weak) )*")
_ORDERINGS = re.compile(r"(?: (?:unordered|monotonic|acquire|release|acq_rel|seq_cst))*, align \d+$")


class Access(IntFlag):
    """As in device.h, where the low bits hold an Element."""

    READ = 8
    WRITE = 16
    ATOMIC = 32
    VOLATILE = 64


UPDATE = Access.READ | Access.WRITE | Access.ATOMIC


def needs_lock_step(instruction: Instruction, *, in_step: bool = False) -> bool:
    """Warp-synchronous code counts on a wave making each volatile access together, or with `in_step` each access."""
    is_access = "volatile " in instruction.operands or (in_step and instruction.opcode in ACCESSES)
    return is_access and f" {PRIVATE} " not in instruction.operands


def convert_pointer(code: Code, pointer: Value, kind: str) -> Value:
    if is_vector(kind):
        if SHARED in kind + pointer.type or PRIVATE in kind + pointer.type:
            raise Unsupported("a vector of shared or private pointers")
        return Value(kind, pointer.text)
    if pointer.type in (SHARED, PRIVATE):
        pointer = code.support(f"{_SPACES[pointer.type]}_to_generic", pointer)
    if kind in (SHARED, PRIVATE):
        pointer = code.support(f"generic_to_{_SPACES[kind]}", pointer)
    return code.reinterpret(pointer, kind)


@dataclass(frozen=True)
class Memory:
    code: Code
    elements: Elements
    extents: dict[str, tuple[Value, int]]

    def checked(self, pointer: Value, size: Value | int, access: int) -> Value:
        """The address on this CPU."""
        if pointer.text in self.extents:
            return self.code.support("access_within", pointer, size, int(access), *self.extents[pointer.text])
        if pointer.type not in _SPACES:
            raise Unsupported(f"an access in address space {pointer.type.removeprefix('ptr')}")
        return self.code.support(f"access_{_SPACES[pointer.type]}", pointer, size, int(access))

    def translate(self, instruction: Instruction) -> Value:
        operands = _ORDERINGS.sub("", instruction.operands)
        qualifiers = _QUALIFIERS.findall(operands)[0]
        operands = operands.removeprefix(qualifiers)
        access = Access.VOLATILE if "volatile" in qualifiers else Access(0)
        if needs_lock_step(instruction, in_step=self.code.output.in_step):
            self.code.meet()
        if instruction.opcode == "atomicrmw":
            operation, _, operands = operands.partition(" ")
            pointer, value = map(typed, split_list(operands))
            return self.update(operation, pointer, value)
        first, second, *rest = map(typed, split_list(operands))
        if instruction.opcode == "cmpxchg":
            place = self._place(first, second.type, UPDATE | self.elements.stored(rest[0]))
            self._note_swap(place, second, rest[0])
            return self.code.emit(f"{{ {second.type}, i1 }}", f"cmpxchg {place}, {second}, {rest[0]} seq_cst seq_cst")
        # The GPU forgives most misalignment, and x86's vector moves do not.
        prefix, suffix = "volatile " if access else "", ", align 1"
        if "atomic" in qualifiers:
            access |= Access.ATOMIC
            prefix, suffix = "atomic ", f" seq_cst, align {self.code.output.source.layout.size(first.type)}"
        if instruction.opcode == "store":
            element = self.elements.stored(first, instruction.source_type)
            place = self._place(second, first.type, access | Access.WRITE | element)
            return self.code.emit("void", f"store {prefix}{first}, {place}{suffix}")
        element = self.elements.loaded(Value(first.type, instruction.result))
        place = self._place(second, first.type, access | Access.READ | element)
        return self.code.emit(first.type, f"load {prefix}{first.type}, {place}{suffix}")

    def update(self, operation: str, pointer: Value, value: Value) -> Value:
        element = self.elements.stored(value) if operation == "xchg" else element_of(value.type)
        place = self._place(pointer, value.type, UPDATE | element)
        if operation == "xchg":
            self._note_swap(place, None, value)
        return self.code.emit(value.type, f"atomicrmw {operation} {place}, {value} seq_cst")

    def _note_swap(self, place: Value, expected: Value | None, wanted: Value) -> None:
        size = Value("i32", str(self.code.output.source.layout.stored_size(wanted.type)))
        operands = (self.code.reinterpret(each, "i64") for each in (expected or Value("i64", "0"), wanted))
        self.code.call("void", "cw_swapping", place, size, Value("i32", "1" if expected else "0"), *operands)

    def fill_or_copy(self, operation: str, arguments: list[Value]) -> Value:
        """memset, memcpy or memmove."""
        target, source, size, volatile = arguments
        size = Value("i64", size.text) if size.text.isdecimal() else self.code.reinterpret(size, "i64")
        flags = Access.VOLATILE if volatile.text == "true" else Access(0)
        if self.code.output.in_step:
            self.code.meet()
            if operation != "memset" and size.text.isdecimal() and 0 < int(size.text) <= LARGEST_COPY_IN_STEP:
                return self._copy_in_step(target, source, size, flags)
        if operation != "memset":
            source = self._range(source, size, flags | Access.READ)
        target = self._range(target, size, flags | Access.WRITE)
        name = "llvm.memset.p0.i64" if operation == "memset" else "llvm.memmove.p0.p0.i64"
        return self.code.call("void", name, target, source, size, volatile)

    def _copy_in_step(self, target: Value, source: Value, size: Value, flags: Access) -> Value:
        """As in `s[i] = s[i + 1]` on structs, where every lane reads before any writes."""
        kind = f"<{size.text} x i8>"
        value = self.code.emit(kind, f"load {kind}, {self._range(source, size, flags | Access.READ)}, align 1")
        self.code.meet()
        return self.code.emit("void", f"store {value}, {self._range(target, size, flags | Access.WRITE)}, align 1")

    def _range(self, pointer: Value, size: Value, access: int) -> Value:
        if size.text.isdecimal() and size.text != "0":
            return self.checked(pointer, size, access)
        return self.code.support("access_range", convert_pointer(self.code, pointer, "ptr"), size, int(access))

    def _place(self, pointer: Value, kind: str, access: int) -> Value:
        return self.checked(pointer, self.code.output.source.layout.stored_size(kind), access)
