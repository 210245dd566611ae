"""The summaries and comparisons of Rally and OpenSearch Benchmark, as Markdown, CSV or text."""

import re
from collections import defaultdict
from collections.abc import Iterator

from perfadvisory.importers import grids, runs
from perfadvisory.importers.runs import NUMBER, Figure, Refusal, Run, Tool

_HEADING = (
    rf"Metric{grids.GAP}(?:Task|Operation){grids.GAP}(?:Value{grids.GAP}Unit|Baseline{grids.GAP}Contender)"
)
_METRIC = re.compile(
    r"(?:(min|mean|median|max)|([\d.]+)(?:th)? percentile) (throughput|latency|service time|processing time)"
)
_BANNER = "/ ____(_)___"  # a part of "Final Score", in large letters
_ENDING = r"\(took \d"
_MAIN = ("latency p50", "latency p90", "latency p99")

# A task's rows, by their metric in lower case.
Task = dict[str, dict[str, str]]


def read(text: str) -> Iterator[Run | Refusal]:
    for heading in re.finditer(_HEADING, text):
        yield from _table(text, heading.start())
    # Only the console shows where a report ends.
    if (banner := text.rfind(_BANNER)) >= 0 and not re.compile(_ENDING).search(text, banner):
        found = "the line that ends this report is missing, so its last tasks may be too"
        yield runs.left_out(banner, found, "check that the log is whole")


def _table(text: str, at: int) -> Iterator[Run | Refusal]:
    below = grids.rows(text, at)
    names = next(below)
    task_column = "Task" if "Task" in names else "Operation"
    labels = names.index(task_column) + 1
    cells, others = [], 0
    for line in below:
        if "Metric" in line or len(line) < 2:
            break
        metric = dict(zip(names, line, strict=False)).get("Metric", "").lower()
        if metric == "error rate" or _METRIC.fullmatch(metric):
            cells.append(line)
        else:
            others += 1
    tasks: dict[str, Task] = defaultdict(dict)
    for line in grids.with_points(cells, labels):
        row = dict(zip(names, line, strict=False))
        metric = row["Metric"].lower()
        if not any(row.get(name, "-") for name in ("Value", "Unit")):
            continue  # a report of all values also lists the percentiles that lack samples
        if not row.get("Unit"):
            yield runs.cut_off(at)
            return
        if row.get("Lap", "All") == "All":
            if metric in tasks[row[task_column]]:
                yield Refusal(at, "this table has a row twice", "give each report its own heading")
                return
            tasks[row[task_column]][metric] = row
    # Each task ends with its error rate, except in the earliest versions.
    counted = ["error rate" in task for task in tasks.values()]
    if counted and not counted[-1] and (any(counted) or task_column == "Task"):
        yield runs.cut_off(at)
        return
    if others and tasks:
        found = "such as those of the whole cluster, are no task's throughput, latency or errors"
        yield runs.left_out(at, f"{others} rows, {found}", "they are left out")
    for side in ("Value",) if "Value" in names else ("Baseline", "Contender"):
        evidence = " ".join(row[side] for task in tasks.values() for row in task.values())
        for name, task in tasks.items():
            run = Run(at, [], evidence, test=name, workload=name)
            if side != "Value":
                run.variant = run.system = side.lower()
            _add_figures(run, {metric: (row[side], row["Unit"]) for metric, row in task.items()})
            yield run


def _add_figures(run: Run, rows: dict[str, tuple[str, str]]) -> None:
    rate_unit = rows.get("median throughput", ("", ""))[1]
    for metric, (value, unit) in rows.items():
        if value in ("", "None"):
            continue
        if not re.fullmatch(NUMBER, value):
            raise ValueError(value)
        if not (parts := _METRIC.fullmatch(metric)):
            run.failed = float(value) / 100
            run.figures.append(Figure("error rate", "%", value))
            continue
        statistic = parts[1] or ("max" if float(parts[2]) == 100 else runs.percentile(parts[2]))
        name = f"{parts[3]} {statistic}".replace("throughput median", "throughput").replace("mean", "avg")
        if parts[3] == "throughput":
            # A request that failed as a whole adds nothing to the rate. Two decimals are printed.
            unit, value = rate_unit or unit, value if float(value) else "<0.01"
        # A task of one request has only a maximum.
        only = name == "latency max" and sum(other.endswith("latency") for other in rows) == 1
        run.figures.append(Figure(name, unit, value, main=name in ("throughput", *_MAIN) or only))
    if run.failed and rate_unit == "docs/s":
        found = f"bulk requests of {run.test} had errors, and its throughput may count rejected documents"
        run.doubts.append((found, "mend the cause and run the benchmark again"))


TOOL = Tool("rally", (_HEADING,), read, tallies=(_HEADING,))
