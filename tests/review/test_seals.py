"""A sealed revision keeps its figures under any later release."""

import json
import re
import shutil
from dataclasses import replace

import orjson
import pytest

from perfadvisory.faults import InputError
from perfadvisory.review.revising import revise
from perfadvisory.review.sealer import seal_site
from perfadvisory.site.editions import editions
from perfadvisory.store import read_advisory, read_hardware, substance
from perfadvisory.store.folders import advisory_paths
from perfadvisory.store.seals import read_seal, seal_bytes
from review.sites import (
    CSV,
    FILES,
    FOLDER,
    HARDWARE,
    RESULTS,
    SEAL,
    TOML,
    edit,
    faults,
    merge,
    plain_site,
    published_site,
)
from review.test_format_1 import FIXTURE
from support import REPOSITORY, publish, run, tree, write

NOTES = f"{FOLDER}/notes.md"
NOTED = FILES | {NOTES: "Stay under {safe cpu}.\n"}
PIN = ".github/perfadvisory.txt"
# File, pattern and replacement: another default target, significance level and chart choice, and a reader
# that refuses what the sealed one took.
LATER = [
    ("model.py", r"DEFAULT_TARGET = 70.0", "DEFAULT_TARGET = 60.0"),
    ("analysis/statistics.py", r"\nALPHA = 0.05", "\nALPHA = 1e-12"),
    ("charts/choice.py", r"\n    values.runs,", ""),
    ("release.py", r"METHOD = 2", "METHOD = 3"),
    (
        "text.py",
        r"\n    check_size\(path, limit\)\n",
        r'\g<0>    check_size(path, 9 if "old" in path.name else limit)\n',
    ),
]


@pytest.fixture(scope="module")
def later(tmp_path_factory):
    """Run the command line of a later release."""
    root = tmp_path_factory.mktemp("later")
    package = shutil.copytree(REPOSITORY / "generators/perfadvisory", root / "generators/perfadvisory")
    for folder in ("layouts", "static", "scaffold", "docs"):
        shutil.copytree(REPOSITORY / folder, root / folder)
    for name, old, new in LATER:
        text, count = re.subn(old, new, (package / name).read_text("utf-8"))
        assert count == 1, name
        (package / name).write_text(text, "utf-8")
    return lambda *arguments, cwd: run(*arguments, cwd=cwd, PYTHONPATH=str(package.parent))


def published_editions(root, name="patch"):
    return orjson.loads(orjson.dumps(editions(advisory_paths(root)[name], read_hardware(root)).each))


def copy_of(name, files=NOTED):
    return {path.replace("/patch/", f"/{name}/"): text for path, text in files.items()}


def test_a_sealed_choice_of_hardware_is_sized_only_from_the_measurements_that_were_ranked(tmp_path, later):
    settings = 'title = "Machines"\ndatabase = "Store"\nload = "max"\n'
    settings += 'columns = { vm = "hardware", usd = "price" }\n'
    results, size = f"{FOLDER}/old.csv", ("size", "patch", "--throughput", "5000")
    table = "vm,usd,throughput (q/s)\nsmall,0.1,1000\nmiddle,0.2,1500\nlarge,0.4,3000\n"
    seal_site(site := plain_site(tmp_path, {TOML: settings, results: table}))
    assert "small" in run(*size, cwd=site).stdout

    refusals = {"today's method would not give the sealed ranking": later(*size, cwd=site)}
    edit(site, results, "3000", "9000")
    refusals["a figure changed since revision 1 was sealed"] = run(*size, cwd=site)
    for said, result in refusals.items():
        assert (result.returncode, result.stdout) == (1, "") and said in result.stderr


