"""What git knows about a site. Paths are relative to the site, which may lie deep in a repository."""

import io
import os
import shutil
import subprocess
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from perfadvisory.faults import Fault, Faults, InputError, Place
from perfadvisory.messages import refusal
from perfadvisory.store.folders import id_problem
from perfadvisory.store.locations import ADVISORIES


@dataclass(frozen=True, slots=True)
class Commit:
    root: Path
    sha: str
    name: str = "HEAD"  # of the branch that it stands for

    def changed(self) -> list[str]:
        """Every file of the repository that differs in the work tree, whether committed or not."""
        prefix = os.fsdecode(_git(self.root, "rev-parse", "--show-prefix")).rstrip("\n")
        diff = _git(self.root, "diff", "--name-only", "--no-renames", "--no-relative", "-z", self.sha, "--")
        new = _git(self.root, "ls-files", "--others", "--exclude-standard", "-z")
        outside = "../" * prefix.count("/")
        tracked = (p.removeprefix(prefix) if p.startswith(prefix) else outside + p for p in _split(diff))
        return sorted({*tracked, *_split(new)})

    def paths(self) -> dict[str, str]:
        """The id of each regular file under data/."""
        entries = (
            entry.split("\t", 1) for entry in _split(_git(self.root, "ls-tree", "-rz", self.sha, "data"))
        )
        return {path: about.split()[2] for about, path in entries if about.startswith("100")}

    def files(self, wanted: Callable[[str], bool]) -> dict[str, bytes]:
        """The content of the wanted files under data/."""
        ids = {path: blob for path, blob in self.paths().items() if wanted(path)}
        request = "".join(f"{blob}\n" for blob in ids.values()).encode()
        stream = io.BytesIO(_git(self.root, "cat-file", "--batch", request=request))
        # Each reply is a line that ends in the size, then the content and a line feed.
        return {path: stream.read(int(stream.readline().split()[2]) + 1)[:-1] for path in ids}

    def file(self, path: str) -> bytes:
        """The content of any one file; nothing if there is none."""
        entry = _git(self.root, "ls-tree", self.sha, "--", path).split()
        return _git(self.root, "cat-file", "blob", entry[2].decode()) if entry else b""

    def earlier(self, paths: Iterable[str]) -> list["Commit"]:
        """The states of this branch just before each change to these paths, the latest first."""
        log = _git(
            self.root, "rev-list", "--first-parent", "--parents", "--full-history", self.sha, "--", *paths
        )
        return [
            Commit(self.root, shas[1]) for line in log.decode().splitlines() if (shas := line.split())[1:]
        ]


def advisory_id(path: str) -> str | None:
    """The advisory that a file of the site belongs to."""
    if not path.startswith(ADVISORIES):
        return None
    name, inside, _ = path.removeprefix(ADVISORIES).partition("/")
    if not (inside or name.endswith(".csv")):
        return None
    name = name if inside else name.removesuffix(".csv")
    return None if id_problem(name) else name


def base(root: Path, ref: str | None) -> Commit | None:
    """What is published: `ref`, or the remote's default branch, or the last commit. None outside git."""
    ref = _default_branch(root) if ref is None else ref
    return _head(root) if ref is None else merge_base(root, ref)


def default_base(root: Path, warnings: Faults) -> Commit | None:
    """For commands that also work without git. A shallow clone must still build, so failure is a warning."""
    try:
        ref = _default_branch(root)
        return merge_base(root, ref) if ref else None
    except InputError as error:
        warnings += (
            Fault(f.place, f"nothing was compared with what is published: {f.found}", f.remedy)
            for f in error.faults
        )
        return None


def merge_base(root: Path, ref: str) -> Commit:
    """Where the work tree's branch left `ref`, so that later changes to `ref` are not blamed on it."""
    sha = _git(root, "merge-base", "--end-of-options", ref, "HEAD", ref=ref).decode().strip()
    return Commit(root, sha, ref)


def _default_branch(root: Path) -> str | None:
    """That of origin, or else of the first remote. Only a clone records it, so the usual names come next."""
    if not _head(root):
        return None
    listing = _git(root, "for-each-ref", "--format=%(refname:lstrip=2) %(symref:lstrip=2)", "refs/remotes")
    refs = dict(line.partition(" ")[::2] for line in os.fsdecode(listing).splitlines())
    remote = min(
        (ref.partition("/")[0] for ref in refs), key=lambda name: (name != "origin", name), default=""
    )
    own = [ref for ref in refs if ref.startswith(f"{remote}/")]
    usual = [ref for name in ("HEAD", "main", "master") if (ref := f"{remote}/{name}") in refs]
    return next((refs[ref] or ref for ref in usual or (own if len(own) == 1 else ())), None)


def _head(root: Path) -> Commit | None:
    """The last commit, or None if git keeps no data for this site."""
    folder = root.resolve()
    if not any((parent / ".git").exists() for parent in (folder, *folder.parents)):
        return None
    sha = _git(root, "rev-parse", "--revs-only", "HEAD").decode().strip()
    return commit if sha and (commit := Commit(root, sha)).paths() else None


def _git(root: Path, *arguments: str, request: bytes = b"", ref: str | None = None) -> bytes:
    place = Place(str(root))
    if not shutil.which("git"):
        raise refusal(place, "git was not found", "install it and put it on PATH")
    command = ["git", "--literal-pathspecs", *arguments]
    result = subprocess.run(command, cwd=root, input=request, capture_output=True)
    if result.returncode:
        said = result.stderr.decode(errors="replace").partition("\n")[0].removeprefix("fatal: ")
        if ref is None:
            raise refusal(place, f"git failed: {said}", "mend the repository")
        found = f'git cannot compare with "{ref}": {said or "there is no common commit"}'
        remedy = "name the published branch, and fetch it with its history (git fetch --unshallow)"
        raise refusal(place, found, remedy)
    return result.stdout


def _split(listing: bytes) -> list[str]:
    return [os.fsdecode(entry) for entry in listing.split(b"\0") if entry]
