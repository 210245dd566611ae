"""The charts that format 1 published keep their addresses, since other sites embed them.

Format 1 had no seals, so its choice is worked out again from the figures, erring towards more. Ties count
too: format 1 broke them by the order of scenarios, which may change without a revision.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from perfadvisory.analysis import statistics, testing
from perfadvisory.analysis.ratios import direction, least_change, reaches
from perfadvisory.charts.description import Chart
from perfadvisory.charts.kinds import common, percentiles, scenarios, values
from perfadvisory.findings import Comparison, Cost, Findings
from perfadvisory.model import Kind, Scenario

_SCENARIOS, _MOST_TIED = 3, 24
_ROOM_FOR_RUNS, _ROOM_FOR_PERCENTILES = 4, 5
_OWN_KINDS = ("before-after", "values", "scaling", "latency-throughput")
Standing = tuple[bool, int, bool, int, bool, bool, bool, float]


def kept(findings: Findings, chosen: Sequence[Chart]) -> list[Chart]:
    """What `chosen` lacks: the chart itself if today's method can draw it, and otherwise a notice."""
    advisory, taken = findings.advisory, {chart.name for chart in chosen}
    picked = _scenarios(findings)
    drawn = {chart.name: chart for chart in scenarios.of(findings, picked, taken)}
    names = list(drawn)
    if advisory.traces:  # Time within a run was a sweep.
        names += [common.named(kind, each) for each in picked for kind in ("scaling", "latency-throughput")]
    if advisory.study == "hardware" and not any(each.price for each in advisory.hardware):
        # Machines were compared with the first, as any variants are.
        names += [*(common.named("before-after", each) for each in picked), "changes", "cpu-target"]
        names += ["runs", "percentiles"]
    if findings.statements or len(findings.comparisons) > 1:
        names.append("changes")
    if any(map(_was_established, findings.costs)):
        names.append("cpu-target")
    # The fewest charts that it may have had, as the last two were drawn only where there was room.
    sized = "cpu-target" in taken and not any(cost.mix for cost in findings.costs)
    changed = sum(bool(each.verdict and each.change_pct) for each in findings.comparisons[:99]) > 2
    known = taken | drawn.keys()
    own = sorted(sum(common.named(kind, each) in known for kind in _OWN_KINDS) for each in picked)
    count = sum(own[:_SCENARIOS]) + sized + changed
    leads = [each for each in findings.comparisons if each.scenario in picked]
    if count < _ROOM_FOR_RUNS and any(map(values.has_runs, leads)):
        names.append("runs")
        drawn |= {chart.name: chart for chart in values.runs(findings)} if "runs" not in taken else {}
    if count < _ROOM_FOR_PERCENTILES and percentiles.operations(leads):
        names.append("percentiles")
        drawn |= {chart.name: chart for chart in percentiles.percentiles(findings)}
    return [
        replace(drawn.get(name) or _notice(findings, name), shown=False)
        for name in dict.fromkeys(names)
        if name not in taken
    ]


def _notice(findings: Findings, name: str) -> Chart:
    why = "The analysis has changed, and no longer gives it. The advisory has the current charts."
    return common.notice(name, findings.advisory.title, why)


def _was_established(cost: Cost) -> bool:
    low, high = cost.interval or (cost.ratio, cost.ratio)
    unsettled = cost.evidence != "reported" and low <= 1 <= (high or math.inf)
    return not (unsettled or cost.mix or cost.standing == "other limit")


def _scenarios(findings: Findings) -> list[Scenario]:
    """The three with the worst results, and that of the headline."""
    measured = common.measured(findings.advisory)
    if len(measured) <= _SCENARIOS:
        return measured
    leads: dict[str, Standing] = {}
    for result, standing in _standings(findings):
        leads[result.scenario.id] = max(standing, leads.get(result.scenario.id, standing))
    top = max(leads.values(), default=None)
    weights = {name: (each[1], each[0], each[2], each[7]) for name, each in leads.items()}
    least = sorted((weights.get(each.id, ()) for each in measured), reverse=True)[_SCENARIOS - 1]
    tied = [each for each in measured if weights.get(each.id, ()) == least]
    heads = [each for each in measured if top and leads.get(each.id) == top]
    above = [each for each in measured if weights.get(each.id, ()) > least]
    return list(dict.fromkeys([*above, *tied[:_MOST_TIED], *heads[:_MOST_TIED]]))


def _as_counted(errors: Comparison) -> Comparison:
    """Errors were compared without allowing for throughput."""
    tested, before = testing.independent(errors.baseline, errors.candidate), errors.baseline.mean
    change = errors.difference / before * 100 if before else None
    return errors._replace(change_pct=change, p=tested.p if tested else None)


def _standings(findings: Findings) -> Iterator[tuple[Comparison, Standing]]:
    """How format 1 ranked each result: whether it counted, its severity, then its claim to the headline."""
    threshold = findings.advisory.threshold
    results = [_as_counted(each) if each.per_operation else each for each in findings.comparisons]
    adjusted = iter(statistics.holm([each.p for each in results if each.p is not None]))
    for each in results:
        metric, change, limit = each.metric, each.change_pct, least_change(each.metric, threshold)
        size = abs(change) if change is not None else math.inf
        moved = (
            each.difference
            if metric.kind.in_points
            else each.difference and math.copysign(size, each.difference)
        )
        way = direction(moved, metric.better, limit) if each.verdict else None
        certainty = 0 if each.p is None else (next(adjusted) < statistics.ALPHA) + (each.p < statistics.ALPHA)
        claimed = way is not None and (each.p is None or certainty > 0)
        low, high = each.interval_points or each.interval_pct or (0, None)
        settled = high is not None and -limit <= low and high <= limit
        level = int(each.p is not None and not (claimed or settled))
        if claimed and way == "worse":
            steps = (1, 1) if metric.kind.in_points else (10, 25)
            level = 2 + sum(reaches(abs(moved), step) for step in steps)
        counts = bool(each.verdict) and not metric.extreme
        errors = metric.kind.counts_errors and way == "worse"
        capacity, average = metric.kind in (Kind.THROUGHPUT, Kind.ELAPSED), metric.statistic in ("", "avg")
        rank = (counts, level, claimed, certainty if claimed else 0)
        yield each, (*rank, errors, capacity, average, abs(change or 0))
