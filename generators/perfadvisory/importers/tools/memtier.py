"""memtier_benchmark's text and JSON. Of several runs it keeps only the average, which is one result."""

import json
import math
import re
import statistics
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import compress
from typing import Any

from perfadvisory.importers import intervals, runs
from perfadvisory.importers.runs import NUMBER, Refusal, Run, Tool, count, find
from perfadvisory.limits import LINES, MORE_LOG_RUNS

_RESULTS = r"A(?:LL STATS|GGREGATED AVERAGE RESULTS)"
_NUMBER = re.compile(NUMBER)
_COLUMN = re.compile(r"(?:Avg\. |p[\d.]+ )?Latency|\S+")
_FACT = re.compile(r"\n *+(\d++) +([TCSR][a-z ]+[a-z])")
# C's printf writes these for an operation that never ran, and they are not JSON.
_NAN = re.compile(r'(?<=":) *-?(?:nan|inf)\b')
_WORKLOAD = (
    "protocol ratio pipeline data_size data_size_range data_size_list key_minimum key_maximum key_pattern "
    "multi_key_get wait-ratio reconnect_interval expiry_range data_size_pattern key_stddev key_median "
    "key_zipf_exp"
)

# What it writes to standard error at its end, which can land in the middle of a table.
_ASIDES = re.compile(r"(?:Saving JSON output file: .*|Json file closed\.|Writing .*(?:results|stats).*)\n")
_PROGRESS = r"(\d+) secs\] +(\d+) threads[^:\n]*+: +\d+ ops, +(\d+) \(avg[^,\n]*+,[^,\n]*+, +(?:([\d.]+) )?"
_SECONDS = re.compile(r'"Time-Serie"\s*:\s*\{(?:[^{}]*+\{[^{}]*+\})*+[^{}]*+\}')
_SECOND = r'"(\d+)"\s*:\s*\{[^{}]*?"Count"\s*:\s*(\d+)(?:\s*,\s*"Average Latency"\s*:\s*([\d.]+))?'

# Each kind of operation, and the totals, with its "rate" and its latency by statistic. Names can repeat.
_Totals = list[tuple[str, dict[str, str]]]


class _Object(dict[str, Any]):
    """A JSON object whose keys may repeat."""

    def __init__(self, pairs: list[tuple[str, Any]]) -> None:
        super().__init__(pairs)
        self.pairs = pairs


def read(text: str) -> Iterator[Run | Refusal]:
    if runs.is_json(text) or '"run information"' in text:
        # The figures for each second are most of a file, so they are only pointed at.
        text_alone = _SECONDS.sub(lambda match: f'"Time-Serie": "{match.start()} {match.end()}"', text)
        document = json.loads(
            _NAN.sub("null", text_alone), parse_float=str, parse_int=str, object_pairs_hook=_Object
        )
        yield _from_json(document, text)
        return
    end = 0
    for end, before, block in runs.sections(_RESULTS, text):
        yield _from_text(end, before, block)
    yield from runs.unfinished_after(end, r"\[RUN #1\] Preparing", text)


