"""The cache never shows, and nothing that goes wrong costs the last good site."""

import errno
import os
import random
import re
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest
from playwright.sync_api import Error as PlaywrightError

from perfadvisory.faults import InputError
from perfadvisory.site import public, written
from support import advisory_files, around, long_csv, publish, run, tree, write

COMMAND = [sys.executable, "-m", "perfadvisory"]
CONFIG = 'baseURL = "https://example.org/"\ntitle = "{}"\n'


def results(after):
    return long_csv(("cpu", "%", around(50), around(after)))


def advisory(name, after=60, database="DB"):
    toml = 'load = "fixed"\nhardware = "box"\ntopics = ["Kernel"]\n'
    toml += '[[revisions]]\ndate = 2026-01-01\nnote = "First."\n'
    return advisory_files(name, results(after), toml, database)


@pytest.fixture
def site(tmp_path):
    files = {"config.toml": CONFIG.format("Site"), "data/hardware/box.toml": 'name = "Box"'}
    return write(tmp_path / "site", files | advisory("a") | advisory("b"))


def clean_build(site, folder, **environment):
    """The same sources, built by a new process in another folder with no cache."""
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(site, folder, ignore=shutil.ignore_patterns("public", ".perfadvisory"))
    result = run("build", cwd=folder, **environment)
    assert result.returncode == 0, result.stderr
    return tree(folder / "public")


def differing(first, second):
    return sorted(path for path in first.keys() | second.keys() if first.get(path) != second.get(path))


def test_a_cached_build_equals_a_clean_one_after_any_edits(site, tmp_path):
    rng = random.Random(1)

    def pick():
        return rng.choice(sorted((site / "data/advisories").iterdir()))

    def word():
        return f"w{rng.randrange(10**6)}"

    edits = [
        lambda: write(pick(), {"results.csv": results(rng.randint(40, 90))}),
        lambda: write(pick(), {"notes.md": f"{word()} {{change}}"}),
        lambda: write(site, advisory(word(), database=word()) | advisory(word())),
        lambda: pick().rename(site / "data/advisories" / word()),
        lambda: shutil.rmtree(pick()),
        lambda: run("revise", pick().name, "-m", word(), cwd=site),
        lambda: run("withdraw", pick().name, "-m", word(), cwd=site),
        lambda: write(site, {"config.toml": CONFIG.format(word())}),
        lambda: write(site, {"data/hardware/box.toml": f'name = "{word()}"'}),
        lambda: write(site, advisory(pick().name, rng.randint(40, 90), word())),
        lambda: write(site, {f"content/posts/{word()}.md": f"---\ntitle: {word()}\n---\n"}),
        lambda: write(site, {"static/css/base.css": word()}),
    ]
    publish(site)
    for edit in rng.sample(edits, len(edits)):
        edit()
        assert differing(tree(publish(site)), clean_build(site, tmp_path / "clean")) == []
        assert tree(site / "content") == tree(tmp_path / "clean/content")


def test_an_edit_renders_only_the_parts_that_show_it(site):
    write(site, advisory("c", database="Other"))
    pages = ("advisories/a", "databases/db", "hardware/box", "advisories/b", "databases/other", "docs")

    def times():
        public = publish(site)
        return [(public / page / "index.html").stat().st_mtime_ns for page in pages]

    before = times()
    write(site, advisory("a", 80))
    assert [old != new for old, new in zip(before, times(), strict=True)] == [True] * 3 + [False] * 3


@pytest.mark.parametrize(
    "own",
    [
        {"content/databases/other/why.md": '---\ntitle: Why\n---\n{{< chart advisory="a" name="runs" >}}'},
        {"layouts/_partials/footer.html": '{{ (site.GetPage "/advisories/a").Description }}'},
    ],
)
def test_a_site_may_show_an_advisory_anywhere(site, tmp_path, own):
    publish(write(site, advisory("c", database="Other") | own))
    write(site, advisory("a", 80))
    assert differing(tree(publish(site)), clean_build(site, tmp_path / "clean")) == []


def test_a_post_joins_the_menu_of_unchanged_pages(site):
    publish(site)
    write(site, {"content/about.md": "---\ntitle: About us\nmenus: main\n---\n"})
    assert "About us" in (publish(site) / "advisories/b/index.html").read_text()


