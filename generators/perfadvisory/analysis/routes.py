"""Who an advisory applies to, worked out once as ranges of versions, in which a cluster is looked up."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from perfadvisory import versions
from perfadvisory.findings.record import Route
from perfadvisory.model import Advisory, Variant
from perfadvisory.versions import EVERY, Position, Span

# A page holds the moves to as many of a history's newest releases as this many comparisons allow.
MOST_COMPARISONS = 2_000
_LAST_RESORT = 10**9

# Gives the index of the change between two variants. None for the second asks for the advisory's own.
Register = Callable[[Variant, Variant | None], int]


class Trips(NamedTuple):
    """The only moves that are asked about: from these versions, to a target or else to the latest."""

    origins: Collection[Span]
    target: Span | None = None


class _Release(NamedTuple):
    variant: Variant
    series: Span  # what it stands for: 12 for 12.20, unless another 12.x was tested
    first: Position  # from here on, it is a better guide than the release before


def _releases(advisory: Advisory, variants: Sequence[Variant]) -> list[_Release]:
    """The variants that have a version, oldest first, and one for each version."""
    widenings = [(each, versions.widened(each.version or advisory.version or "")) for each in variants]
    by_start = {spans[-1].low: (each, spans) for each, spans in widenings if spans}
    ordered = [by_start[low] for low in sorted(by_start)]
    found = []
    for index, (variant, spans) in enumerate(ordered):
        older, newer = ([s[-1] for _, s in side] for side in (ordered[:index][-1:], ordered[index + 1 :][:1]))
        series = next((s for s in spans[-2:] if not s.meets(*older, *newer)), spans[-1])
        series = Span(series.low, min([series.high, *(each.low for each in newer)]))
        first = next((s for s in spans if not s.meets(*older)), spans[-1]).low if older else EVERY.low
        found.append(_Release(variant, series, first))
    return found


def routes(advisory: Advisory, register: Register, trips: Trips | None = None) -> list[Route]:
    releases = _releases(advisory, advisory.variants)
    if advisory.study == "history" and len(releases) > 1:
        return [*_history(advisory, releases, register, trips), _unmeasured(releases)]
    others = advisory.variants[1:]
    alike = len({(each.version, each.hardware) for each in others}) == 1
    return [
        route
        for variant in (others[:1] if alike else others)
        for route in _pair(advisory, variant, register(advisory.baseline, None if alike else variant))
    ]


def _unmeasured(releases: Sequence[_Release]) -> Route:
    """A move that lies within a tested one pays an unknown share of its cost."""
    before, after = Span(EVERY.low, releases[-1].series.low), Span(releases[0].series.high, EVERY.high)
    return Route("unmeasured", (before,), (after,), tier=_LAST_RESORT)


def _move(change: int, start: _Release, end: _Release, until: Position) -> Route:
    onward = Span(end.series.low, EVERY.high)
    return Route(change, (Span(start.first, until),), (onward,), start=start.series, end=end.series)


def _pair(advisory: Advisory, variant: Variant, change: int) -> list[Route]:
    affected = versions.parse_range(advisory.affects) if advisory.affects else ()
    before, after = (versions.span(v.version or advisory.version or "") for v in (advisory.baseline, variant))
    if not before or not after or before.low >= after.low:
        if affected:
            entered = Route(change, versions.outside(affected), affected, default=False)
            return [Route(change, affected), entered]
        if before and after and advisory.baseline.version != variant.version:
            # A move back, or between builds of one version, is open only to those who run the first.
            own = next(
                r for r in _releases(advisory, [variant, advisory.baseline]) if r.variant is not variant
            )
            return [Route(change, (own.series,))]
        return [Route(change, (EVERY,))]

    start, end = _releases(advisory, [advisory.baseline, variant])
    move = _move(change, start, end, start.series.high)
    if not affected:
        return [move, _unmeasured([start, end])]
    reached = next((each for each in affected if each.meets(after)), None)
    if reached and not before.meets(*affected):
        # The range holds the versions that have the change, so a cluster inside it pays already.
        origins = Span(EVERY.low, reached.low).cut(versions.outside(affected))
        into = Span(max(reached.low, start.series.high), reached.high)
        return [
            replace(move, origins=origins, targets=affected, end=into),
            Route("already", affected, tier=1),
        ]
    return [replace(move, origins=Span(EVERY.low, end.series.low).cut(affected))]


def _history(
    advisory: Advisory, releases: Sequence[_Release], register: Register, trips: Trips | None
) -> Iterator[Route]:
    latest = len(releases) - 1
    if trips:
        reached = [
            i for i, each in enumerate(releases) if trips.target and each.series.low < trips.target.high
        ]
        ends = sorted({latest, *reached[-1:]}, reverse=True)
    else:
        ends = _newest(latest, len(advisory.samples) / len(advisory.variants))
        if ends[-1] > 1:
            skipped = Span(releases[1].series.low, releases[ends[-1]].series.low)
            older = Span(EVERY.low, releases[ends[-1] - 1].series.low)
            yield Route("unprepared", (older,), (skipped,), default=False, tier=_LAST_RESORT - 1)
    # The newest release that the target reaches wins, and then the oldest that the version could mean.
    for end in ends:
        for index, (start, following) in enumerate(pairwise(releases[: end + 1])):
            # An untested version counts from the release before it, if its move holds a whole tested step.
            until = start.series.high if index + 1 == end else following.first
            if not trips or Span(start.first, until).meets(*trips.origins):
                move = _move(register(start.variant, releases[end].variant), start, releases[end], until)
                yield replace(move, default=end == latest, tier=(latest - end) * latest + index)


def _newest(latest: int, points: float) -> list[int]:
    ends, pairs = [latest], latest
    for end in range(latest - 1, 0, -1):
        pairs += end
        # Even the smallest pair takes an analysis.
        if pairs * max(points, 20) > MOST_COMPARISONS:
            break
        ends.append(end)
    return ends
