"""The sense-hat display: the 8x8 matrix of the Raspberry Pi Sense HAT, with its joystick as the buttons."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from lifeled.displays.kind import Changes, Connection, DisplayKind, PowerModel, Questions
from lifeled.displays.sense_hat import power
from lifeled.displays.sense_hat.devices import check_joystick, check_matrix
from lifeled.errors import LifeledError
from lifeled.pi.computer import Computer
from lifeled.pi.findings import Finding, refuse_faults
from lifeled.pi.needs import Needs
from lifeled.settings.definitions import Settings
from lifeled.settings.shape import block_of
from lifeled.settings.values import Size

if TYPE_CHECKING:
    from lifeled.displays.base import Display
    from lifeled.displays.frame import Encoder

_PINS = (2, 3, 8, 23, 24, 25)  # I2C, the joystick's interrupt, and the lines that program its controller
_AS_IT_COMES = {"panel_size": None, "panel_rotations": (), "max_milliamps": None}


def _board_size(settings: Settings) -> Size:
    return Size(*(max(power.SIDE // side, 1) for side in block_of(settings)))


class SenseHatKind(DisplayKind):
    needs_pi = True

    def defaults(self, settings: Settings) -> Changes:
        return {"size": _board_size(settings), "gpio": "off"}  # the HAT covers the header

    def check_settings(self, settings: Settings) -> None:
        if settings.grid_size != (power.SIDE, power.SIDE):
            raise LifeledError(
                f"the Sense HAT has 8x8 LEDs, not {settings.grid_size}; "
                "remove matrix.size (--size) and matrix.leds_per_cell."
            )

    def encoder(self, settings: Settings) -> Encoder:
        from lifeled.displays.sense_hat.encoder import SenseHatEncoder

        return SenseHatEncoder(settings, self)

    def open(self, settings: Settings) -> Display:
        from lifeled.displays.sense_hat.display import SenseHatDisplay

        # Whatever size a broken config gives, `off` must darken the whole HAT.
        black = self.encoder(Settings(size=(power.SIDE, power.SIDE))).black()
        return SenseHatDisplay(settings, black)

    def power(self, settings: Settings) -> PowerModel:
        idle = power.IDLE_MILLIAMPS
        return PowerModel(idle, idle + power.WHITE_MILLIAMPS, power.milliamps(2 * power.SIDE**2))

    def pins(self, settings: Settings) -> Mapping[int, str]:
        return dict.fromkeys(_PINS, "the Sense HAT")

    def needs(self, computer: Computer, settings: Settings) -> Needs:
        bus = self.pins(settings)
        return Needs(groups=("video", "input"), devices=("char-fb", "char-input"), bus_pins=bus)

    def check(self, computer: Computer, settings: Settings) -> Iterable[Finding]:
        return check_matrix(computer), check_joystick(computer)

    def connections(self, computer: Computer, settings: Settings) -> Sequence[Connection]:
        return [Connection("nowhere: it is a Sense HAT")]

    def ask(self, dialog: Questions, computer: Computer, before: Settings, chosen: Settings) -> Changes:
        refuse_faults([check_matrix(computer)])
        dialog.say(
            "\nThe joystick: left fills, right adds a glider, a press pauses, up and down set the brightness."
        )
        return {"size": _board_size(chosen), "gpio": chosen.gpio, **_AS_IT_COMES}


KIND = SenseHatKind()
