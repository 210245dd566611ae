"""HammerDB's timed TPROC-C test, and TPROC-H."""

import re
import statistics
from collections import defaultdict
from collections.abc import Iterator

from perfadvisory.importers import intervals, queries, runs
from perfadvisory.importers.runs import NUMBER, Figure, Refusal, Run, Tool

_RESULT = re.compile(r"System achieved (?:(\d+) NOPM from (\d+) [\w ]*?TPM|(\d+) [\w ]*?TPM at (\d+) NOPM)")
_START = "Beginning rampup time"
# Unless errors are raised, a query that fails prints the database's message, and then its time as usual.
_QUERY = re.compile(
    rf"Vuser (\d+):(?:query (\d+) completed in ({NUMBER}) seconds|(Executing Query)"
    r"|.*?(?:Query Failed|ORA-\d{5}|SQL\d{4,5}N|\[Microsoft\]))"
)
_FAILURE = re.compile("FINISHED FAILED|Error in Virtual User")
_JOB = re.compile("ALL VIRTUAL USERS COMPLETE|Hammerdb Log @")
_COUNTER = r"\n *(\d+) [A-Za-z2 ]+ tpm\b"
_TIMING = re.compile(r'"([A-Z]+)": *\{\s*("elapsed_ms"[^}]*)\}')
_STOPPED = "virtual users stopped with errors"


def read(text: str) -> Iterator[Run | Refusal]:
    version = runs.find(r"HammerDB CLI v([\d.]+)", text[:10_000])
    unpaced = set(re.findall(r"keyandthink(?:\"?\s*[=:]| from \w+ to)\s*\"?(\w+)", text)) == {"false"}
    # A user that cannot connect fails before the ramp-up is announced.
    early = False
    for start, end in runs.spans(_START, text):
        block = text[start:end]
        jobs = [job.start() for job in _JOB.finditer(block)]
        failures = [failure.start() for failure in _FAILURE.finditer(block)]
        lost = early or any(at < min(jobs, default=len(block)) or not start for at in failures)
        for run in _transactions(start, block):
            if isinstance(run, Run):
                run.tool_version, run.load = version, "max" if unpaced else None
            yield Refusal(run.at, _STOPPED) if lost else run
        early = any(at > max(jobs, default=len(block) if start else -1) for at in failures)
    yield from _queries(text)


def _transactions(start: int, block: str) -> Iterator[Run | Refusal]:
    results = list(_RESULT.finditer(block))
    if block.count("System achieved ") > len(results):
        yield runs.cut_off(start + block.rindex("System achieved "))
    elif not results and block.startswith(_START):
        yield runs.unfinished(start)
    seen = set()
    for index, result in enumerate(results):
        # Scripts print a job's result again when they end.
        if result[0] in seen:
            continue
        seen.add(result[0])
        before = block[results[index - 1].end() if index else 0 : result.start()]
        later = (other.start() for other in results[index:] if other[0] != result[0])
        yield _run(start + result.start(), result, before, block[result.end() : next(later, len(block))])


def _run(at: int, result: re.Match[str], before: str, after: str) -> Run | Refusal:
    orders, transactions = result[1] or result[4], result[2] or result[3]
    figures = [runs.throughput(orders, "orders/min")]
    # Each database counts its transactions in its own way, so only new orders compare.
    if int(transactions):  # zero where the database's counter could not be read
        figures.append(Figure("transaction throughput", "tx/min", transactions, main=False))
    evidence = " ".join([*before[-3000:].splitlines()[-6:], result[0]])
    run = Run(at, figures, evidence, "tproc-c", workload="TPROC-C")
    ending = before[-20_000:]
    ending = ending[ending.rfind("\n", 0, ending.find(" configured")) + 1 :]
    users = runs.last(r"(?<!\d)(\d+) Active (?:Virtual Users|Sessions) configured", ending)
    if not users and (monitored := runs.last(r"(?<!\d)(\d+) Virtual Users configured", ending)):
        users = str(int(monitored) - 1)  # early versions count the monitor too
    run.settings = runs.given(clients=users)
    run.system = re.sub(r".*\d |TPM.*", "", result[0].partition(" at ")[0])
    if "SUMMARY OF" in after:
        profile = after.partition("SUMMARY OF")[2].partition("+-+-")[0]
        for procedure in profile.split("PROC: ")[1:]:
            times = re.findall(rf"\b(MIN|AVG|MAX|P\d\d): ({NUMBER})ms", procedure)
            if "RATIO" not in procedure:
                return runs.cut_off(at)
            run.figures += runs.latencies(times, "ms", procedure.split()[0].lower())
    elif timings := _TIMING.findall(after):
        for name, cells in dict(timings).items():
            times = re.findall(rf'"(min|avg|max|p\d\d)_ms": *"({NUMBER})"', cells)
            run.figures += runs.latencies(times, "ms", name.lower())
    elif "|PERCENTILES" in before or "> PROC: " in after:
        found = "these percentiles are no summary of all virtual users, and are left out"
        run.doubts.append((found, "use xtprof, and keep the end of its log"))
    if "Timing Data Incomplete" in after and len(run.figures) > 2:
        run.doubts.append(("some virtual users are missing from the latencies", "raise xt_gather_timeout"))
    if errors := before.count("Procedure Error"):
        found = f"{errors} procedures failed, out of a number that is not stated"
        run.doubts.append((found, "check the log"))
    timed = re.search(r"Timing test period of (\d+)", before)
    if timed and (counter := runs.columns(_COUNTER, before, timed.end(), before.rfind("Test complete"))[0]):
        progress = intervals.evenly("transaction throughput", "tx/min", 60 * int(timed[1]), counter)
        intervals.keep_secondary(run, progress)
    return run


def _queries(text: str) -> Iterator[Run | Refusal]:
    """Users run at the same time, so they are no repeats: a query's time is their mean."""
    if " completed in " not in text:
        return
    for at, end in runs.spans(_JOB.pattern, text):
        job = text[at:end]
        times, users = _query_times(job)
        finished = set(re.findall(r"Vuser (\d+):Completed \d+ query set", job))
        if times and _FAILURE.search(job):
            yield Refusal(at, _STOPPED)
        elif users - finished or len(set(map(len, times.values()))) > 1:
            yield runs.cut_off(at)
        else:
            if " refresh complete in " in job:
                found = "the times of the refresh functions are no query's"
                yield runs.left_out(at, found, "they are left out")
            evidence = str([values[:3] for values in times.values()])
            for number, values in sorted(times.items()):
                run = queries.timed(at, "TPROC-H", f"Q{number}", [queries.elapsed(_mean(values))], evidence)
                run.settings = {"clients": str(len(users))}
                yield run


def _query_times(job: str) -> tuple[dict[int, list[str]], set[str]]:
    """Each query's times, which are empty where it failed, and the users that ran them."""
    times: dict[int, list[str]] = defaultdict(list)
    failing: dict[str, bool] = {}
    users = set()
    for user, query, seconds, starts in map(re.Match.groups, _QUERY.finditer(job)):
        if query:
            times[int(query)].append("" if failing.pop(user, False) else seconds)
            users.add(user)
        else:
            failing[user] = not starts
    return times, users


def _mean(times: list[str]) -> str | None:
    if not all(times):
        return None
    return times[0] if len(times) == 1 else f"{statistics.fmean(map(float, times)):.3f}"


TOOL = Tool("hammerdb", (r"Vuser \d+:", r"System achieved \d+ [\w ]*(?:NOPM|TPM)"), read, tallies=(_START,))
