"""What the table starts with: the flags and the file, and whatever saved state they do not overrule.

Saved state never stops the table from starting. A saved value that no longer works is dropped with a line in
the log, and a flag or a line that was edited since the save beats it.
"""

import json
import logging
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, suppress
from functools import cached_property
from itertools import product
from typing import Any, TypeAlias

from lifeled.errors import LifeledError, printable
from lifeled.life.work import Report
from lifeled.settings.spec import name_of_key
from lifeled.settings.store import PROGRAM_SETTINGS, Layer, Playing, Store, without
from lifeled.show.library import Library
from lifeled.show.program import Turn, check_timetable, read_program, refusal_of
from lifeled.show.reserve import Stopwatch
from lifeled.show.runs import Drawing, Loaded, Moment, Origin, Run, moment_under, run_of, start_of
from lifeled.show.saved_state import State
from lifeled.show.show import LocalTime
from lifeled.show.table import Table
from lifeled.world.make import world_later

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
        self._saved: State | None = None
        self._resumed: Moment | None = None

    def _start(self, live: Layer) -> Run | None:
        """Return the run that `life.pattern` or `life.soup` asks for."""
        settings = self.store.preview(live, self._turn.playing(is_interrupted=True))
        return start_of(settings, self._library, self._turn)

    @cached_property
    def _digest(self) -> str | None:
        """What the flags and the file ask to be shown, or None for plain fills. Saved state holds it."""
        given, start = self._given.changed(text=self._given.text.upper()), self._given_start
        named = {name: value for name in ("scene", "text", "clock") if (value := getattr(given, name))}
        if not (start or given.start_at or given.playlist or named):
            return None
        import hashlib  # slow to load, and plain fills need none

        parts = [start and sorted(start.start.cells()), given.start_at, *given.playlist]
        return hashlib.sha256(json.dumps([*parts, *named.items()]).encode()).hexdigest()[:16]

    def restore(self, saved: State) -> None:
        """Take up saved state, or raise LifeledError with why not, in words that follow "the file"."""
        store, is_new_show = self.store, self._digest not in (None, saved.plan)
        run = saved.moment.run
        if isinstance(run.subject, Drawing) and run.origin is Origin.COMMAND and run.start.population:
            # An earlier lifeled did not keep it among the recent ones, and it may be replaced now.
            self._library.list_drawing()
            self._library.write_drawing(run.start)
            self._library.list_drawing()
        overruled = store.edited_since(saved.given)
        if is_new_show:
            overruled.add("clock")
            if overruled.intersection(PROGRAM_SETTINGS):
                overruled |= self._usual.controlled(store.settings)
        live = without(self._read(saved.live), *overruled)
        self._restore_live(live)
        overruled |= live.keys() - store.live.keys()
        if not is_new_show:
            self._restore_turn(saved, overruled)
        if saved.size != store.settings.size:
            raise LifeledError(f"is of a {saved.size[0]}x{saved.size[1]} matrix")
        if not is_new_show:
            try:
                moment = self._saved_moment(saved, overruled)
            except LifeledError as error:
                raise LifeledError(f"cannot be used ({error.cause})") from None
            self._saved, self._resumed = saved, moment if self._is_still_shown(moment) else None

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

    def _restore_live(self, live: Layer) -> None:
        store = self.store
        if live and not refusal_of(store, live):
            store.change(live)
        # A value may work only beside one that comes after it, so each gets a second try.
        for is_last_try, name in product((False, True), without(live, *store.live)):
            if not (refusal := refusal_of(store, more := {**store.live, name: live[name]})):
                store.change(more)
            elif is_last_try:
                self._drop(name, refusal)

    def _drop(self, name: str, refusal: LifeledError) -> None:
        log.warning("The saved %s is dropped: %s", self.store.specs[name].key, printable(str(refusal), 600))

    def _restore_turn(self, saved: State, overruled: set[str]) -> None:
        store, program = self.store, self._usual
        if saved.program is not None:
            named = self._read(saved.program)
            playing = Playing(named, "live" if saved.set_aside is None else "timetable")
            try:
                program = read_program(store.preview(store.live, playing), playing, self._library, False)
                program = program._replace(set_aside=without(self._read(saved.set_aside or {}), *overruled))
            except LifeledError as error:
                self._drop(next(iter(named), "scene"), error)
        number = saved.moment.run.turn.number
        self._turn = Turn(program, number if number < len(program.entries) else 0, is_text_due=False)
        hidden = [name for name in program.controlled(self._given) if store.specs[name].key in saved.hidden]
        with suppress(LifeledError):
            store.change(without(store.live, *hidden))

    def _saved_moment(self, saved: State, overruled: set[str]) -> Moment:
        """Return the saved board, under its own rule and edges unless the settings now overrule them."""
        settings, board = self.store.settings, saved.moment.world
        moment = saved.moment._replace(run=saved.moment.run._replace(turn=self._turn))
        rule_before = {**saved.given["file"], **saved.given["flag"], **saved.live}.get("life.rule")
        is_uncovered = settings.is_fixed("rule") and str(settings.rule) != rule_before  # by a flag's removal
        rule = settings.rule if "rule" in overruled or is_uncovered else board.rule
        edges = settings.edges if "edges" in overruled else board.edges
        if settings.engine:
            with suppress(LifeledError):  # it may not run what the board has borrowed, as in a lesson
                return moment_under(settings, moment, rule, edges)
        is_same = (rule, edges) == (board.rule, board.edges)
        return moment if is_same else moment_under(settings.changed(engine=None), moment, rule, edges)

    def _is_still_shown(self, moment: Moment) -> bool:
        """Whether the board goes on. One of a scene does not if the scene's rule, edges or pattern is new."""
        run, entry = moment.run, self._turn.entry
        if run.is_chosen or not entry.scene:
            return True
        try:
            settings = self.store.preview(self.store.live, self._turn.playing())
            if entry.pattern and not entry.classics and isinstance(run.subject, Loaded):
                now, then = run_of(settings, entry.pattern, Origin.SHOW, self._turn).start, run.start
                return (now.cells(), now.rule, now.edges) == (then.cells(), then.rule, then.edges)
        except LifeledError:  # the show leaves such a scene out
            return True
        from_scene = (name for name in ("rule", "edges") if settings.source_of(name) == "scene")
        return all(getattr(moment.world, name) == getattr(settings, name) for name in from_scene)

    def table(self, stopwatch: Stopwatch, progress: Progress, local_time: LocalTime) -> Table:
        saved, first, settings = self._saved, self._resumed, self.store.settings
        if not saved and (start := self._given_start):
            with suppress(LifeledError):  # a start that the saved settings cannot run borrows those it had
                start = (self.store.live and self._start(self.store.live)) or start
            first = Moment(start.start, 0, start)
        table = Table(self.store, self._library, stopwatch, local_time, self._usual, first or self._turn)
        if saved:
            table.paused_by, table.is_switched_on = saved.paused_by, saved.is_on
            world, then = table.game.world, saved.moment.world
            if saved.lesson and (world.rule, world.edges) == (then.rule, then.edges):
                table.lesson.ask(settings, **saved.lesson)
        elif settings.start_at:
            with progress("Reaching the starting generation", settings.start_at) as report:
                world = world_later(table.settings, table.game.world, settings.start_at, report)
            table.game.alter(Moment(world, settings.start_at, table.game.run), "cut")
        if settings.paused:
            table.pause()
        if not table.is_on:
            log.info("The table was switched off; press a button, or use lifeled ctl on.")
        return table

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
            set_aside=store.written(program.set_aside) if program.source == "timetable" else None,
            given=store.given(),
            plan=self._digest,
            lesson=table.lesson.saved(),
        )
