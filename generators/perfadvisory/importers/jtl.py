"""A run from JMeter's file of single samples, in CSV or XML."""

import itertools
import re
from array import array
from collections import defaultdict
from collections.abc import Callable, Collection
from datetime import datetime
from xml.parsers import expat

import numpy as np
from numpy.typing import NDArray

from perfadvisory.importers import endpoints, grids, intervals, runs
from perfadvisory.importers.endpoints import Endpoint
from perfadvisory.importers.runs import Refusal, Run

_NUMBERS = ("timeStamp", "elapsed", "allThreads", "SampleCount")
# The columns of text, each with its attribute in XML.
_WORDS = {"success": "s", "label": "lb", "threadName": "tn", "responseMessage": "rm"}
# What a file without headings starts its rows with.
_FIRST = "timeStamp elapsed label responseCode responseMessage threadName dataType success"
_RANKS = ("50", "90", "95", "99", "99.9")
_TRANSACTION = "Number of samples in transaction"
_YEAR_FIRST = re.compile(r"\d{4}[-/]\d\d[-/]\d\d[ T][\d:.,]+")
_EPOCH = datetime.fromisoformat("1970-01-01")

# Each column that the file has. A word is known by its code.
Samples = dict[str, NDArray[np.int64]]
Codes = dict[str, defaultdict[str, int]]


def read(text: str, at: int) -> Run | Refusal:
    codes: Codes = {name: defaultdict(itertools.count().__next__) for name in _WORDS}
    samples = _xml(text, at, codes) if text[at] == "<" else _csv(text, at, codes)
    if isinstance(samples, Refusal):
        return samples
    if np.max(samples.get("SampleCount", 0)) > 1:
        return Refusal(at, "each row here sums up several samples", "run JMeter without mode=Statistical")
    outcomes, labels, threads, messages = ([word.strip() for word in codes[name]] for name in _WORDS)
    good = np.array([{"true": True, "false": False}[word.lower()] for word in outcomes])[samples["success"]]
    kinds, times = samples["label"], samples["elapsed"]
    # A transaction controller's sample covers requests that may have rows of their own.
    requests = np.ones(len(kinds), bool)
    if messages:
        requests = ~np.array([one.startswith(_TRANSACTION) for one in messages])[samples["responseMessage"]]
        requests |= not requests.any()
    inner = parts_among({labels[kind] for kind in np.unique(kinds[requests])})
    requests &= np.array([label not in inner for label in labels])[kinds]
    starts = samples["timeStamp"][requests] - samples["timeStamp"][requests].min()
    ends = starts + times[requests]
    if gap := _longest_rest(starts, ends):
        found = f"no request ran for {gap:.0f} s, so this file seems to hold several runs"
        return Refusal(at, found, "JMeter appends to its file: give each run a new one")
    seconds = max(int(ends.max()), 1) / 1000
    order = np.argsort(kinds, kind="stable")
    groups = np.split(order, np.flatnonzero(np.diff(kinds[order])) + 1) if len(labels) < 1000 else []
    parts = sorted(_endpoint(labels[kinds[rows[0]]], times[rows], good[rows], seconds) for rows in groups)
    total = _endpoint("", times[requests], good[requests], seconds)
    run = endpoints.load_test(at, "samples", total, [part for part in parts if part.name not in inner])
    if not groups:
        run.doubts.append((f"{len(labels):,} kinds of request count only in the total", "give fewer labels"))
    if inner:
        found = "some rows are the redirects or embedded resources of other samples"
        run.doubts.append((found, "they count once, in their sample, though JMeter's reports add them"))
    users = len(set(filter(None, threads)))
    run.settings = runs.given(threads=str(users))
    if "allThreads" in samples and samples["allThreads"][-1] >= users > 1:
        found = f"all {users:,} threads still ran at the last sample, so the file may be cut off"
        run.doubts.append((found, "check that it is whole"))
    ticks = np.arange(0, int(seconds) + 1, _step((total.requests - total.failures) / seconds))
    done = np.searchsorted(np.sort(ends[good[requests]]), ticks * 1000)
    run.progress = intervals.from_totals("throughput", "req/s", ticks, done)
    return run


def parts_among(labels: Collection[str]) -> set[str]:
    """From version 5 on, the parts of the sample "Home" have rows too, as "Home-0", "Home-1" and so on."""
    wholes = {label for label in labels if label and f"{label}-0" in labels}
    return {label for label in labels if runs.find(r"(?s)^(.+)-\d+$", label) in wholes}


