"""lifeled service: installing and removing it, or showing how, and the checks that come first."""

import os
import re
import shlex
import subprocess
import textwrap
from collections.abc import Callable, Mapping
from pathlib import Path

import click

from lifeled.daemon.folders import PatternFolders
from lifeled.displays.kind import kind_of
from lifeled.errors import DeviceError, LifeledError, printable, quoted
from lifeled.files import write_atomically
from lifeled.library.resolve import resolve_text
from lifeled.patterns.pattern import Pattern
from lifeled.patterns.read import read_file
from lifeled.pi.computer import MODELS, Computer, ImaginedPi, this_computer
from lifeled.pi.findings import check_libraries, check_model, refuse_faults
from lifeled.places import SERVICE_PATTERNS, SERVICE_STATE, SYSTEM_CONFIG, user_config
from lifeled.settings.definitions import SPECS, Settings
from lifeled.settings.mqtt import MqttSettings
from lifeled.settings.store import Store
from lifeled.show.opening import Opening
from lifeled.system import units
from lifeled.system.config import load_store
from lifeled.system.salvage import salvage
from lifeled.system.setup.config_file import write_config
from lifeled.system.units import ACCOUNT, DAEMON_UNIT, MQTT_UNIT, UNIT_FOLDER, WEB_TOKEN, WEB_UNIT

ACCOUNT_FILE = Path("/etc/sysusers.d/lifeled.conf")
_WEB_MODULES = ("starlette", "uvicorn", "websockets", "segno")
_TRY_AGAIN = "mend that, and run this again"
_SEE_WHY = "run: sudo lifeled doctor; journalctl -u 'lifeled*' -e"
_USUAL_MODEL = "4"
_dry_run = click.option("--dry-run", is_flag=True, help="Show every file and command, and change nothing.")


@click.group("service")
def command() -> None:
    """Start the table at boot, with systemd."""


@command.command()
@click.option(
    "--config", type=Path, metavar="FILE", help=f"The settings, which are copied to {SYSTEM_CONFIG}."
)
@click.option(
    "--web/--no-web", default=None, help="Serve the web page to your network too. Default: as before."
)
@click.option(
    "--mqtt/--no-mqtt", default=None, help="Run the bridge to Home Assistant too. Default: as before."
)
@_dry_run
@click.option(
    "--pi",
    type=click.Choice(MODELS, case_sensitive=False),
    help="With --dry-run, show the service for this model of Raspberry Pi instead of this computer.",
)
def install(config: Path | None, web: bool | None, mqtt: bool | None, dry_run: bool, pi: str | None) -> None:
    """Install and start the service, or bring it up to date."""
    computer = this_computer()
    if pi and not dry_run:
        raise LifeledError("--pi only shows what would be done", "add --dry-run, or leave --pi out")
    installer = Installer(computer, dry_run)
    store = load_store(config or _usual_config(computer))
    settings = store.settings
    if dry_run and not pi and not computer.model and (kind_of(settings).needs_pi or settings.gpio == "on"):
        pi = _USUAL_MODEL
    if pi:
        computer = ImaginedPi(pi, computer)
        click.echo(f"This is the service for a {computer.model}; --pi chooses the model.")
    installation = units.USUAL_INSTALLATION if pi else units.this_installation()
    web = WEB_UNIT in installed_units(computer) if web is None else web
    mqtt = MQTT_UNIT in installed_units(computer) if mqtt is None else mqtt
    texts = unit_texts(computer, store, installation, web, mqtt)
    installer.install(texts, settings.config_file)
    if dry_run:
        return
    click.echo("\nThe table is running, and will start at boot. Its log: journalctl -u lifeled")
    click.echo(f"After editing {SYSTEM_CONFIG}: sudo systemctl restart lifeled")
    if user := sudo_user():
        click.echo(f"From the next login, {user} can use lifeled ctl without sudo.")
    if web:
        click.echo(f"For the page's link: sudo lifeled web --host 0.0.0.0 --token-file {WEB_TOKEN} --link")
    if mqtt:
        click.echo("To see that the bridge has reached its broker: journalctl -u lifeled-mqtt")


