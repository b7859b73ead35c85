"""The shutdown button, which the Pi's own gpio-shutdown overlay reads."""

from collections.abc import Iterator, Mapping

from lifeled.pi.boot import boot_file, boot_overlays
from lifeled.pi.computer import Computer
from lifeled.pi.findings import Finding
from lifeled.pi.pins import taken_at_boot

_OVERLAY = "gpio-shutdown"
_WAKING_PIN = 3  # before the Pi 5, grounding it also starts a Pi that has been shut down


def check_shutdown_button(computer: Computer, in_use: Mapping[int, str]) -> Iterator[Finding]:
    """Check its pin against config.txt and `in_use`, which names what else takes each pin."""
    config = boot_file(computer, "config.txt")
    others = {pin: line for pin, line in taken_at_boot(computer) if _OVERLAY not in line} | dict(in_use)
    for overlay, parameters in boot_overlays(computer):
        if overlay != _OVERLAY:
            continue
        written = parameters.get("gpio_pin", str(_WAKING_PIN))
        move = f"give dtoverlay={_OVERLAY} in {config} a free pin, as gpio_pin=N, and reboot."
        if "gpiopin" in parameters:
            text = f"{_OVERLAY} has no parameter gpiopin, so that line does not choose its pin"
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
