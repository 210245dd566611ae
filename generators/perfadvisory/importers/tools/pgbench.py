"""pgbench, from PostgreSQL 8 on."""

import re
from collections.abc import Iterator

from perfadvisory.importers import runs
from perfadvisory.importers.runs import NUMBER, Figure, Refusal, Run, Tool, count, find

_BANNER = r"pgbench \((?:PostgreSQL\) )?\d"
_BUILT_IN = {"TPC-B (sort of)": "tpcb-like", "simple update": "simple-update", "select only": "select-only"}
_OLD_NAMES = {"Update only pgbench_accounts": "simple update", "SELECT only": "select only"}


def read(text: str) -> Iterator[Run | Refusal]:
    for at, before, block in runs.sections("transaction type: ", text):
        # What follows the summary before this one belongs to this run from its banner on.
        before = before[max(0, before.rfind("pgbench ("), before.rfind("tps = ")) :]
        block = re.split(_BANNER, block, maxsplit=1)[0]
        if re.search(r"lient \d+ (script \d+ )?aborted", before) or "Run was aborted" in block:
            yield Refusal(at, "clients aborted, so the results are incomplete")
        else:
            yield _run(at, before, block)
    if error := re.search(r"pgbench: (error|fatal)", text[max(0, text.rfind("transaction type: ")) :]):
        if "tps = " not in text:
            yield Refusal(error.start(), "pgbench stopped with an error and printed no summary")
        elif "Run was aborted" not in text:
            yield Refusal(len(text), "the last run stopped with an error", "it is left out", True)


def _run(at: int, before: str, block: str) -> Run | Refusal:
    rate = re.search(rf"tps = ({NUMBER}) \((excluding|without|including reconnection)", block)
    if not rate:
        return runs.cut_off(at)
    totals = block[: rate.end()]
    done = count(r"actually processed: (\d+)", totals)
    lost = count(r"failed transactions: (\d+)", totals) + count(r"transactions skipped: (\d+)", totals)
    if done + lost < count(r"actually processed: \d+/(\d+)", totals):
        return Refusal(at, "fewer transactions ran than were asked for, so the results are incomplete")
    failed = runs.share(lost, done + lost)
    # The printed rate leaves out failed and skipped transactions already.
    figures = [runs.throughput(rate[1], "tx/s"), runs.error_rate(failed)]
    if average := find(rf"latency average(?::| =) ({NUMBER}) ms", totals):
        # Old versions print zero when a number of transactions was asked for.
        figures += [runs.latency("avg", average, "ms")] if float(average) else []
    if gross := find(rf"tps = ({NUMBER}) \(including connections", totals):
        figures.append(Figure("throughput with connection time", "tx/s", gross, main=False))
    run = Run(at, figures, totals, failed=failed, operations=done + lost)
    run.settings = runs.given(clients=find(r"number of clients: (\d+)", totals))
    run.load = "fixed" if "rate limit schedule lag" in totals else "max"
    _describe(run, totals, block)
    banner = find(r"pgbench \((.*)", before)
    run.tool_version = find(r"^(?:PostgreSQL\) )?(\d[\w.]*)", banner)
    # The server's version is printed only where it differs from the client's.
    run.version = find(r"server (\d[\w.]*)", banner) or ("" if "PostgreSQL)" in banner else run.tool_version)
    run.system = run.version
    return run


def _describe(run: Run, totals: str, block: str) -> None:
    script = find(r"transaction type: (.*)", totals).strip()
    name = _OLD_NAMES.get(script, script.removeprefix("<builtin: ").removesuffix(">"))
    run.kind = _BUILT_IN.get(name, "custom")
    facts = {
        "scale {}": find(r"scaling factor: (\d+)", totals),
        "{} protocol": find(r"query mode: (simple|extended|prepared)", totals),
        "{} partitions": find(r"partitions: (\d+)", totals),
        "a new connection for each transaction": find(r"(reconnection)", totals),
    }
    words = [form.format(value) for form, value in facts.items() if value]
    run.workload = ", ".join(["custom script" if run.kind == "custom" else run.kind, *words])
    scripts = re.findall(r"SQL script \d+: (.*\S)\s+- weight(?::| =) (\d+)", block) or [(script, "")]
    if run.kind == "custom":
        # Each variant's copy of a script may sit in another folder.
        run.private = " ".join(sorted(f"{path.rpartition('/')[2]}@{weight}" for path, weight in scripts))
    run.private += find(r"number of tries: (?!1\s)(\d+)", totals) + find(rf"above the ({NUMBER}) ms", totals)


_MARKS = (_BANNER, "pgbench: (error|fatal)", "transaction type: ", r"progress: [\d.]+ s, [\d.]+ tps")
TOOL = Tool("pgbench", _MARKS, read, database="PostgreSQL")
