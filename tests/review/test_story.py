"""From a faulty submission to a withdrawal, with the commands that the workflows run."""

import json

from review.sites import CSV, FILES, RESULTS, commit, edit, git
from review.workflows import run_step, steps
from support import run, write


def test_the_life_of_an_advisory(tmp_path):
    site = tmp_path / "site"
    assert run("init", site).returncode == 0
    review = steps(site / ".github/workflows/review.yml")

    def step(name, status=0):
        commit(site)
        result = run_step(review[name], site, tmp_path, BASE="main")
        assert result.returncode == status, result.stdout + result.stderr
        return (tmp_path / "review.md").read_text() if name == "Review" else result.stdout

    def merge_and_publish():
        git(site, "switch", "main")
        git(site, "merge", "--no-ff", "--no-edit", "submission")
        build = steps(site / ".github/workflows/publish.yml")["Build"]
        result = run_step(build, site, tmp_path, BASE_URL="https://example.org/site")
        assert result.returncode == 0, result.stderr
        git(site, "switch", "-C", "submission")

    def document(path=""):
        return json.loads((site / "public/advisories/patch" / path / "advisory.json").read_text())

    git(site, "init", "-b", "main")
    commit(site)
    git(site, "switch", "-c", "submission")

    write(site, FILES | {CSV: RESULTS.replace("811", "oops")})
    assert step("Check", 1).startswith(f"::error file={CSV},line=9::")
    assert "oops" in step("Review", 1)

    write(site, FILES)
    assert step("Check") == step("Lint") == ""
    assert "## New: A patch on Store" in step("Review")
    assert "−20" in (tmp_path / "summary.md").read_text()
    step("Build the preview")
    assert "http://localhost:8000/" in (site / "public/advisories/patch/index.html").read_text()
    merge_and_publish()
    first = document()
    assert first["charts"][0]["svg"].startswith("https://example.org/site/")

    edit(site, CSV, "811", "781")
    assert "perfadvisory revise patch" in step("Check", 1)
    assert run("revise", "patch", "-m", "Run 3 was mistyped.", "--base", "main", cwd=site).returncode == 0
    step("Check")
    assert "## Revised: A patch on Store" in step("Review")
    merge_and_publish()
    assert document("v1")["comparisons"] == first["comparisons"] != document()["comparisons"]

    assert run("withdraw", "patch", "-m", "The client was the limit.", cwd=site).returncode == 0
    step("Check")
    assert "## Withdrawn: A patch on Store" in step("Review")
    merge_and_publish()
    assert (document()["status"], document()["revision"]) == ("withdrawn", 3)
    assert document("v1")["comparisons"] == first["comparisons"]
