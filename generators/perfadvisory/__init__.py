"""Benchmark results in; advisories that an operator can act on out."""
