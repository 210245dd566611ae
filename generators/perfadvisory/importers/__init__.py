"""Turning tool output and other people's tables into an advisory's long CSV."""
