"""Imported in place of hzeller's library, which is not on PyPI: RGBMatrixEmulator, which copies its API.

It checks calls and geometry, but has no curve, timing or pins. Options and frames go to the Pi's events.
"""

import contextlib
import json
import logging
import os
import signal
from pathlib import Path

ROOT = Path(os.environ["LIFELED_TEST_PI"])
OPTIONS = ("rows", "cols", "hardware_mapping", "gpio_slowdown", "disable_hardware_pulsing", "drop_privileges")
OPTIONS += ("chain_length", "parallel", "multiplexing", "row_address_type", "panel_type")

# Left to itself, it writes a config into the working folder and serves a page on every interface.
logging.getLogger("RGBME").disabled = True
with contextlib.chdir(ROOT):
    import RGBMatrixEmulator as emulator
    from RGBMatrixEmulator.internal.emulator_config import RGBMatrixEmulatorConfig
_config = {"display_adapter": "raw", "allow_adapter_fallback": False}
RGBMatrixEmulatorConfig.CONFIG_PATH = ROOT / "emulator.json"
RGBMatrixEmulatorConfig.CONFIG_PATH.write_text(json.dumps(RGBMatrixEmulatorConfig.DEFAULT_CONFIG | _config))
RGBMatrixOptions = emulator.RGBMatrixOptions


def note(*event):
    with (ROOT / "events").open("a") as log:
        log.write(json.dumps(event) + "\n")


class RGBMatrix(emulator.RGBMatrix):
    def __init__(self, options):
        if (ROOT / "broken/open").exists():
            os.kill(os.getpid(), signal.SIGSEGV)
        super().__init__(options)
        note("options", {name: getattr(options, name) for name in OPTIONS})

    def SwapOnVSync(self, canvas):
        spare = super().SwapOnVSync(canvas)
        note("canvas", canvas.display_adapter._last_frame().tobytes().hex())
        return spare
