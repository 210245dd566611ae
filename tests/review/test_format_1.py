"""A site that the first release made opens whole."""

import csv
import io
import shutil
from pathlib import Path

import pytest

from perfadvisory.faults import InputError
from perfadvisory.review.checking import check
from perfadvisory.review.scaffold import init
from perfadvisory.site.editions import editions, open_history
from perfadvisory.store import read_advisory, read_hardware
from review.sites import commit, faults, published_site
from support import publish, tree, write

FIXTURE = Path(__file__).with_name("format-1")
# Pages name these, and nobody else does.
ASSETS = ("css/", "js/", "logo.svg")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    root = shutil.copytree(FIXTURE / "site", tmp_path_factory.mktemp("format-1") / "site")
    publish(root)
    return root


def measurements(path):
    rows = csv.DictReader(io.StringIO(path.read_text("utf-8-sig")))
    return sorted(sorted((name, cell) for name, cell in row.items() if cell) for row in rows)


def test_it_has_no_fault_and_is_left_as_it_was(site):
    assert check(site, None).faults == []
    assert tree(site / "data") == tree(FIXTURE / "site/data")


def test_every_address_still_answers(site):
    addresses = (FIXTURE / "addresses.txt").read_text("utf-8").splitlines()
    assert len(addresses) > 600
    assert [a for a in addresses if not a.startswith(ASSETS) and not (site / "public" / a).is_file()] == []


@pytest.mark.parametrize("path", sorted(FIXTURE.glob("measurements/*.csv")), ids=lambda path: path.stem)
def test_every_measurement_is_published(site, path):
    advisory, _, revision = path.stem.rpartition("-")
    assert measurements(site / "public/advisories" / advisory / revision / "results.csv") == measurements(
        path
    )


def test_braces_that_were_text_stay_text(tmp_path):
    root = shutil.copytree(FIXTURE / "site", tmp_path / "site")
    notes = "The {price} of {change: q5}.\n"
    folder = write(root / "data/advisories/suite", {"revisions/1/notes.md": notes})
    assert "The {price} of +" in editions(folder, read_hardware(root)).each[0]["notes"]
    write(folder, {"notes.md": notes})
    assert check(root, None).faults == []
    write(root, {"data/.format": "2\n"})
    assert ["{price} matches no figures" in str(fault) for fault in check(root, None).faults] == [True]


HEAD = 'title = "T"\ndatabase = "D"\nload = "max"\n'
ENTRY = '[[revisions]]\ndate = 2024-01-01\nnote = "N"\n'
TUNED = "metric,before,after,tuned\ntps,100,90,95\n"


def two(heading):
    return f"variant,{heading}\nbefore,100\nafter,90\n"


def each(*variants):
    return "variant,tps\n" + "".join(f"{name},100\n" for name in variants)


# A table, its keys, today's question, and the number of samples and the last one as they were read.
QUESTIONED = [
    (TUNED, "", '"tuned"', (3, "tuned", "tps", "higher")),
    ("metric,baseline,a,target\ntps,100,90,95\n", "", '"target"', (3, "target", "tps", "higher")),
    (each("baseline", "fsync", "async"), '[variants]\nfsync = "F"\n', "slip", (3, "async", "tps", "higher")),
    (two("incoming (req/s)"), "", "could be better", (2, "after", "incoming", "higher")),
    (two("no-stall throughput (ops/s)"), "", "could be", (2, "after", "no-stall throughput", "higher")),
    (two("joins_s"), "", "joins_s", (2, "after", "joins", "lower")),
    (two("inserts_s"), '[metrics.inserts]\nunit = "s"\n', "no results", (2, "after", "inserts", "lower")),
    (two("ydb cpu (%)"), '[sizing]\nmetric = "ydb cpu"\n', "sizing", (2, "after", "ydb cpu", "lower")),
    (two("tps"), '[columns]\n"*" = "ignore"\n', "every column", (2, "after", "tps", "higher")),
    (
        "metric,a run 1,a run 2\ntps,1,2\n",
        'baseline = "a run 1"\n',
        "baseline",
        (2, "a run 2", "tps", "higher"),
    ),
    ("v1 tps,v2 tps\n1,2\n", "", "baseline", (2, "default", "v2 tps", "higher")),
    ("variant,round,tps\nbefore,1,9\nbefore,1,8\nafter,1,7\n", "", "repeats", (2, "after", "tps", "higher")),
    ("variant,tps,import_rows\nbefore,9,50\nafter,8,50\n", "", "cut off", (2, "after", "tps", "higher")),
    # The answer to one question brings back no other misreading.
    ("metric,old,new,newer\nops_sec,100,90,95\n", "", '"newer"', (3, "newer", "ops/s", "higher")),
]


