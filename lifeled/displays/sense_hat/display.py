"""Frames into the Sense HAT's framebuffer."""

import fcntl
import logging
import os
from contextlib import ExitStack, closing, suppress

from lifeled.displays.device import DeviceDisplay
from lifeled.displays.frame import Frame
from lifeled.displays.sense_hat.devices import check_joystick, check_matrix, find_joystick, find_matrix
from lifeled.displays.sense_hat.joystick import Joystick
from lifeled.pi.computer import this_computer
from lifeled.pi.findings import check_model, refuse_faults
from lifeled.settings.definitions import Settings

log = logging.getLogger(__name__)

_RESET_GAMMA = 0xF102


class SenseHatDisplay(DeviceDisplay):
    def __init__(self, settings: Settings, black: Frame) -> None:
        self._computer, self._settings = this_computer(), settings
        refuse_faults([check_model(self._computer, settings.display), check_matrix(self._computer)])
        super().__init__(find_matrix(self._computer) or "", black)

    def open(self, held: ExitStack) -> int:
        self._descriptor = os.open(self._computer.path(self.device), os.O_RDWR)
        held.callback(os.close, self._descriptor)
        return self._descriptor

    def prepare(self, held: ExitStack) -> None:
        with suppress(OSError):  # another program may have left its low-light curve in force
            fcntl.ioctl(self._descriptor, _RESET_GAMMA, 0)
        if (finding := check_joystick(self._computer)).level != "ok":
            log.warning("Running without the joystick: %s", finding)
        else:
            device = self._computer.path(find_joystick(self._computer) or "")
            self.buttons = held.enter_context(closing(Joystick(device, self._settings)))

    def write(self, leds: bytes) -> None:
        os.pwrite(self._descriptor, leds, 0)
