"""One module for each kind of chart: from findings to a description."""
