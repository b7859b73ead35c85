"""What the table starts with: the settings, and whatever saved state they do not overrule."""

import logging
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import TypeAlias

from lifeled.errors import LifeledError, printable
from lifeled.life.engines.base import Report
from lifeled.settings.spec import name_of_key
from lifeled.settings.store import Layer, Store
from lifeled.show.library import Library
from lifeled.show.plan import Plan, slots_of, start_of
from lifeled.show.reserve import Stopwatch
from lifeled.show.runs import Moment, moment_under, run_of
from lifeled.show.saved_state import SavedState, State
from lifeled.show.table import Table
from lifeled.world.make import empty_world, world_later

log = logging.getLogger(__name__)

Progress: TypeAlias = Callable[[str, int], AbstractContextManager[Report]]


class Opening:
    """Making one refuses settings that cannot start. Saved state never can: it gives way instead."""

    def __init__(self, store: Store, library: Library) -> None:
        self.store, self._library = store, library
        self._plan = Plan(store.settings, library)
        self._slots, self._start = self._plan.slots, self._plan.start
        self._resumed: Moment | None = None
        self._paused = False

    def restore(self, saved: SavedState) -> None:
        """Take up saved state, or raise LifeledError with why not, in words that follow "the file"."""
        store = self.store
        asked = store.asked_since(saved.given)
        is_new_plan = self._plan.digest not in (None, saved.plan)
        if is_new_plan:
            asked |= {"pattern", "soup"} | ({"playlist"} if store.settings.playlist else set())
        asked |= self._restore_live(saved, asked)
        settings = store.settings
        if "playlist" in store.live:
            self._slots = slots_of(settings, self._library)
        if store.live.keys() & {"pattern", "soup", "playlist"}:
            self._start = start_of(settings, self._library)
        if saved.size != settings.size:
            raise LifeledError(f"is of a {saved.size[0]}x{saved.size[1]} matrix")
        if is_new_plan:
            return
        try:
            moment = saved.moment(settings, settings.rule if "rule" in asked else saved.board.rule)
            if "edges" in asked and settings.edges != moment.world.edges:
                moment = moment_under(settings, moment, moment.world.rule, settings.edges)
        except LifeledError as error:
            raise LifeledError(f"cannot be used ({str(error).partition(';')[0]})") from None
        self._resumed, self._paused = moment, saved.paused

    def _restore_live(self, saved: SavedState, asked: set[str]) -> set[str]:
        """Put the saved live values back in force, and return the names of those that no longer work."""
        store, waiting, failures = self.store, {}, {}
        for key, value in saved.live.items():
            try:
                if (name := name_of_key(key, store.specs)) not in asked:
                    waiting[name] = store.read_saved(name, value)
            except LifeledError as error:
                log.warning("A saved setting is dropped: %s", error)
        # One value may work only beside another, so all are tried together first.
        for names in (list(waiting), *([name] for name in 2 * list(waiting))):
            if added := {name: waiting[name] for name in names if name not in store.live}:
                try:
                    self._put_in_force({**store.live, **added})
                except LifeledError as error:
                    failures.update(dict.fromkeys(added, error))
        dropped = waiting.keys() - store.live.keys()
        for name in sorted(dropped):
            log.warning(
                "The saved %s is dropped: %s", store.specs[name].key, printable(str(failures[name]), 600)
            )
        return dropped

    def _put_in_force(self, live: Layer) -> None:
        settings = self.store.preview(live)
        empty_world(settings)
        if "playlist" in live:
            slots_of(settings, self._library)
        if live.keys() & {"pattern", "soup"}:
            start_of(settings, self._library)
        self.store.replace_live(live)

    def table(self, stopwatch: Stopwatch, progress: Progress) -> Table:
        table = Table(self.store, self._library, self._slots, self._resumed or self._first(), stopwatch)
        table.paused = self._paused
        if (generations := table.settings.start_at) and not self._resumed:
            game = table.game
            with progress("Reaching the starting generation", generations) as report:
                world = world_later(table.settings, game.world, generations, report)
            game.alter(Moment(world, generations, game.run), "cut")
        return table

    def _first(self) -> Moment | None:
        if not self._start:
            return None
        try:
            run = run_of(self.store.settings, self._start, chosen=True)
        except LifeledError:  # the pattern was asked for last, so saved edges give way
            live = self.store.live
            self.store.replace_live({name: live[name] for name in live.keys() - {"rule", "edges", "engine"}})
            run = run_of(self.store.settings, self._start, chosen=True)
        return Moment(run.start, 0, run)

    def state_of(self, table: Table) -> State:
        """Return what a later start needs to go on from here."""
        store = self.store
        live = store.written(store.live)
        return State(
            table.settings.size, table.game.moment(), table.paused, live, store.given(), self._plan.digest
        )
