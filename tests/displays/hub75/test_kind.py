"""The hub75 kind without a device: its settings, its bytes, doctor and the service's unit."""

import random

import numpy as np
import pytest

from lifeled.cli.doctor import examine
from lifeled.displays.hub75 import PIOMATTER, RGBMATRIX
from lifeled.displays.hub75.display import TO_CIE
from lifeled.displays.hub75.panels import Chain
from lifeled.displays.kind import kind_of
from lifeled.errors import LifeledError
from lifeled.render.picture import Picture
from lifeled.system import units
from lifeled.system.config import load_settings, load_store
from lifeled.system.salvage import salvage_settings
from tests.support.fake_pi import BOOT_CONFIG, FakePi
from tests.support.tables import trace


def settings_of(config=None, **flags):
    return load_settings(config, {"display": "hub75", **flags})


def piomatter_share(leds):
    sent = np.frombuffer(leds, np.uint8)
    return np.maximum(sent, np.rint(1023 * (sent / 255) ** 2.2)) / 1023


def hzeller_share(leds):
    lightness = np.frombuffer(leds.translate(TO_CIE), np.uint8) / 2.55
    return np.where(lightness <= 8, lightness / 902.3, ((lightness + 16) / 116) ** 3)


@pytest.mark.parametrize("seed", range(20))
def test_the_budget_holds_on_the_bytes_that_either_driver_gets(seed):
    chance, noise = random.Random(seed), np.random.default_rng(seed)
    width, height = chance.choice([(32, 16), (32, 32), (64, 32), (128, 64)])
    flags = {"size": f"{width}x{height}", "gamma": chance.choice([1, 2.2, 3])}
    idle = kind_of(settings_of(**flags)).power.idle
    budget = idle + chance.choice([0, 1, 7, 100, 2000])
    encoder = kind_of(settings_of(**flags, max_milliamps=budget)).encoder()
    pictures = [noise.random((height, width, 3)) ** chance.choice([0.2, 1, 8]) for _ in range(5)]
    frames = [
        encoder.encode(Picture(light.astype(np.float32), 100, 8), now)
        for now, light in enumerate([*pictures, np.ones((height, width, 3))])
    ]
    frames.append(encoder.probe(noise.integers(0, 256, (width * height, 3), np.uint8)))
    for frame in frames:
        for share in (piomatter_share, hzeller_share):
            lit = share(frame.leds).sum() * 20 / (height / 2)  # a row has one turn in height / 2
            assert idle + lit <= frame.milliamps + 1e-3
        assert frame.milliamps <= budget
    assert frames[-2].limiting
    assert budget < idle + 2000 or frames[-2].milliamps > 0.95 * budget


@pytest.mark.parametrize("share", [piomatter_share, hzeller_share])
def test_light_stays_linear_through_each_drivers_curve(share):
    settings = settings_of(size="32x16", max_milliamps=9000)
    light = np.linspace(0, 1, 16 * 32 * 3, dtype=np.float32).reshape(16, 32, 3)
    frame = kind_of(settings).encoder().encode(Picture(light, 100, 8), 0)
    assert share(frame.leds) == pytest.approx(light.reshape(-1), rel=0.05, abs=0.001)


@pytest.mark.parametrize("turn", ["--rotate 90", ""])
def test_simulate_traces_the_bytes_of_a_panel_on_its_side(turn):
    flags = f"--size 16x32 {turn} --color-order RBG --color #00ff00 --brightness 100 --fade 0"
    last = trace(f"--display hub75 {flags} --pattern 2o$obo$bo! --seconds 0.2")[-1]
    leds = np.frombuffer(bytes.fromhex(last["leds"]), np.uint8).reshape(16, 32, 3)
    cells = np.array([[cell == "O" for cell in row] for row in last["rows"]])
    assert (np.rot90(leds, -1) == cells[..., None] * (0, 0, 255)).all()


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ({"size": "16x16"}, "no HUB75 panel is 16x16"),
        ({"direction": "columns"}, "along its longer side"),
        ({"size": "128x128"}, "panels.size to one of several"),
        ({"size": "64x48"}, "no HUB75 panel is 64x48"),
        ({"size": "256x256", "panel_size": "64x64"}, "1024 LEDs long"),
        ({"size": "64x64", "panel_size": "64x32", "panel_rotations": "0,90"}, "must all lie the same way"),
        ({"color_order": "GRBW"}, "no white LEDs"),
        ({"skip": 1}, "is no strip"),
        ({"parallel": 2}, "one socket"),
        ({"parallel": 2, "pinout": "regular", "size": "192x32", "panel_size": "64x32"}, "2 equal chains"),
        ({"multiplexing": 7}, "is for 32x16 panels, and these are 64x32"),
        ({"multiplexing": 22}, "is for 80x40 panels"),
        ({"max_milliamps": 100}, "draw when dark"),
    ],
)
def test_what_no_driver_could_take_is_refused_and_off_still_gets_a_valid_chain(flags, message):
    with pytest.raises(LifeledError, match=message):
        settings_of(**flags)
    chain = Chain(salvage_settings(None, {"display": "hub75", **flags}))
    assert chain.rows in (16, 32, 64)
    assert chain.columns >= 32


