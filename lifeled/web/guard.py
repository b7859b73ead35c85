"""Checks the host, origin and token of every request, including the live stream's."""

import hmac
import ipaddress
import re
import secrets
import socket

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from lifeled.errors import quoted
from lifeled.web.answers import Refusal, as_refusal

# A browser cannot give a WebSocket a header, so the page offers its token as a subprotocol.
_TOKEN_PROTOCOL = "token."
_HOST = re.compile(r"(?:\[(?P<address>[0-9a-f:.]+)\]|(?P<name>[\w.-]+?)\.?)(?::\d{1,5})?", re.ASCII)
_HOME_DOMAINS = ("", ".local", ".lan", ".home", ".home.arpa", ".internal", ".localdomain")
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; object-src 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}


def own_names(host: str) -> frozenset[str]:
    """Return the names by which a browser may reach a server that was started with `--host host`."""
    whole = socket.gethostname().lower()
    at_home = (whole.partition(".")[0] + domain for domain in _HOME_DOMAINS)
    return frozenset({"localhost", host.lower(), whole, *at_home})


class Lock:
    """The token that /api needs, or None while anybody who reaches the server may use it."""

    def __init__(self, token: str | None) -> None:
        self.token = token

    def close(self) -> str:
        """Need a token from now on, and return it."""
        self.token = self.token or secrets.token_urlsafe(16)
        return self.token


class Guard:
    """Refuses requests that fail a check. The page's own files are public, and /guest has keys of its own."""

    def __init__(self, app: ASGIApp, names: frozenset[str], lock: Lock) -> None:
        self._app, self._names, self._lock = app, names, lock

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        try:
            if scope["type"] != "lifespan":
                self._check(scope)
        except Refusal as refusal:
            if scope["type"] == "websocket":
                await send({"type": "websocket.close"})  # before it is accepted, this is a 403
            else:
                await as_refusal(refusal)(scope, receive, send_with_headers)
        else:
            await self._app(scope, receive, send_with_headers)

    def _check(self, scope: Scope) -> None:
        headers = Headers(scope=scope)
        host = ",".join(headers.getlist("host")).lower()
        # Another site can point its own name at this computer, and its pages would then count as ours.
        if not self._is_own(host, scope):
            raise Refusal(
                403, f"the host {quoted(host)} is not this computer; use the link that lifeled web gives."
            )
        is_api = scope["path"].startswith(("/api/", "/guest/"))
        origins = {origin.lower() for origin in headers.getlist("origin")}
        if origins - {f"http://{host}", f"https://{host}"} or (
            is_api and headers.get("sec-fetch-site") in ("cross-site", "same-site")
        ):
            raise Refusal(403, "another site's page may not use the table; use the table's own page.")
        if scope["path"].startswith("/api/") and self._lock.token:
            _check_token(offered_token(scope), self._lock.token)

    def _is_own(self, host: str, scope: Scope) -> bool:
        match = _HOST.fullmatch(host)
        if not match:
            return False
        name = match["address"] or match["name"]
        if name in self._names:
            return True
        try:
            address = ipaddress.ip_address(name)
        except ValueError:
            return False
        reached_at = (scope.get("server") or ("",))[0].removeprefix("::ffff:").partition("%")[0]
        return address.is_loopback or str(address) == reached_at


def offered_token(scope: Scope) -> str:
    scheme, _, token = Headers(scope=scope).get("authorization", "").partition(" ")
    if scheme.lower() == "bearer":
        return token.strip()
    protocols: list[str] = scope.get("subprotocols", [])
    return next((each[len(_TOKEN_PROTOCOL) :] for each in protocols if each.startswith(_TOKEN_PROTOCOL)), "")


def is_same_token(offered: str, token: str) -> bool:
    return hmac.compare_digest(offered.encode(errors="replace"), token.encode())


def _check_token(offered: str, token: str) -> None:
    if not is_same_token(offered, token):
        cause = "that is not this table's token" if offered else "this table needs its token"
        raise Refusal(
            401, f'{cause}; open the link that lifeled web gives, or send "Authorization: Bearer TOKEN".'
        )
