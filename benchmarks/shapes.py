"""Made-up data in other shapes than corpus.py's, for timing only."""

import random
from collections.abc import Iterable
from pathlib import Path

from corpus import METRICS

SETTINGS = 'title = "A large advisory"\ndatabase = "Database"\nload = "fixed"\nbaseline = "v0"\n'
PUBLISHED = '\n[[revisions]]\ndate = 2026-01-01\nnote = "New runs."\n'
BANNER = """sysbench 1.0.20 (using LuaJIT)

Running the test with following options:
Number of threads: 8

Threads started!

"""
SUMMARY = """SQL statistics:
    queries performed:
        read:                            1400000
        write:                           0
        other:                           200000
        total:                           1600000
    transactions:                        100000 (1000.00 per sec.)
    queries:                             1600000 (16000.00 per sec.)
    ignored errors:                      0      (0.00 per sec.)
    reconnects:                          0      (0.00 per sec.)

General statistics:
    total time:                          100.0000s
    total number of events:              100000

Latency (ms):
         min:                                    1.00
         avg:                                    8.00
         max:                                   30.00
         95th percentile:                        9.00
         sum:                               800000.00
"""


def configure(site: Path) -> None:
    site.mkdir(parents=True, exist_ok=True)
    (site / "config.toml").write_text('baseURL = "https://example.org/"\ntitle = "Benchmark"\n')
    (site / ".gitignore").write_text("/.perfadvisory/\n/public/\n/content/\n")


def _results(path: Path, scenarios: int, variants: int, runs: int, seed: int = 0) -> None:
    rng = random.Random(seed)
    with path.open("w", encoding="utf-8") as file:
        file.write("scenario,variant,run,metric,unit,value\n")
        for scenario in range(scenarios):
            for variant in range(variants):
                factor = rng.uniform(1, 1.3) if variant else 1
                for metric, unit, mean, noise in METRICS:
                    file.writelines(
                        f"s{scenario},v{variant},{run},{metric},{unit},"
                        f"{mean * factor * rng.gauss(1, noise):.2f}\n"
                        for run in range(runs)
                    )


def _advisory(folder: Path, scenarios: int, variants: int, revisions: int = 1) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "advisory.toml").write_text(SETTINGS + PUBLISHED * revisions)
    _results(folder / "results.csv", scenarios, variants, 10, revisions)


def scenarios(folder: Path) -> None:
    _advisory(folder, 300, 2)


def variants(folder: Path) -> None:
    _advisory(folder, 2, 33)


def revisions(folder: Path) -> None:
    for number in range(1, 51):
        _advisory(folder if number == 50 else folder / f"revisions/{number}", 2, 2, number)


def _grid(folder: Path, settings: str, header: str, lines: Iterable[str]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "advisory.toml").write_text(
        f'title = "A study"\ndatabase = "Database"\nload = "max"\n{settings}\n{PUBLISHED}'
    )
    with (folder / "results.csv").open("w") as file:
        file.write(f"{header}\n")
        file.writelines(f"{line}\n" for line in lines)


def _speeds(folder: Path, tests: int, names: list[str], runs: int, settings: str) -> None:
    rng = random.Random(tests)
    lines = (
        f"t{test},{name},{run},{(1000 + test) * (1 - index / 2000) * rng.gauss(1, 0.03):.1f}"
        for test in range(tests)
        for index, name in enumerate(names)
        for run in range(1, runs + 1)
    )
    _grid(folder, settings, "scenario,variant,run,throughput (tx/s)", lines)


def wide(folder: Path) -> None:
    _speeds(folder, 200, [f"setting-{n}" for n in range(100)], 3, 'baseline = "setting-0"')


def long(folder: Path) -> None:
    _speeds(folder, 20_000, ["before", "after"], 3, "")


def suite(folder: Path, tests: int, settings: str = "") -> None:
    _speeds(folder, tests, ["before", "after"], 5, settings)


def releases(folder: Path, count: int = 200) -> None:
    _speeds(folder, 50, [f"{n // 20 + 1}.{n % 20}" for n in range(count)], 1, "")


def machines(folder: Path, count: int = 200) -> None:
    rng = random.Random(1)
    lines = (
        f"m{n},{price:.3f},{threads},{run},"
        f"{price * worth * threads / (threads + 30) * rng.gauss(1, 0.02):.0f}"
        for n in range(count)
        for price, worth in [(rng.uniform(0.1, 5), rng.uniform(1e5, 3e5))]
        for threads in (1, 2, 4, 8, 16, 32, 64, 128)
        for run in (1, 2, 3)
    )
    _grid(
        folder, 'columns = { vm = "hardware", usd = "price" }', "vm,usd,threads,run,throughput (q/s)", lines
    )


def timelines(folder: Path, seconds: int = 86_400, runs: int = 10) -> None:
    rng = random.Random(2)
    lines = (
        f"{variant},{run},{second},{0 if stalled else rng.gauss(5000, 200):.1f},{rng.gauss(20, 2):.2f}"
        for variant in ("before", "after")
        for run in range(1, runs + 1)
        for second in range(1, seconds + 1)
        for stalled in [variant == "after" and second % 600 < 40]
    )
    _grid(folder, "", "variant,run,second,throughput (tx/s),latency p95 (ms)", lines)


def placeholders(folder: Path) -> None:
    _speeds(folder, 2_000, ["before", "after"], 1, "")
    (folder / "notes.md").write_text(
        "".join(f"Test {n % 2000}: {{change: t{n % 2000}}}.\n\n" for n in range(20_000))
    )


def rows(path: Path) -> None:
    _results(path, 10, 2, 7143)


def log(path: Path) -> None:
    line = "[ 1s ] thds: 8 tps: 1000.00 qps: 16000.00 (r/w/o: 14000.00/0.00/2000.00) "
    line += "lat (ms,95%): 9.00 err/s: 0.00\n"
    path.write_text(BANNER + line * (10**8 // len(line)) + SUMMARY)


def runs(path: Path) -> None:
    one = BANNER + SUMMARY
    path.write_text(
        "".join(one.replace("30.00", f"{30 + n / 1e4:.4f}") for n in range(10**8 // (len(one) + 2)))
    )


def fleet(path: Path, count: int) -> None:
    rng = random.Random(0)
    lines = (
        f"c{n},Database {n % 12},1.0,server-1,{rng.randint(3, 40)},{rng.randint(20, 90)}\n"
        for n in range(count)
    )
    path.write_text("cluster,database,version,hardware,nodes,peak cpu\n" + "".join(lines))


ADVISORIES = {
    "300 scenarios": scenarios,
    "33 variants": variants,
    "50 revisions": revisions,
    "200 scenarios × 100 variants": wide,
    "20,000 scenarios × 2": long,
    "200 releases of 50 tests": releases,
    "200 machines": machines,
    "20 runs of 86,400 seconds, with two metrics": timelines,
    "20,000 placeholders": placeholders,
}
# Each kind of study, at a multiple of its usual size.
USUAL = {
    "suite": lambda folder, times: suite(folder, 50 * times),
    "pairs": lambda folder, times: suite(folder, 50 * times, "paired = true"),
    "releases": lambda folder, times: releases(folder, 20 * times),
    "machines": lambda folder, times: machines(folder, 20 * times),
    "timelines": lambda folder, times: timelines(folder, 3_600 * times, 3),
}
FILES = {
    "a million rows": (rows, ("report", "--baseline", "v0")),
    "a 100 MB log": (log, ("import", "--variant", "before")),
    "a 100 MB log of short runs": (runs, ("import", "--variant", "before")),
}