def test_white_draws_more_for_each_chain_and_each_fold():
    def white(**flags):
        power = kind_of(settings_of(pinout="regular", **flags)).power
        return power.white - power.idle

    assert (white(), white(parallel=3), white(multiplexing=1)) == (7680, 3 * 7680, 2 * 7680)


def test_the_chain_cannot_change_under_an_open_driver():
    store = load_store(None, {"display": "hub75", "size": "64x64"})
    with pytest.raises(LifeledError, match="needs a restart"):
        store.preview(store.live_with("panel_size", "64x32"))


def test_the_buttons_move_to_free_pins_and_a_clash_is_refused_by_name(tmp_path):
    assert settings_of().button_pins == {"fill": 19, "pause": 25, "glider": 9}
    assert settings_of(pinout="regular").button_pins == {"fill": 16, "pause": 20, "glider": 21}
    assert settings_of(pinout="regular", parallel=2).button_pins == {"fill": 16, "pause": 26, "glider": 21}
    assert settings_of(pinout="regular", parallel=3).gpio == "off"
    (config := tmp_path / "t.toml").write_text("buttons.pause = 24")
    assert settings_of(config).button_pause == 24
    with pytest.raises(LifeledError, match=r'buttons.pause and display.pinout "adafruit" are both GPIO 24'):
        settings_of(config, size="64x64")  # which needs address line E


@pytest.mark.parametrize(
    ("model", "facts", "boot", "flags", "words"),
    [
        ("5", {"missing": [PIOMATTER, RGBMATRIX]}, "", {}, "install Adafruit-Blinka-Raspberry-Pi5-Piomatter"),
        ("4", {"missing": [RGBMATRIX]}, "", {}, "github.com/hzeller"),
        ("4", {"root": False}, "", {}, "needs root"),
        ("5", {}, "dtoverlay=w1-gpio", {}, "GPIO 4, which belongs to dtoverlay=w1-gpio"),
        ("5", {}, "dtoverlay=gpio-shutdown", {"pinout": "regular"}, "GPIO 3"),
        ("5", {}, "", {"pinout": "regular", "polarity": "high"}, "would short"),
        ("5", {"missing": [RGBMATRIX]}, "", {"multiplexing": 5}, "PioMatter cannot do --multiplexing 5"),
        ("5", {}, "", {"row_address_type": 1}, "neither PioMatter nor hzeller's library"),
        ("5", {"root": False}, "", {"row_address_type": 2}, "hzeller's library needs root"),
        ("4", {}, "", {"pinout": "regular", "parallel": 2, "panel_type": "FM6127"}, "first chain only"),
        ("5", {}, "", {"size": "256x64"}, "so they flicker"),
    ],
)
def test_doctor(tmp_path, model, facts, boot, flags, words):
    pi = FakePi(tmp_path, model)
    pi.set(**facts)
    pi.write(BOOT_CONFIG, boot)
    found = examine(pi.computer, settings_of(**flags, max_milliamps=3000))
    assert [words in str(finding) for finding in found if finding.level != "ok"][:1] == [True]


@pytest.mark.parametrize(
    ("model", "user", "devices", "realtime"),
    [("5", "lifeled", {"/dev/pio0"}, False), ("4", "root", {"/dev/gpiomem", "/dev/mem"}, True)],
)
def test_the_unit_has_only_what_the_driver_needs(tmp_path, model, user, devices, realtime):
    needs = units.service_needs(FakePi(tmp_path, model).computer, settings_of())
    lines = units.daemon_unit(units.Installation("/usr/bin/python3"), needs).splitlines()
    assert f"User={user}" in lines
    assert {line[12:-3] for line in lines if line.startswith("DeviceAllow=")} == devices | {"char-gpiochip"}
    assert ("RestrictRealtime=yes" in lines, "LimitRTPRIO=99" in lines) == (not realtime, realtime)
