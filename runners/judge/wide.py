"""A hidden input with floats up to the thousands, for the clamps and branches that values near the known ones miss.

It looks for gross faults only. So it is compared loosely, and used only where the original is well-conditioned on it.
"""

from functools import cached_property, partial

import numpy as np

from runners.judge.elements import Bytes, FloatFormat, Values, columns, typical_size
from runners.judge.hidden import TICK_FACTOR, TICK_MARGIN, Random
from runners.judge.memory import joined
from runners.judge.nudging import changeable_inputs, nudged, with_floats
from runners.judge.reference import Original, Reference, Touched, references
from runners.launches import Conditions, Pages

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
        launch = with_floats(self, partial(nudged, np.random.default_rng(0)))
        limit = TICK_FACTOR * self.replays[0].ticks + TICK_MARGIN
        ((after_nudge,),) = self._original.replay([launch], [Conditions(max_ticks=limit)])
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
    read = (column for each in changeable_inputs(known) for column in columns(each.read, each.elements, each.declared))
    if not any(column.format for column in read):
        return None
    random = np.random.default_rng([seed, 2])
    for largest in LARGEST:
        for signs in ((-1, 1), (1,)):
            launch = with_floats(known, partial(_drawn, random, largest, signs), keep_order=True)
            (plain,) = references(original, [launch], TICK_FACTOR * known.replays[0].ticks + TICK_MARGIN)
            wide = WideReference(original, launch, plain.replays)
            if not wide.fault and wide.is_well_conditioned and wide.is_unlike(known):
                return wide
    return None


def _drawn(random: Random, largest: int, signs: tuple[int, ...], values: Values, _: FloatFormat) -> Values:
    drawn: Values = largest * 10 ** random.uniform(-DECADES, 0, len(values)) * random.choice(signs, len(values))
    return drawn
