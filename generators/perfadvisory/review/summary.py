"""The Markdown that a pull request's reviewer reads."""

import re
from collections.abc import Iterator, Sequence
from enum import StrEnum

from perfadvisory import escape
from perfadvisory.findings import Comparison, Findings
from perfadvisory.reports import history_section, ranking_section, suite_section, tables, timeline_section
from perfadvisory.reports.blocks import MOST_TOLD, Table
from perfadvisory.review.checking import Checked
from perfadvisory.site.editions import Opened
from perfadvisory.store.locations import DATA
from perfadvisory.store.substance import differences
from perfadvisory.wording import history, names, ranking, results, scaling, sizing, timeline
from perfadvisory.wording.changes import changes, labels, rewordings
from perfadvisory.wording.record import telling_costs

LIMIT = 60_000  # bytes; a comment on GitHub holds 65,536 characters
LONGEST = 400  # characters of any one text
# Items in each list or table. The most that fits is used; at 0, an advisory has only its finding.
DEPTHS = (12, 8, 3, 0)
# GitHub finds mentions and references after it has rendered the Markdown, so no backslash stops them.
_REFERENCE = re.compile(r"@|#(?=\w)|\bgh-", re.I)


class Event(StrEnum):
    """What a branch does to an advisory. Changes to what readers already rely on come first."""

    CHANGED = "Changed without a revision"
    WITHDRAWN = "Withdrawn"
    REVISED = "Revised"
    REDACTED = "Redacted"
    NEW = "New"
    DRAFT = "Draft"
    REWORDED = "Reworded"
    SEALED = "Sealed"


def summary(outcome: Checked) -> str:
    """The review, within LIMIT. Whatever is left out is counted."""
    submission = outcome.submission
    assert submission
    touched = [
        (_event(new, old, name in submission.redactions), new, old, submission.redactions.get(name, []))
        for name, old in submission.advisories.items()
        if (new := outcome.current.get(name))
    ]
    touched.sort(key=lambda each: list(Event).index(each[0]))
    opening = list(_opening(outcome, [event for event, *_ in touched]))
    touched = [each for each in touched if each[0] is not Event.SEALED]
    for depth in DEPTHS:
        parts = ["\n\n".join(opening)]
        size = len(parts[0].encode())
        for each in touched:
            section = "\n\n".join(_section(*each, depth))
            size += len(section.encode()) + 2
            if size > LIMIT - 200:
                break
            parts.append(section)
        else:
            break
    if left := len(touched) + 1 - len(parts):
        parts.append(f"Advisories left out for lack of room: {left:,}.")
    if not depth:
        parts.append("Figures, sizing and warnings did not fit. See the preview and the log of the check.")
    return "\n\n".join(parts) + "\n"


def _opening(outcome: Checked, events: list[Event]) -> Iterator[str]:
    assert outcome.submission
    yield "# Review of advisories"
    if events:
        counts = [f"{event}: {events.count(event):,}." for event in dict.fromkeys(events)]
        yield " ".join([*counts, f"Warnings: {len(outcome.warnings):,}."])
    elif not outcome.faults:
        yield "No advisory changes."
    outside = [path for path in outcome.submission.paths if not path.startswith(DATA)]
    yield from _list("## Faults to mend", [str(fault) for fault in outcome.faults], 10)
    yield from _list("## Not checked", [str(fault) for fault in outcome.submission.warnings], 5)
    yield from _list("## Changes outside data/\n\nThese can alter the site and this review.", outside, 10)


def _event(new: Opened, old: Opened | None, redacted: bool) -> Event:
    if old is None:
        return Event.DRAFT if new.status == "draft" else Event.NEW
    if new.stored.number != old.stored.number:
        return Event.WITHDRAWN if new.status == "withdrawn" else Event.REVISED
    if redacted:
        return Event.REDACTED
    if not (old.findings and new.findings):
        return Event.REWORDED
    if any(differences(old.findings.inputs, new.findings.inputs)):
        return Event.CHANGED
    return (
        Event.SEALED
        if new.seal and not old.seal and old.findings.inputs == new.findings.inputs
        else Event.REWORDED
    )


