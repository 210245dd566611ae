"""A release history: the trend with its bad steps, and each test's change at each release."""

from collections import defaultdict
from collections.abc import Iterator

from perfadvisory.charts.description import Cell, Chart, Grid, Line, Lines, Meaning, Series, Spot
from perfadvisory.charts.kinds import common
from perfadvisory.charts.palette import DISTINCT
from perfadvisory.findings import Breakage, Comparison, Findings, Overall, Result
from perfadvisory.model import Metric, Settings, Variant
from perfadvisory.ordering import grouped
from perfadvisory.wording import effects, history, names, numbers, results

LONGEST_TICK = 12
_WORSE = Series("Clearly worse than the release before", "worse", "diamond")


def releases(findings: Findings) -> Iterator[Chart]:
    lead = next((step.loss for step in findings.steps if step.loss), findings.lead)
    if not findings.steps or not lead:
        return
    yield from _trend(findings, lead.metric)
    yield from _grid(findings, lead.metric)


def _place(result: Result) -> tuple[str, Settings]:
    return result.scenario.id, result.key.where.settings


def _trend(findings: Findings, metric: Metric) -> Iterator[Chart]:
    advisory = findings.advisory
    positions = {each.id: index for index, each in enumerate(advisory.releases)}
    summed: list[Overall | Comparison] = [
        each for each in findings.overall if each.metric.name == metric.name
    ]
    drawn = summed or [
        e for e in findings.comparisons if e.metric.name == metric.name and e.change_pct is not None
    ]
    by_place = grouped((_place(each), each) for each in drawn)
    losses = {
        step.after.id: step for step in findings.steps if step.loss and step.loss.metric.name == metric.name
    }
    hit = {_place(step.loss) for step in losses.values() if step.loss}
    kept = common.foremost(
        list(by_place), common.MOST_LINES, lambda at: (at == next(iter(by_place)), at in hit)
    )
    if not kept or metric.kind.in_points:
        return
    labels = [effects.place(findings, by_place[at][0], variant=False) for at in kept]

    lines = []
    tones: tuple[Meaning, ...] = ("unsure", *DISTINCT) if summed else (*DISTINCT, "unsure")
    for at, label, tone in zip(kept, labels, tones, strict=False):
        series = Series(label if kept[1:] else "", tone)
        spots = [Spot(positions[advisory.baseline.id], 0.0, (label, advisory.baseline.label), "the baseline")]
        for each in by_place[at]:
            step = losses.get(each.variant.id)
            own = step and step.loss and _place(step.loss)
            # A loss in a test that has no line of its own is marked on the first.
            marked = step if own == at or (own not in kept and at == kept[0]) else None
            spread = numbers.interval(each) and f"; 95% interval {numbers.interval(each)}"
            spots.append(
                Spot(
                    positions[each.variant.id],
                    each.change_pct or 0.0,
                    (label, each.variant.label),
                    f"{numbers.change(each)} since {advisory.baseline.label}{spread}",
                    label=f"{each.variant.label}: {history.loss(findings, marked)}" if marked else "",
                    flag=_WORSE if marked else None,
                )
            )
        lines.append(Line(series, tuple(sorted(spots, key=lambda spot: spot.x))))
    name = names.metric(metric)
    yield common.chart(
        findings,
        name="releases",
        title=(history.losses(findings) or results.headline_sentences(findings)[0]).removesuffix("."),
        subtitle=[
            f"Change in {name} since {advisory.baseline.label}",
            f"{metric.better.capitalize()} is better",
        ],
        plot=Lines(tuple(lines), "Release", "Change (%)", tuple(map(_tick, advisory.releases)), signed=True),
        columns=("tests", "release"),
        note=[
            "Each line is the geometric mean of its tests" if summed else "",
            "A label gives the change from the release before" if losses else "",
            common.left_out(len(kept), len(by_place), "lines"),
        ],
        section="summary",
    )


def _grid(findings: Findings, metric: Metric) -> Iterator[Chart]:
    cells: dict[str, dict[str, Cell]] = defaultdict(dict)
    changed = [e for step in findings.steps for e in step.comparisons if e.metric.name == metric.name]
    for step in findings.steps:
        told: tuple[Comparison | Breakage, ...] = (*step.comparisons, *step.breakages)
        for each in (each for each in told if each.metric.name == metric.name):
            cells[effects.place(findings, each, variant=False)][step.after.id] = _cell(each)
    if len(cells) < 2 or not changed:
        return
    worst = max(changed, key=lambda each: (each.direction == "worse", abs(each.change_pct or 0)))
    at = names.within(effects.place(findings, worst, variant=False))
    title = f"The largest loss in one step is {at} in {worst.variant.label}, at {numbers.change(worst)}"
    afters = [step.after for step in findings.steps]
    yield common.chart(
        findings,
        name="release-grid",
        title=title if worst.direction == "worse" else "No test got worse from one release to the next",
        subtitle=[
            f"Change in {names.metric(metric)} from the release before",
            f"{metric.better.capitalize()} is better",
        ],
        plot=Grid(
            tuple(cells),
            tuple(each.label for each in afters),
            tuple(tuple(row.get(each.id) for each in afters) for row in cells.values()),
        ),
        columns=("test", "release"),
        note=[common.grade(side for each in changed for side in (each.baseline, each.candidate))],
        section="releases",
    )


def _cell(result: Comparison | Breakage) -> Cell:
    if isinstance(result, Breakage):
        return Cell(None, result.direction, result.failure.outcome if result.worse else "runs")
    text = numbers.change(result) if result.change_pct is None else ""
    return Cell(result.change_pct, result.direction or "unsure", text)


def _tick(release: Variant) -> str:
    """A long label would lose its middle on the axis, where the version alone says more."""
    return release.version if release.version and len(release.label) > LONGEST_TICK else release.label
