"""arangobench. Of several runs it prints the fastest, the slowest and the median, which is the result."""

import re
from collections.abc import Iterator

from perfadvisory.importers import runs
from perfadvisory.importers.runs import NUMBER, Figure, Refusal, Run, Tool, count, find
from perfadvisory.limits import MORE_LOG_RUNS

_START = r"Total number of operations: \d+,"
_FAILED = r" (\d+) (?:arangob\w* )?request\(s\) failed"
# Failures are counted in a warning after the summary. This is the start of one, without its end.
_CUT_WARNING = re.compile(r"\s*\d{4}-[\d:TZ-]*(?: \[[\d-]*\]?)?(?: ?| W[A-Z]*(?!.*(?:failed|failures)).*)")


def read(text: str) -> Iterator[Run | Refusal]:
    for at, _, block in runs.sections(_START, text):
        result = block.rpartition("Printing median result")[2]
        rate = find(rf"Operations per second rate: ({NUMBER})", result)
        elapsed = find(rf"Elapsed time since start: ({NUMBER}) s", result)
        if not elapsed or not rate or "Printing fastest result" in result:
            yield runs.cut_off(at)
            continue
        if "runs produced failures" in block and "request(s) failed" not in block:
            yield Refusal(at, "requests failed, and their count is missing", "log standard error too")
            continue
        if _CUT_WARNING.fullmatch(block.rstrip().rpartition("\n")[2]):
            yield runs.cut_off(at)
            continue
        operations = count(r"operations: (\d+)", block)
        failed = runs.share(count(_FAILED, result) if "request(s) failed" in result else 0, operations)
        figures = [*runs.rates(rate, "ops/s", failed), Figure("elapsed time", "s", elapsed, main=False)]
        # "Time needed per operation" is only the inverse of the rate, and percentiles are for each thread.
        figures += runs.latencies(re.findall(rf"(Min|Avg|Max) [Rr]equest time: ({NUMBER}) ?ms", result), "ms")
        case = find(r"Test case: ([\w-]+)", block)
        workload = f"{case}, complexity " + find(r"complexity: (\d+)", block)
        run = Run(at, figures, result.partition("Elapsed time")[0], case, workload=workload, failed=failed)
        options = block.partition("Operations per second rate")[0]
        run.private = " ".join(re.findall(r"(?:keep alive|async|batch size|wait for sync): \w+", options))
        run.system = " ".join(re.findall(r"(?:replication factor|number of shards): \d+", options))
        run.settings = runs.given(concurrency=find(r"concurrency level \(threads\): (\d+)", block))
        run.load, run.completed, run.seconds = "max", operations * (1 - failed), float(elapsed)
        yield run


TOOL = Tool(
    "arangobench",
    (_START, r"\{bench\} starting threads"),
    read,
    database="ArangoDB",
    tallies=(_START,),
    most=MORE_LOG_RUNS,
)
