"""The LEDs during setup: still pictures, always at low power, and the test picture among them."""

import textwrap
import time
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from lifeled.displays.base import Display, Encoder, Frame
from lifeled.displays.kind import kind_of
from lifeled.errors import DeviceError
from lifeled.render.picture import SCREEN_GAMMA, Picture
from lifeled.settings.definitions import Settings

LEVEL = 48  # plain to see, and dim enough that colors do not look white
_BRIGHTNESS = 45  # the percentage that gives about that level
MOST_MILLIAMPS = 200  # above idle
LINK_SECONDS = 20.0
_LETTER_OF_COLOR = {(1, 0, 0): "R", (0, 1, 0): "G", (0, 0, 1): "B", (1, 1, 1): "#", (0, 0, 0): "."}
_LONGEST_DRAWN_SIDE = 32


class Lamp:
    def __init__(self, open_display: Callable[[Settings], Display], say: Callable[[str], None]) -> None:
        self._open_display, self._say = open_display, say
        self._display: Display | None = None
        self._frame_form: object = None

    def display(self, settings: Settings) -> Display:
        """Return the open display. Opening a port resets its board, so only a new frame length reopens it."""
        if (form := kind_of(settings).frame_form) != self._frame_form:
            self.close()
        self._display, self._frame_form = self._display or self._open_display(settings), form
        return self._display

    def show_picture(self, settings: Settings) -> None:
        """Show the test picture, as the table itself would."""
        levels = _picture_for(settings)
        light = np.sign(levels) if kind_of(settings).one_bit else levels / LEVEL
        self._send(settings, _encoder(settings).encode(Picture(light.astype(np.float32), _BRIGHTNESS, 0), 0))

    def show_black(self, settings: Settings) -> None:
        self._send(settings, _encoder(settings).black())

    def show_strip(self, settings: Settings, rgb: NDArray[np.uint8]) -> None:
        """Light a strip whose wiring is not known yet, with a color for each LED in its order."""
        self._send(settings, _encoder(settings).probe(rgb))

    def show_leds(self, settings: Settings, leds: Sequence[int]) -> None:
        rgb = np.zeros((settings.led_count, 3), np.uint8)
        rgb[leds, 0] = LEVEL
        self.show_strip(settings, rgb)

    def _send(self, settings: Settings, frame: Frame) -> None:
        display = self.display(settings)
        started, told = time.monotonic(), False
        display.show(frame)
        while (link := display.link) != "connected":
            waited = time.monotonic() - started
            if waited > LINK_SECONDS:
                raise DeviceError(f"gave up {link}", "check the cable or the address, and run lifeled doctor")
            if waited > 0.5 and not told:
                self._say(f"({link})")
                told = True
            time.sleep(0.02)
            display.show(frame)

    def close(self) -> None:
        display, self._display = self._display, None
        if display:
            display.close()


def _encoder(settings: Settings) -> Encoder:
    kind = kind_of(settings)
    low = kind.power.idle + MOST_MILLIAMPS
    return kind_of(settings.changed(max_milliamps=min(low, kind.budget or low), gamma=SCREEN_GAMMA)).encoder()


def check_picture(width: int, height: int) -> NDArray[np.uint8]:
    """Return colored corners and a letter F, which no mirror or turn leaves the same, as [y, x, RGB]."""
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


def _picture_for(settings: Settings) -> NDArray[np.uint8]:
    """Return the picture as the LEDs can show it: where a corner has no LED, the nearest takes its color."""
    picture = check_picture(*settings.size)
    has_led = _has_led(settings)
    shown, places = picture * has_led[..., None], np.argwhere(has_led)
    for corner in ((len(picture) - 1, 0), (0, len(picture[0]) - 1), (0, 0)):
        nearest = places[((places - corner) ** 2).sum(axis=1).argmin()]
        shown[tuple(nearest)] = picture[corner]
    return shown


def _has_led(settings: Settings) -> NDArray[np.bool_]:
    cells = np.arange(settings.cell_count).reshape(settings.size[::-1])
    return np.isin(cells, kind_of(settings).cell_of_led())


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
        picture = np.sign(_picture_for(settings))
        if one_bit:
            picture = picture.max(axis=2, keepdims=True).repeat(3, axis=2)
        letters = [[_LETTER_OF_COLOR[tuple(color)] for color in row] for row in picture.tolist()]
        lines += ["  " + " ".join(row) for row in np.where(_has_led(settings), letters, " ")]
    return "\n".join(lines)


def _has_letter(width: int, height: int) -> bool:
    return width >= 5 and height >= 7
