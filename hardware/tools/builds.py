"""The builds: which panels, which pins, and the config file of each."""

from pathlib import Path

from hardware.tools.sizing import plan
from lifeled.displays.neopixel import NeoPixelKind
from lifeled.displays.serial import DEFAULT_BAUD
from lifeled.settings.definitions import Settings

HARDWARE = Path(__file__).parents[1]
PANELS = ((8, 8), (16, 16), (32, 8))
BUTTONS = ("fill", "pause", "glider")
PI_PINS = {"data": NeoPixelKind.pin, **Settings().button_pins}
NANO_PINS = {"data": 6, "fill": 2, "pause": 3, "glider": 4}

# The Pi's header from pin 1 to pin 40; a number is a GPIO.
HEADER = (
    *(
        "3.3 V",
        "5 V",
        2,
        "5 V",
        3,
        "GND",
        4,
        14,
        "GND",
        15,
        17,
        18,
        27,
        "GND",
        22,
        23,
        "3.3 V",
        24,
        10,
        "GND",
    ),
    *(9, 25, 11, 8, "GND", 7, 0, 1, 5, "GND", 6, 12, 13, "GND", 19, 16, 26, 20, "GND", 21),
)
BUTTON_GROUND_PIN, LED_GROUND_PIN = 9, 14


def header_pin(gpio: int) -> int:
    return HEADER.index(gpio) + 1


def config_text(controller: str, width: int, height: int) -> str:
    """Return the config file for `controller`, "pi" or "nano", and one panel."""
    power = plan(width * height)
    if controller == "pi":
        driver = "on the Pi's own pins"
        display = f'type = "neopixel"\npin = {PI_PINS["data"]}'
        buttons = "# GPIO numbers, not header pin numbers.\n"
        buttons += "\n".join(f"{name} = {PI_PINS[name]}" for name in BUTTONS)
    else:
        driver = f"on pin D{NANO_PINS['data']} of a Nano"
        display = f'type = "serial"\nport = "auto"\nprotocol = "lifeled"\nbaud = {DEFAULT_BAUD["lifeled"]}'
        pins = ", ".join(f"{name} D{NANO_PINS[name]}" for name in BUTTONS)
        buttons = f'# They are on the Nano: {pins}.\ngpio = "off"'
    return f"""\
# One {width}x{height} panel {driver}.

[matrix]
size = "{width}x{height}"
# Panels differ in these four; `lifeled setup` finds yours.
wiring = "serpentine"
first_corner = "top-left"
direction = "{"columns" if width > height else "rows"}"
color_order = "GRB"

[light]
brightness = {Settings.brightness:g}
# For a {power.supply_amps} A supply, a {power.fuse_amps} A fuse and {power.feed_awg} AWG wire. \
Raise it only together with them.
max_milliamps = {power.max_milliamps}

[display]
{display}

[buttons]
{buttons}
"""
