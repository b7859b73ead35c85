"""The palettes and scenes that a config file defines, each in a table of its own."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple, TypeVar

from lifeled.errors import LifeledError, guess_or, nearest, one_of, printable, quoted
from lifeled.settings import values
from lifeled.settings.palettes import PALETTES, Palette
from lifeled.settings.spec import NOTHING, Spec, plain_key, read_value

SECTIONS = ("palettes", "scenes")
SCENE_SETTINGS = (
    *("pattern", "text", "clock", "hold", "rule", "edges", "camera", "speed", "when_settled", "linger"),
    *("density", "symmetry", "brightness", "colors", "palette", "color", "fade", "trails"),
)
_MAX_COLORS = 64
_RESERVED = ("fill", "none", "off")

Made = TypeVar("Made")


class Scene(NamedTuple):
    """`values` are clean, by the setting's name. With no `pattern`, it plays fills."""

    name: str
    values: Mapping[str, Any]
    pattern: str | None = None


class Customization(NamedTuple):
    own_palettes: Mapping[str, Palette] = NOTHING
    own_scenes: Mapping[str, Scene] = NOTHING

    @property
    def palettes(self) -> dict[str, Palette]:
        return {**PALETTES, **self.own_palettes}

    def widen(self, specs: Mapping[str, Spec]) -> dict[str, Spec]:
        """Return the settings, with these palettes among the choices."""
        return {**specs, "palette": specs["palette"]._replace(read=values.choice(tuple(self.palettes)))}


def read_customization(
    document: Mapping[str, Any], specs: Mapping[str, Spec], skips_faults: bool = False
) -> Customization:
    """Return what a parsed file defines. A fault raises LifeledError, unless its table is to be skipped."""

    def read_all(section: str, read: Callable[[str, Any], Made]) -> dict[str, Made]:
        made: dict[str, Made] = {}
        parts = [part for key, part in document.items() if key.lower() == section and isinstance(part, dict)]
        for written, table in (entry for part in parts for entry in part.items()):
            try:
                where = f"a name under [{section}]"
                if (name := read_value(read_name, written, where)) in _RESERVED:
                    fix = f"use a name other than {one_of(_RESERVED)}"
                    raise LifeledError(f"{where} is {quoted(written)}", fix)
                if name in made:
                    raise LifeledError(f"{section}.{name} is defined twice", "remove one")
                made[name] = read(name, table)
            except LifeledError:
                if not skips_faults:
                    raise
        return made

    if not skips_faults:
        _check_headings(document)
    palettes = read_all("palettes", _read_palette)
    specs = Customization(palettes).widen(specs)
    return Customization(palettes, read_all("scenes", lambda name, table: read_scene(name, table, specs)))


def read_scene(name: str, table: object, specs: Mapping[str, Spec]) -> Scene:
    """A scene's keys are those of the file, with or without their section."""
    allowed = {key: each for each in SCENE_SETTINGS for key in (each, specs[each].key)}
    readers = {key: specs[each].read for key, each in allowed.items()}
    found: dict[str, Any] = {}
    for key, value in _read_table(f"scenes.{name}", table, readers):
        if allowed[key] in found:
            raise LifeledError(f"scenes.{name} sets {allowed[key]} twice", "remove one")
        found[allowed[key]] = value
    pattern = found.pop("pattern", None)
    return Scene(name, found, pattern)


def plain_name(value: object) -> str:
    """Return the name of a scene or a palette, however it was typed."""
    return re.sub(r"[\s_]+", "-", str(value).strip().lower())


def read_name(value: object) -> str:
    if not isinstance(value, str) or not re.fullmatch(r"[\w-]{1,40}", plain_name(value)):
        raise ValueError("use a name of up to 40 letters, digits and dashes")
    return plain_name(value)


def _check_headings(document: Mapping[str, Any]) -> None:
    for written, content in document.items():
        meant = isinstance(content, dict | list) and nearest(written.lower(), SECTIONS)
        if meant and (written.lower() != meant or isinstance(content, list)):
            raise LifeledError(
                f"{quoted(written)} is not a section", f"give each its own heading, [{meant}.NAME]"
            )


def _read_table(where: str, table: object, readers: Mapping[str, values.Reader]) -> Iterator[tuple[str, Any]]:
    if not isinstance(table, dict):
        section = where.partition(".")[0]
        raise LifeledError(
            f"{where} is not a table", f"put its lines under a heading such as [{section}.mine]"
        )
    entries: list[tuple[str, object]] = []
    for key, value in table.items():
        is_section = isinstance(value, dict)
        entries += [(f"{key}.{inner}", value[inner]) for inner in value] if is_section else [(key, value)]
    for written, value in entries:
        key = plain_key(written)
        if key not in readers:
            words = [word for word in readers if "." not in word]
            advice = guess_or(f"use {one_of(words)}", key, words)
            raise LifeledError(f"[{where}] cannot have {quoted(written)}", advice)
        yield key, read_value(readers[key], value, f"{where}.{printable(key)}")


def _read_palette(name: str, table: object) -> Palette:
    readers = dict.fromkeys(("colors", "ages", "dying"), _colors(1))
    readers |= {"forecast": _colors(3, 3), "plain": _colors(1, 1)}
    table = {"colors": table} if isinstance(table, list) else table
    found = dict(_read_table(f"palettes.{name}", table, readers))
    if not (wheel := found.pop("colors", None)):
        raise LifeledError(
            f"[palettes.{name}] has no colors", 'add a line such as colors = ["red", "#ff8000"]'
        )
    first, *others = wheel.split()
    implied = {"ages": wheel, "plain": first, "dying": " ".join(reversed(others)) or first}
    return Palette(wheel, **implied | found)


def _colors(fewest: int, most: int = _MAX_COLORS) -> values.Reader:
    def read(value: object) -> str:
        colors = values.listed(values.color)(value)
        if not fewest <= len(colors) <= most:
            count = f"{fewest} to {most}" if fewest < most else most
            raise ValueError(f"use {count} color{'s' * (most > 1)}")
        return " ".join(bytes(color).hex() for color in colors)

    return read
