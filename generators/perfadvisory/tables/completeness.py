"""Checks that each variant has what the others have, since a gap is more often a loss than a choice."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from perfadvisory.faults import Faults
from perfadvisory.messages import ENOUGH, listed, quote
from perfadvisory.ordering import natural
from perfadvisory.tables.declared import DEFAULT, Declared
from perfadvisory.tables.points import ByMetric, describe_point
from perfadvisory.tables.roles import PLAIN_NAMES
from perfadvisory.tables.series import Series
from perfadvisory.text import key


def _within(scenario: str) -> str:
    return "" if scenario == DEFAULT else f" in the scenario {quote(scenario)}"


def _required(grid: ByMetric) -> ByMetric:
    """Beside figures for whole runs, a timeline is an extra that only some runs may have."""
    whole = {
        metric: points
        for metric, points in grid.items()
        if any(not one.seconds for sides in points.values() for side in sides.values() for one in side)
    }
    return whole or grid


def check_complete(
    series: list[Series], grid: ByMetric, variants: list[str], declared: Declared, faults: Faults
) -> None:
    """Name the widest thing that each variant lacks: the scenario, a metric or a point."""
    grid = _required(grid)
    if all(len(sides) == len(variants) for points in grid.values() for sides in points.values()):
        return
    within = _within(series[0].scenario)
    partial = declared.add("partial = true", option="--partial")
    remedy = f"add the missing results, or if they were never measured, {partial}"
    present = {one.variant for one in series}
    # A run that failed has none of its metrics.
    failed = {
        (point, variant)
        for points in grid.values()
        for point, sides in points.items()
        for variant, side in sides.items()
        if any(one.outcome for one in side)
    }
    for variant in variants:
        if variant not in present:
            faults.add(series[0].place, f"the variant {quote(variant)} has no results{within}", remedy)
            continue
        for metric, points in grid.items():
            gaps = [p for p, sides in points.items() if variant not in sides and (p, variant) not in failed]
            for point in gaps[: 1 if len(gaps) == len(points) else ENOUGH]:
                at = "" if len(gaps) == len(points) else f" at {describe_point(point)}"
                found = f"the variant {quote(variant)} has no {quote(metric)}{at}{within}"
                faults.add(next(iter(points[point].values()))[0].place, found, remedy)


def check_pairs(grid: ByMetric, faults: Faults) -> None:
    """At each point, every variant has a run or a failure under each label."""
    for points in _required(grid).values():
        for point, sides in points.items():
            labels = {variant: _labels(side, faults) for variant, side in sides.items()}
            every = set[str]().union(*labels.values())
            for variant, own in labels.items():
                if "" not in every and (lacking := every - own):
                    first = sides[variant][0]
                    at = f" at {describe_point(point)}" if point else ""
                    faults.add(
                        first.place,
                        f"{quote(first.metric)} of {quote(variant)} lacks its half of the pair "
                        f"{listed(sorted(lacking, key=natural))}{at}{_within(first.scenario)}",
                        "add the run, write failed in its place, or remove the other half",
                    )


def _labels(side: list[Series], faults: Faults) -> set[str]:
    labels = {label for one in side for label in ([one.pair] if one.pair else one.runs)}
    first = side[0]
    if "" in labels and (len(side) > 1 or first.summary or (len(first.rows) > 1 and not first.seconds)):
        found = "runs are paired by their labels, and these have none"
        faults.add(first.table.place, found, "give each run a row, and the same label in each variant")
    return labels


def check_slips(series: Sequence[Series], declared: Declared, faults: Faults) -> None:
    """A label that is one slip from a declared one would quietly take runs away from it."""
    variants = {one.variant: one for one in reversed(series)}
    meant = [*declared.variants, *(name for name in variants if name.casefold() in PLAIN_NAMES)]
    scenarios = {one.scenario: one for one in reversed(series)}
    # Where a gap is a fault anyway, a slip from a scenario that has every variant is its likely cause.
    sides = Counter(scenario for scenario, _ in {(one.scenario, one.variant) for one in series})
    whole = [name for name in scenarios if sides[name] == len(variants) and not declared.partial]
    tests = declared.scenarios or whole
    for role, written, known in (("variant", variants, meant), ("scenario", scenarios, tests)):
        for stray, name in _slips(written.keys() - {*known, declared.baseline}, known):
            own = declared.add(f"{quote(stray)} = {quote(stray)}", f"{role}s")
            found = f"the {role} {quote(stray)} is one slip from {quote(name)}"
            faults.add(written[stray].place, found, f"mend the label, or if it is a {role} of its own, {own}")


def _slips(strays: set[str], known: Iterable[str]) -> Iterator[tuple[str, str]]:
    if strays:
        near = {form: name for name in known for form in _forms(name)}
        for stray in strays:
            if name := next((near[form] for form in _forms(stray) if form in near), None):
                yield stray, name


def _forms(label: str) -> Iterator[str]:
    """The label without separators, whole and less each letter of its longer words.

    Two labels share a form if a letter was added, lost, changed or moved. Numbers and short words, as in
    "ycsb-a" and "ycsb-b", tell labels apart on purpose.
    """
    words = re.findall(r"[^\W\d_]+|\d+|[+#<>=!~]", key(label))
    words = [word if word.isalpha() else f"({word})" for word in words]
    yield "".join(words)
    for index, word in enumerate(words):
        if len(word) > 4 and word.isalpha():
            for at in range(len(word)):
                yield "".join([*words[:index], word[:at], word[at + 1 :], *words[index + 1 :]])
