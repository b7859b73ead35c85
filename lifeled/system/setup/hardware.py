"""The questions about the hardware: the LEDs' connection, their number and their supply, and the buttons."""

import re
import subprocess
import time
from collections.abc import Callable, Set
from contextlib import closing

from lifeled.displays.kind import all_kinds, kind_of
from lifeled.errors import DeviceError, LifeledError
from lifeled.inputs import Buttons
from lifeled.pi.computer import Computer
from lifeled.pi.findings import check_model, refuse_faults
from lifeled.settings import values
from lifeled.settings.definitions import SPECS, Settings
from lifeled.settings.shape import leds_in_line, refuse_strip_shapes, size_of_map
from lifeled.system.config import check_settings, value_of
from lifeled.system.setup.dialog import Dialog, words_of

OpenButtons = Callable[[Settings], Buttons | None]
Sense = tuple[str, str]  # a button's name in the settings, and the polarity under which it reads as down

REBOOT_MARK = "/run/lifeled-needs-reboot"  # hardware/install.sh looks for it, and a reboot clears it
FEWEST_LEDS = 4  # fewer cannot show whether an LED takes three bytes or four
SUPPLY_SHARE = 0.75  # neither a supply nor a fuse should run at its rating for years
_LEAST_HEADROOM = 50
_MOST_AMPS = 100
_CAPACITY = re.compile(r"[\d.]++\s*(m|milli)?(a|amps?|amperes?|w|watts?)[\s.-]*(h|hr|hours?)\b")
WAIT_SECONDS = 20.0
_SETTLE_SECONDS = 0.02  # for a pull resistor to charge a long wire
_POLL_SECONDS = 0.02


def ask_connection(dialog: Dialog, settings: Settings, computer: Computer) -> tuple[Settings, set[str]]:
    """Offer every way that fits this computer and the flags. If there is only one, nothing is asked.

    Return the settings, and the names of those that the kind has found out itself.
    """
    offered = {
        label: {"display": name, **changes}
        for name, kind in all_kinds().items()
        if computer.model or not kind.needs_pi or "display" in settings.flagged
        for label, changes in kind(settings, computer).connections().items()
    }
    agreed = {
        label: {name: value_of(settings, name) == value for name, value in changes.items()}
        for label, changes in offered.items()
    }
    labels = [label for label in offered if all(agreed[label].get(name, True) for name in settings.flagged)]
    choice = labels[0]
    if len(labels) > 1:
        as_before = [label for label in labels if agreed[label]["display"]]
        usual = max(as_before, key=lambda label: sum(agreed[label].values()), default=None)
        choice = dialog.choose("Where does the LEDs' data wire go?", {each: each for each in labels}, usual)
    chosen = _with_other_defaults(settings, settings.changed(**offered[choice]))
    kind = kind_of(chosen, computer)
    if kind.needs_pi:
        refuse_faults([check_model(computer, chosen.display)])
        _offer_boot_changes(dialog, computer, chosen, {"fault"})
    found = kind.ask(dialog, settings)
    chosen = _with_other_defaults(chosen, chosen.changed(**found), set(found))
    if computer.model and not kind.needs.network:
        _offer_boot_changes(dialog, computer, chosen, {"fault", "warning"})
    return chosen, set(found)


def _offer_boot_changes(dialog: Dialog, computer: Computer, settings: Settings, levels: Set[str]) -> None:
    """Stop for a reboot, before any LED is lit, if the display needs other boot settings."""
    checks = kind_of(settings, computer).check()
    if not (troubles := [each for each in checks if each.boot_command and each.level in levels]):
        return
    if not computer.exists(REBOOT_MARK):
        listed = "".join(f"\n  {each.text}; to mend it:\n    {each.boot_command}" for each in troubles)
        if not dialog.confirm(f"The Pi's boot settings do not suit these LEDs:{listed}\nDo that now?"):
            refuse_faults(troubles)
            return
        commands = [*(each.boot_command for each in troubles), f"sudo touch {computer.path(REBOOT_MARK)}"]
        if subprocess.run(" && ".join(commands), shell=True, check=False).returncode:
            raise DeviceError("the boot settings could not be changed", "mend the cause above, and try again")
    raise DeviceError("setup can go on once the Pi has restarted", "run: sudo reboot")


def _with_other_defaults(before: Settings, after: Settings, found: Set[str] = frozenset()) -> Settings:
    """Return `after`, with its kind's defaults in place of those that went with `before`."""
    old, new = (kind_of(each).defaults for each in (before, after))
    names = {name for name in old.keys() | new.keys() if old.get(name) != new.get(name)}
    return after.changed(
        **{name: new.get(name, SPECS[name].default) for name in names - after.sources.keys() - found}
    )


