"""One module for each benchmark tool. To add a tool, write its module and list it here."""

import re

from perfadvisory.importers.runs import Tool
from perfadvisory.importers.tools import (
    arangobench,
    cassandra_stress,
    hdrhistogram,
    hyperfine,
    memtier,
    pgbench,
    phoronix,
    redis_benchmark,
    sysbench,
    wrk,
    ycsb,
)

_MODULES = (
    arangobench,
    cassandra_stress,
    hdrhistogram,
    hyperfine,
    memtier,
    pgbench,
    phoronix,
    redis_benchmark,
    sysbench,
    wrk,
    ycsb,
)
TOOLS: dict[str, Tool] = {module.TOOL.name: module.TOOL for module in _MODULES}
_ALIASES = {"wrk2": "wrk", "memtier": "memtier_benchmark", "hgrm": "hdrhistogram"}


def named_tool(name: str) -> Tool:
    """Raises ValueError for an unknown name."""
    if tool := TOOLS.get(_ALIASES.get(name.lower(), name.lower())):
        return tool
    raise ValueError(f"--tool takes one of {', '.join(TOOLS)} or table")


def recognise(text: str) -> list[Tool]:
    """Every tool whose output the text holds."""
    found = [tool for tool in TOOLS.values() if any(re.search(mark, text) for mark in tool.marks)]
    # Other tools print percentile tables as a part of their own output.
    return [tool for tool in found if tool is not hdrhistogram.TOOL] or found
