default: true
# A paragraph is one line.
line-length: false
# The layout supplies a page's title.
first-line-heading: false
# Each scenario repeats the same headings, and its label may end in a full stop.
no-duplicate-heading: false
no-trailing-punctuation: false
# Cells need no padding.
table-column-style: false
