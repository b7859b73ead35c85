"""How many frames a second this computer can make, and how many the way to the LEDs can carry."""

import time
from dataclasses import replace

from lifeled.daemon.clocks import VirtualClock
from lifeled.daemon.folders import PatternFolders
from lifeled.daemon.output import Output
from lifeled.displays.recorder import Recorder
from lifeled.displays.strip import StripEncoder
from lifeled.displays.wire import pacing
from lifeled.pi.computer import Computer
from lifeled.pi.strip import check_pin, strip_fps
from lifeled.settings.definitions import SPECS, Settings
from lifeled.settings.store import Store
from lifeled.show.table import Table

# The rest of the core is for looking ahead, auditions, buttons and the display's thread.
SHARE_FOR_FRAMES = 0.5
_BUSY_GENERATIONS = 60  # a fill stays busy for about this long


def frame_seconds(settings: Settings, allowed_seconds: float) -> float:
    """Return the cost of the daemon's dearest usual frame: one that steps a busy board and starts a fade."""
    plain = {"pattern": None, "soup": None, "playlist": (), "start_at": 0, "audition": False, "night": None}
    values = {name: getattr(settings, name) for name in SPECS} | dict(settings.others) | plain
    folders, spent, frames = PatternFolders(settings), 0.0, 0
    while spent < allowed_seconds:
        store = Store(SPECS, values | {"when_settled": "keep"}, {"seed": frames}, None, lambda _: None)
        table = Table(store, folders, (), None, VirtualClock(0).cost_of)
        output = Output(table, StripEncoder(settings), Recorder())
        output.show(0, 0)
        period = 1 / min(settings.speed, output.fps)
        while table.game.generation < _BUSY_GENERATIONS and spent < allowed_seconds:
            started = time.process_time()
            table.play(period, period)
            while table.is_step_due:
                table.step()
            output.catch_up(is_night=False)
            output.show(round(table.game.generation / settings.speed * output.fps), 0)
            spent, frames = spent + time.process_time() - started, frames + 1
    return spent / frames


def computer_fps(settings: Settings, allowed_seconds: float) -> float:
    return SHARE_FOR_FRAMES / frame_seconds(settings, allowed_seconds)


def link_fps(settings: Settings, computer: Computer) -> float | None:
    """Return what the display can carry: 0 if it cannot drive this matrix, and None if no limit is known."""
    if settings.display != "neopixel":
        return pacing.max_fps(settings)
    return strip_fps(computer, settings) if check_pin(computer, settings).level == "ok" else 0.0


def usual_links(size: tuple[int, int]) -> dict[str, Settings]:
    """Return each way to the LEDs whose limit is known, with its default settings."""
    serial = Settings(size=size, display="serial")
    return {
        "neopixel": Settings(size=size, display="neopixel"),
        "adalight": serial,
        "lifeled": replace(serial, protocol="lifeled"),
    }
