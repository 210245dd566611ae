"""A suite's overall figure, its groups and its standouts, and what each of its points counts for."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from perfadvisory import averages
from perfadvisory.analysis import explanations, statistics, suites, verdicts
from perfadvisory.analysis.gauges import candidates
from perfadvisory.analysis.ratios import direction, is_bound, percent, reaches, weakest
from perfadvisory.analysis.statistics import Mean
from perfadvisory.analysis.sweeps import unswept
from perfadvisory.analysis.testing import ends
from perfadvisory.findings import Comparison, Overall, Role
from perfadvisory.model import Advisory, Kind, Sample
from perfadvisory.ordering import grouped

STANDOUT_PCT = 10
# Factors by which a point is worse. One standout counts from the first, and a share of all from the second.
LARGE_ALONE, LARGE_TOGETHER, SHARE = 1.5, 1.25, 0.25
BEYOND_DOUBT = 2  # a factor that is no noise, however rough the measure of noise
LEAST_RUNS = 3


class Draft(NamedTuple):
    """A figure that has no verdict yet."""

    figure: Overall
    across_p: float  # from the spread across the points alone
    void: bool  # drift or errors void its claim


def _suite_of(point: Comparison) -> tuple[object, ...]:
    return point.variant.id, point.metric.name, suites.conditions(point.scenario)


def _joins(point: Comparison) -> bool:
    """Errors, stalls, zeros and bounds are judged alone."""
    metric, before, after = point.metric, point.baseline, point.candidate
    alone = metric.kind.counts_errors or metric.kind.in_points or metric.extreme
    exact = before.mean and after.mean and not is_bound(before) and not is_bound(after)
    return bool(point.verdict and exact and not alone)


def find_suites(comparisons: Iterable[Comparison]) -> list[list[int]]:
    """The positions of each suite's points."""
    found = grouped((_suite_of(each), index) for index, each in enumerate(comparisons) if _joins(each))
    return [points for points in found.values() if len(points) >= suites.LEAST_POINTS]


def summed_up(
    advisory: Advisory, comparisons: Sequence[Comparison], found: list[list[int]], families: int
) -> tuple[list[Comparison], list[Overall]]:
    """The comparisons with their roles, and the figures of every suite and group as one family."""
    drafts = [list(_figures(advisory, [comparisons[index] for index in points])) for points in found]
    # The test of whole runs is a second hurdle and no second chance, so it gives up no share of the 5%.
    p_values = [max(each.across_p * families, each.figure.p) for suite in drafts for each in suite]
    corrections = iter(verdicts.correct(p_values))
    points, figures = list(comparisons), []
    from_zero = grouped(
        (_suite_of(each), index)
        for index, each in enumerate(comparisons)
        if not each.baseline.mean and each.direction == "worse" and each.candidate.mark != ">"
    )
    for indices, suite in zip(found, drafts, strict=True):
        judged = [_judge(each, next(corrections), advisory.threshold) for each in suite]
        claimed = (figure for figure in judged if figure.worse or figure.better)
        backed = {
            id(each) for figure in claimed for each in figure.points if each.direction == figure.direction
        }
        cast = {
            id(each): each._replace(role=role, backed=id(each) in backed)
            for each, role in zip(judged[0].points, _roles(advisory, judged[0]), strict=True)
        }
        for index in indices:
            points[index] = cast[id(points[index])]
        zeros = from_zero[_suite_of(judged[0].points[0])]
        if _slight(advisory, judged[0], [comparisons[index] for index in zeros]):
            for index in zeros:
                points[index] = points[index]._replace(role="summed")
        figures += [
            each._replace(
                points=tuple(cast[id(point)] for point in each.points),
                standouts=tuple(cast[id(point)] for point in each.standouts),
            )
            for each in judged
        ]
    return points, figures


def _floor(advisory: Advisory, sample: Sample) -> float:
    return advisory.floor / sample.metric.seconds if sample.metric.seconds else 0.0


