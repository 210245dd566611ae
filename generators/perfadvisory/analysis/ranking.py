"""Machines ranked by capacity and by work for the money, and the cheapest that carry a load.

static/js/chooser.js does the sums of `purchases` in the browser.
"""

import math
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from operator import attrgetter
from statistics import geometric_mean

from perfadvisory import averages
from perfadvisory.analysis import statistics, sweeps
from perfadvisory.analysis.gauges import candidates
from perfadvisory.analysis.nodes import ceiling
from perfadvisory.analysis.objective import meets
from perfadvisory.analysis.ratios import percent, reaches
from perfadvisory.analysis.suites import LEAST_POINTS
from perfadvisory.faults import Fault
from perfadvisory.findings import Caution, Contender, Contest, Purchase
from perfadvisory.metrics.units import parse_unit
from perfadvisory.model import Advisory, Kind, Metric, Sample, Scenario, Variant, Where
from perfadvisory.ordering import grouped

HOUR = 3600
# A load does not count if its error rate is this many points above another machine's.
FAILING = 1.0


def rank(advisory: Advisory) -> tuple[Contender, ...]:
    """Each contest's machines, the best first. A suite's own contest comes before those of its tests."""
    currency, unclean = max((each.currency for each in advisory.hardware), default=""), _unclean(advisory)
    samples, count = advisory.samples_by_scenario, len(advisory.variants)
    contests = []
    for scenario in advisory.scenarios:
        # More nodes cost more, so each size is a contest of its own.
        sweep = None if scenario.sweep == "nodes" else scenario.sweep
        metrics = _gauges(advisory, scenario, samples[scenario.id])
        for settings, sides in sweeps.along(samples[scenario.id], sweep).items():
            for metric in metrics:
                contest = Contest(scenario, settings, metric, count, 0, currency, len(metrics) > 1)
                contests.append(
                    [_machine(advisory, contest, v, sides[v.id], unclean) for v in advisory.variants]
                )
    return tuple(machine for entrants in (*_suites(contests), *contests) for machine in _placed(entrants))


def contests(machines: Iterable[Contender]) -> list[list[Contender]]:
    return list(grouped((id(machine.contest), machine) for machine in machines).values())


def sizable(machines: Iterable[Contender]) -> list[list[Contender]]:
    """The contests in which a capacity was measured, whether or not it met the objective."""
    loaded = (entrants for entrants in contests(machines) if any(each.loads for each in entrants))
    return [each for each in loaded if each[0].contest.metric.kind in (Kind.THROUGHPUT, Kind.ELAPSED)]


def _unclean(advisory: Advisory) -> set[tuple[Where, str]]:
    """Points at which a machine had runs that failed, or errors that others did not have."""
    judged = (each for each in advisory.samples if each.metric.name not in advisory.context)
    rates = grouped(((s.where, s.metric.name), s) for s in judged if s.metric.kind is Kind.ERROR_RATE)
    least = {key: min(each.mean for each in alike) for key, alike in rates.items()}
    failing = [each for key in rates for each in rates[key] if reaches(each.mean - least[key], FAILING)]
    return {(e.where, e.variant) for e in failing} | {(e.where, e.variant) for e in advisory.failures}


def _gauges(advisory: Advisory, scenario: Scenario, samples: list[Sample]) -> list[Metric]:
    """What a scenario ranks on. At one fixed load, throughput only repeats what was offered."""
    metrics = [each for each in dict.fromkeys(s.metric for s in samples) if each.name not in advisory.context]
    if chosen := [metric for metric in metrics if metric.name == advisory.sizing_metric]:
        return chosen
    paced = scenario.load == "fixed" and not scenario.sweep
    for kind in (Kind.CPU, Kind.LATENCY) if paced else (Kind.THROUGHPUT, Kind.ELAPSED, Kind.LATENCY):
        if found := candidates(metrics, kind, None):
            return found
    others = [metric for metric in metrics if not metric.kind.counts_errors]
    return sorted(others, key=lambda metric: (metric.kind is Kind.THROUGHPUT, metric.extreme))[:1]


