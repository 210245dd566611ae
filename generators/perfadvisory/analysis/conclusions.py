"""Severity, headline and action, worked out together so that they cannot disagree."""

from collections.abc import Sequence
from dataclasses import replace

from perfadvisory.analysis import costs, severity, telling
from perfadvisory.analysis.ratios import percent
from perfadvisory.analysis.sweeps import unswept
from perfadvisory.findings import Action, Comparison, Cost, Findings, Gap, Result
from perfadvisory.model import Settings


def conclude(findings: Findings, deciding: frozenset[str]) -> Findings:
    """The findings with their conclusions, from the results of the `deciding` variants."""
    findings = replace(findings, deciding=deciding)
    results, gaps = findings.own(findings.results), findings.own(findings.gaps)
    level, provisional, worst = severity.assess(results)
    if level is None and gaps:
        level = "undetermined"  # the two sides have no point in common
    if level in ("none", "undetermined") and (cost := costliest(findings)) and not cost.new_hardware:
        # The same speed from more CPU or more nodes is a worsening too, though no comparison shows it.
        level, provisional = severity.level_of(percent(cost.ratio)), cost.evidence in ("single", "reported")
    if any(gap.blocks for gap in gaps) and level in ("none", "undetermined"):
        level, provisional = "high", True  # the failure is at a point that these results leave out
    findings = replace(
        findings,
        severity=level,
        provisional=provisional,
        worst=worst,
        told=telling.told(results, worst, findings.advisory.headline),
        worst_cost=_planned(findings),
    )
    return replace(findings, action=_action(findings, gaps))


def costliest(findings: Findings) -> Cost | None:
    """The highest established cost of a whole load, if any adds capacity."""
    wholes = (each for each in findings.own(findings.costs) if not each.part)
    return costs.worst(cost for each in wholes if (cost := each.established_part or each).adds)


def regressed_parts(findings: Findings, among: Sequence[Result] | None = None) -> list[Cost]:
    """Within mixes, the groups and the tests with a cost that is proven in its own right, worst first."""
    parts = [cost for cost in findings.own(findings.costs) if cost.part and cost.adds]
    results = (findings.results if among is None else among) if parts else ()
    proven = {_test(e) for e in results if (e.verdict == "regression" or e.scenario.collective) and e.worse}
    return costs.ranked(cost for cost in parts if _test(cost) in proven)


def _test(each: Cost | Result) -> tuple[str, str, Settings]:
    settings = each.settings if isinstance(each, Cost | Comparison) else ()
    return each.variant.id, each.scenario.id, unswept(settings, each.scenario.sweep)


def _planned(findings: Findings) -> Cost | None:
    """The worst cost of a whole load. Where that needs nothing or is open, a part with a proven cost."""
    own = findings.own(findings.costs)
    whole = costs.worst(cost for cost in own if not cost.part)
    if whole and whole.adds:
        return whole
    counted = severity.counted(findings.results)
    return next(iter(regressed_parts(findings, counted)), whole or costs.worst(own))


def _action(findings: Findings, gaps: Sequence[Gap]) -> Action:
    cost, worst = findings.worst_cost, findings.worst
    if findings.severity is None:
        return Action("none")
    # Those in the scenario that sets the severity come first.
    gaps = sorted(gaps, key=lambda gap: not worst or gap.scenario.id != worst.scenario.id)
    if blocking := next((gap for gap in gaps if gap.blocks), None):
        return Action("hold", cost, blocking)
    if _to_repeat(worst) and not (cost and cost.adds):
        return Action("repeat", cost)
    if cost is None:
        return Action("measure", None, next(iter(gaps), None))
    return Action("accept" if findings.worsens and cost.free else "size", cost)


def _to_repeat(result: Result | None) -> bool:
    return isinstance(result, Comparison) and (result.role == "provisional" or result.explained_by == "drift")
