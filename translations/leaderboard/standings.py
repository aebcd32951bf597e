"""Rates with their intervals, and whether one producer did better than another."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean, geometric_mean
from typing import Literal

from runners.verdicts import Verdict
from translations.leaderboard.attempts import Attempt, Speed
from translations.leaderboard.problems import DIFFICULTIES
from translations.performance.statistics import SIGNIFICANCE, share


@dataclass(frozen=True, slots=True)
class Rate:
    """`low` and `high` are its 95% interval."""

    passed: int
    tried: int

    @classmethod
    def of(cls, outcomes: Iterable[bool]) -> "Rate":
        listed = list(outcomes)
        return cls(sum(listed), len(listed))

    @property
    def share(self) -> float:
        return self.passed / self.tried if self.tried else 0

    @property
    def low(self) -> float:
        return share(self.passed, self.tried).low if self.tried else 0

    @property
    def high(self) -> float:
        return share(self.passed, self.tried).high if self.tried else 1

    def __str__(self) -> str:
        return f"{self.share:.0%} ({100 * self.low:.0f} to {100 * self.high:.0f})"


@dataclass(frozen=True, slots=True)
class Standing:
    programs: int
    built: Rate
    matched: Rate
    kernels: Rate  # that match
    same_output: Rate | None  # of the programs that have a recording
    chrf: float | None  # the mean
    speeds: Sequence[Speed]  # one for each device, over the programs that it timed


@dataclass(frozen=True, slots=True)
class Comparison:
    """Of what both producers tried."""

    both: int
    neither: int
    gained: Sequence[str]  # that only the second matches
    lost: Sequence[str]

    @property
    def only_first(self) -> int:
        return len(self.lost)

    @property
    def only_second(self) -> int:
        return len(self.gained)

    @property
    def p_value(self) -> float:
        """McNemar's exact test, two-sided: only what one matches and the other does not tells them apart."""
        split, fewer = self.only_first + self.only_second, min(self.only_first, self.only_second)
        return min(2 * sum(math.comb(split, count) for count in range(fewer + 1)) / (1 << split), 1)

    @property
    def call(self) -> str:
        """Of the second."""
        if self.p_value >= SIGNIFICANCE:
            return "no measurable difference"
        return "better" if self.only_second > self.only_first else "worse"


def standing(attempts: Sequence[Attempt]) -> Standing:
    outputs = [each.same_output for each in attempts if each.same_output is not None]
    scores = [each.chrf for each in attempts if each.chrf is not None]
    return Standing(
        programs=len(attempts),
        built=Rate.of(each.built for each in attempts),
        matched=Rate.of(each.matches for each in attempts),
        kernels=Rate.of(_outcomes(attempts, "kernels").values()),
        same_output=Rate.of(outputs) if outputs else None,
        chrf=fmean(scores) if scores else None,
        speeds=_speeds([each.speed for each in attempts if each.speed]),
    )


def by(attempts: Sequence[Attempt], grouping: Literal["domain", "difficulty"]) -> dict[str, Standing]:
    """A held-out project is in no group."""
    groups = defaultdict(list)
    for attempt in attempts:
        groups[getattr(attempt, grouping)].append(attempt)
    order = sorted(filter(None, groups), key=DIFFICULTIES.index if grouping == "difficulty" else str)
    return {name: standing(groups[name]) for name in order}


def compare(
    first: Sequence[Attempt], second: Sequence[Attempt], unit: Literal["programs", "kernels"] = "programs"
) -> Comparison:
    before, after = _outcomes(first, unit), _outcomes(second, unit)
    pairs = {name: (before[name], after[name]) for name in sorted(before.keys() & after.keys())}

    def those(*outcome: bool) -> list[str]:
        return [name for name, pair in pairs.items() if pair == outcome]

    return Comparison(len(those(True, True)), len(those(False, False)), those(False, True), those(True, False))


def _outcomes(attempts: Sequence[Attempt], unit: str) -> dict[str, bool]:
    if unit == "programs":
        return {each.problem: each.matches for each in attempts}
    return {
        name if name.startswith(each.problem) else f"{each.problem}/{name}": verdict is Verdict.MATCHES
        for each in attempts
        for name, verdict in each.kernels.items()
    }


def _speeds(speeds: Sequence[Speed]) -> list[Speed]:
    summed = []
    for device in sorted({each.device for each in speeds}):
        own = [each for each in speeds if each.device == device]
        ratios = [each.ratio for each in own if each.ratio]
        summed.append(Speed(device, sum(each.milliseconds for each in own), geometric_mean(ratios) if ratios else None))
    return summed
