"""The few charts that tell an advisory's story."""

from collections import defaultdict

from perfadvisory.analysis.severity import LEVELS, level
from perfadvisory.analysis.sweeps import by_scenario
from perfadvisory.charts.description import Chart
from perfadvisory.charts.kinds import changes, common, cpu, percentiles, sweeps, values
from perfadvisory.findings import Comparison, Curve, Findings

MOST_SCENARIOS = 3
MOST_SCENARIO_CHARTS = 5


def choose(findings: Findings) -> list[Chart]:
    """From one to seven charts, in the order in which a page shows them."""
    advisory = findings.advisory
    samples = by_scenario(advisory)
    compared: dict[str, list[Comparison]] = defaultdict(list)
    for result in findings.comparisons:
        compared[result.scenario.id].append(result)
    curves: dict[str, list[Curve]] = defaultdict(list)
    for curve in findings.curves:
        curves[curve.scenario.id].append(curve)

    def weight(scenario: str) -> tuple[object, ...]:
        if not compared[scenario]:
            return (False,)
        lead = common.lead_of(compared[scenario])
        return (True, lead is findings.lead, LEVELS.index(level(lead)), *common.weight(lead))

    measured = [scenario for scenario in advisory.scenarios if samples[scenario.id]]
    chosen = common.foremost(measured, MOST_SCENARIOS, lambda scenario: weight(scenario.id))
    own: list[Chart | None] = []
    for scenario in chosen:
        here, swept = compared[scenario.id], curves[scenario.id]
        scales = bool(swept) and swept[0].no_fit != "fixed load"
        if here:
            own.append(values.before_after(findings, here))
        elif not scales:
            own.append(values.values(findings, scenario, samples[scenario.id]))
        if scales:
            own.append(sweeps.throughput(findings, swept, here))
        if swept:
            own.append(sweeps.latency(findings, swept, here, samples[scenario.id]))
    # Bars come first when there is not room for all, then throughput, then latency.
    kept = common.foremost(
        list(filter(None, own)),
        MOST_SCENARIO_CHARTS,
        lambda chart: (chart.section == "results", chart.name.startswith("scaling")),
    )
    sizing = cpu.cpu_target(findings)
    charts = list(filter(None, [changes.changes(findings), *kept]))
    count = len(charts) + (sizing is not None)
    extras = [values.runs(findings) if count < 4 else None]
    if count < 5 and findings.lead:
        extras.append(percentiles.percentiles(findings, compared[findings.lead.scenario.id]))
    return [*charts, *filter(None, [*extras, sizing])]
