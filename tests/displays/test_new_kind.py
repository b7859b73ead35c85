"""A kind that lifeled has never heard of works in every command, given only its line in the registry."""

import json
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from lifeled.places import SYSTEM_CONFIG
from tests.support.fake_pi import BOOT_CONFIG, FakePi
from tests.support.system import ROOT, lifeled, running, wait_for

WITH_DOTS = [sys.executable, "-m", "tests.displays.dots"]
BOAT = ["--display", "dots", "--size", "8x5", "--pattern", "2o$obo$bo!"]
BLACK = "00" * 5


def with_dots(*arguments, answers=""):
    command = [*WITH_DOTS, *map(str, arguments)]
    return subprocess.run(command, input=answers, capture_output=True, text=True, timeout=120, cwd=ROOT)


def lit(frame):
    """Return the rows of an 8-wide frame that have dots, as text moved to the left."""
    rows = [f"{byte:08b}" for byte in bytes.fromhex(frame) if byte]
    left = min((row.index("1") for row in rows), default=0)
    return [row[left:].rstrip("0") for row in rows]


@pytest.fixture
def device(tmp_path):
    return tmp_path / "dots"


def frames(device):
    return device.read_text().split() if device.exists() else []


def test_without_its_line_it_is_refused():
    done = lifeled("run", *BOAT)
    assert (done.returncode, "use terminal, neopixel, " in done.stderr) == (2, True)


def test_run(device):
    with running("run", *BOAT, "--dots-file", device, program=WITH_DOTS, cwd=ROOT) as process:
        wait_for(lambda: ["11", "101", "01"] in map(lit, frames(device)))
        status = json.loads(lifeled("ctl", "status", "--json").stdout)
        process.terminate()
        assert process.wait(30) == 0
    assert (status["display"], status["milliamps"], status["max_milliamps"]) == ("dots", 22, 507)
    assert frames(device)[-1] == BLACK


def test_simulate_traces_its_bytes_and_opens_nothing(device, tmp_path):
    config = tmp_path / "t.toml"
    config.write_text(f'display.dots_file = "{device}"')
    outputs = ["--trace", "-", "--png", tmp_path / "p.png"]
    done = with_dots("simulate", *BOAT, "--config", config, "--seconds", 1, *outputs)
    last = json.loads(done.stdout.splitlines()[-1])
    assert (lit(last["leds"]), last["milliamps"]) == (["11", "101", "01"], 22)
    red, green, blue = np.asarray(Image.open(tmp_path / "p.png").convert("RGB")).max(axis=(0, 1))
    assert red > 200 > max(green, blue)  # decoded from the bytes, which have only red
    assert not device.exists()


def test_its_own_power_model_sets_the_least_budget():
    assert with_dots("simulate", *BOAT, "--seconds", 0, "--max-milliamps", 7).returncode == 0
    assert "below the 7 mA" in with_dots("simulate", *BOAT, "--max-milliamps", 6).stderr


def test_off(device):
    done = with_dots("off", "--display", "dots", "--size", "8x5", "--dots-file", device)
    assert (done.returncode, frames(device)) == (0, [BLACK])


def test_doctor(tmp_path):
    pi = FakePi(tmp_path)
    pi.write(BOOT_CONFIG, "dtoverlay=w1-gpio,gpiopin=5")
    done = with_dots("--on-pi", pi.root, "doctor", "--display", "dots", "--fps", 30)
    assert done.returncode == 1
    for words in ("/dev/dots0 is missing", "display.latch is GPIO 5", "buy quicker dots", "all white, 775"):
        assert words in done.stdout
    pi.write("/dev/dots0", "")
    assert with_dots("--on-pi", pi.root, "doctor", "--display", "dots", "--latch", 6).returncode == 0
    clash = with_dots("--on-pi", pi.root, "doctor", "--display", "dots", "--latch", 17)
    assert "buttons.fill and display.latch are both GPIO 17" in clash.stdout


def test_setup(device, tmp_path):
    config = tmp_path / "t.toml"
    done = with_dots("setup", "--config", config, answers=f"some dots\n{device}\n8x7\n2 A\nyes\n")
    assert done.returncode == 0, done.stdout + done.stderr
    assert frames(device)[-2:] == ["813c2038202083", "00" * 7]  # the letter F with its marks, then black
    device.unlink()
    assert (with_dots("off", "--config", config).returncode, frames(device)) == (0, ["00" * 7])


def test_the_unit(tmp_path):
    pi = FakePi(tmp_path)
    pi.write(SYSTEM_CONFIG, 'display.type = "dots"\nbuttons.gpio = "off"')
    lines = set(with_dots("--on-pi", pi.root, "service", "install", "--dry-run").stdout.split())
    assert {"User=lifeled", "SupplementaryGroups=spi", "Wants=modprobe@dots.service"} <= lines
    assert [line for line in lines if line.startswith("DeviceAllow")] == ["DeviceAllow=/dev/dots0"]