def test_the_menu_of_unchanged_pages_follows_what_only_hugo_knows(site):
    """Such as the title of the page that an entry names, or whether a post's hour has come."""
    menu = '[[menus.main]]\npageRef = "/advisories/a"\n'
    publish(write(site, {"config.toml": CONFIG.format("Site") + menu}))
    settings = site / "data/advisories/a/advisory.toml"
    settings.write_text(settings.read_text().replace("Advisory a", "Retitled"))
    assert ">Retitled</a>" in (publish(site) / "advisories/b/index.html").read_text()


def test_clean_builds_are_equal_whatever_the_locale_time_zone_or_folder(shipped_root, tmp_path):
    first = clean_build(shipped_root, tmp_path / "plain", TZ="UTC", PYTHONHASHSEED="1")
    other = {"TZ": "Pacific/Kiritimati", "LC_ALL": "C", "LANG": "tr_TR.UTF-8", "PYTHONHASHSEED": "2"}
    assert differing(first, clean_build(shipped_root, tmp_path / "größer [1] folder", **other)) == []


def test_bad_input_gets_every_fault_and_leaves_the_last_good_site(site):
    good = tree(publish(site))
    write(
        site,
        {"data/advisories/a/results.csv": results(60)[:-8], "data/advisories/b/advisory.toml": "titel = 1"},
    )
    result = run("build", cwd=site)
    assert result.returncode == 1 and "Traceback" not in result.stderr
    assert "a/results.csv:11: " in result.stderr and "b/advisory.toml:1: " in result.stderr
    assert tree(site / "public") == good


def test_a_broken_layout_or_post_is_told_in_the_users_own_file(site):
    good = tree(publish(site))
    write(site, {"content/post.md": "---\ntitle: Post\n---\n\n{{< nothing >}}\n"})
    with pytest.raises(InputError, match=r"site/content/post.md:5: "):
        publish(site)
    (site / "content/post.md").unlink()
    write(site, {"layouts/home.html": "\n{{ if }}"})
    with pytest.raises(InputError, match=r"site/layouts/home.html:2: "):
        publish(site)
    assert tree(site / "public") == good


def test_written_pages_and_cname_are_never_overwritten_or_deleted(site):
    publish(site)
    own = {
        "public/CNAME": "example.org",
        "public/advisories/b/mine.txt": "x",
        "content/advisories/b/mine.md": "Mine",
    }
    write(site, own)
    shutil.rmtree(site / "data/advisories/b")
    shutil.rmtree(site / ".perfadvisory")
    publish(site)
    assert {name: (site / name).read_text() for name in own} == own
    assert not (site / "public/advisories/b/index.html").exists()
    assert not (site / "content/advisories/b/_index.md").exists()

    write(site, {"content/advisories/a/_index.md": "Mine"})
    with pytest.raises(InputError, match="where a generated page belongs"):
        publish(site)
    assert (site / "content/advisories/a/_index.md").read_text() == "Mine"


def test_a_public_folder_that_is_not_ours_is_not_overwritten(site):
    write(site, {"public/index.html": "Mine"})
    with pytest.raises(InputError, match="would overwrite"):
        publish(site)
    assert tree(site / "public") == {"index.html": b"Mine"}


@pytest.mark.parametrize(
    "damage", [".perfadvisory/*.json", ".perfadvisory/theme/**/*.*", "content/**/*.md", "public/**/*.*"]
)
def test_whatever_was_generated_and_then_damaged_is_made_again(site, damage):
    good = tree(publish(site))
    paths = [path for path in sorted(site.glob(damage)) if path.is_file() and path.name != "hugo.json"]
    for path in paths[::3]:
        path.write_bytes(path.read_bytes()[:-2] + b"xx")
    for path in paths[1::3]:
        path.unlink()
    assert differing(tree(publish(site)), good) == []


def test_a_backup_copied_into_public_does_not_bring_old_figures_back(site, tmp_path):
    shutil.copytree(publish(site), tmp_path / "backup")
    write(site, advisory("a", 80))
    good = tree(publish(site))
    assert all(path.stat().st_nlink == 1 for path in site.glob("public/**/*.*") if path.is_file())
    shutil.copytree(tmp_path / "backup", site / "public", dirs_exist_ok=True)
    assert differing(tree(publish(site)), good) == []


