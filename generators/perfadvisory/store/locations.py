"""Where everything is in a site. Folders end in a slash, and so serve as prefixes of Git's paths too."""

from pathlib import Path

DATA = "data/"
ADVISORIES = f"{DATA}advisories/"
# In data/, and again in each frozen revision.
MACHINES = "hardware/"
HARDWARE = f"{DATA}{MACHINES}"
FORMAT_FILE = ".format"  # in data/ of a site that holds nothing of release 0.1
PIN = ".github/perfadvisory.txt"  # says where a site's workflows install this tool from

# In an advisory's folder.
REVISIONS = "revisions/"
SETTINGS_FILE = "advisory.toml"
NOTES_FILE = "notes.md"
SEAL_FILE = "seal.json"  # in a revision's folder
RESULT_SUFFIXES = (".csv", ".tsv", ".xlsx", ".md")
IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp")


def machine_file(id: str) -> str:
    return f"{MACHINES}{id}.toml"


def revision_folder(advisory: Path, number: int) -> Path:
    return advisory / REVISIONS / str(number)


def is_inherited(path: Path) -> bool:
    """Whether release 0.1 may have stored this advisory or frozen revision. Outside a site it did not."""
    for own in (path, path.resolve()):
        if own.parent.match(REVISIONS):
            return True
        if own.parent.match(ADVISORIES):
            return not (own.parent.parent / FORMAT_FILE).exists()
    return False


def hardware_near(folder: Path) -> Path | None:
    """The folder of the hardware that an advisory's or a revision's folder names; None outside a site."""
    for own in (folder, folder.resolve()):
        if own.parent.match(REVISIONS):
            return own / MACHINES
        if own.parent.match(ADVISORIES):
            return own.parent.parent / MACHINES
    return None