def test_a_later_release_changes_nothing_that_is_sealed(tmp_path, later):
    strict = copy_of("strict", {TOML: FILES[TOML], f"{FOLDER}/old.csv": RESULTS})
    site = plain_site(tmp_path, NOTED | copy_of("revised") | strict)
    revise(site, "revised", "More runs.")
    edit(site, "data/advisories/revised/results.csv", "811", "781")
    seal_site(site)
    write(site, copy_of("loose"))
    size = ("size", "--nodes", "6", "--cpu", "65", "--format", "json")
    sized = run(*size, "patch", cwd=site).stdout
    before = tree(publish(site, png=False))

    result = later("build", "--no-png", cwd=site)
    assert result.returncode == 0, result.stderr
    after = tree(site / "public")
    changed = {path for path in before if path.startswith("advisories/") and before[path] != after.get(path)}
    assert "advisories/loose/v1/charts/runs.svg" in changed and "advisories/loose/advisory.json" in changed
    noticed = {f"advisories/{each}/index.html" for each in ("patch", "patch/v1", "revised", "revised/v2")}
    assert {path for path in changed if "loose" not in path} - {"advisories/index.html"} == noticed
    page = after["advisories/patch/index.html"].decode()
    assert "A later method would advise otherwise" in page and "Stay under 55%" in page and "Method 2" in page
    assert b"Method 3" in after["advisories/loose/index.html"]
    for name, rows in (
        ("plan/plan.json", lambda found: found),
        ("index.json", lambda found: found["advisories"]),
    ):
        then, now = (
            [row for row in rows(json.loads(each[name])) if row["id"] != "loose"] for each in (before, after)
        )
        assert then == now and len(now) == 3

    assert later(*size, "patch", cwd=site).stdout == sized == later(*size, "strict", cwd=site).stdout
    checked = later("check", cwd=site)
    assert checked.returncode == 0 and "the seal is published, but the file is larger" in checked.stderr
    assert re.search(
        r"patch/advisory.toml:1: warning: today's method would advise otherwise.*revise patch", checked.stderr
    )

    # Free edits show with the sealed figures, and what the reader refuses can still be revised.
    edit(site, TOML, "A patch on", "The patch for")
    edit(site, TOML, "New kernel", "Kernel 5")
    write(site, {NOTES: "Keep under {safe cpu}, since throughput is a {verdict: throughput}.\n"})
    for name in ("patch", "strict"):
        assert later("revise", name, "-m", "A later method.", cwd=site).returncode == 0
    first, _ = published_editions(site)
    assert first["document"] == {
        key: value
        for key, value in json.loads(before["advisories/patch/advisory.json"]).items()
        if key != "charts"
    } | {"title": "The patch for Store"}
    assert "Keep under 55%, since throughput is a regression" in first["notes"]
    assert "Kernel 5" in json.dumps(first["charts"]) and "New kernel" not in json.dumps(first)


@pytest.fixture(scope="module")
def studies(tmp_path_factory):
    """Every kind of study, in two sites of which one is sealed."""
    root = tmp_path_factory.mktemp("studies")
    for name in ("sealed", "loose"):
        shutil.copytree(FIXTURE / "site", root / name)
        write(root / name, NOTED)
    assert [each.place.path for each in seal_site(root / "sealed").warnings] == [
        str(root / "sealed/data/advisories/lone.csv")
    ]
    return root / "sealed", root / "loose"


def test_a_seal_publishes_exactly_what_was_published_without_it(studies):
    sealed, loose = studies
    for name in advisory_paths(loose):
        assert published_editions(sealed, name) == published_editions(loose, name)
    assert seal_site(sealed).written == []


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("patch", '"Old kernel"\nafter = "New kernel"', '"New kernel"\nafter = "Old kernel"'),
        ("patch", '"New kernel"', '"4 <b>*⟦0⟧*"'),
        ("patch", 'title = "A patch on Store"', 'title = "After"\ntopics = ["A"]\ncves = ["CVE-2017-5754"]'),
        ("patch", 'publisher = "Lab"', 'authors = ["Somebody"]\nurl = "https://example.org/"'),
        ("patch", "nodes = 4", 'nodes = 4\nthreshold = 2\ndetails = { tool = "sysbench" }'),
        (
            "suite",
            "load =",
            'scenarios = { q1 = "First", q2 = "Second", q3 = "Third", q4 = "Q4", q5 = "Q5" }\nload =',
        ),
        ("releases", "load =", 'variants = { "9.6" = "Store 9.6", "12.0" = "Store 12.0" }\nload ='),
        ("reported", '"Patched"', '"Mended"'),
    ],
)
def test_a_free_edit_shows_as_it_would_without_a_seal(studies, tmp_path, name, old, new):
    sites = [shutil.copytree(site, tmp_path / site.name) for site in studies]
    for site in sites:
        edit(site, f"data/advisories/{name}/advisory.toml", old, new)
        edit(site, HARDWARE, "Box", "A box")
    sealed, loose = (published_editions(site, name)[-1] for site in sites)
    assert sealed == loose


