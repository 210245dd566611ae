"""advisory.toml, revisions, and data/ as a whole."""

import re
import subprocess
import sys

import pytest

from perfadvisory import limits, secrets
from perfadvisory.faults import InputError
from perfadvisory.store import read_advisory, schema
from perfadvisory.store.folders import advisory_paths
from perfadvisory.tables import roles
from perfadvisory.tables.long_csv import results_csv
from support import REPOSITORY, read_site, write

TOML = 'title = "T"\ndatabase = "D"\n'
CSV = (
    "variant,read latency p99 (ms),write latency 99th (ms),read latency avg (ms)\nbefore,3,4,1\nafter,5,6,2\n"
)
ENTRY = '[[revisions]]\ndate = 2026-01-01\nnote = "N"\n'


def advisory(tmp_path, toml):
    return read_advisory(write(tmp_path, {"advisory.toml": TOML + toml, "r.csv": CSV}))


def faults(root):
    with pytest.raises(InputError) as error:
        read_site(root)
    return [f"{f.place}: {f.found}".removeprefix(f"{root}/data/") for f in error.value.faults]


def test_an_unquoted_version_keeps_its_digits(tmp_path):
    assert advisory(tmp_path, "version = 3.10\n[variants.after]\nversion = 4\n").versions == ("3.10", "4")


def test_a_scenario_overrides_the_top(tmp_path):
    toml = 'nodes = 3\nload = "max"\ndetails = {a = 1, b = 2}\n[scenarios.s]\nnodes = 4\ndetails = {b = 3}\n'
    (scenario,) = advisory(tmp_path, toml).scenarios
    assert (scenario.id, scenario.nodes, scenario.load) == ("s", 4, "max")
    assert scenario.details == (("a", "1"), ("b", "3"))
    assert read_advisory(tmp_path, load="fixed").scenarios[0].load == "fixed"


@pytest.mark.parametrize(
    ("metric", "change", "expected"),
    [
        ("cpu", "+50%", ("exact", 50, 50)),
        ("throughput", "about 30%", ("about", -30, -30)),
        ("latency", "under 5%", ("under", None, 5)),
        ("throughput", "under 5%", ("under", -5, None)),
        ("throughput", "under +5%", ("under", None, 5)),
        ("throughput", "over −20%", ("over", None, -20)),
        ("overhead", "more than 20%", ("over", 20, None)),
        ("elapsed time", "0% to +17%", ("range", 0, 17)),
        ("throughput", "5-10%", ("range", -10, -5)),
        ("throughput", "-10% to -5%", ("range", -10, -5)),
        ("cpu", "Not significant", ("not significant", None, None)),
    ],
)
def test_a_reported_change(tmp_path, metric, change, expected):
    (reported,) = advisory(tmp_path, f'[[reported]]\nmetric = "{metric}"\nchange = "{change}"\n').reported
    assert (reported.form, reported.low, reported.high) == expected


@pytest.mark.parametrize(
    ("text", "metrics", "seconds"),
    [
        ("p99 under 5 ms", ("read latency p99", "write latency 99th"), 0.005),
        ("Read mean latency < 900us", ("read latency avg",), 0.0009),
    ],
)
def test_an_objective_finds_its_metrics(tmp_path, text, metrics, seconds):
    objective = advisory(tmp_path, f'[sizing]\nobjective = "{text}"\n').objective
    assert (objective.metrics, objective.seconds) == (metrics, seconds)


def test_a_frozen_revision_keeps_its_own_results_and_hardware(tmp_path):
    toml = TOML + 'hardware = "box"\n' + ENTRY
    files = {
        "hardware/box.toml": 'name = "New"',
        "advisories/lone.csv": CSV,
        "advisories/a/advisory.toml": toml + ENTRY + "withdrawn = true",
        "advisories/a/r.csv": CSV.replace("4,1", "4,1.5"),
        "advisories/a/revisions/1/advisory.toml": toml,
        "advisories/a/revisions/1/r.csv": CSV,
        "advisories/a/revisions/1/hardware/box.toml": 'name = "Old"',
    }
    write(tmp_path / "data", files)
    site = read_site(tmp_path)
    assert [(a.id, a.revision, a.status, a.hardware[0].name, a.samples[0].mean) for a in site["a"]] == [
        ("a", 1, "published", "Old", 1),
        ("a", 2, "withdrawn", "New", 1.5),
    ]
    assert site["lone"][0].database is None


