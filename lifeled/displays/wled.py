"""A WLED controller: its address, what it says of itself, and the part of setup that asks it.

Nothing is changed there. Its settings that would spoil the picture are listed for the user to change.
"""

import json
import re
import socket
import time
from collections.abc import Container
from contextlib import closing, suppress
from typing import Any

from lifeled.displays.kind import Changes, Questions
from lifeled.errors import DeviceError, LifeledError, printable, quoted
from lifeled.pi.computer import Computer
from lifeled.pi.findings import install_command
from lifeled.settings.definitions import Settings
from lifeled.settings.shape import cells_on
from lifeled.settings.values import Size

PORT = 4048
_NAME = r"(?P<name>[\w-]{1,63}(?:\.[\w-]{1,63})*\.?)"
_HOST = rf"(?a)(?:https?://)?(?:{_NAME}|\[(?P<ipv6>[\w:.%]+)\])(?::(?P<port>\d{{1,5}}))?/?"
SERVICE = "_wled._tcp.local."
SEARCH_SECONDS = 3.0
_HTTP_PORT = 80
_ANSWER_SECONDS = 3.0
_MOST_BYTES = 1 << 18
_MILLIAMPS_AS_SHIPPED = 850
_WHITE_MODES = {0: "none", 1: "brighter", 2: "accurate", 3: "dual", 4: "max"}
_SYNC, _LEDS = "Config, Sync Interfaces", "Config, LED & Hardware"
# For each key in /json/cfg, the values that suit and what to do otherwise. The first three matter most.
_ADVICE: dict[str, tuple[Container[int], str]] = {
    "if.live.rlm": ([True], f'{_SYNC}: tick "Respect LED Maps", or its 2D layout is not used'),
    "if.live.maxbri": ([True], f'{_SYNC}: tick "Force max brightness", or WLED dims it again'),
    "if.live.no-gc": ([True], f'{_SYNC}: tick "Disable realtime gamma correction"'),
    "if.live.en": ([True], f'{_SYNC}: tick "Receive UDP realtime"'),
    "if.live.mso": ([False], f'{_SYNC}: clear "Use main segment only"'),
    "if.live.offset": ([0], f'{_SYNC}: set "Realtime LED offset" to 0'),
    "if.live.dmx.addr": (range(3), f'{_SYNC}: set "DMX start address" to 1'),
    "if.live.timeout": (range(20, 1000), f'{_SYNC}: set "Timeout" to 2500 ms'),
    "def.on": ([False], f'{_LEDS}: clear "Turn LEDs on after power up", or it shines when lifeled stops'),
}
_NOT_WLED = "its answer is not WLED's"
_NONE_FOUND = "None answered. A guest network can hide them; WLED's app or the router has the address."
_QUESTION = "What is the controller's name or address?\nType search to list the controllers on this network."
# WLED lays a 2D matrix out itself, so it is sent plain rows.
_PLAIN_ROWS = {"wiring": "progressive", "first_corner": "top-left", "direction": "rows", "panel_size": None}
_NO_SHAPE = {"panel_rotations": (), "skip": 0, "gap": 0, "led_map": None}


def parse_host(text: str | None) -> tuple[str, int]:
    """Return the host and port of HOST[:PORT], or of the address of WLED's page as a browser shows it."""
    if not text:
        raise LifeledError("the ddp display needs WLED's address", "give one such as --host wled.local")
    match = re.fullmatch(_HOST, f"[{text}]" if text.count(":") > 1 and not set("[/") & set(text) else text)
    if not match or not 0 < int(match["port"] or PORT) < 65536:
        raise LifeledError(
            f"display.host is {quoted(text)}", f"use a name or an address, with :PORT if it is not {PORT}"
        )
    return match["name"] or match["ipv6"], int(match["port"] or PORT)


def search() -> dict[str, str]:
    """Return a label for each controller that announces itself, by a value for display.host."""
    from zeroconf import IPVersion, ServiceBrowser, Zeroconf

    names: set[str] = set()
    found = {}
    with Zeroconf() as network:
        ServiceBrowser(network, SERVICE, handlers=[lambda name, **_: names.add(name)])
        time.sleep(SEARCH_SECONDS)
        for name in sorted(names):
            service = network.get_service_info(SERVICE, name, timeout=1000)
            if service and (addresses := service.parsed_addresses(IPVersion.V4Only)):
                port = "" if service.port == _HTTP_PORT else f":{service.port}"
                host = _lasting_name(service.server or "", addresses[0]) + port
                found[host] = f"{printable(name.removesuffix(f'.{SERVICE}'), 40)} at {printable(host)}"
    return found


def _lasting_name(server: str, address: str) -> str:
    """A name outlasts a new address from the router, but not every computer can look up .local names."""
    with suppress(OSError, UnicodeError):
        if server.endswith(".local.") and socket.gethostbyname(server[:-1]) == address:
            return server[:-1]
    return address


def value_at(content: Any, path: str) -> Any:
    """Return the value at a path such as "leds.count", or None."""
    for key in path.split("."):
        content = content.get(key) if isinstance(content, dict) else None
    return content


def _count_at(content: Any, path: str) -> int:
    return max(value, 0) if type(value := value_at(content, path)) is int else 0


