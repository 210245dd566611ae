import math
from fractions import Fraction

import pytest

from perfadvisory.analysis.nodes import plan
from perfadvisory.wording import advice
from support import around, long_csv

MAX, FIXED = 'load = "max"\n', 'load = "fixed"\n'
TWO = 'variants = { before = "Before", after = "After" }\n'


def speed(before, after, name="throughput"):
    return (name, "ops/s", before, after)


def cpu(before, after):
    return ("cpu", "%", before, after)


@pytest.mark.parametrize(
    ("series", "toml", "basis", "ratio"),
    [
        ([speed(100, 70)], MAX, "throughput", 1 / 0.7),
        ([("elapsed time", "s", 10, 12)], MAX, "elapsed time", 1.2),
        ([speed(100, 80), ("elapsed time", "s", 10, 30)], MAX, "throughput", 1.25),
        ([cpu(40, 52)], FIXED, "cpu", 1.3),
        ([speed(100, 99), cpu(40, 52)], FIXED, "cpu per operation", 1.3 / 0.99),
        ([speed(100, 100), cpu(40, 52)], "", "cpu per operation", 1.3),
        ([speed(100, 90), cpu(82, 98)], MAX, "cpu per operation", 98 / 82 / 0.9),
        ([speed(100, 80), cpu(99, 90)], MAX, "throughput", 1.25),
        ([speed(100, 80), cpu(80, 100)], FIXED, "cpu per operation", 1.5625),
        ([speed(100, 50, "read throughput"), speed(200, 160)], MAX, "throughput", 1.25),
        (
            [speed(100, 50, "read throughput"), speed(100, 80, "write throughput")],
            MAX + 'sizing.metric = "write throughput"',
            "throughput",
            1.25,
        ),
        ([speed(100, 150)], MAX + "variants.before.nodes = 3\nvariants.after.nodes = 6", "throughput", 4 / 3),
    ],
)
def test_cost_ratio_of_single_values(findings_of, series, toml, basis, ratio):
    (cost,) = findings_of(long_csv(*series), toml).costs
    assert (cost.basis, cost.standing) == (basis, "established")
    assert (cost.ratio, cost.planning, cost.safe_cpu_pct) == pytest.approx((ratio, ratio, 70 / ratio))


@pytest.mark.parametrize(
    ("series", "toml", "reason"),
    [
        ([("latency", "ms", 1, 2)], MAX, "latency only"),
        ([speed(100, 70)], FIXED, "no cpu"),
        ([speed(100, 70)], "", "load unknown"),
        ([cpu(40, 50)], "", "load unknown"),
        ([("client cpu", "%", 40, 50)], FIXED, "no usable figure"),
        ([speed(100, 0)], MAX, "stopped"),
        (
            [speed(9, 5, "read throughput"), speed(9, 5, "write throughput"), cpu(90, 90)],
            FIXED,
            "choose metric",
        ),
        ([speed(9, 5, "read throughput"), speed(9, 8, "write throughput")], MAX, "choose metric"),
    ],
)
def test_evidence_that_gives_no_ratio_says_what_to_do(findings_of, series, toml, reason):
    findings = findings_of(long_csv(*series), toml)
    assert (findings.costs, [gap.reason for gap in findings.gaps]) == ((), [reason])
    assert "there is no node count, because" in advice.recommendation(findings).lower()


@pytest.mark.parametrize(
    ("metric", "change", "toml", "planning"),
    [
        ("overhead", "about +5%", "", 1.05),
        ("elapsed time", "0% to +17%", MAX, 1.17),
        ("throughput", "under 20%", MAX, 1.25),
        ("throughput", "-50% to -20%", MAX, 2),
        ("cpu", "over 30%", FIXED, None),
    ],
)
def test_a_statement_is_planned_at_its_upper_end(findings_of, metric, change, toml, planning):
    statement = f'[[reported]]\nmetric = "{metric}"\nchange = "{change}"\n'
    assert findings_of("", TWO + toml + statement).costs[0].planning == pytest.approx(planning)


