"""Scenes, off and the show's return: random commands, waits and restarts, beside a model of their own.

The model knows a chosen board by its population, which never changes, and the show by its having a fill.
"""

import math
import random
from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

import pytest

from lifeled.patterns.packing import pack_pattern
from lifeled.patterns.read import parse_pattern
from lifeled.show.commands.handlers import Command
from tests.support.tables import VirtualTable

CONFIG = """
light.palette = "ocean"
scenes.dusk = { palette = "ember", rule = "HighLife" }
scenes.dawn = { brightness = 70 }
"""
SCENE, PLAYLIST, RETURN_AFTER = "life.scene", "patterns.playlist", "life.return_after"
PALETTE, BRIGHTNESS = "light.palette", "light.brightness"
OWN = {PALETTE: ("ocean", "file"), BRIGHTNESS: (40, "default")}
SCENES = {"dusk": {PALETTE: "ember"}, "dawn": {BRIGHTNESS: 70}}
VALUES = {
    SCENE: list(SCENES),
    PLAYLIST: [f"{name}:20" for name in SCENES],
    RETURN_AFTER: [45, 345],
    PALETTE: ["rainbow"],
    BRIGHTNESS: [90],
}
STILL_LIFES = {4: "2o$2o!", 6: "b2o$o2bo$b2o!"}
WAITS = [10, 40, 50, 290, 310]
BUTTON_RETURN = 300


class Choice(NamedTuple):
    population: int
    by_button: bool = False


@dataclass
class Model:
    live: dict = field(default_factory=dict)
    on: bool = True
    paused: bool = False
    choice: Choice | None = None
    replaced: tuple | None = None  # a choice, and the live values that went with it
    left_alone: float = 0

    @property
    def returns_after(self):
        return min(
            self.live.get(RETURN_AFTER, math.inf), BUTTON_RETURN if self.choice.by_button else math.inf
        )

    @property
    def scene(self):
        if SCENE in self.live or self.choice or PLAYLIST not in self.live:
            return self.live.get(SCENE)
        return self.live[PLAYLIST].partition(":")[0]

    def setting(self, key):
        if key in SCENES.get(self.scene, ()) and key not in self.live:
            return SCENES[self.scene][key], "scene"
        return (self.live[key], "live") if key in self.live else OWN[key]

    def choose(self, choice):
        self.choice, self.replaced = choice, None

    def show(self, reset=None):
        """Go back to the show, which is a new one if some settings are to be `reset` for it."""
        taken = {} if reset is None else {key: self.live.pop(key, None) for key in (SCENE, PLAYLIST, *reset)}
        self.choice, self.replaced = None, self.choice and (self.choice, taken)

    def set(self, key, value):
        if key in (SCENE, PLAYLIST):
            self.show(reset=SCENES[value.partition(":")[0]].keys() & self.live.keys())
            self.paused = False
        self.live[key] = value

    def unset(self, key):
        if key in self.live.keys() & {SCENE, PLAYLIST}:
            self.show(reset=())
        self.live.pop(key, None)


def start(folder):
    return VirtualTable(
        config=folder / "config.toml", state_dir=str(folder), fps=1, speed=1, gliders="random"
    )


def touch(table, model, chance):
    """Do one thing to both, and return its name."""
    name = chance.choice(
        ["load", "buttons", "buttons", "set", "set", "unset", "switch", "toggle", "undo", "undo"]
    )
    key = chance.choice(list(VALUES))
    if name == "undo" and model.replaced:
        table.do("undo")
        choice, live = model.replaced
        model.choose(choice)
        model.live = {key: value for key, value in (model.live | live).items() if value}
    elif name == "load":
        population = chance.choice(list(STILL_LIFES))
        table.do("load", pattern=pack_pattern(parse_pattern(STILL_LIFES[population], "test")))
        model.choose(Choice(population))
    elif name == "buttons":
        table.daemon.press(Command("clear"))
        table.do("glider")
        model.choose(Choice(5, by_button=True))
    elif name == "switch":
        model.on = not model.on or chance.random() < 0.5
        table.do("on" if model.on else "off")
    elif name == "toggle":
        model.paused = not model.paused and chance.random() < 0.5
        table.do("pause" if model.paused else "resume")
    elif name == "unset":
        table.do("unset", key=key)
        model.unset(key)
    else:
        name, value = "set", chance.choice(VALUES[key])
        table.do("set", key=key, value=value)
        model.set(key, value)
    model.left_alone = 0
    return name


def wait(table, model, seconds):
    """Let time pass for both, and return what came of it."""
    is_playing = model.on and not model.paused
    if is_playing and model.choice:
        seconds += 10 * (model.left_alone + seconds == model.returns_after)
        model.left_alone += seconds
    before = table.daemon.progress
    assert (table.run(seconds).daemon.progress != before) == is_playing
    assert table.light.any() <= model.on
    if model.choice and model.left_alone > model.returns_after:
        cause = "five minutes" if model.returns_after == BUTTON_RETURN else "return after"
        model.show()
        return cause
    return "wait"


def assert_alike(table, model, story):
    status, settings = table.status, table.do("get")["settings"]
    assert (status["on"], status["paused"], status["scene"]) == (model.on, model.paused, model.scene), story
    chosen = None if status["soup"] else status["population"]
    assert chosen == (model.choice and model.choice.population), story
    found = {key: (settings[key]["value"], settings[key]["source"]) for key in OWN}
    assert found == {key: model.setting(key) for key in OWN}, story
    if not model.choice:
        assert status["rule"] == ("B36/S23" if model.scene == "dusk" else "B3/S23"), story


@pytest.mark.parametrize("seed", range(3))
def test_the_show_follows_the_model(seed, tmp_path):
    (tmp_path / "config.toml").write_text(CONFIG)
    chance, model, table, story = random.Random(seed), Model(), start(tmp_path), []
    for _ in range(250):
        luck = chance.random()
        if luck < 0.06:
            table.save()
            table, model.replaced, model.left_alone = start(tmp_path), None, 0
            story.append("restart")
        elif luck < (0.5 if model.choice else 0.15):
            story.append(wait(table, model, chance.choice(WAITS)))
        else:
            story.append(touch(table, model, chance))
        assert_alike(table, model, (story[-8:], model))
    assert min(Counter(story)[name] for name in ("restart", "five minutes", "return after", "undo")) >= 1
