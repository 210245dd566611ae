"""The section on how runs went over time."""

from collections.abc import Iterator, Sequence

from perfadvisory.findings import Findings, Timeline
from perfadvisory.reports.blocks import Block, Section, Table, build
from perfadvisory.wording import names, numbers, timeline

# Runs that do not stall are listed only if they are few.
FEW_RUNS, MOST_RUNS = 4, 24


def sections(findings: Findings) -> Iterator[Section]:
    if not findings.timelines:
        return
    blocks: list[Block] = [*timeline.paragraphs(findings)]
    steady = [each for each in findings.timelines if each.steadiness]
    runs = stalling(findings) or (steady if len(steady) <= FEW_RUNS else [])
    if runs:
        shown = set(map(id, runs[:MOST_RUNS]))
        blocks.append(table(findings, [each for each in findings.timelines if id(each) in shown]))
    if len(runs) > MOST_RUNS:
        blocks.append(
            f"These are the {MOST_RUNS} of {len(runs):,} runs that stall most. The JSON has them all."
        )
    yield Section(
        "Over time", 2, blocks or ["Each run gives one figure, from all its intervals."], "timeline"
    )


def stalling(findings: Findings) -> list[Timeline]:
    """If any run stalls, every run whose throughput is known over time, the worst first."""
    runs = [(each.steadiness, each) for each in findings.timelines if each.steadiness]
    if not any(steady.uneven for steady, _ in runs):
        return []
    return [run for _, run in sorted(runs, key=lambda pair: -pair[0].stalled_pct)]


def table(findings: Findings, runs: Sequence[Timeline]) -> Table:
    advisory = findings.advisory
    points, metrics = {each.trace.where for each in runs}, {each.metric.name for each in runs}
    repeated = len({(each.trace.where, each.variant.id, each.metric.name) for each in runs}) < len(runs)
    rows = [
        {
            "At": names.where(advisory, each.scenario, None, each.settings).removeprefix("At ")
            if len(points) > 1
            else "",
            "Variant": each.variant.label if len(advisory.variants) > 1 else "",
            "Metric": names.title(each.metric) if len(metrics) > 1 else "",
            "Run": each.trace.run if repeated else "",
            "Stalled": timeline.share(steady.stalled_pct),
            "Stalls": numbers.number(len(steady.stalls)) if steady.stalls else "",
            "Longest": timeline.duration(steady.longest) if steady.stalls else "",
            "Mean": timeline.figure(each.figure, each),
            "p5": "" if steady.p5 is None else timeline.figure(steady.p5, each),
        }
        for each in runs
        if (steady := each.steadiness)
    ]
    return build(rows, ("Mean", "p5", "Stalled", "Stalls", "Longest"))
