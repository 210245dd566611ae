"""Running Hugo, and placing its complaints in the user's own files."""

import errno
import os
import re
import subprocess
import sys
from pathlib import Path

from perfadvisory.faults import Fault, InputError, Place


def start(root: Path, *arguments: str, advisories: int = 0) -> "subprocess.Popen[str]":
    # Go lets its heap grow by this many percent between collections. A small site has memory to spare.
    growth = max(100, 400 - advisories // 6)
    # -P keeps the site's own folder off Python's path.
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "hugo", *arguments],
        cwd=root,
        env={"GOGC": str(growth)} | os.environ,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    )


def finish(process: "subprocess.Popen[str]", root: Path, config: Path) -> str:
    """All that Hugo printed, or InputError. A fault that names no file is placed in `config`."""
    log = process.communicate()[0]
    check(log, process.returncode != 0, root, config)
    return log


def check(log: str, failed: bool, root: Path, config: Path) -> None:
    if "no space left on device" in log:
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), str(root))
    # Hugo only warns that it dropped raw HTML, and would publish the page without it.
    lines = re.findall(r"^(?:ERROR|Error:|panic:|WARN(?= +Raw HTML)) +(.*)", log, re.M)
    if not (lines or failed):
        return
    lines = [line for line in lines if not re.search(r"logged \d+ error", line)] or [log.strip()]
    raise InputError(*(_fault(line.replace(f"{root.resolve()}/", ""), root, config) for line in lines))


def warnings(log: str) -> list[str]:
    return re.findall(r"^WARN +(.*)", log, re.M)


def _fault(line: str, root: Path, config: Path) -> Fault:
    named = re.finditer(r'"([^":]{1,250})(?::(\d+):\d+)?":? ?', line)
    at = next((each for each in named if (root / each[1]).is_file()), None)
    place = Place(str(root / at[1]), int(at[2] or 1)) if at else Place(str(config))
    if line.startswith("Raw HTML omitted"):
        return Fault(place, "this page has raw HTML", "use Markdown, or a shortcode in layouts/_shortcodes/")
    found, _, remedy = line.removeprefix(at[0] if at else "").partition("; use ")
    return Fault(place, found, f"use {remedy}" if remedy else "mend this for Hugo to build the site")
