"""The one place that holds the settings' values.

They lie in fixed layers: default, file, flag, live. A higher layer wins, whenever each was set. The scene
that is playing lies just under the flags, or just under the live values if it was chosen since the start.

`life.scene`, `patterns.playlist` and `life.text` are three ways to name the one program, so they are never
mixed across layers: the show says which program is playing, and only that one's values count.
"""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from lifeled.errors import LifeledError, quoted
from lifeled.settings.customization import Customization, Scene
from lifeled.settings.definitions import SPECS, Settings
from lifeled.settings.spec import Spec, as_written, read_value
from lifeled.settings.values import Number

Layer: TypeAlias = Mapping[str, Any]  # clean values by the setting's name
Given: TypeAlias = Mapping[str, Mapping[str, Any]]  # for "file" and "flag", values as written, by key

PROGRAM_SETTINGS = ("scene", "playlist", "text")
START_SETTINGS = ("pattern", "soup")  # a board to show before the program


class Playing(NamedTuple):
    """The values that name a program, the layer that they come from, and the scene that it has reached."""

    named: Layer
    source: str = "file"
    scene: Scene | None = None


def with_implied(layer: Layer) -> Layer:
    """A color that is given alone chooses the scheme that shows it."""
    return {"colors": "plain", **layer} if "color" in layer else layer


def without(layer: Layer, *names: str) -> dict[str, Any]:
    return {name: value for name, value in layer.items() if name not in names}


class Store:
    """`settings` has the values in force.

    `check` refuses settings that cannot hold together. `defaults` take the place of the declared ones.
    """

    def __init__(
        self,
        specs: Mapping[str, Spec],
        file: Layer,
        flags: Layer,
        config_file: Path | None,
        check: Callable[[Settings], None],
        defaults: Layer | None = None,
        customization: Customization | None = None,
    ) -> None:
        self._customization = customization or Customization()
        self.specs, self._config_file, self._check = self._customization.widen(specs), config_file, check
        self._defaults = dict(defaults or {})
        if any(map(flags.get, (*PROGRAM_SETTINGS, *START_SETTINGS, "clock"))):
            file = without(file, *START_SETTINGS)
        if any(map(flags.get, PROGRAM_SETTINGS)):
            file = without(file, *PROGRAM_SETTINGS)
        self._file, self._flags = with_implied(file), with_implied(flags)
        self._watchers: list[Callable[[Settings], None]] = []
        self.live: Layer = {}
        self.timed: Layer = {}
        named = {name: value for name, value in {**file, **flags}.items() if name in PROGRAM_SETTINGS}
        self.playing = Playing(named, "flag" if any(map(flags.get, named)) else "file")
        self.settings = self.preview({}, self.playing)

    def watch(self, watcher: Callable[[Settings], None]) -> None:
        """Call `watcher` with the new settings after every change."""
        self._watchers.append(watcher)

    def preview(self, live: Layer, playing: Playing | None = None) -> Settings:
        """Return the settings that these live values would give, or raise LifeledError. Nothing changes."""
        playing = playing or self.playing
        given = {"file": self._file, "flag": self._flags, "live": live, "timetable": self.timed}
        own = {source: without(layer, *PROGRAM_SETTINGS) for source, layer in given.items()}
        own[playing.source].update(playing.named)
        layers: list[tuple[str, Layer]] = list(own.items())
        if playing.scene:
            above = 1 if playing.source in ("file", "flag") else 2
            layers.insert(above, ("scene", with_implied(playing.scene.values)))
        values = {name: value for _, layer in layers for name, value in layer.items()}
        settings = Settings(
            **{name: value for name, value in (self._defaults | values).items() if name in SPECS},
            others={name: value for name, value in values.items() if name not in SPECS},
            config_file=self._config_file,
            customization=self._customization,
            sources={name: source for source, layer in layers for name in layer},
        )
        self._check(settings)
        return settings

    def change(self, live: Layer, playing: Playing | None = None) -> None:
        """Put these live values in force, or raise LifeledError and change nothing."""
        self.settings, self.live, self.playing = self.preview(live, playing), live, playing or self.playing
        for watcher in self._watchers:
            watcher(self.settings)

    def set_timed(self, timed: Layer) -> None:
        """Lay the values of the timetable's entry over all others."""
        self.timed = timed
        self.change(self.live)

    def read_typed(self, name: str, value: object) -> Any:
        """Return the clean value for one that somebody typed, such as "+10"."""
        spec = self._live_spec(name)
        try:
            return spec.read(
                spec.read.moved(self.value(name), value) if isinstance(spec.read, Number) else value
            )
        except ValueError as advice:
            raise LifeledError(
                f"the {name.replace('_', ' ')} cannot be {quoted(value)}", str(advice)
            ) from None

    def read_saved(self, name: str, value: object) -> Any:
        """Return the clean value for one that `written` gave."""
        spec = self._live_spec(name)
        return read_value(spec.read, "none" if value is None else value, spec.key)

    def _live_spec(self, name: str) -> Spec:
        spec = self.specs[name]
        if not spec.live:
            raise LifeledError(f"{spec.key} needs a restart to change", "put it in the config file")
        return spec

    def live_with(self, name: str, value: object) -> Layer:
        """Return the live values with one more, which is as somebody typed it."""
        return {**self.live, **with_implied({name: self.read_typed(name, value)})}

    def live_without(self, name: str) -> Layer:
        """Return the live values less one, and less what that one implied."""
        gone = with_implied({name: self.live[name]}) if name in self.live else {}
        return {other: value for other, value in self.live.items() if (other, value) not in gone.items()}

    def value(self, name: str) -> Any:
        if name in SPECS:
            return getattr(self.settings, name)
        return self.settings.others.get(name, self.specs[name].default)

    def written(self, layer: Layer) -> dict[str, Any]:
        """Return a layer as plain data by key."""
        return {self.specs[name].key: as_written(value) for name, value in layer.items()}

    def given(self) -> Given:
        """Return what the file and the flags ask for, to be saved beside the live values."""
        return {"file": self.written(self._file), "flag": self.written(self._flags)}

    def edited_since(self, before: Given) -> set[str]:
        """Return the settings whose flag or line is new or changed since `given` returned `before`."""
        now, values, edited = self.given(), {**self._file, **self._flags}, set[str]()
        for name in values:
            source, key = "flag" if name in self._flags else "file", self.specs[name].key
            if key not in before[source] or before[source][key] != now[source][key]:
                edited.add(name)
        if "color" in edited and values["colors"] == "plain":
            edited.add("colors")
        return edited
