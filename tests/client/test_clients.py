"""Both clients pass the same tests, against a socket that answers from a script."""

import asyncio
import contextlib
import json
import socket
import subprocess
import sys
import threading
import time

import pytest

from lifeled import connection
from lifeled.client import messages
from lifeled.client.asynchronous import AsyncClient
from lifeled.client.messages import GREETING, MAX_ANSWER_BYTES, WATCH_STATUS
from lifeled.errors import DeviceError, LifeledError
from lifeled.places import SERVICE_SOCKET, on_system, user_socket
from tests.support.daemons import daemon


class Blocking:
    ask = staticmethod(connection.ask)


class Asynchronous:
    @staticmethod
    def ask(path, request):
        return asyncio.run(AsyncClient(path).ask(request))


@pytest.fixture(params=[Blocking, Asynchronous])
def client(request):
    return request.param


def listening(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    listener = socket.socket(socket.AF_UNIX)
    listener.bind(str(path))
    listener.listen()
    listener.settimeout(30)
    return listener


@contextlib.contextmanager
def answering(*script):
    """Read one request, then send each piece of bytes and sleep for each number. Yield the requests."""
    requests = []

    def serve():
        with listener.accept()[0] as peer, peer.makefile("rb") as lines:
            while (request := json.loads(lines.readline() or "null")) == GREETING:
                peer.sendall(b'{"result": {}}\n')
            requests.append(request)
            with contextlib.suppress(OSError):
                for step in script:
                    peer.sendall(step) if isinstance(step, bytes) else time.sleep(step)

    with listening(user_socket()) as listener:
        server = threading.Thread(target=serve)
        server.start()
        yield requests
        server.join()


def test_an_answer_may_arrive_in_pieces(client):
    with answering(b'{"result": {"pau', 0.02, b'sed": true}}\n') as requests:
        assert client.ask(user_socket(), {"command": "status"}) == {"paused": True}
    assert requests == [{"command": "status"}]


def test_a_refusal_is_bad_input_and_stays_text(client):
    with (
        answering(b'{"error": ["no \\u001b[2J such", "", ""]}\n'),
        pytest.raises(LifeledError, match="such") as raised,
    ):
        client.ask(user_socket(), {"command": "x"})
    assert not isinstance(raised.value, DeviceError)
    assert "\x1b" not in str(raised.value)


@pytest.mark.parametrize(
    ("script", "words"),
    [
        ([], "the connection ended"),
        ([b'{"result": {"pau'], "the connection ended"),
        ([b"HTTP/1.1 400\r\n"], "not a lifeled"),
        ([b'{"result": 3}\n'], "not a lifeled"),
        ([b"x" * 2 * MAX_ANSWER_BYTES], "not a lifeled"),
    ],
)
def test_a_broken_answer_is_explained(client, script, words):
    with answering(*script), pytest.raises(DeviceError, match=words):
        client.ask(user_socket(), {"command": "status"})


def test_a_silent_or_absent_daemon_is_explained(client, monkeypatch):
    monkeypatch.setattr(messages, "ANSWER_SECONDS", 0.05)
    monkeypatch.setattr(messages, "GREETING_SECONDS", 0.05)
    with pytest.raises(DeviceError, match="no lifeled is running"):
        client.ask(user_socket(), {"command": "status"})
    with listening(user_socket()), pytest.raises(DeviceError, match=r"silent for 0\.05 seconds"):
        client.ask(user_socket(), {"command": "status"})


def test_a_request_that_the_daemon_would_hang_up_on_is_refused_first(client):
    with listening(user_socket()), pytest.raises(LifeledError, match="over 32 KB"):
        client.ask(user_socket(), {"command": "rule", "value": "x" * 2_000_000})


def test_a_watch_outlasts_a_still_table_and_ends_with_the_daemon(monkeypatch):
    async def watch():
        async for result in AsyncClient(user_socket()).watch(WATCH_STATUS):
            seen.append(result["status"])

    monkeypatch.setattr(messages, "ANSWER_SECONDS", 0.5)
    script, seen = (b'{"result": {"status": {"run": 1}}}\n', 0.7, b'{"result": {"status": {"run": 2}}}\n'), []
    with answering(*script) as requests, pytest.raises(DeviceError, match="the connection ended"):
        asyncio.run(watch())
    assert requests == [{"command": "watch", "only": "status"}]
    assert seen == [{"run": 1}, {"run": 2}]


def test_a_real_daemon_sends_a_watcher_each_change_of_status():
    async def watch_a_change():
        async with contextlib.aclosing(AsyncClient(user_socket()).watch(WATCH_STATUS)) as results:
            assert (await anext(results))["status"]["speed"] == 8
            table.ask("set", key="life.speed", value=3)
            return await anext(each["status"] async for each in results if each["status"]["speed"] != 8)

    with daemon("--gpio", "off", path=user_socket(), stdout=subprocess.DEVNULL) as table:
        table.ask("pause")
        changed = asyncio.run(watch_a_change())
        assert (changed["speed"], changed.keys()) == (3, table.status().keys())


def test_the_users_daemon_is_found_before_the_service_unless_its_socket_is_stale():
    service = on_system(SERVICE_SOCKET)
    assert connection.find_socket() == user_socket()
    with listening(service):
        with listening(user_socket()):
            assert connection.find_socket() == user_socket()
        assert connection.find_socket() == service


def test_no_module_of_the_package_loads_numpy():
    program = """
import importlib, pkgutil, sys, lifeled.client, lifeled.connection
for module in pkgutil.iter_modules(lifeled.client.__path__, "lifeled.client."):
    importlib.import_module(module.name)
print(*sys.modules)
"""
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert {"lifeled.connection", "lifeled.client.asynchronous"} <= set(loaded)
    assert "numpy" not in loaded