def test_cpu_per_operation_is_taken_run_by_run(findings_of):
    done = [50, 100, 150]
    (cost,) = findings_of(long_csv(speed(done, done), cpu([20, 40.1, 60], [24, 48, 72.1]))).costs
    assert cost.interval == pytest.approx((1.2, 1.2), abs=0.01)


@pytest.mark.parametrize("toml", [MAX, FIXED, ""])
@pytest.mark.parametrize("busy", [(60, 30), (94, 47)])
def test_throughput_that_halves_with_cpu_to_spare_gets_no_count(findings_of, toml, busy):
    findings = findings_of(long_csv(speed(around(100), around(50)), cpu(*map(around, busy))), toml)
    (cost,) = findings.costs
    assert (cost.standing, cost.safe_cpu_pct, plan(cost, 4, 60, 70).nodes_needed) == (
        "other limit",
        None,
        None,
    )
    assert "Throughput is 50.0% lower" in advice.recommendation(findings)


def test_saturated_cpu_under_fixed_load_is_only_a_lower_bound(findings_of):
    findings = findings_of(long_csv(cpu(90, 99)), FIXED)
    (cost,) = findings.costs
    assert (cost.ratio, cost.mark, cost.planning, cost.standing) == (
        pytest.approx(1.1),
        ">",
        None,
        "lower bound",
    )
    assert "measure at a lower load" in advice.recommendation(findings)


def test_a_fixed_sweep_uses_its_highest_unsaturated_load(findings_of):
    csv = long_csv((1, *cpu(20, 30)), (2, *cpu(50, 60)), (3, *cpu(90, 99)), setting="rate")
    (cost,) = findings_of(csv, FIXED).costs
    assert (cost.ratio, cost.settings) == (pytest.approx(1.2), (("rate", 2),))


def test_a_full_load_sweep_uses_each_variants_best_point(findings_of):
    csv = long_csv((8, *speed(90, 80)), (16, *speed(100, 40)), setting="threads")
    assert findings_of(csv, MAX).costs[0].ratio == pytest.approx(100 / 80)


def test_across_settings_and_scenarios_the_worst_counts(findings_of):
    rows = ("a", *speed(100, 90)), ("b", *speed(100, 50))
    assert findings_of(long_csv(*rows, setting="mode"), MAX + 'columns.mode = "setting"').costs[0].ratio == 2
    findings = findings_of(long_csv(*rows, setting="scenario"), MAX)
    assert findings.worst_cost.scenario.id == "b"
    assert advice.advise(findings).detail.startswith("b: ")


def test_a_ratio_never_moves_to_another_scenario(findings_of):
    findings = findings_of(
        long_csv(("a", *speed(100, 90)), ("b", "latency", "ms", 10, 20), setting="scenario"), MAX
    )
    assert [cost.scenario.id for cost in findings.costs] == ["a"]
    assert 'This does not cover "b"' in advice.recommendation(findings)


def test_other_hardware_is_worded_as_new_nodes_for_each_old_node(findings_of):
    toml = MAX + 'variants.before.hardware = "old"\nvariants.after.hardware = "new"'
    assert (
        advice.advise(findings_of(long_csv(speed(100, 200)), toml)).action
        == "Plan 0.50 new nodes for each old node."
    )


def test_planning_takes_the_upper_end_or_1_within_the_threshold(findings_of):
    (cost,) = findings_of(long_csv(cpu(around(50), around(60))), FIXED).costs
    assert cost.ratio < cost.planning == cost.interval[1]
    findings = findings_of(long_csv(cpu(around(50, 0.001), around(50.5, 0.001))), FIXED)
    assert (findings.costs[0].planning, advice.advise(findings).action) == (1, "No extra capacity is needed.")


