"""Percent changes with their intervals, across scenarios and metrics."""

from collections.abc import Iterator, Sequence

from perfadvisory.charts.description import Chart, Group, Meaning, Row, Rows, Series
from perfadvisory.charts.kinds import common
from perfadvisory.findings import Breakage, Comparison, Findings, Overall, Result, Statement
from perfadvisory.model import Better, Mark
from perfadvisory.ordering import grouped
from perfadvisory.wording import effects, names, numbers, results

# Up to the first number of rows, all are shown; a larger set is cut to the second.
ALL_ROWS, FOREMOST_ROWS = 16, 12
Listed = Comparison | Statement | Breakage


def changes(findings: Findings) -> Iterator[Chart]:
    """None where a before and after chart says it all."""
    advisory = findings.advisory
    # A metric that is zero on both sides, as errors often are, has nothing to draw.
    compared = [c for c in findings.comparisons if c.verdict and (c.baseline.mean or c.candidate.mean)]
    worded: list[Listed] = [*findings.statements, *findings.breakages]
    listed: list[Listed] = [*compared, *worded]
    judged = findings.own(listed)
    lead = next((each for each in judged if each is findings.lead), None) or (
        judged and common.lead_of(judged)
    )
    if not lead or not (worded or sum(map(_in_percent, judged)) > 1):
        return
    shown = _one_load_each(judged, lead) if len(judged) > ALL_ROWS else judged
    if len(shown) > ALL_ROWS:
        shown = common.foremost(shown, FOREMOST_ROWS, lambda each: (each is lead, *common.weight(each)))
    shown = _in_order(findings, shown)

    # What all rows share is said once. Of the rest, the last part is the label and the others head it.
    parts = [_parts(findings, each) for each in shown]
    varying = [index for index in range(4) if len({each[index] for each in parts}) > 1] or [3]
    shared = ["" if index in varying else part for index, part in enumerate(parts[0])]
    groups = common.headed(
        (names.joined(*(each[index] for index in varying[:-1])), change_row(result, each[varying[-1]]))
        for each, result in zip(parts, shown, strict=True)
    )
    claimed = lead is not findings.lead or isinstance(lead, Statement) or common.tone(lead) != "unsure"
    title = names.placed(effects.place(findings, lead), effects.effect(lead))
    to = f" to “{lead.variant.label}”" if 2 not in varying else ""
    plot = change_plot(groups)
    contradicted = [s for s in shown if isinstance(s, Statement) and s.contradicted_by]
    disputed = names.listing(names.metric(each.metric) for each in contradicted)
    yield common.chart(
        findings,
        name="changes",
        title=(title if claimed else results.headline_sentences(findings)[0]).removesuffix("."),
        subtitle=[
            "" if claimed else names.joined(*shared[:2]),
            f"Change{shared[3] and ' in '}{shared[3]} from “{advisory.baseline.label}”{to}",
            which_way([(names.operation(each), each.better) for each in (r.metric for r in shown)]),
        ],
        plot=plot,
        note=[
            _grade(shown),
            marks_note(plot),
            disputed and f"The measurements differ from what was reported for {disputed}",
            common.left_out(len(shown), len(judged), "results"),
        ],
    )


def _in_order(findings: Findings, shown: list[Listed]) -> list[Listed]:
    """By scenario, point, variant and then metric, so that each heading appears once."""
    scenarios = {scenario.id: index for index, scenario in enumerate(findings.advisory.scenarios)}
    variants = {variant.id: index for index, variant in enumerate(findings.advisory.variants)}
    points = [(each.scenario.id, each.key.where.settings) for each in shown]
    keys = [
        (scenarios[at[0]], points.index(at), variants[r.variant.id])
        for at, r in zip(points, shown, strict=True)
    ]
    return [shown[index] for index in sorted(range(len(shown)), key=keys.__getitem__)]


def _in_percent(result: Result) -> bool:
    """Errors and stalls are judged in points, which do not belong on an axis of percent changes."""
    return result.change_pct is not None and not result.metric.kind.in_points


def _grade(shown: Sequence[Listed]) -> str:
    compared = [each for each in shown if isinstance(each, Comparison)]
    sides = [side for each in compared for side in (each.baseline, each.candidate)]
    if sides:
        return common.grade(sides)
    return "As reported by the source" if any(isinstance(each, Statement) for each in shown) else ""


