"""What the table needs from the library of patterns. The daemon supplies it, since it reads and writes."""

from collections.abc import Callable, Sequence
from typing import Protocol

from lifeled.life.work import Result, Work
from lifeled.patterns.pattern import Entry, Pattern
from lifeled.world.base import World


class Library(Protocol):
    changes: int

    def entries(self) -> Sequence[Entry]:
        """Return the classics, then the user's patterns."""

    def find(self, text: str, source: str) -> Pattern:
        """Return the pattern that a setting names. `source` is "file", "flag" or "live"."""

    def keep(self, pattern: Pattern, is_named: bool) -> Work[dict[str, str]]:
        """Add a pattern to the user's folder and to the entries, and return its name and path.

        A name that is in use is refused if the user chose it, and otherwise gets a number.
        """

    def in_background(self, job: Callable[[], Result]) -> Work[Result]:
        """Do a job that cannot be cut into slices. It may use only what never changes."""

    def rename(self, old: str, new: str) -> Work[dict[str, str]]: ...

    def delete(self, name: str) -> Work[dict[str, str]]: ...

    def restore(self, name: str) -> Work[dict[str, str]]:
        """Take back the last delete of a pattern with this name."""

    def write_drawing(self, drawing: World) -> None:
        """Save the drawing on the table, in place of the one that was last saved."""

    def list_drawing(self) -> None:
        """Add the drawing that was last saved to the recent ones."""
