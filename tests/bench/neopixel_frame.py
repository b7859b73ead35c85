"""A whole 32x32 frame, from the board to the strip's driver, against the usual way to use neopixel.

Both go through the real neopixel and Blinka to a stand-in driver. lifeled steps, colors, fades, limits
the power and orders the bytes; its peer only hands over a list of colors that is already made.
"""

import subprocess
import sys
import tempfile
import types

from lifeled.displays.base import Display
from lifeled.displays.neopixel.display import Strip
from lifeled.displays.neopixel.drivers import strip_fps
from lifeled.displays.strip.encoder import to_rgb
from lifeled.system.config import load_settings
from tests.bench.assembly import assemble
from tests.bench.report import conclude, cpu_seconds, figure, heading
from tests.support.fake_pi import FakePi
from tests.support.pi_drivers import become_pi

FRAMES, ROUNDS = 100, 15


class EveryFrame(Display):
    """Writes on the caller's thread, and even the unchanged frames that the real display would skip."""

    def __init__(self, settings, max_fps):
        self.strip, self.max_fps = Strip(settings), max_fps

    def show(self, frame):
        self.strip.write(frame.leds)

    def close(self):
        self.strip.release()


def playing(flags, display):
    """Return what the frame loop does for each frame."""
    daemon = assemble(flags, display, lambda action: 0.0)
    table, output, tick = daemon.table, daemon.output, 0

    def frame():
        nonlocal tick
        tick += 1
        table.play(1 / output.fps)
        while table.is_step_due:
            table.step()
        daemon.catch_up(None)
        output.show(tick, tick / output.fps)

    return daemon, frame


def compare(model):
    with tempfile.TemporaryDirectory() as root:
        computer = become_pi(FakePi(root, model).root, record=False).computer
        flags = {"display": "neopixel", "size": "32x32", "seed": 1, "audition": "off"}
        fps = strip_fps(computer, load_settings(None, flags))
        display = EveryFrame(load_settings(None, flags), fps)

        import board
        import neopixel

        if model == "4":
            # Blinka sleeps after each write, which is no CPU time for either side.
            sys.modules["neopixel_write"]._neopixel.time = types.SimpleNamespace(sleep=id)
        pixels = neopixel.NeoPixel(board.D12, 32 * 32, auto_write=False)

        for label, speed in (("8 generations a second", 8), ("a new generation in every frame", fps)):
            ours, theirs = [], []
            for _ in range(ROUNDS):
                daemon, frame = playing(flags | {"speed": speed}, display)
                frame()
                rgb = to_rgb(daemon.output.frame.leds, daemon.table.settings.color_order)
                colors = [tuple(color) for color in rgb.tolist()]

                def usual(colors=colors):
                    pixels[:] = colors
                    pixels.show()

                ours.append(cpu_seconds(frame, FRAMES, rounds=1))
                assert daemon.table.game.world.population > 20, "the board is not busy"
                theirs.append(cpu_seconds(usual, FRAMES // 4, rounds=1))
            share = min(ours) / min(theirs)
            value = f"{min(ours) * 1000:.2f} ms against {min(theirs) * 1000:.2f} ms, {share:.0%}"
            figure(f"Pi {model}, {label}", value, "under 50%", share < 0.5)
    conclude()


if __name__ == "__main__":
    if sys.argv[1:]:
        compare(sys.argv[1])
    heading("CPU time of a 32x32 frame: lifeled against pixels[:] = list; pixels.show()")
    sys.stdout.flush()
    # Blinka decides once in a process which Pi it is on.
    runs = [subprocess.run([sys.executable, "-m", __spec__.name, model], check=False) for model in "45"]
    sys.exit(max(run.returncode for run in runs))