def _in_force(config: Any, key: str, unset: int) -> list[int]:
    """Return a setting of the LEDs: the one for all outputs or, if that is `unset`, each output's own."""
    overall, outputs = value_at(config, f"hw.led.{key}"), value_at(config, "hw.led.ins")
    if overall in (unset, None) and isinstance(outputs, list):
        return [value for output in outputs if type(value := value_at(output, key)) is int]
    return [overall] if type(overall) is int else []


def white_mode(config: Any) -> str | None:
    """Return how WLED works an RGBW strip's white out, or None if that is unknown or its outputs differ."""
    modes = set(_in_force(config, "rgbwm", unset=255))
    return _WHITE_MODES.get(modes.pop()) if len(modes) == 1 else None


def _read_page(host: str, path: str) -> Any:
    """Return one of the controller's JSON pages, or raise DeviceError with the cause."""
    import http.client

    name, port = parse_host(host)
    # Behind a forwarded port, the page is taken to share its number.
    port = _HTTP_PORT if port == PORT else port
    try:
        with closing(http.client.HTTPConnection(name, port, timeout=_ANSWER_SECONDS)) as connection:
            connection.request("GET", path)
            answer = connection.getresponse()
            if answer.status != 200:
                raise DeviceError(f"it answered with status {answer.status}")
            return json.loads(answer.read(_MOST_BYTES).decode(errors="replace"))
    except OSError as error:
        raise DeviceError((error.strerror or str(error)).lower()) from None
    except (http.client.HTTPException, RecursionError, ValueError):
        raise DeviceError(_NOT_WLED) from None


def read_config(host: str) -> Any:
    """Return the controller's settings, or None if they cannot be read, as when a PIN guards them."""
    with suppress(DeviceError):
        return _read_page(host, "/json/cfg")


def settings_to_change(config: Any, is_matrix: bool, has_white: bool) -> list[str]:
    """Return a line for each. If its settings could not be read, these are the ones that matter most."""
    lines = []
    for key in list(_ADVICE)[0 if is_matrix else 1 : 3 if config is None else None]:
        (right, advice), value = _ADVICE[key], value_at(config, key)
        if config is None or (isinstance(value, int) and value not in right):
            lines.append(advice)
    if 0 < (limit := sum(_in_force(config, "maxpwr", unset=0))) <= _MILLIAMPS_AS_SHIPPED:
        lines.append(f"{_LEDS}: its current limit is only {limit} mA; set it to what the supply can give")
    if has_white and white_mode(config) == "max":
        lines.append(f'{_LEDS}: set "Auto-calculate W channel" to None, or every color is washed out')
    return lines


def ask_controller(dialog: Questions, computer: Computer, settings: Settings, host: str) -> Changes:
    if "host" not in settings.flagged:
        host = _ask_host(dialog, computer, host)
    try:
        info = _read_page(host, "/json/info")
        if not (leds := _count_at(info, "leds.count")):
            raise DeviceError(_NOT_WLED)
    except DeviceError as error:
        dialog.say(f"\nWLED at {printable(host)} cannot be read ({error.cause}), so setup asks you instead.")
        return {"host": host}
    name, version = (printable(str(info.get(key, "?")), 40) for key in ("name", "ver"))
    matrix = Size(_count_at(info, "leds.matrix.w"), _count_at(info, "leds.matrix.h"))
    is_matrix, has_white, config = all(matrix), value_at(info, "leds.rgbw") is True, read_config(host)
    shape = f"a {matrix} matrix" if is_matrix else "a strip, with no 2D layout"
    dialog.say(f"\n{name} (WLED {version}) has {leds:,} LEDs as {shape}.")
    advice = "".join(f"\n  - {line}." for line in settings_to_change(config, is_matrix, has_white))
    verb = "Its settings could not be read. Check" if config is None else "Change"
    dialog.say(f"{verb} these on its web page:{advice}" if advice else "Its settings suit lifeled.")
    changes: dict[str, object] = {"host": host, "color_order": "GRBW" if has_white else "GRB"}
    if is_matrix and (size := cells_on(settings, matrix)):
        changes |= {"size": size, **_PLAIN_ROWS, **_NO_SHAPE}
        if any(getattr(settings, name) for name in _NO_SHAPE):
            dialog.say("It places its LEDs itself, so the map, spare LEDs and turned panels are left to it.")
    return changes


def _ask_host(dialog: Questions, computer: Computer, usual: str) -> str:
    while (host := dialog.ask(_QUESTION, _read_host, usual)).lower() == "search":
        if not computer.has_module("zeroconf"):
            command = install_command(computer, ["zeroconf"])
            dialog.say(f"Searching needs lifeled's wled extra; run: {command}")
            continue
        dialog.say(f"Listening for {SEARCH_SECONDS:g} seconds.")
        try:
            if not (found := search()):
                dialog.say(_NONE_FOUND)
            elif chosen := dialog.choose("Which one?", found | {"": "another"}, next(iter(found))):
                return chosen
        except (OSError, RuntimeError) as error:  # the second, if no interface has an address
            dialog.say(f"This computer cannot search ({printable(str(error))}); check its network.")
    return host


def _read_host(answer: str) -> str:
    if not answer:
        raise ValueError("type a name such as wled.local, an address, or search")
    parse_host(answer)
    return answer
