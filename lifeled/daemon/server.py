"""The control socket: who may use it, that only one daemon does, and the answers to its clients.

It is served from inside the frame loop, so that only the loop changes the table. It therefore never waits for
a client, and gives each only a share of the time.
"""

import contextlib
import fcntl
import grp
import math
import os
import socket
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from functools import partial
from pathlib import Path
from typing import Any

from lifeled.client.messages import MAX_REQUEST_BYTES, decode_request, encode_answer, is_listening
from lifeled.daemon.clocks import Clock
from lifeled.daemon.daemon import Daemon
from lifeled.daemon.loop import LoopHook
from lifeled.errors import LifeledError, printable, quoted
from lifeled.patterns.packing import pack_pattern
from lifeled.show.commands.handlers import read_command

MAX_CLIENTS = 128
_EVENTS_KEPT = 256
_READ_BYTES = 1 << 16
_SHARE_OF_TIME = 0.1  # that one client's requests may take, after a burst
_BURST_SECONDS = 0.5
_STREAM_FPS = 30
_STATUS_SECONDS = 0.1
_STREAM_LEDS_A_SECOND = 150_000
_ANOTHER = "choose another --socket"


class SocketTaken(LifeledError):
    """Another daemon has the socket."""


@contextlib.contextmanager
def listening(path: Path, group: str | None, in_own_folder: bool = False) -> Iterator[socket.socket]:
    """Listen at `path`. A folder that lifeled chose itself may be under /tmp, and must be `in_own_folder`."""
    shown = printable(str(path))
    with contextlib.ExitStack() as stack:
        try:
            group_id = -1 if group is None else grp.getgrnam(group).gr_gid
            if not path.parent.is_dir():
                path.parent.mkdir(0o750, parents=True, exist_ok=True)
                os.chown(path.parent, -1, group_id)
            if in_own_folder and os.lstat(path.parent).st_uid != os.geteuid():
                raise LifeledError(f"the folder of {shown} is another user's", _ANOTHER)
            lock = os.open(f"{path}.lock", os.O_RDWR | os.O_CREAT | os.O_NOFOLLOW, 0o600)
            stack.callback(os.close, lock)
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            if path.is_symlink() or (path.exists() and not path.is_socket()):
                raise LifeledError(f"{shown} exists and is not a socket", _ANOTHER)
            if is_listening(path):
                raise LifeledError(f"another program is listening on {shown}", _ANOTHER)
            path.unlink(missing_ok=True)  # one that a kill has left
            listener = stack.enter_context(socket.socket(socket.AF_UNIX))
            listener.bind(str(path))
            stack.callback(path.unlink, missing_ok=True)
            # Nobody can connect before listen(), so the socket is never open to others.
            os.chown(path, -1, group_id)
            os.chmod(path, 0o660)
            listener.listen(256)
            listener.setblocking(False)
        except KeyError:
            fix = "create it, or name another --socket-group"
            raise LifeledError(f"there is no group {quoted(group)}", fix) from None
        except BlockingIOError:
            raise SocketTaken(
                f"another lifeled is already running on {shown}",
                "command it with lifeled ctl, or give this one --socket none or another path",
            ) from None
        except OSError as error:
            cause = f"cannot make the control socket {shown}: {error.strerror or error}"
            raise LifeledError(cause, f"{_ANOTHER}, or none") from None
        yield listener


class Stream:
    """The newest message for those who watch. It is made again when `state` changes, but not too often."""

    def __init__(self, state: Callable[[], object], make: Callable[[], dict[str, Any]], gap: float) -> None:
        self._state, self._make, self._gap = state, make, gap
        self._message, self._made_of, self._made_at = b"", object(), -math.inf

    def news(self, clock: Clock) -> Iterator[bytes]:
        sent, self._made_at = b"", -math.inf  # a new watcher must not get a stale one
        while True:
            if clock.now() - self._made_at >= self._gap and (
                (state := self._state()) != self._made_of or not sent
            ):
                self._message, self._made_of, self._made_at = encode_answer(self._make()), state, clock.now()
            is_new, sent = self._message != sent, self._message
            yield sent if is_new else b""


class Events:
    """The latest events. All readers share them, so one that stalls costs nothing, and misses some."""

    def __init__(self, daemon: Daemon) -> None:
        self._new, self._display = daemon.table.events, daemon.output.display
        self._lines: deque[bytes] = deque(maxlen=_EVENTS_KEPT)
        self._is_linked = self._display.link == "connected"
        self.count = 0

    def collect(self) -> None:
        if (is_linked := (link := self._display.link) == "connected") != self._is_linked:
            self._is_linked = is_linked
            self._new.append({"event": "display_back" if is_linked else "display_lost", "link": link})
        while self._new:
            self._lines.append(encode_answer(self._new.popleft()))
            self.count += 1

    def news(self, seen: int) -> Iterator[bytes]:
        yield encode_answer({})
        while True:
            unseen, seen = self.count - seen, self.count
            missed = unseen - len(self._lines)
            gap = encode_answer({"event": "missed", "count": missed}) if missed > 0 else b""
            yield gap + b"".join(list(self._lines)[-unseen:]) if unseen else b""


