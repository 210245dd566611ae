"""wrk and wrk2."""

import re
from collections.abc import Iterator

from perfadvisory.importers import runs
from perfadvisory.importers.runs import NUMBER, Refusal, Run, Tool, count, find
from perfadvisory.limits import MORE_LOG_RUNS

_START = r"Running \S+ test @ "
_TIME = rf"({NUMBER})(us|ms|s|m|h)\b"
_ERRORS = re.compile(r"(connect|read|write|timeout) (\d+)")
_MEAN_AND_MAX = re.compile(rf"Latency +{_TIME} +\S+ +{_TIME}")
_RANK = re.compile(rf"\n\s*+([\d.]++)% +{_TIME}")
_LENGTH = re.compile(rf" requests in ({NUMBER})(s|m|h),")
_UNITS = {"us": "µs", "m": "min"}
_SECONDS = {"s": 1, "m": 60, "h": 3600}
_LATE_SHARES = {"avg": 0.01, "max": 0}


def read(text: str) -> Iterator[Run | Refusal]:
    for at, _, block in runs.sections(_START, text):
        if "Thread Stats" in block:
            yield _run(at, block)
        elif "Thread Stats" in text:
            yield runs.unfinished(at)


def _run(at: int, block: str) -> Run | Refusal:
    rate = find(rf"Requests/sec:\s+({NUMBER})\s+Transfer/sec", block)
    if not rate:
        return runs.cut_off(at)
    summary = block[block.index("Thread Stats") : block.index("Transfer/sec")]
    # wrk2 always limits the rate. In a run too short to calibrate, it has no rate for each thread.
    paced = "Thread calibration" in block or "HdrHistogram" in block or bool(find(r"Req/Sec +-?(nan)", block))
    done = count(r"\n\s*+(\d++) requests in ", summary)
    errors = dict(_ERRORS.findall(find(r"Socket errors:(.*)", summary)))
    timeouts = int(errors.pop("timeout", 0))
    broken = sum(map(int, errors.values()))
    # wrk counts each late response. wrk2 counts, every two seconds, the connections that are waiting or idle.
    late = 0 if paced else timeouts
    bad = min(done, late + count(r"Non-2xx or 3xx responses: (\d+)", summary))
    failed = runs.share(bad + broken, done + broken)
    figures = [runs.throughput(rate, "req/s", runs.share(bad, done)), runs.error_rate(failed)]
    times = []
    if row := _MEAN_AND_MAX.search(summary):
        times += [("avg", row[1], row[2]), ("max", row[3], row[4])]
    # The uncorrected distribution hides the time that requests waited to be sent.
    ranks = _RANK.findall(summary.partition("Uncorrected Latency")[0])
    times += [(runs.percentile(rank), value, unit) for rank, value, unit in ranks if float(rank) < 100]
    for statistic, value, unit in times:
        bound = ">" if late and runs.share(late, done) > _beyond(statistic) else ""
        figures.append(runs.latency(statistic, bound + value, _UNITS.get(unit, unit)))
    run = Run(at, figures, summary, "http", workload="HTTP requests", failed=failed, operations=done)
    if length := _LENGTH.search(summary):
        run.completed, run.seconds = done - bad, float(length[1]) * _SECONDS[length[2]]
    if paced and timeouts:
        found = f"wrk2's {timeouts:,} timeouts count idle connections too, and are no count of requests"
        run.doubts.append((found, "they are left out of the error rate"))
    # Variants may be on different hosts, but another path is other work.
    run.private = find(r"test @ \w+://[^/\s]*/?(\S*)", block)
    run.settings = runs.given(connections=find(r"threads and (\d+) connections", block))
    run.load = "fixed" if paced else "max"
    return run


def _beyond(statistic: str) -> float:
    """wrk leaves late responses out of its latencies, so with a larger share of them this one is too low."""
    return 1 - float(statistic[1:]) / 100 if statistic[0] == "p" else _LATE_SHARES[statistic]


TOOL = Tool("wrk", (_START, "Thread Stats +Avg"), read, tallies=(_START,), most=MORE_LOG_RUNS)
