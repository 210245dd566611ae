"""Several changes to one cluster, as one rate. static/js/fleet.js does the same in the browser."""

import math
from collections.abc import Sequence
from functools import cache
from typing import Literal, NamedTuple

from perfadvisory.analysis.matching import CLOSENESS, Closeness, Match, span_of
from perfadvisory.findings.record import Option, Rate
from perfadvisory.versions import EVERY, Position, Span

# "gap": no evidence covers some of an upgrade. "left out": a change that applies is not in the count.
Doubt = Literal["gap", "left out", "two migrations"]


class Stack(NamedTuple):
    """What is planned for one kind of cluster."""

    matches: tuple[Match, ...]
    counted: tuple[Match, ...]  # those whose options make the rate
    rate: Rate | None
    target: float
    doubts: tuple[Doubt, ...]
    unaffected: bool
    version: Closeness  # the weakest among those counted
    hardware: Closeness
    options: tuple[Option, ...]
    warnings: tuple[Match, ...]  # those with a hold or a worsening to tell first
    in_doubt: bool  # the evidence points to a cost that no count here covers


def _chain(moves: Sequence[Match]) -> tuple[Match, ...]:
    """The worst sequence of changes of version in which none overlaps, and none could be added.

    One without a count weighs as no cost, so that it gives way to a proven loss, and a gain to it.
    """
    steps = [
        (move, move.route.start, move.route.end, move.planning or 1)
        for move in moves
        if move.option and move.route and move.route.start and move.route.end
    ]

    @cache
    def onward(reached: Position) -> tuple[float, tuple[Match, ...]]:
        ahead = [step for step in steps if step[1].high > reached]
        soonest = min((end.low for _, _, end, _ in ahead), default=reached)
        ways = [
            (weight * rest[0], (move, *rest[1]))
            for move, start, end, weight in ahead
            if start.high <= soonest
            for rest in [onward(end.low)]
        ]
        return max(ways, key=lambda way: way[0], default=(1.0, ()))

    return onward(EVERY.low)[1]


def _has_gap(chain: Sequence[Match], now: Span, goal: Span | None) -> bool:
    for route in (move.route for move in chain):
        assert route and route.start and route.end
        if not now.meets(route.start):
            return True
        now = route.end
    return goal is not None and not (chain and now.meets(goal))


def _product(options: Sequence[Option], target: float) -> Rate:
    """Changes are taken to be independent. The steepest curve that reaches the target serves them all."""
    fits = [each.load_fit for each in options if each.load_fit and each.load_fit.reaches(target)]
    return Rate(
        "established",
        math.prod(each.ratio for each in options),
        math.prod(each.planning or 1 for each in options),
        any(each.new_hardware for each in options),
        min(fits, key=lambda fit: fit.exponent, default=None),
        next((each.price_ratio for each in options if each.new_hardware), None),
    )


def stack(matches: Sequence[Match], version: str | None, to: str | None, target: float | None) -> Stack:
    """`to` is the version that a cluster at `version` upgrades to, if it does."""
    affected = [each for each in matches if each.affected]
    chain = _chain(affected)
    others = [each for each in affected if each.option and each.route and not each.route.start]
    held = [each for each in affected if each.option and each.option.hold]
    planned = held[:1] or [*chain, *others]
    sized = [each for each in planned if each.planning]
    counted = sized or planned[:1]
    options = [each.option for each in counted if each.option]
    target = target or min((each.record.target for each in counted), default=100)

    doubts: list[Doubt] = []
    now = span_of(version)
    gap = _has_gap(chain, now, span_of(to) if to else None) or (to is not None and now is EVERY)
    if gap:
        doubts.append("gap")
    # A study of a longer move adds nothing to an upgrade that others cover.
    blind = [each for each in affected if not each.planning and not (to and each.status == "unmeasured")]
    if counted and any(each is not counted[0] for each in blind):
        doubts.append("left out")
    rate = _product(options, target) if len(options) > 1 else next(iter(options), None)
    if sum(each.new_hardware for each in options) > 1:
        rate = None
        doubts.append("two migrations")
    return Stack(
        matches=tuple(matches),
        counted=tuple(counted),
        rate=rate,
        target=target,
        doubts=tuple(doubts),
        unaffected=bool(matches) and not affected and not to,
        version=max((each.version for each in counted), key=CLOSENESS.index, default="no match"),
        hardware=max((each.hardware for each in counted), key=CLOSENESS.index, default="no match"),
        options=tuple(options),
        warnings=tuple(each for each in affected if each.change and each.change.warning),
        in_doubt=bool(doubts) or any(each.doubts for each in options),
    )
