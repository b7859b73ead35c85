"""Finds out how the board will end, a slice at a time, within a budget of generations a second."""

from dataclasses import replace

from lifeled.life.fate.endings import Ending
from lifeled.life.work import Work
from lifeled.settings.definitions import Settings
from lifeled.world.base import World

_PER_GENERATION_SHOWN = 8  # finding an ending takes up to five times as many steps as reaching it
_SLOWEST, _FASTEST, _CELLS_A_SECOND = 2000, 30_000, 30_000_000


def generations_a_second(settings: Settings, world: World) -> float:
    """Return the budget. On a real clock the loop lifts it, unless the settings give one."""
    # Where work takes no time, as in simulate, this stands for the spare time of an ordinary computer.
    on_board = min(_FASTEST, _CELLS_A_SECOND // (settings.size[0] * settings.size[1]))
    spare = _SLOWEST if world.is_open else max(_SLOWEST, on_board)
    return (settings.lookahead or spare) + _PER_GENERATION_SHOWN * settings.speed


class Lookahead:
    def __init__(self, world: World, generation: int) -> None:
        self.ending: Ending | None = None  # counted from generation 0
        self.began_at = generation
        self._search: Work[Ending | None] | None = world.look_ahead()
        self._credit = 0.0

    def allow(self, seconds: float, generations_a_second: float) -> None:
        self._credit = min(
            self._credit + seconds * generations_a_second, max(1, seconds) * generations_a_second
        )

    def work(self) -> bool:
        """Do one slice, or return False if there is nothing to do."""
        if self._search is None or self._credit <= 0:
            return False
        try:
            self._credit -= next(self._search)
        except StopIteration as done:
            self._search = None
            if done.value:
                self.ending = replace(done.value, settles_at=self.began_at + done.value.settles_at)
        return True
