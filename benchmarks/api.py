"""api.py: time each kind of study through the Python API, at its usual size and at ten times that.

A time is the median of five, in a process that has its libraries loaded, as a notebook's has.
"""

import statistics
import tempfile
import time
import tomllib
from pathlib import Path

import pandas as pd
import shapes

import perfadvisory


def measure(folder: Path) -> list[float]:
    frame = pd.read_csv(folder / "results.csv", dtype={"variant": str})
    keywords = tomllib.loads((folder / "advisory.toml").read_text())
    del keywords["revisions"]
    rounds = []
    for _ in range(5):
        marks = [time.perf_counter()]
        findings = perfadvisory.analyse(frame, **keywords)
        marks.append(time.perf_counter())
        for step in (findings.to_frame, findings.figure, findings.to_dict):
            step()
            marks.append(time.perf_counter())
        rounds.append(pd.Series(marks).diff().dropna())
    return [statistics.median(times) for times in zip(*rounds, strict=True)]


if __name__ == "__main__":
    print("| In Python | Size | `analyse` | `to_frame` | `figure` | `to_dict` |")
    print("| --- | --: | --: | --: | --: | --: |")
    for name, write in shapes.USUAL.items():
        for times in (1, 10):
            with tempfile.TemporaryDirectory() as folder:
                write(Path(folder), times)
                figures = " | ".join(f"{1000 * seconds:.0f} ms" for seconds in measure(Path(folder)))
            print(f"| {name.capitalize()} | {times}× | {figures} |", flush=True)
