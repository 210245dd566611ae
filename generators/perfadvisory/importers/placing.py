"""Giving each run its scenario and run label, so that nothing is pooled or counted twice."""

import itertools
import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from perfadvisory.importers.batch import Batch, Point
from perfadvisory.importers.identity import Workload, digest
from perfadvisory.importers.ledger import Ledger
from perfadvisory.importers.logs import Result
from perfadvisory.messages import refusal


class Placed(NamedTuple):
    result: Result
    point: Point
    label: str


def place(results: Iterable[Result], ledger: Ledger, batch: Batch, *, across_workloads: bool) -> list[Placed]:
    """Add to the batch each run that the ledger does not hold. Returns where each run is, new or not."""
    placed = []
    occurrences: dict[tuple[Point, str, str], int] = {}
    for result in results:
        run, tool = result.run, result.tool
        run.variant = ledger.spelling(run.variant)
        workload = Workload.of(run, tool.name)
        scenario = _scenario(result, workload, ledger, across_workloads or tool.runs_commands)
        earlier = ledger.workloads.get(scenario, {}).get(run.variant, workload)
        if earlier.system != workload.system and earlier.system and workload.system:
            found = f"this run tested another version or system than the other runs of {run.variant!r}"
            raise refusal(result.place, found, "give each its own variant with --variant or --pattern")
        point = _point(scenario, run.variant, *run.settings.items())
        # Equal runs are both real if they are in one file, or if their paths give them run labels.
        key = (point, result.digest, "" if result.label else result.place.path)
        occurrence = occurrences[key] = occurrences.get(key, 0) + 1
        run_id = "r" + digest(f"{result.digest} {occurrence}")
        if (point, run_id) in ledger.run_ids:
            copy: Point | None = point
        else:
            copy = _read_otherwise(result, run_id, ledger) if run_id in ledger.stored else None
        if copy:
            batch.known[result.place.path] += 1
            placed.append(Placed(result, copy, ledger.run_ids[copy, run_id]))
            continue
        label = ledger.free_label(point, result.label)
        ledger.record(point, [label], run_id, workload)
        batch.places.setdefault((scenario, run.variant), result.place)
        batch.add_run(point, label, run, tool, (str(workload), run_id))
        placed.append(Placed(result, point, label))
    return placed


@lru_cache(maxsize=1024)
def _point(scenario: str, variant: str, *settings: tuple[str, str]) -> Point:
    """Repeats share one, which saves memory and makes it quick to compare."""
    return Point(scenario, variant, tuple(sorted(settings)))


def _read_otherwise(result: Result, run_id: str, ledger: Ledger) -> Point | None:
    """Where the files have this run with the same labels, though its workload or settings read otherwise."""
    run = result.run
    for point in ledger.stored[run_id]:
        name = _stem(result.scenario, run.test, run.kind)
        by_position = result.tool.runs_commands and "variant" not in result.labels
        given = {name for name in result.labels if name in run.settings}
        if (
            (by_position or point.variant == run.variant)
            and re.fullmatch(rf"{re.escape(name)}(-\d+)*", point.scenario, re.I)
            and given <= dict(point.settings).keys()
            and set(point.settings) <= run.settings.items()
        ):
            return point
    return None


def _scenario(result: Result, workload: Workload, ledger: Ledger, across_workloads: bool) -> str:
    """The scenario that has this workload already, or else the first name with room for it."""
    run = result.run
    room = ""
    stem = _stem(result.scenario, run.test, run.kind)
    for number in itertools.count(1):
        name = ledger.spelling(f"{stem}-{number}" if number > 1 else stem)
        variants = ledger.workloads.get(name)
        if not variants:
            return room or name
        if run.variant in variants:
            if workload.matches(variants[run.variant], run.operations):
                return name
        elif any(workload.matches(rival, run.operations) for rival in variants.values()):
            return name
        elif across_workloads:
            room = room or name
    raise AssertionError("names never run out")


@lru_cache(maxsize=1024)
def _stem(scenario: str, test: str, kind: str) -> str:
    return "-".join(filter(None, (scenario, scenario_id(test)))) or scenario_id(kind) or "default"


@lru_cache(maxsize=1024)
def scenario_id(text: str) -> str:
    """The id that a test or a title gets. Later imports find their scenario by it, so it never changes."""
    return "-".join(re.findall(r"[^\W_]+", text.lower()))[:56].rstrip("-")
