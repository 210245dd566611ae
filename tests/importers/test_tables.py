"""Other people's tables import with options, or are refused with a true reason."""

from pathlib import Path

import pytest

from perfadvisory.analysis import analyse
from perfadvisory.store import read_advisory
from support import write

FOLDER = Path("data/advisories/a")
RUNS = "variant;run;latency (ms)\nbefore;1;1,5\nbefore;2;1,6\nafter;1;2,5\nafter;2;2,7\n"


def lines(result):
    return result.stdout.splitlines()[1:]


@pytest.mark.parametrize(
    "text",
    [
        RUNS,
        "metric,unit,before,after\nlatency,ms,1.5,2.5\nlatency,us,1600,2700\ncpu,%,~50,>90\n",
        "variant,metric,unit,mean,sd,n\nbefore,latency,ms,1.5,0.1,5\nafter,latency,us,2500,200,6\n",
    ],
)
def test_an_imported_table_gives_the_findings_of_the_original(text, tmp_path, do_import):
    write(tmp_path, {"t.csv": text})
    for _ in range(2):
        do_import("t.csv", "--into", "a", "--database", "D")
    ours, theirs = (analyse(read_advisory(path)).comparisons for path in (FOLDER, Path("t.csv")))
    assert [(c.baseline, c.candidate, c.verdict) for c in ours] == [
        (c.baseline, c.candidate, c.verdict) for c in theirs
    ]


def test_a_header_is_given_as_an_option(tmp_path, do_import, refused):
    write(tmp_path, {"t": "3.10 30\tx 4 100.5\n3.9 30\tx 4 90\n", "spaces": "x 4 100.5\ny 4 90\n"})
    assert "--header" in refused("spaces")
    result = do_import(
        "t", "--header", "variant,scale,-,threads,throughput (tx/s)", "--column", "scale=setting"
    )
    assert lines(result) == [
        "default,3.10,30,4,,throughput,tx/s,100.5,2",
        "default,3.9,30,4,,throughput,tx/s,90,",
    ]


def test_columns_are_mapped_and_the_rest_ignored(tmp_path, do_import, refused):
    write(tmp_path, {"t.csv": "db,host,frames,note\nold,h1,50,a\nnew,h2,40,b\n"})
    assert "--column 'host=setting'" in refused("t.csv")
    options = "t.csv", "--column", "db=variant", "--column", "frames=drawn", "--column", "*=ignore"
    assert "--better lower or higher" in refused(*options)
    do_import(*options, "--better", "higher", "--unit", "fps", "--into", "a")
    metric = read_advisory(FOLDER).samples[0].metric
    assert (metric.name, metric.unit, metric.better) == ("drawn", "fps", "higher")


def test_several_tables_in_a_file_are_never_pooled(tmp_path, do_import):
    table = "# {}\n\npool|threads|a|b|ratio\n-|-|-|-|-\n{pool}|1|10|8|1.25\n{pool}|2|20|15|1.33\n\n"
    write(tmp_path, {"same.md": table.format("Hot", pool=5) + table.format("Cold", pool=5)})
    write(tmp_path, {"pools.md": table.format("Hot", pool=5) + table.format("Hot", pool=9)})
    write(tmp_path, {"plot.dat": "# one\n1 10 8\n\n\n# two\n1 30 20\n"})
    options = "--variants", "a,b", "--metric", "throughput (tx/s)"
    assert {row["scenario"] for row in do_import("same.md", *options).rows} == {"hot", "cold"}
    assert {(row["pool"], row["variant"]) for row in do_import("pools.md", *options).rows} == {
        (p, v) for p in "59" for v in "ab"
    }
    second = do_import("plot.dat", *options, "--header", "threads,a,b", "--table", "2")
    assert [row["value"] for row in second.rows] == ["30", "20"]


@pytest.mark.parametrize(("heading", "step"), [("-", 10), ("run", 10)])
def test_intervals_of_a_run_are_refused(heading, step, tmp_path, refused):
    write(tmp_path, {"t.csv": "".join(f"{step * row},x,{600 + row % 3}\n" for row in range(1, 20))})
    assert "intervals of a run" in refused("t.csv", "--header", f"{heading},variant,tps")


def test_a_table_that_may_repeat_runs_needs_a_label(tmp_path, do_import, refused):
    write(tmp_path, {"1.csv": RUNS, "2.csv": RUNS.replace("1,6", "1,7")})
    do_import("1.csv", "--into", "a")
    assert "may be the same runs" in refused("2.csv", "--into", "a")
    do_import("2.csv", "--into", "a", "--set", "run=monday")
    assert sorted(read_advisory(FOLDER).samples[0].values) == [1.5, 1.5, 1.6, 1.7]


def test_another_set_up_does_not_join_a_scenario(tmp_path, do_import, refused):
    write(
        tmp_path,
        {
            f"{run}.csv": f"mix,run,latency (ms)\n{mix},{run},2\n"
            for run, mix in ((1, "reads"), (2, "writes"))
        },
    )
    do_import("1.csv", "--into", "a", "--variant", "x")
    assert 'perhaps in "mix"' in refused("2.csv", "--into", "a", "--variant", "x")


def test_labels_stay_text(tmp_path, do_import):
    write(tmp_path, {"t.csv": 'scenario,variant,latency (ms)\n"#1, a","=cmd",2\n'})
    for _ in range(2):
        do_import("t.csv", "--into", "a")
    assert "'=cmd" in (FOLDER / "import-1.csv").read_text()
    assert [(s.scenario, s.variant, s.n) for s in read_advisory(FOLDER).samples] == [("#1, a", "=cmd", 1)]


def test_other_files_are_refused_by_name(tmp_path, refused):
    write(tmp_path, {"log": "connection refused\nis the server running\n"})
    assert "no output of a known tool" in refused("log")
    assert "no such file" in refused("missing")


def test_a_sealed_revision_takes_no_import(tmp_path, do_import, refused):
    write(tmp_path, {"t.csv": RUNS, "u.csv": RUNS.replace(";1;", ";3;").replace(";2;", ";4;")})
    do_import("t.csv", "--into", "a", "--database", "D")
    write(FOLDER, {"revisions/1/seal.json": "{}"})
    assert "run perfadvisory revise a" in refused("u.csv", "--into", "a")
    assert not (FOLDER / "import-2.csv").exists()


def test_a_heading_that_may_be_a_rate_or_a_time_is_asked_about_as_such(imported, why_refused):
    text = "variant,commit_sec\nbefore,80\nafter,40\n"
    assert "if it is a rate, pass --column 'commit_sec=commit (ops/s)'; if it is a time" in why_refused(text)
    assert {row["unit"] for row in imported(text, "--column", "commit_sec=commit (ops/s)").rows} == {"ops/s"}


def test_three_times_from_zero_are_intervals_and_no_repeats(imported):
    result = imported("Time (seconds),tps\n0,100\n5,102\n10,101\n")
    assert [row["metric"] for row in result.rows if row["second"]] == ["tps"] * 3
