"""The real daemon, with the real libraries and their compiled drivers, on a Pi 4 and a Pi 5."""

import signal
import time

import pytest

from lifeled.connection import ask
from lifeled.places import user_socket
from tests.support.fake_pi import BOOT_CONFIG, FakePi, strip_bytes
from tests.support.system import lifeled, wait_for

RUN = ("run", "--display", "neopixel", "--size", "8x8", "--seed", "1", "--audition", "off")
LATCH = 280e-6
both_models = pytest.mark.parametrize("model", ["4", "5"])


def status():
    return ask(user_socket(), {"command": "status"})


def error_lines(done):
    assert "Traceback" not in done.stderr
    return done.stderr.partition("lifeled: ")[2].splitlines()


def shown_at(transfer):
    return transfer.start + len(strip_bytes(transfer)) * 10e-6 + LATCH


def assert_dark_and_released(pi):
    assert not any(pi.frames()[-1])
    assert not pi.held_pins()
    *_, before, last = pi.transfers()
    released = next(when for _, pin, when in pi.events("release") if pin == last.pin)
    assert last.start >= shown_at(before), "the black frame ran on from the one before"
    assert released >= shown_at(last), "the pin was let go during the black frame"


@pytest.mark.parametrize(
    ("model", "pin", "bus", "order"),
    [
        ("4", 12, "pwm", "GRB"),
        ("zero", 13, "pwm", "GRBW"),
        ("3", 21, "pcm", "RGB"),
        ("4", 10, "spidev0.0", "GRB"),
        ("5", 12, "pio", "BRG"),
        ("5", 5, "pio", "WRGB"),
    ],
)
def test_the_wire_carries_the_board_and_then_black(tmp_path, model, pin, bus, order):
    pi = FakePi(tmp_path, model)
    if pin == 10:
        pi.enable_spi()
    flags = [
        "--size=8x5",
        "--pattern=2o$obo$bo!",
        "--color=red",
        "--brightness=100",
        f"--color-order={order}",
    ]
    red = bytes(255 * (channel == "R") for channel in order)
    with pi.running(*RUN, *flags, f"--pin={pin}"):
        wait_for(pi.is_lit)
        rows = status()["rows"]
        cells = "".join(row[:: -1 if y % 2 else 1] for y, row in enumerate(rows))  # serpentine
        boat = b"".join(bytes(len(order)) if cell == "." else red for cell in cells)
        assert boat.count(255) == 5
        wait_for(lambda: pi.frames().count(boat) >= 2)  # a still frame is sent again
    assert {transfer[:2] for transfer in pi.transfers()} == {(bus, pin)}
    assert_dark_and_released(pi)


@pytest.mark.parametrize(
    ("model", "missing", "polarity", "library"),
    [
        ("4", [], "low", "RPi.GPIO"),
        ("zero", [], "high", "RPi.GPIO"),
        ("5", [], "low", "gpiod"),
        ("3", ["RPi.GPIO"], "high", "gpiod"),
    ],
)
def test_presses(tmp_path, model, missing, polarity, library):
    pi = FakePi(tmp_path, model)
    pi.set(missing=missing)

    def hold(pin, until):
        pi.connect(pin, {"low": "ground", "high": "3v3"}[polarity])
        seen = wait_for(lambda: until(now := status()) and now)
        pi.connect(pin, None)
        return seen

    with pi.running(*RUN, "--size=16x16", "--pattern=2o$2o!", "--polarity", polarity):
        wait_for(pi.is_lit)
        assert not status()["paused"]  # once it answers, it has seen the buttons up
        assert hold(22, lambda now: now["population"] != 4)["run"] == 1
        hold(27, lambda now: now["paused"])
        hold(17, lambda now: now["run"] > 1)
        pulled = dict.fromkeys((17, 27, 22), {"low": "up", "high": "down"}[polarity])
        assert pi.pulled_pins() == (pulled if library == "RPi.GPIO" else {})


@pytest.mark.parametrize(
    ("model", "stop"), [("4", signal.SIGINT), ("5", signal.SIGTERM), ("5", signal.SIGHUP)]
)
def test_a_signal_ends_dark_with_the_pins_released(tmp_path, model, stop):
    pi = FakePi(tmp_path, model)
    with pi.running(*RUN, "--size=32x24") as daemon:  # long enough to be on the wire when the signal comes
        wait_for(pi.is_lit)
        assert pi.held_pins() == {17, 18, 22, 27}
        daemon.send_signal(stop)
        assert daemon.wait(30) == 0
    assert_dark_and_released(pi)


@pytest.mark.parametrize(
    ("model", "part", "message"),
    [
        ("4", "write", "cannot write to the LEDs on GPIO 10"),
        ("5", "pins", "read the buttons"),
        ("4", "loop", "ZeroDivisionError"),
        ("5", "loop", "ZeroDivisionError"),
    ],
)
def test_a_failing_device_or_a_bug_ends_dark_with_the_pins_released(tmp_path, model, part, message):
    pi = FakePi(tmp_path, model)
    pi.enable_spi()
    with pi.running(*RUN, "--pin=10") as daemon:
        wait_for(pi.is_lit)
        pi.write(f"/broken/{part}", "raise")
        assert daemon.wait(30) == 1
        said = daemon.stderr.read()
    assert message in said
    assert part == "loop" or "Traceback" not in said
    assert_dark_and_released(pi)


