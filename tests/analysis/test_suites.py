"""A suite discounts what could be noise, and never hides a large loss."""

import math
import random
from dataclasses import replace

import numpy as np
import pytest
from scipy import optimize, stats

from perfadvisory.analysis import analyse, between, statistics
from perfadvisory.analysis.scoping import scope
from perfadvisory.model import Failure, Headline
from perfadvisory.reports.document import document
from perfadvisory.reports.terminal import as_markdown, report_sections
from perfadvisory.wording import advice, results
from simulation import ELAPSED, P99, THROUGHPUT, draw, simulated
from support import around, long_csv

MAX = 'load = "max"\n'


def singles(metric, ratios, sizes=None, **keys):
    sizes = sizes or [100] * len(ratios)
    rows = [
        (f"t{n}", metric, [size], [size * ratio])
        for n, (ratio, size) in enumerate(zip(ratios, sizes, strict=True))
    ]
    return simulated(rows, **keys)


def test_the_overall_figure_is_a_geometric_mean_with_a_t_interval():
    ratios = [0.8, 0.9, 0.85, 0.95, 1.01, 0.88]
    findings = singles(THROUGHPUT, ratios)
    (figure,) = findings.overall
    ends = stats.ttest_1samp(np.log(ratios), 0).confidence_interval()
    assert figure.change_pct == pytest.approx(100 * (stats.gmean(ratios) - 1))
    assert figure.interval_pct == pytest.approx(100 * np.expm1(ends))
    assert (figure.points_worse, figure.points_better) == (5, 0)
    assert (findings.severity, findings.provisional) == ("moderate", True)
    assert findings.worst_cost.ratio == pytest.approx(np.mean(1 / np.array(ratios)))
    assert "provisional" in advice.recommendation(findings)


def test_runs_that_share_their_luck_widen_the_interval():
    rows = [(n, THROUGHPUT, [100, 110, 90], [95, 104.6, 85.4 + n / 10]) for n in range(8)]
    findings = simulated(rows)
    assert findings.overall[0].verdict == "inconclusive" and findings.overall[0].interval_pct[1] > 10
    assert simulated(rows, paired=True).overall[0].verdict == "regression"


def test_benjamini_hochberg_and_the_interval_of_a_total_agree_with_scipy():
    p_values = [0.04, 0.01, 0.03, 0.6, 0.011]
    assert statistics.benjamini_hochberg(p_values) == pytest.approx(stats.false_discovery_control(p_values))
    before, after = np.array([10, 14, 9, 20, 12, 16.0]), np.array([12, 15, 12, 22, 12, 21.0])
    ratio = after.sum() / before.sum()

    def excess(r):
        return stats.ttest_rel(after, r * before).pvalue - 0.05

    ends = optimize.brentq(excess, 0.5, ratio), optimize.brentq(excess, ratio, 3)
    assert statistics.total_interval(before, after) == pytest.approx(ends)


@pytest.mark.parametrize(
    ("metric", "ratios"),
    [(THROUGHPUT, [0.5, 0.5, 0.5, 1.0, 1.01, 0.99]), (P99, [10, 1.04, 0.95, 1.1, 0.98])],
)
def test_a_large_loss_in_single_values_is_rated_high(metric, ratios):
    findings = singles(metric, ratios)
    assert (findings.severity, findings.provisional, findings.needs_capacity) == ("high", True, False)
    assert advice.advise(findings).action.startswith("Repeat the test")


def test_a_suite_that_is_worse_throughout_is_sized_however_large_the_loss():
    cost = singles(ELAPSED, [1.5, 1.52, 1.48, 1.5, 1.51, 1.49]).worst_cost
    assert cost.adds and cost.ratio == pytest.approx(1.5)


def test_one_scenario_of_five_over_tight_runs_is_high_and_keeps_its_count():
    findings = simulated(
        [(f"t{n}", THROUGHPUT, around(100), around(60 if n == 2 else 100)) for n in range(5)]
    )
    assert (findings.severity, findings.provisional) == ("high", False)
    assert findings.worst_cost.adds and findings.worst_cost.ratio == pytest.approx((4 + 1 / 0.6) / 5)
    assert "A load like t2 alone" in advice.recommendation(findings)
    assert scope(findings, scenario="t2").worst_cost.ratio == pytest.approx(1 / 0.6)
    assert not scope(findings, scenario="t1").worsens


