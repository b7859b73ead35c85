"""Everything that can be checked without opening a device."""

import re
import stat
from collections.abc import Iterator, Sequence

from lifeled.displays.ddp import parse_host
from lifeled.displays.power import IDLE_MILLIAMPS, MILLIAMPS_PER_CHANNEL, level_allowance
from lifeled.displays.wire import pacing
from lifeled.errors import LifeledError, printable
from lifeled.inputs.gpio import buttons_required, check_buttons
from lifeled.pi import strip
from lifeled.pi.boot import boot_file
from lifeled.pi.computer import Computer
from lifeled.pi.findings import Finding, join_group
from lifeled.pi.pins import check_pins, is_header_port
from lifeled.places import SYSTEM_CONFIG
from lifeled.settings.definitions import Settings
from lifeled.system.units import DAEMON_UNIT, UNIT_FOLDER, privilege_lines, privileges_for

_TYPICAL_SHARE_LIT = 0.375  # of a new fill
_USB_MILLIAMPS = 900  # from a USB 3 port


def examine(computer: Computer, settings: Settings, usb_ports: Sequence[str]) -> Iterator[Finding]:
    drives_strip = settings.display == "neopixel" and computer.model is not None
    if settings.display == "neopixel" or computer.model:
        yield strip.check_model(computer)
    if computer.model:
        yield from _check_voltage(computer)
    if settings.display == "terminal":
        fix = "for real LEDs, run: lifeled setup"
        yield Finding("display", "warning", "it is the terminal, so there are no LEDs to check", fix)
    if drives_strip:
        yield strip.check_pin(computer, settings)
        yield from strip.check_needs(computer, settings)
        yield from strip.check_interference(computer, settings)
    elif settings.display == "serial":
        yield _check_port(computer, settings, usb_ports)
    elif settings.display == "ddp":
        yield check_host(settings)
    has_buttons = settings.gpio != "off" and bool(settings.button_pins)
    if has_buttons and (computer.model or settings.gpio == "on"):
        found = check_buttons(computer)
        is_optional = found.level == "fault" and not buttons_required(settings)
        yield Finding(found.topic, "warning", found.text, found.fix) if is_optional else found
    if computer.model:
        yield from check_pins(computer, settings)
    if drives_strip or settings.display == "serial":
        yield _check_frame_rate(computer, settings)
    if settings.display != "terminal":
        yield _check_power(settings)
    yield from _check_service(computer, settings)


def _check_voltage(computer: Computer) -> Iterator[Finding]:
    for sensor in computer.path("/sys/class/hwmon").glob("hwmon*"):
        folder = f"/sys/class/hwmon/{sensor.name}"
        if computer.read(f"{folder}/name").strip() != "rpi_volt":
            continue
        if computer.read(f"{folder}/in0_lcrit_alarm").strip() == "1":
            fix = "give the LEDs a supply of their own, and the Pi a stronger one or a shorter cable."
            yield Finding("voltage", "fault", "the Pi's 5 V is too low", fix)
        else:
            yield Finding("voltage", "ok", "the Pi reports no under-voltage")


