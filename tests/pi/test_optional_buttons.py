"""When the pins are left alone."""

import sys

import pytest

from lifeled.daemon import buttons
from lifeled.errors import DeviceError
from lifeled.pi.computer import Computer
from lifeled.settings.definitions import Settings
from tests.support.fake_pi import FakePi


@pytest.fixture
def pi(tmp_path, monkeypatch):
    pi = FakePi(tmp_path)
    pi.set(root=False, denied=["/dev/gpiochip0"])
    monkeypatch.setattr(buttons, "this_computer", lambda: pi.computer)
    return pi


def test_off_a_pi_nothing_is_imported_or_said(tmp_path, monkeypatch, caplog):
    caplog.set_level("INFO", "lifeled")
    monkeypatch.setattr(buttons, "this_computer", lambda: Computer(tmp_path))
    before = set(sys.modules)
    assert buttons.open_buttons(Settings(display="serial")) is None
    assert (set(sys.modules), caplog.messages) == (before, [])
    with pytest.raises(DeviceError, match="need a Raspberry Pi"):
        buttons.open_buttons(Settings(gpio="on"))


def test_optional_buttons_that_cannot_be_read_are_mentioned_once(pi, caplog):
    caplog.set_level("INFO", "lifeled")
    assert buttons.open_buttons(Settings(display="terminal")) is None
    assert buttons.open_buttons(Settings(display="serial")) is None
    assert ["usermod -aG gpio" in message for message in caplog.messages] == [True]
    with pytest.raises(DeviceError, match="usermod -aG gpio"):
        buttons.open_buttons(Settings(display="neopixel"))


@pytest.mark.parametrize(
    "changes", [{"gpio": "off"}, dict.fromkeys(["button_fill", "button_pause", "button_glider"])]
)
def test_no_buttons_wanted(pi, changes):
    assert buttons.open_buttons(Settings(display="neopixel", **changes)) is None


@pytest.mark.parametrize(
    ("name", "generation"),
    [
        ("Zero 2 W", 1),
        ("Model B Plus", 1),
        ("400", 4),
        ("Compute Module 4", 4),
        ("500", 5),
        ("Compute Module 5", 5),
    ],
)
def test_generations(pi, name, generation):
    pi.write("/proc/device-tree/model", f"Raspberry Pi {name} Rev 1.0\0")
    assert pi.computer.generation == generation
