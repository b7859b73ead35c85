"""The config file's text after setup: the old one with new values, or one that explains every setting."""

import textwrap
from collections.abc import Mapping
from pathlib import Path

import tomlkit

from lifeled.displays.registry import all_kinds, kind_of
from lifeled.settings.definitions import Settings
from lifeled.settings.salvage import sound_customization, text_of, written_values
from lifeled.settings.spec import Spec, as_written
from lifeled.system.config import all_specs, value_of
from lifeled.system.setup.toml_edit import commenting_bad_lines, with_values

_ALWAYS_WRITTEN = ("display", "size", "wiring", "first_corner", "direction", "color_order")
_HEADING = (
    "# Settings for lifeled. To change one that starts with #, remove the #. Check with: lifeled doctor"
)
# For the settings whose default cannot be written down.
_EXAMPLES: dict[str, object] = {
    "wiring": "serpentine",
    "led_map": "ledmap.json",
    "panel_size": "16x16",
    "panel_rotations": [0, 0, 180, 180],
    "engine": "bitboard",
    "seed": 1,
    "pattern": "glider",
    "scene": "embers",
    "clock": 24,
    "hold": 3,
    "when_settled": "refill",
    "return_after": 300,
    "pattern_folder": "patterns",
    "playlist": ["glider", "fill"],
    "max_milliamps": 2000,
    "color": "#ff8000",
    "night": "22:00-07:00",
    "fps": 60,
}


def updated_text(old_file: Path | None, before: Settings, after: Settings) -> str:
    """Return the old file's text, with what setup has found out."""
    text = text_of(old_file)
    customization = sound_customization(commenting_bad_lines(text) or "", all_specs())
    specs = customization.widen(all_specs())
    old_values = written_values(old_file, specs)
    values = dict(old_values)
    if not after.led_map:  # the old file's could not be read
        values.pop("led_map", None)
    # A value that setup left alone must be written too, if the display now gives it another default.
    defaults = kind_of(after).defaults(after)
    written = {name for name, default in defaults.items() if value_of(after, name) != default}
    written |= kind_of(before).defaults(before).keys() - defaults.keys()
    written |= {*after.flagged, *_ALWAYS_WRITTEN}
    # A display's own default stays out of the file, or it would outlast that display.
    implied = defaults.keys() - written - old_values.keys()
    for name in specs:
        value = value_of(after, name)
        if name in written or (value != value_of(before, name) and name not in implied):
            values.pop(name, None)
            if value not in (None, ()):
                values[name] = as_written(value)
    if not text or text.isspace():
        return config_text(values)
    # Where the file still has our own line for a setting, with its # before it, the value goes there.
    for name in values.keys() - old_values.keys():
        if unset := _entry(name, specs[name], {}):
            text = text.replace(unset, _entry(name, specs[name], values), 1)
    by_key = {spec.key: values[name] for name, spec in specs.items() if name in values}
    sections = {spec.key.partition(".")[0] for spec in specs.values()}
    mended = commenting_bad_lines(text)
    own = {"palettes": customization.own_palettes, "scenes": customization.own_scenes}
    return config_text(values) if mended is None else with_values(mended, by_key, sections, own)


def config_text(values: Mapping[str, object]) -> str:
    """Return a file that sets `values`, which are as written, and lists the other settings in comments."""
    sections: dict[str, list[str]] = {}
    for name, spec in all_specs().items():
        sections.setdefault(spec.key.partition(".")[0], []).append(_entry(name, spec, values))
    return "\n".join([_HEADING + "\n", *(f"[{name}]\n{''.join(lines)}" for name, lines in sections.items())])


def _entry(name: str, spec: Spec, values: Mapping[str, object]) -> str:
    """Return a setting's help and its line, which is a comment unless it is among `values`."""
    value = values[name] if name in values else _example(name, spec)
    if value is None:
        return ""
    choices = f" ({spec.value.strip('[]').replace('|', ', ')})" if "|" in spec.value else ""
    comment = textwrap.fill(spec.help + choices, 100, initial_indent="## ", subsequent_indent="## ")
    return f"{comment}\n{'#' * (name not in values)}{tomlkit.dumps({spec.key.partition('.')[2]: value})}"


def _example(name: str, spec: Spec) -> object:
    for examples in (_EXAMPLES, *(kind.examples for kind in all_kinds().values())):
        if name in examples:
            return examples[name]
    return "none" if spec.default is None and name.startswith("button_") else as_written(spec.default)
