"""The DDP display, against a receiver on loopback that is written from the packet layout."""

import socket

import numpy as np
import pytest

from lifeled.displays.encoder import to_rgb
from lifeled.displays.kind import kind_of
from lifeled.displays.wled import parse_host, settings_to_change
from lifeled.errors import LifeledError
from lifeled.settings.definitions import Settings
from tests.support.matrix import strip_frame
from tests.support.system import lifeled, running, wait_for
from tests.support.wled import Wled, as_shown


def display_on(**settings):
    return kind_of(Settings().changed(display="ddp", **settings)).open()


def frame_of(leds, order="GRB", seed=1):
    return strip_frame(np.random.default_rng(seed).integers(1, 256, (leds, 3), np.uint8), order)


def test_a_large_frame_is_split_shown_by_its_last_packet_resent_and_followed_by_black():
    frame = frame_of(1024)
    with Wled() as wled:
        display = display_on(host=wled.host, size=(32, 32))
        display.show(frame)
        wait_for(lambda: len(wled.frames) >= 2)
        display.close()
    assert [(packet[:10].hex(" ", 4), len(packet)) for packet in wled.packets[:3]] == [
        ("4001 0b010000 000005a0", 1450),
        ("4001 0b010000 05a005a0", 1450),
        ("4101 0b010000 0b4000c0", 202),
    ]
    assert wled.frames[:2] == [to_rgb(frame.leds, "GRB").tobytes()] * 2
    assert wled.frames[-1] == bytes(3072)


def test_rgbw_has_its_own_type_and_sequence_numbers_skip_zero():
    with Wled() as wled:
        display = display_on(host=wled.host, size=(1, 1), color_order="GRBW")
        for level in range(10, 30):
            display.show(strip_frame(np.array([[level, 7, 5]], np.uint8), "GRBW"))
            wait_for(lambda level=level: bytes([level - 3, 4, 2, 3]) in wled.frames)
        display.close()
    assert {packet[2] for packet in wled.packets} == {0x1B}
    assert [packet[1] for packet in wled.packets[:17]] == [*range(1, 16), 1, 2]


MODES = ("none", "brighter", "accurate", "dual", "max")
WHITE_PINK_RED = np.array([[200, 200, 200], [200, 100, 100], [200, 0, 0]], np.uint8)


