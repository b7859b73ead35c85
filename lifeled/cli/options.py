"""Flags made from the table of settings."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeVar

import click

from lifeled.settings.definitions import SPECS, Settings
from lifeled.settings.load import flag_of

Function = TypeVar("Function", bound=Callable[..., Any])


def names_in(*sections: str) -> list[str]:
    """Return the settings of some sections of the config file that have flags."""
    return [name for name, spec in SPECS.items() if spec.value and spec.key.partition(".")[0] in sections]


TABLE_SETTINGS = [*names_in("matrix", "panels", "life", "fills", "patterns", "light", "night"), "fps"]


def setting_options(names: Iterable[str]) -> Callable[[Function], Function]:
    """Add `--config` and a flag for each named setting. Pass what they give to `load_settings`."""

    def decorate(function: Function) -> Function:
        for name in reversed(list(names)):
            spec, default = SPECS[name], shown_default(name)
            help = f"{spec.help} Default: {default}." if default else spec.help
            function = click.option(flag_of(name), name, metavar=spec.value, help=help)(function)
        help = "The settings file. Default: yours, else the system's."
        return click.option("--config", type=Path, metavar="FILE", help=help)(function)

    return decorate


def shown_default(name: str) -> str:
    default = getattr(Settings, name)
    if isinstance(default, bool):
        return "on" if default else "off"
    if isinstance(default, tuple):
        return "x".join(map(str, default))
    return "" if default is None else f"{default:g}" if isinstance(default, float) else str(default)
