"""The charts of the few scenarios that matter most."""

from collections.abc import Container, Iterator, Sequence

from perfadvisory.analysis.severity import LEVELS, level
from perfadvisory.analysis.suites import LEAST_POINTS
from perfadvisory.charts.description import Chart
from perfadvisory.charts.kinds import common, sweeps, values
from perfadvisory.findings import Findings
from perfadvisory.model import Scenario
from perfadvisory.ordering import grouped

MOST_SCENARIOS = 3
MOST_CHARTS = 5


def scenarios(findings: Findings) -> list[Chart]:
    """None where machines are ranked. A suite's chart shows every test, so there only one has its own."""
    if any(each.best for each in findings.ranking):
        return []
    compared = grouped((each.scenario.id, each) for each in findings.comparisons)

    def weight(scenario: Scenario) -> tuple[object, ...]:
        if not compared[scenario.id]:
            return (False,)
        lead = common.lead_of(common.deciding(findings, compared[scenario.id]))
        return (True, lead is findings.lead, LEVELS.index(level(lead)), *common.weight(lead))

    measured = common.measured(findings.advisory)
    most = 1 if findings.overall and len(measured) >= LEAST_POINTS else MOST_SCENARIOS
    # Bars come first when there is not room for all, then throughput, then latency.
    return common.foremost(
        list(of(findings, common.foremost(measured, most, weight))),
        MOST_CHARTS,
        lambda chart: (chart.section == "results", chart.name.startswith("scaling")),
    )


def of(findings: Findings, chosen: Sequence[Scenario], taken: Container[str] = ()) -> Iterator[Chart]:
    """The charts of these scenarios, other than those whose names are taken."""
    ids = {scenario.id for scenario in chosen}
    samples = grouped((each.scenario, each) for each in findings.advisory.samples if each.scenario in ids)
    compared = grouped((each.scenario.id, each) for each in findings.comparisons if each.scenario.id in ids)
    curves = grouped((each.scenario.id, each) for each in findings.curves)
    for scenario in chosen:
        own, here, swept = samples[scenario.id], compared[scenario.id], curves[scenario.id]
        scales = bool(swept) and swept[0].no_fit != "fixed load"
        if here and common.named("before-after", scenario) not in taken:
            yield values.before_after(findings, here)
        if not (here or scales) and common.named("values", scenario) not in taken:
            yield values.values(findings, scenario, own)
        if scales and common.named("scaling", scenario) not in taken:
            yield sweeps.throughput(findings, swept, here)
        if swept and common.named("latency-throughput", scenario) not in taken:
            yield from sweeps.latency(findings, swept, here, own)
