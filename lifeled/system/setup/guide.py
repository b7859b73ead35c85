"""The order of setup's steps."""

from dataclasses import replace

from lifeled.displays.registry import kind_of
from lifeled.displays.strip.kind import StripKind
from lifeled.pi.computer import Computer
from lifeled.settings.definitions import Settings
from lifeled.system.config import check_settings
from lifeled.system.setup.button_check import OpenButtons, check_buttons
from lifeled.system.setup.colors import find_color_order
from lifeled.system.setup.dialog import Dialog
from lifeled.system.setup.hardware import ask_connection, ask_size, ask_supply
from lifeled.system.setup.lamp import Lamp
from lifeled.system.setup.preview import check_picture, describe
from lifeled.system.setup.wiring import find_wiring


def guide(
    dialog: Dialog, lamp: Lamp, open_buttons: OpenButtons, computer: Computer, settings: Settings
) -> Settings:
    """Return `settings` as changed by the answers, once the test picture has looked right."""
    settings = ask_connection(dialog, settings, computer)
    # No answer below could mend a button on the data pin.
    check_settings(replace(settings, max_milliamps=None, panel_size=None, panel_rotations=()))
    asked_for_size = None
    while True:
        settings = ask_size(dialog, settings)
        if settings.size != asked_for_size:
            settings = ask_supply(dialog, settings)
        check_settings(settings)
        if isinstance(kind := kind_of(settings), StripKind):
            settings = replace(settings, color_order=find_color_order(dialog, lamp, kind, settings))
            settings = find_wiring(dialog, lamp, settings)
        lamp.use(settings)
        if asked_for_size is None:
            lamp.show_black()
            on_board = lamp.display.buttons if lamp.display else None
            settings = check_buttons(dialog, settings, open_buttons, on_board)
        asked_for_size = settings.size
        lamp.show(check_picture(*settings.size))
        if dialog.confirm(f"{describe(*settings.size)}\nDoes it?"):
            return settings
        dialog.say(
            "\nLet's go round again. Count the LEDs across and down, say if the matrix is made of panels,\n"
            "and stay on the same side of it throughout. Ctrl-C stops without writing anything."
        )
