"""k6, JMeter and Locust."""

import json
import re

import pytest

THROUGHPUT, ERRORS = ("requests", "throughput"), ("requests", "error rate")


def test_k6_gives_the_same_from_handle_summary_as_from_its_export(log, imported):
    document = json.loads(log("k6.json"))
    document["metrics"] = {name: {"type": "x", "values": one} for name, one in document["metrics"].items()}
    figures = imported(json.dumps(document)).figures
    assert figures == imported(log("k6.json")).figures
    assert figures["http", "error rate"] == ["1"]


def test_k6_text_reads_alike_in_old_and_new_versions(log, imported):
    text = log("k6.txt")
    result = imported(text)
    assert result.figures["http", "latency p50"] == ["0.9805"]
    assert result.progress == {"iteration throughput": {1: 48, 2: 50, 3: 51}}
    old = text.replace("10 out of 400", "✓ 10   ✗ 390").replace("█ TOTAL RESULTS", "")
    by_scenario = text + "  █ SCENARIO: steady\n" + text.partition("RESULTS")[2].replace("100/s", "7/s")
    assert imported(old).figures == imported(by_scenario).figures == result.figures
    assert imported(old + old.replace("100/s", "200/s")).figures["http", "throughput"] == ["97.5", "195"]


def test_k6_names_the_custom_metrics_that_it_leaves_out(log, imported):
    assert "not read" not in imported(log("k6.txt")).stderr
    custom = log("k6.txt").replace("http_reqs", "sql_time.....: avg=2ms p(95)=4ms\n    http_reqs")
    assert 'the metrics "sql_time" are not read' in imported(custom).stderr


def test_k6_without_http_counts_iterations_and_has_no_error_rate(log, imported, why_refused):
    text = re.sub(".*(http_req|expected).*\n", "", log("k6.txt"))
    figures = imported(text).figures
    assert figures["iterations", "throughput"] == ["50"]
    assert ("iterations", "error rate") not in figures
    assert "75.0% of the operations failed" in why_refused(text + "  checks.....: 25.00% ✓ 50 ✗ 150\n")


def test_k6_users_that_loop_leave_the_load_unknown(log, imported, tmp_path):
    imported(log("k6.txt").replace("50.00 iterations/s", "5 looping VUs"), "--into", "a")
    assert not re.search("(?m)^load", (tmp_path / "data/advisories/a/advisory.toml").read_text())


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: re.sub(r"(?<=\d)\.(?=\d)", ",", text.replace(",", ";")),
        lambda text: re.sub(r"(\d+)\.(\d+%?)", r'"\1,\2"', text),
        lambda text: text.replace(",4000,", ',"4,000",'),
        lambda text: text.replace("TOTAL", "总体"),
        lambda text: text.replace("1.000%,80.00000", "0.01,4800/min"),
        lambda text: re.sub("(?m)^(?=.)|(?<=.)$|,", " | ", text),
    ],
)
def test_a_jmeter_report_reads_alike_however_it_was_saved(saved, log, imported):
    text = log("jmeter-aggregate.csv")
    assert imported(saved(text)).figures == imported(text).figures


def test_requests_keep_their_own_figures_only_under_plain_names(log, imported):
    result = imported(log("jmeter-aggregate.csv"))
    assert result.figures["requests", "change address latency p99"] == ["90"]
    assert result.figures["requests", "latency avg"] == ["15"]
    assert "find" not in result.output
    assert "count only in the total" in result.stderr


def test_tests_of_other_requests_are_no_repeats(log, imported):
    text = log("jmeter-aggregate.csv")
    assert len(imported(text + text.replace("db1", "db2")).figures[THROUGHPUT]) == 2
    assert len(imported(text + text.replace("find", "order")).figures[THROUGHPUT]) == 1


def samples(start=1_714_557_600_000):
    """100 requests in 4 seconds, which take 1 to 100 ms. Every tenth fails."""
    return [
        (start + 40 * n - (60 if n == 99 else 0), n + 1, str(n % 10 > 0).lower(), f"Users 1-{n % 4}")
        for n in range(100)
    ]


