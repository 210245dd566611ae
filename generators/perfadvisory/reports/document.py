"""The JSON document of an advisory. Its types are also the published schema."""

import math
from collections.abc import Callable, Iterable
from functools import cache
from operator import attrgetter
from typing import Any, Literal, NotRequired, TypeVar, cast

from typing_extensions import TypedDict

from perfadvisory import findings as found
from perfadvisory.analysis.overall import log_ratio
from perfadvisory.analysis.ratios import percent
from perfadvisory.findings import Basis, Evidence, Explanation, Findings, GapReason, Severity, Standing
from perfadvisory.findings.results import Interval, Verdict
from perfadvisory.model import Advisory, Better, Mark, Outcome
from perfadvisory.release import METHOD
from perfadvisory.wording import advice, ranking, results

At = dict[str, str | float]
Status = Literal["draft", "withdrawn", "published"]


class Side(TypedDict):
    variant: str
    mean: float
    sd: float | None
    n: int
    mark: Mark


class _Series(TypedDict):
    scenario: str
    settings: At
    metric: str
    unit: str


class Measurement(Side, _Series):
    pass


class Comparison(_Series):
    better: Better
    evidence: Evidence
    baseline: Side
    candidate: Side
    difference: float
    change_pct: float | None
    mark: Mark
    interval_pct: Interval | None
    interval_points: tuple[float, float] | None
    p: float | None
    p_adjusted: float | None
    verdict: Verdict | None
    runs_needed: int | None
    explained_by: Explanation | None
    per_operation: bool


class Standout(TypedDict):
    scenario: str
    settings: At
    change_pct: float  # as it enters the overall figure, so with any floor


class Overall(TypedDict):
    variant: str
    against: str
    metric: str
    scenario: str  # what `size` and `sizing` call these points together
    group: str | None
    points: int
    better: int
    worse: int
    evidence: Evidence
    change_pct: float
    interval_pct: Interval
    p: float
    p_adjusted: float
    verdict: Verdict
    standouts: list[Standout]


Step = TypedDict(
    "Step",
    {
        "from": str,
        "to": str,
        "metric": str,
        "scenario": str,
        "settings": At,
        "change_pct": float | None,
        "interval_pct": Interval | None,
        "verdict": Verdict | None,
        "standouts": list[Standout],
    },
)


class Failure(TypedDict):
    scenario: str
    settings: At
    variant: str
    metric: str
    outcome: Outcome
    runs: int
    new: bool  # the baseline finished this test


class Reported(TypedDict):
    scenario: str
    variant: str
    metric: str
    change: str
    contradicted: bool


class _Outcome(TypedDict):
    scenario: str
    variant: str
    settings: At


class Sizing(_Outcome):
    basis: Basis
    evidence: Evidence
    standing: Standing
    cost_ratio: float
    mark: Mark
    cost_interval: Interval | None
    planning_ratio: float | None
    safe_cpu_pct: float | None
    new_hardware: bool
    mix: list[str]  # the scenarios that are sized together; empty for one test
    part: bool  # a test or a group within a mix
    runs_needed: int | None


class Unsized(TypedDict):
    scenario: str
    variant: str
    reason: GapReason


Fit = TypedDict(
    "Fit",
    {
        "sigma": float,
        "kappa": float,
        "lambda": float,
        "peak_load": float | None,
        "peak_throughput": float | None,
    },
)


class Scaling(_Outcome):
    sweep: str
    metric: str
    unit: str
    best_load: float
    best_throughput: float
    best_change_pct: float | None
    knee_load: float
    falls_at_load: float | None
    still_rising: bool
    r_squared: float | None
    fit: Fit | None


class Capacity(_Outcome):
    throughput: float | None
    met_at_highest_load: bool
    mark: Mark
    change_pct: float | None


class Rank(TypedDict):
    variant: str
    capacity: float | None
    price: float | None
    work_per_price: float | None
    scenario: str | None  # null for a whole suite
    settings: At
    metric: str
    value: float | None  # of the metric, in `unit`
    unit: str
    capacity_unit: str
    at: At
    at_least: bool
    nodes: int
    currency: str
    rank: int | None
    value_rank: int | None
    unbeaten: bool | None
    beaten_by: str | None


class Course(TypedDict):
    scenario: str
    settings: At
    variant: str
    run: str
    metric: str
    unit: str
    seconds: float
    warmup_seconds: float
    mean: float
    counted: bool
    p5: float | None
    stalled_pct: float | None
    stalls: int | None
    longest_stall_seconds: float | None
    suggested_warmup_seconds: float | None


class Chart(TypedDict):
    name: str
    title: str
    svg: str
    png: str | None
    figure: str
    csv: str
    embed: str


class Document(TypedDict):
    """One revision of an advisory. Numbers are unrounded, and null is unknown or unbounded."""

    id: str
    revision: int
    method: int  # the version of the method that gave these findings
    status: Status
    title: str
    database: str | None
    versions: list[str]
    hardware: list[str]
    topics: list[str]
    cves: list[str]
    severity: Severity | None
    provisional: bool
    headline: str
    recommendation: str
    threshold_pct: float
    target_cpu_pct: float
    objective: str | None
    paired: bool
    comparisons: list[Comparison]
    overall: list[Overall]
    steps: list[Step]
    failures: list[Failure]
    measurements: list[Measurement]  # only of an advisory with one variant
    reported: list[Reported]
    sizing: list[Sizing]
    unsized: list[Unsized]
    scaling: list[Scaling]
    capacities: list[Capacity]
    ranking: list[Rank]
    timelines: list[Course]
    caveats: list[str]
    charts: NotRequired[list[Chart]]


