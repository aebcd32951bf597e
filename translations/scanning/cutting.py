"""Turning the pieces that a language's scanner picked out into units with keys, markers and byte ranges."""

import hashlib
import posixpath
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from translations.scanning.assembly import MARKER
from translations.scanning.encoding import byte_length, byte_order_mark
from translations.scanning.units import Unit, UnitKind

_LONGEST_NAME = 120


class Cut(NamedTuple):
    """A stretch of a file's text that becomes a unit of its own."""

    start: int
    end: int
    kind: UnitKind
    name: str
    scope: str  # such as "outer::inner::"
    signature: str  # tells namesakes apart, whatever their order and bodies
    kernels: tuple[str, ...] = ()


def cut_units(path: str, text: str, encoding: str, cuts: Sequence[Cut], rest: UnitKind) -> tuple[Unit, ...]:
    """One unit of kind `rest` for all that is not cut out, then one for each cut. Cuts are in order and disjoint."""
    units = []
    outer_parts = []
    outer_ranges = []
    position, line = 0, 1
    outer_start, byte = 0, len(byte_order_mark(encoding))
    for cut, key, marker in zip(cuts, _keys(path, cuts), _markers(text, cuts), strict=True):
        gap, own = text[position : cut.start], text[cut.start : cut.end]
        line += gap.count("\n")
        start = byte + byte_length(gap, encoding)
        byte = start + byte_length(own, encoding)
        name = cut.name[:_LONGEST_NAME]
        units.append(Unit(key, cut.kind, name, path, own, line, ((start, byte),), marker, cut.kernels))
        outer_parts += [gap, marker]
        outer_ranges.append((outer_start, start))
        position, outer_start = cut.end, byte
        line += own.count("\n")
    outer_parts.append(text[position:])
    outer_ranges.append((outer_start, byte + byte_length(text[position:], encoding)))
    ranges = tuple((start, end) for start, end in outer_ranges if start < end)
    return (Unit(f"{path}::{rest}", rest, posixpath.basename(path), path, "".join(outer_parts), 1, ranges), *units)


def _keys(path: str, cuts: Sequence[Cut]) -> list[str]:
    plain = [f"{path}::{cut.kind}:{(cut.scope + cut.name)[-_LONGEST_NAME:]}" for cut in cuts]
    namesakes = Counter(plain)
    seen: Counter[str] = Counter()
    keys = []
    for key, cut in zip(plain, cuts, strict=True):
        if namesakes[key] > 1:
            key += "@" + hashlib.sha256(cut.signature.encode()).hexdigest()[:8]
        seen[key] += 1
        keys.append(key if seen[key] == 1 else f"{key}#{seen[key]}")
    return keys


def _markers(text: str, cuts: Sequence[Cut]) -> list[str]:
    taken = set(MARKER.findall(text))
    counts: Counter[str] = Counter()
    markers = []
    for cut in cuts:
        # A star could end the comment, and a slash could pair with one.
        label = f"{cut.kind} {cut.name[:_LONGEST_NAME]}".replace("*", " times").replace("/", " divide")
        while True:
            counts[label] += 1
            marker = f"/* [{label}] */" if counts[label] == 1 else f"/* [{label} #{counts[label]}] */"
            if marker not in taken:
                break
        taken.add(marker)
        markers.append(marker)
    return markers
