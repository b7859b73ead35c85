"""What the daemon needs of any display: an encoder that makes frames, and a display that takes them.

Every kind builds on this module, and reading a config imports every kind. So numpy is named only in types.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple, Protocol, TypeAlias, TypeVar

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from lifeled.inputs import Buttons
    from lifeled.render.picture import Picture
    from lifeled.settings.definitions import Settings

T = TypeVar("T", bound="np.generic")
Light: TypeAlias = "NDArray[np.float32]"
Bytes: TypeAlias = "NDArray[np.uint8]"
Levels: TypeAlias = "NDArray[np.number]"
Cells: TypeAlias = "NDArray[np.intp]"  # for each LED its cell, as y * width + x, or NO_CELL

_EYE_CURVE = 0.4
# Below this level the dimmest cells are held at the least that LEDs can show. An eye that went on adapting
# would see them grow brighter as the table was dimmed.
_DIMMEST_ADAPTED = 12


class Frame(NamedTuple):
    """The bytes for a display, and the light that they were made from, for screens."""

    leds: bytes
    draw_of: Callable[[bytes], int]  # asked only on demand, since few frames are ever looked at
    light: Light
    limiting: bool = False  # whether the power budget has dimmed it
    white: float = 255  # the level, out of 255, of a fully lit cell

    @property
    def milliamps(self) -> int:
        return self.draw_of(self.leds)

    @property
    def exposure(self) -> float:
        """How bright a fully lit cell looks. An eye adapts only in part, so a dimmer table looks dimmer."""
        adapted_to = max(self.white, _DIMMEST_ADAPTED)
        return float(self.white / adapted_to * (adapted_to / 255) ** _EYE_CURVE)

    def as_seen(self) -> Light:
        """Return the light for a screen to draw, indexed [y, x, RGB]."""
        return self.light * self.exposure


class Encoder(Protocol):
    """Turns pictures into one display's bytes. It touches no device, so a simulation uses it too."""

    max_milliamps: int | None  # the power budget in force, which no frame exceeds

    def adjust(self, settings: Settings) -> None:
        """Follow settings that have changed while the table runs."""

    def faintest(self, brightness: float) -> float:
        """Return the weakest light in a picture that still shows at this brightness."""
        return 0.0

    def encode(self, picture: Picture, now: float) -> Frame:
        """Return the frame for a picture: the last one itself, if nothing differs."""

    def black(self) -> Frame: ...

    def decode(self, frame: Frame) -> Light:
        """Return the light that the frame's bytes give, on the scale of a picture's."""
        return frame.light

    def probe(self, rgb: Bytes) -> Frame:
        """For setup of a strip: return a frame, within the budget, for each LED's color in wire order."""


class LevelFormat:
    """How color LEDs take their levels. This one is a byte a color, as on a WS2812."""

    full_level = 255
    dimmest_level = 4.0  # of a fully lit cell: the fewest levels in which hues can still be told apart
    faintest_level = 1.0  # of any lit cell

    def pack(self, shares: Light, white: float) -> bytes:
        """Return the bytes for levels that are `shares` of `white`. None is rounded up by over a half."""
        levels = shares * white
        levels += 0.5
        return levels.astype("uint8").tobytes()

    def in_frame_order(self, leds: NDArray[T]) -> NDArray[T]:
        """Return an array with a row for each LED, which came in the order of the wiring."""
        return leds

    def unpack(self, leds: Bytes) -> Levels:
        """Return the levels that the bytes give."""
        return leds


class Caption(NamedTuple):
    """What a display that uses the terminal writes under its picture."""

    status: str = ""
    message: str = ""
    keys: str = ""
    rows: Sequence[str] = ()


class Display:
    """An open device. This one has none, and serves a simulation, which takes each frame from the table."""

    link = "connected"  # or a few words on what the display is waiting for
    max_fps: float | None = None  # what the wire can carry
    busy_until = 0.0  # on the monotonic clock: when the wire will have carried the last frame
    buttons: Buttons | None = None  # for a receiver that has buttons of its own
    # Only for a kind that uses the terminal:
    caption = Caption()  # which the daemon sets
    is_gone = False  # the window has been closed, so the daemon stops

    def show(self, frame: Frame) -> None:
        """Take the newest frame without waiting for the device, or raise what has stopped it for good.

        This is called on every tick, with the very same object while the picture is unchanged.
        """

    def close(self) -> None:
        """Finish the frame in flight, send a whole black one and release the device. Safe to call twice."""
