"""Puts off importing the library until after the first frame, unless the start needs it."""

from functools import cached_property
from typing import Any

from lifeled.settings.definitions import Settings


class LateFolders:
    """Stands in for `PatternFolders`, and imports it when first used: a fill needs no reader of patterns."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    @cached_property
    def _folders(self) -> object:
        from lifeled.daemon.folders import PatternFolders

        return PatternFolders(self._settings)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._folders, name)
