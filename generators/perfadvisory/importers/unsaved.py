"""An advisory straight from logs and tables, with no site. Import's own code reads them."""

import os
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from perfadvisory import limits
from perfadvisory.faults import Faults, InputError, Place
from perfadvisory.importers import logs, paths
from perfadvisory.importers.batch import Batch
from perfadvisory.importers.request import Request
from perfadvisory.importers.tools import FILE_WORDS, recognise
from perfadvisory.leniency import as_warnings
from perfadvisory.messages import listed, quote, refusal
from perfadvisory.model import Advisory
from perfadvisory.store import read_advisory
from perfadvisory.store.locations import SETTINGS_FILE
from perfadvisory.text import read_text


def read_inputs(request: Request, **keys: Any) -> tuple[Advisory, Faults]:
    """The advisory in an advisory's folder, or in any logs and tables, and the warnings about them.

    Each of several paths is a variant, and the first is the baseline. `keys` are those of advisory.toml.
    """
    keys = {"baseline": request.baseline, "load": request.load, "sweep": request.sweep} | keys
    keys = {name: value for name, value in keys.items() if value is not None}
    if _needs_no_import(request):
        advisory = read_advisory(request.paths[0], **keys)
        return advisory, Faults(as_warnings(advisory.questions))
    return _imported(request, keys)


def _needs_no_import(request: Request) -> bool:
    path, *others = request.paths
    plain = request == Request(
        request.paths, load=request.load, baseline=request.baseline, sweep=request.sweep
    )
    for folder in request.paths:
        if folder.name == SETTINGS_FILE or (folder / SETTINGS_FILE).exists():
            if others or not plain:
                found = "this is an advisory, whose own settings say how to read it"
                raise refusal(Place(str(folder)), found, "name it alone, without options for logs and tables")
            return True
    suffix = path.suffix.lower()
    if others or not plain or path.is_dir() or suffix in (*logs.SUFFIXES, ".json", ".xml", ".md"):
        return False
    return suffix == ".xlsx" or not recognise(logs.plain(read_text(path, limits.RESULT_BYTES)))


def _imported(request: Request, keys: dict[str, Any]) -> tuple[Advisory, Faults]:
    # Loaded here, so that a report on one table stays quick.
    from perfadvisory.importers.collecting import collect
    from perfadvisory.importers.describing import describe
    from perfadvisory.importers.ledger import Ledger
    from perfadvisory.importers.placing import scenario_id

    faults = Faults()
    files = list(paths.gather(request.paths, request.pattern, faults))
    faults.raise_any()
    files = _with_sides(files, request)
    if not request.pattern and all(file.side for file in files):
        files = _with_names(files, paired=bool(keys.get("paired")))
    batch = collect(request, Ledger(), files)
    place = request.place
    _check_compared(batch, place)
    sides = list(dict.fromkeys(file.side for file in files if file.side))
    if len(sides) > 1 and len(sides) == len(request.paths) and sides[0] in batch.variants:
        keys.setdefault("baseline", sides[0])
    elif batch.variants[:2] == ["command-1", "command-2"]:
        keys.setdefault("baseline", batch.variants[0])
    title = " and ".join(sides[:: len(sides) - 1]) if len(sides) > 1 else request.paths[0].resolve().stem
    described = describe(None, title or "results", place, batch, Ledger(), {}).unwrap()
    del described["revisions"], described["database"]
    described |= {"title": title or "results", "partial": True}
    for name, value in keys.items():
        described[name] = described.get(name, {}) | value if isinstance(value, dict) else value
    origin = batch.origins(place)
    with TemporaryDirectory() as folder:
        file = Path(folder, f"{scenario_id(title) or 'results'}.csv")
        file.write_bytes(batch.stored())
        try:
            advisory = read_advisory(file, **described)
        except InputError as error:
            raise InputError(*(replace(fault, place=origin(fault.place)) for fault in error.faults)) from None
    return replace(
        advisory,
        place=place,
        samples=tuple(replace(one, place=origin(one.place)) for one in advisory.samples),
        traces=tuple(replace(one, place=origin(one.place)) for one in advisory.traces),
        failures=tuple(replace(one, place=origin(one.place)) for one in advisory.failures),
    ), batch.warnings


def _with_sides(files: list[paths.Input], request: Request) -> list[paths.Input]:
    """Each path that the user named is a side, unless words such as "before" sort them into fewer."""
    sources = list(dict.fromkeys(file.source for file in files))
    if len(sources) < 2 or "variant" in {**files[0].labels, **request.labels}:
        return files
    plain = paths.plain_variants(sources)
    if 1 < len(set(plain.values())) < len(sources):
        return files
    names = dict(zip(sources, _names(sources), strict=True))
    return [replace(file, side=names[file.source]) for file in files]


def _names(sources: Sequence[Path]) -> list[str]:
    """The shortest part of each path that tells it from the others."""
    whole = [Path(os.path.normpath(source.absolute())) for source in sources]
    common = Path(os.path.commonpath([path.parent for path in whole]))
    # The end of "8.0.28" is no suffix.
    stems = [path.stem if path.is_file() and path.suffix[1:].isalpha() else path.name for path in whole]
    for names in (stems, [path.parent.name for path in whole]):
        if all(names) and len({name.casefold() for name in names}) == len(names):
            break
    else:
        names = [path.relative_to(common).as_posix() for path in whole]
    try:
        return [paths.clean_label("variant", name) for name in names]
    except ValueError as error:
        raise refusal(Place(str(sources[0])), str(error), "rename the file, or use --pattern") from None


def _with_names(files: list[paths.Input], *, paired: bool) -> list[paths.Input]:
    """Files whose names differ in words, alike on each side, are tests. In pairs, the name labels the run."""
    names = {}
    for file in files:
        noise = {*FILE_WORDS, *paths.words(Path(file.side), ())}
        own = file.path.relative_to(file.source)
        names[file.path] = paths.test_name(own, noise), "-".join(paths.words(own, noise))
    by_side = defaultdict(set)
    for file in files:
        by_side[file.side].add(names[file.path][0])
    tests = len(set.intersection(*by_side.values())) > 1
    labelled = []
    for file in files:
        test, run = names[file.path]
        labels = {"run": run} if paired and run else {}
        if tests and test and labels.get("run") != test:
            labels["scenario"] = test
        labelled.append(replace(file, labels=labels))
    return labelled


def _check_compared(batch: Batch, place: Place) -> None:
    variants = defaultdict(set)
    for scenario, variant, settings in batch.points:
        variants[scenario, settings].add(variant)
    if len(batch.variants) > 1 and all(len(sides) == 1 for sides in variants.values()):
        (_, settings), (_, others), *_ = variants
        if len(scenarios := dict.fromkeys(name for name, _ in variants)) > 1:
            found = f"the variants ran different workloads, such as {listed(scenarios, 2)}"
            remedy = "compare like with like, or pass --across-workloads if the workload is the change"
        else:
            told = (
                quote(", ".join(f"{name} {value}" for name, value in point) or "none")
                for point in (settings, others)
            )
            found = "the variants share no setting: one has {}, and another {}".format(*told)
            remedy = "compare runs at the same load"
        raise refusal(place, found, remedy)