class Caller:
    """The daemon's end of one client's connection."""

    def __init__(self, connection: socket.socket) -> None:
        connection.setblocking(False)
        self.connection, self.descriptor = connection, connection.fileno()
        self.received, self.unsent = bytearray(), b""
        self.has_request = self.is_leaving = False
        self.news: Iterator[bytes] | None = None  # if it watches: what it has not yet been sent
        self.answer: Future[Any] | None = None
        self.next_turn = -math.inf

    @property
    def may_send(self) -> bool:
        """A client is not read until it has taken its answers, so its buffers stay small."""
        return not (self.has_request or self.is_leaving or self.unsent)

    def receive(self) -> None:
        try:
            data = self.connection.recv(_READ_BYTES)
        except BlockingIOError:
            return
        except OSError:
            data = b""
        self.received += data
        self.has_request = b"\n" in data or len(self.received) > MAX_REQUEST_BYTES
        self.is_leaving = not data

    def take_request(self) -> bytes:
        line, _, self.received = self.received.partition(b"\n")
        self.has_request = b"\n" in self.received
        return bytes(line)

    def send(self, data: bytes = b"") -> None:
        self.unsent += data
        try:
            self.unsent = self.unsent[self.connection.send(self.unsent) :]
        except BlockingIOError:
            pass
        except OSError:
            self.unsent, self.is_leaving, self.has_request = b"", True, False


class SocketServer(LoopHook):
    def __init__(self, daemon: Daemon, listener: socket.socket, clock: Clock) -> None:
        from lifeled.daemon.queries import Queries  # the first frame need not wait for these

        self._daemon, self._listener, self._clock = daemon, listener, clock
        queries, self._events = Queries(daemon), Events(daemon)
        asked = daemon.status, queries.board, queries.about, queries.fate, queries.progress
        self._queries: dict[str, Callable[[], Any]] = {query.__name__: query for query in asked}
        self._clients: deque[Caller] = deque()
        gap = max(0.9 / _STREAM_FPS, daemon.table.settings.cell_count / _STREAM_LEDS_A_SECOND)
        self._sights = Stream(lambda: (daemon.output.frame.leds, self._state()), queries.sight, gap)
        self._statuses = Stream(self._state, lambda: {"status": daemon.status()}, max(gap, _STATUS_SECONDS))

    def _state(self) -> object:
        """Return what changes whenever the status does, apart from its measurements."""
        daemon, table, output = self._daemon, self._daemon.table, self._daemon.output
        ahead = daemon.timetable.next, table.game.lookahead.ending
        return daemon.progress, table.paused, ahead, output.display.link, output.guard.is_acting

    def close(self) -> None:
        while self._clients:
            self._drop(self._clients[0])

    def readers(self) -> Sequence[int]:
        return [self._listener.fileno(), *(client.descriptor for client in self._clients if client.may_send)]

    def writers(self) -> Sequence[int]:
        return [client.descriptor for client in self._clients if client.unsent]

    def attend(self, ready: Sequence[int], now: float) -> None:
        self._events.collect()
        for client in list(self._clients):
            if client.unsent:
                client.send()
            if client.descriptor in ready and client.may_send:
                client.receive()
            if client.is_leaving and not client.unsent:
                self._drop(client)
        if self._listener.fileno() in ready:
            self._accept()

    def saw_frame(self, now: float) -> None:
        if not self._clients:
            return
        self._events.collect()
        for client in self._clients:
            if client.news and not client.unsent and (news := next(client.news)):
                client.send(news)
        self.work()  # so that a computer with no time to spare still answers

    def work(self) -> bool:
        for client in self._clients:
            if client.answer and client.answer.done():
                answer, client.answer = client.answer, None
                error = answer.exception()
                client.send(encode_answer(error if isinstance(error, LifeledError) else answer.result()))
                return True
            is_ready = client.has_request and not client.answer and not client.unsent
            if is_ready and (began := self._clock.now()) >= client.next_turn:
                cost = self._clock.cost_of(partial(self._serve, client))
                client.next_turn = max(client.next_turn, began - _BURST_SECONDS) + cost / _SHARE_OF_TIME
                self._clients.remove(client)
                self._clients.append(client)
                return True
        return False

    def _serve(self, client: Caller) -> None:
        request = None
        try:
            request = decode_request(client.take_request())
            result = self._carry_out(client, request)
        except LifeledError as error:
            client.send(encode_answer(error))
            if request is None:  # it does not speak this protocol
                client.is_leaving, client.has_request = True, False
            return
        if isinstance(result, Future):
            client.answer = result
        elif not client.news:
            client.send(encode_answer(result))

    def _carry_out(self, client: Caller, request: dict[str, Any]) -> Any:
        name, only, events = request.get("command"), request.get("only"), self._events
        if name == "watch":
            events.collect()
            stream = self._statuses if only == "status" else self._sights
            client.news = events.news(events.count) if only == "events" else stream.news(self._clock)
            return None
        if isinstance(name, str) and name in self._queries:
            return self._queries[name]()
        if name == "load" and isinstance(text := request.get("pattern"), str):
            request["pattern"] = pack_pattern(self._daemon.table.library.find(text, "live"))
        return self._daemon.obey(read_command(request))

    def _accept(self) -> None:
        with contextlib.suppress(OSError):
            connection, _ = self._listener.accept()
            if len(self._clients) >= MAX_CLIENTS:
                # Those that have been silent longest are first, and must not lock out a newcomer.
                self._drop(next((each for each in self._clients if not each.news), self._clients[0]))
            self._clients.append(Caller(connection))

    def _drop(self, client: Caller) -> None:
        self._clients.remove(client)
        client.connection.close()
        if client.answer:
            client.answer.cancel()
