import re

import pytest

from lifeled.cli.doctor import examine
from lifeled.system.config import load_settings
from tests.support.fake_pi import BOOT_CONFIG, FakePi
from tests.support.system import ROOT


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


def shutdown_findings(pi, line, **flags):
    pi.write(BOOT_CONFIG, f"dtparam=i2c_arm=on\ndtoverlay=gpio-shutdown{line}")
    findings = examine(pi.computer, load_settings(None, flags))
    return [finding for finding in findings if finding.topic in ("shutdown button", "power key")]


@pytest.mark.parametrize(
    ("flags", "pin"),
    [
        ({"display": "hub75"}, 10),
        ({"display": "hub75", "pinout": "regular"}, 26),
        ({"display": "sense-hat"}, 26),
        ({"display": "max7219"}, 26),
    ],
)
def test_the_pin_that_doctor_and_the_manual_advise_is_free(tmp_path, flags, pin):
    pi = FakePi(tmp_path)
    (clash,) = shutdown_findings(pi, "", **flags)
    assert f"gpio_pin={pin}," in clash.fix
    assert str(pin) in re.findall(r"gpio_pin=(\d+)", (ROOT / "docs/gift.md").read_text())
    assert [found.level for found in shutdown_findings(pi, f",gpio_pin={pin}", **flags)] == ["ok"]


def test_a_desktop_takes_the_press(tmp_path):
    pi = FakePi(tmp_path)
    pi.write("/etc/xdg/autostart/pwrkey.desktop", "")
    _, note = shutdown_findings(pi, ",gpio_pin=26")
    assert (note.level, "pwrkey.desktop.off" in note.fix) == ("warning", True)
