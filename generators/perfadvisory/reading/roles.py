"""The column names that have a fixed meaning."""

from perfadvisory.reading.text import key

# The first name of each role is its own. A synonym counts only where no column has that name.
ROLES = {
    "scenario": ("scenario", "workload", "test", "test case", "test name", "benchmark", "case"),
    "variant": ("variant", "config", "configuration", "treatment", "version", "build", "kernel", "engine"),
    "run": (
        "run",
        "rep",
        "repeat",
        "repetition",
        "replicate",
        "iteration",
        "iter",
        "trial",
        "run id",
        "run no",
    ),
    "metric": ("metric", "measure", "metric name"),
    "unit": ("unit", "units"),
    "value": ("value", "result", "mean", "avg", "average", "score"),
    "sd": ("sd", "stddev", "stdev", "std", "std dev", "standard deviation"),
    "n": ("n", "runs", "count", "samples"),
}
SWEEPS = ("threads", "clients", "concurrency", "connections", "rate")
SETTING, IGNORE = "setting", "ignore"

_HEADINGS = {name for names in ROLES.values() for name in names} | set(SWEEPS)


def is_heading(cell: str) -> bool:
    """Whether a cell names a role or a known sweep."""
    return key(cell) in _HEADINGS
