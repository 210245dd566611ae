"""What git knows about a site. Paths are relative to the site, which may lie deep in a repository."""

import io
import os
import shutil
import subprocess
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from perfadvisory.faults import Fault, InputError, Place


@dataclass(frozen=True, slots=True)
class Commit:
    root: Path
    sha: str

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

    def earlier(self, paths: Iterable[str]) -> list["Commit"]:
        """The states of this branch just before each change to these paths, the latest first."""
        log = _git(
            self.root, "rev-list", "--first-parent", "--parents", "--full-history", self.sha, "--", *paths
        )
        return [
            Commit(self.root, shas[1]) for line in log.decode().splitlines() if (shas := line.split())[1:]
        ]


def merge_base(root: Path, ref: str) -> Commit:
    """Where the work tree's branch left `ref`, so that later changes to `ref` are not blamed on it."""
    return Commit(root, _git(root, "merge-base", "--end-of-options", ref, "HEAD", ref=ref).decode().strip())


def head(root: Path) -> Commit | None:
    """The last commit, or None if git keeps no data for this site."""
    folder = root.resolve()
    if not any((parent / ".git").exists() for parent in (folder, *folder.parents)):
        return None
    sha = _git(root, "rev-parse", "--revs-only", "HEAD").decode().strip()
    return commit if sha and (commit := Commit(root, sha)).paths() else None


def _git(root: Path, *arguments: str, request: bytes = b"", ref: str | None = None) -> bytes:
    if not shutil.which("git"):
        raise InputError(Fault(Place(str(root)), "git was not found", "install it and put it on PATH"))
    command = ["git", "--literal-pathspecs", *arguments]
    result = subprocess.run(command, cwd=root, input=request, capture_output=True)
    if result.returncode:
        said = result.stderr.decode(errors="replace").partition("\n")[0].removeprefix("fatal: ")
        if ref is None:
            raise InputError(Fault(Place(str(root)), f"git failed: {said}", "mend the repository"))
        found = f'git cannot compare with "{ref}": {said or "there is no common commit"}'
        remedy = "name the published branch, and fetch it with its history (git fetch --unshallow)"
        raise InputError(Fault(Place(str(root)), found, remedy))
    return result.stdout


def _split(listing: bytes) -> list[str]:
    return [os.fsdecode(entry) for entry in listing.split(b"\0") if entry]