@pytest.mark.parametrize(
    ("name", "old", "new", "told"),
    [
        (CSV, "811", "812", "a figure changed since revision 1 was sealed"),
        (TOML, "nodes = 4", "nodes = 4\nthreshold = 3", "threshold changed"),
        (TOML, "nodes = 4", "nodes = 4\npaired = true", "paired"),
        (TOML, "nodes = 4", 'nodes = 4\naffects = ">=1.0"', "affects changed"),
        (TOML, "nodes = 4", "nodes = 4\ndraft = true", "status changed"),
        (TOML, "[source]", '[metrics."latency p99"]\ncontext = true\n[source]', "context changed"),
        (TOML, "[source]", '[headline]\nmetric = "latency p99"\n[source]', "headline changed"),
        (TOML, "[source]", "[sizing]\ntarget = 50\n[source]", "target changed"),
        (HARDWARE, "cores = 8", "cores = 16", "specification changed"),
        (HARDWARE, "cores = 8", "cores = 8\nprice = 2", "price changed"),
        (SEAL, "20.0%", "2.0%", "edited or damaged"),
    ],
)
def test_inputs_that_no_longer_match_are_a_fault_without_git(tmp_path, name, old, new, told):
    seal_site(plain_site(tmp_path))
    edit(tmp_path, name, old, new)
    assert [told in fault for fault in faults(tmp_path, None)] == [True]
    with pytest.raises(InputError, match=told):
        revise(tmp_path, "patch", "Too late.")


def test_a_frozen_file_is_held_to_its_seal_apart_from_line_ends(tmp_path):
    revise(plain_site(tmp_path), "patch", "Why.")
    for path in (tmp_path / FOLDER / "revisions/1").glob("*.*"):
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert faults(tmp_path, None) == []
    edit(tmp_path, f"{FOLDER}/revisions/1/results.csv", "811", "812")
    assert [fault.split(":")[0] for fault in faults(tmp_path, None)] == [f"{FOLDER}/revisions/1/results.csv"]


def test_run_labels_count_only_where_they_pair_runs(tmp_path):
    swapped = (
        RESULTS.replace("after,1,", "after,x,")
        .replace("after,2,", "after,1,")
        .replace("after,x,", "after,2,")
    )
    folders = [
        write(tmp_path / str(n), {"results.csv": csv}) / "results.csv"
        for n, csv in enumerate((RESULTS, swapped))
    ]
    for paired in (False, True):
        one, other = (read_advisory(each, paired=paired) for each in folders)
        assert any(substance.differences(one, other)) == paired
        assert (substance.fingerprint(one) != substance.fingerprint(other)) == paired


def test_a_fingerprint_outlasts_new_fields_and_defaults(tmp_path):
    advisory = read_advisory(plain_site(tmp_path) / FOLDER)
    sealed = substance.fingerprint(advisory)
    assert (sealed["a figure"], sealed["load"]) == (
        "f3013a968ba292e283b78001",
        "5fabb27535491c6d9b9d31ff",
    )  # seals hold these, so they never change
    del sealed["warmup"]  # as if a later release had brought it
    later = replace(advisory, target=60.0, warmup=30.0)
    assert substance.changed_parts(sealed, set(), later, set()) == []
    assert substance.changed_parts(sealed, set(), later, {"target", "warmup"}) == ["target", "warmup"]


