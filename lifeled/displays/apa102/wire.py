"""An APA102 frame: a start, four bytes for each LED, and an end."""

START = bytes(4)
LED_MARK = 0xE0  # in an LED's first byte, beside its level. The three colors follow
TOP_LEVEL = 31


def end_of(leds: int) -> bytes:
    """An SK9822 shows a frame after four zeros, and every LED delays the data by half a clock."""
    return bytes(4 + -(-leds // 16))
