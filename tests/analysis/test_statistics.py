import random
import subprocess
import sys

import numpy as np
import pytest
from scipy import optimize, stats

from perfadvisory import averages
from perfadvisory.analysis import statistics
from perfadvisory.analysis.nodes import plan
from simulation import CPU, THROUGHPUT, draw, latency, simulated


@pytest.mark.parametrize("seed", range(20))
def test_welch_and_fieller_agree_with_scipy(seed):
    rng = random.Random(seed)
    before = draw(rng, 100, 0.05, rng.randint(3, 12))
    after = draw(rng, rng.uniform(50, 200), rng.uniform(0.01, 0.1), rng.randint(3, 12))
    sides = averages.summarise(before), averages.summarise(after)
    reference = stats.ttest_ind(after, before, equal_var=False)
    assert statistics.difference(*sides).p == pytest.approx(reference.pvalue)
    found = statistics.difference(*sides)
    assert (found.value - found.margin, found.value + found.margin) == pytest.approx(
        tuple(reference.confidence_interval())
    )

    # Fieller's interval holds the ratios at which a t-test of after against ratio × before passes.
    ratio = np.mean(after) / np.mean(before)
    limit = stats.t.ppf(0.975, stats.ttest_ind(after, np.multiply(before, ratio), equal_var=False).df)

    def excess(r):
        return abs(stats.ttest_ind(after, np.multiply(before, r), equal_var=False).statistic) - limit

    ends = optimize.brentq(excess, 1e-3, ratio), optimize.brentq(excess, ratio, 100)
    assert statistics.ratio_interval(*sides) == pytest.approx(ends)


def test_holm_steps_down_and_keeps_order():
    assert statistics.holm([0.04, 0.01, 0.03, 0.6]) == pytest.approx([0.09, 0.04, 0.09, 0.6])


@pytest.mark.parametrize("runs", [(10, 10), (5, 5), (3, 10)])
def test_intervals_cover_the_true_ratio_about_95_percent_of_the_time(runs):
    rng, covered = random.Random(1), 0
    for _ in range(4000):
        sides = (averages.summarise(draw(rng, m, 0.08, n)) for m, n in zip((100, 130), runs, strict=True))
        low, high = statistics.ratio_interval(*sides)
        covered += low <= 1.3 <= (high or np.inf)
    assert 0.925 < covered / 4000 < 0.965


def test_at_most_5_percent_of_advisories_without_a_change_are_flagged():
    rng = random.Random(2)
    flagged = 0
    for _ in range(800):
        findings = simulated(
            [("s", latency(n), draw(rng, 9, 0.04, 10), draw(rng, 9, 0.04, 10)) for n in range(14)]
        )
        flagged += any(each.verdict in ("regression", "improvement") for each in findings.comparisons)
    assert 0 < flagged / 800 <= 0.05


@pytest.mark.parametrize(
    ("cost", "noise", "runs"), [(1.3, 0.05, 5), (1.1, 0.04, 3), (1.05, 0.05, 10), (0.8, 0.05, 5)]
)
@pytest.mark.parametrize("load", ["max", "fixed"])
def test_the_recommended_count_is_enough_at_least_95_percent_of_the_time(load, cost, noise, runs):
    rng, advised, enough = random.Random(3), 0, 0
    metric, after = (THROUGHPUT, 50 / cost) if load == "max" else (CPU, 50 * cost)
    for _ in range(1000):
        findings = simulated([("s", metric, draw(rng, 50, noise, runs), draw(rng, after, noise, runs))], load)
        nodes, busy = rng.randint(20, 200), rng.uniform(65, 90)
        if needed := plan(findings.worst_cost, nodes, busy, 70).nodes_needed:
            advised += 1
            enough += nodes * busy * cost / needed <= 70
    assert advised > 300
    assert enough / advised >= 0.95


def test_the_runs_that_would_settle_a_result_do_settle_it_most_of_the_time():
    runs = statistics.runs_to_settle(averages.Summary(100, 10, 5), averages.Summary(105, 10, 5), 2)
    rng = random.Random(4)
    trials = (stats.ttest_ind(draw(rng, 100, 0.1, runs), draw(rng, 105, 0.095, runs)) for _ in range(400))
    assert 0.72 < np.mean([trial.pvalue < 0.05 for trial in trials]) < 0.88


def test_the_runs_that_would_settle_a_result_are_the_fewest_with_that_power():
    rng = random.Random(5)
    for _ in range(60):
        sds, change = (rng.uniform(0, 3), rng.uniform(1, 3)), rng.uniform(2, 6)
        counts = np.arange(3, 100)
        freedom = (counts - 1) * np.hypot(*sds) ** 4 / np.sum(np.power(sds, 4))
        needed = ((stats.t.ppf(0.995, freedom) + stats.t.ppf(0.8, freedom)) * np.hypot(*sds) / change) ** 2
        before, after = averages.Summary(100, sds[0], 2), averages.Summary(100 + change, sds[1], 2)
        assert statistics.runs_to_settle(before, after, 2, 5) == counts[counts >= needed][0]


def test_scipy_loads_late_and_leaves_the_rest_of_numpy_unloaded_but_whole():
    script = """import sys
from perfadvisory.analysis import statistics
assert "numpy" not in sys.modules
assert 2.2 < statistics.Mean(0, 1, 10).margin < 2.3 and "numpy.f2py.rules" not in sys.modules
import numpy.ma, numpy.random.mtrand
from numpy.testing import assert_equal
assert_equal(numpy.ma.median(numpy.random.default_rng(1).permutation(3)), 1)
import pandas"""
    subprocess.run([sys.executable, "-c", script], check=True)
