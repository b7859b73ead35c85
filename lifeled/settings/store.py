"""The one place that holds the settings' values.

What was asked last wins. A flag beats the file, and a live value, set while the table runs, beats both. After
a restart it still does, unless that flag or that line of the file has changed since.

The scene that is playing stands where it, or its playlist, was asked for: live, or else just above the file.
"""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeAlias

from lifeled.errors import LifeledError
from lifeled.settings.customization import Customization, Scene
from lifeled.settings.definitions import SPECS, Settings
from lifeled.settings.spec import Spec, as_written, read_value
from lifeled.settings.values import Number

Layer: TypeAlias = Mapping[str, Any]  # clean values by the setting's name
Given: TypeAlias = Mapping[str, Mapping[str, Any]]  # for "file" and "flag", values as written, by key

# Asking for one of these also takes back what was asked earlier for the others.
_STARTS = ("pattern", "soup")
_REPLACES = {
    "pattern": ("soup",),
    "soup": ("pattern",),
    "text": _STARTS,
    "clock": _STARTS,
    "scene": (*_STARTS, "text"),
    "playlist": (*_STARTS, "text", "scene"),
}


def _over(earlier: Layer, later: Layer) -> dict[str, Any]:
    """Return both layers as one, in the order in which the values were asked for."""
    replaced = {*later, *(other for name in later if later[name] for other in _REPLACES.get(name, ()))}
    return {name: value for name, value in earlier.items() if name not in replaced} | dict(later)


def with_implied(layer: Layer) -> Layer:
    """A color that is given alone chooses the scheme that shows it."""
    return {"colors": "plain", **layer} if "color" in layer else layer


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
        self._file, self._flags = with_implied(file), with_implied(flags)
        self._watchers: list[Callable[[Settings], None]] = []
        self.live: Layer = {}
        self.scene: Scene | None = None
        self.settings = self.preview({})
        self.date_scene(self.given())

    def watch(self, watcher: Callable[[Settings], None]) -> None:
        """Call `watcher` with the new settings after every change."""
        self._watchers.append(watcher)

    def preview(self, live: Layer, scene: Scene | None = None) -> Settings:
        """Return the settings that these live values would give, with a scene's, or raise LifeledError."""
        values = _over(_over(self._file, self._flags), live)
        sources = {
            name: "live" if name in live else "flag" if name in self._flags else "file" for name in values
        }
        if scene:
            later = self._asked_after("scene" if values.get("scene") else "playlist", live)
            for name, value in with_implied(scene.values).items():
                if name not in later:
                    values[name], sources[name] = value, "scene"
        settings = Settings(
            **{name: value for name, value in (self._defaults | values).items() if name in SPECS},
            others={name: value for name, value in values.items() if name not in SPECS},
            config_file=self._config_file,
            customization=self._customization,
            sources=sources,
        )
        self._check(settings)
        return settings

    def _asked_after(self, name: str, live: Layer) -> list[str]:
        asked = list(live)
        if name not in live:
            return [*self._flags, *live]
        return [*asked[asked.index(name) + 1 :], *self._given_after_scene]

    def date_scene(self, given: Given) -> None:
        """Note what the file and the flags held when a scene or a playlist was last asked for live."""
        self.given_at_scene, self._given_after_scene = given, self.asked_since(given)

    def replace_live(self, live: Layer) -> None:
        self._replace(live, self.scene)

    def replace_scene(self, scene: Scene | None) -> None:
        self._replace(self.live, scene)

    def _replace(self, live: Layer, scene: Scene | None) -> None:
        self.settings, self.live, self.scene = self.preview(live, scene), live, scene
        for watcher in self._watchers:
            watcher(self.settings)

    def live_with(self, name: str, value: object) -> Layer:
        """Return the live values with one more, which is as somebody typed it. Nothing changes yet."""
        spec = self._live_spec(name)

        def read(typed: object) -> Any:
            if isinstance(spec.read, Number):
                typed = spec.read.moved(self.value(name), typed)
            return spec.read(typed)

        return _over(self.live, with_implied({name: read_value(read, value, spec.key)}))

    def read_saved(self, name: str, value: object) -> Any:
        """Return the clean value for one that `written` gave."""
        spec = self._live_spec(name)
        return read_value(spec.read, "none" if value is None else value, spec.key)

    def _live_spec(self, name: str) -> Spec:
        spec = self.specs[name]
        if not spec.live:
            raise LifeledError(f"{spec.key} needs a restart to change; put it in the config file.")
        return spec

    def live_without(self, name: str) -> Layer:
        """Return the live values less one, and less what that one implied. Nothing changes yet."""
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

    def asked_since(self, before: Given) -> set[str]:
        """Return the settings that the file or a flag has asked for since `given` returned `before`."""
        now, asked = self.given(), set[str]()
        for name, value in _over(self._file, self._flags).items():
            source, key = "flag" if name in self._flags else "file", self.specs[name].key
            if key not in before[source] or before[source][key] != now[source][key]:
                asked.update((name, *(_REPLACES.get(name, ()) if value else ())))
        if "color" in asked and _over(self._file, self._flags)["colors"] == "plain":
            asked.add("colors")
        return asked