@pytest.mark.parametrize("losses", [[3, 3, 3, 3, 25], [3, 5, 8, 12, 25], [3, 8, 14, 19, 22, 25]])
@pytest.mark.parametrize("runs", [lambda mean: mean, around])
def test_a_sweep_is_sized_at_its_peak(findings_of, losses, runs):
    loads = [(2**n, 1000 * 2**n, loss) for n, loss in enumerate(losses)]
    rows = [(load, "throughput", "ops/s", runs(x), runs(x * (100 - loss) / 100)) for load, x, loss in loads]
    findings = findings_of(long_csv(*rows, setting="threads"), MAX)
    assert findings.worsens and findings.worst_cost.adds
    assert findings.worst_cost.ratio == pytest.approx(4 / 3)


def test_a_time_that_adds_little_to_the_total_is_only_named():
    findings = singles(ELAPSED, [3, 0.75, 0.76, 0.74, 0.75, 0.77], [0.02, 10, 20, 30, 40, 50])
    assert not findings.worsens and "The worst standout is t0" in results.headline(findings)
    assert findings.worst_cost.ratio == pytest.approx((0.06 + 7.5 + 15.2 + 22.2 + 30 + 38.5) / 150.02)


def test_a_floor_is_added_to_both_sides():
    (figure,) = singles(ELAPSED, [2] * 5, [0.01] * 5, floor=0.01).overall
    assert figure.change_pct == pytest.approx(50)


def test_each_value_of_a_setting_gets_its_own_figure_and_sizing(findings_of):
    rows = [
        f"t{n},{disk},{100 + n},{(100 + n) * ratio + n / 2}"
        for disk, ratio in (("ext4", 0.8), ("xfs", 1.1))
        for n in range(4)
    ]
    csv = "scenario,disk,before,after,metric,unit\n" + "".join(f"{row},throughput,ops/s\n" for row in rows)
    findings = findings_of(csv, MAX + 'columns.disk = "setting"')
    assert [(e.group, e.verdict) for e in findings.overall] == [
        (None, "inconclusive"),
        ("disk=ext4", "regression"),
        ("disk=xfs", "improvement"),
    ]
    assert advice.advise(findings).action.startswith("For disk ext4: apply below")
    assert "differs by disk" in as_markdown(report_sections(findings))
    assert scope(findings, scenario="disk=xfs").worst_cost.free


def test_the_authors_headline_leads_and_the_worse_result_is_told_second():
    rows = [("reads", THROUGHPUT, around(100), around(130)), ("writes", THROUGHPUT, around(100), around(60))]
    findings = simulated(rows, headline=Headline("reads"))
    assert findings.severity == "high" and [each.scenario.id for each in findings.told] == ["reads", "writes"]
    assert advice.advise(findings).action.startswith("writes: ")


def test_a_metric_that_is_context_is_shown_and_not_judged():
    rows = [("a", THROUGHPUT, around(100), around(100)), ("a", P99, around(1), around(9))]
    findings = simulated(rows, context=frozenset([P99.name]))
    assert (findings.severity, findings.comparisons[1].verdict) == ("none", None)


def test_a_test_that_newly_fails_is_high_and_holds_the_change():
    whole = singles(ELAPSED, [0.5] * 6).advisory
    failure = Failure("t5", (), "after", ELAPSED, "timeout", ("1",))
    findings = analyse(replace(whole, samples=whole.samples[:-1], failures=(failure,)))
    assert (findings.severity, findings.action.kind, len(findings.overall[0].points)) == ("high", "hold", 5)
    assert results.headline(findings).startswith("t5: the test now times out")
    assert document(findings)["failures"][0]["new"]
    assert between(findings, "after", "before").breakages[0].better


@pytest.mark.parametrize("runs", [1, 3])
def test_a_count_for_a_mix_is_enough_95_percent_of_the_time(runs):
    rng, given, enough = random.Random(runs), 0, 0
    for _ in range(150):
        costs = [math.exp(rng.gauss(0.1, 0.05)) for _ in range(12)]
        rows = [
            (n, THROUGHPUT, draw(rng, 100, 0.05, runs), draw(rng, 100 / c, 0.05, runs))
            for n, c in enumerate(costs)
        ]
        cost = simulated(rows).worst_cost
        if cost.adds:
            given += 1
            enough += math.ceil(200 * cost.planning) >= 200 * np.mean(costs)
    assert given > 100 and enough / given >= 0.95


