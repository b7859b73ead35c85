"""Frames by tick. A fade is rendered ahead in one go, which is far cheaper than after each sleep."""

from collections import deque
from collections.abc import Sequence

from lifeled.render.frame import Frame
from lifeled.render.renderer import Change, Look, Renderer, Style


class Reel:
    def __init__(self, style: Style, first: Change, look: Look) -> None:
        self._renderer, self._fps, self.look = Renderer(style, first, look), style.fps, look
        self._changes: Sequence[Change] = ()
        self._ahead: deque[Frame] = deque()
        self._tick = -1  # of the last frame taken

    @property
    def at_rest(self) -> bool:
        return not self._ahead and self._renderer.at_rest

    def update(self, changes: Sequence[Change], look: Look) -> None:
        """Call `take` next."""
        if changes or look != self.look:
            self._changes, self.look = changes, look
            self._ahead.clear()

    def take(self, tick: int) -> Frame:
        for _ in range(min(tick - self._tick - 1, len(self._ahead))):
            self._ahead.popleft()
        self._tick = tick
        if self._ahead:
            return self._ahead.popleft()
        changes, self._changes = self._changes, ()
        return self._renderer.frame(changes, self.look, tick / self._fps)

    def render_ahead(self, until_tick: float) -> bool:
        """Render one more frame, or return False if none before that tick is worth it."""
        tick = self._tick + len(self._ahead) + 1
        if tick >= until_tick or self._tick < 0 or (self.look.paused and self._renderer.at_rest):
            return False
        self._ahead.append(self._renderer.frame((), self.look, tick / self._fps))
        return True
