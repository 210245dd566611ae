"""The cost of many tests together. One slow test is a small part of a load, and is sized as that."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from operator import mul
from statistics import mode

from perfadvisory import averages
from perfadvisory.analysis import statistics, suites
from perfadvisory.analysis.estimates import Estimate
from perfadvisory.analysis.overall import LEAST_RUNS, in_step
from perfadvisory.analysis.planning import Planner, Unit
from perfadvisory.analysis.ratios import Ratio, weakest
from perfadvisory.analysis.testing import Test, test_of
from perfadvisory.findings import Cost
from perfadvisory.model import Sample


def costs(planner: Planner, units: Sequence[Unit]) -> tuple[list[Cost], set[int]]:
    """The cost of each mix and of each group within it, and the positions of the units that they hold."""
    alike = defaultdict(list)
    for index, unit in enumerate(units):
        estimate = unit.estimate
        if estimate.terms and not estimate.standing and estimate.ratio.mark in ("", "~"):
            timed = estimate.basis == "elapsed time"
            kind = unit.variant.id, suites.conditions(unit.scenario), timed, planner.node_factor(unit)
            alike[kind].append(index)
    found, within = [], set()
    for indices in (each for each in alike.values() if len(each) >= suites.LEAST_POINTS):
        within.update(indices)
        mix = [units[index] for index in indices]
        for name, scenario, positions, _ in suites.groups(planner.advisory, mix):
            members = [mix[position] for position in positions]
            estimate = _estimate([each.estimate for each in members], test_of(planner.advisory))
            whole = Unit(scenario, members[0].variant, estimate)
            found.append(planner.cost(whole, part=name is not None, members=members))
    return found, within


def _estimate(parts: Sequence[Estimate], test: Test) -> Estimate:
    """Total time, after ÷ before; otherwise the mean of the cost ratios."""
    firsts, seconds = zip(*(part.terms for part in parts if part.terms), strict=True)
    basis, evidence = mode(part.basis for part in parts), weakest(part.evidence for part in parts)
    if basis == "elapsed time":
        lower = upper = [sample.metric.seconds or 1.0 for sample in firsts]
    else:
        # Each test counts for its share of the sum of the ratios, on both sides.
        ratios = [second.mean / first.mean for first, second in zip(firsts, seconds, strict=True)]
        upper = [1 / first.mean for first in firsts]
        scale = len(ratios) / math.fsum(ratios)
        lower = [weight * ratio * scale for weight, ratio in zip(upper, ratios, strict=True)]
    before, after = (
        list(map(mul, w, (s.mean for s in side))) for w, side in ((lower, firsts), (upper, seconds))
    )
    value, mark = math.fsum(after) / math.fsum(before), max(part.ratio.mark for part in parts)

    repeated = all(sample.n >= LEAST_RUNS for sample in (*firsts, *seconds))
    tested = test(_total(firsts, lower), _total(seconds, upper)) if repeated else None
    if tested and tested.ratio:
        return Estimate(basis, evidence, Ratio(tested.ratio, mark, tested.interval), tested=tested)
    if basis == "elapsed time":
        return Estimate(basis, evidence, Ratio(value, mark, statistics.total_interval(before, after)))
    margin = statistics.mean_of(after).margin
    return Estimate(basis, evidence, Ratio(value, mark, (max(value - margin, 0.0), value + margin)))


def _total(samples: Sequence[Sample], weights: Sequence[float]) -> Sample:
    """The weighted sum of each run, where runs are in step; otherwise its summary, for independent tests."""
    if in_step(samples):
        values = tuple(
            math.fsum(map(mul, weights, run)) for run in zip(*(s.values for s in samples), strict=True)
        )
        mean, sd, _ = averages.summarise(values)
        return replace(samples[0], mean=mean, sd=sd, values=values)
    n, pairs = min(sample.n for sample in samples), list(zip(weights, samples, strict=True))
    error = math.hypot(*(weight * (sample.sd or 0) / math.sqrt(sample.n) for weight, sample in pairs))
    mean = math.fsum(weight * sample.mean for weight, sample in pairs)
    return replace(samples[0], mean=mean, sd=error * math.sqrt(n), n=n, runs=(), values=())