def jtl(rows):
    lines = (f'{at},{took},Find,200,"a, b\nc",{thread},{good},1\n' for at, took, good, thread in rows)
    return "timeStamp,elapsed,label,responseCode,responseMessage,threadName,success,bytes\n" + "".join(lines)


def test_jmeter_samples_give_exact_figures_in_csv_and_xml(imported):
    text = jtl(samples())
    result = imported(text)
    assert result.figures[ERRORS] == ["10"]
    assert result.figures["requests", "latency p95"] == ["95"]
    assert result.figures["requests", "latency avg"] == ["50.50"]
    assert float(*result.figures[THROUGHPUT]) == pytest.approx(90 / 4.019)
    assert result.rows[0]["threads"] == "4"
    assert result.progress == {"throughput": {1: 22, 2: 22, 3: 22, 4: 22}}
    inner = '<httpSample t="900" ts="1" s="false" lb="Find-0"/>'
    rows = (
        f'<httpSample t="{t}" ts="{at}" s="{s}" lb="Find" tn="{n}">{inner}</httpSample>'
        for at, t, s, n in samples()
    )
    assert imported(f'<testResults version="1.2">{"".join(rows)}</testResults>').figures == result.figures
    group = '1714557600000,900,Visit,200,"Number of samples in transaction : 2",Users 1-1,true,1\n'
    assert imported(text + group).figures[THROUGHPUT] == result.figures[THROUGHPUT]


def test_jmeter_samples_of_two_runs_or_with_half_a_row_are_refused(why_refused):
    text = jtl(samples() + samples(1_714_557_660_000)).replace("b\nc", "b")
    assert "several runs" in why_refused(text)
    assert "cut off" in why_refused(text[:-9])


def test_summariser_lines_are_progress_and_only_the_last_total_is_a_result(log, imported, why_refused):
    result = imported(log("jmeter.txt"))
    assert result.figures[THROUGHPUT] == ["79.2"]
    assert result.progress == {"throughput": {10: 80, 40: 78, 70: 80}}
    start = "summary +      1 in 00:00:01 =    1.0/s Avg: 26 Min: 26 Max: 26 Err: 0 (0.00%)\nsummary +"
    late = imported(log("jmeter.txt").replace("summary +", start, 1))
    assert late.progress == {"throughput": {11: 80, 41: 78, 71: 80}}
    assert "cut off" in why_refused(log("jmeter.txt").partition("summary +    400")[0])


def test_an_empty_log_and_a_run_without_requests_are_named_for_what_they_are(log, why_refused):
    assert "the file is empty" in why_refused("")
    idle = re.sub(r"(Aggregated +)\d+( +\d+\()", r"\g<1>0\2", log("locust-2.txt"))
    assert "no request was made" in why_refused(idle)


def test_locust_keeps_progress_from_its_history_and_console(log, imported):
    history = imported(log("locust-2-history.csv"))
    assert history.figures[THROUGHPUT] == ["71.6"]
    assert history.progress == {"throughput": {1: 73, 2: 72, 3: 68, 4: 72, 5: 73}}
    assert imported(log("locust-2.txt")).progress == {"throughput": {2: 72.5, 4: 70}}


def test_the_forms_of_one_locust_run_are_not_repeats(logs, do_import):
    rows = do_import(*logs.glob("locust-2*"), "--variant", "a").rows
    assert {row["run"] for row in rows} == {"1"}


@pytest.mark.parametrize(
    ("name", "end"),
    [("locust-2-stats.csv", ",Aggregated"), ("jmeter-aggregate.csv", "TOTAL"), ("k6.txt", "http_reqs")],
)
def test_a_report_without_its_total_is_refused(name, end, log, why_refused):
    assert "cut off" in why_refused(log(name).partition(end)[0])


def test_a_locust_console_of_a_run_that_never_ended_is_refused(log, why_refused):
    assert "no locust summary" in why_refused(log("locust-2.txt").partition("--run-time limit")[0])


def test_users_that_think_in_step_are_one_run(imported):
    rows = [(5000 * burst + user, 10, "true", f"Users 1-{user}") for burst in range(4) for user in range(100)]
    assert imported(jtl(rows)).figures[ERRORS] == ["0"]


