"""Follows constants to the amounts of shared memory that kernels ask for."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from translations.targets.hip.execution_spaces import typed_arguments
from translations.targets.hip.integer_expressions import evaluate
from translations.targets.hip.names import pairs
from translations.targets.hip.source import Source, Token

OPT_INS = frozenset(
    {
        "cudaFuncAttributeMaxDynamicSharedMemorySize",
        "hipFuncAttributeMaxDynamicSharedMemorySize",
        "CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES",
        "HIP_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES",
    }
)
_INTEGER = r"(?:(?:std::)?(?:size_t|u?int\d+_t)|unsigned|int|long|\s)+"
_CAST = re.compile(rf"static_cast\s*<{_INTEGER}>|\({_INTEGER}\)|\b(?:size_t|int|unsigned)(?=\s*\()")
_SIZEOF = re.compile(r"\bsizeof\s*\(([\w\s:]+)\)")
_ARRAY = re.compile(r"\s+(?:volatile\s+|__align__\s*\(\w+\)\s*)*([\w\s:]+?)\s+\w+\s*((?:\[[^\[\]]+\]\s*)+);")
_DEPTH = 12


class OptIn(NamedTuple):
    token: Token
    kernel: str
    size: int | None


class Constants:
    """A name has a value where the sources give it one, and only one."""

    def __init__(self, sources: Sequence[Source]) -> None:
        self._sources = sources
        self._values: dict[str, int | None] = {}
        self._depth = 0

    def value(self, code: str) -> int | None:
        code = _SIZEOF.sub(lambda match: str(self.size_of(match[1]) or "?"), code)
        return evaluate(_CAST.sub("", code), self._value_of)

    def size_of(self, kind: str) -> int | None:
        kind = " ".join(re.sub(r"\b(?:std::|(?:const|volatile|signed)\b|unsigned(?=\s+\w))", "", kind).split())
        if kind not in pairs("type_sizes.tsv"):
            alias = rf"typedef\s+([\w\s]+?)\s+{kind}\s*;|(?:using\s+{kind}\s*=|define\s+{kind}\b)([\w \t]+)"
            found = {(a or b).strip() for source in self._sources for a, b in re.findall(alias, source.code)}
            kind = found.pop() if len(found) == 1 else ""
        vector = re.fullmatch(r"u?(char|short|int|long|longlong|float|double)([1-4])", kind)
        size = pairs("type_sizes.tsv").get(vector[1] if vector else kind)
        return int(size) * int(vector[2] if vector else 1) if size else None

    def _value_of(self, name: str) -> int | None:
        if name not in self._values and self._depth < _DEPTH:
            self._values[name] = None  # for a definition that goes round in a circle
            self._depth += 1
            values = {self.value(code) for code in self._definitions(name)}
            self._depth -= 1
            self._values[name] = values.pop() if len(values) == 1 else None
        return self._values.get(name)

    def _definitions(self, name: str) -> Iterator[str]:
        for source in self._sources:
            for token in source.find({name}):
                directive = source.directives.at(token.start)
                if directive and source.before(token).text == "define":
                    yield source.code[token.end : directive.end]
                elif given := _assignment().match(source.code, token.end):
                    yield "" if given[1] else given[2]


@cache
def _assignment() -> re.Pattern[str]:
    return re.compile(r"\s*(?:(\+\+|--|(?:[-+*/%|&]|<<|>>)=)|=(?!=)([^;,}]*))")


def opt_ins(source: Source, constants: Constants) -> Iterator[OptIn]:
    """Each with the most that it, or a launch of its kernel in the same file, is known to ask for."""
    for token in source.find(OPT_INS):
        opener = source.enclosing(token.start)
        if opener is None or source.code[opener] != "(":
            continue
        target = re.sub(r"\w+_cast\s*<[^<>]*>|\([\w\s]*\*\s*\)|<.*", "", source.code[opener : token.start], flags=re.S)
        kernel = "".join(re.findall(r"\w+", target)[-1:])
        codes = [source.code[source.after(token).end : source.closers[opener]]]
        for launch in re.finditer(rf"\b{kernel}\s*(?:<[^;]*?>\s*)?<<<([^;]*?)>>>", source.code) if kernel else ():
            codes += [argument.text for argument in typed_arguments(source, *launch.span(1))[2:3]]
        sizes = [size for code in codes if (size := constants.value(code)) is not None]
        yield OptIn(token, kernel, max(sizes, default=None))


def static_size(source: Source, keyword: Token, constants: Constants) -> int:
    """The bytes of the array that a `__shared__` declares, or 0 if they are not known."""
    if not (array := _ARRAY.match(source.code, keyword.end)):
        return 0
    count = constants.value(array[2].replace("]", ")*").replace("[", "(") + "1")
    return (count or 0) and (count or 0) * (constants.size_of(array[1]) or 0)
