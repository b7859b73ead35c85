"""Where the levels of buttons come from: the Pi's own pins, or the script of a simulation.

Pins are polled, since RPi.GPIO's edge detection fails on new kernels.
"""

import re
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from typing import NamedTuple, Protocol

from lifeled.errors import DeviceError, LifeledError, one_of, quoted
from lifeled.pi import findings
from lifeled.pi.computer import Computer
from lifeled.pi.findings import GPIOD, Finding, refuse_faults
from lifeled.pi.pins import header_chip, refuse_held_pins
from lifeled.settings.definitions import BUTTON_NAMES, Settings

DEFAULT_HOLD = 0.1
_SECONDS = r"\s*(\d{1,9}(?:\.\d*)?|\.\d+)\s*s?\s*"
_RPI_GPIO = {"RPi.GPIO": "RPi.GPIO"}
_FREE_THE_PIN = "stop that program or overlay, move the button, or use --gpio off"
ReadLevels = Callable[[], list[bool]]  # whether each pin is high


class Buttons(Protocol):
    @property
    def names(self) -> Sequence[str]:
        """The command of each button, such as "fill"."""

    def read(self, now: float) -> Sequence[bool] | None:
        """Return whether each button is down, bounce and all, or None while that is unknown."""

    def close(self) -> None: ...


class Press(NamedTuple):
    time: float
    button: str
    held: float


def read_press(text: str) -> Press:
    match = re.fullmatch(rf"{_SECONDS}:\s*([a-z]+)\s*(?::{_SECONDS})?", text.lower())
    if not match or match[2] not in BUTTON_NAMES:
        fix = f"use TIME:BUTTON[:HELD_SECONDS], such as 2.5:glider, with the button {one_of(BUTTON_NAMES)}"
        raise LifeledError(f"--press is {quoted(text)}", fix)
    return Press(float(match[1]), match[2], float(match[3] or DEFAULT_HOLD))


class ScriptedButtons:
    def __init__(self, presses: Sequence[Press]) -> None:
        self.names = tuple(dict.fromkeys(press.button for press in presses))
        self._waiting = sorted(presses, reverse=True)
        self._down_until = dict.fromkeys(self.names, -1.0)

    def read(self, now: float) -> Sequence[bool]:
        while self._waiting and self._waiting[-1].time <= now:
            time, button, held = self._waiting.pop()
            self._down_until[button] = max(self._down_until[button], time + held)
        return [now < until for until in self._down_until.values()]

    def close(self) -> None:
        self._waiting.clear()


def _through_rpi_gpio(computer: Computer, pins: list[int], pull_down: bool, held: ExitStack) -> ReadLevels:
    """This may be rpi-lgpio, which Raspberry Pi OS ships under the same name."""
    from RPi import GPIO

    GPIO.setwarnings(False)
    GPIO.setmode(GPIO.BCM)
    for pin in pins:
        GPIO.setup(pin, GPIO.IN, pull_up_down=GPIO.PUD_DOWN if pull_down else GPIO.PUD_UP)
        held.callback(GPIO.cleanup, pin)
    return lambda: [bool(GPIO.input(pin)) for pin in pins]


def _through_gpiod(computer: Computer, pins: list[int], pull_down: bool, held: ExitStack) -> ReadLevels:
    import gpiod

    if not hasattr(gpiod, "request_lines"):
        command = findings.install_command(computer, GPIOD.values())
        raise DeviceError("gpiod 1 is too old to read the buttons", f"run: {command}")
    from gpiod.line import Bias, Direction, Value

    if not (path := header_chip(computer)):
        raise DeviceError("no GPIO controller has the header's pins", "use Raspberry Pi OS, or --gpio off")
    line = gpiod.LineSettings(Direction.INPUT, bias=Bias.PULL_DOWN if pull_down else Bias.PULL_UP)
    request = held.enter_context(gpiod.request_lines(path, {tuple(pins): line}, consumer="lifeled"))
    return lambda: [value == Value.ACTIVE for value in request.get_values(pins)]


def _libraries(computer: Computer) -> dict[str, str]:
    """Return the libraries that can read pins, best first. The original RPi.GPIO does not know the Pi 5."""
    return GPIOD | _RPI_GPIO if computer.generation >= 5 else _RPI_GPIO | GPIOD


def check_buttons(computer: Computer) -> Finding:
    if not computer.model:
        text = "GPIO buttons need a Raspberry Pi, and this computer is not one"
        return Finding("buttons", "fault", text, "use --gpio off (buttons.gpio).")
    faults = {}
    # gpiod comes first, since rpi-lgpio makes a file as it is imported.
    for module, package in (GPIOD | _RPI_GPIO).items():
        found = findings.check_libraries(computer, {module: package})
        if found.level == "ok":
            return findings.check_gpio_access(computer, "buttons")
        faults[module] = found
    return faults[next(iter(_libraries(computer)))]._replace(topic="buttons")


class GpioButtons:
    """The buttons on the settings' pins, through the first library that works. Failures are DeviceErrors."""

    def __init__(self, computer: Computer, settings: Settings) -> None:
        refuse_faults([check_buttons(computer)])
        self.names, pins = tuple(settings.button_pins), list(settings.button_pins.values())
        self._pressed_high, self._held = settings.polarity == "high", ExitStack()
        uses = {pin: f"buttons.{name}" for name, pin in settings.button_pins.items()}
        failures = []
        for library in filter(computer.has_module, _libraries(computer)):
            try:
                refuse_held_pins(computer, uses, _FREE_THE_PIN)
                through = _through_gpiod if library == "gpiod" else _through_rpi_gpio
                self._levels = through(computer, pins, self._pressed_high, self._held)
                return
            except Exception as error:
                self.close()
                failures.append(error)
        raise _explain(failures[0])

    def read(self, now: float) -> Sequence[bool]:
        try:
            return [is_high == self._pressed_high for is_high in self._levels()]
        except Exception as error:  # rpi-lgpio has an error class of its own
            raise _explain(error) from None

    def close(self) -> None:
        self._held.close()


def _explain(error: Exception) -> DeviceError:
    return findings.explained(error, "cannot read the buttons", "use --gpio off")
