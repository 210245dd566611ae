"""One chart of what a topic cost each system. It compares changes, never speeds."""

from collections.abc import Sequence
from dataclasses import dataclass

from perfadvisory.analysis.severity import LEVELS, counted, level
from perfadvisory.charts.description import Chart, Group, Meaning, Row, Series, Symbol
from perfadvisory.charts.kinds import changes, common
from perfadvisory.findings import Comparison, Findings, Overall, Result, Statement
from perfadvisory.model import Better, Mark
from perfadvisory.ordering import grouped
from perfadvisory.wording import effects, names, numbers, suites

MOST_SCENARIOS = 2
MOST_ROWS = 10


@dataclass(frozen=True, slots=True)
class TopicEntry:
    """The lead result of a scenario or suite. `TopicEntry(**fields)` restores it from JSON."""

    advisory: str
    system: str
    credit: str
    place: str
    metric: str
    better: Better
    grade: str
    effect: str
    series: str
    tone: Meaning
    symbol: Symbol
    value: float | None
    mark: Mark
    low: float | None  # of a 95% interval, or of a reported range
    high: float | None
    change: str
    detail: str
    changed: str = ""  # such as "Kernel 4.9 to Kernel 4.14"


def topic_entries(findings: Findings) -> list[TopicEntry]:
    """Nothing for an advisory that is withdrawn or compares nothing."""
    advisory = findings.advisory
    if advisory.status == "withdrawn" or not findings.lead:
        return []
    scenarios = grouped(
        (each.scenario.id, each)
        for each in counted(findings.own(findings.results))
        if each.scenario.id != findings.lead.scenario.id
        and (each.direction or not each.metric.kind.counts_errors)
    )
    leads = [findings.lead, *map(common.lead_of, scenarios.values())]
    shown = common.foremost(
        leads, MOST_SCENARIOS, lambda r: (r is findings.lead, LEVELS.index(level(r)), *common.weight(r))
    )
    return [_entry(findings, lead) for lead in shown]


def _entry(findings: Findings, lead: Result) -> TopicEntry:
    advisory, metric, row = findings.advisory, lead.metric, changes.change_row(lead, "")
    low, high = row.interval or row.span or (None, None)
    grade = "reported" if isinstance(lead, Statement) else names.GRADES[lead.evidence].lower()
    if isinstance(lead, Comparison) and lead.evidence != "single":
        grade = f"{numbers.runs(lead)} runs"
    place = effects.place(findings, lead)
    if isinstance(lead, Overall) and not lead.group and len(advisory.scenarios) == 1:
        place = f"Across {suites.points(lead)}"
    versions = " to ".join(dict.fromkeys(advisory.versions[:1] + advisory.versions[-1:]))
    return TopicEntry(
        advisory=advisory.id,
        system=f"{advisory.database or advisory.title} {versions}".strip(),
        credit=common.source(advisory),
        place=place,
        metric=names.metric(metric),
        better=metric.better,
        grade=grade,
        effect=effects.effect(lead),
        series=row.series.name,
        tone=row.series.tone,
        symbol=row.series.symbol,
        value=row.value,
        mark=row.mark,
        low=low,
        high=high,
        change=row.change,
        detail=row.detail,
        changed=f"“{advisory.baseline.label}” to “{lead.variant.label}”",
    )


def _row(entry: TopicEntry) -> Row:
    row = Row(
        f"{names.placed(entry.place, entry.metric)[:-1]} ({entry.grade})",
        Series(entry.series, entry.tone, entry.symbol),
        (entry.system, entry.advisory, entry.place, entry.metric, entry.grade),
        entry.value,
        "",
        entry.mark,
        change=entry.change,
        detail=entry.detail,
    )
    if entry.low is None:
        return row
    if entry.grade == "reported" and entry.high is not None:
        return row._replace(span=(entry.low, entry.high))
    return row._replace(interval=(entry.low, entry.high))


def _weight(entry: TopicEntry) -> tuple[bool, bool, float]:
    return entry.tone == "worse", entry.tone == "better", abs(entry.value or 0)


def topic_chart(topic: str, entries: Sequence[TopicEntry]) -> Chart:
    """The largest costs first. Without entries it says so, since other sites may still embed it."""
    if not entries:
        return Chart(
            "changes", topic, "No current advisory compares a change", "", None, (), "", "", "summary"
        )
    ranked = sorted(sorted(entries, key=lambda entry: entry.advisory), key=_weight, reverse=True)
    # Every advisory gets a row before any gets a second.
    firsts = {entry.advisory: entry for entry in reversed(ranked)}
    shown = common.foremost(ranked, MOST_ROWS, lambda e: (firsts[e.advisory] is e, *_weight(e)))
    advisories = grouped((entry.advisory, entry) for entry in shown)
    systems = [": ".join(filter(None, (group[0].system, group[0].changed))) for group in advisories.values()]
    plot = changes.change_plot(
        tuple(
            Group(system if systems.count(system) == 1 else f"{system} ({advisory})", tuple(map(_row, group)))
            for system, (advisory, group) in zip(systems, advisories.items(), strict=True)
        )
    )
    top = ranked[0]
    title = f"On {top.system}, {top.effect}"
    if len(firsts) > 1:
        title = f"Largest {'cost' if top.tone == 'worse' else 'gain'}: on {top.system}, {top.effect}"
        title = "No system shows a clear change" if top.tone == "unsure" else title
    return Chart(
        name="changes",
        subject=topic,
        title=title,
        subtitle=common.sentences(
            "The effect of each change, against that system's own baseline",
            changes.which_way([(entry.metric, entry.better) for entry in shown]),
        ),
        plot=plot,
        columns=("system", "advisory", "scenario", "metric", "evidence"),
        note=common.sentences(
            "Set-ups and metrics differ, so this does not rank the systems" if len(firsts) > 1 else "",
            changes.marks_note(plot),
            common.left_out(len(shown), len(entries), "results"),
        ),
        source=names.listing((entry.credit or "this site" for entry in shown), 5),
        section="summary",
    )
