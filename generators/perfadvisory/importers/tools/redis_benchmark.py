"""redis-benchmark and valkey-benchmark: the full report, -q and --csv."""

import csv
import re
from collections.abc import Collection, Iterator
from itertools import islice

from perfadvisory.importers import intervals, runs
from perfadvisory.importers.runs import NUMBER, Refusal, Run, Tool, find
from perfadvisory.limits import MORE_LOG_RUNS

# A title is not escaped, so a CSV row is read from its right end.
_CSV = re.compile(rf'"(.*?)"((?:,"{NUMBER}"){{7}}|(?<!\.\d\d")(?<!\.\d\d\d"),"\d+\.\d\d")')
_HEADER = r'rps"? *([,;\t]) *"?avg_latency_ms'
_QUIET = re.compile(rf"(.*): ({NUMBER}) requests per second(?:, p50=({NUMBER}) msec)?")
_SUMMARY = re.compile(r"avg +min +p50 +p95 +p99 +max\s+((?:[\d.]+[ \t]+){5}\d+\.\d{3})")
_PROGRESS = r": rps=([\d.]+) \(overall: [\d.]+\) avg_msec=(\d[\d.]*)?"
_PROGRESS_SECONDS = 0.25
_SHORTEST_TIMELINE = 5  # seconds; in less, such brief intervals show only noise
# Valkey's --rps limits the rate, and only its full report says so. Its progress lines end in a count.
_MAY_LIMIT = (" --rps ", r"\) \d+ requests")
_SHOWS_NO_LIMIT = (": rps=", "redis-benchmark +-", "valkey-benchmark +-")
_ERRORS = ("Error from server", "Could not connect to Redis", "Could not connect to server")
_STATISTICS = ("avg", "min", "p50", "p95", "p99", "max")
_BUILT_IN = re.compile(
    r"(PING_INLINE|PING_M?BULK|PING|[SG]ET|INCR|[LR]PUSH|[LR]POP|SADD|HSET|SPOP|ZADD|ZPOPMIN|XADD|M[SG]ET"
    r"|FUNCTION LOAD|FCALL|LRANGE(?:_\d+)?)"
    r"( \((?:\d+ keys|first \d+ elements|needed to benchmark LRANGE|multi bulk)\))?"
)


def read(text: str) -> Iterator[Run | Refusal]:
    if errors := [text.index(error) for error in _ERRORS if error in text]:
        yield Refusal(min(errors), "the server answered with errors, which the rates would count as work")
        return
    full = "requests completed in" in text
    unsure = not full and (_has(_MAY_LIMIT, text) or not _has(_SHOWS_NO_LIMIT, text))
    previous = 0
    tests: dict[tuple[str, str], Run] = {}
    for run in _reports(text) if full else _lines(text):
        if isinstance(run, Refusal):
            yield run
            continue
        run.progress, previous = _progress(text, previous, run.at), run.at
        # A result without latencies is from before 6.2, and so from before Valkey.
        if unsure and len(run.figures) > 1:
            run.load = None
        if (run.test, run.private) in tests:
            yield from _pass(tests.values())
            tests = {}
        tests[run.test, run.private] = run
    yield from _pass(tests.values())
    yield from runs.unfinished_after(previous, ": rps=", text)


def _has(marks: tuple[str, ...], text: str) -> bool:
    return any(re.search(mark, text) for mark in marks)


def _pass(tests: Collection[Run]) -> Collection[Run]:
    """One test prints too few digits to tell two runs apart, so its whole pass is the evidence."""
    evidence = " ".join(run.evidence for run in tests)
    for run in tests:
        run.evidence = evidence
    return tests


def _progress(text: str, begin: int, end: int) -> list[runs.Progress]:
    """The lines state no time, but a timer prints them."""
    if text.count(": rps=", begin, end) * _PROGRESS_SECONDS < _SHORTEST_TIMELINE:
        return []
    rates, latencies = runs.columns(_PROGRESS, text, begin, end)
    start = 1 if rates and not float(rates[0]) else 0  # the line that it prints before any request
    seconds = [str(number * _PROGRESS_SECONDS) for number in range(1, len(rates) + 1 - start)]
    return intervals.timeline(seconds, rates[start:], "req/s", ("latency avg", "ms", latencies[start:]))