def log_ratio(advisory: Advisory, point: Comparison) -> float:
    """Of the ratio that goes into the overall figure."""
    if floor := _floor(advisory, point.baseline):
        return math.log((point.candidate.mean + floor) / (point.baseline.mean + floor))
    # A change of all but −100% has lost its digits.
    if point.change_pct is None or point.change_pct <= -99:
        return math.log(point.candidate.mean / point.baseline.mean)
    return math.log1p(point.change_pct / 100)


def _figures(advisory: Advisory, suite: list[Comparison]) -> Iterator[Draft]:
    logs, metric = [log_ratio(advisory, point) for point in suite], suite[0].metric
    worse = 1 if metric.better == "lower" else -1
    changes = [percent(math.exp(each)) for each in logs]
    ways = [direction(change, metric.better, advisory.threshold) for change in changes]
    apart = statistics.outliers(logs, advisory.threshold / 100)
    for name, scenario, members, setting in suites.groups(advisory, suite):
        points = tuple(suite[index] for index in members)
        across = statistics.mean_of([logs[index] for index in members])
        mean, drifts = _mean(advisory, points, across)
        change, (low, high) = percent(math.exp(mean.value)), ends(mean)
        way = direction(change, metric.better, advisory.threshold)
        standouts = [
            index for index in members if apart[index] and reaches(abs(changes[index]), STANDOUT_PCT)
        ]
        figure = Overall(
            scenario=scenario,
            variant=suite[0].variant,
            against=advisory.variant_by_id[suite[0].baseline.variant],
            metric=metric,
            group=name,
            setting=setting,
            points=points,
            evidence=weakest(point.evidence for point in points),
            change_pct=change,
            interval_pct=(percent(low), percent(high)),
            p=mean.p,
            p_adjusted=1.0,
            verdict="inconclusive",
            direction=way,
            points_better=sum(ways[index] == "better" for index in members),
            points_worse=sum(ways[index] == "worse" for index in members),
            standouts=tuple(suite[index] for index in sorted(standouts, key=lambda i: -worse * logs[i])),
        )
        yield Draft(
            figure, across.p, drifts or (way == "better" and any(each.errors_rose for each in points))
        )


def _mean(advisory: Advisory, points: Sequence[Comparison], across: Mean) -> tuple[Mean, bool]:
    """Tests that ran together share their luck, so the spread of whole runs counts if it is the wider."""
    before = _by_run(advisory, [point.baseline for point in points])
    after = _by_run(advisory, [point.candidate for point in points])
    if not before or not after:
        return across, False
    first, second = ([math.log(value) for value in side.values] for side in (before, after))
    if advisory.paired and before.runs == after.runs:
        runs, drifts = statistics.mean_of([b - a for a, b in zip(first, second, strict=True)]), False
    else:
        runs = statistics.difference(averages.summarise(first), averages.summarise(second))
        drifts = explanations.within_drift(before, after, advisory.threshold)
    return (runs._replace(value=across.value) if runs.margin > across.margin else across), drifts


def in_step(samples: Sequence[Sample]) -> bool:
    """Whether the samples have the same labelled runs, and enough of them."""
    runs = samples[0].runs
    return len(runs) >= LEAST_RUNS and all(runs) and all(sample.runs == runs for sample in samples)


def _by_run(advisory: Advisory, samples: Sequence[Sample]) -> Sample | None:
    """Each run's geometric mean over the points."""
    if not in_step(samples):
        return None
    rows = [
        [value + floor for value in each.values] for each in samples for floor in [_floor(advisory, each)]
    ]
    if not all(map(all, rows)):
        return None
    values = tuple(math.exp(averages.mean(list(map(math.log, run)))) for run in zip(*rows, strict=True))
    mean, sd, _ = averages.summarise(values)
    return replace(samples[0], mean=mean, sd=sd, values=values)


