"""What is left out of the picture for LEDs that are only on or off: there, a lit LED must be a live cell."""

from dataclasses import replace

import numpy as np

from lifeled.render.renderer import Change
from lifeled.settings.definitions import Settings
from lifeled.settings.values import Color


def without_shades(settings: Settings) -> Settings:
    return replace(settings, colors="plain", color=Color(255, 255, 255), fade=0.0, trails=0.0)


def flattened(change: Change) -> Change:
    """Return the change with no dying cells, and with a sparse block as bright as a crowded one."""
    padded = (change.view.padded > 0) * np.uint8(255)
    return change._replace(view=replace(change.view, padded=padded, states=None))
