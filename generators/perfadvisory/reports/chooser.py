"""The form that finds the cheapest machine for a load, with the data for static/js/chooser.js."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import accumulate

from perfadvisory.analysis.gauges import preference
from perfadvisory.analysis.objective import slowest
from perfadvisory.analysis.ranking import sizable
from perfadvisory.findings import Contender, Findings
from perfadvisory.model import Kind
from perfadvisory.reports.blocks import Section
from perfadvisory.wording import names, numbers, ranking

# The form holds each load of each machine, so it takes only as many scenarios as keep a page small.
MOST_FIGURES = 12_000


def sections(findings: Findings) -> Iterator[Section]:
    every = [each for each in sizable(findings.ranking) if each[0].contest.metric.kind is Kind.THROUGHPUT]
    if not every:
        return
    sizes = accumulate(sum(len(load) for each in machines for load in each.loads) for machines in every)
    held = every[: max(1, sum(size <= MOST_FIGURES for size in sizes))]
    target = numbers.stated_percent(findings.advisory.target)
    command = (
        "gives the same answer" if len(held) == len(every) else "also has the scenarios that this form lacks"
    )
    told = (
        f"A machine carries a load that is within {target} of its capacity, or another CPU target of yours. "
        f"{ranking.SPREADING} The size command {command}."
    )
    form = partial(_form, findings, held)
    yield Section(
        "The cheapest for your load", 2, [told], "cheapest", widgets={"chooser": form}, advises=True
    )


def _form(findings: Findings, contests: Sequence[Sequence[Contender]]) -> dict[str, object]:
    objective = findings.advisory.objective
    return {
        "target": findings.advisory.target,
        "limit": float(f"{objective.seconds * 1000:.12g}") if objective else None,
        "tests": [_test(findings, machines) for machines in contests],
    }


def _test(findings: Findings, machines: Sequence[Contender]) -> dict[str, object]:
    """Each load is its throughput, and then each choice of latency in seconds. The first is the default."""
    contest, objective = machines[0].contest, findings.advisory.objective
    measured = {s.metric.name: s.metric for each in machines for load in each.loads for s in load[1:]}
    usual = sorted(measured.values(), key=preference)
    choices = list(
        dict.fromkeys([*([objective.metrics] if objective else []), *((each.name,) for each in usual)])
    )
    place = (
        contest.scenario.id,
        numbers.settings(contest.settings),
        contest.metric.name if contest.named else "",
    )
    return {
        "key": "/".join(filter(None, place)),
        "label": ranking.place(findings, contest),
        "unit": contest.metric.unit,
        "currency": contest.currency,
        "latencies": [
            {
                "key": "+".join(own),
                "label": names.listing(names.metric(measured[n]) if n in measured else n for n in own),
            }
            for own in choices
        ],
        "example": float(f"{max(load[0].mean for each in machines for load in each.loads) / 3:.1g}"),
        "machines": [
            {
                "label": each.variant.label,
                "price": each.price,
                "loads": [
                    [load[0].mean, *(slowest(load[1:], own) for own in choices)] for load in each.loads
                ],
            }
            for each in machines
        ],
    }
