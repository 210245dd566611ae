"""Charts described by hand, one for each way of drawing, and metrics for seeded tests. All is made up."""

import math

from perfadvisory.charts.description import (
    Band,
    Cell,
    Chart,
    Grid,
    Group,
    Line,
    Lines,
    Row,
    Rows,
    Rule,
    Series,
    Spot,
)
from perfadvisory.charts.kinds.timeline import extremes

METRICS = (
    "throughput,ops/s",
    "latency p50,ms",
    "latency p95,ms",
    "latency p99,ms",
    "latency max,ms",
    "elapsed time,s",
    "cpu,%",
    "error rate,%",
)
BEFORE, AFTER = Series("Before", "baseline"), Series("After the patch", "worse", "square")
STALL, WARM_UP = Series("Stall", "worse"), Series("Warm-up", "unsure")


def wobble(index):
    """Between −1 and 1, and the same on every machine."""
    return (index * index * 7919 + index * 104729) % 2003 / 1001 - 1


def chart(name, plot, columns=("what",)):
    words = ("A patch on Example", "The title tells the finding", "Throughput in tx/s; higher is better.")
    return Chart(name, *words, plot, columns, "A note.", "A publisher", "summary")


def dots():
    rows = (
        Row("throughput", Series("Regression", "worse"), ("a",), -12.0, "", "", (-15, -9), change="−12.0%"),
        Row(
            "p99",
            Series("Inconclusive", "unsure", "circle-open"),
            ("b",),
            8.0,
            "",
            "",
            (-9, None),
            change="+8.0%",
        ),
        Row(
            "p50", Series("Reported", "unsure", "square"), ("c",), 17.0, "", span=(0, 17), change="0% to +17%"
        ),
    )
    return Rows("dots", (Group("Reads", rows),), "%", signed=True)


def bars():
    rows = (Row("50% today", BEFORE, ("a",), 50.0, ""), Row("", AFTER, ("b",), 75.0, "", change="75.0%"))
    return Rows("bars", (Group("", rows),), "%", rule=Rule(70, "Target 70%"))


def curves():
    def line(series, factor):
        spots = [(2**i, factor * 8000 * (1 - 0.6 ** (2**i / 2)), (2 + 2**i / 3) / factor) for i in range(6)]
        return Line(
            series, tuple(Spot(x, y, (f"{n}",), f"{y:.1f} ms", tag=f"{n} threads") for n, x, y in spots)
        )

    return Lines(
        (line(BEFORE, 1), line(AFTER, 0.8)), "Throughput (tx/s)", "Latency (ms)", rule=Rule(8, "Objective")
    )


def scatter(count):
    best = Series("Nothing beats it", "better")
    prices = [0.07 * 40 ** (index / count) for index in range(count)]
    spots = tuple(
        Spot(
            round(x, 3),
            round(2e5 * x * (1 + wobble(i) / 2.5)),
            (f"m{i}",),
            "a figure",
            label=f"m{i}.large",
            flag=best if wobble(i) > 0.6 else None,
        )
        for i, x in enumerate(prices)
    )
    return Lines(
        (Line(Series("Others", "baseline"), spots, joined=False),), "Price (USD/h)", "Capacity (q/s)"
    )


def timeline(seconds):
    stalls = [seconds // 2, seconds * 7 // 9]
    steady = [round(8000 * min(1, 0.2 + 5 * at / seconds) + 400 * wobble(at)) for at in range(seconds)]
    stalled = [0 if at in stalls else value - 1000 for at, value in enumerate(steady)]
    lines = tuple(
        Line(s, trace=extremes(range(seconds), ys, 60)) for s, ys in ((BEFORE, steady), (AFTER, stalled))
    )
    bands = (Band(0, seconds / 5, WARM_UP), *(Band(at, at + 1, STALL, 1) for at in stalls))
    return Lines(lines, "Time (s)", "Throughput (tx/s)", bands=bands)


def trend(count):
    names, bad = tuple(f"8.0.{28 + index}" for index in range(count)), (count // 4, count // 2)
    levels = [round(wobble(i) * bool(i) - 6 * sum(i >= step for step in bad), 2) for i in range(count)]
    spots = tuple(
        Spot(
            i,
            y,
            (names[i],),
            f"{y}%",
            interval=(y - 2, y + 2),
            **({"label": names[i], "flag": Series("Clearly worse", "worse")} if i in bad else {}),
        )
        for i, y in enumerate(levels)
    )
    return Lines(
        (Line(Series("All tests", "unsure"), spots),), "Release", "Change in throughput", names, signed=True
    )


def grid(tests, releases):
    def cell(test, release):
        change = round(math.copysign(60 * wobble(test * 31 + release) ** 6, wobble(test + release * 7)), 1)
        tone = "unsure" if abs(change) < 2 else "better" if change > 0 else "worse"
        return {(1, 1): None, (2, 2): Cell(None, "worse", "timeout")}.get((test, release), Cell(change, tone))

    cells = tuple(tuple(cell(test, release) for release in range(releases)) for test in range(tests))
    return Grid(
        tuple(f"query {n}" for n in range(tests)), tuple(f"8.0.{28 + n}" for n in range(releases)), cells
    )


SMALL = {
    each.name: each
    for each in (
        chart("dots", dots()),
        chart("bars", bars()),
        chart("curves", curves()),
        chart("scatter", scatter(21)),
        chart("timeline", timeline(5000)),
        chart("trend", trend(9)),
        chart("grid", grid(6, 9), ("test", "release")),
    )
}
LARGE = {
    each.name: each
    for each in (
        chart("200-machines", scatter(200)),
        chart("a-day", timeline(86400)),
        chart("200-releases", trend(200)),
        chart("50-by-200", grid(50, 200), ("test", "release")),
    )
}
