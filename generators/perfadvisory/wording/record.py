"""From findings to the plain record that sizing works from, with its sentences written."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, lru_cache, partial

from perfadvisory.analysis import between
from perfadvisory.analysis.conclusions import costliest, regressed_parts
from perfadvisory.analysis.costs import ranked, uncovered, upper_end
from perfadvisory.analysis.routes import MOST_COMPARISONS, Trips, routes
from perfadvisory.analysis.scaling import growth
from perfadvisory.analysis.scoping import scope
from perfadvisory.analysis.severity import worsens
from perfadvisory.findings import Cost, Findings, Gap
from perfadvisory.findings.record import Change, Option, SizingRecord, dump_record
from perfadvisory.model import Hardware, Variant
from perfadvisory.wording import advice, effects, names, numbers, scaling, sizing

# Weights that no ratio reaches. JSON has no infinity.
_UNBOUNDED, _HOLD = 1e50, 1e60
_MOST_LIMITS = 4


def sizing_record(
    findings: Findings, trips: Trips | None = None, also: tuple[Variant, Variant] | None = None
) -> SizingRecord:
    """`trips` names the only moves of a release history to work out, and `also` one more pair of variants."""
    advisory = findings.advisory
    changes: list[Change] = []

    @cache
    def register(before: Variant, after: Variant | None) -> int:
        if after and before == advisory.baseline and findings.deciding == {after.id}:
            return register(before, None)
        part: Findings | None = findings
        if after and (advisory.study == "history" or before != advisory.baseline):
            part = between(findings, before.id, after.id)
        elif after:
            part = scope(findings, variant=after.id)
        assert part
        changes.append(change(part))
        return len(changes) - 1

    found = []
    if findings.severity is not None:
        register(advisory.baseline, None)
        found = routes(advisory, register, trips)
        if also:
            register(*also)
    if not trips and sum(len(each.options) for each in changes[1:]) > MOST_COMPARISONS:
        changes[1:] = map(_without_tests, changes[1:])
    curves = [curve for curve in findings.curves if curve.sizes_nodes]
    failing = [curve for curve in findings.curves if curve.errors_rose and curves]
    return SizingRecord(
        id=advisory.id,
        title=advisory.title,
        database=advisory.database or "",
        target=advisory.target,
        affects=advisory.affects,
        changes=tuple(changes),
        routes=tuple(found),
        growths=tuple(map(growth, curves)),
        stories=tuple(scaling.story(findings, curve) for curve in (*curves, *failing)),
    )


def for_page(whole: Change, options: Sequence[Option]) -> dict[str, object]:
    """The change as a page's calculator takes it, with only these options."""
    return dump_record(replace(whole, options=tuple(options), machines=(), groups=()))


def _without_tests(whole: Change) -> Change:
    kept = tuple(each for each in whole.options if not each.minor)
    return replace(whole, options=kept, complete=len(kept) == len(whole.options))


def telling_costs(findings: Findings) -> list[Cost]:
    """The one that the advice plans with, then other whole loads, groups, and tests with a proven cost."""
    own = ranked(findings.own(findings.costs))
    proven = set(map(id, regressed_parts(findings)))
    major = [cost for cost in own if cost.mix or not cost.part or id(cost) in proven]
    return sorted(major, key=lambda cost: cost is not findings.worst_cost)


def _warning(findings: Findings) -> str:
    """What must be said before any count: a hold, or the worsening that sets the severity."""
    if not sizing.wary(findings):
        return ""
    if findings.action.kind == "hold":
        return advice.recommendation(findings)
    if findings.worst and worsens(findings.worst):
        clause, at = effects.effect(findings.worst), effects.place(findings, findings.worst)
    else:
        cost = costliest(findings) or findings.worst_cost
        assert cost
        clause, at = "the same load takes more capacity", sizing.place(findings, cost)
    told = names.placed("", clause + names.aside(at))
    return f"{told} {advice.advise(findings).action}" if findings.action.kind == "repeat" else told


