import pytest

from perfadvisory.review import scaffold
from review.sites import CSV, RESULTS, TOML, edit
from support import REPOSITORY, run, write


def test_a_new_site_builds_and_lints_at_once(tmp_path):
    assert run("init", tmp_path / "site").returncode == 0
    for command in ("check", "build", "lint"):
        result = run(command, cwd=tmp_path / "site")
        assert result.returncode == 0, result.stderr
    assert (tmp_path / "site/public/index.html").exists()


def test_a_new_site_has_our_workflows_and_ignores_what_we_do(tmp_path):
    scaffold.init(tmp_path, None)
    ours = {path.relative_to(REPOSITORY) for path in REPOSITORY.glob(".github/**/*") if path.is_file()}
    for path in ours:
        if path.name not in ("test.yml", "perfadvisory.txt"):
            assert (tmp_path / path).read_bytes() == (REPOSITORY / path).read_bytes()
    assert not (tmp_path / ".github/workflows/test.yml").exists()
    assert (REPOSITORY / ".gitignore").read_text().endswith((tmp_path / ".gitignore").read_text())


def test_init_and_new_overwrite_nothing(tmp_path):
    write(tmp_path, {"config.toml": "mine", TOML: "mine", "data/advisories/lone.csv": "mine"})
    assert scaffold.init(tmp_path, None) == [tmp_path / "config.toml"]
    assert [run("new", name, cwd=tmp_path).returncode for name in ("patch", "lone", "../up")] == [1, 1, 2]
    assert (tmp_path / "config.toml").read_text() == (tmp_path / TOML).read_text() == "mine"


@pytest.mark.parametrize("location", ["perfadvisory", "git+https://me:secret@example.org/tool"])
def test_a_bare_name_or_a_password_is_no_location(tmp_path, location):
    assert run("init", tmp_path, "--install-from", location).returncode == 2


def test_a_new_advisory_says_what_to_fill_in(tmp_path):
    scaffold.init(tmp_path, None)
    scaffold.new(tmp_path, "patch")
    message = run("check", cwd=tmp_path).stderr
    assert f"{TOML}:2: " in message and f"{TOML}:3: " in message
    edit(tmp_path, TOML, '= ""', '= "Store"')
    assert "no results" in run("check", cwd=tmp_path).stderr
    write(tmp_path, {CSV: RESULTS})
    assert run("check", cwd=tmp_path).returncode == 0
