"""A daemon inside the benchmark's own process."""

from lifeled.daemon.daemon import Daemon
from lifeled.daemon.folders import PatternFolders
from lifeled.displays.kind import kind_of
from lifeled.show.opening import Opening
from lifeled.system.config import load_store


def assemble(flags, display, stopwatch):
    store = load_store(None, flags)
    table = Opening(store, PatternFolders(store.settings)).table(stopwatch, None, lambda: 0)
    return Daemon(table, kind_of(store.settings).encoder(), display)
