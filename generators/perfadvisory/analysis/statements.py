"""A source's statements, checked against the measurements beside them."""

import math
from collections.abc import Iterator, Sequence

from perfadvisory.analysis.ratios import direction, least_change
from perfadvisory.findings import Comparison, Statement
from perfadvisory.model import Advisory, Metric, Reported
from perfadvisory.ordering import grouped

# How far a measurement may lie from a stated figure: half a point for rounding, a quarter for "about".
ROUNDING = 0.5
ABOUT = 0.25


def check_statements(advisory: Advisory, comparisons: Sequence[Comparison]) -> Iterator[Statement]:
    measured = grouped(((e.scenario.id, e.variant.id), e) for e in comparisons if advisory.reported)
    for reported in advisory.reported:
        ends = [*reported.ends, 0.0] if reported.form == "under" else reported.ends  # under 20% may be none
        change = (max if reported.metric.better == "lower" else min)(ends) if ends else None
        limit = least_change(reported.metric, advisory.threshold)
        way = direction(change or 0, reported.metric.better, limit)
        against = tuple(
            each
            for each in measured[reported.scenario, reported.variant]
            if _covers(reported.metric, each.metric) and _contradicts(each, reported)
        )
        scenario = advisory.scenario_by_id[reported.scenario]
        variant = advisory.variant_by_id[reported.variant]
        yield Statement(scenario, variant, advisory.baseline, reported, change, way, against)


def _covers(stated: Metric, measured: Metric) -> bool:
    """A statement on "latency" covers "read latency p95", but no minimum or maximum unless it says so."""
    same = stated.kind is measured.kind and set(stated.operation.casefold().split()) <= set(
        measured.operation.casefold().split()
    )
    if stated.statistic:
        return same and stated.statistic == measured.statistic
    return same and not measured.extreme


def _contradicts(measured: Comparison, reported: Reported) -> bool:
    if reported.form == "not significant":
        return measured.verdict in ("regression", "improvement")
    if measured.change_pct is None:
        return False
    low, high = measured.interval_pct or (measured.change_pct, measured.change_pct)
    low = -math.inf if measured.mark == "<" else low
    high = math.inf if high is None or measured.mark == ">" else high
    slack = 1e-9 if reported.form in ("under", "over") else ROUNDING
    if reported.form == "about":
        slack = max(slack, ABOUT * abs(reported.low or 0))
    return (reported.high is not None and low > reported.high + slack) or (
        reported.low is not None and high < reported.low - slack
    )
