"""lifeled setup"""

import shlex
import signal
from contextlib import closing, suppress
from pathlib import Path

import click

from lifeled.cli.options import DISPLAY_SETTINGS, setting_options
from lifeled.daemon.clocks import STOP_SIGNALS
from lifeled.displays.registry import all_kinds, kind_of
from lifeled.errors import LifeledError, one_of, printable
from lifeled.pi.computer import Computer, this_computer
from lifeled.places import SERVICE_SOCKET, SYSTEM_CONFIG, on_system, user_config
from lifeled.settings import values
from lifeled.settings.led_map import read_led_map
from lifeled.settings.spec import read_value
from lifeled.system.buttons import open_buttons
from lifeled.system.config import load_settings, salvage_settings
from lifeled.system.setup.config_file import check_writable, updated_text, write_config
from lifeled.system.setup.dialog import Dialog, NoAnswer
from lifeled.system.setup.guide import guide
from lifeled.system.setup.lamp import Lamp
from lifeled.system.setup.show import ask_night, ask_show
from lifeled.system.units import DAEMON_UNIT, UNIT_FOLDER

RETURN_AFTER = 300  # seconds, so that what a guest has drawn does not stay for ever


@click.command("setup")
@setting_options([*DISPLAY_SETTINGS, "gpio", "rotate", "mirror", "skip", "gap", "leds_per_cell", "led_map"])
def command(config: Path | None, **flags: str | None) -> None:
    """Work out how the matrix is wired, ask what to show, and write the config file.

    A few LEDs are lit at low power, and you say what you see. Your comments and other settings in the file
    are kept, and so is a copy of the old file.
    """
    computer, dialog = this_computer(), Dialog()
    path = config or _usual_file(computer)
    check_writable(path)
    source = next(filter(Path.exists, [config] if config else [path, on_system(SYSTEM_CONFIG)]), None)
    if flags["led_map"]:  # in the file, a relative path would start from the file's folder
        path_of_map = read_value(values.path, flags["led_map"], "--led-map").absolute()
        read_led_map(path_of_map)
        flags["led_map"] = str(path_of_map)
    before = salvage_settings(source, flags)
    if "display" in before.flagged and not kind_of(before).has_leds:
        with_leds = one_of(name for name, kind in all_kinds().items() if kind.has_leds)
        raise LifeledError(f"the {before.display} display needs no setup", f"use --display {with_leds}")
    dialog.say(f"This writes {printable(str(path))}. Face the matrix as you will use it. Ctrl-C stops.")
    if source:
        try:
            load_settings(source)
        except LifeledError as error:
            dialog.say(f"The old settings have a fault, so what cannot be read becomes a comment.\n{error}")
    if computer.exists(SERVICE_SOCKET):
        dialog.say("The service is running. If it drives these LEDs, first run: sudo systemctl stop lifeled")

    for number in STOP_SIGNALS:
        signal.signal(number, _stop)
    with closing(Lamp(lambda settings: kind_of(settings).open(settings), dialog.say)) as lamp:
        after = guide(dialog, lamp, open_buttons, computer, before)
        with suppress(NoAnswer):  # the wiring is worth writing without these
            after = ask_show(dialog, lamp, after)
            after = ask_night(dialog, lamp, after)
        # A table that is set to show one pattern should go on showing it.
        if before.source_of("return_after") == "default" and not (after.pattern or after.soup):
            after = after.changed(return_after=RETURN_AFTER)
        copy = write_config(path, updated_text(source, before, after).encode(errors="replace"))

    kept = f" The old one is {printable(str(copy))}." if copy else ""
    dialog.say(f"\nWrote {printable(str(path))}.{kept}")
    sudo, flag = "sudo " * computer.is_root(), f" --config {shlex.quote(printable(str(path)))}"
    named = flag if config else ""
    dialog.say(f"Check it with: {sudo}lifeled doctor{named}\nTry it with: {sudo}lifeled run{named}")
    purpose = "Update the service" if computer.exists(UNIT_FOLDER / DAEMON_UNIT) else "Start it at boot"
    dialog.say(f"{purpose} with: sudo lifeled service install{flag * (path != on_system(SYSTEM_CONFIG))}")


def _stop(*_: object) -> None:
    """Leave as Ctrl-C does, with no second signal able to cut the black frame short."""
    for number in STOP_SIGNALS:
        signal.signal(number, signal.SIG_IGN)
    raise KeyboardInterrupt


def _usual_file(computer: Computer) -> Path:
    """Return a file that `lifeled run` would find, and that this user can write."""
    return on_system(SYSTEM_CONFIG) if computer.is_root() and not user_config().exists() else user_config()
