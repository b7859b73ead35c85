"""Drivers that are installed but do not load, as after an upgrade of the system."""

import os
import sys

import pytest

from lifeled.daemon import buttons
from lifeled.settings.definitions import Settings
from tests.support.fake_pi import FakePi


def with_broken(pi, *modules):
    for module in modules:
        pi.write(f"/python/{module}.py", "raise ImportError('wrong ELF class')")
    return os.environ | {"PYTHONPATH": str(pi.computer.path("/python"))}


@pytest.mark.parametrize(
    ("model", "display", "module", "fix"),
    [
        ("4", "neopixel", "_rpi_ws281x", "--force-reinstall --no-deps rpi_ws281x"),
        ("5", "neopixel", "adafruit_raspberry_pi5_neopixel_write", "Pi5-Neopixel"),
        ("4", "apa102", "spidev", "--force-reinstall --no-deps spidev"),
        ("5", "hub75", "adafruit_blinka_raspberry_pi5_piomatter", "Pi5-Piomatter"),
        ("4", "hub75", "rgbmatrix", "docs/hub75.md"),
    ],
)
@pytest.mark.parametrize("command", ["doctor", "run"])
def test_a_displays_driver_is_named_with_its_fix(tmp_path, command, model, display, module, fix):
    pi = FakePi(tmp_path, model)
    pi.enable_spi()
    done = pi.lifeled(command, "--display", display, "--size", "32x16", env=with_broken(pi, module))
    said = done.stdout + done.stderr
    assert done.returncode == 1
    assert "Traceback" not in said
    assert f"{module} is installed, but does not load (wrong ELF class)" in said
    assert fix in said


def test_doctor_passes_the_buttons_only_while_one_library_loads(tmp_path):
    pi = FakePi(tmp_path)
    assert pi.lifeled("doctor", "--gpio", "on", env=with_broken(pi, "RPi/__init__")).returncode == 0
    done = pi.lifeled("doctor", "--gpio", "on", env=with_broken(pi, "gpiod"))
    assert done.returncode == 1
    assert "buttons: RPi.GPIO is installed, but does not load" in done.stdout


def test_the_table_runs_without_optional_buttons_whose_library_is_broken(tmp_path, monkeypatch, caplog):
    caplog.set_level("INFO", "lifeled")
    pi = FakePi(tmp_path, "5")
    pi.set(missing=["RPi.GPIO"])
    monkeypatch.setattr(buttons, "this_computer", lambda: pi.computer)
    monkeypatch.setitem(sys.modules, "gpiod", None)
    assert buttons.open_buttons(Settings(display="serial")) is None
    assert "Running without GPIO buttons" in caplog.text


def test_a_library_that_doctor_leaves_unloaded_is_explained_by_run(tmp_path):
    pi = FakePi(tmp_path)
    done = pi.lifeled("run", "--display", "neopixel", env=with_broken(pi, "neopixel"))
    assert done.returncode == 1
    assert done.stderr.endswith("a library does not load (wrong ELF class); install it again.\n")
