"""The real daemon on HUB75 panels: over the real PioMatter, and over an emulator of hzeller's library."""

import os
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest

from lifeled.connection import ask
from lifeled.displays.hub75.panels import Chain
from lifeled.errors import DeviceError
from lifeled.places import SYSTEM_CONFIG, user_socket
from lifeled.system.config import load_settings
from tests.support import hub75
from tests.support.fake_pi import FakePi
from tests.support.matrix import Matrix
from tests.support.system import wait_for
from tests.system.test_setup_command import PIPES, assert_describes, converse

RUN = ("run", "--display=hub75", "--audition=off", "--fade=0")
BOAT_AND_BLOCK = "2o5b2o$obo4b2o$bo!"  # still, and like no mirror or turn of itself
WITH_EMULATOR = {"PYTHONPATH": str(Path(__file__).parent)}


def chain_of(size, **flags):
    return Chain(load_settings(None, {"display": "hub75", "size": size, **flags}))


def status():
    def answer():
        with suppress(DeviceError):  # the socket exists a moment before it listens
            return ask(user_socket(), {"command": "status"})

    return wait_for(answer)


def board():
    return np.array([[cell == "O" for cell in row] for row in status()["rows"]])


def settled(pi, pinout, rows, looks_right, chains=1):
    """Return the LEDs' shares of the time and the refresh rate, once the picture stands still."""
    seen = []

    def is_settled():
        seen.append(hub75.seen_on(pi, pinout, rows, chains))
        is_same = len(seen) > 1 and seen[-2] and (seen[-1][0] == seen[-2][0]).all()
        return is_same and looks_right(seen[-1][0])

    wait_for(is_settled)
    return seen[-1]


def assert_dark_before_release(pi, pinout, rows):
    events = pi.events()
    last_claim = max(at for at, event in enumerate(events) if event[0] == "claim" and event[2] == "PIO")
    released = next(
        at
        for at, event in enumerate(events)
        if at > last_claim and event[:2] == ["release", hub75.RIBBONS[pinout].enable]
    )
    last = [event for event in events[:released] if event[0] == "wire"][-1]
    assert not hub75.watch([bytes.fromhex(last[5])], pinout, rows)[0].any()
    assert not hub75.watch([pi.transfers()[-1].data], pinout, rows)[0].any()
    assert not pi.held_pins()


def stacked(cells):
    """Two panels, of which the upper takes the cable and the lower hangs upside down."""
    return np.hstack([cells[32:][::-1, ::-1], cells[:32]])


@pytest.mark.parametrize(
    ("pinout", "flags", "chain", "on_chain", "buttons"),
    [
        ("adafruit", "--size=32x16", chain_of("32x16"), np.array, {19, 25, 9}),
        ("regular", "--size=128x64", chain_of("128x64"), np.array, {16, 20, 21}),
        (
            "adafruit",
            "--size=64x64 --panel-size=64x32 --panel-rotations=0,180",
            chain_of("128x32"),
            stacked,
            {19, 25, 9},
        ),
    ],
)
def test_the_panels_show_the_board_and_then_black(tmp_path, pinout, flags, chain, on_chain, buttons):
    pi = FakePi(tmp_path, "5")
    look = (f"--pattern={BOAT_AND_BLOCK}", "--color=#ff8000", "--brightness=100")
    with pi.running(*RUN, *look, *flags.split(), f"--pinout={pinout}") as daemon:
        wait_for(user_socket().exists)
        cells = on_chain(board())
        light, hertz = settled(pi, pinout, chain.rows, lambda light: (light.any(axis=2) == cells).all())
        # PioMatter takes every spare pin of the regular wiring, so the buttons must claim theirs after it.
        assert {pin for _, pin, by in pi.events("claim")[-3:] if by == "gpiod"} == buttons
    assert daemon.returncode == 0
    red, green, blue = light[cells].T
    assert cells.sum() == 9
    assert not blue.any()
    assert green / red == pytest.approx((128 / 255) ** 2.2, abs=0.025), "gamma must be applied once"
    assert chain.refresh_hertz() == pytest.approx(hertz, rel=0.005)
    assert_dark_before_release(pi, pinout, chain.rows)


def test_piomatter_drives_parallel_chains_of_folded_panels_whose_chips_need_setting_up(tmp_path):
    pi, pattern = FakePi(tmp_path, "5"), f"--pattern={BOAT_AND_BLOCK[:-1]}20$2o40b2o$2o40b2o!"
    flags = (
        "--size=64x32 --panel-size=32x16 --pinout=regular --parallel=2 --multiplexing=1 --panel-type=FM6126A"
    )
    with pi.running(*RUN, *flags.split(), pattern, "--brightness=100"):
        wait_for(user_socket().exists)
        # In each half of a panel, the lower four rows are shifted in before the upper four.
        halves = board().reshape(4, 2, 4, 2, 32)[:, ::-1]  # half, band, row, panel, column
        long_rows = halves.transpose(0, 2, 3, 1, 4).reshape(16, 128)
        _, hertz = settled(pi, "regular", 8, lambda light: (light.any(axis=2) == long_rows).all(), chains=2)
    chain = chain_of("64x32", pinout="regular", parallel=2, multiplexing=1)
    assert chain.refresh_hertz() == pytest.approx(hertz, rel=0.005)
    pins, levels = {}, []
    for _, changes in pi.events("drive"):
        pins |= changes
        levels.append(sum(level << int(pin) for pin, level in pins.items()))
    assert hub75.registers_written(levels, "regular") == {11: "0111111111111111", 12: "0000000001000000"}


