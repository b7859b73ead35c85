"""Turn a board's counts of button changes back into levels, for the same debouncer as GPIO pins."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

from lifeled.displays.serial.wire.messages import BUTTONS

SHORTEST_LEVEL = 0.06  # each press and release is shown this long, so that a poll and a debouncer see it
TRUSTED_SECONDS = 0.35  # reports come every 0.1 s; without them a button must not stay down
_MOST_REPLAYED = 6  # changes; more than this are too stale to act on


@dataclass
class _Counts:
    reported: bytes
    reported_at: float
    replayed: list[int]
    changed_at: list[float] = field(default_factory=lambda: [-math.inf] * len(BUTTONS))

    def resume(self, now: float) -> None:
        """After a gap, start from released wherever that is true: a button first seen down is distrusted."""
        for button, reported in enumerate(self.reported):
            if self.replayed[button] % 256 != reported:
                self.replayed[button] += self.replayed[button] % 2
                self.changed_at[button] = now


class RemoteButtons:
    """The board's buttons. One thread may call `report` and `forget` while another calls `read`."""

    names = BUTTONS

    def __init__(self) -> None:
        self._counts: _Counts | None = None
        self._last_read: _Counts | None = None

    def report(self, edges: bytes, now: float) -> None:
        if self._counts is None:
            self._counts = _Counts(edges, now, list(edges))
        else:
            self._counts.reported, self._counts.reported_at = edges, now

    def forget(self) -> None:
        """Forget the counts when the board is gone or has restarted, so that new ones are not presses."""
        self._counts = None

    def read(self, now: float) -> Sequence[bool] | None:
        counts = self._counts
        if counts is None or now - counts.reported_at > TRUSTED_SECONDS:
            self._last_read = None
            return None
        if counts is not self._last_read:
            self._last_read = counts
            counts.resume(now)
        for button, reported in enumerate(counts.reported):
            behind = (reported - counts.replayed[button]) % 256
            if behind and now - counts.changed_at[button] >= SHORTEST_LEVEL:
                skipped = max(behind - _MOST_REPLAYED, 0) // 2 * 2
                counts.replayed[button] += skipped + 1
                counts.changed_at[button] = now
        return [count % 2 == 1 for count in counts.replayed]

    def close(self) -> None:
        self.forget()
