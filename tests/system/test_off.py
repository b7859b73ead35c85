import socket

import pytest

from lifeled.displays.kind import kind_of
from lifeled.system.salvage import salvage_settings
from tests.support.fake_pi import FakePi
from tests.support.receiver import AdalightReceiver
from tests.support.system import lifeled, wait_for

GOOD = '[matrix]\nsize = "20x10"\ncolor_order = "GRBW"\n[display]\ntype = "neopixel"\npin = 12\n'
BROKEN = {
    "unknown key": GOOD + "colour = 3\n",
    "bad value": GOOD + '[life]\nrule = "B9"\n',
    "settings that clash": GOOD + "[light]\nmax_milliamps = 5\n[buttons]\nfill = 12\n",
    "no quotes": GOOD.replace('"', ""),
    "curly quotes": GOOD.replace('= "', "= \u201c").replace('"', "\u201d # note"),
    "unclosed section": GOOD.replace("[display]", "[display"),
    "repeated section": GOOD.replace("pin = 12", "[life]\nspeed = 2\n[display]\npin = 12"),
    "open bracket": "[patterns]\nplaylist = ['glider',\n" + GOOD,
    "colons and prose": GOOD.replace(" = ", ": ").replace("[display]", "my own words\n[display]"),
    "cut short": GOOD + '[night]\nhours = "22:',
    "no sections": 'size = "20x10"\ncolor_order = "GRBW"\ndisplay = "neopixel"\npin = 12\n',
}


@pytest.mark.parametrize("fault", BROKEN)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_what_off_needs_is_read_from_a_broken_config(tmp_path, fault, encoding):
    (tmp_path / "t").write_text(BROKEN[fault], encoding)
    found = salvage_settings(tmp_path / "t", {})
    assert (found.display, found.size, found.color_order, kind_of(found).pin) == (
        "neopixel",
        (20, 10),
        "GRBW",
        12,
    )


@pytest.mark.parametrize(
    ("model", "text"), [("4", BROKEN["no quotes"]), ("5", BROKEN["settings that clash"])]
)
def test_neopixel_with_a_broken_config(tmp_path, model, text):
    pi = FakePi(tmp_path, model)
    done = pi.lifeled("off", "--config", pi.write("/t", text))
    assert done.returncode == 0
    assert "Going by the settings that can be read, for 200 LEDs" in done.stderr
    assert (pi.transfers()[-1].pin, pi.frames()[-1]) == (12, bytes(800))
    assert not pi.held_pins()


def test_serial():
    with AdalightReceiver() as board:
        done = lifeled("off", "--display", "serial", "--port", board.port, "--size", "5x4")
        assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
        assert set(wait_for(lambda: board.frames)) == {bytes(60)}


def test_ddp():
    with socket.socket(type=socket.SOCK_DGRAM) as controller:
        controller.bind(("127.0.0.1", 0))
        controller.settimeout(30)
        done = lifeled("off", "--display", "ddp", "--host", f"127.0.0.1:{controller.getsockname()[1]}")
        assert done.returncode == 0
        assert controller.recv(2000)[10:] == bytes(768)


def test_an_absent_port_is_not_reported_as_dark(tmp_path):
    done = lifeled("off", "--display", "serial", "--port", tmp_path / "gone")
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "may still be lit" in done.stderr


@pytest.mark.parametrize(("text", "message"), [("", "lifeled setup"), ("\0\0", "not plain text")])
def test_nothing_to_go_by(tmp_path, text, message):
    (tmp_path / "t").write_text(text)
    done = lifeled("off", "--config", tmp_path / "t")
    assert (done.returncode, message in done.stderr) == (2, True)