def _check_port(computer: Computer, settings: Settings, usb_ports: Sequence[str]) -> Finding:
    def fault(text: str, fix: str) -> Finding:
        return Finding("serial port", "fault", text, fix)

    port, listed = settings.port, ", ".join(map(printable, usb_ports))
    plug_in = "plug the board in, with a cable that carries data and not only power."
    if port.lower() == "auto":
        if not usb_ports:
            return fault("there is no USB serial port", plug_in)
        if len(usb_ports) > 1:
            return fault("several ports could be the matrix", f"set display.port to one of {listed}")
        (port,) = usb_ports
    shown = printable(port)
    if not computer.exists(port):
        if is_header_port(computer, port):
            line = "dtparam=uart0=on" if computer.generation >= 5 else "enable_uart=1"
            fix = f"add {line} to {boot_file(computer, 'config.txt')} and reboot."
            return fault(f"{shown} does not exist", fix)
        return fault(f"{shown} does not exist", f"set display.port to {listed}" if listed else plug_in)
    if not stat.S_ISCHR(computer.path(port).stat().st_mode):
        return fault(
            f"{shown} is not a serial port", 'set display.port to "auto", or one such as /dev/ttyUSB0.'
        )
    if not computer.can_use(port):
        return fault(f"this user may not use {shown}", join_group("dialout"))
    if computer.generation >= 5 and port == "/dev/serial0" and not is_header_port(computer, port):
        text = f"on a Pi 5, {shown} is the debug socket, and not GPIO 14 and 15"
        return Finding("serial port", "warning", text, "for those pins, set display.port to /dev/ttyAMA0")
    consoles = re.findall(r"\bconsole=(\w+)", computer.read("/proc/cmdline"))
    if is_header_port(computer, port) and any(is_header_port(computer, f"/dev/{name}") for name in consoles):
        fix = f"remove console=serial0,115200 from {boot_file(computer, 'cmdline.txt')} and reboot."
        return fault(f"{shown} is also the login console", fix)
    if len(usb_ports) > 1 and re.match(r"/dev/tty(USB|ACM)", port):
        text = f"{shown} may name another board after a reboot"
        return Finding("serial port", "warning", text, f"set display.port to one of {listed}")
    return Finding("serial port", "ok", f"{shown}, {settings.protocol} at {settings.baud_rate:,} baud")


def check_host(settings: Settings) -> Finding:
    try:
        host, port = parse_host(settings.host)
    except LifeledError as error:
        return Finding("controller", "fault", str(error).rstrip("."), "run: lifeled setup --display ddp")
    return Finding("controller", "ok", f"{host}, port {port}; nothing was sent to it")


def _check_frame_rate(computer: Computer, settings: Settings) -> Finding:
    most = pacing.max_fps(settings) or strip.strip_fps(computer, settings)
    text = f"the wire carries {most:,.1f} frames a second"
    faster = (
        "raise display.baud, here and in the receiver" if settings.display == "serial" else "use fewer LEDs"
    )
    if settings.fps and settings.fps > most:
        return Finding(
            "frame rate", "warning", f"{text}, not {settings.fps:g}", f"remove display.fps, or {faster}."
        )
    if settings.speed > most:
        text += f", so some of the {settings.speed:g} generations are not shown"
        return Finding("frame rate", "warning", text, f"lower life.speed, or {faster}.")
    return Finding("frame rate", "ok", text)


def _check_power(settings: Settings) -> Finding:
    leds, budget = settings.led_count, settings.power_budget or 0
    idle, lit = leds * IDLE_MILLIAMPS, leds * _TYPICAL_SHARE_LIT
    fix = "use a stronger supply, and set light.max_milliamps to three quarters of its rating."
    if level_allowance(budget, leds) < 3 * lit:
        text = f"the LEDs draw {idle:,} mA when dark, which leaves too little of {budget:,} mA to show a fill"
        return Finding("power", "fault", text, fix)
    if settings.max_milliamps is None and budget > _USB_MILLIAMPS:
        text = f"no budget is set, and the default, {budget:,} mA, is more than a USB port gives"
        return Finding(
            "power", "warning", text, "give the LEDs a supply of their own, and run: lifeled setup"
        )
    white = idle + leds * 3 * MILLIAMPS_PER_CHANNEL
    return Finding("power", "ok", f"at most {budget:,} mA (dark LEDs draw {idle:,}; all white, {white:,})")


def _check_service(computer: Computer, settings: Settings) -> Iterator[Finding]:
    unit = computer.read(UNIT_FOLDER / DAEMON_UNIT).splitlines()
    if not unit or settings.flagged:
        return
    fix = "run: sudo lifeled service install"
    if settings.config_file and settings.config_file.absolute() != computer.path(SYSTEM_CONFIG):
        if settings.config_file.read_bytes().decode(errors="replace") != computer.read(SYSTEM_CONFIG):
            text = f"the service reads {SYSTEM_CONFIG}, which is not the file checked here"
            yield Finding(
                "service", "warning", text, f"check it with: sudo lifeled doctor --config {SYSTEM_CONFIG}"
            )
    elif set(privilege_lines(privileges_for(computer, settings))) <= set(unit):
        yield Finding("service", "ok", "installed, with the access that these settings need")
    else:
        yield Finding("service", "fault", "it was installed for other hardware than these settings name", fix)