def test_every_fault_of_a_site_comes_in_one_run(tmp_path):
    files = {
        "hardware/broken.toml": "cores = 4",
        "advisories/Bad Name.csv": CSV,
        "advisories/page.csv": CSV,
        "advisories/a/advisory.toml": TOML + 'hardware = "absent"',
        "advisories/a/r.csv": CSV,
        "advisories/a/run.log": "",
        "advisories/a/.DS_Store": "",
        "advisories/b/advisory.toml": TOML + 'hardware = "broken"\n' + ENTRY * 3,
        "advisories/b/r.csv": CSV,
        "advisories/b/revisions/2/advisory.toml": TOML + ENTRY,
        "advisories/b/revisions/2/r.csv": CSV,
        "advisories/b/revisions/3/r.csv": CSV,
        "advisories/c/advisory.toml": TOML,
        "results.txt": "",
    }
    write(tmp_path / "data", files)
    (tmp_path / "data/advisories/c/r.csv").symlink_to(tmp_path / "data/advisories/a/r.csv")
    (tmp_path / "data/advisories/d").symlink_to(tmp_path / "data/advisories/a")
    assert faults(tmp_path) == [
        "advisories/Bad Name.csv:1: this name cannot be an advisory's address",
        'advisories/a/advisory.toml:3: the hardware "absent" is unknown',
        "advisories/a/run.log:1: nothing would read this",
        "advisories/b/advisory.toml:1: there are 3 [[revisions]] entries, and no folder revisions/1",
        "advisories/b/revisions/2/advisory.toml:1: revision 2 has 1 [[revisions]] entries",
        "advisories/b/revisions/3:1: this is not the folder of an earlier revision",
        "advisories/c/r.csv:1: this is a symbolic link",
        "advisories/d:1: this is a symbolic link",
        "advisories/page.csv:1: this name cannot be an advisory's address",
        'hardware/broken.toml:1: the key "name" is missing',
        "results.txt:1: nothing would read this",
    ]


@pytest.mark.parametrize(
    "line",
    [
        "sysbench --mysql-password=hunter2 run",
        "arangobench --server.password hunter2",
        "ycsb -p db.passwd=hunter2",
        "PGPASSWORD=hunter2 pgbench",
        "mysql -u root -phunter2",
        "redis-benchmark -h db -a hunter2",
        "postgres://bench:hunter2@db/test",
        '"api_key": "hunter2"',
        "password: hunter2",
        "Authorization: Bearer hunter2hunter2",
        "ghp_" + "hunter2" * 5,
        "-----BEGIN OPENSSH " + "PRIVATE KEY-----",
    ],
)
def test_a_secret_is_refused_and_never_echoed(tmp_path, line):
    cell = line.replace('"', '""')
    write(tmp_path, {"data/advisories/a.csv": f'{CSV}after,"{cell}",1,1\n', "data/.env": line})
    with pytest.raises(InputError) as error:
        read_site(tmp_path)
    assert ".env:1: this looks like" in str(error.value)
    assert "hunter2" not in str(error.value)


@pytest.mark.parametrize(
    "line",
    [
        "Checking a password: this takes longer with SCRAM.",
        "Pass the --password flag, or set PGPASSWORD=$SECRET.",
        "mysql --password=*** -P3306, then mysql -p",
        "password_encryption=scram-sha-256",
        'password = "Password authentication"',
        "Time to the first token: 12.5ms",
        "pgbench --no-password --bypass cache",
        "See https://example.com:8443/a@b and postgres://user:<password>@host",
    ],
)
def test_prose_is_no_secret(line):
    assert list(secrets.find(line)) == []


@pytest.mark.parametrize("folder", advisory_paths(REPOSITORY).values(), ids=lambda path: path.name)
def test_each_published_table_reads_back_beside_its_advisory(tmp_path, folder):
    original = read_advisory(folder)
    files = {"advisory.toml": (folder / "advisory.toml").read_text("utf-8")}
    if original.samples:
        files["results.csv"] = results_csv(original)
    again = read_advisory(write(tmp_path, files))
    assert (again.samples, again.reported) == (original.samples, original.reported)


@pytest.mark.parametrize(
    ("code", "unwanted"),
    [
        ("import perfadvisory.store.folders", "charset_normalizer"),
        ("from perfadvisory.store import read_advisory", "pydantic"),
        ("import perfadvisory.store.history", "pandas numpy openpyxl"),
    ],
)
def test_reading_loads_only_what_it_needs(code, unwanted):
    loaded = subprocess.check_output(
        [sys.executable, "-c", f"{code}; import sys; print(*sys.modules)"], text=True
    )
    assert not set(unwanted.split()) & set(loaded.split())


def test_the_manual_has_every_key_heading_and_limit():
    manual = (REPOSITORY / "docs/formats.md").read_text("utf-8")
    names = {name for synonyms in roles.ROLES.values() for name in synonyms} | set(roles.SWEEPS)
    for model in (schema.AdvisoryFile, schema.HardwareFile):
        published = model.model_json_schema()
        names |= {
            key for table in (published, *published.get("$defs", {}).values()) for key in table["properties"]
        }
    assert {name for name in names if not re.search(rf"`\[*{name}[`\].]", manual)} == set()
    figures = [
        f"{size // limits.MEGABYTE} MB"
        for size in (limits.RESULT_BYTES, limits.TEXT_BYTES, limits.IMAGE_BYTES)
    ]
    counts = ("VARIANTS", "COMPARISONS", "LINES", "COLUMNS", "ID_LENGTH", "LABEL_LENGTH", "PROSE_LENGTH")
    counts += ("IMAGES", "IMAGE_PIXELS")
    figures += [f"{getattr(limits, name):,}" for name in counts]
    assert [figure for figure in figures if f"| {figure} " not in manual] == []