def test_both_json_files_of_one_k6_run_are_one_run(log, tmp_path, do_import):
    text = log("k6.json").replace("4.5,", "4.512345678901234,")
    (tmp_path / "a.json").write_text(text)
    (tmp_path / "b.json").write_text(
        text.replace('"count": 3000, "rate": 100.0', '"rate": 100.0, "count": 3000')
    )
    assert {row["run"] for row in do_import("a.json", "b.json", "--variant", "a").rows} == {"1"}


def test_k6_rates_leave_out_the_time_of_its_setup(log, imported):
    result = imported(log("k6-1-setup.txt"))
    # 220 good requests in a scenario of 4 s. k6 prints 28.9/s, over 8 s.
    assert float(*result.figures["http", "throughput"]) == pytest.approx(55, rel=0.02)
    assert result.progress == {"iteration throughput": {6: 28, 7: 28, 8: 30}}
    assert "4.0 s outside the scenario" in result.stderr


def test_a_k6_test_that_its_script_aborted_is_refused_and_the_one_before_is_not(log, imported, why_refused):
    text = log("k6.txt")
    aborted = text.replace("100/s", "99.5/s") + 'level=error msg="test aborted: enough"\n'
    assert "stopped early" in why_refused(aborted)
    assert imported(text + aborted, "--skip-failed").figures["http", "throughput"] == ["97.5"]
    assert "no k6 summary" in why_refused(text.partition("█")[0])


def test_k6_iterations_that_threw_are_failures(log, imported):
    thrown = 'level=error msg="Error: deadlock" scenario=steady source=stacktrace\n' * 20
    text = log("k6.txt").replace("running", thrown + "running", 1)
    assert "20 iterations ended early" in imported(text).stderr
    result = imported(re.sub(".*(http_req|expected).*\n", "", text))
    assert result.figures["iterations", "throughput"] == ["45"]
    assert result.figures["iterations", "error rate"] == ["10"]
    assert not result.progress


def test_k6_with_other_statistics_in_seconds_keeps_their_precision(log, imported):
    result = imported(re.sub("avg=.*", "med=0.00s p(99)=0.02s count=400", log("k6.txt")))
    times = {row["metric"]: row["value"] + row["unit"] for row in result.rows if "latency" in row["metric"]}
    assert times == {"latency p50": "<0.01s", "latency p99": "0.02s"}
    assert ("http", "latency p95") in imported(re.sub(r'"avg": [\d.]+,', "", log("k6.json"))).figures


def test_k6_json_is_read_from_the_console_and_in_its_machine_readable_form(log, imported, why_refused):
    figures = imported(log("k6.json")).figures
    assert imported(log("k6.txt").partition("running")[0] + log("k6.json") + "done\n").figures == figures
    metrics = [
        {"name": "http_reqs", "type": "counter", "values": {"count": 3000}},
        {"name": "iterations", "type": "counter", "values": {"count": 1500}},
        {"name": "http_req_failed", "type": "rate", "values": {"matches": 30, "rate": 0.01, "total": 3000}},
        {"name": "http_req_duration", "type": "trend", "values": {"avg": 4.5, "p90": None, "p95": 9.25}},
        {"name": "iteration_duration", "type": "trend", "values": {"avg": 10}},
    ]
    listed = imported(json.dumps({"config": {"duration": 30}, "results": {"metrics": metrics}})).figures
    assert [listed["http", name] for name in ("throughput", "error rate", "latency p95")] == [
        ["99"],
        ["1"],
        ["9.25"],
    ]
    assert "single samples" in why_refused("metric_name,timestamp,metric_value\nhttp_reqs,1714557600,1.0\n")


def test_the_redirects_of_a_jmeter_sample_are_no_further_requests(log, imported):
    text = log("jmeter-redirects.jtl")
    result = imported(text)
    assert result.figures == imported(re.sub(r".*,Home-\d,.*\n", "", text)).figures
    assert "they count once" in result.stderr
    assert imported(text.partition("\n")[2]).figures == result.figures
    # Under a transaction, the numbered rows are the requests themselves.
    assert ("requests", "visit 0 latency avg") in imported(text.replace(",Cart,", ",Visit-0,")).figures


