"""A run's progress: from each interval's figures, from running totals, or from lines without a time."""

import itertools
import operator
from array import array
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from perfadvisory.importers.runs import Progress, Run, share, throughput

FEWEST = 3  # intervals that make a timeline


def timeline(
    seconds: Sequence[str],
    rates: Sequence[str],
    unit: str,
    latency: tuple[str, str, Sequence[str]] = ("", "", ()),
) -> list[Progress]:
    """Throughput and a latency (name, unit, values), over the whole intervals of the last run counted."""
    if len(seconds) < FEWEST:
        return []
    times = array("d", map(float, seconds))
    # Of the lines with one time, the first counts. Before the time falls lies an earlier run.
    kept = [True, *map(operator.lt, times, times[1:])]
    falls = bytes(map(operator.gt, times, times[1:]))
    if start := falls.rfind(1) + 1:
        kept[: start + 1] = [*itertools.repeat(False, start), True]
    # A run's last interval is cut short and its clients are leaving, which would look like a stall.
    if times[-1] - times[-2] < 0.9 * (times[-2] - times[-3]):
        kept[-1] = False
    ends = list(itertools.compress(seconds, kept))
    name, time_unit, values = latency
    # In an interval in which nothing finished, tools print a latency of zero.
    measured = [value if value.strip("0.") else "" for value in itertools.compress(values, kept)]
    progress = [Progress("throughput", unit, ends, list(itertools.compress(rates, kept)))]
    progress.append(Progress(name, time_unit, ends, measured))
    return [one for one in progress if len(ends) >= FEWEST and any(one.values)]


def increases(totals: Iterable[str]) -> Iterable[int]:
    return (later - earlier for earlier, later in itertools.pairwise([0, *map(int, totals)]))


def succeeded(rates: Iterable[str], done: Iterable[float], failed: Iterable[float]) -> list[str]:
    """Each interval's rate, less the share of its operations that failed."""
    intervals = zip(rates, done, failed, strict=True)
    return [throughput(rate, "", share(bad, whole)).value if bad else rate for rate, whole, bad in intervals]


def printed(values: ArrayLike) -> list[str]:
    """Computed figures as text, without the noise of binary fractions."""
    distinct, order = np.unique(np.round(np.asarray(values, float), 3), return_inverse=True)
    return list(np.array([f"{value:.9g}" for value in distinct.tolist()], object)[order])


def from_totals(metric: str, unit: str, seconds: ArrayLike, totals: ArrayLike) -> list[Progress]:
    """The rate for each second between readings of a counter. There is none if the counter was reset."""
    times, first = np.unique(np.asarray(seconds, float), return_index=True)
    done = np.diff(np.asarray(totals, float)[first])
    if len(done) < 2 or done.min() < 0:
        return []
    return [Progress(metric, unit, printed(times[1:]), printed(done / np.diff(times)))]


def evenly(metric: str, unit: str, seconds: float, values: Sequence[str]) -> list[Progress]:
    """Lines without a time, which share these seconds between them."""
    if len(values) < 2:
        return []
    if step := round(seconds / len(values)):
        return [Progress(metric, unit, range(step, step * len(values) + 1, step), values)]
    return [Progress(metric, unit, printed(seconds / len(values) * np.arange(1, len(values) + 1)), values)]


def leave_out(run: Run, reason: str = "do not cover the run") -> None:
    run.doubts.append((f"the progress lines {reason}", "they are left out, and the summary counts"))


def keep_secondary(run: Run, progress: list[Progress]) -> None:
    """Where a tool reports progress only in a secondary rate, that rate becomes a main one."""
    run.progress = progress
    shown = {series.metric for series in progress}
    run.figures = [one._replace(main=True) if one.metric in shown else one for one in run.figures]
