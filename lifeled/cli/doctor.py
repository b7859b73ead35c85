"""lifeled doctor"""

from pathlib import Path

import click

from lifeled.cli.options import DISPLAY_SETTINGS, setting_options
from lifeled.daemon.folders import check_startable
from lifeled.errors import DeviceError, LifeledError, printable
from lifeled.pi.computer import this_computer
from lifeled.pi.findings import Finding
from lifeled.places import find_config
from lifeled.system import doctor
from lifeled.system.config import load_settings, salvage_settings

_MARKS = {"ok": ("ok", "green"), "warning": ("note", "yellow"), "fault": ("FAULT", "red")}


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
        settings = load_settings(config, flags)
        check_startable(settings)
    except LifeledError as error:
        first = Finding("settings", "fault", error.cause, error.fix)
    findings = [first, *doctor.examine(this_computer(), settings)]
    lines = []
    for finding in findings:
        word, color = _MARKS[finding.level]
        lines.append(f"{click.style(f'{word:<6}', fg=color)}{finding.topic}: {finding.text}")
        lines += [f"      Fix: {finding.fix}"] if finding.fix else []
    click.echo(doctor.report(this_computer(), settings, lines) if report else "\n".join(lines))
    faults = sum(finding.level == "fault" for finding in findings)
    if faults:
        error_type = LifeledError if first.level == "fault" else DeviceError
        raise error_type(f"{faults} fault{'s' * (faults > 1)} found", "mend, then run lifeled doctor again")
    click.echo("No faults found.")
