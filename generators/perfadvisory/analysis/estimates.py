"""The cost ratio that measurements or a source's statement support, before any planning."""

from dataclasses import replace
from typing import NamedTuple

from perfadvisory import averages
from perfadvisory.analysis.ratios import FLIPPED, Ratio, grade, quotient_mark, reaches
from perfadvisory.analysis.testing import Test, Tested, quotient
from perfadvisory.findings import Basis, Evidence, Standing
from perfadvisory.model import Kind, Load, Mark, Reported, Sample, Settings

CPU_BOUND = 80.0
SATURATED = 95.0
_BASES: dict[Kind, Basis] = {
    Kind.THROUGHPUT: "throughput",
    Kind.ELAPSED: "elapsed time",
    Kind.CPU: "cpu",
    Kind.OVERHEAD: "overhead",
}


class Estimate(NamedTuple):
    basis: Basis
    evidence: Evidence
    ratio: Ratio
    settings: Settings = ()
    tested: Tested | None = None
    terms: tuple[Sample, Sample] | None = None  # the ratio is the second over the first
    standing: Standing | None = None  # set where the measurement itself rules out a node count


class Gauges(NamedTuple):
    """One variant at one load."""

    throughput: Sample | None
    elapsed: Sample | None
    cpu: Sample | None

    @property
    def busy(self) -> float | None:
        """CPU as a share of the whole machine, if it was measured so."""
        return self.cpu.mean if self.cpu and self.cpu.mean <= 100 else None

    @property
    def saturated(self) -> bool:
        return self.busy is not None and self.busy >= SATURATED

    @property
    def idle(self) -> bool:
        return self.busy is not None and self.busy < CPU_BOUND

    @property
    def speed(self) -> float:
        return self.throughput.mean if self.throughput else -self.elapsed.mean if self.elapsed else -1e300


def measured(
    load: Load | None, points: list[tuple[Gauges, Gauges]], threshold: float, test: Test
) -> Estimate | None:
    """The estimate from (before, after) at each load of a sweep, lowest load first."""
    if load == "max":
        before, after = (max(side, key=lambda gauges: gauges.speed) for side in zip(*points, strict=True))
        return _flat_out(before, after, threshold, test)
    usable = [(pair, estimate) for pair in points if (estimate := _paced(load, *pair, threshold, test))]
    sound = [e for pair, e in usable if not (pair[0].saturated or pair[1].saturated or e.standing)]
    others = [e for _, e in usable if e not in sound]
    if sound:
        # Saturation only hides cost, so a point that shows clearly more in spite of it cannot be set aside.
        value, _, interval = sound[-1].ratio
        most = ((interval and interval[1]) or value) * (1 + threshold / 100)
        others = [e for e in others if e.standing or e.ratio.value > most] or sound[-1:]
    return max(others, key=lambda estimate: estimate.ratio.value, default=None)


def between(basis: Basis, before: Sample | None, after: Sample | None, test: Test) -> Estimate | None:
    if not before or not after:
        return None
    terms = (after, before) if basis == "throughput" else (before, after)
    tested = test(*terms)
    found = quotient(*terms, tested)
    if not found or found.value == 0:
        return None
    return Estimate(basis, grade(*terms), found, after.settings, tested, terms)


def _flat_out(before: Gauges, after: Gauges, threshold: float, test: Test) -> Estimate | None:
    if after.throughput:
        speed = between("throughput", before.throughput, after.throughput, test)
    else:
        speed = between("elapsed time", before.elapsed, after.elapsed, test)
    if not speed:
        return None
    if after.idle and (before.idle or reaches(speed.ratio.value, 1 + threshold / 100)):
        return speed._replace(standing="other limit")
    each = _per_operation(before, after, test)
    return each if each and each.ratio.value > speed.ratio.value else speed


def _paced(load: Load | None, before: Gauges, after: Gauges, threshold: float, test: Test) -> Estimate | None:
    if each := _per_operation(before, after, test):
        # A system that falls behind with CPU to spare has a limit that CPU per operation does not show.
        speed = between("throughput", before.throughput, after.throughput, test)
        if speed and after.idle:
            least = speed.ratio.interval[0] if speed.ratio.interval else speed.ratio.value
            if least > 1 and reaches(speed.ratio.value, 1 + threshold / 100):
                return speed._replace(standing="other limit")
        return each
    busy = between("cpu", before.cpu, after.cpu, test) if load == "fixed" else None
    if busy and after.saturated:
        return busy._replace(ratio=Ratio(busy.ratio.value, ">", None))
    return busy


def _per_operation(before: Gauges, after: Gauges, test: Test) -> Estimate | None:
    return between("cpu per operation", _cpu_per_operation(before), _cpu_per_operation(after), test)


def _cpu_per_operation(gauges: Gauges) -> Sample | None:
    cpu, done = gauges.cpu, gauges.throughput
    if not cpu or not done or done.mean == 0:
        return None
    mark = quotient_mark(cpu.mark, done.mark)
    if mark is None:
        return None
    rates = dict(zip(done.runs, done.values, strict=True))
    pairs = {
        run: busy / rates[run]
        for run, busy in zip(cpu.runs, cpu.values, strict=True)
        if run and rates.get(run)
    }
    if len(pairs) > 1:
        mean, sd, n = averages.summarise(list(pairs.values()))
        return replace(cpu, mean=mean, sd=sd, n=n, mark=mark, runs=tuple(pairs), values=tuple(pairs.values()))
    mean = cpu.mean / done.mean
    # Without paired runs the correlation is unknown, so take the one that gives the widest interval.
    spread = None if cpu.sd is None or done.sd is None else (cpu.sd + mean * done.sd) / done.mean
    return replace(cpu, mean=mean, sd=spread, n=min(cpu.n, done.n), mark=mark, runs=(), values=())


def stated(reported: Reported, load: Load | None) -> Estimate | None:
    """What a statement says about capacity under this load, if anything."""
    kind = reported.metric.kind
    ends = [None if end is None else 1 + end / 100 for end in (reported.low, reported.high)]
    known = [end for end in ends if end is not None]
    if load not in kind.traits.sizes_at or not known or min(known) <= 0:
        return None
    basis = _BASES[kind]
    mark: Mark = "<" if ends[0] is None else ">" if ends[1] is None else ""
    if basis == "throughput":
        known, mark = [1 / end for end in known], FLIPPED[mark]
    if reported.form == "under" and mark == ">":
        known.append(1.0)  # a gain of under 20% may be none, but is no cost
    low, high = min(known), max(known)
    if low < high:
        return Estimate(basis, "reported", Ratio(high, "<", (low, high)))
    return Estimate(basis, "reported", Ratio(high, "~" if reported.form == "about" else mark, None))
