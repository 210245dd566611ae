"""Helpers that tests in several files share."""

import os
import subprocess
import sys
from pathlib import Path

REPOSITORY = Path(__file__).parents[1]


def run(*arguments, cwd=REPOSITORY, **environment):
    """Run the real command line."""
    outside_actions = {key: value for key, value in os.environ.items() if key != "GITHUB_ACTIONS"}
    return subprocess.run(
        [sys.executable, "-m", "perfadvisory", *map(str, arguments)],
        cwd=cwd,
        env=outside_actions | environment,
        capture_output=True,
        encoding="utf-8",
    )


def write(root, files):
    """Write {relative path: text} under root, and return root."""
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, encoding="utf-8")
    return root
