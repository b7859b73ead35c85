"""Installing and removing the service, as a list of steps, and the checks that come first."""

import os
import re
from pathlib import Path

from lifeled.daemon.folders import PatternFolders
from lifeled.daemon.start import check_startable
from lifeled.displays.registry import kind_of
from lifeled.errors import DeviceError, LifeledError, printable, quoted
from lifeled.library.pattern_files import read_file
from lifeled.library.resolve import resolve_text
from lifeled.patterns.pattern import Pattern
from lifeled.pi.computer import Computer
from lifeled.pi.findings import check_model, install_command, refuse_faults
from lifeled.places import SERVICE_PATTERNS, SYSTEM_CONFIG
from lifeled.settings.definitions import SPECS, Settings
from lifeled.settings.mqtt import MqttSettings
from lifeled.settings.salvage import salvage
from lifeled.system import units
from lifeled.system.installation import is_hidden
from lifeled.system.steps import CopyConfig, Remove, RunCommand, ShareConfig, Step, Write
from lifeled.system.units import ACCOUNT, DAEMON_UNIT, MQTT_UNIT, UNIT_FOLDER, WEB_UNIT, Installation

ACCOUNT_FILE = Path("/etc/sysusers.d/lifeled.conf")
_WEB_MODULES = ("starlette", "uvicorn", "websockets", "segno")


def is_installed(computer: Computer, unit: str) -> bool:
    return computer.exists(UNIT_FOLDER / unit)


def install_steps(
    computer: Computer, settings: Settings, installation: Installation, web: bool, mqtt: bool = False
) -> list[Step]:
    _check_settings(computer, settings)
    if web and not all(map(computer.has_module, _WEB_MODULES)):
        raise DeviceError(
            f"the web page needs lifeled's web extra; run: sudo {installation.python} -m pip install "
            + " ".join(_WEB_MODULES)
        )
    texts = {DAEMON_UNIT: units.daemon_unit(installation, units.service_needs(computer, settings))}
    if web:
        texts[WEB_UNIT] = units.web_unit(installation)
    if mqtt:
        texts[MQTT_UNIT] = units.mqtt_unit(installation, _checked_mqtt(computer, settings))
    steps = [step for unit in (WEB_UNIT, MQTT_UNIT) if unit not in texts for step in _removal(computer, unit)]
    # Stopped before its config changes, the old daemon turns off the LEDs that it lit.
    steps += [RunCommand(("systemctl", "stop", unit)) for unit in texts if is_installed(computer, unit)]
    config = computer.path(SYSTEM_CONFIG)
    if settings.config_file and settings.config_file.resolve() != config.resolve():
        steps.append(CopyConfig(settings.config_file))
    steps += [
        ShareConfig(),
        Write(ACCOUNT_FILE, _accounts()),
        RunCommand(("systemd-sysusers", ACCOUNT_FILE.name)),
    ]
    steps += [Write(UNIT_FOLDER / unit, text) for unit, text in texts.items()]
    steps += [RunCommand(("systemctl", "daemon-reload")), RunCommand(("systemctl", "enable", *texts))]
    advice = "See why with sudo lifeled doctor and journalctl -u 'lifeled*' -e"
    return [*steps, RunCommand(("systemctl", "start", *texts), advice)]


def uninstall_steps(computer: Computer) -> list[Step]:
    steps = [step for unit in (MQTT_UNIT, WEB_UNIT, DAEMON_UNIT) for step in _removal(computer, unit)]
    return [*steps, Remove(ACCOUNT_FILE), RunCommand(("systemctl", "daemon-reload"))] if steps else []


def sudo_user() -> str | None:
    """Return who ran sudo. They may then command the table without it."""
    name = os.environ.get("SUDO_USER", "")
    return name if re.fullmatch(r"[a-zA-Z_][\w-]{0,30}", name, re.ASCII) and name != "root" else None


def _accounts() -> str:
    member = f"m {sudo_user()} {ACCOUNT}\n" if sudo_user() else ""
    return f'u {ACCOUNT} - "LED Life table"\n{member}'


def _removal(computer: Computer, unit: str) -> list[Step]:
    if not is_installed(computer, unit):
        return []
    return [RunCommand(("systemctl", "disable", "--now", unit)), Remove(UNIT_FOLDER / unit)]


def _checked_mqtt(computer: Computer, settings: Settings) -> MqttSettings:
    mqtt = settings.own(MqttSettings)
    if not mqtt.broker:
        config = printable(str(settings.config_file))
        raise LifeledError(f'no MQTT broker is named; add broker = "HOST" under [mqtt] in {config}.')
    mqtt.checked_broker()
    for path in (mqtt.password_file, mqtt.ca_file):
        if path and computer.is_root() and not computer.exists(path):
            raise LifeledError(f"[mqtt] names {printable(str(path))}, which does not exist; create it first.")
    if not computer.has_module("paho.mqtt"):
        raise DeviceError(f"MQTT needs lifeled's mqtt extra; run: {install_command(computer, ['paho-mqtt'])}")
    return mqtt


def _check_settings(computer: Computer, settings: Settings) -> None:
    """Refuse what the service could never start with. A fault that a reboot mends is left to doctor."""
    kind = kind_of(settings)
    if not kind.has_leds:
        raise LifeledError("the service needs real LEDs, and none are set up; run sudo lifeled setup first.")
    if kind.needs_pi:
        refuse_faults([check_model(computer, settings.display)])
    kind.check_installable(computer, settings)
    check_startable(settings, _ServicePatterns(computer, settings))
    if written := salvage(settings.config_file, SPECS).written.get("led_map"):
        _check_led_map(computer, str(written).strip())


def _check_led_map(computer: Computer, written: str) -> None:
    file = Path(os.path.normpath(SYSTEM_CONFIG.parent / written))
    if is_hidden(file) or not computer.exists(file) or not computer.path(file).stat().st_mode & 0o004:
        raise LifeledError(
            f"the service cannot reach the LED map {quoted(written)}; copy it to {SYSTEM_CONFIG.parent}, "
            "let every user read it, and set matrix.led_map to its name alone."
        )


class _ServicePatterns(PatternFolders):
    """Finds patterns as the service would, with no way into a home folder."""

    def __init__(self, computer: Computer, settings: Settings) -> None:
        super().__init__(settings)
        self._computer = computer

    def find(self, text: str, source: str) -> Pattern:
        file = Path(os.path.normpath(SYSTEM_CONFIG.parent / text))
        if os.path.isfile(self._computer.path(file)) and not is_hidden(file):
            return read_file(self._computer.path(file))
        try:
            return resolve_text(text, [self._computer.path(SERVICE_PATTERNS)])
        except LifeledError:
            raise LifeledError(
                f"the service cannot reach the pattern {quoted(text)}; copy its file to {SERVICE_PATTERNS}, "
                "and give its name there without folder or ending."
            ) from None
