"""The real `lifeled setup` process, for each kind of display, and the file that it writes."""

import os
import re
import signal
import socket
import subprocess

import pytest

from lifeled.displays.kind import kind_of
from lifeled.places import SYSTEM_CONFIG, user_config
from lifeled.settings.definitions import Settings
from lifeled.system.config import load_settings, value_of
from tests.firmware.rig import PluggedUno
from tests.support.fake_pi import BOOT_CONFIG, FakePi
from tests.support.matrix import Matrix, answer
from tests.support.receiver import AdalightReceiver
from tests.support.system import lifeled, running, wait_for

PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
PLAIN_ANSWERS = "8x8\nusb\ngreen\nred\ntop left\nside\nno\nyes\n"


def next_prompt(process):
    """Return what setup says up to its next question or request, or up to its end."""
    said = b""
    while not said.endswith((b"> ", b"skip it.\n")) and (byte := os.read(process.stdout.fileno(), 1)):
        said += byte
    return said.decode()


def converse(process, matrix, frames, press=None):
    """Answer from the newest of `frames()`, and return all that was said."""
    transcript, seen = "", None
    while said := next_prompt(process):
        transcript += said
        question = said.rpartition("\n\n")[2]
        if button := re.search(r"Hold the (\w+)", question):
            press(button[1])
        elif "table show" in question:
            process.stdin.close()
        elif question.endswith("> "):
            if not re.search("across and down|rating", question):
                # The question may be quicker than the frame.
                seen = wait_for(
                    lambda old=seen: (new := frames()[-1:]) != [old] and any(*new or [""]) and new
                )[0]
            print(answer(matrix, seen or b"", question), file=process.stdin, flush=True)
    assert process.wait(30) == 0, transcript + process.stderr.read()
    return transcript


def assert_describes(settings, matrix):
    assert kind_of(settings).cell_of_led().tolist() == [y * matrix.size[0] + x for x, y in matrix.places()]
    assert (settings.max_milliamps, settings.return_after) == (7500, 300)


@pytest.mark.parametrize(("model", "order", "to"), [("4", "GRBW", "ground"), ("5", "BRG", "3v3")])
def test_neopixel_with_buttons(tmp_path, model, order, to):
    pi = FakePi(tmp_path, model)
    matrix = Matrix((8, 8), ("serpentine", "bottom-right", "columns"), order, (2, 1), turns=(0, 2))
    wired = {"fill": 27, "pause": 22, "glider": 17}

    def press(name):
        for button, pin in wired.items():
            pi.connect(pin, to if button == name else None)

    with pi.running("setup", "--display", "neopixel", **PIPES) as process:
        converse(process, matrix, pi.frames, press)
    settings = load_settings(pi.computer.path(SYSTEM_CONFIG))
    assert_describes(settings, matrix)
    assert (settings.display, settings.color_order, settings.button_pins) == ("neopixel", order, wired)
    assert settings.polarity == {"ground": "low", "3v3": "high"}[to]
    assert pi.frames()[-1] == bytes(128 * len(order))
    assert not pi.held_pins()


def test_the_emulated_uno_with_its_buttons():
    matrix = Matrix((8, 7), ("serpentine", "bottom-left", "rows"), "GRBW")
    with PluggedUno() as board:

        def press(name):
            for button, pin in {"fill": 2, "pause": 3, "glider": 4}.items():
                board.soon(board.uno.ground, pin, button == name)

        flags = ["--display=serial", "--protocol=lifeled", "--port", board.port]
        with running("setup", *flags, **PIPES) as process:
            said = converse(process, matrix, lambda: [frame.data for frame in board.uno.latched], press)
    assert_describes(load_settings(), matrix)
    assert (load_settings().color_order, said.count("It works.")) == ("GRBW", 3)
    assert board.uno.latched[-1].data == bytes(56 * 4)


