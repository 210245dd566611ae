"""Sentences on how runs went over time."""

from collections.abc import Iterator

from perfadvisory.analysis.comparison import large_stalls
from perfadvisory.findings import Comparison, Findings, Timeline
from perfadvisory.model import Kind, Sample, Trace
from perfadvisory.wording import names, numbers
from perfadvisory.wording.sizing import Advice


def duration(seconds: float) -> str:
    return f"{numbers.number(seconds, 3)} s"


def share(percent: float) -> str:
    """Of a run's time. A stall never rounds to none."""
    return f"{numbers.number(percent, 3)}%"


def figure(value: float, run: Timeline) -> str:
    return numbers.with_unit(numbers.number(value), run.metric.unit)


def warm_up(findings: Findings) -> str:
    """What was left out, and which figures still include it."""
    left_out = max(each.warmup for each in findings.timelines)
    if not left_out:
        return "No warm-up is left out." if any(each.slow_until for each in findings.timelines) else ""
    text = f"The first {duration(left_out)} of each run are left out as warm-up."
    trimmed = {(e.trace.where, e.metric.name) for e in findings.timelines if e.warmup and e.counted}
    figures: list[Sample | Trace] = [*findings.inputs.samples, *findings.inputs.traces]
    if whole := [each.metric for each in figures if (each.where, each.metric.name) not in trimmed]:
        listed = names.listing(map(names.metric, whole), 6)
        return f"{text} These figures still cover the whole run, warm-up included: {listed}."
    return text


def stalls(findings: Findings) -> str:
    """What counts as a stall, and whether any was found."""
    judged = [each.steadiness for each in findings.timelines if each.steadiness]
    if not judged:
        return ""
    lengths = sorted(each.interval for each in judged)
    length = " to ".join(dict.fromkeys(map(duration, (lengths[0], lengths[-1]))))
    sentences = [
        f"An interval of {length} is stalled if its throughput is zero, or under half its run's median."
    ]
    if not any(each.stalls for each in judged):
        sentences.append("No run has one.")
    elif not any(each.uneven for each in judged):
        sentences.append("Once it has got going, no run stalls for 1% of its time.")
    else:
        sentences.append("For 5% of the time, a run is under its p5.")
    if any(each.p5 is None for each in judged):
        sentences.append(
            "Where an interval holds few operations there is no p5, and a lull counts only beyond chance."
        )
    return " ".join(sentences)


def averaged(findings: Findings) -> str:
    """A warning where a percentile is not what its name suggests."""
    tails = (e.metric for e in findings.timelines if e.counted and e.metric.statistic.startswith("p"))
    listed = names.listing(names.metric(each) for each in tails if each.kind is Kind.LATENCY)
    return f"For {listed}, a run's figure is the mean over its intervals." if listed else ""


def worst_run(findings: Findings) -> str:
    """For a headline without a comparison, which would otherwise tell only a mean."""
    shares = [each.stalled_pct for run in findings.timelines if (each := run.steadiness) and each.uneven]
    return f"A run stalls for up to {share(max(shares))} of its time." if shares else ""


def paragraphs(findings: Findings) -> Iterator[str]:
    return filter(None, (warm_up(findings), stalls(findings), averaged(findings)))


def on_stalls(findings: Findings, advice: Advice) -> Advice:
    """A large change in stalls comes before the advice on capacity, which rests on means that hide it."""
    stall = max(large_stalls(findings.told), key=lambda each: each.difference, default=None)
    if stall is None:
        return advice
    means = _beside(findings, stall)
    if stall.direction == "worse":
        runs = (
            e for e in findings.timelines if e.variant is stall.variant and e.trace.where == stall.key.where
        )
        longest = max((each.steadiness.longest for each in runs if each.steadiness), default=0)
        sentences = [*means, f"The longest stall lasts {duration(longest)}." if longest else ""]
        sentences.append("Nothing here shows that more capacity would remove them.")
        if findings.needs_capacity or not (findings.worst and findings.worst.metric.steadiness):
            sentences.append(str(advice))
        return Advice(
            "Find the cause of the stalls before you make this change.", " ".join(filter(None, sentences))
        )
    worst = findings.worst
    less_steady = worst and worst.metric.steadiness and findings.worsens
    if findings.needs_capacity or findings.action.kind == "repeat" or less_steady:
        return advice
    action = f'For fewer stalls, choose "{stall.variant.label}"'
    if not (findings.worsens and worst):
        return Advice(f"{action}.", " ".join([*means, str(advice)]))
    cost = findings.worst_cost
    capacity = "The evidence gives no change in the capacity that you need."
    if cost and cost.standing != "established":
        capacity = "The runs do not settle whether the change moves the capacity that you need."
    return Advice(
        f"{action}, if you can accept its {names.metric(worst.metric)}.", " ".join([*means, capacity])
    )


def _beside(findings: Findings, stall: Comparison) -> list[str]:
    """What a stall is, and what the mean does meanwhile."""
    here = (each for each in findings.comparisons if each.key[:2] == stall.key[:2])
    means = [each for each in here if each.metric.kind is Kind.THROUGHPUT and not each.metric.steadiness]
    stalled = "A stall is time spent at under half of the usual throughput."
    if len(means) != 1:
        return [stalled]
    before, after = numbers.value(means[0].baseline), numbers.quantity(means[0].candidate)
    return [f"Mean throughput goes from {before} to {after}.", stalled]
