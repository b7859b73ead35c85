"""How much of a strip flashes, judged from its bytes alone, as WCAG 2.3.1 counts flashes."""

import numpy as np

from tests.support.tables import VirtualTable


def worst_share(times, light):
    """Return the largest share of LEDs that turn over six times in one second. `light` is [frame, LED].

    A turn is a rise after a fall, or a fall after a rise, by a tenth of the brightest LED.
    """
    swing = max(light.max(), 1) / 10
    low, high, way, turns = light[0], light[0], np.zeros(light.shape[1]), []
    for now in light:
        up, down = (way < 1) & (now >= low + swing), (way > -1) & (now <= high - swing)
        way, turned = np.select([up, down], [1, -1], way), up | down
        low, high = np.where(turned, now, np.minimum(low, now)), np.where(turned, now, np.maximum(high, now))
        turns.append(turned)
    so_far = np.cumsum([np.zeros_like(way), *turns], axis=0)
    second_begins = np.searchsorted(times, np.array(times) - 1 + 1e-6)
    return float((so_far[1:] - so_far[second_begins] > 6).mean(axis=1).max())


class WatchedTable(VirtualTable):
    """Keeps the bytes of every frame, and whether the guard was acting."""

    def __init__(self, **flags):
        self.times, self.frames, self.guarded = [], [], []
        super().__init__(**flags)

    def saw_frame(self, now):
        self.times.append(now)
        self.frames.append(self.output.frame.leds)
        self.guarded.append(self.output.guard.is_acting)

    def hammer(self, seconds, *commands):
        """Send the commands in turn, ten a second."""
        for count in range(seconds * 10):
            name, *value = commands[count % len(commands)].split()
            self.do(name, **dict(zip(["value"], value, strict=False)))
            self.run(0.1)
        return self

    @property
    def luminance(self):
        levels = np.frombuffer(b"".join(self.frames), np.uint8).reshape(len(self.frames), -1, 3)
        return levels @ [{"R": 0.2126, "G": 0.7152, "B": 0.0722}[each] for each in self.settings.color_order]

    @property
    def flashing(self):
        return worst_share(self.times, self.luminance)


def presses_of(*buttons, seconds=3):
    return [f"{0.3 + count / 10:.1f}:{button}:0.05" for count in range(seconds * 10) for button in buttons]
