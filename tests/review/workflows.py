"""Running the steps of the real workflow files."""

import os
import shlex
import subprocess
import sys
from pathlib import Path

import yaml


def steps(path):
    """The steps of a workflow or action that run a script, by name."""
    document = yaml.safe_load(path.read_text(encoding="utf-8"))
    jobs = document["jobs"].values() if "jobs" in document else [document["runs"]]
    return {step["name"]: step for job in jobs for step in job.get("steps", ()) if "run" in step}


def run_step(step, cwd, temp, **environment):
    """Run a step as a runner would."""
    script = temp / "step"
    script.write_text(step["run"], encoding="utf-8")
    shell = step.get("shell", "bash")
    shell = "bash --noprofile --norc -eo pipefail {0}" if shell == "bash" else shell
    inherited = {key: value for key, value in os.environ.items() if not key.startswith("GITHUB_")}
    runner = {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "GITHUB_ACTIONS": "true",
        "GITHUB_WORKSPACE": str(cwd),
        "GITHUB_STEP_SUMMARY": str(temp / "summary.md"),
        "RUNNER_TEMP": str(temp),
    }
    command = [part.format(script) for part in shlex.split(shell)]
    return subprocess.run(
        command, cwd=cwd, env=inherited | runner | environment, capture_output=True, encoding="utf-8"
    )
