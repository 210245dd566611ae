"""Sentences on a suite: its overall figure, its groups and its standouts."""

from collections.abc import Iterator, Sequence

from perfadvisory.analysis.overall import LEAST_RUNS
from perfadvisory.analysis.ratios import reaches
from perfadvisory.analysis.severity import size
from perfadvisory.findings import Comparison, Findings, Overall, Result
from perfadvisory.ordering import grouped
from perfadvisory.wording import effects, names, numbers

# Groups that go opposite ways without a verdict are pointed out from this many points apart.
FAR_APART = 10


def points(figure: Overall) -> str:
    """Such as "33 tests" or "6 loads"."""
    scenarios = {each.scenario.id for each in figure.points}
    swept = all(name == each.scenario.sweep for each in figure.points for name, _ in each.settings)
    return numbers.count(len(figure.points), "load" if len(scenarios) == 1 and swept else "test")


def tally(figure: Overall) -> str:
    """Such as ", of which 26 are worse and 7 better"; nothing if no point reaches the threshold."""
    counts = sorted([(figure.points_worse, "worse"), (figure.points_better, "better")], key=lambda c: -c[0])
    (most, first), (rest, second) = counts
    if not most:
        return ""
    if most == len(figure.points):
        return f", all of them {first}"
    others = f"{rest:,}" if rest else "none"
    return f", of which {most:,} {'is' if most == 1 else 'are'} {first} and {others} {second}"


def _whose(findings: Findings, figure: Overall, *, variant: bool) -> str:
    """What tells this figure from the advisory's others."""
    suites = {each.scenario.id for each in findings.overall if each.group is None}
    covered = {each.scenario.id for each in figure.points}
    whole = len(covered) > 1 or len(findings.advisory.scenarios) == 1
    plain = figure.group is None and len(suites) == 1 and whole
    several = variant and len(findings.advisory.variants) > 2
    return names.joined("" if plain else figure.scenario.label, figure.variant.label if several else "")


def summary(findings: Findings, figure: Overall, span: str = "") -> str:
    """The overall figure, and how many points go each way. `span` names the two releases of a history."""
    at = _whose(findings, figure, variant=not span)
    clause = f"{effects.effect(figure)} across {points(figure)}{tally(figure)}"
    return f"{span}{names.aside(at)}, {clause}." if span else names.placed(at, clause)


def follower(findings: Findings, figure: Overall, previous: Result) -> str:
    """A figure that is told after another result, without what that has said."""
    other_variant = figure.variant.id != previous.variant.id
    at = _whose(findings, figure, variant=other_variant)
    if figure.group:
        return f"For {at}, {effects.effect(figure)}."
    said = figure.scenario.id == previous.scenario.id and not other_variant
    return names.placed("" if said else at, f"{effects.effect(figure)} overall")


def worst_test(findings: Findings, figure: Overall, point: Comparison) -> str:
    at = names.within(effects.place(findings, point, variant=False))
    worst = "worst standout" if point in figure.standouts else "worst"
    return f"The {worst} is {at}, where {effects.figures(point)}."


def home_of_losses(figure: Overall) -> str:
    """The one scenario whose points are all worse, where no other point is."""
    losses = [each for each in figure.points if each.direction == "worse"]
    if not 1 < len(losses) < len(figure.points):
        return ""
    scenario = losses[0].scenario
    if any((each.scenario.id == scenario.id) != (each.direction == "worse") for each in figure.points):
        return ""
    spread = dict.fromkeys(numbers.change(pick(losses, key=size)) for pick in (min, max))
    return f"The losses are all in {scenario.label}: {' to '.join(spread)}."


def certainty(figure: Overall) -> Iterator[str]:
    name = names.metric(figure.metric)
    yield f"The 95% interval for the overall change in {name} is {numbers.interval(figure)}."
    if figure.evidence == "single":
        yield "Each test has a single value, so that comes from how the tests differ, and not from repeats."
    elif any(side.n < LEAST_RUNS for each in figure.points for side in (each.baseline, each.candidate)):
        yield "That comes from how the tests differ. A third run would show the noise that they share."
    if figure.verdict == "suspected":
        yield "That is likely, but not certain after allowing for the number of comparisons."


def contrasts(findings: Findings, figures: Sequence[Overall]) -> Iterator[str]:
    """Where the groups of one suite go opposite ways."""
    alike = grouped(
        ((each.variant.id, each.metric.name, each.setting, each.scenario.hardware, each.scenario.load), each)
        for each in figures
        if each.group and each.direction
    )
    for groups in alike.values():
        low, high = (pick(groups, key=lambda each: each.change_pct) for pick in (min, max))
        claimed = any(each.worse or each.better for each in (low, high))
        if low.direction != high.direction and (
            claimed or reaches(high.change_pct - low.change_pct, FAR_APART)
        ):
            sides = " and ".join(f"{numbers.change(each)} for {_value(each)}" for each in (high, low))
            doubt = "" if claimed else ", though neither is settled"
            variant = high.variant.label if len(findings.deciding) > 1 else ""
            clause = f"the change in {names.metric(high.metric)} differs by {high.setting or 'group'}"
            yield names.placed(variant, f"{clause}: {sides}{doubt}")


def _value(group: Overall) -> str:
    """A group's name, without that of its setting."""
    return group.scenario.label.removeprefix(f"{group.setting} ")
