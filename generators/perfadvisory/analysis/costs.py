"""For each scenario and variant, a cost ratio to plan with, or the reason why there is none."""

import math
from collections.abc import Iterable, Sequence
from functools import lru_cache

from perfadvisory.analysis import estimates, mixes, sweeps
from perfadvisory.analysis.estimates import Estimate, Gauges
from perfadvisory.analysis.gauges import candidates
from perfadvisory.analysis.planning import Planner, Unit
from perfadvisory.analysis.severity import counted, worsens
from perfadvisory.analysis.testing import test_of
from perfadvisory.findings import Breakage, Comparison, Cost, Findings, Gap, GapReason, Overall, Statement
from perfadvisory.model import Advisory, Kind, Load, Metric, Reported, Sample, Scenario, Variant
from perfadvisory.ordering import grouped


def size(
    advisory: Advisory,
    comparisons: Sequence[Comparison],
    overall: Sequence[Overall],
    statements: Sequence[Statement],
    breakages: Sequence[Breakage],
) -> tuple[list[Cost], list[Gap]]:
    """Mixes come first. Each test within one is listed, and any other scenario at its worst setting."""
    failing: list[Comparison | Statement] = [each for each in comparisons if each.errors_rose]
    failing += (each for each in statements if each.metric.kind.counts_errors and each.worse)
    blocked: dict[tuple[str, str], GapReason] = dict.fromkeys(_summed_cpu(advisory), "cpu over 100")
    blocked |= {(each.scenario.id, each.variant.id): "errors rose" for each in failing}
    blocked |= {(each.scenario.id, each.variant.id): "failed" for each in breakages if each.worse}
    judged = (each for each in advisory.samples if each.metric.name not in advisory.context)
    samples = grouped(((each.scenario, each.variant), each) for each in judged)
    reported = grouped(((each.scenario, each.variant), each) for each in advisory.reported)

    units: list[Unit] = []
    gaps: list[Gap] = []
    for scenario in advisory.scenarios:
        for variant in advisory.variants[1:]:
            key, before = (scenario.id, variant.id), samples[scenario.id, advisory.baseline.id]
            if key in blocked:
                gaps.append(Gap(scenario, variant, blocked[key]))
            elif isinstance(
                found := _estimates(advisory, scenario, variant, before, samples[key], reported[key]), Gap
            ):
                gaps.append(found)
            else:
                units += (Unit(scenario, variant, each) for each in found)

    planner = Planner(advisory, comparisons, overall)
    mixed, within = mixes.costs(planner, units)
    others = (unit for index, unit in enumerate(units) if index not in within)
    alone = grouped(((unit.scenario.id, unit.variant.id), planner.cost(unit)) for unit in others)
    parts = [planner.cost(units[index], part=True) for index in sorted(within)]
    return [*mixed, *parts, *map(_worst_setting, alone.values())], gaps


def _summed_cpu(advisory: Advisory) -> list[tuple[str, str]]:
    """Where CPU is given as top gives it. One figure clearly over 100% shows it for all the others."""
    cpu = [s for s in advisory.samples if s.metric.kind is Kind.CPU and s.metric.name not in advisory.context]
    summed = {sample.metric.name for sample in cpu if max(sample.values, default=sample.mean) > 101}
    return [(sample.scenario, sample.variant) for sample in cpu if sample.metric.name in summed]


def _worst_setting(planned: list[Cost]) -> Cost:
    cost = max(planned, key=upper_end)
    if cost.standing == "established":
        return cost
    return cost._replace(established_part=worst(each for each in planned if each.standing == "established"))


def worst(costs: Iterable[Cost]) -> Cost | None:
    """The cost whose upper end is highest."""
    return max(costs, key=upper_end, default=None)


@lru_cache(maxsize=1)  # the advice and the record ask for it several times
def uncovered(findings: Findings) -> list[Cost | Gap]:
    """The scenarios that got worse in a way that no node count allows for."""
    worsened = {
        (point.scenario.id, point.variant.id)
        for result in counted(findings.results if findings.gaps else ())
        if worsens(result)
        for point in getattr(result, "points", [result])
    }
    blind: list[Cost | Gap] = [each for each in findings.costs if each.standing == "other limit"]
    blind += (gap for gap in findings.gaps if (gap.scenario.id, gap.variant.id) in worsened)
    return findings.own(blind)


