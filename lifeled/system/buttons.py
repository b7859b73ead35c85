"""Whether the table uses buttons on the Pi's pins, and whether it can do without them."""

import logging
from collections.abc import Iterator
from dataclasses import replace

from lifeled.displays.registry import kind_of
from lifeled.errors import DeviceError
from lifeled.inputs import gpio
from lifeled.inputs.buttons import Buttons
from lifeled.pi.computer import Computer, this_computer
from lifeled.pi.findings import Finding
from lifeled.settings.definitions import Settings

log = logging.getLogger(__name__)


def uses_pins(computer: Computer, settings: Settings) -> bool:
    if settings.gpio == "off" or not settings.button_pins:
        return False
    return settings.gpio == "on" or computer.model is not None


def _are_required(settings: Settings) -> bool:
    return settings.gpio == "on" or kind_of(settings).gpio_buttons == "required"


def open_buttons(settings: Settings) -> Buttons | None:
    """Return the buttons, or None if they are switched off, or are optional and cannot be read."""
    computer = this_computer()
    try:
        return gpio.GpioButtons(computer, settings) if uses_pins(computer, settings) else None
    except DeviceError as error:
        if _are_required(settings):
            raise
        if kind_of(settings).gpio_buttons != "unlikely":
            log.info("Running without GPIO buttons: %s", error)
        return None


def button_findings(computer: Computer, settings: Settings) -> Iterator[Finding]:
    if uses_pins(computer, settings):
        found = gpio.check_buttons(computer)
        is_optional = found.level == "fault" and not _are_required(settings)
        yield replace(found, level="warning") if is_optional else found
