"""What the Sense HAT draws from the Pi's 5 V. These are estimates, not measurements."""

SIDE = 8
FULL_LEVEL = 31
IDLE_MILLIAMPS = 20
WHITE_MILLIAMPS = 240  # above idle
_ALL_LEVELS = SIDE * SIDE * 3 * FULL_LEVEL


def milliamps(total_level: int) -> int:
    return IDLE_MILLIAMPS - (-total_level * WHITE_MILLIAMPS // _ALL_LEVELS)


def level_allowance(max_milliamps: int) -> int:
    return (max_milliamps - IDLE_MILLIAMPS) * _ALL_LEVELS // WHITE_MILLIAMPS
