"""Samples arranged by point and along a sweep."""

from collections import defaultdict
from collections.abc import Iterable
from operator import itemgetter

from perfadvisory.model import Sample, Settings

# The samples of one variant at one point, by metric name.
Reading = dict[str, Sample]


def along(samples: Iterable[Sample], sweep: str | None) -> dict[Settings, dict[str, dict[float, Reading]]]:
    """Readings by the settings that split the sweep, then by variant, then by rising load."""
    grouped: dict[Settings, dict[str, dict[float, Reading]]] = defaultdict(lambda: defaultdict(dict))
    placed = [(sample.where.load(sweep) if sample.settings else 0.0, sample) for sample in samples]
    for load, sample in sorted(placed, key=itemgetter(0)):
        loads = grouped[unswept(sample.settings, sweep)][sample.variant]
        loads.setdefault(load, {})[sample.metric.name] = sample
    return grouped


def unswept(settings: Settings, sweep: str | None) -> Settings:
    """The settings that tell one sweep from another."""
    return tuple(setting for setting in settings if setting[0] != sweep) if sweep else settings
