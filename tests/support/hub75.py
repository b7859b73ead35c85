"""A chain of HUB75 panels, fed with what PioMatter gives the PIO. It measures how long each LED is on."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

CYCLES_A_SECOND = 5_400_000
CLOCK = 17  # its GPIO, in every pinout
DITHER_CYCLE = 4  # refreshes after which a still picture repeats


class Ribbon(NamedTuple):
    """The GPIO pin on each wire, from the makers' tables."""

    colors: tuple  # R1 G1 B1 R2 G2 B2, for each socket
    addresses: tuple
    latch: int
    enable: int  # active when low


RIBBONS = {
    "adafruit": Ribbon((5, 13, 6, 12, 16, 23), (22, 26, 27, 20, 24), 21, 4),
    "regular": Ribbon(
        (11, 27, 7, 8, 9, 10, 12, 5, 6, 19, 13, 20, 14, 2, 3, 26, 16, 21), (22, 23, 24, 25, 15), 4, 18
    ),
}


def steps(data):
    """Yield the PIO's commands: the words for the pins, each one's cycles, and whether it clocks them."""
    words, at = np.frombuffer(data, "<u4"), 0
    while at < len(words):
        count = int(words[at] & 0x7FFFFFFF) + 1
        if words[at] >> 31:
            cycles = np.full(count, 2)
            cycles[-1] += 3  # fetching the next command
            yield words[at + 1 : at + 1 + count], cycles, True
            at += 1 + count
        else:
            yield words[at + 1 : at + 2], np.array([count + 5]), False
            at += 2


def watch(refreshes, pinout, rows, chains=1):
    """Return each LED's share of the time, as [y, x, RGB] from the front, and the refreshes a second."""
    ribbon, half = RIBBONS[pinout], rows // 2
    commands = [command for refresh in refreshes for command in steps(refresh)]
    shifted = next(words for words, _, clocks in reversed(commands) if clocks)  # as the loop comes round
    latched, lit, total = shifted, np.zeros((2 * chains, half, len(shifted), 3)), 0
    for words, cycles, clocks in commands:
        first = int(words[0])
        if clocks:
            shifted = words
        elif first >> ribbon.latch & 1:
            latched = shifted
        row = sum((first >> pin & 1) << bit for bit, pin in enumerate(ribbon.addresses)) % half
        if enabled := int(cycles[words >> ribbon.enable & 1 == 0].sum()):
            on = latched[:, None] >> np.array(ribbon.colors[: 6 * chains], np.uint32) & 1
            lit[:, row] += on.reshape(-1, 2 * chains, 3).swapaxes(0, 1) * enabled
        total += int(cycles.sum())
    return lit.reshape(rows * chains, -1, 3) / total, len(refreshes) * CYCLES_A_SECOND / total


def seen_on(pi, pinout, rows, chains=1):
    """Return `watch` for the picture that a Pi has settled on, or None while there is none."""
    refreshes = [bytes.fromhex(event[5]) for event in pi.events("wire")[-DITHER_CYCLE:]]
    return watch(refreshes, pinout, rows, chains) if len(refreshes) == DITHER_CYCLE else None


def registers_written(levels, pinout):
    """Return the 16 bits that an FM6126A takes from the pins, by the clocks that the latch was held for."""
    ribbon, bits, held, before, registers = RIBBONS[pinout], "", 0, 0, {}
    for pins in levels:
        if pins >> CLOCK & 1 > before >> CLOCK & 1:
            bits, held = bits[-15:] + str(pins >> ribbon.colors[0] & 1), held + (pins >> ribbon.latch & 1)
        if not pins >> ribbon.latch & 1:
            registers, held = registers | ({held: bits} if held > 3 else {}), 0
        before = pins
    return registers


def driver_seconds(display):
    """Return the CPU time in which a display's child has taken frames, without its refreshing thread."""
    child = getattr(display, "child", None)
    return int(Path(f"/proc/{child}/task/{child}/schedstat").read_text().split()[0]) / 1e9 if child else 0
