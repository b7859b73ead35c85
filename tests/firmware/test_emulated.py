"""The compiled image against the host's senders, in emulated time."""

import itertools
import re
import subprocess

import numpy as np
import pytest

from lifeled.displays.serial import acknowledged, adalight
from lifeled.displays.serial.acknowledged import Kind
from lifeled.errors import LifeledError
from tests.firmware.host import Host, Noise, random_frames
from tests.firmware.rig import BOOTLOADER, BOOTLOADER_START, HERTZ, Uno, built, copy_of_firmware, flash_image

FILL, PAUSE, GLIDER = range(3)
PINS = (2, 3, 4)
BOOT = 0.15


def shown(uno):
    return [frame.data for frame in uno.lit]


def assert_all_arrived(host, at_least=3):
    sent = host.sent
    if isinstance(host.sender, adalight.AdalightSender):
        sent = [re.sub(b"[\xb0-\xb7]", b"\xaf", leds) for leds in sent]
    assert len(sent) > at_least
    assert shown(host.uno) in (sent, sent[:-1], sent[:-2])
    assert host.uno.state.overruns == 0


def reports(data):
    return acknowledged.ReportReader().feed(data)


@pytest.mark.parametrize(
    ("leds", "order", "colors"),
    [(1, "RGB", None), (256, "GRB", None), (512, "BRG", None), (384, "GRBW", None), (513, "GRB", 1),
     (1024, "GRB", 128), (1152, "GRB", 128), (1024, "GRBW", 128)],
)  # fmt: skip
def test_the_data_pin_carries_the_frames_with_ws2812b_timing(leds, order, colors):
    uno = Uno()
    assert_all_arrived(Host(uno, leds, random_frames(leds, order, colors), len(order)).run(0.5))

    def nanoseconds(cycles):
        return [each * 1e9 / HERTZ for each in cycles]

    assert all(220 <= each <= 380 for each in nanoseconds(uno.state.zero_high))
    assert all(580 <= each <= 1000 for each in nanoseconds(uno.state.one_high))
    assert all(300 <= each < 5000 for each in nanoseconds(uno.state.low))
    assert uno.state.ragged_frames == 0


def test_adalight_at_the_hosts_pace_loses_no_frame():
    assert_all_arrived(Host(Uno(), 512, protocol="adalight").run(0.6))


def test_the_rig_loses_bytes_as_the_chip_does_when_frames_come_back_to_back():
    uno = Uno()
    uno.run(BOOT)
    uno.send(adalight.encode(b"\x07" * 768) * 6)
    uno.run(0.2)
    assert uno.state.overruns > 1000
    assert len(uno.lit) == 3


def test_other_pins_and_a_million_baud_need_only_their_constants():
    folder = built(LED_PIN=9, FILL_PIN="A0", PAUSE_PIN=12, GLIDER_PIN=7, BAUD=1_000_000)
    flash = flash_image(folder / "build/lifeled.ino.hex")
    for protocol, leds in (("adalight", 256), ("lifeled", 1024)):
        uno = Uno(flash, baud=1_000_000, led_pin=9)
        for order, pin in enumerate((14, 12, 7)):
            uno.press(pin, 0.05, delay=0.2 + 0.1 * order)
        host = Host(uno, leds, random_frames(leds, colors=128), protocol=protocol, baud=1_000_000).run(0.7)
        assert_all_arrived(host)
    starts = [start for button in range(3) for start, _ in host.presses(button)]
    assert len(starts) == 3
    assert starts == sorted(starts)


@pytest.mark.parametrize(
    ("constants", "advice"),
    [
        ({"FILL_PIN": 6}, "four different pins"),
        ({"GLIDER_PIN": 13}, "off pin 13"),
        ({"BAUD": 921_600}, "Use a BAUD of"),
    ],
)
def test_a_bad_constant_stops_the_build(constants, advice):
    result = subprocess.run(["make", "-C", copy_of_firmware(**constants)], capture_output=True, text=True)
    assert result.returncode != 0
    assert advice in result.stderr


def test_it_greets_at_boot_and_on_request():
    uno = Uno()
    boot = uno.run(BOOT)
    assert boot.startswith(b"Ada\n")
    assert [report[:3] for report in reports(boot)] == [(Kind.READY, 1, acknowledged.UNO_CAPACITY)]
    uno.send(acknowledged.hello())
    assert [report[:3] for report in reports(uno.run(0.01))] == [(Kind.WELCOME, 1, acknowledged.UNO_CAPACITY)]


def test_a_board_that_did_not_reset_is_asked():
    uno = Uno()
    uno.run(0.3)
    assert_all_arrived(Host(uno, 64).run(0.1))


def test_the_host_waits_out_a_real_bootloader():
    sketch = flash_image(built() / "build/lifeled.ino.hex")
    uno = Uno(sketch[:BOOTLOADER_START] + flash_image(BOOTLOADER)[BOOTLOADER_START:], BOOTLOADER_START)
    host = Host(uno, 64).run(2.5)
    assert shown(uno)[:10] == host.sent[:10]
    assert uno.lit[0].time > 2 * BOOT


def test_at_the_wrong_baud_rate_nothing_lights():
    host = Host(Uno(baud=115_200), 64, baud=115_200).run(0.6)
    assert host.uno.lit == []
    assert "firmware" in host.sender.waiting_for(host.uno.now)


def test_too_large_a_matrix_is_refused_with_both_numbers():
    with pytest.raises(LifeledError, match=r"1,153 LEDs.* 1,152"):
        Host(Uno(), 1153).run(0.3)


