"""What may not change within a revision: the figures, and all that findings and addresses depend on."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import isclose

from perfadvisory.faults import Place
from perfadvisory.model import Advisory, Metric, Sample


@dataclass(frozen=True, slots=True)
class Difference:
    what: str
    place: Place  # where to start looking for the line that changed
    hints: tuple[str, ...] = ()  # words that such a line would hold
    hardware: str | None = None  # the id of the hardware file to look in instead


def differences(old: Advisory, new: Advisory) -> Iterator[Difference]:
    """Wording, file layout, row order, run labels and units of time make no difference."""
    before, after = _settings(old), _settings(new)
    for key in dict.fromkeys([*before, *after]):
        owner, name = key
        # Naming what was unknown changes no finding. A whole scenario or variant shows in its figures.
        filled_in = before.get(key) is None and name in ("database", "version", "hardware")
        if key in before and key in after and before[key] != after[key] and not filled_in:
            yield Difference(f"{name}{owner} changed", new.place, (name,))

    machines = {hardware.id: hardware for hardware in old.hardware}
    for hardware in new.hardware:
        if sorted(machines.get(hardware.id, hardware).specification) != sorted(hardware.specification):
            yield Difference(f"hardware {hardware.id} changed", new.place, hardware=hardware.id)

    if _statements(old) != _statements(new):
        yield Difference("a [[reported]] statement changed", new.place, ("change", "metric", "scenario"))

    samples = {_key(sample): sample for sample in old.samples}
    for sample in new.samples:
        earlier = samples.pop(_key(sample), None)
        if not (earlier and _same_figures(earlier, sample)):
            what = f"{sample.metric.name} of {sample.variant} {'changed' if earlier else 'is new'}"
            yield Difference(what, sample.place, (sample.metric.name, sample.variant))
    for sample in samples.values():
        yield Difference(f"{sample.metric.name} of {sample.variant} is gone", new.place)


def _settings(advisory: Advisory) -> dict[tuple[str, str], object]:
    objective = advisory.objective
    settings: dict[tuple[str, str], object] = {
        ("", "database"): advisory.database and advisory.database.casefold(),
        ("", "version"): advisory.version,
        ("", "baseline"): advisory.baseline.id,
        ("", "threshold"): advisory.threshold,
        ("", "target"): advisory.target,
        (" for sizing", "metric"): advisory.sizing_metric and advisory.sizing_metric.casefold(),
        ("", "objective"): objective and (objective.metrics, round(objective.seconds, 12)),
        ("", "variants"): {variant.id for variant in advisory.variants},
        ("", "scenarios"): {scenario.id for scenario in advisory.scenarios},
    }
    for scenario in advisory.scenarios:
        owner = "" if scenario.id == "default" else f" of scenario {scenario.id}"
        settings[owner, "load"] = scenario.load
        settings[owner, "sweep"] = scenario.sweep
        settings[owner, "nodes"] = scenario.nodes
        settings[owner, "hardware"] = scenario.hardware and scenario.hardware.id
    for variant in advisory.variants:
        # A variant's own set-up changes what is compared, even where it had none.
        own = variant.version, variant.nodes, variant.hardware and variant.hardware.id
        settings[f" of variant {variant.id}", "set-up"] = own
    return settings


def _statements(advisory: Advisory) -> set[object]:
    return {(r.scenario, r.variant, _meaning(r.metric), r.form, r.low, r.high) for r in advisory.reported}


def _key(sample: Sample) -> object:
    return sample.scenario, sample.settings, sample.variant, sample.metric.name.casefold()


def _meaning(metric: Metric) -> object:
    return metric.name.casefold(), metric.kind, metric.better, "time" if metric.seconds else metric.unit


def _same_figures(old: Sample, new: Sample) -> bool:
    def shape(sample: Sample) -> object:
        return _meaning(sample.metric), sample.n, sample.mark, sorted(sample.marks)

    def figures(sample: Sample) -> list[float]:
        values = sorted(sample.values) or [sample.mean, sample.sd or 0]
        return [value * (sample.metric.seconds or 1) for value in values]

    return shape(old) == shape(new) and all(map(isclose, figures(old), figures(new)))
