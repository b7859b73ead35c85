"""The show starts every run, keeps the timers, and carries out what `terms.decide` says.

It keeps no note of what is playing: that is `game.run`. Whenever the run may have changed, by a command, an
undo or a restart, `follow_run` brings the settings into line with it.
"""

import logging
import math
from collections.abc import Callable
from datetime import datetime
from typing import TypeAlias

from lifeled.errors import LifeledError
from lifeled.lettering.layout import clock_face
from lifeled.life.fills.fill import Fill
from lifeled.life.rule import LIFE
from lifeled.patterns.pattern import Pattern
from lifeled.render.renderer import Cause
from lifeled.settings.customization import Scene
from lifeled.settings.definitions import Settings
from lifeled.settings.store import Playing, Store
from lifeled.show.banner import Banner
from lifeled.show.game import Game
from lifeled.show.program import Program, Turn, refusal_of
from lifeled.show.reserve import Reserve, Stopwatch
from lifeled.show.revival import Revival, Tending
from lifeled.show.runs import ClockFace, Moment, Origin, Run, Words, run_of
from lifeled.show.terms import Elapsed, Next, Phase, Terms, decide, hold_for, is_tended, terms_for, wait_left
from lifeled.world.make import world_of_cells

log = logging.getLogger(__name__)

LocalTime: TypeAlias = Callable[[], datetime | None]  # to the minute; None while it cannot be trusted

_READABLE_GENERATIONS = 3
_SHORTEST_RUN = 0.5  # seconds, so that boards that die at once do not flicker past