def _judge(draft: Draft, correction: verdicts.Correction, threshold: float) -> Overall:
    figure, _, void = draft
    verdict = verdicts.verdict(None if void else figure.direction, figure.interval_pct, threshold, correction)
    return figure._replace(p_adjusted=correction.holm, verdict=verdict)


def _roles(advisory: Advisory, whole: Overall) -> Iterator[Role]:
    """For each point of a suite. Here and below, a point goes by its id()."""
    points, limit = whole.points, advisory.threshold / 100
    total = math.fsum(_seconds(point, point.baseline.mean) for point in points)
    # The factor by which each point is worse. An elapsed time that adds little to the total is only named.
    factors = {
        id(point): math.exp(abs(log_ratio(advisory, point)))
        for point in points
        if point.direction == "worse"
        and not point.explained_by
        and (
            point.metric.kind is not Kind.ELAPSED or reaches(_seconds(point, point.difference) / total, limit)
        )
    }
    large = {key for key, factor in factors.items() if reaches(factor, LARGE_TOGETHER)}
    counted = set(large) if len(large) >= max(2, SHARE * len(points)) else set()
    sized, tests = _sized(advisory, points)
    if tests < suites.LEAST_POINTS:
        counted |= large & sized  # no mix dilutes these, so each is the whole cost of its sweep
    for key in _beyond_doubt(advisory, whole) & factors.keys():
        costly = whole.metric.kind is Kind.ELAPSED or reaches((factors[key] - 1) / max(tests, 1), limit)
        if reaches(factors[key], LARGE_ALONE) or (key in sized and costly):
            counted.add(key)

    for point in points:
        if point.verdict == "improvement" or (point.verdict == "regression" and id(point) in factors):
            yield "own"
        elif id(point) in counted:
            yield "provisional"
        else:
            yield "summed"


def _slight(advisory: Advisory, whole: Overall, zeros: Sequence[Comparison]) -> bool:
    """Whether times that were written as 0 rose by too little to count beside their suite.

    They are in no figure, so it is their sum that must be small against the suite's total time.
    """
    total = math.fsum(_seconds(point, point.baseline.mean) for point in whole.points)
    added = math.fsum(_seconds(point, point.difference) for point in zeros)
    if whole.metric.kind is Kind.ELAPSED and not reaches(added / total, advisory.threshold / 100):
        return True
    return all(
        each.verdict != "regression"
        and each.difference < (LARGE_TOGETHER - 1) * _floor(advisory, each.baseline)
        for each in zeros
    )


def _beyond_doubt(advisory: Advisory, whole: Overall) -> set[int]:
    """The standouts that the standard deviation of the other points bears out, or that doubled or halved.

    A median deviation is a rough measure of noise, and one that is low by chance makes false standouts.
    """
    logs = {id(point): log_ratio(advisory, point) for point in whole.standouts}
    if not logs:
        return set()
    rest = averages.summarise([log_ratio(advisory, p) for p in whole.points if id(p) not in logs])
    limit = min(statistics.reach(len(whole.points)) * rest.sd, math.log(BEYOND_DOUBT))
    return {key for key, value in logs.items() if reaches(abs(value - rest.mean), limit)}


def _seconds(point: Comparison, amount: float) -> float:
    return amount * (point.metric.seconds or 1)


def _sized(advisory: Advisory, points: Sequence[Comparison]) -> tuple[set[int], int]:
    """The points from which costs are taken, and how many costs that is: one for each sweep."""
    metric, load = points[0].metric, points[0].scenario.load
    gives_cost = (load or "max") in metric.kind.traits.sizes_at
    if not gives_cost or not candidates([metric], metric.kind, advisory.sizing_metric):
        return set(), 0
    sweeps = grouped(((e.scenario.id, unswept(e.settings, e.scenario.sweep)), e) for e in points)
    best = min if metric.kind is Kind.ELAPSED else max
    return {id(best(sweep, key=lambda point: point.baseline.mean)) for sweep in sweeps.values()}, len(sweeps)