def test_the_budget_holds_on_the_wire_even_for_the_shortest_pulses(tmp_path):
    pi = FakePi(tmp_path, "5")
    all_on = ("--size=32x16", f"--pattern={'32o$' * 16}!", "--rule=B/S8", "--color=white", "--brightness=100")
    with pi.running(*RUN, *all_on, "--max-milliamps=80"):
        wait_for(user_socket().exists)
        drawn = 0
        for budget in (80, 96, 128, 186, 1000):  # the first four give levels of 3, 7, 15 and 31
            ask(user_socket(), {"command": "set", "key": "light.max_milliamps", "value": budget})
            light, _ = settled(pi, "adafruit", 16, lambda light, least=drawn: light.sum() * 20 > least)
            drawn = light.sum() * 20
            assert budget / 2 < drawn + 512 * 0.075 <= budget


def test_a_failed_transfer_ends_dark(tmp_path):
    pi = FakePi(tmp_path, "5")
    with pi.running(*RUN, "--size=32x16", "--speed=2") as daemon:
        wait_for(user_socket().exists)
        assert status()["population"]
        pi.write("/broken/write", "")
        assert daemon.wait(30) == 1
        assert "cannot write to the HUB75 panels" in daemon.stderr.read()
    assert_dark_before_release(pi, "adafruit", 16)


@pytest.mark.parametrize(
    ("model", "spoil", "message"),
    [
        ("5", lambda pi: pi.remove("/dev/pio0"), "/dev/pio0 is missing"),
        ("5", lambda pi: pi.write("/broken/claim", ""), "No PIO state machines are available"),
        ("5", lambda pi: pi.set(busy_pins=[4]), 'display.pinout "adafruit" is GPIO 4, which "w1" holds'),
        ("4", lambda pi: pi.write("/broken/open", ""), "its driver ended by SIGSEGV"),
    ],
)
def test_what_would_end_the_process_inside_a_driver_gives_a_cause(tmp_path, model, spoil, message):
    pi = FakePi(tmp_path, model)
    spoil(pi)
    done = pi.lifeled(*RUN, env=os.environ | WITH_EMULATOR)
    assert (done.returncode, done.stderr[:9]) == (1, "lifeled: ")
    assert message in done.stderr
    assert len(done.stderr.splitlines()) <= 2
    assert not pi.held_pins()


def test_hzellers_library_gets_the_board_on_its_own_curve(tmp_path):
    pi = FakePi(tmp_path, "4")
    pi.write("/proc/modules", "snd_bcm2835 24576 0")

    def canvas():
        return np.frombuffer(bytes.fromhex(pi.events("canvas")[-1][1]), np.uint8).reshape(32, 64, 3)

    look = (f"--pattern={BOAT_AND_BLOCK}", "--color=#ff8000", "--brightness=100", "--pinout=regular")
    panel = "--panel-size=32x32 --panel-type=fm6126a --multiplexing=5 --row-address-type=3 --slowdown=10"
    with pi.running(*RUN, *look, *panel.split(), env=os.environ | WITH_EMULATOR) as daemon:
        wait_for(user_socket().exists)
        cells = board()
        wait_for(lambda: (canvas().any(axis=2) == cells).all())
        red, green, blue = canvas()[cells][0].tolist()
        daemon.terminate()
        assert "blacklist snd_bcm2835" in daemon.stderr.read()
    assert (red, blue) == (255, 0)
    assert ((green / 2.55 + 16) / 116) ** 3 == pytest.approx((128 / 255) ** 2.2, abs=0.006)  # CIE 1931
    assert not canvas().any()
    assert pi.events("options")[-1][1] == {
        "rows": 32,
        "cols": 32,
        "chain_length": 2,
        "parallel": 1,
        "multiplexing": 5,
        "row_address_type": 3,
        "panel_type": "FM6126A",
        "hardware_mapping": "regular",
        "gpio_slowdown": 10,
        "disable_hardware_pulsing": True,
        "drop_privileges": False,
    }


def test_even_a_kill_leaves_the_panels_dark(tmp_path):
    pi = FakePi(tmp_path, "5")
    with pi.running(*RUN, "--size=32x16", f"--pattern={BOAT_AND_BLOCK}") as daemon:
        wait_for(lambda: (seen := hub75.seen_on(pi, "adafruit", 16)) and seen[0].any())
        daemon.kill()
    wait_for(lambda: hub75.RIBBONS["adafruit"].enable not in pi.held_pins())
    assert not hub75.seen_on(pi, "adafruit", 16)[0].any()
    assert pi.lifeled("off", "--display=hub75", "--size=32x16").returncode == 0


def test_setup_finds_the_colors_and_how_the_panels_hang(tmp_path):
    pi = FakePi(tmp_path, "4")
    on_their_sides = ("progressive", "bottom-left", "columns")
    matrix = Matrix((16, 32), on_their_sides, "RBG", (2, 1), ("progressive", "top-left", "rows"), (0, 2))

    def in_chain_order():
        canvases = (np.frombuffer(bytes.fromhex(event[1]), np.uint8) for event in pi.events("canvas")[-1:])
        return [np.vstack(np.hsplit(canvas.reshape(16, 64, 3), 2)[::-1]).tobytes() for canvas in canvases]

    def press(name):
        for button, pin in {"fill": 16, "pause": 20, "glider": 21}.items():
            pi.connect(pin, "ground" if button == name else None)

    flags = ("--display=hub75", "--pinout=regular", "--parallel=1")
    with pi.running("setup", *flags, env=os.environ | WITH_EMULATOR, **PIPES) as process:
        assert converse(process, matrix, in_chain_order, press).count("wired to ground") == 3
    settings = load_settings(pi.computer.path(SYSTEM_CONFIG))
    assert_describes(settings, matrix)
    assert (settings.color_order, settings.button_fill) == ("RBG", 16)
