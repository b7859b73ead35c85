"""Events, and the ways to them from a program."""

import contextlib
import json
import select
import socket
import subprocess
import sys

import pytest

import lifeled
from lifeled.daemon.server import SocketServer
from lifeled.errors import DeviceError
from tests.support.daemons import daemon
from tests.support.slow_clock import WorkClock
from tests.support.system import running, wait_for
from tests.support.tables import VirtualTable


class Listened(VirtualTable):
    def __init__(self, stack, path, **flags):
        listener = stack.enter_context(socket.create_server(str(path), family=socket.AF_UNIX))
        self._stack, self._path = stack, str(path)

        def hooks(table):
            self.server = SocketServer(table.daemon, listener, table.clock)
            return [stack.enter_context(contextlib.closing(self.server))]

        super().__init__(clock=WorkClock(), hooks=hooks, audition=False, **flags)

    def reader(self):
        client = self._stack.enter_context(socket.socket(socket.AF_UNIX))
        client.connect(self._path)
        client.sendall(b'{"command":"watch","only":"events"}\n')
        client.setblocking(False)
        assert self.run(0.1).heard(client) == [{}]
        return client

    def heard(self, client):
        data = b""
        with contextlib.suppress(BlockingIOError):
            while True:
                self.run(0.05)
                data += client.recv(1 << 20)
        return [json.loads(line)["result"] for line in data.splitlines()]


@pytest.fixture
def listened(tmp_path):
    with contextlib.ExitStack() as stack:
        yield lambda **flags: Listened(stack, tmp_path / "s", **flags)


def test_a_press_is_one_event_before_its_effect_even_when_held_or_in_the_dark(listened):
    table = listened(presses=["1:pause:2", "4:fill"], pattern="pulsar")
    reader = table.reader()
    table.run(3.2).do("off")
    events = table.run(1).heard(reader)
    assert [each.get("button", each["event"]) for each in events] == ["pause", "off", "fill", "on"]


def test_the_display_is_lost_and_back(listened, monkeypatch):
    table = listened(paused=True, pattern="pulsar")
    reader = table.reader()
    for link in ("waiting for the port", "waiting for the board", "connected"):
        monkeypatch.setattr(type(table.output.display), "link", link)
        table.run(0.1)
    assert table.heard(reader) == [
        {"event": "display_lost", "link": "waiting for the port"},
        {"event": "display_back", "link": "connected"},
    ]


def test_a_reader_that_stalls_learns_how_many_it_missed_and_others_miss_none(listened):
    table = listened(paused=True, pattern="pulsar")
    stalled, keen, heard = table.reader(), table.reader(), []
    for burst in range(300):
        table.table.events.extend({"event": "button", "number": 20 * burst + each} for each in range(20))
        heard += table.heard(keen)
    assert [each["number"] for each in heard] == list(range(6000))
    assert max(len(client.unsent) for client in table.server._clients) < 20_000
    late = table.heard(stalled)
    (gap,) = (at for at, each in enumerate(late) if each["event"] == "missed")
    assert late[:gap] + late[gap + 1 :] == heard[:gap] + heard[gap + late[gap]["count"] :]


PROGRAM = """
import sys, lifeled
table = lifeled.connect(sys.argv[1])
events = table.events()
print(table.command("load", pattern="glider", edges="dead")["pattern"], table.status()["edges"])
print(next(each for each in events if each["event"] == "start")["pattern"], "numpy" in sys.modules)
"""


def test_a_program_and_ctl_watch_follow_a_running_table():
    with daemon("--audition", "off", "--pattern", "block") as served:
        done = subprocess.run([sys.executable, "-c", PROGRAM, served.path], capture_output=True, timeout=60)
        assert done.stdout.split() == [b"Glider", b"dead", b"Glider", b"False"], done.stderr
        table = lifeled.connect(served.path)
        for name, keys, cause in (("speed", {"value": -1}, "speed"), ("watch", {}, "no command")):
            with pytest.raises(lifeled.LifeledError, match=cause):
                table.command(name, **keys)
        with running("ctl", "--socket", served.path, "watch", stdout=subprocess.PIPE) as watcher:
            wait_for(lambda: table.command("fill") and select.select([watcher.stdout], [], [], 0.1)[0])
            assert json.loads(watcher.stdout.readline())["soup"]
        events = table.events()
    with pytest.raises(DeviceError):
        list(events)
    with pytest.raises(DeviceError, match="no lifeled is running"):
        lifeled.connect(served.path)
