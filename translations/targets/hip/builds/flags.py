"""Finds nvcc's flags in a stretch of any build language, and says what each becomes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache

from translations.targets.hip.builds.document import Edit, Note
from translations.targets.hip.builds.libraries import table

DEFAULT_CHIPS = ("gfx1100", "gfx942")
PLATFORM_MACRO = "__HIP_PLATFORM_AMD__"

_JOINED_TO_A_LIST = r"(?<!,)-[DUIL](?=[^\s,]+,[\w./$])"
_NAME = re.compile(rf"(?<![\w./+\\)}}-])(?:(?P<joined>{_JOINED_TO_A_LIST})|--?[A-Za-z][\w-]*(?![\w.+/$]))")
_GAP = re.compile(r'=|[\s;]+|"\s+"')  # the last is between two quoted arguments of CMake's
_NO_GAP = re.compile("")
_QUOTED = re.compile(r"""\\"[^"]*\\"|"[^"]*"|'[^']*\'""")
_CLOSERS = {"(": ")", "{": "}", "[": "]"}


@dataclass(frozen=True, slots=True)
class Flag:
    key: str
    names: str = ""
    shared: str = ""
    value: str = ""
    to: str | None = None
    values: dict[str, str] = field(default_factory=dict)
    why: str = ""


@dataclass(frozen=True, slots=True)
class Use:
    flag: Flag
    start: int
    end: int
    written: str
    value: str

    @property
    def is_architecture(self) -> bool:
        return self.flag.key.endswith("architecture")

    @property
    def words(self) -> list[str]:
        value = _unquoted(self.value)
        if self.flag.to == "{items}":
            return _items(value)
        if "{item}" in (to := self.flag.to or ""):
            return [word.replace("{item}", item) for item in _items(value) for word in to.split()]
        if self.flag.key == "linker-flags":
            return [f"-Wl,{','.join(_items(value))}"]
        chosen = next((new for old, new in self.flag.values.items() if old in _items(value)), self.flag.to or "")
        return [word.replace("{}", self.value) for word in chosen.split()]

    @property
    def note(self) -> Note | None:
        outcome = f"became {' '.join(self.words)}." if self.words else "was dropped."
        return Note("build-option", self.written, f"{outcome} {self.flag.why}") if self.flag.why else None

    def edit(self, joiner: str = " ") -> Edit:
        return Edit(self.start, self.end, joiner.join(self.words), self.note)


@cache
def flags() -> dict[str, Flag]:
    entries = (Flag(key, **entry) for key, entry in table("flags.toml").items())
    return {name: flag for flag in entries for name in f"{flag.names} {flag.shared}".split()}


def flag_uses(code: str, start: int, end: int, *, for_nvcc: bool) -> Iterator[Use]:
    """The flags that clang would not take as they are. `for_nvcc` says that nvcc is known to read this stretch."""
    while match := _NAME.search(code, start, end):
        start, flag = match.end(), flags().get(match[0])
        if flag is None or (not for_nvcc and match[0] in flag.shared.split()):
            continue
        value, stop = "", start
        if flag.value:
            gap = (_NO_GAP if match["joined"] else _GAP).match(code, start, end)
            stop = _word_end(code, gap.end(), end) if gap else start
            value = code[gap.end() : stop] if gap else ""
            if not re.fullmatch(flag.value, value, re.DOTALL) or value.startswith(","):
                continue
        use = Use(flag, match.start(), stop, " ".join(code[match.start() : stop].split()), value)
        start = stop
        is_clangs_too = flag.key == "linker-flags" and re.fullmatch(r"-Xlinker[\s;\"]+[^,\s]+", use.written)
        if not is_clangs_too and " ".join(use.words) != use.written:
            yield use


def _word_end(code: str, position: int, end: int) -> int:
    """A bracket or a quote that the word did not open belongs to the language around it."""
    first, open_brackets = position, []
    while position < end:
        character = code[position]
        if (position == first or code[position - 1] in "=,") and (quoted := _QUOTED.match(code, position, end)):
            position = quoted.end()
            continue
        if character in _CLOSERS:
            open_brackets.append(_CLOSERS[character])
        elif open_brackets:
            del open_brackets[len(open_brackets) - (character == open_brackets[-1]) :]
        elif character.isspace() or character in ")}];>|&\"'`":
            break
        position += 2 if character == "\\" else 1
    return min(position, end)


def _unquoted(value: str) -> str:
    return _QUOTED.sub(lambda quoted: quoted[0].strip("\\\"'"), value)


def _items(value: str) -> list[str]:
    """nvcc splits at commas, unless they are escaped. Those within a variable's brackets are make's."""
    items, depth = [""], 0
    for piece in re.findall(r"\\+,|.", value, re.DOTALL):
        depth += (piece in "({") - (piece in ")}")
        if depth == 0 and (piece.isspace() or (piece == "," and not items[-1].startswith("-Wl"))):
            items.append("")
        else:
            items[-1] += piece[-1]
    return [item for item in items if item]
