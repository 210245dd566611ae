"""How much input is accepted. docs/formats.md states each limit, and a test holds the two equal."""

MEGABYTE = 1_000_000
RESULT_BYTES = 200 * MEGABYTE
TEXT_BYTES = MEGABYTE
IMAGE_BYTES = 5 * MEGABYTE
IMAGE_PIXELS = 25_000_000
IMAGES = 20
VARIANTS = 250
COMPARISONS = 20_000
# No advisory within the limit on comparisons has more series, even with each written in two units.
SERIES = 4 * COMPARISONS
LOG_RUNS = 10_000
# For the tools of release 0.1, which had no such limit.
MORE_LOG_RUNS = 100_000
LINES = 5_000_000
COLUMNS = 500
CLUSTERS = 100_000
PAGE_CLUSTERS = 300
INVENTORY_BYTES = 20 * MEGABYTE
# Each cluster of an inventory, with each advisory that is held against it.
FLEET_PAIRS = 500_000
ID_LENGTH = 80
LABEL_LENGTH = 200
PROSE_LENGTH = 1_000
# Between these, sums, squares and ratios of values neither overflow nor vanish.
SMALLEST, LARGEST = 1e-20, 1e20
