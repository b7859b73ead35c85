"""Checks that a Pi can drive HUB75 panels. The display and `lifeled doctor` share them."""

from collections.abc import Iterator
from dataclasses import replace

from lifeled.displays.hub75.chain import chain_of
from lifeled.displays.hub75.drivers import PIOMATTER, RGBMATRIX, library_of
from lifeled.displays.hub75.settings import Hub75Settings, pinout_of
from lifeled.displays.hub75.timing import FLICKER_HERTZ, refresh_hertz
from lifeled.pi.computer import Computer
from lifeled.pi.findings import Finding, check_gpio_access, check_libraries
from lifeled.pi.pins import check_pins
from lifeled.pi.pio import check_pio
from lifeled.settings.definitions import Settings

_PACKAGE = "Adafruit-Blinka-Raspberry-Pi5-Piomatter"
_SOURCE = "https://github.com/hzeller/rpi-rgb-led-matrix"


def panel_pins(settings: Settings) -> dict[int, str]:
    pinout = pinout_of(settings)
    pins = (*pinout.colors, *pinout.addresses[: chain_of(settings).address_lines], *pinout.controls)
    return dict.fromkeys(pins, f'display.pinout "{settings.own(Hub75Settings).pinout}"')


def other_driven_pins(computer: Computer, settings: Settings) -> dict[int, str]:
    """Return the pins that the driver sets low as it opens. A button can take one back afterwards."""
    pins = pinout_of(settings).others_in_piomatter if library_of(computer) == PIOMATTER else ()
    return dict.fromkeys(pins, 'a pin that PioMatter drives low for display.pinout "regular"')


def check_library(computer: Computer) -> Finding:
    if library_of(computer) == PIOMATTER:
        found = check_libraries(computer, {PIOMATTER: _PACKAGE}, "hub75")
        return replace(found, text="PioMatter") if found.level == "ok" else found
    fix = f"install it as docs/hub75.md says, from {_SOURCE}"
    if not computer.has_module(RGBMATRIX):
        text = "before the Pi 5, HUB75 panels need hzeller's rgbmatrix, which Python cannot find"
        return Finding("libraries", "fault", text, fix)
    found = check_libraries(computer, {RGBMATRIX: RGBMATRIX})
    return replace(found, text="hzeller's rgbmatrix") if found.level == "ok" else replace(found, fix=fix)


def check_needs(computer: Computer, settings: Settings) -> Iterator[Finding]:
    """Check what the panels cannot be opened without."""
    yield check_library(computer)
    if library_of(computer) == RGBMATRIX and not computer.is_root():
        yield Finding("permissions", "fault", "hzeller's library needs root", "use sudo or the service.")
    else:
        yield check_gpio_access(computer, "permissions")
    if library_of(computer) == PIOMATTER:
        yield check_pio(computer)
    shorted = other_driven_pins(computer, settings).keys() & settings.button_pins.values()
    if shorted and settings.polarity == "high" and settings.gpio != "off":
        text = f"PioMatter drives GPIO {min(shorted)} low as it opens, which a button to 3.3 V would short"
        yield Finding("buttons", "fault", text, 'wire the buttons to ground, with buttons.polarity = "low".')


def check_interference(computer: Computer, settings: Settings) -> Iterator[Finding]:
    """Check what would let the panels open, and then spoil the picture or something else."""
    others = check_pins(computer, settings.changed(gpio="off"), other_driven_pins(computer, settings), {})
    yield from (finding for finding in others if finding.level != "ok")
    if library_of(computer) == PIOMATTER:
        text = f"the panels are refreshed {(hertz := refresh_hertz(chain_of(settings))):.0f} times a second"
        if hertz < FLICKER_HERTZ:
            yield Finding("refresh", "warning", f"{text}, so they flicker", "use a shorter chain.")
        else:
            yield Finding("refresh", "ok", text)
    elif computer.has_loaded("snd_bcm2835") and 18 in pinout_of(settings).controls:
        fix = "run: echo 'blacklist snd_bcm2835' | sudo tee /etc/modprobe.d/lifeled.conf && sudo reboot"
        yield Finding("audio", "warning", "onboard audio has the pulse timer, so the panels flicker", fix)
