"""run.py [CASE...]: time perfadvisory beside plotly_site.py, and print a Markdown table.

Every figure is the wall time of a whole command, as the median of several runs that take turns.
"""

import gzip
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from http.client import IncompleteRead
from pathlib import Path

import shapes
from corpus import write_corpus

HERE = Path(__file__).parent
TOOL = str(Path(sys.executable).with_name("perfadvisory"))
Step = Callable[[], float]


def timed(*command: object, cwd: Path | None = None) -> float:
    start = time.perf_counter()
    result = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, text=True)
    if result.returncode:
        sys.exit(f"{command} failed:\n{result.stderr[-2000:]}")
    return time.perf_counter() - start


def memory(*command: object, cwd: Path) -> tuple[float, float]:
    """Wall time, and the peak in MB of the memory of the command and all its children. Linux only."""

    def used(pid: str) -> int:
        with suppress(OSError, IndexError):
            own = int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")
            tasks = Path(f"/proc/{pid}/task").glob("*/children")
            return own + sum(used(child) for task in tasks for child in task.read_text().split())
        return 0

    start, peak = time.perf_counter(), 0
    process = subprocess.Popen(
        list(map(str, command)), cwd=cwd, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    while process.poll() is None:
        peak = max(peak, used(str(process.pid)))
        time.sleep(0.02)
    if process.returncode:
        sys.exit(f"{command} failed")
    return time.perf_counter() - start, peak / 1e6


def medians(runs: int, *steps: Step) -> list[float]:
    return [
        statistics.median(times)
        for times in zip(*([step() for step in steps] for _ in range(runs)), strict=True)
    ]


def row(case: str, ours: float, theirs: float | None = None, note: str = "") -> None:
    other = f"{theirs:.2f} s | {theirs / ours:.1f}×" if theirs else "– | –"
    print(f"| {case} | {ours:.2f} s | {other} | {note or '–'} |", flush=True)


class Corpus:
    """A new site in a new folder. None is deleted meanwhile: ext4 is slow to reuse what it has just freed."""

    def __init__(self, folder: Path, count: int) -> None:
        own = Path(tempfile.mkdtemp(dir=folder))
        self.site, self.out = own / "site", own / "script"
        write_corpus(count, self.site, "1")
        shapes.configure(self.site)
        os.sync()

    def build(self, *options: str) -> float:
        return timed(TOOL, "build", *options, cwd=self.site)

    def script(self, *options: str) -> float:
        return timed(sys.executable, HERE / "plotly_site.py", self.site, self.out, *options)

    def edit(self) -> None:
        """Give one advisory new figures."""
        with tempfile.TemporaryDirectory() as other:
            write_corpus(1, Path(other), f"edit {time.time()}")
            results = "data/advisories/update-00000/results.csv"
            shutil.copyfile(Path(other, results), self.site / results)

    def after_edit(self, step: Step) -> Step:
        return lambda: self.edit() or step()


def cold(folder: Path) -> None:
    new = partial(Corpus, folder, 100)
    bare, script, full = medians(
        5, lambda: new().build("--no-png"), lambda: new().script(), lambda: new().build()
    )
    (corpus := new()).build()
    size = sum(
        path.stat().st_size for path in (corpus.site / "public/advisories").rglob("*") if path.is_file()
    )
    charts = len(list((corpus.site / "public/advisories").glob("*/charts/*-wide.svg")))
    row("Cold build of 100", full, script, f"{charts} charts; {size / 100e3:.0f} kB for each advisory")
    row("The same, against the script with `--images`", full, new().script("--images"))
    row("Cold build of 100 with `--no-png`", bare, script)


def edit(folder: Path) -> None:
    for count in (100, 1000):
        corpus = Corpus(folder, count)
        corpus.build(), corpus.script()
        steps = map(corpus.after_edit, (corpus.build, corpus.script))
        row(f"`build` after one CSV changes, at {count:,}", *medians(7, *steps))


def serve(folder: Path) -> None:
    for count in (100, 1000):
        corpus = Corpus(folder, count)
        corpus.script()
        (script,) = medians(5, corpus.after_edit(corpus.script))
        with subprocess.Popen(
            [TOOL, "serve", "--port", "0"], cwd=corpus.site, stderr=subprocess.PIPE, text=True
        ) as server:
            try:
                url = next(word for word in server.stderr.readline().split() if word.startswith("http"))
                # Hugo's server looks for changes twice a second, so the edits are spread over its cycle.
                times = [until_changed(corpus, url, tenth / 20) for tenth in range(10)]
            finally:
                server.terminate()
        case = f"`serve`, from saving a CSV to the new page, at {count:,}"
        row(case, statistics.median(times), script, f"at worst {max(times):.2f} s")


def until_changed(corpus: Corpus, url: str, phase: float) -> float:
    def page() -> bytes:
        """A whole one: Hugo's server also answers while it writes the file."""
        while True:
            with suppress(IncompleteRead), urllib.request.urlopen(f"{url}advisories/update-00000/") as reply:
                text, end, _ = reply.read().partition(b"</html>")
                if end:
                    return text.partition(b"<article")[2]  # what precedes it differs in every rendering

    time.sleep(1.5 + (phase - time.monotonic()) % 0.5)
    before = page()
    corpus.edit()
    start = time.perf_counter()
    while page() == before:
        if time.perf_counter() - start > 60:
            sys.exit("the page did not change")
        time.sleep(0.02)
    return time.perf_counter() - start


def scale(folder: Path) -> None:
    for count in (100, 1000, 5000):
        corpus = Corpus(folder, count)
        seconds, peak = memory(TOOL, "build", cwd=corpus.site)
        row(
            f"Cold build of {count:,}",
            seconds,
            note=f"{1000 * seconds / count:.0f} ms for each; {peak:.0f} MB",
        )


def commands(folder: Path) -> None:
    corpus = Corpus(folder, 100)
    git = ("git", "-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.org")
    for arguments in (("init",), ("add", "."), ("commit", "-m", "Publish")):
        timed(*git, *arguments, cwd=corpus.site)
    timed(TOOL, "revise", "update-00000", "-m", "New runs.", cwd=corpus.site)
    corpus.edit()
    shapes.fleet(corpus.site / "fleet.csv", 1000)
    shapes.fleet(corpus.site / "large.csv", 100_000)
    shutil.copytree(HERE.parent / "data", corpus.site / "shipped/data")
    for case, arguments in {
        "`--help`": "--help",
        "`report` on one CSV": "report data/advisories/update-00001/results.csv",
        "`check` on 100": "check",
        "`review` of one revision among 100": "review --base HEAD",
        "`lint` on 100": "lint",
        "`size --fleet`, 1,000 clusters against 100": "size --fleet fleet.csv",
        "`size --fleet`, 100,000 clusters against one": "size --fleet large.csv --advisory update-00001",
        "`report` on MySQL's releases": "report shipped/data/advisories/mysql-8.0-releases",
        "`report` on 21 machines": "report shipped/data/advisories/mysql-ec2-types",
        "`report` on the study of stalls": "report shipped/data/advisories/mysql-buffer-pool-instances",
    }.items():
        row(case, *medians(5, lambda arguments=arguments: timed(TOOL, *arguments.split(), cwd=corpus.site)))


def large(folder: Path) -> None:
    for case, write in shapes.ADVISORIES.items():
        site = folder / write.__name__
        shapes.configure(site)
        write(site / "data/advisories/large")
        seconds, peak = memory(TOOL, "build", cwd=site)
        page = len(gzip.compress((site / "public/advisories/large/index.html").read_bytes()))
        row(f"Cold build of {case}", seconds, note=f"{peak:.0f} MB; a page of {page / 1e3:.0f} kB gzipped")
    for case, (write, command) in shapes.FILES.items():
        path = folder / f"{write.__name__}.csv"
        write(path)
        seconds, peak = memory(TOOL, *command, path, cwd=folder)
        row(f"`{command[0]}` of {case}", seconds, note=f"{peak:.0f} MB")


def features(folder: Path) -> None:
    for script in ("api.py", "browser.py"):
        print(flush=True)
        subprocess.run([sys.executable, HERE / script], check=True)


def main() -> None:
    cases = {case.__name__: case for case in (cold, edit, serve, scale, commands, large, features)}
    if unknown := set(sys.argv[1:]) - cases.keys():
        sys.exit(f"no case {', '.join(unknown)}; choose from {', '.join(cases)}")
    print("| Case | perfadvisory | The script | Speed-up | Note |\n| --- | --: | --: | --: | --- |")
    with tempfile.TemporaryDirectory() as folder:
        for name in sys.argv[1:] or cases:
            cases[name](Path(folder))


if __name__ == "__main__":
    main()
