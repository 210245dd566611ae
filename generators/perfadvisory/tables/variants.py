"""What the variants are (two sides, releases or machines), and so their order and their baseline."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from perfadvisory import versions
from perfadvisory.addresses import slug
from perfadvisory.faults import Faults
from perfadvisory.messages import ENOUGH, choose, listed, quote, refusal
from perfadvisory.model import Hardware, Study, Variant
from perfadvisory.ordering import natural
from perfadvisory.tables.declared import Declared, spelled
from perfadvisory.tables.roles import PLAIN_PAIRS, VARIANT_FACTS, VARIANT_LABEL
from perfadvisory.tables.series import Series

_STAGE = rf"[-._~]?(?:{'|'.join(versions.STAGES)})[-.]?\d*"
_NUMBERED = re.compile(r"(?P<stem>[^\d=]*)(?P<version>\d.*)")
_PLAINLY_A_VERSION = re.compile(rf"\d+(?:\.\d+)+(?:{_STAGE}|-\d+)?|\d+{_STAGE}", re.I)
_FRACTION = re.compile(r"0\.\d+")
_NOTE = re.compile(r" \([^()]*\)$")  # as in "6.0.20 (1 thread)"
_SEVERAL = 3


def versions_in(names: Sequence[str], *, stated: bool = False) -> list[str]:
    """The version in each name, or none at all. Unless `stated` to be versions, whole numbers are not."""
    bare = [_NOTE.sub("", name) for name in names]
    names = bare if len(set(bare)) == len(set(names)) else names
    matches = [match for name in names if (match := _NUMBERED.fullmatch(name))]
    stems = {match["stem"].casefold().rstrip(" -_").removesuffix("v") for match in matches}
    found = [match["version"].replace(",", ".") if stated else match["version"] for match in matches]
    if len(found) < len(names) or len(stems) != 1:
        return []
    if stated:
        return found if all(map(versions.span, found)) else []
    fractions = any(
        _FRACTION.fullmatch(m["version"]) and not m["stem"].lower().endswith("v") for m in matches
    )
    return found if all(map(_PLAINLY_A_VERSION.fullmatch, found)) and not fractions else []


def variant_facts(series: Sequence[Series], declared: Declared, faults: Faults) -> dict[str, dict[str, str]]:
    """What the tables say of each variant.

    A version or machine that all share, or that goes with the scenario, is left out.
    """
    cells: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    first: dict[tuple[str, str, str], tuple[str, Series]] = {}
    declared_facts = {"price", *declared.columns.values()}
    for one in series:
        for name, cell in one.facts:
            cells[name][one.variant].add(cell)
            within = "" if name in declared_facts else one.scenario
            other, earlier = first.setdefault((name, one.variant, within), (cell, one))
            if other != cell and name in VARIANT_FACTS and len(faults) < ENOUGH:
                faults.add(
                    one.place,
                    f"{quote(one.variant)} has {name} {quote(cell)}, and {quote(other)} at {earlier.place}",
                    f'give each variant one {name}, or declare the column as a "setting"',
                )
    facts: dict[str, dict[str, str]] = defaultdict(dict)
    for name in filter(cells.__contains__, VARIANT_FACTS):
        by_variant = cells[name]
        shared = (
            name in ("version", "hardware", VARIANT_LABEL) and len(set().union(*by_variant.values())) == 1
        )
        if not shared and all(len(own) == 1 for own in by_variant.values()):
            for variant, (cell,) in by_variant.items():
                if name != "currency" or "price" in facts[variant]:
                    facts[variant][name] = cell
    return facts


def settle_variants(
    names: Sequence[str], facts: Mapping[str, Mapping[str, str]], declared: Declared, faults: Faults
) -> tuple[list[Variant], Study]:
    """The variants, with the baseline first. `facts` are what the tables say of each."""
    variants = [_variant(name, facts.get(name, {}), declared) for name in names]
    study, variants = _study(_with_versions(variants, facts, declared), declared)
    _check_machines(variants, declared, faults)
    if variants:
        with faults.gather():
            baseline = find_baseline([variant.id for variant in variants], declared, study)
            variants.sort(key=lambda variant: variant.id != baseline)
    return variants, study


def _variant(name: str, facts: Mapping[str, str], declared: Declared) -> Variant:
    """advisory.toml has the last word, but for a price."""
    variant = declared.described.get(name) or Variant(name, name)
    if not facts:
        return variant
    machine = variant.hardware
    if not machine and (written := facts.get("hardware")):
        machine = declared.machines.get(slug(written)) or Hardware(slug(written), written)
    if machine and "price" in facts:
        currency = facts.get("currency") or declared.currency or machine.currency
        machine = replace(machine, price=float(facts["price"]), currency=currency)
    label = facts.get(VARIANT_LABEL, name) if variant.label == name else variant.label
    return replace(variant, label=label, hardware=machine, facts=tuple(facts.items()))


def _with_versions(
    variants: list[Variant], facts: Mapping[str, Mapping[str, str]], declared: Declared
) -> list[Variant]:
    found = versions_in([facts.get(variant.id, {}).get("version", "") for variant in variants], stated=True)
    lacking = [variant.id for variant in variants if not variant.version]
    if found:
        named = {variant.id: version for variant, version in zip(variants, found, strict=True)}
    elif len(variants) >= _SEVERAL:
        named = dict(zip(lacking, versions_in(lacking), strict=False))
        # Beside the one version that was tested, numbers such as 1.5 and 2.5 are the values of a setting.
        stated = declared.version
        if stated and not any(versions.covers(stated, version) for version in named.values()):
            named = {}
    else:
        named = {}
    return [replace(v, version=named[v.id]) if not v.version and v.id in named else v for v in variants]


def _study(variants: list[Variant], declared: Declared) -> tuple[Study, list[Variant]]:
    if len(variants) < _SEVERAL:
        return "change", variants
    machines = [variant.hardware or declared.hardware for variant in variants]
    if len({machine and machine.id for machine in machines}) > 1:
        distinct = len({machine.id for machine in machines if machine}) == len(variants)
        priced = any(machine and machine.price is not None for machine in machines)
        based = declared.baseline or _plain_baselines([variant.id for variant in variants])
        if distinct and (priced or not based):
            return "hardware", [replace(v, hardware=v.hardware or declared.hardware) for v in variants]
        return "change", variants
    releases = [replace(variant, version=variant.version or declared.version) for variant in variants]
    if len({r.version for r in releases if r.version and versions.span(r.version)}) == len(variants):
        return "history", sorted(releases, key=lambda release: natural(release.version or ""))
    return "change", variants


def _check_machines(variants: list[Variant], declared: Declared, faults: Faults) -> None:
    machines = [variant.hardware for variant in variants if variant.hardware]
    currencies = sorted({m.currency for m in machines if m.currency and m.price is not None})
    if len(currencies) > 1:
        found = f"the machines are priced in {listed(currencies)}, which do not compare"
        faults.add(declared.at("variants"), found, "give every price in one currency")
    first: dict[str, Hardware] = {}
    for machine in machines:
        if (other := first.setdefault(machine.id, machine)) != machine:
            found = f"the machines {listed([other.name, machine.name])} differ, but have one id"
            faults.add(declared.at("variants"), found, "give each machine one name and one price")


def _plain_baselines(names: Sequence[str]) -> list[str]:
    if baseline := spelled("baseline", names):
        return [baseline]
    pairs = ((spelled(before, names), spelled(after, names)) for before, after in PLAIN_PAIRS.items())
    return [before for before, after in pairs if before and after]


def find_baseline(names: Sequence[str], declared: Declared, study: Study = "change") -> str:
    """The variant that the others are compared with. Row order and the alphabet never decide a change's."""
    place = declared.at("baseline")
    if declared.baseline is not None:
        baseline = spelled(declared.baseline, names)
        if baseline is None:
            found = f"the baseline {quote(declared.baseline)} is not a variant"
            raise refusal(place, found, choose(declared.baseline, names))
        if len(names) == 1:
            raise refusal(
                place,
                f"the baseline {quote(baseline)} is the only variant, so results may be missing",
                "add the other variant's results, or name no baseline",
            )
        return baseline
    plain = _plain_baselines(names)
    if len(plain) == 1:
        return plain[0]
    if len(names) == 1 or study != "change":
        return names[0]
    remedy = declared.add('baseline = "NAME"', option="--baseline NAME")
    if len(names) >= _SEVERAL and versions_in(names, stated=True):
        remedy += '; if they are releases, give them in a column headed "version"'
    raise refusal(place, f"nothing says which of {listed(names)} is the baseline", remedy)
