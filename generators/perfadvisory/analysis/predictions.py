"""The sizing method put to the test, where one advisory measured both full and fixed loads."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from perfadvisory.analysis import sweeps
from perfadvisory.analysis.gauges import candidates
from perfadvisory.findings import Comparison, Cost, Findings
from perfadvisory.model import Kind


@dataclass(frozen=True, slots=True)
class Prediction:
    """CPU after the change, predicted from a cost ratio or from the same variant at a higher rate."""

    measured: Comparison
    predicted_pct: float
    source: Cost | Comparison


def predictions(findings: Findings) -> Iterator[Prediction]:
    for cost in findings.costs:
        if cost.scenario.load != "max" or cost.standing != "established":
            continue
        alike = (cost.variant, "fixed", cost.scenario.hardware, cost.scenario.workload, cost.scenario.nodes)
        paced = [
            each
            for each in findings.comparisons
            if (each.variant, each.scenario.load, each.scenario.hardware) == alike[:3]
            and (each.scenario.workload, each.scenario.nodes) == alike[3:]
            and each.scenario.sweep == "rate"
            and len(each.settings) == 1
            and candidates([each.metric], Kind.CPU, None)
        ]
        for each in paced:
            yield Prediction(each, each.baseline.mean * cost.ratio / cost.node_factor, cost)
        for lower, higher in pairwise(paced):
            if (lower.scenario, lower.metric) == (higher.scenario, higher.metric):
                share = sweeps.load_of(lower.candidate, "rate") / sweeps.load_of(higher.candidate, "rate")
                yield Prediction(lower, higher.candidate.mean * share, higher)
