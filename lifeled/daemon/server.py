"""Serves the control socket from inside the frame loop: never waiting, and in spare time where it can."""

import contextlib
import math
import socket
import time
from collections import deque
from collections.abc import Sequence
from concurrent.futures import Future
from typing import Any

from lifeled.client.messages import MAX_REQUEST_BYTES, decode_request, encode_message
from lifeled.daemon.daemon import Table
from lifeled.daemon.loop import Attendant
from lifeled.daemon.queries import QUERIES, sight
from lifeled.errors import LifeledError
from lifeled.show.commands import read_command

MAX_CLIENTS = 64
_READ_BYTES = 1 << 16
_SHARE_OF_TIME = 0.1  # that one client's requests may take, after a burst
_BURST_SECONDS = 0.5
_STREAM_FPS = 30
_STREAM_LEDS_A_SECOND = 150_000


class Client:
    def __init__(self, connection: socket.socket) -> None:
        connection.setblocking(False)
        self.connection, self.descriptor = connection, connection.fileno()
        self.received, self.unsent = bytearray(), b""
        self.has_request = self.is_leaving = self.is_watching = False
        self.answer: Future[Any] | None = None
        self.streamed: bytes | None = None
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


class Server(Attendant):
    def __init__(self, table: Table, listener: socket.socket) -> None:
        self._table, self._listener = table, listener
        self._clients: deque[Client] = deque()
        self._stream_gap = max(0.9 / _STREAM_FPS, table.settings.led_count / _STREAM_LEDS_A_SECOND)
        self._sight, self._sight_of, self._sight_at = b"", object(), -math.inf

    def close(self) -> None:
        while self._clients:
            self._drop(self._clients[0])

    def readers(self) -> Sequence[int]:
        return [self._listener.fileno(), *(client.descriptor for client in self._clients if client.may_send)]

    def writers(self) -> Sequence[int]:
        return [client.descriptor for client in self._clients if client.unsent]

    def attend(self, ready: Sequence[int], now: float) -> None:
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
        watchers = [client for client in self._clients if client.is_watching and not client.unsent]
        if watchers:
            table = self._table
            state = (
                table.frame.leds,
                table.progress,
                table.display.link,
                table.player.timeline.lookahead.ending,
            )
            if state != self._sight_of and now - self._sight_at >= self._stream_gap:
                self._sight = encode_message({"result": sight(table)})
                self._sight_of, self._sight_at = state, now
            for client in watchers:
                if client.streamed is not self._sight:
                    client.streamed = self._sight
                    client.send(self._sight)
        self.work()  # so that a computer with no time to spare still answers

    def work(self) -> bool:
        for client in self._clients:
            if client.answer and client.answer.done():
                answer, client.answer = client.answer, None
                error = answer.exception()
                client.send(
                    encode_message({"error": str(error)} if error else {"result": answer.result() or {}})
                )
                return True
            is_ready = client.has_request and not client.answer and not client.unsent
            if is_ready and (began := time.monotonic()) >= client.next_turn:
                cpu_before = time.thread_time()
                self._serve(client)
                cost = time.thread_time() - cpu_before
                client.next_turn = max(client.next_turn, began - _BURST_SECONDS) + cost / _SHARE_OF_TIME
                self._clients.remove(client)
                self._clients.append(client)
                return True
        return False

    def _serve(self, client: Client) -> None:
        request = None
        try:
            request = decode_request(client.take_request())
            result = self._carry_out(client, request)
        except LifeledError as error:
            client.send(encode_message({"error": str(error)}))
            if request is None:  # it does not speak this protocol
                client.is_leaving, client.has_request = True, False
            return
        if isinstance(result, Future):
            client.answer = result
        elif not client.is_watching:
            client.send(encode_message({"result": result or {}}))

    def _carry_out(self, client: Client, request: dict[str, Any]) -> Any:
        name = request.get("command")
        if name == "watch":
            client.is_watching, self._sight_at = True, -math.inf
            return None
        if isinstance(name, str) and name in QUERIES:
            return QUERIES[name](self._table)
        return self._table.obey(read_command(request))

    def _accept(self) -> None:
        with contextlib.suppress(OSError):
            connection, _ = self._listener.accept()
            if len(self._clients) >= MAX_CLIENTS:
                # Those that have been silent longest are first, and must not lock out a newcomer.
                self._drop(next((each for each in self._clients if not each.is_watching), self._clients[0]))
            self._clients.append(Client(connection))

    def _drop(self, client: Client) -> None:
        self._clients.remove(client)
        client.connection.close()
        if client.answer:
            client.answer.cancel()
