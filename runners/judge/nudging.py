"""Measures what the last bits of its inputs do to an original, which shows how well-conditioned it is on them."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property, partial

import numpy as np

from runners.judge.elements import Bytes, FloatFormat, Values, columns
from runners.judge.hidden import TICK_FACTOR, TICK_MARGIN, Random, address_bytes, describes_a_texture, ordered_like
from runners.judge.memory import joined
from runners.judge.reference import Reference, Touched
from runners.launches import Conditions, Launch, Replay

NUDGED_RUNS = 6


class HiddenReference(Reference):
    """Nobody chose a hidden input to be well-conditioned, and the two other roundings say too little about that."""

    def _rounded(self, buffer: Touched) -> list[Bytes]:
        runs = (buffer.window.after(replay, buffer.before) for replay in self._nudged_replays)
        return [*super()._rounded(buffer), *runs]

    @cached_property
    def _nudged_replays(self) -> list[Replay]:
        """The last bit of a half says nothing of how exact a float should be, so coarser inputs stay as they are."""
        outputs = [each.column.format.epsilon for _, each in self._expectations if each.column.format]
        change = partial(nudged, np.random.default_rng(0), coarsest=min(outputs, default=0))
        launches = [with_floats(self, change) for _ in range(NUDGED_RUNS if outputs else 0)]
        limit = TICK_FACTOR * self.replays[0].ticks + TICK_MARGIN
        replays = self._original.replay(launches, [Conditions(max_ticks=limit)]) if launches else []
        return [replay for (replay,) in replays if replay.fault is None or replay.fault.survived]


def nudged(random: Random, values: Values, format_: FloatFormat, coarsest: float = 1) -> Values:
    moved: Values = values * (1 + format_.epsilon * random.choice((-1, 1), len(values)))
    return moved if format_.epsilon <= coarsest else values


def changeable_inputs(reference: Reference) -> Iterator[Touched]:
    for each in reference.buffers:
        if each.read.any() and not each.window.buffer.pristine and not describes_a_texture(each, reference.launch):
            yield each


def with_floats(
    reference: Reference, change: Callable[[Values, FloatFormat], Values], *, keep_order: bool = False
) -> Launch:
    data = {id(each): each.window.data(reference.launch.memory) for each in reference.buffers}
    for each in changeable_inputs(reference):
        own = data[id(each)]
        for column in columns(each.read & ~address_bytes(own), each.elements, each.declared):
            if column.format:
                old = column.read(own)
                new = change(old, column.format)
                is_whole = len(old) * column.size == each.window.buffer.size
                column.write(own, ordered_like(old, new, None if is_whole else column.slots) if keep_order else new)
    return replace(reference.launch, memory=joined([(each.window, data[id(each)]) for each in reference.buffers]))
