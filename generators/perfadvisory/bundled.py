"""Where the layouts, static files, manual and site scaffold are."""

from pathlib import Path

PACKAGE = Path(__file__).parent
# A wheel carries them inside the package; in a checkout they stand at the top of the repository.
BUNDLED = PACKAGE / "_bundled" if (PACKAGE / "_bundled/layouts").is_dir() else PACKAGE.parents[1]
