"""lifeled doctor: all that can be checked without opening a device, and the report for a forum.

A report lists only the settings of the hardware. The log and the findings may repeat whatever a user wrote,
such as a password on a broken line or a Wi-Fi name shown as text, so all that is quoted there is taken out.
"""

import platform
import re
import subprocess
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import datetime
from importlib.metadata import PackageNotFoundError, version
from itertools import groupby
from pathlib import Path

import click

from lifeled.cli.options import DISPLAY_SETTINGS, setting_options
from lifeled.daemon.buttons import needs_buttons, uses_pins
from lifeled.daemon.clocks import Clock
from lifeled.daemon.folders import PatternFolders
from lifeled.displays.kind import DisplayKind, FrameLimit, kind_of
from lifeled.errors import DeviceError, LifeledError, printable
from lifeled.inputs import check_buttons
from lifeled.pi.computer import Computer, this_computer
from lifeled.pi.findings import Finding, check_model
from lifeled.pi.pins import check_pins, check_shutdown_button
from lifeled.places import SYSTEM_CONFIG, find_config
from lifeled.settings.definitions import Settings
from lifeled.settings.spec import as_written
from lifeled.show.opening import Opening
from lifeled.show.timetable import coming_week
from lifeled.system.config import all_specs, load_store, value_of
from lifeled.system.salvage import salvage_settings
from lifeled.system.units import DAEMON_UNIT, UNIT_FOLDER, privilege_lines, service_needs

_MARKS = {"ok": ("ok", "green"), "warning": ("note", "yellow"), "fault": ("FAULT", "red")}
_USB_MILLIAMPS = 900  # from a USB 3 port
_PACKAGES = (
    "lifeled numpy pillow pyserial gpiod RPi.GPIO rpi_ws281x spidev rgbmatrix Adafruit-Blinka "
    "Adafruit-Blinka-Raspberry-Pi5-Neopixel Adafruit-Blinka-Raspberry-Pi5-Piomatter"
)
_HARDWARE = ("display.", "matrix.", "panels.", "buttons.", "light.")
_PRIVATE = re.compile(r'".*"\S*|".*|\S+(?=@)|(?<=token=)\S+|(?<=\btext ).+')
_ROUTINE = re.compile(r"]: (run \d+:|settled |scene )")
_LOG_LINES = 30


@click.command("doctor")
@click.option("--report", is_flag=True, help="For a forum: add versions and the log, and hide secrets.")
@setting_options([*DISPLAY_SETTINGS, "size", "color_order", "max_milliamps", "fps", "gpio"])
def command(config: Path | None, report: bool, **flags: str | None) -> None:
    """Check this computer and the settings, and say how to mend each fault.

    Nothing is opened or changed, so it is safe while the table runs. A fault gives exit status 1, or 2 if it
    is in the settings.
    """
    config = config or find_config()
    settings = salvage_settings(config, flags)
    first = Finding("settings", "ok", printable(str(config)) if config else "no config file, so the defaults")
    try:
        store = load_store(config, flags)
        settings = store.settings
        Opening(store, PatternFolders(settings))  # which refuses what could not be shown
    except LifeledError as error:
        first = Finding("settings", "fault", error.cause, error.fix)
    findings = [first, *examine(this_computer(), settings)]
    lines = []
    for finding in findings:
        word, color = _MARKS[finding.level]
        lines.append(f"{click.style(f'{word:<6}', fg=color)}{finding.topic}: {finding.text}")
        lines += [f"      Fix: {finding.fix}"] if finding.fix else []
    click.echo(_report(this_computer(), settings, lines) if report else "\n".join(lines))
    faults = sum(finding.level == "fault" for finding in findings)
    if faults:
        error_type = LifeledError if first.level == "fault" else DeviceError
        raise error_type(f"{faults} fault{'s' * (faults > 1)} found", "mend, then run lifeled doctor again")
    click.echo("No faults found.")


def examine(computer: Computer, settings: Settings) -> Iterator[Finding]:
    kind = kind_of(settings, computer)
    suits_computer = computer.model is not None or not kind.needs_pi
    if computer.model or kind.needs_pi:
        yield check_model(computer, settings.display)
    if computer.model:
        yield from _check_voltage(computer)
    if suits_computer:
        yield from kind.check()
    if uses_pins(computer, settings):
        found = check_buttons(computer)
        is_optional = found.level == "fault" and not needs_buttons(settings)
        yield found._replace(level="warning") if is_optional else found
    if computer.model:
        pins, bus_pins = kind.pins, kind.needs.bus_pins
        yield from check_pins(computer, settings, pins, bus_pins)
        buttons = {} if settings.gpio == "off" else settings.button_pins
        in_use = {**bus_pins, **pins, **{pin: f"buttons.{name}" for name, pin in buttons.items()}}
        yield from check_shutdown_button(computer, in_use)
    if suits_computer and (limit := kind.frame_limit()) and limit.fps:
        yield _check_frame_rate(limit, settings)
    if kind.has_leds:
        yield _check_power(kind, settings)
    if settings.night or settings.timetable or settings.clock:
        yield from _check_time(settings, Clock().local_time())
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


