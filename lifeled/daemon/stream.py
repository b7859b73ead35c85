"""The messages that the daemon sends unasked to clients that watch it."""

import math
from collections.abc import Callable
from typing import Any

from lifeled.client.messages import encode_message


class Stream:
    """`message` is the newest. It is made again only when `state` has changed, and not too often."""

    def __init__(self, state: Callable[[], object], make: Callable[[], dict[str, Any]], gap: float) -> None:
        self._state, self._make, self._gap = state, make, gap
        self.message = b""
        self._made_of, self._made_at = object(), -math.inf

    def hurry(self) -> None:
        """Let the next message come at once, since a new watcher must not get a stale one."""
        self._made_of, self._made_at = object(), -math.inf

    def refresh(self, now: float) -> None:
        if now - self._made_at >= self._gap and (state := self._state()) != self._made_of:
            self.message = encode_message({"result": self._make()})
            self._made_of, self._made_at = state, now
