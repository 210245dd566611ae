"""One chart of what a topic cost each system. It compares changes, never speeds."""

from collections.abc import Sequence
from typing import NamedTuple

from perfadvisory.analysis.severity import LEVELS, level
from perfadvisory.charts.description import Chart, Group, Row
from perfadvisory.charts.kinds import changes, common
from perfadvisory.charts.kinds.common import Result
from perfadvisory.findings import Comparison, Findings
from perfadvisory.model import Metric
from perfadvisory.wording import names, numbers, results

MOST_SCENARIOS = 2
MOST_ROWS = 10


class TopicEntry(NamedTuple):
    """The lead result of one scenario. It is small and can be pickled."""

    advisory: str
    system: str
    row: Row
    metric: Metric
    effect: str
    weight: tuple[bool, bool, float]
    credit: str


def topic_entries(findings: Findings) -> list[TopicEntry]:
    """Nothing for an advisory that is withdrawn or compares nothing."""
    advisory = findings.advisory
    if advisory.status == "withdrawn":
        return []
    scenarios: dict[str, list[Result]] = {}
    told: list[Result] = [*findings.comparisons, *findings.statements]
    for each in told:
        scenarios.setdefault(each.scenario.id, []).append(each)
    leads = [common.lead_of(scenarios[each.id]) for each in advisory.scenarios if each.id in scenarios]
    system = common.system(advisory)
    entries = []
    for lead in common.foremost(
        leads, MOST_SCENARIOS, lambda r: (r is findings.lead, LEVELS.index(level(r)))
    ):
        metric, place = common.metric_of(lead), results.place(findings, lead)
        label = names.placed(place, names.metric(metric))[:-1]
        row = changes.change_row(lead, f"{label} ({_grade(lead)})")
        row = row._replace(about=(system, advisory.id, *row.about, _grade(lead)))
        tone = common.tone(lead)
        weight = (tone == "worse", tone == "better", abs(lead.change_pct or 0))
        credit = common.credit(advisory) or advisory.id
        entries.append(TopicEntry(advisory.id, system, row, metric, results.effect(lead), weight, credit))
    return entries


def _grade(result: Result) -> str:
    if not isinstance(result, Comparison):
        return "reported"
    return "single values" if result.evidence == "single" else f"{numbers.runs(result)} runs"


def topic_chart(topic: str, entries: Sequence[TopicEntry]) -> Chart:
    """The largest costs first. There must be at least one entry."""
    ranked = sorted(sorted(entries, key=lambda each: each.advisory), key=lambda e: e.weight, reverse=True)
    # Every advisory gets a row before any gets a second.
    firsts = {entry.advisory: entry for entry in reversed(ranked)}
    shown = common.foremost(ranked, MOST_ROWS, lambda entry: (firsts[entry.advisory] is entry, *entry.weight))
    systems: dict[str, list[TopicEntry]] = {}
    for entry in shown:
        systems.setdefault(entry.advisory, []).append(entry)
    repeated = [group[0].system for group in systems.values()]
    plot = changes.change_plot(
        tuple(
            Group(
                group[0].system + f" ({advisory})" * (repeated.count(group[0].system) > 1),
                tuple(entry.row for entry in group),
            )
            for advisory, group in systems.items()
        )
    )
    top = ranked[0]
    title = f"On {top.system}, {top.effect}" + ", the largest change for the worse" * (len(firsts) > 1)
    if not top.weight[0]:
        title = f"On {top.system}, {top.effect}" if top.weight[1] else "No system shows a clear change"
    return Chart(
        name="changes",
        subject=topic,
        title=title,
        subtitle=common.sentences(
            "Each system against its own baseline",
            changes.which_way([entry.metric for entry in shown]),
        ),
        plot=plot,
        columns=("system", "advisory", *common.COLUMNS, "evidence"),
        note=common.sentences(
            "Set-ups and metrics differ, so this is no ranking of systems",
            changes.marks_note(plot),
            common.left_out(len(shown), len(entries), "results"),
        ),
        source=f"Sources: {names.listing((entry.credit for entry in shown), 5)}",
        section="summary",
    )
