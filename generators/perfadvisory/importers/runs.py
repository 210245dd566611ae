"""What a tool's module finds in a log, and the helpers that those modules share."""

import functools
import itertools
import json
import math
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from perfadvisory import limits
from perfadvisory.messages import listed
from perfadvisory.metrics.recognition import STATISTICS
from perfadvisory.model import Load

NUMBER = r"\d+(?:\.\d+|)(?:[eE][-+]?\d+|)"  # an empty branch is faster than ?
# Each further metric weakens the correction for multiple tests, so an advisory gets only these.
MAIN_STATISTICS = ("avg", "p95", "p99")
_compiled = functools.cache(re.compile)
_STATISTICS = STATISTICS | {"med": "p50"}
OUTCOMES = ("failed", "timeout")


class Figure(NamedTuple):
    metric: str
    unit: str
    value: str  # as printed, so that no precision is invented; a bound starts with "<" or ">"; or an outcome
    main: bool = True
    better: str = ""  # only where the name does not settle it


class Progress(NamedTuple):
    """One metric of one run, interval by interval. Intervals are never runs."""

    metric: str  # "throughput", in the unit of the run's own, or a latency such as "latency p95"
    unit: str
    seconds: Sequence[str] | range  # when each interval ended, since the run began; rising
    values: Sequence[str]  # for that interval alone; "" where it has none, as latency in a stall


@dataclass(slots=True)
class Run:
    """One finished run. Runs are repeats only if tool, workload, private, mix and load agree."""

    at: int  # where its summary starts in the text
    figures: list[Figure]
    evidence: str  # the part of the log whose numbers tell this run from any other
    kind: str = ""  # names its scenario when the user does not: "read-only"
    test: str = ""  # one of several tests of an invocation; always part of the scenario's name
    workload: str = ""  # words that are safe to publish
    private: str = ""  # what else defines the workload. It may hold a password, and is only ever hashed.
    mix: tuple[float, ...] = ()  # shares of operations, which vary a little between repeats
    operations: float = 0  # how many the mix was taken from
    settings: dict[str, str] = field(default_factory=dict)  # threads, clients, connections, rate
    load: Load | None = None
    variant: str = ""  # where one log compares several things
    system: str = ""  # what was tested, as far as the log says; repeats must agree on it
    version: str = ""  # of the database
    tool_version: str = ""
    failed: float = 0  # the share of operations, from 0 to 1
    progress: list[Progress] = field(default_factory=list)
    label: str = ""  # of this repeat, where one log numbers several runs of one test
    # What the log states apart from its rate, so that the rate can be checked. Zero if it does not.
    completed: float = 0  # successful operations, of the kind that throughput counts
    seconds: float = 0  # the time that they took
    parts: float = 0  # the sum of the rates of each kind of operation, as throughput counts them
    doubts: list[tuple[str, str]] = field(default_factory=list)  # warnings: what was found, and the remedy

    def blend(self, counts: Mapping[str, float]) -> None:
        """Describe the workload by how many operations of each kind it had."""
        self.kind, self.workload = _blend_names(*counts)
        self.mix = mix_of(counts)


@functools.lru_cache(maxsize=256)
def _blend_names(*operations: str) -> tuple[str, str]:
    return "-".join(sorted(operations)), " and ".join(sorted(operations))


class Refusal(NamedTuple):
    """Why a run yields no figures. Some doubts, such as a false start, spoil nothing and only warn."""

    at: int
    found: str
    remedy: str = "mend the cause and run the benchmark again"
    only_warns: bool = False


@dataclass(frozen=True, slots=True)
class Tool:
    name: str
    # Any of these patterns identifies the tool. Each starts with plain text, which keeps the search fast.
    marks: tuple[str, ...]
    read: Callable[[str], Iterator[Run | Refusal]]
    # Each of these matches at most once for each result, so that too many are refused before any is read.
    tallies: tuple[str, ...] = ()
    most: int = limits.LOG_RUNS  # results in one log
    database: str = ""  # if the tool serves only one
    runs_commands: bool = False  # the command is what differs between variants
    # It watches the server and makes no load. Its figures join the run that has the same labels.
    monitors: bool = False
    # Patterns for how the names of one run's files end, from the best to import to the worst.
    files: tuple[str, ...] = ()


def cut_off(at: int) -> Refusal:
    return Refusal(at, "the summary is cut off", "import the whole log")


def left_out(at: int, found: str, remedy: str = "it is left out") -> Refusal:
    return Refusal(at, found, remedy, only_warns=True)


def unfinished(at: int) -> Refusal:
    """A false start, or a run that was stopped, beside runs that finished."""
    return left_out(at, "this run printed no summary")


def unfinished_after(end: int, start: str, text: str) -> list[Refusal]:
    """The run, if any, whose `start` follows the last summary, which is at `end` unless there is none."""
    started = end and _compiled(start).search(text, end)
    return [unfinished(started.start())] if started else []


def unread(what: str, names: Iterable[str]) -> list[tuple[str, str]]:
    """A doubt about the figures that are not read, if there are any."""
    left = listed(sorted(names))
    return [(f"the {what} {left} are not read", "to compare them, put them in a table")] if left else []


