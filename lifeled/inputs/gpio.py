"""Buttons on the Pi's own pins. They are polled, since RPi.GPIO's edge detection fails on new kernels."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from lifeled.errors import DeviceError
from lifeled.inputs.buttons import Buttons
from lifeled.pi import findings
from lifeled.pi.claim import explained, header_chip, refuse_held_pins
from lifeled.pi.computer import Computer
from lifeled.pi.findings import GPIOD, Finding, refuse_faults
from lifeled.settings.definitions import Settings

_RPI_GPIO = {"RPi.GPIO": "RPi.GPIO"}


class RPiGpioButtons:
    """Through RPi.GPIO, or rpi-lgpio, which Raspberry Pi OS ships under the same name."""

    def __init__(self, pins: Mapping[str, int], pressed_high: bool) -> None:
        from RPi import GPIO

        self.names = tuple(pins)
        self._gpio, self._pressed_high = GPIO, pressed_high
        self._pins: list[int] = []
        GPIO.setwarnings(False)
        GPIO.setmode(GPIO.BCM)
        try:
            for pin in pins.values():
                GPIO.setup(pin, GPIO.IN, pull_up_down=GPIO.PUD_DOWN if pressed_high else GPIO.PUD_UP)
                self._pins.append(pin)
        except Exception:
            self.close()
            raise

    def read(self, now: float) -> Sequence[bool]:
        try:
            return [bool(self._gpio.input(pin)) == self._pressed_high for pin in self._pins]
        except Exception as error:  # rpi-lgpio has an error class of its own
            raise _explain(error) from None

    def close(self) -> None:
        pins, self._pins = self._pins, []
        if pins:
            self._gpio.cleanup(pins)


class GpiodButtons:
    def __init__(self, pins: Mapping[str, int], pressed_high: bool, computer: Computer) -> None:
        import gpiod

        if not hasattr(gpiod, "request_lines"):
            raise DeviceError(
                "gpiod 1 is too old to read the buttons",
                f"run: {findings.install_command(computer, GPIOD.values())}",
            )
        from gpiod.line import Bias, Direction, Value

        self.names = tuple(pins)
        self._pins = list(pins.values())
        self._pressed = Value.ACTIVE if pressed_high else Value.INACTIVE
        line = gpiod.LineSettings(Direction.INPUT, bias=Bias.PULL_DOWN if pressed_high else Bias.PULL_UP)
        if not (path := header_chip(computer)):
            raise DeviceError(
                "no GPIO controller has the header's pins", "use Raspberry Pi OS, or --gpio off"
            )
        with gpiod.Chip(path) as chip:
            self._request = chip.request_lines({tuple(self._pins): line}, consumer="lifeled")

    def read(self, now: float) -> Sequence[bool]:
        try:
            return [value == self._pressed for value in self._request.get_values(self._pins)]
        except OSError as error:
            raise _explain(error) from None

    def close(self) -> None:
        if self._request:
            self._request.release()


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
    return replace(faults[next(iter(_libraries(computer)))], topic="buttons")


def open_buttons(computer: Computer, settings: Settings) -> Buttons:
    """Return the buttons on the settings' pins, or raise DeviceError."""
    pins, pressed_high = settings.button_pins, settings.polarity == "high"
    refuse_faults([check_buttons(computer)])
    uses = {pin: f"buttons.{name}" for name, pin in pins.items()}
    try:
        refuse_held_pins(computer, uses, "stop that program or overlay, move the button, or use --gpio off.")
    except OSError as error:
        raise _explain(error) from None
    failures = []
    for library in filter(computer.has_module, _libraries(computer)):
        try:
            if library == "gpiod":
                return GpiodButtons(pins, pressed_high, computer)
            return RPiGpioButtons(pins, pressed_high)
        except Exception as error:
            failures.append(error if isinstance(error, DeviceError) else _explain(error))
    raise failures[0]


def _explain(error: Exception) -> DeviceError:
    return explained(error, "cannot read the buttons", "use --gpio off")