def failing(number):
    def fail(*arguments, **options):
        raise OSError(number, os.strerror(number))

    return fail


@pytest.mark.parametrize("step", [(written, "write"), (written.Written, "save"), (public, "_copy")])
def test_a_full_disk_leaves_the_last_good_site(site, tmp_path, monkeypatch, step):
    good = tree(publish(site))
    write(site, advisory("a", 80))
    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr(*step, failing(errno.ENOSPC))
        publish(site)
    assert tree(site / "public") == good
    assert differing(tree(publish(site)), clean_build(site, tmp_path / "clean")) == []


def test_public_may_be_a_mount_point(site, tmp_path, monkeypatch):
    """Nothing can be linked across one, and it cannot be renamed. Ctrl+C does not stop the build halfway."""
    monkeypatch.setattr(public, "_exchange", failing(errno.EBUSY))
    monkeypatch.setattr(os, "link", failing(errno.EXDEV))
    folder = publish(site).stat().st_ino
    write(site, advisory("a", 80) | {"public/CNAME": "example.org"})
    shutil.rmtree(site / "data/advisories/b")
    rename = Path.replace

    def interrupted(source, target):
        if site / "public" in target.parents:
            signal.raise_signal(signal.SIGINT)
        return rename(source, target)

    monkeypatch.setattr(Path, "replace", interrupted)
    assert differing(tree(publish(site)), clean_build(site, tmp_path / "clean")) == ["CNAME"]
    assert (site / "public").stat().st_ino == folder and not (site / "public/advisories/b").exists()


def test_a_killed_build_leaves_a_whole_site(site, tmp_path):
    old = tree(publish(site))
    for number in range(14):
        write(site, advisory(f"more-{number}"))
    start = time.perf_counter()
    new = clean_build(site, tmp_path / "clean")
    duration = time.perf_counter() - start
    for share in (0.3, 0.45, 0.6, 0.75, 0.9):
        with subprocess.Popen([*COMMAND, "build"], cwd=site, stderr=subprocess.DEVNULL) as process:
            time.sleep(share * duration)
            process.kill()
        assert tree(site / "public") in (old, new)
    assert differing(tree(publish(site)), new) == []


def test_two_builds_at_once(site, tmp_path):
    builds = [subprocess.Popen([*COMMAND, "build"], cwd=site, stderr=subprocess.DEVNULL) for _ in range(2)]
    assert [build.wait() for build in builds] == [0, 0]
    assert differing(tree(site / "public"), clean_build(site, tmp_path / "clean")) == []


@pytest.mark.parametrize(
    ("name", "size"), [("results.csv", 201 * 10**6 * 2), ("notes.md", 2 * 10**6), ("advisory.toml", 10**10)]
)
def test_oversized_input_is_refused_without_being_read(site, name, size):
    with (site / "data/advisories/a" / name).open("a") as file:
        file.truncate(size)
    capped = ["sh", "-c", 'ulimit -d 300000 && exec "$@"', "sh", *COMMAND, "build"]
    result = subprocess.run(capped, cwd=site, capture_output=True, text=True)
    assert result.returncode == 1 and re.search(rf"{name}:1: .*MB", result.stderr), result.stderr


