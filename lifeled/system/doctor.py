"""Everything that can be checked without opening a device."""

from collections.abc import Iterator
from datetime import datetime
from itertools import groupby

from lifeled.daemon.clocks import Clock
from lifeled.displays.kind import DisplayKind, FrameLimit
from lifeled.displays.registry import kind_of
from lifeled.errors import printable
from lifeled.pi.computer import Computer
from lifeled.pi.findings import Finding, check_model
from lifeled.pi.pins import check_pins, check_shutdown_button
from lifeled.places import SYSTEM_CONFIG
from lifeled.settings.definitions import Settings
from lifeled.show.timetable import coming_week
from lifeled.system.buttons import button_findings
from lifeled.system.units import DAEMON_UNIT, UNIT_FOLDER, privilege_lines, service_needs

_USB_MILLIAMPS = 900  # from a USB 3 port


def examine(computer: Computer, settings: Settings) -> Iterator[Finding]:
    kind = kind_of(settings)
    suits_computer = computer.model is not None or not kind.needs_pi
    if computer.model or kind.needs_pi:
        yield check_model(computer, settings.display)
    if computer.model:
        yield from _check_voltage(computer)
    if suits_computer:
        yield from kind.check(computer, settings)
    yield from button_findings(computer, settings)
    if computer.model:
        pins, bus_pins = kind.pins(settings), kind.needs(computer, settings).bus_pins
        yield from check_pins(computer, settings, pins, bus_pins)
        buttons = {} if settings.gpio == "off" else settings.button_pins
        in_use = {**bus_pins, **pins, **{pin: f"buttons.{name}" for name, pin in buttons.items()}}
        yield from check_shutdown_button(computer, in_use)
    if suits_computer and (limit := kind.frame_limit(computer, settings)) and limit.fps:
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
    (idle, white, dimmest_fill), budget = kind.power(settings), kind.power_budget(settings) or 0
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
        week = ""
        for day, changes in groupby(coming_week(settings, now), lambda change: change[0].date()):
            week += f"\n      {day:%a %d}  " + "; ".join(
                printable(f"{at:%H:%M} {wanted}") for at, wanted in changes
            )
        yield Finding("timetable", "ok", f"the coming week{week}")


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