def _reports(text: str) -> Iterator[Run | Refusal]:
    for at, end in islice(runs.spans(r"====== (?=.* ======)", text), 1, None):
        block = text[at:end]
        # Valkey's table of request rates has the same headings.
        latencies = find(_SUMMARY.pattern, block.partition("latency summary")[2]).split()
        near = max(0, block.find(" requests per second") - 30)
        rate = find(rf"({NUMBER}) requests per second", block[near:])
        if not rate or ("throughput summary" in block and not latencies):
            yield runs.cut_off(at)
            continue
        run = _run(at, find(r"====== (.*) ======", block), rate, latencies)
        run.evidence = f"{rate} {find(_SUMMARY.pattern, block)}"
        options = block[:1000]
        run.settings = runs.given(
            clients=find(r"(\d+) parallel clients", options), rate=find(r"target RPS: (\d+)", options)
        )
        run.load = "fixed" if "rate" in run.settings else "max"
        if length := re.search(rf"(\d+) requests completed in ({NUMBER}) seconds", options):
            run.completed, run.seconds = int(length[1]), float(length[2])
        if payload := find(r"(\d+) bytes payload", options):
            run.workload += f", {payload}-byte values"
        if "keep alive: 0" in options:
            run.workload += ", a new connection for each request"
        yield run


def _lines(text: str) -> Iterator[Run | Refusal]:
    separator = find(_HEADER, text)
    # Progress lines, and the blanks that erase them, are most of a long log.
    for match in re.finditer(r"(?m)^(?![ \t]*+$|[^\n:]*+: rps=(?!.* per second)).+", text):
        at, line = match.start(), match[0]
        if line.rstrip().endswith('"') and (row := _CSV.fullmatch(line.strip())):
            rate, *latencies = row[2].replace('"', "").split(",")[1:]
            yield _run(at, row[1], rate, latencies)
        elif " requests per second" in line and (row := _QUIET.fullmatch(line.strip())):
            run = _run(at, row[1], row[2], [row[3]] if row[3] else [], ("p50",))
            run.figures = [figure._replace(main=True) for figure in run.figures]
            yield run
        elif (
            separator and line.count(separator) >= 7 and re.search(r"\d", line) and "_latency_ms" not in line
        ):
            yield _saved_row(at, line, separator)
        elif " requests per second" in line or re.match(r'\s*"(?!test"|").*?","\d[\d.]*("|$)', line):
            yield _unreadable(at)


def _saved_row(at: int, line: str, separator: str) -> Run | Refusal:
    """A row as a spreadsheet saves it again."""
    title, *cells = (cell.strip() for cell in next(csv.reader([line.strip()], delimiter=separator)))
    figures = [cell if separator == "," else cell.replace(",", ".") for cell in cells[:7]]
    # The rate has two decimals, so three would be thousands.
    if line.count('"') % 2 or not re.fullmatch(rf"\d+(\.\d\d?)?( {NUMBER}){{6}}", " ".join(figures)):
        return _unreadable(at)
    return _run(at, title, figures[0], figures[1:])


def _unreadable(at: int) -> Refusal:
    return Refusal(at, "this result is cut off or is no number", "import the output as the tool wrote it")


def _run(at: int, title: str, rate: str, times: list[str], names: tuple[str, ...] = _STATISTICS) -> Run:
    figures = [runs.throughput(rate, "req/s"), *runs.latencies(zip(names, times, strict=False), "ms")]
    run = Run(at, figures, " ".join([rate, *times]), load="max")
    title = title.strip().replace("PING_BULK", "PING_MBULK")
    if known := _BUILT_IN.fullmatch(title):
        run.test = known[1].lower() + ("-for-lrange" if "needed" in title else "")
        run.workload = title
    else:
        # Any other title is the user's own command line.
        run.test, run.workload, run.private = "custom", "custom command", title
    return run


_MARKS = (
    r" requests completed in [\d.]+ seconds",
    r": (?:[\d.,]+|inf) requests per second(?:, p50|\s*\n)",
    _HEADER,
    r'\n"[^"\n]+","\d+\.\d\d"(?:,"\d+\.\d{3}"){6}\s*\n',  # under any headings
    r'\A\s*(?:[^"\n]*\n){0,5}"[^\n]+","\d+\.\d\d"(?:,"\d+\.\d{3}"){0,6}\s*\n',
    "Could not connect to Redis",
)
TOOL = Tool(
    "redis-benchmark",
    _MARKS,
    read,
    database="Redis",
    tallies=(" requests per second", r'"\n(?<=\d"\n)'),
    most=MORE_LOG_RUNS,
)
