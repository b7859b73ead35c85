"""Words that stand on the matrix or scroll across it, in front of the board: text, or a notice."""

import math
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from lifeled.files import read_start
from lifeled.lettering.font import MAX_FONT_BYTES, Font
from lifeled.lettering.layout import lay_out
from lifeled.life.board import Cell
from lifeled.patterns.pattern import pairs
from lifeled.render.view import View
from lifeled.settings.definitions import Settings

_STILL_SECONDS = 5.0
_REST_SECONDS = 1.0  # at each end of a scroll
_GLIDE = 0.4  # of the time from one column to the next
# Under the flash guard's limit: so many of the LEDs may go on or off more than six times in so long.
_MOST_FLASHING, _MOST_TURNS, _WINDOW_SECONDS = 0.17, 6, 1.2


@lru_cache(maxsize=1)
def font_at(path: Path) -> Font:
    return Font(read_start(path, MAX_FONT_BYTES, f"the font {path}"), str(path))


class Banner:
    """It goes by once, or as often as fits into `seconds`. Making one refuses words that cannot be shown."""

    def __init__(self, words: str, settings: Settings, seconds: float | None = None) -> None:
        layout = lay_out(words, settings.size, font_at(settings.font) if settings.font else None)
        self.words, self.scrolls, self.shown_for = words, layout.scrolls, 0.0
        self._cells, self._is_leftward, self._width = layout.cells, layout.right_to_left, settings.size[0]
        self._distance = layout.cells.shape[1] - self._width
        once = 2 * _REST_SECONDS + self._distance / self._calm_speed() if self.scrolls else _STILL_SECONDS
        self.seconds = seconds or once
        self._lap = self.seconds / max(1, self.seconds // once)

    def _calm_speed(self) -> float:
        """Return the most columns a second at which these words are easy to read and do not flicker."""
        turns = np.diff(self._cells, prepend=0).astype(bool).cumsum(axis=1)
        for columns in range(min(2 * int(self._cells.any(axis=1).sum()), self._width), _MOST_TURNS, -1):
            flashing = (turns[:, columns:] - turns[:, :-columns] > _MOST_TURNS).mean(axis=0)
            if np.convolve(flashing, np.ones(self._width)).max() <= _MOST_FLASHING * self._width:
                return columns / _WINDOW_SECONDS
        return _MOST_TURNS / _WINDOW_SECONDS

    @property
    def is_over(self) -> bool:
        return self.shown_for >= self.seconds - 1e-6

    @property
    def left(self) -> float:
        """The column of the words that is at the matrix's left edge."""
        rest = min(_REST_SECONDS, self._lap / 4)
        elapsed = self._lap if self.is_over else self.shown_for % self._lap
        part = min(max((elapsed - rest) / (self._lap - 2 * rest), 0), 1)
        return float(self._distance * (1 - part if self._is_leftward else part))

    def _window(self, left: int) -> NDArray[np.uint8]:
        return self._cells[:, left : left + self._width]

    def shades(self) -> NDArray[np.float32]:
        """Return how much of each LED the words cover. They glide briefly, since a long blend is a blur."""
        part = min(max((self.left % 1 - 0.5) / _GLIDE + 0.5, 0), 1)
        mixed = self._window(int(self.left)) * (1 - part) + self._window(math.ceil(self.left)) * part
        return mixed.astype(np.float32)

    def view(self) -> View:
        return View(np.pad(self._window(round(self.left)) * np.uint8(255), 1))

    def last_cells(self) -> list[Cell]:
        """Return the cells that are in sight at the end."""
        return list(pairs(np.argwhere(self._window(0 if self._is_leftward else self._distance).T)))
