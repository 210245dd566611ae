"""How busy a whole machine was, from samples of how its CPU time was shared."""

import re
import statistics
from collections.abc import Iterable, Sequence
from itertools import islice, pairwise

import numpy as np
from numpy.typing import NDArray

from perfadvisory.importers.runs import Figure, Refusal, Run

SINCE_BOOT = "this is only the mean since the machine started"
_DIGITS = re.compile(r"\d+")
_NOTABLE_STEAL = 2  # in percent


def numbers(rows: Iterable[str], columns: int) -> NDArray[np.float64]:
    """Read in batches, to keep a long log's rows out of memory."""
    left = iter(rows)
    batches = iter(lambda: " ".join(islice(left, 10_000)).replace(",", ".").replace("%", ""), "")
    return np.concatenate([[], *(np.fromstring(batch, sep=" ") for batch in batches)]).reshape(-1, columns)


def step(clocks: Sequence[str]) -> float:
    """The usual seconds between times of day, on a clock of 12 or 24 hours. Zero if it is unknown."""
    parts = (map(int, _DIGITS.findall(clock)) for clock in clocks)
    times = [3600 * hours + 60 * minutes + seconds for hours, minutes, seconds in parts]
    gaps = [(later - earlier) % (12 * 3600) for earlier, later in pairwise(times)]
    return float(statistics.median(gaps)) if gaps else 0


def monitored(at: int, shares: NDArray[np.float64], names: Sequence[str], seconds: float) -> Run | Refusal:
    """The columns are percentages, with names such as idle, iowait and steal. `seconds` is one sample's.

    Waiting for a disk leaves the CPU free. Stolen time does not, so it counts as busy.
    """
    whole = abs(shares.sum(axis=1) - 100) <= 5
    # A monitor is stopped by a signal, often in the middle of a line.
    damaged = int((~whole[:-1]).sum())
    if not whole.any() or damaged > len(whole) / 20:
        return Refusal(at, "the shares of CPU time do not add up to 100%", "import the log as it was written")
    column = dict(zip(names, shares[whole].T, strict=True))
    busy = np.clip(100 - column["idle"] - column.get("iowait", 0), 0, 100)
    run = Run(at, [], f"{len(busy)} {busy[:200].tolist()}")
    working = _without_idle_ends(busy, run)
    run.figures, run.seconds = [Figure("cpu", "%", f"{working.mean():.2f}")], seconds * len(working)
    if damaged:
        run.doubts.append((f"{damaged} samples do not add up to 100%", "they are left out"))
    if (stolen := np.mean(column.get("steal", 0))) >= _NOTABLE_STEAL:
        found = f"other guests stole {stolen:.1f}% of the CPU time, which counts as busy"
        run.doubts.append((found, "for the cost of the work alone, measure on a dedicated machine"))
    return run


def _without_idle_ends(busy: NDArray[np.float64], run: Run) -> NDArray[np.float64]:
    """A monitor is often started early and stopped late, which would understate the CPU."""
    active = np.flatnonzero(busy >= np.median(busy[busy >= min(busy.mean(), busy.max())]) / 4)
    kept = busy[active[0] : active[-1] + 1]
    # A stall is a part of the run, and a pause between two runs is not. The log cannot tell them apart.
    if (pause := np.diff(active).max(initial=1) - 1) > max(2, len(kept) / 20):
        found = f"the server was idle for {pause:,} samples in a row within this log, and they lower the cpu"
        run.doubts.append((found, "unless that was a stall, give each run a log of its own"))
    if kept.mean() <= 1.01 * busy.mean():
        return busy
    found = f"the server was idle in {len(busy) - len(kept):,} samples at the start and end of this log"
    run.doubts.append((found, f"they are left out, so the cpu is {kept.mean():.1f}%, not {busy.mean():.1f}%"))
    return kept