def _machine(
    advisory: Advisory,
    contest: Contest,
    variant: Variant,
    readings: dict[float, sweeps.Reading],
    unclean: set[tuple[Where, str]],
) -> Contender:
    metric, objective = contest.metric, advisory.objective
    # A bound on the wrong side says only what the machine cannot do.
    unusable = "<" if metric.better == "higher" else ">"
    loads = tuple(
        (sample, *(each for each in reading.values() if each.metric.kind is Kind.LATENCY))
        for reading in readings.values()
        if (sample := reading.get(metric.name))
        and sample.mark != unusable
        and (sample.where, variant.id) not in unclean
    )
    meeting = [load[0] for load in loads if not objective or meets(load, objective)]
    if metric.kind not in (Kind.THROUGHPUT, Kind.ELAPSED):
        # Latency is always lowest at the lightest load, so machines are compared at the heaviest.
        meeting = [sample for sample in meeting if sample is readings[max(readings)].get(metric.name)]
    best = max(meeting, key=_score, default=None)
    nodes = Where(settings=contest.settings).nodes or variant.nodes or contest.scenario.nodes or 1
    price = variant.hardware.price if variant.hardware else None
    at_least = False
    if best and metric.kind is Kind.THROUGHPUT:
        last = best is readings[max(readings)].get(metric.name)
        before = loads[-2][0].mean if len(loads) > 1 else 0
        rising = bool(before) and reaches(percent(best.mean / before), advisory.threshold)
        at_least = best.mark == ">" or (
            last and (rising or (not before and contest.scenario.load == "fixed"))
        )
    return Contender(contest, variant, nodes, price and price * nodes, loads, best, at_least=at_least)


def _score(sample: Sample) -> float:
    """Higher is better."""
    return sample.mean if sample.metric.better == "higher" else -sample.mean


def _suites(entered: list[list[Contender]]) -> Iterator[list[Contender]]:
    """One contest for five or more of one metric: on their total time, or else on their geometric mean."""
    ranked = (machines for machines in entered if any(machine.best for machine in machines))
    by_metric = grouped(((each[0].contest.metric.name, each[0].nodes), each) for each in ranked)
    for tests in by_metric.values():
        first = tests[0][0].contest
        if len(tests) < LEAST_POINTS or len({each[0].contest.metric.unit for each in tests}) > 1:
            continue
        scenario = Scenario("", f"All {len(tests):,} tests", collective=True)
        contest = first._replace(
            scenario=scenario, settings=tuple(s for s in first.settings if s[0] == "nodes")
        )
        whole = []
        for results in zip(*tests, strict=True):
            means, best = [each.best.mean for each in results if each.best], None
            if len(means) == len(tests):
                total = first.metric.kind is Kind.ELAPSED
                mean = math.fsum(means) if total else geometric_mean(means) if all(means) else 0.0
                best = Sample("", (), results[0].variant.id, first.metric, float(f"{mean:.6g}"), None, 1)
            whole.append(results[0]._replace(contest=contest, loads=(), best=best, at_least=False))
        if any(machine.best for machine in whole):
            yield whole


def _placed(entrants: list[Contender]) -> list[Contender]:
    machines = list(map(_valued, entrants))
    scores = sorted(-_score(each.best) for each in machines if each.best)
    values = sorted(-each.work_per_price for each in machines if each.work_per_price is not None)
    contest = machines[0].contest._replace(priced=len(values))
    # By rising price, and the better first at one price.
    rivals = sorted(
        ((each.price, -_score(each.best), each) for each in machines if each.best and each.price is not None),
        key=lambda rival: rival[:2],
    )
    frontier: list[tuple[float, float, Contender]] = []
    beaten: dict[str, Variant | None] = {}
    for price, score, machine in rivals:
        by = next((m.variant for p, s, m in frontier if s <= score and (p, s) != (price, score)), None)
        beaten[machine.variant.id] = by
        if by is None:
            frontier.append((price, score, machine))
    placed = [
        each._replace(
            contest=contest,
            rank=bisect_left(scores, -_score(each.best)) + 1 if each.best else None,
            value_rank=None if each.work_per_price is None else bisect_left(values, -each.work_per_price) + 1,
            unbeaten=beaten[each.variant.id] is None if each.variant.id in beaten else None,
            beaten_by=beaten.get(each.variant.id),
        )
        for each in machines
    ]
    return sorted(placed, key=lambda each: (each.value_rank or math.inf, each.rank or math.inf))


