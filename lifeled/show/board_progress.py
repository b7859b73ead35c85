"""How long the board has played since its last edit, and whether it has settled, died or grown too large."""

import logging

from lifeled.life.fate.endings import Ending
from lifeled.settings.definitions import Settings
from lifeled.show.game import Game
from lifeled.show.lookahead import generations_a_second

log = logging.getLogger(__name__)

_SHORTEST_RUN = 0.5  # seconds, so that boards that die at once do not flicker past


class BoardProgress:
    def __init__(self, game: Game) -> None:
        self._game = game
        self._start_over()

    def _start_over(self) -> None:
        self._watched, self._reported = self._game.lookahead, False
        self.settled_for = self.unended_for = self.played_for = 0.0
        self._outgrown_at: tuple[int, int] | None = None

    def look_ahead(self, seconds: float, settings: Settings) -> None:
        game = self._game
        if game.lookahead is not self._watched:
            self._start_over()
        game.lookahead.allow(seconds, generations_a_second(settings, game.world))
        ending = game.lookahead.ending
        if ending and game.is_settled and not self._reported:
            self._reported = True
            _report(ending, game.lookahead.began_at)

    def play(self, seconds: float) -> None:
        self.played_for += seconds
        self.unended_for = 0 if self._game.lookahead.ending else self.unended_for + seconds
        self.settled_for = self.settled_for + seconds if self._game.is_settled else 0

    def note_outgrown(self) -> None:
        self._outgrown_at = self._game.edits, self._game.generation

    @property
    def is_outgrown(self) -> bool:
        return self._outgrown_at == (self._game.edits, self._game.generation)

    @property
    def is_over(self) -> bool:
        """Whether the board is empty for good, or stuck at the open plane's limit."""
        ending = self._game.lookahead.ending
        is_dead = (
            ending is not None and (ending.population, ending.period) == (0, 1) and self._game.is_settled
        )
        return (is_dead or self.is_outgrown) and self.played_for >= _SHORTEST_RUN


def _report(ending: Ending, searched_from: int) -> None:
    if ending.settles_at == searched_from > 0:  # after a jump or a restart, it may have settled long before
        log.info("settled by generation %d, period %d", ending.settles_at, ending.period)
    else:
        plural = "" if ending.settles_at == 1 else "s"
        log.info("settled after %d generation%s, period %d", ending.settles_at, plural, ending.period)
