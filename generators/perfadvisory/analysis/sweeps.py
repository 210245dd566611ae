"""Samples arranged by point and along a sweep."""

from collections import defaultdict
from collections.abc import Iterable

from perfadvisory.model import Advisory, Sample, Settings

# The samples of one variant at one point, by metric name.
Reading = dict[str, Sample]


def by_scenario(advisory: Advisory) -> dict[str, list[Sample]]:
    grouped: dict[str, list[Sample]] = {scenario.id: [] for scenario in advisory.scenarios}
    for sample in advisory.samples:
        grouped[sample.scenario].append(sample)
    return grouped


def along(samples: Iterable[Sample], sweep: str | None) -> dict[Settings, dict[str, dict[float, Reading]]]:
    """Readings by the settings that split the sweep, then by variant, then by rising load."""
    grouped: dict[Settings, dict[str, dict[float, Reading]]] = defaultdict(lambda: defaultdict(dict))
    for sample in sorted(samples, key=lambda sample: load_of(sample, sweep)):
        others = tuple(setting for setting in sample.settings if setting[0] != sweep)
        grouped[others][sample.variant].setdefault(load_of(sample, sweep), {})[sample.metric.name] = sample
    return grouped


def load_of(sample: Sample, sweep: str | None) -> float:
    return next((float(value) for name, value in sample.settings if name == sweep), 0.0)
