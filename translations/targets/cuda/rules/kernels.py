"""Writes a nest as a kernel and its launch. Its loops stay as they were written, and step over the grid."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from tree_sitter import Node

from translations.scanning.cpp.declarators import declarators, part
from translations.scanning.cuda.syntax import text_of
from translations.targets.cuda.rules import syntax
from translations.targets.cuda.rules.effects import GLOBAL, Loop, Mode, Variable
from translations.targets.cuda.rules.nests import Nest
from translations.targets.cuda.rules.reading import Reading
from translations.targets.cuda.rules.texts import Edit, edited, indent_at, listed, reindented

BLOCKS = {1: "256", 2: "32, 8", 3: "32, 4, 2"}
UNKNOWN_TRIPS = "1024"  # the loops step over the grid, so any size of it is right


@dataclass
class Kernel:
    nest: Nest
    name: str
    reading: Reading
    text: str  # of the function
    edits: Sequence[Edit]  # that any kernel's text gets
    step: str  # of indentation
    prepared_at: int = 0  # where its grid is worked out

    @cached_property
    def inputs(self) -> list[Variable]:
        nest = self.nest
        named = dict.fromkeys(use.variable for use in nest.uses)
        given = [each for each in named if not (each in nest.privates or each in nest.reductions or each.is_constant)]
        order = [each.name for each in self.reading.definition.parameters]
        return sorted(given, key=lambda each: order.index(each.name) if each.name in order else len(order))

    def definition(self) -> str:
        nest, step = self.nest, self.step
        parameters = [
            *map(self._parameter, self.inputs),
            *(f"{v.written_type}* {v.kernel_name}_blocks" for v in nest.reductions),
        ]
        template = [f"{kind} {name}" for kind, name in self.reading.definition.template]
        template += (f"typename {_deduced(each)}" for each in self.inputs if each.written_type == "auto")
        loops = edited(self.text, [*self.edits, *self._own_edits()], nest.node.start_byte, nest.node.end_byte)
        lines = [
            *self._constants(),
            *(
                f"{type_} {', '.join(each.kernel_name for each in own)};"
                for type_, own in groupby(nest.privates, lambda each: each.written_type)
            ),
            *(
                f"{v.written_type} {v.kernel_name} = cw::{how}::identity<{v.written_type}>();"
                for v, how in nest.reductions.items()
            ),
            reindented(loops, indent_at(self.text, nest.node.start_byte), step),
            *(
                f"cw::reduce_block<cw::{how}>({v.kernel_name}, {v.kernel_name}_blocks);"
                for v, how in nest.reductions.items()
            ),
        ]
        head = listed(f"static __global__ void {self.name}(", parameters, ") {", "", step)
        prefix = f"template <{', '.join(template)}>\n" if template else ""
        return prefix + head + "".join(f"\n{step}{line}" for line in lines) + "\n}"

    def launch(self, device: str, indent: str) -> list[str]:
        nest, template = self.nest, [name for _, name in self.reading.definition.template]
        arguments = [f"{device}[{each.name}]" if each.type.is_array else each.name for each in self.inputs]
        arguments += (f"{self.blocks(each)}.data()" for each in nest.reductions)
        shape = f"{self.name_of('grid')}, {self.name_of('block')}" if nest.axes else "1, 1"
        callee = f"{self.name}<{', '.join(template)}>" if template else self.name
        lines = [listed(f"{callee}<<<{shape}>>>(", arguments, ");", indent, self.step), "CW_CHECK(cudaGetLastError());"]
        lines += (f"{v.name} = {self.blocks(v)}.finish({v.name}, {self.name_of('grid')});" for v in nest.reductions)
        return lines

    def preparation(self) -> list[str]:
        """What can be declared once, ahead of any loop on the host."""
        nest = self.nest
        if not nest.axes:
            return []
        block, trips = self.name_of("block"), ", ".join(map(self._trips, nest.axes))
        grid = f"cw::{'reduction_grid' if nest.reductions else 'grid'}({block}, {trips})"
        return [
            f"const dim3 {block}({BLOCKS[len(nest.axes)]}), {self.name_of('grid')} = {grid};",
            *(f"cw::Reduction<{v.written_type}, cw::{how}> {self.blocks(v)};" for v, how in nest.reductions.items()),
        ]

    def name_of(self, stem: str) -> str:
        """One that the function does not use, and no other kernel of it either."""
        name = stem + self.name.rpartition("kernel")[2]
        while re.search(rf"\b{name}\b", self.reading.definition.code) or name in self.reading.surroundings.macros:
            name = f"gpu_{name}"
        return name

    def blocks(self, variable: Variable) -> str:
        return self.name_of(f"{variable.kernel_name}_blocks")

    def _trips(self, loop: Loop) -> str:
        ranges, atoms = self.reading.ranges, self.reading.atoms
        for last in loop.lasts:
            for span in ranges.uppers(last - loop.first):
                named = [atoms[each] for each in ranges.plain_atoms([span]) if each in atoms]
                if all(each.position < self.prepared_at for each in named):
                    steps = span if loop.step.constant == 1 else self.reading.combined("/", span, loop.step)
                    return (steps + 1).spelled(widened=True)
        return UNKNOWN_TRIPS

    def _parameter(self, variable: Variable) -> str:
        name, type_ = variable.kernel_name, variable.written_type
        if not variable.type.is_array:
            return f"{_deduced(variable) if type_ == 'auto' else type_} {name}"
        root = variable.alias[0] if variable.alias else variable
        is_written = any(each.array is root and each.mode is not Mode.READ for each in self.nest.accesses)
        is_aliased = any(
            each is not variable and (each.alias[0] if each.alias else each) is root for each in self.inputs
        )
        feeds_a_pointer = any(
            each.alias and each.alias[0] is root and not each.type.is_const and each not in self.inputs
            for each in self.reading.locals
        )
        const = "const " * (variable.type.is_const or not (is_written or feeds_a_pointer))
        restrict = "__restrict__ " * (not is_aliased)
        if rows := "".join(f"[{each}]" for each in variable.type.rows):
            return f"{const}{type_} (*{restrict}{name}){rows}"
        return f"{const}{type_}* {restrict}{name}"

    def _constants(self) -> Iterator[str]:
        """The function's own, which may size an array."""
        words = set(re.findall(r"\w+", text_of(self.nest.node))) | {use.variable.name for use in self.nest.uses}
        needed: list[str] = []
        for variable in reversed(self.reading.locals):
            node = variable.declaration
            if (
                variable.is_constant
                and variable.name in words
                and node
                and node.parent
                and GLOBAL < variable.position < self.nest.node.start_byte < node.parent.end_byte
            ):
                own = next(text_of(each.node) for each in declarators(node) if each.name == variable.name)
                words = words - {variable.name} | set(re.findall(r"\w+", own)[1:])
                needed.insert(0, f"constexpr {variable.written_type} {own};")
        return iter(needed)

    def _own_edits(self) -> Iterator[Edit]:
        for axis, loop in zip("xyz", self.nest.axes, strict=False):
            yield from self._over_the_grid(loop, axis)
        for access in self.nest.atomics:
            if node := access.addition:
                target, *amount = map(self._written, node.named_children)
                added = amount[0] if amount else "1"
                if syntax.operator(node)[0] == "-":  # an unsigned amount would wrap if it were negated as it is
                    added = f"-{added}" if added.isdecimal() else f"-static_cast<{access.array.written_type}>({added})"
                yield node.start_byte, node.end_byte, f"atomicAdd(&{target}, {added})"

    def _over_the_grid(self, loop: Loop, axis: str) -> Iterator[Edit]:
        assert loop.variable
        start, update = part(loop.node, "initializer"), part(loop.node, "update")
        first = next(declarators(start)).value if start.type == "declaration" else part(start, "right")
        assert first
        first = first.named_children[0] if first.type in ("initializer_list", "argument_list") else first
        thread, stride = f"blockIdx.{axis} * blockDim.{axis} + threadIdx.{axis}", f"gridDim.{axis} * blockDim.{axis}"
        written = self._written(first)
        if loop.step.constant != 1 or not written.isdecimal() or loop.variable.written_type == "auto":
            thread = f"int({thread})"
        if loop.step.constant != 1:
            step = self._written(part(update, "right")) if syntax.operator(update) == "+=" else loop.step.spelled()
            step = step if re.fullmatch(r"\w+", step) else f"({step})"
            thread, stride = f"{step} * {thread}", f"{step} * {stride}"
        if re.search(r"[<>&|^?]", written):
            written = f"({written})"
        yield first.start_byte, first.end_byte, thread if written == "0" else f"{written} + {thread}"
        yield update.start_byte, update.end_byte, f"{loop.variable.kernel_name} += {stride}"
        condition, body = syntax.plain(part(loop.node, "condition")), part(loop.node, "body")
        if syntax.operator(condition) == "!=":  # which a thread could step over
            yield part(condition, "operator").start_byte, part(condition, "operator").end_byte, "<"
        gap = self.text[update.end_byte : body.start_byte]
        if body.type != "compound_statement" and gap.strip() == ")" and "\n" not in gap:
            yield update.end_byte, body.start_byte, f")\n{indent_at(self.text, loop.node.start_byte)}{self.step}"

    def _written(self, node: Node) -> str:
        return edited(self.text, self.edits, node.start_byte, node.end_byte)


def _deduced(variable: Variable) -> str:
    return f"{variable.kernel_name.title()}Type"
