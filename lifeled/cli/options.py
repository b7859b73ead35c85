"""Flags made from the table of settings."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeVar

import click

from lifeled.settings.spec import Spec, as_written, flag_of
from lifeled.system.config import all_specs, display_specs

Function = TypeVar("Function", bound=Callable[..., Any])

# A command with more flags than fit on a screen shows only these in --help.
_EVERYDAY = (
    "display size pattern playlist text clock rule edges speed brightness max_milliamps colors palette"
)
_FITS_ON_A_SCREEN = 20
_SPECS = all_specs()


def names_in(*sections: str) -> list[str]:
    """Return the settings of some sections of the config file that have flags."""
    return [name for name, spec in _SPECS.items() if spec.value and spec.key.partition(".")[0] in sections]


DISPLAY_SETTINGS = ["display", *(name for name, spec in display_specs().items() if spec.value)]
TABLE_SETTINGS = [
    *names_in("matrix", "panels", "life", "fills", "patterns", "light", "night", "place"),
    "fps",
    "lesson_chord",
]


def setting_options(names: Iterable[str]) -> Callable[[Function], Function]:
    """Add `--config` and a flag for each named setting. Pass what they give to `load_settings`."""
    chosen = list(names)
    has_many = len(chosen) > _FITS_ON_A_SCREEN

    def decorate(function: Function) -> Function:
        function = click.option(
            "--help-all",
            is_flag=True,
            is_eager=True,
            expose_value=False,
            hidden=not has_many,
            callback=_show_all,
            help="Show every option.",
        )(function)
        for name in reversed(chosen):
            spec, hidden = _SPECS[name], has_many and name not in _EVERYDAY.split()
            # A switch that is off by default needs no value: --mirror is --mirror on. Nor does --clock.
            may_be_bare = spec.default is False or spec.value.startswith("[")
            bare: dict[str, Any] = {"is_flag": False, "flag_value": "on"} if may_be_bare else {}
            function = click.option(
                flag_of(name), name, metavar=spec.value, help=_help(spec), hidden=hidden, **bare
            )(function)
        help = "The settings file. Default: yours, else the system's."
        return click.option("--config", type=Path, metavar="FILE", help=help)(function)

    return decorate


def _help(spec: Spec) -> str:
    if spec.default in (None, (), "") or "Default:" in spec.help:
        return spec.help
    default = (
        ("on" if spec.default else "off") if isinstance(spec.default, bool) else as_written(spec.default)
    )
    return f"{spec.help} Default: {default}."


def _show_all(context: click.Context, _: click.Parameter, is_given: bool) -> None:
    if is_given:
        for parameter in context.command.params:
            if isinstance(parameter, click.Option):
                parameter.hidden = False
        click.echo(context.get_help())
        context.exit()
