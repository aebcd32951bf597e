"""Finds the calls that rely on overloads which CUDA's headers have and HIP's lack."""

import re
from collections.abc import Callable, Iterator
from functools import cache, partial

from translations.targets.hip.execution_spaces import device_function
from translations.targets.hip.ownership import Role, role_at
from translations.targets.hip.source import Source, Token

_MIN_MAX = frozenset({"min", "max"})
_DEVICE_ONLY = ("rsqrt", "rcbrt", "sinpi", "cospi", "sincospi", "erfinv", "erfcinv", "erfcx", "normcdf", "normcdfinv")
_FUNCTIONS = _MIN_MAX | {"pow"} | {name + suffix for name in _DEVICE_ONLY for suffix in ("", "f")}
_STANDARD = frozenset(
    """acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh erf erfc exp exp2 expm1 fabs fdim floor fma
    fmax fmin fmod frexp hypot ldexp lgamma log log10 log1p log2 logb modf nearbyint nextafter pow remainder remquo rint
    round scalbn sin sinh sqrt tan tanh tgamma trunc""".split()  # noqa: SIM905
)
_USES_STD = re.compile(r"using\s+namespace\s+std\b")
_OPERAND = re.compile(r"\.?\d(?:[eE][-+]|[\w.])*|[\w.]+")
_NO_TYPES = ("return", "else", "case")
_RANKS = ("int", "float", "double")


def own_functions(source: Source) -> set[str]:
    """Those that the file replaces for every type, by a macro or a template of its own."""
    own = set()
    for token in source.find(_FUNCTIONS):
        role = role_at(source, token)
        head = source.code[max(token.start - 200, 0) : token.start]
        if role == Role.MACRO or (
            role == Role.FUNCTION
            and source.enclosing(token.start) is None
            and not source.directives.is_conditional(token.start)
            and (token.text not in _MIN_MAX or re.search(r"template\s*<[^<>,]*,[^;{}]*\Z", head))
        ):
            own.add(token.text)
    return own


def calls_in_need(source: Source) -> list[Token]:
    """The first call of each function that HIP may resolve otherwise than CUDA, or not at all."""
    found: dict[str, Token] = {}
    types = cache(partial(_declared_types, source))
    for token in source.find(_FUNCTIONS):
        if token.text in found or source.is_member(token) or role_at(source, token):
            continue
        if not (arguments := source.arguments(token)):
            continue
        kinds = [_type_of(argument.text, types) for argument in arguments]
        if _is_resolved_otherwise(source, token, kinds):
            found[token.text] = token
    return list(found.values())


def _is_resolved_otherwise(source: Source, call: Token, kinds: list[str | None]) -> bool:
    on_device = device_function(source, call.start) is not None
    if call.text in _MIN_MAX:
        is_one_type = len(set(kinds)) == 1 and None not in kinds
        is_served = set(kinds) == {"int"} or (is_one_type and (on_device or _USES_STD.search(source.code)))
        return len(kinds) == 2 and not is_served
    if call.text == "pow":
        return on_device and len(kinds) == 2 and kinds[0] in ("float", None) and kinds[1] in ("int", None)
    return not on_device or (call.text in _DEVICE_ONLY and len(kinds) == 1 and kinds[0] in ("float", None))


def standard_calls_on_floats(source: Source) -> Iterator[Token]:
    """Those like `sqrt(x)`, where `x` may be a float. Without <math.h>, HIP's host has only the one for doubles."""
    if (calls := source.find(_STANDARD)) and not _USES_STD.search(source.code):
        types = cache(partial(_declared_types, source))
        for call in calls:
            arguments = source.arguments(call)
            is_global = not source.is_member(call) and not source.qualifier(call) and not role_at(source, call)
            if arguments and is_global and _type_of(arguments[0].text, types) in ("float", None):
                yield call


def _declared_types(source: Source, name: str) -> set[str]:
    """A product reads like a pointer's declaration, which only makes the name's type unknown."""
    kinds = set()
    for token in source.find({name}):
        kind = source.before(token)
        kind = source.before(kind) if kind.text in ("*", "&") else kind
        if kind.is_word and kind.text not in _NO_TYPES and source.after(token).text.startswith(tuple("=;,)[")):
            kinds.add("" if source.before(kind).text in ("unsigned", "long") else kind.text)
    return kinds


def _type_of(code: str, types: Callable[[str], set[str]]) -> str | None:
    """Known only where each name in the expression is declared with one plain type throughout the file."""
    kinds = set()
    for operand in _OPERAND.findall(re.sub(r"\[[^\[\]]*\]", "", code)):
        if re.fullmatch(r"\d{1,9}", operand):
            kinds.add("int")
        elif re.fullmatch(r"\d*\.\d*(?:[eE][-+]?\d+)?f?", operand):
            kinds.add("float" if operand.endswith("f") else "double")
        elif operand not in _MIN_MAX:
            declared = types(operand)
            kinds |= declared if len(declared) == 1 else {""}
    return max(kinds, key=_RANKS.index) if kinds and kinds <= set(_RANKS) else None
