"""An advisory as it was read: typed, valid and frozen.

Every tuple here is in display order, and that order never depends on the order of rows in a file.
"""

import datetime
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import Literal, NamedTuple

from perfadvisory.faults import Fault, Place
from perfadvisory.ordering import grouped, natural

Better = Literal["lower", "higher"]
Load = Literal["max", "fixed"]
# Before against after, releases in version order, or machines to choose between.
Study = Literal["change", "history", "hardware"]
# How a number was written: exactly, as an approximation, or as a bound.
Mark = Literal["", "~", "<", ">"]
# Columns that split a comparison, the sweep among them, sorted by name. A sweep's value is a float.
Settings = tuple[tuple[str, str | float], ...]
# What a table, not advisory.toml, said of a variant or a scenario: columns that the published table repeats.
Facts = tuple[tuple[str, str], ...]
Outcome = Literal["failed", "timeout"]

DEFAULT_THRESHOLD = 2.0
DEFAULT_TARGET = 70.0
NOWHERE = Place("")


class Kind(StrEnum):
    """What a metric measures, in display order."""

    THROUGHPUT = "throughput"
    LATENCY = "latency"
    ELAPSED = "elapsed"
    CPU = "cpu"
    MEMORY = "memory"
    ERROR_RATE = "error rate"  # a share of all operations, always in %
    ERRORS = "errors"  # a count, or a count for each second
    STALLED = "stalled time"  # a share of a run's intervals, always in %
    OVERHEAD = "overhead"  # only ever reported
    OTHER = "other"

    @property
    def traits(self) -> "Traits":
        return _TRAITS[self]

    @property
    def in_points(self) -> bool:
        """Whether a change is a difference of percentages, and not a ratio."""
        return bool(_TRAITS[self].least_points)

    @property
    def counts_errors(self) -> bool:
        return _TRAITS[self].errors


class Traits(NamedTuple):
    """What follows from a metric's kind."""

    unit: str = ""  # an example, if its figures mean nothing without one; always the unit, if it is %
    sizes_at: tuple[Load | None, ...] = ()  # the kinds of load at which it gives a cost
    # For a change in percentage points: the least that matters, and the least that is high.
    least_points: float = 0
    high_points: float = 0
    errors: bool = False


_TRAITS = {
    Kind.THROUGHPUT: Traits(sizes_at=("max",)),
    Kind.LATENCY: Traits("ms"),
    Kind.ELAPSED: Traits("s", sizes_at=("max",)),
    Kind.CPU: Traits("%", sizes_at=("fixed",)),
    Kind.MEMORY: Traits("MiB"),
    Kind.ERROR_RATE: Traits("%", least_points=0.1, high_points=1, errors=True),
    Kind.ERRORS: Traits(errors=True),
    Kind.STALLED: Traits("%", least_points=1, high_points=5),
    Kind.OVERHEAD: Traits(sizes_at=("max", "fixed", None)),
    Kind.OTHER: Traits(),
}


@dataclass(frozen=True, slots=True)
class Metric:
    """Within a scenario, all samples of one name share one Metric, and so one unit."""

    name: str  # "read latency p99"
    unit: str  # the baseline's unit, in standard spelling ("µs"); empty if none is known
    kind: Kind
    better: Better
    operation: str  # the name without its statistic: "read latency"
    statistic: str = ""  # "avg", "min", "max", or a percentile such as "p50" or "p99.9"
    seconds: float | None = None  # the length of one unit, if it is a unit of time

    @property
    def extreme(self) -> bool:
        """A minimum or maximum: one request's luck, which sets no severity."""
        return self.statistic in ("min", "max")

    @property
    def steadiness(self) -> bool:
        """Stalled time or throughput p5: a run's worst intervals, which are erratic by nature."""
        return self.kind is Kind.STALLED or (self.kind is Kind.THROUGHPUT and self.statistic == "p5")


@dataclass(frozen=True, slots=True)
class Hardware:
    id: str
    name: str
    specification: tuple[tuple[str, str], ...] = ()  # (("CPU", "Intel Xeon"), ("Cores", "16"))
    price: float | None = None  # for an hour
    currency: str = ""


@dataclass(frozen=True, slots=True)
class Variant:
    """What is compared. Version, hardware and nodes are set only where the variant has its own."""

    id: str
    label: str
    version: str | None = None
    hardware: Hardware | None = None
    nodes: int | None = None
    facts: Facts = field(default=(), compare=False)


