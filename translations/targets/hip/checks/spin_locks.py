"""Loops in which a thread waits for another, which never runs if it is in the same wave."""

import re
from collections.abc import Iterator

from translations.targets.hip.execution_spaces import blocks_around
from translations.targets.hip.passage import Passage
from translations.targets.hip.source import Source, Token

_CONSTANT = re.compile(r"-?\d\w*|[A-Z][A-Z_0-9]*|k[A-Z]\w*|false|true")
_ONE_THREAD = re.compile(r"\bif\s*\(\s*(?:threadIdx\.x\s*==\s*0|0\s*==\s*threadIdx\.x|!\s*threadIdx\.x)\s*[)&]")
_POLL = re.compile(r"\bvolatile\b[^;(){}]*?(\w+)\s*[=;,)\[]")
_CALLED = re.compile(r"(\w+)\s*\(")
_BODY = re.compile(r"\)\s*(?:(?:const|volatile|noexcept)\s*)*\{")
_LIKE_A_LOCK = re.compile(r"(?i)try_?lock|acquire|volatile")
_IDLE = re.compile(r"\s*(?:;|\{\s*;?\s*\})")


def check(passage: Passage) -> None:
    source = passage.source
    for token in (*_waiting_loops(source), *_waiting_calls(source)):
        heads = (head for head, _ in blocks_around(source, token.start))
        if not passage.on_host(token.start) and not any(map(_ONE_THREAD.search, heads)):
            passage.report("spin-lock", token)


def _waiting_loops(source: Source) -> Iterator[Token]:
    for loop in source.find({"while"}):
        opener = source.after(loop)
        close = source.closers.get(opener.start)
        if close is not None and _waits(source, loop, source.span(opener.end, close)):
            yield loop


def _waiting_calls(source: Source) -> Iterator[Token]:
    """An atomic object's `wait` takes the old value, where a group's or a pipeline's takes nothing."""
    if not source.words.isdisjoint({"atomic", "atomic_ref"}):
        yield from (call for call in source.find({"wait"}) if source.is_member(call) and source.arguments(call))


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
    if _locks_or_polls(source, start, test.end):
        return True
    if is_idle and any(_is_lock_function(source, name) for name in _CALLED.findall(test.text)):
        return True
    if is_idle and re.search(r"(?:\.|->)\s*(?:load|exchange)\s*\(", test.text):
        return True
    words = set(re.findall(r"\w+", test.text))
    is_still = is_idle and not re.search(r"\+\+|--|atomic", test.text)
    return is_still and ("volatile" in words or not words.isdisjoint(_POLL.findall(source.code)))


def _locks_or_polls(source: Source, start: int, end: int) -> bool:
    for match in re.finditer(r"\batomic(CAS|Exch|Add|Or)\b", source.code[start:end]):
        arguments = source.arguments(source.span(start + match.start(), start + match.end())) or []
        value = arguments[1].text if len(arguments) > 1 else ""
        takes_lock = match[1] in ("CAS", "Exch") and all(_CONSTANT.fullmatch(each.text) for each in arguments[1:])
        if value and (takes_lock or (match[1] in ("Add", "Or") and value in ("0", "0u"))):
            return True
    return False


def _is_lock_function(source: Source, name: str) -> bool:
    """By its name, or by its body if that is in this file."""
    heads = (source.closers.get(source.after(use).start) for use in source.find({name}))
    bodies = (body for end in heads if end and (body := _BODY.match(source.code, end)))
    return bool(_LIKE_A_LOCK.search(name)) or any(
        _locks_or_polls(source, body.end(), source.closers.get(body.end() - 1, body.end())) for body in bodies
    )
