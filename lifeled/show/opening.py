"""What the table starts with: the settings, and whatever saved state they do not overrule."""

import logging
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, suppress
from typing import Any, TypeAlias

from lifeled.errors import LifeledError, printable
from lifeled.life.work import Report
from lifeled.settings.definitions import Settings
from lifeled.settings.spec import name_of_key
from lifeled.settings.store import Layer, Store, with_implied
from lifeled.show.lesson import READABLE_SPEED, SavedQuestion
from lifeled.show.library import Library
from lifeled.show.plan import BOARD_SETTINGS, PLAN_SETTINGS, Plan, start_of
from lifeled.show.playlist import Playlist, Slot
from lifeled.show.reserve import Stopwatch
from lifeled.show.runs import Moment, moment_under, run_of
from lifeled.show.saved_state import SavedState, State
from lifeled.show.slots import SLOT_SETTINGS, check_playable, slots_of
from lifeled.show.table import Table
from lifeled.world.make import world_later

log = logging.getLogger(__name__)

Progress: TypeAlias = Callable[[str, int], AbstractContextManager[Report]]


class Opening:
    """Making one refuses settings that cannot start. Saved state never can: it gives way instead."""

    def __init__(self, store: Store, library: Library) -> None:
        self.store, self._library = store, library
        self._given_plan = Plan(store.settings, library)  # from the file and the flags alone
        self._slots = self._given_plan.slots
        self._resumed: Moment | None = None
        self._paused, self._is_on, self._turn = False, True, 0
        self._question: SavedQuestion | None = None

    def restore(self, saved: SavedState) -> None:
        """Take up saved state, or raise LifeledError with why not, in words that follow "the file"."""
        is_new_plan = self._given_plan.digest not in (None, saved.plan)
        self._is_on = saved.is_on or is_new_plan
        self.store.date_scene(saved.given_at_scene)
        overruled = self.store.asked_since(saved.given)
        if is_new_plan:
            if overruled.intersection(SLOT_SETTINGS):  # to ask for a scene is to ask for its values
                overruled.update(*(with_implied(slot.scene.values) for slot in self._slots if slot.scene))
            overruled.update(PLAN_SETTINGS)
        live = {name: value for name, value in self._read_live(saved).items() if name not in overruled}
        # A pattern that does not suit the other saved settings gives way to them, so it goes last.
        self._restore_live({name: value for name, value in live.items() if name not in PLAN_SETTINGS})
        self._restore_live({name: value for name, value in live.items() if name in PLAN_SETTINGS})
        # Their order tells which of them were asked for after a scene.
        self.store.replace_live({name: self.store.live[name] for name in live if name in self.store.live})
        overruled |= live.keys() - self.store.live.keys()
        if saved.size != self.store.settings.size:
            raise LifeledError(f"is of a {saved.size[0]}x{saved.size[1]} matrix")
        if not is_new_plan:
            self._turn = saved.turn
            try:
                self._resumed, self._paused = self._saved_moment(saved, overruled), saved.paused
            except LifeledError as error:
                raise LifeledError(f"cannot be used ({str(error).partition(';')[0]})") from None
            if (self._resumed.world.rule, self._resumed.world.edges) == (saved.board.rule, saved.board.edges):
                self._question = saved.lesson

    def _read_live(self, saved: SavedState) -> dict[str, Any]:
        """Return the saved live values by name, less those that this lifeled does not know."""
        live = {}
        for key, value in saved.live.items():
            try:
                name = name_of_key(key, self.store.specs)
                live[name] = self.store.read_saved(name, value)
            except LifeledError as error:
                log.warning("A saved setting is dropped: %s", error)
        return live

    def _restore_live(self, live: Layer) -> None:
        """Put saved live values back in force, less those that no longer work."""
        if not live or not self._try_adding(live):
            return
        for name, value in live.items():
            self._try_adding({name: value})
        # A value may work only beside one that came after it, so each gets a second try.
        for name, value in live.items():
            if name not in self.store.live and (refusal := self._try_adding({name: value})):
                log.warning("The saved %s is dropped: %s", self.store.specs[name].key, refusal)

    def _try_adding(self, added: Layer) -> str | None:
        """Put more live values in force, or return why they cannot be."""
        live = {**self.store.live, **added}
        try:
            settings = self.store.preview(live)
            check_playable(settings)
            is_new = added.keys() & SLOT_SETTINGS
            slots = slots_of(settings, self._library, asked=()) if is_new else self._slots
            if added.keys() & {"pattern", "soup"}:
                start_of(self._with_scene(settings, live, slots), self._library)
        except LifeledError as error:
            return printable(str(error), 600)
        self.store.replace_live(live)
        self._slots = slots
        return None

    def _with_scene(self, settings: Settings, live: Layer, slots: Sequence[Slot]) -> Settings:
        """A start runs under `life.scene`, but not under a playlist's scene."""
        return self.store.preview(live, slots[0].scene) if settings.scene else settings

    def _saved_moment(self, saved: SavedState, overruled: set[str]) -> Moment:
        """Return the saved board, under its own rule and edges unless the settings now overrule them."""
        settings, board = self.store.settings, saved.board
        rule_before = {**saved.given["file"], **saved.given["flag"], **saved.live}.get("life.rule")
        is_uncovered = settings.is_fixed("rule") and str(settings.rule) != rule_before  # by a flag's removal
        rule = settings.rule if "rule" in overruled or is_uncovered else board.rule
        edges = settings.edges if "edges" in overruled else board.edges
        if edges == board.edges:
            with suppress(LifeledError):
                return saved.moment(settings, rule)
            # The table's engine may not run what the board has borrowed, as in a lesson or a scene.
            return saved.moment(settings.changed(engine=None), rule)
        # The new rule and engine may not run on the old edges.
        return moment_under(settings, saved.moment(settings.changed(engine=None), board.rule), rule, edges)

    def table(self, stopwatch: Stopwatch, progress: Progress, minute_of_day: Callable[[], int]) -> Table:
        try:
            return self._make_table(stopwatch, progress, minute_of_day)
        except LifeledError as error:
            self.store.replace_scene(None)
            live = self.store.live
            in_the_way = sorted(live.keys() & {*BOARD_SETTINGS, *PLAN_SETTINGS})
            if not in_the_way:
                raise
            # The start was asked for last, so the saved settings give way.
            for name in in_the_way:
                log.warning("The saved %s is dropped: %s", self.store.specs[name].key, error)
            self.store.replace_live({name: value for name, value in live.items() if name not in in_the_way})
            self._slots = self._given_plan.slots
            return self._make_table(stopwatch, progress, minute_of_day)

    def _make_table(
        self, stopwatch: Stopwatch, progress: Progress, minute_of_day: Callable[[], int]
    ) -> Table:
        settings, first = self.store.settings, self._resumed or self._start()
        playlist = Playlist(self._slots, self._turn)
        table = Table(self.store, self._library, playlist, first, stopwatch, minute_of_day)
        table.paused, table.is_on = self._paused or settings.paused, self._is_on
        if not table.is_on:
            log.info("The table was switched off; press a button, or use lifeled ctl on.")
        if self._question:
            table.lesson.ask(*self._question)
            table.lesson.speed = min(READABLE_SPEED, settings.speed)
        if settings.start_at and not self._resumed:
            with progress("Reaching the starting generation", settings.start_at) as report:
                world = world_later(table.settings, table.game.world, settings.start_at, report)
            table.game.alter(Moment(world, settings.start_at, table.game.run), "cut")
        return table

    def _start(self) -> Moment | None:
        settings = self._with_scene(self.store.settings, self.store.live, self._slots)
        is_given = not self.store.live.keys() & PLAN_SETTINGS
        if not (start := self._given_plan.start if is_given else start_of(settings, self._library)):
            return None
        run = run_of(settings, start, chosen=True)
        return Moment(run.start, 0, run)

    def state_of(self, table: Table) -> State:
        """Return what a later start needs to go on from here."""
        store, digest = self.store, self._given_plan.digest
        live, moment, question = store.written(store.live), table.game.moment(), table.lesson.saved()
        return State(
            table.settings.size,
            moment,
            table.paused,
            live,
            store.given(),
            digest,
            question,
            table.is_on,
            table.schedule.lineup.playlist.turn,
            store.given_at_scene,
        )
