"""Sentences on sweeps and latency objectives."""

from perfadvisory.analysis.scaling import LEAST_POINTS, LEAST_R_SQUARED
from perfadvisory.analysis.usl import REACH
from perfadvisory.findings import Capacity, Curve, Findings, NodeLimit
from perfadvisory.wording import names, numbers

LAW = (
    "The curve is the Universal Scalability Law, X(n) = λn ÷ (1 + σ(n − 1) + κn(n − 1)). "
    "In it, λ is the throughput at a load of 1, σ the cost of contention, and κ the cost of coordination."
)


def place(findings: Findings, at: Curve | Capacity | NodeLimit) -> str:
    advisory, settings = findings.advisory, () if isinstance(at, NodeLimit) else at.settings
    variant = at.variant.label if len(advisory.variants) > 1 else ""
    return names.joined(names.where(advisory, at.scenario, None, settings), variant)


def best(findings: Findings, curve: Curve) -> str:
    top = f"{numbers.quantity(curve.best.sample)} at {numbers.load(curve.best.load, curve.sweep)}"
    verb = "is still rising, and reaches" if curve.still_rising else "tops out at"
    return names.placed(place(findings, curve), f"{names.metric(curve.metric)} {verb} {top}")


def story(findings: Findings, curve: Curve) -> str:
    """The best load, where the gain ends, and what the fit adds."""
    sentences = [best(findings, curve)]
    if curve.best_change_pct is not None:
        sentences.append(f"Against the baseline's best, that is {numbers.percent(curve.best_change_pct)}.")
    if curve.errors_rose:
        sentences.append("Errors rose, so this shows no gain and gives no node count.")
    if curve.still_rising:
        sentences.append("The limit was not reached.")
    if curve.knee is not curve.best:
        sentences.append(f"It reaches 90% of its best at {numbers.load(curve.knee.load, curve.sweep)}.")
    if curve.falls:
        at = numbers.load(curve.falls.load, curve.sweep)
        sentences.append(f"It falls to {numbers.quantity(curve.falls.sample)} at {at}.")
    return " ".join([*sentences, fit(curve)]).strip()


def fit(curve: Curve) -> str:
    if curve.fit and curve.fit.peak_load:
        peak = numbers.with_unit(numbers.rough(curve.fit.throughput(curve.fit.peak_load)), curve.metric.unit)
        at = numbers.load(round(curve.fit.peak_load, 0 if curve.fit.peak_load >= 10 else 1), curve.sweep)
        return f"The fitted curve peaks near {at}, at about {peak}."
    if curve.fit:
        return f"The fitted curve has no peak within {REACH} times the highest load."
    if curve.no_fit == "poor fit":
        quality = f"R² {numbers.r_squared(curve.r_squared or 0)}"
        return f"The scalability law fits too poorly to name a peak ({quality}, under {LEAST_R_SQUARED})."
    if curve.no_fit == "too few points":
        return f"No curve is fitted, as that needs {LEAST_POINTS} exact points."
    return ""


def node_limit(findings: Findings, limit: NodeLimit) -> str:
    at, points = place(findings, limit), (limit.fewer, limit.more)
    sizes = [f"{numbers.count(each.load, 'node')} gave {numbers.quantity(each.sample)}" for each in points]
    return (
        f"Adding nodes was measured not to help{names.aside(at)}: {sizes[0]}, and {sizes[1]}. "
        f"Do not rely on a count above {numbers.count(limit.fewer.load, 'node')}."
    )


def capacity(result: Capacity) -> str:
    """A table cell: the throughput that meets the objective."""
    if not result.point:
        return "Not met at any measured load"
    return ("at least " if result.met_at_highest_load else "") + numbers.quantity(result.point.sample)


def objective_loss(findings: Findings, result: Capacity) -> str:
    assert findings.advisory.objective
    goal = f'"{findings.advisory.objective.text}"'
    clause = f"no measured load meets {goal} any more"
    if result.change_pct is not None:
        size = ("at least " if result.mark == "<" else "") + numbers.percent(result.change_pct, signed=False)
        clause = f"the throughput that meets {goal} falls by {size}"
    at = names.where(findings.advisory, result.scenario, result.variant, result.settings)
    return names.placed(at, f"{clause}, which the node counts do not allow for")
