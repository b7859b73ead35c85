"""What a WLED controller says of itself. Only setup asks, and it changes nothing there."""

import http.client
import json
import socket
import time
from contextlib import closing, suppress
from typing import Any, NamedTuple

from lifeled.displays.ddp.settings import parse_host
from lifeled.displays.ddp.wire import PORT
from lifeled.errors import DeviceError, printable
from lifeled.settings.values import Size

SERVICE = "_wled._tcp.local."
SEARCH_SECONDS = 3.0
_HTTP_PORT = 80
_ANSWER_SECONDS = 3.0
_MOST_BYTES = 1 << 18


class Controller(NamedTuple):
    name: str
    version: str
    leds: int
    matrix: Size | None  # only with a 2D layout
    has_white: bool
    config: Any  # from /json/cfg, or None if a PIN guards it


def search() -> dict[str, str]:
    """Return the name of each controller that announces itself, by a value for display.host."""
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
                host = _lasting_name(service.server or "", addresses[0])
                found[host + port] = printable(name.removesuffix(f".{SERVICE}"), 40)
    return found


def _lasting_name(server: str, address: str) -> str:
    """A name outlasts a new address from the router, but not every computer can look up .local names."""
    with suppress(OSError, UnicodeError):
        if server.endswith(".local.") and socket.gethostbyname(server[:-1]) == address:
            return server[:-1]
    return address


def read_controller(host: str) -> Controller:
    """Ask the controller, or raise DeviceError with the cause."""
    info = _get(host, "/json/info")
    leds, width, height = (value_at(info, f"leds.{key}") for key in ("count", "matrix.w", "matrix.h"))
    if not _is_count(leds):
        raise DeviceError("its answer is not WLED's")
    config = None
    with suppress(DeviceError):
        config = _get(host, "/json/cfg")
    name, version = (printable(str(info.get(key, "?")), 40) for key in ("name", "ver"))
    matrix = Size(width, height) if _is_count(width) and _is_count(height) else None
    return Controller(name, version, leds, matrix, value_at(info, "leds.rgbw") is True, config)


def value_at(content: Any, path: str) -> Any:
    """Return the value at a path such as "leds.count", or None."""
    for key in path.split("."):
        content = content.get(key) if isinstance(content, dict) else None
    return content


def _is_count(value: object) -> bool:
    return type(value) is int and value > 0


def _get(host: str, path: str) -> Any:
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
        raise DeviceError("its answer is not WLED's") from None