@both_models
def test_a_second_daemon_is_refused_even_on_another_pin(tmp_path, model):
    pi = FakePi(tmp_path, model)
    with pi.running(*RUN) as first:
        wait_for(pi.is_lit)
        second = pi.lifeled(*RUN, "--pin=21", "--socket=none", "--gpio=off")
        assert first.poll() is None
    assert second.returncode == 1
    assert "another lifeled is driving these LEDs" in second.stderr
    assert {transfer.pin for transfer in pi.transfers()} == {18}


def test_the_pi_5_writer_takes_a_failed_write_for_success(tmp_path):
    """So the docs send users to dmesg. If a new writer raises instead, say that there."""
    pi = FakePi(tmp_path, "5")
    with pi.running(*RUN) as daemon:
        wait_for(pi.is_lit)
        broken = pi.write("/broken/write", "")
        wait_for(lambda: not broken.exists())
        sent = len(pi.transfers())
        wait_for(lambda: len(pi.transfers()) > sent + 1)
    assert daemon.returncode == 0


@both_models
def test_a_device_that_fails_to_open_is_not_written_to_again(tmp_path, model):
    """After a failed opening, a second write is a segmentation fault in rpi_ws281x."""
    pi = FakePi(tmp_path, model)
    device = {"4": "/dev/mem", "5": "/dev/pio0"}[model]
    pi.remove(device)
    pi.computer.path(device).mkdir()
    done = pi.lifeled(*RUN)
    assert (done.returncode, len(error_lines(done))) == (1, 1)
    assert "cannot open the LEDs on GPIO 18" in done.stderr
    assert not pi.held_pins()


@pytest.mark.parametrize(
    ("model", "facts", "flags", "exit_status", "message"),
    [
        ("4", {"root": False}, [], 1, "needs root; use sudo"),
        ("4", {"missing": ["_rpi_ws281x"]}, [], 1, "-m pip install rpi_ws281x"),
        ("4", {}, ["--pin=5"], 2, "cannot drive LEDs from GPIO 5"),
        ("4", {"busy_pins": [18]}, [], 1, "holds the pin"),
        ("4", {"busy_pins": [27]}, [], 1, 'buttons.pause is GPIO 27, which "w1" holds'),
        ("5", {"busy_pins": [27]}, [], 1, 'buttons.pause is GPIO 27, which "w1" holds'),
        ("5", {"root": False, "denied": ["/dev/pio0"]}, [], 1, "usermod -aG gpio"),
        ("5", {"missing": ["gpiod", "RPi.GPIO"]}, [], 1, "pip install 'gpiod>=2.2.2,<3'"),
    ],
)
def test_each_refusal_is_one_line_with_its_fix(tmp_path, model, facts, flags, exit_status, message):
    pi = FakePi(tmp_path, model)
    pi.set(**facts)
    done = pi.lifeled(*RUN, *flags)
    assert (done.returncode, len(error_lines(done))) == (exit_status, 1)
    assert message in done.stderr
    assert not pi.held_pins()


def test_off_a_pi():
    done = lifeled(*RUN)
    assert (done.returncode, len(error_lines(done))) == (1, 1)
    assert "this computer is not one; use --display" in done.stderr


def test_onboard_audio_is_warned_of_and_the_table_runs(tmp_path):
    pi = FakePi(tmp_path)
    pi.write(BOOT_CONFIG, "dtparam=audio=on")
    pi.write("/proc/modules", "snd_bcm2835 24576 0")
    with pi.running(*RUN) as daemon:
        wait_for(pi.is_lit)
        daemon.terminate()
        assert "blacklist snd_bcm2835" in daemon.stderr.read()


@pytest.mark.parametrize(
    ("name", "revision", "library"),
    [
        ("3 Model A Plus Rev 1.1", "9020e1", "rpi_ws281x"),
        ("Compute Module 4S Rev 1.0", "a03150", "rpi_ws281x"),
        ("Compute Module 0 Rev 1.0", "9021b0", "Adafruit-PlatformDetect"),
    ],
)
def test_doctor_finds_a_board_that_a_library_does_not_know(tmp_path, name, revision, library):
    pi = FakePi(tmp_path, "3")
    pi.name_board(f"Raspberry Pi {name}", revision)
    done = pi.lifeled("doctor", "--display=neopixel")
    assert done.returncode == 1
    assert f"{library} does not know the Raspberry Pi {name}" in done.stdout
    assert "--display serial" in done.stdout


def test_a_press_that_ends_within_one_long_spi_transfer_is_seen(tmp_path):
    pi = FakePi(tmp_path)
    pi.enable_spi(65536)

    def press_within_a_transfer():
        sent = len(pi.events("wire"))
        end = wait_for(lambda: pi.events("wire")[sent:])[-1][4]
        pi.connect(27, "ground")
        time.sleep(0.08)
        pi.connect(27, None)
        was_within = time.monotonic() < end
        time.sleep(0.1)
        is_paused = status()["paused"]
        ask(user_socket(), {"command": "resume"})
        return was_within and is_paused

    with pi.running(*RUN, "--pin=10", "--size=72x72", "--max-milliamps=9000"):  # 0.2 s a transfer
        wait_for(pi.is_lit)
        wait_for(press_within_a_transfer)  # a busy computer may need a second try
