"""Installing and removing the service, as steps that a dry run can show, and the checks that come first."""

import os
import re
import shlex
import subprocess
import textwrap
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from lifeled.daemon.folders import PatternFolders, check_startable
from lifeled.displays.registry import kind_of
from lifeled.errors import DeviceError, LifeledError, printable, quoted
from lifeled.files import write_atomically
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
from lifeled.system.setup.config_file import write_config
from lifeled.system.units import (
    ACCOUNT,
    DAEMON_UNIT,
    MQTT_UNIT,
    UNIT_FOLDER,
    WEB_UNIT,
    Installation,
    is_hidden,
)

ACCOUNT_FILE = Path("/etc/sysusers.d/lifeled.conf")
_WEB_MODULES = ("starlette", "uvicorn", "websockets", "segno")
_TRY_AGAIN = "mend that, and run this again"


class Step(NamedTuple):
    """One change to the computer. `text` is that of the file that it writes."""

    title: str
    action: Callable[[], object]
    text: str = ""

    def in_full(self) -> str:
        return f"{self.title}:\n{textwrap.indent(self.text.rstrip(), '    ')}" if self.text else self.title

    def take(self) -> None:
        try:
            self.action()
        except OSError as error:
            raise DeviceError(f"could not {self.title}: {error.strerror}", _TRY_AGAIN) from None


def is_installed(computer: Computer, unit: str) -> bool:
    return computer.exists(UNIT_FOLDER / unit)


def install_steps(
    computer: Computer, settings: Settings, installation: Installation, web: bool, mqtt: bool = False
) -> list[Step]:
    _check_settings(computer, settings)
    if web and not all(map(computer.has_module, _WEB_MODULES)):
        raise DeviceError(
            "the web page needs lifeled's web extra", f"run: {install_command(computer, _WEB_MODULES)}"
        )
    texts = {DAEMON_UNIT: units.daemon_unit(installation, units.service_needs(computer, settings))}
    if web:
        texts[WEB_UNIT] = units.web_unit(installation)
    if mqtt:
        texts[MQTT_UNIT] = units.mqtt_unit(installation, _checked_mqtt(computer, settings))
    steps = [step for unit in (WEB_UNIT, MQTT_UNIT) if unit not in texts for step in _removal(computer, unit)]
    # Stopped before its config changes, the old daemon turns off the LEDs that it lit.
    steps += [_run("systemctl", "stop", unit) for unit in texts if is_installed(computer, unit)]
    config = computer.path(SYSTEM_CONFIG)
    if (source := settings.config_file) and source.resolve() != config.resolve():
        title = f"copy {printable(str(source))} to {SYSTEM_CONFIG}, keeping a copy of any old one"
        steps.append(Step(title, lambda: write_config(config, source.read_bytes())))
    steps += [
        Step(f"let every user read {SYSTEM_CONFIG}", lambda: _share(config)),
        _write(computer, ACCOUNT_FILE, _accounts()),
        _run("systemd-sysusers", ACCOUNT_FILE.name),
    ]
    steps += [_write(computer, UNIT_FOLDER / unit, text) for unit, text in texts.items()]
    steps += [_run("systemctl", "daemon-reload"), _run("systemctl", "enable", *texts)]
    advice = "see why with sudo lifeled doctor and journalctl -u 'lifeled*' -e"
    return [*steps, _run("systemctl", "start", *texts, advice=advice)]


def uninstall_steps(computer: Computer) -> list[Step]:
    steps = [step for unit in (MQTT_UNIT, WEB_UNIT, DAEMON_UNIT) for step in _removal(computer, unit)]
    return [*steps, _remove(computer, ACCOUNT_FILE), _run("systemctl", "daemon-reload")] if steps else []


def sudo_user() -> str | None:
    """Return who ran sudo. They may then command the table without it."""
    name = os.environ.get("SUDO_USER", "")
    return name if re.fullmatch(r"[a-zA-Z_][\w-]{0,30}", name, re.ASCII) and name != "root" else None


def _write(computer: Computer, path: Path, text: str) -> Step:
    def write() -> None:
        computer.path(path).parent.mkdir(parents=True, exist_ok=True)
        write_atomically(computer.path(path), text.encode())

    return Step(f"write {path}", write, text)


def _remove(computer: Computer, path: Path) -> Step:
    return Step(f"remove {path}", lambda: computer.path(path).unlink(missing_ok=True))


def _run(*command: str, advice: str = _TRY_AGAIN) -> Step:
    def run() -> None:
        done = subprocess.run(command, capture_output=True, stdin=subprocess.DEVNULL, check=False)
        if done.returncode:
            said = printable(done.stderr.decode(errors="replace").strip().partition("\n")[0])
            raise DeviceError(f"{shlex.join(command)} failed: {said.rstrip('.')}", advice)

    return Step(f"run {shlex.join(command)}", run)


def _share(config: Path) -> None:
    config.chmod(config.stat().st_mode | 0o044)
    config.parent.chmod(config.parent.stat().st_mode | 0o055)


def _accounts() -> str:
    member = f"m {sudo_user()} {ACCOUNT}\n" if sudo_user() else ""
    return f'u {ACCOUNT} - "LED Life table"\n{member}'


def _removal(computer: Computer, unit: str) -> list[Step]:
    if not is_installed(computer, unit):
        return []
    return [_run("systemctl", "disable", "--now", unit), _remove(computer, UNIT_FOLDER / unit)]


def _checked_mqtt(computer: Computer, settings: Settings) -> MqttSettings:
    mqtt = settings.own(MqttSettings)
    if not mqtt.broker:
        config = printable(str(settings.config_file))
        raise LifeledError("no MQTT broker is named", f'add broker = "HOST" under [mqtt] in {config}')
    mqtt.checked_broker()
    for path in (mqtt.password_file, mqtt.ca_file):
        if path and computer.is_root() and not computer.exists(path):
            raise LifeledError(
                f"[mqtt] names {printable(str(path))}, which does not exist", "create it first"
            )
    if not computer.has_module("paho.mqtt"):
        raise DeviceError(
            "MQTT needs lifeled's mqtt extra", f"run: {install_command(computer, ['paho-mqtt'])}"
        )
    return mqtt


def _check_settings(computer: Computer, settings: Settings) -> None:
    """Refuse what the service could never start with. A fault that a reboot mends is left to doctor."""
    kind = kind_of(settings)
    if not kind.has_leds:
        raise LifeledError("the service needs real LEDs, and none are set up", "run sudo lifeled setup first")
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
            f"the service cannot reach the LED map {quoted(written)}",
            f"copy it to {SYSTEM_CONFIG.parent}, "
            "let every user read it, and set matrix.led_map to its name alone",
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
                f"the service cannot reach the pattern {quoted(text)}",
                f"copy its file to {SERVICE_PATTERNS}, and give its name there without folder or ending",
            ) from None
