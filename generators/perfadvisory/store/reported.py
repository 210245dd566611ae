"""The [[reported]] entries of advisory.toml."""

from collections.abc import Sequence
from functools import partial

from perfadvisory import limits
from perfadvisory.faults import Faults, Place
from perfadvisory.messages import listed, quote, refusal
from perfadvisory.metrics.recognition import (
    MetricError,
    describe_reported,
    display_order,
    implied_unit,
    split_name,
)
from perfadvisory.metrics.units import parse_unit
from perfadvisory.model import Metric, Reported
from perfadvisory.store.phrases import parse_change
from perfadvisory.store.schema import ReportedKeys
from perfadvisory.store.selections import pick
from perfadvisory.tables.declared import Declared
from perfadvisory.tables.joining import Results
from perfadvisory.tables.samples import ask_about
from perfadvisory.tables.series import too_many


def read_reported(
    entries: Sequence[ReportedKeys],
    scenarios: Sequence[str],
    results: Results,
    declared: Declared,
    faults: Faults,
) -> list[Reported]:
    """The statements by scenario and variant, and otherwise in the order of their metrics."""
    if not entries:
        return []
    if len(entries) > limits.COMPARISONS:
        raise too_many(declared.at("reported"))
    variants = [variant.id for variant in results.variants]
    if len(variants) < 2:
        found = "a reported change needs a baseline and another variant"
        remedy = 'name them under [variants], such as before = "…" and after = "…"'
        faults.add(declared.at("reported"), found, remedy)
        return []
    measured = {(sample.scenario, sample.metric.name): sample.metric for sample in results.samples}
    before = len(faults)
    read: dict[tuple[str, str, str], Reported] = {}
    for index, entry in enumerate(entries):
        at = partial(declared.at, "reported", index)
        with faults.gather():
            scenario = _pick("scenario", entry.scenario, scenarios, at("scenario"))
            variant = _pick("variant", entry.variant, variants[1:], at("variant"))
            name, unit = split_name(entry.metric, unit_known=True)
            metric = measured.get((scenario, name)) or _metric(name, unit, declared, at("metric"))
            one = parse_change(entry.change, scenario, variant, metric, at("change"))
            if (first := read.setdefault((scenario, variant, name), one)) is not one:
                found = f"{quote(name)} is already reported on line {first.place.line}"
                faults.add(one.place, found, "keep one statement, or give a range")
    if not results.metrics and len(faults) == before:
        for variant in set(variants[1:]) - {one.variant for one in read.values()}:
            found = f"the variant {quote(variant)} has no results"
            faults.add(declared.at("variants", variant), found, "add them, or remove the variant")
    position = {name: index for index, name in enumerate(scenarios)}
    return sorted(
        read.values(),
        key=lambda one: (position[one.scenario], variants.index(one.variant), display_order(one.metric)),
    )


def _pick(role: str, given: str | None, names: Sequence[str], place: Place) -> str:
    if given is None:
        if len(names) > 1:
            raise refusal(place, f"the statement names no {role}", f"add {role} = one of {listed(names)}")
        return names[0]
    what = "a variant other than the baseline" if role == "variant" else "a declared or measured scenario"
    return pick(given, names, what, place)


def _metric(name: str, unit: str, declared: Declared, place: Place) -> Metric:
    try:
        known = parse_unit(unit or declared.units.get(name, "")) or implied_unit(name)
        return describe_reported(name, known, declared.better.get(name))
    except MetricError as error:
        raise refusal(place, *ask_about(name, error, declared)) from None
