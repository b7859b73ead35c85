"""The frames a second that the real drivers can send, beside the rates that doctor states.

A strip is written back to back, and each transfer takes as long as its bytes would on the wire. HUB75's
refresh is counted in the PIO's cycles.
"""

import os
import subprocess
import sys
import tempfile
from itertools import pairwise

from lifeled.displays.kind import kind_of
from lifeled.system.config import load_settings
from tests.bench.frame import EveryFrame
from tests.bench.report import conclude, figure, heading
from tests.support import hub75
from tests.support.fake_pi import FakePi
from tests.support.pi_drivers import become_pi
from tests.support.system import wait_for

FRAMES = 40


def compare(label, model, flags, measure, tolerance=0.05):
    with tempfile.TemporaryDirectory() as root:
        pi = FakePi(root, model)
        pi.enable_spi(65536)
        settings = load_settings(None, flags)
        stated = kind_of(settings, pi.computer).frame_limit().fps
        measured = measure(pi, flags)
    is_near = 0.95 < measured / stated < 1 + tolerance
    figure(label, f"{measured:.1f}, and doctor says {stated:.1f}", f"-5% to +{tolerance:.0%}", is_near)


def write_back_to_back(size, pin):
    become_pi(os.environ["LIFELED_TEST_PI"])
    display = EveryFrame(load_settings(None, {"display": "neopixel", "size": size, "pin": pin}))
    for _ in range(FRAMES):
        display.real.write(display.real.black)
    display.close()


def strip_rate(pi, flags):
    command = [sys.executable, "-m", __spec__.name, flags["size"], flags["pin"]]
    subprocess.run(command, env=os.environ | pi.environment, check=True, stderr=subprocess.DEVNULL)
    gaps = sorted(later.start - sent.start for sent, later in pairwise(pi.transfers()))
    return 1 / gaps[FRAMES // 8]  # among the quickest, since other programs can only delay a frame


def refresh_rate(pi, flags):
    with pi.running("run", "--display=hub75", f"--size={flags['size']}", "--socket=none", "--audition=off"):
        return wait_for(lambda: hub75.seen_on(pi, "adafruit", int(flags["size"][-2:])))[1]


def main():
    heading("Frames a second on the wire")
    for label, model, pin in (
        ("PWM", "4", "18"),
        ("PCM", "4", "21"),
        ("SPI", "4", "10"),
        ("Pi 5", "5", "18"),
    ):
        for size in ("16x16", "32x32"):
            flags = {"display": "neopixel", "size": size, "pin": pin}
            # On a Pi 5, lifeled leaves a fifth of the time free for the buttons.
            compare(f"neopixel {size}, {label}", model, flags, strip_rate, 0.45 if model == "5" else 0.05)
    for size in ("32x16", "32x32", "64x32", "64x64", "128x64", "192x64", "256x64"):
        compare(f"hub75 {size}, refreshes", "5", {"display": "hub75", "size": size}, refresh_rate)
    conclude()


if __name__ == "__main__":
    if sys.argv[1:]:
        write_back_to_back(*sys.argv[1:])
    else:
        main()
