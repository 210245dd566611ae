import random
import statistics
import subprocess
import sys
from dataclasses import replace

import pytest

from perfadvisory.analysis import analyse
from perfadvisory.analysis.cautions import cautions
from perfadvisory.findings import Findings
from review.sites import ADVISORY, CSV, FILES, TOML, plain_site
from support import REPOSITORY, read_site

STEADY = [1012.3, 991.7, 1003.1, 987.4, 1007.9, 996.2, 1001.5, 1009.8]
OTHER = [804.2, 793.6, 811.9, 789.1, 803.3, 798.5, 807.7, 795.4]


def findings(root, before, after, advisory=ADVISORY):
    """Each side is {column: runs}, or just the runs of throughput."""
    rows = ["variant,run,metric,unit,value"]
    for variant, side in (("before", before), ("after", after)):
        for metric, runs in (side if isinstance(side, dict) else {"throughput,ops/s": side}).items():
            rows += [f"{variant},{run},{metric},{value}" for run, value in enumerate(runs, 1)]
    return analyse(read_site(plain_site(root, FILES | {CSV: "\n".join(rows), TOML: advisory}))["patch"][-1])


def codes(*arguments):
    return {caution.code for caution in findings(*arguments).cautions}


def scaled(runs, factor):
    return [value * factor for value in runs]


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        (STEADY, OTHER, None),
        (STEADY[:1], OTHER[:1], "one-run"),
        (STEADY[:3], OTHER[:3], "few-runs"),
        (STEADY, OTHER[:6], "unequal-runs"),
        (STEADY, [500, 1100, 700, 1000, 450, 900, 1200, 620], "noisy"),
        (STEADY, [*OTHER[:3], 500, *OTHER[4:]], "outlier"),
        (STEADY, [value * 0.96**run for run, value in enumerate(OTHER)], "drift"),
        (STEADY, [800] * 8, "copies"),
        (STEADY, STEADY, "copies"),
        (STEADY, scaled(OTHER, 1000), "unit-slip"),
        (STEADY, scaled(OTHER, 0.001), "unit-slip"),
        (STEADY, scaled(OTHER, 30), None),
        ({"latency p99,ms": [1, 1, 1, 1, 2, 1]}, {"latency p99,ms": [2] * 6}, None),
        (
            {"latency p95,ms": OTHER, "latency p99,ms": STEADY},
            {"latency p95,ms": STEADY, "latency p99,ms": OTHER},
            "percentile-order",
        ),
        (
            {"latency p95,µs": OTHER, "latency p99,ms": scaled(STEADY, 0.001)},
            {"latency p95,µs": scaled(OTHER, 2), "latency p99,ms": scaled(STEADY, 0.002)},
            None,
        ),
        (
            {"throughput,ops/s": OTHER, "error rate,%": [0] * 8},
            {"throughput,ops/s": STEADY, "error rate,%": scaled(OTHER, 0.01)},
            "fast-failures",
        ),
    ],
)
def test_each_doubt_is_raised_alone(tmp_path, before, after, expected):
    assert codes(tmp_path, before, after) == ({expected} if expected else set())


def test_one_copied_run_is_named(tmp_path):
    before = {"throughput,ops/s": STEADY, "latency avg,µs": OTHER, "memory,MB": STEADY[::-1]}
    after = {metric: scaled([*runs[:7], runs[1]], 1.1) for metric, runs in before.items()}
    [caution] = findings(tmp_path, before, after).cautions
    assert "run 8 is the same as run 2 of after" in caution.fault.found


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ('hardware = "box"', "no-hardware"),
        ('version = "1.0"', "no-version"),
        ('publisher = "Lab"', "no-source"),
    ],
)
def test_missing_facts(tmp_path, line, code):
    assert codes(tmp_path, STEADY, OTHER, ADVISORY.replace(line, "")) == {code}


def test_many_noisy_metrics_give_one_caveat_and_a_few_warnings(tmp_path):
    wild = [500, 1130, 700, 1000, 450, 900]
    before = {f"op{number} latency avg,ms": wild for number in range(10)}
    doubts = findings(tmp_path, before, {metric: scaled(wild, 1.07) for metric in before}).cautions
    doubts = [each for each in doubts if each.code == "noisy"]
    assert len(doubts) == 3 and "17 more" in doubts[-1].fault.found
    assert [bool(doubt.caveat) for doubt in doubts] == [True, False, False]


@pytest.mark.parametrize(
    ("runs", "noise", "digits"), [(5, 0.05, 1), (10, 0.03, 1), (30, 0.08, 1), (10, 0.02, -1)]
)
@pytest.mark.parametrize("metrics", [1, 14])
def test_clean_data_raises_doubts_no_more_often_than_stated(tmp_path, runs, noise, digits, metrics):
    side = {f"op{number} latency avg,µs": range(1, runs + 1) for number in range(metrics)}
    advisory, rng = findings(tmp_path, side, side).advisory, random.Random(1)

    def measured(sample):
        values = tuple(round(1000 * rng.lognormvariate(0, noise), digits) for _ in range(runs))
        mean = statistics.fmean(values)
        sd = (sum((value - mean) ** 2 for value in values) / (runs - 1)) ** 0.5
        return replace(sample, values=values, mean=mean, sd=sd)

    trials = (replace(advisory, samples=tuple(map(measured, advisory.samples))) for _ in range(300))
    assert sum(bool(cautions(Findings(trial, trial))) for trial in trials) <= 1


def test_the_benchmark_corpus_lacks_only_its_source(tmp_path):
    subprocess.run([sys.executable, REPOSITORY / "benchmarks/corpus.py", "100", tmp_path], check=True)
    found = [caution.code for (each,) in read_site(tmp_path).values() for caution in analyse(each).cautions]
    assert found == ["no-source"] * 100
