"""Computed figures in an author's notes, such as `{change: spare-cpu; read latency avg}`."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from difflib import get_close_matches
from functools import cache
from itertools import islice

from perfadvisory.faults import Fault, InputError, Place
from perfadvisory.findings import Findings
from perfadvisory.leniency import asks
from perfadvisory.wording import offers
from perfadvisory.wording.offers import Offer

# Each figure's name, with what offers it.
FIGURES: dict[str, Callable[[Findings], Iterable[Offer]]] = {
    "value": offers.values,
    **dict.fromkeys(("before", "after", "change", "interval", "verdict"), offers.changes),
    **dict.fromkeys(("overall change", "overall interval", "tests better", "tests worse"), offers.overall),
    **dict.fromkeys(("step change", "step interval"), offers.steps),
    **dict.fromkeys(("cost ratio", "planning ratio", "safe cpu"), offers.costs),
    **dict.fromkeys(("best load", "best throughput"), offers.curves),
    **dict.fromkeys(("capacity", "price", "work per price", "rank", "value rank"), offers.machines),
    **dict.fromkeys(("best value", "fastest"), offers.winners),
    **dict.fromkeys(("run mean", "run p5", "run stalled", "longest stall", "warm-up"), offers.runs),
}
ADVICE = ("cost ratio", "planning ratio", "safe cpu")
_IN_FIRST_RELEASE = re.compile(
    r"(value|before|after|change|interval|verdict|(cost|planning) ratio|safe cpu|best (load|throughput))\b"
)
_WITHDRAWN = "(withdrawn)"
_BRACES = re.compile(r"(?<![{$])\{([a-z][^{}:]*)(?::([^{}]*))?\}", re.I)


def filler(findings: Findings | Sequence[Offer], *, withdrawn: bool = False) -> Callable[[str, Place], str]:
    """A function that fills in a text. It is plain substitution: what is inserted is never read again.

    A sealed revision has its offers in place of findings.
    """

    @cache
    def index(source: Callable[[Findings], Iterable[Offer]]) -> tuple[list[Offer], dict[str, set[int]]]:
        offered = list(source(findings) if isinstance(findings, Findings) else findings)
        by_label = defaultdict(set)
        for position, offer in enumerate(offered):
            for label in offer.labels:
                by_label[_plain(label)].add(position)
        return offered, by_label

    @cache
    def figure(name: str, labels: str) -> str | tuple[str, str]:
        """The text, or what was found and what would work."""
        offered, by_label = index(FIGURES[name])
        wanted = sorted((by_label[_plain(word)] for word in labels.split(";") if word.strip()), key=len)
        named = [offered[n] for n in sorted(wanted[0].intersection(*wanted[1:]))] if wanted else offered
        matching = [each for each in named if each.figures().get(name)]
        first = min((each.rank for each in matching), default=0)
        matching = [each for each in matching if each.rank == first]
        if len(matching) == 1:
            return _WITHDRAWN if withdrawn and name in ADVICE else matching[0].figures()[name]
        usable = matching or list(islice((each for each in offered if each.figures().get(name)), 2))
        examples = [f"{{{name}: {'; '.join(each.labels)}}}" for each in usable[:2]]
        remedy = f"name one, as in {' or '.join(examples)}" if examples else f"this advisory has no {name}"
        return f"matches {len(matching) or 'no'} figures", remedy

    misspelt = cache(_misspelt)

    def fill(text: str, place: Place) -> str:
        def replaced(match: re.Match[str]) -> str:
            name = _plain(match[1])
            found = figure(name, match[2] or "") if name in FIGURES else misspelt(name, match[2] is not None)
            if not isinstance(found, tuple):
                return found or match[0]
            if asks() or match[2] is not None or _IN_FIRST_RELEASE.match(name):
                raise InputError(Fault(place, f"{match[0]} {found[0]}", found[1]))
            return match[0]

        return _BRACES.sub(replaced, text)

    return fill


def _misspelt(name: str, has_labels: bool) -> tuple[str, str] | None:
    """Braces are plain text, unless they have the form of a placeholder or come close to one's name."""
    close = get_close_matches(name, FIGURES, 1, 0.8) or [
        each for each in FIGURES if name.startswith(f"{each} ")
    ]
    if not close and not (has_labels and re.fullmatch(r"[\w -]+", name)):
        return None
    choice = f"write {{{close[0]}}}" if close else f"use one of {', '.join(FIGURES)}"
    return "names no figure", f"{choice}, or put the braces in backticks"


def _plain(label: str) -> str:
    return re.sub(r"\s*=\s*", "=", " ".join(label.casefold().split()))
