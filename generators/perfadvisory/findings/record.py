"""An advisory's sizing evidence as plain data. The size command, the calculator and /plan/ need no more."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any, Literal

import orjson

from perfadvisory.findings.scaling import Fit
from perfadvisory.findings.sizing import LoadFit
from perfadvisory.model import Settings
from perfadvisory.versions import Span

if TYPE_CHECKING:
    from pydantic import TypeAdapter

Counted = Literal["node", "vCPU"]
# Why a route has no change to size: the cluster has made it, it makes only a part of it, or the record
# leaves that pair of releases out.
Detour = Literal["already", "unmeasured", "unprepared"]


@dataclass(frozen=True, slots=True)
class Rate:
    """What the sums need of a cost, or of several multiplied."""

    standing: str  # "established", or why there is no count
    ratio: float = 1.0
    planning: float | None = None
    new_hardware: bool = False
    load_fit: LoadFit | None = None
    price_ratio: float | None = None  # of a new machine to an old one, where both have a price


@dataclass(frozen=True, slots=True, kw_only=True)
class Option(Rate):
    """One way to size a change: by a scenario, a group or a mix, under one variant."""

    key: str  # unique within a change
    scenario: str
    variant: str
    names: tuple[str, ...]  # by which a reader may ask for it, in lower case
    place: str  # what tells it from the others; empty if there are none
    hardware: tuple[str, ...]  # the id and name of the baseline's, if stated
    weight: float  # of several options, the heaviest is the worst
    unit: Counted = "node"
    has_cost: bool = True
    hold: bool = False
    provisional: bool = False
    node_limit: bool = False  # more nodes were measured not to help
    minor: bool = False  # one test of a suite, told only if it is asked for
    advice: str = ""  # what to do instead, if there is no count
    doubts: tuple[str, ...] = ()  # further costs that the evidence points to, and that no count covers


@dataclass(frozen=True, slots=True)
class Change:
    """From one variant to another, or to the worst of several."""

    before: str  # a variant's id
    after: str | None
    versions: tuple[str | None, str | None]  # before and after
    machine: tuple[str, ...]  # the id and name of the hardware that it moves to, if it does
    warning: str  # a hold, or the worsening that sets the severity: it comes before any count
    limits: tuple[str, ...]  # sentences on what more nodes cannot mend
    whole: Option  # for a cluster that names no scenario
    machines: tuple[Option, ...]  # the same for each hardware, if several were measured
    groups: tuple[Option, ...]  # and for each of the author's groups
    options: tuple[Option, ...]
    complete: bool = True  # False if single tests are left out, to keep a long history small

    def ranked(self, options: Iterable[Option]) -> list[Option]:
        """The one that decides comes first, and single tests last; otherwise the worst first."""
        return sorted(options, key=lambda each: (each.key != self.whole.key, each.minor, -each.weight))


@dataclass(frozen=True, slots=True)
class Route:
    """Who a change applies to. Of the routes that a cluster meets, those of the lowest tier count."""

    change: int | Detour  # an index of the record's changes
    origins: tuple[Span, ...]  # the cluster's version
    targets: tuple[Span, ...] = ()  # the version that it upgrades to; empty if an upgrade does not bring it
    default: bool = True  # whether it holds when no target is given
    tier: int = 0
    start: Span | None = None  # of a change of version: the series that it was measured from,
    end: Span | None = None  # and to


@dataclass(frozen=True, slots=True)
class Growth:
    """Throughput along a sweep over nodes."""

    scenario: str
    variant: str
    settings: Settings
    unit: str
    points: tuple[tuple[float, float | None], ...]  # nodes, and the throughput unless it is an upper bound
    fit: Fit | None
    beyond: float  # the fit may name sizes under this that no measured size reaches


@dataclass(frozen=True, slots=True)
class SizingRecord:
    id: str
    title: str
    database: str
    target: float
    affects: str | None
    changes: tuple[Change, ...]  # the advisory's own comes first; none if nothing is rated
    routes: tuple[Route, ...]
    growths: tuple[Growth, ...] = ()
    stories: tuple[str, ...] = ()  # one for each growth, and then for each sweep in which errors rose


def dump_record(record: SizingRecord | Change) -> dict[str, Any]:
    plain: dict[str, Any] = orjson.loads(orjson.dumps(record))
    return plain


def load_record(plain: dict[str, Any]) -> SizingRecord:
    """Raises ValueError if this is no record."""
    return _adapter().validate_python(plain)


@cache
def _adapter() -> "TypeAdapter[SizingRecord]":
    from pydantic import TypeAdapter

    return TypeAdapter(SizingRecord)
