"""For each scenario and variant, a cost ratio to plan with, or the reason why there is none."""

import math
from collections.abc import Iterable
from dataclasses import replace

from perfadvisory.analysis import estimates, statistics, sweeps
from perfadvisory.analysis.estimates import Estimate, Gauges
from perfadvisory.analysis.gauges import candidates
from perfadvisory.findings import Comparison, Cost, Findings, Gap, GapReason, Standing, Statement
from perfadvisory.model import Advisory, Kind, Load, Metric, Reported, Sample, Scenario, Variant


def size(
    advisory: Advisory, comparisons: list[Comparison], statements: list[Statement]
) -> tuple[list[Cost], list[Gap]]:
    failing = {(c.scenario.id, c.variant.id) for c in comparisons if c.errors_rose} | {
        (s.scenario.id, s.variant.id) for s in statements if s.metric.kind.counts_errors and s.worse
    }
    samples = sweeps.by_scenario(advisory)
    tests = max(1, sum(each.p is not None for each in comparisons))
    outcomes = [
        Gap(scenario, variant, "errors rose")
        if (scenario.id, variant.id) in failing
        else _outcome(advisory, scenario, variant, samples[scenario.id], tests)
        for scenario in advisory.scenarios
        for variant in advisory.variants[1:]
    ]
    return [o for o in outcomes if isinstance(o, Cost)], [o for o in outcomes if isinstance(o, Gap)]


def worst(costs: Iterable[Cost]) -> Cost | None:
    """The cost whose upper end is highest."""
    return max(costs, key=_upper_end, default=None)


def uncovered(findings: Findings) -> list[Cost | Gap]:
    """The scenarios that got worse in a way that no node count allows for."""
    worsened = {(result.scenario.id, result.variant.id) for result in findings.results if result.worse}
    return [
        *(each for each in findings.costs if each.standing == "other limit"),
        *(gap for gap in findings.gaps if (gap.scenario.id, gap.variant.id) in worsened),
    ]


def ranked(costs: Iterable[Cost]) -> list[Cost]:
    """The worst first."""
    return sorted(costs, key=_upper_end, reverse=True)


def _upper_end(cost: Cost) -> tuple[float, float]:
    if cost.standing == "other limit":
        return max((cost.interval and cost.interval[1]) or cost.ratio, 1.0), cost.ratio
    return math.inf if cost.planning is None else cost.planning, cost.ratio


def _outcome(
    advisory: Advisory, scenario: Scenario, variant: Variant, samples: list[Sample], tests: int
) -> Cost | Gap:
    samples = [sample for sample in samples if sample.variant in (advisory.baseline.id, variant.id)]
    reported = [r for r in advisory.reported if (r.scenario, r.variant) == (scenario.id, variant.id)]
    metrics = list(dict.fromkeys(sample.metric for sample in samples))
    options = {
        kind: candidates(metrics, kind, advisory.sizing_metric)
        for kind in (Kind.THROUGHPUT, Kind.ELAPSED, Kind.CPU)
    }
    if options[Kind.THROUGHPUT] and any(m.name == advisory.sizing_metric for m in options[Kind.ELAPSED]):
        options[Kind.THROUGHPUT] = []
    speeds = options[Kind.THROUGHPUT] or options[Kind.ELAPSED]
    needed = (
        [speeds]
        if scenario.load == "max"
        else [options[Kind.CPU], options[Kind.CPU] and options[Kind.THROUGHPUT]]
    )
    if several := next((choice for choice in needed if len(choice) > 1), None):
        return Gap(scenario, variant, "choose metric", tuple(metric.name for metric in several))
    names = {kind: found[0].name for kind, found in options.items() if len(found) == 1}

    # Best points at different cluster sizes cannot be compared, so each size counts as a setting.
    found = []
    for sides in sweeps.along(samples, None if scenario.sweep == "nodes" else scenario.sweep).values():
        points = [
            (Gauges.of(reading, names), Gauges.of(sides[variant.id][load], names))
            for load, reading in sides[advisory.baseline.id].items()
        ]
        if any(before.speed > 0 and after.speed == 0 for before, after in points):
            return Gap(scenario, variant, "stopped")
        found.append(estimates.measured(scenario.load, points, advisory.threshold))
    if any(found) and not all(found):
        return Gap(scenario, variant, "no usable figure")
    if not any(found):
        chosen = [r for r in reported if r.metric.name == advisory.sizing_metric] or reported
        found = [
            estimates.stated(r, basis) for r in chosen if (basis := estimates.basis_of(r, scenario.load))
        ]
    planned = [_plan(advisory, scenario, variant, estimate, tests) for estimate in found if estimate]
    if cost := worst(planned):
        part = worst(each for each in planned if each.standing == "established")
        return cost if cost.standing == "established" else replace(cost, established_part=part)

    usable = {kind for kind, choice in options.items() if choice}
    return Gap(scenario, variant, _why_not(scenario.load, usable, metrics, reported))


def _why_not(
    load: Load | None, usable: set[Kind], metrics: list[Metric], reported: list[Reported]
) -> GapReason:
    """Why there is no ratio. `usable` has the kinds of measured metric that could have given one."""
    kinds = usable | {each.metric.kind for each in reported}
    if not kinds & {Kind.THROUGHPUT, Kind.ELAPSED, Kind.CPU, Kind.OVERHEAD}:
        latency = Kind.LATENCY in kinds | {metric.kind for metric in metrics}
        return "latency only" if latency else "no usable figure"
    if not metrics and all(each.form == "not significant" for each in reported):
        return "not significant"
    if load is None:
        return "load unknown"
    return "no cpu" if load == "fixed" and Kind.CPU not in kinds else "no usable figure"


def _plan(advisory: Advisory, scenario: Scenario, variant: Variant, estimate: Estimate, tests: int) -> Cost:
    baseline, limit = advisory.baseline, advisory.threshold / 100
    nodes_before, nodes_after = baseline.nodes or scenario.nodes, variant.nodes or scenario.nodes
    factor = nodes_after / nodes_before if nodes_before and nodes_after else 1.0
    value, mark, interval = estimate.ratio
    value *= factor
    planning: float | None = value
    standing: Standing = "established"
    if interval:
        low, high = interval = interval[0] * factor, interval[1] and interval[1] * factor
        planning = high
        if estimate.evidence != "reported":
            if high is not None and high <= 1 + limit and (1 - limit <= low or high >= 1):
                planning = 1.0
            elif high is None or (low <= 1 and high > 1 + limit):
                standing = "unsettled"
    if estimate.standing or mark == ">":
        planning, standing = None, estimate.standing or "lower bound"
    runs = None
    if standing == "unsettled" and estimate.sides:
        before, after = estimate.sides
        scaled = statistics.Summary(after.mean * factor, after.sd * factor, after.n)
        runs = statistics.runs_to_settle(before, scaled, before.mean * limit, tests)
    return Cost(
        scenario=scenario,
        variant=variant,
        settings=estimate.settings,
        basis=estimate.basis,
        evidence=estimate.evidence,
        ratio=value,
        mark=mark,
        interval=interval,
        planning=planning,
        standing=standing,
        safe_cpu_pct=min(100.0, advisory.target / planning)
        if planning and standing == "established"
        else None,
        node_factor=factor,
        new_hardware=(variant.hardware or scenario.hardware) != (baseline.hardware or scenario.hardware),
        runs_needed=runs,
    )
