"""What the table starts with: the flags and the file, and whatever saved state they do not overrule.

Saved state never stops the table from starting. A saved value that no longer works is dropped with a line in
the log, and a flag or a line that was edited since the save beats it.
"""

import hashlib
import json
import logging
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, suppress
from dataclasses import replace
from functools import cached_property
from typing import Any, TypeAlias

from lifeled.errors import LifeledError, printable
from lifeled.life.work import Report
from lifeled.settings.spec import name_of_key
from lifeled.settings.store import PROGRAM_SETTINGS, Layer, Playing, Store, without
from lifeled.show.library import Library
from lifeled.show.program import Program, Turn, check_playable, check_timetable, read_program
from lifeled.show.reserve import Stopwatch
from lifeled.show.runs import Drawing, Loaded, Moment, Origin, Run, moment_under, run_of, start_of
from lifeled.show.saved_state import SavedState, State
from lifeled.show.show import LocalTime
from lifeled.show.table import Table
from lifeled.world.make import as_pattern, world_later

log = logging.getLogger(__name__)

Progress: TypeAlias = Callable[[str, int], AbstractContextManager[Report]]


class Opening:
    """Making one reads every pattern that the settings name, and refuses whatever could not be shown."""

    def __init__(self, store: Store, library: Library) -> None:
        self.store, self._library, self._given = store, library, store.settings
        self._usual = read_program(store.settings, store.playing, library)
        check_timetable(store.settings, library)
        self._turn = Turn(self._usual)
        self._given_start = self._start({})
        self._saved: SavedState | None = None
        self._resumed: Moment | None = None

    def _start(self, live: Layer) -> Run | None:
        """Return the run that `life.pattern` or `life.soup` asks for."""
        settings = self.store.preview(live, self._turn.playing(is_interrupted=True))
        return start_of(settings, self._library, self._turn)

    @cached_property
    def _digest(self) -> str | None:
        """What the flags and the file ask to be shown, or None for plain fills. Saved state holds it."""
        given, start = self._given, self._given_start
        named = {name: value for name in ("scene", "text", "clock") if (value := getattr(given, name))}
        if not (start or given.start_at or given.playlist or named):
            return None
        parts = [start and sorted(start.start.cells()), given.start_at, *given.playlist]
        return hashlib.sha256(json.dumps([*parts, *named.items()]).encode()).hexdigest()[:16]

    def restore(self, saved: SavedState) -> None:
        """Take up saved state, or raise LifeledError with why not, in words that follow "the file"."""
        store, is_new_show = self.store, self._digest not in (None, saved.plan)
        self._list_drawing(saved)
        overruled = store.edited_since(saved.given)
        if is_new_show:
            overruled.add("clock")
            if overruled.intersection(PROGRAM_SETTINGS):
                overruled |= self._usual.controlled(store.settings)
        live = without(self._read(saved.live), *overruled)
        self._restore_live(live, with_start=is_new_show)
        overruled |= live.keys() - store.live.keys()
        if not is_new_show:
            self._restore_turn(saved)
        if saved.size != store.settings.size:
            raise LifeledError(f"is of a {saved.size[0]}x{saved.size[1]} matrix")
        if not is_new_show:
            try:
                moment = self._saved_moment(saved, overruled)
            except LifeledError as error:
                raise LifeledError(f"cannot be used ({error.cause})") from None
            self._saved, self._resumed = saved, moment if self._is_still_shown(moment) else None

    def _list_drawing(self, saved: SavedState) -> None:
        """Add a saved drawing to the recent ones. An earlier lifeled did not, and it may be replaced now."""
        if isinstance(saved.subject, Drawing) and saved.origin is Origin.COMMAND:
            settings = self.store.settings.changed(size=saved.size, engine=None)
            with suppress(LifeledError):
                if (drawing := saved.start.restored(settings, saved.start.rule)).population:
                    self._library.list_drawing()
                    self._library.write_drawing(as_pattern(settings, drawing))
                    self._library.list_drawing()

    def _read(self, written: Mapping[str, Any]) -> dict[str, Any]:
        """Return saved values by name, less those that this lifeled does not know."""
        clean = {}
        for key, value in written.items():
            try:
                name = name_of_key(key, self.store.specs)
                clean[name] = self.store.read_saved(name, value)
            except LifeledError as error:
                log.warning("A saved setting is dropped: %s", error)
        return clean

    def _restore_live(self, live: Layer, with_start: bool) -> None:
        def refusal_of(added: Layer) -> LifeledError | None:
            try:
                check_playable(self.store.preview({**self.store.live, **added}))
                if with_start:
                    self._start({**self.store.live, **added})
            except LifeledError as error:
                return error
            self.store.change({**self.store.live, **added})
            return None

        if not live or not refusal_of(live):
            return
        # A value may work only beside one that comes after it, so each gets a second try.
        for name in [name for name in live if refusal_of({name: live[name]})]:
            if refusal := refusal_of({name: live[name]}):
                self._drop(name, refusal)

    def _drop(self, name: str, refusal: LifeledError) -> None:
        log.warning("The saved %s is dropped: %s", self.store.specs[name].key, printable(str(refusal), 600))

    def _restore_turn(self, saved: SavedState) -> None:
        store, program = self.store, self._usual
        if saved.program is not None:
            named = self._read(saved.program)
            playing = Playing(named, "timetable" if saved.is_timed else "live")
            try:
                program = read_program(store.preview(store.live, playing), playing, self._library, False)
            except LifeledError as error:
                self._drop(next(iter(named), "scene"), error)
        self._turn = Turn(program, saved.turn if saved.turn < len(program.entries) else 0, False)
        self._drop_hidden(program, saved)

    def _drop_hidden(self, program: Program, saved: SavedState) -> None:
        """Version 2 kept the live values that a later scene had reset."""
        hidden = [
            name for name in program.controlled(self._given) if self.store.specs[name].key in saved.hidden
        ]
        with suppress(LifeledError):
            self.store.change(without(self.store.live, *hidden))

    def _saved_moment(self, saved: SavedState, overruled: set[str]) -> Moment:
        """Return the saved board, under its own rule and edges unless the settings now overrule them."""
        settings, board = self.store.settings, saved.board
        rule_before = {**saved.given["file"], **saved.given["flag"], **saved.live}.get("life.rule")
        is_uncovered = settings.is_fixed("rule") and str(settings.rule) != rule_before  # by a flag's removal
        rule = settings.rule if "rule" in overruled or is_uncovered else board.rule
        edges = settings.edges if "edges" in overruled else board.edges
        any_engine = settings.changed(engine=None)
        if edges != board.edges:  # the new rule and engine may not run on the old edges
            return moment_under(settings, saved.moment(any_engine, board.rule, self._turn), rule, edges)
        with suppress(LifeledError):
            return saved.moment(settings, rule, self._turn)
        # The table's engine may not run what the board has borrowed, as in a lesson or a scene.
        return saved.moment(any_engine, rule, self._turn)

    def _is_still_shown(self, moment: Moment) -> bool:
        """Whether the board goes on. One of a scene does not if the scene's rule, edges or pattern is new."""
        run, entry = moment.run, self._turn.entry
        if run.is_chosen or not entry.scene:
            return True
        try:
            settings = self.store.preview(self.store.live, self._turn.playing())
            if entry.pattern and isinstance(run.subject, Loaded):
                now = run_of(settings, entry.pattern, Origin.SHOW, self._turn).start
                return (now.cells(), now.rule, now.edges) == (
                    run.start.cells(),
                    run.start.rule,
                    run.start.edges,
                )
        except LifeledError:  # the show leaves such a scene out
            return True
        return all(
            getattr(moment.world, name) == getattr(settings, name)
            for name in ("rule", "edges")
            if settings.source_of(name) == "scene"
        )

    def table(self, stopwatch: Stopwatch, progress: Progress, local_time: LocalTime) -> Table:
        saved, first, settings = self._saved, self._resumed, self.store.settings
        if not saved and (start := self._first_start()):
            first = Moment(start.start, 0, start)
        table = Table(self.store, self._library, stopwatch, local_time, self._usual, first or self._turn)
        if saved:
            table.paused_by, table.is_switched_on = saved.paused_by, saved.is_on
            world = table.game.world
            if saved.lesson and (world.rule, world.edges) == (saved.board.rule, saved.board.edges):
                table.lesson.take_up(saved.lesson, settings)
        elif settings.start_at:
            with progress("Reaching the starting generation", settings.start_at) as report:
                world = world_later(table.settings, table.game.world, settings.start_at, report)
            table.game.alter(Moment(world, settings.start_at, table.game.run), "cut")
        if settings.paused:
            table.pause()
        if not table.is_on:
            log.info("The table was switched off; press a button, or use lifeled ctl on.")
        return table

    def _first_start(self) -> Run | None:
        start = self._given_start
        with suppress(LifeledError):
            start = self._start(self.store.live) if self.store.live else start
        return start and replace(start, turn=self._turn)

    def state_of(self, table: Table) -> State:
        """Return what a later start needs to go on from here."""
        store, moment = self.store, table.game.moment()
        program = moment.run.turn.program
        return State(
            size=table.settings.size,
            moment=moment,
            paused_by=table.paused_by,
            is_on=table.is_switched_on,
            live=store.written(store.live),
            program=None if program is self._usual else store.written(program.named),
            is_timed=program.source == "timetable",
            given=store.given(),
            plan=self._digest,
            lesson=table.lesson.saved(),
        )
