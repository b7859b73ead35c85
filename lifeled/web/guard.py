"""Who may use the server: the token, and the checks of every request's host, origin and sender.

A TCP port is open to every account on the computer. But Linux lists each socket with its owner, and on
loopback the other end is one of them. So with no token, whoever could use the control socket is let in.
"""

import contextlib
import fcntl
import hmac
import logging
import os
import pwd
import re
import secrets
import socket
import stat
from ipaddress import IPv4Address, IPv6Address, ip_address
from pathlib import Path

from starlette.datastructures import Headers
from starlette.requests import HTTPConnection
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from lifeled.errors import LifeledError, printable, quoted
from lifeled.web.messages import Refusal, as_refusal

log = logging.getLogger(__name__)

SOCKET_LIST = Path("/proc/net/tcp")
_TOKEN = re.compile(rb"[A-Za-z0-9_-]{16,200}")
# A browser cannot give a WebSocket a header, so the page offers its token as a subprotocol.
_TOKEN_PROTOCOL = "token."
_HOST = re.compile(r"(?:\[(?P<address>[0-9a-f:.]+)\]|(?P<name>[\w.-]+?)\.?)(?::\d{1,5})?", re.ASCII)
_HOME_DOMAINS = ("", ".local", ".lan", ".home", ".home.arpa", ".internal", ".localdomain")
_PAGE = "/api/page"
_USE_LINK = "open the link that lifeled web gives"
_SCAN = "scan the table's QR code, or open its link"


def read_or_make_token(path: Path) -> str:
    """Return the token. It is kept in a file, so that links outlast restarts."""
    shown = printable(str(path))
    try:
        if not os.path.lexists(path):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch(0o600)
        facts = path.stat()
        if not stat.S_ISREG(facts.st_mode):
            raise LifeledError(f"the token file {shown} is not a plain file", "name another --token-file")
        if not facts.st_size:
            _write_token(path)
        elif facts.st_mode & stat.S_IROTH:
            log.warning("Every user can read the token; run chmod 600 %s", shown)
        with path.open("rb") as file:
            token = file.read(1000).removeprefix(b"\xef\xbb\xbf").strip()
    except OSError as error:
        advice = "use sudo, or name" if isinstance(error, PermissionError) else "name"
        cause = f"cannot use the token file {shown}: {error.strerror}"
        raise LifeledError(cause, f"{advice} another --token-file") from None
    if not _TOKEN.fullmatch(token):
        cause = f"{shown} does not hold a token of 16 to 200 letters, digits, - and _"
        raise LifeledError(cause, "name a file that does not exist yet, and lifeled makes one")
    return token.decode()


def _write_token(path: Path) -> None:
    with path.open("r+b") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        if file.read(1):  # another lifeled web was first
            return
        os.fchmod(file.fileno(), 0o600)
        if os.geteuid() == 0:  # sudo lifeled web --link must not lock the service out of its own file
            os.fchown(file.fileno(), path.parent.stat().st_uid, -1)
        file.write(secrets.token_urlsafe(16).encode() + b"\n")
        file.flush()
        os.fsync(file.fileno())


