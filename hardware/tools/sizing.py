"""Supply, fuse and wire for a matrix: python -m hardware.tools.sizing 32x16"""

import math
from dataclasses import dataclass

import click

from lifeled.displays.kind import milliamps
from lifeled.errors import LifeledError
from lifeled.life.rule import USUAL_DENSITY
from lifeled.settings.definitions import SPECS, Settings
from lifeled.settings.spec import read_value

SUPPLY_AMPS = (2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 30)
FUSE_AMPS = (2, 3, 4)  # a panel's own leads and tracks are too thin for more through one feed
FUSE_LOAD = 0.75  # the share of its rating that a fuse carries for years
WIRE_AMPS = {22: 3, 20: 5, 18: 7, 16: 10, 14: 15, 12: 20, 10: 30}  # by AWG; cautious, for a closed case
MAX_DROP_VOLTS = 0.15
COPPER_OHM_MM2_PER_METER = 0.01724
DESIGN_BRIGHTNESS = 70.0
DESIGN_METERS = 0.5


@dataclass(frozen=True)
class Plan:
    """Each feed is a fuse and a pair of wires to the LEDs. The trunk joins the supply to the fuses."""

    supply_amps: int
    feeds: int
    fuse_amps: int
    feed_awg: int
    trunk_awg: int
    max_milliamps: int


def white_draw(leds: int, lit: int, brightness: float) -> int:
    """Return the milliamps with `lit` of `leds` LEDs white at `brightness` percent."""
    level = math.ceil(255 * (brightness / 100) ** Settings.gamma)
    return milliamps(3 * level * lit, leds)


def fill_draw(leds: int, brightness: float) -> int:
    """Return the milliamps of a new fill in white, the costliest color."""
    return white_draw(leds, math.ceil(leds * USUAL_DENSITY / 100), brightness)


def square_millimeters(awg: int) -> float:
    return math.pi / 4 * (0.127 * math.pow(92, (36 - awg) / 39)) ** 2


def drop_volts(awg: int, amps: float, meters: float) -> float:
    """Return what is lost on the way out and back."""
    return amps * 2 * meters * COPPER_OHM_MM2_PER_METER / square_millimeters(awg)


def _thinnest_wire(fault_amps: int, amps: float, meters: float) -> int:
    for awg, rating in WIRE_AMPS.items():
        if rating >= fault_amps and drop_volts(awg, amps, meters) <= MAX_DROP_VOLTS:
            return awg
    raise LifeledError(f"{meters:g} m of wire loses too much at {amps:g} A; move the supply closer.")


def plan(leds: int, brightness: float = DESIGN_BRIGHTNESS, meters: float = DESIGN_METERS) -> Plan:
    """Return the smallest parts that show a white fill at `brightness` undimmed, `meters` from the fuses."""
    amps = fill_draw(leds, brightness) / 1000
    feeds = math.ceil(amps / (FUSE_LOAD * FUSE_AMPS[-1]))
    fuse = next(rating for rating in FUSE_AMPS if feeds * rating * FUSE_LOAD >= amps)
    supply = next((rating for rating in SUPPLY_AMPS if rating >= feeds * fuse), None)
    if supply is None:
        raise LifeledError(
            f"{leds:,} LEDs at {brightness:g}% need more than a {SUPPLY_AMPS[-1]} A supply; "
            "lower --brightness, or size each part of the matrix for a supply of its own."
        )
    feed_amps = fuse * FUSE_LOAD
    return Plan(
        supply_amps=supply,
        feeds=feeds,
        fuse_amps=fuse,
        feed_awg=_thinnest_wire(fuse, feed_amps, meters),
        # No fuse guards the trunk, so it must carry all that the supply can give.
        trunk_awg=_thinnest_wire(supply, feeds * feed_amps, DESIGN_METERS),
        max_milliamps=round(feeds * feed_amps * 1000),
    )


def wire_name(awg: int) -> str:
    return f"{awg} AWG ({square_millimeters(awg):.2f} mm²)"


@click.command()
@click.argument("size")
@click.option(
    "--brightness", default=str(DESIGN_BRIGHTNESS), help="Percent at which a white fill is undimmed."
)
@click.option("--meters", default=DESIGN_METERS, type=click.FloatRange(0, 100), help="From fuse to LEDs.")
def main(size: str, brightness: str, meters: float) -> None:
    """Print the supply, fuses and wire for a matrix of SIZE, such as 32x16."""
    try:
        width, height = read_value(SPECS["size"].read, size, "the size")
        found = plan(width * height, read_value(SPECS["brightness"].read, brightness, "--brightness"), meters)
    except LifeledError as error:
        click.echo(error, err=True)
        raise SystemExit(2) from None
    click.echo(
        f"Supply           5 V, {found.supply_amps} A\n"
        f"Fuses            {found.feeds} x {found.fuse_amps} A\n"
        f"Supply to fuses  {wire_name(found.trunk_awg)}, up to {DESIGN_METERS:g} m\n"
        f"Fuses to LEDs    {wire_name(found.feed_awg)}, up to {meters:g} m\n"
        f"max_milliamps    {found.max_milliamps}"
    )


if __name__ == "__main__":
    main()
