"""From the config file and the flags to a store of settings, checked before any device is touched."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from lifeled.displays.kind import KINDS, all_kinds, kind_of
from lifeled.errors import LifeledError
from lifeled.places import find_config
from lifeled.settings.customization import Customization
from lifeled.settings.definitions import SPECS, Settings, check_together
from lifeled.settings.file import read_config
from lifeled.settings.mqtt import MqttSettings
from lifeled.settings.shape import check_same_leds, check_shape, refuse_strip_shapes, size_of_map
from lifeled.settings.spec import Spec, flag_of, read_value
from lifeled.settings.store import Store
from lifeled.settings.values import choice


def display_specs() -> dict[str, Spec]:
    """Return the kinds' own settings by name. All are valid in any config, whichever display it uses."""
    found: dict[str, Spec] = {}
    for kind in all_kinds().values():
        for name, spec in kind.specs.items():
            if name in SPECS or found.get(name, spec) != spec:
                raise ValueError(f"two settings are named {name}")
            found[name] = spec
    return found


def all_specs() -> dict[str, Spec]:
    """Return every setting by name, a section at a time."""
    display = SPECS["display"]._replace(read=choice(tuple(KINDS)), value="|".join(KINDS))
    specs = SPECS | {"display": display} | display_specs() | MqttSettings.specs
    sections = [spec.key.partition(".")[0] for spec in specs.values()]
    return dict(sorted(specs.items(), key=lambda item: sections.index(item[1].key.partition(".")[0])))


def value_of(settings: Settings, name: str) -> Any:
    """Return the value of any setting, a display's own included."""
    return getattr(settings, name) if name in SPECS else settings.others.get(name, all_specs()[name].default)


def check_settings(settings: Settings) -> None:
    """Refuse settings that cannot hold together, or that the display cannot work with."""
    kind = kind_of(settings)
    if kind.fixed_grid:
        refuse_strip_shapes(settings)
    kind.check_settings()
    check_together(settings)
    check_shape(settings)
    idle = kind.power.idle
    if settings.max_milliamps is not None and settings.max_milliamps < idle:
        width, height = settings.size
        raise LifeledError(
            f"a power budget of {settings.max_milliamps} mA is below the {idle} mA that {width}x{height} "
            "LEDs draw when dark",
            "raise --max-milliamps (light.max_milliamps) to what the supply can give",
        )
    check_own_pins(settings)


def check_own_pins(settings: Settings) -> None:
    """Refuse settings that give one pin to two things."""
    users = dict(kind_of(settings).pins)
    for name, pin in settings.button_pins.items():
        if pin in users and settings.gpio != "off":
            raise LifeledError(
                f"buttons.{name} and {users[pin]} are both GPIO {pin}", "give each its own pin"
            )
        users[pin] = f"buttons.{name}"


def read_flags(flags: Mapping[str, object], customization: Customization) -> dict[str, Any]:
    """Return the clean value of each flag that was given, by the setting's name."""
    specs = customization.widen(all_specs())
    given = {name: value for name, value in flags.items() if value is not None}
    return {name: read_value(specs[name].read, value, flag_of(name)) for name, value in given.items()}


def load_store(config: Path | None = None, flags: Mapping[str, object] | None = None) -> Store:
    """Return the settings of `config`, or else of the usual file, with `flags` laid over them."""
    config, specs = config or find_config(), all_specs()
    from_file, customization = read_config(config, specs) if config else ({}, Customization())
    from_flags = read_flags(flags or {}, customization)
    given = Store(specs, from_file, from_flags, config, lambda _: None).settings
    opened = with_defaults(given)

    def check(settings: Settings) -> None:
        check_settings(settings)
        check_same_leds(opened, settings)

    return Store(specs, from_file, from_flags, config, check, _defaults(given), customization)


def store_of(settings: Settings) -> Store:
    """Return the store that a file with these settings would give."""
    specs, values = all_specs(), {name: getattr(settings, name) for name in SPECS} | dict(settings.others)
    file = {name: value for name, value in values.items() if value != specs[name].default}
    return Store(specs, file, {}, settings.config_file, check_settings, None, settings.customization)


def _defaults(settings: Settings) -> dict[str, Any]:
    """Return the defaults that follow from the kind of display and from an LED map."""
    size = size_of_map(settings)
    return dict(kind_of(settings).defaults) | ({"size": size} if size else {})


def with_defaults(settings: Settings) -> Settings:
    """Return the settings with those defaults in place of the values that nobody has given."""
    defaults = _defaults(settings)
    return settings.changed(**{name: defaults[name] for name in defaults.keys() - settings.sources.keys()})


def load_settings(config: Path | None = None, flags: Mapping[str, object] | None = None) -> Settings:
    return load_store(config, flags).settings
