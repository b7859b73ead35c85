"""Moved to lifeled.files."""

from lifeled.files import to_text

__all__ = ["to_text"]
