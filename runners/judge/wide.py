"""A hidden input with floats up to the thousands, for the clamps and branches that values near the known ones miss.

It looks for gross faults only. So it is compared loosely, and used only where the original is well-conditioned on it.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property, partial

import numpy as np

from runners.judge.elements import Bytes, FloatFormat, Values, columns, typical_size
from runners.judge.hidden import TICK_FACTOR, TICK_MARGIN, Random, address_bytes, describes_a_texture, ordered_like
from runners.judge.memory import joined
from runners.judge.reference import Original, Reference, Touched, references
from runners.launches import Conditions, Launch, Pages

LARGEST = (4000, 60)  # the second is for exponentials and halves, which overflow on the first
DECADES = 3.5
LOOSENESS = 0.1  # of the most that the judge lets rounding move a value
SMALLEST_TYPICAL = 1e-20  # below this, results hang on how a chip treats denormals


class WideReference(Reference):
    """A port may also be off by what the inputs' last bits do to the original, and by a small share of each value."""

    @cached_property
    def alternatives(self) -> list[Pages]:
        """Other results that are as good as the original's."""
        loose = []
        for each in self.buffers:
            data = each.window.after(self.replays[0], each.before).copy()
            for column in columns(each.written, each.elements, each.declared):
                if column.format:
                    values = column.read(data)
                    sizes = np.maximum(np.abs(values), typical_size(values))
                    column.write(data, values - np.copysign(LOOSENESS * column.format.loosest * sizes, values))
            loose.append((each.window, data))
        nudged = _with_floats(self, partial(_nudged, np.random.default_rng(0)))
        limit = TICK_FACTOR * self.replays[0].ticks + TICK_MARGIN
        ((after_nudge,),) = self._original.replay([nudged], [Conditions(max_ticks=limit)])
        replays = (*self._rounded_replays, after_nudge)
        runs = ([(each.window, each.window.after(replay, each.before)) for each in self.buffers] for replay in replays)
        return [*map(joined, runs), joined(loose)]

    @property
    def is_well_conditioned(self) -> bool:
        if any(replay.fault or replay.races or replay.printed for replay in self.replays) or not self.is_stable:
            return False
        floats = [expectation.values for _, expectation in self._expectations if expectation.column.format]
        if any(not np.isfinite(values).all() or 0 < typical_size(values) < SMALLEST_TYPICAL for values in floats):
            return False
        return not any(expectation.is_sensitive for _, expectation in self._expectations)

    def _rounded(self, buffer: Touched) -> list[Bytes]:
        return [buffer.window.data(each) for each in self.alternatives]


def wide_reference(original: Original, known: Reference, seed: int) -> WideReference | None:
    """The widest on which the original is well-conditioned, with both signs if it can be."""
    if not any(column.format for each in _inputs(known) for column in columns(each.read, each.elements, each.declared)):
        return None
    random = np.random.default_rng([seed, 2])
    for largest in LARGEST:
        for signs in ((-1, 1), (1,)):
            launch = _with_floats(known, partial(_drawn, random, largest, signs), keep_order=True)
            (plain,) = references(original, [launch], TICK_FACTOR * known.replays[0].ticks + TICK_MARGIN)
            wide = WideReference(original, launch, plain.replays)
            if not wide.fault and wide.is_well_conditioned and wide.is_unlike(known):
                return wide
    return None


def _drawn(random: Random, largest: int, signs: tuple[int, ...], values: Values, _: FloatFormat) -> Values:
    drawn: Values = largest * 10 ** random.uniform(-DECADES, 0, len(values)) * random.choice(signs, len(values))
    return drawn


def _nudged(random: Random, values: Values, format_: FloatFormat) -> Values:
    nudged: Values = values * (1 + format_.epsilon * random.choice((-1, 1), len(values)))
    return nudged


def _inputs(reference: Reference) -> Iterator[Touched]:
    for each in reference.buffers:
        if each.read.any() and not each.window.buffer.pristine and not describes_a_texture(each, reference.launch):
            yield each


def _with_floats(
    reference: Reference, change: Callable[[Values, FloatFormat], Values], *, keep_order: bool = False
) -> Launch:
    data = {id(each): each.window.data(reference.launch.memory) for each in reference.buffers}
    for each in _inputs(reference):
        own = data[id(each)]
        for column in columns(each.read & ~address_bytes(own), each.elements, each.declared):
            if column.format:
                old = column.read(own)
                new = change(old, column.format)
                is_whole = len(old) * column.size == each.window.buffer.size
                column.write(own, ordered_like(old, new, None if is_whole else column.slots) if keep_order else new)
    return replace(reference.launch, memory=joined([(each.window, data[id(each)]) for each in reference.buffers]))
