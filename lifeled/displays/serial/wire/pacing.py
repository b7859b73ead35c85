"""How many frames a serial link can carry."""

from lifeled.displays.serial.settings import SerialSettings
from lifeled.displays.serial.wire import adalight, messages
from lifeled.settings.definitions import Settings


def max_fps(settings: Settings) -> float:
    link = settings.own(SerialSettings)
    frame_seconds = adalight.frame_seconds if link.protocol == "adalight" else messages.frame_seconds
    return 1 / frame_seconds(settings.led_count, len(settings.color_order), link.baud_rate)
