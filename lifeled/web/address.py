"""Where the server listens, and the address and QR code by which others reach it."""

import contextlib
import errno
import fcntl
import io
import ipaddress
import os
import socket
import sys
from pathlib import Path

import segno

from lifeled.errors import LifeledError, quoted

_SIOCGIFADDR = 0x8915 if sys.platform == "linux" else 0xC0206921
_ROUTES = Path("/proc/net/route")


class Address:
    """`host` is as the user wrote it. A `port` of 0 becomes the real one when the server listens."""

    def __init__(self, host: str, port: int) -> None:
        self.host, self.port = host.strip().removeprefix("[").removesuffix("]"), port
        try:
            found = socket.getaddrinfo(self.host, port, type=socket.SOCK_STREAM)
        except (OSError, UnicodeError):
            raise self._not_here() from None
        family, _, _, _, place = min(found, key=lambda each: each[0] != socket.AF_INET)
        self._family, self._place = family, place
        self.ip = ipaddress.ip_address(place[0])

    def urls(self) -> list[str]:
        """Return the page's addresses: first the one that lasts, and last the one that any phone can find."""
        hosts = [f"[{self.host}]" if ":" in self.host else self.host]
        if self.ip.is_unspecified:
            # A router gives out other numbers as time goes by, while the name stays.
            hosts = [socket.gethostname().partition(".")[0] + ".local", _network_address()]
        return [f"http://{host}:{self.port}/" for host in hosts if host]

    def listen(self) -> socket.socket:
        try:
            is_dual = self._place[0] == "::"
            listener = socket.create_server(self._place, family=self._family, dualstack_ipv6=is_dual)
        except OSError as error:
            if error.errno == errno.EADDRNOTAVAIL:
                raise self._not_here() from None
            advice = "stop what uses it, or choose" if error.errno == errno.EADDRINUSE else "choose"
            cause = f"cannot listen on port {self.port}: {os.strerror(error.errno or 0)}"
            raise LifeledError(cause, f"{advice} another --port") from None
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each answer would wait 40 ms
        self.port = listener.getsockname()[1]
        return listener

    def _not_here(self) -> LifeledError:
        fix = "use 127.0.0.1 for this computer alone, or 0.0.0.0 for your network"
        return LifeledError(f"--host {quoted(self.host)} is not an address of this computer", fix)


def _network_address() -> str:
    """Return this computer's address on its network, if it has one. Only the kernel is asked."""
    names = [*_default_interfaces(), *(name for _, name in socket.if_nameindex())]
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as handle:
        for name in names:
            with contextlib.suppress(OSError):  # it has no address
                answer = fcntl.ioctl(handle, _SIOCGIFADDR, name.encode().ljust(40, b"\0"))
                address = ipaddress.IPv4Address(answer[20:24])
                if not (address.is_loopback or address.is_link_local):
                    return str(address)
    return ""


def _default_interfaces() -> list[str]:
    try:
        routes = [line.split() for line in _ROUTES.read_text().splitlines()[1:]]
    except OSError:
        return []
    return [route[0] for route in sorted(routes, key=lambda route: int(route[6])) if route[1] == "00000000"]


def qr_code(link: str, half_blocks: bool) -> str:
    drawing = io.StringIO()
    segno.make_qr(link, error="l").terminal(drawing, border=2, compact=half_blocks)
    if not half_blocks:
        return drawing.getvalue()
    # White on black, whatever the terminal's own colors: some cameras cannot read an inverted code.
    return "".join(f"\x1b[97;40m{line}\x1b[0m\n" for line in drawing.getvalue().splitlines())
