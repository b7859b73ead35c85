"""Tokens, origins and hosts. A network is played in-process, so nothing listens beyond loopback."""

import asyncio
import grp
import os
import pwd
import socket
import subprocess

import httpx
import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from lifeled.web.address import Address
from lifeled.web.app import create_app
from lifeled.web.guard import account_behind
from lifeled.web.guests.roster import Roster
from tests.support.system import need
from tests.web.rig import Daemon, Web

TOKEN = "the-token-of-this-table"
RIGHT = {"Authorization": f"Bearer {TOKEN}"}
ADDRESS = "192.168.1.20"
FOREIGN = [
    {"Origin": "http://elsewhere.example"},
    {"Origin": "null"},
    {"Origin": f"http://{ADDRESS}:9090"},
    {"Origin": f"http://{ADDRESS}:8080.elsewhere.example"},
    {"Sec-Fetch-Site": "cross-site"},
    {"Host": "elsewhere.example:8080", "Origin": "http://elsewhere.example:8080"},
    {"Host": "localhost.elsewhere.example"},
    {"Host": "127.0.0.1.elsewhere.example"},
    {"Host": "192.168.1.21:8080"},
    {"Host": ""},
]


def app_on_network(daemon):
    return create_app(daemon.socket, Address("0.0.0.0", 8080), TOKEN, Roster(8080), False)


def on_network(daemon, method, path, headers, **options):
    async def send():
        transport = httpx.ASGITransport(app_on_network(daemon))
        async with httpx.AsyncClient(transport=transport, base_url=f"http://{ADDRESS}:8080") as client:
            return await client.request(method, path, headers=headers, **options)

    return asyncio.run(send())


def spawn(daemon, headers):
    return on_network(daemon, "POST", "/api/command", headers, json={"command": "glider"})


def opens_stream(daemon, headers, protocols=()):
    async def open_it():
        incoming, sent = asyncio.Queue(), []
        for kind in ("connect", "disconnect"):
            incoming.put_nowait({"type": f"websocket.{kind}"})

        async def send(message):
            sent.append(message["type"])

        named = ({"Host": f"{ADDRESS}:8080"} | headers).items()
        scope = {
            "type": "websocket",
            "path": "/api/stream",
            "server": (ADDRESS, 8080),
            "headers": [(name.lower().encode(), value.encode()) for name, value in named],
            "subprotocols": list(protocols),
        }
        await app_on_network(daemon)(scope, incoming.get, send)
        return sent[0] == "websocket.accept"

    return asyncio.run(open_it())


@pytest.mark.parametrize("offered", [None, "Bearer ", "Bearer wrong", f"Bearer {TOKEN}x", f"Basic {TOKEN}"])
def test_a_missing_or_wrong_token_changes_and_shows_nothing(daemon, offered):
    headers = {"Authorization": offered} if offered else {}
    assert spawn(daemon, headers).status_code == 401
    assert on_network(daemon, "POST", "/api/board", headers, content="3o!").status_code == 401
    for name in ("status", "events", "board", "library", "fate", "fate/progress", "guests", "page"):
        assert on_network(daemon, "GET", f"/api/{name}", headers).status_code == 401
    assert not opens_stream(daemon, headers)
    assert not daemon.cells()


def test_the_streams_token_may_be_a_subprotocol(daemon):
    assert opens_stream(daemon, {}, ["lifeled", f"token.{TOKEN}"])
    assert not opens_stream(daemon, {}, ["lifeled", "token.wr\u00f6ng"])


@pytest.mark.parametrize("headers", FOREIGN, ids=str)
def test_a_foreign_origin_or_host_is_refused_even_with_the_token(daemon, headers):
    assert spawn(daemon, RIGHT | headers).status_code == 403
    assert not opens_stream(daemon, RIGHT | headers)
    assert not daemon.cells()


@pytest.mark.parametrize("name", [ADDRESS, "localhost", "[::1]", "{computer}", "{computer}.local."])
def test_this_computers_own_names_are_let_in(daemon, name):
    host = name.format(computer=socket.gethostname().partition(".")[0].upper()) + ":8080"
    headers = RIGHT | {"Host": host, "Origin": f"http://{host}"}
    assert spawn(daemon, headers).json()["population"] == 5
    assert opens_stream(daemon, headers)


def test_loopback_needs_no_token_but_refuses_other_sites(web, daemon):
    for headers in ({"Origin": "http://elsewhere.example"}, {"Host": "elsewhere.example"}):
        assert web.http.post("/api/command", json={"command": "fill"}, headers=headers).status_code == 403
    assert not daemon.cells()
    with (
        pytest.raises(InvalidStatus, match="403"),
        connect(web.stream, origin="http://elsewhere.example", proxy=None, open_timeout=60),
    ):
        pass
    with connect(web.stream, origin=web.url, proxy=None, open_timeout=60) as stream:
        assert "light" in stream.recv(30)


def test_another_account_gets_no_more_than_the_control_socket_gives_it():
    if os.geteuid():
        pytest.skip("needs root, to act as another account")
    other = pwd.getpwnam("nobody")

    def curl(*arguments):
        line = [need("curl", "curl"), "-qsi", "--noproxy", "*", "-m", "20", *arguments]
        account = {"user": other.pw_uid, "group": other.pw_gid, "extra_groups": []}
        return subprocess.run(line, capture_output=True, text=True, **account).stdout

    group = grp.getgrgid(other.pw_gid).gr_name
    with Daemon("--socket-group", group) as daemon, Web("--socket", daemon.socket) as web:
        daemon.obey("keep", name="Mine")
        upgrade = ("-HUpgrade: websocket", "-HConnection: Upgrade", "-HSec-WebSocket-Version: 13")
        upgrade += ("-HSec-WebSocket-Key: " + "A" * 22 + "==",)
        commands = ['{"command": "off"}', '{"command": "keep"}', '{"command": "delete", "name": "Mine"}']
        requests = [(f"{web.url}/api/command", "-d", command) for command in commands]
        requests += [(f"{web.url}/api/{name}",) for name in ("status", "board", "page", "events")]
        # First the folder shuts the account out, and then the socket itself.
        for folder_mode, socket_mode in ((0o700, 0o660), (0o755, 0o600)):
            daemon.folder.chmod(folder_mode)
            daemon.socket.chmod(socket_mode)
            for answer in (curl(*request) for request in requests):
                assert answer.startswith("HTTP/1.1 403")
                assert "another account" in answer
                assert str(daemon.folder) not in answer
            assert curl(f"{web.url}/api/stream", *upgrade).startswith("HTTP/1.1 403")
        assert (daemon.status()["on"], os.listdir(daemon.patterns)) == (True, ["mine.rle"])
        daemon.socket.chmod(0o660)
        assert curl(*requests[0]).startswith("HTTP/1.1 200")


@pytest.mark.parametrize("host", ["127.0.0.1", "::ffff:127.0.0.1"])
def test_a_sender_that_has_hung_up_is_not_taken_for_root(host):
    with socket.create_server(("127.0.0.1", 0)) as server:
        sender = socket.create_connection((host, server.getsockname()[1]))
        with server.accept()[0] as connection:
            ends = connection.getpeername(), connection.getsockname()
            assert account_behind(*ends) == os.geteuid()
            sender.close()
            assert account_behind(*ends) is None


def test_the_page_may_load_only_its_own_files_and_cannot_be_framed(web):
    policy = web.http.get("/").headers["content-security-policy"]
    assert "default-src 'self'" in policy
    assert "frame-ancestors 'none'" in policy
