"""MAX7219 and APA102 on the real spidev, under the real commands."""

import pytest

from lifeled.cli.doctor import examine
from lifeled.connection import ask
from lifeled.displays.kind import kind_of
from lifeled.places import SYSTEM_CONFIG, user_socket
from lifeled.system.config import load_settings
from lifeled.system.units import privilege_lines, service_needs
from tests.support.fake_pi import FakePi
from tests.support.matrix import Matrix
from tests.support.panels import Modules, dotstars
from tests.support.system import wait_for
from tests.support.tables import cells_of

STILL = ("--seed", "1", "--audition", "off", "--rule", "B/S012345678")
SIZES = {"max7219": "32x8", "apa102": "40x30"}  # the second is more than spidev's buffer holds
both_kinds = pytest.mark.parametrize("display", SIZES)


@pytest.fixture
def pi(tmp_path):
    pi = FakePi(tmp_path)
    pi.enable_spi()
    return pi


def lit(pi, display):
    """Return the places that are lit after all that has gone out."""
    sent = [transfer.data for transfer in pi.transfers()]
    if display == "max7219":
        modules = Modules()
        for data in sent:
            modules.take(data)
        return set(modules.lit()) if len(sent) > 12 else set()
    if not sent or len(sent) % 2:
        return None
    leds = dotstars(b"".join(sent[-2:]), 1200)
    return {place for place, led in zip(Matrix((40, 30)).places(), leds, strict=True) if any(led)}


def run(pi, display, *more):
    return pi.running("run", "--display", display, "--size", SIZES[display], *STILL, *more)


@both_kinds
def test_the_wire_has_the_board_and_ends_black(pi, display):
    with run(pi, display) as process:
        wait_for(lambda: lit(pi, display))
        cells = cells_of(ask(user_socket(), {"command": "status"})["rows"])
        wait_for(lambda: lit(pi, display) == cells)
        second = pi.lifeled("off", "--display", display)
        process.terminate()
        assert process.wait(30) == 0
    assert lit(pi, display) == set()
    if display == "apa102":  # the clock is set, so a frame takes as long as doctor says, less its margin
        settings = load_settings(None, {"display": display, "size": SIZES[display]})
        seconds = min(each.end - each.start for each in pi.transfers()[::2]) * 4883 / 4096
        assert seconds * kind_of(settings, None).frame_limit().fps == pytest.approx(8 / 9, rel=0.05)
    assert (second.returncode, "another lifeled" in second.stderr) == (1, True)


@both_kinds
def test_off_after_a_kill_and_with_a_broken_config(pi, display):
    with run(pi, display) as process:
        wait_for(lambda: lit(pi, display))
        process.kill()
    config = pi.write("/t", 'panels.size = "7x7"\npanels.rotations = [90]\nmatrix.color_order = "GRBW"')
    assert (
        pi.lifeled("off", "--display", display, "--size", SIZES[display], "--config", config).returncode == 0
    )
    assert lit(pi, display) == set()


def test_modes_are_set_again_and_a_failed_write_ends_black(pi):
    with run(pi, "max7219") as process:
        wait_for(lambda: [transfer.data for transfer in pi.transfers()].count(b"\x0f\0" * 4) > 1)
        pi.write("/broken/write", "")
        assert process.wait(30) == 1
        assert "cannot write to /dev/spidev0.0: Input/output error; run" in process.stderr.read()
    assert lit(pi, "max7219") == set()


@pytest.mark.parametrize(
    ("facts", "words"),
    [
        ({"missing": ["spidev"]}, "pip install spidev"),
        ({"root": False, "denied": ["/dev/spidev0.0"]}, "usermod -aG spi"),
        (None, "dtparam=spi=on | sudo tee"),
    ],
)
def test_doctor_and_run_name_the_fix(pi, facts, words):
    settings = load_settings(None, {"display": "apa102"})
    assert {finding.level for finding in examine(pi.computer, settings)} == {"ok"}
    pi.set(**facts) if facts else pi.remove("/dev/spidev0.0")
    (fault,) = [finding for finding in examine(pi.computer, settings) if finding.level == "fault"]
    done = pi.lifeled("run", "--display", "apa102")
    assert words in fault.fix
    assert (done.returncode, done.stderr.splitlines()[-1]) == (1, f"lifeled: {fault}")


@both_kinds
def test_the_unit_has_only_the_bus(pi, display):
    config = pi.write(SYSTEM_CONFIG, f'display.type = "{display}"\nbuttons.gpio = "off"')
    assert privilege_lines(service_needs(pi.computer, load_settings(config))) == [
        *("User=lifeled", "Group=lifeled", "SupplementaryGroups=spi", "CapabilityBoundingSet="),
        *("DevicePolicy=closed", "DeviceAllow=/dev/spidev0.0 rw", "RestrictAddressFamilies=AF_UNIX"),
    ]
