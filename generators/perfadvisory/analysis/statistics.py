"""Tests and intervals on plain numbers. It knows nothing of advisories."""

import math
from collections.abc import Sequence
from functools import lru_cache
from operator import mul
from statistics import median
from typing import NamedTuple

from perfadvisory import averages
from perfadvisory.analysis import special
from perfadvisory.averages import Summary, summarise

ALPHA = 0.05
POWER = 0.8
MAD_TO_SD = 1.4826


def _freedom(first_error: float, first_n: int, second_error: float, second_n: int) -> float:
    """Satterthwaite's degrees of freedom for a sum of two variances."""
    total = math.hypot(first_error, second_error)
    if total == 0:
        return min(first_n, second_n) - 1
    return 1 / ((first_error / total) ** 4 / (first_n - 1) + (second_error / total) ** 4 / (second_n - 1))


def _quantile(freedom: float, share: float = 1 - ALPHA / 2) -> float:
    return float(special.functions().stdtrit(freedom, share))


def ratio_interval(before: Summary, after: Summary) -> tuple[float, float | None]:
    """Fieller's 95% interval for after ÷ before. It stops at 0, and None is an unbounded end."""
    ratio, first, second = after.mean / before.mean, before.error / before.mean, after.error / before.mean
    t = _quantile(_freedom(ratio * first, before.n, second, after.n))
    # The ends are the roots of a·R² − 2·ratio·R + c. The lower is written so that it holds for any a.
    a, c = 1 - (t * first) * (t * first), ratio * ratio - (t * second) * (t * second)
    reach = ratio + math.sqrt(max(ratio * ratio - a * c, 0))
    return c / reach if c > 0 else 0.0, reach / a if a > 0 else None


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's step-down correction, in the order given."""
    adjusted, highest = [0.0] * len(p_values), 0.0
    for rank, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        highest = max(highest, min(1.0, p_values[index] * (len(p_values) - rank)))
        adjusted[index] = highest
    return adjusted


def runs_to_settle(before: Summary, after: Summary, threshold: float, tests: int = 1) -> int:
    """About how many runs a side would show the observed difference, or rule out one of `threshold`.

    The threshold is in the samples' own unit, and `tests` is the size of the corrected family.
    """
    change = abs(after.mean - before.mean)
    # A change just short of the threshold would take endless runs; aim for half the threshold there.
    distance, alpha = (
        (change, ALPHA / tests) if change >= threshold else (max(threshold - change, threshold / 2), ALPHA)
    )
    spread = min(math.hypot(before.sd, after.sd) / distance, 1e6)

    for_each_run = _freedom(before.sd, 2, after.sd, 2)

    def needed(freedom: float) -> float:
        return (_separation(freedom, alpha) * spread) ** 2

    def too_few(runs: int) -> bool:
        # Whole degrees of freedom recur, and those on either side settle nearly every case.
        freedom = for_each_run * (runs - 1)
        if runs < needed(math.ceil(freedom)):
            return True
        return runs < needed(int(freedom) or 1) and runs < needed(freedom)

    # Few runs widen the t distribution, so count up from what a normal one would need.
    runs = max(math.ceil(needed(1e9)), min(before.n, after.n) + 1)
    while runs < 100 and too_few(runs):
        runs += 1
    step: int = 10 ** max(0, len(str(runs)) - 2)
    return math.ceil(runs / step) * step


@lru_cache(maxsize=4096)
def _separation(freedom: float, alpha: float) -> float:
    """How many standard errors a difference must span for a test to find it with the usual power."""
    return _quantile(freedom, 1 - alpha / 2) + _quantile(freedom, POWER)


class Mean(NamedTuple):
    """An estimate with a t distribution."""

    value: float
    error: float
    freedom: float

    @property
    def margin(self) -> float:
        return _quantile(self.freedom) * self.error

    @property
    def p(self) -> float:
        """Two-sided, against a true value of zero."""
        if self.error == 0:
            return float(self.value == 0)
        return 2 * float(special.functions().stdtr(self.freedom, -abs(self.value) / self.error))


def mean_of(values: Sequence[float]) -> Mean:
    summary = summarise(values)
    return Mean(summary.mean, summary.error, summary.n - 1)


def difference(before: Summary, after: Summary) -> Mean:
    """Welch's estimate of after − before."""
    freedom = _freedom(before.error, before.n, after.error, after.n)
    return Mean(after.mean - before.mean, math.hypot(before.error, after.error), freedom)


def slope(values: Sequence[float]) -> Mean:
    """The least-squares step from each value to the next. It needs three values."""
    n, mean = len(values), averages.mean(values)
    places = [index - (n - 1) / 2 for index in range(n)]
    squares = n * (n * n - 1) / 12
    step = math.fsum(place * value for place, value in zip(places, values, strict=True)) / squares
    left = math.hypot(*(value - mean - step * place for place, value in zip(places, values, strict=True)))
    return Mean(step, left / math.sqrt((n - 2) * squares), n - 2)


def total_interval(before: Sequence[float], after: Sequence[float]) -> tuple[float, float]:
    """Fieller's 95% interval for sum(after) ÷ sum(before), where the two are in pairs.

    It has no ends if one pair makes most of the sum. But a sum is never less sure than one pair's ratio.
    """
    n, scale = len(before), averages.mean(before)
    ratio = averages.mean(after) / scale
    xs, ys = [value / scale - 1 for value in before], [value / scale - ratio for value in after]
    factor = _quantile(n - 1) ** 2 / (n * (n - 1))
    xx, xy, yy = (factor * math.fsum(map(mul, *pair)) for pair in ((xs, xs), (xs, ys), (ys, ys)))
    a, b, c = 1 - xx, ratio - xy, ratio * ratio - yy
    root = math.sqrt(max(b * b - a * c, 0))
    low, high = ((b - root) / a, (b + root) / a) if a > 0 else (0.0, math.inf)
    one = mean_of([second / first for first, second in zip(before, after, strict=True)]).margin * math.sqrt(n)
    return max(low, ratio - one, 0.0), min(high, ratio + one)


def outliers(values: Sequence[float], least: float) -> list[bool]:
    """Which values lie further from the median than the spread of the rest explains, and than `least`."""
    middle = median(values)
    distances = [abs(value - middle) for value in values]
    limit = max(least, reach(len(values)) * MAD_TO_SD * median(distances))
    return [distance > limit for distance in distances]


def reach(count: int) -> float:
    """How many standard deviations from the middle any of `count` values may lie by chance."""
    return _quantile(count - 1, 1 - ALPHA / 2 / count)


def poisson(before: float, after: float, share: float) -> float:
    """The two-sided p-value for two counts at one rate, where `after` had this share of the exposure."""
    betainc = special.functions().betainc
    at_least = float(betainc(after, before + 1, share)) if after else 1.0
    at_most = float(betainc(before, after + 1, 1 - share)) if before else 1.0
    return min(1.0, 2 * min(at_least, at_most))


def benjamini_hochberg(p_values: Sequence[float]) -> list[float]:
    """The step-up correction for false discoveries, in the order given."""
    adjusted, lowest, count = [1.0] * len(p_values), 1.0, len(p_values)
    for rank, index in enumerate(sorted(range(count), key=p_values.__getitem__, reverse=True)):
        adjusted[index] = lowest = min(lowest, p_values[index] * count / (count - rank))
    return adjusted


def chance(left: float, n: int) -> float:
    """A bound on the p-value of one fitted term that leaves this share of the variance of n runs.

    The share follows Beta((n - 2) / 2, 1/2), whose distribution function lies below this power.
    """
    return float(left ** ((n - 2) / 2))
