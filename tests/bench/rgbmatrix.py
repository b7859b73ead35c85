"""Our HUB75 driver on hzeller's real library, whose writes to the Pi's registers drive a model of the panels.

    python -m tests.bench.rgbmatrix CHECKOUT

CHECKOUT is a copy of github.com/hzeller/rpi-rgb-led-matrix. It is built in a temporary folder, unless it is a
folder that pip has installed the library into. As on a Pi, it takes Debian's python3-pil. It needs x86-64.
The order and the bits of the pulses are checked, but not their lengths.
"""

import itertools
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np

from lifeled.displays import device
from lifeled.displays.hub75.panels import FOLDINGS, PANEL_TYPES, PINOUTS, Chain
from lifeled.displays.kind import kind_of
from lifeled.errors import LifeledError
from lifeled.render.picture import Picture
from lifeled.system.config import load_settings
from tests.bench.report import check, conclude, figure, heading
from tests.support import hub75
from tests.support.fake_pi import FakePi, devices_library
from tests.support.pi_drivers import become_pi

PLANES = 11  # of each row, the dimmest first
SIZES = ("32x16", "32x32", "64x32", "64x64", "128x64")


def build(checkout, folder):
    """Return the folders from which the library and its Pillow are imported."""
    headers = list(Path("/usr/include").glob("python3*/Im*.h"))
    if not headers:
        sys.exit("this needs the Debian package python3-pil")
    (folder / "PIL").symlink_to("/usr/lib/python3/dist-packages/PIL")
    if list(checkout.glob("rgbmatrix/core*.so")):
        return [folder, checkout]
    for header in headers:
        shutil.copy(header, folder)
    source = shutil.copytree(
        checkout, folder / "source", ignore=shutil.ignore_patterns(".git", "optimized-*")
    )
    command = [sys.executable, "-m", "pip", "install", "--quiet", "--target", folder / "built", source]
    subprocess.run(command, env=os.environ | {"CFLAGS": f"-I{folder}"}, check=True)
    return [folder, folder / "built"]


def settings_of(**flags):
    return load_settings(None, {"display": "hub75", "max_milliamps": 100_000, "slowdown": 0} | flags)


def refreshes(levels, pinout, chain):
    """Return the light of each whole refresh, as [y, x, RGB] over the long rows, from the pins' levels."""
    ribbon = hub75.RIBBONS[pinout.removesuffix("-pwm")]
    enable = 18 if pinout.endswith("-pwm") else ribbon.enable

    def edges(pin, way):
        return np.flatnonzero(np.diff((levels >> pin & 1).astype(np.int8), prepend=0) == way)

    clocks, latches, pulses = edges(hub75.CLOCK, 1), edges(ribbon.latch, 1), edges(enable, -1)
    # The enable line starts low, so the first pulse has no edge. It is of the dimmest plane, and black.
    count, pulses = chain.addresses * PLANES, pulses[len(pulses) % PLANES :]
    found = []
    for refresh in pulses[len(pulses) % count :].reshape(-1, count):
        light = np.zeros((2 * chain.parallel, chain.addresses, chain.row_length, 3))
        for number, pulse in enumerate(refresh):
            shifted = np.searchsorted(clocks, latches[np.searchsorted(latches, pulse) - 1])
            row = levels[clocks[shifted - chain.row_length : shifted]]
            bits = row[:, None] >> np.array(ribbon.colors[: 6 * chain.parallel], np.uint32) & 1
            address = sum((int(levels[pulse]) >> pin & 1) << bit for bit, pin in enumerate(ribbon.addresses))
            light[:, address] += bits.reshape(len(row), -1, 3).swapaxes(0, 1) << number % PLANES
        found.append(light.reshape(-1, chain.row_length, 3) / (2**PLANES - 1))
    return found


def watched(pi, action):
    """Return the levels that the pins went through during the action."""
    with pi.write("/levels", "").open("wb") as log:
        log.truncate(1 << 28)
    os.environ["LIFELED_TEST_PINS"] = log.name
    action()
    del os.environ["LIFELED_TEST_PINS"]
    words = np.memmap(log.name, np.uint32)
    return np.array(words[1 : 1 + words[0]])


def show(settings, light):
    kind = kind_of(settings)
    display = kind.open()
    display.write(kind.encoder().encode(Picture(light, 100, 8), 0).leds)
    display.close()


def pixels_are_right(pi, arrange=np.array, **flags):
    """Whether noise reaches the LEDs that `arrange` puts it on, and the last refresh is black."""
    settings = settings_of(**flags)
    chain, pinout = Chain(settings), flags.get("pinout", "adafruit")
    light = np.random.default_rng(1).random((*settings.size[::-1], 3), np.float32)
    seen = refreshes(watched(pi, lambda: show(settings, light)), pinout, chain)
    column, row = np.meshgrid(range(chain.row_length), range(2 * chain.parallel * chain.addresses))
    x, y = np.vectorize(chain.unfolded)(column, row)
    lit = [each for each in seen if each.any()]
    return (
        lit and all(np.allclose(each, arrange(light)[y, x], atol=0.02) for each in lit) and not seen[-1].any()
    )


