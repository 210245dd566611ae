"""The one writer of the long layout, for what import stores and what a site publishes."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, cycle, groupby, islice, repeat
from operator import attrgetter
from typing import NamedTuple, cast

from perfadvisory.escape import csv_cell
from perfadvisory.model import Advisory, Failure, Sample, Trace
from perfadvisory.tables.notation import decimals
from perfadvisory.tables.roles import ROW_COUNT, STEP

_AT_ONCE = 50_000  # pieces of rows


class LongRows(NamedTuple):
    """Rows of one variant at one point: the runs or intervals of one metric, or the metrics of one run."""

    scenario: str
    variant: str
    settings: Sequence[tuple[str, str | float]]
    metrics: tuple[tuple[str, str], ...]  # the metric and the unit of each value, or one pair for all
    runs: Sequence[str]  # the label of each value, or one label for all
    values: Sequence[str] | Sequence[float]  # text is written as it is: "12.50", "<1" or "failed"
    seconds: Sequence[str] | Sequence[float] = ()  # for the intervals of a run
    summary: tuple[float, int] | None = None  # sd and n, where the one value is a mean
    step: float = 0.0  # of the last digit, if the values may have lost or gained digits
    more: Sequence[tuple[str, str]] = ()  # the heading and the cell of further columns


def csv_parts(
    blocks: Sequence[LongRows], *, counted: bool = False, without: Collection[str] = ()
) -> Iterator[str]:
    """The long layout in parts, as a file may be too large to hold twice. A part may end within a row.

    If `counted`, the first row holds the number of rows, by which a reader knows that none is lost.
    """
    pieces = chain.from_iterable(_pieces(blocks, counted, without))
    return iter(lambda: "".join(islice(pieces, _AT_ONCE)), "")


def _pieces(blocks: Sequence[LongRows], counted: bool, without: Collection[str]) -> Iterator[Iterable[str]]:
    settings = sorted({name for block in blocks for name, _ in block.settings})
    more = [name for name in {name: None for b in blocks for name, _ in b.more} if name not in without]
    timed = any(map(attrgetter("seconds"), blocks))
    summaries = any(map(attrgetter("summary"), blocks))
    stepped = not _digits_show_steps(blocks)

    header = ["scenario", "variant", *settings, "run"]
    header += ["second", "metric", "unit", "value"] if timed else ["metric", "unit", "value"]
    if summaries:
        header += ["sd", "n"]
    if stepped:
        header.append(STEP.replace(" ", "_"))
    header += [*more, ROW_COUNT] if counted else more
    count = [f"{sum(len(block.values) for block in blocks)}\n"] if counted else []
    line_ends = chain(count, repeat("\n"))
    yield _line(header), "\n"
    for (scenario, variant, own), alike in groupby(blocks, attrgetter("scenario", "variant", "settings")):
        start = _line([scenario, variant, *map(dict(own).get, settings, repeat("")), ""])
        for block in alike:
            last: list[str | float] = []
            if summaries:
                last += block.summary or ("", "")
            if stepped:
                last.append(block.step or "")
            if more:
                last += map(dict(block.more).get, more, repeat(""))
            end = _line(["", *last]) if last else ""
            runs = block.runs if "".join(block.runs).isalnum() else list(map(csv_cell, block.runs))
            columns: list[Iterable[str]] = [repeat(start), cycle(runs)]
            if block.seconds:
                columns += repeat(","), _texts(block.seconds)
            columns += cycle(_middles(block.metrics, timed and not block.seconds)), _texts(block.values)
            columns += repeat(f"{end}," if counted else end), line_ends
            yield chain.from_iterable(zip(*columns, strict=False))


@lru_cache(maxsize=1024)
def _middles(metrics: tuple[tuple[str, str], ...], no_second: bool) -> list[str]:
    return [_line(["", "", *pair, ""] if no_second else ["", *pair, ""]) for pair in metrics]


def _texts(cells: Sequence[str] | Sequence[float]) -> Iterable[str]:
    """Numbers become text only as they are written, since a day's intervals as text would fill memory."""
    if cells and isinstance(cells[0], str):
        return cast("Sequence[str]", cells)
    return map(str if isinstance(cells, range) else shortest, cast("Sequence[float]", cells))


def _digits_show_steps(blocks: Sequence[LongRows]) -> bool:
    by_metric = defaultdict(list)
    for block in blocks:
        if block.step:
            by_metric[block.metrics].append(block)
    for group in by_metric.values():
        shown = 10.0 ** -max(max(map(decimals, _texts(block.values))) for block in group)
        if not math.isclose(shown, min(block.step for block in group)):
            return False
    return True


def shortest(value: float) -> str:
    """The fewest digits that read back as this value."""
    return repr(value).removesuffix(".0")


def _line(cells: Sequence[str | float]) -> str:
    return ",".join([csv_cell(cell) if isinstance(cell, str) else shortest(cell) for cell in cells])


def results_csv(advisory: Advisory) -> str:
    """An advisory's measurements. Beside the same advisory.toml, they read back to the same findings."""
    return "".join(csv_parts(list(_blocks(advisory))))


def _blocks(advisory: Advisory) -> Iterator[LongRows]:
    of_scenario = {scenario.id: scenario.facts for scenario in advisory.scenarios}
    of_variant = {variant.id: variant.facts for variant in advisory.variants}

    def block(
        one: Sample | Trace | Failure, runs: Sequence[str], values: Sequence[str] | Sequence[float]
    ) -> LongRows:
        more = of_scenario[one.scenario] + of_variant[one.variant]
        metrics = ((one.metric.name, one.metric.unit),)
        return LongRows(one.scenario, one.variant, one.settings, metrics, runs, values, more=more)

    for sample in advisory.samples:
        if sample.values:
            values = [mark + shortest(v) for mark, v in zip(sample.marks, sample.values, strict=True)]
            yield block(sample, sample.runs, values)._replace(step=sample.step)
        else:
            summary = block(sample, [""], [sample.mark + shortest(sample.mean)])
            yield summary._replace(summary=(sample.sd or 0.0, sample.n), step=sample.step)
    for failure in advisory.failures:
        yield block(failure, failure.runs, [failure.outcome] * len(failure.runs))
    for trace in advisory.traces:
        yield block(trace, [trace.run], trace.values)._replace(seconds=trace.seconds)
