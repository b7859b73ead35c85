"""Bytes to text, the same way for config files and patterns."""

import json
import math


def to_text(data: bytes) -> str:
    """Return the text of a file in UTF-8, UTF-16, UTF-32, Windows-1252 or Latin-1.

    This never fails. Binary data and damaged UTF-16 come out with NUL characters, which a reader refuses.
    """
    from charset_normalizer import from_bytes

    # The library's guesses from how text looks are turned off, by a sample of one byte and no threshold: they
    # take `3o!` for Chinese, and a row of blocks in UTF-8 for Windows-1252. What decodes is what counts.
    encodings = [json.detect_encoding(data).removesuffix("-sig"), "cp1252", "latin_1"]
    matches = from_bytes(
        data, steps=1, chunk_size=1, threshold=math.inf, cp_isolation=encodings, preemptive_behaviour=False
    )
    return str(matches[0])
