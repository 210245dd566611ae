"""Which charts an advisory has."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from perfadvisory.charts import format_1
from perfadvisory.charts.description import Chart
from perfadvisory.charts.kinds import (
    changes,
    cpu,
    percentiles,
    ranking,
    releases,
    scenarios,
    suite,
    timeline,
    values,
)
from perfadvisory.findings import Findings, Overall


def _changes(findings: Findings) -> Iterator[Chart]:
    """Off the page where suites tell every change that is claimed."""
    shown = True
    if suite.charted(findings):
        claims = [
            each
            for each in findings.own(findings.results)
            if each.worse or each.better or each is findings.lead
        ]
        apart = {each.key for each in claims if not isinstance(each, Overall)}
        shown = bool(apart and apart - {point.key for each in findings.overall for point in each.points})
    return (replace(chart, shown=shown) for chart in changes.changes(findings))


# Each kind gives its charts, or none where the findings do not call for it. The first chart given leads
# the page, so a kind that tells a whole study's finding stands above `changes`.
KINDS: tuple[Callable[[Findings], Iterable[Chart]], ...] = (
    ranking.ranking,
    timeline.stalling,
    releases.releases,
    suite.leading,
    _changes,
    suite.others,
    scenarios.scenarios,
    timeline.steady,
    values.runs,
    percentiles.percentiles,
    cpu.cpu_target,
)
# These add detail, so they join only a page that has fewer other charts than this.
_ROOM = {"runs": 4, "percentiles": 5}


def choose(findings: Findings) -> list[Chart]:
    """Every chart to publish. The first tells the finding; a page shows only those that are `shown`."""
    offered = sorted((chart for kind in KINDS for chart in kind(findings)), key=lambda chart: not chart.shown)
    count = sum(chart.shown and chart.name not in _ROOM for chart in offered)
    chosen = [chart for chart in offered if chart.name not in _ROOM or count < _ROOM[chart.name]]
    return [*chosen, *format_1.kept(findings, chosen)]
