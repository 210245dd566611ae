"""Findings as Markdown pages, JSON and feeds. Nothing here touches the disk."""
