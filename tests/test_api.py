import json
import re
import subprocess
import sys

import pandas as pd
import plotly.graph_objects as go
import pytest

import perfadvisory
from support import REPOSITORY, run

FOLDER = REPOSITORY / "data/advisories/redis-ssbd"


def runs(**columns):
    return pd.DataFrame({"variant": ["before"] * 3 + ["after"] * 3, "run": [1, 2, 3] * 2} | columns)


def test_the_manuals_example_runs(capsys):
    (code,) = re.findall(r"```python\n(.*?)```", (REPOSITORY / "docs/python.md").read_text(), re.S)
    names = {}
    exec(code, names)
    assert "Throughput falls by 10.0%" in capsys.readouterr().out
    figure = names["figure"]
    assert isinstance(figure, go.Figure)
    assert -10 in [round(x, 6) for trace in figure.data for x in trace.x or () if isinstance(x, int | float)]
    assert "| Throughput |" in names["findings"]._repr_markdown_()


def test_a_path_and_its_frame_give_what_the_command_prints():
    printed = json.loads(run("report", FOLDER, "--format", "json").stdout)
    assert perfadvisory.analyse(str(FOLDER)).to_dict() == printed
    frame = pd.read_csv(FOLDER / "results.csv").sample(frac=1, random_state=1)
    table = perfadvisory.analyse(
        frame, baseline=printed["comparisons"][0]["baseline"]["variant"], load="max"
    ).to_frame()
    assert sorted(table["change_pct"]) == sorted(each["change_pct"] for each in printed["comparisons"])
    assert {"variant", "metric", "baseline.mean", "interval_pct", "verdict"} <= set(table)


def test_a_fault_names_the_row_by_its_label():
    frame = runs(**{"throughput (tx/s)": [10, 11, 12, 9, -1, 8]}).set_axis([10, 20, 30, 40, 50, 60])
    with pytest.raises(perfadvisory.InputError, match=r"^DataFrame row 50: "):
        perfadvisory.analyse(frame)
    frame = runs(**{"run": [1, 1, 3, 1, 2, 3], "throughput (tx/s)": [10, 11, 12, 9, 9, 8]})
    with pytest.raises(perfadvisory.InputError, match=r"DataFrame row 1: .* at DataFrame row 0;"):
        perfadvisory.analyse(frame)


def test_an_unknown_keyword_is_a_fault():
    with pytest.raises(perfadvisory.InputError, match="baseline"):
        perfadvisory.analyse(runs(**{"throughput (tx/s)": range(10, 16)}), basline="before")


def test_missing_values_durations_and_an_index_of_text():
    frame = runs(**{"elapsed time": pd.to_timedelta([10, 11, None, 20, 21, 22], unit="s")})
    (row,) = perfadvisory.analyse(frame).to_dict()["comparisons"]
    assert (row["baseline"]["n"], row["baseline"]["mean"], row["unit"]) == (2, 10.5, "s")
    wide = pd.DataFrame({"1.0": [100, 200], "2.0": [50, 100], "3.0": [100, 200]}, index=["reads", "writes"])
    findings = perfadvisory.analyse(wide, metrics={"throughput (tx/s)": {}}, load="max")
    assert list(findings.to_frame("steps")["change_pct"]) == [-50, -50, 100, 100]
    assert (findings.severity, findings.between("1.0", "2.0").severity) == ("none", "high")


def test_a_pivoted_frame_gives_the_same_findings():
    frame = runs(**{"latency p99 (ms)": [4.1, 4.0, 4.2, 5.0, 5.2, 5.1]}).assign(run=[1, 2, 3] * 2)
    pivoted = perfadvisory.analyse(frame.pivot(index="run", columns="variant"))
    assert pivoted.headline == perfadvisory.analyse(frame).headline


def test_a_wrong_name_lists_the_right_ones():
    findings = perfadvisory.analyse(FOLDER)
    with pytest.raises(ValueError, match="changes"):
        findings.figure("chagnes")
    with pytest.raises(ValueError, match="overall"):
        findings.to_frame("overal")


def test_a_path_is_analysed_without_pandas_or_plotly():
    script = f"import sys, perfadvisory; perfadvisory.analyse({str(FOLDER)!r}).to_dict(); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout.split()
    assert "perfadvisory.api" in loaded and not {"pandas", "plotly"} & set(loaded)
