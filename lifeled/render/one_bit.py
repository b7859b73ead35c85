"""Pictures for LEDs that are only on or off: no colors, fades, trails or dying cells."""

from collections.abc import Sequence

import numpy as np

from lifeled.render.picture import Light, Picture
from lifeled.render.renderer import PAUSED_STRENGTH, Change, Look, beam_of


class OneBitRenderer:
    """Every live cell is white. Zoomed out, a sparse block is as bright as a crowded one."""

    at_rest = True

    def __init__(self, first: Change, look: Look) -> None:
        self._view, self._look = first.view, look
        self._light = self._paint()

    def picture(self, changes: Sequence[Change], look: Look, now: float) -> Picture:
        if changes or look != self._look:
            self._view, self._look = changes[-1].view if changes else self._view, look
            self._light = self._paint()
        return Picture(self._light, look.brightness, 0 if look.paused else look.settings.speed)

    def _paint(self) -> Light:
        look = self._look
        strength = self._view.alive * np.float32(PAUSED_STRENGTH if look.paused else 1)
        if look.spotlight is not None:
            strength *= beam_of(look.spotlight, strength.shape)
        return strength[..., None].repeat(3, axis=2)
