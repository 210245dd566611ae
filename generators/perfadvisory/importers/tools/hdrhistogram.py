"""HdrHistogram's percentile distribution (.hgrm), as text or CSV. It does not state its unit."""

import re
from collections.abc import Iterator

from perfadvisory.importers import runs
from perfadvisory.importers.runs import NUMBER, Refusal, Run, Tool, find

_HEADER = r'Value"?[ ,]+"?Percentile"?[ ,]+"?TotalCount'
_ROW = re.compile(r"\n\s*(\d+(?:\.\d+)?)[ \t,]+([01]\.\d+)[ \t,]+\d+")
_RANKS = ("50", "90", "95", "99", "99.9")


def read(text: str) -> Iterator[Run | Refusal]:
    for at, _, block in runs.sections(_HEADER, text):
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
        yield Run(at, figures, str(rows), "latency", workload="latency distribution")


TOOL = Tool("hdrhistogram", (_HEADER,), read)
