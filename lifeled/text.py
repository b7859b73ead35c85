"""Bytes to text, the same way for config files and patterns."""

import json


def to_text(data: bytes) -> str:
    """Return the text of a file in UTF-8, UTF-16 or UTF-32. Any other byte becomes U+FFFD."""
    return data.decode(json.detect_encoding(data), "replace")
