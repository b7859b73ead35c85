"""HUB75 panels on the Pi's own pins."""

import logging
import time
from contextlib import ExitStack

from lifeled.displays.device import DeviceDisplay
from lifeled.displays.hub75 import checks
from lifeled.displays.hub75.chain import chain_of
from lifeled.displays.hub75.drivers import (
    PIOMATTER,
    PanelDriver,
    PioMatterDriver,
    RgbMatrixDriver,
    library_of,
)
from lifeled.displays.hub75.rehearsal import rehearse
from lifeled.displays.hub75.timing import refresh_hertz
from lifeled.displays.strip.encoder import black_frame
from lifeled.pi.claim import driver_errors, open_pins_lock
from lifeled.pi.computer import this_computer
from lifeled.pi.findings import check_model, log_troubles, refuse_faults
from lifeled.pi.lines import refuse_held_pins
from lifeled.settings.definitions import Settings

log = logging.getLogger(__name__)


class Hub75Display(DeviceDisplay):
    def __init__(self, settings: Settings) -> None:
        self._computer = computer = this_computer()
        self._settings = settings
        refuse_faults([check_model(computer, settings.display)])
        refuse_faults(checks.check_needs(computer, settings))
        chain = chain_of(settings)
        self.max_fps = refresh_hertz(chain) if library_of(computer) == PIOMATTER else None
        super().__init__("the HUB75 panels", black_frame(chain.columns * chain.rows, "RGB"))
        log_troubles(log, checks.check_interference(computer, settings))

    def open(self, held: ExitStack) -> int:
        return open_pins_lock(self._computer, held)

    def prepare(self, held: ExitStack) -> None:
        computer, settings = self._computer, self._settings
        pins = checks.other_driven_pins(computer, settings) | checks.panel_pins(settings)
        refuse_held_pins(computer, pins, "stop that program, or take its line out of config.txt and reboot.")
        with driver_errors(f"cannot open {self.device}"):
            is_piomatter = library_of(computer) == PIOMATTER
            driver: PanelDriver = (
                PioMatterDriver(settings) if is_piomatter else RgbMatrixDriver(settings, computer)
            )
            rehearse(driver, self.black.leds)
            driver.open()
        held.callback(driver.close)
        self._driver = driver

    def write(self, leds: bytes) -> None:
        began = time.monotonic()
        self._driver.write(leds)
        # Both drivers keep the GIL while they wait for a refresh, so leave the table as long again.
        self.closing.wait(time.monotonic() - began)
