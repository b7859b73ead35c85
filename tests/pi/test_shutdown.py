import pytest

from lifeled.system.config import load_settings
from lifeled.system.doctor import examine
from tests.support.fake_pi import BOOT_CONFIG, FakePi


@pytest.mark.parametrize(
    ("model", "lines", "flags", "level", "words"),
    [
        ("4", "dtoverlay=gpio-shutdown", {}, "ok", "GPIO 3 shuts the Pi down; a second press starts it"),
        ("5", "dtoverlay=gpio-shutdown", {}, "ok", "cannot start the Pi again"),
        ("4", "dtoverlay=gpio-shutdown,gpio_pin=26,debounce=1000", {}, "ok", "GPIO 26"),
        ("4", "dtparam=i2c_arm=on\ndtoverlay=gpio-shutdown", {}, "fault", "dtparam=i2c_arm=on also uses"),
        ("4", "dtoverlay=gpio-shutdown,gpio_pin=17", {}, "fault", "buttons.fill also uses"),
        ("4", "dtoverlay=gpio-shutdown,gpio_pin=18", {}, "fault", "display.pin also uses"),
        ("4", "dtoverlay=gpio-shutdown,gpio_pin=11", {"pin": 10}, "fault", "GPIO 11"),
        ("4", "dtoverlay=gpio-shutdown,gpio_pin=37", {}, "fault", "0 to 27"),
        ("4", "dtoverlay=gpio-shutdown,gpiopin=26", {}, "fault", "write gpio_pin"),
    ],
)
def test_doctor_checks_the_shutdown_buttons_pin(tmp_path, model, lines, flags, level, words):
    pi = FakePi(tmp_path, model)
    pi.write(BOOT_CONFIG, lines)
    findings = examine(pi.computer, load_settings(None, {"display": "neopixel"} | flags))
    (found,) = [finding for finding in findings if finding.topic == "shutdown button"]
    assert (found.level, words in str(found)) == (level, True)
