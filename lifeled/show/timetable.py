"""What the timetable asks for at any time, and how a table follows it.

An entry is a span of the clock on the wall, not a moment. So the table asks each minute what is wanted now,
and needs no care for restarts, midnight or a change of the clocks. `[night]` is the first entry.
"""

import logging
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from functools import lru_cache
from typing import Any, NamedTuple

from lifeled.errors import LifeledError
from lifeled.settings.definitions import Settings
from lifeled.settings.timetable import TimetableEntry
from lifeled.show.commands.tuning import hand_back, take_over
from lifeled.show.table import Table

log = logging.getLogger(__name__)

_DAY, _NOON, _LATE = timedelta(days=1), 12 * 60, 3 * 60


class Span(NamedTuple):
    start: datetime
    end: datetime
    entry: TimetableEntry | None  # None for the night


class Wanted(NamedTuple):
    is_night: bool = False
    off: bool = False
    brightness: float | None = None
    program: dict[str, Any] | None = None

    def __str__(self) -> str:
        program = self.program or {}
        light = f"brightness {self.brightness:g}%" if self.brightness else ""
        show = program.get("scene") or ", ".join(program.get("playlist", ())) or "the usual show"
        return "off" if self.off else ", ".join(filter(None, (show, light, "night" * self.is_night)))


def _time_on(day: date, when: int | str, settings: Settings) -> datetime:
    if isinstance(when, int):
        return datetime.combine(day, time()) + timedelta(minutes=when)
    noon = datetime.combine(day, time(12)).astimezone()
    return _sun_time(noon, when, settings.latitude or 0, settings.longitude or 0)


@lru_cache(maxsize=64)
def _sun_time(noon: datetime, when: str, latitude: float, longitude: float) -> datetime:
    """Where the sun does not set, its day is from midnight to midnight. In polar night it has none."""
    from astral import Observer, sun

    place, toward = Observer(latitude, longitude), 1 if when == "sunset" else -1
    highest = sun.noon(place, noon.date(), noon.tzinfo or "UTC")
    try:
        found: datetime = getattr(sun, when)(place, noon.date(), noon.tzinfo)
    except ValueError:
        return noon.replace(tzinfo=None) + toward * _DAY / 2 * (sun.elevation(place, highest) > 0)
    if toward * (found - highest) < timedelta():  # a sunset just after midnight belongs to the day before
        found += toward * _DAY
    return found.replace(second=0, microsecond=0, tzinfo=None)


def _spans(settings: Settings, first: date, days: int) -> Iterator[Span]:
    """Yield the spans that reach into some days, entry by entry."""
    for entry in (*[None] * bool(settings.night), *settings.timetable):
        start, end = entry.hours if entry else settings.night or ()
        if isinstance(start, int) and isinstance(end, int):
            is_overnight = end <= start
        else:  # "18:00-sunset" is empty in winter, and not nearly a whole day
            begins, ends = ({"sunrise": 0, "sunset": 1440}.get(str(each), each) for each in (start, end))
            is_overnight = int(begins) > _NOON >= int(ends) or (start == "sunrise" and int(ends) <= _LATE)
        for day in (first + _DAY * later for later in range(-1, days)):
            if not entry or day.weekday() in entry.days:
                yield Span(
                    _time_on(day, start, settings), _time_on(day + _DAY * is_overnight, end, settings), entry
                )


def _wanted(spans: list[Span], now: datetime) -> Wanted:
    """Where entries overlap, the later in the list wins. What it leaves out stays, unless that is `off`."""
    wanted = Wanted()
    for entry in (span.entry for span in spans if span.start <= now < span.end):
        if entry:
            brightness = entry.brightness or wanted.brightness
            is_night = wanted.is_night and not entry.brightness
            wanted = Wanted(is_night, entry.off, brightness, entry.program or wanted.program)
        else:
            wanted = Wanted(is_night=True)
    return wanted


def coming_week(settings: Settings, now: datetime) -> Iterator[tuple[datetime, Wanted]]:
    """Yield what is wanted now, and then each change in the next seven days."""
    spans, last = list(_spans(settings, now.date(), 8)), None
    edges = {edge for span in spans for edge in span[:2] if now < edge <= now + 7 * _DAY}
    for when in (now, *sorted(edges)):
        if (wanted := _wanted(spans, when)) != last:
            yield when, (last := wanted)


class Timetable:
    """Changes a table when an entry begins or ends. In between, buttons and commands have their way."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._looked_at: tuple[object, ...] = ()
        self._begun: set[Span] | None = None  # None until the time is known
        self._wanted = Wanted()
        self.next: str | None = None  # such as "Off at 22:00"

    def follow(self) -> None:
        table, settings = self._table, self._table.settings
        is_in_use = table.game.run.is_chosen or table.paused  # an entry's end waits for that
        plan = settings.night, settings.timetable, settings.latitude, settings.longitude, is_in_use
        now = table.local_time() if settings.night or settings.timetable else None
        if (now, *plan) == self._looked_at:
            return
        self._looked_at, self.next = (now, *plan), None
        if now is None and (settings.night or settings.timetable):
            return
        wanted, begun = Wanted(), set()
        if now:
            changes = coming_week(settings, now)
            wanted = next(changes)[1]
            today = _spans(settings, now.date(), 1)
            begun = {span for span in today if span.entry and span.start <= now < span.end}
            if later := next(changes, None):
                day = "" if later[0] - now < _DAY else f" on {later[0]:%A}"
                self.next = f"{str(later[1]).capitalize()}{day} at {later[0]:%H:%M}"
        self._apply(wanted, begun)
        if table.store.playing.source == "timetable" and not (wanted.program or is_in_use):
            hand_back(table)

    def _apply(self, wanted: Wanted, begun: set[Span]) -> None:
        table, before, is_first = self._table, self._wanted, self._begun is None
        has_begun = not is_first and bool(begun - (self._begun or set()))
        self._wanted, self._begun = wanted, begun
        table.is_night_time = wanted.is_night
        table.is_switched_on |= has_begun
        if has_begun or wanted.off != before.off:
            table.is_timed_off = wanted.off
        if has_begun or wanted.brightness != before.brightness:
            table.store.set_timed({} if wanted.brightness is None else {"brightness": wanted.brightness})
        is_due = has_begun or is_first or wanted.program != before.program
        if is_due and wanted.program and table.store.playing[:2] != (wanted.program, "timetable"):
            try:
                take_over(table, wanted.program)
            except LifeledError as error:  # the settings have changed since the timetable was checked
                log.warning("The timetable's entry is passed over: %s", error)
