"""The order of setup's steps."""

from collections.abc import Callable
from dataclasses import replace
from itertools import product

from lifeled.displays.kind import StripKind
from lifeled.displays.registry import kind_of
from lifeled.errors import LifeledError
from lifeled.pi.computer import Computer
from lifeled.settings.definitions import CORNERS, DIRECTIONS, WIRINGS, Settings
from lifeled.settings.led_map import read_led_map
from lifeled.settings.shape import size_of_map
from lifeled.system.config import check_own_pins, check_settings
from lifeled.system.setup.button_check import OpenButtons, check_buttons
from lifeled.system.setup.dialog import Dialog
from lifeled.system.setup.hardware import ask_connection, ask_size, ask_supply, without_old_shape
from lifeled.system.setup.lamp import Lamp, describe, picture_for
from lifeled.system.setup.strip import await_light, find_color_order, find_wiring


def guide(
    dialog: Dialog, lamp: Lamp, open_buttons: OpenButtons, computer: Computer, settings: Settings
) -> Settings:
    """Return `settings` as changed by the answers, once the test picture has looked right."""
    settings, known = ask_connection(dialog, settings, computer)
    settings = without_old_shape(settings)
    check_own_pins(settings)  # no answer below could mend a button on the data pin
    if "size" not in known and not size_of_map(settings):
        settings = ask_size(dialog, settings)
    if "max_milliamps" not in known:
        settings = ask_supply(dialog, settings)
    settings = _find_matrix(dialog, lamp, computer, settings, "wiring" in known)
    if "gpio" not in known:
        lamp.show_black()
        settings = check_buttons(
            dialog, settings, open_buttons, lamp.display.buttons if lamp.display else None
        )
    while True:
        lamp.use(settings)
        lamp.show(picture_for(settings))
        if dialog.confirm(f"{describe(settings)}\nDoes it?"):
            return settings
        is_laid_out = "wiring" in known or settings.led_map or not isinstance(kind_of(settings), StripKind)
        if is_laid_out and (turned := _ask_turn(dialog, settings)):
            settings = turned
            continue
        dialog.say(
            "\nLet's go round again. Count the LEDs across and down, say if the matrix is made of panels,\n"
            "and stay on the same side of it throughout. Ctrl-C stops without writing anything."
        )
        sized = settings if size_of_map(settings) else ask_size(dialog, settings)
        settings = sized if sized.size == settings.size else ask_supply(dialog, sized)
        known.discard("wiring")
        settings = _find_matrix(dialog, lamp, computer, settings, is_wired=False)


def _find_matrix(
    dialog: Dialog, lamp: Lamp, computer: Computer, settings: Settings, is_wired: bool
) -> Settings:
    """Find the type of panel and, unless the controller knows them, the colors and the wiring."""
    check_settings(settings)
    settings = kind_of(settings).find_panels(dialog, lamp.show_leds, computer, settings)
    if isinstance(kind := kind_of(settings), StripKind) and not is_wired:
        if kind.one_bit:
            await_light(dialog, lamp, settings)
        else:
            settings = _until_possible(
                dialog, lambda: replace(settings, color_order=find_color_order(dialog, lamp, kind, settings))
            )
        if not settings.led_map:
            settings = _until_possible(dialog, lambda: find_wiring(dialog, lamp, kind, settings))
        elif read_led_map(settings.led_map).is_gap_list:
            settings = _try_wirings(dialog, lamp, settings)
    lamp.use(settings)
    return settings


def _try_wirings(dialog: Dialog, lamp: Lamp, settings: Settings) -> Settings:
    """A gap list leaves the wiring open, and may have no corner to light. So each wiring is tried."""
    dialog.say(f"\n{describe(settings)}")
    for wiring, direction, corner in product(WIRINGS, DIRECTIONS, CORNERS):
        lamp.use(trial := replace(settings, wiring=wiring, direction=direction, first_corner=corner))
        lamp.show(picture_for(trial))
        if dialog.confirm(f"Is that the picture, with {wiring} {direction} from the {corner}?"):
            return trial
    return settings


def _until_possible(dialog: Dialog, find: Callable[[], Settings]) -> Settings:
    """Ask the same questions again while the answers describe what this kind of display cannot be."""
    while True:
        settings = find()
        try:
            check_settings(settings)
        except LifeledError as error:
            dialog.say(f"That cannot be, since {error.cause}. Look again.")
        else:
            return settings


def _ask_turn(dialog: Dialog, settings: Settings) -> Settings | None:
    """Return `settings` with the picture turned or mirrored, or None if something else is wrong."""
    options = {"mirrored": "it is mirrored", "180": "it is upside down"}
    if settings.grid_size.width == settings.grid_size.height and settings.size[0] == settings.size[1]:
        options |= {"90": "its top points to the right", "270": "its top points to the left"}
    fault = dialog.choose("What is wrong with the picture?", options | {"": "something else"})
    if not fault:
        return None
    if fault == "mirrored":
        return replace(settings, mirror=not settings.mirror)
    return replace(settings, rotate=(settings.rotate + int(fault) * (-1 if settings.mirror else 1)) % 360)
