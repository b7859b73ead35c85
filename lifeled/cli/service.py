"""lifeled service"""

import os
from pathlib import Path

import click

from lifeled.displays.registry import kind_of
from lifeled.errors import DeviceError, LifeledError
from lifeled.pi.computer import MODELS, Computer, ImaginedPi, this_computer
from lifeled.places import SERVICE_STATE, SYSTEM_CONFIG, user_config
from lifeled.system import service
from lifeled.system.config import load_settings
from lifeled.system.units import MQTT_UNIT, USUAL_INSTALLATION, WEB_TOKEN, WEB_UNIT, this_installation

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
    _check_allowed(computer, dry_run)
    settings = load_settings(config or _usual_config(computer))
    if dry_run and not pi and not computer.model and (kind_of(settings).needs_pi or settings.gpio == "on"):
        pi = _USUAL_MODEL
    if pi:
        computer = ImaginedPi(pi, computer)
        click.echo(f"This is the service for a {computer.model}; --pi chooses the model.")
    installation = USUAL_INSTALLATION if pi else this_installation()
    web = WEB_UNIT in service.installed_units(computer) if web is None else web
    mqtt = MQTT_UNIT in service.installed_units(computer) if mqtt is None else mqtt
    texts = service.unit_texts(computer, settings, installation, web, mqtt)
    service.Installer(computer, dry_run, click.echo).install(texts, settings.config_file)
    if dry_run:
        return
    click.echo("\nThe table is running, and will start at boot. Its log: journalctl -u lifeled")
    click.echo(f"After editing {SYSTEM_CONFIG}: sudo systemctl restart lifeled")
    if user := service.sudo_user():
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
    if not service.installed_units(computer):
        click.echo("The service is not installed.")
        return
    _check_allowed(computer, dry_run)
    service.Installer(computer, dry_run, click.echo).uninstall()
    if not dry_run:
        click.echo(f"\nRemoved. {SYSTEM_CONFIG}, {SERVICE_STATE} and the user lifeled are kept.")


def _check_allowed(computer: Computer, dry_run: bool) -> None:
    if dry_run:
        return
    if not computer.exists("/run/systemd/system"):
        raise DeviceError("this computer does not run systemd", "have it start lifeled run at boot")
    if not computer.is_root():
        raise DeviceError("changing the service needs root", "use sudo, or --dry-run to see the steps")


def _usual_config(computer: Computer) -> Path | None:
    """Return the file that `lifeled run` would read, or else the one that it would read without sudo."""
    places = [user_config(), computer.path(SYSTEM_CONFIG)]
    if user := service.sudo_user():
        places.append(computer.path(os.path.expanduser(f"~{user}/.config/lifeled/lifeled.toml")))
    return next(filter(os.path.exists, places), None)
