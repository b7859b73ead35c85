"""The MAX7219: its registers, and what a module draws."""

import math

SIDE = 8
LEDS = SIDE * SIDE
FIRST_ROW, DECODE, INTENSITY, SCAN_LIMIT, ON, TEST = 0x01, 0x09, 0x0A, 0x0B, 0x0C, 0x0F
INTENSITIES = 16
TRANSFERS = 1 + SIDE  # in a frame: the intensity, then the rows

IDLE_MILLIAMPS = 10  # for each module
_LED_MILLIAMPS = 40 / SIDE  # with the usual 10 kilohm resistor, and one row lit at a time


def duty(intensity: int) -> float:
    """Return the share of its row's time for which an LED is on."""
    return (2 * intensity + 1) / 32


def milliamps(modules: int, lit: int, intensity: int) -> int:
    return modules * IDLE_MILLIAMPS + math.ceil(lit * _LED_MILLIAMPS * duty(intensity))


def duty_allowance(modules: int, max_milliamps: int) -> float:
    """Return the most that the duties of all lit LEDs may add up to."""
    return (max_milliamps - modules * IDLE_MILLIAMPS) / _LED_MILLIAMPS