@command.command()
@_dry_run
def uninstall(dry_run: bool) -> None:
    """Stop and remove the service. Settings, saved state and kept patterns stay."""
    computer = this_computer()
    if not installed_units(computer):
        click.echo("The service is not installed.")
        return
    Installer(computer, dry_run).uninstall()
    if not dry_run:
        click.echo(f"\nRemoved. {SYSTEM_CONFIG}, {SERVICE_STATE} and the user lifeled are kept.")


def _usual_config(computer: Computer) -> Path | None:
    """Return the file that `lifeled run` would read, or else the one that it would read without sudo."""
    places = [user_config(), computer.path(SYSTEM_CONFIG)]
    if user := sudo_user():
        places.append(computer.path(os.path.expanduser(f"~{user}/.config/lifeled/lifeled.toml")))
    return next(filter(os.path.exists, places), None)


class Installer:
    """Makes each change to the computer, and says so. A dry run only says what it would do."""

    def __init__(self, computer: Computer, dry_run: bool) -> None:
        if not dry_run and not computer.exists("/run/systemd/system"):
            raise DeviceError("this computer does not run systemd", "have it start lifeled run at boot")
        if not dry_run and not computer.is_root():
            raise DeviceError("changing the service needs root", "use sudo, or --dry-run to see the steps")
        self._computer, self._dry_run = computer, dry_run

    def install(self, texts: Mapping[str, str], source: Path | None) -> None:
        """Put these units in place of any others, with `source` as the config, and start them."""
        for unit in installed_units(self._computer):
            # Stopped before its config changes, the old daemon turns off the LEDs that it lit.
            if unit in texts:
                self._run("systemctl", "stop", unit)
            else:
                self._remove_unit(unit)
        config = self._computer.path(SYSTEM_CONFIG)
        if source and source.resolve() != config.resolve():
            title = f"copy {printable(str(source))} to {SYSTEM_CONFIG}, keeping a copy of any old one"
            self._do(title, lambda: write_config(config, source.read_bytes()))
        self._do(f"let every user read {SYSTEM_CONFIG}", lambda: _share(config))
        member = f"m {sudo_user()} {ACCOUNT}\n" if sudo_user() else ""
        self._write(ACCOUNT_FILE, f'u {ACCOUNT} - "LED Life table"\n{member}')
        self._run("systemd-sysusers", ACCOUNT_FILE.name)
        for unit, text in texts.items():
            self._write(UNIT_FOLDER / unit, text)
        self._run("systemctl", "daemon-reload")
        self._run("systemctl", "enable", *texts)
        self._run("systemctl", "start", *texts, fix=_SEE_WHY)

    def uninstall(self) -> None:
        for unit in reversed(installed_units(self._computer)):
            self._remove_unit(unit)
        self._remove(ACCOUNT_FILE)
        self._run("systemctl", "daemon-reload")

    def _remove_unit(self, unit: str) -> None:
        self._run("systemctl", "disable", "--now", unit)
        self._remove(UNIT_FOLDER / unit)

    def _remove(self, path: Path) -> None:
        self._do(f"remove {path}", lambda: self._computer.path(path).unlink(missing_ok=True))

    def _write(self, path: Path, text: str) -> None:
        file = self._computer.path(path)
        self._do(f"write {path}", lambda: write_atomically(file, text.encode(), make_folder=True))
        if self._dry_run:
            click.echo(textwrap.indent(text.rstrip(), "    "))

    def _run(self, *command: str, fix: str = _TRY_AGAIN) -> None:
        def run() -> None:
            done = subprocess.run(command, capture_output=True, stdin=subprocess.DEVNULL, check=False)
            if done.returncode:
                said = printable(done.stderr.decode(errors="replace").strip().partition("\n")[0])
                raise DeviceError(f"{shlex.join(command)} failed: {said.rstrip('.')}", fix)

        self._do(f"run {shlex.join(command)}", run)

    def _do(self, title: str, action: Callable[[], object]) -> None:
        click.echo(f"Would {title}" if self._dry_run else title)
        try:
            if not self._dry_run:
                action()
        except OSError as error:
            raise DeviceError(f"could not {title}: {error.strerror}", _TRY_AGAIN) from None


