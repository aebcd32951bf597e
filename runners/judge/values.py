"""Compares a port's numbers with the original's, allowing only for what moves between runs of the original itself."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from runners.judge.elements import Bytes, Column, Flags, Values, typical_size
from runners.judge.outcomes import Mismatch, Outcome, agrees, differs, unproven

MAP_STRETCHES = 64
FLOOR_EPSILONS = 4
SMALL_QUANTILE = 0.02
SMALLEST_NORMAL = 2.0**-126  # one chip may flush to zero what another keeps
SPREAD_FACTOR = 2
MOST_ROUNDED_SHARE = 0.01
# A few runs cannot show every element that may move. Strays this many times rarer than those seen to are no proof.
STRAY_RATIO = 4


class Expectation:
    """What one column of a buffer should hold.

    `runs` are the original's results under several thread orders, and `rounded` gives them under other rounding
    modes. `position` turns an offset into the compared bytes into one into the buffer.
    """

    def __init__(
        self,
        name: str,
        column: Column,
        runs: Sequence[Bytes],
        rounded: Callable[[], Sequence[Bytes]],
        position: Callable[[int], int] = int,
        input_size: float = 0.0,
    ) -> None:
        self.name = name
        self.column = column
        self.values, *self._reordered = (column.read(run) for run in runs)
        self._rounded = rounded
        self._position = position
        self._scale = (typical_size(self.values) or input_size) if column.format else 0.0

    @cached_property
    def unstable(self) -> Flags:
        """The elements that depend on the order of threads by more than rounding."""
        return self._moved_too_far(self._reordered)

    @property
    def is_left_to_chance(self) -> bool:
        """Whether the order of threads decides the values, and not just where they lie."""
        return bool(self.unstable.any()) and not self._is_permuted

    @property
    def is_sensitive(self) -> bool:
        """Whether rounding moves some element by more than can be judged."""
        return bool(self._moved_too_far([self.column.read(run) for run in self._rounded()]).any())

    def tells_apart(self, data: Bytes) -> bool:
        """Whether `data` is wrong in some element that is neither NaN nor left to chance."""
        got = self.column.read(data)
        if self._is_permuted and not self._same_when_sorted(got, self.values):
            return True
        wrong = ~self._close(got, self.values, self._spread(self._reordered)) & ~self.unstable
        return bool((wrong & (self.values == self.values)).any())

    def judge(self, data: Bytes) -> Outcome:
        got = self.column.read(data)
        unstable = int(self.unstable.sum())
        wrong = ~self._close(got, self.values, self._spread(self._reordered)) & ~self.unstable
        if self._is_permuted:
            if not self._same_when_sorted(got, self.values):
                return differs(self._mismatch_when_sorted(got))
            # Where most of a stretch is shuffled, the rest of it stayed in place by chance.
            first, last = np.flatnonzero(self.unstable)[[0, -1]]
            by_chance = 2 * unstable > last - first and not wrong[:first].any() and not wrong[last:].any()
            if not wrong.any() or by_chance or 2 * unstable > len(got):
                return agrees(f"{self.name} was compared in any order, since atomics decide its order.")
        outcome = self._judge_by_rounding(got, wrong, unstable) if wrong.any() else agrees()
        if unstable and outcome.mismatch is None:
            return unproven(
                f"{unstable:,} of {len(got):,} elements of {self.name} change between runs of the original, with the "
                "order of threads or with memory that it never wrote."
            )
        return outcome

    def tolerance(self) -> Values:
        """How far each element may be off, for a check that has no judge at hand."""
        if self.column.format is None:
            return np.zeros(len(self.values))
        spread = self._spread([*self._reordered, *(self.column.read(run) for run in self._rounded())])
        allowed: Values = self.column.format.tolerance * np.abs(self.values) + self._floor + SPREAD_FACTOR * spread
        return np.nan_to_num(allowed, posinf=0)

    def _judge_by_rounding(self, got: Values, wrong: Flags, unstable: int) -> Outcome:
        others = [*self._reordered, *(self.column.read(run) for run in self._rounded())]
        sensitive = self._moved_too_far(others) & ~self.unstable
        wrong &= ~self._close(got, self.values, np.where(sensitive, 0, self._spread(others)))
        if not wrong.any():
            return agrees(f"{self.name} agrees to within what another rounding mode does to the original.")

        if (
            wrong.sum() <= MOST_ROUNDED_SHARE * len(got)
            and self._close(got, self.values, self._usual(others))[wrong].all()
        ):
            return agrees(f"{self.name} agrees to within what another rounding mode does to most of its elements.")

        strays = wrong & ~sensitive
        if STRAY_RATIO * strays.sum() > sensitive.sum() + unstable:
            return differs(self._mismatch(got, self.values, strays))
        every = np.stack([self.values, *others])
        between = (every.min(axis=0) <= got) & (got <= every.max(axis=0))
        count = int(wrong.sum())
        if between[wrong].all() and count <= MOST_ROUNDED_SHARE * len(got):
            return agrees(f"{count:,} of {len(got):,} elements of {self.name} hang on rounding, in the original too.")
        return unproven(
            f"{count:,} of {len(got):,} elements of {self.name} differ, but the original's own results there change "
            "with the rounding mode or the order of threads."
        )

    @cached_property
    def _is_permuted(self) -> bool:
        return bool(self.unstable.any()) and all(self._same_when_sorted(run, self.values) for run in self._reordered)

    def _same_when_sorted(self, one: Values, other: Values) -> bool:
        return bool(self._close(np.sort(one), np.sort(other)).all())

    def _close(self, got: Values, expected: Values, spread: Values | float = 0.0) -> Flags:
        """NaN agrees with NaN alone, and an infinity with itself alone."""
        same: Flags = got == expected
        format_ = self.column.format
        if format_ is None or same.all():
            return same
        with np.errstate(invalid="ignore", over="ignore"):
            allowed = format_.tolerance * np.abs(expected) + self._floor + SPREAD_FACTOR * spread
            near = np.isfinite(expected) & (np.abs(got - expected) <= allowed)
        close: Flags = same | near | (np.isnan(got) & np.isnan(expected))
        return close

    @cached_property
    def _floor(self) -> float:
        """What cancelling may leave of a typical value. Results far below that show that nothing cancelled."""
        assert self.column.format
        small = max(typical_size(self.values, SMALL_QUANTILE) or self._scale, SMALLEST_NORMAL)
        return FLOOR_EPSILONS * min(self.column.format.epsilon * self._scale, small)

    def _spread(self, runs: Sequence[Values]) -> Values | float:
        if self.column.format is None or not runs:
            return 0.0
        with np.errstate(invalid="ignore", over="ignore"):
            spread: Values = np.nan_to_num(np.abs(np.stack(runs) - self.values), posinf=0).max(axis=0)
        return spread

    def _usual(self, runs: Sequence[Values]) -> Values | float:
        """The median element's spread, outright or in proportion. A few runs move some far less, by chance."""
        if self.column.format is None:
            return 0.0
        spread, sizes = self._spread(runs), np.abs(self.values)
        with np.errstate(invalid="ignore", divide="ignore", over="ignore"):
            usual = np.maximum(np.median(spread), np.median(np.nan_to_num(spread / sizes, posinf=0)) * sizes)
            return np.where(spread, np.minimum(usual, self.column.format.loosest / SPREAD_FACTOR * sizes), 0)

    def _moved_too_far(self, runs: Sequence[Values]) -> Flags:
        format_ = self.column.format
        most = format_.loosest * np.maximum(np.abs(self.values), self._scale) / SPREAD_FACTOR if format_ else 0.0
        moved = np.zeros(len(self.values), bool)
        for run in runs:
            moved |= ~self._close(run, self.values, most)
        return moved

    def _mismatch(self, got: Values, expected: Values, wrong: Flags) -> Mismatch:
        first, size = int(wrong.argmax()), self.column.size
        index = self._position(int(self.column.slots[first]) * size) // size
        return mismatch(self.name, index, self.column.show(expected[first]), self.column.show(got[first]), wrong)

    def _mismatch_when_sorted(self, got: Values) -> Mismatch:
        got, expected = np.sort(got), np.sort(self.values)
        wrong = ~self._close(got, expected)
        first = int(wrong.argmax())
        shown = self.column.show(expected[first]), self.column.show(got[first])
        return mismatch(f"sorted({self.name})", first, *shown, wrong)


def mismatch(name: str, index: int, expected: str, got: str, wrong: Flags) -> Mismatch:
    stretches = np.array_split(wrong, min(MAP_STRETCHES, len(wrong)))
    spread = tuple(float(stretch.mean()) for stretch in stretches)
    return Mismatch(name, index, expected, got, int(wrong.sum()), len(wrong), spread)
