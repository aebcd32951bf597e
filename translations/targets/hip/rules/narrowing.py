"""Casts the values that a braced list narrows. nvcc only warns of them, and clang refuses."""

import re
from collections.abc import Iterator
from itertools import repeat

from translations.targets.hip.execution_spaces import typed_arguments
from translations.targets.hip.passage import Rewrite
from translations.targets.hip.source import Source, Token

# In the order in which arithmetic converts them, each with the types that hold all of its values.
_HELD_BY = {
    "int": ("int", "long"),
    "unsigned": ("unsigned", "long", "size_t"),
    "long": ("long",),
    "size_t": ("size_t",),
    "float": ("float", "double"),
    "double": ("double",),
}
_ALIASES = {"unsigned int": "unsigned", "uint32_t": "unsigned", "int32_t": "int", "int64_t": "long"}
_NUMBER = rf"(?:{'|'.join([*_ALIASES, *_HELD_BY])})\b"
_BRACES = re.compile(r"\{(?:(?<=[\w\]=].)|(?<=[\w\]=]\s.))\s*+[\w(-][^;{}#]*+\}")
_HEAD = re.compile(r"\b(unsigned int|\w+)(?:\s+\w+\s*(\[[^\[\]]*\])?|)\s*(?:=\s*)?\Z")
_NEXT_DIM3 = re.compile(r"\b(dim3)()\s[^;()]*,\s*\w+\s*(?:=\s*)?\Z")
_DECLARED = re.compile(r"\b((?:[A-Za-z_]\w*+[ \t]++)+)\Z")
_FIELDS = re.compile(rf"\s*({_NUMBER})\s+(\w+(?:\s*,\s*\w+)*)\s*;")
_ARITHMETIC = re.compile(r"[\w\s()+*/%-]+")
_REACH = 80  # characters looked back over for the type
_MOST_USES = 100  # of a name, looked back over for its declaration


def apply(rewrite: Rewrite) -> None:
    source = rewrite.source
    for braces in () if rewrite.surroundings.path.endswith(".c") else _BRACES.finditer(source.code):
        opener = braces.start()
        head = _NEXT_DIM3.search(source.code, max(opener - _REACH, 0), opener)
        head = head or _HEAD.search(source.code, max(opener - _REACH, 0), opener)
        items = typed_arguments(source, opener + 1, braces.end() - 1)
        for item, target in zip(items, _element_types(source, head[1], bool(head[2])) if head else (), strict=False):
            given = _type_of(source, item)
            if given and _ALIASES.get(target, target) not in _HELD_BY[given]:
                rewrite.insert(item.start, f"static_cast<{target}>(", "narrowing", item.text, target)
                rewrite.insert(item.end, ")")


def _element_types(source: Source, name: str, is_array: bool) -> Iterator[str]:
    """Of dim3, an array of numbers, or the leading numbers of a struct that the file defines."""
    if name == "dim3" and not is_array:
        yield from repeat("unsigned")
    elif is_array:
        yield from repeat(name) if re.fullmatch(_NUMBER, name) else ()
    elif (start := source.code.find(f"struct {name} {{")) >= 0:
        position = source.code.index("{", start) + 1
        if "(" not in source.code[position : source.closers.get(position - 1, position)]:  # no constructor
            while fields := _FIELDS.match(source.code, position):
                yield from [fields[1]] * (fields[2].count(",") + 1)
                position = fields.end()


def _declared_type(source: Source, name: str, offset: int) -> str:
    """By the nearest declaration before an offset."""
    for token in reversed([token for token in source.find({name}) if token.start < offset][-_MOST_USES:]):
        if declared := _DECLARED.search(source.code, max(token.start - _REACH, 0), token.start):
            written = " ".join(word for word in declared[1].split() if word != "const")
            if written.split()[:1] not in (["return"], ["else"], ["case"]):
                return _ALIASES.get(written, written)
    return ""


def _type_of(source: Source, item: Token) -> str | None:
    if not _ARITHMETIC.fullmatch(item.text):
        return None
    kinds = {_declared_type(source, name, item.start) for name in re.findall(r"\b[A-Za-z_]\w*", item.text)}
    return max(kinds, key=list(_HELD_BY).index) if kinds and kinds <= _HELD_BY.keys() else None
