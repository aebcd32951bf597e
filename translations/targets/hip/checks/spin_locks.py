"""Loops in which a thread waits for another, which never runs if it is in the same wave."""

import re

from translations.targets.hip.execution_spaces import blocks_around
from translations.targets.hip.passage import Passage
from translations.targets.hip.source import Source, Token

_ATOMICS = frozenset({"atomicCAS", "atomicExch", "atomicAdd", "atomicOr"})
_CONSTANT = re.compile(r"-?\d\w*|[A-Z][A-Z_0-9]*|k[A-Z]\w*|false|true")
_ONE_THREAD = re.compile(r"\bif\s*\(\s*(?:threadIdx\.x\s*==\s*0|0\s*==\s*threadIdx\.x|!\s*threadIdx\.x)\s*[)&]")
_POLL = re.compile(r"\bvolatile\b[^;(){}]*?(\w+)\s*[=;,)\[]")
_IDLE = re.compile(r"\s*(?:;|\{\s*;?\s*\})")


def check(passage: Passage) -> None:
    source = passage.source
    if source.words.isdisjoint(_ATOMICS | {"volatile", "load", "exchange"}):
        return
    for loop in source.find({"while"}):
        opener = source.after(loop)
        close = source.closers.get(opener.start)
        if close is None or passage.on_host(loop.start) or not _waits(source, loop, source.span(opener.end, close)):
            continue
        if not any(_ONE_THREAD.search(head) for head, _ in blocks_around(source, loop.start)):
            passage.report("spin-lock", loop)


def _waits(source: Source, loop: Token, test: Token) -> bool:
    previous = source.before(loop)
    end = source.closers[source.after(loop).start] + 1
    is_idle = bool(_IDLE.match(source.code, end))
    body = ""
    brace = source.enclosing(previous.start) if previous.text == "}" else None
    if brace is not None and source.before(Token("{", brace, brace + 1)).text == "do":
        body = source.code[brace : previous.end]
        is_idle = bool(_IDLE.match(body))
    # `do { old = atomicCAS(lock, 0, 1); } while (old);` is the same lock, unless the body also releases it.
    start = previous.end - len(body) if body.count(";") == 1 else test.start
    for match in re.finditer(r"\batomic(CAS|Exch|Add|Or)\b", source.code[start : test.end]):
        arguments = source.arguments(source.span(start + match.start(), start + match.end())) or []
        value = arguments[1].text if len(arguments) > 1 else ""
        takes_lock = match[1] in ("CAS", "Exch") and all(_CONSTANT.fullmatch(each.text) for each in arguments[1:])
        if value and (takes_lock or (match[1] in ("Add", "Or") and value in ("0", "0u"))):
            return True
    if is_idle and re.search(r"(?:\.|->)\s*(?:load|exchange)\s*\(", test.text):
        return True
    words = set(re.findall(r"\w+", test.text))
    is_still = is_idle and not re.search(r"\+\+|--|atomic", test.text)
    return is_still and ("volatile" in words or not words.isdisjoint(_POLL.findall(source.code)))
