"""Results: what changed, by how much, and how sure that is."""

from typing import Literal, NamedTuple

from perfadvisory.model import Failure, Mark, Metric, Reported, Sample, Scenario, Settings, Variant, Where

Evidence = Literal["runs", "summary", "single", "reported"]
Verdict = Literal["regression", "improvement", "unchanged", "suspected", "inconclusive", "untested"]
Severity = Literal["high", "moderate", "low", "undetermined", "none"]
# A 95% interval. An upper end of None is unbounded.
Interval = tuple[float, float | None]
Direction = Literal["worse", "better"]
# What else accounts for a change: the last digit, runs that drift, or the chance of a small count.
Explanation = Literal["rounding", "drift", "chance"]
# How a comparison counts. "own": by its verdict. "provisional": as a loss too large to put down to noise,
# whatever its verdict. "summed": only through the figures of its suite.
Role = Literal["own", "provisional", "summed"]


class Key(NamedTuple):
    """What tells one result from every other."""

    where: Where
    variant: str
    against: str
    metric: str


class Comparison(NamedTuple):
    """One metric of one variant against the baseline."""

    scenario: Scenario
    variant: Variant
    baseline: Sample
    candidate: Sample
    evidence: Evidence
    change_pct: float | None  # None for a zero baseline, or when two bounds leave it open
    mark: Mark  # whether the change is approximate or a bound
    interval_pct: Interval | None
    interval_points: tuple[float, float] | None  # of the difference; only for an error rate
    p: float | None
    p_adjusted: float | None
    verdict: Verdict | None  # None for context
    # Which way the figures point, if by the threshold or more. It is no claim of significance.
    direction: Direction | None
    runs_needed: int | None = None  # on each side, to settle an inconclusive or suspected result
    errors_rose: bool = False  # at this point, so nothing here counts as an improvement
    explained_by: Explanation | None = None
    per_operation: bool = False  # errors, whose change and interval allow for throughput
    role: Role = "own"
    backed: bool = False  # its suite, or a group that it is in, clearly goes the same way

    @property
    def metric(self) -> Metric:
        return self.baseline.metric

    @property
    def settings(self) -> Settings:
        return self.baseline.settings

    @property
    def key(self) -> Key:
        return Key(self.baseline.where, self.variant.id, self.baseline.variant, self.metric.name)

    @property
    def difference(self) -> float:
        return self.candidate.mean - self.baseline.mean

    @property
    def worse(self) -> bool:
        """Whether this counts as a worsening."""
        return self.direction == "worse" and self.verdict in ("regression", "suspected", "untested")

    @property
    def better(self) -> bool:
        """Whether this may be told as a gain."""
        return self.direction == "better" and self.verdict in ("improvement", "suspected", "untested")


class Statement(NamedTuple):
    """A source's statement, checked against any measurements of the same thing."""

    scenario: Scenario
    variant: Variant
    against: Variant
    reported: Reported
    change_pct: float | None  # the stated change at its worse end; None if "not significant"
    direction: Direction | None
    contradicted_by: tuple[Comparison, ...] = ()
    evidence: Evidence = "reported"
    verdict: Verdict = "untested"

    @property
    def metric(self) -> Metric:
        return self.reported.metric

    @property
    def key(self) -> Key:
        return Key(Where(self.scenario.id), self.variant.id, self.against.id, self.metric.name)

    @property
    def worse(self) -> bool:
        return self.direction == "worse"

    @property
    def better(self) -> bool:
        return self.direction == "better"


class Overall(NamedTuple):
    """The geometric mean of one metric's changes over a suite, or over one group of its points."""

    # It stands for the points: it has what their scenarios share, and a label such as "All 43 tests".
    scenario: Scenario
    variant: Variant
    against: Variant
    metric: Metric
    group: str | None  # a name under [groups], or a value of a setting such as "file system=XFS"
    setting: str | None  # the name of that setting
    points: tuple[Comparison, ...]
    evidence: Evidence
    change_pct: float
    interval_pct: Interval
    p: float
    p_adjusted: float
    verdict: Verdict
    direction: Direction | None
    points_better: int
    points_worse: int
    standouts: tuple[Comparison, ...] = ()  # the worst first

    @property
    def key(self) -> Key:
        return Key(Where(group=self.group), self.variant.id, self.against.id, self.metric.name)

    @property
    def worse(self) -> bool:
        return self.direction == "worse" and self.verdict in ("regression", "suspected")

    @property
    def better(self) -> bool:
        return self.direction == "better" and self.verdict in ("improvement", "suspected")


class Breakage(NamedTuple):
    """A test that failed or timed out on one side only: worse if it newly fails, better if it now runs."""

    scenario: Scenario
    variant: Variant
    against: Variant
    failure: Failure
    evidence: Evidence = "single"
    verdict: Verdict = "untested"
    change_pct: None = None

    @property
    def metric(self) -> Metric:
        return self.failure.metric

    @property
    def settings(self) -> Settings:
        return self.failure.settings

    @property
    def key(self) -> Key:
        return Key(self.failure.where, self.variant.id, self.against.id, self.metric.name)

    @property
    def worse(self) -> bool:
        return self.failure.variant == self.variant.id

    @property
    def better(self) -> bool:
        return not self.worse

    @property
    def direction(self) -> Direction:
        return "worse" if self.worse else "better"


Result = Comparison | Statement | Overall | Breakage


class Step(NamedTuple):
    """One release against the one before it."""

    before: Variant
    after: Variant
    comparisons: tuple[Comparison, ...]
    overall: tuple[Overall, ...]
    breakages: tuple[Breakage, ...]
    loss: Result | None  # the result by which it is clearly worse, if it is

    @property
    def summary(self) -> list[Overall | Comparison]:
        """Each suite's figure, and the comparisons that are in no suite."""
        wholes = [each for each in self.overall if each.group is None]
        summed = {point.key for each in wholes for point in each.points}
        return [*wholes, *(each for each in self.comparisons if each.key not in summed)]
