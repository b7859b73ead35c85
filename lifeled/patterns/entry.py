"""Moved to pattern.py."""

from lifeled.patterns.pattern import OWN_KIND, Entry

__all__ = ["OWN_KIND", "Entry"]
