"""The Phoronix Test Suite's composite.xml. Each identifier is a variant, and each result a scenario."""

import re
from collections.abc import Iterator
from xml.etree import ElementTree

from perfadvisory.importers import runs
from perfadvisory.importers.runs import Figure, Refusal, Run, Tool
from perfadvisory.limits import MORE_LOG_RUNS

_REPEAT = re.compile(r"(?i)[-_ ]+(run|rep|repeat|trial)[-_ #]*\d+$")
_DIRECTIONS = {"HIB": "higher", "LIB": "lower"}
_TIMES = {"seconds": "s", "sec": "s", "s": "s", "ms": "ms", "milliseconds": "ms", "us": "µs", "usec": "µs"}
_TIMES |= {"microseconds": "µs", "ns": "ns", "nanoseconds": "ns", "minutes": "min"}
_RATES = {"requests per second": "req/s", "reqs/sec": "req/s"}
_RATES |= {"tps": "tx/s", "transactions per second": "tx/s"}
_RATES |= {"queries per second": "q/s", "op/s": "ops/s", "ops/sec": "ops/s", "ops per second": "ops/s"}
_RATES |= {"mb/s": "MB/s", "gb/s": "GB/s", "mib/s": "MiB/s", "iops": "IOPS"}


def read(text: str) -> Iterator[Run | Refusal]:
    if "<PhoronixTestSuite" not in text:
        yield Refusal(0, "Phoronix's CSV export lacks units and single runs", "import composite.xml instead")
        return
    if (at := text.find("<!DOCTYPE")) >= 0:
        yield Refusal(at, "Phoronix writes no DOCTYPE", "import the file as it was saved")
        return
    root = ElementTree.fromstring(text.strip())
    systems = {_text(system, "Identifier"): system for system in root.iterfind("System")}
    several = len({_REPEAT.sub("", name) for name in systems}) > 1
    for result in root.iterfind("Result"):
        better = _DIRECTIONS.get(_text(result, "Proportion"))
        title = ": ".join(filter(None, (_text(result, "Title"), _text(result, "Description"))))
        # Line graphs are sensor readings within one run, and pass-or-fail tests have no direction.
        if not better or _text(result, "DisplayFormat") not in ("BAR_GRAPH", ""):
            yield runs.left_out(0, f"{title} is no figure of a whole run")
            continue
        metric, unit = _metric(_text(result, "Scale"), better, title)
        for entry in result.iterfind("Data/Entry"):
            name = _text(entry, "Identifier")
            system = systems.get(name, entry)
            variant = _REPEAT.sub("", name)
            samples = _text(entry, "RawString").strip(":") or _text(entry, "Value")
            if not _text(entry, "Value"):
                yield runs.left_out(0, f"{name} has no result for {title}")
                continue
            if not _agree(samples, _text(entry, "Value")):
                found = f"the samples of {name} in {title} do not fit their result"
                yield runs.left_out(0, found, "the result counts as one run")
                samples = _text(entry, "Value")
            for value in samples.split(":"):
                evidence = f"{_text(system, 'TimeStamp')} {name} {samples}"
                figure = Figure(metric, unit, value, better="" if unit else better)
                run = Run(0, [figure], evidence, test=title, workload=title)
                run.private = f"{_text(result, 'Identifier')} {_text(result, 'Arguments')} {metric}"
                run.system = f"{_text(system, 'Hardware')} {_text(system, 'Software')} {variant * several}"
                run.variant, run.tool_version = variant, _text(system, "TestClientVersion")
                yield run


def _agree(samples: str, result: str) -> bool:
    """A result that was converted or normalised may keep its samples in their old unit."""
    values = list(map(float, samples.split(":")))
    rounding = 0.1 ** len(result.partition(".")[2])
    return min(values) * 0.99 - rounding <= float(result) <= max(values) * 1.01 + rounding


def _text(element: ElementTree.Element, tag: str) -> str:
    return " ".join(element.findtext(tag, "").split())


def _metric(scale: str, better: str, title: str) -> tuple[str, str]:
    if better == "lower" and scale.lower() in _TIMES:
        return "latency" if "latency" in title.lower() else "elapsed time", _TIMES[scale.lower()]
    if better == "higher" and scale.lower() in _RATES:
        return "throughput", _RATES[scale.lower()]
    # The name carries any other scale, in a form that cannot be taken for a unit.
    return "-".join(["score", *re.findall(r"[a-z\d]+", scale.lower().replace("/", " per "))]), ""


TOOL = Tool(
    "phoronix",
    ("<PhoronixTestSuite", r"\nProcessor,.*\n(?:.*\n)?Motherboard,"),
    read,
    tallies=(r"<Value>[\d.]+<",),
    most=MORE_LOG_RUNS,
)
