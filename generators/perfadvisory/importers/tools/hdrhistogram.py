"""HdrHistogram's percentile distribution (.hgrm), as text or CSV. It does not state its unit."""

import re
from collections.abc import Iterator

from perfadvisory.importers import runs
from perfadvisory.importers.runs import NUMBER, Refusal, Run, Tool, find

_HEADER = r'Value"?[ ,]+"?Percentile"?[ ,]+"?TotalCount'
_ROW = re.compile(r"\n\s*(\d+(?:\.\d+)?)[ \t,]+([01]\.\d+)[ \t,]+\d+")
_NO_TITLE = re.compile(r"#\[|Percentile|^[\s\d.,%]+(?i:inf|infinity|[mu]?s)?\s*$")
_RANKS = ("50", "90", "95", "99", "99.9")


def read(text: str) -> Iterator[Run | Refusal]:
    found = list(runs.sections(_HEADER, text))
    for at, before, block in found:
        rows = [(value, float(rank)) for value, rank in _ROW.findall(block)]
        if not rows or rows[-1][1] != 1:
            yield runs.cut_off(at)
            continue
        # The file lists only some ranks. The first at or above the wanted one never understates.
        values = {
            f"p{goal}": next(v for v, rank in rows if rank >= round(float(goal) / 100, 6)) for goal in _RANKS
        }
        values |= {"max": rows[-1][0], "avg": find(rf"#\[Mean += +({NUMBER}),", block)}
        figures = [runs.latency(statistic, value, "") for statistic, value in values.items() if value]
        run = Run(at, figures, str(rows), "latency", workload="latency distribution")
        run.private = _title(before) if len(found) > 1 else ""
        yield run


def _title(before: str) -> str:
    """The words above a distribution. One file may hold reads and writes, or corrected and raw times."""
    lines = (line for line in reversed(before[-2000:].splitlines()) if not _NO_TITLE.search(line))
    return next(filter(None, (" ".join(re.findall(r"[^\W\d]{2,}", line)) for line in lines)), "")


TOOL = Tool("hdrhistogram", (_HEADER,), read)
