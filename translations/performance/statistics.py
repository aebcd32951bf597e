"""Says whether two sets of timings differ, and by how much."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from statistics import NormalDist

import numpy as np

SIGNIFICANCE = 0.05
SMALLEST_DIFFERENCE = 0.01  # with hundreds of repeats, where the code lies in memory is already "significant"
RESAMPLES = 2000


class Call(StrEnum):
    FASTER = "faster"
    SLOWER = "slower"
    SAME = "no measurable difference"


@dataclass(frozen=True, slots=True)
class Estimate:
    """With its 95% confidence interval."""

    value: float
    low: float
    high: float


@dataclass(frozen=True, slots=True)
class Comparison:
    ratio: Estimate  # of the medians: the port's time over the original's
    p_value: float


def median(samples: Sequence[float]) -> Estimate:
    """The interval comes from order statistics, and so assumes no distribution."""
    from scipy.stats import binom  # SciPy takes most of a second to load, and most processes never need it

    ordered = np.sort(samples)
    outside = max(int(binom.ppf(SIGNIFICANCE / 2, len(ordered), 0.5)) - 1, 0)
    return Estimate(float(np.median(ordered)), float(ordered[outside]), float(ordered[-1 - outside]))


def compare(original: Sequence[float], port: Sequence[float]) -> Comparison:
    """A two-sided Mann-Whitney U test, and a seeded bootstrap of the ratio."""
    from scipy.stats import mannwhitneyu

    generator = np.random.default_rng(0)
    before, after = (np.median(generator.choice(side, (RESAMPLES, len(side))), axis=1) for side in (original, port))
    low, high = np.quantile(after / before, [SIGNIFICANCE / 2, 1 - SIGNIFICANCE / 2])
    ratio = Estimate(float(np.median(port) / np.median(original)), float(low), float(high))
    all_equal = len({*original, *port}) == 1
    return Comparison(ratio, 1.0 if all_equal else float(mannwhitneyu(original, port).pvalue))


def cliffs_delta(first: Sequence[float], second: Sequence[float]) -> Estimate:
    """From -1 to 1: how much more often a sample of `first` is the larger than the smaller. A seeded bootstrap."""
    signs = np.sign(np.subtract.outer(first, second))
    generator = np.random.default_rng(0)
    rows, columns = (generator.multinomial(n, np.full(n, 1 / n), RESAMPLES) for n in signs.shape)
    resampled = ((rows @ signs) * columns).sum(axis=1) / signs.size
    low, high = np.quantile(resampled, [SIGNIFICANCE / 2, 1 - SIGNIFICANCE / 2])
    return Estimate(float(signs.mean()), float(low), float(high))


def share(successes: int, trials: int) -> Estimate:
    """With Wilson's interval, which holds up at 0, at 1 and on a handful of trials."""
    z = NormalDist().inv_cdf(1 - SIGNIFICANCE / 2)

    def low(count: int) -> float:
        spread = z * math.sqrt(count * (1 - count / trials) + z**2 / 4)
        return (count + z**2 / 2 - spread) / (trials + z**2) if count else 0

    return Estimate(successes / trials, low(successes), 1 - low(trials - successes))


def adjusted(p_values: Sequence[float]) -> list[float]:
    """Benjamini-Hochberg, over all of a project's comparisons."""
    from scipy.stats import false_discovery_control

    return [float(each) for each in false_discovery_control(p_values)] if p_values else []


def call(ratio: float, adjusted_p_value: float) -> Call:
    if adjusted_p_value >= SIGNIFICANCE or abs(ratio - 1) < SMALLEST_DIFFERENCE:
        return Call.SAME
    return Call.SLOWER if ratio > 1 else Call.FASTER


def geometric_mean(ratios: Sequence[float], weights: Sequence[float] | None = None) -> float:
    return float(np.exp(np.average(np.log(ratios), weights=weights)))
