"""cassandra-stress from Cassandra 2.1 on, and ScyllaDB's builds of it."""

import re
from collections.abc import Iterator
from functools import lru_cache

from perfadvisory.importers import intervals, runs
from perfadvisory.importers.runs import NUMBER, Refusal, Run, Tool, find
from perfadvisory.limits import MORE_LOG_RUNS

_START = r"p rate +: "
_COMMAND = r" +(?:write|read|mixed|counter_\w+|user)\b"
_INVOCATION = re.compile(rf"tress(?:(?<=cassandra-stress){_COMMAND}|(?<=Stress) Settings)")
_ROW = re.compile(r"\n\s*+([a-z][a-z\d. ]*+): +([\d.,]+)[^\[\n]*+(?:\[(.*)\])?")
_PART = re.compile(rf"([\w-]++): ?({NUMBER})")
_LEVEL = (
    r"(?:cl=(?<!\wcl=)|\n\s*+consistency level: )((?:local_|each_)?(?:one|two|three|quorum|all|any|serial))\b"
)
_SHAPE = r"(?:Max Columns Per Key|Size Distribution|Key Size \(bytes\)): .*\S|-col +[^-\n]*[^-\s]|profile=\S+"
_GROUPING = re.compile(r"([0-9])[^\w.,:\n]{1,3}+(?=\d{3}(?!\d))")
_PROGRESS_HEADER = (
    r"total ops, +op/s, +pk/s, +row/s, +mean, +med, +\.95, +\.99, +\.999, +max, +time, +stderr, +err"
)
_PROGRESS = r"total, +(\d+), +(\d+),(?:[^,\n]++,){5} +([\d.]+),(?:[^,\n]++,){2} +([\d.]+),[^,\n]++, +(\d+),"


def read(text: str) -> Iterator[Run | Refusal]:
    options, waits, end = "", False, 0
    for at, before, block in runs.sections(_START, text):
        # One invocation can sweep the thread count, and then states its options only once.
        if starts := [match.start() for match in _INVOCATION.finditer(before)]:
            options = before[starts[-1] :][:5000]
            # The settings that it prints do not tell fixed= from throttle=.
            command = before[starts[-2:][0] :]
            waits = "fixed=" in command and runs.last(r"(fixed|throttle|limit)=\d", command) == "fixed"
        end = at
        summary, complete, _ = ("o" + block[:5000].lower()).partition("total operation time")
        if find(r"Total operation time.*\s+(FAILURE)\b", block[:5000]):
            yield Refusal(at, "threads stopped with errors, so the results are incomplete")
        else:
            yield _run(at, summary, before, options, waits) if complete else runs.cut_off(at)
    yield from runs.unfinished_after(end, _PROGRESS_HEADER, text)


def _progress(log: str, latency: str) -> list[runs.Progress]:
    if "total ops," not in log or not re.search(_PROGRESS_HEADER, log):
        return []
    totals, rates, tails, seconds, errors = runs.columns(_PROGRESS, log)
    if any(map(int, errors)):
        rates = intervals.succeeded(rates, intervals.increases(totals), intervals.increases(errors))
    return intervals.timeline(seconds, rates, "ops/s", (latency, "ms", tails))


@lru_cache(maxsize=256)
def _options(options: str) -> tuple[str, str, str, str]:
    """The consistency level, the shape of the data, the threads and the rate."""
    return (
        find(_LEVEL, options.lower()),
        " ".join(re.findall(_SHAPE, options)),
        find(r"(?:Thread Count: |threads=)(\d+)", options),
        find(r"(?:OpsPer Sec: |throttle=|fixed=|limit=)(\d+)", options),
    )


@lru_cache(maxsize=256)
def _statistic(row: str) -> str:
    return runs.statistic(find(r"^latency (mean|median|max|[\d.]+)", row))


def _run(at: int, summary: str, before: str, options: str, waits: bool) -> Run:
    # Java writes numbers in the machine's locale, and a latency always has one decimal.
    summary = "".join(_GROUPING.split(summary))
    if find(r"latency mean +: +[\d.]+(,)\d\b", summary):
        summary = re.sub(
            r"(?<=\d)[.,](?=\d+(?![\d]*th))", lambda mark: "." if mark[0] == "," else "", summary
        )
    else:
        summary = re.sub(r",(?<=\d,)(?=\d{3})", "", summary)
    rows = {name.rstrip(): (total, parts) for name, total, parts in _ROW.findall(f"\n{summary}")}
    rate, parts = rows["op rate"]
    rates = {name: float(value) for name, value in dict(_PART.findall(parts)).items() if float(value)}
    # Only partitions are counted, and one operation can touch several.
    # Early releases of 2.1 count neither them nor errors.
    partitions, errors = (float(rows.get(f"total {name}", "0")[0]) for name in ("partitions", "errors"))
    partition_rate = float(rows["partition rate"][0])
    operations = partitions * float(rate) / partition_rate if partition_rate else 0
    failed = runs.share(errors, operations)
    figures = (
        runs.rates(rate, "ops/s", failed) if "total errors" in rows else [runs.throughput(rate, "ops/s")]
    )
    for name, (total, parts) in rows.items():
        if statistic := _statistic(name):
            times = dict(_PART.findall(parts))
            figures += [runs.latency(statistic, times[op], "ms", op) for op in times if op in rates]
            if len(rates) != 1:
                figures.append(runs.latency(statistic, total, "ms", main=not rates))
    level, shape, threads, limit = _options(options)
    # Operations come in bursts, so the mix settles more slowly than their count suggests.
    run = Run(at, figures, summary, failed=failed, operations=operations / 10)
    run.blend(rates)
    if level:
        run.kind = f"{run.kind}-{level}".lstrip("-")
        run.workload += f", consistency level {level.upper()}"
    if waits:
        run.workload += ", with each operation's wait for its turn"
    run.parts = sum(rates.values()) * (1 - failed)
    run.progress = _progress(before, f"{min(rates)} latency p99" if len(rates) == 1 else "latency p99")
    run.private = shape
    run.settings = runs.given(threads=runs.last(r"with (\d+) thread", before) or threads, rate=limit)
    run.load = "fixed" if "rate" in run.settings else "max" if options or "threadCount" in before else None
    return run


_MARKS = (r"artition rate +: ", r"\*\* Stress Settings \*\*", r"total ops, +op/s")
TOOL = Tool("cassandra-stress", _MARKS, read, database="Cassandra", tallies=(_START,), most=MORE_LOG_RUNS)