@dataclass(frozen=True, slots=True)
class Scenario:
    """One set-up, with the advisory's own settings filled in. Without any, the id is "default"."""

    id: str
    label: str
    hardware: Hardware | None = None
    nodes: int | None = None
    workload: str | None = None
    load: Load | None = None
    sweep: str | None = None  # a name in the settings of each of its samples
    details: tuple[tuple[str, str], ...] = ()
    facts: Facts = field(default=(), compare=False)
    collective: bool = False  # it stands for a suite or a group of tests, and has what they share


class Where(NamedTuple):
    """Where a result holds: at one point, in a named group of points, or, with nothing set, at all."""

    scenario: str | None = None
    settings: Settings = ()
    group: str | None = None

    def load(self, sweep: str | None) -> float:
        """The place along a sweep; 0 if there is none."""
        return next((float(value) for name, value in self.settings if name == sweep), 0.0)

    @property
    def nodes(self) -> int | None:
        """The size of the cluster, if a column gives it."""
        nodes = str(dict(self.settings).get("nodes", "")).removesuffix(".0")
        return int(nodes) if nodes.isdecimal() else None


@dataclass(frozen=True, slots=True)
class _Measurement:
    """One metric of one variant at one point."""

    scenario: str
    settings: Settings
    variant: str
    metric: Metric

    @property
    def where(self) -> Where:
        return Where(self.scenario, self.settings)


@dataclass(frozen=True, slots=True)
class Sample(_Measurement):
    """The figures of its runs. Values are finite and not negative."""

    mean: float
    sd: float | None  # None when n is 1; exactly 0.0 when all runs are equal
    n: int
    mark: Mark = ""  # a bound if any run is one, else "~" if any run is approximate
    # Label, value and mark of each run. They are empty for a summary of mean, sd and n.
    runs: tuple[str, ...] = ()
    values: tuple[float, ...] = ()
    marks: tuple[Mark, ...] = ()
    place: Place = field(default=NOWHERE, compare=False)  # its first row
    step: float = 0.0  # of the last digit, the finest among this metric's values as written; 0 if unknown
    computed: bool = False  # from a run's intervals, so its digits are not the author's


@dataclass(frozen=True, slots=True)
class Trace(_Measurement):
    """One metric of one run, interval by interval. Its intervals are never runs."""

    run: str
    seconds: tuple[float, ...]  # since the run began, rising
    values: tuple[float, ...]
    place: Place = field(default=NOWHERE, compare=False)


@dataclass(frozen=True, slots=True)
class Failure(_Measurement):
    """Runs that gave no figure. If other runs at the point did, those are a sample."""

    outcome: Outcome
    runs: tuple[str, ...]  # the label of each; "" for one without
    place: Place = field(default=NOWHERE, compare=False)


class Headline(NamedTuple):
    """The author's choice of lead. Whatever is set is the exact id or name of something measured."""

    scenario: str | None = None  # or the name of a group
    metric: str | None = None
    variant: str | None = None


@dataclass(frozen=True, slots=True)
class Reported:
    """A source's statement of a change. `low` and `high` are signed percentages; None is an open end.

    "+50%" and "about +30%" have low == high. "under" and "over" speak of size: "under 5%" is
    (None, 5) for latency and (-5, None) for throughput. "not significant" is (None, None).
    """

    scenario: str
    variant: str
    metric: Metric
    text: str
    form: Literal["exact", "about", "under", "over", "range", "not significant"]
    low: float | None
    high: float | None
    place: Place = field(default=NOWHERE, compare=False)

    @property
    def ends(self) -> list[float]:
        return [end for end in (self.low, self.high) if end is not None]


@dataclass(frozen=True, slots=True)
class Objective:
    """A latency objective such as "read p99 under 5 ms"."""

    text: str
    metrics: tuple[str, ...]  # the names of the latency metrics that it covers; at least one
    seconds: float


@dataclass(frozen=True, slots=True)
class Source:
    publisher: str | None = None
    authors: tuple[str, ...] = ()
    date: str | None = None  # "2018", "2018-02" or "2018-02-24"
    url: str | None = None  # http or https


@dataclass(frozen=True, slots=True)
class Revision:
    date: datetime.date
    note: str
    withdrawn: bool = False


