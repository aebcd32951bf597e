"""Finds the project's operators on `float2` and its kin that compete with those built into HIP's types."""

import re
from collections.abc import Iterator, Mapping
from enum import Enum, auto
from typing import NamedTuple

from translations.targets.hip.source import Source, Token

PREFERRED = "CROSSWARP_PREFERRED"
_ELEMENTS = (
    "char",
    "uchar",
    "short",
    "ushort",
    "int",
    "uint",
    "long",
    "ulong",
    "longlong",
    "ulonglong",
    "float",
    "double",
)
VECTORS = frozenset(f"{element}{rank}" for element in _ELEMENTS for rank in "1234")
_COMPLEX = re.compile(r"(?:hip|cu)(?:fft)?(?:Float|Double)?Complex")
_SCALAR = re.compile(r"(?:(?:unsigned|signed|char|short|int|long|float|double|uint|size_t|u?int\d+_t) ?)+")
_OPERATOR = re.compile(r"operator\s*(\+\+|--|[=!]=|(?:[-+*/%&|^]|<<|>>)=?|~|\b\w+(?:\s*##\s*=)?)\s*(?=\()")
_PARAMETER = re.compile(r"([\w\s:]+?)(?:\s*&\s*(\w*)|\s+(\w+)|)")
_TEMPLATE = re.compile(r"template\s*<([^;{}]*)>\s*\Z")
# HIP's other operators are templates, and give way to a function whose parameters fit exactly.
_AMBIGUOUS = frozenset({"*", "/", "+=", "-=", "*=", "/=", "++", "--"})


class Clash(Enum):
    AMBIGUOUS = auto()  # it fits as well as HIP's
    SCALAR = auto()  # HIP's fits better whenever the scalar has to be converted
    GENERIC = auto()  # it is a template for any type, and HIP's is more specialised


class Parameter(NamedTuple):
    code: str
    type: str
    name: str


class Operator(NamedTuple):
    clash: Clash
    sign: str
    first: Token  # of its specifiers
    name: Token
    parameters: list[Parameter]
    template: str  # the parameters of its template, if it is one
    body: Token | None
    is_element_wise: bool


def vector_aliases(source: Source) -> dict[str, str]:
    """The names that a file gives to vector types."""
    found = {}
    for token in source.find(VECTORS | {word for word in source.cuda_like if _COMPLEX.fullmatch(word)}):
        previous = source.before(token)
        if previous.text == "typedef":
            found[source.after(token).text] = token.text
        elif previous.text == "=" and source.before(source.before(previous)).text == "using":
            found[source.before(previous).text] = token.text
        elif previous.is_word and source.before(previous).text == "define":
            found[previous.text] = token.text
    return found


def clashing_operators(source: Source, aliases: Mapping[str, str]) -> Iterator[Operator]:
    """Without those that have been fenced off or seen to."""
    for name in source.find({"operator"}):
        match = _OPERATOR.match(source.code, name.start)
        if not match or source.is_member(name) or source.directives.is_tested(name.start, "__HIP"):
            continue
        parameters = [_parameter(argument.text) for argument in source.arguments(source.span(*match.span())) or ()]
        first = first_specifier(source, name)
        specifiers = source.code[first.start : name.start]
        if not parameters or first == name or re.search(rf"\b(?:return|{PREFERRED})\b", specifiers):
            continue
        head = _TEMPLATE.search(source.code[max(first.start - 300, 0) : first.start])
        template, sign = head[1] if head else "", match[1]
        if sign[0].isidentifier():  # a macro's parameter, which may be any sign
            if not source.directives.at(name.start) or sign in ("new", "delete"):
                continue
            sign = "*=" if sign.endswith("=") else "*"
        opener = source.after(Token(")", source.closers[match.end()], source.closers[match.end()] + 1))
        opener = source.after(opener) if opener.text == "noexcept" else opener
        close = source.closers.get(opener.start) if opener.text == "{" else None
        body = source.span(opener.start, close + 1) if close else None
        if body and re.match(
            rf"\s*(?:template <[^\n]*>\s*)?{PREFERRED}[^{{]*{{ return operator", source.code[body.end : body.end + 400]
        ):
            continue
        types = [aliases.get(parameter.type, parameter.type) for parameter in parameters]
        if clash := _clash(source, name, sign, types, template, body):
            is_same = body is not None and "".join(body.text.split()) in _element_wise_bodies(sign, parameters)
            yield Operator(clash, sign, first, name, parameters, template, body, is_same)


def _clash(source: Source, name: Token, sign: str, types: list[str], template: str, body: Token | None) -> Clash | None:
    vectors = [kind in VECTORS or bool(_COMPLEX.fullmatch(kind)) for kind in types]
    generic = [kind in re.findall(r"(?:class|typename)\s+(\w+)", template) for kind in types]
    is_free = len(types) == 2 or source.enclosing(name.start) is None
    if not is_free:
        return None
    if not any(vectors):
        if generic[0] and body and re.search(r"\.\s*x\b", body.text):
            return Clash.GENERIC
        # In a macro, the type may be a parameter.
        in_macro = source.directives.at(name.start) and not VECTORS.isdisjoint(source.words)
        return Clash.AMBIGUOUS if in_macro and sign in _AMBIGUOUS and len(set(types)) < len(types) else None
    if sign in ("++", "--") or (len(types) == 2 and sign in _AMBIGUOUS and (all(vectors) or any(generic))):
        return Clash.AMBIGUOUS if len(set(types)) == 1 or not all(vectors) else None
    return Clash.SCALAR if not template and any(map(is_scalar, types)) else None


def is_scalar(kind: str) -> bool:
    return bool(_SCALAR.fullmatch(kind))


def _parameter(code: str) -> Parameter:
    bare = " ".join(re.sub(r"\bconst\b", " ", code).split())
    match = _PARAMETER.fullmatch(bare)
    return Parameter(" ".join(code.split()), match[1] if match else "", (match[2] or match[3] or "") if match else "")


def first_specifier(source: Source, name: Token) -> Token:
    directive = source.directives.at(name.start)
    first, previous = name, source.before(name)
    while (previous.is_word or previous.text in ("&", "::", "##")) and source.directives.at(
        previous.start
    ) == directive:
        if directive and source.before(previous).text == "define":
            break
        first, previous = previous, source.before(previous)
    return first


def _element_wise_bodies(sign: str, parameters: list[Parameter]) -> list[str]:
    """The usual ways to write what HIP's operator does."""
    vector = next((parameter.type for parameter in parameters if parameter.type in VECTORS), "")
    element = {vector[:-1], vector[:-1].replace("u", "unsigned ", 1)}
    if not vector or len(parameters) != 2 or any(each.type not in {vector, *element} for each in parameters):
        return []
    operands = [
        [f"{each.name}.{field}" if each.type == vector else each.name for each in parameters]
        for field in "xyzw"[: int(vector[-1])]
    ]
    terms = [sign.join(pair) for pair in operands]
    if sign.endswith("=") and sign not in ("==", "!="):
        return [f"{{{';'.join(terms)};{ending}}}" for ending in ("", f"return{parameters[0].name};")]
    lists = [",".join(terms), *([",".join(sign.join(pair[::-1]) for pair in operands)] if sign in "+*" else [])]
    return [body for each in lists for body in (f"{{returnmake_{vector}({each});}}", f"{{return{{{each}}};}}")]
