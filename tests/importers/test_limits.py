"""A log with too many results is refused, and before it is read where its form allows."""

import re
from dataclasses import replace
from pathlib import Path

import pytest

from perfadvisory import limits
from perfadvisory.faults import Faults, InputError
from perfadvisory.importers.logs import plain, read_log
from perfadvisory.importers.runs import Run, count
from perfadvisory.importers.tools import TOOLS, recognise

RELEASED = "arangobench cassandra-stress hdrhistogram hyperfine memtier_benchmark pgbench phoronix"
RELEASED += " redis-benchmark sysbench wrk ycsb"
REPEATABLE = ("arangobench", "benchbase", "cassandra-stress", "go-tpc", "go-ycsb", "hammerdb", "jmeter", "k6")
REPEATABLE += ("locust-2", "memtier", "mpstat", "pgbench-15", "sar", "sysbench-1.0", "wrk2", "ycsb")


def read(text, tool):
    return read_log(Path("log"), text, tool, Faults(), Faults())


def test_the_tools_of_the_first_release_have_the_higher_limit():
    higher = {name for name, tool in TOOLS.items() if tool.most == limits.MORE_LOG_RUNS}
    assert higher == set(RELEASED.split())


@pytest.mark.parametrize("name", REPEATABLE)
def test_a_log_at_the_limit_is_read_and_a_longer_one_is_refused_unread(log, name):
    text = log(f"{name}.txt")
    tool = replace(recognise(text)[0], most=3)
    assert len(read(text * 3, tool)) == 3
    with pytest.raises(InputError, match="more than the limit of 3 results") as error:
        read(text * 5, replace(tool, read=pytest.fail))
    assert (error.value.faults[0].place.line - 1) // text.count("\n") == 3


def test_no_tally_counts_more_than_the_results(logs):
    for path in logs.iterdir():
        text = plain(path.read_text(encoding="utf-8"))
        for tool in recognise(text):
            if results := sum(isinstance(run, Run) for run in tool.read(text)):
                results += count(r"Warming up benchmark by running (\d+)", text)
                assert all(len(re.findall(tally, text)) <= results for tally in tool.tallies), path.name


def test_results_that_no_tally_counts_are_refused_too(log):
    with pytest.raises(InputError, match="more than the limit of 2 results"):
        read(log("rally.md"), replace(TOOLS["rally"], most=2))
