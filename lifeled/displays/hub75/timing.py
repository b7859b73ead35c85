"""How often PioMatter refreshes a chain, worked out from the program that it gives the PIO."""

from lifeled.displays.hub75.chain import Chain

FLICKER_HERTZ = 60
_STEADY_HERTZ = 100
_CYCLES_A_SECOND = 5_400_000  # two for each pixel
_PLANES = 10
_CYCLES_AFTER_SHIFT, _CYCLES_AFTER_PULSE, _CYCLES_BETWEEN_ROWS = 21, 10, 6


def dithered_planes(chain: Chain) -> int:
    """Return how many of the dimmest bits take turns. More refresh faster, but cost CPU and shimmer."""
    return next((count for count in (0, 2) if _hertz(chain, count) >= _STEADY_HERTZ), 4)


def refresh_hertz(chain: Chain) -> float:
    return _hertz(chain, dithered_planes(chain))


def _hertz(chain: Chain, dithered: int) -> float:
    pulses = [(1 << bit) // max(dithered, 1) for bit in range(dithered, _PLANES)] + [1] * bool(dithered)
    stretch = -(-chain.columns // max(pulses))
    # A plane is lit while the next is shifted in, and takes the longer of the two.
    shift = 2 * chain.columns + _CYCLES_AFTER_SHIFT
    cycles = sum(max(2 * pulse * stretch + _CYCLES_AFTER_PULSE, shift) for pulse in pulses)
    return _CYCLES_A_SECOND / ((cycles + _CYCLES_BETWEEN_ROWS) * chain.rows / 2)
