"""The CPU time of one frame, from stepping the board to the end of the real driver, beside the usual ways.

lifeled steps, colors, fades, limits the power and orders the bytes. Its peers only hand over a ready picture.
To add a kind, write a function that returns its library's usual routes, and give it a row in CASES.
"""

import operator
import os
import statistics
import subprocess
import sys
import tempfile
import time
import types
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from PIL import Image

from lifeled.displays import device
from lifeled.displays.base import Display
from lifeled.displays.hub75.panels import Chain
from lifeled.displays.kind import kind_of
from lifeled.render.picture import to_screen
from lifeled.system.config import load_settings
from tests.bench.assembly import assemble
from tests.bench.panel_routes import apa102_routes, max7219_routes, sense_hat_routes
from tests.bench.report import conclude, figure, heading
from tests.support.fake_pi import FakePi
from tests.support.hub75 import driver_seconds
from tests.support.panels import SenseHat
from tests.support.pi_drivers import become_pi

FRAMES, ROUNDS = 60, 15
SPEEDS = {"at 8 generations a second": 8, "with a generation in every frame": 60}


def neopixel_routes(rgb):
    import board
    import neopixel
    import neopixel_write

    # Blinka's sleep after a write is no CPU time for either side.
    if hasattr(neopixel_write._neopixel, "time"):
        neopixel_write._neopixel.time = types.SimpleNamespace(sleep=id)
    pixels = neopixel.NeoPixel(board.D12, rgb.size // 3, auto_write=False)
    colors = [tuple(color) for color in rgb.reshape(-1, 3).tolist()]

    def per_pixel():
        for index, color in enumerate(colors):
            pixels[index] = color
        pixels.show()

    def whole_list():
        pixels[:] = colors
        pixels.show()

    return {"per pixel": per_pixel, "a list": whole_list}


def piomatter_routes(rgb):
    import adafruit_blinka_raspberry_pi5_piomatter as piomatter

    (height, width, _), image, pixels = rgb.shape, Image.fromarray(rgb), np.zeros_like(rgb)
    # The same refresh as lifeled's, so that the driver's work is the same.
    chain = Chain(load_settings(None, {"display": "hub75", "size": f"{width}x{height}"}))
    lines = chain.addresses.bit_length() - 1
    geometry = piomatter.Geometry(width, height, lines, n_temporal_planes=chain.dithered_planes())
    pinout = piomatter.Pinout.AdafruitMatrixBonnet
    matrix = piomatter.PioMatter(piomatter.Colorspace.RGB888Packed, pinout, pixels, geometry)
    rows = [[tuple(color) for color in row] for row in rgb.tolist()]

    def per_pixel():
        for y, row in enumerate(rows):
            for x, color in enumerate(row):
                pixels[y, x] = color
        matrix.show()

    def whole_image():
        pixels[:] = np.asarray(image)
        matrix.show()

    return {"per pixel": per_pixel, "an image": whole_image}


class Case(NamedTuple):
    model: str
    flags: dict
    routes: Callable  # from a picture as [y, x, RGB], to functions that show it, of which one is "per pixel"
    prepare: Callable = id  # given the FakePi


CASES = {
    "neopixel 32x32, Pi 4": Case("4", {"display": "neopixel", "size": "32x32"}, neopixel_routes),
    "neopixel 32x32, Pi 5": Case("5", {"display": "neopixel", "size": "32x32"}, neopixel_routes),
    "hub75 64x32, Pi 5": Case("5", {"display": "hub75", "size": "64x32"}, piomatter_routes),
    "hub75 128x64, Pi 5": Case("5", {"display": "hub75", "size": "128x64"}, piomatter_routes),
    "max7219 32x8": Case("4", {"display": "max7219"}, max7219_routes, FakePi.enable_spi),
    "max7219 32x32": Case("4", {"display": "max7219", "size": "32x32"}, max7219_routes, FakePi.enable_spi),
    "apa102 16x16": Case("4", {"display": "apa102"}, apa102_routes, FakePi.enable_spi),
    "apa102 32x32": Case("4", {"display": "apa102", "size": "32x32"}, apa102_routes, FakePi.enable_spi),
    "sense-hat 8x8": Case("4", {"display": "sense-hat"}, sense_hat_routes, SenseHat),
}


class EveryFrame(Display):
    """Writes on the caller's thread, without pacing, and even the frames that the real display would skip."""

    def __init__(self, settings):
        device.RESEND_SECONDS = None  # so its own thread never writes
        self.real = kind_of(settings).open()
        self.real.closing.wait = id
        self.max_fps = self.real.max_fps

    def show(self, frame):
        self.real.write(frame.leds)

    def close(self):
        self.real.close()


def playing(flags, display, speed):
    """Return what the frame loop does for each frame."""
    daemon = assemble(flags | {"speed": min(speed, display.max_fps or speed)}, display, lambda action: 0.0)
    table, output, tick = daemon.table, daemon.output, 0

    def frame():
        nonlocal tick
        tick += 1
        table.play(1 / output.fps)
        while table.is_step_due:
            table.step()
        daemon.catch_up(tick / output.fps)
        output.show(tick / output.fps)

    return daemon, frame


def own_seconds(action, repeats, display=None):
    """Return a call's CPU time, here and in the display's child. Refreshing costs the same for all."""
    action()
    start = time.thread_time() + driver_seconds(display)
    for _ in range(repeats):
        action()
    return (time.thread_time() + driver_seconds(display) - start) / repeats


def compare(label):
    case = CASES[label]
    become_pi(os.environ["LIFELED_TEST_PI"])
    flags = case.flags | {"seed": 1, "audition": "off", "when_settled": "keep", "max_milliamps": 10_000}
    display, routes, times = EveryFrame(load_settings(None, flags)), None, {}
    for _ in range(ROUNDS):
        for name, speed in SPEEDS.items():
            daemon, frame = playing(flags, display, speed)
            times.setdefault(name, []).append(own_seconds(frame, FRAMES, display.real))
            game = daemon.table.game
            assert game.generation >= speed - 1, "the board fell behind"
            assert game.world.population > 3, "the board is not busy"
        routes = routes or case.routes(to_screen(daemon.output.frame.light))
        for name, route in routes.items():
            times.setdefault(name, []).append(own_seconds(route, FRAMES))
    frame()  # the Pi 5 writer crashes if it changes pins in another thread than this
    display.close()
    usual = {name: statistics.median(each) for name, each in times.items()}
    print(f"{label}: " + ", ".join(f"{name} {usual[name] * 1000:.2f} ms" for name in routes))
    for name in SPEEDS:
        # Of turns that are equally long and close in time, which a busy spell slows alike.
        share = statistics.median(map(operator.truediv, times[name], times["per pixel"]))
        value = f"{usual[name] * 1000:.2f} ms, {share:.0%} of per pixel"
        figure(f"{label}, {name}", value, "at most 50%", share <= 0.5)
    conclude()


def run_on_its_pi(label):
    """Return the exit status. Each case has a process, since Blinka decides once which Pi it is on."""
    with tempfile.TemporaryDirectory() as root:
        pi = FakePi(root, CASES[label].model)
        CASES[label].prepare(pi)
        environment = os.environ | pi.environment | {"LIFELED_TEST_INSTANT": "1"}
        return subprocess.run([sys.executable, "-m", __spec__.name, label], env=environment).returncode


if __name__ == "__main__":
    if "LIFELED_TEST_INSTANT" in os.environ:
        compare(sys.argv[1])
    heading("CPU time of a frame, from the board to the end of the driver")
    sys.stdout.flush()
    statuses = [run_on_its_pi(label) for label in CASES if label.startswith(tuple(sys.argv[1:] or [""]))]
    sys.exit(f"exit statuses: {statuses}" if any(statuses) else 0)
