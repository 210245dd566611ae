"""hyperfine's --export-json. Commands may hold passwords, so they are known by their position."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from perfadvisory.importers import runs
from perfadvisory.importers.runs import NUMBER, Figure, Refusal, Run, Tool
from perfadvisory.limits import MORE_LOG_RUNS
from perfadvisory.messages import listed
from perfadvisory.tables.roles import OWN_NAMES, ROLES, SWEEPS

# The export does not tell a name from a command, so only names that can be nothing else are kept.
_NAMES = ("baseline", "before", "after", "old", "new", "unpatched", "patched", "off", "on")
_COMPARED = (*ROLES["variant"], "release", "commit", "branch", "tag")
_PRIVATE = re.compile(r"pass|pwd|secret|token|key$|auth|user$|user_?name|host$|server$|url|uri|dsn")
Result = dict[str, Any]


def read(text: str) -> Iterator[Run | Refusal]:
    if '"results"' not in text:
        yield Refusal(0, "this form of hyperfine's output lacks the time of each run", "use --export-json")
        return
    results = json.loads(text, parse_float=str)["results"]
    scanned: dict[str, list[str]] = defaultdict(list)
    for result in results:
        for name, value in result.get("parameters", {}).items():
            if value not in scanned[name]:
                scanned[name].append(value)
    # Without a second command, a list of words, such as of branches, is what the export compares.
    lone = len(results) == len({str(result.get("parameters")) for result in results})
    compared = [
        name
        for name, values in scanned.items()
        if len(values) > 1
        and (name.lower() in _COMPARED or (lone and not all(re.fullmatch(NUMBER, one) for one in values)))
    ]
    points: dict[tuple[tuple[str, str], ...], list[Result]] = defaultdict(list)
    for result in results:
        parameters = result.get("parameters", {}).items()
        point = (_setting(name, value, scanned[name]) for name, value in parameters if name not in compared)
        points[tuple(point)].append(result)
    if compared:
        found = f"the values of the parameter {listed(compared)} are compared, as commands in their order"
        yield runs.left_out(0, found, "name them with --variants")
    # Over a scan, the results at one position are one command with other values filled in.
    for position, alike in enumerate(zip(*points.values(), strict=True), 1):
        commands = "\n".join(result["command"] for result in alike)
        name = alike[0]["command"]
        if name not in _NAMES or any(result["command"] != name for result in alike):
            name = f"command-{position}"
        for settings, result in zip(points, alike, strict=True):
            yield from _runs(result, name, commands, dict(settings))


def _setting(name: str, value: str, values: list[str]) -> tuple[str, str]:
    """A parameter as a column. A value that may be private is known by its position."""
    name = "_".join(re.findall(r"[a-z\d]+", name.lower()))
    taken = any(name.replace("_", " ") in names for names in (*ROLES.values(), OWN_NAMES, ["rate"]))
    if taken or not name[:1].isalpha() or (name in SWEEPS and not all(map(str.isdigit, values))):
        name = f"parameter_{name}"
    plain = all(re.fullmatch(rf"{NUMBER}|[A-Za-z\d][\w+-]{{0,19}}", one) for one in values)
    if plain and not _PRIVATE.search(name):
        return name, value
    return f"{name}_number", str(values.index(value) + 1)


def _runs(result: Result, name: str, commands: str, settings: dict[str, str]) -> Iterator[Run]:
    times = [str(time) for time in result["times"]]
    stated = result.get("exit_codes")
    codes = [code and float(code) for code in stated or [0] * len(times)]
    failed = runs.share(sum(code != 0 for code in codes), len(codes))
    # Neighbours keep two equal times apart from the same time in another export.
    context = " ".join([str(result["mean"]), *times[:3]])
    for time, code in zip(times, codes, strict=True):
        figures = [Figure("elapsed time", "s", time)] if code == 0 else []
        figures += [runs.error_rate(code != 0)] if stated else []
        run = Run(0, figures, f"{context} {time}", "command", private=commands)
        run.workload, run.variant, run.load, run.failed = "elapsed time of a command", name, "max", failed
        run.settings = dict(settings)
        yield run


_MARKS = (
    r'"results":\s*\[\s*\{\s*"command"',
    r'"exit_codes":\s*\[',
    re.escape("Time (mean ± σ)"),
    "command,mean,stddev,median,user",
)
TOOL = Tool("hyperfine", _MARKS, read, runs_commands=True, tallies=(r",\s*+\d++\.\d",), most=MORE_LOG_RUNS)