def _valued(machine: Contender) -> Contender:
    best, metric = machine.best, machine.contest.metric
    if best and metric.kind is Kind.THROUGHPUT:
        unit = parse_unit(metric.unit)
        # The size of a rate's unit is what it comes to in an hour.
        capacity, hourly = best.mean, best.mean * float(unit.size) if unit and "/" in unit.symbol else None
    elif best and best.mean and metric.kind is Kind.ELAPSED and metric.seconds:
        capacity = hourly = HOUR / (best.mean * metric.seconds)
    else:
        return machine
    work = (capacity if hourly is None else hourly) / machine.price if machine.price else None
    return machine._replace(capacity=capacity, work_per_price=work)


def close_behind(machines: Iterable[Contender], *, by_value: bool) -> list[Contender]:
    """The machines that the runs cannot tell from the winner, in their order."""
    place = attrgetter("value_rank" if by_value else "rank")
    order = sorted(filter(place, machines), key=place)

    def runs(machine: Contender) -> averages.Summary | None:
        best, price = machine.best, machine.price if by_value else None
        if not best or best.sd is None:
            return None
        scale = (price or 1) ** (1 if best.metric.better == "lower" else -1)
        return averages.Summary(best.mean * scale, best.sd * scale, best.n)

    winner = runs(order[0]) if order else None
    return [
        each
        for each in order[1:]
        if winner and (other := runs(each)) and (winner.sd or other.sd)
        if statistics.difference(winner, other).p >= statistics.ALPHA
    ]


def purchases(machines: Iterable[Contender], throughput: float, target: float) -> list[Purchase]:
    """The fewest of each type that carry a load within a CPU target, the cheapest first."""
    found = []
    for machine in machines:
        if machine.capacity:
            each = machine.capacity * target / 100
            count = ceiling(throughput / each)
            found.append(Purchase(machine, count, count * each))

    def cost(purchase: Purchase) -> tuple[float, int, float, str]:
        # Rounded, so that 2 at 0.154 and 1 at 0.308 are equal, and the fewer machines win.
        price = math.inf if purchase.price is None else float(f"{purchase.price:.9g}")
        room = purchase.carries if purchase.price is None else -purchase.carries
        return price, purchase.count, room, purchase.machine.variant.label

    return sorted(found, key=cost)


def single(found: Sequence[Purchase]) -> Purchase | None:
    """The cheapest machine that carries the load alone."""
    return next((purchase for purchase in found if purchase.count == 1), None)


def doubts(advisory: Advisory) -> Iterator[Caution]:
    unpriced = [v.label for v in advisory.variants if not v.hardware or v.hardware.price is None]
    if 0 < len(unpriced) < len(advisory.variants):
        more = f" and {len(unpriced) - 1:,} more" if unpriced[1:] else ""
        found = f"there is no price for {unpriced[0]}{more}"
        caveat = f"T{found[1:]}, so a better value may be missing."
        yield Caution("no-price", Fault(advisory.place, found, "give every machine its price"), caveat)
    if unclean := _unclean(advisory):
        found = f"runs failed, or had more errors than on other machines, at {len(unclean):,} of the points"
        caveat = f"R{found[1:]}. Those points do not count."
        yield Caution("unclean", Fault(advisory.place, found, "mend the errors and measure again"), caveat)