def _parts(findings: Findings, result: Listed) -> tuple[str, str, str, str]:
    advisory, metric = findings.advisory, result.metric
    mixed = isinstance(result, Statement) and bool(findings.comparisons)
    return (
        result.scenario.label if len(advisory.scenarios) > 1 else "",
        numbers.settings(result.key.where.settings),
        result.variant.label if len(advisory.variants) > 2 else "",
        f"{names.operation(metric)} {metric.statistic}".strip() + (", reported" if mixed else ""),
    )


def _one_load_each(judged: list[Listed], lead: Listed) -> list[Listed]:
    """A sweep has charts of its own, so here its most telling load stands for it."""
    sweeps = grouped((e.scenario.id, e) for e in judged if isinstance(e, Comparison) and e.scenario.sweep)
    points = {scenario: common.lead_of(compared).settings for scenario, compared in sweeps.items()}
    return [
        each
        for each in judged
        if each is lead
        or not isinstance(each, Comparison)
        or points.get(each.scenario.id) in (None, each.settings)
    ]


def change_row(result: Result, label: str) -> Row:
    tone, metric = common.tone(result), result.metric
    settings = numbers.settings(result.key.where.settings)
    about = (result.scenario.label, result.variant.label, settings, metric.name)
    if isinstance(result, Breakage):
        words = result.failure.outcome if result.worse else "runs again"
        series = Series(tone.capitalize(), tone, "square")
        return Row(label, series, about, None, "", change=words, detail=effects.effect(result))
    if isinstance(result, Comparison | Overall):
        drawn = _in_percent(result)
        return Row(
            label,
            _series(result),
            about,
            result.change_pct if drawn else None,
            "",
            result.mark if isinstance(result, Comparison) else "",
            result.interval_pct if drawn else None,
            change=numbers.change(result),
            detail=common.detail(result),
        )
    low, high = result.reported.low, result.reported.high
    mark: Mark = "~" if result.reported.form == "about" else ""
    if (low is None) != (high is None):
        mark = "<" if low is None else ">"
    series = Series("Reported" if tone == "unsure" else f"{tone.capitalize()}, as reported", tone, "square")
    span = (low, high) if low is not None and high is not None and low != high else None
    text = effects.stated_change(result.reported)
    return Row(label, series, about, result.change_pct, "", mark, None, span, text, f"reported as {text}")


def _series(result: Comparison | Overall) -> Series:
    tone = common.tone(result)
    if result.verdict == "untested":
        return Series(_untested(tone), tone, "diamond")
    if result.verdict == "suspected" and tone != "unsure":
        return Series(f"Suspected {tone}", tone, "circle-open")
    settled = result.verdict in ("regression", "improvement", "unchanged")
    return Series((result.verdict or "context").capitalize(), tone, "circle" if settled else "circle-open")


def _untested(tone: Meaning) -> str:
    return "No clear change" if tone == "unsure" else f"{tone.capitalize()}, {names.UNTESTED}"


def change_plot(groups: tuple[Group, ...]) -> Rows:
    """Dots where any result has an interval. Otherwise nothing was tested, and plain bars read best."""
    if any(row.interval for group in groups for row in group.rows):
        return Rows("dots", groups, "%", signed=True)

    worded = all(row.series.symbol == "square" for group in groups for row in group.rows)

    def plain(row: Row) -> Row:
        tone = row.series.tone
        return row if worded else row._replace(series=Series(_untested(tone), tone, "square"))

    return Rows(
        "bars", tuple(Group(head, tuple(map(plain, rows))) for head, rows in groups), "%", signed=True
    )


def which_way(metrics: Sequence[tuple[str, Better]]) -> str:
    higher = [name for name, better in metrics if better == "higher"]
    if not higher or len(higher) == len(metrics):
        return f"{metrics[0][1].capitalize()} is better"
    return f"Lower is better, except for {names.listing(higher, 2)}"


def marks_note(plot: Rows) -> str:
    rows = plot.rows
    return common.sentences(
        "Lines are 95% intervals" if any(row.interval for row in rows) else "",
        "A triangle is a bound"
        if any(row.mark in ("<", ">") and row.value is not None for row in rows)
        else "",
        "A pale band is a range" if any(row.span for row in rows) else "",
    )
