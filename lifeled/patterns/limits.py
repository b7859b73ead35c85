"""Moved to pattern.py."""

from lifeled.patterns.pattern import MAX_CELLS, MAX_EXTENT

__all__ = ["MAX_CELLS", "MAX_EXTENT"]