def test_a_scenario_that_has_every_loss_is_named(findings_of):
    losses = {
        "reads": (2.7, 4.2, 3.8),
        "writes": (0.5, 1.1, 0.9),
        "mixed": (0.2, 0.6, 0.7),
        "scans": (1, 1, 1),
    }
    rows = [
        f"{name},{8 << step},1000.0,{1000 - 10 * loss:.1f}\n"
        for name, own in losses.items()
        for step, loss in enumerate(own)
    ]
    told = results.headline(findings_of("scenario,threads,before tps,after tps\n" + "".join(rows), MAX))
    assert told.startswith("TPS") and told.endswith("The losses are all in reads: −2.7% to −4.2%.")


def test_a_proven_loss_that_sets_no_severity_is_still_told_with_its_cost():
    rows = [(f"t{n}", ELAPSED, around(10), around(12 if n == 3 else 10 - n % 9 / 5)) for n in range(20)]
    findings = simulated(rows)
    assert not findings.worsens and not findings.overall[0].standouts
    assert "The worst is t3, where the same work takes 20.0% longer" in results.headline(findings)
    assert "A load like t3 alone needs up to 21." in advice.recommendation(findings)


def test_a_loss_far_from_the_rest_is_named_though_two_runs_do_not_settle_it():
    rows = [(f"t{n}", THROUGHPUT, [99, 101], [90, 92] if n == 3 else [99, 101 + n / 20]) for n in range(20)]
    told = results.headline(simulated(rows))
    assert "t3, where throughput differs by −9.0% (100.0 to 91.00 ops/s), which the runs do not" in told


def test_the_mildest_loss_is_not_called_the_worst_for_standing_out():
    findings = singles(THROUGHPUT, [0.8, 0.801, 0.799, 0.8, 0.802, 0.88])
    assert findings.overall[0].standouts and "worst" not in results.headline(findings)


@pytest.mark.parametrize(
    ("ratios", "words"),
    [
        ([0.985, 0.984, 0.99, 0.98, 0.987, 0.983], "differs by only −1.5%"),
        ([0.5, 0.5, 0.5, 1.0, 1.01, 0.99], "differs by an uncertain −29.3%"),
    ],
)
def test_neither_a_small_sure_change_nor_a_large_unsure_one_is_called_no_change(ratios, words):
    assert words in results.headline(singles(THROUGHPUT, ratios))


def test_a_suite_in_whole_numbers_is_sized_as_it_is_rated(findings_of):
    rows = [(f"t{n}", "elapsed time", "ms", 3 + n % 3, 4 + n % 3) for n in range(30)]
    findings = findings_of(long_csv(*rows, setting="scenario"), MAX)
    assert findings.worsens and findings.worst_cost.adds
    assert findings.worst_cost.ratio == pytest.approx(1.25)


@pytest.mark.parametrize(
    ("metric", "rises", "floor", "severity"),
    [
        (ELAPSED, [2], 0, "none"),
        (ELAPSED, [20], 0, "high"),
        (ELAPSED, [2] * 10, 0, "high"),
        (P99, [2], 0, "high"),
        (P99, [2], 0.01, "none"),
        (P99, [20], 0.01, "high"),
    ],
)
def test_a_rise_from_zero_beside_a_suite_counts_unless_it_is_slight(metric, rises, floor, severity):
    rows = [(n, metric, [100], [100 + n % 3 / 10]) for n in range(8)]
    rows += [(f"z{n}", metric, [0], [rise]) for n, rise in enumerate(rises)]
    findings = simulated(rows, floor=floor)
    assert findings.severity == severity and len(findings.overall[0].points) == 8


def test_a_total_that_one_test_dominates_is_still_sized():
    ratios, sizes = [1.295, 1.3, 1.305] * 2, [0.5, 1, 2, 3, 10, 400]
    (sizing, *_) = document(singles(ELAPSED, ratios, sizes))["sizing"]
    total = np.average(ratios, weights=sizes)
    assert sizing["planning_ratio"] == pytest.approx(total + stats.t.ppf(0.975, 5) * np.std(ratios, ddof=1))
