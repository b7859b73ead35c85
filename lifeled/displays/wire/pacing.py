"""How many frames a link can carry."""

from lifeled.displays.wire import adalight, messages
from lifeled.settings.definitions import Settings


def max_fps(settings: Settings) -> float | None:
    """Return the serial display's highest frame rate, or None for a display that no baud rate limits."""
    if settings.display != "serial":
        return None
    frame_seconds = adalight.frame_seconds if settings.protocol == "adalight" else messages.frame_seconds
    return 1 / frame_seconds(settings.led_count, len(settings.color_order), settings.baud_rate)
