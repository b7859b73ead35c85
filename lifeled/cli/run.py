"""lifeled run: the daemon."""

import gc
import logging
import os
import socket
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any

import click

from lifeled.cli.options import TABLE_SETTINGS, names_in, setting_options
from lifeled.cli.progress import progress
from lifeled.daemon.buttons import open_buttons
from lifeled.daemon.clocks import Clock, stopped_by_signals
from lifeled.daemon.console import Console
from lifeled.daemon.daemon import Daemon
from lifeled.daemon.folders import PatternFolders
from lifeled.daemon.loop import Loop, LoopHook
from lifeled.daemon.server import SocketServer, SocketTaken, listening
from lifeled.displays.kind import kind_of
from lifeled.errors import LifeledError
from lifeled.places import user_socket
from lifeled.settings.definitions import Settings
from lifeled.show.opening import Opening
from lifeled.system.config import load_store
from lifeled.system.notify import Notifier
from lifeled.system.state import Saver, StateFile

log = logging.getLogger(__name__)


@click.command("run")
@setting_options(dict.fromkeys([*names_in("display"), *TABLE_SETTINGS, *names_in("buttons", "daemon")]))
def command(config: Path | None, **flags: Any) -> None:
    """Run the table, in this terminal or on LEDs."""
    store, clock = load_store(config, flags), Clock()
    settings, folders = store.settings, PatternFolders(store.settings)
    opening = Opening(store, folders)
    with ExitStack() as stack:
        listener = _listen(settings, stack)
        state = stack.enter_context(StateFile(settings.state_dir).claimed()) if settings.state_dir else None
        if state:
            state.restore(opening)
        table = opening.table(clock.cost_of, progress, clock.local_time)
        stack.enter_context(stopped_by_signals(clock))
        # What is closed last is entered first: the LEDs go dark before anything waits for the card.
        storage = stack.enter_context(ExitStack())
        kind = kind_of(table.settings)
        console = Console(clock, kind.uses_terminal)
        stack.callback(console.give_back)
        display = stack.enter_context(closing(kind.open()))
        daemon = console.daemon = Daemon(table, kind.encoder(), display)
        pins = open_buttons(settings)  # after the display, whose driver may set up pins that it does not use
        if pins:
            stack.callback(pins.close)
        daemon.output.show_still()

        # The board is lit. The rest takes seconds on a small Pi, so it is loaded before the frames begin.
        storage.callback(folders.close)
        folders.load()
        notifier = Notifier()
        hooks: list[LoopHook] = [console] if console.is_needed else []
        if listener:
            hooks.append(stack.enter_context(closing(SocketServer(daemon, listener, clock))))
        if state:
            hooks.append(storage.enter_context(closing(Saver(daemon, opening.state_of, state.save))))
        stack.callback(notifier.stopping)
        inputs = [buttons for buttons in (pins, display.buttons) if buttons]
        gc.freeze()  # or each full collection would walk all that was imported, and could cost a frame
        notifier.ready()
        Loop(daemon, clock, inputs, [*hooks, notifier]).run()


def _listen(settings: Settings, stack: ExitStack) -> socket.socket | None:
    if settings.socket == Path("none"):
        return None
    service_folder = os.environ.get("RUNTIME_DIRECTORY")
    path = settings.socket or (Path(service_folder, user_socket().name) if service_folder else user_socket())
    try:
        return stack.enter_context(listening(path, settings.socket_group, in_own_folder=not settings.socket))
    except LifeledError as error:
        if settings.socket or isinstance(error, SocketTaken):
            raise
        log.warning("Running without a control socket: %s", error)
        return None