def _from_json(document: _Object, text: str) -> Run | Refusal:
    results = next((value for key, value in document.items() if re.match(_RESULTS, key)), _Object([]))
    if "FATAL_ERROR" in document:
        return Refusal(0, "memtier_benchmark stopped with an error")
    if "Totals" not in results:
        return runs.cut_off(0)
    if str(results.get("Runtime", {}).get("Interrupted")).lower() == "true":
        return Refusal(0, "the run was interrupted")
    options, facts, totals = document.get("configuration", {}), document["run information"], results["Totals"]
    seconds = text[slice(*map(int, totals.get("Time-Serie", "0 0").split()))]
    rows = [(name, row) for name, row in results.pairs if isinstance(row, _Object) and "Ops/sec" in row]
    connections = int(facts["Threads"]) * int(facts["Connections per thread"])
    operations = _operations(
        totals["Ops/sec"], connections, facts.get("Seconds"), facts.get("Requests per client")
    )
    dropped = float(totals.get("Connection Errors/sec", 0))
    refused = runs.share(float(totals.get("Errors", 0)), float(totals.get("Count", operations)))
    failed = min(1, refused + runs.share(dropped, dropped + float(totals["Ops/sec"])))
    table = [(name, _cells(row, _ranks(row, seconds[:1000]))) for name, row in rows]
    run = _run(0, table, connections, operations, failed, refused)
    run.evidence = str({name: _cells(row, row.get("Percentile Latencies", {})) for name, row in rows})
    if "Errors" not in totals:
        _without_errors(run, "the export does not count error replies")
    if len(_ranks(totals, seconds[:1000])) < sum(key[0] == "p" for key, _ in _percentiles(totals)):
        found = "the export cuts ranks beyond p99.99 short, so they cannot be told"
        run.doubts.append((found, "they are left out; the text report has them"))
    if "ALL STATS" in document:
        run.progress = _seconds(seconds)
        run.completed = float(totals.get("Count", 0)) * (1 - refused)
        run.seconds = float(results.get("Runtime", {}).get("Total duration", 0)) / 1000
    run.system = f"tls {options['tls']}" if "tls" in options else ""
    run.private = " ".join(str(options.get(key)) for key in _WORKLOAD.split())
    run.settings |= runs.given(rate=str(int(options.get("rate_limit", 0)) * connections))
    run.load = "fixed" if "rate" in run.settings else "max" if options else None
    run.tool_version = find(r"^(\d[\w.]*)", options.get("version", ""))
    return run


def _percentiles(row: _Object) -> list[tuple[str, Any]]:
    return row["Percentile Latencies"].pairs if "Percentile Latencies" in row else []


def _ranks(row: _Object, second: str) -> dict[str, str]:
    """p99.999 is written as a further "p99.99", and as "p100.0" in the figures for each second."""
    ranks: dict[str, str] = {}
    for key, value in _percentiles(row):
        if key[0] == "p" and (key != "p99.99" or '"p99.99"' in second or '"p100.0"' not in second):
            ranks.setdefault(key, value)
    return ranks


def _cells(row: _Object, ranks: dict[str, str]) -> dict[str, str]:
    cells = {"rate": row["Ops/sec"] or "0", "avg": row["Latency"]}
    cells |= {runs.percentile(key[1:]): value for key, value in ranks.items() if key[0] == "p"}
    return {statistic: cell for statistic, cell in cells.items() if cell}


def _seconds(text: str) -> list[runs.Progress]:
    """A second in which nothing finished is not listed, and the last is not whole."""
    seconds, *listed = runs.columns(_SECOND, text)
    whole = min(max(map(int, seconds), default=0), LINES)
    counts, latencies = ["0"] * (whole + 1), [""] * (whole + 1)
    for second, done, latency in zip(map(int, seconds), *listed, strict=True):
        counts[second], latencies[second] = done, latency
    ends = list(map(str, range(1, whole + 1)))
    return intervals.timeline(ends, counts, "ops/s", ("latency avg", "ms", latencies))


def _without_errors(run: Run, cause: str) -> None:
    """Error replies count as operations, so a run may have failed unseen."""
    known = [runs.error_rate(run.failed)] if run.failed else []
    run.figures[1:2] = [figure._replace(value=f">{figure.value}") for figure in known]
    remedy = "to rule out failures, import the text output together with standard error"
    run.doubts.append((f"{cause}, so the error rate is unknown", remedy))


