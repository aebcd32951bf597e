"""Makes tests of the compiler, chip and toolkit select what they did for sm_90 with CUDA 13.0."""

import re
from itertools import pairwise

from translations.targets.hip.directives import CONDITIONS, Directive
from translations.targets.hip.guards import CLANG, Guard, clang_tests, guard_uses, guards
from translations.targets.hip.integer_expressions import evaluate
from translations.targets.hip.passage import Rewrite
from translations.targets.hip.source import Source, Token

_DEFINED = re.compile(r"\bdefined\s*(?:\(\s*(\w+)\s*\)|(\w+))")
# Where one is defined, so are those before it. That leaves four ways in which a file can be compiled.
_HIP_MACROS = ("HIP_VERSION", "__HIPCC__", "__HIP_DEVICE_COMPILE__")
_SETTINGS = [_HIP_MACROS[:count] for count in range(len(_HIP_MACROS) + 1)]
_TESTS: dict[tuple[bool | None, ...], str] = {
    (False,) * len(_SETTINGS): "0",
    (True,) * len(_SETTINGS): "1",
    **{tuple(name in setting for setting in _SETTINGS): f"defined({name})" for name in _HIP_MACROS},
    **{tuple(name not in setting for setting in _SETTINGS): f"!defined({name})" for name in _HIP_MACROS},
}


def apply(rewrite: Rewrite) -> None:
    source, tokens = rewrite.source, guard_uses(rewrite)
    for_nvcc = [test for _, test in clang_tests(source) if "__CUDACC__" in test.rest]
    if not tokens and not for_nvcc:
        return
    known = {**guards(), "__CUDACC__": Guard(1, "__HIPCC__"), CLANG: Guard(0, "")}
    known |= dict.fromkeys(rewrite.surroundings.language.get("undefined", ()), Guard(0, ""))
    tests = [source.directives.at(token.start) for token in tokens]
    for condition in dict.fromkeys(test for test in (*tests, *for_nvcc) if test and test.keyword in CONDITIONS):
        _restate(rewrite, condition, known)
    for token, test in zip(tokens, tests, strict=True):
        previous, guard = source.before(token), guards()[token.text]
        is_tested = test is not None and test.keyword in CONDITIONS
        if (is_tested and test and test.keyword.endswith("def")) or "defined" in (
            previous.text,
            source.before(previous).text if previous.text == "(" else "",
        ):
            text = guard.hip
        elif token.text == "__CUDA_ARCH__":
            text = "CROSSWARP_CUDA_ARCH"
        else:
            text = f"{(known[token.text] if is_tested else guard).value} /* {token.text} */"
        rewrite.replace(token.start, token.end, text, "guard-kept", token.text)


def _restate(rewrite: Rewrite, test: Directive, known: dict[str, Guard]) -> None:
    source = rewrite.source
    keyword = source.after(Token("#", test.start, test.start + 1))
    whole = source.span(keyword.end, test.end)
    if keyword.text.endswith("def"):
        if whole.text in known and not known[whole.text].hip:
            text = f"{keyword.text.removesuffix('def').removesuffix('n')} {int(keyword.text.endswith('ndef'))}"
            rewrite.replace(keyword.start, whole.end, f"{text} /* was {whole.text} */", "guard-kept", whole.text)
        return
    waiting = [whole]
    while waiting:
        part = waiting.pop()
        words = set(re.findall(r"\w+", part.text)) & {*guards(), CLANG}
        compares = not words.isdisjoint(re.findall(r"\w+", _DEFINED.sub("", part.text)))
        if not compares and all(known[word].hip for word in words):
            continue  # `defined` alone needs only the other name
        if restated := _TESTS.get(tuple(_holds(part.text, known, setting) for setting in _SETTINGS)):
            was = " ".join(part.text.split())
            space = " " if part.start == keyword.end else ""
            rewrite.replace(part.start, part.end, f"{space}{restated} /* was {was} */", "guard-kept", was)
        else:
            waiting += _operands(source, part)


def _holds(code: str, known: dict[str, Guard], setting: tuple[str, ...]) -> bool | None:
    def is_defined(match: re.Match[str]) -> str:
        name = match[1] or match[2]
        return str(int(known[name].hip in setting)) if name in known else name

    values = {name: guard.value if guard.hip in setting else 0 for name, guard in known.items()}
    value = evaluate(_DEFINED.sub(is_defined, code), values.get)
    return None if value is None else bool(value)


def _operands(source: Source, part: Token) -> list[Token]:
    """The parts of a logical expression, of which only the truth matters."""
    outer, position = "", part.start
    while position < part.end:
        end = min(source.closers.get(position, position) + 1, part.end)
        outer += source.code[position] * (end - position)
        position = end
    for sign in ("||", "&&"):
        if sign in outer and "?" not in outer:
            cuts = [-2, *(match.start() for match in re.finditer(re.escape(sign), outer)), len(outer)]
            return [source.span(part.start + a + 2, part.start + b) for a, b in pairwise(cuts)]
    opener = part.start + outer.find("(")
    if re.fullmatch(r"[!\s]*\(+", outer) and source.closers.get(opener) == part.end - 1:
        return [source.span(opener + 1, part.end - 1)]
    return []