class Guard:
    """Refuses requests that fail a check. The page's own files are public, and /guest has keys of its own."""

    def __init__(self, app: ASGIApp, host: str, token: str | None, table: Path) -> None:
        self._app, self._table = app, table
        self.token = token  # that /api needs, or None while the sender's account decides
        computer = socket.gethostname().lower()
        at_home = (computer.partition(".")[0] + domain for domain in _HOME_DOMAINS)
        self._names = {"localhost", host.lower(), computer, *at_home}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        answer = self._app
        try:
            self._check(scope)
        except Refusal as refusal:
            # To close a stream before it is accepted is a 403.
            answer = WebSocketClose() if scope["type"] == "websocket" else as_refusal(refusal)
        await answer(scope, receive, send)

    def _check(self, scope: Scope) -> None:
        headers = Headers(scope=scope)
        host = ",".join(headers.getlist("host")).lower()
        # Another site can point its own name at this computer, and its pages would then count as ours.
        if not self._is_own(host, scope):
            raise Refusal(403, f"the host {quoted(host)} is not this computer", _USE_LINK, _SCAN)
        is_api = scope["path"].startswith(("/api/", "/guest/"))
        origins = {origin.lower() for origin in headers.getlist("origin")}
        if origins - {f"http://{host}", f"https://{host}"} or (
            is_api and headers.get("sec-fetch-site") in ("cross-site", "same-site")
        ):
            raise Refusal(403, "another site's page may not use the table", "use the table's own page")
        if scope["type"] == "websocket" and not is_api:
            raise Refusal(404, "the page's files are no stream")
        if scope["path"].startswith("/api/"):
            self._check_sender(scope)

    def _check_sender(self, scope: Scope) -> None:
        token, offered = self.token, offered_token(scope)
        if not token:
            user = account_behind(scope["client"], scope["server"])
            if user is None or not _may_use(user, self._table):
                fix = "ask its owner for a link, which lifeled web --token-file FILE gives"
                raise Refusal(403, "this table belongs to another account", fix, "ask its owner for a link")
            return
        cookie = HTTPConnection(scope).cookies.get(_cookie_name(scope), "") if scope["path"] == _PAGE else ""
        if not (is_same_token(offered, token) or is_same_token(cookie, token)):
            cause = "that is not this table's token" if offered else "this table needs its token"
            raise Refusal(401, cause, f'{_USE_LINK}, or send "Authorization: Bearer TOKEN"', _SCAN)

    def _is_own(self, host: str, scope: Scope) -> bool:
        match = _HOST.fullmatch(host)
        if not match:
            return False
        name = match["address"] or match["name"]
        if name in self._names:
            return True
        try:
            address = ip_address(name)
        except ValueError:
            return False
        reached_at = (scope.get("server") or ("",))[0].removeprefix("::ffff:").partition("%")[0]
        return address.is_loopback or str(address) == reached_at

    def remember_token(self, request: HTTPConnection, response: Response) -> None:
        """Let a bookmark work for a year. Safari drops a script's storage after a week, but not this."""
        # A cookie goes to every port of its host, and on loopback another port may be another account's.
        if self.token and not re.fullmatch(r"localhost|127\..*|::1", request.url.hostname or ""):
            name = _cookie_name(request.scope)
            response.set_cookie(name, self.token, 365 * 86_400, path=_PAGE, httponly=True, samesite="strict")


def _cookie_name(scope: Scope) -> str:
    return f"lifeled-{scope['server'][1]}"


def offered_token(scope: Scope) -> str:
    scheme, _, token = Headers(scope=scope).get("authorization", "").partition(" ")
    if scheme.lower() == "bearer":
        return token.strip()
    protocols: list[str] = scope.get("subprotocols", [])
    return next((each[len(_TOKEN_PROTOCOL) :] for each in protocols if each.startswith(_TOKEN_PROTOCOL)), "")


def is_same_token(offered: str, token: str) -> bool:
    return hmac.compare_digest(offered.encode(errors="replace"), token.encode())


def account_behind(client: tuple[str, int], server: tuple[str, int]) -> int | None:
    """Return the user id of the program that holds the client's end, or None if none does."""
    for path in (SOCKET_LIST, SOCKET_LIST.with_name("tcp6")) * 2:  # a list that changes can skip a line
        ends = [_as_listed(*end, path != SOCKET_LIST) for end in (client, server)]
        with contextlib.suppress(OSError), path.open() as lines:
            for fields in map(str.split, lines):
                # A socket that has been closed has no inode, and is listed as root's.
                if fields[1:3] == ends and fields[9] != "0":
                    return int(fields[7])
    return None


def _as_listed(host: str, port: int, in_ipv6_list: bool) -> str:
    address = ip_address(host)
    if in_ipv6_list and isinstance(address, IPv4Address):  # as Java connects
        address = IPv6Address(f"::ffff:{address}")
    words = memoryview(address.packed).cast("I")
    return "".join(f"{word:08X}" for word in words) + f":{port:04X}"


def _may_use(user: int, table: Path) -> bool:
    """Return whether the user is ours, or could enter each of the socket's folders and write to it."""
    if user in (0, os.geteuid()):
        return True
    try:
        account = pwd.getpwuid(user)
        groups = os.getgrouplist(account.pw_name, account.pw_gid)
        for path in (table.resolve(), *table.resolve().parents):
            facts = path.stat()
            rights = facts.st_mode >> (6 if facts.st_uid == user else 3 if facts.st_gid in groups else 0)
            if not rights & (stat.S_IXOTH if path.is_dir() else stat.S_IWOTH):
                return False
    except (KeyError, OSError):
        return False
    return True
