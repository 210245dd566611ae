"""How CPU grows with load, and the sizing method put to the test on what was measured at fixed loads."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from statistics import linear_regression
from typing import Literal, NamedTuple

from perfadvisory.analysis.estimates import SATURATED
from perfadvisory.analysis.gauges import candidates
from perfadvisory.analysis.sweeps import unswept
from perfadvisory.findings import Comparison, Cost, Findings, LoadFit
from perfadvisory.model import Advisory, Kind, Scenario, Variant
from perfadvisory.ordering import grouped

FEWEST_LOADS = 3
# Below this, CPU is mostly a fixed overhead, and the count would grow without reason.
LEAST_EXPONENT = 0.6


class Prediction(NamedTuple):
    """CPU after the change, predicted without the measurement that it is held against."""

    measured: Comparison
    predicted_pct: float
    # A cost at full load; the same variant at a higher rate, in a straight line; or the other loads' curve.
    source: Cost | Comparison | Literal["curve"]


def _alike(scenario: Scenario, variant: Variant) -> tuple[object, ...]:
    return variant.id, scenario.hardware, scenario.workload, scenario.nodes


def _load(point: Comparison) -> float:
    return point.candidate.where.load(point.scenario.sweep)


def _ramps(advisory: Advisory, comparisons: Iterable[Comparison]) -> list[list[Comparison]]:
    """Each series of server CPU at rising fixed loads, up to saturation."""
    series: dict[tuple[object, ...], list[Comparison]] = defaultdict(list)
    for each in comparisons:
        sweep, busy = each.scenario.sweep, each.candidate
        if (
            each.scenario.load == "fixed"
            and sweep not in (None, "nodes")
            and candidates([each.metric], Kind.CPU, advisory.sizing_metric)
            and busy.mark in ("", "~")
            and 0 < busy.mean < SATURATED
            and _load(each) > 0
        ):
            others = unswept(each.settings, sweep)
            series[each.scenario.id, each.variant.id, others].append(each)
    ramps = []
    for points in series.values():
        chosen = candidates((each.metric for each in points), Kind.CPU, advisory.sizing_metric)
        if len(chosen) == 1:
            ramps.append(sorted((each for each in points if each.metric == chosen[0]), key=_load))
    return ramps


def _curve(points: Sequence[Comparison]) -> tuple[float, float]:
    """b and log a, of CPU = a × load^b."""
    loads, busy = [math.log(_load(p)) for p in points], [math.log(p.candidate.mean) for p in points]
    return linear_regression(loads, busy)


def _fit(ramp: Sequence[Comparison]) -> LoadFit | None:
    if len(ramp) < FEWEST_LOADS:
        return None
    exponent, busy = _curve(ramp)[0], [each.candidate.mean for each in ramp]
    # A straight line needs no fit, and binary error must not pass for a curve.
    return LoadFit(exponent, min(busy), max(busy)) if LEAST_EXPONENT <= exponent < 1 - 1e-9 else None


def with_fits(advisory: Advisory, comparisons: Iterable[Comparison], costs: Iterable[Cost]) -> list[Cost]:
    """Give each cost its scenario's fit. One at full load takes that of the same set-up at fixed loads."""
    fits: dict[tuple[object, ...], LoadFit] = {}
    for ramp in _ramps(advisory, comparisons):
        if fit := _fit(ramp):
            scenario, variant = ramp[0].scenario, ramp[0].variant
            for key in (scenario.id, variant.id), _alike(scenario, variant):
                fits[key] = min(fit, fits.get(key, fit), key=lambda each: each.exponent)

    def fitted(cost: Cost) -> Cost:
        own = cost.scenario.load == "fixed" and not cost.mix
        fit = fits.get((cost.scenario.id, cost.variant.id) if own else _alike(cost.scenario, cost.variant))
        part = cost.established_part and fitted(cost.established_part)
        return cost._replace(load_fit=fit, established_part=part)

    return [fitted(cost) for cost in costs] if fits else list(costs)


def predictions(findings: Findings) -> Iterator[Prediction]:
    full = (each for each in findings.costs if each.scenario.load == "max" and each.standing == "established")
    flat_out = grouped((_alike(cost.scenario, cost.variant), cost) for cost in full)
    for ramp in _ramps(findings.advisory, findings.comparisons):
        for cost in flat_out[_alike(ramp[0].scenario, ramp[0].variant)]:
            for each in ramp:
                yield Prediction(each, each.baseline.mean * cost.ratio / cost.node_factor, cost)
        for lower, higher in pairwise(ramp):
            yield Prediction(lower, higher.candidate.mean * _load(lower) / _load(higher), higher)
        if _fit(ramp):
            for each in ramp:
                exponent, scale = _curve([other for other in ramp if other is not each])
                yield Prediction(each, math.exp(scale + exponent * math.log(_load(each))), "curve")
