"""From the config file and the flags to a store of settings, checked before any device is touched."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from lifeled.places import find_config
from lifeled.settings.definitions import SPECS, Settings, check_together
from lifeled.settings.file import read_config
from lifeled.settings.salvage import written_values
from lifeled.settings.spec import Spec, flag_of, read_value
from lifeled.settings.store import Store


def all_specs() -> dict[str, Spec]:
    """Return every setting by name."""
    return SPECS


def read_flags(flags: Mapping[str, object]) -> dict[str, Any]:
    """Return the clean value of each flag that was given, by the setting's name."""
    specs = all_specs()
    given = {name: value for name, value in flags.items() if value is not None}
    return {name: read_value(specs[name].read, value, flag_of(name)) for name, value in given.items()}


def load_store(config: Path | None = None, flags: Mapping[str, object] | None = None) -> Store:
    """Return the settings of `config`, or else of the usual file, with `flags` laid over them."""
    config, specs = config or find_config(), all_specs()
    from_file = read_config(config, specs) if config else {}
    return Store(specs, from_file, read_flags(flags or {}), config, check_together)


def load_settings(config: Path | None = None, flags: Mapping[str, object] | None = None) -> Settings:
    return load_store(config, flags).settings


def salvage_settings(config: Path | None, flags: Mapping[str, object]) -> Settings:
    """Return settings that are each valid, but may not hold together. Bad flags are still refused."""
    specs = all_specs()
    from_file = read_flags(written_values(config, specs))
    return Store(specs, from_file, read_flags(flags), config, lambda _: None).settings