class Show:
    def __init__(
        self, store: Store, first: Moment | Turn, stopwatch: Stopwatch, local_time: LocalTime
    ) -> None:
        self._store, self._local_time = store, local_time
        self.reserve = Reserve(store.settings, stopwatch)
        store.watch(self.reserve.suit)
        self.elapsed = Elapsed()
        self._classics_shown = 0  # so that each round of the tour has others
        self._checked: tuple[Playing, Settings] | None = None  # so that a touch does not try it again
        self._refused: Scene | None = None  # so that the log says it once
        self._minute_shown: int | None = None
        self._audition_ahead(first if isinstance(first, Turn) else first.run.turn)
        if isinstance(first, Turn):
            run = self._next_run(first, self.reserve.opening)
            first = Moment(run.start, 0, run)
        self.game = Game(first)
        self.revival, self.tending = Revival(store, self.game), Tending(store, self.game)
        self._followed = first.run
        self._replaced: tuple[Moment, int] | None = None  # a chosen board, and `_hand_edits` then
        self._automatic_edits = 0
        self._is_next_touch_free = False  # it starts no wait, since its command asked for the show
        self._timed = self.game.lookahead  # a new one means that the board was edited
        self.follow_run()
        self._minute_shown = self._minute_of_day()
        self.held_for = 0.0  # seconds for which the board has yet to stand still
        self._scroll: tuple[Banner, int] | None = None  # with the game's edits, since any other ends it
        if not first.generation:
            self._present(first.run)

    # Starting runs

    def begin(self, run: Run, cause: Cause = "cut") -> None:
        """Start a run. Every new fill or pattern comes through here."""
        self.game.begin(run, cause)
        self.follow_run()
        self._present(run)
        self.announce()

    def _present(self, run: Run) -> None:
        """Let a run's start be seen. Text that does not fit first scrolls to its end, which is that start."""
        settings = self._store.settings
        self.held_for, self.elapsed.left_alone = hold_for(run, settings), 0
        if isinstance(run.subject, Words) and run.name == f"text {settings.text}":
            self._scroll = Banner(settings.text, settings), self.game.edits

    @property
    def scroll(self) -> Banner | None:
        if self._scroll is None or self._scroll[1] != self.game.edits or self.game.generation:
            return None
        banner = self._scroll[0]
        return banner if banner.scrolls and not banner.is_over else None

    def announce(self) -> None:
        log.info("run %d: %s", self.game.number, self.game.run.title)

    def begin_choice(self, source: Fill | Pattern, origin: Origin) -> None:
        """Start something that somebody chose, or raise LifeledError."""
        self.begin(run_of(self.settings_for_choice, source, origin, self.game.run.turn))

    @property
    def playing_for_choice(self) -> Playing:
        playing = self._store.playing
        return playing._replace(scene=None) if self.game.run.turn.program.is_playlist else playing

    @property
    def settings_for_choice(self) -> Settings:
        """The settings under which a pattern that somebody chooses will run."""
        return self._store.preview(self._store.live, self.playing_for_choice)

    def fill(self) -> None:
        """Start a fill that somebody asked for."""
        turn = self.game.run.turn
        self._put_in_force(turn.playing())
        self._take_over(run_of(self._store.settings, self.reserve.take(), Origin.SHOW, turn), "cut")

    def start(self, program: Program, is_asked: bool = True) -> None:
        """Cut or fade to a program. The command that asks for one does not delay its later changes."""
        if is_asked:
            self._minute_shown, self._is_next_touch_free = self._minute_of_day(), True
        self._replace_run(self._enter(Turn(program)), is_asked)

    def go_on(self, tells_time: bool = False) -> None:
        """Show the time or what else this turn has next, because somebody asked."""
        self._minute_shown, self._is_next_touch_free = None if tells_time else self._minute_of_day(), True
        self._replace_run(self.game.run.turn, is_asked=True)

    def carry_out(self, decision: Next) -> None:
        turn = self.game.run.turn
        self._replace_run(self._enter(self._turn_after(turn)) if decision is Next.NEXT_TURN else turn)

    def _enter(self, turn: Turn) -> Turn:
        self._put_in_force(turn.playing())
        self._audition_ahead(turn)
        self.elapsed.turn = 0
        if self._store.settings.source_of("clock") == "scene":
            self._minute_shown = None
        return turn

    def _replace_run(self, turn: Turn, is_asked: bool = False) -> None:
        """What somebody asked for cuts in, with a short audition if no fill is ready. The rest fades in."""
        if self.game.run.is_chosen:
            log.info("back to the show; undo brings back the %s", self.game.run.title)
        run = self._next_run(turn, self.reserve.opening if is_asked else self.reserve.take)
        self._take_over(run, "cut" if is_asked else "refill")

    def _take_over(self, run: Run, cause: Cause) -> None:
        """Begin one of the show's runs, and keep a chosen board that it replaces for `undo`."""
        if was_chosen := self.game.run.is_chosen:
            self._replaced = self.game.moment(), self._hand_edits
        self.begin(run, cause)
        self._automatic_edits += was_chosen or cause == "refill"

    def _next_run(self, turn: Turn, take: Callable[[], Fill]) -> Run:
        """Return the first of these that is due: the time, text, the turn's pattern, a fill."""
        self._put_in_force(turn.playing())
        settings = self._store.settings
        if (minute := self._minute_of_day()) is not None and minute != self._minute_shown:
            self._minute_shown = minute
            face = clock_face(minute, settings.clock or 24, settings.size)
            return run_of(settings, face, Origin.SHOW, turn)._replace(subject=ClockFace(face.name, minute))
        is_text_due = settings.text and turn.is_text_due
        if (classics := turn.entry.classics) and not is_text_due:
            pattern, edges, _ = classics[self._classics_shown % len(classics)]
            self._classics_shown += 1
            return run_of(settings.changed(rule=LIFE, engine=None), pattern, Origin.SHOW, turn, edges)
        if turn.entry.pattern and not is_text_due:
            try:
                return run_of(settings, turn.entry.pattern, Origin.SHOW, turn)
            except LifeledError as error:  # the edges have changed since the playlist was checked
                log.warning("A fill takes a playlist entry's turn: %s", error)
        if not settings.text:
            return run_of(settings, take(), Origin.SHOW, turn)
        cells = Banner(settings.text, settings).last_cells()
        world = world_of_cells(settings, cells, settings.rule, settings.edges)
        return Run(world, Words(f"text {settings.text}"), Origin.SHOW, turn._replace(is_text_due=False))

    def _turn_after(self, turn: Turn) -> Turn:
        program, count = turn.program, len(turn.program.entries)
        for index in range(turn.number + 1, turn.number + count):
            later = Turn(program, index % count)
            if not (later.entry.is_optional and refusal_of(self._store, self._store.live, later.playing())):
                turn = later
                break
        return turn._replace(is_text_due=bool(turn.entry.scene and "text" in turn.entry.scene.values))

    def _audition_ahead(self, turn: Turn) -> None:
        """Have a fill auditioned for the next turn, whose scene may change what suits."""
        later = self._turn_after(turn)
        if turn.program.is_playlist and not later.entry.pattern:
            self.reserve.expect(self._store.preview(self._store.live, later.playing()))

    # Keeping in line with the run

    def follow_run(self) -> None:
        """Put the run's program and scene in force, and end what belonged to the run before it."""
        before, run = self._followed, self.game.run
        self._followed = run
        if run is not before:
            self.held_for = 0
        if run.turn.program is not before.turn.program or run.turn.number != before.turn.number:
            self.elapsed.turn = 0
        self._put_in_force(run.turn.playing(run.is_chosen))

    def _put_in_force(self, asked: Playing) -> None:
        """A scene that does not go with the table's settings is left out, and fills take its turn."""
        store, playing = self._store, asked
        if (asked, store.settings) == self._checked:
            return
        if asked.scene and (refusal := refusal_of(store, store.live, asked)):
            if asked.scene is not self._refused:
                log.warning("The scene does not go with the table's settings: %s", refusal)
            self._refused, playing = asked.scene, asked._replace(scene=None)
        if playing != store.playing:
            if playing.scene and playing.scene is not store.playing.scene:
                log.info("scene %s", playing.scene.name)
            store.change(store.live, playing)
        self._checked = asked, store.settings

    def touch(self) -> None:
        self.elapsed.untouched, self.elapsed.left_alone = math.inf if self._is_next_touch_free else 0, 0
        self._is_next_touch_free = False
        self.follow_run()

    @property
    def _hand_edits(self) -> int:
        return self.game.edits - self._automatic_edits

    def undo(self) -> None:
        """Take back the last edit. One undo brings back a chosen board, however many fills have passed."""
        game, replaced, self._replaced = self.game, self._replaced, None
        if replaced is None or replaced[1] != self._hand_edits:
            game.undo()
            return
        moment = replaced[0]
        while game.run is not moment.run and game.history.can_undo:
            game.undo()
        if moment.run.start.population and not moment.world.population:
            game.begin(moment.run, "cut")  # it had died, so its start is what is worth seeing
        elif game.run is not moment.run:  # the history does not reach that far
            game.alter(moment, "cut")

    # Time

    @property
    def terms(self) -> Terms:
        return terms_for(self.game.run, self._store.settings)

    def play(self, seconds: float, is_paused: bool) -> float:
        """Let time pass, and return how much of it the board may run for."""
        game, settings, elapsed = self.game, self._store.settings, self.elapsed
        game.lookahead.allow(seconds, settings, game.world)
        running = self._count(seconds, 0 if is_paused else seconds)
        terms, minute = self.terms, self._minute_of_day()
        phase = self._phase(terms, minute, is_paused)
        if not is_paused:
            self.revival.play(seconds, terms.revives, wait_left(terms, phase, elapsed))
            self.tending.play(is_tended(game.run, settings))
        if phase is Phase.OUTDATED:
            self._minute_shown = None
        decision = decide(terms, phase, elapsed, minute not in (None, self._minute_shown))
        if decision is Next.STAY:
            return running
        if decision is Next.GO_ON and elapsed.unended >= settings.refill_after:
            log.info("no ending found in %g seconds", settings.refill_after)
        self.carry_out(decision)
        return 0

    def step(self) -> None:
        self.game.step()
        self._automatic_edits += self.revival.launch_if_due()
        self.tending.launch_if_due()

    def work(self) -> bool:
        """Do one slice of the most urgent search, or return False if there is none."""
        plans = self.revival.plan, self.tending.plan
        return any(plan and plan.work() for plan in plans) or self.reserve.work()

    def _count(self, seconds: float, unpaused: float) -> float:
        """Run the timers, and return the seconds in which the board was free to run."""
        game, elapsed = self.game, self.elapsed
        if scroll := self.scroll:
            scroll.shown_for += unpaused
        held = 0 if scroll else min(unpaused, self.held_for)
        running = 0 if scroll else unpaused - held
        if game.lookahead is not self._timed:
            self._timed, elapsed.running, elapsed.settled, elapsed.unended = game.lookahead, 0, 0, 0
        self.held_for -= held
        self.reserve.play(unpaused)
        elapsed.untouched += seconds
        elapsed.left_alone += unpaused
        elapsed.turn += 0 if game.run.is_chosen else unpaused
        elapsed.running += running
        elapsed.unended = 0 if game.lookahead.ending else elapsed.unended + running
        elapsed.settled = elapsed.settled + running if game.is_settled else 0
        game.lookahead.report(game.generation)
        return running

    def _phase(self, terms: Terms, minute: int | None, is_paused: bool) -> Phase:
        game, face = self.game, self.game.run.subject
        if isinstance(face, ClockFace) and face.minute != minute and game.generation < _READABLE_GENERATIONS:
            return Phase.OUTDATED
        if is_paused:
            return Phase.PAUSED
        if self.scroll:
            return Phase.SCROLLING
        if self.held_for:
            return Phase.STANDING
        if game.is_dead and self.elapsed.running >= _SHORTEST_RUN:
            return Phase.DEAD
        is_reviving = terms.revives and self.revival.is_hopeful
        return Phase.SETTLED if game.is_settled and not is_reviving else Phase.RUNNING

    def _minute_of_day(self) -> int | None:
        """Return the time that the clock would show, if there is a clock."""
        now = self._local_time() if self._store.settings.clock else None
        return now.hour * 60 + now.minute if now else None