def _check_frame_rate(limit: FrameLimit, settings: Settings) -> Finding:
    most, faster = limit.fps, limit.remedy
    text = f"the wire carries {most:,.1f} frames a second"
    if settings.fps and settings.fps > most:
        return Finding(
            "frame rate", "warning", f"{text}, not {settings.fps:g}", f"remove display.fps, or {faster}."
        )
    if settings.speed > most:
        text += f", so some of the {settings.speed:g} generations are not shown"
        return Finding("frame rate", "warning", text, f"lower life.speed, or {faster}.")
    return Finding("frame rate", "ok", text)


def _check_power(kind: DisplayKind, settings: Settings) -> Finding:
    (idle, white, dimmest_fill), budget = kind.power, kind.budget or 0
    fix = "use a stronger supply, and set light.max_milliamps to three quarters of its rating."
    if budget < dimmest_fill:
        text = f"the LEDs draw {idle:,} mA when dark, which leaves too little of {budget:,} mA to show a fill"
        return Finding("power", "fault", text, fix)
    if settings.max_milliamps is None and budget > _USB_MILLIAMPS:
        text = f"no budget is set, and the default, {budget:,} mA, is more than a USB port gives"
        return Finding(
            "power", "warning", text, "give the LEDs a supply of their own, and run: lifeled setup"
        )
    return Finding("power", "ok", f"at most {budget:,} mA (dark LEDs draw {idle:,}; all white, {white:,})")


def _check_time(settings: Settings, now: datetime | None) -> Iterator[Finding]:
    if not now:
        text = "this computer has not learned the time, so the night, the timetable and the clock wait"
        yield Finding("time", "warning", text, "connect it to a network, or set the time with timedatectl.")
        now = datetime.now()
    else:
        yield Finding("time", "ok", f"{now.astimezone():%A %H:%M %Z}")
    if settings.timetable:
        week = ["the coming week"]
        for day, changes in groupby(coming_week(settings, now), lambda change: change[0].date()):
            listed = "; ".join(f"{at:%H:%M} {wanted}" for at, wanted in changes)
            week.append(f"      {day:%a %d}  {printable(listed, 2000)}")
        yield Finding("timetable", "ok", "\n".join(week))


def _check_service(computer: Computer, settings: Settings) -> Iterator[Finding]:
    unit = computer.read(UNIT_FOLDER / DAEMON_UNIT).splitlines()
    if not unit or settings.flagged:
        return
    fix = "run: sudo lifeled service install"
    if settings.config_file and settings.config_file.absolute() != computer.path(SYSTEM_CONFIG):
        if Computer().read(settings.config_file) != computer.read(SYSTEM_CONFIG):
            text = f"the service reads {SYSTEM_CONFIG}, which is not the file checked here"
            yield Finding(
                "service", "warning", text, f"check it with: sudo lifeled doctor --config {SYSTEM_CONFIG}"
            )
    elif set(privilege_lines(service_needs(computer, settings))) <= set(unit):
        yield Finding("service", "ok", "installed, with the access that these settings need")
    else:
        yield Finding("service", "fault", "it was installed for other hardware than these settings name", fix)


def _report(computer: Computer, settings: Settings, checks: Iterable[str]) -> str:
    parts = (_about(computer, settings), checks, _recent_log())
    return _PRIVATE.sub("[hidden]", "\n\n".join("\n".join(part) for part in parts)) + "\n"


def _about(computer: Computer, settings: Settings) -> Iterator[str]:
    """Yield the versions, the board and the display."""
    system = re.search(r'^PRETTY_NAME="?([^"\n]*)', computer.read("/etc/os-release"), re.MULTILINE)
    yield f"{computer.model or 'Not a Raspberry Pi'}, {system[1] if system else platform.system()}"
    yield f"Python {platform.python_version()} on {platform.machine()}, kernel {platform.release()}"
    for package in _PACKAGES.split():
        with suppress(PackageNotFoundError):
            yield f"{package} {version(package)}"
    for name, spec in all_specs().items():
        if spec.key.startswith(_HARDWARE) and name in {*settings.sources, "display", "size"}:
            yield printable(f"{spec.key} = {as_written(value_of(settings, name))}")


def _recent_log() -> list[str]:
    """Return the services' last lines, less those that every run writes."""
    command = ["journalctl", "--unit=lifeled*", "--lines=2000", "--no-hostname", "--quiet"]
    with suppress(OSError):
        said = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False).stdout
        if lines := [line for line in said.splitlines() if not _ROUTINE.search(line)]:
            return [printable(line, 1000) for line in lines[-_LOG_LINES:]]
    return ["There is no log of the service, or only root may read it."]
