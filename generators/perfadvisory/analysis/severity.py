"""How bad the worst result is, and which result the headline tells."""

import math
from collections.abc import Sequence

from perfadvisory.analysis.comparison import HIGH_ERROR_POINTS
from perfadvisory.analysis.ratios import reaches
from perfadvisory.findings import Comparison, Result, Severity, Statement
from perfadvisory.model import Kind

LEVELS: tuple[Severity, ...] = ("none", "undetermined", "low", "moderate", "high")
HIGH, MODERATE = 25, 10
_CERTAINTY = {"regression": 2, "improvement": 2, "suspected": 1}


def assess(results: Sequence[Result]) -> tuple[Severity | None, bool, Result | None]:
    """The severity, whether it is provisional, and the lead result."""
    if not results:
        return None, False, None
    judged = [result for result in results if _counts(result)]
    if not judged:
        return "undetermined", False, results[0]
    severity = max(map(level, judged), key=LEVELS.index)
    supporting = [result for result in judged if level(result) == severity]
    lead = max(supporting, key=_prominence)
    if severity == "none":
        return severity, all(result.verdict == "untested" for result in judged), lead
    return severity, severity != "undetermined" and lead.verdict != "regression", lead


def level(result: Result) -> Severity:
    """The severity that one result would give."""
    if not result.worse:
        return "undetermined" if _open(result) else "none"
    size = abs(result.change_pct) if result.change_pct is not None else math.inf
    if isinstance(result, Comparison) and result.metric.kind is Kind.ERROR_RATE:
        return "high" if reaches(result.difference, HIGH_ERROR_POINTS) else "low"
    return "high" if reaches(size, HIGH) else "moderate" if reaches(size, MODERATE) else "low"


def may_worsen(result: Result, threshold: float) -> bool:
    """Whether an undetermined result leaves room for a worsening, and not only for a gain."""
    if not _counts(result) or level(result) != "undetermined":
        return False
    if not isinstance(result, Comparison) or not result.interval_pct or result.interval_points:
        return True
    low, high = result.interval_pct
    return (high is None or high > threshold) if result.metric.better == "lower" else low < -threshold


def _counts(result: Result) -> bool:
    if isinstance(result, Statement) and result.contradicted_by:
        return False
    return result.verdict is not None and not result.metric.extreme


def _open(result: Result) -> bool:
    """Whether a worsening of any size remains possible."""
    lower = result.metric.better == "lower"
    if isinstance(result, Statement):
        worse_end = result.reported.high if lower else result.reported.low
        return worse_end is None and result.reported.form != "under"
    two_bounds = result.change_pct is None and result.baseline.mark in ("<", ">")
    return result.verdict == "inconclusive" or two_bounds or result.mark == (">" if lower else "<")


def _prominence(result: Result) -> tuple[bool, int, bool, bool, bool, float]:
    """Among results of one severity: the surest first, then the one that speaks for the whole load."""
    metric = result.metric
    size = abs(result.change_pct or 0)
    errors = metric.kind.counts_errors and result.direction == "worse"
    capacity = metric.kind in (Kind.THROUGHPUT, Kind.ELAPSED)
    certainty = _CERTAINTY.get(result.verdict or "", 0)
    told = result.direction is not None and result.verdict != "inconclusive"
    return told, certainty, errors, capacity, metric.statistic in ("", "avg"), size
