"""What driving a strip straight from a Pi takes. The display and `lifeled doctor` share these checks."""

import re
from collections.abc import Iterator
from typing import Literal

from lifeled.pi.boot import boot_file, boot_settings
from lifeled.pi.computer import Computer
from lifeled.pi.findings import Finding, check_gpio_access, check_libraries, join_group
from lifeled.settings.definitions import Settings

Driver = Literal["PWM", "PCM", "SPI", "PIO"]

SPI_DEVICE, PIO_DEVICE = "/dev/spidev0.0", "/dev/pio0"
SECONDS_PER_BYTE = 10e-6
_DRIVER_OF_PIN: dict[int, Driver] = {12: "PWM", 13: "PWM", 18: "PWM", 19: "PWM", 21: "PCM", 10: "SPI"}
# One transfer holds 64 KB. rpi_ws281x spends 12 bytes on an LED, and twice that on PWM.
_MAX_LEDS = {"PWM": 2700, "PCM": 5400, "SPI": 5400}
_MAX_PIO_BYTES = 65_532
_DEFAULT_SPI_BUFFER = 4096


def driver_of(computer: Computer, pin: int) -> Driver | None:
    """Return the part of the chip that would make the signal, or None if the pin has none."""
    return "PIO" if computer.generation >= 5 else _DRIVER_OF_PIN.get(pin)


def frame_bytes(settings: Settings) -> int:
    return settings.led_count * len(settings.color_order)


