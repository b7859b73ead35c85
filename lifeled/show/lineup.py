"""What the show plays: the playlist's turn with its scene, the time, a page of text, or a fill.

The schedule decides when.
"""

import logging
import math
from collections.abc import Callable, Sequence
from dataclasses import replace

from lifeled.errors import LifeledError
from lifeled.lettering.layout import clock_face, page_count, text_page
from lifeled.life.fills.fill import Fill
from lifeled.settings.customization import Scene
from lifeled.settings.definitions import Settings
from lifeled.settings.store import Store
from lifeled.show.playlist import Playlist, Slot
from lifeled.show.reserve import Reserve, Stopwatch
from lifeled.show.runs import PATTERN_HOLD, Moment, Run, run_of
from lifeled.show.slots import check_playable

log = logging.getLogger(__name__)

# Seconds for which a start stands still.
_CLOCK_HOLD = 6.0
_PAGE_HOLD, _HOLD_PER_CHARACTER = 2.0, 0.1
# Seconds for which it may then dissolve, if something is waiting.
_CLOCK_LASTS = 8.0
_PAGE_LASTS, _LAST_PAGE_LASTS = 1.0, 20.0


class Lineup:
    def __init__(
        self, store: Store, playlist: Playlist, stopwatch: Stopwatch, minute_of_day: Callable[[], int]
    ) -> None:
        self._store, self.playlist, self._minute_of_day = store, playlist, minute_of_day
        self.reserve = Reserve(store.settings, stopwatch)
        store.watch(self.reserve.suit)
        self._scene: Scene | None = None  # which may have been refused
        self._tried_with = store.live
        self._minute_shown: int | None = None
        self.time_shown: Run | None = None
        self._page: int | None = 0  # of the text, that is to be shown next
        self._page_of = ""
        self._look_ahead()

    def start(self, slots: Sequence[Slot]) -> None:
        self.playlist = Playlist(slots)
        self._begin_turn()

    def move_on(self) -> None:
        self.playlist.move_on(self._suits)
        self._begin_turn()

    def ask_for_text(self) -> None:
        self._page, self._minute_shown = 0, self._minute_of_day()

    def ask_for_clock(self) -> None:
        self._minute_shown = None

    @property
    def is_clock_due(self) -> bool:
        return bool(self._store.settings.clock) and self._minute_of_day() != self._minute_shown

    @property
    def is_in_mid_text(self) -> bool:
        return bool(self._page)

    @property
    def settings_for_choice(self) -> Settings:
        """The settings under which a pattern that somebody chooses will run."""
        store = self._store
        return store.settings if store.settings.scene else store.preview(store.live)

    def set_scene(self, for_choice: bool = False) -> None:
        """Put the turn's scene in force. A playlist's scene is lifted while somebody's choice shows."""
        store, slot = self._store, self.playlist.slot
        scene = slot.scene if slot and (store.settings.scene or not for_choice) else None
        # New live values, also those that undo brings back, can change whether the scene suits.
        if scene is self._scene and (scene is None or store.live is self._tried_with):
            return
        was_refused = scene is self._scene and store.scene is None
        self._scene, self._tried_with = scene, store.live
        if refusal := self._refusal_of(scene):
            if not was_refused:
                log.warning("The scene does not go with the table's settings: %s", refusal)
            scene = None
        if scene is not store.scene:
            store.replace_scene(scene)
            if scene:
                log.info("scene %s", scene.name)

    def _refusal_of(self, scene: Scene | None) -> LifeledError | None:
        try:
            check_playable(self._store.preview(self._store.live, scene))
        except LifeledError as error:
            return error
        return None

    def _suits(self, slot: Slot) -> bool:
        return not self._refusal_of(slot.scene)

    def take_up(self, first: Moment) -> Moment | None:
        """Return the board to open with, or None for a saved one that its scene would no longer show."""
        self.set_scene(first.run.chosen)
        settings, run = self._store.settings, first.run
        if run.chosen:
            return first
        for name in ("rule", "edges"):
            if settings.source_of(name) == "scene" and getattr(first.world, name) != getattr(settings, name):
                return None
        for number in range(page_count(settings.text, settings.size) if settings.text else 0):
            if text_page(settings.text, settings.size, number).name == run.name:
                self._page, self._page_of = number, settings.text
                page = self._text_run()
                return first._replace(run=replace(run, hold=page.hold, lasts=page.lasts))
        if self._store.scene and not run.fill and (now := self._pattern_run()):
            return first if now.start.cells() == run.start.cells() else None
        return first

    def next_run(self, can_wait: bool = False) -> Run:
        """Return what the turn has to show now. `can_wait` allows a short audition, if no fill is ready."""
        self.set_scene()
        if self.is_clock_due:
            return self._clock_run()
        if self._store.settings.text and self._page is not None:
            return self._text_run()
        take = self.reserve.opening if can_wait else self.reserve.take
        return self._pattern_run() or self._text_or_fill(take)

    def _pattern_run(self) -> Run | None:
        settings, slot = self._store.settings, self.playlist.slot
        if slot and slot.pattern:
            try:
                run = run_of(settings, slot.pattern, chosen=False)
                return replace(run, hold=min(PATTERN_HOLD, (slot.seconds or settings.playlist_seconds) / 2))
            except LifeledError as error:  # the edges have changed since the playlist was checked
                log.warning("A fill takes a playlist entry's turn: %s", error)
        return None

    def refill(self) -> Run:
        """Return what follows a fill that has ended. Text takes the place of the show's fills."""
        if self._store.settings.scene:  # its turn never ends, so nothing else would bring its pattern back
            return self.next_run()
        self.set_scene()
        return self._text_or_fill(self.reserve.take)

    def fill(self) -> Run:
        """Return a fill that somebody asked for. Text that it interrupts starts over afterward."""
        self.set_scene()
        if self.is_in_mid_text:
            self._page = 0
        return run_of(self._store.settings, self.reserve.take(), chosen=False)

    def _text_or_fill(self, take: Callable[[], Fill]) -> Run:
        settings = self._store.settings
        return self._text_run() if settings.text else run_of(settings, take(), chosen=False)

    def _begin_turn(self) -> None:
        slot = self.playlist.slot
        values = slot.scene.values if slot and slot.scene else {}
        self._page = 0 if "text" in values else None
        if "clock" in values:
            self.ask_for_clock()
        self.set_scene()
        self._look_ahead()

    def _look_ahead(self) -> None:
        """Have a fill auditioned for the next turn, whose scene may change what suits."""
        if (slot := self.playlist.next_slot(self._suits)) and not slot.pattern:
            self.reserve.expect(self._store.preview(self._store.live, slot.scene))

    def _clock_run(self) -> Run:
        settings, slot = self._store.settings, self.playlist.slot
        minute = self._minute_shown = self._minute_of_day()
        run = run_of(settings, clock_face(minute, settings.clock or 24, settings.size), chosen=False)
        is_awaited = settings.text or (slot and slot.pattern)
        self.time_shown = replace(run, hold=_CLOCK_HOLD, lasts=_CLOCK_LASTS if is_awaited else math.inf)
        return self.time_shown

    def _text_run(self) -> Run:
        settings, slot = self._store.settings, self.playlist.slot
        number = (self._page or 0) if self._page_of == settings.text else 0
        page = text_page(settings.text, settings.size, number)
        is_last = number + 1 == page_count(settings.text, settings.size)
        self._page, self._page_of = None if is_last else number + 1, settings.text
        comes_back = slot or settings.when_settled in (None, "refill")
        lasts = _PAGE_LASTS if not is_last else _LAST_PAGE_LASTS if comes_back else math.inf
        hold = _PAGE_HOLD + _HOLD_PER_CHARACTER * len(page.name)
        return replace(run_of(settings, page, chosen=False), hold=hold, lasts=lasts)