def without_old_shape(settings: Settings) -> Settings:
    """Drop what the file says of an earlier matrix, where no answer could make it fit. Flags stay."""
    names, is_grid = [], kind_of(settings).fixed_grid
    if is_grid:
        names = ["skip", "gap", "led_map", *["leds_per_cell"] * (leds_in_line(settings) > 1)]
    elif settings.led_map:
        names = ["gap", "panel_size", "panel_rotations"]
    settings = settings.changed(**{name: SPECS[name].default for name in set(names) - settings.flagged})
    if is_grid:
        refuse_strip_shapes(settings)
    return settings.changed(size=size_of_map(settings) or settings.size)


def ask_size(dialog: Dialog, settings: Settings) -> Settings:
    defaults = kind_of(settings).defaults
    given = defaults.get("panel_size")
    module = values.size(given) if given else None  # if all panels of this kind have one size

    def read(answer: str) -> Settings:
        whole, *of = re.split(r"\s+of\s+", re.sub(r"\bby\b", "x", answer.lower()), maxsplit=1)
        size = values.size(whole)
        panel_size = values.size(of[0].removesuffix("panels")) if of else module or size
        if size[0] * size[1] < FEWEST_LEDS:
            raise ValueError(f"setup needs at least {FEWEST_LEDS} LEDs; for fewer, give lifeled run --size")
        panel = None if panel_size == size else panel_size
        sized = settings.changed(size=size, panel_size=panel, panel_rotations=(), direction="rows")
        check_settings(sized.changed(max_milliamps=None))
        return sized

    things = "LEDs" if settings.leds_per_cell == 1 and not settings.led_map else "cells"
    question = f"How many {things} are there across and down, as you face the matrix?"
    if not module and not settings.led_map:
        question += "\nFor chained panels, add the size of one, such as: 32x32 of 16x16"
    sizes = filter(None, (settings.size, None if module else settings.panel_size))
    usual = " of ".join(f"{wide}x{high}" for wide, high in sizes)
    try:
        read(usual)
    except (ValueError, LifeledError):  # it is the size of another kind of display
        usual = str(defaults.get("size", ""))
    return dialog.ask(question, read, usual)


def ask_supply(dialog: Dialog, settings: Settings) -> Settings:
    kind = kind_of(settings)
    idle = kind.power.idle

    def read(answer: str) -> int | None:
        if words_of(answer) == ["keep"] and (kind.budget or 0) >= idle + _LEAST_HEADROOM:
            return settings.max_milliamps
        if words_of(answer) in (["usb"], ["unknown"]):
            return None
        budget = round(supply_milliamps(answer) * SUPPLY_SHARE)
        if budget < idle + _LEAST_HEADROOM:
            least = (idle + _LEAST_HEADROOM) / SUPPLY_SHARE
            raise ValueError(
                f"these LEDs draw {idle:,} mA when dark, and need a supply of {least:,.0f} mA or more"
            )
        return budget

    question = (
        "What is the rating of the LEDs' 5 V supply, such as 4 A or 20 W? Give the fuse's if that is lower,\n"
        "and take off what the Pi needs if they share it. Type usb for a USB port, or if you do not know."
    )
    before = "keep" if settings.max_milliamps else "usb"
    if settings.max_milliamps:
        question += f"\nPress Enter to keep the present limit of {settings.max_milliamps:,} mA."
    settings = settings.changed(max_milliamps=dialog.ask(question, read, before))
    dialog.say(f"The LEDs will be kept within {kind_of(settings).budget:,} mA.")
    return settings


def supply_milliamps(label: str) -> float:
    """Read a rating as a supply's label gives it: 4, 4 A, 2,5A, 2500 mA, 20 W or 5V 4A."""
    text = re.sub(r"(?<=\d),(?=\d{3}\s*(m|$))", "", label.lower()).replace(",", ".")
    text, has_capacity = _CAPACITY.subn(" ", text)
    found: dict[str, float] = {}
    for figure, unit in re.findall(r"(-?\d*\.?\d+)\s*(ma|milli|[a-z]?)", text):
        if found.setdefault(unit, float(figure)) != float(figure):
            raise ValueError("type only the output's rating, such as 4 A")
    if not 4.5 <= found.get("v", 5) <= 5.5:
        raise ValueError("these LEDs need 5 V; for 12 V LEDs on their own supply, type only the amps")
    bare = 1000 if found.get("", 0) <= _MOST_AMPS else 1
    factors = {"a": 1000, "ma": 1, "milli": 1, "w": 200, "": bare}
    ratings = [found[unit] * factor for unit, factor in factors.items() if unit in found]
    if has_capacity and not ratings:
        raise ValueError("that is a battery's capacity; type the most current that it gives, such as 2 A")
    if not ratings or not 0 < min(ratings) <= 10 * _MOST_AMPS * 1000:
        raise ValueError("type a rating such as 4 A, 2500 mA or 20 W, or usb")
    return min(ratings)


def check_buttons(
    dialog: Dialog, settings: Settings, open_buttons: OpenButtons, on_board: Buttons | None
) -> Settings:
    """Have each button pressed, and return `settings` with the pins and the polarity that this showed."""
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
