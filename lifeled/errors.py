"""The errors that users see: what went wrong, where, and how to fix it."""

from collections.abc import Iterable


class LifeledError(Exception):
    """A bad option, setting or file. The message is one or two lines and names the fix."""

    exit_status = 2


class DeviceError(LifeledError):
    """A device, or the library that drives it, failed."""

    exit_status = 1


def printable(text: str, limit: int = 200) -> str:
    """Return someone else's text as one bounded line that cannot steer a terminal or forge a log line."""
    shown = "".join(
        char if char.isprintable() else char.encode("unicode_escape").decode() for char in text[:limit]
    )
    return shown + "..." if len(text) > limit else shown


def quoted(value: object) -> str:
    """Return a value as an error message shows it."""
    if isinstance(value, bool):
        return str(value).lower()
    text = printable(str(value), 60)
    return f'"{text}"' if isinstance(value, str) else text


def nearest(word: str, known: Iterable[str], cutoff: float = 0.8) -> str | None:
    """Return the known word that `word` is most likely a slip for."""
    import difflib

    word, words = word[:80], list(known)
    # Two swapped letters are a slip too, though in a short word they change too much for the cutoff.
    swaps = (word[:at] + word[at + 1] + word[at] + word[at + 2 :] for at in range(len(word) - 1))
    matches = [swap for swap in swaps if swap in words] or difflib.get_close_matches(word, words, 1, cutoff)
    return matches[0] if matches else None


def guess_or(advice: str, word: str, known: Iterable[str], cutoff: float = 0.8) -> str:
    """Return the question "did you mean...?" if `word` looks like a slip, and otherwise the advice."""
    guess = nearest(word, known, cutoff)
    return f"did you mean {quoted(guess)}?" if guess else advice


def one_of(words: Iterable[str]) -> str:
    """Return "a, b or c"."""
    *first, last = words
    return f"{', '.join(first)} or {last}" if first else last
