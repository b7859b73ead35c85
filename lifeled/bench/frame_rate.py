"""How many frames a second this computer can make, and how many the way to the LEDs can carry."""

import time
from contextlib import closing, nullcontext
from dataclasses import replace

from lifeled.daemon.clocks import VirtualClock
from lifeled.daemon.daemon import Table
from lifeled.daemon.opening import Opening
from lifeled.displays.recorder import Recorder
from lifeled.displays.wire import pacing
from lifeled.pi.computer import Computer
from lifeled.pi.strip import check_pin, strip_fps
from lifeled.settings.definitions import Settings

# The rest of the core is for looking ahead, auditions, buttons and the display's thread.
SHARE_FOR_FRAMES = 0.5
_BUSY_GENERATIONS = 60  # a fill stays busy for about this long


def frame_seconds(settings: Settings, allowed_seconds: float) -> float:
    """Return the cost of the daemon's dearest usual frame: one that steps a busy board and starts a fade."""
    fills = replace(settings, pattern=None, soup=None, playlist=(), start_at=0, audition=False, night=None)
    spent, frames = 0.0, 0
    while spent < allowed_seconds:
        fills = replace(fills, seed=frames, when_settled="keep")
        player = Opening(fills).player(
            None, VirtualClock(0, 0).cost_of, lambda *_: nullcontext(lambda _: None)
        )
        with closing(Table(fills, player, Recorder())) as table:
            table.show(0, 0)
            period = 1 / min(settings.speed, table.fps)
            while player.timeline.generation < _BUSY_GENERATIONS and spent < allowed_seconds:
                started = time.process_time()
                player.play(period)
                while player.step_if_due():
                    pass
                table.catch_up(lambda: 0)
                table.show(round(player.timeline.generation / settings.speed * table.fps), 0)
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
