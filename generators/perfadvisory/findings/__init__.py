"""What analysis concludes about an advisory. Every page, chart and report is drawn from these."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, Protocol, TypeVar

from perfadvisory.faults import Fault
from perfadvisory.findings.ranking import Contender, Contest, Purchase
from perfadvisory.findings.results import (
    Breakage,
    Comparison,
    Direction,
    Evidence,
    Explanation,
    Interval,
    Key,
    Overall,
    Result,
    Role,
    Severity,
    Statement,
    Step,
    Verdict,
)
from perfadvisory.findings.scaling import Capacity, Curve, Fit, NodeLimit, Point
from perfadvisory.findings.sizing import Action, Basis, Cost, Gap, GapReason, LoadFit, Standing
from perfadvisory.findings.timeline import Steadiness, Timeline
from perfadvisory.model import Advisory, Scenario, Variant, Where


class Placed(Protocol):
    """Any finding that is of one variant in one scenario."""

    @property
    def scenario(self) -> Scenario: ...

    @property
    def variant(self) -> Variant: ...


_Item = TypeVar("_Item", bound=Placed)


class Caution(NamedTuple):
    """A doubt about the data. It never stops a build."""

    code: str
    fault: Fault  # for the submitter and the reviewer: where it is, and what to do
    caveat: str | None = None  # one plain sentence for the page, if a reader needs it


@dataclass(frozen=True, eq=False)
class Findings:
    advisory: Advisory  # as it was analysed: its samples include what each run's intervals come to
    inputs: Advisory  # as it was read
    comparisons: tuple[Comparison, ...] = ()
    statements: tuple[Statement, ...] = ()
    overall: tuple[Overall, ...] = ()  # each suite's figure, and then those of its groups
    breakages: tuple[Breakage, ...] = ()
    steps: tuple[Step, ...] = ()
    costs: tuple[Cost, ...] = ()
    gaps: tuple[Gap, ...] = ()
    curves: tuple[Curve, ...] = ()
    node_limits: tuple[NodeLimit, ...] = ()
    capacities: tuple[Capacity, ...] = ()
    ranking: tuple[Contender, ...] = ()  # only of a choice of hardware
    timelines: tuple[Timeline, ...] = ()
    cautions: tuple[Caution, ...] = ()

    # The conclusions, which follow from the above.
    deciding: frozenset[str] = frozenset()  # the variants that they are for: of a history, only the latest
    severity: Severity | None = None  # None if nothing is compared
    provisional: bool = False
    worst: Result | None = None  # the result that sets the severity
    told: tuple[Result, ...] = ()  # the results in the headline
    worst_cost: Cost | None = None  # the cost that the advice plans with
    action: Action = Action("none")  # noqa: RUF009
    # What `analysis.between` has worked out so far, since the page and the planner ask for the same pairs.
    pairs: dict[tuple[str, str], "Findings"] = field(default_factory=dict, repr=False)

    @cached_property
    def results(self) -> tuple[Result, ...]:
        return (*self.overall, *self.comparisons, *self.statements, *self.breakages)

    def own(self, items: Iterable[_Item]) -> list[_Item]:
        """Those of the deciding variants."""
        return [each for each in items if each.variant.id in self.deciding]

    @property
    def objective_losses(self) -> list[Capacity]:
        return [each for each in self.own(self.capacities) if each.worse]

    @property
    def new_failures(self) -> set[tuple[Where, str]]:
        """The points at which a variant fails and its baseline did not."""
        return {(each.failure.where, each.variant.id) for each in self.breakages if each.worse}

    @property
    def lead(self) -> Result | None:
        """The result that the headline opens with."""
        return self.told[0] if self.told else None

    @property
    def worsens(self) -> bool:
        """Whether a worsening sets the severity. Then nothing may offer nodes to remove."""
        return self.severity in ("low", "moderate", "high")

    @property
    def needs_capacity(self) -> bool:
        return self.worst_cost is not None and self.worst_cost.adds

    @property
    def evidence(self) -> Evidence:
        """The grade of the headline."""
        if self.lead:
            return self.lead.evidence
        first = next(iter(self.advisory.samples), None)
        return "single" if not first or first.n == 1 else "runs" if first.values else "summary"
