"""The real daemon, with the real neopixel, Blinka and gpiod, on a Pi 4 and a Pi 5."""

import signal
import time

import pytest

from lifeled.client.blocking import ask
from lifeled.places import user_socket
from tests.support.fake_pi import BOOT_CONFIG, FakePi
from tests.support.system import lifeled, wait_for

RUN = ("run", "--display", "neopixel", "--size", "8x8", "--seed", "1", "--audition", "off")
BLACK = bytes(64 * 3)
both_models = pytest.mark.parametrize("model", ["4", "5"])


def status():
    return ask(user_socket(), {"command": "status"})


def error_lines(done):
    assert "Traceback" not in done.stderr
    return done.stderr.partition("lifeled: ")[2].splitlines()


def assert_dark_and_released(pi):
    assert pi.frames()[-1] == BLACK
    assert not pi.held_pins()
    events = [event[:2] for event in pi.events()]
    assert ["frame", 18] not in events[events.index(["release", 18]) :]


@pytest.mark.parametrize(("model", "order"), [("4", "GRB"), ("4", "GRBW"), ("5", "BRG"), ("5", "WRGB")])
def test_the_bytes_that_reach_the_strip(tmp_path, model, order):
    pi = FakePi(tmp_path, model)
    flags = ["--size=4x4", "--pattern=2o$2o!", "--color=red", "--brightness=100", f"--color-order={order}"]
    red = bytes(255 * (channel == "R") for channel in order)
    block = b"".join(red if led in (5, 6, 9, 10) else bytes(len(order)) for led in range(16))
    with pi.running(*RUN, *flags, "--pin=12"):
        wait_for(lambda: pi.frames().count(block) >= 2)  # a still frame is sent again
    assert {event[1] for event in pi.events("frame")} == {12}
    # Blinka would restart DMA for each new buffer.
    assert len(pi.events("init")) == len(pi.events("fini")) == (model == "4")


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
        time.sleep(0.3)  # the daemon must have seen it up
        pi.connect(pin, {"low": "ground", "high": "3v3"}[polarity])
        seen = wait_for(lambda: until(now := status()) and now)
        pi.connect(pin, None)
        return seen

    with pi.running(*RUN, "--size=16x16", "--pattern=2o$2o!", "--polarity", polarity):
        wait_for(pi.is_lit)
        assert not status()["paused"]
        assert hold(22, lambda now: now["population"] != 4)["run"] == 1
        hold(27, lambda now: now["paused"])
        hold(17, lambda now: now["run"] > 1)
    assert {pin: used for _, pin, used in pi.events("claim") if pin != 18} == dict.fromkeys(
        (17, 27, 22), library
    )


@both_models
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP], ids=lambda stop: stop.name)
def test_a_signal_ends_dark_with_the_pins_released(tmp_path, model, stop):
    pi = FakePi(tmp_path, model)
    with pi.running(*RUN) as daemon:
        wait_for(pi.is_lit)
        assert pi.held_pins() == {17, 18, 22, 27}
        daemon.send_signal(stop)
        assert daemon.wait(30) == 0
    assert_dark_and_released(pi)


@both_models
@pytest.mark.parametrize(
    ("part", "message"),
    [("write", "writing to the LEDs"), ("pins", "read the buttons"), ("loop", "ZeroDivisionError")],
)
def test_a_failing_device_or_a_bug_ends_dark_with_the_pins_released(tmp_path, model, part, message):
    pi = FakePi(tmp_path, model)
    with pi.running(*RUN) as daemon:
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
    assert {event[1] for event in pi.events("frame")} == {18}


@both_models
def test_a_device_that_fails_to_open_is_not_written_to_again(tmp_path, model):
    pi = FakePi(tmp_path, model)
    pi.set(init_error=-9)
    done = pi.lifeled(*RUN)
    assert (done.returncode, len(error_lines(done))) == (1, 2)
    assert {"4": "Failed to create mailbox", "5": "Failed to open PIO"}[model] in done.stderr
    assert not pi.events("crash")
    assert not pi.held_pins()


@pytest.mark.parametrize(
    ("model", "facts", "flags", "exit_status", "message"),
    [
        ("4", {"root": False}, [], 1, "needs root; use sudo"),
        ("4", {"missing": ["_rpi_ws281x"]}, [], 1, "-m pip install rpi_ws281x"),
        ("4", {}, ["--pin=5"], 2, "cannot drive LEDs from GPIO 5"),
        ("4", {"busy_pins": [18]}, [], 1, "holds the pin"),
        ("5", {"busy_pins": [27]}, [], 1, "holds a button's pin"),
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
