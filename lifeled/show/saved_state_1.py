"""Turns saved state of version 1 into version 2."""

from typing import Any

from lifeled.settings.store import Given

# Version 1 saved these six settings by name, whoever had set them. The defaults are those of its time.
_KEYS_AND_DEFAULTS = {
    "colors": ("light.colors", "lineage"),
    "palette": ("light.palette", "aurora"),
    "brightness": ("light.brightness", 40),
    "speed": ("life.speed", 8),
    "rule": ("life.rule", "B3/S23"),
    "edges": ("life.edges", "wrap"),
}


def from_version_1(document: Any, given_now: Given) -> dict[str, Any]:
    asked, fills = dict(document["asked"]), document["fills"]
    live, given = {}, {}
    for name, (key, default) in _KEYS_AND_DEFAULTS.items():
        value = fills[name] if name in ("rule", "edges") else document[name]
        if name in asked:
            given[key] = asked[name]
        # The other four outlived the flag that had set them, as a live value does.
        if value != asked.get(name, default) or (value != default and name not in fills):
            live[key] = value
    # It did not say whether the file or a flag had asked, nor for which color.
    layers = {source: dict(given) for source in given_now}
    for source, layer in given_now.items():
        if "light.color" in layer and "colors" in asked:
            layers[source]["light.color"] = layer["light.color"]
    return {**document, "live": live, "given": layers, "plan": asked.get("start")}
