"""Which part of the open plane a screen shows: the whole pattern and the LEDs' window, held steady."""

from lifeled.life.engines.base import Box
from lifeled.world.camera import CameraState

MAX_SIDE = 192  # cells, at which a projector still has about three pixels for each
_MARGIN = 1  # for the cells that are about to be born
_SLACK = 0.04  # the share that is added on each side when the box has to grow
_TOO_ROOMY = 2  # times the size that is needed


class Overview:
    """The box moves and grows only when it must, so that an oscillator or a stroke does not shake it."""

    def __init__(self, width: int, height: int) -> None:
        self._size = width, height
        self._longest = max(MAX_SIDE, max(self._size) + 2 * _MARGIN)  # never less than the LEDs show
        self._boxes: dict[int, Box] = {}  # by zoom, so that zooming back brings the same one

    def window(self, camera: CameraState) -> Box:
        return Box(camera.left, camera.top, self._size[0] * camera.zoom, self._size[1] * camera.zoom)

    def box(self, pattern: Box | None, camera: CameraState) -> Box:
        wanted = self._wanted(pattern and _grown(pattern), _grown(self.window(camera)))
        shown = self._boxes.get(camera.zoom, wanted)
        left, width = self._steadied(shown.left, shown.width, wanted.left, wanted.width)
        top, height = self._steadied(shown.top, shown.height, wanted.top, wanted.height)
        box = self._boxes[camera.zoom] = Box(left, top, width, height)
        return box

    def _wanted(self, pattern: Box | None, window: Box) -> Box:
        """Return the pattern with the window if there is room for both, else the pattern, else the window."""
        for box in (_union(pattern, window), pattern) if pattern else ():
            if max(box.width, box.height) <= self._longest:
                return box
        width, height = min(window.width, self._longest), min(window.height, self._longest)
        left, top = window.left + (window.width - width) // 2, window.top + (window.height - height) // 2
        return Box(left, top, width, height)

    def _steadied(self, start: int, length: int, wanted_start: int, wanted_length: int) -> tuple[int, int]:
        if not wanted_length <= length <= _TOO_ROOMY * wanted_length:
            slack = min(int(_SLACK * wanted_length), (self._longest - wanted_length) // 2)
            return wanted_start - slack, wanted_length + 2 * slack
        return max(min(start, wanted_start), wanted_start + wanted_length - length), length


def _grown(box: Box) -> Box:
    return Box(box.left - _MARGIN, box.top - _MARGIN, box.width + 2 * _MARGIN, box.height + 2 * _MARGIN)


def _union(one: Box, other: Box) -> Box:
    left, top = min(one.left, other.left), min(one.top, other.top)
    right = max(one.left + one.width, other.left + other.width)
    bottom = max(one.top + one.height, other.top + other.height)
    return Box(left, top, right - left, bottom - top)
