import re
import struct
import zlib

import numpy as np
import pytest

from lifeled.daemon.buttons import Button
from lifeled.displays.kind import kind_of
from lifeled.displays.serial import acknowledged, adalight
from lifeled.displays.serial.acknowledged import AcknowledgedSender, Kind, RemoteButtons
from lifeled.errors import LifeledError
from lifeled.settings.definitions import Settings
from tests.support.system import ROOT


def report(kind, sequence=0, edges=(0, 0, 0), version=1):
    body = struct.pack(">HBBHB3B", 0xC5E1, kind, version, 1536, sequence, *edges)
    return body + struct.pack(">I", zlib.crc32(body))


def begun(sender, now=0, resets=False):
    sender.begin(now, resets)
    return sender


def say(sender, frame, now):
    assert sender.due(frame) <= now
    message = sender.speak(frame, now)
    sender.wrote(len(message), now)
    return message


@pytest.mark.parametrize(
    ("leds", "header"), [(1, "000055"), (256, "00ffaa"), (257, "010054"), (65536, "ffff55")]
)
def test_adalight_header(leds, header):
    assert adalight.encode(bytes(3 * leds)) == b"Ada" + bytes.fromhex(header) + bytes(3 * leds)


@pytest.mark.parametrize(("size", "fps"), [((16, 16), 13.4), ((20, 20), 8.6)])
def test_adalight_is_paced_to_the_wire_and_the_strip(size, fps):
    allowed = kind_of(Settings(display="serial", size=size)).frame_limit().fps
    assert allowed == pytest.approx(fps, abs=0.05)
    leds = size[0] * size[1]
    sender = begun(adalight.AdalightSender(leds, "GRB", 115_200))
    say(sender, bytes(3 * leds), 0)
    assert 0.95 * allowed < 1 / sender.due(bytes(3 * leds)) < allowed


def test_adalight_sends_no_level_that_wled_could_take_for_a_baud_command():
    sender = begun(adalight.AdalightSender(256, "RGB", 115_200))
    levels = np.arange(256, dtype=np.uint8).repeat(3).reshape(-1, 3)
    sent = sender.speak(levels.tobytes(), now=5)[adalight.HEADER_BYTES :: 3]
    assert list(sent) == [*range(176), *[175] * 8, *range(184, 256)]


def test_a_board_that_resets_gets_nothing_until_it_has_booted_or_greeted():
    frame = bytes(12)
    sender = begun(adalight.AdalightSender(4, "GRB", 115_200), 10, resets=True)
    sender.hear(b"\0boot: Ad", 10.5)
    assert sender.due(frame) == 12.5
    sender.hear(b"a\n", 11)
    assert sender.due(frame) == 11


def test_the_examples_in_the_specification_are_what_the_code_sends():
    blocks = re.findall(r"(?m)^    ((?:[0-9A-F]{2} *)+)$", (ROOT / "firmware/PROTOCOL.md").read_text())
    assert [bytes.fromhex(block) for block in blocks] == [
        acknowledged.hello(),
        report(Kind.WELCOME),
        acknowledged.frame_message(1, 3, bytes.fromhex("00ff00 0000ff")),
        acknowledged.frame_message(2, 3, bytes([1, 0, 0, 1]), bytes.fromhex("000000 00ff00")),
        report(Kind.SHOWN, 2, (0, 0, 1)),
    ]


@pytest.mark.parametrize("piece", [1, 5, 1000])
def test_reports_are_found_among_junk_however_they_are_cut(piece):
    good = [report(Kind.BUTTONS, number) for number in range(3)]
    stream = b"Ada\n\xc5" + good[0] + good[1][:9] + good[1] + b"\xc5\xe1" * 20 + good[2] + b"junk"
    reader = acknowledged.ReportReader()
    found = [each for at in range(0, len(stream), piece) for each in reader.feed(stream[at : at + piece])]
    assert [each.sequence for each in found] == [0, 1, 2]


def test_a_report_with_any_bit_flipped_is_ignored():
    good = int.from_bytes(report(Kind.BUTTONS), "big")
    for bit in range(8 * 14):
        assert acknowledged.ReportReader().feed((good ^ 1 << bit).to_bytes(14, "big")) == []


def test_only_its_own_acknowledgement_releases_the_next_frame():
    sender = begun(AcknowledgedSender(4, "GRB", 500_000))
    first, second = bytes(12), bytes(12)
    assert say(sender, first, 0) == acknowledged.hello()
    sender.hear(report(Kind.WELCOME), 0.01)
    sequence = say(sender, first, 0.01)[3]
    sender.hear(report(Kind.SHOWN, sequence + 1) + report(Kind.BUTTONS, sequence), 0.02)
    assert sender.due(second) > 0.2
    sender.hear(report(Kind.SHOWN, sequence), 0.03)
    assert sender.due(second) == sender.shown_at(first) == 0.03
    assert sender.due(first) == 1.03


def test_another_version_is_refused():
    with pytest.raises(LifeledError, match=r"version 2 .* version 1; upload"):
        begun(AcknowledgedSender(4, "GRB", 500_000)).hear(report(Kind.WELCOME, version=2), 0)


def presses_replayed(before, after):
    buttons = RemoteButtons()
    buttons.report(bytes([before, 0, 0]), 0)
    levels = ""
    for poll in range(200):
        buttons.report(bytes([after, 0, 0]), poll * 0.008)
        levels += "D" if buttons.read(poll * 0.008)[0] else "."
    assert levels.endswith(".")
    return re.findall("D+", levels)


def test_presses_are_replayed_long_enough_for_the_debouncer_across_the_counters_wrap():
    assert presses_replayed(254, 2) == ["D" * 8] * 2


def test_a_long_backlog_of_presses_is_cut_short():
    assert len(presses_replayed(0, 100)) == 3


def test_a_button_is_unknown_once_the_board_falls_silent():
    buttons = RemoteButtons()
    assert buttons.read(0) is None
    buttons.report(b"\0\1\0", 0)
    assert buttons.read(0.3) == [False, True, False]
    assert buttons.read(0.4) is None


@pytest.mark.parametrize(
    ("before", "after", "commands"), [(0, 2, ["glider"]), (1, 4, ["glider"]), (1, 2, [])]
)
def test_presses_made_while_the_line_was_down_reach_the_daemon(before, after, commands):
    buttons, glider, given = RemoteButtons(), Button("glider"), []
    buttons.report(bytes([0, 0, before]), 0)
    assert buttons.read(1) is None
    for poll in range(125, 200):
        buttons.report(bytes([0, 0, after]), poll * 0.008)
        given.append(glider.read(buttons.read(poll * 0.008)[2], poll * 0.008, paused=False))
    assert [command for command in given if command] == commands
