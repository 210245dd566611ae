"""Each variant against the baseline: change, interval, test and verdict."""

import math
from dataclasses import replace

from perfadvisory.analysis import statistics
from perfadvisory.analysis.ratios import direction, grade, percent, quotient_mark, ratio, reaches, testable
from perfadvisory.findings import Comparison, Verdict
from perfadvisory.model import Advisory, Kind, Sample, Scenario, Variant

ERROR_POINTS = 0.1
HIGH_ERROR_POINTS = 1.0


def compare(advisory: Advisory) -> list[Comparison]:
    scenarios = {scenario.id: scenario for scenario in advisory.scenarios}
    variants = {variant.id: variant for variant in advisory.variants}
    baseline = advisory.baseline.id
    baselines = {
        (s.scenario, s.settings, s.metric.name): s for s in advisory.samples if s.variant == baseline
    }
    measured = [
        _measure(
            scenarios[sample.scenario],
            variants[sample.variant],
            baselines[sample.scenario, sample.settings, sample.metric.name],
            sample,
            advisory.threshold,
        )
        for sample in advisory.samples
        if sample.variant != baseline
    ]
    tested = {index: each.p for index, each in enumerate(measured) if each.p is not None}
    for index, adjusted in zip(tested, statistics.holm(list(tested.values())), strict=True):
        measured[index] = _judge(measured[index], adjusted, advisory.threshold, len(tested))
    failing = {(c.scenario.id, c.settings, c.variant.id) for c in measured if _errors_rose(c)}
    return [_discount(c) if (c.scenario.id, c.settings, c.variant.id) in failing else c for c in measured]


def _measure(scenario: Scenario, variant: Variant, before: Sample, after: Sample, limit: float) -> Comparison:
    metric, difference = before.metric, after.mean - before.mean
    quotient, mark = ratio(before, after), quotient_mark(after.mark, before.mark)
    change = percent(quotient.value) if quotient else None
    in_points = metric.kind is Kind.ERROR_RATE
    if mark is None or (mark == "<" and difference > 0) or (mark == ">" and difference < 0):
        # "Under +10%" may be no change at all, so it points nowhere unless that end is the worse one.
        way = direction(change or 0, metric.better, limit)
        way = way if way == "worse" else None
    elif in_points:
        way = direction(difference, metric.better, ERROR_POINTS)
    else:
        way = direction((difference and math.inf) if change is None else change, metric.better, limit)
    context = (metric.kind is Kind.CPU and scenario.load == "max") or (
        metric.kind is Kind.THROUGHPUT and scenario.load == "fixed" and way is None
    )
    sides = testable(before, after)
    low, high = quotient.interval if quotient and quotient.interval else (None, None)
    return Comparison(
        scenario=scenario,
        variant=variant,
        baseline=before,
        candidate=after,
        evidence=grade(before, after),
        change_pct=change,
        mark=mark or "",
        interval_pct=None if low is None else (percent(low), None if high is None else percent(high)),
        interval_points=statistics.difference_interval(*sides) if sides and in_points else None,
        p=statistics.welch(*sides) if sides and not context else None,
        p_adjusted=None,
        verdict=None if context else "untested",
        direction=way,
    )


def _judge(result: Comparison, adjusted: float, threshold: float, tests: int) -> Comparison:
    sides = testable(result.baseline, result.candidate)
    assert sides and result.p is not None
    in_points = result.interval_points is not None
    limit = ERROR_POINTS if in_points else threshold
    interval = result.interval_points or result.interval_pct
    if result.direction and adjusted < statistics.ALPHA:
        worse = result.direction == "worse"
        return replace(result, p_adjusted=adjusted, verdict="regression" if worse else "improvement")
    if interval and interval[1] is not None and -limit <= interval[0] and interval[1] <= limit:
        return replace(result, p_adjusted=adjusted, verdict="unchanged")
    return replace(
        result,
        p_adjusted=adjusted,
        verdict="suspected" if result.direction and result.p < statistics.ALPHA else "inconclusive",
        runs_needed=statistics.runs_to_settle(
            *sides, limit if in_points else result.baseline.mean * limit / 100, tests
        ),
    )


def _errors_rose(result: Comparison) -> bool:
    """A large rise counts even when the runs are too erratic to prove it, as failing runs often are."""
    if not result.metric.kind.counts_errors or result.direction != "worse":
        return False
    doubled = result.candidate.mean >= 2 * result.baseline.mean
    a_point = result.metric.kind is Kind.ERROR_RATE and reaches(result.difference, HIGH_ERROR_POINTS)
    return result.worse or doubled or a_point


def _discount(result: Comparison) -> Comparison:
    """Requests that fail fast look like speed, so no gain is claimed beside more errors."""
    if not result.better:
        return replace(result, errors_rose=True)
    verdict: Verdict = "untested" if result.verdict == "untested" else "inconclusive"
    return replace(result, errors_rose=True, direction=None, verdict=verdict, runs_needed=None)