@lru_cache(maxsize=1)  # the tables, the calculator and the record each ask for it
def change(findings: Findings) -> Change:
    """The sizing of the variants that the advice is for."""
    advisory, baseline = findings.advisory, findings.advisory.baseline
    variants = [each for each in advisory.variants if each.id in findings.deciding]
    after = variants[0]
    moved = len({each.hardware for each in variants}) == 1 and after.hardware != baseline.hardware
    tested = dict.fromkeys(filter(None, (baseline.hardware or each.hardware for each in advisory.scenarios)))
    machines = [(each, scope(findings, hardware=each.id)) for each in tested if len(tested) > 1]
    groups = [(name, scope(findings, scenario=name)) for name, _ in advisory.groups]
    limits = [scaling.node_limit(findings, each) for each in findings.node_limits[:_MOST_LIMITS]]
    limits += (scaling.objective_loss(findings, each) for each in findings.objective_losses[:_MOST_LIMITS])
    if findings.worst_cost and sizing.too_coarse(findings, findings.worst_cost):
        limits.append(advice.recommendation(findings))
    return Change(
        before=baseline.id,
        after=after.id if len(variants) == 1 else None,
        versions=(baseline.version or advisory.version, after.version or advisory.version),
        machine=_names(after.hardware) if moved else (),
        warning=_warning(findings),
        limits=tuple(limits),
        whole=_whole(findings),
        machines=tuple(replace(_whole(part), hardware=_names(each)) for each, part in machines if part),
        groups=tuple(replace(_whole(part), names=(name.lower(),)) for name, part in groups if part),
        options=_options(findings),
    )


def _names(hardware: Hardware | None) -> tuple[str, ...]:
    return (hardware.id, hardware.name) if hardware else ()


def _doubts(findings: Findings) -> dict[tuple[str, str] | None, list[str]]:
    """By scenario and variant, and under None for the whole load."""
    found: dict[tuple[str, str] | None, list[str]] = defaultdict(list)
    if blind := uncovered(findings):
        found[None].append(
            f"does not cover {names.listing(e.scenario.label for e in blind)}, which got worse"
        )
    if findings.action.kind == "repeat":
        found[None].append("does not cover a test that got worse, and that should be repeated")
    if findings.worst_cost and sizing.too_coarse(findings, findings.worst_cost):
        found[None].append("the rounding of the figures may hide a cost")
    for each in findings.objective_losses:
        for key in None, (each.scenario.id, each.variant.id):
            found[key].append("less load meets the latency objective")
    return {key: list(dict.fromkeys(doubts)) for key, doubts in found.items()}


def _whole(findings: Findings) -> Option:
    outcome = findings.action.gap or findings.worst_cost
    if outcome is None:
        variant = next(each for each in findings.advisory.variants if each.id in findings.deciding)
        outcome = Gap(findings.advisory.scenarios[0], variant, "no usable figure")
    return _option(findings, outcome, _doubts(findings).get(None, ()))


def _options(findings: Findings) -> tuple[Option, ...]:
    doubts, major = _doubts(findings), set(map(id, telling_costs(findings)))
    outcomes: list[Cost | Gap] = [*findings.costs, *findings.gaps]
    return tuple(
        _option(
            findings,
            each,
            doubts.get((each.scenario.id, each.variant.id), ()),
            minor=isinstance(each, Cost) and id(each) not in major,
        )
        for each in findings.own(outcomes)
    )


def _option(findings: Findings, outcome: Cost | Gap, doubts: Sequence[str], *, minor: bool = False) -> Option:
    scenario, variant = outcome.scenario, outcome.variant
    old, new = (side.hardware or scenario.hardware for side in (findings.advisory.baseline, variant))
    key = f"{scenario.id}/{variant.id}"
    option = partial(
        Option,
        scenario=scenario.id,
        variant=variant.id,
        names=(scenario.id.lower(), scenario.label.lower()),
        place=sizing.place(findings, outcome),
        hardware=_names(old),
        doubts=tuple(doubts),
        minor=minor,
    )
    if isinstance(outcome, Gap):
        told, hold = names.placed("", sizing.gap_reason(outcome)), outcome.blocks
        weight = _HOLD if hold else 0
        return option(outcome.reason, key=key, has_cost=False, hold=hold, weight=weight, advice=told)
    cost, established = outcome, outcome.standing == "established"
    listed = new.price / old.price if old and new and old.price and new.price else None
    return option(
        key=f"{key}/{numbers.settings(cost.settings)}" if cost.part and cost.settings else key,
        standing=cost.standing,
        ratio=cost.ratio,
        planning=cost.planning,
        new_hardware=cost.new_hardware,
        load_fit=cost.load_fit,
        weight=min(upper_end(cost)[0], _UNBOUNDED),
        unit=sizing.unit(findings, cost),
        node_limit=bool(findings.node_limits),
        provisional=cost.evidence in ("single", "reported"),
        advice="" if established else str(sizing.for_cost(findings, cost, placed=False)),
        price_ratio=listed if cost.new_hardware and old and new and old.currency == new.currency else None,
    )