_Record = TypeVar("_Record")
# How a key is read from its source, unless it is the attribute of that name.
_READERS: dict[str, Callable[[Any], object]] = {
    "scenario": lambda each: getattr(each.scenario, "id", each.scenario),
    "variant": lambda each: getattr(each.variant, "id", each.variant),
    "settings": lambda each: dict(each.settings),
    "against": attrgetter("against.id"),
    "metric": attrgetter("metric.name"),
    "unit": attrgetter("metric.unit"),
    "better": attrgetter("metric.better"),
    "baseline": lambda each: _record(Side, each.baseline),
    "candidate": lambda each: _record(Side, each.candidate),
    "cost_ratio": attrgetter("ratio"),
    "cost_interval": attrgetter("interval"),
    "planning_ratio": attrgetter("planning"),
    "lambda": attrgetter("lambda_"),
}


@cache
def _readers(keys: type) -> list[tuple[str, Callable[[Any], object]]]:
    return [(key, _READERS.get(key) or attrgetter(key)) for key in keys.__annotations__]


def _record(keys: type[_Record], source: object, **given: object) -> _Record:
    """One of the types above. What is not `given` is read from the source."""
    readers = _readers(cast(type, keys))
    return cast(_Record, {key: given[key] if key in given else read(source) for key, read in readers})


def _standouts(advisory: Advisory, points: Iterable[found.Comparison]) -> list[Standout]:
    return [_record(Standout, e, change_pct=percent(math.exp(log_ratio(advisory, e)))) for e in points]


def _overall(advisory: Advisory, each: found.Overall) -> Overall:
    counts = {"points": len(each.points), "better": each.points_better, "worse": each.points_worse}
    return _record(Overall, each, **counts, standouts=_standouts(advisory, each.standouts))


def _step(advisory: Advisory, step: found.Step, each: found.Overall | found.Comparison) -> Step:
    releases = {"from": step.before.id, "to": step.after.id}
    standouts = _standouts(advisory, each.standouts if isinstance(each, found.Overall) else ())
    return _record(Step, each, **releases, settings=dict(each.key.where.settings), standouts=standouts)


def _scaling(curve: found.Curve) -> Scaling:
    fit = curve.fit
    peak = fit.throughput(fit.peak_load) if fit and fit.peak_load else None
    return _record(
        Scaling,
        curve,
        best_load=curve.best.load,
        best_throughput=curve.best.sample.mean,
        knee_load=curve.knee.load,
        falls_at_load=curve.falls and curve.falls.load,
        fit=fit and _record(Fit, fit, peak_throughput=peak),
    )


def _rank(machine: found.Contender) -> Rank:
    contest, best = machine.contest, machine.best
    return _record(
        Rank,
        machine,
        scenario=None if contest.scenario.collective else contest.scenario.id,
        settings=dict(contest.settings),
        metric=contest.metric.name,
        value=best and best.mean,
        unit=contest.metric.unit,
        capacity_unit=ranking.unit(contest),
        at=dict(best.settings) if best else {},
        currency=contest.currency,
        beaten_by=machine.beaten_by and machine.beaten_by.id,
    )


def _course(run: found.Timeline) -> Course:
    steady = run.steadiness
    return _record(
        Course,
        run,
        run=run.trace.run,
        seconds=run.trace.seconds[-1],
        warmup_seconds=run.warmup,
        mean=run.figure,
        p5=steady and steady.p5,
        stalled_pct=steady and steady.stalled_pct,
        stalls=steady and len(steady.stalls),
        longest_stall_seconds=steady and steady.longest,
        suggested_warmup_seconds=run.slow_until,
    )


def document(findings: Findings) -> Document:
    advisory, new = findings.advisory, findings.new_failures
    alone = advisory.samples if len(advisory.variants) == 1 else ()
    costs = () if advisory.status == "withdrawn" else findings.costs
    return Document(
        id=advisory.id,
        revision=advisory.revision,
        method=METHOD,
        status=advisory.status,
        title=advisory.title,
        database=advisory.database,
        versions=list(advisory.versions),
        hardware=[hardware.id for hardware in advisory.hardware],
        topics=list(advisory.topics),
        cves=list(advisory.cves),
        severity=findings.severity,
        provisional=findings.provisional,
        headline=results.headline(findings),
        recommendation=advice.recommendation(findings),
        threshold_pct=advisory.threshold,
        target_cpu_pct=advisory.target,
        objective=advisory.objective.text if advisory.objective else None,
        paired=advisory.paired,
        comparisons=[_record(Comparison, each) for each in findings.comparisons],
        overall=[_overall(advisory, each) for each in findings.overall],
        steps=[_step(advisory, step, each) for step in findings.steps for each in step.summary],
        failures=[
            _record(Failure, each, runs=len(each.runs), new=(each.where, each.variant) in new)
            for each in advisory.failures
        ],
        measurements=[Measurement(**_record(_Series, e), **_record(Side, e)) for e in alone],
        reported=[
            _record(Reported, each, change=each.reported.text, contradicted=bool(each.contradicted_by))
            for each in findings.statements
        ],
        sizing=[_record(Sizing, each, mix=list(each.mix)) for each in costs],
        unsized=[_record(Unsized, each) for each in findings.gaps],
        scaling=[_scaling(each) for each in findings.curves],
        capacities=[
            _record(Capacity, e, throughput=e.point and e.point.sample.mean) for e in findings.capacities
        ],
        ranking=[_rank(each) for each in findings.ranking],
        timelines=[_course(each) for each in findings.timelines],
        caveats=results.caveats(findings),
    )
