"""sysbench 0.4 to 1.1."""

import re
from collections.abc import Iterator

from perfadvisory.importers import runs
from perfadvisory.importers.runs import NUMBER, Figure, Refusal, Run, Tool, count, find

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


def read(text: str) -> Iterator[Run | Refusal]:
    end = 0
    options = version = ""
    for summary in _LATENCY.finditer(text):
        before = text[end : summary.start()]
        version = runs.last(_BANNER, before) or version
        *false_starts, latest = before.split(_START)
        if false_starts:
            options = latest[:2000].partition("Threads started")[0]
        if len(false_starts) > 1:
            found = f"{len(false_starts) - 1} of the runs before this one printed no summary"
            yield Refusal(summary.start(), found, "they are left out", only_warns=True)
        end = summary.end()
        # A checkpoint is an interval of a run, and the final summary covers the time after the last.
        if "Checkpoint report" not in latest:
            yield _run(summary, latest[-2000:], options, version)
    if "total number of events" in text[end:]:
        yield runs.cut_off(text.index("total number of events", end))
    elif end and _START in text[end:]:
        yield Refusal(
            text.index(_START, end), "this run printed no summary", "it is left out", only_warns=True
        )


def _run(summary: re.Match[str], totals: str, options: str, version: str) -> Run | Refusal:
    settings = runs.given(
        threads=find(r"Number of threads: *(\d+)", options),
        rate=find(r"Target transaction rate: *(\d+)", options),
    )
    run = Run(summary.start(), [], totals[-700:] + summary[0], settings=settings, tool_version=version)
    run.load = "fixed" if "rate" in settings else "max" if options else None
    run.private = "\n".join(line.strip() for line in _OPTIONS.findall(options))
    if "queries performed" in totals:
        _transactions(run, totals[totals.rindex("queries performed") :])
    elif rate := _event_rate(totals):
        run.kind = run.workload = next((name for mark, name in _TESTS.items() if mark in options), "events")
        run.figures.append(runs.throughput(rate, "ops/s"))
    if not run.figures:
        return runs.cut_off(run.at)
    unit = summary["unit"] or "ms"
    run.figures += [runs.latency(name, summary[name], unit) for name in ("avg", "max")]
    # Some builds print a percentile of zero whatever the latency was.
    if summary["tail"] and (float(summary["tail"]) or not float(summary["min"])):
        run.figures.append(
            runs.latency(runs.percentile(summary["rank"]), summary["tail"], unit)._replace(main=True)
        )
    return run


def _transactions(run: Run, totals: str) -> None:
    done = re.search(rf"transactions:\s+(\d+)\s+\(({NUMBER}) per sec", totals)
    if not done:
        return
    reads, writes, queries = (count(rf"{name}:\s+(\d+)", totals) for name in ("read", "write", "total"))
    errors = count(r"(?:ignored errors|deadlocks):\s+(\d+)", totals)
    run.evidence, run.operations = totals, int(done[1])
    run.failed = runs.share(errors, run.operations + errors)
    # The log does not name the script, but each script has its own blend of statements.
    run.mix = tuple(runs.share(part, queries) for part in (reads, writes, run.operations))
    run.kind = "read-write" if reads and writes else "write-only" if writes else "read-only"
    run.workload = f"OLTP, {run.kind}"
    # An ignored error restarts its transaction, so the printed rate counts successes only.
    run.figures += [runs.throughput(done[2], "tx/s"), runs.error_rate(run.failed)]
    if rate := find(rf"queries:\s+\d+\s+\(({NUMBER}) per sec", totals):
        run.figures.append(Figure("query throughput", "q/s", rate, main=False))


def _event_rate(totals: str) -> str:
    if rate := runs.last(rf"(?:events per second:|events/s \(eps\):)\s+({NUMBER})", totals):
        return rate
    if rate := runs.last(rf"Total operations: \d+ \( *({NUMBER}) per second", totals):
        return rate
    if rates := re.findall(rf"IOPS=({NUMBER})", totals[totals.rfind("Throughput:") :]):
        return f"{sum(map(float, rates)):.2f}"
    seconds = float(runs.last(rf"total time:\s+({NUMBER})s", totals) or 0)
    events = runs.last(r"total number of events:\s+(\d+)", totals)
    return f"{int(events) / seconds:.7g}" if seconds and events else ""


TOOL = Tool("sysbench", (_BANNER, _START, "Threads fairness:"), read)
