"""HdrHistogram's percentile distribution (.hgrm), as text or CSV. It does not state its unit."""

import math
import operator
import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from perfadvisory.importers import runs
from perfadvisory.importers.runs import NUMBER, Refusal, Run, Tool, find
from perfadvisory.limits import MORE_LOG_RUNS

_HEADER = r'Value"?[ \t,]+"?Percentile"?[ \t,]+"?TotalCount'
_ROW = r"\n[ \t]*+(\d++(?:\.\d++)?)[ \t,]++([01]\.\d++)[ \t,]++(\d+)"
_NO_TITLE = re.compile(r"#\[|Percentile|^[\s\d.,%]+(?i:inf|infinity|[mu]?s)?\s*$")
_RANKS = ("50", "90", "95", "99", "99.9")


class _Rows(NamedTuple):
    values: Sequence[str]
    ranks: Sequence[str]
    counts: Sequence[str]


def read(text: str) -> Iterator[Run | Refusal]:
    found = list(runs.sections(_HEADER, text))
    for at, before, block in found:
        rows = _Rows(*runs.columns(_ROW, block))
        if not rows.ranks or float(rows.ranks[-1]) != 1:
            yield runs.cut_off(at)
            continue
        values = {f"p{goal}": _value(rows, float(goal) / 100) for goal in _RANKS}
        values |= {"max": rows.values[-1], "avg": find(rf"#\[Mean += +({NUMBER}),", block)}
        figures = [runs.latency(statistic, value, "") for statistic, value in values.items() if value]
        evidence = "".join(map(operator.add, rows.values, map(_shortest, rows.ranks)))
        run = Run(at, figures, evidence, "latency", workload="latency distribution")
        run.private = _title(before) if len(found) > 1 else ""
        yield run


@lru_cache(maxsize=1024)
def _shortest(rank: str) -> str:
    return repr(float(rank))


def _value(rows: _Rows, goal: float) -> str:
    """The file lists only some ranks. The first at or above the wanted one is a bound if it is far above."""
    at = bisect_left(rows.ranks, round(goal, 6), key=float)
    value, rank, count = (column[at] for column in rows)
    near = 1 - float(rank) > (1 - goal) / 2 or int(count) <= math.ceil(goal * int(rows.counts[-1]))
    return value if near or rows.values[max(0, at - 1)] == value else f"<{value}"


def _title(before: str) -> str:
    """The words above a distribution. One file may hold reads and writes, or corrected and raw times."""
    lines = (line for line in reversed(before[-2000:].splitlines()) if not _NO_TITLE.search(line))
    return next(filter(None, (" ".join(re.findall(r"[^\W\d]{2,}", line)) for line in lines)), "")


TOOL = Tool("hdrhistogram", (_HEADER,), read, tallies=(_HEADER,), most=MORE_LOG_RUNS)
