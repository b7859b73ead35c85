"""Setup's last questions: what the table shows, and when its night is. Each answer plays on the LEDs."""

import logging
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from datetime import datetime

from lifeled.daemon.clocks import Clock
from lifeled.daemon.daemon import Daemon
from lifeled.daemon.folders import PatternFolders
from lifeled.daemon.loop import Loop
from lifeled.displays.registry import kind_of
from lifeled.errors import LifeledError
from lifeled.settings.definitions import SPECS, Settings
from lifeled.settings.spec import as_written
from lifeled.show.opening import Opening
from lifeled.system.config import store_of
from lifeled.system.setup.dialog import Dialog
from lifeled.system.setup.lamp import Lamp

Show = tuple[tuple[str, ...], bool]  # the playlist, and whether there is a clock

_TOUR = ("tour",)
_SHOWS: dict[Show | None, str] = {
    ((), False): "Life",
    (_TOUR, False): "a tour of scenes",
    ((), True): "Life, and the time each minute",
    (_TOUR, True): "the tour, and the time each minute",
}


def ask_show(dialog: Dialog, lamp: Lamp, before: Settings) -> Settings:
    usual = (before.playlist, bool(before.clock))
    is_own = usual not in _SHOWS or before.scene or before.text or before.pattern or before.soup
    options = _SHOWS | {None: "what the file already says"} if is_own else _SHOWS
    while True:
        settings = before
        if show := dialog.choose("What should the table show?", options, None if is_own else usual):
            playlist, has_clock = show
            hours = {24: "as 15:30", 12: "as 3:30"}
            clock = (
                dialog.choose("How is the time written?", hours, before.clock or 24) if has_clock else None
            )
            settings = before.changed(
                playlist=playlist, clock=clock, scene=None, text="", pattern=None, soup=None
            )
        if _is_liked(dialog, lamp, settings, "It is playing on the LEDs."):
            return settings


def ask_night(dialog: Dialog, lamp: Lamp, settings: Settings) -> Settings:
    def ask(question: str, name: str) -> Settings:
        usual = as_written(getattr(settings, name))
        answer = dialog.ask(question, SPECS[name].read, "none" if usual is None else str(usual))
        return settings.changed(**{name: answer})

    now = f"This computer's time is {datetime.now().astimezone():%H:%M %Z}."
    settings = ask(f"When is the night, such as 22:00-07:00, or none? The table is dim then. {now}", "night")
    while settings.night:
        settings = ask("How bright is it at night, in percent? 0 is dark.", "night_brightness")
        dimmed = settings.changed(brightness=min(settings.brightness, settings.night_brightness))
        if _is_liked(dialog, lamp, dimmed, "The LEDs show the night."):
            break
    return settings


def _is_liked(dialog: Dialog, lamp: Lamp, settings: Settings, sight: str) -> bool:
    clock = Clock()
    try:
        loop = _loop_of(settings.changed(night=None, timetable=(), paused=False), lamp, clock)
    except LifeledError as error:
        dialog.say(f"That cannot be shown: {error}")
        return False
    with ThreadPoolExecutor(1) as player:
        playing = player.submit(loop.run)
        try:
            is_liked = dialog.confirm(f"{sight} Keep it?", "yes")
        finally:
            clock.stopped = True
    playing.result()
    lamp.show_black()
    return is_liked


def _loop_of(settings: Settings, lamp: Lamp, clock: Clock) -> Loop:
    """Return the real table, on setup's display."""
    assert lamp.display
    logging.getLogger("lifeled.show").setLevel(logging.WARNING)  # its news would break into the question
    opening = Opening(store_of(settings), PatternFolders(settings))
    table = opening.table(clock.cost_of, lambda *_: nullcontext(lambda _: None), datetime.now)
    return Loop(Daemon(table, kind_of(settings).encoder(settings), lamp.display), clock)
