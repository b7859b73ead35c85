"""The display's own senders on an emulated wire: repeatable, and timed by the chip's clock."""

import numpy as np

from lifeled.displays.encoder import to_channels
from lifeled.displays.serial.acknowledged import AcknowledgedSender, RemoteButtons
from lifeled.displays.serial.adalight import AdalightSender

POLL_SECONDS = 0.008  # as the daemon polls a button that is changing


def random_frames(leds, color_order="GRB", colors=None, seed=1):
    """Yield frames without end, of any colors or of so many different ones."""
    random = np.random.default_rng(seed)
    while True:
        palette = random.integers(1, 256, (colors or leds, 3), np.uint8)
        yield to_channels(palette[random.permutation(leds) % len(palette)], color_order).tobytes()


class Noise:
    """Flips, drops or inserts bytes, each with the chance `rate`."""

    def __init__(self, kinds, rate, seed=1):
        self._kinds, self._rate = kinds, rate
        self._random = np.random.default_rng(seed)
        self.hits = 0

    def __call__(self, data):
        data = bytearray(data)
        for at in np.flatnonzero(self._random.random(len(data)) < self._rate)[::-1]:
            self.hits += 1
            kind = self._random.choice(self._kinds)
            if kind == "flip":
                data[at] ^= 1 << self._random.integers(8)
            elif kind == "drop":
                del data[at]
            else:
                data.insert(at, self._random.integers(256))
        return bytes(data)


class Host:
    """Offers a new frame whenever the sender will take one. `levels` is what polling the buttons gave."""

    def __init__(self, uno, leds, frames=None, channels=3, protocol="lifeled", baud=500_000, latency=0):
        self.uno = uno
        sender = AcknowledgedSender if protocol == "lifeled" else AdalightSender
        self.sender = sender(leds, "GRBW"[:channels], baud)
        self.sender.begin(uno.now, resets=True)
        self.buttons = self.sender.buttons or RemoteButtons()
        self.to_board = self.to_host = bytes
        self.sent, self.levels = [], []
        self._frames = frames or random_frames(leds)
        self._frame = next(self._frames)
        self._latency = latency
        self._poll_at = uno.now

    def run(self, seconds):
        uno, until = self.uno, self.uno.now + seconds
        while uno.now < until:
            if uno.now >= self.sender.due(self._frame):
                self._speak()
            if uno.now >= self._poll_at:
                self.levels.append((uno.now, self.buttons.read(uno.now)))
                self._poll_at += POLL_SECONDS
            output = uno.run_a_little(min(until, self._poll_at, self.sender.due(self._frame)))
            if output:
                uno.after(self._latency, self._hear, self.to_host(output))
        return self

    def presses(self, button):
        """Return the start and the length of each time that a button read as down."""
        spans, was_down = [], False
        for now, levels in self.levels:
            down = bool(levels and levels[button])
            if down and not was_down:
                spans.append([now, 0])
            if down:
                spans[-1][1] = now - spans[-1][0]
            was_down = down
        return spans

    def _hear(self, data):
        self.sender.hear(data, self.uno.now)

    def _speak(self):
        carries_frame = self.sender.waiting_for(self.uno.now) is None
        message = self.sender.speak(self._frame, self.uno.now)
        self.sender.wrote(len(message), self.uno.now)
        self.uno.after(self._latency, self.uno.send, self.to_board(message))
        if carries_frame:
            self.sent.append(self._frame)
            self._frame = next(self._frames)
