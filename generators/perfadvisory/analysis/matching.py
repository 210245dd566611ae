"""One advisory held against one cluster. static/js/fleet.js does the same in the browser."""

from typing import Literal, NamedTuple

from perfadvisory import versions
from perfadvisory.findings.record import Change, Detour, Option, Route, SizingRecord
from perfadvisory.model import Cluster
from perfadvisory.versions import EVERY, Span

Closeness = Literal["match", "not stated", "no match"]
CLOSENESS: tuple[Closeness, ...] = ("match", "not stated", "no match")
Bearing = Literal["applies", "other version", "has hardware", "no scenario"] | Detour


class Match(NamedTuple):
    """It has an option only if it applies."""

    record: SizingRecord
    status: Bearing
    route: Route | None = None
    change: Change | None = None
    option: Option | None = None
    version: Closeness = "no match"
    hardware: Closeness = "no match"
    unclear: bool = False  # the version does not say whether the cluster is among those affected

    @property
    def planning(self) -> float | None:
        """The ratio to count with, if there is one."""
        return self.option.planning if self.option and self.option.standing == "established" else None

    @property
    def affected(self) -> bool:
        """Whether the cluster may yet have to pay for the change."""
        return self.status not in ("other version", "has hardware", "already")


def span_of(version: str | None) -> Span:
    """A version that is not stated, or not understood, could be any."""
    return versions.span(version or "") or EVERY


def _among(name: str | None, names: tuple[str, ...]) -> bool:
    return name is not None and name.lower() in (each.lower() for each in names)


def _same_version(own: str | None, tested: str | None) -> Closeness:
    if not own or not tested:
        return "not stated"
    first, second = versions.span(own), versions.span(tested)
    return "match" if (first.meets(second) if first and second else _among(own, (tested,))) else "no match"


def _same_hardware(own: str | None, tested: tuple[str, ...]) -> Closeness:
    return "not stated" if not own or not tested else "match" if _among(own, tested) else "no match"


def named(change: Change, scenario: str) -> list[Option]:
    """The options of a group or a scenario, by its id or its label."""
    groups, others = (
        [o for o in each if scenario.lower() in o.names] for each in (change.groups, change.options)
    )
    return groups or others


def _options(change: Change, cluster: Cluster) -> list[Option]:
    if cluster.scenario:
        return named(change, cluster.scenario)
    return [each for each in change.machines if _among(cluster.hardware, each.hardware)] or [change.whole]


def match(record: SizingRecord, cluster: Cluster, to: str | None = None, *, chosen: bool = True) -> Match:
    """The cluster upgrades `to` a version. An advisory that is not `chosen` must be a part of that."""
    now, goal = span_of(cluster.version), span_of(to or cluster.version)

    def met(route: Route) -> bool:
        if route.targets and to:
            return now.meets(*route.origins) and goal.meets(*route.targets)
        return chosen and route.default and goal.meets(*route.origins)

    routes = [route for route in record.routes if met(route)]
    if not routes:
        return Match(record, "other version")
    tier = min(route.tier for route in routes)
    routes = [route for route in routes if route.tier == tier]
    if not isinstance(routes[0].change, int):
        return Match(record, routes[0].change)
    changes = [(route, record.changes[route.change]) for route in routes if isinstance(route.change, int)]
    changes = [(route, change) for route, change in changes if not _among(cluster.hardware, change.machine)]
    if not changes:
        return Match(record, "has hardware")
    found = [(route, change, option) for route, change in changes for option in _options(change, cluster)]
    if not found:
        return Match(record, "no scenario" if changes[0][1].complete else "unprepared", *changes[0])

    route, change, option = max(found, key=lambda each: each[2].weight)
    version = _same_version(cluster.version if route.start else to or cluster.version, change.versions[0])
    if route.start and to and _same_version(to, change.versions[1]) == "no match":
        version = "no match"
    asked = now if route.targets else goal
    unclear = bool(record.affects) and not any(each.holds(asked) for each in route.origins)
    hardware = _same_hardware(cluster.hardware, option.hardware)
    return Match(record, "applies", route, change, option, version, hardware, unclear)