@pytest.mark.parametrize(
    ("kinds", "leds", "rate"),
    [(["flip"], 256, 0.002), (["drop"], 256, 0.002), (["insert"], 256, 0.002),
     (["flip", "drop", "insert"], 1024, 0.001), (["flip", "drop", "insert"], 16, 0.3)],
)  # fmt: skip
def test_noise_shows_no_wrong_frame_and_frames_resume_within_a_second(kinds, leds, rate):
    host = Host(Uno(), leds, random_frames(leds, colors=100)).run(0.3)
    host.to_board, host.to_host = Noise(kinds, rate), Noise(kinds, max(rate, 0.02), seed=2)
    host.run(2)
    assert min(host.to_board.hits, host.to_host.hits) > 3
    host.to_board = host.to_host = bytes
    sent_before = len(host.sent)
    host.run(1)
    sent = host.sent
    assert len(set(shown(host.uno)) & set(sent[sent_before:])) > 3
    assert set(shown(host.uno)) <= set(sent)
    assert [host.presses(button) for button in range(3)] == [[], [], []]


def test_a_still_frame_that_was_damaged_is_sent_again():
    still = next(random_frames(256))
    host = Host(Uno(), 256, itertools.repeat(still))
    first_frame = itertools.count()
    host.to_board = lambda data: data[:-1] if len(data) > 100 and not next(first_frame) else data
    assert shown(host.run(0.35).uno) == [still]


@pytest.mark.parametrize("delay", [0.001, 0.008, 0.015])
def test_a_reset_in_mid_frame_shows_nothing_wrong_and_presses_nothing(delay):
    # Each frame's pixels spell whole Adalight frames, for a parser that would wake up among them.
    trap = np.frombuffer(adalight.encode(b"\xff" * 6) * 64, np.uint8).reshape(-1, 3)
    uno = Uno()
    host = Host(uno, 256, (trap.tobytes() for _ in itertools.count()))
    uno.press(PINS[FILL], 0.03, delay=0.2)
    host.run(0.4)

    def reset_soon(message):
        host.to_board = bytes
        uno.after(delay, uno.reset)
        return message

    host.to_board = reset_soon
    reset_at = uno.now
    host.run(0.6)
    assert set(shown(uno)) == {trap.tobytes()}
    assert any(not any(frame.data) for frame in uno.latched if frame.time > reset_at)
    assert uno.lit[-1].time > reset_at + 0.5
    assert len(host.presses(FILL)) == 1


def test_a_reset_whose_greeting_is_lost_presses_nothing():
    uno = Uno()
    uno.press(PINS[FILL], 0.03, delay=0.2)
    host = Host(uno, 64).run(0.4)
    uno.reset()
    host.to_host = lambda data: b""
    host.run(BOOT)
    host.to_host = bytes
    host.run(0.5)
    assert uno.lit[-1].time > uno.now - 0.05
    assert len(host.presses(FILL)) == 1


@pytest.mark.parametrize(("protocol", "leds"), [("lifeled", 1024), ("adalight", 256)])
def test_the_leds_go_dark_when_the_host_vanishes_and_light_when_one_returns(protocol, leds):
    uno = Uno()
    Host(uno, leds, protocol=protocol).run(0.4)
    uno.run(3.3)
    last_lit, dark = uno.latched[-2:]
    assert any(last_lit.data)
    assert not any(dark.data)
    assert len(dark.data) >= 3 * leds
    assert 2.5 < dark.time - last_lit.time < 3.2
    uno.latched.clear()
    assert_all_arrived(Host(uno, 64).run(0.1))


def test_short_presses_at_any_moment_of_a_large_frame_all_count():
    uno = Uno()
    moments = [0.3 + 0.151 * each for each in range(12)]
    for order, moment in enumerate(moments):
        uno.press(PINS[order % 3], 0.02, delay=moment)
    host = Host(uno, 1024, random_frames(1024, colors=128)).run(2.2)
    assert any(frame.started < at and at + 0.02 < frame.time for frame in uno.lit for at in moments)
    for button in range(3):
        assert len(host.presses(button)) == 4
        assert all(seconds >= 0.05 for _, seconds in host.presses(button))
    assert_all_arrived(host)


def test_a_glitch_is_nothing_a_bouncing_press_is_one_and_a_hold_keeps_its_length():
    uno = Uno()
    uno.press(PINS[FILL], 0.01, delay=0.3)
    for start, seconds in ((0.3, 0.001), (0.302, 0.002), (0.306, 0.11), (0.418, 0.001), (0.421, 0.002)):
        uno.press(PINS[GLIDER], seconds, delay=start)
    uno.press(PINS[PAUSE], 0.7, delay=0.25)
    host = Host(uno, 256).run(1.1)
    assert host.presses(FILL) == []
    assert len(host.presses(GLIDER)) == 1
    assert host.presses(PAUSE) == [[pytest.approx(0.28, abs=0.02), pytest.approx(0.7, abs=0.03)]]


def test_a_button_held_from_the_start_is_down_in_the_first_reading():
    uno = Uno()
    uno.ground(PINS[PAUSE])
    host = Host(uno, 16).run(0.2)
    assert next(levels for _, levels in host.levels if levels) == [False, True, False]


def test_lost_reports_neither_stick_a_button_nor_lose_a_press():
    uno = Uno()
    uno.press(PINS[PAUSE], 0.15, delay=0.2)
    uno.press(PINS[GLIDER], 0.05, delay=0.32)
    host = Host(uno, 16, itertools.repeat(next(random_frames(16)))).run(0.3)
    host.to_host = lambda data: b""
    host.run(0.1)
    host.to_host = bytes
    host.run(0.3)
    assert len(host.presses(PAUSE)) == len(host.presses(GLIDER)) == 1
    assert host.levels[-1][1] == [False, False, False]
