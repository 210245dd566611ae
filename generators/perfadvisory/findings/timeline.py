"""How a run went, interval by interval."""

from typing import NamedTuple

from perfadvisory.model import Metric, Scenario, Settings, Trace, Variant

# From and to, in seconds since the run began.
Stretch = tuple[float, float]


class Steadiness(NamedTuple):
    """What a run's throughput shows beyond its mean."""

    p5: float | None  # None if an interval holds so few operations that chance decides it
    stalled_pct: float
    stalls: tuple[Stretch, ...]
    interval: float  # the usual length of the intervals that were judged, in seconds
    uneven: bool  # whether it stalls once it has got going
    depth: float  # p5 over the median, once it has got going

    @property
    def longest(self) -> float:
        return max((end - start for start, end in self.stalls), default=0.0)


class Timeline(NamedTuple):
    """One metric of one run. Its figures leave out `warmup`."""

    scenario: Scenario
    variant: Variant
    # Each second is the end of its interval. Silence is filled in, and idle intervals have no latency.
    trace: Trace
    warmup: float  # 0 if there is none, or if some run at this point could not spare it
    figure: float  # the mean; for a count the sum, and for a minimum or maximum the extreme
    counted: bool  # whether `figure` is the run's value in the results, and not a figure for the whole run
    steadiness: Steadiness | None = None  # only of a throughput
    silent: float = 0.0  # the seconds without a line, which count as zero
    slow_until: float | None = None  # a warm-up that would leave out a plainly slow start

    @property
    def metric(self) -> Metric:
        return self.trace.metric

    @property
    def settings(self) -> Settings:
        return self.trace.settings
