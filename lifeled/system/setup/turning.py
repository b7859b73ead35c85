"""Put the picture upright on a matrix whose wiring is known, and which may hang any way round."""

from dataclasses import replace

from lifeled.settings.definitions import Settings
from lifeled.system.setup.dialog import Dialog


def ask_turn(dialog: Dialog, settings: Settings) -> Settings | None:
    """Return `settings` with the picture turned or mirrored, or None if something else is wrong."""
    options = {"mirrored": "it is mirrored", "180": "it is upside down"}
    if settings.grid_size.width == settings.grid_size.height and settings.size[0] == settings.size[1]:
        options |= {"90": "its top points to the right", "270": "its top points to the left"}
    fault = dialog.choose("What is wrong with the picture?", options | {"": "something else"})
    if not fault:
        return None
    if fault == "mirrored":
        return replace(settings, mirror=not settings.mirror)
    return replace(settings, rotate=(settings.rotate + int(fault) * (-1 if settings.mirror else 1)) % 360)
