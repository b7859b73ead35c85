"""Pins that two things want at once: by the settings and config.txt, or as the kernel has given them out."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress

from lifeled.errors import DeviceError, quoted
from lifeled.pi.boot import BootConfig, boot_file
from lifeled.pi.computer import Computer, Needs
from lifeled.pi.findings import SPI_DEVICE, Finding, until_reboot
from lifeled.settings.definitions import Settings

# The header's controller has had several numbers, but always one of these labels.
_HEADER_LABELS = ("pinctrl-rp1", "pinctrl-bcm2711", "pinctrl-bcm2835")
_PULLED_UP = (2, 3)  # by resistors on the board
SPI_PINS, UART_PINS, _I2S = (7, 8, 9, 10, 11), (14, 15), (18, 19, 20, 21)
SPI_NEEDS = Needs(groups=("spi",), devices=(SPI_DEVICE,), bus_pins=dict.fromkeys(SPI_PINS, "the LEDs' SPI"))
_INTERFACES = {"i2c_arm": (2, 3), "i2c": (2, 3), "i2c1": (2, 3), "spi": SPI_PINS, "i2s": _I2S}
# For each pin that an overlay takes: the parameter that moves it, and where it is otherwise.
_OVERLAYS = {
    "w1-gpio": {"gpiopin": 4},
    "w1-gpio-pullup": {"gpiopin": 4, "extpullup": 5},
    "dht11": {"gpiopin": 4},
    "gpio-fan": {"gpiopin": 12},
    "gpio-ir": {"gpio_pin": 18},
    "gpio-ir-tx": {"gpio_pin": 18},
    "gpio-shutdown": {"gpio_pin": 3},
    "gpio-poweroff": {"gpiopin": 26},
    "i2c-gpio": {"i2c_gpio_sda": 23, "i2c_gpio_scl": 24},
    "pps-gpio": {"gpiopin": 18},
    "pwm": {"pin": 18},
    "pwm-2chan": {"pin": 18, "pin2": 19},
}
_SHUTDOWN = "gpio-shutdown"  # the overlay that reads a shutdown button
_DESKTOP_KEY = "/etc/xdg/autostart/pwrkey.desktop"
_SPARE_PINS = (26, 10, 11, 19, 25, 5, 6)
_WAKING_PIN = 3  # before the Pi 5, grounding it also starts a Pi that has been shut down
_SOUND_CARDS = (
    *("allo-", "googlevoicehat", "hifiberry", "iqaudio", "justboom", "max98357a"),
    *("rpi-codeczero", "rpi-dac", "rpi-digiampplus", "rpi-proto"),
)
_PORTS_BEFORE_PI_5 = ("/dev/serial0", "/dev/ttyS0", "/dev/ttyAMA0")
BOARD_PORTS = (*_PORTS_BEFORE_PI_5, "/dev/ttyAMA10")


def is_header_port(computer: Computer, port: str) -> bool:
    """Return whether the port is on GPIO 14 and 15. On a Pi 5, /dev/serial0 usually is not."""
    if computer.generation >= 5:
        return computer.path(port).resolve() == computer.path("/dev/ttyAMA0").resolve()
    return port in _PORTS_BEFORE_PI_5


def check_pins(
    computer: Computer, settings: Settings, display_pins: Mapping[int, str], bus_pins: Mapping[int, str]
) -> Iterator[Finding]:
    """Check that neither config.txt nor the display's bus takes a pin that the settings name."""
    buttons = {} if settings.gpio == "off" else settings.button_pins
    ours = {pin: f"buttons.{name}" for name, pin in buttons.items()} | dict(display_pins)
    move = "move it to another pin."
    or_remove = f"move it, or remove that from {boot_file(computer, 'config.txt')} and reboot."
    taken = {pin: (line, or_remove) for pin, line in taken_at_boot(computer)}
    taken |= {pin: (bus, move) for pin, bus in bus_pins.items()}
    if settings.polarity == "high":
        pulled_up = ("a pull-up resistor, so it always reads as pressed", move)
        taken |= {pin: pulled_up for pin in _PULLED_UP if pin in buttons.values()}
    clashes = sorted(pin for pin in ours if pin in taken and not (pin in display_pins and pin in bus_pins))
    for pin in clashes:
        holder, fix = taken[pin]
        yield Finding("pins", "fault", f"{ours[pin]} is GPIO {pin}, which belongs to {holder}", fix)
    if ours and not clashes:
        yield Finding("pins", "ok", f"nothing in config.txt takes GPIO {', '.join(map(str, sorted(ours)))}")


