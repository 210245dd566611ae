"""Tests and intervals for two independent samples. It knows nothing of advisories."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from scipy.special import stdtr, stdtrit

ALPHA = 0.05
POWER = 0.8


class Summary(NamedTuple):
    mean: float
    sd: float
    n: int

    @property
    def error(self) -> float:
        """The standard error of the mean."""
        return self.sd / math.sqrt(self.n)


def summarise(values: Sequence[float]) -> Summary:
    if min(values) == max(values):
        return Summary(values[0], 0.0, len(values))
    mean = math.fsum(values) / len(values)
    return Summary(mean, math.hypot(*(v - mean for v in values)) / math.sqrt(len(values) - 1), len(values))


def _freedom(first_error: float, first_n: int, second_error: float, second_n: int) -> float:
    """Satterthwaite's degrees of freedom for a sum of two variances."""
    total = math.hypot(first_error, second_error)
    if total == 0:
        return min(first_n, second_n) - 1
    return 1 / ((first_error / total) ** 4 / (first_n - 1) + (second_error / total) ** 4 / (second_n - 1))


def _quantile(freedom: float) -> float:
    return float(stdtrit(freedom, 1 - ALPHA / 2))


def welch(before: Summary, after: Summary) -> float:
    """The two-sided p-value for equal means. At least one side must vary."""
    t = abs(after.mean - before.mean) / math.hypot(before.error, after.error)
    return 2 * float(stdtr(_freedom(before.error, before.n, after.error, after.n), -t))


def difference_interval(before: Summary, after: Summary) -> tuple[float, float]:
    """Welch's 95% interval for after − before."""
    margin = _quantile(_freedom(before.error, before.n, after.error, after.n))
    margin *= math.hypot(before.error, after.error)
    return after.mean - before.mean - margin, after.mean - before.mean + margin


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
    difference = abs(after.mean - before.mean)
    # A change just short of the threshold would take endless runs; aim for half the threshold there.
    distance, alpha = (
        (difference, ALPHA / tests)
        if difference >= threshold
        else (max(threshold - difference, threshold / 2), ALPHA)
    )
    spread = min(math.hypot(before.sd, after.sd) / distance, 1e6)

    def needed(freedom: float) -> float:
        return (float(stdtrit(freedom, 1 - alpha / 2) + stdtrit(freedom, POWER)) * spread) ** 2

    # Few runs widen the t distribution, so count up from what a normal one would need.
    runs = max(math.ceil(needed(1e9)), min(before.n, after.n) + 1)
    while runs < 100 and runs < needed(_freedom(before.sd, runs, after.sd, runs)):
        runs += 1
    step: int = 10 ** max(0, len(str(runs)) - 2)
    return math.ceil(runs / step) * step