def check_pixels(pi):
    def stacked(light):  # the upper panel takes the cable, and the lower hangs upside down
        return np.hstack([light[16:][::-1, ::-1], light[:16]])

    def side_by_side(light):  # the right panel is on the first socket
        return np.vstack([light[:, 32:], light[:, :32]])

    small, regular = {"panel_size": "32x16"}, {"pinout": "regular"}
    for label, flags in {
        "one 64x32 panel on the bonnet": {},
        "one with the PWM jumper": {"size": "32x32", "pinout": "adafruit-pwm"},
        "one of 64 rows on the regular wiring": {"size": "64x64", **regular},
        "a chain of two, stacked": {"size": "32x32", **small, "panel_rotations": "0,180", "arrange": stacked},
        "two parallel chains of two": {"size": "64x32", **small, **regular, "parallel": 2},
        "two side by side": {"size": "64x16", **small, **regular, "parallel": 2, "arrange": side_by_side},
        "three parallel chains": {"size": "32x48", **regular, "parallel": 3},
    }.items():
        check(f"{label}: the right pixels, then black", pixels_are_right(pi, **flags))
    for multiplexing in list(FOLDINGS)[1:]:
        panels = {6: ["32x32"], 18: ["32x16"]}.get(multiplexing, ["32x16", "64x32"])
        same = all(
            pixels_are_right(pi, size=f"64x{size[3:]}", panel_size=size, multiplexing=multiplexing)
            for size in panels
        )
        check(f"multiplexing {multiplexing} folds the rows as PioMatter is told to", same)
    for chip, registers in list(PANEL_TYPES.items())[1:]:
        black = partial(show, settings_of(size="32x16", panel_type=chip), np.zeros((16, 32, 3), np.float32))
        written = hub75.registers_written(watched(pi, black).tolist(), "adafruit")
        check(f"an {chip.upper()} gets the registers that it gets on a Pi 5", written == registers)


def check_kill(pi):
    settings = settings_of(size="32x16")

    def killed():
        heard, said = os.pipe()  # which stays open for as long as the driver's process lives
        if not (table := os.fork()):
            kind_of(settings).open().write(b"\xff" * 1536)
            os.kill(os.getpid(), signal.SIGKILL)
        os.close(said)
        os.waitpid(table, 0)
        os.read(heard, 1)

    *before, last = refreshes(watched(pi, killed), "adafruit", Chain(settings))
    check("after SIGKILL the panel ends black", any(each.all() for each in before) and not last.any())


def check_options():
    """Open every size with every multiplexing, and with every row address type, while the rest take turns."""
    wirings = [{"pinout": name} for name in PINOUTS] + [
        {"pinout": "regular", "parallel": count} for count in (2, 3)
    ]
    others = zip(*map(itertools.cycle, (wirings, range(11), PANEL_TYPES, (1, 2, 1, 4))), strict=True)
    pairs = [(number, number % 6) for number in range(23)] + [(0, kind) for kind in range(1, 6)]
    opened, failures = 0, []
    for size, (multiplexing, kind) in itertools.product(SIZES, pairs):
        (wiring, slowdown, chip, length), (wide, high) = next(others), map(int, size.split("x"))
        flags = {
            "size": f"{min(wide * length, 256)}x{high * wiring.get('parallel', 1)}",
            "panel_size": size,
            **wiring,
        }
        flags |= {"multiplexing": multiplexing, "row_address_type": kind, "slowdown": slowdown}
        flags["panel_type"] = "fm6126a" if "parallel" in wiring and chip == "fm6127" else chip
        try:
            settings = settings_of(**flags)
        except LifeledError:
            continue
        try:
            display = kind_of(settings).open()
            display.write(b"\xff" * len(display.black))
            display._said.seek(0)
            said = display._said.read()
            display.close()
            failures += [(flags, said[:200])] * ("Error" in said or display._status != 0)
        except (LifeledError, OSError) as error:
            failures.append((flags, error))
        opened += 1
    figure(
        "accepted sets of options that crash it or that it complains of",
        f"{len(failures)} of {opened}",
        "0",
        not failures,
    )
    print(*failures[:5], sep="\n", end="")


def time_a_frame():
    settings = settings_of(size="128x64")
    display, noise = kind_of(settings).open(), os.urandom(128 * 64 * 3)
    ours, drivers = time.thread_time(), hub75.driver_seconds(display)
    for _ in range(100):
        display.write(noise)
    ours, drivers = time.thread_time() - ours, hub75.driver_seconds(display) - drivers
    display.close()
    figure(
        "handing over a 128x64 frame",
        f"{ours * 10:.3f} ms of the table's CPU, {drivers * 10:.2f} ms of the driver's",
    )


def measure(pi):
    become_pi(pi.root)
    device.RESEND_SECONDS = None  # so that the display's own thread writes nothing but the last frame
    tunables = kind_of(settings_of(), pi.computer).needs.tunables
    for path in tunables:
        pi.write(path, "")
    check_pixels(pi)
    check("it writes the kernel settings that the service allows", all(map(pi.computer.read, tunables)))
    check_kill(pi)
    check_options()
    time_a_frame()
    conclude()


if __name__ == "__main__":
    if "LIFELED_TEST_PI" in os.environ:
        measure(FakePi(os.environ["LIFELED_TEST_PI"], "4"))
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    heading("hzeller's library on stand-ins for a Pi 4's registers")
    sys.stdout.flush()
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory() as root:
        environment = {
            "PYTHONPATH": os.pathsep.join(map(str, build(Path(sys.argv[1]).resolve(), Path(folder)))),
            "LD_PRELOAD": f"{devices_library('panel_pins')} {devices_library()}",
            "LIFELED_TEST_PI": root,
        }
        sys.exit(
            subprocess.run([sys.executable, "-m", __spec__.name], env=os.environ | environment).returncode
        )