def is_json(text: str) -> bool:
    return bool(re.match(r"\s*\{", text))


def document(text: str) -> Any:
    """JSON with its numbers as printed."""
    return json.loads(text, parse_float=str, parse_int=str)


def find(pattern: str, text: str) -> str:
    """The first group of the first match, or an empty string."""
    match = _compiled(pattern).search(text)
    return match[1] if match else ""


def last(pattern: str, text: str) -> str:
    """The only group of the last match, or an empty string."""
    return str(found[-1]) if (found := _compiled(pattern).findall(text)) else ""


def count(pattern: str, text: str) -> int:
    """A whole number that the tool leaves out when it is zero."""
    match = _compiled(pattern).search(text)
    return int(match[1] or 0) if match else 0


def sections(pattern: str, text: str) -> Iterator[tuple[int, str, str]]:
    """For each match: where it starts, the text since the match before it, and the text up to the next."""
    starts = [match.start() for match in re.finditer(pattern, text)]
    for before, start, end in zip([0, *starts], starts, [*starts[1:], len(text)], strict=False):
        yield start, text[before:start], text[start:end]


def spans(pattern: str, text: str) -> Iterator[tuple[int, int]]:
    """The start and end of each part of the text, cut before each match."""
    return itertools.pairwise([0, *(match.start() for match in re.finditer(pattern, text)), len(text)])


def columns(pattern: str, text: str, start: int = 0, end: int = sys.maxsize) -> list[Sequence[str]]:
    """For each group of a pattern, its text in every match."""
    compiled = _compiled(pattern)
    if not (first := compiled.search(text, start, end)):
        return [()] * compiled.groups
    found: list[list[str]] = [[] for _ in range(compiled.groups)]
    # Where a column's figures repeat, a long log is read in little memory if equal ones are one string.
    seen: list[dict[str, str]] = [{} for _ in found]
    matches = map(re.Match.groups, compiled.finditer(text, first.start(), end), itertools.repeat(""))
    while some := list(itertools.islice(matches, 1000)):
        for column, known, cells in zip(found, seen, zip(*some, strict=True), strict=True):
            column += map(known.setdefault, cells, cells) if len(known) < 50_000 else cells
    return list(found)


@functools.lru_cache(maxsize=256)
def percentile(rank: str) -> str:
    """The statistic for "99.900" is "p99.9"."""
    return f"p{float(rank):.8g}"


@functools.lru_cache(maxsize=256)
def statistic(word: str) -> str:
    """Our name for a tool's "Median", "P99", "p(99)", "99th" or "99%". Empty if it is no statistic."""
    rank = find(rf"^(?:p\(?)?({NUMBER})(?:\)|%|th)?$", word.lower())
    return percentile(rank) if rank else _STATISTICS.get(word.lower(), "")


def latencies(
    times: Iterable[tuple[str, str]], unit: str, operation: str = "", *, main: bool = True
) -> list[Figure]:
    """The figures among a tool's words and values that are statistics of latency."""
    return [
        latency(name, value, unit, operation, main=main) for word, value in times if (name := statistic(word))
    ]


@functools.lru_cache(maxsize=50_000)  # latencies have few digits, so many runs share each figure
def latency(statistic: str, value: str, unit: str, operation: str = "", *, main: bool = True) -> Figure:
    """A printed zero means less than the last printed digit."""
    if value[:1] not in ("<", ">") and not float(value):
        decimals = len(value.partition(".")[2])
        value = f"<{10**-decimals:.{decimals}f}"
    return Figure(_latency_name(operation, statistic), unit, value, main and statistic in MAIN_STATISTICS)


@functools.lru_cache(maxsize=1024)
def _latency_name(operation: str, statistic: str) -> str:
    return f"{operation} latency {statistic}".strip()


def throughput(value: str, unit: str, failed: float = 0) -> Figure:
    """Successful operations only: `failed` is the share of the printed rate that did not succeed."""
    return Figure("throughput", unit, f"{float(value) * (1 - failed):.10g}" if failed else value)


def no_result(metric: str, unit: str, outcome: Literal["failed", "timeout"] = "failed") -> Figure:
    """A test that gave no figure, which is a result too. Its run's `failed` stays zero."""
    return Figure(metric, unit, outcome)


def error_rate(failed: float) -> Figure:
    return Figure("error rate", "%", f"{100 * failed:.6g}")


def rates(value: str, unit: str, failed: float) -> list[Figure]:
    """Throughput and error rate, from a printed rate that counts failures too."""
    return [throughput(value, unit, failed), error_rate(failed)]


def share(part: float, whole: float) -> float:
    return min(1.0, part / whole) if whole else float(part > 0)


def mix_of(counts: Mapping[str, float]) -> tuple[float, ...]:
    """Each operation's share, in the order of their names."""
    total = math.fsum(counts.values())
    return tuple([share(counts[name], total) for name in sorted(counts)])


def given(**settings: str) -> dict[str, str]:
    """The settings that the log states. To every tool, a rate of zero means no limit."""
    return {name: value for name, value in settings.items() if value and float(value)}