@pytest.mark.parametrize(("table", "keys", "question", "read"), QUESTIONED)
def test_a_new_question_stops_only_new_input(tmp_path, table, keys, question, read):
    files = {"advisory.toml": HEAD + keys + ENTRY, "r.csv": table}
    folder = write(tmp_path / "data/advisories/a", files | {"advisory.toml": HEAD + keys + ENTRY * 2})
    write(folder / "revisions/1", files)
    history = open_history(folder, {})
    for advisory in (*(opened.findings.inputs for opened in history), read_advisory(folder)):
        last = advisory.samples[-1]
        assert (len(advisory.samples), last.variant, last.metric.name, last.metric.better) == read
    assert any("as in release 0.1" in w.found and question in w.found for w in history[-1].warnings)

    with pytest.raises(InputError, match=question):
        read_advisory(write(tmp_path / "new", files))
    write(tmp_path, {"data/.format": "2\n"})
    with pytest.raises(InputError, match=question) as raised:
        open_history(folder, {})
    assert "revisions" not in str(raised.value)


@pytest.mark.parametrize(
    ("table", "keys", "samples"),
    [
        ("variant,first (ms),second (ms)\nbefore,9,4\nafter,8,3\n", "", 4),
        ("variant,-,tps\nbefore,1,9\nbefore,2,9\nafter,1,8\nafter,2,8\n", '[columns]\n"-" = "setting"\n', 4),
        (two("price usd"), '[metrics."price usd"]\nbetter = "lower"\n', 2),
    ],
)
def test_a_heading_that_is_now_a_word_of_the_format_keeps_its_results(tmp_path, table, keys, samples):
    folder = write(tmp_path, {"advisory.toml": HEAD + keys, "r.csv": table})
    assert len(read_advisory(folder).samples) == samples


def test_a_cut_import_is_a_fault_in_an_old_site_too(tmp_path):
    files = {"advisory.toml": HEAD, "r.csv": "variant,tps,import_rows\nbefore,9,3\nafter,8,\n"}
    with pytest.raises(InputError, match="cut off"):
        read_advisory(write(tmp_path / "data/advisories/a", files))


def test_an_old_site_stays_one_after_init_and_its_new_advisories_get_the_questions(tmp_path):
    files = {"advisory.toml": HEAD + ENTRY, "r.csv": TUNED}
    root = published_site(tmp_path, {f"data/advisories/old/{name}": text for name, text in files.items()})
    init(root, None)
    write(root / "data/advisories/old", {"notes.md": "A free edit.\n"})
    write(root / "data/advisories/new", files)
    commit(root)
    assert ["advisories/new/r.csv" in str(fault) for fault in faults(root)] == [True]


def test_stored_text_in_another_code_page_opens_as_before(tmp_path):
    keys = HEAD + 'hardware = "vm"\n' + ENTRY.replace("N", "Б")
    files = {"advisories/a/advisory.toml": keys, "advisories/a/r.csv": each("baseline", "Б")}
    files |= {"advisories/a/notes.md": "Б", "hardware/vm.toml": 'name = "Б"'}
    for name, text in files.items():
        (write(tmp_path / "data", {name: ""}) / name).write_text(text, encoding="cp1251")
    (opened,) = open_history(tmp_path / "data/advisories/a", read_hardware(tmp_path))
    read = opened.findings.inputs
    assert {read.variants[1].id, read.notes, read.hardware[0].name, read.revisions[0].note} == {"Á"}
    assert any("as in release 0.1" in w.found and "code page" in w.found for w in opened.warnings)
    write(tmp_path, {"data/.format": "2\n"})
    with pytest.raises(InputError, match="save the file as UTF-8"):
        read_hardware(tmp_path)