@pytest.mark.parametrize("told", ["for all outputs", "for each output", "behind a PIN"])
@pytest.mark.parametrize("mode", MODES)
def test_white_is_white_in_each_of_wleds_auto_white_modes(mode, told):
    number = MODES.index(mode)
    led = (
        {"rgbwm": number, "ins": [{"rgbwm": 1}]}
        if "all" in told
        else {"rgbwm": 255, "ins": [{"rgbwm": number}]}
    )
    is_told = "PIN" not in told
    light = WHITE_PINK_RED.tolist()
    if mode == "max":  # it is for LEDs that have only white, and no color can come out right
        light = [[200] * 3]
    elif mode == "accurate" and not is_told:
        light = [[100] * 3, [150, 50, 50], [200, 0, 0]]
    if mode == "max" and is_told:
        light = [[100] * 3]

    def is_right():
        leds = np.array(as_shown(wled.frames[-1], mode))
        holds_budget = (leds.sum(axis=1) <= WHITE_PINK_RED.sum(axis=1)).all() or (mode, is_told) == (
            "max",
            False,
        )
        return (leds[:, :3] + leds[:, 3:]).tolist()[: len(light)] == light and leds[0, 3] and holds_budget

    with Wled(pages={"/json/cfg": {"hw": {"led": led}} if is_told else None}) as wled:
        display = display_on(host=wled.host, size=(3, 1), color_order="GRBW")

        def show():  # the change makes it send again
            for colors in (WHITE_PINK_RED // 2, WHITE_PINK_RED):
                count = len(wled.frames)
                display.show(strip_frame(colors, "GRBW"))
                wait_for(lambda count=count: len(wled.frames) > count)

        wait_for(lambda: show() or is_right())
        display.close()


def test_it_runs_through_a_lost_controller_and_logs_that_once(caplog):
    with Wled() as wled:
        display = display_on(host=wled.host)
        display.show(frame_of(256))
        wait_for(lambda: wled.frames)
    wait_for(lambda: display.show(frame_of(256)) or "refused" in display.link)
    display.show(frame := frame_of(256, seed=2))
    with Wled(wled.port) as wled:
        wait_for(lambda: to_rgb(frame.leds, "GRB").tobytes() in wled.frames and display.link == "connected")
        display.close()
    assert [record.levelname for record in caplog.records].count("WARNING") == 1


def test_a_name_that_cannot_be_found_yet_is_looked_up_again(monkeypatch):
    known = {}

    def look_up(host, port, **_):
        if host not in known:
            raise socket.gaierror(socket.EAI_AGAIN, "Temporary failure in name resolution")
        return [(socket.AF_INET, socket.SOCK_DGRAM, 0, "", (known[host], port))]

    monkeypatch.setattr(socket, "getaddrinfo", look_up)
    with Wled() as wled:
        display = display_on(host=f"table.test:{wled.port}")
        display.show(frame := frame_of(256))
        wait_for(lambda: display.link == "waiting for table.test (no such name)")
        known["table.test"] = "127.0.0.1"
        wait_for(lambda: wled.frames)
        display.close()
    assert wled.frames[0] == to_rgb(frame.leds, "GRB").tobytes()


@pytest.mark.parametrize(
    ("text", "address"),
    [("wled.test", ("wled.test", 4048)), ("192.0.2.7:99", ("192.0.2.7", 99)), ("::1", ("::1", 4048)),
     ("[::1]:99", ("::1", 99)), ("http://wled.test/", ("wled.test", 4048))],
)  # fmt: skip
def test_hosts_as_people_type_them(text, address):
    assert parse_host(text) == address


@pytest.mark.parametrize("text", [None, "a b", "wled:0", "wled:70000", "wled:x", "a..b", "x" * 64, "a\nb"])
def test_bad_hosts(text):
    with pytest.raises(LifeledError, match="address"):
        parse_host(text)


def test_the_real_process_sends_rows_in_order_refuses_a_second_one_and_ends_black():
    with Wled() as wled:
        options = ["run", "--display", "ddp", "--host", wled.host, "--socket", "none", "--size", "6x4"]
        with running(*options, "--pattern", "x=4,y=2\n2o$2o!") as process:
            wait_for(lambda: any(map(any, wled.frames)))
            lit = next(frame for frame in wled.frames if any(frame))
            second = lifeled(*options)
    assert process.returncode == 0
    leds = [led for led in range(24) if any(lit[3 * led : 3 * led + 3])]
    assert [led - leds[0] for led in leds] == [0, 1, 6, 7]
    assert wled.frames[-1] == bytes(72)
    assert second.returncode == 1
    assert "another lifeled is sending to 127.0.0.1" in second.stderr


@pytest.mark.parametrize(
    ("led", "words"),
    [
        ({"maxpwr": 0, "ins": [{"maxpwr": 425}, {"maxpwr": 425}]}, ["only 850 mA"]),
        ({"maxpwr": 4000, "ins": [{"maxpwr": 425}]}, []),
        ({"maxpwr": 0, "ins": [{"maxpwr": 0}, "?"]}, []),
        ({"rgbwm": 255, "ins": [{"rgbwm": 4}]}, ["washed out"]),
    ],
)
def test_setup_reads_the_settings_of_each_output(led, words):
    lines = settings_to_change({"hw": {"led": led}}, is_matrix=False, has_white=True)
    assert all("LED & Hardware" in line and word in line for word, line in zip(words, lines, strict=True))
