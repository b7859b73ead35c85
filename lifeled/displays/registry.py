"""The list of display kinds. A new kind is a module that defines `KIND`, and one line here."""

from importlib import import_module

from lifeled.displays.kind import DisplayKind
from lifeled.errors import LifeledError, one_of, quoted
from lifeled.settings.definitions import Settings

# In the order in which help and setup offer them.
MODULES = {
    "terminal": "lifeled.displays.terminal",
    "neopixel": "lifeled.displays.neopixel",
    "serial": "lifeled.displays.serial",
    "ddp": "lifeled.displays.ddp",
    "hub75": "lifeled.displays.hub75",
    "max7219": "lifeled.displays.max7219",
    "apa102": "lifeled.displays.apa102",
    "sense-hat": "lifeled.displays.sense_hat",
}


def kind_named(name: str) -> DisplayKind:
    if name not in MODULES:
        raise LifeledError(f"there is no display {quoted(name)}", f"use {one_of(MODULES)}")
    kind: DisplayKind = import_module(MODULES[name]).KIND
    return kind


def kind_of(settings: Settings) -> DisplayKind:
    return kind_named(settings.display)


def all_kinds() -> dict[str, DisplayKind]:
    return {name: kind_named(name) for name in MODULES}