def installed_units(computer: Computer) -> list[str]:
    return [unit for unit in (DAEMON_UNIT, WEB_UNIT, MQTT_UNIT) if computer.exists(UNIT_FOLDER / unit)]


def sudo_user() -> str | None:
    """Return who ran sudo. They may then command the table without it."""
    name = os.environ.get("SUDO_USER", "")
    return name if re.fullmatch(r"[a-zA-Z_][\w-]{0,30}", name, re.ASCII) and name != "root" else None


def _share(config: Path) -> None:
    config.chmod(config.stat().st_mode | 0o044)
    config.parent.chmod(config.parent.stat().st_mode | 0o055)


def unit_texts(
    computer: Computer, store: Store, installation: units.Installation, web: bool, mqtt: bool = False
) -> dict[str, str]:
    """Return the units to install by name, or refuse what could never start."""
    settings = store.settings
    _check_settings(computer, settings)
    Opening(store, _ServicePatterns(computer, settings))  # which refuses what could not be shown
    texts = {DAEMON_UNIT: units.daemon_unit(installation, units.service_needs(computer, settings))}
    if web:
        _require(computer, "web", {module: module for module in _WEB_MODULES})
        texts[WEB_UNIT] = units.web_unit(installation)
    if mqtt:
        texts[MQTT_UNIT] = units.mqtt_unit(installation, _checked_mqtt(computer, settings))
        _require(computer, "mqtt", {"paho.mqtt": "paho-mqtt"})
    return texts


def _require(computer: Computer, extra: str, packages: Mapping[str, str]) -> None:
    refuse_faults([check_libraries(computer, packages, extra, unloaded=packages)])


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
    return mqtt


def _check_settings(computer: Computer, settings: Settings) -> None:
    """Refuse what the service could never start with. A fault that a reboot mends is left to doctor."""
    kind = kind_of(settings, computer)
    if not kind.has_leds:
        raise LifeledError("the service needs real LEDs, and none are set up", "run sudo lifeled setup first")
    if kind.needs_pi:
        refuse_faults([check_model(computer, settings.display)])
    kind.check_installable()
    for name, written in salvage(settings.config_file).written.items():
        if name in ("led_map", "font"):
            file = _in_sandbox(computer, str(written).strip())
            if not file or not file.stat().st_mode & 0o004:
                raise LifeledError(
                    f"the service cannot reach the file {quoted(str(written).strip())}",
                    f"copy it to {SYSTEM_CONFIG.parent}, let every user read it, "
                    f"and set {SPECS[name].key} to its name alone",
                )


def _in_sandbox(computer: Computer, written: str) -> Path | None:
    """Return the file that the service would find for a path in its config, if it would find one."""
    file = Path(os.path.normpath(SYSTEM_CONFIG.parent / written))
    return computer.path(file) if os.path.isfile(computer.path(file)) and not units.is_hidden(file) else None


class _ServicePatterns(PatternFolders):
    """Finds patterns as the service would, with no way into a home folder."""

    def __init__(self, computer: Computer, settings: Settings) -> None:
        super().__init__(settings)
        self._computer = computer

    def find(self, text: str, source: str) -> Pattern:
        if file := _in_sandbox(self._computer, text):
            return read_file(file)
        try:
            return resolve_text(text, [self._computer.path(SERVICE_PATTERNS)])
        except LifeledError:
            raise LifeledError(
                f"the service cannot reach the pattern {quoted(text)}",
                f"copy its file to {SERVICE_PATTERNS}, and give its name there without folder or ending",
            ) from None
