"""Checks that a Pi can drive a strip. The display and `lifeled doctor` share them."""

from collections.abc import Iterator

from lifeled.displays.neopixel.drivers import data_pin, driver_of, most_leds, transfer_bytes
from lifeled.pi.boot import boot_file, boot_settings
from lifeled.pi.computer import Computer, this_computer
from lifeled.pi.findings import GPIOD, Finding, check_gpio_access, check_libraries
from lifeled.pi.pio import check_pio
from lifeled.pi.spi import check_spi
from lifeled.settings.definitions import Settings

_DEFAULT_SPI_BUFFER = 4096
_BLINKA = {"neopixel": "adafruit-circuitpython-neopixel", "neopixel_write": "Adafruit-Blinka"}
_OLDER_WRITER = {"_rpi_ws281x": "rpi_ws281x"}
_PI5_WRITER = {"adafruit_raspberry_pi5_neopixel_write": "Adafruit-Blinka-Raspberry-Pi5-Neopixel>=1.0.0rc2"}


def check_pin(computer: Computer, settings: Settings) -> Finding:
    pin, driver = data_pin(settings), driver_of(computer, settings)
    if driver is None:
        fix = "move the data wire to GPIO 18, 12, 13, 19, 21 or 10, and set display.pin (--pin) to match."
        return Finding("data pin", "fault", f"this Pi cannot drive LEDs from GPIO {pin}", fix)
    most = most_leds(driver, settings)
    if settings.led_count > most:
        text = f"GPIO {pin} can drive {most:,} of these LEDs, and the matrix has {settings.led_count:,}"
        fits_pcm = driver == "PWM" and settings.led_count <= most_leds("PCM", settings)
        return Finding("data pin", "fault", text, "use GPIO 21." if fits_pcm else "use --display ddp.")
    return Finding("data pin", "ok", f"GPIO {pin}, by {driver}")


def check_strip_libraries(computer: Computer) -> Finding:
    writer = _PI5_WRITER if computer.generation >= 5 else _OLDER_WRITER
    return check_libraries(computer, _BLINKA | GPIOD | writer, unloaded=_BLINKA)


def check_needs(computer: Computer, settings: Settings) -> Iterator[Finding]:
    """Check what the strip cannot be opened without."""
    driver = driver_of(computer, settings)
    yield (libraries := check_strip_libraries(computer))
    if libraries.level == "ok" and computer is this_computer():  # the libraries can look at no other
        yield from _check_board(computer)
    if driver in ("PWM", "PCM") and not computer.is_root():
        fix = "use sudo or the service, or move the data wire to GPIO 10, which needs no root."
        yield Finding("permissions", "fault", f"driving LEDs from GPIO {data_pin(settings)} needs root", fix)
    else:
        yield check_gpio_access(computer, "permissions")
    if driver == "PIO":
        yield check_pio(computer)
    elif driver == "SPI":
        yield check_spi(computer)
        yield _check_spi_buffer(computer, settings)


def check_interference(computer: Computer, settings: Settings) -> Iterator[Finding]:
    """Check what would let the strip open, and then garble its colors."""
    driver = driver_of(computer, settings)
    if driver == "PWM":
        yield _check_audio(computer, data_pin(settings))
    elif driver == "SPI":
        yield _check_core_clock(computer)


def _check_board(computer: Computer) -> Iterator[Finding]:
    """Ask the libraries whether they know this board. Each has a list, and newer boards are not on it."""
    import ctypes

    from adafruit_platformdetect import Detector

    stranger = None if Detector().board.id else "Adafruit-PlatformDetect"
    if not stranger and computer.generation < 5:
        import _rpi_ws281x

        detect = ctypes.CDLL(_rpi_ws281x.__file__).rpi_hw_detect
        detect.restype = ctypes.c_void_p
        stranger = None if detect() else "rpi_ws281x"
    if stranger:
        text = f"{stranger} does not know the {computer.model}, so its pins cannot drive a strip"
        fix = "use an Arduino (--display serial) or a WLED controller (--display ddp)."
        yield Finding("board", "fault", text, fix)


def _check_spi_buffer(computer: Computer, settings: Settings) -> Finding:
    needed = transfer_bytes(settings)
    stated = computer.read("/sys/module/spidev/parameters/bufsiz").strip()
    size = int(stated) if stated.isdecimal() else _DEFAULT_SPI_BUFFER
    text = f"a frame takes {needed:,} bytes, and the SPI buffer holds {size:,}"
    if needed > size:
        fix = f"add spidev.bufsiz=65536 to the one line of {boot_file(computer, 'cmdline.txt')} and reboot."
        return Finding("SPI buffer", "fault", text, fix)
    return Finding("SPI buffer", "ok", text)


def _check_audio(computer: Computer, pin: int) -> Finding:
    # The module may be loaded for HDMI alone; only its Headphones card takes PWM.
    cards = computer.read("/proc/asound/cards")
    loaded = computer.has_loaded("snd_bcm2835")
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
