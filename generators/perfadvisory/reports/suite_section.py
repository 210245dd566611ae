"""The section on suites: overall figures, groups and standouts."""

from collections.abc import Iterator, Sequence

from perfadvisory.analysis.severity import size
from perfadvisory.findings import Findings, Overall
from perfadvisory.reports import tables
from perfadvisory.reports.blocks import MOST_TOLD, Section, Table, build
from perfadvisory.wording import names, numbers, suites

MOST_STANDOUTS = 20
_METHOD = "Each figure is the geometric mean of its tests' changes."
_STANDOUT = "These tests changed very differently from the others."


def sections(findings: Findings) -> Iterator[Section]:
    figures = findings.own(findings.overall)
    if not figures:
        return
    floor = findings.advisory.floor
    added = f" {numbers.number(floor * 1000)} ms is added to both sides of each time." if floor else ""
    blocks = [*suites.contrasts(findings, figures)][:MOST_TOLD]
    yield Section("Overall", 2, [*blocks, table(findings, figures), _METHOD + added], "overall")

    standouts = [point for each in figures if each.group is None for point in each.standouts]
    standouts.sort(key=lambda point: (point.direction != "worse", -size(point)))
    if standouts:
        shown = tables.comparisons(
            findings, standouts[:MOST_STANDOUTS], scenarios=len(findings.advisory.scenarios) > 1
        )
        rest = len(standouts) - MOST_STANDOUTS
        more = [f"The results have {numbers.count(rest, 'more standout')}."] if rest > 0 else []
        yield Section("Standouts", 3, [_STANDOUT, shown, *more], "standouts")


def table(findings: Findings, figures: Sequence[Overall]) -> Table:
    rows = [
        {
            "Variant": each.variant.label if len(findings.deciding) > 1 else "",
            "Metric": names.title(each.metric),
            "Tests": f"{each.scenario.label} ({len(each.points):,})",
            "Change": numbers.change(each),
            "95% interval": numbers.interval(each),
            "Verdict": names.verdict(each),
            "Better": f"{each.points_better:,}",
            "Worse": f"{each.points_worse:,}",
        }
        for each in figures
    ]
    return build(rows, ("Change", "95% interval", "Better", "Worse"), ("Metric",))
