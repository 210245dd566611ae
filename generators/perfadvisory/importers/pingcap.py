"""The rows of measurements that go-tpc and go-ycsb print, in their plain, table and JSON styles."""

import json
import re
from collections.abc import Iterator
from functools import lru_cache

from perfadvisory.importers import runs
from perfadvisory.importers.runs import NUMBER

# Cells by their headings in lower case, such as "count" and "99th(ms)".
Row = dict[str, str]
# A row ends with its last cell, since a web page may have joined the lines.
_PLAIN = re.compile(
    r"(?:(\[\w+\]) +)?([A-Za-z][\w-]*) *- ((?=Takes\(s\)|Count)(?:[\w.()]++: [^\s,]*+(?:, *)?)*)"
)
_CELL = re.compile(rf"([\w.()]++): ({NUMBER})")


def rows(block: str) -> Iterator[Row]:
    headings: list[str] = []
    for line in block.splitlines():
        if plain := _PLAIN.findall(line):
            for prefix, operation, figures in plain:
                yield {"prefix": prefix, "operation": operation, **dict(_CELL.findall(figures.lower()))}
        elif line.lstrip().startswith('[{"'):
            yield from ({key.lower(): str(cell) for key, cell in row.items()} for row in json.loads(line))
        elif line.count("|") > 3:
            parts = [cell.strip() for cell in line.strip().strip("|").split("|")]
            if "OPERATION" in parts:
                # The table's writer turns the point in "99.9th" into a space, in some versions.
                headings = [re.sub(r"(?<=\d) (?=\d)", ".", part).replace(" ", "").lower() for part in parts]
            elif headings:
                yield dict(zip(headings, parts, strict=False))


def whole(summary: list[Row]) -> bool:
    """Whether each row has all the columns of the first, and its percentiles."""
    return bool(summary) and all(
        row.keys() == summary[0].keys() and "p99.9" in latencies(row) for row in summary
    )


def latencies(row: Row) -> dict[str, str]:
    return {name: cell for heading, cell in row.items() if (name := _statistic(heading))}


@lru_cache(maxsize=256)
def _statistic(heading: str) -> str:
    return runs.statistic(runs.find(r"^(.*)\([um]s\)$", heading))
