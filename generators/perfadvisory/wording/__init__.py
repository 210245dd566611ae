"""Findings as plain text. Nothing here is escaped: each output does that at its own exit."""
