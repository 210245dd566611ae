import json
import zipfile

import openpyxl
import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.comments import Comment

from perfadvisory.faults import InputError
from perfadvisory.review.checking import check
from perfadvisory.review.redacting import redact
from perfadvisory.review.revising import revise
from perfadvisory.review.summary import summary
from review.sites import (
    ADVISORY,
    CSV,
    FILES,
    FOLDER,
    HARDWARE,
    RESULTS,
    SEAL,
    TOML,
    edit,
    faults,
    git,
    merge,
    plain_site,
    published_site,
)
from support import publish, run, tree, write

LEAK = "jo_doe@example.org"
LEAKY = FILES | {
    TOML: ADVISORY.replace("New kernel", f"Kernel of {LEAK}").replace("First publication", f"From {LEAK}"),
    HARDWARE: f'name = "Box"\ndetails = {{ owner = "{LEAK}" }}\n',
    f"{FOLDER}/notes.md": f"Ask `{LEAK}` why it is {{change: throughput}}.\n",
}
FROZEN = f"{FOLDER}/revisions/1"


def revised(root, files=LEAKY, sealed=True):
    revise(published_site(root, files), "patch", "Why.")
    if not sealed:
        (root / SEAL).unlink()
    merge(root)
    return root


def figures(public):
    document = json.loads((public / "advisories/patch/v1/advisory.json").read_bytes())
    return document["comparisons"], document["sizing"]


@pytest.mark.parametrize("sealed", [True, False])
def test_a_leak_leaves_every_file_with_a_note_and_no_figure_changed(tmp_path, sealed):
    site = revised(tmp_path, sealed=sealed)
    before = figures(publish(site, png=False))
    result = run("redact", "--text", LEAK, "-m", "An address was personal.", cwd=site)
    assert result.returncode == 0, result.stderr
    outcome = check(site, "main")
    assert outcome.faults == [] and "## Redacted" in summary(outcome) and "doe" not in summary(outcome)

    public = publish(site, png=False)
    assert [
        path
        for folder in (site / "data", public)
        for path, each in tree(folder).items()
        if b"doe@" in each.replace(b"\\", b"")
    ] == []
    page = (public / "advisories/patch/v1/index.html").read_text("utf-8")
    assert "An address was personal. No figure changed." in page and "Kernel of [redacted]" in page
    assert figures(public) == before


def test_a_credential_that_fails_the_build_can_be_removed(tmp_path):
    site = revised(tmp_path, FILES, sealed=False)
    write(site, {f"{FROZEN}/notes.md": "Run with `--mysql-password=hunter2`.\n"})
    merge(site)
    assert "looks like a password" in faults(site)[0]
    redact(site, "hunter2", "A password.")
    assert faults(site) == []


@pytest.mark.parametrize("text", ["811", "20.0%", "after", "1.0"])
def test_a_figure_or_a_name_cannot_be_redacted(tmp_path, text):
    site = plain_site(tmp_path, FILES | {f"{FOLDER}/notes.md": "It fell by 20.0%.\n"})
    revise(site, "patch", "Why.")
    before = tree(site / "data")
    with pytest.raises(InputError, match="part of a figure"):
        redact(site, text, "No.")
    assert tree(site / "data") == before


def test_a_redaction_covers_no_other_change(tmp_path):
    site = revised(tmp_path)
    redact(site, LEAK, "Personal.")
    edit(site, f"{FROZEN}/notes.md", "why", "why not")
    assert any("more changed than was redacted" in fault for fault in faults(site))


def test_a_redaction_needs_its_note(tmp_path):
    site = revised(tmp_path, sealed=False)
    edit(site, f"{FROZEN}/notes.md", LEAK, "[redacted]")
    assert ["a frozen revision was changed" in fault for fault in faults(site)] == [True]


def test_an_interrupted_redaction_is_finished_by_running_it_again(tmp_path):
    site = revised(tmp_path)
    redact(site, LEAK, "Personal.")
    whole = tree(site / "data")
    git(site, "checkout", "--", f"{FROZEN}/notes.md", TOML)
    redact(site, LEAK, "Personal.")
    assert tree(site / "data") == whole


def site_with_a_workbook(root, leak):
    book = openpyxl.Workbook()
    book.active.title = "Runs"
    book.active.append([f"# Measured by {leak}"])
    for line in RESULTS.splitlines():
        book.active.append([float(cell) if cell[0].isdigit() else cell for cell in line.split(",")])
    book.active["A2"].comment = Comment(f"Ask {leak}.", "Someone")
    book.properties.creator = leak
    hidden = book.create_sheet("Contacts")
    hidden.sheet_state = "hidden"
    hidden["A1"] = CellRichText(leak[:3], TextBlock(InlineFont(b=True), leak[3:]))
    hidden["A2"].hyperlink = f"mailto:{leak}"
    (root / FOLDER).mkdir(parents=True)
    book.save(root / FOLDER / "results.xlsx")
    return revised(root, {name: text for name, text in FILES.items() if name != CSV})


@pytest.mark.parametrize("leak", [LEAK, "Jö&Doe<lab>"])
def test_a_leak_leaves_every_part_of_a_workbook(tmp_path, leak):
    site = site_with_a_workbook(tmp_path, leak)
    books = [site / folder / "results.xlsx" for folder in (FOLDER, FROZEN)]
    assert {*books, site / SEAL} <= set(redact(site, leak, "An address was personal."))
    assert faults(site) == []
    for path in books:
        with zipfile.ZipFile(path) as archive:
            assert not any(b"doe" in archive.read(name).lower() for name in archive.namelist())
        book = openpyxl.load_workbook(path)
        assert (book["Contacts"]["A1"].value, book["Runs"]["C3"].value) == ("[redacted]", 1012)

    book["Contacts"]["A3"] = "Slipped in"
    book.save(books[-1])
    assert "more changed than was redacted" in faults(site)[0]


@pytest.mark.parametrize("text", ["1012", "Contacts", "sheetData"])
def test_a_workbook_that_a_redaction_would_damage_is_left_alone(tmp_path, text):
    site = site_with_a_workbook(tmp_path, LEAK)
    before = tree(site / "data")
    with pytest.raises(InputError, match="a number, a sheet's name or a part of this workbook"):
        redact(site, text, "Why.")
    assert tree(site / "data") == before