def _step(rate: float) -> int:
    """Seconds that hold enough requests for a gap to mean a stall."""
    return 1 if rate >= 20 else 10 if rate >= 2 else 60


def _csv(text: str, at: int, codes: Codes) -> Samples | Refusal:
    rows, lines = grids.rows(text, at), grids.lines(text, at)
    sign = grids.delimiter(next(grids.lines(text, at)))
    if text[at].isdigit():
        names, first = _FIRST.split(), next(rows)
    else:
        names, first = next(rows), next(rows, [])
        next(lines)
    if not first:
        return runs.cut_off(at)
    if lacking := [name for name in ("label", "success") if name not in names]:
        return Refusal(at, f"the samples have no column {lacking[0]}", "have JMeter save it")
    readers: dict[int | str, Callable[[str], int]] = {
        names.index(name): code.__getitem__ for name, code in codes.items() if name in names
    }
    if _YEAR_FIRST.fullmatch(stamp := first[names.index("timeStamp")]):
        readers[names.index("timeStamp")] = _milliseconds
    elif not stamp.isdigit():
        found = "these times are neither milliseconds nor dates that start with the year"
        return Refusal(at, found, "import the file as saved with jmeter.save.saveservice.timestamp_format=ms")
    present = [name for name in (*_NUMBERS, *_WORDS) if name in names]
    used = list(map(names.index, present))
    # The last column is read too, so that a row cut short is noticed.
    if (last := max(len(names), len(first)) - 1) not in used:
        readers[last] = len
        used.append(last)
    table = np.loadtxt(lines, np.int64, None, sign, readers, usecols=used, ndmin=2, quotechar='"')
    return dict(zip(present, table.T, strict=False))


def _milliseconds(date: str) -> int:
    return round((datetime.fromisoformat(date.replace("/", "-")) - _EPOCH).total_seconds() * 1000)


def _xml(text: str, at: int, codes: Codes) -> Samples | Refusal:
    """Samples inside a sample are its redirects and parts. The closing tag shows that the file is whole."""
    if "<!DOCTYPE" in text[:at]:
        return Refusal(0, "JMeter writes no DOCTYPE", "import the file as it was saved")
    cells, depth = array("q"), 0

    def enter(_: str, attributes: dict[str, str]) -> None:
        nonlocal depth
        depth += 1
        if depth == 2:
            cells.extend((int(attributes["ts"]), int(attributes["t"]), int(attributes.get("sc", 1))))
            cells.extend([codes[name][attributes.get(key, "")] for name, key in _WORDS.items()])

    def leave(_: str) -> None:
        nonlocal depth
        depth -= 1

    parser = expat.ParserCreate()
    parser.StartElementHandler, parser.EndElementHandler = enter, leave
    try:
        parser.Parse(text.lstrip(), True)
    except expat.ExpatError:
        return runs.cut_off(at)
    names = ("timeStamp", "elapsed", "SampleCount", *_WORDS)
    table = np.asarray(cells).reshape(-1, len(names))
    return dict(zip(names, table.T, strict=True)) if cells else runs.cut_off(at)


def _longest_rest(starts: NDArray[np.int64], ends: NDArray[np.int64]) -> float:
    """Seconds without a request under way, if far more than the usual pause. A stall has some under way."""
    order = np.argsort(starts)
    rests = np.sort(starts[order][1:] - np.maximum.accumulate(ends[order])[:-1])
    if not len(rests) or rests[-1] < 3000:
        return 0
    long = rests[rests > rests[-1] / 2]
    # Users that think in step make short bursts with regular pauses.
    bursts = rests[-1] < 60_000 and (ends.max() - long.sum()) / (len(long) + 1) < 2000
    usual = len(long) >= 10 or rests[-1] <= 10 * np.quantile(rests, 0.98, method="lower")
    return 0 if bursts or usual else float(rests[-1]) / 1000


def _endpoint(name: str, times: NDArray[np.int64], good: NDArray[np.bool_], seconds: float) -> Endpoint:
    ranked = np.sort(times)
    latencies = {"avg": f"{times.mean():.2f}", "min": str(ranked[0]), "max": str(ranked[-1])}
    for rank in _RANKS:
        latencies[runs.percentile(rank)] = str(ranked[int(np.ceil(len(ranked) * float(rank) / 100)) - 1])
    return Endpoint(name, len(times), int((~good).sum()), f"{len(times) / seconds:.7g}", latencies)
