"""Tables of results, for pages, the terminal and reviews alike."""

from collections.abc import Sequence

from perfadvisory.findings import Comparison, Curve, Findings, Statement
from perfadvisory.model import Kind, Sample
from perfadvisory.reports.blocks import Cell, Table, build
from perfadvisory.wording import effects, names, numbers, scaling


def _keys(scenario: str, variant: str, sample: Sample | None = None) -> dict[str, Cell]:
    settings = numbers.settings(sample.settings) if sample else ""
    return {"Scenario": scenario, "Variant": variant, "At": settings}


def _amount(sample: Sample) -> str:
    return numbers.with_unit(numbers.value(sample), sample.metric.unit)


def _evidence(result: Comparison, paired: bool) -> str:
    if result.baseline.n == result.candidate.n == 1:
        return "single values"
    runs = "pairs" if paired else "runs a side" if result.baseline.n == result.candidate.n else "runs"
    return f"{numbers.runs(result)} {runs}" + (", summary" if result.evidence == "summary" else "")


def comparisons(findings: Findings, chosen: Sequence[Comparison], *, scenarios: bool = False) -> Table:
    """Before, after, change, interval and verdict, with a Scenario column if asked."""
    several = len(findings.advisory.variants) > 2
    # Several latencies read best by operation and statistic.
    latency = all(e.metric.kind is Kind.LATENCY for e in chosen) and len({e.metric.name for e in chosen}) > 1
    rows = [
        _keys(each.scenario.label if scenarios else "", each.variant.label if several else "", each.baseline)
        | {
            "Operation": names.capital(names.operation(each.metric)) if latency else "",
            "Statistic": (names.statistic(each.metric) or "as given") if latency else "",
            "Metric": "" if latency else names.title(each.metric),
            "Before": _amount(each.baseline),
            "After": _amount(each.candidate),
            "Change": numbers.change(each) + (" for each operation" if each.per_operation else ""),
            "95% interval": numbers.interval(each),
            "Evidence": _evidence(each, findings.advisory.paired),
            "Verdict": names.verdict(each),
        }
        for each in chosen
    ]
    return build(
        rows, ("Before", "After", "Change", "95% interval"), ("Metric", "Operation", "Variant", "Evidence")
    )


def statements(findings: Findings, chosen: Sequence[Statement], *, scenarios: bool = False) -> Table:
    several = len(findings.advisory.variants) > 2
    rows = [
        _keys(each.scenario.label if scenarios else "", each.variant.label if several else "")
        | {
            "Metric": names.title(each.metric),
            "Reported change": effects.stated_change(each.reported),
            "Verdict": names.verdict(each),
            "Against the measurements": "differs" if each.contradicted_by else "",
        }
        for each in chosen
    ]
    return build(rows, ("Reported change",), ("Variant",))


def samples(findings: Findings, chosen: Sequence[Sample], *, scenarios: bool = False) -> Table:
    """The values of an advisory that has one variant."""
    rows = [
        _keys(findings.advisory.scenario_by_id[each.scenario].label if scenarios else "", "", each)
        | {
            "Metric": names.title(each.metric),
            "Value": _amount(each),
            "Standard deviation": "" if each.sd is None else numbers.number(each.sd, 3),
            "Evidence": "single values"
            if each.n == 1
            else f"{each.n:,} runs" + ("" if each.values else ", summary"),
        }
        for each in chosen
    ]
    return build(rows, ("Value", "Standard deviation"), ("Metric", "Evidence"))


def curves(findings: Findings, chosen: Sequence[Curve]) -> Table:
    rows = [
        {
            "Sweep": scaling.place(findings, each) or names.capital(each.sweep),
            "Best": _amount(each.best.sample),
            "At": numbers.load(each.best.load, each.sweep),
            "Change at best": "" if each.best_change_pct is None else numbers.percent(each.best_change_pct),
            "90% of best at": numbers.number(each.knee.load, 9),
            "Falls at": numbers.number(each.falls.load, 9) if each.falls else "",
            "Fitted peak at": numbers.number(each.fit.peak_load, 3)
            if each.fit and each.fit.peak_load
            else "",
            "σ": numbers.number(each.fit.sigma, 3) if each.fit else "",
            "κ": numbers.number(each.fit.kappa, 3) if each.fit else "",
            "λ": numbers.number(each.fit.lambda_) if each.fit else "",
            "R²": "" if each.r_squared is None else numbers.r_squared(each.r_squared),
        }
        for each in chosen
    ]
    return build(rows, list(rows[0])[1:] if rows else ())


def capacities(findings: Findings) -> Table:
    rows = [
        {
            "Variant": scaling.place(findings, each),
            "Throughput within the objective": scaling.capacity(each),
            "At": numbers.settings(each.point.sample.settings) if each.point else "",
            "Change": "" if each.change_pct is None else each.mark + numbers.percent(each.change_pct),
        }
        for each in findings.capacities
    ]
    return build(rows, ("Throughput within the objective", "Change"))
