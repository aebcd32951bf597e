"""Ends a function that promises a number and returns none. nvcc only warns; clang takes its calls as unreachable."""

import re
from collections.abc import Iterator

from translations.targets.hip.passage import Rewrite

_NUMBER = r"int\d+_t|uint\d+_t|int|unsigned|long|short|char|bool|float|double|size_t|cudaError_t"
_HEAD = re.compile(rf"({_NUMBER})\s+(\w+)\s*\(")
_WORD_START = re.compile(r"\b")  # inside _HEAD, it would stop the search from skipping ahead
_BODY = re.compile(r"\)\s*(?:const\s*)?\{")
# An `#if` may hide a brace, and a macro may hold the return.
_MAY_LEAVE = re.compile(r"return|RETURN|\b(?:throw|exit|abort|__trap|__builtin_unreachable)\b|#\s*if")
_INDENT = re.compile(r"\n([ \t]*)\S")
_ENDINGS = {"cudaError_t": "return hipSuccess;", "bool": "return false;"}


def apply(rewrite: Rewrite) -> None:
    source = rewrite.source
    for head in () if rewrite.surroundings.path.endswith(".c") else _heads(source.code):
        body = _BODY.match(source.code, source.closers.get(head.end() - 1, head.start()))
        if not body or (close := source.closers.get(body.end() - 1)) is None or head[2] == "main":
            continue
        if not _MAY_LEAVE.search(source.code, body.end(), close) and not source.directives.at(head.start()):
            line, ending = source.line_start(close), _ENDINGS.get(head[1], "return 0;")
            indent = _INDENT.search(source.code, body.end(), close + 1)
            if indent and not source.text[line:close].strip():
                rewrite.insert(line, f"{indent[1]}{ending}{source.newline}", "missing-return", head[2])
            else:
                rewrite.insert(close, f"{ending} ", "missing-return", head[2])


def _heads(code: str) -> Iterator[re.Match[str]]:
    """Only the statements that open a body are searched, which is several times quicker."""
    searched = 0
    for body in _BODY.finditer(code):
        start = max(code.rfind(";", searched, body.start()), searched)
        heads = _HEAD.finditer(code, start, body.start())
        yield from (head for head in heads if _WORD_START.match(code, head.start()))
        searched = body.end()
