"""Which part of the open plane a screen shows: the whole pattern and the LEDs' window, held steady."""

from lifeled.life.engines.base import Box

MAX_SIDE = 192  # cells, at which a projector still has about three pixels for each
_MARGIN = 1  # for the cells that are about to be born
_SLACK = 0.1  # the share that is added on each side when the box has to grow
_TOO_ROOMY = 2  # times the size that is needed


def wanted_box(pattern: Box | None, window: Box) -> Box:
    """Return the pattern with the window if there is room for both, else the pattern, else the window."""
    if pattern:
        pattern = _grown(pattern, _MARGIN)
        for box in (_union(pattern, window), pattern):
            if max(box.width, box.height) <= MAX_SIDE:
                return box
    width, height = min(window.width, MAX_SIDE), min(window.height, MAX_SIDE)
    left, top = window.left + (window.width - width) // 2, window.top + (window.height - height) // 2
    return Box(left, top, width, height)


def steadied(shown: Box, wanted: Box) -> Box:
    """Return a box that holds `wanted` and differs little from `shown`, so that an oscillator stays put."""
    left, width = _steadied_span(shown.left, shown.width, wanted.left, wanted.width)
    top, height = _steadied_span(shown.top, shown.height, wanted.top, wanted.height)
    return Box(left, top, width, height)


def _steadied_span(start: int, length: int, wanted_start: int, wanted_length: int) -> tuple[int, int]:
    if not wanted_length <= length <= _TOO_ROOMY * wanted_length:
        slack = min(int(_SLACK * wanted_length), (MAX_SIDE - wanted_length) // 2)
        return wanted_start - slack, wanted_length + 2 * slack
    return max(min(start, wanted_start), wanted_start + wanted_length - length), length


def _grown(box: Box, margin: int) -> Box:
    return Box(box.left - margin, box.top - margin, box.width + 2 * margin, box.height + 2 * margin)


def _union(one: Box, other: Box) -> Box:
    left, top = min(one.left, other.left), min(one.top, other.top)
    right = max(one.left + one.width, other.left + other.width)
    bottom = max(one.top + one.height, other.top + other.height)
    return Box(left, top, right - left, bottom - top)