def taken_at_boot(computer: Computer) -> Iterator[tuple[int, str]]:
    """Yield each pin that config.txt gives to something, with the line that does so."""
    boot = BootConfig(computer)
    is_pi5 = computer.generation >= 5
    interfaces = _INTERFACES | ({"uart0": UART_PINS, "uart0_console": UART_PINS} if is_pi5 else {})
    for name, value in boot.settings.items():
        if name in interfaces and value in ("on", "1", "true", "yes"):
            yield from ((pin, f"dtparam={name}={value}") for pin in interfaces[name])
        elif (name, value) == ("enable_uart", "1") and not is_pi5:
            yield from ((pin, "enable_uart=1") for pin in UART_PINS)
    for overlay, parameters in boot.overlays:
        name = overlay.removesuffix("-pi5")
        for parameter, usual in _OVERLAYS.get(name, {}).items():
            moved = parameters.get(parameter, "")
            yield int(moved) if re.fullmatch(r"[0-9]{1,2}", moved) else usual, f"dtoverlay={overlay}"
        if name == "uart0" and is_pi5:
            yield from ((pin, f"dtoverlay={overlay}") for pin in UART_PINS)
        elif name.startswith(_SOUND_CARDS):
            yield from ((pin, "the sound card's overlay") for pin in _I2S)


def check_shutdown_button(computer: Computer, in_use: Mapping[int, str]) -> Iterator[Finding]:
    """Check its pin against config.txt and `in_use`, which names what else takes each pin."""
    config = boot_file(computer, "config.txt")
    others = {pin: line for pin, line in taken_at_boot(computer) if _SHUTDOWN not in line} | dict(in_use)
    for overlay, parameters in BootConfig(computer).overlays:
        if overlay != _SHUTDOWN:
            continue
        written = parameters.get("gpio_pin", str(_WAKING_PIN))
        free = next((pin for pin in _SPARE_PINS if pin not in others), "N")
        move = f"give dtoverlay={_SHUTDOWN} in {config} a free pin, as gpio_pin={free}, and reboot."
        if "gpiopin" in parameters:
            text = f"{_SHUTDOWN} has no parameter gpiopin, so that line does not choose its pin"
            yield Finding("shutdown button", "fault", text, f"write gpio_pin in {config}, and reboot.")
        elif written not in map(str, range(28)):
            yield Finding("shutdown button", "fault", "its gpio_pin is not a GPIO number from 0 to 27", move)
        elif (pin := int(written)) in others:
            text = f"it is on GPIO {pin}, which {others[pin]} also uses, so the Pi may shut down by itself"
            yield Finding("shutdown button", "fault", text, move)
        else:
            wakes = pin == _WAKING_PIN and computer.generation < 5
            afterward = "a second press starts it again" if wakes else "it cannot start the Pi again"
            yield Finding("shutdown button", "ok", f"GPIO {pin} shuts the Pi down; {afterward}")
            if computer.exists(_DESKTOP_KEY):
                text = "while the desktop runs, it takes the press and only shows a dialog"
                yield until_reboot("power key", text, f"sudo mv {_DESKTOP_KEY} {_DESKTOP_KEY}.off", "warning")


def header_chip(computer: Computer) -> str | None:
    """Return the device of the controller that has the header's pins."""
    import gpiod

    for path in computer.gpio_chips():
        with suppress(PermissionError), gpiod.Chip(path) as chip:
            if chip.get_info().label in _HEADER_LABELS:
                return path
    return None


def refuse_held_pins(computer: Computer, pins: Mapping[int, str], fix: str) -> None:
    """Raise DeviceError if something holds one of these pins, each given with its use.

    RPi.GPIO and the HUB75 drivers write to the chip itself, and so would take a held pin without a word.
    """
    try:
        import gpiod
    except ImportError:  # the pins can still be used through another library
        return

    # gpiod 1, which Bookworm ships, has none of these calls.
    if not hasattr(gpiod, "request_lines") or not (path := header_chip(computer)):
        return
    with gpiod.Chip(path) as chip:
        for pin, use in pins.items():
            if (line := chip.get_line_info(pin)).used:
                holder = quoted(line.consumer) if line.consumer else "the kernel"
                raise DeviceError(f"{use} is GPIO {pin}, which {holder} holds", fix)
