"""Rally, OpenSearch Benchmark and ClickBench, whose tests are scenarios."""

import re

import pytest

from perfadvisory.importers.tools import recognise

COMPARISON = """\
Metric,Task,Baseline,Contender,Diff,Unit,Diff %
Median Throughput,search,200,150,-50,ops/s,-25.00%
99th percentile latency,search,20,30,10,ms,+50.00%
error rate,search,0,0,0,%,0.00%
"""


@pytest.mark.parametrize(
    "form",
    [
        lambda text: re.sub(r" *\| *", ",", re.sub(r"(?m)^\| *| *\|$|^\|-.*\n", "", text)),
        lambda text: text.replace("|", " ").replace(":", " "),
        lambda text: (
            re.sub(r"(?m)^\| ", "| All | ", text).replace("All", "Lap", 1).replace("Task", "Operation")
        ),
    ],
)
def test_a_rally_summary_reads_alike_as_markdown_csv_and_text(form, log, imported):
    result = imported(form(log("rally.md")))
    assert result.figures == imported(log("rally.md")).figures
    assert result.figures["force-merge", "throughput"] == ["<0.01"]
    assert result.figures["term", "throughput"] == ["98.5"]
    assert "2 rows" in result.stderr


def test_a_comparison_has_two_variants_that_are_never_repeats(imported, why_refused):
    rates = {
        row["variant"]: row["value"] for row in imported(COMPARISON).rows if row["metric"] == "throughput"
    }
    assert rates == {"baseline": "200", "contender": "150"}
    assert "its own variant" in why_refused(COMPARISON, "--variant", "one")


def test_a_rally_task_that_failed_or_lacks_its_last_row_is_refused(log, why_refused):
    assert "100.0% of the operations failed" in why_refused(log("rally.md").replace("  1.5 ", "  100 "))
    assert "cut off" in why_refused(log("rally.md").rstrip().rpartition("\n")[0])


def test_clickbench_keeps_cold_and_hot_apart_and_null_is_a_failure(log, imported):
    figures = imported(log("clickbench.json"), "--metrics", "main").figures
    assert figures == {
        ("q0", "cold elapsed time"): ["0.004"],
        ("q0", "hot elapsed time"): ["0.001", "<0.001"],
        ("q1", "cold elapsed time"): ["1.25"],
        ("q1", "hot elapsed time"): ["0.31", "0.305"],
        ("q2", "cold elapsed time"): ["failed"],
        ("q2", "hot elapsed time"): ["failed", "failed"],
    }


def test_a_run_with_no_main_figure_makes_no_scenario(log, imported, tmp_path):
    imported(log("clickbench.json"), "--into", "a")
    assert "system" not in (tmp_path / "data/advisories/a/advisory.toml").read_text()


def test_each_log_is_taken_for_one_tool_and_a_plain_table_for_none(logs):
    for path in logs.glob("*.*"):
        assert len(recognise(path.read_text(encoding="utf-8"))) == (
            path.name not in ("README.md", "unknown-tool.json")
        ), path.name
    for heading in (
        "variant,ops_sec,mb_sec",
        "Metric,Value,Unit",
        "Label,Average,Throughput",
        "Name,Requests/s",
    ):
        assert recognise(f"{heading}\na,1,2\n") == []


def test_numbers_with_both_decimal_signs_are_refused_and_other_rows_have_no_say(log, imported, why_refused):
    assert "damaged" in why_refused(log("rally.md").replace("98.5", "98,5"))
    assert imported(log("rally.md") + "\n| Disk | a | 1,5 | TB |\n").figures["term", "throughput"] == ["98.5"]


def test_rally_percentiles_that_lack_samples_are_no_cut(log, imported):
    text = log("rally.md")
    full = text.replace("\n|       100th", "\n| 99.9th percentile latency | index-append | | |\n| 100th", 1)
    assert imported(full).figures == imported(text).figures


def test_a_rally_console_without_its_last_line_may_lack_tasks(log, imported):
    text = "   / ____(_)___  ____ _/ /  / ___/_________  ________\n\n" + log("rally.md")
    assert "its last tasks may be too" in imported(text).stderr
    assert "last tasks" not in imported(text + "\n[INFO] SUCCESS (took 769 seconds)\n").stderr


def test_clickbench_names_the_figures_that_it_does_not_read(log, imported):
    assert not imported(log("clickbench.json")).stderr
    more = log("clickbench.json").replace('"load_time"', '"startup_time": 1.5, "load_time"')
    assert '"startup_time" are not read' in imported(more).stderr