def test_adalight_over_an_old_config():
    matrix = Matrix((8, 7), ("progressive", "top-right", "columns"), "RGB")
    path = user_config()
    path.parent.mkdir()
    old = b'\xef\xbb\xbf[Matrix]\r\nsize = "4x4"\r\n'
    old += b'[night]\r\nhours = "22:00-07:00" # mine\r\n[light]\r\nbrighness = 5'
    path.write_bytes(old)
    with AdalightReceiver() as board:
        with running(
            "setup", "--port", board.port, "--protocol=adalight", "--display=serial", **PIPES
        ) as process:
            said = converse(process, matrix, lambda: board.frames)
        wait_for(lambda: board.frames[-1] == bytes(56 * 3))
    settings = load_settings()
    assert_describes(settings, matrix)
    assert (settings.display, value_of(settings, "port"), settings.night) == (
        "serial",
        board.port,
        (1320, 420),
    )
    assert 'hours = "22:00-07:00" # mine' in path.read_text()
    assert "light.brighness is not a setting" in said
    assert path.with_name("lifeled.toml.old").read_bytes() == old


def test_ddp(tmp_path):
    matrix, frames = Matrix((8, 8), order="RGB"), []
    with socket.socket(type=socket.SOCK_DGRAM) as controller:
        controller.bind(("127.0.0.1", 0))
        controller.setblocking(False)

        def received():
            try:
                while True:
                    frames.append(controller.recv(2000)[10:])
            except BlockingIOError:
                return frames

        host = f"127.0.0.1:{controller.getsockname()[1]}"
        with running(
            "setup", "--display=ddp", "--host", host, "--config", tmp_path / "t", **PIPES
        ) as process:
            converse(process, matrix, received)
        assert received()[-1] == bytes(192)
    assert_describes(load_settings(tmp_path / "t"), matrix)
    assert value_of(load_settings(tmp_path / "t"), "host") == host


def test_on_a_terminal_enter_skips_a_button(tmp_path):
    pi = FakePi(tmp_path)
    keyboard, terminal = os.openpty()
    with pi.running("setup", stdin=terminal, stdout=subprocess.PIPE) as process:
        os.write(keyboard, b"1\n" + PLAIN_ANSWERS.replace("no\n", "no\n\n\n\n").encode() + b"\n" * 3)
        assert process.wait(90) == 0
        said = process.stdout.read()
    os.close(keyboard)
    os.close(terminal)
    assert (said.count("Hold the"), "No press" in said) == (3, False)
    assert load_settings(pi.computer.path(SYSTEM_CONFIG)).button_pins == Settings().button_pins


def test_a_receiver_that_swaps_colors_is_sent_back_to_its_own_settings(tmp_path):
    answers = PLAIN_ANSWERS.replace("red\n", "red\n\nred\ngreen\n")
    with AdalightReceiver() as board:
        flags = ["--port", board.port, "--protocol=adalight", "--display=serial", "--config", tmp_path / "t"]
        done = lifeled("setup", *flags, input=answers)
    assert done.returncode == 0, done.stderr
    assert "shows red, green, blue as green, red, blue" in done.stdout


@pytest.mark.parametrize(
    "ending", [signal.SIGINT, signal.SIGHUP, None], ids=["Ctrl-C", "hang-up", "end of input"]
)
def test_stopping_halfway_leaves_the_leds_dark_and_the_config_alone(tmp_path, ending):
    pi = FakePi(tmp_path)
    config = pi.write(SYSTEM_CONFIG, "[life]\nspeed = 3\n")
    with pi.running("setup", "--display", "neopixel", **PIPES) as process:
        print("8x8\n4 A", file=process.stdin, flush=True)
        wait_for(pi.is_lit)
        process.send_signal(ending) if ending else process.stdin.close()
        assert process.wait(30) == (0 if ending else 2)
        assert "Traceback" not in process.stderr.read()
    assert not pi.is_lit()
    assert not pi.held_pins()
    assert [path.read_text() for path in config.parent.iterdir()] == ["[life]\nspeed = 3\n"]


@pytest.mark.parametrize(
    ("flags", "status", "message"),
    [
        (["--config", "/"], 2, "not a file"),
        (["--config", f"{__file__}/lifeled.toml"], 2, "cannot write"),
        (["--display", "terminal"], 2, "needs no setup"),
        (["--display", "neopixel"], 1, "needs a Raspberry Pi"),
    ],
)
def test_what_cannot_work_is_refused_before_any_question(flags, status, message):
    done = lifeled("setup", *flags)
    assert (done.returncode, ">" in done.stdout) == (status, False)
    assert message in done.stderr


