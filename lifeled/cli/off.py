"""lifeled off"""

import logging
from pathlib import Path

import click

from lifeled.cli.options import DISPLAY_SETTINGS, setting_options
from lifeled.displays.kind import kind_of
from lifeled.errors import DeviceError, LifeledError
from lifeled.places import find_config
from lifeled.system.config import load_settings
from lifeled.system.salvage import salvage_settings

_COUNT_THE_LEDS = (
    "size direction color_order rotate skip gap leds_per_cell led_map panel_size panel_rotations"
)


@click.command("off")
@setting_options([*DISPLAY_SETTINGS, *_COUNT_THE_LEDS.split()])
def command(config: Path | None, **flags: str | None) -> None:
    """Turn every LED off.

    LEDs hold their last frame when a program is killed. This sends them a black one, even if the config file
    has faults.
    """
    settings = salvage_settings(config or find_config(), flags)
    try:
        settings = load_settings(config, flags)
    except LifeledError as error:
        if not kind_of(settings).has_leds:
            raise
        going_by = f"Going by the settings that can be read, for {settings.led_count:,} LEDs"
        click.echo(f"{error}\n{going_by}; if some stay lit, raise --size.", err=True)
    if not kind_of(settings).has_leds:
        raise LifeledError("no LEDs are set up", "run lifeled setup, or give --display and --size")
    # The result is reported once, below.
    logging.getLogger("lifeled.displays").setLevel(logging.ERROR)
    display = kind_of(settings).open()
    display.close()
    if display.link != "connected":
        raise DeviceError(
            f"the LEDs may still be lit: gave up {display.link}", "check it, or cut their power"
        )
