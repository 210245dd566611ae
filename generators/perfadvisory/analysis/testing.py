"""The two ways to test one sample against another: as independent runs, or as pairs."""

import math
from collections.abc import Callable
from typing import NamedTuple

from perfadvisory.analysis import statistics
from perfadvisory.analysis.ratios import Ratio, is_bound, quotient_mark
from perfadvisory.analysis.statistics import Mean
from perfadvisory.averages import Summary
from perfadvisory.findings import Interval
from perfadvisory.model import Advisory, Sample


class Tested(NamedTuple):
    ratio: float | None  # after ÷ before; None for a zero baseline
    interval: Interval | None
    difference: Mean  # after − before
    p: float
    sides: tuple[Summary, Summary]  # independent runs with the same noise, to tell what more runs would do


# It gives None where there is no spread of runs to test against.
Test = Callable[[Sample, Sample], Tested | None]


def independent(before: Sample, after: Sample) -> Tested | None:
    """Welch's test, and Fieller's interval for the ratio of the means."""
    if before.sd is None or after.sd is None or before.sd == after.sd == 0:
        return None
    if is_bound(before) or is_bound(after):
        return None
    sides = Summary(before.mean, before.sd, before.n), Summary(after.mean, after.sd, after.n)
    difference = statistics.difference(*sides)
    if not before.mean:
        return Tested(None, None, difference, difference.p, sides)
    interval = statistics.ratio_interval(*sides)
    return Tested(after.mean / before.mean, interval, difference, difference.p, sides)


def paired(before: Sample, after: Sample) -> Tested | None:
    """A t test on the logarithms of the pairs' ratios, or on their differences where there is no ratio."""
    firsts = dict(zip(before.runs, before.values, strict=True))
    pairs = [
        (firsts[run], value) for run, value in zip(after.runs, after.values, strict=True) if run in firsts
    ]
    unpaired = independent(before, after)
    if not unpaired or len(pairs) < 2:
        return unpaired
    n, difference = len(pairs), statistics.mean_of([second - first for first, second in pairs])
    exact = Summary(before.mean, 0.0, n)
    if before.metric.kind.in_points or not all(map(all, pairs)):
        moved = Summary(before.mean + difference.value, difference.error * math.sqrt(n), n)
        return Tested(unpaired.ratio, None, difference, difference.p, (exact, moved))
    logs = statistics.mean_of([math.log(second / first) for first, second in pairs])
    value = math.exp(logs.value)
    moved = Summary(before.mean * value, before.mean * value * logs.error * math.sqrt(n), n)
    return Tested(value, ends(logs), difference, logs.p, (exact, moved))


def ends(logs: Mean) -> tuple[float, float]:
    """The 95% interval of a ratio, from the mean of logarithms."""
    return math.exp(logs.value - logs.margin), math.exp(min(logs.value + logs.margin, 200))


def test_of(advisory: Advisory) -> Test:
    return paired if advisory.paired else independent


def quotient(before: Sample, after: Sample, tested: Tested | None) -> Ratio | None:
    """after ÷ before with whatever certainty the test gave, or None if there is no such figure."""
    mark = quotient_mark(after.mark, before.mark)
    if before.mean == 0 or mark is None:
        return None
    if tested and tested.ratio is not None:
        return Ratio(tested.ratio, mark, tested.interval)
    return Ratio(after.mean / before.mean, mark, None)


def ratio(before: Sample, after: Sample) -> Ratio | None:
    """The quotient of two samples whose runs are independent."""
    return quotient(before, after, independent(before, after))
