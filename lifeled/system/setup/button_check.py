"""Have each button pressed, and learn from that which pin it is on and how it is wired."""

import time
from collections.abc import Callable
from contextlib import closing

from lifeled.errors import DeviceError
from lifeled.inputs.buttons import Buttons
from lifeled.settings.definitions import Settings
from lifeled.system.setup.dialog import Dialog

OpenButtons = Callable[[Settings], Buttons | None]
Sense = tuple[str, str]  # a button's name in the settings, and the polarity under which it reads as down

WAIT_SECONDS = 20.0
_SETTLE_SECONDS = 0.02  # for a pull resistor to charge a long wire
_POLL_SECONDS = 0.02


def check_buttons(
    dialog: Dialog, settings: Settings, open_buttons: OpenButtons, on_board: Buttons | None
) -> Settings:
    """Return `settings` with pins and polarity as the presses showed them."""
    if on_board:
        _check_on_board(dialog, on_board)
        return settings
    try:
        return _check_pins(dialog, settings, open_buttons)
    except DeviceError as error:
        dialog.say(f"\nThe buttons were not tried: {error}")
        return settings


def _check_on_board(dialog: Dialog, buttons: Buttons) -> None:
    for name in buttons.names:
        pressed = _await_press(dialog, name, lambda: _down(buttons, "low"))
        if pressed and pressed[0] != name:
            dialog.say(f"That button is on the board's {pressed[0]} pin; swap the two wires.")
        elif pressed:
            dialog.say("It works.")


def _check_pins(dialog: Dialog, settings: Settings, open_buttons: OpenButtons) -> Settings:
    if not (trial := open_buttons(settings)):
        return settings
    trial.close()
    pins = settings.button_pins
    polarities = ["low", "high"]
    found: dict[str, int] = {}

    def sense() -> set[Sense]:
        # A button to ground shows only against a pull-up, and one to 3.3 V only against a pull-down.
        down = set()
        for polarity in polarities:
            if buttons := open_buttons(settings.changed(polarity=polarity)):
                with closing(buttons):
                    time.sleep(_SETTLE_SECONDS)
                    down |= _down(buttons, polarity)
        return {(name, polarity) for name, polarity in down if pins[name] not in found.values()}

    for name in pins:
        if pressed := _await_press(dialog, name, sense):
            found[name], polarities[:] = pins[pressed[0]], [pressed[1]]
            far_side = "ground" if pressed[1] == "low" else "3.3 V"
            dialog.say(f"It is on GPIO {found[name]}, wired to {far_side}.")
    if not found:
        return settings
    # A button that was not pressed keeps its pin, unless another has turned out to be there.
    spare = [pins[name] for name in found if pins[name] not in found.values()]
    for name, pin in pins.items():
        if name not in found:
            found[name] = spare.pop() if pin in found.values() else pin
    return settings.changed(polarity=polarities[0], **{f"button_{name}": pin for name, pin in found.items()})


def _down(buttons: Buttons, polarity: str) -> set[Sense]:
    levels = buttons.read(time.monotonic()) or ()
    return {(name, polarity) for name, is_down in zip(buttons.names, levels, strict=False) if is_down}


def _await_press(dialog: Dialog, name: str, sense: Callable[[], set[Sense]]) -> Sense | None:
    stuck = sense()  # held from before, or wired the other way round
    dialog.say(f"\nHold the {name} button down for a second, or press Enter to skip it.")
    deadline = time.monotonic() + WAIT_SECONDS
    last: set[Sense] = set()
    while time.monotonic() < deadline:
        if dialog.wait(_POLL_SECONDS):
            return None
        down = sense()
        stuck &= down
        if len(last) == 1 and down - stuck == last:  # twice in a row, so that noise is no press
            return last.pop()
        last = down - stuck
    dialog.say(
        "No press was seen. A button goes between its pin and ground; on four legs, use two diagonal ones."
    )
    return None
