"""memtier_benchmark's text and JSON. Of several runs it keeps only the average, which is one result."""

import json
import re
from collections.abc import Iterator
from typing import Any

from perfadvisory.importers import runs
from perfadvisory.importers.runs import NUMBER, Refusal, Run, Tool, count, find

_RESULTS = r"A(?:LL STATS|GGREGATED AVERAGE RESULTS)"
_COLUMN = re.compile(r"(?:Avg\. |p[\d.]+ )?Latency|\S+")
# C's printf writes these for an operation that never ran, and they are not JSON.
_NAN = re.compile(r'(?<=":) *-?(?:nan|inf)\b')
_WORKLOAD = (
    "protocol ratio pipeline data_size data_size_range data_size_list key_minimum key_maximum key_pattern "
    "multi_key_get wait-ratio reconnect_interval expiry_range data_size_pattern key_stddev key_median "
    "key_zipf_exp"
)

# For each kind of operation: its "rate", and its latency by statistic.
Table = dict[str, dict[str, str]]


def read(text: str) -> Iterator[Run | Refusal]:
    if text.lstrip().startswith("{"):
        yield _from_json(json.loads(_NAN.sub("null", text), parse_float=str, parse_int=str))
        return
    for at, before, block in runs.sections(_RESULTS, text):
        yield _from_text(at, before, block)


def _from_json(document: dict[str, Any]) -> Run | Refusal:
    results: dict[str, Any] = next((value for key, value in document.items() if re.match(_RESULTS, key)), {})
    if "FATAL_ERROR" in document:
        return Refusal(0, "memtier_benchmark stopped with an error")
    if "Totals" not in results:
        return runs.cut_off(0)
    if str(results.get("Runtime", {}).get("Interrupted")).lower() == "true":
        return Refusal(0, "the run was interrupted")
    table: Table = {}
    for name, row in results.items():
        if isinstance(row, dict) and "Ops/sec" in row:
            ranks = {
                key: value for key, value in row.get("Percentile Latencies", {}).items() if key[0] == "p"
            }
            cells = {"rate": row["Ops/sec"] or "0", "avg": row["Latency"]}
            cells |= {runs.percentile(key[1:]): value for key, value in ranks.items()}
            table[name] = {statistic: cell for statistic, cell in cells.items() if cell}
    options, facts, totals = document.get("configuration", {}), document["run information"], results["Totals"]
    connections = int(facts["Threads"]) * int(facts["Connections per thread"])
    operations = _operations(
        totals["Ops/sec"], connections, facts.get("Seconds"), facts.get("Requests per client")
    )
    dropped = float(totals.get("Connection Errors/sec", 0))
    refused = runs.share(float(totals.get("Errors", 0)), float(totals.get("Count", operations)))
    failed = min(1, refused + runs.share(dropped, dropped + float(totals["Ops/sec"])))
    run = _run(0, table, connections, operations, failed, refused)
    run.system = f"tls {options['tls']}" if "tls" in options else ""
    run.private = " ".join(str(options.get(key)) for key in _WORKLOAD.split())
    run.settings |= runs.given(rate=str(int(options.get("rate_limit", 0)) * connections))
    run.load = "fixed" if "rate" in run.settings else "max" if options else None
    run.tool_version = find(r"^(\d[\w.]*)", options.get("version", ""))
    return run


def _from_text(at: int, before: str, block: str) -> Run | Refusal:
    if "] Interrupted by" in before:
        return Refusal(at, "the run was interrupted")
    lines = find(r"(?s)(Type +Ops/sec.*?\n\s*Totals [^\n]*)", block[:20000]).splitlines()
    columns = _COLUMN.findall(lines[0]) if lines else []
    table: Table = {}
    for name, *cells in (line.split() for line in lines[1:] if line.strip(" -")):
        if len(cells) != len(columns) - 1:
            return runs.cut_off(at)
        pairs = zip(map(_statistic, columns[1:]), cells, strict=True)
        table[name] = {
            statistic: cell for statistic, cell in pairs if statistic and re.fullmatch(NUMBER, cell)
        }
    if "Totals" not in table:
        return runs.cut_off(at)
    facts = {name: number for number, name in re.findall(r"(?m)^ *(\d+) +([TCSR][a-z ]+[a-z])", before)}
    connections = int(facts.get("Threads", 0)) * int(facts.get("Connections per thread", 0))
    operations = _operations(
        table["Totals"]["rate"], connections, facts.get("Seconds"), facts.get("Requests per client")
    )
    # Error replies count as operations, and show only as lines on standard error.
    refused = runs.share(
        before.count("handle error response"), operations * (count(r"\((\d+) runs", block[:60]) or 1)
    )
    return _run(at, table, connections, operations, refused, refused)


def _statistic(column: str) -> str:
    if rank := find(r"p([\d.]+) Latency", column):
        return runs.percentile(rank)
    return {"Ops/sec": "rate", "Latency": "avg", "Avg. Latency": "avg"}.get(column, "")


def _operations(rate: str, connections: int, seconds: str | None, requests: str | None) -> float:
    return float(rate) * float(seconds or 0) or connections * float(requests or 0)


def _run(at: int, table: Table, connections: int, operations: float, failed: float, counted: float) -> Run:
    """`counted` is the part of the failures that the printed rate includes."""
    evidence = str(table)
    totals = table.pop("Totals")
    rows = {name.lower().removesuffix("s"): row for name, row in table.items() if float(row["rate"])}
    rates = {name: float(row.pop("rate")) for name, row in rows.items()}
    figures = [runs.throughput(totals.pop("rate"), "ops/s", counted), runs.error_rate(failed)]
    for name, row in rows.items():
        figures += [runs.latency(statistic, value, "ms", name) for statistic, value in row.items()]
    figures += [runs.latency(statistic, value, "ms", main=not rows) for statistic, value in totals.items()]
    run = Run(
        at, figures, evidence, "-".join(sorted(rates)), workload=runs.mix_in_words(rates), failed=failed
    )
    run.mix, run.operations = runs.mix_of(rates), operations
    run.settings = runs.given(connections=str(connections))
    return run


_MARKS = ("Connections per thread", r"Type +Ops/sec", r"\[RUN #\d+\] Preparing benchmark client")
TOOL = Tool("memtier_benchmark", _MARKS, read)
