"""sysbench 0.4 to 1.1."""

import re
from collections.abc import Iterator
from functools import lru_cache

from perfadvisory.importers import intervals, runs
from perfadvisory.importers.runs import NUMBER, Figure, Refusal, Run, Tool, count, find
from perfadvisory.limits import MORE_LOG_RUNS

_BANNER = r"sysbench v?(\d[\w.-]*)(?: \(using |: +multi-threaded)"
_START = "Running the test with following options"
_LATENCY = re.compile(
    rf"min:\s+(?P<min>{NUMBER})(?P<unit>ms|s)?\s+avg:\s+(?P<avg>{NUMBER})m?s?\s+max:\s+(?P<max>{NUMBER})m?s?\s+"
    rf"(?:(?:approx\.\s+)?(?P<rank>{NUMBER})(?:th)? percentile:\s+(?P<tail>{NUMBER})m?s?\s+"
    r"|percentile stats:\s+disabled\s+)?(?=sum:|Threads fairness|(?<=s\n)\s*\Z)"
)
# The lines in which the built-in tests describe their work.
_OPTIONS = re.compile(
    r"\n\s*((?:Doing|Using|Skipping|Running \w+ OLTP|Prime numbers|Maximum prime|[Bb]lock size|operation:"
    r"|scope:|Memory (?:op|scope)|Read/Write ratio|Periodic FSYNC|Extra file open|\d+ files,).*)"
)
_TESTS = {"rime number": "cpu", "emory": "memory", "file size": "fileio"}
_SCRIPT = r"sysbench [^\n]{0,2000}?\b(oltp_[a-z_]+|select_random_[a-z]+|bulk_insert|tpcc)\b"
_PROGRESS = r"\[ *(\d+)s \] thds: \d+ [te]ps: ([\d.]+) [^\n%]*+%\): ([\d.]+)"
_OLD_PROGRESS = r"\[ *(\d+)s\] threads: \d+, tps: ([\d.]+), [^\n]*?response time: ([\d.]+)"
# Seconds, threads, transactions, four rates of queries, latency, errors and reconnections.
_CSV_PROGRESS = r"\n *+(\d++),\d+,([\d.]+),(?:[\d.]++,){4}([\d.]+),[\d.]+,[\d.]+"
_LONGEST_MS = 100_000  # the last bucket of its histogram


def read(text: str) -> Iterator[Run | Refusal]:
    end, checkpoint = 0, 0.0
    options = version = script = ""
    # Several scripts have the same blend of statements, and only an echoed command tells them apart.
    several_scripts = len(set(re.findall(_SCRIPT, text))) > 1
    for summary in _LATENCY.finditer(text):
        latest = text[end : summary.start()]
        version = runs.last(_BANNER, latest) or version
        if several_scripts:
            script = runs.last(_SCRIPT, latest) or script
        if starts := latest.count(_START):
            latest = latest[latest.rindex(_START) + len(_START) :]
            options, checkpoint = latest[:2000].partition("Threads started")[0], 0
        if starts > 1:
            found = f"{starts - 1} of the runs before this one printed no summary"
            yield runs.left_out(summary.start(), found, "they are left out")
        end = summary.end()
        # A checkpoint is an interval of a run, and the final summary covers the time after the last.
        if "Checkpoint report" in latest:
            checkpoint = _elapsed(latest[-2000:])
            continue
        run = _run(summary, latest, options, checkpoint)
        if isinstance(run, Run):
            run.tool_version, run.private = version, run.private + script
        checkpoint = 0
        yield run
    if "total number of events" in text[end:]:
        yield runs.cut_off(text.index("total number of events", end))
    elif checkpoint or (end and _START in text[end:]):
        yield runs.unfinished(max(end, text.find(_START, end)))


def _elapsed(totals: str) -> float:
    return float(runs.last(r"t(?:otal time|ime elapsed):\s+([\d.]+)s", totals) or 0)


@lru_cache(maxsize=256)
def _options(options: str) -> tuple[str, str, str]:
    """The threads, the rate, and the lines that describe the work."""
    threads = find(r"Number of threads: *(\d+)", options)
    rate = find(r"Target transaction rate: *(\d+)", options)
    return threads, rate, "\n".join(line.strip() for line in _OPTIONS.findall(options))


