"""Read the config file, lay the flags over it, and check the whole before any device is touched."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from lifeled.errors import LifeledError, nearest, printable, quoted
from lifeled.places import find_config
from lifeled.render.power import IDLE_MILLIAMPS
from lifeled.settings.definitions import SPECS, Settings
from lifeled.settings.values import Reader

MAX_CONFIG_BYTES = 1 << 18
_NAME_OF_KEY = {spec.key: name for name, spec in SPECS.items()}
_SECTIONS = {key.partition(".")[0] for key in _NAME_OF_KEY}


def flag_of(name: str) -> str:
    return "--" + name.replace("_", "-")


def load_settings(config: Path | None = None, flags: Mapping[str, object] | None = None) -> Settings:
    """Return the settings from `config`, or else the usual file, with `flags` (by setting name) winning."""
    config = config or find_config()
    from_file = _read_config(config) if config else {}
    from_flags = {
        name: read_value(name, value, flag_of(name))
        for name, value in (flags or {}).items()
        if value is not None
    }
    if from_flags.keys() & {"pattern", "soup"}:
        from_file = {name: value for name, value in from_file.items() if name not in ("pattern", "soup")}
    for given in (from_file, from_flags):
        if "color" in given:
            given.setdefault("colors", "plain")
    values = from_file | from_flags
    settings = Settings(**values, config_file=config, flagged=frozenset(from_flags), given=frozenset(values))
    check_together(settings)
    return settings


def read_value(name: str, value: object, where: str) -> Any:
    """Return the clean value of the setting `name`. `where` is what an error calls it."""
    return read_flag(SPECS[name].read, value, where)


def read_flag(read: Reader, value: object, where: str) -> Any:
    try:
        return read(value)
    except ValueError as advice:
        raise LifeledError(f"{where} is {quoted(value)}; {advice}.") from None
    except LifeledError as error:
        raise LifeledError(f"{where}: {error}") from None


def _read_config(path: Path) -> dict[str, Any]:
    shown = printable(str(path))
    found: dict[str, Any] = {}
    for key, value in flatten(_parse_toml(read_text(path, shown), shown)):
        name = _NAME_OF_KEY.get(key.lower().replace("-", "_"))
        if name is None:
            raise LifeledError(f"{shown}: {_explain_unknown(key)}")
        if name in found:
            raise LifeledError(f"{shown}: {SPECS[name].key} is set twice; remove one.")
        found[name] = read_value(name, value, f"{shown}: {SPECS[name].key}")
    # Files that a config names lie beside it, wherever the daemon is started from.
    for name, value in found.items():
        if isinstance(value, Path) and value != Path("none"):
            found[name] = path.absolute().parent / value
    return found


def read_text(path: Path, shown: str) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_CONFIG_BYTES + 1)
    except OSError as error:
        raise LifeledError(
            f"cannot read the config file {shown}: {error.strerror}; check its path and its permissions."
        ) from None
    if len(data) > MAX_CONFIG_BYTES:
        raise LifeledError(f"{shown} is over {MAX_CONFIG_BYTES // 1024} KB; name a lifeled config file.")
    try:
        text = data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
    except UnicodeDecodeError:
        text = data.decode("cp1252", "replace")
    if "\0" in text:
        raise LifeledError(f"{shown} is not plain text; save it as UTF-8.")
    return re.sub(r"\r\n?", "\n", text)


def _parse_toml(text: str, shown: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except (RecursionError, ValueError) as error:
        lines = text.split("\n")
        place = re.search(r"line (\d+)", str(error))
        number = min(int(place[1]), len(lines)) if place else len(text.rstrip().split("\n"))
        line, cause = lines[number - 1], str(error).partition(" (at ")[0]
        if re.search("[\u2018\u2019\u201c\u201d]", line):
            advice = 'use straight quotes (")'
        elif "\xa0" in line:
            advice = "replace its no-break space with an ordinary one"
        elif "\\" in line:
            advice = "put text that has backslashes in 'single quotes'"
        elif "overwrite" in cause or "twice" in cause:
            advice = "it is already given above, so keep only one"
        else:
            advice = 'write key = value, with text in quotes, such as size = "16x16"'
        raise LifeledError(
            f"{shown}, line {number}: {quoted(line.strip())} is not TOML ({printable(cause)}); {advice}."
        ) from None


def flatten(table: dict[str, Any]) -> Iterator[tuple[str, object]]:
    for section, content in table.items():
        if isinstance(content, dict) and (content or section.lower() in _SECTIONS):
            yield from ((f"{section}.{key}", value) for key, value in content.items())
        else:
            yield section, content


def _explain_unknown(key: str) -> str:
    word = key.lower().replace("-", "_").rpartition(".")[2]
    # A key in the wrong section, or written as its flag, is likelier than a slip of the finger.
    by_word = {known.partition(".")[2]: known for known in reversed(_NAME_OF_KEY)}
    by_word |= {name: spec.key for name, spec in SPECS.items()}
    guess = by_word.get(word) or nearest(key.lower(), _NAME_OF_KEY, cutoff=0.8)
    guess = guess or by_word[nearest(word, by_word, cutoff=0) or "size"]
    section, _, name = guess.partition(".")
    return f"{printable(key, 60)} is not a setting; the nearest is {guess} ({name} under [{section}])."


def check_together(settings: Settings) -> None:
    """Refuse settings that are each valid but cannot hold together."""
    width, height = settings.size
    idle = settings.led_count * IDLE_MILLIAMPS
    if settings.max_milliamps is not None and settings.max_milliamps < idle:
        raise LifeledError(
            f"a power budget of {settings.max_milliamps} mA is below the {idle} mA that {width}x{height} "
            "LEDs draw when dark; raise --max-milliamps (light.max_milliamps) to what the supply can give."
        )
    wide, high = settings.panel_size or settings.size
    if width % wide or height % high:
        raise LifeledError(
            f"{wide}x{high} panels do not tile a {width}x{height} matrix; "
            "set matrix.size to the whole and panels.size to one panel."
        )
    panels = settings.led_count // (wide * high)
    if settings.panel_rotations and len(settings.panel_rotations) != panels:
        raise LifeledError(
            f"panels.rotations has {len(settings.panel_rotations)} entries for {panels} panels; "
            "give one for each panel."
        )
    if settings.pattern and settings.soup:
        raise LifeledError("both a pattern and a fill code are given; use --pattern or --soup, not both.")
    users = {settings.pin: "display.pin"} if settings.display == "neopixel" else {}
    for name, pin in settings.button_pins.items():
        if pin in users and settings.gpio != "off":
            raise LifeledError(f"buttons.{name} and {users[pin]} are both GPIO {pin}; give each its own pin.")
        users[pin] = f"buttons.{name}"