@dataclass(frozen=True, slots=True)
class Picture:
    """An image file beside the notes."""

    name: str
    digest: str  # of the file; empty once it is redacted
    suffix: str  # of its true format
    width: int  # when upright
    height: int


@dataclass(frozen=True)
class Advisory:
    """One revision of an advisory. Unless it is partial, every variant has every point and metric."""

    id: str
    title: str
    database: str | None  # None only for a lone CSV
    variants: tuple[Variant, ...]  # the baseline comes first
    scenarios: tuple[Scenario, ...]
    samples: tuple[Sample, ...] = ()  # by scenario, settings, metric, then variant
    reported: tuple[Reported, ...] = ()
    version: str | None = None
    topics: tuple[str, ...] = ()
    cves: tuple[str, ...] = ()
    draft: bool = False
    threshold: float = DEFAULT_THRESHOLD
    target: float = DEFAULT_TARGET
    sizing_metric: str | None = None  # the exact name of a measured or reported metric
    objective: Objective | None = None
    source: Source | None = None
    notes: str = ""
    revisions: tuple[Revision, ...] = ()  # the last one is this one
    place: Place = field(default=NOWHERE, compare=False)  # advisory.toml, or the lone CSV
    study: Study = "change"
    traces: tuple[Trace, ...] = ()
    failures: tuple[Failure, ...] = ()
    partial: bool = False
    paired: bool = False  # runs with one label are a pair, and a pair's repeats are already their mean
    floor: float = 0.0  # in seconds; added to both sides of each ratio of times in an overall figure
    warmup: float = 0.0  # the seconds to leave out at the start of each trace
    groups: tuple[tuple[str, tuple[str, ...]], ...] = ()  # each name, with the ids of its scenarios
    headline: Headline | None = None
    context: frozenset[str] = frozenset()  # the names of metrics that are shown and not judged
    affects: str | None = None  # a range of versions, such as ">=8.0.30, <8.0.38"
    images: tuple[Picture, ...] = ()
    questions: tuple[Fault, ...] = field(default=(), compare=False)  # that `leniency` passed over

    @property
    def baseline(self) -> Variant:
        return self.variants[0]

    @cached_property
    def variant_by_id(self) -> dict[str, Variant]:
        return {variant.id: variant for variant in self.variants}

    @cached_property
    def scenario_by_id(self) -> dict[str, Scenario]:
        return {scenario.id: scenario for scenario in self.scenarios}

    @cached_property
    def samples_by_scenario(self) -> dict[str, list[Sample]]:
        return grouped((sample.scenario, sample) for sample in self.samples)

    @cached_property
    def releases(self) -> tuple[Variant, ...]:
        """The variants of a release history, oldest first."""
        return tuple(sorted(self.variants, key=lambda variant: natural(variant.version or variant.id)))

    def nodes(self, scenario: Scenario, variant: Variant) -> tuple[int | None, int | None]:
        """The baseline's and the variant's."""
        return self.baseline.nodes or scenario.nodes, variant.nodes or scenario.nodes

    @property
    def revision(self) -> int:
        return max(1, len(self.revisions))

    @property
    def status(self) -> Literal["draft", "withdrawn", "published"]:
        if self.revisions and self.revisions[-1].withdrawn:
            return "withdrawn"
        return "draft" if self.draft else "published"

    @property
    def versions(self) -> tuple[str, ...]:
        """Every database version that was tested, the baseline's first."""
        return tuple(dict.fromkeys(filter(None, (v.version or self.version for v in self.variants))))

    @cached_property
    def hardware(self) -> tuple[Hardware, ...]:
        """Every hardware configuration that was tested."""
        own = dict.fromkeys(variant.hardware for variant in self.variants)
        shared = dict.fromkeys(scenario.hardware for scenario in self.scenarios)
        return tuple(dict.fromkeys(filter(None, (each or other for other in shared for each in own))))


@dataclass(frozen=True, slots=True)
class Cluster:
    """One row of a reader's inventory."""

    name: str
    database: str
    nodes: int
    cpu_pct: float
    version: str | None = None
    hardware: str | None = None  # an id or a name
    scenario: str | None = None  # an id or a label
    price: float | None = None  # of one node
    vcpus: int | None = None  # of a lone server, which grows by vCPUs and not by nodes
    new_price: float | None = None  # of one node of the hardware that it would move to
