"""The sections of a release history: each step, every figure, and any two releases."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from perfadvisory.findings import Comparison, Findings, Overall, Step
from perfadvisory.model import Sample
from perfadvisory.reports import picker, sizing_section
from perfadvisory.reports.blocks import Cell, Section, Table, build
from perfadvisory.wording import effects, history, names, numbers

MOST_ROWS, MOST_CELLS, MOST_COLUMNS = 400, 2_000, 30
_ANY_PAIR = (
    "The advice above is for {}. Other releases can be compared too: on the page, or with --from and --to."
)


def sections(findings: Findings) -> Iterator[Section]:
    if not findings.steps:
        return
    yield Section("Release by release", 2, [steps(findings, findings.steps)], "releases")
    if findings.worst:
        widgets: dict[str, Callable[[], object]] = {"releases": partial(picker.data, findings)}
        widgets |= sizing_section.calculator(findings)
        told = _ANY_PAIR.format(history.span(findings, findings.worst).removeprefix("From "))
        yield Section("Your upgrade", 2, [told], "upgrade", widgets=widgets, advises=True)


def values(findings: Findings) -> Iterator[Section]:
    """Every figure by release, while that fits a table."""
    advisory = findings.advisory
    if not findings.steps or len(advisory.samples) > MOST_CELLS or len(advisory.variants) > MOST_COLUMNS:
        return
    rows: list[dict[str, Cell]] = []
    for label, by_release in picker.rows(findings):
        first = next(iter(by_release.values())).metric
        row: dict[str, Cell] = {"Test": label, "Unit": first.unit}
        rows.append(row | {each.label: _value(by_release.get(each.id)) for each in advisory.releases})
    yield Section(
        "Every release", 3, [build(rows, [each.label for each in advisory.releases])], "every-release"
    )


def _value(sample: Sample | None) -> str:
    return numbers.value(sample) if sample else ""


def steps(findings: Findings, chosen: Sequence[Step]) -> Table:
    """Each release against the one before. Of a very long history, the steps that are worse and the last."""
    against_baseline: list[Overall | Comparison] = [*findings.overall, *findings.comparisons]
    since = {each.key._replace(against=""): each for each in against_baseline}
    listed = [(step, each) for step in chosen for each in step.summary if each.verdict]
    if len(listed) > MOST_ROWS:
        listed = [(step, each) for step, each in listed if step.loss or step is chosen[-1]][-MOST_ROWS:]
    metrics = {each.metric.name for _, each in listed}
    places = {(each.scenario.id, each.key.where.settings) for _, each in listed}
    rows = [
        {
            "Release": step.after.label,
            "Test": effects.place(findings, each, variant=False) if len(places) > 1 else "",
            "Metric": names.title(each.metric) if len(metrics) > 1 else "",
            "Change": numbers.change(each),
            "95% interval": numbers.interval(each),
            "Verdict": names.verdict(each),
            f"Since {findings.advisory.baseline.label}": numbers.change(whole) if whole else "",
            "Stands out": _standouts(findings, each),
        }
        for step, each in listed
        for whole in [since.get(each.key._replace(against=""))]
    ]
    return build(rows, ("Change", "95% interval", f"Since {findings.advisory.baseline.label}"))


def _standouts(findings: Findings, result: Overall | Comparison) -> str:
    points = result.standouts if isinstance(result, Overall) else ()
    ordered = sorted(points, key=lambda each: (each.direction != "worse", -abs(each.change_pct or 0)))
    return names.listing(
        (f"{effects.place(findings, e, variant=False)} ({numbers.change(e)})" for e in ordered), 3
    )
