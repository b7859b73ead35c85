"""SerialDisplay in this process, against a pty."""

import os
import threading
import time
from threading import current_thread
from types import SimpleNamespace

import numpy as np
import pytest
import serial

from lifeled.displays.kind import kind_of
from lifeled.displays.serial import ports
from lifeled.errors import DeviceError, LifeledError
from lifeled.settings.definitions import Settings
from tests.support.matrix import strip_frame
from tests.support.receiver import AdalightReceiver
from tests.support.system import wait_for

BLACK = bytes(768)


def display_on(port, **settings):
    return kind_of(Settings().changed(display="serial", port=str(port), **settings)).open()


def gray(level, leds=256):
    return strip_frame(np.full((leds, 3), level, np.uint8), "GRB")


@pytest.fixture
def plugged(monkeypatch, tmp_path):
    """The USB ports that the computer seems to have, beside a built-in one."""
    devices = []

    def comports():
        usb = [SimpleNamespace(device=str(device), vid=0x1A86) for device in devices]
        return [SimpleNamespace(device=str(tmp_path / "ttyAMA0"), vid=None), *usb]

    monkeypatch.setattr("serial.tools.list_ports.comports", comports)
    monkeypatch.setattr(ports, "STABLE_NAMES", tmp_path / "by-id")
    return devices


def test_the_payload_is_rgb_whatever_the_strips_order_and_a_still_frame_is_resent():
    with AdalightReceiver(greets=False) as receiver:
        display = display_on(receiver.port, size=(2, 1), color_order="BGRW")
        display.show(strip_frame(np.array([[9, 2, 1], [4, 5, 6]], np.uint8), "BGRW"))
        wait_for(lambda: len(receiver.frames) >= 3)
        display.close()
        display.close()
    assert receiver.frames[:3] == [bytes([9, 2, 1, 4, 5, 6])] * 3
    assert receiver.frames[-1] == bytes(6)


def test_a_frame_for_a_free_wire_is_written_without_waking_the_thread(monkeypatch):
    with AdalightReceiver(greets=False) as receiver:
        monkeypatch.setattr("lifeled.displays.serial.adalight.BOOT_SECONDS", 0)
        display, writers, write = display_on(receiver.port, size=(2, 1)), [], os.write
        monkeypatch.setattr(os, "write", lambda *given: writers.append(current_thread()) or write(*given))
        for level in range(1, 11):
            time.sleep(0.02)
            display.show(gray(level, 2))
            wait_for(lambda: receiver.frames[-1:] == [bytes([level] * 6)])  # noqa: B023
        display.close()
    assert writers.count(current_thread()) > 5
    assert (writers[-1], receiver.frames[-1], receiver.stray) == (display.thread, bytes(6), 0)


def test_the_newest_frame_wins():
    with AdalightReceiver() as receiver:
        display = display_on(receiver.port, baud=19_200)
        display.show(gray(1))
        wait_for(lambda: receiver.frames)
        for frame in [gray(level) for level in range(2, 100)]:
            display.show(frame)
        wait_for(lambda: receiver.frames[-1][0] == 99)
        display.close()
    assert len({frame[0] for frame in receiver.frames} - {0, 1, 99}) <= 1


@pytest.mark.parametrize("resets", [False, True])
def test_closing_at_once_gets_black_past_a_bootloader(monkeypatch, resets):
    monkeypatch.setattr(ports, "can_reset_board", lambda port: resets)
    with AdalightReceiver(greets=False, boot_seconds=0 if resets else 1) as receiver:
        display_on(receiver.port).close()
    assert receiver.frames[-1] == BLACK
    assert len(receiver.frames) == 1 or not resets


def test_a_receiver_that_stalls_still_gets_only_whole_frames():
    leds = 128 * 128
    with AdalightReceiver() as receiver:
        receiver.reading.clear()
        display = display_on(receiver.port, size=(128, 128), baud=4_000_000)
        display.show(gray(1, leds))
        wait_for(lambda: display.link == "waiting for the receiver to read")
        display.show(gray(2, leds))
        receiver.reading.set()
        wait_for(lambda: gray(2, leds).leds in receiver.frames)
        display.close()
    assert all(len(set(frame)) == 1 for frame in receiver.frames)
    assert (receiver.frames[-1], receiver.stray, receiver.partial) == (bytes(3 * leds), 0, b"")


def test_closing_gives_up_on_a_board_that_never_answers_and_says_so(caplog):
    with AdalightReceiver() as receiver:
        display = display_on(receiver.port, protocol="lifeled")
        display.show(gray(1))
        wait_for(lambda: "check the upload and --baud" in caplog.text)
        display.close()
    assert display.link == "waiting for the lifeled firmware to answer"
    assert display.buttons.read(0) is None
    assert "did not take the last, black frame" in caplog.text
    assert receiver.stray < 768


def test_an_absent_port_is_reported_once_and_closes_cleanly(tmp_path, caplog):
    threads = threading.active_count()
    display = display_on(tmp_path / "tty\x1b")
    display.show(gray(1))
    display.close()
    assert display.link == f"waiting for {tmp_path}/tty\\x1b"
    assert len(caplog.records) == 1
    assert threading.active_count() <= threads


def test_a_file_or_a_folder_is_refused_and_left_alone(tmp_path):
    (tmp_path / "notes").write_text("mine")
    for path in (tmp_path / "notes", tmp_path):
        with pytest.raises(LifeledError, match="is not a serial port") as refusal:
            display_on(path)
        assert refusal.value.exit_status == 2
    assert (tmp_path / "notes").read_text() == "mine"


def test_a_missing_permission_names_the_group(monkeypatch, tmp_path):
    def deny(path, flags):
        raise PermissionError(13, "Permission denied")

    # The mode of a file means nothing to root, so the refusal is put in beneath pyserial.
    monkeypatch.setattr(serial.serialposix, "os", SimpleNamespace(**vars(os) | {"open": deny}))
    with pytest.raises(DeviceError, match="usermod -aG dialout"):
        display_on(tmp_path / "tty")


def test_auto_waits_for_a_port_and_then_keeps_to_it(plugged, tmp_path):
    display = display_on("auto")
    display.show(gray(1))
    assert display.link == "waiting for a USB serial port"
    with AdalightReceiver(tmp_path / "ttyUSB0") as board:
        plugged.append(board.port)
        wait_for(lambda: board.frames)
    with AdalightReceiver(tmp_path / "ttyACM0") as printer:
        plugged[:] = [printer.port]
        wait_for(lambda: "ttyUSB0" in display.link)
        display.close()
    assert (printer.frames, printer.stray, printer.partial) == ([], 0, b"")


def test_auto_lists_several_ports_by_their_stable_names(plugged, tmp_path):
    plugged += [tmp_path / "ttyUSB0", tmp_path / "ttyACM0"]
    (tmp_path / "by-id").mkdir()
    (tmp_path / "by-id/usb-Nano").symlink_to("../ttyUSB0")
    with pytest.raises(LifeledError, match="choose one with --port") as refusal:
        display_on("auto")
    assert str(refusal.value).splitlines()[1] == f"{tmp_path}/by-id/usb-Nano, {tmp_path}/ttyACM0."
