"""The Sense HAT under the real commands."""

import pytest

from lifeled.cli.doctor import examine
from lifeled.connection import ask
from lifeled.places import SYSTEM_CONFIG, user_socket
from lifeled.system.config import load_settings
from lifeled.system.units import service_needs
from tests.support.fake_pi import FakePi
from tests.support.panels import DOWN, LEFT, MIDDLE, SenseHat
from tests.support.system import wait_for
from tests.support.tables import cells_of

RUN = ("run", "--display", "sense-hat", "--seed", "1", "--audition", "off", "--rule", "B/S012345678")


@pytest.fixture
def pi(tmp_path):
    return FakePi(tmp_path)


def status():
    return ask(user_socket(), {"command": "status"})


def test_a_turned_hat_shows_the_board_obeys_its_joystick_and_ends_black(pi):
    hat = SenseHat(pi)
    with pi.running(*RUN, "--rotate", "90") as process:
        wait_for(lambda: 0 < len(hat.lit()) < 64)
        cells = cells_of(status()["rows"])
        wait_for(lambda: {(7 - y, x) for x, y in hat.lit()} == cells)
        # Turned clockwise, the HAT's left is up, and its down is left.
        for key, name, value in [(LEFT, "brightness", 50), (DOWN, "run", 2), (MIDDLE, "paused", True)]:
            hat.flick(key)
            wait_for(lambda name=name, value=value: status()[name] == value)
        process.terminate()
        assert process.wait(30) == 0
    assert hat.framebuffer.read_bytes() == bytes(128)
    assert pi.computer.read("/dev/fb0") == "~" * 128
    assert not pi.events("claim")


def test_off_with_a_wrong_size_and_no_joystick(pi):
    hat = SenseHat(pi)
    pi.remove("/sys/class/input/event1/device/name")
    assert pi.lifeled("off", "--display", "sense-hat", "--size", "3x3").returncode == 0
    assert hat.framebuffer.read_bytes() == bytes(128)


def test_doctor_and_the_unit(pi):
    settings = load_settings(None, {"display": "sense-hat"})

    def troubles():
        return "\n".join(
            f"{each.level} {each}" for each in examine(pi.computer, settings) if each.level != "ok"
        )

    assert "dtoverlay=rpi-sense" in troubles()
    done = pi.lifeled(*RUN)
    assert (done.returncode, "found no Sense HAT; with the Pi off" in done.stderr) == (1, True)
    SenseHat(pi)
    assert not troubles()
    pi.set(root=False, denied=["/dev/fb1", "/dev/input/event1"])
    assert all(words in troubles() for words in ("-aG video", "warning this user may not", "-aG input"))
    needs = service_needs(pi.computer, settings)
    assert (needs.root, needs.network, needs.groups) == (False, False, ("video", "input"))


def test_setup_turns_the_picture_upright(pi):
    hat = SenseHat(pi)
    pi.write(
        SYSTEM_CONFIG, '[display]\ntype = "neopixel"\n[matrix]\nsize = "32x16"\n[panels]\nsize = "16x16"\n'
    )
    done = pi.lifeled("setup", input="sense hat\nno\nupside down\nno\nmirrored\nno\nright\nyes\n")
    assert done.returncode == 0, done.stdout + done.stderr
    settings = load_settings(pi.computer.path(SYSTEM_CONFIG))
    assert (settings.display, settings.size, settings.gpio) == ("sense-hat", (8, 8), "off")
    assert (settings.rotate, settings.mirror) == (90, True)
    assert settings.source_of("gpio") == "default", "it would stay off for the next display"
    assert not hat.lit()
