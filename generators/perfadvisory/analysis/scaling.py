"""Throughput along a sweep: its best point, its fit, and what more nodes bring."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise

from perfadvisory.analysis import sweeps, usl
from perfadvisory.analysis.gauges import candidates
from perfadvisory.analysis.ratios import is_bound, percent, reaches
from perfadvisory.analysis.testing import ratio
from perfadvisory.findings import Comparison, Curve, NodeLimit, Point
from perfadvisory.findings.record import Growth
from perfadvisory.model import Advisory, Kind, Sample, Scenario, Settings, Variant

KNEE = 0.9
LEAST_POINTS = 5
LEAST_R_SQUARED = 0.98


def throughputs(advisory: Advisory, samples: list[Sample]) -> list[str]:
    found = candidates((sample.metric for sample in samples), Kind.THROUGHPUT, advisory.sizing_metric)
    return [metric.name for metric in found]


def points_of(readings: dict[float, sweeps.Reading], metric: str) -> list[Point]:
    return [Point(load, reading[metric]) for load, reading in readings.items() if metric in reading]


def change_between(before: Point | None, after: Point | None) -> float | None:
    """The change between two points, unless a bound or a zero leaves it without a plain figure."""
    quotient = ratio(before.sample, after.sample) if before and after else None
    return percent(quotient.value) if quotient and quotient.mark in ("", "~") else None


def curves(advisory: Advisory, comparisons: Sequence[Comparison]) -> Iterator[Curve]:
    failing = {(each.scenario.id, each.variant.id) for each in comparisons if each.errors_rose}
    samples = advisory.samples_by_scenario
    for scenario in advisory.scenarios:
        if not scenario.sweep:
            continue
        metrics = throughputs(advisory, samples[scenario.id])
        for settings, sides in sweeps.along(samples[scenario.id], scenario.sweep).items():
            for metric in metrics:
                series = [
                    _curve(scenario, variant, settings, points, advisory.threshold)
                    for variant in advisory.variants
                    if len(points := points_of(sides[variant.id], metric)) > 1
                ]
                for curve in series:
                    if curve.variant is advisory.baseline or series[0].variant is not advisory.baseline:
                        yield curve
                    elif (scenario.id, curve.variant.id) in failing:
                        yield curve._replace(errors_rose=True)
                    else:
                        yield curve._replace(best_change_pct=change_between(series[0].best, curve.best))


def _curve(
    scenario: Scenario, variant: Variant, settings: Settings, points: list[Point], limit: float
) -> Curve:
    reached = [point for point in points if point.sample.mark != "<"] or points
    best = max(reached, key=lambda point: point.sample.mean)
    exact = [point for point in points if not is_bound(point.sample) and point.load > 0]
    paced = scenario.load == "fixed" or scenario.sweep == "rate"
    fit = None
    if not paced and len(exact) >= LEAST_POINTS and any(point.sample.mean for point in exact):
        fit = usl.fit([point.load for point in exact], [point.sample.mean for point in exact])
    good = fit is not None and fit.r_squared >= LEAST_R_SQUARED
    return Curve(
        scenario=scenario,
        variant=variant,
        settings=settings,
        sweep=scenario.sweep or "",
        points=tuple(points),
        best=best,
        knee=next(p for p in reached if p.sample.mean >= KNEE * best.sample.mean * (1 - 1e-12)),
        falls=next((p for p in points if p.load > best.load and _clearly_below(p, best, limit)), None),
        still_rising=best is points[-1] and not _no_gain(points[-2], best, limit),
        fit=fit if good else None,
        no_fit=None if good else "fixed load" if paced else "poor fit" if fit else "too few points",
        r_squared=fit.r_squared if fit else None,
    )


def _clearly_below(point: Point, best: Point, threshold: float) -> bool:
    quotient = ratio(best.sample, point.sample)
    if not quotient or quotient.mark == ">" or not reaches(-percent(quotient.value), threshold):
        return False
    return not quotient.interval or (quotient.interval[1] is not None and quotient.interval[1] < 1)


def _no_gain(lower: Point, higher: Point, threshold: float) -> bool:
    quotient = ratio(lower.sample, higher.sample)
    return quotient is not None and quotient.mark != ">" and not reaches(percent(quotient.value), threshold)


def _wasted(fewer: Point, more: Point, threshold: float) -> bool:
    """No gain, and not so noisy that half of a proportional gain is still possible."""
    quotient = ratio(fewer.sample, more.sample)
    high = (quotient.interval[1] or math.inf) if quotient and quotient.interval else 0
    return _no_gain(fewer, more, threshold) and high * fewer.load < (fewer.load + more.load) / 2


def node_limits(advisory: Advisory) -> Iterator[NodeLimit]:
    """The first size past which more nodes brought nothing, taking each size at its best load."""
    # Under a fixed load, throughput stays level however many nodes there are.
    for scenario in (each for each in advisory.scenarios if each.load != "fixed"):
        samples = advisory.samples_by_scenario[scenario.id]
        sized = [Point(float(n), s) for s in samples if s.settings and (n := s.where.nodes) is not None]
        names = throughputs(advisory, samples) if sized else []
        best: dict[tuple[str, Settings], dict[float, Point]] = {}
        for point in (each for each in sized if [each.sample.metric.name] == names):
            others = tuple(s for s in point.sample.settings if s[0] not in ("nodes", scenario.sweep))
            sizes = best.setdefault((point.sample.variant, others), {})
            sizes[point.load] = max(sizes.get(point.load, point), point, key=lambda p: p.sample.mean)
        for variant in advisory.variants if best else ():
            yield from [
                NodeLimit(scenario, variant, sizes[fewer], sizes[more])
                for (name, _), sizes in best.items()
                if name == variant.id
                for fewer, more in pairwise(sorted(sizes))
                if all(_wasted(sizes[fewer], sizes[n], advisory.threshold) for n in sizes if n > fewer)
            ][:1]


def growth(curve: Curve) -> Growth:
    return Growth(
        scenario=curve.scenario.id,
        variant=curve.variant.id,
        settings=curve.settings,
        unit=curve.metric.unit,
        points=tuple((p.load, None if p.sample.mark == "<" else p.sample.mean) for p in curve.points),
        fit=curve.fit,
        beyond=usl.REACH * curve.best.load + 1 if curve.still_rising else 0,
    )


def nodes_for(sweep: Growth, throughput: float) -> tuple[int, bool] | None:
    """The fewest nodes that reach a throughput, and whether that size was measured; None if none does."""
    reached = [load for load, done in sweep.points if done is not None and done >= throughput]
    # The fit may fill a gap between sizes, or go a little past a sweep that was still rising.
    end = reached[0] if reached else sweep.beyond
    start = max((load for load, _ in sweep.points if load < end), default=0)
    if sweep.fit:
        for nodes in range(math.floor(start) + 1, min(math.ceil(end), math.floor(start) + 100_000)):
            if nodes <= usl.REACH * sweep.points[-1][0] and sweep.fit.throughput(nodes) >= throughput:
                return nodes, False
    return (math.ceil(reached[0]), True) if reached else None