def test_a_jmeter_report_that_counts_redirects_twice_says_so(log, imported):
    lines = log("jmeter-aggregate.csv").splitlines(keepends=True)
    assert "redirects" not in imported("".join(lines)).stderr
    lines.insert(2, lines[1].replace(",", "-0,", 1))
    assert "redirects" in imported("".join(lines)).stderr


def test_jmeter_samples_that_end_with_all_threads_running_may_be_cut_off(imported):
    text = jtl(samples()).replace("bytes", "allThreads").replace(",1\n", ",4\n")
    assert "may be cut off" in imported(text).stderr
    assert not imported(text.removesuffix("4\n") + "1\n").stderr


def test_jmeter_samples_that_cannot_be_read_are_refused_for_their_cause(why_refused):
    text = jtl(samples())
    assert "several samples" in why_refused(text.replace("bytes", "SampleCount").replace(",1\n", ",50\n"))
    assert "timestamp_format=ms" in why_refused(re.sub(r"\d{13}", "05/01/24 10:00:00", text))
    assert "no column success" in why_refused(text.replace("success", "other"))


@pytest.mark.parametrize(
    ("heading", "total"),
    [
        (
            "Label,# 样本,平均值,中位数,90% 百分位,95% 百分位,99% 百分位,最小值,最大值,异常 %,吞吐量",
            "总体",
        ),
        (
            "Etiket,# Örnek,Ortalama,Ortalama,90% Line,95% Line,99% Line,En Az,En Çok,Hata %,Oranı,KB",
            "TOPLAM",
        ),
    ],
)
def test_a_jmeter_report_reads_alike_in_other_languages(heading, total, log, imported):
    text = log("jmeter-aggregate.csv")
    translated = heading + text[text.index("\n") :].replace("TOTAL", total)
    assert imported(translated).figures == imported(text).figures


def test_a_second_jmeter_summariser_adds_no_intervals(log, imported):
    text = log("jmeter.txt")
    twice = imported(re.sub(r"summary( [+=].*\n)", r"\g<0>Generate Summary Results\1", text))
    assert (twice.figures, twice.progress) == (imported(text).figures, imported(text).progress)
    assert "summarisers other than" in twice.stderr


def test_the_totals_of_two_jmeter_runs_of_one_length_never_pass_for_one(why_refused):
    line = "summary = 10000 in 00:00:40 = 250.0/s Avg: {} Min: 5 Max: 90 Err: 0 (0.00%)\n"
    assert "totals start again" in why_refused(line.format(20) + line.format(30))


def test_locust_1_states_its_users_in_other_words(log, imported):
    assert imported(log("locust-2.txt").replace("total users", "total running")).rows[0]["clients"] == "4"


def test_a_locust_history_counts_from_its_last_reset(log, imported, why_refused):
    text = log("locust-reset-history.csv")
    result = imported(text)
    # The count was reset from 96, and had reached 100 by the next row. Locust's own total is 90.6.
    assert float(*result.figures[THROUGHPUT]) == pytest.approx(90.6, rel=0.02)
    assert list(result.progress["throughput"].values()) == [92, 93, 87, 88, 88]
    assert "several runs" in why_refused(re.sub(r"(?m)^(\d+),4,", r"\1,0,", text))


def test_locust_tables_from_before_a_reset_are_no_progress(log, imported):
    text = log("locust-2.txt")
    ramp = text[text.index("Type") : text.rindex("Type", 0, text.index("--run-time"))]
    reset = text.replace("Type", f"{ramp}Resetting stats\nType", 1)
    assert imported(reset).progress == imported(text).progress


def test_locust_json_gives_the_figures_of_its_csv(log, imported):
    figures = imported(log("locust.json")).figures
    assert float(*figures[THROUGHPUT]) == pytest.approx(59.47, rel=0.01)
    names = ("error rate", "latency p50", "latency p95", "latency p99", "open cart latency p99")
    assert [figures["requests", name][0] for name in names] == ["5.26316", "16", "23", "29", "21"]
