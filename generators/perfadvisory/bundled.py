"""Where the layouts, static files, manual and site scaffold are, and the files of other packages."""

from importlib.util import find_spec
from pathlib import Path

PACKAGE = Path(__file__).parent
# A wheel carries them inside the package; in a checkout they stand at the top of the repository.
BUNDLED = PACKAGE / "_bundled" if (PACKAGE / "_bundled/layouts").is_dir() else PACKAGE.parents[1]


def installed(package: str) -> Path:
    """The folder of another package, found without the cost of importing it."""
    spec = find_spec(package)
    assert spec and spec.submodule_search_locations
    return Path(next(iter(spec.submodule_search_locations)))
