"""lifeled run: the daemon."""

import gc
import logging
import os
import socket
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any

import click

from lifeled.cli.devices import open_led_display
from lifeled.cli.options import TABLE_SETTINGS, names_in, setting_options
from lifeled.cli.progress import progress
from lifeled.daemon.clocks import RealClock, stopped_by_signals
from lifeled.daemon.console import Captioner, HeldLog, Keys
from lifeled.daemon.daemon import Table
from lifeled.daemon.listener import SocketTaken, listening
from lifeled.daemon.loop import Attendant, Loop
from lifeled.daemon.opening import Opening
from lifeled.daemon.saver import Saver
from lifeled.daemon.server import Server
from lifeled.displays.terminal import TerminalDisplay
from lifeled.errors import LifeledError
from lifeled.inputs.gpio import open_buttons
from lifeled.inputs.keyboard import open_keyboard
from lifeled.places import user_socket
from lifeled.settings.definitions import Settings
from lifeled.settings.load import load_settings
from lifeled.show.table import Player
from lifeled.system.notify import Notifier
from lifeled.system.state import StateFile
from lifeled.world.make import Worlds

log = logging.getLogger(__name__)


@click.command("run")
@setting_options(dict.fromkeys([*names_in("display"), *TABLE_SETTINGS, *names_in("buttons", "daemon")]))
def command(config: Path | None, **flags: Any) -> None:
    """Run the table, in this terminal or on LEDs."""
    settings = load_settings(config, flags)
    clock, opening = RealClock(), Opening(settings)
    with ExitStack() as stack:
        listener = _listen(settings, stack)
        state = stack.enter_context(StateFile(settings.state_dir).claimed()) if settings.state_dir else None
        player = opening.player(state.load(Worlds(settings)) if state else None, clock.cost_of, progress)
        stack.enter_context(stopped_by_signals(clock))
        notifier = stack.enter_context(closing(Notifier()))
        # What is closed last is entered first: the LEDs go dark before anything waits for the card.
        storage = stack.enter_context(ExitStack())
        pins = open_buttons(settings)
        if pins:
            stack.callback(pins.close)
        table, attendants = _open_table(settings, player, clock, stack)
        storage.callback(table.close)
        if listener:
            attendants.append(stack.enter_context(closing(Server(table, listener))))
        if state:
            attendants.append(storage.enter_context(closing(Saver(table, opening.asked, state.save))))
        stack.callback(notifier.stopping)
        panels = [panel for panel in (pins, table.display.buttons) if panel]
        gc.freeze()  # or each full collection would walk all that was imported, and could cost a frame
        notifier.ready()
        Loop(table, clock, panels, attendants, notifier).run()


def _listen(settings: Settings, stack: ExitStack) -> socket.socket | None:
    if settings.socket == Path("none"):
        return None
    if settings.socket:
        return stack.enter_context(listening(settings.socket, settings.socket_group))
    service_folder = os.environ.get("RUNTIME_DIRECTORY")
    path = Path(service_folder, user_socket().name) if service_folder else user_socket()
    try:
        return stack.enter_context(listening(path, settings.socket_group, in_own_folder=True))
    except SocketTaken:
        raise
    except LifeledError as error:
        log.warning("Running without a control socket: %s", error)
        return None


def _open_table(
    settings: Settings, player: Player, clock: RealClock, stack: ExitStack
) -> tuple[Table, list[Attendant]]:
    """Return the table on its display, and what serves the terminal."""
    attendants: list[Attendant] = []
    held = HeldLog()
    in_terminal = settings.display == "terminal"
    stack.enter_context(held.holding(exclusively=in_terminal and os.isatty(1) and os.isatty(2)))
    keyboard = open_keyboard(from_terminal=in_terminal and os.isatty(1))
    if keyboard:
        stack.callback(keyboard.close)
    display = stack.enter_context(
        closing(TerminalDisplay(settings) if in_terminal else open_led_display(settings))
    )
    table = Table(settings, player, display)
    if keyboard:
        attendants.append(Keys(table, keyboard, clock))
    if isinstance(display, TerminalDisplay):
        attendants.append(Captioner(table, display, held, keyboard is not None, clock))
    return table, attendants
