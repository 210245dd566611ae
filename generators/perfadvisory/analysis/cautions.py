"""Doubts about an advisory's data: warnings for its reviewer, and caveats for its readers."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import pairwise
from math import inf, lgamma, log, log10, prod
from operator import mul
from statistics import correlation
from typing import NamedTuple

from perfadvisory import versions
from perfadvisory.analysis.explanations import numbered
from perfadvisory.analysis.statistics import chance
from perfadvisory.faults import Fault
from perfadvisory.findings import Caution, Comparison, Findings
from perfadvisory.messages import quote
from perfadvisory.model import Advisory, Kind, Sample
from perfadvisory.ordering import grouped

ENOUGH_RUNS = 5
# The most often that a test here may fire by chance on a sound advisory, however many samples it has.
FALSE_ALARMS = 1e-3
# Standard deviation over mean. Tail percentiles vary more, even in a sound benchmark.
NOISY, NOISY_TAIL = 0.2, 0.4
# The least factor by which an outlier differs from the other runs.
OUTLYING, OUTLYING_TAIL = 1.25, 2.0
DRIFTING = 1.08
# Tools take percentiles from histogram buckets, so a percentile may slightly pass the maximum.
BUCKET_WIDTH = 1.02
SHOWN = 3

_CENTRAL = ("", "avg", "p50")


class _Doubt(NamedTuple):
    code: str
    remedy: str
    caveat: str | None  # {} stands for the names of the metrics
    shown: int = SHOWN


_ONE_RUN = _Doubt("one-run", f"give {ENOUGH_RUNS} or more runs of each variant, if they exist", None, 1)
_FEW_RUNS = _Doubt(
    "few-runs",
    f"give {ENOUGH_RUNS} or more runs of each variant",
    f"There are fewer than {ENOUGH_RUNS} runs of {{}}, so a small change could go unseen.",
    1,
)
_UNEQUAL = _Doubt(
    "unequal-runs",
    "add the missing runs, or say in notes.md why they were left out",
    "The variants have different numbers of runs for {}.",
    1,
)
_NOISE = _Doubt(
    "noisy",
    "use longer runs on a quieter machine, or add runs",
    "Runs vary widely in {}, so those means are rough.",
)
_OUTLIER = _Doubt(
    "outlier",
    "look at that run's log, then correct the value or explain it in notes.md",
    "One run stands far from the others in {}. It counts in the means.",
)
_DRIFT = _Doubt(
    "drift",
    "warm up first, reset the data between runs, and alternate the variants",
    "Results drift from run to run in {}, so the order of the runs may have affected the comparison.",
)
_COPIES = _Doubt(
    "copies",
    "give each run once, as it was measured",
    "Some runs are exact copies, so the evidence may be weaker than the run count suggests.",
)
_ORDER = _Doubt(
    "percentile-order",
    "look for swapped columns or a wrong unit",
    "The figures for {} exceed those of a higher percentile, so some of them are wrong.",
)
_UNIT_SLIP = _Doubt(
    "unit-slip",
    "check that each variant's values are in the unit that they are given in",
    "The change in {} is close to the factor between two units, and may be a slip.",
)
_FAST_FAILURES = _Doubt(
    "fast-failures",
    "count only successful operations, or mend the errors and measure again",
    "Errors rose along with throughput, so the gain may come from requests that failed quickly.",
)

_Sighting = tuple[_Doubt, Sample, str]


def cautions(findings: Findings) -> list[Caution]:
    """Every doubt about the data. Each kind gives a few warnings at most, and one caveat."""
    advisory = findings.advisory
    known = (_ONE_RUN, _FEW_RUNS) if advisory.study == "hardware" else ()  # a ranking states its own runs
    sightings = grouped(
        (doubt, (sample, found))
        for doubt, sample, found in (*_in_comparisons(advisory, findings.comparisons), *_in_samples(advisory))
        if doubt not in known
    )
    result = []
    for doubt, seen in sightings.items():
        caveat = doubt.caveat and doubt.caveat.format(_metrics([sample for sample, _ in seen]))
        for number, (sample, found) in enumerate(seen[: doubt.shown], 1):
            more = f" (and {len(seen) - number:,} more like it)" if number == doubt.shown < len(seen) else ""
            fault = Fault(sample.place, f"{_where(sample)}: {found}{more}", doubt.remedy)
            result.append(Caution(doubt.code, fault, caveat if number == 1 else None))
    return [*result, *_missing_facts(advisory), *dict.fromkeys(_in_findings(findings))]


def _in_comparisons(advisory: Advisory, comparisons: Sequence[Comparison]) -> Iterator[_Sighting]:
    for comparison in comparisons:
        before, after = comparison.baseline, comparison.candidate
        if before.metric.steadiness:
            continue
        if before.n != after.n:
            yield _UNEQUAL, after, f"the run count is {after.n}, against {before.n} for {before.variant}"
        if before.metric.kind.counts_errors or not (before.mean and after.mean):
            continue
        decades = abs(log10(after.mean) - log10(before.mean))
        if abs(decades - 3) < 0.3 or abs(decades - 6) < 0.3:
            yield _UNIT_SLIP, after, f"it differs from {before.variant} by a factor of {10**decades:,.0f}"
        gained = after.mean >= before.mean * (1 + advisory.threshold / 100)
        if comparison.errors_rose and gained and before.metric.kind is Kind.THROUGHPUT:
            yield _FAST_FAILURES, after, "it rose, but so did errors"


def _in_samples(advisory: Advisory) -> Iterator[_Sighting]:
    points: defaultdict[object, defaultdict[str, list[Sample]]] = defaultdict(lambda: defaultdict(list))
    for sample in (each for each in advisory.samples if not each.metric.steadiness):
        points[sample.scenario, sample.settings][sample.variant].append(sample)
        if sample.n == 1:
            yield _ONE_RUN, sample, "there is one value, so no change can be tested"
        elif sample.n < ENOUGH_RUNS:
            yield _FEW_RUNS, sample, f"there are only {sample.n} runs"
        if sample.sd and not sample.metric.kind.counts_errors and not sample.metric.extreme:
            yield from _in_runs(sample, sample.sd, FALSE_ALARMS / len(advisory.samples))
    for variants in points.values():
        for samples in variants.values():
            yield from _out_of_order(samples) if samples[1:] else ()
        yield from _copies(list(variants.values()), FALSE_ALARMS / len(points))


def _in_runs(sample: Sample, sd: float, alpha: float) -> Iterator[_Sighting]:
    """An outlier, drift or plain noise: whichever first explains the spread of the runs."""
    central, values, n = sample.metric.statistic in _CENTRAL, sample.values, sample.n
    noisy = sd > sample.mean * (NOISY if central else NOISY_TAIL)
    if len(values) >= 3 and min(values) > 0 and max(values) > min(values) * 1.05:
        logs = list(map(log, values))
        mean = sum(logs) / n
        offsets = [value - mean for value in logs]
        squares = sum(map(mul, offsets, offsets))

        furthest = max(offsets, key=abs)
        distance = abs(furthest) * n / (n - 1)  # from the mean of the others
        if distance > log(OUTLYING if central else OUTLYING_TAIL):
            left = max(0.0, 1 - distance * abs(furthest) / squares)
            # 1, 1, 1 and 2 ms is rounding.
            rounded = len(set(values)) == 2 and max(values) <= min(min(values) * 2, min(values) + 1)
            if not rounded and (n * chance(left, n) < alpha or (noisy and left < 0.05)):
                index = offsets.index(furthest)
                side = "above" if furthest > 0 else "below"
                yield _OUTLIER, sample, f"{_run(sample, index)} is {values[index]:g}, far {side} the others"
                return

        steps = n * (n * n - 1) / 12
        slope = sum(map(mul, offsets, range(n))) / steps
        if (
            central
            and abs(slope) * (n - 1) > log(DRIFTING)
            and chance(max(0.0, 1 - slope * slope * steps / squares), n) < alpha
            and numbered(sample)
        ):
            yield _DRIFT, sample, f"the runs move steadily from {values[0]:g} to {values[-1]:g}"
            return
    if noisy:
        yield _NOISE, sample, f"the standard deviation is {sd / sample.mean:.0%} of the mean"


def _out_of_order(samples: list[Sample]) -> Iterator[_Sighting]:
    operations: defaultdict[str, list[tuple[float, Sample]]] = defaultdict(list)
    for sample in samples:
        statistic = sample.metric.statistic
        if sample.metric.seconds and statistic not in ("", "avg") and sample.mark in ("", "~"):
            rank = 0 if statistic == "min" else inf if statistic == "max" else float(statistic[1:])
            operations[sample.metric.operation].append((rank, sample))
    for ranked in operations.values():
        for (_, low), (_, high) in pairwise(sorted(ranked, key=lambda pair: pair[0])):
            scale = BUCKET_WIDTH * (high.metric.seconds or 1) / (low.metric.seconds or 1)
            if low.mean > high.mean * scale:
                yield _ORDER, low, f"it is above {high.metric.name}"
            elif low.runs == high.runs and all(low.runs):
                for index, (lower, higher) in enumerate(zip(low.values, high.values, strict=True)):
                    if lower > higher * scale:
                        yield _ORDER, low, f"it is above {high.metric.name} in {_run(low, index)}"
                        break


def _copies(variants: list[list[Sample]], alpha: float) -> Iterator[_Sighting]:
    """Runs at one point that agree in every metric, more often than rounding would explain."""
    first_seen: dict[tuple[float, ...], tuple[Sample, int]] = {}
    repeats, columns = [], defaultdict(list)
    for samples in variants:
        first = max(samples, key=lambda sample: len(sample.values))
        whole = [s for s in samples if s.runs == first.runs and not s.metric.kind.counts_errors]
        if len(first.values) < 2 or not whole:
            continue
        rows = list(zip(*(sample.values for sample in whole), strict=True))
        if len(rows) >= 3 and len(set(rows)) == 1 and any(s.metric.statistic in ("", "avg") for s in whole):
            yield _COPIES, first, f"all {len(rows)} runs are the same in every metric"
            continue
        if 3 <= len(set(rows)) == len(rows) and all(row in first_seen for row in rows):
            others = {first_seen[row][0] for row in rows}
            if len(others) == 1 and (other := others.pop()).values == first.values:
                yield _COPIES, first, f"every run is the same as in {other.variant}"
                continue
        for sample in whole:
            columns[sample.metric.name].append(sample)
        for index, row in enumerate(rows):
            if row in first_seen:
                repeats.append((first, index, *first_seen[row]))
            else:
                first_seen[row] = first, index
    if not repeats:
        return
    count, runs = len(repeats), len(repeats) + len(first_seen)
    expected = runs * (runs - 1) / 2 * prod(_coincidence(each, len(columns)) for each in columns.values())
    # A Poisson count reaches k with a chance of at most expected^k / k!.
    if not expected or count * log(expected) - lgamma(count + 1) < log(alpha):
        for sample, index, original, earlier in repeats:
            same = f"{_run(original, earlier)} of {original.variant}"
            yield _COPIES, sample, f"{_run(sample, index)} is the same as {same} in every metric"


def _coincidence(samples: list[Sample], metrics: int) -> float:
    """The chance that two runs agree in one metric."""
    distinct = sorted({value for sample in samples for value in sample.values})
    # Timers and histograms can be far coarser than the digits that they print, and one metric can follow
    # from another. So the digits count only for a plain mean among several metrics.
    if metrics >= 3 and samples[0].metric.statistic in ("", "avg"):
        step = 10.0 ** min(
            int(Decimal(f"{value:.10g}").normalize().as_tuple().exponent) for value in distinct[:20]
        )
    else:
        step = min((high - low for low, high in pairwise(distinct)), default=inf)
    sd = min(sample.sd or 0 for sample in samples)
    # Runs without labels come sorted, which lines up the ties of different metrics.
    ties = 1 if all(samples[0].runs) else samples[0].n
    return min(1.0, ties * step / (3 * sd)) if sd else 1.0


def _in_findings(findings: Findings) -> Iterator[Caution]:
    """Warnings for the submitter alone."""
    advisory = findings.advisory
    for statement in findings.statements:
        if statement.contradicted_by:
            reported = statement.reported
            names = ", ".join(dict.fromkeys(each.metric.name for each in statement.contradicted_by))
            found = f'"{reported.text}" for {reported.metric.name} disagrees with the measured {names}'
            remedy = "check both against the source, or leave them and the page notes the difference"
            yield Caution("contradicted", Fault(reported.place, found, remedy))
    if advisory.objective and not findings.capacities and advisory.study != "hardware":
        found = "the objective is unused, as no scenario has its latency beside one total throughput"
        yield Caution("objective", Fault(advisory.place, found, "measure throughput too, or remove it"))
    for gap in findings.gaps:
        if gap.metrics:
            found = f"several metrics could size {gap.scenario.id}, and none is the total"
            remedy = f"set [sizing] metric to one of: {', '.join(gap.metrics)}"
            yield Caution("choose metric", Fault(advisory.place, found, remedy))
    unsure = [each for each in findings.comparisons if each.verdict in ("inconclusive", "suspected")]
    for each in unsure if not advisory.paired else ():
        if _move_together(each, FALSE_ALARMS / len(unsure)):
            found = f"the runs of {each.metric.name} rise and fall together in both variants"
            remedy = "if they were taken in pairs, set paired = true, or pass --paired to report"
            yield Caution("pairs", Fault(each.candidate.place, found, remedy))
            break


def _move_together(result: Comparison, alpha: float) -> bool:
    before, after = result.baseline, result.candidate
    if result.explained_by or before.runs != after.runs or len(before.runs) < 4 or not all(before.runs):
        return False
    if not (before.sd and after.sd):
        return False
    together = correlation(before.values, after.values)
    return together > 0 and chance(max(0.0, 1 - together**2), before.n) < alpha


def _missing_facts(advisory: Advisory) -> Iterator[Caution]:
    def missing(code: str, found: str, remedy: str, caveat: str | None = None) -> Caution:
        return Caution(code, Fault(advisory.place, found, remedy), caveat)

    if advisory.database is None:
        remedy = "before you publish it, put it in a folder with an advisory.toml that gives them"
        yield missing("lone-csv", "a lone CSV names no database, version, hardware or source", remedy)
        return
    if not all(v.hardware or s.hardware for s in advisory.scenarios for v in advisory.variants):
        scope = " for every result" if advisory.hardware else ""
        remedy = 'describe it in data/hardware/<id>.toml, and add hardware = "<id>"'
        caveat = f"The hardware is not stated{scope}."
        yield missing("no-hardware", f"no hardware is named{scope}", remedy, caveat)
    if not all(variant.version or advisory.version for variant in advisory.variants):
        remedy = 'add version = "…", so that readers can tell whether the advisory applies to them'
        if len(advisory.variants) > 1 and all(versions.span(v.id) and "." in v.id for v in advisory.variants):
            own = f'{quote(advisory.baseline.id)} = {{ version = "…" }}'
            remedy = f"if the variants are versions of the database, give each under [variants], as in {own}"
            remedy += '; otherwise add version = "…"'
        yield missing("no-version", "no version is named", remedy, "The version tested is not stated.")
    source = advisory.source
    if not (source and (source.publisher or source.authors or source.url)):
        remedy = "add [source] with the publisher, authors or url of whoever measured this"
        yield missing("no-source", "no source is named", remedy)


def _where(sample: Sample) -> str:
    settings = [
        f"{name} {value if isinstance(value, str) else f'{value:g}'}" for name, value in sample.settings
    ]
    parts = [name for name in (sample.variant, sample.scenario) if name != "default"] + settings
    return f"{sample.metric.name} ({', '.join(parts)})" if parts else sample.metric.name


def _run(sample: Sample, index: int) -> str:
    return f"run {sample.runs[index]}" if sample.runs[index] else "a run"


def _metrics(samples: list[Sample]) -> str:
    names = list(dict.fromkeys(sample.metric.name for sample in samples))
    if len(names) > SHOWN:
        names[SHOWN - 1 :] = [f"{len(names) - SHOWN + 1} other metrics"]
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
