"""The arithmetic of one run: its silences, its stalls and a slow start. It knows nothing of advisories."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from perfadvisory.analysis import special

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]

STALL = 0.5  # of the median
# Under this many operations in an interval, chance alone can halve a count.
FEW_OPERATIONS = 50
CHANCE = 1e-4
# A start is plainly slow if it is under SLOW of the later level, and takes COSTLY off the run's mean.
SLOW, SETTLED, COSTLY = 0.8, 0.97, 0.01
LEAST_FOR_START = 20
_NEIGHBOURS = 5


class Intervals(NamedTuple):
    ends: Floats
    lengths: Floats
    values: Floats

    @property
    def usual(self) -> float:
        return float(np.median(self.lengths))

    @property
    def mean(self) -> float:
        return float(np.average(self.values, weights=self.lengths))

    def only(self, kept: Flags) -> "Intervals":
        return Intervals(self.ends[kept], self.lengths[kept], self.values[kept])

    def after(self, second: float) -> "Intervals":
        """Those that lie mostly after a moment."""
        return self.only(self.ends - self.lengths / 2 > second) if second else self

    def quantiles(self, *shares: float) -> list[float]:
        """By time. For equal intervals they are the usual quantiles, interpolated between neighbours."""
        order = np.argsort(self.values)
        lengths = self.lengths[order]
        unit = np.minimum(lengths, self.usual)
        starts = np.cumsum(lengths) - lengths
        marks = np.column_stack([starts, starts + lengths - unit]).ravel()
        found = np.interp(np.multiply(shares, marks[-1]), marks, np.repeat(self.values[order], 2))
        return list(map(float, found))


def read(seconds: Sequence[float], values: Sequence[float]) -> Intervals:
    """Each value covers the time since the line before. Stamps that begin at 0 are the intervals' starts."""
    stamps = np.asarray(seconds, dtype=float)
    steps = np.diff(stamps)
    if not len(steps):
        return Intervals(*np.array([[stamps[0] or 1.0], [stamps[0] or 1.0], [values[0]]]))
    first = float(np.median(steps[:_NEIGHBOURS]))
    ends = stamps if stamps[0] > 0 else stamps + first
    return Intervals(ends, np.concatenate([[min(first, ends[0])], steps]), np.asarray(values, dtype=float))


def with_silence(run: Intervals, missing: int) -> Intervals:
    """The run with a zero wherever a regular series lacks at least `missing` lines in a row."""
    limit = missing + 0.5
    if len(run.ends) < _NEIGHBOURS or run.lengths.max() < limit * run.lengths[:-1].min():
        return run
    # The median of its neighbours follows a change of pace, and passes over a gap.
    around = sliding_window_view(np.pad(run.lengths, _NEIGHBOURS, mode="reflect"), 2 * _NEIGHBOURS + 1)
    pace = np.median(around, axis=1)
    gaps = np.flatnonzero(run.lengths > limit * pace)
    if not len(gaps) or np.mean(np.abs(run.lengths / pace - 1) < 0.1) < 2 / 3:
        return run
    lengths = run.lengths.copy()
    lengths[gaps] = pace[gaps]
    return Intervals(
        np.insert(run.ends, gaps, run.ends[gaps] - pace[gaps]),
        np.insert(lengths, gaps, run.lengths[gaps] - pace[gaps]),
        np.insert(run.values, gaps, 0.0),
    )


def coarsened(run: Intervals, length: float) -> Intervals:
    """The same work in intervals of this length, unless they are about that long already."""
    if length < 1.5 * run.usual:
        return run
    times = np.concatenate([run.ends[:1] - run.lengths[:1], run.ends])
    work = np.concatenate([[0.0], np.cumsum(run.values * run.lengths)])
    edges = np.append(np.arange(times[0], max(times[-1] - length / 2, run.ends[0]), length), times[-1])
    return Intervals(edges[1:], np.diff(edges), np.diff(np.interp(edges, times, work)) / np.diff(edges))


def is_sparse(run: Intervals, per_second: float | None) -> bool:
    """Whether operations are so few, and so scattered, that chance empties or halves an interval.

    `per_second` turns a value into operations a second; it is None for a rate that counts none.
    """
    if per_second is None or not 0 < run.mean * per_second * run.usual < FEW_OPERATIONS:
        return False
    counts = run.values * per_second * run.usual
    median = float(np.median(counts))
    # The variance of a Poisson count is its mean. A paced run varies far less.
    return median < 3 or float(np.var(counts[counts >= STALL * median])) > median / 4


def stalled(run: Intervals, median: float, per_second: float | None) -> Flags:
    """Which intervals are at zero or under half the median, by more than the chance of few operations."""
    low: Flags = (run.values == 0) | (run.values < STALL * median)
    if per_second is None or not is_sparse(run, per_second):
        return low
    first, past = _bounds(low)
    time, work = (np.concatenate([[0.0], np.cumsum(x)]) for x in (run.lengths, run.values * run.lengths))
    seen = (work[past] - work[first]) * per_second
    expected = (time[past] - time[first]) * run.mean * per_second
    low[low] = np.repeat(special.functions().gammaincc(seen + 1, expected) < CHANCE, past - first)
    return low


def stretches(run: Intervals, flags: Flags) -> tuple[tuple[float, float], ...]:
    """The start and end of each unbroken series of flagged intervals."""
    first, past = _bounds(flags)
    return tuple(zip((run.ends - run.lengths)[first].tolist(), run.ends[past - 1].tolist(), strict=True))


def _bounds(flags: Flags) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False))
    return edges[::2], edges[1::2]


def slow_start(run: Intervals) -> float | None:
    """The second at which a run that plainly starts slow has reached the level of its second half."""
    if len(run.ends) < LEAST_FOR_START:
        return None
    firsts = np.arange(0, len(run.ends), math.ceil(len(run.ends) / 100))
    times = np.add.reduceat(run.lengths, firsts)
    blocks = np.add.reduceat(run.values * run.lengths, firsts) / times
    later = blocks[len(blocks) // 2 :]
    level, low, usual = np.quantile(later, [0.5, 0.05, 0.25])
    # A run that dips as low later on is uneven, and not slow to start.
    if blocks[0] >= SLOW * low:
        return None
    settled = int(np.argmax(blocks >= min(SETTLED * level, usual)))
    lost = float(np.sum((level - blocks[:settled]) * times[:settled]))
    return float(run.ends[firsts[settled] - 1]) if lost >= COSTLY * level * times.sum() else None
