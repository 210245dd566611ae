"""The figures that placeholders can name, each with the labels that pick it."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from perfadvisory.analysis.costs import ranked
from perfadvisory.analysis.ranking import contests
from perfadvisory.findings import Comparison, Contender, Cost, Curve, Findings, Overall, Statement, Timeline
from perfadvisory.model import Sample, Settings
from perfadvisory.wording import effects, numbers, ranking, timeline

_NO_ADVICE = "(not established)"


class Offer(NamedTuple):
    labels: list[str]
    figures: Callable[[], dict[str, str]]  # by name; worded only when asked for
    rank: int = 0  # where several match, the lowest is meant


def at(settings: Settings) -> list[str]:
    """A number also goes without its unit."""
    picks = [f"{name}={each if isinstance(each, str) else format(each, '.12g')}" for name, each in settings]
    return picks + [bare[1] for pick in picks if (bare := re.fullmatch(r"(.+=[\d.,]+) \S+", pick))]


def _picks(scenario: str, metric: str, variant: str, settings: Settings) -> list[str]:
    """A scenario and a variant may both be called 13, so a number also goes by its role."""
    roles = {"scenario": scenario, "variant": variant}
    numbered = [f"{role}={name}" for role, name in roles.items() if name.isdecimal()]
    return [scenario, metric, variant, *at(settings), *numbered]


def _labels(result: Comparison | Statement | Overall) -> list[str]:
    return _picks(result.scenario.id, result.metric.name, result.variant.id, result.key.where.settings)


def _rank(findings: Findings, variant: str, breadth: int = 0) -> int:
    """Without a label that says otherwise, a history means its latest release, and a suite its whole."""
    return 2 * breadth + (variant not in findings.deciding)


def values(findings: Findings) -> Iterator[Offer]:
    def figures(sample: Sample) -> dict[str, str]:
        return {"value": numbers.quantity(sample)}

    for each in findings.advisory.samples:
        yield Offer(
            _picks(each.scenario, each.metric.name, each.variant, each.settings), partial(figures, each)
        )


def changes(findings: Findings) -> Iterator[Offer]:
    def measured(each: Comparison) -> dict[str, str]:
        return {
            "before": numbers.quantity(each.baseline),
            "after": numbers.quantity(each.candidate),
            "change": numbers.change(each),
            "interval": numbers.interval(each),
            "verdict": each.verdict or "",
        }

    def stated(each: Statement) -> dict[str, str]:
        return {"change": effects.stated_change(each.reported)}

    for each in findings.comparisons:
        yield Offer(_labels(each), partial(measured, each), _rank(findings, each.variant.id))
    compared = {tuple(_labels(each)[:3]) for each in findings.comparisons} if findings.statements else ()
    for statement in findings.statements:
        if tuple(_labels(statement)) not in compared:
            yield Offer(_labels(statement), partial(stated, statement), _rank(findings, statement.variant.id))


def overall(findings: Findings) -> Iterator[Offer]:
    def figures(each: Overall) -> dict[str, str]:
        return {
            "overall change": numbers.change(each),
            "overall interval": numbers.interval(each),
            "tests better": f"{each.points_better:,}",
            "tests worse": f"{each.points_worse:,}",
        }

    for each in findings.overall:
        yield Offer(_labels(each), partial(figures, each), _rank(findings, each.variant.id, bool(each.group)))


def steps(findings: Findings) -> Iterator[Offer]:
    def figures(each: Overall | Comparison) -> dict[str, str]:
        return {"step change": numbers.change(each), "step interval": numbers.interval(each)}

    for step in findings.steps:
        yield from (Offer(_labels(e), partial(figures, e), bool(e.group)) for e in step.overall)
        yield from (Offer(_labels(e), partial(figures, e), 2) for e in step.comparisons)


def costs(findings: Findings) -> Iterator[Offer]:
    """Prose stays readable, and gives no advice, where the evidence gives none."""

    def figures(cost: Cost | None) -> dict[str, str]:
        found = dict.fromkeys(("cost ratio", "planning ratio", "safe cpu"), _NO_ADVICE)
        if cost:
            if cost.standing != "other limit":
                found["cost ratio"] = numbers.cost_ratio(cost)
            if cost.safe_cpu_pct and cost.planning:
                found["planning ratio"] = numbers.ratio(cost.planning)
                found["safe cpu"] = numbers.safe_percent(cost.safe_cpu_pct)
        return found

    seen = set()
    for cost in ranked(findings.costs):
        key = cost.scenario.id, cost.variant.id
        # A scenario that is named without its settings means its worst.
        breadth = 2 if key in seen else 1 if cost.part else 0
        seen.add(key)
        yield Offer([*key, *at(cost.settings)], partial(figures, cost), _rank(findings, key[1], breadth))
    for gap in (each for each in findings.gaps if each.blocks):
        yield Offer(
            [gap.scenario.id, gap.variant.id], partial(figures, None), _rank(findings, gap.variant.id, 3)
        )


def curves(findings: Findings) -> Iterator[Offer]:
    def figures(curve: Curve) -> dict[str, str]:
        return {
            "best load": numbers.load(curve.best.load, curve.sweep),
            "best throughput": numbers.quantity(curve.best.sample),
        }

    for each in findings.curves:
        yield Offer(
            [each.scenario.id, each.metric.name, each.variant.id, *at(each.settings)], partial(figures, each)
        )


def _contest(machine: Contender) -> list[str]:
    return [*filter(None, [machine.scenario.id]), machine.contest.metric.name, *at(machine.contest.settings)]


def machines(findings: Findings) -> Iterator[Offer]:
    def figures(each: Contender) -> dict[str, str]:
        return {
            "capacity": ranking.rate(each.capacity, each.contest) if each.capacity else "",
            "price": "" if each.price is None else ranking.money(each.price, each.contest),
            "work per price": ranking.work(each, [each]) if each.value_rank else "",
            "rank": str(each.rank or ""),
            "value rank": str(each.value_rank or ""),
        }

    for each in findings.ranking:
        yield Offer([each.variant.id, *_contest(each)], partial(figures, each), not each.scenario.collective)


def winners(findings: Findings) -> Iterator[Offer]:
    def figures(best: Contender, top: Contender) -> dict[str, str]:
        return {
            "best value": best.variant.label if best.value_rank else "",
            "fastest": top.variant.label if top.rank else "",
        }

    for each in contests(findings.ranking):
        best = each[0]
        yield Offer(
            _contest(best), partial(figures, best, ranking.fastest(each)), not best.scenario.collective
        )


def runs(findings: Findings) -> Iterator[Offer]:
    def figures(each: Timeline) -> dict[str, str]:
        steady = each.steadiness
        return {
            "run mean": timeline.figure(each.figure, each),
            "run p5": timeline.figure(steady.p5, each) if steady and steady.p5 is not None else "",
            "run stalled": timeline.share(steady.stalled_pct) if steady else "",
            "longest stall": timeline.duration(steady.longest) if steady else "",
        }

    for each in findings.timelines:
        labels = [each.scenario.id, each.metric.name, each.variant.id, *at(each.settings)]
        yield Offer([*labels, f"run={each.trace.run}"], partial(figures, each), not each.steadiness)
    if warmup := findings.advisory.warmup:
        yield Offer([], lambda: {"warm-up": timeline.duration(warmup)})