def test_serve_previews_drafts_shows_a_fault_and_recovers(site, browser):
    write(site, advisory_files("new", results(70).replace("70.0", "<b>fast"), "draft = true"))
    write(site, advisory("stays"))
    command, page = [*COMMAND, "serve", "--port", "0"], browser.new_page()

    def shows(address, words):
        for _ in range(300):
            with suppress(PlaywrightError):  # Hugo's server may be starting again
                text = re.sub("<.?span[^>]*>", "", page.request.get(url + address).text())
                if words in text.partition("</pre></div>")[0]:  # a fault hides what follows it
                    return True
            time.sleep(0.1)
        return False

    with subprocess.Popen(command, cwd=site, stderr=subprocess.PIPE, text=True) as server:
        try:
            assert "results.csv:7: " in server.stderr.readline()
            url = re.search(r"http://127.0.0.1:\d+/", server.stderr.readline())[0]
            assert shows("advisories/a/", "results.csv:7: ")
            page.goto(f"{url}advisories/new/")
            page.get_by_text('results.csv:7: "<b>fast"').first.wait_for()
            write(site, {"data/advisories/new/results.csv": results(70)})
            page.get_by_text("This is a draft.").wait_for()
            assert shows("", "Advisory new")
            (site / "data/advisories/a").rename(site / "data/advisories/moved")
            assert shows("advisories/a/v1/", "No page here")
            write(site, advisory("moved", 80, "Other"))
            assert shows("advisories/moved/", "rises by 60.0%") and shows("", ">Topics</a>")
            write(site, advisory("b", 60, "Other"))
            assert shows("databases/other/", "Advisory b")
            chart = page.request.get(f"{url}advisories/moved/charts/before-after.svg")
            assert "no-store" in chart.headers["cache-control"]
            write(site, {"content/advisories/b.md": "Mine", "data/advisories/b/notes.md": "Noted."})
            assert shows("advisories/new/", "b.md:1: ")
            (site / "content/advisories/b.md").unlink()
            assert shows("advisories/b/", "Noted.")
            write(site, {"data/hardware/box.toml": 'name = "Crate"'})
            assert shows("advisories/b/", "Crate")
            write(site, {"config.toml": CONFIG.format("Renamed")})
            assert shows("advisories/new/", "Renamed, “Advisory new”")
            shutil.copytree(site / "data", site / "next")
            (site / "data").rename(site / "last")
            (site / "next").rename(site / "data")
            write(site, {"data/advisories/new/results.csv": results(85)})
            for address in ("advisories/new/", "advisories/new/charts/before-after.svg", "index.json"):
                assert shows(address, "rises by 70.0%"), address
        finally:
            server.terminate()
    assert server.returncode == 0
    assert not (site / "public").exists() and not (site / ".hugo_build.lock").exists()
    with pytest.raises(PlaywrightError, match="ECONNREFUSED"):
        page.request.get(url)


def test_what_is_the_owners_is_kept_or_refused_but_never_lost(site):
    publish(site)
    (site / "public/.git/refs/heads").mkdir(parents=True)
    copy = (site / "content/matrix/_index.md").read_text("utf-8").replace("/matrix/", "/elsewhere/")
    write(site, {"content/about/_index.md": copy})
    publish(site)
    assert (site / "public/.git/refs/heads").is_dir() and (site / "content/about/_index.md").exists()
    write(site, {"static/advisories/a/card.png": "Mine"})
    assert (publish(site) / "advisories/a/card.png").read_text() == "Mine"
    for path in (
        "content/hardware/guide/_index.md",
        "content/advisories/a/v1/index.md",
        "static/advisories/a/v1/results.csv",
    ):
        write(site, {path: "Mine"})
        with pytest.raises(InputError, match=f"{path}:1: this .* stands"):
            publish(site)
        (site / path).unlink()


@pytest.mark.parametrize("matter", ["url: /advisories/b/", "aliases: [/old/, /advisories/a/v1/]"])
def test_a_post_cannot_take_a_generated_pages_address(site, matter):
    write(site, {"content/post.md": f"---\n{matter}\n---\n"})
    with pytest.raises(InputError, match=r"content/post.md:1: .* a generated page's address, /advisories/"):
        publish(site, "https://example.org/sub/")


def test_raw_html_in_a_post_gets_one_plain_message(site):
    write(site, {"content/post.md": "Press <kbd>x</kbd>."})
    with pytest.raises(
        InputError, match=r"^\S+/content/post.md:1: this page has raw HTML; use Markdown[^\n]*$"
    ):
        publish(site)


@pytest.mark.parametrize(
    ("lines", "message"), [(5_000_001, "5,000,000 lines"), (3_000_000, "over 250 variants")]
)
def test_a_file_far_past_the_other_limits_is_refused_under_a_memory_cap(tmp_path, lines, message):
    rows = "".join(f"v{number},1\n" for number in range(100_000))
    write(tmp_path, {"big.csv": "variant,latency (ms)\n" + rows * (lines // 100_000) + "v,1\n"})
    capped = ["sh", "-c", 'ulimit -d 300000 && exec "$@"', "sh", *COMMAND, "report", "big.csv"]
    result = subprocess.run(capped, cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 1 and message in result.stderr
