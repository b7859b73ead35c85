"""The test picture: colored corners and a letter F, which no mirror or turn leaves the same."""

import textwrap

import numpy as np
from numpy.typing import NDArray

from lifeled.displays.registry import kind_of
from lifeled.displays.strip import StripKind
from lifeled.settings.definitions import Settings
from lifeled.system.setup.lamp import LEVEL

_LETTER_OF_COLOR = {(1, 0, 0): "R", (0, 1, 0): "G", (0, 0, 1): "B", (1, 1, 1): "#", (0, 0, 0): "."}
_LONGEST_DRAWN_SIDE = 32


def check_picture(width: int, height: int) -> NDArray[np.uint8]:
    """Return the picture, indexed [y, x, RGB]."""
    picture = np.zeros((height, width, 3), np.uint8)
    if _has_letter(width, height):
        # It spans the matrix, so that it breaks where a panel is out of place.
        left, top = max(width // 4, 1), max(height // 8, 1)
        right, bottom = width - left, height - top
        picture[top:bottom, left] = picture[top, left:right] = LEVEL // 2
        picture[(top + bottom - 1) // 2, left : right - max((right - left) // 4, 1)] = LEVEL // 2
        picture[-1, -max(width // 4, 2) :] = LEVEL // 2  # where the letter leaves a panel blank
    if height > 1:
        picture[-1, 0] = (0, 0, LEVEL)
    if width > 1:
        picture[0, -1] = (0, LEVEL, 0)
    picture[0, 0] = (LEVEL, 0, 0)
    return picture


def picture_for(settings: Settings) -> NDArray[np.uint8]:
    """Return the picture as the LEDs can show it: where a corner has no LED, the nearest takes its color."""
    picture = check_picture(*settings.size)
    if not settings.led_map:
        return picture
    has_led = _has_led(settings)
    shown, places = picture * has_led[..., None], np.argwhere(has_led)
    for corner in ((len(picture) - 1, 0), (0, len(picture[0]) - 1), (0, 0)):
        nearest = places[((places - corner) ** 2).sum(axis=1).argmin()]
        shown[tuple(nearest)] = picture[corner]
    return shown


def _has_led(settings: Settings) -> NDArray[np.bool_]:
    kind, cells = kind_of(settings), np.arange(settings.cell_count).reshape(settings.size[::-1])
    return np.isin(cells, kind.cell_of_led(settings) if isinstance(kind, StripKind) else cells)


def describe(settings: Settings) -> str:
    """Return what the picture should look like, in words and, if it is small, as text."""
    (width, height), one_bit = settings.size, kind_of(settings).one_bit
    white, red, green, blue = (
        ("", "a dot", "a dot", "a dot") if one_bit else ("white ", "red", "green", "blue")
    )
    parts = [f"a {white}letter F that reads correctly"] if _has_letter(width, height) else []
    parts += [f"{red} at the top left"]
    parts += [f"{green} at the top right"] if width > 1 else []
    parts += [f"{blue} at the bottom left"] if height > 1 else []
    parts += [f"a {white}dash along the bottom at the right"] if _has_letter(width, height) else []
    where = ", as far as it has LEDs there" if settings.led_map else ""
    lines = [textwrap.fill(f"The matrix should show {', '.join(parts)}{where}.", 100)]
    if max(width, height) <= _LONGEST_DRAWN_SIDE:
        picture = np.sign(picture_for(settings))
        if one_bit:
            picture = picture.max(axis=2, keepdims=True).repeat(3, axis=2)
        letters = [[_LETTER_OF_COLOR[tuple(color)] for color in row] for row in picture.tolist()]
        lines += ["  " + " ".join(row) for row in np.where(_has_led(settings), letters, " ")]
    return "\n".join(lines)


def _has_letter(width: int, height: int) -> bool:
    return width >= 5 and height >= 7