def strip_fps(computer: Computer, settings: Settings) -> float:
    size = frame_bytes(settings)
    wire, driver = size * SECONDS_PER_BYTE, driver_of(computer, settings.pin)
    if driver == "PIO":
        # This writer stops every Python thread while it sends, so leave the buttons a fifth of the time.
        return 1 / (wire * 1.25 + 0.001)
    pause = (size // 100 + 1) / 1000  # Blinka sleeps this long after each write
    return 1 / (pause + wire if driver == "SPI" else pause)


def _driver_leds(settings: Settings) -> int:
    """Blinka takes any frame that it can for RGB, so rpi_ws281x may count more LEDs than there are."""
    size = frame_bytes(settings)
    return settings.led_count if size % 3 else size // 3


def check_model(computer: Computer) -> Finding:
    if computer.model:
        return Finding("computer", "ok", computer.model)
    text = "the neopixel display needs a Raspberry Pi, and this computer is not one"
    return Finding("computer", "fault", text, "use --display terminal, serial or ddp.")


def check_pin(computer: Computer, settings: Settings) -> Finding:
    pin, driver = settings.pin, driver_of(computer, settings.pin)
    if driver is None:
        fix = "move the data wire to GPIO 18, 12, 13, 19, 21 or 10, and set display.pin (--pin) to match."
        return Finding("data pin", "fault", f"this Pi cannot drive LEDs from GPIO {pin}", fix)
    if driver == "PIO":
        most = _MAX_PIO_BYTES // len(settings.color_order)
    else:
        most = _MAX_LEDS[driver] * settings.led_count // _driver_leds(settings)
    if settings.led_count > most:
        text = f"GPIO {pin} can drive {most:,} of these LEDs, and the matrix has {settings.led_count:,}"
        fits_pcm = driver == "PWM" and _driver_leds(settings) <= _MAX_LEDS["PCM"]
        return Finding("data pin", "fault", text, "use GPIO 21." if fits_pcm else "use --display ddp.")
    return Finding("data pin", "ok", f"GPIO {pin}, by {driver}")


def check_strip_libraries(computer: Computer) -> Finding:
    writer = "adafruit_raspberry_pi5_neopixel_write" if computer.generation >= 5 else "_rpi_ws281x"
    return check_libraries(computer, ("neopixel", "neopixel_write", "gpiod", writer))


def check_needs(computer: Computer, settings: Settings) -> Iterator[Finding]:
    """Check what the strip cannot be opened without."""
    driver = driver_of(computer, settings.pin)
    yield check_strip_libraries(computer)
    if driver in ("PWM", "PCM") and not computer.is_root():
        fix = "use sudo or the service, or move the data wire to GPIO 10, which needs no root."
        yield Finding("permissions", "fault", f"driving LEDs from GPIO {settings.pin} needs root", fix)
    else:
        yield check_gpio_access(computer, "permissions")
    if driver == "PIO":
        yield _check_pio(computer)
    elif driver == "SPI":
        yield from _check_spi(computer, settings)


def check_interference(computer: Computer, settings: Settings) -> Iterator[Finding]:
    """Check what would let the strip open, and then garble its colors."""
    driver = driver_of(computer, settings.pin)
    if driver == "PWM":
        yield _check_audio(computer, settings.pin)
    elif driver == "SPI":
        yield _check_core_clock(computer)


def _check_pio(computer: Computer) -> Finding:
    if not computer.exists(PIO_DEVICE):
        fix = "run: sudo apt update && sudo apt full-upgrade && sudo rpi-eeprom-update -a && sudo reboot"
        return Finding("PIO", "fault", f"{PIO_DEVICE} is missing, so the firmware or kernel is too old", fix)
    if computer.can_use(PIO_DEVICE):
        return Finding("PIO", "ok", f"this user may use {PIO_DEVICE}")
    fix = join_group("gpio")
    if not computer.path(PIO_DEVICE).stat().st_mode & 0o020:
        rule = 'SUBSYSTEM=="*-pio", GROUP="gpio", MODE="0660"'
        fix = f"run: echo '{rule}' | sudo tee /etc/udev/rules.d/99-pio.rules && sudo reboot"
    return Finding("PIO", "fault", f"this user may not use {PIO_DEVICE}", fix)


def _check_spi(computer: Computer, settings: Settings) -> Iterator[Finding]:
    if not computer.exists(SPI_DEVICE):
        fix = f"add dtparam=spi=on to {boot_file(computer, 'config.txt')} and reboot."
        yield Finding("SPI", "fault", "GPIO 10 needs SPI, which is off", fix)
    elif not computer.can_use(SPI_DEVICE):
        yield Finding("SPI", "fault", f"this user may not use {SPI_DEVICE}", join_group("spi"))
    else:
        yield Finding("SPI", "ok", f"this user may use {SPI_DEVICE}")
    needed = _driver_leds(settings) * 12 // 8 * 8 + 24  # the LEDs, the reset pulse and padding
    stated = computer.read("/sys/module/spidev/parameters/bufsiz").strip()
    size = int(stated) if stated.isdecimal() else _DEFAULT_SPI_BUFFER
    text = f"a frame takes {needed:,} bytes, and the SPI buffer holds {size:,}"
    if needed > size:
        fix = f"add spidev.bufsiz=65536 to the one line of {boot_file(computer, 'cmdline.txt')} and reboot."
        yield Finding("SPI buffer", "fault", text, fix)
    else:
        yield Finding("SPI buffer", "ok", text)


def _check_audio(computer: Computer, pin: int) -> Finding:
    # The module may be loaded for HDMI alone; only its Headphones card takes PWM.
    cards = computer.read("/proc/asound/cards")
    loaded = re.search(r"^snd_bcm2835 ", computer.read("/proc/modules"), re.MULTILINE)
    if "Headphones" in cards or (loaded and boot_settings(computer).get("audio", "off") != "off"):
        text = f"onboard audio shares PWM with GPIO {pin}, which garbles the colors"
        fix = (
            "run: echo 'blacklist snd_bcm2835' | sudo tee /etc/modprobe.d/lifeled.conf"
            f" && sudo sed -i 's/audio=on/audio=off/' {boot_file(computer, 'config.txt')} && sudo reboot"
        )
        return Finding("audio", "fault", text, fix)
    return Finding("audio", "ok", "onboard audio is off, so PWM is free")


def _check_core_clock(computer: Computer) -> Finding:
    stated, is_pi4 = boot_settings(computer), computer.generation == 4
    wanted = "500" if is_pi4 else "250"
    if is_pi4:
        usual = "550" if stated.get("hdmi_enable_4kp60") == "1" else "500"
    else:
        usual = "400" if computer.generation == 3 or "Zero" in (computer.model or "") else "250"
    busy = stated.get("core_freq", stated.get("gpu_freq", usual))
    idle = stated.get("core_freq_min", "200" if is_pi4 else "250")
    found = {"core_freq": busy, "core_freq_min": wanted if stated.get("force_turbo") == "1" else idle}
    lines = [f"{key}={wanted}" for key, value in found.items() if value != wanted]
    if lines:
        text = "the core clock, which times SPI, is not fixed, so the LEDs may flash white"
        fix = f"add {' and '.join(lines)} under [all] in {boot_file(computer, 'config.txt')} and reboot."
        return Finding("core clock", "fault", text, fix)
    return Finding("core clock", "ok", f"fixed at {wanted} MHz")
