"""Which part of the open plane a screen shows.

While the camera follows, that is the whole pattern and the LEDs' window, held steady. Once somebody has fixed
the camera it is the window with a rim, so that the picture pans and zooms as they ask.
"""

from lifeled.life.geometry import Box
from lifeled.world.base import CameraState

MAX_SIDE = 192  # squares, at which a projector still has about three pixels for each
_MIN_SIDE = 19  # squares around a fixed camera, which hold any row of the lesson
_SLACK = 0.04  # the share that is added on each side when the box has to grow
_TOO_ROOMY = 2  # times the size that is needed
_FAR_FLUNG = 2  # times the LEDs' window. A wider pattern is mostly gliders that have left
_SHRUNK_BY = 0.8  # the share of its room that a pattern must fit in before its squares get finer again


class Overview:
    """The box moves and grows only when it must, so that an oscillator or a stroke does not shake it."""

    def __init__(self, width: int, height: int) -> None:
        self._size = width, height
        self._longest = max(MAX_SIDE, max(self._size) + 2)  # never less than the LEDs show
        self._last: tuple[Box | None, int] = None, 0

    def choose(self, pattern: Box | None, camera: CameraState) -> tuple[Box, int]:
        """Return a box of squares, and how many cells wide a square is: 1, unless that shows too little."""
        window = Box(camera.left, camera.top, self._size[0] * camera.zoom, self._size[1] * camera.zoom)
        if not camera.following:
            scale = self._scale_for(window)
            box = window.in_blocks(scale).grown()
            return _resized(box, max(box.width, _MIN_SIDE), max(box.height, _MIN_SIDE)), scale
        last, last_scale = self._last
        if pattern and self._shows_whole(pattern, window):
            scale = self._scale_for(pattern, last_scale)
        else:
            scale = self._scale_for(window) if pattern else 1
        wanted = self._wanted(pattern and pattern.in_blocks(scale).grown(), window.in_blocks(scale).grown())
        shown = last if last and scale == last_scale else wanted
        left, width = self._steadied(shown.left, shown.width, wanted.left, wanted.width)
        top, height = self._steadied(shown.top, shown.height, wanted.top, wanted.height)
        self._last = Box(left, top, width, height), scale
        return Box(left, top, width, height), scale

    def _shows_whole(self, pattern: Box, window: Box) -> bool:
        return _side(pattern.grown()) <= self._longest or _side(pattern) <= _FAR_FLUNG * _side(window)

    def _scale_for(self, subject: Box, last_scale: int = 0) -> int:
        scale = 1
        while True:
            room = self._longest * (_SHRUNK_BY if 2 * scale == last_scale else 1)
            if _side(subject.in_blocks(scale).grown()) <= room:
                return scale
            scale *= 2

    def _wanted(self, pattern: Box | None, window: Box) -> Box:
        """Return the pattern with the window if there is room for both, else the pattern, else the window."""
        for box in (pattern.union(window), pattern) if pattern else ():
            if _side(box) <= self._longest:
                return box
        return _resized(window, min(window.width, self._longest), min(window.height, self._longest))

    def _steadied(self, start: int, length: int, wanted_start: int, wanted_length: int) -> tuple[int, int]:
        if not wanted_length <= length <= _TOO_ROOMY * wanted_length:
            slack = min(int(_SLACK * wanted_length), (self._longest - wanted_length) // 2)
            return wanted_start - slack, wanted_length + 2 * slack
        return max(min(start, wanted_start), wanted_start + wanted_length - length), length


def _resized(box: Box, width: int, height: int) -> Box:
    return Box(box.left + (box.width - width) // 2, box.top + (box.height - height) // 2, width, height)


def _side(box: Box) -> int:
    return max(box.width, box.height)
