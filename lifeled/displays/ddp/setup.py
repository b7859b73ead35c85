"""The ddp display's part of setup: find the controller, and take size and layout from it."""

from lifeled.displays.ddp import wled
from lifeled.displays.ddp.advice import settings_to_change
from lifeled.displays.ddp.settings import DdpSettings, parse_host
from lifeled.displays.kind import Changes, Questions
from lifeled.errors import DeviceError, printable
from lifeled.pi.computer import Computer
from lifeled.pi.findings import install_command
from lifeled.settings.definitions import Settings
from lifeled.settings.shape import cells_on

_QUESTION = "What is the controller's name or address?\nType search to list the controllers on this network."
# WLED lays a 2D matrix out itself, so it is sent plain rows.
_PLAIN_ROWS = {"wiring": "progressive", "first_corner": "top-left", "direction": "rows", "panel_size": None}
_NO_SHAPE = {"panel_rotations": (), "skip": 0, "gap": 0, "led_map": None}


def ask_controller(dialog: Questions, computer: Computer, settings: Settings) -> Changes:
    host = settings.own(DdpSettings).host or ""
    if "host" not in settings.flagged:
        host = _ask_host(dialog, computer, host)
    try:
        controller = wled.read_controller(host)
    except DeviceError as error:
        dialog.say(f"\nWLED at {printable(host)} could not be read ({error}), so setup asks you instead.")
        return {"host": host}
    shape = f"a {controller.matrix} matrix" if controller.matrix else "a strip, with no 2D layout"
    dialog.say(f"\n{controller.name} (WLED {controller.version}) has {controller.leds:,} LEDs as {shape}.")
    _advise(dialog, controller)
    changes: dict[str, object] = {"host": host, "color_order": "GRBW" if controller.has_white else "GRB"}
    if controller.matrix and (size := cells_on(settings, controller.matrix)):
        changes |= {"size": size, **_PLAIN_ROWS, **_NO_SHAPE}
        if any(getattr(settings, name) for name in _NO_SHAPE):
            dialog.say("It places its LEDs itself, so the map, spare LEDs and turned panels are left to it.")
    return changes


def _advise(dialog: Questions, controller: wled.Controller) -> None:
    if not (lines := settings_to_change(controller)):
        dialog.say("Its settings suit lifeled.")
        return
    verb = "Its settings could not be read. Check" if controller.config is None else "Change"
    dialog.say(f"{verb} these on its web page:" + "".join(f"\n  - {line}." for line in lines))


def _ask_host(dialog: Questions, computer: Computer, usual: str) -> str:
    while (host := dialog.ask(_QUESTION, _read_host, usual)).lower() == "search":
        if found := _search(dialog, computer):
            options = {host: f"{name} at {printable(host)}" for host, name in found.items()}
            if host := dialog.choose("Which one?", options | {"": "another"}, next(iter(found))):
                break
    return host


def _search(dialog: Questions, computer: Computer) -> dict[str, str]:
    if not computer.has_module("zeroconf"):
        dialog.say(f"Searching needs lifeled's wled extra; run: {install_command(computer, ['zeroconf'])}")
        return {}
    dialog.say(f"Listening for {wled.SEARCH_SECONDS:g} seconds.")
    try:
        found = wled.search()
    except (OSError, RuntimeError) as error:  # the second, if no interface has an address
        dialog.say(f"This computer cannot search ({printable(str(error))}); check its network.")
        return {}
    if not found:
        dialog.say(
            "None answered. A guest network can hide them; the WLED app or the router has the address."
        )
    return found


def _read_host(answer: str) -> str:
    if not answer:
        raise ValueError("type a name such as wled.local, an address, or search")
    parse_host(answer)
    return answer
