"""Narrowing findings to one part, so that no view can show a result from elsewhere."""

from dataclasses import replace
from functools import lru_cache
from typing import TypeVar

from perfadvisory import versions
from perfadvisory.analysis.conclusions import conclude
from perfadvisory.findings import Findings, Placed
from perfadvisory.model import Scenario, Variant
from perfadvisory.ordering import grouped

_Item = TypeVar("_Item", bound=Placed)


@lru_cache(maxsize=2)  # findings are narrowed to each release, or to each group, in turn
def _positions(findings: Findings, axis: str) -> dict[int, dict[str, list[int]]]:
    """By the id() of each tuple of results, where those of each "variant" or "scenario" stand in it."""
    results = findings.comparisons, findings.statements, findings.overall, findings.breakages
    return {
        id(items): grouped((getattr(each, axis).id, index) for index, each in enumerate(items))
        for items in (*results, findings.costs, findings.gaps)
    }


def scope(
    findings: Findings,
    *,
    version: str | None = None,
    hardware: str | None = None,
    variant: str | None = None,
    scenario: str | None = None,
    moves: bool = True,
) -> Findings | None:
    """The part that was measured so, with its own headline, severity and advice; None if there is none.

    Arguments are ids, and "" asks for the part whose version or hardware is not stated. A scenario may be
    a group, and version 16 covers 16.2. A result holds for the version that it leads to. A version that
    only the baseline has gets every result, since each is a move from it. Verdicts stay as they are.
    A machine gets the moves from it to another too, unless `moves` is off.
    """
    advisory, baseline = findings.advisory, findings.advisory.baseline

    def has_version(side: Variant) -> bool:
        own = side.version or advisory.version
        return version is None or (
            versions.covers(version, own) if version and own else version == (own or "")
        )

    if advisory.study == "hardware":
        machines = tuple(
            each
            for each in findings.ranking
            if has_version(each.variant)
            and variant in (None, each.variant.id)
            and scenario in (None, each.scenario.id)
            and hardware in (None, each.variant.hardware.id if each.variant.hardware else "")
        )
        return replace(findings, ranking=machines) if machines else None

    candidates = advisory.variants[1:] or advisory.variants
    chosen = [each for each in candidates if has_version(each)]
    if not chosen and has_version(baseline):
        chosen = list(candidates)
    ids = {each.id for each in chosen if variant in (None, each.id)}
    figures = [
        each for each in findings.overall if each.scenario.id == scenario and (each.setting or not each.group)
    ]
    points = {(each.scenario.id, each.settings) for figure in figures for each in figure.points}
    scenarios = {scenario or "", *(name for name, _ in points)}
    scenarios.update(dict(advisory.groups).get(scenario or "", ()))

    def holds(at: Scenario, of: Variant) -> bool:
        machines = (side.hardware or at.hardware for side in (baseline if moves else of, of))
        return (
            of.id in ids
            and (scenario is None or at.id in scenarios)
            and (hardware is None or hardware in (machine.id if machine else "" for machine in machines))
        )

    def here(items: tuple[_Item, ...], *, both_sides: bool = False) -> tuple[_Item, ...]:
        def kept(item: _Item) -> bool:
            settings = getattr(item, "settings", ())
            if points and settings and not both_sides and (item.scenario.id, settings) not in points:
                return False
            sides = deciding if both_sides and item.variant is baseline else [item.variant]
            return any(holds(item.scenario, side) for side in sides)

        if not both_sides:
            axis, wanted = ("variant", ids) if scenario is None else ("scenario", scenarios)
            places = _positions(findings, axis)[id(items)]
            items = tuple(items[at] for at in sorted(at for each in wanted for at in places[each]))
        return tuple(filter(kept, items))

    deciding = [of for of in chosen if any(holds(at, of) for at in advisory.scenarios)]
    if not deciding:
        return None
    if advisory.study == "history":
        deciding = [each for each in advisory.releases if each in deciding][-1:]
    steps = () if scenario or advisory.hardware[1:] else tuple(s for s in findings.steps if s.after.id in ids)
    narrowed = replace(
        findings,
        comparisons=here(findings.comparisons),
        statements=here(findings.statements),
        overall=here(findings.overall),
        breakages=here(findings.breakages),
        steps=steps,
        costs=here(findings.costs),
        gaps=here(findings.gaps),
        curves=here(findings.curves, both_sides=True),
        node_limits=here(findings.node_limits, both_sides=True),
        capacities=here(findings.capacities, both_sides=True),
        timelines=here(findings.timelines, both_sides=True),
    )
    if scenario:
        # What was a part of a mix is now the whole load.
        own = [each._replace(part=False) if each.scenario.id == scenario else each for each in narrowed.costs]
        narrowed = replace(narrowed, costs=tuple(own))
    return conclude(narrowed, frozenset(each.id for each in deciding))