def test_the_show_and_the_night_are_seen_on_the_leds_and_written(tmp_path):
    config = tmp_path / "t"
    config.write_text('[life]\ntext = "HI"\n[light]\nbrightness = 100\n')
    answers = "32x8\n10 A\nred\ngreen\ntop left\nside\nyes\nyes\n"
    with AdalightReceiver() as board:
        flags = ["--port", board.port, "--protocol=adalight", "--display=serial", "--config", config]
        with running("setup", *flags, **PIPES) as process:

            def reply(text, then):
                print(text, file=process.stdin, flush=True)
                while then not in (said := next_prompt(process)):
                    assert said
                return said

            def playing():
                start = len(board.frames)
                wait_for(lambda: len(board.frames) > start + 8 and any(board.frames[-1]))
                return board.frames[-1]

            assert "[5]" in reply(answers.rstrip(), "table show")  # the file's own text
            reply("life time\n2", "Keep it?")
            assert any(playing())
            reply("no\n4\n1", "Keep it?")
            by_day = max(playing())
            assert "24-hour times" in reply("\nlate", "24-hour times")
            reply("23:00-06:30\n20", "show the night")
            assert 0 < max(playing()) < by_day / 4
            assert "run 1" not in reply("yes", "Wrote") + process.stderr.read()
        wait_for(lambda: not any(board.frames[-1]))
    found = load_settings(config)
    assert (found.playlist, found.clock, found.text, found.brightness) == (("tour",), 24, "", 100)
    assert (str(found.night), found.night_brightness) == ("23:00-06:30", 20)


@pytest.mark.parametrize(
    "clash", ['life.scene = "embers"\npatterns.playlist = "tour"', 'life.pattern = "glider"\nlife.clock = 24']
)
def test_faults_in_the_old_show_and_timetable_do_not_hold_up_the_wiring(tmp_path, clash):
    config = tmp_path / "t"
    config.write_text(f'{clash}\n[[timetable]]\ndays = "sat"\n[[timetable]]\ndays = "sun"\noff = true\n')
    answers = "8x8\nusb\nred\ngreen\ntop left\nside\nno\nyes\n" + "5\n1\nyes\nnone\n"
    with AdalightReceiver() as board:
        flags = ["--port", board.port, "--protocol=adalight", "--display=serial", "--config", config]
        done = lifeled("setup", *flags, input=answers)
    assert done.returncode == 0, done.stdout
    assert "That cannot be shown: both" in done.stdout  # the fifth answer: what the file already says
    found = load_settings(config)
    assert (found.size, [entry.days for entry in found.timetable]) == ((8, 8), [{6}])
    assert not any([found.scene, found.playlist, found.pattern, found.clock])


def test_onboard_audio_is_dealt_with_before_any_led_is_lit(tmp_path, monkeypatch):
    pi = FakePi(tmp_path)
    config = pi.write(BOOT_CONFIG, "dtparam=audio=on\n")
    for name, text in {
        "/proc/modules": "snd_bcm2835 1",
        "/etc/modprobe.d/other": "",
        "/run/other": "",
    }.items():
        pi.write(name, text)
    pi.write("/stand-ins/sudo", '#!/bin/sh\nexec "$@"\n').chmod(0o755)
    monkeypatch.setenv("PATH", f"{pi.root}/stand-ins:{os.environ['PATH']}")
    pi.write("/proc/asound/cards", "Headphones")

    def set_up(answer):
        done = pi.lifeled("setup", "--display", "neopixel", input=answer)
        assert (done.returncode, "sudo reboot" in done.stderr, pi.frames()) == (1, True, [])
        return config.read_text(), pi.computer.read("/etc/modprobe.d/lifeled.conf"), "now?" in done.stdout

    assert set_up("no\n") == ("dtparam=audio=on\n", "", True)
    assert set_up("yes\n") == ("dtparam=audio=off\n", "blacklist snd_bcm2835\n", True)
    assert set_up("") == ("dtparam=audio=off\n", "blacklist snd_bcm2835\n", False)