def _run(summary: re.Match[str], log: str, options: str, checkpoint: float) -> Run | Refusal:
    totals = log[-2000:]
    threads, limit, private = _options(options)
    settings = runs.given(threads=threads, rate=limit)
    run = Run(summary.start(), [], totals[-700:] + summary[0], settings=settings, private=private)
    run.load = "fixed" if "rate" in settings else "max" if options else None
    # From 1.0 on, a checkpoint resets the counts but not the total time.
    run.seconds = _elapsed(totals) - (0 if "taken by event execution" in totals else checkpoint)
    run.completed = float(runs.last(r"total number of events:\s+(\d+)", totals) or 0)
    if checkpoint:
        run.doubts.append(("the summary starts at the last checkpoint", "the time before it is left out"))
    if "queries performed" in totals:
        _transactions(run, totals[totals.rindex("queries performed") :])
    elif rate := _event_rate(run, totals):
        run.kind = run.workload = next((name for mark, name in _TESTS.items() if mark in options), "events")
        run.figures.append(runs.throughput(rate, "ops/s"))
    if not run.figures:
        return runs.cut_off(run.at)
    unit = summary["unit"] or "ms"
    run.figures += [runs.latency(name, summary[name], unit) for name in ("min", "avg", "max")]
    rank, tail = runs.percentile(summary["rank"] or "0"), summary["tail"]
    # Some builds print a percentile of zero whatever the latency was.
    if tail and (float(tail) or not float(summary["min"])):
        if unit == "ms" and float(tail) >= _LONGEST_MS:
            tail = f">{_LONGEST_MS}"
        run.figures.append(runs.latency(rank, tail, unit)._replace(main=True))
    # Without transactions, 0.5 prints a rate of zero in each interval too.
    if "no transactions" not in run.workload:
        run.progress = _progress(log, run.figures[0].unit, rank if tail else "")
    return run


def _progress(log: str, unit: str, rank: str) -> list[runs.Progress]:
    pattern = _PROGRESS if "] thds: " in log else _OLD_PROGRESS if "] threads: " in log else _CSV_PROGRESS
    seconds, rates, tails = runs.columns(pattern, log)
    tail_unit = "µs" if pattern is _OLD_PROGRESS and "us (" in log else "ms"
    return intervals.timeline(seconds, rates, unit, (f"latency {rank}", tail_unit, tails if rank else ()))


def _transactions(run: Run, totals: str) -> None:
    done = re.search(rf"transactions:\s+(\d+)\s+\(({NUMBER}) per sec", totals)
    if not done:
        return
    reads, writes = count(r"read:\s+(\d+)", totals), count(r"write:\s+(\d+)", totals)
    queries = count(r"total:\s+(\d+)", totals)
    errors = count(r"ignored errors:\s+(\d+)", totals) or count(r"deadlocks:\s+(\d+)", totals)
    run.evidence, run.operations = totals, int(done[1])
    run.failed = runs.share(errors, run.operations + errors)
    # The log does not name the script, but each script has its own blend of statements.
    run.mix = runs.share(reads, queries), runs.share(writes, queries), runs.share(run.operations, queries)
    run.kind = "read-write" if reads and writes else "write-only" if writes else "read-only"
    run.workload = f"OLTP, {run.kind}"
    rate = find(rf"queries:\s+\d+\s+\(({NUMBER}) per sec", totals)
    if run.operations or not (queries and run.completed and run.seconds):
        # An ignored error restarts its transaction, so the printed rate counts successes only.
        run.completed = run.operations
        run.figures.append(runs.throughput(done[2], "tx/s"))
    else:
        # Before 1.0 it counts commits, and a script that skips them has only events.
        run.operations, run.failed = run.completed, runs.share(errors, run.completed + errors)
        run.workload += ", no transactions"
        run.figures.append(runs.throughput(f"{run.completed / run.seconds:.7g}", "ops/s"))
        rate = rate or f"{queries / run.seconds:.7g}"
    run.figures.append(runs.error_rate(run.failed))
    if rate:
        run.figures.append(Figure("query throughput", "q/s", rate, main=False))


def _event_rate(run: Run, totals: str) -> str:
    if rate := runs.last(rf"(?:events per second:|events/s \(eps\):)\s+({NUMBER})", totals):
        return rate
    if rate := runs.last(rf"Total operations: \d+ \( *({NUMBER}) per second", totals):
        return rate
    if rates := re.findall(rf"IOPS=({NUMBER})", totals[totals.rfind("Throughput:") :]):
        return f"{sum(map(float, rates)):.2f}"
    return f"{run.completed / run.seconds:.7g}" if run.seconds and "number of events" in totals else ""


TOOL = Tool("sysbench", (_BANNER, _START, "Threads fairness:"), read, tallies=(_START,), most=MORE_LOG_RUNS)
