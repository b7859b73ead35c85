"""The committed diagrams, the committed configs and the firmware name the same pins."""

import json
import re
from xml.etree import ElementTree

import pytest

from hardware.tools.builds import BUTTONS, HARDWARE
from hardware.tools.sizing import fill_draw, plan
from lifeled.displays.kind import kind_of
from lifeled.system.config import load_settings
from tests.support.system import ROOT, lifeled

SIZES = ("8x8", "16x16", "32x8")
HEADER_PIN_OF_GPIO = {17: 11, 18: 12, 27: 13, 22: 15}


def firmware_constant(name):
    sketch = (ROOT / "firmware/lifeled/lifeled.ino").read_text()
    (value,) = re.findall(rf"^\s*(?:#define\s+{name}\s+|const.*\s{name}\s*=\s*)(\d+)", sketch, re.MULTILINE)
    return int(value)


def labels(diagram):
    texts = ElementTree.parse(HARDWARE / "images" / f"{diagram}.svg").findall(".//{*}text")
    return [("".join(text.itertext()), float(text.get("x")), float(text.get("y"))) for text in texts]


def number_beside(diagram, label, pattern):
    """Read the picture as a maker does: along a label's row, to the nearest text like `pattern`."""
    found = labels(diagram)
    ((x, y),) = [(x, y) for words, x, y in found if words == label]
    row = [(abs(at - x), re.fullmatch(pattern, words)) for words, at, level in found if abs(level - y) < 9]
    return min((distance, int(match[1])) for distance, match in row if match)[1]


@pytest.mark.parametrize("size", SIZES)
def test_pi_config_agrees_with_the_diagrams(size):
    settings = load_settings(HARDWARE / "configs" / f"pi-{size}.toml")
    assert settings.display == "neopixel"
    assert settings.button_pins == {name: number_beside("pi-direct", name, r"GPIO(\d+)") for name in BUTTONS}
    assert kind_of(settings).pin == number_beside("pi-direct", "DIN", r"GPIO(\d+)")
    uses = {f"{name} button": pin for name, pin in settings.button_pins.items()}
    for use, gpio in (uses | {"LED data, to U1 pin 2": kind_of(settings).pin}).items():
        assert number_beside("pi-header", use, r"GPIO(\d+)") == gpio
        assert number_beside("pi-header", use, r"(\d+)") == HEADER_PIN_OF_GPIO[gpio]
        assert number_beside("pi-direct", f"GPIO{gpio}", r"(\d+)") == HEADER_PIN_OF_GPIO[gpio]


def test_nano_diagram_agrees_with_the_firmware():
    assert number_beside("pi-nano", "DIN", r"D(\d+)") == firmware_constant("LED_PIN")
    for name in BUTTONS:
        assert number_beside("pi-nano", name, r"D(\d+)") == firmware_constant(f"{name.upper()}_PIN")


@pytest.mark.parametrize("size", SIZES)
def test_nano_config_agrees_with_the_firmware(size):
    path = HARDWARE / "configs" / f"nano-{size}.toml"
    settings = load_settings(path)
    assert (settings.display, kind_of(settings).protocol, settings.gpio) == (
        "serial",
        "lifeled",
        "off",
    )
    assert kind_of(settings).baud_rate == firmware_constant("BAUD")
    for name, constant in {"pin": "LED", "fill": "FILL", "pause": "PAUSE", "glider": "GLIDER"}.items():
        assert re.findall(rf"{name} D(\d+)", path.read_text()) == [str(firmware_constant(f"{constant}_PIN"))]


@pytest.mark.parametrize("path", sorted(HARDWARE.glob("configs/*")), ids=lambda path: path.name)
def test_config_has_its_size_and_the_budget_of_its_fuse(path):
    settings = load_settings(path)
    assert path.stem.endswith("-{}x{}".format(*settings.size))
    assert kind_of(settings).budget == plan(settings.led_count).max_milliamps


def peak_draw(config, brightness):
    """Return the most that the daemon's own bytes draw in the first second of a white fill."""
    options = "--color", "white", "--brightness", brightness, "--seed", 1, "--seconds", 1, "--trace", "-"
    result = lifeled("simulate", "--config", HARDWARE / "configs" / config, *options)
    assert result.returncode == 0, result.stderr
    frames = [bytes.fromhex(json.loads(line)["leds"]) for line in result.stdout.splitlines()]
    return max(len(frame) / 3 + sum(frame) * 20 / 255 for frame in frames)


def test_the_daemon_draws_what_the_tables_say_and_stays_under_the_fuse():
    assert peak_draw("pi-16x16.toml", 40) == pytest.approx(fill_draw(256, 40), rel=0.2)
    assert 2500 < peak_draw("nano-32x8.toml", 100) <= 3000