def ranked(costs: Iterable[Cost]) -> list[Cost]:
    """Those that speak for a whole load first, then groups, then tests; among each, the worst first."""
    return sorted(
        costs, key=lambda cost: (not cost.part, cost.part and bool(cost.mix), *upper_end(cost)), reverse=True
    )


def upper_end(cost: Cost) -> tuple[float, float]:
    if cost.standing == "other limit":
        return max((cost.interval and cost.interval[1]) or cost.ratio, 1.0), cost.ratio
    return math.inf if cost.planning is None else cost.planning, cost.ratio


def _estimates(
    advisory: Advisory,
    scenario: Scenario,
    variant: Variant,
    before: list[Sample],
    after: list[Sample],
    reported: list[Reported],
) -> list[Estimate] | Gap:
    """One for each setting, from the points that both sides have."""
    shared = {(s.settings, s.metric.name) for s in before} & {(s.settings, s.metric.name) for s in after}
    samples = [sample for sample in (*before, *after) if (sample.settings, sample.metric.name) in shared]
    if not samples and not reported and (advisory.partial or advisory.failures):
        return Gap(scenario, variant, "not measured")
    metrics = tuple({sample.metric.name: sample.metric for sample in samples}.values())
    names, usable, several = _gauges(metrics, scenario.load, advisory.sizing_metric)
    if several:
        return Gap(scenario, variant, "choose metric", several)

    # Best points at different cluster sizes cannot be compared, so each size counts as a setting.
    found = []
    for sides in sweeps.along(samples, None if scenario.sweep == "nodes" else scenario.sweep).values():
        points = [
            (Gauges(*map(reading.get, names)), Gauges(*map(sides[variant.id][load].get, names)))
            for load, reading in sides[advisory.baseline.id].items()
        ]
        if any(before.speed > 0 and after.speed == 0 for before, after in points):
            return Gap(scenario, variant, "stopped")
        found.append(estimates.measured(scenario.load, points, advisory.threshold, test_of(advisory)))
    if any(found) and not all(found):
        return Gap(scenario, variant, "no usable figure")
    if not any(found):
        chosen = [r for r in reported if r.metric.name == advisory.sizing_metric] or reported
        found = [estimates.stated(each, scenario.load) for each in chosen]
    if any(found):
        return list(filter(None, found))
    return Gap(scenario, variant, _why_not(scenario.load, usable, metrics, reported))


@lru_cache(maxsize=256)  # the tests of a suite have the same metrics
def _gauges(
    metrics: tuple[Metric, ...], load: Load | None, chosen: str | None
) -> tuple[tuple[str, ...], set[Kind], tuple[str, ...]]:
    """The name of each of the Gauges, or ""; the kinds that have any; and those to choose from, if needed."""
    kinds = Kind.THROUGHPUT, Kind.ELAPSED, Kind.CPU
    done, elapsed, cpu = ([metric.name for metric in candidates(metrics, kind, chosen)] for kind in kinds)
    if chosen in elapsed:
        done = []
    needed = [done or elapsed] if load == "max" else [cpu, cpu and done]
    return (
        tuple(names[0] if len(names) == 1 else "" for names in (done, elapsed, cpu)),
        {kind for kind, names in zip(kinds, (done, elapsed, cpu), strict=True) if names},
        next((tuple(names) for names in needed if len(names) > 1), ()),
    )


def _why_not(
    load: Load | None, usable: set[Kind], metrics: Sequence[Metric], reported: list[Reported]
) -> GapReason:
    """Why there is no ratio. `usable` has the kinds of measured metric that could have given one."""
    kinds = usable | {each.metric.kind for each in reported}
    if not any(kind.traits.sizes_at for kind in kinds):
        latency = Kind.LATENCY in kinds | {metric.kind for metric in metrics}
        return "latency only" if latency else "no usable figure"
    if not metrics and all(each.form == "not significant" for each in reported):
        return "not significant"
    if load is None:
        return "load unknown"
    return "no cpu" if load == "fixed" and Kind.CPU not in kinds else "no usable figure"
