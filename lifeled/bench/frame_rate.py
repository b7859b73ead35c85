"""How many frames a second this computer can make, and how many the way to the LEDs can carry."""

import time

from lifeled.daemon.clocks import VirtualClock
from lifeled.daemon.folders import PatternFolders
from lifeled.daemon.output import Output
from lifeled.displays.base import Display
from lifeled.displays.kind import all_kinds, kind_of
from lifeled.settings.definitions import SPECS, Settings
from lifeled.settings.store import Store
from lifeled.show.table import Table

# The rest of the core is for looking ahead, auditions, buttons and the display's thread.
SHARE_FOR_FRAMES = 0.5
_BUSY_GENERATIONS = 60  # a fill stays busy for about this long


def computer_fps(settings: Settings, allowed_seconds: float) -> float:
    """Time the daemon's dearest usual frame: one that steps a busy board and starts a fade."""
    plain = {"pattern": None, "soup": None, "playlist": (), "start_at": 0, "audition": False}
    values = {name: getattr(settings, name) for name in SPECS} | dict(settings.others) | plain
    folders, spent, frames = PatternFolders(settings), 0.0, 0
    while spent < allowed_seconds:
        store = Store(SPECS, values | {"when_settled": "keep"}, {"seed": frames}, None, lambda _: None)
        table = Table(store, folders, VirtualClock(0).cost_of, lambda: None)
        output = Output(table, kind_of(settings).encoder(), Display())
        output.show(0)
        period = 1 / min(settings.speed, output.fps)
        while table.game.generation < _BUSY_GENERATIONS and spent < allowed_seconds:
            started = time.process_time()
            table.play(period, period)
            while table.is_step_due:
                table.step()
            output.catch_up()
            output.show(table.game.generation / settings.speed)
            spent, frames = spent + time.process_time() - started, frames + 1
    return SHARE_FOR_FRAMES * frames / spent


def usual_links(size: tuple[int, int]) -> dict[str, Settings]:
    """Return each way to the LEDs whose limit is known, with its default settings."""
    return {
        title: Settings().changed(size=size, display=name, **changes)
        for name, kind in all_kinds().items()
        for title, changes in kind.usual_links.items()
    }