def test_adding_a_seal_is_allowed_and_removing_one_is_not(tmp_path):
    site = published_site(tmp_path)
    seal_site(site)
    assert faults(site) == []
    merge(site)
    edit(site, TOML, "A patch", "The patch")
    assert faults(site) == []
    assert seal_site(site).written and faults(site) == []
    (site / SEAL).unlink()
    assert ["a published seal was removed" in fault for fault in faults(site)] == [True]
    assert seal_site(site).written and faults(site) == []


def test_edited_figures_are_not_sealed_as_the_published_revision(tmp_path):
    edit(published_site(tmp_path), CSV, "811", "812")
    with pytest.raises(InputError, match="run perfadvisory revise patch first"):
        seal_site(tmp_path)


@pytest.mark.parametrize("state", ["new", "published", "sealed", "frozen"])
@pytest.mark.parametrize(
    "forge",
    [
        lambda seal: seal["edition"]["document"]["comparisons"][0].update(change_pct=-2.0),
        lambda seal: seal["edition"].update(notes="<script>alert(1)</script>"),
        lambda seal: seal.update(words=dict(reversed(seal["words"].items()))),
    ],
    ids=["figure", "html", "labels"],
)
def test_a_forged_seal_is_refused(tmp_path, state, forge):
    site = write(published_site(tmp_path, {HARDWARE: FILES[HARDWARE]} if state == "new" else FILES), FILES)
    revise(site, "patch", "Why.") if state == "frozen" else seal_site(site)
    if state == "sealed":
        merge(site)
    seal = read_seal(site / SEAL)
    forge(seal)
    (site / SEAL).write_bytes(seal_bytes(seal))
    told = "a published seal was changed" if state == "sealed" else "does not follow from its inputs"
    assert [told in fault for fault in faults(site)] == [True]


def test_the_pinned_release_changes_only_when_all_is_sealed(tmp_path):
    site = published_site(tmp_path, FILES | {PIN: "./tool-1.whl\n"})
    edit(site, PIN, "1", "2")
    assert faults(site) == []  # format 1 could not seal
    write(site, {"data/.format": "2\n"})
    merge(site)
    write(site, {PIN: "# A comment.\n./tool-2.whl\n"})
    assert faults(site) == []
    edit(site, PIN, "2", "3")
    assert ["revisions to seal (patch)" in fault for fault in faults(site)] == [True]
    edit(site, PIN, "3", "2")
    seal_site(site)
    merge(site)
    edit(site, PIN, "2", "3")
    assert faults(site) == []


def test_a_seal_is_small_and_a_new_title_changes_few_lines(tmp_path):
    seal_site(plain_site(tmp_path))
    before = (tmp_path / SEAL).read_text("utf-8").splitlines()
    edit(tmp_path, TOML, "A patch", "The patch")
    seal_site(tmp_path)
    assert len(set((tmp_path / SEAL).read_text("utf-8").splitlines()) - set(before)) < len(before) / 20
    assert sum(map(len, before)) < 25_000 and max(map(len, before)) < 1000


def test_drafts_are_not_sealed_and_a_copied_seal_is_named(tmp_path):
    site = plain_site(
        tmp_path, FILES | copy_of("draft", {TOML: "draft = true\n" + FILES[TOML], CSV: RESULTS})
    )
    assert seal_site(site).written == [site / SEAL]
    shutil.copytree(site / FOLDER, site / "data/advisories/copy")
    assert ["seal of another advisory" in fault for fault in faults(site, None)] == [True]


def test_very_long_results_are_packed(tmp_path):
    seal_site(plain_site(tmp_path))
    seal = read_seal(tmp_path / SEAL)
    seal["edition"]["results"] = "".join(
        f"default,before,1,{n},throughput,ops/s,900\n" for n in range(60_000)
    )
    (tmp_path / SEAL).write_bytes(seal_bytes(seal))
    assert read_seal(tmp_path / SEAL) == seal and (tmp_path / SEAL).stat().st_size < 400_000
