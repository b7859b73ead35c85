"""What a strip draws from the supply."""

MILLIAMPS_PER_CHANNEL = 20  # at full level; the highest figure in common use
IDLE_MILLIAMPS = 1  # for each LED, lit or not


def milliamps(total_level: int, leds: int) -> int:
    """Return the draw, rounded up, of `leds` LEDs whose bytes add up to `total_level`."""
    return leds * IDLE_MILLIAMPS - (-total_level * MILLIAMPS_PER_CHANNEL // 255)


def level_allowance(max_milliamps: int, leds: int) -> int:
    """Return the most that the bytes of a frame may add up to."""
    return (max_milliamps - leds * IDLE_MILLIAMPS) * 255 // MILLIAMPS_PER_CHANNEL
