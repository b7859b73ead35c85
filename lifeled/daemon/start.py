"""Whether a table could start, for the commands that check without running one."""

from lifeled.daemon.folders import PatternFolders
from lifeled.settings.definitions import Settings
from lifeled.show.plan import Plan


def check_startable(settings: Settings, library: PatternFolders | None = None) -> None:
    """Raise LifeledError for whatever `lifeled run` would refuse before it opens a device."""
    Plan(settings, library or PatternFolders(settings))
