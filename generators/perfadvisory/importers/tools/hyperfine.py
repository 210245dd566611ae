"""hyperfine's --export-json. Commands may hold passwords, so they are known by their position."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from perfadvisory.importers import runs
from perfadvisory.importers.runs import Figure, Refusal, Run, Tool

# The export does not tell a name from a command, so only names that can be nothing else are kept.
_NAMES = ("baseline", "before", "after", "old", "new", "unpatched", "patched", "off", "on")
_SWEEPS = ("threads", "clients", "concurrency", "connections")


def read(text: str) -> Iterator[Run | Refusal]:
    if not text.lstrip().startswith("{"):
        yield Refusal(0, "this form of hyperfine's output lacks the time of each run", "use --export-json")
        return
    points: dict[tuple[tuple[str, str], ...], list[dict[str, Any]]] = defaultdict(list)
    for result in json.loads(text, parse_float=str)["results"]:
        parameters = result.get("parameters", {}).items()
        points[
            tuple((name, value) for name, value in parameters if name in _SWEEPS and value.isdigit())
        ].append(result)
    # Over a sweep, the results at one position are one command with another number filled in.
    for position, results in enumerate(zip(*points.values(), strict=True), 1):
        commands = "\n".join(result["command"] for result in results)
        name = commands if commands in _NAMES else f"command-{position}"
        for point, result in zip(points, results, strict=True):
            yield from _runs(result, name, commands, dict(point))


def _runs(result: dict[str, Any], name: str, commands: str, settings: dict[str, str]) -> Iterator[Run]:
    times = [str(time) for time in result["times"]]
    codes = result.get("exit_codes") or [0] * len(times)
    failed = runs.share(sum(code != 0 for code in codes), len(codes))
    # Neighbours keep two equal times apart from the same time in another export.
    context = " ".join([str(result["mean"]), *times[:3]])
    for time, code in zip(times, codes, strict=True):
        figures = [Figure("elapsed time", "s", time)] if code == 0 else []
        run = Run(0, [*figures, runs.error_rate(code != 0)], f"{context} {time}", "command", private=commands)
        run.workload, run.variant, run.load, run.failed = "elapsed time of a command", name, "max", failed
        run.settings = dict(settings)
        yield run


_MARKS = (
    r'"results":\s*\[\s*\{\s*"command"',
    re.escape("Time (mean ± σ)"),
    "command,mean,stddev,median,user",
)
TOOL = Tool("hyperfine", _MARKS, read, runs_commands=True)