def _section(
    event: Event, new: Opened, old: Opened | None, redactions: list[str], depth: int
) -> Iterator[str]:
    document, findings = new.document, new.findings
    yield f"## {event}: {_text(document['title'])}"
    if event is not Event.WITHDRAWN:
        severity = (document["severity"] or "not rated") + (
            ", provisional" if document["provisional"] else ""
        )
        yield f"**{_text(document['headline'], 2 * LONGEST)}** Severity: {severity}."
    if not depth or not findings:
        return
    advisory, measured = findings.inputs, event not in (Event.REWORDED, Event.REDACTED, Event.WITHDRAWN)
    subject = " ".join(filter(None, [advisory.database, names.listing(advisory.versions)]))
    machines = names.listing(each.name for each in advisory.hardware)
    yield _text(
        "; ".join(filter(None, [f"{advisory.id}, revision {advisory.revision}", subject, machines])) + "."
    )
    if measured and findings.severity:
        others = names.listing(each.label for each in advisory.variants if each.id in findings.deciding)
        yield _text(f"Before: {advisory.baseline.label}. After: {others}. {results.certainty(findings)}")
    elif measured and findings.ranking:
        yield _text(results.certainty(findings))
    yield f"**Advice:** {_text(document['recommendation'], 2 * LONGEST)}"
    yield from _list("### Redactions", redactions, depth)
    if old:
        yield from _list(
            "### Reason", [entry.note for entry in advisory.revisions[old.stored.number :]], depth
        )
    if measured:
        yield from _choices(findings, depth)
        yield from _releases(findings, old, depth)
    if old and measured:
        if old.document["recommendation"] != document["recommendation"]:
            yield f"**Advice until now:** {_text(old.document['recommendation'], 2 * LONGEST)}"
        told = changes(old.document, document, labels(advisory), (old.status, new.status))
        heading = f"### Changes from revision {old.stored.number}"
        yield from _list(heading, told or ["No figure, verdict or advice that readers see."], depth)
    if old and old.findings and event is not Event.REDACTED:  # it would repeat what was removed
        yield from _list("### Changes of wording", list(rewordings(old.findings.inputs, advisory)), depth)
    if measured:
        yield from _figures(findings, depth)
    yield from _list("### Warnings", [str(fault) for fault in new.warnings], depth)


def _choices(findings: Findings, depth: int) -> Iterator[str]:
    """What the author chose, and so what a reviewer must agree with."""
    advisory = findings.inputs
    told = [
        f"{name} has context = true: it is shown, and sets no verdict or severity."
        for name in sorted(advisory.context)
    ]
    if advisory.headline:
        told.append(f"The headline is chosen: {', '.join(filter(None, advisory.headline))}.")
    if findings.timelines and (left_out := timeline.warm_up(findings)):
        told.append(left_out)
    yield from _list("### The author's choices", told, depth)


def _releases(findings: Findings, old: Opened | None, depth: int) -> Iterator[str]:
    """Of a history, the releases that are new, and before the others those that got worse."""
    known = {step["to"] for step in old.document["steps"]} if old else set()
    steps = [step for step in findings.steps if step.after.id not in known]
    if steps:
        steps = [step for worse in (True, False) for step in reversed(steps) if bool(step.loss) is worse]
        yield "### New releases" if old else "### Releases"
        yield from _list("", [history.loss(findings, step) for step in steps if step.loss], min(depth, 3))
        yield from _table(history_section.steps(findings, steps), depth)


def _figures(findings: Findings, depth: int) -> Iterator[str]:
    def weight(result: Comparison) -> tuple[bool, bool, float]:
        return result.worse, result.better, abs(result.change_pct or 0)

    overall = findings.own(findings.overall)
    changed = findings.own(findings.comparisons)
    changed.sort(key=weight, reverse=True)
    samples = () if findings.comparisons or findings.ranking else findings.advisory.samples
    runs, stated = timeline_section.stalling(findings), findings.statements
    several = len(findings.advisory.scenarios) > 1
    rankings: list[tuple[str, Sequence[object], Table]] = [
        (
            _text("Ranking" + names.aside(ranking.place(findings, own[0].contest))),
            own,
            ranking_section.table(findings, own[:depth]),
        )
        for own in ranking.leading(findings)[:MOST_TOLD]
    ]
    for heading, every, table in (
        *rankings,
        ("Overall", overall, suite_section.table(findings, overall[:depth])),
        ("Stalls", runs, timeline_section.table(findings, runs[:depth])),
        ("Key figures", changed, tables.comparisons(findings, changed[:depth], scenarios=several)),
        ("Key figures", samples, tables.samples(findings, samples[:depth], scenarios=several)),
        ("Reported", stated, tables.statements(findings, stated[:depth], scenarios=several)),
    ):
        if every:
            yield f"### {heading}"
            yield from _table(table, depth)
            yield from _rest(every, depth)
    sizes = [str(sizing.for_cost(findings, cost)) for cost in telling_costs(findings)]
    gaps = findings.own(findings.gaps)
    sizes += [names.placed(sizing.place(findings, gap), sizing.gap_reason(gap)) for gap in gaps]
    yield from _list("### Sizing", sizes, min(depth, 5))
    yield from _list(
        "### Scaling", [scaling.best(findings, curve) for curve in findings.curves], min(depth, 5)
    )


def _table(table: Table, depth: int) -> Iterator[str]:
    header, *rows = ([_text(str(cell)) for cell in row] for row in (table.header, *table.rows[:depth]))
    rule = ["--:" if right else "---" for right in table.right]
    yield "\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *rows))
    yield from _rest(table.rows, depth)


def _list(heading: str, items: Sequence[str], depth: int) -> Iterator[str]:
    if items:
        yield from filter(None, [heading])
        yield "\n".join(f"- {_text(item)}" for item in items[:depth])
        yield from _rest(items, depth)


def _rest(items: Sequence[object], depth: int) -> Iterator[str]:
    if len(items) > depth:
        yield f"And {len(items) - depth:,} more."


def _text(text: str, longest: int = LONGEST) -> str:
    """Text that stays text on GitHub, and notifies nobody."""
    text = " ".join(text.split())
    text = text if len(text) <= longest else text[: longest - 1] + "…"
    text = "".join(character if character.isprintable() else "\ufffd" for character in text)
    return escape.markdown(_REFERENCE.sub("\\g<0>\u2060", text))