def test_a_cost_that_is_not_established_gets_a_worst_case_and_no_count(findings_of):
    findings = findings_of(long_csv(cpu(around(50, 0.2), around(52, 0.2))), FIXED)
    sized = plan(findings.costs[0], 10, 70, 70)
    assert (sized.nodes_needed, sized.nodes_expected, findings.costs[0].safe_cpu_pct) == (None, None, None)
    assert sized.worst_case_nodes > 11
    assert advice.advise(findings).action == "Measure more runs before you change capacity."
    assert findings_of(long_csv(cpu([1, 1, 90], [40, 41, 42])), FIXED).costs[0].planning is None


def test_node_counts(findings_of):
    (cost,) = findings_of(long_csv(cpu(40, 52)), FIXED).costs
    assert [plan(cost, 4, busy, 70).nodes_needed for busy in (10, 53.8, 53.9, 60, 70, 90)] == [
        4,
        4,
        5,
        5,
        6,
        7,
    ]
    sized = plan(cost, 4, 90, 70)
    assert (sized.nodes_already_short, sized.nodes_for_change) == (2, 1)
    assert (sized.nodes_one_failed, sized.nodes_same_headroom, sized.cpu_after_pct) == (
        8,
        6,
        pytest.approx(117),
    )


def test_node_counts_have_no_rounding_error_at_exact_values(findings_of):
    (cost,) = findings_of(long_csv(cpu(40, 52)), FIXED).costs
    for rise in range(1, 60):
        exact = cost._replace(planning=1 + rise / 100)
        for nodes in (7, 10, 50, 100, 700):
            for busy in (35, 50, 70, 100):
                expected = max(nodes, math.ceil(Fraction(nodes * busy * (100 + rise), 7000)))
                assert plan(exact, nodes, busy, 70).nodes_needed == expected


def test_an_improvement_says_how_many_nodes_could_go(findings_of):
    findings = findings_of(long_csv(speed(100, 125)), MAX)
    sized = plan(findings.costs[0], 10, 70, 70)
    assert (sized.nodes_needed, sized.nodes_spare, sized.nodes_same_headroom) == (10, 2, 8)
    assert "frees 20% of capacity" in advice.recommendation(findings)
    assert findings_of(long_csv(speed(100, 200)), MAX).costs[0].safe_cpu_pct == 100


def test_a_collapse_at_a_higher_rate_is_not_set_aside(findings_of):
    rows = [
        (1000, *speed(1000, 1000)),
        (1000, *cpu(20, 20)),
        (3000, *speed(3000, 1500)),
        (3000, *cpu(60, 30)),
    ]
    assert findings_of(long_csv(*rows, setting="rate"), FIXED).costs[0].standing == "other limit"
    (cost,) = findings_of(long_csv((1, *cpu(30, 31)), (2, *cpu(60, 99)), setting="rate"), FIXED).costs
    assert (cost.standing, cost.ratio) == ("lower bound", pytest.approx(1.65))


def test_no_setting_hides_another(findings_of):
    def advised(*rows):
        return advice.recommendation(
            findings_of(long_csv(*rows, setting="mode"), MAX + 'columns.mode = "setting"')
        )

    assert advised(("a", *speed(100, 100)), ("b", *speed(100, 0))).startswith("Hold this change")
    both = advised(("a", *speed(around(130), around(100))), ("b", *speed(around(100, 0.4), around(100, 0.4))))
    assert both.startswith("Measure more runs") and "At mode a: apply below 53%" in both


def test_a_possible_gain_whose_worst_case_is_within_the_threshold_needs_no_capacity(findings_of):
    (cost,) = findings_of(long_csv(speed(around(100, 0.04), around(104, 0.04))), MAX).costs
    assert cost.interval[0] < 0.98 < 1 < cost.interval[1] < 1.02
    assert cost.planning == 1


def test_new_hardware_is_not_held_to_todays_count(findings_of):
    toml = MAX + 'variants.before.hardware = "old"\nvariants.after.hardware = "new"'
    sized = plan(findings_of(long_csv(speed(100, 200)), toml).costs[0], 10, 70, 70)
    assert (sized.nodes_needed, sized.nodes_for_change, sized.nodes_spare) == (5, 5, 0)
