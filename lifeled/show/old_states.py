"""Turns the saved state of earlier versions into the present one, a version at a time."""

import re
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
# In version 2, each of these keys replaced some that had been asked for before it.
_REPLACED = {
    "life.text": (),
    "life.scene": ("life.text", "patterns.playlist"),
    "patterns.playlist": ("life.text", "life.scene"),
}


def from_version_1(document: Any, given_now: Given) -> dict[str, Any]:
    asked, fills = dict(document["asked"]), document["fills"]
    live, given, now = {}, {}, {**given_now["file"], **given_now["flag"]}
    for name, (key, default) in _KEYS_AND_DEFAULTS.items():
        value = fills[name] if name in ("rule", "edges") else document[name]
        if name in asked:
            given[key] = asked[name]
        # The other four outlived the flag that had set them, as a live value does.
        if value != asked.get(name, default) or (value != default and name not in fills and key not in now):
            live[key] = value
    # It did not say whether the file or a flag had asked, nor for which color.
    layers = {source: dict(given) for source in given_now}
    for source, layer in given_now.items():
        if "light.color" in layer and "colors" in asked:
            layers[source]["light.color"] = layer["light.color"]
    return {**document, "live": live, "given": layers, "plan": asked.get("start")}


def from_version_2(document: Any) -> dict[str, Any]:
    """Version 2 kept the program among the live values, in the order in which they were asked for."""
    live, run = dict(document["live"]), dict(document["run"])
    given = _program_of(document["given"]["file"], document["given"]["flag"])
    program = _program_of(given, live)
    scenes_at = [
        at for at, key in enumerate(live) if key in ("life.scene", "patterns.playlist") and live[key]
    ]
    origin = "button" if run.get("by_button") else "command" if run["chosen"] else "show"
    return {
        **document,
        "paused_by": {True: "command", False: None}[document["paused"]],
        "on": document.get("on", True),
        "lesson": document.get("lesson"),
        "live": {key: live[key] for key in live if key not in (*_REPLACED, "life.pattern", "life.soup")},
        "hidden": list(live)[: max(scenes_at, default=0)],
        "program": None if program == given else program,
        "run": {
            **run,
            **_subject_of(document, {**document["given"]["file"], **document["given"]["flag"], **live}),
            "origin": origin,
            "turn": document.get("turn", 0),
            "spawned": run.get("spawned"),
        },
    }


def _program_of(*layers: Any) -> dict[str, Any]:
    program: dict[str, Any] = {}
    for layer in layers:
        asked = {key: value for key, value in dict(layer).items() if key in _REPLACED}
        replaced = {other for key, value in asked.items() if value for other in _REPLACED[key]}
        program = {key: value for key, value in program.items() if key not in replaced} | asked
    if program.get("life.scene"):
        program.pop("patterns.playlist", None)
    return program


def _subject_of(document: Any, settings: dict[str, Any]) -> dict[str, Any]:
    """It told text and the time from a pattern by their names alone."""
    run = document["run"]
    name, is_shows = run["name"], not run["chosen"]
    if run["soup"] is not None:
        return {"subject": "fill", "details": [run["soup"]]}
    if is_shows and (time := re.fullmatch(r"clock (\d+):(\d\d)", name)):
        return {"subject": "clock", "details": [name, int(time[1]) * 60 + int(time[2])]}
    if is_shows and name.startswith("text "):
        return {"subject": "text", "details": [name]}
    if name and not document.get("lesson"):
        return {"subject": "pattern", "details": [name, None if is_shows else settings.get("life.pattern")]}
    return {"subject": "lesson" if name else "drawing", "details": [name]}