def _from_text(at: int, before: str, block: str) -> Run | Refusal:
    if "] Interrupted by" in before:
        return Refusal(at, "the run was interrupted")
    lines = find(r"(Type +Ops/sec(?:.*+\n)+?\s*+Totals .*)", _ASIDES.sub("", block[:20000])).splitlines()
    columns = _statistics(lines[0]) if lines else []
    table: _Totals = []
    for name, *cells in (line.split() for line in lines[1:] if line.strip(" -")):
        if len(cells) != len(columns):
            return runs.cut_off(at)
        pairs = zip(columns, cells, strict=True)
        table.append((name, {kind: cell for kind, cell in pairs if kind and _NUMBER.fullmatch(cell)}))
    if "Totals" not in dict(table):
        return runs.cut_off(at)
    head = before[max(0, before.rfind(" Threads") - 20) :][:500]
    facts = {name: number for number, name in _FACT.findall(f"\n{head}")}
    connections = int(facts.get("Threads", 0)) * int(facts.get("Connections per thread", 0))
    operations = _operations(
        table[-1][1]["rate"], connections, facts.get("Seconds"), facts.get("Requests per client")
    )
    repeats = count(r"\((\d+) runs", block[:60]) or 1
    # Error replies count as operations, and show only as lines on standard error.
    refused = runs.share(before.count("handle error response"), operations * repeats)
    run = _run(at, table, connections, operations, refused, refused)
    if not refused and "[RUN #" not in before:
        _without_errors(run, "the log lacks standard error, which alone shows error replies")
    if repeats == 1 and " secs]" in before:
        seconds, threads, rates, latencies = runs.columns(_PROGRESS, before)
        # Once a thread has finished, the rate is printed as zero.
        whole = [at != "0" and own == facts.get("Threads") for at, own in zip(seconds, threads, strict=True)]
        seconds, rates, latencies = (list(compress(one, whole)) for one in (seconds, rates, latencies))
        run.progress = intervals.timeline(seconds, rates, "ops/s", ("latency avg", "ms", latencies))
    return run


@lru_cache(maxsize=256)
def _statistics(heading: str) -> list[str]:
    """What each column after the first holds, if it is read."""
    names = {"Ops/sec": "rate", "Latency": "avg", "Avg. Latency": "avg"}
    ranks = ((find(r"p([\d.]+) Latency", column), column) for column in _COLUMN.findall(heading)[1:])
    return [runs.percentile(rank) if rank else names.get(column, "") for rank, column in ranks]


def _operations(rate: str, connections: int, seconds: str | None, requests: str | None) -> float:
    return float(rate) * float(seconds or 0) or connections * float(requests or 0)


def _run(at: int, table: _Totals, connections: int, operations: float, failed: float, counted: float) -> Run:
    """`counted` is the part of the failures that the printed rate includes."""
    evidence = str(dict(table))
    totals = dict(table)["Totals"]
    rows: dict[str, dict[str, str]] = {}
    kinds: Counter[str] = Counter()
    for title, row in table:
        if title != "Totals" and float(row["rate"]):
            name = title.lower().removesuffix("s")
            kinds[name] += 1
            rows[name if kinds[name] == 1 else f"{name}-{kinds[name]}"] = row
    rates = {name: float(row.pop("rate")) for name, row in rows.items()}
    if rows and "avg" in totals and all("avg" in row for row in rows.values()):
        # Some versions round the total's average down to whole milliseconds.
        average = statistics.fmean([float(row["avg"]) for row in rows.values()], list(rates.values()))
        if not math.isclose(average, float(totals["avg"]), rel_tol=0.01, abs_tol=0.001):
            totals["avg"] = f"{average:.3f}"
    figures = [runs.throughput(totals.pop("rate"), "ops/s", counted), runs.error_rate(failed)]
    for name, row in rows.items():
        figures += runs.latencies(row.items(), "ms", name)
    figures += runs.latencies(totals.items(), "ms", main=not rows)
    run = Run(at, figures, evidence, failed=failed, operations=operations)
    run.blend(rates)
    run.kind = "-".join(sorted(kinds))
    run.parts = sum(rates.values()) * (1 - counted)
    run.settings = runs.given(connections=str(connections))
    return run


_MARKS = ("Connections per thread", r"Type +Ops/sec", r"\[RUN #\d+\] Preparing benchmark client")
TOOL = Tool("memtier_benchmark", _MARKS, read, tallies=("Connections per thread",), most=MORE_LOG_RUNS)
