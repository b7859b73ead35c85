"""lifeled setup: the order of its steps, and its last questions, whose answers play on the LEDs."""

import logging
import shlex
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, nullcontext, suppress
from datetime import datetime
from pathlib import Path

import click

from lifeled.cli.options import DISPLAY_SETTINGS, setting_options
from lifeled.daemon.buttons import open_buttons
from lifeled.daemon.clocks import STOP_SIGNALS, Clock
from lifeled.daemon.daemon import Daemon
from lifeled.daemon.folders import PatternFolders
from lifeled.daemon.loop import Loop
from lifeled.displays.kind import all_kinds, kind_of
from lifeled.errors import LifeledError, one_of, printable
from lifeled.pi.computer import Computer, this_computer
from lifeled.places import SERVICE_SOCKET, SYSTEM_CONFIG, on_system, user_config
from lifeled.settings import values
from lifeled.settings.definitions import SPECS, Settings
from lifeled.settings.led_map import read_led_map
from lifeled.settings.shape import size_of_map
from lifeled.settings.spec import as_written, read_value
from lifeled.show.opening import Opening
from lifeled.system.config import check_own_pins, load_settings, store_of
from lifeled.system.salvage import salvage_settings
from lifeled.system.setup import hardware
from lifeled.system.setup.config_file import check_writable, updated_text, write_config
from lifeled.system.setup.dialog import Dialog, NoAnswer
from lifeled.system.setup.lamp import Lamp, describe
from lifeled.system.setup.strip import find_matrix
from lifeled.system.units import DAEMON_UNIT, UNIT_FOLDER

Show = tuple[tuple[str, ...], bool]  # the playlist, and whether there is a clock

RETURN_AFTER = 300  # seconds, so that what a guest has drawn does not stay for ever
_TOUR = ("tour",)
_SHOWS: dict[Show | None, str] = {
    ((), False): "Life",
    (_TOUR, False): "a tour of scenes",
    ((), True): "Life, and the time each minute",
    (_TOUR, True): "the tour, and the time each minute",
}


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
    with closing(Lamp(lambda settings: kind_of(settings).open(), dialog.say)) as lamp:
        # These may clash with the rest of the old show, which no answer about the wiring could mend.
        show = {name: getattr(before, name) for name in ("scene", "pattern", "soup")}
        wired = guide(dialog, lamp, open_buttons, computer, before.changed(**dict.fromkeys(show)))
        after = wired.changed(**show)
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


def guide(
    dialog: Dialog, lamp: Lamp, open_buttons: hardware.OpenButtons, computer: Computer, settings: Settings
) -> Settings:
    """Return `settings` as changed by the answers, once the test picture has looked right."""
    settings, known = hardware.ask_connection(dialog, settings, computer)
    settings = hardware.without_old_shape(settings)
    check_own_pins(settings)  # no answer below could mend a button on the data pin
    if "size" not in known and not size_of_map(settings):
        settings = hardware.ask_size(dialog, settings)
    if "max_milliamps" not in known:
        settings = hardware.ask_supply(dialog, settings)
    settings = find_matrix(dialog, lamp, computer, settings, "wiring" in known)
    if "gpio" not in known:
        lamp.show_black(settings)
        settings = hardware.check_buttons(dialog, settings, open_buttons, lamp.display(settings).buttons)
    while True:
        lamp.show_picture(settings)
        if dialog.confirm(f"{describe(settings)}\nDoes it?"):
            return settings
        is_laid_out = "wiring" in known or settings.led_map or not kind_of(settings).has_wiring
        if is_laid_out and (turned := _ask_turn(dialog, settings)):
            settings = turned
            continue
        dialog.say(
            "\nLet's go round again. Count the LEDs across and down, say if the matrix is made of panels,\n"
            "and stay on the same side of it throughout. Ctrl-C stops without writing anything."
        )
        sized = settings if size_of_map(settings) else hardware.ask_size(dialog, settings)
        settings = sized if sized.size == settings.size else hardware.ask_supply(dialog, sized)
        known.discard("wiring")
        settings = find_matrix(dialog, lamp, computer, settings, is_wired=False)


def _ask_turn(dialog: Dialog, settings: Settings) -> Settings | None:
    """Return `settings` with the picture turned or mirrored, or None if something else is wrong."""
    options = {"mirrored": "it is mirrored", "180": "it is upside down"}
    if settings.grid_size.width == settings.grid_size.height and settings.size[0] == settings.size[1]:
        options |= {"90": "its top points to the right", "270": "its top points to the left"}
    fault = dialog.choose("What is wrong with the picture?", options | {"": "something else"})
    if not fault:
        return None
    if fault == "mirrored":
        return settings.changed(mirror=not settings.mirror)
    return settings.changed(rotate=(settings.rotate + int(fault) * (-1 if settings.mirror else 1)) % 360)


def ask_show(dialog: Dialog, lamp: Lamp, before: Settings) -> Settings:
    usual = (before.playlist, bool(before.clock))
    is_own = usual not in _SHOWS or before.scene or before.text or before.pattern or before.soup
    options = _SHOWS | {None: "what the file already says"} if is_own else _SHOWS
    while True:
        settings = before
        if show := dialog.choose("What should the table show?", options, None if is_own else usual):
            playlist, has_clock = show
            hours = {24: "as 15:30", 12: "as 3:30"}
            clock = (
                dialog.choose("How is the time written?", hours, before.clock or 24) if has_clock else None
            )
            settings = before.changed(
                playlist=playlist, clock=clock, scene=None, text="", pattern=None, soup=None
            )
        if _is_liked(dialog, lamp, settings, "It is playing on the LEDs."):
            return settings


def ask_night(dialog: Dialog, lamp: Lamp, settings: Settings) -> Settings:
    def ask(question: str, name: str) -> Settings:
        usual = as_written(getattr(settings, name))
        answer = dialog.ask(question, SPECS[name].read, "none" if usual is None else str(usual))
        return settings.changed(**{name: answer})

    now = f"This computer's time is {datetime.now().astimezone():%H:%M %Z}."
    settings = ask(f"When is the night, such as 22:00-07:00, or none? The table is dim then. {now}", "night")
    while settings.night:
        settings = ask("How bright is it at night, in percent? 0 is dark.", "night_brightness")
        dimmed = settings.changed(brightness=min(settings.brightness, settings.night_brightness))
        if _is_liked(dialog, lamp, dimmed, "The LEDs show the night."):
            break
    return settings


def _is_liked(dialog: Dialog, lamp: Lamp, settings: Settings, sight: str) -> bool:
    clock = Clock()
    try:
        loop = _loop_of(settings.changed(night=None, timetable=(), paused=False), lamp, clock)
    except LifeledError as error:
        dialog.say(f"That cannot be shown: {error}")
        return False
    with ThreadPoolExecutor(1) as player:
        playing = player.submit(loop.run)
        try:
            is_liked = dialog.confirm(f"{sight} Keep it?", "yes")
        finally:
            clock.stopped = True
    playing.result()
    lamp.show_black(settings)
    return is_liked


def _loop_of(settings: Settings, lamp: Lamp, clock: Clock) -> Loop:
    """Return the real table, on setup's display."""
    logging.getLogger("lifeled.show").setLevel(logging.WARNING)  # its news would break into the question
    opening = Opening(store_of(settings), PatternFolders(settings))
    table = opening.table(clock.cost_of, lambda *_: nullcontext(lambda _: None), datetime.now)
    return Loop(Daemon(table, kind_of(settings).encoder(), lamp.display(settings)), clock)
