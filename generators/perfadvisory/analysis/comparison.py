"""One variant against another at every point that both have: change, interval, test and verdict."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from perfadvisory.analysis import statistics, verdicts
from perfadvisory.analysis.explanations import scaled, within_chance, within_drift, within_rounding
from perfadvisory.analysis.gauges import candidates
from perfadvisory.analysis.ratios import direction, grade, least_change, percent, quotient_mark, reaches
from perfadvisory.analysis.testing import Tested, quotient, test_of
from perfadvisory.findings import Comparison, Direction, Explanation, Result, Verdict
from perfadvisory.model import Advisory, Kind, Metric, Sample, Scenario, Settings, Variant

# Each variant by id, with the one that it is compared against.
Against = dict[str, Variant]


class Measured(NamedTuple):
    """A comparison that has no verdict yet."""

    comparison: Comparison
    tested: Tested | None


def measure(advisory: Advisory, against: Against) -> Iterator[Measured]:
    readings: dict[tuple[str, Settings, str], dict[str, Sample]] = defaultdict(dict)
    for sample in advisory.samples:
        readings[sample.scenario, sample.settings, sample.variant][sample.metric.name] = sample

    def reading(at: Sample, variant: str) -> dict[str, Sample]:
        return readings[at.scenario, at.settings, variant]

    pairs = [
        (earlier, sample)
        for sample in advisory.samples
        if sample.variant in against
        and (earlier := reading(sample, against[sample.variant].id).get(sample.metric.name))
    ]
    counts = sum(before.metric.kind is Kind.ERRORS for before, _ in pairs)
    for before, after in pairs:
        work = None
        if before.metric.kind is Kind.ERRORS:
            work = _work(advisory, reading(before, before.variant), reading(after, after.variant))
        yield _measure(advisory, before, after, work, counts)


def _work(advisory: Advisory, before: dict[str, Sample], after: dict[str, Sample]) -> float | None:
    """The variant's throughput over the baseline's, at one point."""
    shared = (sample.metric for name, sample in before.items() if name in after)
    names = [metric.name for metric in candidates(shared, Kind.THROUGHPUT, advisory.sizing_metric)]
    if len(names) != 1 or not (before[names[0]].mean and after[names[0]].mean):
        return None
    return after[names[0]].mean / before[names[0]].mean


def _measure(
    advisory: Advisory, before: Sample, written: Sample, work: float | None, counts: int
) -> Measured:
    scenario = advisory.scenario_by_id[before.scenario]
    metric, after = before.metric, scaled(written, 1 / work) if work else written
    tested = test_of(advisory)(before, after)
    found = quotient(before, after, tested)
    change = percent(found.value) if found else None
    way = _way(before, after, change, least_change(metric, advisory.threshold))
    explained: Explanation | None = None
    if way and within_rounding(before, after) and not (before.mark or after.mark):
        explained, way = "rounding", None
    elif way and within_chance(before, written, work or 1, counts):
        explained, way = "chance", None
    elif way and tested and not advisory.paired and within_drift(before, after, advisory.threshold):
        explained = "drift"
    context = _is_context(advisory, scenario, metric, way)
    low, high = found.interval if found and found.interval else (None, None)
    spread = tested.difference if tested and metric.kind.in_points else None
    comparison = Comparison(
        scenario=scenario,
        variant=advisory.variant_by_id[after.variant],
        baseline=before,
        candidate=written,
        evidence=grade(before, after),
        change_pct=change,
        mark=quotient_mark(after.mark, before.mark) or "",
        interval_pct=None if low is None else (percent(low), None if high is None else percent(high)),
        interval_points=(spread.value - spread.margin, spread.value + spread.margin) if spread else None,
        p=tested.p if tested and not context else None,
        p_adjusted=None,
        verdict=None if context else "untested",
        direction=way,
        explained_by=explained,
        per_operation=work is not None,
    )
    return Measured(comparison, None if context else tested)


def _way(before: Sample, after: Sample, change: float | None, limit: float) -> Direction | None:
    better, difference = before.metric.better, after.mean - before.mean
    mark = quotient_mark(after.mark, before.mark)
    if mark is None or (mark == "<" and difference > 0) or (mark == ">" and difference < 0):
        # "Under +10%" may be no change at all, so it points nowhere unless that end is the worse one.
        return "worse" if direction(change or 0, better, limit) == "worse" else None
    if before.metric.kind.in_points:
        return direction(difference, better, limit)
    return direction((difference and math.inf) if change is None else change, better, limit)


def _is_context(advisory: Advisory, scenario: Scenario, metric: Metric, way: Direction | None) -> bool:
    return (
        metric.name in advisory.context
        or (metric.kind is Kind.CPU and scenario.load == "max")
        or (metric.kind is Kind.THROUGHPUT and scenario.load == "fixed" and way is None)
    )


def judge(measured: Sequence[Measured], threshold: float, families: int) -> list[Comparison]:
    """The verdicts of one family of comparisons, which shares the 5% with `families` in all."""
    tests = [each.tested for each in measured if each.tested]
    corrections = iter(verdicts.correct([each.p for each in tests], families))
    count = len(tests) * families
    judged = [_judge(e, t, next(corrections), threshold, count) if t else e for e, t in measured]
    failing = {each.key[:2] for each in judged if _errors_rose(each)}
    return [_discount(each) if each.key[:2] in failing else each for each in judged] if failing else judged


def _judge(
    result: Comparison, tested: Tested, correction: verdicts.Correction, threshold: float, tests: int
) -> Comparison:
    in_points, limit = result.metric.kind.in_points, least_change(result.metric, threshold)
    claim = None if result.explained_by else result.direction
    verdict = verdicts.verdict(claim, result.interval_points or result.interval_pct, limit, correction)
    runs = None
    if verdict in ("suspected", "inconclusive") and not result.explained_by:
        least = limit if in_points else result.baseline.mean * limit / 100
        runs = statistics.runs_to_settle(*tested.sides, least, tests)
    return result._replace(p_adjusted=correction.holm, verdict=verdict, runs_needed=runs)


def is_large(result: Comparison) -> bool:
    """Whether errors or stalls changed by too much to pass over, however erratic the runs are.

    Runs that fail or stall often are erratic.
    """
    kind = result.metric.kind
    if result.direction is None or result.verdict is None:
        return False
    if kind.in_points and reaches(abs(result.difference), kind.traits.high_points):
        return True
    return kind.counts_errors and (result.change_pct is None or reaches(result.change_pct, 100))


def large_stalls(results: Iterable[Result]) -> list[Comparison]:
    return [e for e in results if isinstance(e, Comparison) and e.metric.kind is Kind.STALLED and is_large(e)]


def _errors_rose(result: Comparison) -> bool:
    more = result.metric.kind.counts_errors and result.direction == "worse"
    return more and (result.worse or is_large(result))


def _discount(result: Comparison) -> Comparison:
    """Requests that fail fast look like speed, so no gain is claimed beside more errors."""
    if result.direction != "better":
        return result._replace(errors_rose=True)
    verdict: Verdict | None = result.verdict if result.verdict in ("untested", None) else "inconclusive"
    return result._replace(errors_rose=True, direction=None, verdict=verdict, runs_needed=None)
