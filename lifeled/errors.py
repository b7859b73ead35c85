"""The errors that users see: what went wrong, where, and how to fix it."""

from collections.abc import Iterable
from typing import Self


class LifeledError(Exception):
    """A bad option, setting or file. It reads as one sentence: "the cause; the fix."

    Where the fix names a flag or a command, `page_fix` is the one for somebody who has only the web page.
    """

    exit_status = 2

    def __init__(self, cause: str, fix: str = "", page_fix: str | None = None) -> None:
        super().__init__(cause, fix, page_fix)
        self.cause, self.fix = cause, fix
        self.page_fix = fix if page_fix is None else page_fix

    def __str__(self) -> str:
        sentence = f"{self.cause}; {self.fix}" if self.fix else self.cause
        ends_in_command = "run: " in self.fix  # which would be copied with the full stop
        return sentence if ends_in_command or sentence.endswith((".", "?")) else f"{sentence}."

    def at(self, place: str) -> Self:
        """Return the same error, with the file, line or setting that it is about put first."""
        return type(self)(f"{place}: {self.cause}", self.fix, self.page_fix)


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
