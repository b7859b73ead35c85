"""Finds out how the board will end, a slice at a time. The frame loop says when."""

import logging

from lifeled.life.fate.endings import Ending
from lifeled.life.work import Work
from lifeled.settings.definitions import Settings
from lifeled.world.base import World

log = logging.getLogger(__name__)

_PER_GENERATION_SHOWN = 8  # finding an ending takes up to five times as many steps as reaching it
_SLOWEST, _FASTEST, _CELLS_A_SECOND = 2000, 30_000, 30_000_000


class Lookahead:
    """It `rests` for some seconds first, where the board is likely to be changed by then."""

    def __init__(self, world: World, generation: int, rests: float = 0) -> None:
        self.ending: Ending | None = None  # counted from generation 0
        self.began_at, self._rests = generation, rests
        self._search: Work[Ending | None] | None = world.look_ahead()
        self._credit, self._computed, self._is_reported = 0.0, 0, False

    def allow(self, seconds: float, settings: Settings, world: World) -> None:
        """Add to the budget. In simulate, where work takes no time, it stands for spare time."""
        on_board = min(_FASTEST, _CELLS_A_SECOND // settings.cell_count)
        spare = _SLOWEST if world.is_open else max(_SLOWEST, on_board)
        rate = (settings.lookahead or spare) + _PER_GENERATION_SHOWN * settings.speed
        self._credit = min(self._credit + seconds * rate, max(1, seconds) * rate)
        self._rests -= seconds

    @property
    def is_searching(self) -> bool:
        return self._search is not None and self._rests <= 0

    def is_behind(self, generation: int) -> bool:
        """Whether the board could reach its ending before the search has found it."""
        return self._computed < _PER_GENERATION_SHOWN * (generation - self.began_at)

    def work(self, has_budget: bool = True) -> bool:
        """Do one slice, or return False if there is nothing to do."""
        if self._search is None or self._rests > 0 or (has_budget and self._credit <= 0):
            return False
        try:
            generations = next(self._search)
            self._credit, self._computed = self._credit - generations, self._computed + generations
        except StopIteration as done:
            self._search = None
            if done.value:
                self.ending = done.value._replace(settles_at=self.began_at + done.value.settles_at)
        return True

    def report(self, generation: int) -> None:
        """Log the ending once, when the board has reached it."""
        if self._is_reported or not (ending := self.ending) or generation < ending.settles_at:
            return
        self._is_reported = True
        if ending.settles_at == self.began_at > 0:  # it may have settled long before a jump or a restart
            log.info("settled by generation %d, period %d", ending.settles_at, ending.period)
        else:
            plural = "" if ending.settles_at == 1 else "s"
            log.info("settled after %d generation%s, period %d", ending.settles_at, plural, ending.period)
