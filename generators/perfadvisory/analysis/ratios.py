"""The ratio of two samples, with whatever certainty their evidence allows."""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from perfadvisory.findings import Direction, Evidence, Interval
from perfadvisory.model import Better, Mark, Metric, Sample

FLIPPED: dict[Mark, Mark] = {"": "", "~": "~", "<": ">", ">": "<"}


class Ratio(NamedTuple):
    value: float
    mark: Mark
    interval: Interval | None


def reaches(size: float, limit: float) -> bool:
    """size >= limit, without the rounding error that would put 100 → 110 under 10%."""
    return size >= limit - 1e-9


def least_change(metric: Metric, threshold: float) -> float:
    """The threshold for one metric: in percent, or in points."""
    return metric.kind.traits.least_points if metric.kind.in_points else threshold


def direction(change: float, better: Better, threshold: float) -> Direction | None:
    if change == 0 or not reaches(abs(change), threshold):
        return None
    return "worse" if (change > 0) == (better == "lower") else "better"


def is_bound(sample: Sample) -> bool:
    return sample.mark in ("<", ">")


@cache
def quotient_mark(numerator: Mark, denominator: Mark) -> Mark | None:
    """The mark of a quotient, or None when two bounds pull opposite ways and leave it open."""
    bounds = {numerator, FLIPPED[denominator]} - {"", "~"}
    return None if len(bounds) > 1 else bounds.pop() if bounds else numerator or denominator


def grade(before: Sample, after: Sample) -> Evidence:
    """The grade of the weaker side."""
    if before.sd is None or after.sd is None:
        return "single"
    return "runs" if before.values and after.values else "summary"


def weakest(grades: Iterable[Evidence]) -> Evidence:
    return min(grades, key=("reported", "single", "summary", "runs").index)


def percent(value: float) -> float:
    return (value - 1) * 100
