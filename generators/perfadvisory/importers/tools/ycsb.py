"""YCSB's text and JSON exporters."""

import re
from collections import defaultdict
from collections.abc import Iterator

from perfadvisory.importers import runs
from perfadvisory.importers.runs import NUMBER, Refusal, Run, Tool

# Histogram buckets and time series, which can fill most of a log, never match.
_TEXT = re.compile(rf"\], *([A-Za-z][^,\n]*|[\d.]+(?:th|st|nd|rd)?Percentile[^,\n]*), *({NUMBER})")
_JSON = re.compile(
    rf'"metric"\s*:\s*"([^"]*)",\s*"measurement"\s*:\s*"([^"]*)",\s*"value"\s*:\s*({NUMBER})\s*}}'
)
_LATENCY = re.compile(r"(Average|Max|[\d.]+)(?:th|st|nd|rd)?(?:Percentile)?Latency\([um]s\)")
_RAW_LATENCY = re.compile(r"p?(Average|Max|(?<=p)[\d.]+)")  # measurementtype=raw, always in µs
_COMMAND = r"(?:Command line:|ycsb(?:\.sh|\.bat)? (?=run |load ))(.*(?:\\\n.*)*)"
_WORKLOAD = re.compile(
    r"-P +(?:\S*[/\\])?(\S+)|\b((?:\w+proportion|\w+distribution|recordcount|field(?:count|length)"
    r"|maxscanlength|(?:read|write)allfields|hotspot\w+)=\S+)"
)
# These may be what variants differ in, but repeats may not.
_SYSTEM = re.compile(r"-db +[\w.]+|(?i:consistency_?level|writeconcern|readpreference|batchsize)=\w+")
_SUCCESS = ("Return=OK", "Return=BATCHED_OK", "Return=0")
_NOT_WORK = re.compile(r"OVERALL|TOTAL_GC|(Intended-)?(CLEANUP|VERIFY|INIT)")

Summary = dict[str, dict[str, str]]


def read(text: str) -> Iterator[Run | Refusal]:
    summaries: list[tuple[int, Summary]] = []
    for at, section, name, value in _rows(text):
        if name.startswith("RunTime"):
            summaries.append((at, defaultdict(dict)))
        if not summaries or name in summaries[-1][1][section]:
            found = "these lines were picked out of several runs, and nothing says which belong together"
            yield Refusal(at, found, "import the whole logs")
            return
        summaries[-1][1][section][name] = value
    last_line = text[-200:].rstrip().rpartition("\n")[2].strip()
    if summaries and re.fullmatch(r"\[[A-Z-]*(\](,[^,]*,?)?)?", last_line):
        yield runs.cut_off(summaries.pop()[0])
    previous = 0
    for at, summary in summaries:
        yield from _run(at, summary, text[previous:at])
        previous = at


def _rows(text: str) -> Iterator[tuple[int, str, str, str]]:
    for row in _JSON.finditer(text):
        if not row[2].lstrip(">").isdigit():
            yield row.start(), row[1], row[2], row[3]
    for row in _TEXT.finditer(text):
        section = text[max(0, row.start() - 60) : row.start()].rpartition("[")[2]
        if re.fullmatch(r"[A-Z][\w% -]*", section):
            yield row.start(), section, row[1], row[2]


def _run(at: int, summary: Summary, before: str) -> Iterator[Run | Refusal]:
    rate = summary["OVERALL"].get("Throughput(ops/sec)")
    sections = {name: rows for name, rows in summary.items() if not _NOT_WORK.match(name)}
    # Only calls to the database have return codes. Other sections time the same calls again.
    calls = {name: _returns(rows) for name, rows in sections.items() if any("Return=" in key for key in rows)}
    if not rate or not calls or any(name.isalpha() and name not in calls for name in sections):
        yield runs.cut_off(at)
        return
    counts = {name.lower(): good + bad for name, (good, bad) in calls.items()}
    total = sum(counts.values())
    expected = float(rate) * float(summary["OVERALL"].get("RunTime(ms)", 0)) / 1000
    if total < expected * 2 / 3 or ("READ-MODIFY-WRITE" in sections and "UPDATE" not in calls):
        yield runs.cut_off(at)
        return
    if total < expected * 0.999:
        # Some workloads do not time every operation that they count.
        found = f"the summary lists only {total / expected:.1%} of the run's operations"
        yield Refusal(at, found, "check that the log is whole", only_warns=True)
    failed = runs.share(sum(bad for _, bad in calls.values()), total)
    figures = [runs.throughput(rate, "ops/s", failed), runs.error_rate(failed)]
    for name, rows in sections.items():
        call = name.removeprefix("Intended-")
        if call == "READ-MODIFY-WRITE" or calls.get(call, (0, 0))[0]:
            figures += _latencies(name.lower().replace("intended-", "intended "), rows)
    if "READ-MODIFY-WRITE" in sections:
        counts["read-modify-write"] = float(sections["READ-MODIFY-WRITE"].get("Operations", 0))
    run = Run(at, figures, str(summary), "-".join(sorted(counts)), workload=runs.mix_in_words(counts))
    run.mix, run.operations, run.failed = runs.mix_of(counts), total, failed
    run.tool_version = runs.last(r"YCSB Client (\d[\w.-]*)", before)
    if command := runs.last(_COMMAND, before):
        run.private = " ".join(sorted({file or setting for file, setting in _WORKLOAD.findall(command)}))
        run.system = " ".join(sorted(set(_SYSTEM.findall(command))))
        run.settings = runs.given(
            threads=runs.last(r"(?:-threads +|\bthreadcount=)(\d+)", command),
            rate=runs.last(r"(?:-target +|\starget=)(\d+)", command),
        )
        run.load = "fixed" if "rate" in run.settings else "max"
    yield run


def _returns(rows: dict[str, str]) -> tuple[float, float]:
    """Successes and failures."""
    codes = {name: float(value) for name, value in rows.items() if name.startswith("Return=")}
    good = sum(codes.pop(name, 0) for name in _SUCCESS)
    bad = sum(codes.values())
    # A log that was cut inside its last number still has the right count of operations above it.
    return max(good, float(rows.get("Operations", 0)) - bad) if good else 0, bad


def _latencies(operation: str, rows: dict[str, str]) -> Iterator[runs.Figure]:
    for name, value in rows.items():
        if match := _LATENCY.fullmatch(name) or _RAW_LATENCY.fullmatch(name):
            statistic = {"Average": "avg", "Max": "max"}.get(match[1]) or runs.percentile(match[1])
            yield runs.latency(statistic, value, "ms" if name.endswith("(ms)") else "µs", operation)


TOOL = Tool("ycsb", (r"\[OVERALL\],", '"OVERALL",', r"YCSB Client \d", "DBWrapper: report latency"), read)
