"""How a setting is declared, read and written."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, ClassVar, NamedTuple

from lifeled.errors import LifeledError, nearest, one_of, printable, quoted
from lifeled.life.fills.fill import Fill
from lifeled.settings.values import Reader

NOTHING: Mapping[str, Any] = MappingProxyType({})


class Spec(NamedTuple):
    """One setting. `value` names its flag's value in the help, and is empty if there is no flag."""

    key: str
    default: Any
    read: Reader
    value: str
    help: str
    live: bool  # whether it can change while the table runs


def setting(key: str, default: object, read: Reader, value: str, help: str, live: bool = True) -> Any:
    """Declare a setting in a subclass of `Declared`. The attribute's name is also its flag's."""
    return Spec(key, default, read, value, help, live)


class Declared:
    """The values of a group of settings, which never change. A dataclass would delay the first frame."""

    specs: ClassVar[dict[str, Spec]] = {}

    def __init_subclass__(cls) -> None:
        cls.specs = cls.specs | {name: spec for name, spec in vars(cls).items() if isinstance(spec, Spec)}
        for name, spec in cls.specs.items():
            setattr(cls, name, spec.default)

    def __init__(self, **values: Any) -> None:
        vars(self).update(values)


def plain_key(key: str) -> str:
    """Return a key of the config file as lifeled spells it, whatever its case and dashes."""
    return key.lower().replace("-", "_")


def flag_of(name: str) -> str:
    return "--" + name.replace("_", "-")


def read_value(read: Reader, value: object, where: str) -> Any:
    """Return the clean value, or raise a LifeledError that calls it `where`."""
    try:
        return read(value)
    except ValueError as advice:
        raise LifeledError(f"{where} is {quoted(value)}", str(advice)) from None
    except LifeledError as error:
        raise error.at(where) from None


def as_written(value: object) -> Any:
    """Return a clean value as plain data, which its reader turns back into the same value."""
    if isinstance(value, float) and value.is_integer():
        return int(value)
    if value is None or isinstance(value, int | float | str):
        return value
    if type(value) is tuple:
        return [as_written(item) for item in value]
    return value.code if isinstance(value, Fill) else getattr(value, "written", str(value))


def name_of_key(key: str, specs: Mapping[str, Spec]) -> str:
    """Return the name of the setting with this key, or raise a LifeledError that helps to find it."""
    wanted = plain_key(key.strip())
    for name, spec in specs.items():
        if spec.key == wanted:
            return name
    raise LifeledError(f"{printable(key, 60)} is not a setting", _advice(wanted, specs))


def _advice(key: str, specs: Mapping[str, Spec]) -> str:
    keys = [spec.key for spec in specs.values()]
    section, _, word = key.rpartition(".")
    word = word.lstrip("_")
    if key not in specs and any(known.startswith(f"{key}.") for known in keys):
        section, word = key, ""  # a section's name alone
    # A key in the wrong section, or written as its flag, is likelier than a slip of the finger.
    by_word = {known.partition(".")[2]: known for known in reversed(keys) if "." in known}
    by_word |= {name: spec.key for name, spec in specs.items() if "." in spec.key}
    beside = {known.partition(".")[2]: known for known in keys if known.startswith(f"{section}.")}
    guess = by_word.get(word) or beside.get(nearest(word, beside, cutoff=0.7) or "")
    if guess := guess or by_word.get(nearest(word, by_word) or ""):
        section, _, word = guess.partition(".")
        return f"the nearest is {guess} ({word} under [{section}])"
    if beside:
        return f"under [{section}], use {one_of(beside)}"
    return f"the sections are {one_of(dict.fromkeys(known.partition('.')[0] for known in keys))}"
